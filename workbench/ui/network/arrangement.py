"""How large a box is, and where boxes go."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node
from workbench.ui.theme import font

Point = tuple[float, float]
Alignment = Literal["left", "centre", "right", "top", "middle", "bottom", "across", "down"]
TITLE_HEIGHT, STATE_HEIGHT, FOOT = 22, 17, 4
PADDING, BAR_WIDTH = 7, 30
NARROWEST, WIDEST, REMARK_WIDTH = 122, 240, 220
MOST_SPREAD, GAP, LONGEST_REMARK = 3, 20, 280


@lru_cache(maxsize=50_000)
def _text_width(text: str, strong: bool = False) -> float:
    return QFontMetricsF(font(12, strong)).horizontalAdvance(text)


def label_width(node: Node) -> float:
    return max(map(_text_width, node.states), default=0) + 5


def figure_width(node: Node) -> float:
    """A decision shows amounts, which are longer than percentages."""
    return 39 if node.kind == "chance" else 60


def box_size(node: Node) -> Point:
    title = _text_width(node.label, True) + 2 + 2 * PADDING * node.is_value
    width = max(title, label_width(node) + BAR_WIDTH + figure_width(node)) + 2 * PADDING
    return min(max(width, NARROWEST), WIDEST), TITLE_HEIGHT + STATE_HEIGHT * max(len(node.states), 1) + FOOT


def remark_shown(text: str) -> str:
    return text if len(text) <= LONGEST_REMARK else text[:LONGEST_REMARK].rstrip() + "…"


def remark_size(text: str) -> Point:
    text = remark_shown(text)
    room = QFontMetricsF(font(12)).boundingRect(QRectF(0, 0, REMARK_WIDTH, 1e4), Qt.TextFlag.TextWordWrap, text)
    return min(room.width(), REMARK_WIDTH) + 2 * PADDING + 2, room.height() + 2 * FOOT + 2


def arranged(network: Network) -> dict[str, Point]:
    """In layers, with the remarks in a row below."""
    from workbench.models.bayes.layout import layered_positions

    sizes = {node.id: box_size(node) for node in network.nodes}
    return _with_the_rest(network, layered_positions(network, sizes) if sizes else {})


def positions_of(network: Network) -> dict[str, Point]:
    is_mostly_placed = 2 * len(network.positions) > len(network.nodes)
    return _with_the_rest(network, network.positions) if is_mostly_placed else arranged(network)


def _with_the_rest(network: Network, positions: dict[str, Point]) -> dict[str, Point]:
    if not (rest := [id for id in (*network.by_id, *network.remarks) if id not in positions]):
        return positions
    sizes = _sizes(network)
    left = min((x - sizes[id][0] / 2 for id, (x, _y) in positions.items()), default=0)
    top = max((y + sizes[id][1] / 2 for id, (_x, y) in positions.items()), default=0) + 2 * GAP
    ends = np.cumsum([sizes[id][0] + GAP for id in rest]).tolist()
    return positions | {
        id: (left + end - GAP - sizes[id][0] / 2, top + sizes[id][1] / 2) for id, end in zip(rest, ends, strict=True)
    }


def _sizes(network: Network) -> dict[str, Point]:
    return {node.id: box_size(node) for node in network.nodes} | {
        id: remark_size(t) for id, t in network.remarks.items()
    }


def placed(network: Network) -> Network:
    """Other programs draw smaller nodes, so a file's own positions are stretched until our boxes clear each other."""
    if not network.nodes or not network.by_id.keys() <= network.positions.keys():
        return network.moved(arranged(network))
    centres, sizes = (
        np.array([network.positions[id] for id in network.by_id]),
        np.array([*map(box_size, network.nodes)]),
    )
    stretch = 1.0
    for at in range(1, len(centres)):
        needs = ((sizes[:at] + sizes[at]) / 2 + GAP) / np.maximum(np.abs(centres[:at] - centres[at]), 1e-9)
        stretch = max(stretch, needs.min(axis=1).max())
    if stretch > MOST_SPREAD:
        return network.moved(arranged(network))
    places, every = {id: (x * stretch, y * stretch) for id, (x, y) in network.positions.items()}, _sizes(network)
    for id in network.remarks.keys() & places.keys():
        if (np.abs(centres * stretch - places[id]) < (sizes + every[id]) / 2).all(axis=1).any():
            del places[id]  # It would lie under a node.
    return network.moved(_with_the_rest(network, places))


def aligned(boxes: Mapping[str, QRectF], how: Alignment) -> dict[str, Point]:
    """Lined up on their outermost or mean edge, or with equal gaps between them."""
    axis = int(how in ("top", "middle", "bottom", "down"))
    centres = np.array([box.center().toTuple() for box in boxes.values()])
    along, sizes = centres[:, axis], np.array([box.size().toTuple() for box in boxes.values()])[:, axis]
    starts, ends = along - sizes / 2, along + sizes / 2
    if how in ("across", "down"):
        order, gap = np.argsort(along), max((ends.max() - starts.min() - sizes.sum()) / max(len(boxes) - 1, 1), GAP)
        along[order] = starts.min() + np.cumsum(sizes[order] + gap) - gap - sizes[order] / 2
    elif how in ("centre", "middle"):
        along[:] = along.mean()
    else:
        along[:] = starts.min() + sizes / 2 if how in ("left", "top") else ends.max() - sizes / 2
    return {id: (x, y) for id, (x, y) in zip(boxes, centres.tolist(), strict=True)}
