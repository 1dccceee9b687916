"""Exact inference on a junction tree, with nodes and states given by number."""

import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.progress import report_progress
from workbench.core.words import _
from workbench.models.bayes.nodes import Node

MEMORY_LIMIT = 2 * 2**30
MOST_CELLS = MEMORY_LIMIT // 8
MOST_NODES = 20_000
# Up to this size, running a tree is quicker than looking for a better one.
SMALL_TREE = 2_000_000
# Seeking one more order takes about as long as running this many cells for each node.
CELLS_PER_SEARCH = 300
MOST_SEARCHES = 12
# No luck in the search brings a tree this large within the limit.
HOPELESS = 10_000 * MOST_CELLS
# No cell exceeds 1, so underflow costs P(evidence) at most 1e-308 a cell: nothing, while it is above e^-570.
SAFE_LOG_PROBABILITY = -570

States = Mapping[int, int]


class TooLarge(Refusal):
    """The cliques would not fit in MEMORY_LIMIT."""


class _Run(NamedTuple):
    """One tree, planned for the tables in `used` with the nodes in `fixed` sliced out."""

    fixed: np.ndarray
    used: np.ndarray
    order: np.ndarray
    plan: tuple[np.ndarray, np.ndarray]
    cliques: int
    cells: float


class JunctionTree:
    """Keeps a network's tables and a good order of elimination. Each question plans the cliques that the order
    gives without the observed nodes, and works in memory of its own, so threads can share the tree.
    """

    def __init__(self, nodes: Sequence[Node], parents: Sequence[Sequence[int]]) -> None:
        if len(nodes) > MOST_NODES:
            raise TooLarge(_("A network can have at most {limit} nodes.").format(limit=MOST_NODES))
        from workbench.models.bayes import _kernels, _planning_kernels

        self._kernels, self._planning = _kernels, _planning_kernels
        self.nodes, self.parents = nodes, parents
        self.sizes = np.array([len(node.states) for node in nodes], np.int64)
        self._state_starts = starts_of(self.sizes)
        self.starts: list[int] = self._state_starts.tolist()
        self._net = (
            self.sizes,
            starts_of([len(own) + 1 for own in parents]),
            np.array([member for node, own in enumerate(parents) for member in (*own, node)], np.int64),
            starts_of([node.table.size for node in nodes]),
            np.concatenate([node.table.ravel() for node in nodes]),
        )
        self._only_states = {place: 0 for place, node in enumerate(nodes) if len(node.states) == 1}
        self._certain = np.where(self.sizes == 1, 0, -1)
        self._all = np.ones(len(nodes), np.bool_)
        whole = self._search(self._certain, self._all)
        self._order, self.cells = whole.order, whole.cells

    def solve(self, seen: States, done: States, wanted: Iterable[int] | None = None) -> tuple[np.ndarray, float]:
        """The probabilities of all states end to end, and log P(seen), once the nodes in `done` are set.

        Only the `wanted` nodes (by default, all) are sure to be filled in, and none if the findings are impossible.
        """
        (fixed, used), marginals = self._given(seen, done), np.zeros(self.starts[-1])
        for node, state in {**self._only_states, **seen, **done}.items():
            marginals[self.starts[node] + state] = 1.0
        whole, log_probability = self._plan(fixed, used, self._order), 0.0
        for run in self._smaller_runs(whole, seen, wanted) if whole.cells > SMALL_TREE else [whole]:
            log_probability = self._propagate(run, marginals)[0]
            if log_probability == -math.inf:
                break
        return marginals, min(log_probability, 0.0) if seen else 0.0

    def families(self, seen: States, done: States, wanted: Sequence[int]) -> list[np.ndarray] | None:
        """P(parents, node | seen) for each of `wanted`, none of which is set. None if the findings are impossible."""
        run = self._run_for(seen, done, wanted)
        log_probability, cells = self._propagate(run, np.zeros(self.starts[-1]))
        return None if log_probability == -math.inf else [self._family(run, cells, node) for node in wanted]

    def joint(self, seen: States, done: States, nodes: Sequence[int]) -> np.ndarray | None:
        """P(nodes | seen), with an axis for each: the family of one more child of theirs, which has a single state."""
        wider, count = copy.copy(self), math.prod(self.sizes[list(nodes)].tolist())
        _sizes, family_starts, _families, table_starts, _tables = self._net
        family = [*nodes, len(self.sizes)]
        more: Any = [1], [family_starts[-1] + len(family)], family, [table_starts[-1] + count], np.ones(count)
        vars(wider).pop("_net_in_logs", None)
        vars(wider)["_net"] = tuple(np.append(part, more[at]) for at, part in enumerate(self._net))
        wider.sizes, wider.parents = wider._net[0], [*self.parents, nodes]
        wider._certain, wider._all = np.append(self._certain, 0), np.append(self._all, True)
        found = wider.families(seen, done, [len(self.sizes)])
        return found[0][..., 0] if found else None

    def elimination_order(self, seen: States, done: States) -> list[int]:
        """Of all the nodes whose states are open."""
        _require_room(run := self._run_for(seen, done, range(len(self.sizes))))
        return list(run.order[run.fixed[run.order] < 0].tolist())

    @cached_property
    def prior(self) -> np.ndarray:
        return self.solve({}, {})[0]

    @cached_property
    def _net_in_logs(self) -> tuple[np.ndarray, ...]:
        with np.errstate(divide="ignore"):
            return (*self._net[:-1], np.log(self._net[-1]))

    def _given(self, seen: States, done: States) -> tuple[np.ndarray, np.ndarray]:
        """Each node's state or −1, and whether its table takes part."""
        fixed, used = self._certain.copy(), self._all.copy()
        for node, state in seen.items():
            fixed[node] = state
        for node, state in done.items():
            fixed[node], used[node] = state, False
        return fixed, used

    def _run_for(self, seen: States, done: States, wanted: Iterable[int]) -> _Run:
        """One tree, for the ancestors of the findings and of `wanted`."""
        fixed, used = self._given(seen, done)
        run = self._plan(fixed, self._ancestors([*seen, *wanted], used), self._order)
        if run.cells > 4 * CELLS_PER_SEARCH * len(self.sizes):
            return min(run, self._search(fixed, run.used), key=lambda run: run.cells)
        return run

    def _family(self, run: _Run, cells: np.ndarray, node: int) -> np.ndarray:
        """Read from the clique that took in the node's table, once that holds its posterior."""
        (scopes, tree), rows, family = run.plan, self._planning, [*self.parents[node], node]
        whole, states = np.zeros(self.sizes[family]), run.fixed[family].tolist()
        posterior = 1.0
        if (home := int(tree[rows.HOME, node])) >= 0:
            report_progress()
            axes = [home, *scopes[len(self.sizes) + home, : tree[rows.WIDTH, len(self.sizes) + home]].tolist()]
            clique = cells[tree[rows.START, home] :][: self.sizes[home] * tree[rows.SEPARATOR, home]]
            free = [axes.index(member) for member, state in zip(family, states, strict=True) if state < 0]
            posterior = np.einsum(clique.reshape(self.sizes[axes]), range(len(axes)), free)
        whole[tuple(slice(None) if state < 0 else state for state in states)] = posterior
        return whole

    def _plan(self, fixed: np.ndarray, used: np.ndarray, order: np.ndarray) -> _Run:
        return _Run(fixed, used, order, *self._planning.plan_cliques(self._net, fixed, used, order))

    def _search(self, fixed: np.ndarray, used: np.ndarray) -> _Run:
        """The best of a few greedy orders. The larger the tree, the more are worth trying."""
        runs: list[_Run] = []
        count = len(self.sizes)
        while not runs or len(runs) < min(MOST_SEARCHES, runs[0].cells / (CELLS_PER_SEARCH * count)):
            report_progress()
            jitter = np.random.default_rng(len(runs)).uniform(1, 1.5, count) if runs else np.ones(count)
            order = self._planning.elimination_order(self._net, fixed, used, jitter, len(runs) % 2)
            runs = sorted([*runs, self._plan(fixed, used, order)], key=lambda run: run.cells)
            if runs[0].cells > HOPELESS:
                break
        return runs[0]

    def _smaller_runs(self, whole: _Run, seen: States, wanted: Iterable[int] | None) -> list[_Run]:
        """A node's answer needs only its ancestors and those of the findings, and such a part can be far smaller."""
        targets = list(range(len(self.nodes)) if wanted is None else wanted)
        needed = self._ancestors([*seen, *targets], whole.used)
        whole = min(whole, self._search(whole.fixed, needed), key=lambda run: run.cells)
        observed = self._ancestors(seen, whole.used)
        covered = {parent for node in np.flatnonzero(needed).tolist() for parent in self.parents[node]}
        leaves = [node for node in targets if needed[node] and not observed[node] and node not in covered]
        parts: list[_Run] = []
        budget = whole.cells if whole.cells <= MOST_CELLS else math.inf
        for leaf in leaves if whole.cells > SMALL_TREE else ():
            self._add_part(parts, self._search(whole.fixed, observed | self._ancestors([leaf], needed)))
            if parts[-1].cells > MOST_CELLS or sum(part.cells for part in parts) > budget:
                return [whole]
        return parts or [whole]

    def _add_part(self, parts: list[_Run], part: _Run) -> None:
        """Large parts are often large for the same reason, and then cost less together than apart."""
        for at, other in enumerate(parts if part.cells > SMALL_TREE / 4 else ()):
            if other.cells > SMALL_TREE / 4:
                both = self._search(part.fixed, part.used | other.used)
                if both.cells < min(part.cells + other.cells, MOST_CELLS):
                    parts[at] = both
                    return
        parts.append(part)

    def _ancestors(self, nodes: Iterable[int], used: np.ndarray) -> np.ndarray:
        """Marks the nodes and their ancestors, stopping short of those whose tables are not used."""
        found, pending = np.zeros_like(used), list(nodes)
        while pending:
            node = pending.pop()
            if used[node] and not found[node]:
                found[node] = True
                pending += self.parents[node]
        return found

    def _propagate(self, run: _Run, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        _require_room(run)
        cells = np.empty(int(run.cells))
        log_probability = self._collect(run, cells, in_logs=False)
        if in_logs := log_probability < SAFE_LOG_PROBABILITY:
            log_probability = self._collect(run, cells, in_logs=True)
        place = 0
        while place < run.cliques and log_probability > -math.inf:
            report_progress()
            place = self._kernels.distribute(
                self.sizes, run.plan, cells, in_logs, place, run.cliques, marginals, self._state_starts
            )
        return log_probability, cells

    def _collect(self, run: _Run, cells: np.ndarray, in_logs: bool) -> float:
        net = self._net_in_logs if in_logs else self._net
        left, log_probability = run.cliques, 0.0
        while True:
            left, part = self._kernels.collect(net, run.fixed, run.used, run.plan, cells, in_logs, left)
            log_probability += float(part)
            if not left:
                return log_probability
            report_progress()


def _require_room(run: _Run) -> None:
    if run.cells > MOST_CELLS:
        message = _(
            "The network is too densely connected: an exact answer would need more than {limit} GB of memory. "
            "Remove some arrows, merge some states, or observe more nodes."
        )
        raise TooLarge(message.format(limit=MEMORY_LIMIT // 2**30))


def starts_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths)], dtype=np.int64)
