"""COBWEB: at each level a row joins, founds, merges or splits concepts, whichever gives most category utility."""

from collections.abc import Sequence
from functools import partial
from itertools import repeat
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from workbench.core.words import _
from workbench.models.discovery.concepts.features import Features
from workbench.models.discovery.concepts.growth import Concept, Grower

TYPICAL, MOST_IN_ORDER = 2 / 3, 30


class Node(NamedTuple):
    """`squares` is the sum of the squared `counts` of features. Only a leaf has `rows`, and they are all alike."""

    size: int
    counts: dict[int, int]
    squares: int
    children: tuple["Node", ...] = ()
    rows: tuple[int, ...] = ()

    @property
    def guessed(self) -> float:
        """How many features of its rows would be guessed from its frequencies."""
        return self.squares / self.size

    def overlap(self, other: "Node") -> int:
        """The sum of the products of their counts. It is quickest if the `other` has few features."""
        shared = map(self.counts.get, other.counts, repeat(0))
        return sum(shared if other.size == 1 else map(mul, shared, other.counts.values()))

    def gain(self, other: "Node") -> float:
        """What taking in the `other` adds to `guessed`."""
        return _gain(self.size, self.squares, self.overlap(other), other)

    def joined(self, other: "Node", children: Sequence["Node"], rows: tuple[int, ...] = ()) -> "Node":
        counts, squares = self.counts.copy(), self.squares + other.squares
        for feature, count in other.counts.items():
            held = counts.get(feature, 0)
            counts[feature], squares = held + count, squares + 2 * held * count
        return Node(self.size + other.size, counts, squares, tuple(children), rows)

    def all_rows(self) -> list[int]:
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return [row for node in nodes for row in node.rows]


class Cobweb(Grower[Node]):
    """The tree goes down to single rows, and its first `depth` levels are reported."""

    def __init__(self, features: Features, rows: np.ndarray, rest: np.ndarray, depth: int, seed: int) -> None:
        # A long run of alike rows, as in a sorted file, leaves a lopsided tree that merging does not mend.
        if len(rows) > MOST_IN_ORDER:
            rows = np.random.default_rng(seed).permutation(rows)
        super().__init__(features, rows, rest, Node(0, {}, 0))
        self._depth = depth

    def grown(self, memory: Node, step: int) -> tuple[Node, str, int]:
        own = self.features.of_row(row := int(self.rows[step]))
        new = Node(1, dict.fromkeys(own, 1), len(own), (), (row,))
        path, node, events = [], memory, list[str]()
        while node.children:
            children, host, event = _best_move(node, new)
            events.append(event)
            if host is None:
                node = node.joined(new, (*children, new))
                break
            path.append((node, children, host))
            node = children[host]
        else:
            is_alike = not node.size or node.counts.keys() == new.counts.keys()
            node = node.joined(new, (), (*node.rows, row)) if is_alike else node.joined(new, (node, new))
        for parent, children, host in reversed(path):
            node = parent.joined(new, (*children[:host], node, *children[host + 1 :]))
        return node, events[0] if events else _("{row} is among the first rows, and no choice is needed yet."), row

    def concepts(self, memory: Node, rest: np.ndarray) -> list[Concept]:
        found = list[Concept]()
        root = memory if memory.children else memory._replace(children=(memory,), rows=())
        waiting = [(root, -1, 0, rest)]
        while waiting:
            node, parent, level, rest = waiting.pop()
            typical = [at for at, count in node.counts.items() if level and count >= TYPICAL * node.size - 1e-9]
            description = self.features.words(typical)
            own = tuple(word for word in description if word not in found[parent].description)
            shown = [child for child in node.children if child.size > 1 and level < self._depth]
            chosen = self.choices(rest, partial(self._choose, shown)) if shown else np.full(len(rest), -1)
            loose = [row for child in node.children if not shown or child.size == 1 for row in child.all_rows()]
            waiting += reversed([(child, len(found), level + 1, rest[chosen == at]) for at, child in enumerate(shown)])
            rows = np.r_[np.array([*node.rows, *loose], int), rest[chosen < 0]]
            found.append(Concept(parent, own, description, np.sort(rows)))
        return found

    def _choose(self, children: Sequence[Node], rows: Any) -> np.ndarray:
        """The child that gains most, for many rows at once."""
        counts = self.features.indicators([[*child.counts] for child in children])
        counts.data[:] = [count for child in children for count in child.counts.values()]
        sizes, squares = np.array([(child.size, child.squares) for child in children]).T
        after = (squares + 2 * (rows @ counts).toarray() + rows.sum(axis=1)[:, None]) / (sizes + 1)
        return np.asarray((after - squares / sizes).argmax(axis=1))


def _gain(size: int, squares: int, overlap: int, new: Node) -> float:
    return (squares + 2 * overlap + new.squares) / (size + new.size) - squares / size


def _best_move(node: Node, new: Node) -> tuple[tuple[Node, ...], int | None, str]:
    """The node's children after any splits and merger, and the one that the row enters, or None to stand alone."""
    children, split = node.children, ""
    unsorted, gains = node.guessed + node.gain(new), [child.gain(new) for child in children]

    def utility(guessed: list[float], gain: float, more: int = 0) -> float:
        """Category utility times the number of rows. It is rounded, so that ties are ties."""
        return round((sum(guessed) + gain - unsorted) / (len(guessed) + more), 9)

    while True:
        guessed = [child.guessed for child in children]
        best, *next_best = sorted(range(len(children)), key=lambda at: -round(gains[at], 9))[:2]
        scores = [utility(guessed, gains[best]), utility(guessed, new.guessed, 1)]
        rest = [at for at in range(len(children)) if at not in (best, *next_best)]
        if rest:
            one, other = children[best], children[next_best[0]]
            size, squares = one.size + other.size, one.squares + 2 * one.overlap(other) + other.squares
            gain = _gain(size, squares, one.overlap(new) + other.overlap(new), new)
            scores.append(utility([*(guessed[at] for at in rest), squares / size], gain))
        parts = children[best].children
        opened = (*children[:best], *parts, *children[best + 1 :])
        gains[best : best + 1] = [part.gain(new) for part in parts]
        if not parts or utility([part.guessed for part in opened], max(gains)) <= max(scores):
            break
        children, split = opened, _("A concept splits into its parts.") + " "
    if scores[0] == max(scores):
        return children, best, split + _("{row} joins the concept where it adds most category utility.")
    if scores[1] == max(scores):
        return children, None, split + _("{row} fits no concept well, and stands alone.")
    merged = (*(children[at] for at in rest), one.joined(other, (one, other)))
    return merged, len(rest), split + _("{row} fits two concepts, which merge to take it in.")
