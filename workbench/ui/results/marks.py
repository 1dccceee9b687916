"""How the marks that take no input are drawn."""

from typing import Any, cast

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsPixmapItem

from workbench.core.chart import Areas, Bars, Cells, Colour, Label, Line, Points, Regions, Shape
from workbench.core.numbers import format_number
from workbench.ui.theme import blend, colours, font

# Each as pyqtgraph's symbol, and as a letter for the legend.
_SYMBOLS = (("o", "●"), ("s", "■"), ("d", "◆"), ("t1", "▲"), ("t", "▼"), ("star", "★"))
CROWD, NARROWEST_FIGURE, WASH = 1000, 34, 0.28


def colour_of(colour: Colour) -> QColor:
    if isinstance(colour, str):
        return QColor(getattr(colours(), colour))
    if isinstance(colour, int):
        return QColor(colours().series[colour % len(colours().series)])
    ramp = colours().ramp
    below = min(int(colour * (len(ramp) - 1)), len(ramp) - 2)
    return blend(ramp[below], ramp[below + 1], colour * (len(ramp) - 1) - below)


def symbol_of(mark: Points | Line | Bars | Areas | Shape) -> tuple[str, str]:
    """Past the palette's end the colours repeat, so the shape tells them apart."""
    if isinstance(mark, Points) and mark.shape is not None:
        return _SYMBOLS[mark.shape % len(_SYMBOLS)]
    return _SYMBOLS[mark.colour // len(colours().series) % len(_SYMBOLS) if isinstance(mark.colour, int) else 0]


class Dots(pg.ScatterPlotItem):
    def updateSpots(self, dataSet: Any = None) -> None:
        """pyqtgraph looks up each point's picture in Python, although they mostly all have the same."""
        if len(self.data) == 0 or np.ptp(self.data["size"]):
            super().updateSpots(dataSet)
        else:
            super().updateSpots(self.data[:1])
            self.data["sourceRect"] = self.data["sourceRect"][0]

    def mouseClickEvent(self, event: object) -> None:
        """pyqtgraph would make an object for every point, in a cycle through an array that is never collected."""


def points(mark: Points, in_chart: int) -> Any:
    fill, size = colour_of(mark.colour), 4 if in_chart > CROWD else 7
    fill.setAlphaF(0.75)
    # The area follows the value. Whole pixels keep pyqtgraph's cache of symbols small.
    sizes = size if mark.sizes is None else np.round(size * np.sqrt(0.7 + 7 * mark.sizes))
    look = {"size": sizes, "symbol": symbol_of(mark)[0], "antialias": True}
    return Dots(x=mark.x, y=mark.y, brush=fill, pen=None, **look)


def rings(x: np.ndarray, y: np.ndarray) -> Any:
    pen = pg.mkPen(colours().ink, width=1.5 if len(x) < CROWD else 1)
    made = Dots(x=x, y=y, brush=None, pen=pen, size=13 if len(x) < CROWD else 6, antialias=True)
    made.setZValue(4)
    made.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
    return made


class Curve(pg.PlotCurveItem):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._width = self.opts["pen"].widthF()

    def paint(self, painter: QPainter, *rest: object) -> None:
        self.opts["pen"].setWidthF(self._width * fineness(painter))
        super().paint(painter, *rest)


def fineness(painter: QPainter) -> float:
    """pyqtgraph's pens count the device's own pixels, which are finer on a 4K screen and in a picture."""
    return painter.paintEngine().paintDevice().devicePixelRatioF()


def line(mark: Line) -> Any:
    style = Qt.PenStyle.DashLine if mark.dashed else Qt.PenStyle.SolidLine
    # Qt draws a long line far faster if it is one pixel wide.
    width = 1 if len(mark.x) > CROWD / 4 else 1.5 if mark.dashed else 2.5
    pen = pg.mkPen(colour_of(mark.colour), width=width, style=style)
    return Curve(mark.x, mark.y, pen=pen, antialias=True, connect="finite")


def bars(mark: Bars) -> Any:
    return pg.BarGraphItem(x0=0, x1=mark.x, y=mark.y, height=0.66, brush=colour_of(mark.colour), pen=pg.mkPen(None))


def areas(mark: Areas) -> Any:
    (x0, x1), (y0, y1) = mark.x, mark.y
    edge = pg.mkPen(colours().surface if len(x0) < 100 else None)
    return pg.BarGraphItem(x0=x0, x1=x1, y0=y0, y1=y1, brush=colour_of(mark.colour), pen=edge)


def outline(mark: Shape) -> QPainterPath:
    return cast(QPainterPath, pg.arrayToQPath(mark.x.astype(float), mark.y.astype(float)))


def shape(mark: Shape) -> Any:
    made, fill = QGraphicsPathItem(outline(mark)), colour_of(mark.colour)
    fill.setAlphaF(mark.opacity)
    made.setBrush(fill)
    made.setPen(pg.mkPen(None))
    return made


def regions(mark: Regions, box: QRectF) -> Any:
    palette = np.array([QColor(colour).rgb() & 0xFFFFFF for colour in colours().series], np.uint32)
    pixels = palette[mark.colours % len(palette)] | (mark.strengths * WASH * 255).astype(np.uint32) << 24
    image = QImage(pixels.tobytes(), pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32)
    made = QGraphicsPixmapItem(QPixmap.fromImage(image))
    made.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
    made.setTransform(QTransform(box.width() / image.width(), 0, 0, box.height() / image.height(), box.x(), box.y()))
    made.setZValue(-1)
    return made


def text(mark: Label, extent: tuple[float, float]) -> Any:
    along = (mark.x - extent[0]) / (extent[1] - extent[0])
    side = 0 if along < 0.1 else 1 if along > 0.9 else 0.5
    made = pg.TextItem(mark.text, colour_of(mark.colour), anchor=(side, 1.3), fill=colours().surface)
    made.setZValue(5)
    made.setFont(font(12, strong=True))
    made.setPos(mark.x, mark.y)
    return made


class CellMap(pg.GraphicsObject):
    """Blue is positive and orange negative. Each cell has its figure where there is room."""

    def __init__(self, mark: Cells) -> None:
        super().__init__()
        self._values, self._mark = mark.values, mark

    def boundingRect(self) -> QRectF:
        return QRectF(-0.5, -0.5, self._values.shape[1], self._values.shape[0])

    def paint(self, painter: QPainter, *_unused: object) -> None:
        to_pixels, theme = painter.transform(), colours()
        painter.resetTransform()
        painter.setFont(font(12, strong=True) if self._mark.texts else font(11))
        for (row, column), value in np.ndenumerate(self._values):
            cell = to_pixels.mapRect(QRectF(column - 0.5, row - 0.5, 1, 1)).adjusted(0, 0, -1, -1)
            strength = float(np.nan_to_num(abs(value)))
            series = (0 if value > 0 else 4) if self._mark.colours is None else self._mark.colours[row, column]
            painter.fillRect(cell, blend(theme.raised, theme.series[series], strength))
            text = self._mark.texts[row * self._values.shape[1] + column] if self._mark.texts else ""
            if cell.width() >= (painter.fontMetrics().horizontalAdvance(text) if text else NARROWEST_FIGURE):
                painter.setPen(QColor(theme.on_accent if strength > 0.7 else theme.ink))
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text or format_number(round(value, 2)))
