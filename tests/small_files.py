"""Writes small invented files and loads them as datasets."""

import pytest

from joulecast.data.load import load_datasets
from joulecast.errors import UserError
from joulecast.spec.datasets import DataSpec

MONTHLY = {"frequency": "monthly", "time": "month", "variables": ["sales"]}


def written(folder, content, name="data.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def workbook(folder, sheets, merged=()):
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(folder / "data.xlsx")
    return folder / "data.xlsx"


def load(path=None, top=None, **options):
    """One dataset: monthly `sales` by `month`, unless the options say otherwise."""
    return load_datasets(
        DataSpec.model_validate({"datasets": {"d": MONTHLY | {"path": path} | options}} | (top or {}))
    )


def values(warehouse, variable="sales"):
    """By period, or by 'entity period'."""
    table = warehouse.long_table()
    rows = table[table.variable == variable]
    return dict(zip((rows.entity + " " + rows.period).str.strip(), rows.value, strict=True))


def refusal(path=None, top=None, **options):
    with pytest.raises(UserError) as error:
        load(path, top, **options)
    return str(error.value)


def said(warehouse):
    return "\n".join(notice.text for notice in warehouse.notices)
