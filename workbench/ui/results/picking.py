"""From places on a chart to the rows of its table, and back."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from workbench.core.blocks import Chart
from workbench.core.chart import Areas, Cells, Nodes, Points, Shape
from workbench.ui.results.marks import outline

MOST_RINGS, POINT_REACH, NODE_REACH = 3000, 8, 32
# The width and height of a pixel, in the axes' units.
Pixel = tuple[float, float]


def point_at(chart: Chart, at: QPointF, pixel: Pixel) -> tuple[Points, int] | None:
    """The nearest point within reach, as its mark and its row."""
    found, reach = None, float(POINT_REACH)
    for mark in chart.marks:
        if isinstance(mark, Points) and mark.rows is not None and len(mark.rows):
            away = _pixels_away(mark, at, pixel)
            if away.min() <= reach:
                found, reach = (mark, int(mark.rows[away.argmin()])), away.min()
    return found


def rows_at(chart: Chart, at: QPointF, pixel: Pixel) -> np.ndarray | None:
    """Those of the topmost bar, shape or node there."""
    for mark in reversed(chart.marks):
        if isinstance(mark, Areas) and mark.members is not None:
            if (inside := ((mark.x - at.x()).prod(axis=0) < 0) & ((mark.y - at.y()).prod(axis=0) < 0)).any():
                return np.flatnonzero(mark.members == inside.argmax())
        elif isinstance(mark, Shape) and mark.rows is not None and outline(mark).contains(at):
            return mark.rows
        elif isinstance(mark, Nodes) and mark.rows and (away := _pixels_away(mark, at, pixel)).min() < NODE_REACH:
            return mark.rows[int(away.argmin())]
    return None


def opened_at(chart: Chart, at: QPointF) -> tuple[str, dict[str, str]] | None:
    """The method that the cell there opens, and its settings."""
    x, y = round(at.x()), round(at.y())
    for mark in chart.marks:
        if isinstance(mark, Cells) and mark.opens and 0 <= x < mark.values.shape[1] and 0 <= y < mark.values.shape[0]:
            return mark.opens, {"x": chart.x.categories[x], "y": chart.y.categories[y]}
    return None


def rows_in(places: tuple[np.ndarray, np.ndarray], box: QRectF) -> np.ndarray:
    x, y = places
    return np.flatnonzero((x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom()))


def places_of(chart: Chart, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """A few rows are found even if the chart's sample has left them out."""
    if len(rows) == 0:
        return
    if chart.places is not None and len(rows) <= MOST_RINGS:
        x, y = (along[rows[rows < len(along)]] for along in chart.places)
        yield x[~np.isnan(x + y)], y[~np.isnan(x + y)]
        return
    for mark in chart.marks:
        if isinstance(mark, Points) and mark.rows is not None and (hit := np.isin(mark.rows, rows, kind="table")).any():
            yield mark.x[hit], mark.y[hit]


def _pixels_away(mark: Points | Nodes, at: QPointF, pixel: Pixel) -> np.ndarray:
    away: np.ndarray = np.hypot((mark.x - at.x()) / pixel[0], (mark.y - at.y()) / pixel[1])
    return np.where(np.isnan(away), np.inf, away)
