"""Paints a whole tree as one item, and only the part of it that is in view."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from workbench.core.formula import Formula
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.decision.trees.branches import DecisionTree
from workbench.models.decision.trees.nodes import REST
from workbench.models.decision.trees.rollback import NODES
from workbench.ui.canvas.painting import DECISION_COLOUR, SMALLEST_TEXT_SCALE, paint_ring, short_amount, short_percent
from workbench.ui.canvas.viewport import Viewport
from workbench.ui.painting import UNCUT, write
from workbench.ui.theme import blend, colours, font
from workbench.ui.tree.layout import BOX_HEIGHT, Layout, Spot, first_folds
from workbench.ui.widgets import LEFT, RIGHT


class Picture(QGraphicsItem):
    """`readouts` has a row for each branch, as a rollback lists them. While it is awaited, no value is shown."""

    def __init__(self) -> None:
        super().__init__()
        self.setFlag(self.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.tree = DecisionTree()
        self.layout = Layout(self.tree.outline, ())
        self.readouts: Table | None = None
        self.selected: Spot | None = None
        self.pointed: int | None = None
        self._plain, self._strong = font(12), font(12, True)

    def arrange(self, tree: DecisionTree, layout: Layout) -> None:
        self.prepareGeometryChange()
        self.tree, self.layout = tree, layout

    def boundingRect(self) -> QRectF:
        return self.layout.bounds

    def figure(self, name: str, at: int) -> float:
        return math.nan if self.readouts is None else float(self.readouts[name].values[at])

    def flaw(self, at: int) -> tuple[str, str]:
        """The field at fault, and why."""
        if self.readouts is None or "flaw" not in self.readouts.names:
            return "", ""
        return str(self.readouts["flawed"].cell(at) or ""), str(self.readouts["flaw"].cell(at) or "")

    def has_handles(self, at: int) -> bool:
        return (
            at in self.layout.hidden
            or at == self.pointed
            or Spot(at, "name") == self.selected
            or not self.tree.branches[1:2]
        )

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        area, scale = option.exposedRect, painter.worldTransform().m11()
        seen = self.layout.within(area.top(), area.bottom())
        self._paint_lines(painter, [at for at in seen if at], scale)
        for at in (at for at in seen if area.top() - BOX_HEIGHT < self.layout.y[at] < area.bottom() + BOX_HEIGHT):
            if scale < SMALLEST_TEXT_SCALE:
                painter.fillRect(self.layout.rect(Spot(at, "name")).adjusted(0, 4, 0, -4), QColor(self._hue(at)))
                continue
            if at:
                self._paint_branch(painter, at)
            (self._paint_end if self.tree.branches[at].kind == "end" else self._paint_node)(painter, at)
            if self.has_handles(at):
                self._paint_handles(painter, at)
        if self.selected:
            is_node = self.selected.field == "name"
            is_round = is_node and self.tree.branches[self.selected.at].kind == "chance"
            paint_ring(painter, self.layout.rect(self.selected), 2.5 * is_node, BOX_HEIGHT / 2 + 2.5 if is_round else 3)

    def _hue(self, at: int) -> str:
        theme = colours()
        hues = {"decision": theme.series[DECISION_COLOUR], "chance": theme.series[1], "end": theme.muted}
        return theme.error if self.flaw(at)[0] == "name" else hues[self.tree.branches[at].kind]

    def _paint_lines(self, painter: QPainter, branches: list[int], scale: float) -> None:
        """The best policy is drawn thick, and an option that loses is struck through twice."""
        plain, taken = list[QLineF](), list[QLineF]()
        for at in branches:
            start, bend, end = self.layout.line(at)
            best, reach = self.figure("best", at), self.figure("reach", at)
            is_taken = reach > 0 or (best == 1 and self.figure("reach", self.tree.outline.parents[at]) != 0)
            (taken if is_taken else plain).extend((QLineF(start, bend), QLineF(bend, end)))
            if best == 0:
                plain += [QLineF(end + QPointF(-x - 3, 4), end + QPointF(-x, -5)) for x in (4, 8)]
        for lines, colour, width in ((plain, colours().muted, 1.1), (taken, colours().series[2], 2.6)):
            painter.setPen(QPen(QColor(colour), max(width, 0.7 / scale), c=Qt.PenCapStyle.RoundCap))
            painter.drawLines(lines)

    def _paint_branch(self, painter: QPainter, at: int) -> None:
        branch, theme = self.tree.branches[at], colours()
        painter.setFont(self._strong if self.figure("best", at) == 1 else self._plain)
        write(painter, self.layout.rect(Spot(at, "label")).adjusted(3, 0, 0, 0), branch.label, align=LEFT)
        painter.setFont(self._plain)
        for spot in self.layout.spots(at)[1:-1]:
            cell, box, is_share = getattr(branch, spot.field), self.layout.rect(spot), spot.field == "probability"
            value = cell if isinstance(cell, float) else self.figure(spot.field, at)
            text = (short_percent if is_share else short_amount)(value)
            colour = theme.accent if isinstance(cell, Formula) else theme.muted if cell == REST else theme.ink
            if self.flaw(at)[0] == spot.field:
                painter.fillRect(box.adjusted(0, 1, 0, 0), QColor(theme.error_wash))
                text, colour = "?" if math.isnan(value) else text, theme.error
            elif cell is None:
                is_offered = at == self.pointed or (self.selected is not None and self.selected.at == at)
                text, colour = _("payoff") * (is_offered and not is_share), theme.muted
            elif math.isnan(value):
                text = _("rest") if cell == REST else "…"
            box.adjust(3, 0, -1 - 8 * (self.figure("best", at) == 0), 0)
            write(painter, box, text, colour, align=LEFT if is_share else RIGHT, cut=UNCUT)

    def _paint_node(self, painter: QPainter, at: int) -> None:
        """Chance is round and a decision square. The one being rolled back is filled."""
        branch, theme, hue = self.tree.branches[at], colours(), self._hue(at)
        box, is_current = self.layout.rect(Spot(at, "name")), self.figure("current", at) == 1
        painter.setPen(QPen(QColor(hue), 3 if is_current else 1.4))
        painter.setBrush(blend(theme.surface, hue, 0.45 if is_current else 0.12))
        painter.drawRoundedRect(box, radius := BOX_HEIGHT / 2 * (branch.kind == "chance"), radius)
        upper = box.adjusted(7, 1, -7, -BOX_HEIGHT / 2)
        write(painter, upper, branch.name, face=self._plain)
        is_flawed, value = self.flaw(at)[0] == "name", self.figure("value", at)
        text = "!" if is_flawed else "?" if math.isnan(value) else short_amount(value)
        colour = theme.error if is_flawed else theme.muted if math.isnan(value) else theme.ink
        write(painter, upper.translated(0, BOX_HEIGHT / 2 - 2), text, colour, self._strong, cut=UNCUT)

    def _paint_end(self, painter: QPainter, at: int) -> None:
        box, theme, reach = self.layout.rect(Spot(at, "name")), colours(), self.figure("reach", at)
        tip = QPointF(box.left(), box.center().y())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.series[2] if reach > 0 else theme.muted))
        painter.drawPolygon(QPolygonF([tip, tip + QPointF(10, -6), tip + QPointF(10, 6)]))
        painter.setFont(self._strong if reach > 0 else self._plain)
        write(painter, box.adjusted(14, 0, 0, 0), short_amount(self.figure("value", at)), align=LEFT, cut=UNCUT)
        if reach > 0 and not self.has_handles(at):
            write(painter, self.layout.tail(at), short_percent(reach), theme.good, self._plain, LEFT, UNCUT)

    def _paint_handles(self, painter: QPainter, at: int) -> None:
        theme = colours()
        hues = {"decision": theme.series[DECISION_COLOUR], "chance": theme.series[1], "unfold": theme.muted}
        painter.setFont(self._plain)
        for what, box in self.layout.handles(at).items():
            painter.setPen(QPen(QColor(hue := hues.get(what, theme.accent)), 1.4))
            painter.setBrush(blend(theme.surface, hue, 0.12))
            painter.drawRoundedRect(box, radius := box.height() / 2 * (what != "decision"), radius)
            text = "+" + (format_number(self.layout.hidden[at]) if what == "unfold" else "")
            write(painter, box, text, cut=UNCUT)


def still_tree(tree: DecisionTree, result: Result | None) -> Viewport:
    """For a report."""
    view, picture = Viewport(), Picture()
    picture.arrange(tree, Layout(tree.outline, first_folds(tree.outline)))
    picture.readouts = result.tables[NODES] if result else None
    view.scene().addItem(picture)
    return view
