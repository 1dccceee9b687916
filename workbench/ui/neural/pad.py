"""A small chart on a shaded ground, light enough to redraw for every frame. Points can be painted on it."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from workbench.core.chart import Colour, Line, Points
from workbench.core.numbers import format_number, format_percent
from workbench.models.neural.mlp.pictures import Picture
from workbench.ui.neural.shading import clear_sheet, draw_grid, levelled, tinted
from workbench.ui.painting import CUT_MIDDLE, UNCUT, write
from workbench.ui.results.marks import colour_of
from workbench.ui.theme import colours, font
from workbench.ui.widgets import RIGHT as TO_THE_RIGHT
from workbench.ui.widgets import tip

LEFT, TOP, RIGHT, BOTTOM = 56, 20, 10, 32
DOT, STROKE_GAP, RUBBER, CONTOURS, FINER = 3.4, 11, 13, 14, 6


class Pad(QWidget):
    """`painted` gives the points of one stroke of the `brush`, as rows of x and y in the axes' units.

    While it `rubs_out`, `rubbed` gives them instead, with how far the rubber reaches along each axis.
    """

    painted = Signal(object)
    rubbed = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.brush: Colour | None = None
        self.rubs_out = False
        self._stroke: list[QPointF] = []
        self._dots: tuple[object, list[Points], QPixmap] | None = None
        self._limits = np.array([[0.0, 1.0], [0.0, 1.0]])
        self.setMinimumSize(130, 100)

    def show_picture(self, picture: Picture) -> None:
        self.picture, chart = picture, picture.chart
        self._limits = np.array([chart.x.limits, chart.y.limits], float)
        if picture.is_logarithmic:
            self._limits[1] = np.log10(self._limits[1])
        self.setAccessibleName(chart.title)
        self.setToolTip(tip(chart.note))
        self.update()

    def take_brush(self, brush: Colour | None, rubs_out: bool = False) -> None:
        self.brush, self.rubs_out = brush, rubs_out
        self.setCursor(Qt.CursorShape.CrossCursor if rubs_out or brush is not None else Qt.CursorShape.ArrowCursor)

    @property
    def box(self) -> QRectF:
        return QRectF(self.rect()).adjusted(LEFT, TOP, -RIGHT, -BOTTOM)

    def places(self, x: np.ndarray, y: np.ndarray) -> list[QPointF]:
        if self.picture and self.picture.is_logarithmic:
            y = np.log10(np.maximum(y, 10 ** self._limits[1, 0]))
        box, shares = self.box, (np.array([x, y]) - self._limits[:, :1]) / np.diff(self._limits)
        across, up = shares.clip(-10, 10)
        return list(map(QPointF, box.left() + across * box.width(), box.bottom() - up * box.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._draw_ground(painter, self.picture)
            self._draw_axes(painter, self.picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_legend(painter, self.picture)
            marks = self.picture.chart.marks
            painter.setClipRect(self.box.adjusted(-5, -5, 5, 5))
            painter.drawPixmap(0, 0, self._dotted([m for m in marks if isinstance(m, Points) and len(m.x) > 1]))
            for line in (mark for mark in marks if isinstance(mark, Line)):
                places = self.places(line.x, line.y)
                painter.setPen(QPen(colour_of(line.colour), 2, Qt.PenStyle(2 if line.dashed else 1)))
                # Qt draws separate segments far faster than one wide polyline.
                painter.drawLines([end for pair in zip(places, places[1:] or places, strict=False) for end in pair])
            for lone in (mark for mark in marks if isinstance(mark, Points) and len(mark.x) == 1):
                _draw_dots(painter, self.places(lone.x, lone.y), lone.colour, DOT + 1.5)
            if self.rubs_out:
                painter.setOpacity(0.35)
                _draw_dots(painter, self._stroke, "muted", RUBBER)
            else:
                _draw_dots(painter, self._stroke, self.brush or 0, DOT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, is_down = event.position(), event.buttons() & Qt.MouseButton.LeftButton
        is_new = not self._stroke or (at - self._stroke[-1]).manhattanLength() >= STROKE_GAP
        if (self.rubs_out or self.brush is not None) and is_down and is_new and self.box.contains(at):
            self._stroke.append(at)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke, self._stroke, box = self._stroke, [], self.box
        if stroke:
            shares = [((at.x() - box.left()) / box.width(), (box.bottom() - at.y()) / box.height()) for at in stroke]
            spots = self._limits[:, 0] + np.array(shares) * (spans := np.diff(self._limits)[:, 0])
            self.update()
            if self.rubs_out:
                self.rubbed.emit(spots, RUBBER * spans / (box.width(), box.height()))
            else:
                self.painted.emit(spots)

    def _draw_ground(self, painter: QPainter, picture: Picture) -> None:
        if (shades := picture.shades) is None:
            return
        if picture.colours is not None:
            image = tinted(picture.colours, 0.5 * shades)
        elif picture.chart.name == "surface":
            image = levelled(np.floor(_finer(_finer(shades).T).T * CONTOURS) / CONTOURS, 0.6)
        else:
            image = levelled(shades, 0.6)
        draw_grid(painter, self.box, image)

    def _draw_axes(self, painter: QPainter, picture: Picture) -> None:
        box, chart, muted = self.box, picture.chart, colours().muted
        painter.setPen(QColor(colours().line))
        painter.drawRect(box)
        painter.setFont(font(11))
        x, y = _ticks(self._limits[0], box.width() / 55), _ticks(self._limits[1], box.height() / 28)
        if picture.is_logarithmic:
            y = _log_ticks(self._limits[1], box.height() / 15)
        for value, at in zip(x, self.places(x, x), strict=True):
            write(painter, QRectF(at.x() - 35, box.bottom() + 2, 70, 14), format_number(value), muted, cut=UNCUT)
        labels = [format_percent(value) if chart.y.percent else format_number(value) for value in y]
        for text, at in zip(labels, self.places(y, y), strict=True):
            write(painter, QRectF(0, at.y() - 7, LEFT - 4, 14), text, muted, align=TO_THE_RIGHT, cut=UNCUT)
        write(painter, QRectF(LEFT, box.bottom() + 16, box.width(), 15), chart.x.title, muted, cut=CUT_MIDDLE)
        if max(map(painter.fontMetrics().horizontalAdvance, labels), default=0) < LEFT - 14:
            painter.rotate(-90)
            along = QRectF(-self.height(), 0, self.height() + BOTTOM - TOP, 14)
            write(painter, along, chart.y.title, muted, cut=CUT_MIDDLE)
            painter.rotate(90)

    def _draw_legend(self, painter: QPainter, picture: Picture) -> None:
        left = float(LEFT)
        for mark in picture.chart.marks:
            if isinstance(mark, Points | Line) and mark.legend:
                text = painter.fontMetrics().elidedText(mark.legend, CUT_MIDDLE, 90)
                width = painter.fontMetrics().horizontalAdvance(text)
                if left + width + 12 > self.width():
                    painter.drawText(QPointF(left - 6, 13), "…")
                    return
                _draw_dots(painter, [QPointF(left + 4, 9)], mark.colour, 4.5)
                painter.setPen(QColor(colours().ink))
                painter.drawText(QPointF(left + 12, 13), text)
                left += width + 22

    def _dotted(self, marks: list[Points]) -> QPixmap:
        """The rows mostly stay put from frame to frame, so they are drawn once."""
        key = self.size(), self._limits.tolist(), [id(mark) for mark in marks]
        if self._dots is None or self._dots[0] != key:
            pixmap = clear_sheet(self.size(), self.devicePixelRatioF())
            with QPainter(pixmap) as painter:
                for mark in marks:
                    _stamp_dots(painter, self.places(mark.x, mark.y), mark.colour, self.devicePixelRatioF())
            # Holding the marks keeps their ids from being used again.
            self._dots = key, marks, pixmap
        return self._dots[2]


def _draw_dots(painter: QPainter, places: list[QPointF], colour: Colour, radius: float) -> None:
    painter.setPen(QPen(QColor(colours().surface), 0.9))
    painter.setBrush(colour_of(colour))
    for place in places:
        painter.drawEllipse(place, radius, radius)


def _stamp_dots(painter: QPainter, places: list[QPointF], colour: Colour, ratio: float) -> None:
    stamp, centre = clear_sheet(QSize(10, 10), ratio), QPointF(5, 5)
    with QPainter(stamp) as stamper:
        stamper.setRenderHint(QPainter.RenderHint.Antialiasing)
        _draw_dots(stamper, [centre], colour, DOT)
    for place in places:
        painter.drawPixmap(place - centre, stamp)


def _finer(grid: np.ndarray) -> np.ndarray:
    """With rows in between, so that contours come out smooth."""
    places = np.linspace(0, len(grid) - 1, FINER * len(grid))
    below = np.minimum(places.astype(int), len(grid) - 2)
    return np.asarray(grid[below] + (grid[below + 1] - grid[below]) * (places - below)[:, None])


def _ticks(limits: np.ndarray, most: float) -> np.ndarray:
    low, high = limits.tolist()
    least = (high - low) / max(most, 2)
    gap = next(gap for size in (1, 2, 5, 10) if (gap := size * 10.0 ** math.floor(math.log10(least))) >= least)
    return np.asarray(np.arange(math.ceil(low / gap), math.floor(high / gap) + 1) * gap)


def _log_ticks(exponents: np.ndarray, most: float) -> np.ndarray:
    low, high = exponents.tolist()
    ticks = np.outer(10.0 ** np.arange(math.floor(low), high), (1,) if high - low > 1.5 else (1, 2, 5)).ravel()
    ticks = ticks[(ticks >= 10**low) & (ticks <= 10**high)]
    return np.asarray(ticks[:: -math.ceil(len(ticks) / max(most, 1) or 1)])
