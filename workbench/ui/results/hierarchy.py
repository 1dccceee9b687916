"""A Hierarchy block on the screen: a tree from left to right, with a line for each leaf and branches that fold."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from workbench.core.blocks import Hierarchy
from workbench.core.numbers import format_percent
from workbench.core.words import _
from workbench.ui.results.legend import MOST_ENTRIES, Legend
from workbench.ui.results.twigs import KNOB, LEAVES_AT_FIRST, PITCH, Plan, draw_box, draw_knob, draw_way, knob_of
from workbench.ui.theme import colours
from workbench.ui.widgets import column, scrolling, tip

TALLEST = LEAVES_AT_FIRST * PITCH + 4


class HierarchyView(QWidget):
    rows_picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.legend, self.drawing = Legend(), TwigDrawing()
        self._area = scrolling(self.drawing)
        self._area.setMinimumWidth(80)
        self.setLayout(column(self.legend, self._area, spacing=2))
        self.drawing.laid_out.connect(self._fit)
        self.drawing.rows_picked.connect(self.rows_picked)

    def show_block(self, tree: Hierarchy) -> None:
        self.legend.show_entries((at, "■", name) for at, name in enumerate(tree.legend))
        self.drawing.show_tree(tree)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != self.drawing.room:
            self.drawing.fit_into(event.size().width())

    def _fit(self) -> None:
        size, bar = self.drawing.minimumSize(), self._area.horizontalScrollBar().sizeHint().height()
        is_wide = size.width() + bar * (size.height() > TALLEST) > self.drawing.room
        self._area.setFixedHeight(min(size.height(), TALLEST) + bar * is_wide + 2)
        self.drawing.resize(size.expandedTo(self._area.viewport().size()))


class TwigDrawing(QWidget):
    """The knob of a branch folds it, and with Shift unfolds all below.

    So do the left and right keys, while up and down move and Enter opens the rows.
    """

    laid_out = Signal()
    rows_picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.room = math.inf
        self.show_tree(Hierarchy("", "", ()))

    def show_tree(self, tree: Hierarchy) -> None:
        self._tree, self._plan, self._is_as_first = tree, Plan(tree), True
        self._current = max((at for at, twig in enumerate(tree.twigs) if twig.lit), default=0)
        self.is_lit = bool(self._current)
        self.setAccessibleName(tree.title)
        self.fit_into(self.room)

    def fit_into(self, room: float) -> None:
        """Once the user has folded anything, the folds are theirs."""
        self.room = room
        if self._is_as_first:
            self.unfolded = self._plan.first_unfolded(room)
        self._lay_out()
        if self._is_as_first and self._current:
            self.reveal(on_page=False)

    def reveal(self, on_page: bool = True) -> None:
        """Scrolls to the current twig, which at first is the last that is lit."""
        around = self.parentWidget()
        while around and (box := self.boxes.get(self._current)):
            if isinstance(around, QScrollArea) and (content := around.widget()):
                middle = self.mapTo(content, box.center()).toPoint()
                around.ensureVisible(middle.x(), middle.y(), int(box.width() / 2) + 2 * KNOB, PITCH)
                if not on_page:
                    return
            around = around.parentWidget()

    def _lay_out(self) -> None:
        self.boxes = self._plan.boxes(self.unfolded)
        self._current = self._current if self._current in self.boxes else 0
        right = max((box.right() for box in self.boxes.values()), default=0)
        bottom = max((box.bottom() for box in self.boxes.values()), default=0)
        self.setMinimumSize(int(right) + KNOB + 2, int(bottom) + 4)
        self.laid_out.emit()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        twigs, children, seen = self._tree.twigs, self._plan.children, QRectF(event.rect()).adjusted(-KNOB, -4, KNOB, 4)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(colours().surface))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at in sorted(self.boxes, key=lambda at: twigs[at].lit):
                if (parent := self.boxes.get(twigs[at].parent)) and parent.united(self.boxes[at]).intersects(seen):
                    draw_way(painter, twigs[at], parent, self.boxes[at])
            for at, box in self.boxes.items():
                if box.intersects(seen):
                    draw_box(painter, twigs[at], box, not children[at], self.hasFocus() and at == self._current)
                    if children[at]:
                        draw_knob(painter, knob_of(box), at in self.unfolded)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, is_knob = self._under(event.position())
        acts = is_knob or (at is not None and self._tree.members)
        self.setCursor(Qt.CursorShape.PointingHandCursor if acts else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, is_knob = self._under(event.position())
        if at is not None and event.button() == Qt.MouseButton.LeftButton:
            self._current = at
            self._fold(at not in self.unfolded, event) if is_knob else self._open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        order, key = list(self.boxes), Qt.Key(event.key())
        if order and key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            place = order.index(self._current) + (1 if key == Qt.Key.Key_Down else -1)
            self._current = order[min(max(place, 0), len(order) - 1)]
            self.reveal()
            self.update()
        elif order and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._fold(key == Qt.Key.Key_Right, event)
        elif order and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self._about(*self._under(QPointF(event.pos())))), self)
            return True
        return super().event(event)

    def _about(self, at: int | None, is_knob: bool) -> str:
        if at is None or is_knob:
            return _("Fold or unfold. With Shift, unfold all below.") * is_knob
        twig = self._tree.twigs[at]
        shares = sorted(zip(twig.shares, self._tree.legend, strict=False), reverse=True)[:MOST_ENTRIES]
        parts = (f"{name}: {format_percent(share)}" for share, name in shares if share)
        return "\n".join(filter(None, (twig.condition, twig.text, twig.detail, *parts)))

    def _under(self, point: QPointF) -> tuple[int | None, bool]:
        """The twig there, and whether that is its knob."""
        for at, box in self.boxes.items():
            is_knob = bool(self._plan.children[at]) and knob_of(box).adjusted(-3, -3, 3, 3).contains(point)
            if is_knob or box.contains(point):
                return at, is_knob
        return None, False

    def _branch(self) -> list[int]:
        """The current twig and all below it."""
        found = [self._current]
        for at in found:
            found += self._plan.children[at]
        return found

    def _fold(self, unfolds: bool, event: QKeyEvent | QMouseEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.unfolded.update(self._branch())
        else:
            (self.unfolded.add if unfolds else self.unfolded.discard)(self._current)
        self._is_as_first, at = False, self._current
        self._lay_out()
        # The first child is brought into view, and then the twig itself if both do not fit.
        for shown in (*(self._plan.children[at][:1] if at in self.unfolded else ()), at):
            self._current = shown
            self.reveal(on_page=False)

    def _open(self) -> None:
        self.update()
        if members := self._tree.members:
            self.rows_picked.emit(np.unique(np.concatenate([members[at] for at in self._branch()])))
