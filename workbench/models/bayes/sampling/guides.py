"""Tables that lean each node towards the findings below it, from loopy belief propagation."""

import graphlib
from collections.abc import Iterator

import numpy as np

from workbench.core.progress import report_progress
from workbench.models.bayes.elimination.factors import Factor
from workbench.models.bayes.junction import JunctionTree, States
from workbench.models.bayes.paths import reached

SWEEPS = 4
# Propagation round loops is only roughly right, so it may make a state unlikely but never impossible.
LEAST = 1e-9


class Guides:
    """Inside, nodes are numbered by their place in `order`, so that a factor's axes run from first drawn to last."""

    def __init__(self, tree: JunctionTree, seen: States, done: States) -> None:
        parents = [() if node in done else own for node, own in enumerate(tree.parents)]
        self.order = list(graphlib.TopologicalSorter(dict(enumerate(parents))).static_order())
        places, sizes = {node: place for place, node in enumerate(self.order)}, tree.sizes[self.order].tolist()
        fixed = {places[node]: state for node, state in {**seen, **done}.items()}
        self._factors = {
            places[node]: Factor.of([places[at] for at in (*parents[node], node)], tree.nodes[node].table, fixed)
            for node in sorted(reached(parents, seen) - done.keys(), key=places.__getitem__)
        }
        self._messages = {owner: [np.zeros(sizes[at]) for at in own.nodes] for owner, own in self._factors.items()}
        self._beliefs = [np.zeros(size) for size in sizes]
        for owner in [*self._factors, *reversed(self._factors)] * SWEEPS:
            report_progress()
            self._send(owner)

    def tables(self, trust: float) -> dict[int, list[tuple[list[int], np.ndarray]]]:
        """For each node, tables over nodes drawn before it, and itself. With no `trust`, each looks one step ahead."""
        logs: dict[tuple[int, ...], np.ndarray] = {}
        with np.errstate(divide="ignore"):
            for nodes, table in self._partial_sums(trust):
                logs[nodes] = logs.get(nodes, 0) + np.log(table)
        found: dict[int, list[tuple[list[int], np.ndarray]]] = {}
        for nodes, table in logs.items():
            *earlier, node = (self.order[at] for at in nodes)
            peaks = np.maximum(table.max(axis=-1, keepdims=True), -1e300)
            found.setdefault(node, []).append((earlier, np.exp(table - peaks)))
        return found

    def _partial_sums(self, trust: float) -> Iterator[tuple[tuple[int, ...], np.ndarray]]:
        for owner, (nodes, table) in self._factors.items():
            report_progress()
            for axis, opinion in reversed(list(enumerate(self._opinions(owner)))):
                if nodes[axis] != owner:
                    yield nodes[: axis + 1], table
                table = table @ opinion**trust

    def _opinions(self, owner: int) -> list[np.ndarray]:
        """What all the other factors say of each node of this one."""
        pairs = zip(self._factors[owner].nodes, self._messages[owner], strict=True)
        return [np.exp((rest := self._beliefs[at] - own) - rest.max()) + LEAST for at, own in pairs]

    def _send(self, owner: int) -> None:
        (nodes, table), opinions, messages = self._factors[owner], self._opinions(owner), self._messages[owner]
        for axis in reversed(range(len(nodes))):
            message = table
            for opinion in opinions[:axis]:
                message = opinion @ message.reshape(len(opinion), -1)
            logs = np.log(message / (message.max() or 1) + LEAST**2)
            self._beliefs[nodes[axis]] += logs - messages[axis]
            messages[axis], table = logs, table @ opinions[axis]
