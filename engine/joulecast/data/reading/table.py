"""A small table of text, such as a manifest or a list of names, from any format that datasets come in."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from joulecast.data.reading.files import MAX_BYTES, read_bytes
from joulecast.data.reading.formats import tables_in
from joulecast.data.reading.grid import positions
from joulecast.data.reading.header import head_of, header_position, under_header
from joulecast.errors import Problem, UserError


def read_table(path: Path, expected: Sequence[str] = (), limit: int = MAX_BYTES) -> pd.DataFrame:
    """Trimmed text cells, indexed by row number, without blank rows.

    `expected` names help to find the header, and columns that spell them another way are renamed to them.
    """
    grid = next((grid for grid in tables_in(read_bytes(path, limit), str(path)) if len(grid)), None)
    if grid is None:
        raise UserError(Problem("The file is empty.", "Add a header and rows.", file=path))
    if not grid.names:
        head = head_of(grid)
        position = header_position(head, expected)
        grid = under_header(grid, position, head[position])
    names = list(grid.names)
    for name in expected:
        if positions(name, names):
            names[grid.position(name)] = name
    frame = pd.DataFrame(grid.records(), index=grid.rows, columns=names, dtype=object)
    return frame.loc[(frame != "").any(axis=1), [bool(name) for name in names]]
