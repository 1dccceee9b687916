"""Typed and pasted cells, and changes of a column's kind. They are read by the same parser as files.

That parser's bulk half loads Arrow, so it is imported only when the first cell changes.
"""

import datetime
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import compress
from typing import NamedTuple

import numpy as np

from workbench.core.blanks import PADDING, means_missing
from workbench.core.errors import Refusal
from workbench.core.label_lookup import extended, positions_among
from workbench.core.labels import relabelled, tidy_label
from workbench.core.numbers import format_exact, is_written_first, marks
from workbench.core.numerals import is_identifier, read_numeral, reads_two_ways
from workbench.core.shares import outgrows
from workbench.core.table import CellValue, Column, Kind
from workbench.core.words import _, listed, ngettext

_MOST_DECIMALS, _ROWS_SAMPLED = 6, 200


class _Units(NamedTuple):
    usual: str = ""
    all: tuple[str, ...] = ()


def parse_number(text: str) -> float | None:
    """The number in one typed cell, if it is one. The user's locale settles a spelling such as 1,500."""
    numeral = read_numeral(text.strip(PADDING), marks().decimal)
    if numeral is None or numeral.is_measure:
        return None
    return value if math.isfinite(value := float(numeral.plain)) else None


def cell_text(column: Column, row: int) -> str:
    """What an editor shows. Typing it back changes nothing."""
    return _written(column.cell(row), column.unit)


def usual_decimals(column: Column) -> tuple[int, bool]:
    """How many decimals suit a sample of the numbers as they are written, and whether that rounds any."""
    sample = column.values[:: len(column) // _ROWS_SAMPLED + 1]
    sample = sample[np.abs(sample) < 1e15] * (100 if column.unit == "%" else 1)
    # Money that was worked out is shown in cents, unless it is small. A price of 1.459 that was given stays as it is.
    is_worked_out = bool(column.formula or column.made_from) and is_written_first(column.unit)
    if is_worked_out and np.abs(sample).sum() > len(sample) and not np.array_equal(sample.round(2), sample):
        return 2, True
    for decimals in range(_MOST_DECIMALS + 1):
        if np.allclose(sample.round(decimals), sample, rtol=1e-13, atol=0):
            is_rounded = column.unit != "%" and not np.array_equal(sample.round(decimals), sample)
            return 2 if decimals == 1 and is_written_first(column.unit) else decimals, is_rounded
    typical = float(np.median(np.abs(sample[sample != 0])))
    return min(max(4 - math.floor(math.log10(typical)), 2), 12), True


def edit_cells(column: Column, texts: Mapping[int, str]) -> Column:
    """`column` with the typed or pasted `texts` in their rows. An empty text is missing."""
    rows = np.fromiter(texts, np.int64, len(texts))
    if ((rows < 0) | (rows >= len(column))).any():
        raise Refusal(
            ngettext("“{column}” has only {count} row.", "“{column}” has only {count} rows.", len(column)).format(
                column=column.name, count=len(column)
            )
        )
    if column.has_labels:
        return _typed_labels(column, rows, list(texts.values()))
    typed = list(texts.values())
    parsed, misfits, typed_units = _parsed(typed, column)
    values = column.values.copy()
    values[rows] = parsed
    # A cell's own text stands for its value, even where the text beside it suggests another reading.
    for at in np.flatnonzero(misfits | _may_be_misread(column, rows, parsed)).tolist():
        if (misfits[at] or reads_two_ways(typed[at])) and typed[at] == cell_text(column, rows[at]):
            values[rows[at]] = column.values[rows[at]]
        elif misfits[at]:
            message = (
                _("“{column}” holds numbers, and “{text}” is not one.")
                if column.kind == "number"
                else _("“{column}” holds dates, and “{text}” is not one. Write a date as 2026-01-31.")
            )
            raise Refusal(message.format(column=column.name, text=typed[at].strip()))
    return replace(column, values=values, unit=_unit_after(column, rows, typed_units))


def require_percent_signs(column: Column, cells: Iterable[object]) -> None:
    """Among percentages, the text 15 is hardly ever meant as 1,500%. A Python number is taken at its word."""
    if column.unit != "%":
        return
    bare = list(dict.fromkeys(cell for cell in cells if isinstance(cell, str) and "%" not in cell))
    sizes = np.abs([parse_number(text) or 0 for text in bare])
    if outgrows(column, sizes):
        message = _("“{column}” holds percentages, where a bare {text} would be {share}. Write {text}%.")
        text = bare[sizes.argmax()].strip()
        raise Refusal(message.format(column=column.name, text=text, share=format_exact(parse_number(text) or 0, "%")))


def filled_with(column: Column, rows: np.ndarray, text: str) -> Column:
    """`column` with one typed text in all of `rows`."""
    if len(rows) == 0:
        return column
    # The cells that are about to go have no say in the column's unit.
    emptied = column.with_value(rows[1:], np.nan) if column.kind == "number" else column
    first = edit_cells(emptied, {int(rows[0]): text})
    return first.with_value(rows, first.values[rows[0]]).pruned()


def parse_date(text: str) -> np.datetime64 | None:
    """The date in one typed cell, if it is one. A Refusal if it reads two ways."""
    value: np.datetime64 = _parsed([text], Column.blank(text, 0, "date"))[0][0]
    return None if np.isnat(value) else value


def retyped(column: Column, kind: Kind) -> Column:
    """`column` as another kind, or a Refusal that names a cell which would be lost."""
    if kind == column.kind or (column.has_labels and kind in ("category", "text")):
        return replace(column, kind=kind, ordered=column.ordered and kind == "category").pruned()
    if kind in ("category", "text"):
        return replace(_as_labels(column), kind=kind)
    if column.kind == "number":
        from workbench.core.dates import dates_from_numbers

        values, units = dates_from_numbers(column.values), _Units()
        lost = np.isnat(values) & ~column.missing
    else:
        labelled = column if column.has_labels else _as_labels(column)
        parsed, misfits, units = _parsed([*labelled.labels, ""], replace(column, kind=kind))
        misfits[:-1] |= np.fromiter(map(is_identifier, labelled.labels), bool)
        values, lost = parsed[labelled.values], misfits[labelled.values]
    if lost.any():
        message = (
            _("“{column}” cannot become numbers: “{text}” in row {row} would be lost.")
            if kind == "number"
            else _("“{column}” cannot become dates: “{text}” in row {row} would be lost.")
        )
        row = int(lost.argmax())
        raise Refusal(message.format(column=column.name, text=cell_text(column, row), row=row + 1))
    return replace(column, kind=kind, values=values, labels=(), ordered=False, unit=units.usual)


def _written(value: CellValue, unit: str) -> str:
    """Of the units, only % changes what the digits mean."""
    if isinstance(value, float) and unit == "%" and math.isfinite(value):
        return f"{Decimal(repr(value)).scaleb(2).normalize():f}%".replace(".", marks().decimal)
    if isinstance(value, float):
        is_whole = value.is_integer() and abs(value) < 2**53
        return f"{value:.0f}" if is_whole else repr(value).replace(".", marks().decimal)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "milliseconds" if value.microsecond else "seconds")
    return "" if value is None else str(value)


def _parsed(cells: Sequence[str], column: Column) -> tuple[np.ndarray, np.ndarray, _Units]:
    """`cells` as values of the column's kind, which of them do not fit, and the units that they carry."""
    from workbench.core.dates import Dates
    from workbench.core.quantities import Quantities
    from workbench.core.texts import Texts

    texts, units = Texts.of(cells).trimmed(), _Units()
    if column.kind == "number":
        numbers = Quantities(texts, marks().decimal, column.unit)
        values, units = numbers.values(), _Units(numbers.unit, tuple(filter(None, numbers.units)))
    elif doubtful := (dates := Dates(texts)).two_way_cell():
        message = _("“{text}” in “{column}” could have its day or its month first. Write a date as 2026-01-31.")
        raise Refusal(message.format(text=doubtful, column=column.name))
    else:
        values = dates.values()
    return values, np.isnan(values) & ~texts.shapes.where(set(filter(means_missing, texts.shapes.counts))), units


def _unit_after(column: Column, rows: np.ndarray, typed: _Units) -> str:
    """The first numbers in a column give it their unit. Shares among amounts leave it with none."""
    if not (others := [unit for unit in typed.all if unit != column.unit]):
        return column.unit
    if np.delete(column.missing, rows).all():
        return typed.usual
    if column.unit not in ("", "%") and (rivals := [unit for unit in others if unit != "%"]):
        message = _("“{column}” is in {unit}, so it cannot take an amount in {other}.")
        raise Refusal(message.format(column=column.name, unit=column.unit, other=rivals[0]))
    return ""


def _may_be_misread(column: Column, rows: np.ndarray, parsed: np.ndarray) -> np.ndarray:
    """Where a number is a thousand times the old one, as when its decimal mark is taken for a thousands mark."""
    if column.kind != "number":
        return np.zeros(len(rows), bool)
    return np.asarray(np.isclose(parsed / 1000, column.values[rows], atol=0) & (parsed != 0))


def _typed_labels(column: Column, rows: np.ndarray, texts: Sequence[str]) -> Column:
    typed = list(dict.fromkeys(texts))
    tidied = [tidy_label(text.strip(PADDING)) for text in typed]
    # A label that is typed exactly as it stands is meant, even if it is not tidy.
    untidy = [text for text, tidy in zip(typed, tidied, strict=True) if text != tidy]
    exact = set(compress(untidy, positions_among(column.labels, untidy) >= 0)) if untidy else set()
    meant = [text if text in exact else tidy for text, tidy in zip(typed, tidied, strict=True)]
    places = {text: at for at, text in enumerate(typed)}
    return with_labels(column, rows, np.array([places[text] for text in texts], int), meant)


def with_labels(column: Column, rows: np.ndarray, codes: np.ndarray, labels: Sequence[str]) -> Column:
    """`column` with `labels[code]` in each of the rows. The labels may repeat, and an empty one is missing."""
    codes, distinct = relabelled(codes, labels)
    moved, labels = extended(column.labels, distinct)
    if column.ordered and len(labels) > len(column.labels):
        message = _("“{text}” is not a level of “{column}”, which has {levels}. Add it to the order first.")
        raise Refusal(message.format(text=labels[len(column.labels)], column=column.name, levels=listed(column.labels)))
    return replace(column.with_value(rows, moved[codes]), labels=labels).pruned()


def _as_labels(column: Column) -> Column:
    values, codes = np.unique(column.values, return_inverse=True)
    distinct = replace(column, values=values)
    codes, labels = relabelled(codes, [_written(cell, column.unit) for cell in distinct.cells()])
    return replace(column, kind="text", values=codes, labels=labels)
