"""The marks that can be dragged. Each says where it was dropped."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from workbench.core.chart import Handle, Rule
from workbench.ui.results.marks import colour_of, fineness
from workbench.ui.theme import colours, font


class Upright(pg.InfiniteLine):
    def paint(self, painter: QPainter, *rest: object) -> None:
        self.currentPen.setWidthF((4 if self.mouseHovering else 2) * fineness(painter))
        super().paint(painter, *rest)


def rule(mark: Rule, limits: tuple[float, float] | None, span: float, dropped: Callable[[float], None]) -> Any:
    pens = {"pen": pg.mkPen(colours().muted, width=2), "hoverPen": pg.mkPen(colours().accent, width=4)}
    made = Upright(mark.x, movable=bool(mark.setting), bounds=limits, **pens)
    if mark.setting:
        made.setCursor(Qt.CursorShape.SizeHorCursor)
        made.addMarker("<|>", 0.97, 9)
        # As fine as a drag can be, whatever the units.
        places = 2 - round(np.log10(span))
        made.sigPositionChangeFinished.connect(lambda moved: dropped(round(moved.value(), places)))
    return made


def handle(mark: Handle, dropped: Callable[[float, float], None]) -> Any:
    fill = pg.mkBrush(colour_of(mark.colour))
    pens = {"pen": pg.mkPen(colours().ink, width=2), "hoverPen": pg.mkPen(colours().ink, width=4)}
    made = pg.TargetItem((mark.x, mark.y), 22, "o", brush=fill, hoverBrush=fill, movable=bool(mark.setting), **pens)
    text = pg.TextItem(mark.text, "#000000" if colours().dark else "#ffffff", anchor=(0.5, 0.5))
    text.setFont(font(12, strong=True))
    text.setParentItem(made)
    made.setZValue(10)
    if mark.setting:
        made.setCursor(Qt.CursorShape.OpenHandCursor)
        made.sigPositionChangeFinished.connect(lambda moved: dropped(moved.pos().x(), moved.pos().y()))
    return made
