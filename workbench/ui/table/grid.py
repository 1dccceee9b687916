"""The grid that shows a table, in its editor and in the preview of an import."""

import numpy as np
from PySide6.QtCore import QPoint, Qt

from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.ui.background import Background
from workbench.ui.grid.clipboard import put_on_clipboard
from workbench.ui.grid.view import Grid
from workbench.ui.table.header import ColumnHeader
from workbench.ui.table.model import TableModel


class TableGrid(Grid):
    """It keeps its place and its columns' widths as the table changes."""

    cells: TableModel

    def __init__(self, cells: TableModel, background: Background) -> None:
        header = ColumnHeader(cells, background)
        super().__init__(cells, header)
        self.header, self._background = header, background
        self._dragged_widths: dict[str, int] = {}
        self._widths: dict[tuple[object, ...], int] = {}
        self._is_fitting = False
        header.sectionResized.connect(self._note_width)
        self.selectionModel().selectionChanged.connect(self._mark_headings)
        self.verticalHeader().setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalHeader().customContextMenuRequested.connect(self._offer_row_menu)

    @property
    def selected_rows(self) -> np.ndarray:
        return self.cells.table_rows(self.selected_block()[0])

    @property
    def selected_columns(self) -> list[Column]:
        return [self.cells.table.columns[at] for at in self.selected_block()[1]]

    def show_table(self, table: Table, order: np.ndarray | None = None) -> None:
        row, column = self.currentIndex().row(), self.currentIndex().column()
        scrolled = [(bar, bar.value()) for bar in (self.horizontalScrollBar(), self.verticalScrollBar())]
        self._is_fitting = True
        was_reset = self.cells.show(table, order)
        for at in range(len(table.columns)):
            self.setColumnWidth(at, self._width(at))
        self._is_fitting = False
        if was_reset:
            self.updateGeometries()
            if row < 0 and len(table) <= 1 and self.cells.request:
                self.go_to(0, 0)
            elif row >= 0 and all(self.cells.shape):
                self.go_to(min(row, self.cells.shape[0] - 1), min(column, self.cells.shape[1] - 1))
            self._mark_headings()
            for bar, value in scrolled:
                bar.setValue(value)

    def checked_block(self) -> tuple[range, range]:
        """The row for typing in counts only when it is selected alone."""
        rows, columns = self.selected_block()
        if len(rows) > 1 and rows.stop > self.cells.count:
            self.select_block(range(rows.start, self.cells.count), columns)
        return super().checked_block()

    def copy(self, with_headings: bool = False) -> None:
        rows, columns = self.checked_block()
        headings = [self.cells.table.names[at] for at in columns] if with_headings else None
        put_on_clipboard(self._background.finish(_("Copying"), lambda: self.copied_texts(rows, columns, headings)))

    def _width(self, at: int) -> int:
        column = self.cells.table.columns[at]
        # Measured once for each look of a column, so that typing does not make it jump.
        look = (column.id, column.name, self.cells.caption(at), column.formula, column.unit)
        if look not in self._widths:
            self._widths[look] = max(self.natural_width(at), self.header.sectionSizeFromContents(at).width())
        return self._dragged_widths.get(column.id, self._widths[look])

    def _note_width(self, at: int, _old: int, width: int) -> None:
        if not self._is_fitting and at < len(self.cells.table.columns):
            self._dragged_widths[self.cells.table.columns[at].id] = width

    def _mark_headings(self) -> None:
        self.header.marked = self.selected_block()[1]
        self.header.viewport().update()

    def _offer_row_menu(self, point: QPoint) -> None:
        if (row := self.verticalHeader().logicalIndexAt(point)) >= 0 and row not in self.selected_block()[0]:
            self.select_block(range(row, row + 1), range(self.cells.shape[1]))
        self.offer_menu(self.verticalHeader().mapToGlobal(point))
