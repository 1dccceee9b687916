"""Draws a small directed graph round an ellipse, where no node hides another."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from workbench.core.blocks import Chart
from workbench.core.chart import BARE, Arcs, Nodes
from workbench.core.words import _

MOST_NODES, _FEW_NODES = 14, 6


class Ring:
    """`arcs` has a row of starts and a row of ends, as positions in `titles`. A click on a node opens its `rows`."""

    def __init__(self, titles: Sequence[str], arcs: np.ndarray, rows: Sequence[np.ndarray]) -> None:
        self.titles, self.arcs, self.rows = tuple(titles), arcs, tuple(own.astype(np.int32) for own in rows)
        turns = np.pi * (1 - 2 * _seats(len(titles), arcs) / len(titles))
        # Squared off a little, so that there is room for titles at the sides.
        across, up = (np.sign(wave) * np.abs(wave).round(9) ** 0.85 for wave in (np.cos(turns), np.sin(turns)))
        self.is_tall = len(titles) > _FEW_NODES
        self.x, self.y = 0.5 + 0.38 * across, 0.5 + (0.37 if self.is_tall else 0.29) * up

    def chart(self, title: str, note: str, texts: Sequence[str], sizes: np.ndarray, widths: np.ndarray) -> Chart:
        """The nodes' `sizes` and the arcs' `widths` are in any units. The largest node is lit."""
        sizes, widths = sizes / (sizes.max() or 1), widths / (widths.max(initial=0) or 1)
        lit = sizes > 1 - 1e-9
        arcs = Arcs(self.x[self.arcs], self.y[self.arcs], widths, directed=True, end_sizes=sizes[self.arcs[1]])
        nodes = Nodes(self.x, self.y, tuple(texts), self.titles, lit & ~lit.all(), sizes, self.rows)
        hint = _("Click a node to see its rows.")
        return Chart("graph", title, BARE, BARE, (arcs, nodes), note, tall=self.is_tall, hint=hint)


def _seats(count: int, arcs: np.ndarray) -> np.ndarray:
    """Nodes change places for as long as that shortens the arcs, which also uncrosses most of them."""

    def length(seats: np.ndarray) -> float:
        return float(np.abs(np.sin(np.pi * (seats[arcs[0]] - seats[arcs[1]]) / count)).sum())

    seats, before = np.arange(count), np.inf
    while (shortest := length(seats)) < before:
        before = shortest
        for one, other in combinations(range(count), 2):
            swapped = seats.copy()
            swapped[[one, other]] = seats[[other, one]]
            if (shorter := length(swapped)) < shortest - 1e-9:
                seats, shortest = swapped, shorter
    return seats
