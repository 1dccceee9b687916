"""Paints a network: weights as colour and width, a map in each neuron, and what flows along the arrows."""

from collections.abc import Container

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.core.numbers import format_number
from workbench.core.words import _
from workbench.models.neural.mlp.pacing import Neuron, Scene
from workbench.ui.neural.mlp.layout import Arrow, Layout
from workbench.ui.neural.shading import draw_grid, sign_colour, signed
from workbench.ui.painting import CUT_MIDDLE, write, write_at
from workbench.ui.theme import blend, colours, font
from workbench.ui.widgets import RIGHT

FULL_WEIGHT, ROOM_FOR_FIGURE = 2.5, 34


def draw_network(painter: QPainter, scene: Scene, layout: Layout, ringed: Container[int]) -> None:
    """The arrows whose weights' indexes are `ringed` stand out."""
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    is_focused = any(layer.flow is not None for layer in scene.layers)
    full = max(
        FULL_WEIGHT if len(layout.arrows) > 16 else 1, *(np.abs(one.weights).max() / 2 for one in scene.layers[1:])
    )
    for arrow in layout.arrows:
        layer = scene.layers[arrow.layer]
        weight = float(layer.weights[arrow.neuron, arrow.source])
        strength = min(abs(weight) / full, 1)
        if layer.indexes[arrow.neuron, arrow.source] in ringed:
            _stroke(painter, arrow.line, blend(colours().surface, colours().ink, 0.22), 9 + 4 * strength)
        is_dim = is_focused and _flow(scene, arrow) is None
        colour = sign_colour(weight, (0.35 + 0.55 * strength) * (0.35 if is_dim else 1))
        _stroke(painter, arrow.line, colour, 6 if arrow.source < 0 else 0.8 + 4.2 * strength)
    for at, layer in enumerate(scene.layers):
        for neuron, box in zip(layer.neurons, layout.boxes[at], strict=True):
            _draw_neuron(painter, neuron, box)
            _draw_name(painter, neuron, box, layout, at)
        if more := layer.size - len(layer.neurons):
            below = QPointF(layout.boxes[at][-1].center().x(), layout.boxes[at][-1].bottom() + 11)
            text = _("+ {count} more").format(count=format_number(more))
            write_at(painter, below, text, colours().muted, font(11, True))


def draw_flow(painter: QPainter, scene: Scene, layout: Layout, phase: float) -> None:
    """Beads run forward with the products, and backward with the error. `phase` goes from 0 to 1."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    is_back, edge = scene.moment.stage == "correct", QPen(QColor(colours().surface), 1)
    largest = [0 if layer.flow is None else np.nanmax(np.abs(layer.flow)) for layer in scene.layers]
    painter.setPen(edge if len(layout.arrows) <= 60 else QPen(Qt.PenStyle.NoPen))
    for arrow in layout.arrows:
        if flow := _flow(scene, arrow):
            radius = 1.5 + 4 * float(abs(flow) / largest[arrow.layer]) ** 0.5
            painter.setBrush(QColor(colours().error) if is_back else sign_colour(flow))
            painter.drawEllipse(arrow.line.pointAt(1 - phase if is_back else phase), radius, radius)


def draw_figures(painter: QPainter, scene: Scene, layout: Layout) -> None:
    for arrow in layout.arrows:
        if arrow.source >= 0 and (text := scene.layers[arrow.layer].labels[arrow.neuron][arrow.source]):
            # Arrows are furthest apart at their busier end, and they cross in the middle.
            fed, feeding = len(layout.boxes[arrow.layer]), len(layout.boxes[arrow.layer - 1])
            share = 0.5 if min(fed, feeding) == 1 else 0.27 if feeding > fed else 0.73
            write_at(painter, arrow.line.pointAt(share), text, face=font(13, True), ground=colours().raised)
    for layer, boxes, is_roomy in zip(scene.layers, layout.boxes, layout.is_roomy, strict=True):
        for neuron, box in zip(layer.neurons, boxes, strict=True):
            if neuron.beside and (is_roomy or box.width() >= ROOM_FOR_FIGURE):
                drop, pixels = (12, 13) if is_roomy else (-4, 10)
                below = QPointF(box.center().x(), box.bottom() + drop)
                write_at(painter, below, neuron.beside, colours().accent, font(pixels, True), colours().accent_wash)


def _flow(scene: Scene, arrow: Arrow) -> float | None:
    flow = scene.layers[arrow.layer].flow
    if flow is None or arrow.source < 0 or np.isnan(value := flow[arrow.neuron, arrow.source]):
        return None
    return float(value)


def _stroke(painter: QPainter, line: QLineF, colour: QColor, width: float) -> None:
    painter.setPen(QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))
    painter.drawLine(line)


def _draw_neuron(painter: QPainter, neuron: Neuron, box: QRectF) -> None:
    has_figure = bool(neuron.inside) and box.width() >= ROOM_FOR_FIGURE
    draw_grid(painter, box.adjusted(1, 1, -1, -1), signed(neuron.map, 0.3 if has_figure else 0.85))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(colours().accent), 3.5) if neuron.is_active else QPen(QColor(colours().muted), 1.6))
    painter.drawRoundedRect(box, 4, 4)
    if has_figure:
        pixels = min(15, int((box.width() - 3) / (0.63 * len(neuron.inside))))
        write_at(painter, box.center(), neuron.inside, face=font(max(pixels, 8), True))


def _draw_name(painter: QPainter, neuron: Neuron, box: QRectF, layout: Layout, layer: int) -> None:
    """Names are cut in the middle, as those of classes often differ only at their ends."""
    if layout.is_roomy[layer]:
        above = QRectF(box.left() - 24, box.top() - 18, box.width() + 48, 16)
        write(painter, above, neuron.name, face=font(12), cut=CUT_MIDDLE)
    elif layer == 0:
        before = QRectF(2, box.top(), layout.name_room - 8, box.height())
        write(painter, before, neuron.name, face=font(12), align=RIGHT, cut=CUT_MIDDLE)
    elif layer == len(layout.boxes) - 1:
        painter.setFont(font(10, True))
        name = painter.fontMetrics().elidedText(neuron.name, CUT_MIDDLE, int(box.width()) + 44)
        write_at(painter, QPointF(box.center().x(), box.top()), name, ground=colours().raised)
