"""The marks that are drawn in pixels, so that circles stay round and cells square: nodes, arcs and pictures."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QGraphicsSceneMouseEvent

from workbench.core.chart import Arcs, Nodes, Pictures
from workbench.core.drawings import write_drawings
from workbench.ui.painting import write_at
from workbench.ui.theme import colours, font

RADIUS, ARC_TEXT_AT = 21, 0.4
TITLE_WIDTH, TITLE_HEIGHT, GAP, LARGEST_CELL, LINED_FROM = 104, 18, 14, 30, 6
SMALLEST_RADIUS, LARGEST_RADIUS, BEND, ARROW, GRAPH_TITLE_WIDTH = 17, 29, 0.1, 11, 170


class Figure(pg.GraphicsObject):
    """It fills the chart's box."""

    def __init__(self, box: QRectF) -> None:
        super().__init__()
        self._box = box

    def boundingRect(self) -> QRectF:
        return self._box

    def paint(self, painter: QPainter, *_unused: object) -> None:
        to_pixels = painter.transform()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.draw(painter, to_pixels)

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        raise NotImplementedError


def _radius(size: float) -> float:
    return float(SMALLEST_RADIUS + (LARGEST_RADIUS - SMALLEST_RADIUS) * size)


def _draw_arrowhead(painter: QPainter, tip: QPointF, angle: float) -> None:
    painter.setBrush(painter.pen().color())
    painter.drawPolygon([tip, *(QLineF.fromPolar(ARROW, angle + turn).p2() + tip for turn in (158, -158))])


def _draw_bent(painter: QPainter, line: QLineF, radius: float, box: QRectF) -> None:
    """An arrow, or a loop, up to the rim of a node. It bends to the middle, and its opposite does so more or less."""
    path, step, middle = QPainterPath(line.p1()), line.p2() - line.p1(), box.center()
    if line.isNull():
        reach, away = radius + 26, line.x1() - middle.x()
        # Outwards, where there is room.
        reach *= 1 if (away > 0) == (abs(away) + 1.25 * reach < box.width() / 2) else -1
        path.cubicTo(line.p1() + QPointF(1.6, -1) * reach, line.p1() + QPointF(1.6, 1) * reach, line.p2())
    else:
        left = QPointF(step.y(), -step.x())
        inward = np.sign(QPointF.dotProduct(left, middle - line.center()))
        path.quadTo(line.center() + left * float(BEND * (1 + 2 * inward)), line.p2())
    end = path.length() - radius - 3
    tip, neck = (path.pointAtPercent(path.percentAtLength(max(length, 0))) for length in (end, end - ARROW))
    painter.drawPolyline([*(path.pointAtPercent(path.percentAtLength(at)) for at in np.linspace(0, end - ARROW, 24))])
    painter.setPen(QPen(painter.pen().color(), painter.pen().widthF() / 2))
    _draw_arrowhead(painter, tip, QLineF(neck, tip).angle())


class ArcFigure(Figure):
    def __init__(self, mark: Arcs, box: QRectF) -> None:
        super().__init__(box)
        self._mark = mark

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        mark, theme = self._mark, colours()
        lines = [to_pixels.map(QLineF(*ends)) for ends in np.c_[mark.x[0], mark.y[0], mark.x[1], mark.y[1]].tolist()]
        for at, (line, weight) in enumerate(zip(lines, mark.weights.tolist(), strict=True)):
            colour = theme.muted if weight == 0 else theme.series[0 if weight > 0 else 4]
            painter.setPen(QPen(QColor(colour), 1 + 4 * abs(weight)))
            if mark.end_sizes is not None:
                _draw_bent(painter, line, _radius(mark.end_sizes[at]), to_pixels.mapRect(self._box))
                continue
            painter.drawLine(line)
            if mark.directed and line.length() > 2 * RADIUS:
                _draw_arrowhead(painter, line.pointAt(1 - (RADIUS + 2) / line.length()), line.angle())
        painter.setFont(font(13, strong=True))
        for line, text in zip(lines, mark.texts, strict=False):
            write_at(painter, line.pointAt(ARC_TEXT_AT), text, ground=theme.surface, room=150)


class NodeFigure(Figure):
    def __init__(self, mark: Nodes, box: QRectF) -> None:
        super().__init__(box)
        self._mark = mark

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        mark, theme, box = self._mark, colours(), to_pixels.mapRect(self._box)
        in_a_column = np.unique(mark.x, return_counts=True)[1].max(initial=1)
        usual, is_graph = min(RADIUS, (box.height() / in_a_column - TITLE_HEIGHT) / 2), mark.sizes is not None
        radii = [usual] * len(mark.x) if mark.sizes is None else map(_radius, mark.sizes)
        for x, y, text, title, is_lit, radius in zip(
            mark.x, mark.y, mark.texts, mark.titles, mark.lit, radii, strict=True
        ):
            centre = to_pixels.map(QPointF(x, y))
            painter.setPen(QPen(QColor(theme.accent if is_lit else theme.muted), 2.5 if is_lit else 1.2))
            painter.setBrush(QColor(theme.accent_wash if is_lit else theme.raised))
            painter.setFont(font(13 if radius > (RADIUS if is_graph else 14) else 11, strong=True))
            half = max(radius, min(painter.fontMetrics().horizontalAdvance(text) / 2 + 6, 40))
            painter.drawRoundedRect(QRectF(-half, -radius, 2 * half, 2 * radius).translated(centre), radius, radius)
            write_at(painter, centre, text, room=76)
            room = min(
                2 * (centre.x() - box.left()), 2 * (box.right() - centre.x()), GRAPH_TITLE_WIDTH if is_graph else 130
            )
            # A graph's arcs run through its middle, so its titles stand on the outside.
            side = -1 if is_graph and centre.y() < box.center().y() - 1 else 1
            place = centre + QPointF(0, side * (radius + TITLE_HEIGHT / 2 + 2 * is_graph))
            colour, ground = (theme.ink, theme.surface) if is_graph else (theme.muted, "")
            write_at(painter, place, title, colour, font(12), ground, room)


class PictureFigure(Figure):
    """A stroke turns cells on, or off if it begins on a lit one. `painted` gets the setting's new text."""

    def __init__(self, mark: Pictures, box: QRectF, painted: Callable[[str], None]) -> None:
        super().__init__(box)
        self._mark, self._painted = mark, painted
        self._values = mark.values.astype(float)
        self.places: list[QRectF] = []
        self._stroke: tuple[int, float] | None = None

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        mark, theme = self._mark, colours()
        self.places = _tiled(to_pixels.mapRect(self._box), *self._values.shape)
        room = self.places[1].x() - self.places[0].x() if len(self.places) > 1 else 0
        room = room or to_pixels.mapRect(self._box).width()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for at, place in enumerate(self.places):
            self._draw_cells(painter, self._values[at], place)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if at == mark.marked:
                painter.setPen(QPen(QColor(theme.series[1]), 3))
                painter.drawRect(place.adjusted(-2, -2, 1, 1))
                if mark.cell:
                    side = place.width() / self._values.shape[2]
                    painter.drawRect(
                        QRectF(place.x() + side * mark.cell[1], place.y() + side * mark.cell[0], side, side)
                    )
            elif at in mark.paintable:
                painter.setPen(QPen(QColor(theme.accent), 1, Qt.PenStyle.DashLine))
                painter.drawRect(place.adjusted(-2, -2, 1, 1))
            below = QPointF(place.center().x(), place.bottom() + 2 + TITLE_HEIGHT / 2)
            write_at(painter, below, mark.titles[at], face=font(12, strong=at == mark.marked), room=room - 4)

    def _draw_cells(self, painter: QPainter, values: np.ndarray, place: QRectF) -> None:
        theme, (height, width) = colours(), values.shape
        pixels = np.where(values > 0, QColor(theme.series[0]).rgb(), QColor(theme.raised).rgb()).astype(np.uint32)
        painter.drawImage(place, QImage(pixels.tobytes(), width, height, QImage.Format.Format_RGB32))
        if (cell := place.width() / width) >= LINED_FROM:
            painter.setPen(QPen(QColor(theme.surface), 1))
            for x in place.left() + cell * np.arange(1, width):
                painter.drawLine(QLineF(x, place.top(), x, place.bottom()))
            for y in place.top() + cell * np.arange(1, height):
                painter.drawLine(QLineF(place.left(), y, place.right(), y))

    def mousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        for at in self._mark.paintable if event.button() == Qt.MouseButton.LeftButton and self.places else ():
            if cell := self._cell(at, event.scenePos()):
                self._stroke = at, float(self._values[at][cell] == 0)
                return self._paint_along(event.scenePos(), event.scenePos())
        event.ignore()

    def mouseMoveEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        self._paint_along(event.lastScenePos(), event.scenePos())

    def mouseReleaseEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        self._stroke = None
        self._painted(write_drawings(self._values[list(self._mark.paintable)]))

    def _paint_along(self, start: QPointF, end: QPointF) -> None:
        """A quick stroke skips cells between its events."""
        if self._stroke:
            at, value = self._stroke
            for share in np.linspace(0, 1, 2 * max(self._values.shape[1:])):
                if cell := self._cell(at, start + (end - start) * float(share)):
                    self._values[at][cell] = value
            self.update()

    def _cell(self, at: int, point: QPointF) -> tuple[int, int] | None:
        (height, width), place = self._values.shape[1:], self.places[at]
        row, column = (int(away // (place.width() / width)) for away in (point.y() - place.y(), point.x() - place.x()))
        return (row, column) if 0 <= row < height and 0 <= column < width else None


def _tiled(box: QRectF, count: int, height: int, width: int) -> list[QRectF]:
    """As many pictures to a line as leaves their cells largest."""

    def cell_with(across: int) -> float:
        down = -(-count // across)
        return min((box.width() / across - GAP) / width, (box.height() / down - GAP - TITLE_HEIGHT) / height)

    across = max(range(count, 0, -1), key=lambda across: min(cell_with(across), LARGEST_CELL), default=1)
    cell = min(cell_with(across), LARGEST_CELL) if count else 0
    cell = int(cell) if cell >= 1 else max(cell, 0.1)
    # Packed from the left, so that a picture stays under the mouse when another is added.
    pitch = QPointF(min(box.width() / across, max(cell * width + GAP, TITLE_WIDTH)), cell * height + GAP + TITLE_HEIGHT)
    left = box.left() + (pitch.x() - cell * width) / 2
    top = box.center().y() + (GAP - pitch.y() * -(-count // across)) / 2
    corners = ((left + at % across * pitch.x(), top + at // across * pitch.y()) for at in range(count))
    return [QRectF(round(x), round(y), cell * width, cell * height) for x, y in corners]
