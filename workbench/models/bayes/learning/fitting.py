"""Updates a network's tables from cases: by counting, and by EM where the cases have gaps."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.formula import Formula
from workbench.core.progress import report_progress
from workbench.core.words import _
from workbench.models.bayes.learning.case_tree import Batch, CaseTree
from workbench.models.bayes.learning.matching import Cases
from workbench.models.bayes.learning.meanings import UNKNOWN
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node

MOST_ROUNDS = 200
# EM stops once a round gains less than this much log probability for each case.
TOLERANCE = 1e-6
# What a probability of 0 becomes, for a start, if the cases contradict it.
OPENING = 1e-9
# Fewer expected cases than this are only the trace of such an opening.
NO_CASES = 1e-6


class Fit(NamedTuple):
    """`seen` counts the cases in which a whole family is known, and `counts` adds EM's share of the others."""

    tables: np.ndarray
    seen: np.ndarray
    counts: np.ndarray
    rounds: int = 0
    has_settled: bool = True
    unanchored: tuple[int, ...] = ()


class TableLearner:
    """Each row of each table is `worth` cases, and the share `memory` of those that it was learned from before.

    Formulas, decisions and the nodes named in `keep` stay as they are.
    """

    def __init__(
        self,
        network: Network,
        worth: float,
        keep: Collection[str] = (),
        most_rounds: int = MOST_ROUNDS,
        seed: int = 0,
        memory: float = 1,
    ) -> None:
        if network.periods > 1:
            message = _("This network runs over {count} periods, and tables are learned only for a single period.")
            raise Refusal(message.format(count=network.periods))
        self.network, self.most_rounds, self.seed = network, most_rounds, seed
        self.nodes = [node for node in network.nodes if not node.is_value]
        self.decisions = [at for at, node in enumerate(self.nodes) if node.kind == "decision"]
        self.tree = CaseTree([_as_chance(node) for node in self.nodes])
        self.is_kept = [n.kind == "decision" or isinstance(n.rule, Formula) or n.name in keep for n in self.nodes]
        cells = np.diff(self.tree.table_starts)
        self.row_nodes = np.repeat(np.arange(len(cells)), cells // self.tree.sizes)
        self.row_sizes = self.tree.sizes[self.row_nodes]
        self.row_starts = np.cumsum(self.row_sizes) - self.row_sizes
        self.is_free = ~np.repeat(self.is_kept, cells)
        self.earlier = memory * self.is_free * np.concatenate([_earlier_cases(node) for node in self.tree.nodes])
        self.worth = worth + self.earlier

    def row_sums(self, cells: np.ndarray) -> np.ndarray:
        """For each cell, the sum of its row."""
        return np.repeat(np.add.reduceat(cells, self.row_starts), self.row_sizes)

    def fit(self, cases: Cases) -> Fit:
        """No case may be among the `contradictions`."""
        seen = self.tree.count(cases)
        if (batch := self._with_gaps(cases)) is None:
            return Fit(self._updated(seen, self.worth), seen, seen)
        tables, unanchored = self._start(cases, seen)
        certain = (seen + self.worth * self.tree.tables) * self.is_free
        counts, before, rounds, gain = seen, -math.inf, 0, math.inf
        while rounds < self.most_rounds and gain >= TOLERANCE * cases.size:
            report_progress()
            shares, log_likelihood = self.tree.expected_counts(batch, tables)
            if log_likelihood == -math.inf:
                tables = self._opened(tables)
                shares, log_likelihood = self.tree.expected_counts(batch, tables)
            objective = log_likelihood + float((certain * np.log(np.maximum(tables, 1e-300))).sum())
            counts, gain, before, rounds = seen + shares, objective - before, objective, rounds + 1
            tables = self._updated(counts, self.worth)
        return Fit(tables, seen, counts, rounds, gain < TOLERANCE * cases.size, unanchored)

    def ex_post(self, fit: Fit) -> Network:
        starts = self.tree.table_starts[:-1]
        learned = np.logical_or.reduceat(fit.tables != self.tree.tables, starts)
        nodes, experience = dict(self.network.by_id), fit.tables * (self.earlier + self.row_sums(fit.counts))
        for at in np.flatnonzero(learned).tolist():
            nodes[self.nodes[at].id] = self.nodes[at].changed(table=self.tree.part(fit.tables, at), rule=None)
        for at in np.flatnonzero(np.logical_or.reduceat(self.is_free & (fit.counts > NO_CASES), starts)).tolist():
            nodes[self.nodes[at].id] = nodes[self.nodes[at].id].changed(experience=self.tree.part(experience, at))
        return self.network.changed(nodes=tuple(nodes.values()))

    def log_probabilities(self, cases: Cases, *versions: np.ndarray) -> list[np.ndarray]:
        """Of each case, under each version of the tables."""
        batch = self.tree.batch(cases, imposed=self.decisions)
        return [self.tree.answers(batch, tables)[0] for tables in versions]

    def contradictions(self, cases: Cases) -> np.ndarray:
        """Marks the cases that the kept tables rule out, whatever is learned for the others."""
        if self.tree.tables[~self.is_free].all():
            return np.zeros(cases.size, bool)
        return np.asarray(np.isinf(self.log_probabilities(cases, self._opened(self.tree.tables))[0]))

    def without_unknown_choices(self, cases: Cases) -> tuple[Cases, dict[int, int]]:
        """Blanks the effects of a decision where it is unknown, since no table says how it was made. Counts those."""
        states, affected = cases.states.copy() if self.decisions else cases.states, {}
        for decision in self.decisions:
            reached = {decision}
            for node in self.tree.downwards:
                reached |= {node} if reached.intersection(self.tree.parents[node]) else set()
            lines = [line for line, node in enumerate(cases.nodes) if node in reached and node != decision]
            rows = np.flatnonzero((cases.of(decision) < 0) & (states[lines] >= 0).any(axis=0))
            if len(rows):
                states[np.ix_(np.array(lines), rows)], affected[decision] = UNKNOWN, len(rows)
        return Cases(cases.nodes, states), affected

    def _with_gaps(self, cases: Cases) -> Batch | None:
        """The cases that counting cannot finish. A gap with nothing known below it hides nothing."""
        causes = {parent for node in cases.nodes for parent in self.tree.parents[node]}
        if causes.issubset(cases.nodes):
            if cases.states.min(initial=0) >= 0:
                return None
            lines = [line for line, node in enumerate(cases.nodes) if node in causes]
            cases = cases.take(np.flatnonzero((cases.states[lines] < 0).any(axis=0)))
        return self.tree.batch(cases, imposed=self.decisions) if cases.size else None

    def _start(self, cases: Cases, seen: np.ndarray) -> tuple[np.ndarray, tuple[int, ...]]:
        """EM cannot tell apart the states of a node that is never seen and makes no difference, so they are nudged."""
        tree, tables, random = (
            self.tree,
            self._updated(seen, np.maximum(self.worth, 1)),
            np.random.default_rng(self.seed),
        )
        observed = [node for node, states in zip(cases.nodes, cases.states, strict=True) if states.max() >= 0]
        matters, unanchored = np.flatnonzero(tree.lineage(observed, self.decisions)).tolist(), []
        for node in (node for node in matters if node not in observed and tree.sizes[node] > 1):
            children = [at for at in matters if node in tree.parents[at]]
            spreads = (np.ptp(tree.nodes[at].table, axis=tree.parents[at].index(node)) for at in children)
            if not all(self.is_kept[at] for at in children) and not any(spread.any() for spread in spreads):
                unanchored.append(node)
                for part in (tree.part(tables, child) for child in children if not self.is_kept[child]):
                    part *= np.exp(random.normal(size=part.shape))
        return tables / self.row_sums(tables), tuple(unanchored)

    def _updated(self, counts: np.ndarray, worth: np.ndarray) -> np.ndarray:
        prior, cases = self.tree.tables, self.row_sums(counts)
        is_learned = self.is_free & (cases > NO_CASES)
        return np.asarray(np.divide(worth * prior + counts, worth + cases, out=prior.copy(), where=is_learned))

    def _opened(self, tables: np.ndarray) -> np.ndarray:
        opened = np.where(self.is_free & (tables == 0), OPENING, tables)
        return np.asarray(opened / self.row_sums(opened))


def _earlier_cases(node: Node) -> np.ndarray:
    """For each cell, the cases that its row was learned from. None count for a row that has been edited since."""
    if node.experience is None or node.experience.shape != node.table.shape:
        return np.zeros(node.table.size)
    cases = node.experience.sum(axis=-1, keepdims=True)
    is_intact = np.isclose(node.experience, cases * node.table, rtol=1e-9).all(axis=-1, keepdims=True)
    return np.repeat(cases * is_intact, len(node.states))


def _as_chance(node: Node) -> Node:
    """A decision's table is only a placeholder: its state is imposed."""
    if node.kind == "chance":
        return node
    return node.changed(kind="chance", parents=(), table=np.full(len(node.states), 1 / len(node.states)), later=None)
