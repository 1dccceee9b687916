"""The ways to colour a map: by segment, by the gaps between cells, by each input, and by the rows in each cell."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from workbench.core.numbers import format_number
from workbench.core.words import _
from workbench.ui.neural.shading import mixed, ramped, tint
from workbench.ui.neural.som.easel import Easel
from workbench.ui.neural.som.tiles import Tiles, extent, series_tints, shares_of
from workbench.ui.theme import colours

PLANES_A_PAGE, PLANE_TITLE = 12, 32
SMALLEST_PIE, SMALLEST_FIGURE = 17, 30
FULL_CIRCLE = 360 * 16


def segments(easel: Easel) -> None:
    scene, theme = easel.scene, colours()
    tiles = easel.tiles(easel.segment_tints(np.where(scene.hits, 0.5 + 0.5 * _fullness(easel), 0.22)))
    for segment in np.unique(scene.segments):
        cells = np.flatnonzero(scene.segments == segment)
        offsets = tiles.centres[cells] - tiles.centres[cells].mean(axis=0)
        centre = tiles.centre(cells[np.linalg.norm(offsets, axis=1).argmin()])
        easel.disc(centre, 12, theme.surface)
        easel.write(QRectF(centre.x() - 12, centre.y() - 12, 24, 24), str(segment + 1), pixels=14, strong=True)
    easel.key_note(_("Similar rows lie close together. A fuller cell has a stronger colour."))


def u_matrix(easel: Easel) -> None:
    gaps, ramp = easel.scene.u_matrix, colours().ramp
    easel.tiles(ramped(ramp, shares_of(gaps)))
    low, high = (format_number(gap, digits=2) for gap in (gaps.min(), gaps.max()))
    easel.key_scale(_("like its neighbours, {gap}").format(gap=low), _("{gap}, a border").format(gap=high), ramp)


def planes(easel: Easel, terms: range) -> None:
    scene, room, theme = easel.scene, easel.room, colours()
    wide, high = extent(scene.grid)

    def cell_size(across: int) -> float:
        return min((room.width() / across - 10) / wide, (room.height() / math.ceil(len(terms) / across) - 38) / high)

    across = max(range(1, len(terms) + 1), key=cell_size)
    down, width = math.ceil(len(terms) / across), room.width() / across
    height = min(room.height() / down, cell_size(across) * high + 56)
    for at, term in enumerate(terms):
        top = room.center().y() + (at // across - down / 2) * height
        box, values = QRectF(room.left() + at % across * width, top, width, height), scene.weights[:, term]
        tiles = easel.tiles(ramped(theme.ramp, shares_of(values)), box.adjusted(5, PLANE_TITLE, -5, -6))
        line = QRectF(box.left() + 2, tiles.box.top() - PLANE_TITLE, width - 4, PLANE_TITLE / 2 - 1)
        easel.write(line, scene.terms[term], strong=True)
        ends = {"low": scene.value_text(term, values.min()), "high": scene.value_text(term, values.max())}
        figure = (
            _("{low} to {high}").format(**ends) if easel.cell is None else scene.value_text(term, values[easel.cell])
        )
        easel.write(line.translated(0, line.height()), figure, theme.muted if easel.cell is None else theme.ink, 11)
    easel.key_scale(_("low"), _("high"), theme.ramp)


def hits(easel: Easel) -> None:
    """A disc's area follows its rows. Cells too small for a pie take the colour of their commonest class."""
    scene, theme, fullness = easel.scene, colours(), _fullness(easel)
    tiles = easel.tiles(np.tile(tint(theme.raised), (scene.grid.cells, 1)))
    if tiles.size < SMALLEST_PIE:
        tiles.fill(easel.painter, mixed(tint(theme.raised), series_tints(scene.class_counts.argmax(axis=1)), fullness))
    else:
        for cell in np.flatnonzero(scene.hits).tolist():
            _pie(easel, tiles, cell, 0.86 * max(fullness[cell], 0.2))
    if scene.classes:
        easel.key_classes(scene.classes)
    else:
        message = _("The fullest cell holds {count}. Set “Compare with” to see classes.")
        easel.key_note(message.format(count=format_number(int(scene.hits.max()))))


def new_rows(easel: Easel) -> None:
    """A diamond on each cell where new rows fall, with their count if there is room."""
    painter, theme = easel.painter, colours()
    for tiles in easel.placed if len(easel.placed) == 1 else ():
        reach = min(max(tiles.size / 4, 4), 11)
        for cell, count in zip(*np.unique(easel.scene.new_winners, return_counts=True), strict=True):
            centre = tiles.centre(cell) + QPointF(0.22, -0.22) * tiles.size
            painter.setPen(QColor(theme.surface))
            painter.setBrush(QColor(theme.ink))
            painter.drawPolygon([centre + QPointF(x, y) * reach for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))])
            if tiles.size >= SMALLEST_FIGURE and 1 < count < 100:
                easel.write(QRectF(centre.x() - 10, centre.y() - 10, 20, 20), str(count), theme.surface, 10, True)


def _fullness(easel: Easel) -> np.ndarray:
    fullness: np.ndarray = np.sqrt(easel.scene.hits / easel.scene.hits.max())
    return fullness


def _pie(easel: Easel, tiles: Tiles, cell: int, share: float) -> None:
    painter, box, counts = easel.painter, tiles.square(cell, share), easel.scene.class_counts[cell].tolist()
    painter.setPen(Qt.PenStyle.NoPen)
    start, total = FULL_CIRCLE / 4, sum(counts)
    for count, colour in zip(counts, colours().series, strict=False):
        if count:
            painter.setBrush(QColor(colour))
            if count == total:
                painter.drawEllipse(box)
            else:
                painter.drawPie(box, round(start), round(-FULL_CIRCLE * count / total))
            start -= FULL_CIRCLE * count / total
    if not easel.scene.classes and tiles.size >= SMALLEST_FIGURE and box.width() >= 6 + 7 * len(str(total)):
        easel.write(box, str(total), colours().on_accent, 11)
