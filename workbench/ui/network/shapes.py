"""The boxes on the canvas: one with belief bars for each node, and one for each remark."""

import math
from functools import cache, cached_property

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from workbench.core.numbers import MISSING, format_number, format_percent
from workbench.core.words import _
from workbench.models.bayes.nodes import Node, NodeKind
from workbench.project.finding_editor import Finding
from workbench.ui.canvas.painting import DECISION_COLOUR, SMALLEST_TEXT_SCALE, paint_ring, short_amount, short_percent
from workbench.ui.network import arrangement
from workbench.ui.network.arrangement import BAR_WIDTH, FOOT, PADDING, STATE_HEIGHT, TITLE_HEIGHT, Point
from workbench.ui.network.readouts import Readout
from workbench.ui.theme import Colours, blend, colours, font
from workbench.ui.widgets import LEFT, RIGHT

PORT_RADIUS, SMALLEST_CHANGE = 7, 0.0005
# Between these scales a box on the screen shows only its name and one bar, in letters that do not shrink with it.
BRIEF_SCALE, FULL_SCALE = 0.28, 0.52
BRIEF_TEXT, BRIEF_BAR = 10, 3


@cache
def _colours(theme: Colours, kind: NodeKind, finding: Finding) -> tuple[QColor, QColor, QColor]:
    """Those of the bars, the edge and the inside."""
    if finding:
        hue, wash = (theme.series[2], theme.good_wash) if finding == "do" else (theme.series[1], theme.warning_wash)
        return QColor(hue), QColor(hue), QColor(theme.surface if finding == "likelihoods" else wash)
    if kind == "chance":
        return QColor(theme.accent), QColor(theme.line), QColor(theme.surface)
    hue = theme.series[DECISION_COLOUR if kind == "decision" else 3]
    return QColor(hue), QColor(hue), blend(theme.surface, hue, 0.1)


class Box(QGraphicsItem):
    def __init__(self, id: str, size: Point) -> None:
        super().__init__()
        self.id, self.is_selected = id, False
        self.box = QRectF(-size[0] / 2, -size[1] / 2, *size)
        self._bounds = self.box.adjusted(-5, -5, 7, PORT_RADIUS + 1)

    @property
    def place(self) -> QRectF:
        return self.box.translated(self.pos())

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint_selection(self, painter: QPainter) -> None:
        if self.is_selected:
            paint_ring(painter, self.box)


class RemarkBox(Box):
    def __init__(self, id: str, text: str) -> None:
        super().__init__(id, arrangement.remark_size(text))
        self.text = text
        self.setZValue(-2)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        painter.fillRect(self.box, QColor(colours().raised))
        painter.setPen(QColor(colours().muted))
        painter.setFont(font(12))
        painter.drawText(
            self.box.adjusted(PADDING, FOOT, -PADDING, 0), Qt.TextFlag.TextWordWrap, arrangement.remark_shown(self.text)
        )
        self.paint_selection(painter)


class NodeBox(Box):
    """Chance is rounded, a decision square and a utility six-sided. One that repeats in each period is stacked."""

    def __init__(self, node: Node, is_stacked: bool = False) -> None:
        super().__init__(node.id, arrangement.box_size(node))
        self.node, self.is_stacked, self.readout = node, is_stacked, Readout()
        self.pointed_state: int | None = None
        self.shows_changes = self.shows_port = self.is_faded = False

    # A large network is first seen from afar, where none of this is needed.
    @cached_property
    def title_rect(self) -> QRectF:
        return QRectF(self.box.left() + PADDING, self.box.top() + 1, self.box.width() - 2 * PADDING, TITLE_HEIGHT)

    @cached_property
    def _texts(self) -> list[tuple[QRectF, QFont, str]]:
        """The title, and then each state's name, cut to fit."""
        parts = [(self.title_rect, font(12, True), self.node.label, self.title_rect.width())]
        for at, (state, track) in enumerate(zip(self.node.states, self._tracks, strict=True)):
            line = self.state_rect(at).adjusted(PADDING, 0, -PADDING, 0)
            parts.append((line, font(12), state, track.left() - line.left() - 3))
        return [(line, face, _elided(text, face, room)) for line, face, text, room in parts]

    @cached_property
    def _tracks(self) -> list[QRectF]:
        figures = PADDING + arrangement.figure_width(self.node)
        labels = min(PADDING + arrangement.label_width(self.node), self.box.width() - BAR_WIDTH - figures)
        return [self.state_rect(at).adjusted(labels, 3.5, -figures, -3.5) for at in range(len(self.node.states))]

    @property
    def port(self) -> QPointF:
        """Where an arrow is pulled from."""
        return self.pos() + QPointF(0, self.box.bottom() + 1)

    def state_rect(self, state: int) -> QRectF:
        top = self.box.top() + TITLE_HEIGHT + state * STATE_HEIGHT
        return QRectF(self.box.left(), top, self.box.width(), STATE_HEIGHT)

    def state_at(self, point: QPointF) -> int | None:
        state = math.floor((point.y() - self.y() - self.box.top() - TITLE_HEIGHT) / STATE_HEIGHT)
        return state if 0 <= state < len(self.node.states) else None

    def description(self) -> str:
        shown, lines = self.readout, [self.node.label + f" ({self.node.name})" * bool(self.node.title)]
        for at, (state, belief) in enumerate(zip(self.node.states, shown.beliefs or (), strict=False)):
            line = f"{state}: {format_percent(belief, 5)}" + (
                f" ± {format_percent(shown.errors[at], 2)}" if shown.errors else ""
            )
            if shown.priors and abs(belief - shown.priors[at]) > 1e-9:
                line += "  " + _("(was {before})").format(before=format_percent(shown.priors[at], 5))
            if shown.amounts:
                line += "  " + _("expected utility {amount}").format(amount=format_number(shown.amounts[at], digits=7))
            lines.append(line)
        return "\n".join(filter(None, [*lines, self.node.note[:600]]))

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        bar, edge, wash = _colours(colours(), self.node.kind, self.readout.finding)
        scale = painter.worldTransform().m11()
        if widget and BRIEF_SCALE <= scale < FULL_SCALE:
            self._paint_frame(painter, edge, wash)
            self.paint_selection(painter)
            return self._paint_briefly(painter, bar)
        is_near = scale >= SMALLEST_TEXT_SCALE
        if is_near:
            self._paint_frame(painter, edge, wash)
        else:
            painter.fillRect(self.box.adjusted(-2, -2, 2, 2), edge)
            painter.fillRect(self.box, wash)
        if self.pointed_state is not None:
            painter.fillRect(self.state_rect(self.pointed_state).adjusted(2, 0, -2, 0), QColor(colours().accent_wash))
        self._paint_bars(painter, bar, is_near)
        if is_near:
            self._paint_text(painter)
        self.paint_selection(painter)
        if self.shows_port and is_near:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().accent))
            painter.drawEllipse(centre := self.port - self.pos(), PORT_RADIUS - 1, PORT_RADIUS - 1)
            painter.setBrush(QColor(colours().on_accent))
            painter.drawPolygon(QPolygonF([centre + QPointF(*corner) for corner in ((-3, -2), (3, -2), (0, 3.5))]))

    def _paint_briefly(self, painter: QPainter, colour: QColor) -> None:
        """The name, and if there is room the state that is observed or chosen, or else the first."""
        box, shown = painter.worldTransform().mapRect(self.box), self.readout
        painter.save()
        painter.resetTransform()
        beliefs = [self._belief(at) or 0.0 for at in range(len(self.node.states))]
        if self.node.is_value:
            figure = short_amount(shown.amounts[0]) if shown.amounts else ""
        elif max(beliefs) == 1:
            figure = self.node.states[beliefs.index(1)]
        else:
            figure = f"{self.node.states[0]} {self._figure(0)}" * (len(beliefs) == 2 and shown.beliefs is not None)
        left = box.left() + 2
        for at, belief in enumerate(beliefs):
            width, shade = belief * (box.width() - 4), 1 - 0.85 * at / max(len(beliefs) - 1, 1)
            fill = colour if belief == 1 else blend(colours().surface, colour.name(), shade)
            painter.fillRect(QRectF(left, box.bottom() - BRIEF_BAR, width, BRIEF_BAR), fill)
            left += width
        # Boxes stand apart, so a long word may stick out a little.
        room, metrics = box.adjusted(-4, -1, 4, -BRIEF_BAR), QFontMetricsF(font(BRIEF_TEXT))
        first, _space, rest = self.node.label.partition(" ")
        is_split = rest and metrics.horizontalAdvance(self.node.label) > room.width() and not shown.finding
        lines = [first, rest] if is_split else [self.node.label, *filter(None, [figure])]
        painter.setFont(font(BRIEF_TEXT))
        for at, line in enumerate(lines):
            painter.setPen(QColor(colours().muted if at and not is_split else colours().ink))
            place = room.translated(0, (at - (len(lines) - 1) / 2) * BRIEF_TEXT)
            text = metrics.elidedText(
                line, Qt.TextElideMode.ElideMiddle if at else Qt.TextElideMode.ElideRight, room.width()
            )
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
        painter.restore()

    def _paint_frame(self, painter: QPainter, edge: QColor, wash: QColor) -> None:
        styles = {"do": Qt.PenStyle.DashLine, "likelihoods": Qt.PenStyle.DotLine}
        painter.setPen(
            QPen(edge, 2 if self.readout.finding else 1.2, styles.get(self.readout.finding, Qt.PenStyle.SolidLine))
        )
        painter.setBrush(wash)
        for box in (self.box.translated(4, -4), self.box)[not self.is_stacked :]:
            if self.node.is_value:
                left, right, middle = box.left(), box.right(), box.center().y()
                xs, ys = (
                    (left, left + 12, right - 12, right, right - 12, left + 12),
                    (middle, *[box.top()] * 2, middle, *[box.bottom()] * 2),
                )
                painter.drawPolygon(QPolygonF(list(map(QPointF, xs, ys))))
            else:
                painter.drawRoundedRect(box, radius := 6 * (self.node.kind == "chance"), radius)

    def _paint_bars(self, painter: QPainter, colour: QColor, is_near: bool) -> None:
        """A tick marks where a bar ended before the findings."""
        for at, track in enumerate(self._tracks):
            if is_near:
                painter.fillRect(track, QColor(colours().raised))
            if belief := self._belief(at):
                painter.fillRect(track.adjusted(0, 0, (belief - 1) * track.width(), 0), colour)
            if is_near and self.readout.priors and abs(self._change(at)) > 0.005:
                tick = QRectF(
                    track.left() + self.readout.priors[at] * (track.width() - 1.2),
                    track.top() - 1.5,
                    1.2,
                    track.height() + 3,
                )
                painter.fillRect(tick, QColor(colours().ink))

    def _belief(self, state: int) -> float | None:
        if self.readout.found_state is not None:
            return float(state == self.readout.found_state)
        return None if self.readout.beliefs is None else self.readout.beliefs[state]

    def _change(self, state: int) -> float:
        shown = self.readout
        return (
            shown.beliefs[state] - shown.priors[state]
            if shown.beliefs and shown.priors and shown.found_state is None
            else 0
        )

    def _figure(self, state: int) -> str:
        shown, belief = self.readout, self._belief(state)
        if shown.amounts and math.isfinite(shown.amounts[state]):
            return short_amount(shown.amounts[state])
        if belief is None or (shown.finding == "do" and state == shown.found_state):
            return "" if belief is None else "do"
        if self.shows_changes and shown.priors and shown.found_state is None:
            change = self._change(state)
            return (
                "+" * (change > 0) + format_number(round(100 * change, 1))
                if abs(change) >= SMALLEST_CHANGE
                else MISSING
            )
        return (
            "≈" + format_number(round(100 * belief)) + "%"
            if shown.errors and shown.found_state is None
            else short_percent(belief)
        )

    def _paint_text(self, painter: QPainter) -> None:
        painter.setPen(QColor(colours().ink))
        for at, (line, face, text) in enumerate(self._texts):
            painter.setFont(face)
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter if self.node.is_value else LEFT, text)
            if at:
                painter.drawText(line, RIGHT, self._figure(at - 1))
        if self.node.is_value:
            painter.setFont(font(12))
            amount = short_amount(self.readout.amounts[0]) if self.readout.amounts else "?"
            painter.drawText(self.state_rect(0), Qt.AlignmentFlag.AlignCenter, amount)


def _elided(text: str, face: QFont, room: float) -> str:
    return QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideRight, room)
