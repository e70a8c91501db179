"""Works out a table's layout, periods, entities and values from its cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from joulecast.data.reading.dating import UnclearPeriods, read_dates
from joulecast.data.reading.grid import Coded, Grid, as_text, coded
from joulecast.data.reading.header import Record, head_of, is_note, under_header
from joulecast.data.reading.layouts import headings, with_years_filled
from joulecast.data.reading.numbers import NumberStyle, is_number
from joulecast.data.reading.spellings import meanings
from joulecast.errors import UserError
from joulecast.periods import Frequency
from joulecast.starter import words

_MOST_KEYS = 12
_YEAR = meanings("2000")[""]


@dataclass
class Profile:
    grid: Grid
    """The rows of data, under their names."""
    frequency: Frequency
    is_wide: bool = False
    header: list[str] = field(default_factory=list)
    """Names for a file that lacks some."""
    time: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    """The columns that tell rows of one period apart."""
    values: list[str] = field(default_factory=list)

    def cells(self, column: str) -> list[str]:
        return [cell for cell in as_text(self.grid.column(column)).unique().to_pylist() if cell]


def profiled(grid: Grid) -> Profile:
    head = [grid.names] if grid.names else head_of(grid)
    for at, record in enumerate(head[:40]):
        for names in headings(head, at):
            if len(_period_headings(names)) >= max(sum(map(bool, record)) // 3, 3):
                return _wide(grid if grid.names else under_header(grid, at, names))
        if (
            not grid.names
            and all(map(_is_data, [each for each in head[at:] if any(each)][:2]))
            and any(record)
        ):
            return _long(grid, head, at)
    return _long(grid, head, None)


def _period_headings(names: Record) -> list[int]:
    """Three or more periods that run one way, in small steps."""
    found = {
        at: meaning
        for at, name in enumerate(names)
        for how, meaning in meanings(name).items()
        if how != "count"
    }
    steps = np.diff([meaning.year for meaning in found.values()])
    is_regular = len(steps) and ((steps >= 0).all() or (steps <= 0).all()) and np.abs(steps).max() <= 5
    return list(found) if is_regular and len({names[at] for at in found}) > 2 else []


def _is_data(record: Record) -> bool:
    """A period, or at least a month, and a value or a place for one."""
    is_dated = any(
        meanings(cell) or (cell.isalpha() and meanings(f"{cell} 2000").get("", _YEAR) != _YEAR)
        for cell in record
    )
    has_digits = sum(bool(re.search(r"\d", cell)) for cell in record)
    return is_dated and has_digits > 0 and sum(map(bool, record)) > 1 and not is_note(record)


def _wide(grid: Grid) -> Profile:
    periods = _period_headings(grid.names)
    header = _completed(grid.names[: periods[0]])
    grid = replace(grid, names=(*header, *grid.names[len(header) :]))
    has_value = np.any([coded([grid.columns[at]]).where(is_number) for at in periods[-24:]], axis=0)
    found = Profile(grid.take(has_value), _frequency(grid, [grid.names[at] for at in periods]), True, header)
    found.keys = _keys(found, [name for name in grid.names[: periods[0]] if name], None)
    return found


def _long(grid: Grid, head: Sequence[Record], first_row: int | None) -> Profile:
    header: list[str] = []
    if not grid.names:
        if first_row is None:
            raise _no_periods(grid)
        names = _header_above(head, first_row)
        width = max(
            at + 1 for record in (names, *head[first_row:][:20]) for at, cell in enumerate(record) if cell
        )
        header = _completed(names[:width])
        grid = under_header(replace(grid, widths=None), first_row - 1, header or names)
    columns = {name: coded([grid.column(name)]) for name in grid.names if name}
    time = _time_columns(columns)
    if not time:
        raise _no_periods(grid)
    grid = with_years_filled(grid, [grid.position(name) for name in time])
    periods = coded([grid.column(name) for name in time])
    is_dated = periods.where(meanings)
    periods, columns = periods.only(is_dated), {name: cells.only(is_dated) for name, cells in columns.items()}
    found = Profile(grid.take(is_dated), _frequency(grid, periods.labels), False, header, time)
    rest = [name for name in columns if name not in time and not words.TIME.fullmatch(name.lower())]
    found.values = [name for name in rest if _holds_values(name, columns[name])]
    found.keys = _keys(found, [name for name in rest if name not in found.values], periods)
    if not found.values:
        raise UserError(grid.problem("No column holds numbers.", "Write this dataset by hand."))
    return found


def _header_above(head: Sequence[Record], first_row: int) -> Record:
    """Of the rows just above the data, the fullest: units and group headings leave cells empty."""
    above = [record for record in head[:first_row] if any(record)][-3:]

    def merit(record: Record) -> tuple[int, bool]:
        is_title, names_time = not any(record[1:]), any(words.says(words.TIME, cell) for cell in record)
        return -1 if is_title else sum(map(bool, record)), names_time

    best = max(above, key=merit, default=())
    return best if any(best[1:]) else ("",) * len(head[first_row])


def _completed(names: Sequence[str]) -> list[str]:
    """Names for all the columns, if the file leaves any without one of its own."""
    if all(names) and len(set(names)) == len(names):
        return []
    return [name if name and name not in names[:at] else f"column_{at + 1}" for at, name in enumerate(names)]


def _time_columns(columns: dict[str, Coded]) -> list[str]:
    def merit(name: str) -> tuple[bool, bool, bool, int]:
        found = [meanings(label) for label in columns[name].labels[:500] if label]
        is_named = words.says(words.TIME, name)
        dated = [each for each in found if each.keys() - {"count", "quarter number"} or (each and is_named)]
        is_fine = any(meaning.unit != "year" for each in dated for meaning in each.values())
        return len(dated) > len(found) / 2, is_named, is_fine and len(dated) > 1, len(dated)

    best = max(columns, key=merit, default="")
    if not best or not merit(best)[0]:
        return []
    time = [best]
    for pattern in () if merit(best)[2] else words.PARTS_OF_A_YEAR:
        example = " ".join(["2000", "1"][: len(time)])
        for name, cells in columns.items():
            labels = [label for label in cells.labels[:100] if label]
            share = sum(bool(meanings(f"{example} {label}")) for label in labels) / max(len(labels), 1)
            is_spelled = len(time) == 1 and len(labels) > 3 and not any(map(is_number, labels))
            if name not in time and share > 0.6 and (words.says(pattern, name) or is_spelled):
                time.append(name)
                break
        else:
            break
    return time


def _frequency(grid: Grid, spellings: Sequence[str]) -> Frequency:
    """The slowest at which no two spellings are the same period."""
    distinct = list(dict.fromkeys(spellings))
    unclear = None
    for frequency in reversed(Frequency):
        try:
            dates = read_dates(distinct, frequency)
        except UnclearPeriods as error:
            unclear = UserError(grid.problem(error.what, error.fix))
            continue
        if dates.is_read.any() and len(set(dates.last[dates.is_read])) == dates.is_read.sum():
            if frequency is Frequency.WEEKLY and unclear:
                break
            return frequency
    what = "Some periods are finer than a day, or are spelled in two ways."
    raise unclear or UserError(grid.problem(what, "Sum them to days with a dataset's `sql`."))


def _holds_values(name: str, cells: Coded) -> bool:
    labels = [label for label in cells.labels[:300] if not np.isnan(NumberStyle().parse(label) or 0)]
    is_code = any(re.fullmatch(r"0\d+", label) for label in labels) or (
        all(label.isdigit() for label in labels) and _is_key_name(name)
    )
    return not is_code and sum(map(is_number, labels)) > len(labels) / 2


def _is_key_name(name: str) -> bool:
    return bool(words.PLACE.fullmatch(name.lower())) or words.says(words.IDENTIFIER, name)


def _keys(profile: Profile, candidates: list[str], periods: Coded | None) -> list[str]:
    """The fewest columns that leave one row for each period. Names are preferred to numeric codes."""
    count = len(profile.grid)
    base = np.zeros(count, dtype=np.int64) if periods is None else periods.codes.astype(np.int64)
    cells = {name: coded([profile.grid.column(name)]) for name in candidates}
    varying = [
        name for name, each in cells.items() if 1 < len(each.labels) <= count / (1 if periods is None else 2)
    ]
    varying.sort(
        key=lambda name: (
            any(label.isdigit() for label in cells[name].labels[:20]),
            not words.says(words.PLACE, name),
        )
    )
    best: tuple[int, list[str]] = (-1, [])
    for names in _subsets(varying[:_MOST_KEYS]):
        key = base
        for name in names:
            key = np.unique(key * len(cells[name].labels) + cells[name].codes, return_inverse=True)[1]
        if (distinct := len(np.unique(key))) > best[0]:
            best = distinct, sorted(names, key=candidates.index)
        if distinct == count:
            break
    return best[1]


def _subsets(names: list[str]) -> Iterator[tuple[str, ...]]:
    for size in range(4):
        yield from combinations(names, size)


def _no_periods(grid: Grid) -> UserError:
    return UserError(grid.problem("No column or row of periods was found.", "Write this dataset by hand."))
