"""Grids: selection, the clipboard, and moving by keyboard."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.core.errors import Refusal
from workbench.core.words import _
from workbench.ui.grid.clipboard import block_texts, pasted_block, put_on_clipboard
from workbench.ui.grid.entry import CellEntry, Key
from workbench.ui.grid.model import GridModel, Index
from workbench.ui.popups import MenuEntry, pop_up
from workbench.ui.widgets import Command

ROW_HEIGHT = 24
MOST_CELLS_COPIED = 1_000_000
# Hundreds of columns are each measured on fewer rows.
_MOST_ROWS_MEASURED, _FEWEST_ROWS_MEASURED, _CELLS_MEASURED = 30, 8, 2000
PADDING = 10
_TABS = (Key.Key_Tab, Key.Key_Backtab)
_Selecting = QItemSelectionModel.SelectionFlag


class Grid(QTableView):
    """`pasted` carries rows of text for the selection's corner; `refused` says why the clipboard was not used.

    `overran` means that Enter was pressed in the last row. `more_entries` adds to the cells' menu.
    """

    overran = Signal(int)
    pasted = Signal(int, int, object)
    cleared = Signal()
    refused = Signal(str)

    def __init__(self, cells: GridModel, heading: QHeaderView | None = None, entry: CellEntry | None = None) -> None:
        super().__init__(wordWrap=False)
        if heading is not None:
            self.setHorizontalHeader(heading)
        self.setTabKeyNavigation(False)
        self.cells = cells
        cells.setParent(self)
        self.setModel(cells)
        self.entry = entry or CellEntry(cells)
        self.entry.moved.connect(self._move)
        self.entry.stranded.connect(self._resume, Qt.ConnectionType.QueuedConnection)
        self.setItemDelegate(self.entry)
        # Qt would drop the editor, and give the keyboard to some other widget.
        cells.modelAboutToBeReset.connect(self.entry.take_text)
        self.more_entries: Callable[[], list[MenuEntry]] = list
        self._tab_run: tuple[int, tuple[int, int] | None] = 0, None
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        cells.redrawn.connect(self.viewport().update)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # A header that shares the selection asks about every selected cell each time it paints.
            header.setHighlightSections(False)
            cells.redrawn.connect(header.viewport().update)
            header.setSelectionModel(QItemSelectionModel(cells, header))

    def natural_width(self, column: int, most: int = 320) -> int:
        rows, columns = self.cells.shape
        measured = min(_MOST_ROWS_MEASURED, max(_FEWEST_ROWS_MEASURED, _CELLS_MEASURED // columns))
        sample = range(0, rows, max(1, rows // measured))
        texts = {*self.cells.heading(column).split("\n"), *(self.cells.text(row, column) for row in sample)}
        advance = self.fontMetrics().horizontalAdvance
        return min(most, max(round(1.04 * advance(text[:200])) for text in texts) + 8 + PADDING)

    def selected_block(self) -> tuple[range, range]:
        """The rows and columns of the selection, which is always one rectangle."""
        spans = self.selectionModel().selection().toList()
        if not spans:
            return range(0), range(0)
        rows = range(min(span.top() for span in spans), max(span.bottom() for span in spans) + 1)
        return rows, range(min(span.left() for span in spans), max(span.right() for span in spans) + 1)

    def event(self, event: QEvent) -> bool:
        """Tab goes through the cells of a grid that can be edited. Ctrl+Tab, or Tab past the end, leaves it."""
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() in _TABS:
            if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                return self.focusNextPrevChild(event.key() == Key.Key_Tab)
            if self.cells.request and self._move(event.key()):
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = QKeySequence.StandardKey
        commands = {keys.Copy: self.copy, keys.Cut: self._cut, keys.Paste: self._paste}
        if command := next((command for key, command in commands.items() if event.matches(key)), None):
            self.attempt(command)
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace):
            self.cleared.emit()
        elif event.key() in (Key.Key_Return, Key.Key_Enter):
            self._move(event.key())
        else:
            begins_number = not self.entry.editor and event.text() in list("0123456789+-.,")
            self.entry.opens_by_typing = bool(event.text())
            super().keyPressEvent(event)
            self.entry.opens_by_typing = False
            if event.key() == Key.Key_F2 and self.entry.editor:
                self.entry.editor.end(False)
            elif begins_number and self.entry.editor:
                at = self.currentIndex()
                self.entry.editor.insert(ending := self.cells.typed_ending(at.row(), at.column()))
                self.entry.editor.cursorBackward(False, len(ending))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.offer_menu(event.globalPos())

    def offer_menu(self, at: QPoint) -> None:
        commands = {_("Cut"): self._cut, _("Copy"): self.copy, _("Paste"): self._paste}
        offered = commands if self.cells.request else {_("Copy"): self.copy}
        entries: list[MenuEntry] = [(text, partial(self.attempt, command)) for text, command in offered.items()]
        pop_up(self, at, [*entries, None, *self.more_entries()])

    def attempt(self, command: Command) -> None:
        try:
            command()
        except Refusal as refusal:
            self.refused.emit(str(refusal))

    def go_to(self, row: int, column: int) -> None:
        self.selectionModel().setCurrentIndex(self.cells.index(row, column), _Selecting.ClearAndSelect)

    def select_block(self, rows: range, columns: range) -> None:
        if rows and columns:
            corners = self.cells.index(rows[0], columns[0]), self.cells.index(rows[-1], columns[-1])
            self.selectionModel().setCurrentIndex(corners[0], _Selecting.NoUpdate)
            self.selectionModel().select(QItemSelection(*corners), _Selecting.ClearAndSelect)

    def checked_block(self) -> tuple[range, range]:
        rows, columns = self.selected_block()
        if len(rows) * len(columns) > MOST_CELLS_COPIED:
            raise Refusal(_("Select at most a million cells at a time."))
        return rows, columns

    def selectionCommand(self, index: Index, event: Any = None) -> QItemSelectionModel.SelectionFlag:
        command = super().selectionCommand(index, event)
        return _Selecting.ClearAndSelect if command & (_Selecting.Toggle | _Selecting.Deselect) else command

    def _move(self, key: int) -> bool:
        """After a run of Tabs, the next row starts under the run's first cell."""
        here, (rows, columns) = (self.currentIndex().row(), self.currentIndex().column()), self.cells.shape
        start = self._tab_run[0] if self._tab_run[1] == here else here[1]
        steps: dict[int, tuple[int, int]] = {
            Key.Key_Tab: (0, 1) if here[1] + 1 < columns else (1, (start if start < here[1] else 0) - here[1]),
            Key.Key_Backtab: (0, -1),
            Key.Key_Left: (0, -1),
            Key.Key_Right: (0, 1),
            Key.Key_Up: (-1, 0),
            Key.Key_Down: (1, 0),
        }
        down, across = steps.get(key, (1, start - here[1]))
        row, column = here[0] + down, here[1] + across
        if down == 1 and key != Key.Key_Down and start < here[1] and not self.cells.is_editable(here[0], 0):
            # The run could not have started in the first column, as the next row's may.
            column = 0 if row < rows and self.cells.is_editable(row, 0) else max(column, self.cells.heads)
        if row == rows and key in (Key.Key_Return, Key.Key_Enter):
            self.overran.emit(column)
        if not (0 <= row < rows and 0 <= column < columns):
            return False
        self._tab_run = (min(start, column), (row, column) if key == Key.Key_Tab else None)
        self.go_to(row, column)
        return True

    def copy(self) -> None:
        rows, columns = self.checked_block()
        put_on_clipboard(self.copied_texts(rows, columns))

    def copied_texts(self, rows: range, columns: range, headings: list[str] | None = None) -> tuple[str, str]:
        block = [[self.cells.copied(row, column) for column in columns] for row in rows]
        return block_texts(block, [not self.cells.is_number(column) for column in columns], headings)

    def _cut(self) -> None:
        self.copy()
        self.cleared.emit()

    def _resume(self, row: int, column: int, text: str) -> None:
        if self.isVisible() and row < self.cells.shape[0] and column < self.cells.shape[1]:
            self.go_to(row, column)
            self.edit(self.currentIndex())
            if self.entry.editor:
                self.entry.editor.setText(text)

    def _paste(self) -> None:
        (rows, columns), block = self.checked_block(), pasted_block()
        if len(block) == 1 == len(block[0]):
            block = [block[0] * len(columns)] * len(rows)
        if rows and any(block):
            self.pasted.emit(rows[0], columns[0], block)
