"""Tables over numbered nodes, and the loop that takes nodes out of them one at a time."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.progress import report_progress
from workbench.models.bayes.junction import States


class Factor(NamedTuple):
    """`values` has an axis for each of `nodes`, which are in rising order."""

    nodes: tuple[int, ...]
    values: np.ndarray

    @classmethod
    def of(cls, nodes: Sequence[int], table: np.ndarray, fixed: States) -> "Factor":
        free = [node for node in nodes if node not in fixed]
        values = np.asarray(table[tuple(fixed.get(node, slice(None)) for node in nodes)])
        return cls(tuple(sorted(free)), values.transpose(sorted(range(len(free)), key=free.__getitem__)))

    def over(self, scope: Sequence[int]) -> np.ndarray:
        return self.values[tuple(slice(None) if node in self.nodes else None for node in scope)]

    def in_logs(self) -> "Factor":
        """However many findings meet, their logarithms do not underflow."""
        with np.errstate(divide="ignore"):
            return Factor(self.nodes, np.log(self.values))


def added(factors: Iterable[Factor], scope: Sequence[int] = ()) -> Factor:
    """A new array, over their own nodes unless a `scope` is given. Small factors meet first, as that is cheaper."""
    factors = sorted(factors, key=lambda factor: factor.values.size)
    scope = tuple(scope or sorted({node for factor in factors for node in factor.nodes}))
    total = np.zeros([1] * len(scope))
    for factor in factors:
        report_progress()
        total = np.add(total, factor.over(scope), order="C")
    return Factor(scope, np.asarray(total))


def eliminate(
    kinds: Sequence[Iterable[Factor]], order: Sequence[int], without: Callable[..., Sequence[Factor]]
) -> list[list[Factor]]:
    """The factors of each kind that are left once the nodes in `order` are gone.

    `without` is given a node and, for each kind, the factors that hold it. It returns one factor a kind without it.
    """
    ranks, last = {node: rank for rank, node in enumerate(order)}, len(order)
    buckets: dict[int, list[list[Factor]]] = {rank: [[] for _kind in kinds] for rank in range(last + 1)}

    def put(kind: int, factor: Factor) -> None:
        buckets[min((ranks.get(node, last) for node in factor.nodes), default=last)][kind].append(factor)

    for kind, factors in enumerate(kinds):
        for factor in factors:
            put(kind, factor)
    for rank, node in enumerate(order):
        for kind, factor in enumerate(without(node, *buckets.pop(rank))):
            put(kind, factor)
    return buckets[last]
