"""The cells of a grid, as Qt asks for them."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from workbench.ui.widgets import LEFT, RIGHT, tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable


class GridModel(QAbstractTableModel):
    """Subclasses answer by row and column. Typing is not stored here: `request` asks the view for an edit."""

    redrawn = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.shape = (0, 0)
        # Qt still asks about the old cells as it lets go of them, and crashes if that raises.
        self._are_cells_gone = False
        # The first columns, if they only say what each row is for.
        self.heads = 0
        self.request: Callable[[int, int, str], bool] | None = None
        # Qt asks for seven roles of each cell that it paints, and comparing enums is slow.
        self.answers: dict[int, Callable[[int, int], Any]] = {
            Role.DisplayRole.value: self.text,
            Role.EditRole.value: self.source,
            Role.TextAlignmentRole.value: lambda row, column: self.alignment(column),
        }

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def source(self, row: int, column: int) -> str:
        """What an editor shows."""
        return self.text(row, column)

    def copied(self, row: int, column: int) -> str:
        return self.source(row, column)

    def typed_ending(self, row: int, column: int) -> str:
        """What stands after the cursor when a number is begun, as % does in a column of shares."""
        return ""

    def heading(self, column: int) -> str:
        raise NotImplementedError

    def is_number(self, column: int) -> bool:
        return False

    def is_editable(self, row: int, column: int) -> bool:
        return False

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return RIGHT if self.is_number(column) else LEFT

    def reshape(self, rows: int, columns: int) -> bool:
        """Tells views that the cells have changed. They keep their place unless the shape has too."""
        if (rows, columns) != self.shape:
            self._are_cells_gone = True
            self.beginResetModel()
            self.shape, self._are_cells_gone = (rows, columns), False
            self.endResetModel()
            return True
        # Not dataChanged, which would wipe what is being typed in an open editor.
        self.redrawn.emit()
        return False

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.shape[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.shape[1]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        answer = self.answers.get(role)
        return answer(index.row(), index.column()) if answer and not self._are_cells_gone else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= self.shape[1] or self._are_cells_gone:
            return None
        if role == Role.DisplayRole:
            return self.heading(section)
        if role == Role.ToolTipRole:
            return tip(self.heading(section))
        return self.alignment(section) if role == Role.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_there = not self._are_cells_gone and index.isValid()
        return _EDITABLE if is_there and self.is_editable(index.row(), index.column()) else _READ_ONLY

    def enter(self, row: int, column: int, text: str) -> bool:
        """Whether the text was accepted."""
        return text == self.source(row, column) or bool(self.request and self.request(row, column, text))
