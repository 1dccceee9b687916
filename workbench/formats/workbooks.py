"""A sheet of an Excel or OpenDocument workbook becomes a grid."""

import zipfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import python_calamine as calamine

from workbench.core.errors import Refusal
from workbench.core.words import _, find_name, listed
from workbench.formats.choices import Choices
from workbench.formats.delimited import read_grid
from workbench.formats.fields import Fields
from workbench.formats.grid import Cells, Grid, check_size
from workbench.formats.own_exports import read_own_sheet
from workbench.formats.xlsx_cells import mend_cells

MOST_UNPACKED = 4 * 10**9
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# calamine does not know the merged cells of a workbook with this member.
_OPEN_DOCUMENT = "content.xml"
_UNREADABLE = (calamine.CalamineError, zipfile.BadZipFile, NotImplementedError, OSError, UnicodeError)


def load(path: Path, choices: Choices) -> Grid | Fields:
    with path.open("rb") as stream:
        # Many programs export tab-separated text under the name of a workbook.
        if not stream.read(4).startswith(_SIGNATURES):
            return read_grid(path, choices)
    try:
        has_merges = _OPEN_DOCUMENT not in _checked_members(path)
        with path.open("rb") as stream, calamine.CalamineWorkbook.from_filelike(stream) as book:
            sheet, names = _sheet(book, choices.sheet, path, has_merges)
            check_size(sheet.total_height, sheet.total_width)
            rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            merged = sheet.merged_cell_ranges if has_merges else []
    except calamine.PasswordError as error:
        message = _("“{name}” is protected by a password. Save a copy without one, and open that.")
        raise Refusal(message.format(name=path.name)) from error
    except BaseException as error:
        # calamine meets some damage with a Rust panic, whose class cannot be imported and is no Exception.
        if not isinstance(error, _UNREADABLE) and type(error).__name__ != "PanicException":
            raise
        message = _("“{name}” cannot be read as a workbook: {cause}.")
        raise Refusal(message.format(name=path.name, cause=error)) from error
    if len(names) == 1 and choices.header_row is None and (own := read_own_sheet(path, rows)):
        return replace(own, sheet=sheet.name, sheets=names)
    notes, units = mend_cells(path, sheet.name, rows)
    _fill_merged(rows, merged)
    columns = list(map(Cells.of, zip(*rows, strict=True)))
    grid = Grid(
        tuple(texts for texts, _numbers in columns),
        np.full(len(rows), len(columns), np.int32),
        notes=(*(() if choices.sheet else sheet_notes(sheet.name, names)), *notes),
        units=units,
        stored={at: numbers for at, (_texts, numbers) in enumerate(columns)},
        sheet=sheet.name,
        sheets=names,
    )
    if not grid.filled.any():
        raise Refusal(_("The sheet “{sheet}” is empty.").format(sheet=sheet.name))
    return grid


def sheet_notes(chosen: str, names: Sequence[str]) -> tuple[str, ...]:
    others = listed((f"“{name}”" for name in names if name != chosen), most=6)
    return (_("Read “{sheet}”. The file also has {others}.").format(sheet=chosen, others=others),) if others else ()


def _checked_members(path: Path) -> list[str]:
    if not zipfile.is_zipfile(path):
        return []
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
            message = _("“{name}” is too large: a workbook can unpack to at most {limit:g} GB.")
            raise Refusal(message.format(name=path.name, limit=MOST_UNPACKED / 1e9))
        return archive.namelist()


def _sheet(
    book: calamine.CalamineWorkbook, chosen: str | None, path: Path, has_merges: bool
) -> tuple[Any, tuple[str, ...]]:
    """The chosen sheet, or else the first visible one that holds a table, and the names of all."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    read = partial(book.get_sheet_by_name, load_merged_cells=has_merges)
    if chosen is not None:
        return read(names[find_name(chosen, names, _("sheet"))]), names
    cover = None
    for found in sorted(sheets, key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible):
        if cover and found.visible != calamine.SheetVisibleEnum.Visible:
            break
        sheet = read(found.name)
        if sheet.height > 1 and sheet.width > 1:
            return sheet, names
        cover = cover or (sheet if sheet.height else None)
    if cover is None:
        raise Refusal(_("The file “{name}” is empty.").format(name=path.name))
    return cover, names


def _fill_merged(rows: list[list[Any]], merged: Sequence[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A label merged down a column, such as a region beside its shops, belongs to each row. An amount does not."""
    for (top, left), (bottom, _right) in merged:
        if top < len(rows) and left < len(rows[top]) and not isinstance(cell := rows[top][left], int | float):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = cell if any(other != "" for other in row) else ""
