"""What the pictures of a map share: room for grids, text, and the key along the bottom."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from workbench.models.neural.som.scene import Scene
from workbench.ui.neural.shading import mixed, tint
from workbench.ui.neural.som.tiles import Tiles, series_tints
from workbench.ui.painting import CUT_MIDDLE, write
from workbench.ui.theme import colours, font

KEY_HEIGHT, SCALE_WIDTH = 22, 110


class Easel:
    """One painting of a scene. `placed` collects its grids, for the mouse. `cell` is the one pointed at."""

    def __init__(self, painter: QPainter, scene: Scene, area: QRectF, ratio: float, cell: int | None) -> None:
        self.painter, self.scene, self.cell, self._ratio = painter, scene, cell, ratio
        self.room = area.adjusted(3, 3, -3, -KEY_HEIGHT - 4)
        self._key = QRectF(area.left(), area.bottom() - KEY_HEIGHT, area.width(), KEY_HEIGHT)
        self.placed: list[Tiles] = []

    def tiles(self, tints: np.ndarray, room: QRectF | None = None) -> Tiles:
        self.placed.append(tiles := Tiles(self.scene.grid, room or self.room, self._ratio))
        tiles.fill(self.painter, tints)
        return tiles

    def segment_tints(self, strengths: np.ndarray) -> np.ndarray:
        return mixed(tint(colours().surface), series_tints(self.scene.segments), strengths)

    def write(self, box: QRectF, text: str, colour: str = "", pixels: int = 12, strong: bool = False) -> None:
        write(self.painter, box, text, colour, font(pixels, strong), cut=CUT_MIDDLE)

    def disc(self, centre: QPointF, radius: float, fill: str | QColor, edge: str = "", width: float = 1.5) -> None:
        self.painter.setPen(QPen(QColor(edge), width) if edge else Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(fill))
        self.painter.drawEllipse(centre, radius, radius)

    def outline(self, tiles: Tiles, cell: int, colour: str, width: float) -> None:
        self.painter.setPen(QPen(QColor(colour), width))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawPolygon(tiles.outline(cell))

    def key_note(self, text: str) -> None:
        self.write(self._key, text, colours().muted)

    def key_scale(self, low: str, high: str, ramp: Sequence[str]) -> None:
        self.painter.setFont(font(12))
        left, right = (self.painter.fontMetrics().horizontalAdvance(text) + 16 for text in (low, high))
        start = self._key.center().x() - (left + SCALE_WIDTH + right) / 2 + left
        bar = QRectF(start, self._key.center().y() - 5, SCALE_WIDTH, 10)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        gradient.setStops([(at / (len(ramp) - 1), QColor(colour)) for at, colour in enumerate(ramp)])
        self.painter.fillRect(bar, gradient)
        self.write(QRectF(bar.left() - left, bar.top(), left, bar.height()), low, colours().muted)
        self.write(QRectF(bar.right(), bar.top(), right, bar.height()), high, colours().muted)

    def key_classes(self, names: Sequence[str]) -> None:
        self.painter.setFont(font(12))
        widths = np.array([self.painter.fontMetrics().horizontalAdvance(name) + 4 for name in names], float)
        if widths.sum() > (room := self._key.width() - 24 * len(names)):
            widths = np.minimum(widths, room / len(names))
        left = self._key.center().x() - (widths.sum() + 24 * len(names)) / 2
        for name, width, colour in zip(names, widths, colours().series, strict=False):
            self.disc(QPointF(left + 9, self._key.center().y()), 5, colour)
            self.write(QRectF(left + 16, self._key.top(), width, KEY_HEIGHT), name, colours().muted)
            left += width + 24
