"""Excel's binary workbook. No library writes one, so this follows the record layouts of [MS-XLSB]."""

import struct
import zipfile

from small_files import load, values

RELATIONSHIPS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    '<Relationship Id="r1" Target="{}" '
    'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{}"/></Relationships>'
)
ROW, REAL, TEXT, SHEET, DIMENSIONS = 0, 5, 6, 156, 148
BOOK, SHEETS, WORKSHEET, CELLS = (131, 132), (143, 144), (129, 130), (145, 146)


def record(kind, body=b""):
    return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(body)]) + body


def between(marks, content):
    return record(marks[0]) + content + record(marks[1])


def text(value):
    return struct.pack("<I", len(value)) + value.encode("utf-16-le")


def write_xlsb(path, rows):
    cells = b""
    for number, row in enumerate(rows):
        cells += record(ROW, struct.pack("<I13x", number))
        for column, cell in enumerate(row):
            kind, body = (TEXT, text(cell)) if isinstance(cell, str) else (REAL, struct.pack("<d", cell))
            cells += record(kind, struct.pack("<II", column, 0) + body)
    extent = record(DIMENSIONS, struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1))
    sheet = record(SHEET, struct.pack("<II", 0, 1) + text("r1") + text("Sales"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_rels/.rels", RELATIONSHIPS.format("xl/workbook.bin", "officeDocument"))
        archive.writestr("xl/_rels/workbook.bin.rels", RELATIONSHIPS.format("worksheets/s.bin", "worksheet"))
        archive.writestr("xl/workbook.bin", between(BOOK, between(SHEETS, sheet)))
        archive.writestr("xl/worksheets/s.bin", between(WORKSHEET, extent + between(CELLS, cells)))
    return path


def test_a_binary_workbook(tmp_path):
    path = write_xlsb(tmp_path / "data.xlsb", [["month", "sales"], ["2020-01", 1.234], ["2020-02", 2000]])
    assert values(load(path)) == {"2020-01": 1.234, "2020-02": 2000}
