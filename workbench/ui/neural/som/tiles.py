"""A grid on the screen. Each pixel knows its cell, so colouring any number of cells is one look-up in a table."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QPolygonF

from workbench.models.neural.som.grid import HEXAGON_ROW, Grid
from workbench.ui.neural.shading import mixed, tint
from workbench.ui.theme import colours

LARGEST_CELL = 96


def extent(grid: Grid) -> tuple[float, float]:
    """In cells' widths."""
    if not grid.hexagonal:
        return grid.width, grid.height
    return grid.width + (grid.height > 1) / 2, (grid.height - 1) * HEXAGON_ROW + 1 / HEXAGON_ROW


class Tiles:
    """The grid as large as it fits in the middle of `room`. `size` is a cell's width, and `ratio` the screen's."""

    def __init__(self, grid: Grid, room: QRectF, ratio: float) -> None:
        across, down = extent(grid)
        self.grid, self._ratio = grid, ratio
        self.size = max(min(room.width() / across, room.height() / down, LARGEST_CELL), 0.5)
        width, height = across * self.size, down * self.size
        self.box = QRectF(round(room.center().x() - width / 2), round(room.center().y() - height / 2), width, height)
        self.centres = (grid.places + _first_centre(grid)) * self.size + (self.box.left(), self.box.top())

    def centre(self, cell: int) -> QPointF:
        return QPointF(*self.centres[cell])

    def square(self, cell: int, share: float = 1) -> QRectF:
        side = share * self.size
        return QRectF(self.centres[cell, 0] - side / 2, self.centres[cell, 1] - side / 2, side, side)

    def outline(self, cell: int) -> QPolygonF:
        corners = 6 if self.grid.hexagonal else 4
        angles = (np.arange(corners) + 0.5) * 2 * math.pi / corners
        reach = self.size / 2 / math.cos(math.pi / corners)
        return QPolygonF([self.centre(cell) + QPointF(math.cos(at), math.sin(at)) * reach for at in angles])

    def cell_at(self, point: QPointF) -> int | None:
        cell = int(np.linalg.norm(self.centres - (point.x(), point.y()), axis=1).argmin())
        return cell if _reach(self.grid, *(self.centres[cell] - (point.x(), point.y()))) <= self.size / 2 else None

    def fill(self, painter: QPainter, tints: np.ndarray) -> None:
        """`tints` has a row of red, green and blue for each cell."""
        cells, opacity = _pixels(self.grid, self.size * self._ratio)
        pixels = (tints.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)).take(cells)
        pixels |= opacity
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32)
        image.setDevicePixelRatio(self._ratio)
        painter.drawImage(self.box.topLeft(), image)


def series_tints(numbers: np.ndarray) -> np.ndarray:
    """Past the palette's end the colours return with ink in them, so that two segments never look alike."""
    series = np.array([tint(colour) for colour in colours().series])
    return mixed(series[numbers % len(series)], tint(colours().ink), 0.5 * (numbers >= len(series)))


def shares_of(values: np.ndarray) -> np.ndarray:
    """From 0 for the least to 1 for the greatest."""
    shares: np.ndarray = (values - values.min()) / (np.ptp(values) or 1)
    return shares


def _first_centre(grid: Grid) -> tuple[float, float]:
    return 0.5, 0.5 / grid.row_height


def _reach(grid: Grid, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """How far a point is from a cell's centre, measured towards the nearest side."""
    reach: np.ndarray = np.maximum(abs(x), abs(x) / 2 + abs(y) * HEXAGON_ROW if grid.hexagonal else abs(y))
    return reach


@lru_cache(maxsize=4)
def _pixels(grid: Grid, size: float) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's cell, and its opacity, which smooths the edges and leaves a fine gap between cells."""
    x, y = (
        (np.arange(math.ceil(length * size), dtype=np.float32) + 0.5) / size - first
        for length, first in zip(extent(grid), _first_centre(grid), strict=True)
    )
    candidates = []
    for rounded in (np.floor, np.ceil):
        row = rounded(y[:, None] / grid.row_height).clip(0, grid.height - 1)
        shifted = x - grid.hexagonal * (row % 2) / 2
        column = shifted.round().clip(0, grid.width - 1)
        candidates.append(
            (row * grid.width + column, _reach(grid, shifted - column, y[:, None] - row * grid.row_height))
        )
    (upper, upper_reach), (lower, lower_reach) = candidates
    inside = (0.5 - np.minimum(upper_reach, lower_reach)) * size
    edge = 0.5 - min(size / 30, 1) if size >= 8 else 1
    opacity = ((inside + edge).clip(0, 1) * 255).astype(np.uint32) << 24
    return np.where(upper_reach <= lower_reach, upper, lower).astype(np.intp), opacity
