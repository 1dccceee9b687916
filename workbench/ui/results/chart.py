"""Draws every chart, with pyqtgraph, and turns clicks and drags on it into picks and settings."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.core.blocks import Chart
from workbench.core.chart import (
    Arcs,
    Areas,
    Axis,
    Bars,
    Cells,
    Handle,
    Label,
    Line,
    Mark,
    Nodes,
    Pictures,
    Points,
    Regions,
    Rule,
    Shape,
)
from workbench.ui.results import handles, picking
from workbench.ui.results import marks as drawn
from workbench.ui.results.figures import ArcFigure, NodeFigure, PictureFigure
from workbench.ui.results.legend import Legend
from workbench.ui.results.plot import LONGEST_CATEGORY_PIXELS, Plot
from workbench.ui.theme import font
from workbench.ui.widgets import column

HEIGHT, BAR_HEIGHT, TWO_LINES = 250, 24, 34
ANY_WIDTH = 2**24 - 1


class ChartView(QWidget):
    """`set` and `dragged` name the setting that a Rule, Pictures or a Handle is bound to."""

    set = Signal(str, object)
    dragged = Signal(str, int, float, float)
    opened = Signal(str, object)
    rows_picked = Signal(object)

    def __init__(self, fills: bool = False) -> None:
        """One that `fills` takes the height that it is given."""
        super().__init__()
        self.plot, self.legend, self._fills = Plot(), Legend(), fills
        if fills:
            self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(column(self.legend, self.plot, spacing=2))
        self.plot.clicked.connect(self._pick)
        self.plot.boxed.connect(self._pick_box)
        self._ringed = np.zeros(0, int)

    def show_block(self, chart: Chart) -> None:
        self._chart, self._extents = chart, (_extent(chart, "x"), _extent(chart, "y"))
        self._fit()
        self.plot.box.invertY(bool(chart.y.categories))
        self.plot.fill("marks", map(self._item, chart.marks))
        self.plot.fill("rings", self._rings())
        self.plot.box.setRange(xRange=self._extents[0], yRange=self._extents[1], padding=0)
        self.plot.takes_boxes = chart.places is not None
        self.plot.setCursor(Qt.CursorShape.CrossCursor if self.plot.takes_boxes else Qt.CursorShape.ArrowCursor)
        named = (m for m in chart.marks if isinstance(m, Points | Line | Bars | Areas | Shape) and m.legend)
        self.legend.show_entries((mark.colour, drawn.symbol_of(mark)[1], mark.legend) for mark in named)

    def ring_rows(self, rows: np.ndarray) -> None:
        if rows is not self._ringed and (len(rows) or len(self._ringed)):
            self._ringed = rows
            self.plot.fill("rings", self._rings())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if hasattr(self, "_chart"):
            self._fit()

    def _fit(self) -> None:
        x, y, metrics = self._chart.x, self._chart.y, QFontMetrics(font(11))
        # The rest of the window is for the verdict, the notes and the player.
        height = max(HEIGHT, min(self.width() * 3 // 8, self.window().height() - 460, 2 * HEIGHT))
        height = max(height, min(self.width(), self.window().height() - 310)) if self._chart.tall else height
        widest = max(map(metrics.horizontalAdvance, y.categories), default=40)
        if y.categories:
            least = 60 + (TWO_LINES if widest > LONGEST_CATEGORY_PIXELS else BAR_HEIGHT) * len(y.categories)
            height = max(least, min(height, 3 * least - 120)) if self._chart.tall else least
        if self._chart.square:
            height = min(height + 70, self.width())
        self.plot.setMaximumWidth(height + (10 if x.hidden else 25) if self._chart.square else ANY_WIDTH)
        if self._fills:
            height = self.height()
        else:
            self.plot.setFixedHeight(height // 2 if self._chart.short else height)
        width = self.width() - min(widest, LONGEST_CATEGORY_PIXELS) - 50
        if x.categories and x.categories == y.categories and width / len(x.categories) < min(widest, 70):
            # The names do not fit across, so numbers stand for them.
            x = replace(x, categories=tuple(str(at + 1) for at in range(len(x.categories))))
            y = replace(y, categories=tuple(f"{name}  {at + 1}" for at, name in enumerate(y.categories)))
        self.plot.axes["bottom"].describe(x, self._extents[0], width)
        self.plot.axes["left"].describe(y, self._extents[1], height - 50)

    def _item(self, mark: Mark) -> Any:
        (left, right), (bottom, top) = self._extents
        box = QRectF(left, bottom, right - left, top - bottom)
        match mark:
            case Regions():
                return drawn.regions(mark, box)
            case Nodes():
                return NodeFigure(mark, box)
            case Arcs():
                return ArcFigure(mark, box)
            case Pictures():
                return PictureFigure(mark, box, partial(self._later, self.set, mark.setting))
            case Points():
                return drawn.points(mark, sum(len(m.x) for m in self._chart.marks if isinstance(m, Points)))
            case Line():
                return drawn.line(mark)
            case Bars():
                return drawn.bars(mark)
            case Areas():
                return drawn.areas(mark)
            case Shape():
                return drawn.shape(mark)
            case Cells():
                return drawn.CellMap(mark)
            case Label():
                return drawn.text(mark, self._extents[0])
            case Rule():
                dropped = partial(self._later, self.set, mark.setting)
                return handles.rule(mark, self._chart.x.limits, right - left, dropped)
            case Handle():
                return handles.handle(mark, partial(self._later, self.dragged, mark.setting, mark.index))

    def _rings(self) -> Iterator[Any]:
        for x, y in picking.places_of(self._chart, self._ringed):
            yield drawn.rings(x, y)

    def _pick_box(self, box: QRectF) -> None:
        if self._chart.places is not None:
            self._later(self.rows_picked, picking.rows_in(self._chart.places, box))

    def _pick(self, at: QPointF) -> None:
        pixel = self.plot.box.viewPixelSize()
        if point := picking.point_at(self._chart, at, pixel):
            mark, row = point
            if mark.setting:
                self._later(self.set, mark.setting, sorted({*mark.picked} ^ {row + 1}))
            else:
                self._later(self.rows_picked, np.array([row]))
        elif (rows := picking.rows_at(self._chart, at, pixel)) is not None:
            self._later(self.rows_picked, rows)
        elif opened := picking.opened_at(self._chart, at):
            self._later(self.opened, *opened)

    def _later(self, signal: Any, *arguments: object) -> None:
        """The edit redraws the chart, which must not remove an item that is still handling its event."""
        QTimer.singleShot(0, self, lambda: signal.emit(*arguments))


def _extent(chart: Chart, name: str) -> tuple[float, float]:
    axis: Axis = getattr(chart, name)
    if axis.categories:
        return -0.6, len(axis.categories) - 0.4
    if axis.limits:
        return axis.limits
    values = [np.ravel(getattr(mark, name, ())) for mark in chart.marks]
    values += [np.zeros(1) for mark in chart.marks if isinstance(mark, Bars) and name == "x"]
    known = np.concatenate([np.empty(0), *values])
    known = known[np.isfinite(known)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    margin = 0.06 * ((high - low) or (30 if axis.dates else abs(high)) or 1)
    return low - margin, high + margin
