"""The edits of a table's cells: typing, pasting, filling and replacing."""

import datetime
import itertools
import numbers
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from workbench.core.cells import edit_cells, filled_with, require_percent_signs
from workbench.core.errors import Refusal
from workbench.core.finding import Search
from workbench.core.labels import FEW_LABELS
from workbench.core.numbers import marks
from workbench.core.progress import report_progress
from workbench.core.table import Column, Kind, is_gap
from workbench.core.words import _
from workbench.project.editor import Typed, checked_text
from workbench.project.table_editor import Rows, TableEditor, positions_in

_LISTS = (list, tuple, range, np.ndarray)


class CellEditor(TableEditor):
    def set_cells(self, table: str, texts: Mapping[tuple[int, str], Typed]) -> None:
        """Types text into cells, given by row and column. A row just past the end is added."""
        if not isinstance(texts, Mapping) or not all(isinstance(at, tuple) and len(at) == 2 for at in texts):
            raise Refusal(_("Give the cells as a dict from each (row, column) to its text."))
        old, by_column = self._own(table), dict[str, dict[int, Typed]]()
        for (row, column), text in texts.items():
            by_column.setdefault(old[column].name, {})[row] = text
        self._type(table, by_column)

    def paste(self, table: str, row: int | Sequence[int], column: str, block: Sequence[Sequence[Typed]] | str) -> None:
        """Puts rows of cells, or a spreadsheet's copied text, from this corner on. The table grows to fit.

        `row` can also be the row for each line.
        """
        if isinstance(block, str):
            from workbench.formats.delimited import split_pasted

            block = split_pasted(block)
        if not isinstance(block, _LISTS) or not all(isinstance(line, _LISTS) for line in block):
            raise Refusal(_("Give what to paste as text, or as a list of rows that are each a list of cells."))
        rows = (positions_in(row) + (0 if isinstance(row, Iterable) else np.arange(len(block)))).tolist()
        if len(set(rows[: len(block)])) < len(block):
            raise Refusal(_("Give the row to start at, or a different row for each of the lines to paste."))
        old, width = self._own(table), max(map(len, block), default=0)
        left = old.columns.index(old[column])
        with self.as_one(_("paste")):
            for _new in range(left + width - len(old.columns)):
                self.insert_column(table)
            by_column = {
                name: {at: line[across] for at, line in zip(rows, block, strict=False) if across < len(line)}
                for across, name in enumerate(self._own(table).names[left : left + width])
            }
            self._type(table, by_column)

    def fill(self, table: str, rows: Rows, columns: Sequence[str], text: Typed) -> None:
        """Puts one value in all these cells. None or "" empties them."""
        chosen = self._rows(table, rows)

        def filled(column: Column, _name: str) -> Column:
            first = _typed_into(column, dict.fromkeys(chosen[:1].tolist(), text))
            return filled_with(first, chosen, _as_typed(text, first))

        with self.as_one(_("clear cells") if is_gap(text) else _("fill cells")):
            self._change(table, dict.fromkeys(self._names(table, columns), chosen), filled)

    def fill_down(self, table: str, rows: Rows, columns: Sequence[str]) -> None:
        """Copies the first of the rows into the others."""
        chosen = self._rows(table, rows)
        with self.as_one(_("fill down")):
            touched = dict.fromkeys(self._names(table, columns), chosen[1:])
            self._change(table, touched, lambda old, _name: old.with_value(chosen, old.values[chosen[:1]]).pruned())

    def replace(
        self,
        table: str,
        find: str,
        by: str,
        *,
        columns: Sequence[str] | None = None,
        rows: Rows | None = None,
        whole: bool = False,
        match_case: bool = False,
    ) -> int:
        """Replaces text wherever it is found, but for formula columns, and returns the count of cells."""
        old, search, touched = self._own(table), Search(checked_text(find), whole, match_case), {}
        among = None if rows is None else self._rows(table, rows)
        for column in old.columns if columns is None else (old[name] for name in self._names(table, columns)):
            report_progress()
            found = search.matches(column)
            if not column.formula and len(hits := np.flatnonzero(found) if among is None else among[found[among]]):
                require_percent_signs(column, [by])
                touched[column.name] = hits
        with self.as_one(_("replace")):
            self._change(table, touched, lambda column, name: search.replaced(column, touched[name], checked_text(by)))
        return sum(map(len, touched.values()))

    def _type(self, table: str, by_column: Mapping[str, Mapping[int, Typed]]) -> None:
        size = len(self._own(table))
        added = next(count for count in itertools.count() if all(size + count not in c for c in by_column.values()))
        with self.as_one(_("edit cells")):
            if added:
                self.insert_rows(table, count=added)
            touched = {name: self._rows(table, cells) for name, cells in by_column.items()}
            self._change(table, touched, lambda column, name: _typed_into(column, by_column[name]))

    def _change(self, table: str, touched: Mapping[str, np.ndarray], change: Callable[[Column, str], Column]) -> None:
        new, by_id = self._own(table), dict[str, np.ndarray]()
        for name, rows in touched.items():
            report_progress(len(by_id) / len(touched))
            column = self._plain(table, name)
            if len(rows):
                new, by_id[column.id] = new.with_column(change(new.by_id[column.id], name)), rows
        if by_id:
            self._put_table(table, _("edit cells"), new, by_id)


def _typed_into(column: Column, cells: Mapping[int, Typed]) -> Column:
    """An empty column of numbers, as a new one is, takes the kind that the reader of files would give the cells."""
    texts = {row: _as_typed(cell, column) for row, cell in cells.items()}
    if column.kind != "number" or not column.missing.all():
        require_percent_signs(column, cells.values())
        return edit_cells(column, texts)
    from workbench.core.texts import Texts
    from workbench.formats.choices import ColumnChoice
    from workbench.formats.columns import read_column
    from workbench.formats.readings import Habits

    read = read_column("", Texts.of(list(texts.values())).trimmed(), Habits(marks().decimal), ColumnChoice()).column

    def typed_as(kind: Kind) -> Column:
        blank = Column.blank("", len(column), kind).values
        return edit_cells(replace(column, kind=kind, values=blank, unit=read.unit or column.unit), texts)

    if read.kind == "date":
        return typed_as("date")
    with suppress(Refusal):
        if read.kind == "number":
            return typed_as("number")
    return typed_as("text" if read.kind == "text" and len(read.labels) > FEW_LABELS else "category")


def _as_typed(value: object, column: Column) -> str:
    """A Python value as it would be typed. An exponent keeps 1.234 from being read as a thousand and more."""
    if isinstance(value, str):
        return value
    if is_gap(value):
        return ""
    if not isinstance(value, numbers.Number | datetime.date | np.generic):
        raise Refusal(_("A cell takes text, a number or a date, not a {type}.").format(type=type(value).__name__))
    if isinstance(value, float | np.floating) and column.kind == "number":
        return np.format_float_scientific(value, trim="0").replace(".", marks().decimal)
    return str(value)
