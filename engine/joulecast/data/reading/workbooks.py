"""Sheets of xlsx, xls, xlsb and ods workbooks."""

import io
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time

from joulecast.data.reading.files import ZIP_MARK, zip_members
from joulecast.data.reading.grid import Grid, positions, refuse_oversized
from joulecast.errors import Problem, UserError, nearest

MAX_SHEET_CELLS = 20_000_000
MAX_WORKBOOK_BYTES = 500_000_000


def sheets(content: bytes, file: str, name: str | None) -> Iterator[Grid]:
    """The named sheet, or else each visible one."""
    import python_calamine as calamine

    members = zip_members(content, file, MAX_WORKBOOK_BYTES) if content.startswith(ZIP_MARK) else []
    has_merges = "content.xml" not in members  # calamine does not read those of an ods file
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            and (name or sheet.visible == calamine.SheetVisibleEnum.Visible)
        ]
        if name and not positions(name, names):
            raise UserError(Problem(f"There is no sheet '{name}'.", nearest(name, names), file=file))
        for chosen in [names[positions(name, names)[0]]] if name else names:
            sheet = book.get_sheet_by_name(chosen, load_merged_cells=has_merges)
            refuse_oversized(file, sheet.total_height, sheet.total_width, MAX_SHEET_CELLS)
            cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            records = [[_text(cell) for cell in row] for row in cells]
            for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
                for record in records[top + 1 : bottom + 1] if left < len(records[0]) else ():
                    if not isinstance(cells[top][left], float) or cells[top][left] in range(1900, 2100):
                        record[left] = records[top][left]  # a label merged downwards; an amount counts once
            typed = frozenset(_text(cell) for row in cells for cell in row if isinstance(cell, float))
            grid = Grid.of_rows(file, records, range(1, len(records) + 1))
            yield replace(grid, sheet=chosen, typed_numbers=typed)
    except calamine.CalamineError as error:
        fix = "Check that it opens without a password, and save it again."
        raise UserError(
            Problem(f"The workbook cannot be read: {str(error).rstrip('.')}.", fix, file=file)
        ) from None


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    if isinstance(cell, date):
        return cell.isoformat()
    return str(getattr(cell, "value", cell))  # an error cell, such as #DIV/0!, has a value
