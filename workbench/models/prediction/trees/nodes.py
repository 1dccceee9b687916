"""A tree as plain arrays."""

import numpy as np
from msgspec import Struct, structs

# How a cell's rank and its row's place share one integer, and the rank of a gap, which sorts last.
SHIFT, PLACE, GAP = 32, 2**32 - 1, 2**31 - 1
# The category of the last branch, which takes those that no row showed there.
OTHER = -1


class Nodes(Struct, frozen=True):
    """Level by level, so that the children of a node stand together. The root's parent is −1.

    A leaf has −1 as the input that it `asks`, and a question about categories has NaN as its threshold. `weights` count
    rows, in fractions where they had gaps. `answers` are the classes' shares or the average, and `impurities` the
    entropy or the variance.
    """

    parents: np.ndarray
    categories: np.ndarray
    weights: np.ndarray
    answers: np.ndarray
    impurities: np.ndarray
    asks: np.ndarray
    thresholds: np.ndarray

    def __len__(self) -> int:
        return len(self.parents)

    @property
    def leaves(self) -> np.ndarray:
        return np.flatnonzero(self.asks < 0)

    @property
    def is_tree(self) -> bool:
        """Whether every question has children, which come after it."""
        flat = self.parents, self.categories, self.weights, self.impurities, self.asks, self.thresholds
        if {array.shape for array in flat} != {self.answers.shape[:1]} or self.parents[:2].tolist() not in (
            [-1],
            [-1, 0],
        ):
            return False
        is_in_order = (np.diff(self.parents) >= 0).all() and (self.parents < np.arange(len(self))).all()
        return bool(is_in_order) and np.array_equal(np.unique(self.parents[1:]), np.flatnonzero(self.asks >= 0))

    def children(self, node: int) -> range:
        return range(*np.searchsorted(self.parents, [node, node + 1]))

    def path(self, node: int) -> list[int]:
        """From below the root down to the node."""
        path = []
        while node:
            path.append(node)
            node = int(self.parents[node])
        return path[::-1]

    def with_splits(self, is_kept: np.ndarray) -> "Nodes":
        """The tree in which every other node is a leaf."""
        is_open, stays = (is_kept & (self.asks >= 0)).tolist(), [True]
        for parent in self.parents[1:].tolist():
            stays.append(stays[parent] and is_open[parent])
        whole = structs.replace(
            self, parents=np.r_[np.cumsum(stays) - 1, -1][self.parents], asks=np.where(is_open, self.asks, -1)
        )
        return Nodes(*(array[np.array(stays)] for array in structs.astuple(whole)))

    def descend(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows' answers, their last sure nodes and likeliest leaves, and how much of them reaches each node."""
        from workbench.models.prediction.trees.routing_kernels import descend

        firsts = np.searchsorted(self.parents, np.arange(len(self) + 1))
        links = np.column_stack([self.asks, firsts[:-1], np.diff(firsts), self.categories])
        count = cells.shape[1]
        found = np.zeros((count, self.answers.shape[1])), np.zeros((2, count), np.int64), np.zeros(len(self))
        # Copies, because the kernel cannot take the read-only arrays of a saved model.
        descend(cells, links, self.thresholds.copy(), self.weights.copy(), self.answers.copy(), *found)
        return found
