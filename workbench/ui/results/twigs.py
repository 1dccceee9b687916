"""Where the twigs of a Hierarchy stand, and how each is painted."""

from collections import deque

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPainterPath, QPen

from workbench.core.blocks import Hierarchy, Twig
from workbench.ui.painting import write
from workbench.ui.results.marks import colour_of
from workbench.ui.theme import blend, colours, font
from workbench.ui.widgets import LEFT

PITCH, BOX_HEIGHT, KNOB, BEND, INSET = 46, 40, 8, 22, 8
WIDEST_BOX, WIDEST_CONDITION, LEAVES_AT_FIRST, LEVELS_AT_FIRST = 260, 150, 12, 6


class Plan:
    """The children of one twig line up with each other, so a long name widens only its own branch."""

    def __init__(self, tree: Hierarchy) -> None:
        self.twigs, self.children = tree.twigs, tree.children()
        self._strong, self._small = QFontMetrics(font(12, strong=True)), QFontMetrics(font(11))
        self._fans: dict[int, tuple[int, int]] = {}

    def first_unfolded(self, room: float) -> set[int]:
        """Level by level while the tree stays short and fits the `room`, and the whole way to any lit twig."""
        unfolded, leaves = {-1}, len(self.children[-1])
        for at in (twig.parent for twig in self.twigs if twig.lit):
            while at not in unfolded:
                unfolded.add(at)
                leaves, at = leaves + len(self.children[at]) - 1, self.twigs[at].parent
        waiting = deque((at, 1, sum(self._fan(-1))) for at in self.children[-1])
        while waiting:
            at, level, right = waiting.popleft()
            if not self.children[at]:
                continue
            more, right = len(self.children[at]) - 1, right + sum(self._fan(at))
            fits = level <= LEVELS_AT_FIRST and leaves + more <= LEAVES_AT_FIRST and right + 2 * KNOB <= room
            if at not in unfolded and (fits or (level == 1 and len(self.children[-1]) == 1)):
                unfolded.add(at)
                leaves += more
            if at in unfolded:
                waiting.extend((child, level + 1, right) for child in self.children[at])
        return unfolded

    def boxes(self, unfolded: set[int]) -> dict[int, QRectF]:
        """In reading order, with a line for each twig that shows no children."""
        boxes, waiting, lines = dict[int, QRectF](), self.children[-1][::-1], 0
        while waiting:
            parent = self.twigs[at := waiting.pop()].parent
            gap, width = self._fan(parent)
            boxes[at] = QRectF(
                gap + (boxes[parent].right() if parent >= 0 else 0), lines * PITCH + 4, width, BOX_HEIGHT
            )
            below = self.children[at][::-1] if at in unfolded else []
            waiting, lines = waiting + below, lines + (not below)
        for at in reversed(boxes):
            if at in unfolded and (below := self.children[at]):
                # Beside its first few branches, so that a long fan does not hide its root.
                first, last = boxes[below[0]].top(), boxes[below[-1]].top()
                boxes[at].moveTop(min((first + last) / 2, first + 1.5 * PITCH))
        return boxes

    def _fan(self, parent: int) -> tuple[int, int]:
        """The room for the conditions of its children, and the width of their boxes."""
        if parent not in self._fans:
            twigs, small = [self.twigs[at] for at in self.children[parent]], self._small.horizontalAdvance
            gap = min(max((small(twig.condition) for twig in twigs), default=0), WIDEST_CONDITION) + BEND + 10
            width = max((max(self._strong.horizontalAdvance(t.text), small(t.detail)) for t in twigs), default=0)
            self._fans[parent] = gap if parent >= 0 else 3, min(width + 2 * INSET + KNOB, WIDEST_BOX)
        return self._fans[parent]


def knob_of(box: QRectF) -> QRectF:
    return QRectF(box.right() - KNOB, box.center().y() - KNOB, 2 * KNOB, 2 * KNOB)


def draw_way(painter: QPainter, twig: Twig, parent: QRectF, box: QRectF) -> None:
    """A trunk with round corners, which the ways of one fan share however far it reaches."""
    start, level, theme = QPointF(parent.right(), parent.center().y()), box.center().y(), colours()
    trunk, turn = start.x() + BEND - 7, min(max((level - start.y()) / 2, -6), 6)
    way = QPainterPath(start)
    way.lineTo(trunk - abs(turn), start.y())
    way.quadTo(trunk, start.y(), trunk, start.y() + turn)
    way.lineTo(trunk, level - turn)
    way.quadTo(trunk, level, trunk + abs(turn), level)
    way.lineTo(box.left(), level)
    pen = QPen(QColor(theme.accent), 2.5) if twig.lit else QPen(blend(theme.surface, theme.muted, 0.6), 1.2)
    painter.strokePath(way, pen)
    place = QRectF(start.x() + BEND + 1, level - 17, box.left() - start.x() - BEND - 5, 16)
    write(painter, place, twig.condition, theme.accent if twig.lit else theme.ink, font(11), LEFT)


def draw_box(painter: QPainter, twig: Twig, box: QRectF, is_leaf: bool, is_current: bool) -> None:
    """A leaf is washed with the colour of its largest share."""
    theme = colours()
    fill = QColor(theme.accent_wash if twig.lit else theme.raised)
    if is_leaf and twig.shares:
        fill = blend(theme.surface, colour_of(twig.shares.index(max(twig.shares))).name(), 0.18)
    painter.setPen(QPen(QColor(theme.accent), 2) if twig.lit else QPen(QColor(theme.line), 1))
    painter.setBrush(fill)
    painter.drawRoundedRect(box, 5, 5)
    if is_current:
        painter.setPen(QPen(QColor(theme.ink), 1, Qt.PenStyle.DotLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.adjusted(-2, -2, 2, 2), 6, 6)
    inside = box.adjusted(INSET, 2, -INSET - KNOB + 2, -6).translated(0, 0 if twig.shares else 2)
    write(painter, inside.adjusted(0, 0, 0, -15 if twig.detail else 0), twig.text, theme.ink, font(12, True), LEFT)
    write(painter, inside.adjusted(0, 16, 0, 0), twig.detail, theme.muted, font(11), LEFT)
    left = inside.left()
    for at, share in enumerate(twig.shares):
        painter.fillRect(QRectF(left, box.bottom() - 6, share * inside.width(), 3.5), colour_of(at))
        left += share * inside.width()


def draw_knob(painter: QPainter, knob: QRectF, is_unfolded: bool) -> None:
    theme, middle = colours(), knob.center()
    painter.setPen(QColor(theme.muted if is_unfolded else theme.accent))
    painter.setBrush(QColor(theme.surface if is_unfolded else theme.accent))
    painter.drawEllipse(knob.adjusted(1.5, 1.5, -1.5, -1.5))
    painter.setPen(QPen(QColor(theme.muted if is_unfolded else theme.on_accent), 1.4))
    for arm in (QPointF(3, 0), QPointF(0, 3))[: 2 - is_unfolded]:
        painter.drawLine(middle - arm, middle + arm)
