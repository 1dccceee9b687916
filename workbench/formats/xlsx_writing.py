"""Writes tables as sheets of an Excel workbook. Text is always written as text, never as a formula or a link."""

import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np
import xlsxwriter

from workbench.core.cells import usual_decimals
from workbench.core.errors import Refusal
from workbench.core.numbers import format_number, is_written_first
from workbench.core.progress import report_progress
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.formats.own_exports import Description

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_575, 16_384, 32_767
_DAY_ZERO, _FIRST_DAY = np.datetime64("1899-12-30", "ms"), np.datetime64("1900-03-01", "ms")
_CELLS_AT_A_TIME = 20_000


class _Exact(float):
    """XlsxWriter would round to 16 digits, and some numbers need 17."""

    __slots__ = ()

    def __format__(self, _spec: str) -> str:
        return float.__repr__(self)


def write_sheet(table: Table, stream: BinaryIO) -> None:
    with workbook(stream, len(table)) as book:
        for name, value in Description.of(table).properties().items():
            book.set_custom_property(name, value, "text")
        add_sheet(book, _("Data"), table)


@contextmanager
def workbook(stream: BinaryIO, most_rows: int) -> Iterator[Any]:
    """Each sheet's rows must be written in order."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": folder, "use_zip64": most_rows > 10**5})
        try:
            yield book
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():
                sheet.fh.close()


def add_sheet(book: Any, name: str, table: Table, percentages: Collection[int] = ()) -> None:
    _check_fit(table)
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for at, column in enumerate(table.columns):
        cell_writer(book, sheet, bold)(0, at, column.name)
        widest = max(map(len, (column.name, *column.labels[:200])))
        sheet.set_column(at, at, min(max(widest + 2, 19 if column.kind == "date" or column.unit else 11), 50))
    writers = [cell_writer(book, sheet, _look(book, c, at in percentages)) for at, c in enumerate(table.columns)]
    step = max(1, _CELLS_AT_A_TIME // max(len(writers), 1))
    for start in range(0, len(table), step):
        report_progress(start / len(table))
        cells = (_cells(column.take(slice(start, start + step))) for column in table.columns)
        for row, line in enumerate(zip(*cells, strict=True), start + 1):
            for at, cell in enumerate(line):
                if cell is not None:
                    writers[at](row, at, cell)
    if len(table) and all(column.missing[-1] for column in table.columns):
        sheet.write_string(len(table), 0, "")  # Or empty rows at the end would be lost.


def _check_fit(table: Table) -> None:
    if len(table) > MOST_ROWS or len(table.columns) > MOST_COLUMNS:
        message = _("A sheet holds at most {rows} rows and {columns} columns. Export as CSV or Parquet instead.")
        raise Refusal(message.format(rows=format_number(MOST_ROWS), columns=format_number(MOST_COLUMNS)))
    for column in table.columns:
        # Excel counts an emoji as two characters.
        if any(len(text.encode("utf-16-le", "replace")) > 2 * LONGEST_TEXT for text in (column.name, *column.labels)):
            message = _("“{column}” has text of over {limit} characters, too long for Excel. Export as CSV or Parquet.")
            raise Refusal(message.format(column=column.name[:60], limit=format_number(LONGEST_TEXT)))


def _look(book: Any, column: Column, is_share: bool) -> Any:
    if column.unit:
        return book.add_format({"num_format": _number_format(column)})
    if column.kind != "date":
        return book.add_format({"num_format": "0.0%"}) if is_share else None
    has_times = (~column.missing & (column.values.astype("datetime64[D]") != column.values)).any()
    return book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss" if has_times else "yyyy-mm-dd"})


def _number_format(column: Column) -> str:
    fraction, unit = ("." + "0" * usual_decimals(column)[0]).rstrip("."), column.unit.replace('"', '"\\""')
    if unit == "%":
        return f"0{fraction}%"
    return f'"{unit}"#,##0{fraction}' if is_written_first(unit) else f'#,##0{fraction} "{unit}"'


def cell_writer(book: Any, sheet: Any, look: Any) -> Callable[[int, int, Any], object]:
    def write(row: int, at: int, cell: float | str) -> None:
        if not isinstance(cell, str):
            sheet.write_number(row, at, _Exact(cell), look)
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter would take it for its own markup, and put it in the file as it is.
            sheet.write_rich_string(row, at, cell[0], book.add_format(), cell[1:])
        else:
            sheet.write_string(row, at, cell, look)

    return write


def _cells(column: Column) -> list[Any]:
    """What a sheet has no number for, an infinity or a date before 1900, is text."""
    if column.has_labels:
        return [column.labels[code] if code >= 0 else None for code in column.values.tolist()]
    values, is_date = column.values, column.kind == "date"
    cells = ((values - _DAY_ZERO) / np.timedelta64(1, "D") if is_date else values).astype(object)
    cells[column.missing] = None
    for row in np.flatnonzero(values < _FIRST_DAY if is_date else np.isinf(values)).tolist():
        cells[row] = str(column.cell(row))
    return list(cells)
