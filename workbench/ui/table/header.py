"""A table's headings: each column's name and kind, a small histogram, and its count of missing cells."""

from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFontMetrics, QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QToolTip

from workbench.core.column_formulas import formula_text
from workbench.core.numbers import format_number
from workbench.core.table import Column
from workbench.core.words import _
from workbench.models.looks.sketch import Sketch, sketch
from workbench.ui.background import Background
from workbench.ui.icons import icon
from workbench.ui.painting import write
from workbench.ui.table.model import TableModel
from workbench.ui.theme import blend, colours, font
from workbench.ui.widgets import LEFT, RIGHT, tip

HEIGHT, LINE, MARGIN, GLYPH = 64, 17, 7, 16
NARROWEST, NARROWEST_TEXT, WIDEST_SKETCH = 96, 68, 110
QUICK_ROWS = 30_000
write_left = partial(write, align=LEFT)
_sketches: WeakKeyDictionary[Column, Sketch] = WeakKeyDictionary()


class ColumnHeader(QHeaderView):
    """A click on the arrow asks for a sort, if it `sorts`, and one on the kind for the menu, if it `has_menu`."""

    sort_wanted = Signal(int)
    menu_wanted = Signal(int, QPoint)

    def __init__(self, cells: TableModel, background: Background) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._cells, self._background = cells, background
        self.sorts = self.has_menu = True
        self.sort: tuple[str, bool] | None = None
        self.marked = range(0)
        self._is_sketching = self._took_press = False
        self._fonts = font(strong=True), font(11)
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(48)

    def sizeHint(self) -> QSize:
        return QSize(0, HEIGHT)

    def sectionSizeFromContents(self, at: int) -> QSize:
        name, caption = (QFontMetrics(one).horizontalAdvance for one in self._fonts)
        widths = name(self._name(at)) + GLYPH * self.sorts, caption(self._cells.caption(at)) + GLYPH
        has_gaps = bool(self._cells.table.columns[at].take(slice(QUICK_ROWS)).missing.any())
        # Text has no sketch to make room for.
        least = NARROWEST_TEXT if self._cells.table.columns[at].kind == "text" else NARROWEST
        return QSize(min(240, max(least + 24 * has_gaps, max(widths) + 2 * MARGIN + 4)), HEIGHT)

    def parts_of(self, at: int) -> tuple[QRect, QRect]:
        """Where the section's sorting arrow and its kind are."""
        left, width = self.sectionViewportPosition(at), self.sectionSize(at)
        caption = QFontMetrics(self._fonts[1]).horizontalAdvance(self._cells.caption(at)) + GLYPH
        return QRect(left + width - GLYPH - 5, 4, GLYPH, LINE), QRect(
            left + MARGIN, 4 + LINE, min(caption, width - 2 * MARGIN), LINE
        )

    def paintSection(self, painter: QPainter, rect: QRect, at: int) -> None:
        if at >= len(self._cells.table.columns):
            return
        column, theme, (arrow, kind) = self._cells.table.columns[at], colours(), self.parts_of(at)
        painter.fillRect(rect, QColor(theme.line))
        painter.fillRect(rect.adjusted(0, 0, -1, -1), QColor(theme.accent_wash if at in self.marked else theme.window))
        name = QRect(kind.left(), 4, rect.width() - 2 * MARGIN - (GLYPH - 2) * self.sorts, LINE)
        ink = theme.error if column.fault else theme.muted if self._cells.is_set_aside(at) else theme.ink
        write_left(painter, name, self._name(at), ink, self._fonts[0])
        ink = theme.accent if column.role in ("target", "name") else theme.muted
        write_left(
            painter, kind.adjusted(0, 0, 2 - GLYPH * self.has_menu, 0), self._cells.caption(at), ink, self._fonts[1]
        )
        if self.has_menu:
            icon("menu-down").paint(painter, QRect(kind.right() - GLYPH, kind.top() + 1, GLYPH, GLYPH))
        if self.sort and self.sort[0] == column.id:
            icon("arrow-down" if self.sort[1] else "arrow-up", theme.accent).paint(painter, arrow)
        elif self.sorts:
            icon("unfold-more-horizontal", blend(theme.line, theme.muted, 0.4).name()).paint(painter, arrow)
        if found := self._sketch(column):
            self._draw(painter, QRect(kind.left(), kind.bottom() + 4, rect.width() - 2 * MARGIN, 18), column, found)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        self._took_press = False
        if (at := self.logicalIndexAt(point)) >= 0 and event.button() == Qt.MouseButton.LeftButton:
            arrow, kind = self.parts_of(at)
            self._took_press = True
            if self.sorts and arrow.adjusted(-3, -4, 0, 4).contains(point):
                return self.sort_wanted.emit(at)
            if self.has_menu and kind.contains(point):
                return self.menu_wanted.emit(at, self.viewport().mapToGlobal(kind.bottomLeft()))
            self._took_press = False
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A second click on the arrow turns the sort round."""
        (self.mousePressEvent if self._took_press else super().mouseDoubleClickEvent)(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (at := self.logicalIndexAt(event.pos())) >= 0:
            self.menu_wanted.emit(at, event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip or not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        if (at := self.logicalIndexAt(event.pos())) >= 0:
            column = self._cells.table.columns[at]
            formula = "= " + formula_text(self._cells.table, column.formula) if column.formula else ""
            found = self._sketch(column)
            lines = column.name, formula, column.fault, self._cells.caption(at), found.extent if found else ""
            QToolTip.showText(event.globalPos(), tip("\n".join(filter(None, lines))), self)
        return True

    def _name(self, at: int) -> str:
        return "ƒ " * bool(self._cells.table.columns[at].formula) + self._cells.heading(at)

    def _draw(self, painter: QPainter, room: QRect, column: Column, found: Sketch) -> None:
        if found.missing:
            text = _("{count} missing").format(count=format_number(found.missing))
            write(painter, room, text, colours().warning, self._fonts[1], RIGHT)
            room.setRight(room.right() - painter.fontMetrics().horizontalAdvance(text) - 5)
        if column.kind == "text" or room.width() < 2 * len(found.heights):
            return write_left(painter, room, "" if found.missing else found.extent, colours().muted, self._fonts[1])
        step = min(min(room.width(), WIDEST_SKETCH) / max(len(found.heights), 1), 16)
        fill = blend(colours().window, colours().series[2 if column.has_labels else 0], 0.65)
        for at, share in enumerate(found.heights):
            height = max(share * room.height(), share > 0)
            painter.fillRect(QRectF(room.left() + at * step, room.bottom() + 1 - height, step - 1, height), fill)

    def _sketch(self, column: Column) -> Sketch | None:
        """Long columns are sketched behind the window, one at a time."""
        if column not in _sketches and len(column) <= QUICK_ROWS:
            _sketches[column] = sketch(column)
        elif column not in _sketches and not self._is_sketching:
            self._is_sketching = True
            self._background.start("", partial(sketch, column), partial(self._keep, column), owner=self)
        return _sketches.get(column)

    def _keep(self, column: Column, found: Sketch) -> None:
        _sketches[column], self._is_sketching = found, False
        self.viewport().update()
