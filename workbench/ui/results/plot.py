"""The frame of a chart: a box, its two axes, and the mouse."""

import html
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QRubberBand

from workbench.core.chart import Axis
from workbench.core.numbers import format_number, format_percent
from workbench.ui.theme import colours, font

LONGEST_CATEGORY_PIXELS, DATE_PIXELS = 190, 95
# Each as a numpy unit, its length in days, and the multiples of it that make round steps.
_DATE_STEPS = (
    ("m", 1 / 1440, (1, 5, 15, 30)),
    ("h", 1 / 24, (1, 3, 6, 12)),
    ("D", 1, (1, 2, 7, 14)),
    ("M", 30.44, (1, 2, 3, 6)),
    ("Y", 365.25, (1, 2, 5, 10, 20, 50, 100, 500, 2000)),
)


class AxisItem(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, pen=colours().line, textPen=colours().muted)
        self._axis = Axis("")
        self.setStyle(tickFont=font(11), tickLength=4, maxTickLevel=0, hideOverlappingLabels=False)
        self.enableAutoSIPrefix(False)
        self.setTickDensity(1.4)

    def describe(self, axis: Axis, extent: tuple[float, float], pixels: int) -> None:
        """`pixels` is roughly how long the axis is."""
        self._axis, metrics, is_upright = axis, QFontMetrics(font(11)), self.orientation == "left"
        title = f"{axis.title} ({axis.unit})" if axis.unit else axis.title
        title = QFontMetrics(font(12)).elidedText(title, Qt.TextElideMode.ElideMiddle, pixels)
        if (title := html.escape(title)) != self.labelText:
            self.setLabel(title, **{"color": colours().muted, "font-size": "12px"})
        room = LONGEST_CATEGORY_PIXELS if is_upright else max(pixels // max(len(axis.categories), 1) - 6, 16)
        names = [_fitted(name, metrics, room) for name in axis.categories]
        ticks: list[tuple[float, str]] = list(enumerate(names))
        if axis.dates:
            ticks = _date_ticks(*extent, max(2, pixels // (DATE_PIXELS // 2 if is_upright else DATE_PIXELS)))
        self.setTicks([ticks] if ticks else None)
        if axis.hidden == self.isVisible():
            self.setVisible(not axis.hidden)

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        """Fewer of them, where long numbers would run into one another."""
        levels: list[tuple[float, list[float]]] = super().tickValues(low, high, pixels)
        if self.orientation == "left" or not levels or not pixels:
            return levels
        (spacing, values), metrics = levels[0], QFontMetrics(font(11))
        widest = max(map(metrics.horizontalAdvance, self.tickStrings(values, 1, spacing)), default=0)
        every = 1 + int((widest + 8) * abs(high - low) / (spacing * pixels))
        return [(spacing, [value for value in values if round(value / spacing) % every == 0])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        write = format_percent if self._axis.percent else format_number
        return [write(0.0 if abs(value) < spacing / 1e6 else value, digits=10) for value in values]


def _fitted(name: str, metrics: QFontMetrics, room: int) -> str:
    """On two lines if need be, broken at the space nearest to the middle."""
    lines = [name]
    if metrics.horizontalAdvance(name) > room and (spaces := [at for at, letter in enumerate(name) if letter == " "]):
        at = min(spaces, key=lambda at: abs(2 * at - len(name)))
        lines = [name[:at], name[at + 1 :]]
    return "\n".join(metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, room) for line in lines)


def _date_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    steps = [(unit, count, days * count) for unit, days, counts in _DATE_STEPS for count in counts]
    unit, count, _days = next((step for step in steps if (high - low) / step[2] <= most), steps[-1])
    kind = f"datetime64[{unit}]"
    first, last = (np.array([low, high]) * 86400).astype("datetime64[s]").astype(kind).astype(np.int64).tolist()
    dates = np.arange(first - first % count, last + 1, count).astype(kind)
    days = dates.astype("datetime64[s]").astype(np.int64) / 86400
    texts = np.datetime_as_string(dates, "m" if unit == "h" else None).tolist()
    # Times leave out the year.
    return [(day, text[5 * ("T" in text) :].replace("T", " ")) for day, text in zip(days, texts, strict=True)]


class Plot(pg.GraphicsView):
    """pyqtgraph's PlotWidget adds ownerless menus, which crash Qt when they are collected.

    `clicked` and `boxed` are in the axes' units. A box can be dragged only while it `takes_boxes`.
    """

    clicked = Signal(QPointF)
    boxed = Signal(QRectF)

    def __init__(self) -> None:
        super().__init__(background=colours().surface)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False)
        self.axes = {side: AxisItem(side) for side in ("bottom", "left")}
        grid = pg.GraphicsLayout()
        grid.setContentsMargins(0, 8, 18, 2)
        grid.setSpacing(0)
        self.setCentralItem(grid)
        for item, place in ((self.axes["left"], (0, 0)), (self.box, (0, 1)), (self.axes["bottom"], (1, 1))):
            grid.addItem(item, *place)
        for axis in self.axes.values():
            axis.linkToView(self.box)
        self._layers: dict[str, list[Any]] = {}
        self._awaited: dict[str, Iterator[Any]] = {}
        self.takes_boxes = False
        self._pressed_at: QPoint | None = None
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self.viewport())

    def fill(self, layer: str, items: Iterator[Any]) -> None:
        """They are made at the next paint, so a chart that is scrolled out of sight costs nothing."""
        self._awaited[layer] = items
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        awaited, self._awaited = self._awaited, {}
        for layer, items in awaited.items():
            for item in self._layers.get(layer, ()):
                self.box.removeItem(item)
            self._layers[layer] = list(items)
            for item in self._layers[layer]:
                self.box.addItem(item)
        super().paintEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the page."""
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint() if event.button() == Qt.MouseButton.LeftButton else None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.takes_boxes and self._pressed_at and self._has_moved(event):
            self._band.setGeometry(QRect(self._pressed_at, event.position().toPoint()).normalized())
            self._band.show()
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._pressed_at is not None:
            start, end = map(self._in_units, (self._pressed_at, event.position().toPoint()))
            if self._band.isVisible():
                self.boxed.emit(QRectF(start, end).normalized())
            elif not self._has_moved(event):
                self.clicked.emit(end)
        self._pressed_at = None
        self._band.hide()

    def _has_moved(self, event: QMouseEvent) -> bool:
        moved = event.position().toPoint() - (self._pressed_at or QPoint())
        return moved.manhattanLength() >= QApplication.startDragDistance()

    def _in_units(self, point: QPoint) -> QPointF:
        return QPointF(self.box.mapSceneToView(self.mapToScene(point)))
