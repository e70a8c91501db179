"""The names that a spec declares to mean the same entity."""

from joulecast.data.entities import Names, spelling_key
from joulecast.data.reading.table import read_table
from joulecast.errors import Problem, Problems, UserError, nearest
from joulecast.spec.datasets import Aliases


def read_aliases(aliases: Aliases) -> Names:
    rows: list[tuple[list[str], int | None]] = [
        ([name, *others], None) for name, others in aliases.names.items()
    ]
    if aliases.path:
        table = read_table(aliases.path, expected=aliases.columns)
        for column in aliases.columns:
            if column not in table.columns:
                what = f"{aliases.path.name} has no column '{column}'."
                raise UserError(Problem(what, nearest(column, table.columns), ("aliases", "columns")))
        table = table[list(aliases.columns)] if aliases.columns else table
        rows += [([cell for cell in cells if cell], line) for line, *cells in table.itertuples()]
    problems = Problems()
    by_key: dict[str, str] = {}
    for spellings, line in rows:
        for spelling in spellings:
            first = by_key.setdefault(spelling_key(spelling), spellings[0])
            if first != spellings[0] and not problems:
                what = f"'{spelling}' is given as a name of both '{first}' and '{spellings[0]}'."
                fix = "Remove one, or pick the table's columns of names with `columns`."
                place = Problem(what, fix, ("aliases", "names", spellings[0]))
                problems.append(Problem(what, fix, file=aliases.path, line=line) if line else place)
    problems.raise_any()
    return Names(by_key)
