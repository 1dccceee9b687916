"""A Table as a grid, read straight from its arrays."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from workbench.core.cells import cell_text, usual_decimals
from workbench.core.numbers import MISSING, format_exact, with_unit
from workbench.core.table import KINDS, ROLES, Column, Table
from workbench.ui.grid.model import GridModel, Role
from workbench.ui.theme import colours
from workbench.ui.widgets import RIGHT


class TableModel(GridModel):
    """Rows keep their numbers in any `order`. While it takes edits, one more row stands last, to type a new one in."""

    def __init__(self) -> None:
        super().__init__()
        self.table = Table(())
        self.order: np.ndarray | None = None
        self.count = 0
        self._decimals: dict[Column, tuple[int, bool]] = {}
        muted = QColor(colours().muted)
        self.answers[Role.ForegroundRole.value] = lambda row, at: muted if self._is_faint(row, at) else None

    def show(self, table: Table, order: np.ndarray | None = None) -> bool:
        self.table, self.order, self._decimals = table, order, {}
        self.count = len(table) if order is None else len(order)
        return self.reshape(self.count + bool(self.request), len(table.columns))

    def table_row(self, row: int) -> int:
        """Those past the end are the table's next rows."""
        if row >= self.count:
            return len(self.table) + row - self.count
        return row if self.order is None else int(self.order[row])

    def table_rows(self, rows: range) -> np.ndarray:
        """Without the row for typing in."""
        start, stop = rows.start, min(rows.stop, self.count)
        return np.arange(start, stop) if self.order is None else self.order[start:stop]

    def shown_row(self, row: int) -> int | None:
        return row if self.order is None else next(iter(np.flatnonzero(self.order == row).tolist()), None)

    def text(self, row: int, column: int) -> str:
        if row >= self.count:
            return ""
        shown = self.table.columns[column]
        if shown.kind == "number" and math.isfinite(value := shown.values.item(self.table_row(row))):
            return self._aligned(value, shown)
        return self.source(row, column)[:500] or MISSING

    def source(self, row: int, column: int) -> str:
        return cell_text(self.table.columns[column], self.table_row(row)) if row < self.count else ""

    def typed_ending(self, row: int, column: int) -> str:
        return "%" * (self.table.columns[column].unit == "%")

    def heading(self, column: int) -> str:
        return " ".join(self.table.names[column].split())

    def caption(self, column: int) -> str:
        shown = self.table.columns[column]
        return " · ".join([KINDS[shown.kind], *[ROLES[shown.role]] * (shown.role != "input")])

    def is_number(self, column: int) -> bool:
        return self.table.columns[column].kind == "number"

    def is_editable(self, row: int, column: int) -> bool:
        return self.request is not None and not self.table.columns[column].formula

    def is_set_aside(self, column: int) -> bool:
        return self.table.columns[column].role == "ignored"

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            return None
        if role == Role.DisplayRole:
            return str(self.table_row(section) + 1) if section < self.count else "+"
        return RIGHT if role == Role.TextAlignmentRole else None

    def _is_faint(self, row: int, column: int) -> bool:
        return self.is_set_aside(column) or self.text(row, column) == MISSING

    def _aligned(self, value: float, column: Column) -> str:
        """With the column's usual decimals. Only a column of endless fractions is rounded."""
        if column not in self._decimals:
            self._decimals[column] = usual_decimals(column)
        decimals, is_rounded = self._decimals[column]
        shown = float(f"{value * 100:.15g}") if column.unit == "%" else value
        text = f"{shown:.{decimals}f}"
        if abs(shown) < 1e15 and (float(text) == shown or (is_rounded and abs(shown) >= 10.0 ** (1 - decimals))):
            return with_unit(text, column.unit)
        return format_exact(float(f"{value:.4g}") if is_rounded else value, column.unit)
