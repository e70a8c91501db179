"""JSON and JSON Lines as a grid."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from joulecast.data.reading.grid import Grid, name_key, refuse_oversized
from joulecast.errors import Problem, UserError, nearest

MAX_JSON_CHARACTERS = 200_000_000
_SPACE = re.compile(r"[\s\ufeff]*")


def json_tables(text: str, file: str, path: str | None) -> Iterator[Grid]:
    """The list at the dotted `path`, or else each list of records in the file."""
    if len(text) > MAX_JSON_CHARACTERS:
        what = f"The file is larger than the limit for JSON, {MAX_JSON_CHARACTERS // 1_000_000} MB."
        raise UserError(Problem(what, "Save it as CSV or Parquet.", file=file))
    numbers: set[str] = set()
    is_lines = re.search(r"(?i)\.(jsonl|ndjson)(\.gz)?$", file) and not text.lstrip().startswith("[")
    try:
        documents = list(_documents(text, file, numbers))
        lists = dict(_lists(documents[0][1], "")) if len(documents) == 1 and not is_lines else {}
        if path and path not in lists:
            raise UserError(
                Problem(f"There is no list at '{path}'.", nearest(path, filter(None, lists)), file=file)
            )
        grids = [
            replace(_grid(file, list(enumerate(lists[name], 1))), sheet=name, rows_are_lines=False)
            for name in ([path] if path else lists)
        ] or [_grid(file, documents)]
    except RecursionError:
        raise UserError(Problem("The JSON is nested too deeply.", "Flatten it.", file=file)) from None
    except UnicodeError:
        raise UserError(
            Problem("The JSON holds half of a \\u escape pair.", "Export it again.", file=file)
        ) from None
    return (replace(grid, typed_numbers=frozenset(numbers)) for grid in grids)


def _documents(text: str, file: str, numbers: set[str]) -> Iterator[tuple[int, Any]]:
    def number(digits: str) -> str:
        numbers.add(digits)
        return digits

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(mapping := dict(pairs)) < len(pairs):
            keys = [key for key, _ in pairs]
            what = f"The key '{max(mapping, key=keys.count)}' is given twice in one object."
            raise UserError(Problem(what, "Remove one.", file=file, line=line))
        return mapping

    decoder = json.JSONDecoder(
        parse_float=number, parse_int=str, parse_constant=str, object_pairs_hook=unique, strict=False
    )
    start = end = 0
    line = 1
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line, start = line + text.count("\n", start, space.end()), space.end()
        try:
            document, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            what = f"This is not valid JSON: {error.msg} at column {error.colno}."
            raise UserError(
                Problem(what, "Correct it, or export it again.", file=file, line=error.lineno)
            ) from None
        yield line, document


def _lists(value: Any, path: str) -> Iterator[tuple[str, list[Any]]]:
    """Lists of records or of rows, in the shapes that APIs and pandas write."""
    if isinstance(value, list):
        value = [{} if item is None else item for item in value] if any(value) else value
        if value and any(all(isinstance(item, kind) for item in value) for kind in (dict, list)):
            yield path, value
            return
        value = {str(at): item for at, item in enumerate(value) if isinstance(item, list)}
    if not isinstance(value, dict) or not value:
        return
    members = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        yield path, [value["columns"], *value["data"]]
    elif all(_is_flat(member, list) and len(member) == len(members[0]) for member in members):
        yield path, [list(value), *map(list, zip(*members, strict=True))]
    elif all(_is_flat(member, dict) and member.keys() == members[0].keys() for member in members):
        if "0" in members[0]:
            yield path, [{key: column[row] for key, column in value.items()} for row in members[0]]
        else:
            yield path, [{"key": key} | record for key, record in value.items()]
    else:
        for key, member in value.items():
            yield from _lists(member, f"{path}.{key}" if path else key)


def _is_flat(value: Any, kind: type) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return isinstance(value, kind) and not any(isinstance(item, dict | list) for item in items)


def _grid(file: str, numbered: list[tuple[int, Any]]) -> Grid:
    rows = [row for row, _ in numbered]
    if all(isinstance(record, list) for _, record in numbered):
        return Grid.of_rows(file, [[_text(cell) for cell in record] for _, record in numbered], rows)
    for row, record in numbered:
        if not isinstance(record, dict):
            what = f"Record {row} is not an object."
            raise UserError(Problem(what, 'Write each like {"year": 2020, "sales": 1.5}.', file=file))
    flat = [dict(_flattened(record, "")) for _, record in numbered]
    spellings: dict[str, list[str]] = {}
    for key in dict.fromkeys(key for record in flat for key in record):
        spellings.setdefault(name_key(key), []).append(key)
    columns: list[list[str]] = []
    for keys in spellings.values():  # keys that differ only in case are one column, unless a record has both
        are_apart = keys[1:] and any(len(record.keys() & keys) > 1 for record in flat)
        columns += [[key] for key in keys] if are_apart else [keys]
    refuse_oversized(file, len(flat), len(columns))
    records = [["".join(record.get(key, "") for key in keys) for keys in columns] for record in flat]
    return replace(Grid.of_rows(file, records, rows), names=tuple(keys[0] for keys in columns))


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, _text(value)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
