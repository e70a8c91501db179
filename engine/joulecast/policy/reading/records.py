"""A file with one document in each line or row, as a table of text cells."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from joulecast.data.reading.files import decode, read_bytes
from joulecast.errors import Problem, UserError

MOST_CORPUS_BYTES = 500_000_000
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def read_records(path: Path) -> pd.DataFrame:
    """Indexed by line. A missing value is empty, and a list is joined with semicolons."""
    if not path.name.lower().removesuffix(".gz").endswith(JSON_SUFFIXES):
        from joulecast.data.reading.table import read_table

        return read_table(path)
    text = decode(read_bytes(path, MOST_CORPUS_BYTES), path)
    if text.lstrip().startswith("["):
        objects = dict(enumerate(_parsed(text, path, None), 1))
    else:
        lines = enumerate(text.split("\n") if "\n" in text else text.split("\r"), 1)
        objects = {number: _parsed(line, path, number) for number, line in lines if line.strip()}
    for number, value in objects.items():
        if not isinstance(value, dict):
            fix = 'Write each document like {"id": "a", "date": "2020-01-31", "text": "..."}.'
            raise UserError(Problem("This is not an object with fields.", fix, file=path, line=number))
    rows = [{field: _cell(value) for field, value in each.items()} for each in objects.values()]
    return pd.DataFrame(rows, index=list(objects), dtype=object).fillna("")


def _parsed(text: str, path: Path, line: int | None) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
    except (json.JSONDecodeError, RecursionError) as error:
        what = f"This is not valid JSON: {getattr(error, 'msg', 'it is nested too deeply')}."
        line = line or getattr(error, "lineno", None)
        raise UserError(Problem(what, "Put one whole object on each line.", file=path, line=line)) from None


def _cell(value: object) -> str:
    if isinstance(value, list):
        value = "; ".join(item if isinstance(item, str) else json.dumps(item) for item in value)
    if isinstance(value, str):
        return value.encode(errors="ignore").decode()  # JSON can hold half of a surrogate pair
    return "" if value is None else json.dumps(value, ensure_ascii=False)
