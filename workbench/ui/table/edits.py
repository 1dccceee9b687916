"""Turns what is typed, pasted or chosen in a table's grid into edits of the right rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.words import _
from workbench.project.document import Document
from workbench.project.file import Snapshot
from workbench.project.items import Project
from workbench.ui.importing.importer import Importer
from workbench.ui.popups import MenuEntry

if TYPE_CHECKING:
    from workbench.ui.table.view import TableView

Edit = Callable[[Document], Any]
Reorder = Callable[[np.ndarray], np.ndarray]


class RowEdits:
    """A sorted or filtered view keeps its rows where they are through these edits, as a spreadsheet's does."""

    def __init__(self, view: TableView) -> None:
        self._view, self._grid, self._cells, self._id = view, view.grid, view.cells, view.id

    def entries(self) -> list[MenuEntry]:
        return [
            (_("Fill down") + "\tCtrl+D", self.fill_down),
            None,
            (_("Insert rows above") + "\tCtrl++", self.insert),
            (_("Move rows up") + "\tAlt+Up", partial(self.move, -1)),
            (_("Move rows down") + "\tAlt+Down", partial(self.move, 1)),
            (_("Delete rows") + "\tCtrl+-", self.delete),
        ]

    def make(self, edit: Edit, reorder: Reorder | None = None) -> Any:
        """Makes the edit on a copy, so that the window paints on if it is long, and returns what it did."""
        view, table = self._view, self._cells.table
        if table is not view.table:
            raise Refusal(_("The rows are still being arranged. Try again in a moment."))
        copy = Document(Snapshot(before := view.session.document.project))

        def work() -> tuple[Any, str]:
            return edit(copy), getattr(copy[self._id].content, "fingerprint", "")

        answer, _cached = view.session.background.finish(_("Changing the table"), work)
        with view.session.editing() as document:
            # An edit can reach the settings of the table's analyses too.
            changed = (item for item in copy.project.items if item is not before.get(item.id))
            document.apply(copy.history.undo_label, reduce(Project.with_item, changed, document.project))
            if (order := self._cells.order) is not None and view.table is not table:
                order = reorder(order) if reorder else np.r_[order, len(table) : len(view.table)]
                self._follow(order)
        view.problem.hide()
        return answer

    def attempt(self, edit: Edit, reorder: Reorder | None = None) -> bool:
        try:
            self.make(edit, reorder)
        except Refusal as refusal:
            self._view.complain(str(refusal))
            return False
        return True

    def type(self, row: int, at: int, text: str) -> bool:
        column, place = self._cells.table.columns[at], self._cells.table_row(row)
        if not text.startswith("=") or column.has_labels:
            return self.attempt(lambda document: document.set_cells(self._id, {(place, column.name): text}))
        if column.missing.all():
            return self.attempt(lambda document: document.set_formula(self._id, column.name, text))
        self._view.complain(_("A formula fills a whole column. Type it in an empty one, or use “Formula column”."))
        return False

    def paste(self, top: int, left: int, block: list[list[str]]) -> None:
        table = self._cells.table
        is_new = len(table) <= 1 and all(column.missing.all() and not column.formula for column in table.columns)
        if is_new and len(block) > 1:
            return Importer(self._view.session).paste(into=self._id)
        rows = [self._cells.table_row(top + at) for at in range(len(block))]
        if self.attempt(lambda document: document.paste(self._id, rows, table.names[left], block)):
            self._grid.select_block(range(top, top + len(block)), range(left, left + len(block[0])))

    def clear(self) -> None:
        rows, names = self._grid.selected_rows, self._typed_columns()
        self.attempt(lambda document: document.fill(self._id, rows, names, None))

    def fill_down(self) -> None:
        """One row is filled from the row above it."""
        shown, names = self._grid.selected_block()[0], self._typed_columns()
        rows = self._cells.table_rows(range(max(shown.start - (len(shown) == 1), 0), shown.stop))
        self.attempt(lambda document: document.fill_down(self._id, rows, names))

    def replace(self, text: str, new: str, options: dict[str, Any]) -> int | None:
        try:
            return int(self.make(lambda document: document.replace(self._id, text, new, **options)))
        except Refusal as refusal:
            self._view.complain(str(refusal))
            return None

    def insert(self) -> None:
        shown = self._grid.selected_block()[0] or range(self._cells.count, self._cells.count + 1)
        at, count = self._cells.table_row(shown.start), len(shown)
        self.attempt(
            lambda document: document.insert_rows(self._id, at, count),
            lambda order: np.insert(order + count * (order >= at), shown.start, np.arange(at, at + count)),
        )

    def delete(self) -> None:
        shown, rows = self._grid.selected_block()[0], np.sort(self._grid.selected_rows)

        def closed_up(order: np.ndarray) -> np.ndarray:
            kept = np.delete(order, slice(shown.start, shown.stop))
            return np.asarray(kept - np.searchsorted(rows, kept))

        self.attempt(lambda document: document.delete_rows(self._id, rows), closed_up)

    def move(self, by: int) -> None:
        (shown, columns), rows = self._grid.selected_block(), self._grid.selected_rows
        if self._cells.order is not None:
            return self._view.complain(_("Rows can be moved only while the table is neither sorted nor filtered."))
        to = shown.start + by
        is_possible = len(rows) and 0 <= to <= self._cells.count - len(rows)
        if is_possible and self.attempt(lambda document: document.move_rows(self._id, rows, to)):
            self._grid.select_block(range(to, to + len(rows)), columns)

    def _typed_columns(self) -> list[str]:
        """Formula columns follow the others. Chosen by themselves, they are left in, to be refused."""
        columns = self._grid.selected_columns
        return [column.name for column in [column for column in columns if not column.formula] or columns]

    def _follow(self, order: np.ndarray) -> None:
        view = self._view
        if view.arranged.picked is not None and view.wanted is view.arranged:
            view.wanted = view.arranged = replace(view.arranged, picked=np.sort(order))
        view.present(view.table, order)
