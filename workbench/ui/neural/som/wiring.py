"""The map as a network: a row's inputs joined to the cells, their distances, the winner and its neighbourhood."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from workbench.core.numbers import format_number
from workbench.core.words import _
from workbench.ui.neural.shading import mixed, tint
from workbench.ui.neural.som.easel import Easel
from workbench.ui.neural.som.tiles import Tiles, shares_of
from workbench.ui.theme import blend, colours

INPUTS_HEIGHT, PATTERN_WIDTH = 74, 46
NARROW_INPUT, WIDE_INPUT = 38, 64
MOST_WIRES, MOST_IN_A_PATTERN = 300, 25
SMALLEST_NAMED, SMALLEST_PATTERNED = 50, 36
WITHIN_THE_WINNER = 0.6


def learning(easel: Easel) -> None:
    scene, lesson, theme = easel.scene, easel.scene.lesson, colours()
    tiles = easel.tiles(_tints(easel), easel.room.adjusted(0, INPUTS_HEIGHT, 0, 0))
    is_patterned = tiles.size >= SMALLEST_PATTERNED and len(scene.terms) <= MOST_IN_A_PATTERN
    top = max(easel.room.top(), tiles.box.top() - 1.7 * INPUTS_HEIGHT)
    band = QRectF(easel.room.left(), top, easel.room.width(), 50)
    inputs = _input_places(easel, band.adjusted(PATTERN_WIDTH * is_patterned, 0, 0, 0))
    if len(inputs) * scene.grid.cells <= MOST_WIRES:
        _wires(easel, inputs, tiles, range(scene.grid.cells), theme.muted, 0.16, 1)
    if (joined := lesson.winner if easel.cell is None and lesson.has_winner else easel.cell) is not None:
        _wires(easel, inputs, tiles, range(joined, joined + 1), theme.accent, 0.8, 1.5)
    _inputs(easel, inputs)
    if is_patterned:
        easel.write(QRectF(band.left(), top, PATTERN_WIDTH, 16), _("Row"), theme.muted, 11)
        _pattern(easel, QRectF(band.left() + 7, top + 19, 32, 32), lesson.values)
        _cells(easel, tiles)
    if lesson.has_winner:
        easel.outline(tiles, lesson.winner, theme.ink, 3 if tiles.size > 16 else 2)
    if lesson.has_winner and lesson.phase != "winner" and lesson.radius > WITHIN_THE_WINNER:
        _ring(easel, tiles)
    _key(easel, is_patterned)


def _tints(easel: Easel) -> np.ndarray:
    lesson, theme = easel.scene.lesson, colours()
    match lesson.phase:
        case "start" | "present":
            return np.tile(tint(theme.raised), (len(lesson.pulls), 1))
        case "distances" | "winner":
            return mixed(tint(theme.raised), tint(theme.accent), 0.55 * (1 - shares_of(lesson.distances)))
        case "neighbourhood" | "move":
            return mixed(tint(theme.raised), tint(theme.series[1]), (0.55 if theme.dark else 0.9) * lesson.pulls)
    return easel.segment_tints(0.35 + 0.3 * lesson.pulls)


def _key(easel: Easel, is_patterned: bool) -> None:
    theme, phase = colours(), easel.scene.lesson.phase
    if phase in ("distances", "winner"):
        easel.key_scale(
            _("far from the row"), _("near"), (theme.raised, blend(theme.raised, theme.accent, 0.55).name())
        )
    elif phase in ("neighbourhood", "move"):
        easel.key_scale(_("no pull"), _("the winner's pull"), (theme.raised, theme.series[1]))
    elif phase in ("rows", "epoch"):
        message = _("Row {row}, its winner and the radius. Colours are the nearest final segments.")
        easel.key_note(message.format(row=format_number(easel.scene.lesson.row + 1)))
    elif is_patterned:
        easel.key_note(_("Every input is joined to every cell. The small squares are a cell's weights."))
    else:
        easel.key_note(_("Every input is joined to every cell. Point at a cell to see its wires."))


def _input_places(easel: Easel, band: QRectF) -> list[QRectF]:
    """As many as there is room for, leaving a place to count the rest."""
    least = NARROW_INPUT if max(map(len, easel.scene.terms)) <= 5 else WIDE_INPUT
    terms, places = len(easel.scene.terms), max(int(band.width() // least), 2)
    width = min(band.width() / min(terms, places), 2 * WIDE_INPUT)
    left = band.center().x() - width * min(terms, places) / 2
    shown = terms if terms <= places else places - 1
    return [QRectF(left + at * width, band.top(), width, band.height()) for at in range(shown)]


def _inputs(easel: Easel, places: list[QRectF]) -> None:
    scene, theme = easel.scene, colours()
    for term, (place, level) in enumerate(zip(places, scene.levels(scene.lesson.values), strict=False)):
        easel.write(QRectF(place.left() + 1, place.top(), place.width() - 2, 16), scene.terms[term], theme.muted, 11)
        width = min(place.width() - 4, WIDE_INPUT)
        body = QRectF(place.center().x() - width / 2, place.top() + 20, width, place.height() - 20)
        easel.painter.setPen(QPen(QColor(theme.accent), 1.5))
        easel.painter.setBrush(blend(theme.surface, theme.accent, 0.45 * level))
        easel.painter.drawRoundedRect(body, 15, 15)
        easel.write(body, scene.value_text(term, scene.lesson.values[term]), pixels=11 + (width > 50), strong=True)
    if rest := len(scene.terms) - len(places):
        easel.write(places[-1].translated(places[-1].width(), 10), f"+{rest}", theme.muted)


def _wires(
    easel: Easel, inputs: list[QRectF], tiles: Tiles, cells: range, colour: str, opacity: float, width: float
) -> None:
    ink = QColor(colour)
    ink.setAlphaF(opacity)
    easel.painter.setPen(QPen(ink, width))
    ends = [tiles.centre(cell) - QPointF(0, tiles.size * 0.48) for cell in cells]
    easel.painter.drawLines([QLineF(QPointF(at.center().x(), at.bottom()), end) for at in inputs for end in ends])


def _cells(easel: Easel, tiles: Tiles) -> None:
    scene, is_named = easel.scene, tiles.size >= SMALLEST_NAMED
    is_measured = scene.lesson.is_detailed and scene.lesson.phase != "present"
    for cell, name in enumerate(scene.grid.names):
        _pattern(easel, tiles.square(cell, 0.35 if is_named else 0.52), scene.weights[cell])
        if is_named:
            easel.write(tiles.square(cell).translated(0, -0.29 * tiles.size), name, pixels=10)
        if is_named and is_measured:
            distance = format_number(scene.lesson.distances[cell], digits=3)
            easel.write(tiles.square(cell).translated(0, 0.29 * tiles.size), distance, pixels=11, strong=True)


def _pattern(easel: Easel, box: QRectF, values: np.ndarray) -> None:
    """One small square for each input, in reading order, with more ink for a higher value."""
    across, theme = math.ceil(math.sqrt(len(values))), colours()
    side, down = box.width() / across, math.ceil(len(values) / across)
    for at, level in enumerate(easel.scene.levels(values).tolist()):
        left, top = box.left() + at % across * side, box.center().y() + (at // across - down / 2) * side
        easel.painter.fillRect(QRectF(left, top, side - 0.7, side - 0.7), blend(theme.window, theme.ink, level))


def _ring(easel: Easel, tiles: Tiles) -> None:
    painter, radius = easel.painter, easel.scene.lesson.radius * tiles.size
    painter.save()
    painter.setClipRect(tiles.box)
    painter.setPen(QPen(QColor(colours().ink), 1.5, Qt.PenStyle.DashLine))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(tiles.centre(easel.scene.lesson.winner), radius, radius)
    painter.restore()
