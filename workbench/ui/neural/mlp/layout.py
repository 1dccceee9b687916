"""Where a network's neurons and arrows go in a given space."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize

from workbench.models.neural.mlp.pacing import Layer

HEAD, FOOT, MORE = 10, 4, 16
LARGEST_BOX, WIDEST_GAP, NAME_ROOM, ROOMY = 66, 170, 104, 84


class Arrow(NamedTuple):
    """A bias has a `source` of −1, and is a short stroke at its neuron's foot."""

    layer: int
    neuron: int
    source: int
    line: QLineF

    def distance_to(self, point: QPointF) -> float:
        along, offset = self.line.p2() - self.line.p1(), point - self.line.p1()
        share = min(max(QPointF.dotProduct(along, offset) / (QPointF.dotProduct(along, along) or 1), 0), 1)
        return QLineF(point, self.line.pointAt(share)).length()


class Layout:
    """Where there is room, names stand over their neurons. Otherwise the inputs' names stand to their left."""

    def __init__(self, layers: Sequence[Layer], size: QSize, name_width: int) -> None:
        most = max(len(layer.neurons) for layer in layers)
        height = size.height() - HEAD - FOOT - MORE * any(layer.size > len(layer.neurons) for layer in layers)
        pitch = min(height / most, WIDEST_GAP)
        self.name_room = 22 if pitch >= ROOMY else min(max(name_width + 12, 26), NAME_ROOM, size.width() // 5)
        width, clearance = size.width() - self.name_room - 26, 36 if pitch >= ROOMY else 9
        self.side = side = max(min(pitch - clearance, width / len(layers) / 1.7, LARGEST_BOX), 8)
        self.gap = (width - side) / (len(layers) - 1)
        # The outputs have names, so they spread out if they can.
        last = max(pitch, min(height / len(layers[-1].neurons), side + 44))
        self.is_roomy = [*[pitch >= ROOMY] * (len(layers) - 1), last >= side + 36]
        self.boxes = [
            [
                QRectF(self.name_room + at * self.gap, HEAD + (height - side) / 2 + offset * apart, side, side)
                for offset in (unit - (len(layer.neurons) - 1) / 2 for unit in range(len(layer.neurons)))
            ]
            for at, (layer, apart) in enumerate(zip(layers, [*[pitch] * (len(layers) - 1), last], strict=True))
        ]
        self.arrows = [arrow for at in range(1, len(layers)) for arrow in self._arrows_into(at, layers[at])]

    def neuron_at(self, point: QPointF) -> tuple[int, int] | None:
        hits = ((at, unit) for at, boxes in enumerate(self.boxes) for unit, b in enumerate(boxes) if b.contains(point))
        return next(hits, None)

    def arrow_at(self, point: QPointF) -> Arrow | None:
        nearest = min(self.arrows, key=lambda arrow: arrow.distance_to(point))
        return nearest if nearest.distance_to(point) <= (4 if self.neuron_at(point) else 10) else None

    def _arrows_into(self, at: int, layer: Layer) -> Iterator[Arrow]:
        sources = self.boxes[at - 1]
        for neuron, box in enumerate(self.boxes[at]):
            for source, start in enumerate(sources):
                spread = (source - (len(sources) - 1) / 2) * self.side * 0.5 / len(sources)
                line = QLineF(start.right(), start.center().y(), box.left(), box.center().y() + spread)
                yield Arrow(at, neuron, source, line)
            if layer.weights.shape[1] > len(sources):
                yield Arrow(at, neuron, -1, QLineF(box.left() - 7, box.bottom() - 1, box.left() - 1, box.bottom() - 1))
