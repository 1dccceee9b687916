"""Cuts the columns of data out of a grid, and says what was left out."""

from typing import Literal, NamedTuple

import numpy as np

from workbench.core.words import _, listed, ngettext, unique_names
from workbench.formats.choices import Choices
from workbench.formats.fields import Field, Fields
from workbench.formats.grid import Grid
from workbench.formats.layout import Layout, find_layout, quoted_rows
from workbench.formats.readings import usual_habits
from workbench.formats.totals import without_totals
from workbench.formats.typed_inputs import is_plan_row

_FIRST_LINES, _LAST_LINES, _MOST_LEFT_OUT = 100, 10, 100


class Line(NamedTuple):
    number: int
    use: Literal["header", "data", "left out"]
    cells: list[str]


class Outline(NamedTuple):
    """How a grid was read. `lines` are its first and last, and some of those left out in between."""

    encoding: str
    separator: str
    header_row: int
    lines: list[Line]


def fields_of(grid: Grid, choices: Choices) -> tuple[Fields, Outline]:
    habits = usual_habits(grid.separator)
    layout = _without_repeated_headers(grid, find_layout(grid, choices))
    if not choices.keep_totals:
        layout = without_totals(grid, layout, choices.decimal or habits.decimal, is_plan_row)
    rows = layout.rows
    kept = [at for at, name in enumerate(layout.names) if name or grid.columns[at].filled[rows].any()]
    names = unique_names(layout.names[at] or _("Column {number}").format(number=at + 1) for at in kept)
    named = dict(zip(kept, names, strict=True))
    parts = [Field(named[at], grid.columns[at], grid.stored.get(at), rows, grid.units.get(at, "")) for at in kept]
    notes = (*layout.notes, *_name_notes(grid, layout, named), *_row_notes(grid, layout))
    fields = Fields([*parts], notes, habits, grid.separator, grid.sheet, grid.sheets)
    return fields, Outline(grid.encoding, grid.separator, layout.header_row, _lines(grid, layout))


def _lines(grid: Grid, layout: Layout) -> list[Line]:
    is_data, everything = np.zeros(len(grid), bool), range(len(grid))
    is_data[layout.rows] = True
    left_out = np.flatnonzero(~is_data & (grid.filled > 0))[:_MOST_LEFT_OUT].tolist()
    first = max(_LAST_LINES, min(_FIRST_LINES, 10_000 // len(grid.columns)))
    return [
        Line(at + 1, "header" if at + 1 == layout.header_row else "data" if is_data[at] else "left out", grid.row(at))
        for at in sorted({*everything[:first], *left_out, *everything[-_LAST_LINES:]})
    ]


def _without_repeated_headers(grid: Grid, layout: Layout) -> Layout:
    """Files that were joined, or printed in pages, repeat their header."""
    rows = layout.rows
    named = [(column, name) for column, name in zip(grid.columns, layout.names, strict=True) if name]
    if len(named) < 2:
        return layout
    for column, name in named:
        if len(rows := column.rows_with(name, rows)) == 0:
            return layout
    note = ngettext("Left out {count} repeat of the header.", "Left out {count} repeats of the header.", len(rows))
    return layout._replace(rows=np.setdiff1d(layout.rows, rows), notes=[*layout.notes, note.format(count=len(rows))])


def _name_notes(grid: Grid, layout: Layout, named: dict[int, str]) -> list[str]:
    notes = []
    if renamed := [[name] for at, name in named.items() if layout.names[at] not in ("", name)]:
        notes.append(_("Columns with the same name were numbered: {names}.").format(names=quoted_rows(renamed)))
    # An empty corner over the names of the rows is usual.
    unnamed = [at for at in named if at > 0 and not layout.names[at]]
    if unnamed and any(layout.names):
        rows = np.flatnonzero(np.any([grid.columns[at].filled[layout.rows] for at in unnamed], axis=0))
        note = _("Cells with no name above them, first in row {row}, were kept as {names}.")
        notes.append(note.format(row=rows[0] + 1, names=quoted_rows([named[at]] for at in unnamed)))
    return notes


def _row_notes(grid: Grid, layout: Layout) -> list[str]:
    rows = layout.rows
    width = max((at + 1 for at, name in enumerate(layout.names) if name), default=0)
    if len(short := np.flatnonzero(grid.widths[rows] < width)):
        note = ngettext(
            "Row {rows} has fewer cells than the header, so its last cells are missing.",
            "Rows {rows} have fewer cells than the header, so their last cells are missing.",
            len(short),
        )
        return [note.format(rows=listed(map(str, (short + 1).tolist()), most=5))]
    if len(grid.columns) == 1 and len(rows) and rows[-1] - rows[0] >= len(rows):
        return [_("Empty lines were left out, not read as missing values.")]
    return []
