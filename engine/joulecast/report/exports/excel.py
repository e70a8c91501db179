"""A workbook: the answer and its yearly table first, then every result table on a sheet of its own."""

import math
import re
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
from xlsxwriter import Workbook

from joulecast.report.exports.sheet_rows import Body, write_with_rows
from joulecast.report.scope import Scope, Subject
from joulecast.report.sections.summary import answer
from joulecast.report.words import Words, decimals_for
from joulecast.results.tables import Results
from joulecast.spec.report import Report

ROWS_IN_A_SHEET = 1_048_575  # Excel's limit, less the heading
_MOST_SHEETS_A_TABLE = 3
_WORKINGS = ("source_data", "inputs", "drivers", "fitted", "seeds", "decomposition")
_MOST_ROWS_OF_WORKINGS = 20_000  # more makes the workbook slow to write, send and open
_FIRST = ("annual", "forecast", "growth_rates", "assumptions", "attribution", "adjustments", "scores")
_LONGEST_NAME = 26  # Excel allows 31, which leaves room for " (2)"
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#7F6A4F")
_HEADING = {"bold": True, "font_color": "white", "bg_color": "#005F96"}


def write_excel(results: Results, path: Path, options: Report) -> None:
    scope, outline = Scope(results, Words(options.language)), BytesIO()
    with Workbook(outline, {"in_memory": True}) as workbook:
        book = _Book(workbook)
        summary = book.sheet(scope.words("summary"))
        contents = book.sheet(scope.words("contents"))
        _summary(book, summary, scope)
        names = dict.fromkeys([*(name for name in _FIRST if name in results), *results])
        listed = [
            (name, len(results[name]), _sheets(book, name, results[name], scope.words)) for name in names
        ]
        headings = [scope.words(f"excel.{key}") for key in ("table", "rows", "sheets")]
        book.fill(contents, pd.DataFrame(listed, columns=headings))
    bodies = {  # formats have their indices once the workbook is closed
        position: Body(table, [style.xf_index if style else 0 for style in styles])
        for position, (table, styles) in book.tables.items()
    }
    write_with_rows(outline, bodies, path)


class _Book:
    def __init__(self, workbook: Any) -> None:
        self.workbook = workbook
        self.tables: dict[int, tuple[pd.DataFrame, list[Any]]] = {}
        """By the sheet's position: the rows that are still to be written, and their columns' formats."""
        self._styles: dict[tuple[tuple[str, object], ...], Any] = {}

    def style(self, **properties: object) -> Any:
        key = tuple(properties.items())
        if key not in self._styles:
            self._styles[key] = self.workbook.add_format(properties)
        return self._styles[key]

    def number_style(self, size: float) -> Any:
        places = decimals_for(size)
        return self.style(num_format="#,##0" + ("." + "0" * places if places else ""))

    def sheet(self, name: str) -> Any:
        stem = re.sub(r"[^\w ]", "_", name)[:_LONGEST_NAME]
        # Excel keeps the name History for itself.
        taken = {"history", *(sheet.name.casefold() for sheet in self.workbook.worksheets())}
        names = (stem, f"{stem}_", *(f"{stem} ({number})" for number in range(2, 100)))
        return self.workbook.add_worksheet(next(each for each in names if each.casefold() not in taken))

    def text(self, sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
        """Never a formula or a link."""
        if text:
            sheet.write_string(row, column, text, style)

    def fill(self, sheet: Any, table: pd.DataFrame) -> None:
        styles = []
        for place, (name, column) in enumerate(table.items()):
            is_number = column.dtype.kind in "fiu"
            style = (
                self.number_style(column.abs().fillna(0).quantile(0.75)) if column.dtype.kind == "f" else None
            )
            longest = (
                12 if is_number else max((len(str(text)) for text in column.head(2000).unique()), default=0)
            )
            sheet.set_column(place, place, min(max(longest, len(str(name)) + 2) + 2, 70), style)
            self.text(sheet, 0, place, str(name), self.style(**_HEADING))
            styles.append(style)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
        sheet.repeat_rows(0)
        self.tables[sheet.index] = table, styles


def _sheets(book: _Book, name: str, table: pd.DataFrame, words: Words) -> str:
    """A table past Excel's limit runs on to further sheets. Returns where it is."""
    starts = range(0, max(len(table), 1), ROWS_IN_A_SHEET)
    if len(starts) > _MOST_SHEETS_A_TABLE or (name in _WORKINGS and len(table) > _MOST_ROWS_OF_WORKINGS):
        return words("excel.too_long", name=name)
    sheets = [book.sheet(f"{name} {part}" if part > 1 else name) for part in range(1, len(starts) + 1)]
    for sheet, start in zip(sheets, starts, strict=True):
        book.fill(sheet, table[start : start + ROWS_IN_A_SHEET])
    return ", ".join(sheet.name for sheet in sheets)


def _summary(book: _Book, sheet: Any, scope: Scope) -> None:
    sheet.hide_gridlines(2)
    sheet.set_column(0, len(scope.scenarios) + 1, 17)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    book.text(sheet, 0, 0, scope.record.title, book.style(bold=True, font_size=16))
    made = scope.words("dateline.made", date=scope.record.created[:10])
    book.text(sheet, 1, 0, made, book.style(font_color="#566070"))
    row = 3
    for subject in scope.subjects:
        for end in subject.ends[subject.ends["entity"] == subject.home].itertuples():
            book.text(sheet, row, 0, answer(subject, end))
            row += 1
        row = _years(book, sheet, subject, row + 1) + 2


def _years(book: _Book, sheet: Any, subject: Subject, top: int) -> int:
    """The headline by year and scenario, with a chart beside it. Returns the last row used."""
    words, scenarios = subject.words, subject.scope.scenarios
    name, past = ("annual", "annual_history") if subject.whole_years else ("forecast", "history")
    forecast, history = (
        rows[rows["entity"] == subject.home]
        for rows in (subject.rows(name, headline=True), subject.rows(past))
    )
    wide = forecast.pivot(index="period", columns="scenario", values="value").reindex(columns=scenarios)
    table = pd.concat([history.set_index("period")["value"].tail(10), wide], axis=1).sort_index()
    title = subject.with_unit(f"{subject.name} {subject.home}".strip())
    book.text(sheet, top, 0, title, book.style(bold=True))
    headings = [words("year" if subject.whole_years else "period"), words("actual"), *scenarios]
    for place, heading in enumerate(headings):
        book.text(sheet, top + 1, place, heading, book.style(**_HEADING, align="right" if place else "left"))
    style, first, last = book.number_style(table.abs().max().max()), top + 2, top + 1 + len(table)
    for row, (period, *values) in enumerate(table.itertuples(name=None), first):
        book.text(sheet, row, 0, period)
        for place, value in enumerate(values, 1):
            if math.isfinite(value):
                sheet.write_number(row, place, value, style)
    chart = book.workbook.add_chart({"type": "line"})
    for place, colour in zip(range(1, len(scenarios) + 2), ("#1B2430", *_COLOURS), strict=False):
        cells = {
            "categories": [sheet.name, first, 0, last, 0],
            "values": [sheet.name, first, place, last, place],
        }
        chart.add_series(
            {"name": [sheet.name, top + 1, place], "line": {"color": colour, "width": 2}, **cells}
        )
    chart.set_title({"name": [sheet.name, top, 0], "name_font": {"size": 12}})
    chart.set_legend({"position": "bottom"})
    chart.set_y_axis({"major_gridlines": {"visible": True, "line": {"color": "#E9ECEF"}}})
    chart.set_size({"width": 640, "height": 340})
    sheet.insert_chart(top, len(scenarios) + 3, chart)
    return max(last, top + 17)
