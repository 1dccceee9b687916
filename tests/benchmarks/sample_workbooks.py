"""Small workbooks in the formats that the product reads but does not write."""

import datetime
import io
import struct
import zipfile
from functools import cache

import pandas as pd
import xlwt

ROWS = [["region", "price", "day"], *([f"shop {at % 2}", 1.5 * at, datetime.date(2026, 1, at)] for at in (1, 2, 3))]
RELATIONS = """<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="r1" Target="{target}"
 Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{type}"/></Relationships>"""


@cache
def ods():
    pd.DataFrame(ROWS).to_excel(stream := io.BytesIO(), engine="odf", header=False, index=False)
    return stream.getvalue()


@cache
def xls():
    sheet = (book := xlwt.Workbook()).add_sheet("Shops")
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, xlwt.easyxf(num_format_str="dd/mm/yyyy" if column == 2 else "General"))
    sheet.write_merge(4, 5, 0, 0, "merged")
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@cache
def xlsb():
    """No library here writes one. The records' numbers are those of Microsoft's [MS-XLSB]."""
    texts = list(dict.fromkeys(cell for row in ROWS for cell in row if isinstance(cell, str)))
    sheet = [_record(129), _record(148, 0, len(ROWS) - 1, 0, 2), _record(145)]
    for row, cells in enumerate(ROWS):
        sheet.append(_record(0, row, bytes(13)))
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                sheet.append(_record(7, column, 0, texts.index(cell)))
            else:
                sheet.append(
                    _record(5, column, 0, cell) if isinstance(cell, float) else _record(6, column, 0, str(cell))
                )
    members = {
        "_rels/.rels": [RELATIONS.format(target="xl/workbook.bin", type="officeDocument").encode()],
        "xl/_rels/workbook.bin.rels": [RELATIONS.format(target="worksheets/sheet1.bin", type="worksheet").encode()],
        "xl/workbook.bin": [_record(131), _record(143), _record(156, 0, 1, "r1", "Shops"), _record(144), _record(132)],
        "xl/sharedStrings.bin": [_record(159, len(texts), len(texts)), *(_record(19, b"\0", text) for text in texts)],
        "xl/worksheets/sheet1.bin": [*sheet, _record(146), _record(130)],
    }
    members["xl/workbook.bin"].insert(-1, _record(157, bytes(26)))
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, records in members.items():
            archive.writestr(name, b"".join(records))
    return stream.getvalue()


def _record(number, *fields):
    body = b"".join(map(_field, fields))
    return bytes([number] if number < 128 else [number % 128 + 128, number // 128]) + bytes([len(body)]) + body


def _field(value):
    if isinstance(value, str):
        return _field(len(value)) + value.encode("utf-16-le")
    return value if isinstance(value, bytes) else struct.pack("<d" if isinstance(value, float) else "<I", value)
