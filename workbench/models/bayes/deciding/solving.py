"""Finds the best policy of each decision, from the last back to the first, on only the information that it needs."""

import dataclasses
import itertools
import math
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.words import _
from workbench.models.bayes.beliefs import beliefs
from workbench.models.bayes.deciding.diagram import Diagram
from workbench.models.bayes.elimination.expectation import expectation
from workbench.models.bayes.elimination.factors import Factor
from workbench.models.bayes.junction import JunctionTree, States, TooLarge
from workbench.models.bayes.nodes import Node
from workbench.models.bayes.paths import Arcs, ball_visits, reached, requisite, reversed_arcs

LARGEST_POLICY = 2**22
# Where decisions forget, policies are tried in turn while their count times the diagram's nodes is within this.
SEARCH_EFFORT = 10_000
MOST_ROUNDS = 20
# Expected utilities that differ by less than this share are rounding error apart.
TIE = 1e-12


class Policy(NamedTuple):
    """`table` has an axis for each parent, then the chance of each option: 1 for the best, or even if none matters."""

    parents: tuple[int, ...]
    table: np.ndarray


Policies = dict[int, Policy]


@dataclasses.dataclass(frozen=True)
class Strategy:
    """`policies` are in the order in which they were found. The first `settled` are best whatever the rest are.

    If it is not `proven`, no one policy can be bettered alone, though several together might be.
    """

    diagram: Diagram
    policies: Policies
    settled: int
    proven: bool = True

    @cached_property
    def nodes(self) -> list[Node]:
        """The diagram's nodes, with each decision as a chance node that follows its policy, if it is still open."""
        structure, nodes = self.diagram.structure, list(self.diagram.structure.nodes)
        for at in structure.order:
            parents, table = self.policies.get(at) or _indifferent(structure.sizes[at])
            nodes[at] = nodes[at].changed(kind="chance", parents=[nodes[p].id for p in parents], table=table, rule=None)
        return nodes

    @cached_property
    def tree(self) -> JunctionTree:
        """Of the nodes, followed by a gauge for each utility."""
        structure = self.diagram.structure
        nodes = [*self.nodes, *(gauge for gauge, _scale in structure.gauges)]
        return JunctionTree(nodes, [structure.parents_of(node) for node in nodes])

    @cached_property
    def value(self) -> float:
        return self.total(self.parts)

    @cached_property
    def parts(self) -> dict[str, float]:
        return self.parts_given(self.diagram.seen)

    def parts_given(self, seen: States) -> dict[str, float]:
        """The `utilities` of these same policies, in the cases where `seen` holds."""
        gauges = range(len(self.nodes), len(self.tree.nodes))
        return self.utilities(beliefs(self.tree, seen, self.diagram.done, gauges).probabilities)

    def total(self, utilities: dict[str, float]) -> float:
        return _net_sum([utilities[id] for id in self.diagram.structure.final])

    def utilities(self, probabilities: np.ndarray) -> dict[str, float]:
        """The expected value of each utility and total, by id, from the probabilities that `tree` gave."""
        structure, readings = self.diagram.structure, probabilities[self.tree.starts[len(self.nodes)] :].reshape(-1, 3)
        pairs = zip(structure.gauges, readings[:, :2].tolist(), strict=True)
        return structure.with_totals({node.id: scale * _net_sum([up, -down]) for (node, scale), (up, down) in pairs})

    def settled_before(self, decision: int) -> Policies:
        """The policies that stay best whatever is done with this decision."""
        found = list(self.policies)[: self.settled] if decision in self.policies else []
        return {node: self.policies[node] for node in itertools.takewhile(lambda node: node != decision, found)}

    def cases(self, decision: int) -> np.ndarray:
        """The probability of each case that the decision's policy tells apart."""
        diagram, kept = self.diagram, self.policies[decision].parents
        needed = reached(_graph(diagram, self.policies), [*kept, *diagram.seen])
        weights = expectation(_chances(diagram, self.policies, needed), [], kept, diagram.structure.sizes)[0]
        return np.asarray(weights / weights.sum())

    def require_proof(self) -> "Strategy":
        if not self.proven:
            message = _(
                "With decisions that forget, this diagram has too many policies to find the best for certain. "
                "Let decisions remember, or draw arrows to each from what it knows."
            )
            raise TooLarge(message, setting="remembers")
        return self


def _net_sum(terms: Collection[float]) -> float:
    """Their sum, or zero if only rounding error is left of it."""
    total = math.fsum(terms)
    return total if abs(total) > 1e-14 * sum(map(abs, terms)) else 0.0


def solve(diagram: Diagram, settled: Policies | None = None) -> Strategy:
    diagram.require_findings_first()
    policies = _settle(diagram, settled or {})
    best = _search(diagram, policies, SEARCH_EFFORT // len(diagram.structure.nodes))
    return Strategy(diagram, (best or _climb(diagram, policies)).policies, len(policies), best is not None)


def option_value(strategy: Strategy, decision: int, option: int) -> float:
    """The expected utility of that choice whatever is observed, with the other decisions at their best."""
    diagram = strategy.diagram
    if diagram.cut.get(decision) == option:
        return strategy.value
    if decision in diagram.done and diagram.findings_after([decision]):
        return math.nan
    try:
        return solve(diagram.setting({decision: option}), strategy.settled_before(decision)).require_proof().value
    except Refusal:
        return math.nan


def informative(strategy: Strategy) -> set[int]:
    """The nodes that could change a policy if they were known. The arrows alone rule out the others."""
    diagram, found, later = strategy.diagram, set[int](), Policies()
    if not diagram.remembers:
        return set(range(len(diagram.structure.nodes)))
    for decision, policy in strategy.policies.items():
        parents, children, payoffs, known = _bearings(diagram, later, decision)
        paying = (node for payoff in payoffs for node in payoff.nodes)
        found.update(node for node, _from_child in ball_visits(parents, children, paying, known, known))
        later[decision] = policy
    return found


class _Question(NamedTuple):
    """What one decision's choice rests on: the payoffs that it reaches, these nodes' tables, and what it knows."""

    decision: int
    payoffs: list[Factor]
    tables: set[int]
    parents: tuple[int, ...]


def _graph(diagram: Diagram, policies: Policies) -> list[tuple[int, ...]]:
    parents = list(diagram.parents)
    for decision in diagram.open:
        if decision in policies:
            parents[decision] = policies[decision].parents
        elif diagram.remembers:
            parents[decision] = ()
    return parents


def _bearings(diagram: Diagram, policies: Policies, decision: int) -> tuple[Arcs, Arcs, list[Factor], set[int]]:
    """The parents and children of the nodes as the decision is made, the payoffs that it reaches, and what is known."""
    parents = _graph(diagram, policies)
    parents[decision] = ()
    children = reversed_arcs(parents)
    effects = reached(children, [decision])
    payoffs = [payoff for payoff in diagram.payoffs if not effects.isdisjoint(payoff.nodes)]
    return parents, children, payoffs, {decision, *diagram.known_at(decision), *diagram.fixed}


def _question(diagram: Diagram, policies: Policies, decision: int) -> _Question:
    parents, children, payoffs, known = _bearings(diagram, policies, decision)
    tables, needed = requisite(parents, children, (node for payoff in payoffs for node in payoff.nodes), known)
    return _Question(decision, payoffs, tables, tuple(sorted(needed - {decision, *diagram.fixed})))


def _chances(diagram: Diagram, policies: Policies, nodes: Iterable[int]) -> list[Factor]:
    tables = (
        (node, policies.get(node) or (diagram.parents[node], diagram.structure.nodes[node].table))
        for node in nodes
        if node not in diagram.cut
    )
    return [Factor.of((*parents, node), table, diagram.fixed) for node, (parents, table) in tables]


def _indifferent(size: int) -> Policy:
    return Policy((), np.full(size, 1 / size))


def _best_policy(diagram: Diagram, policies: Policies, question: _Question) -> Policy:
    (decision, payoffs, tables, parents), structure = question, diagram.structure
    size = structure.sizes[decision]
    if not payoffs:
        return _indifferent(size)
    if size * math.prod(structure.sizes[node] for node in parents) > LARGEST_POLICY:
        message = _(
            "The best choice of {decision} depends on {count} nodes, whose cases are too many to solve exactly. "
            "Let it observe fewer, or take fewer periods."
        )
        raise TooLarge(message.format(decision=structure.labels([decision]), count=format_number(len(parents))))
    worth = expectation(_chances(diagram, policies, tables), payoffs, (*parents, decision), structure.sizes)[1]
    best = worth.max(axis=-1, keepdims=True)
    return Policy(parents, np.eye(size)[(worth >= best - TIE * np.abs(best)).argmax(axis=-1)])


def _settle(diagram: Diagram, policies: Policies) -> Policies:
    """Adds each policy that rests on no unknown one. If decisions remember, the last open one always does."""
    policies = dict(policies)
    while unsolved := [decision for decision in reversed(diagram.open) if decision not in policies]:
        questions = (_question(diagram, policies, decision) for decision in unsolved)
        if not (ready := next((question for question in questions if question.tables.isdisjoint(unsolved)), None)):
            break
        policies[ready.decision] = _best_policy(diagram, policies, ready)
    return policies


def _search(diagram: Diagram, policies: Policies, effort: int) -> Strategy | None:
    """Tries every policy of the simplest decision that is left, and solves the rest for each. None if too many."""
    questions = [_question(diagram, policies, decision) for decision in diagram.open if decision not in policies]
    if not questions:
        return Strategy(diagram, policies, 0)
    sizes = diagram.structure.sizes
    counts = [sizes[q.decision] ** min(math.prod(sizes[node] for node in q.parents), 64) for q in questions]
    question, best = questions[counts.index(count := min(counts))], None
    if count > effort:
        return None
    for policy in _every_policy(question, sizes):
        if not (found := _search(diagram, _settle(diagram, policies | {question.decision: policy}), effort // count)):
            return None
        if best is None or found.value > best.value + TIE * abs(best.value):
            best = found
    return best


def _every_policy(question: _Question, sizes: list[int]) -> Iterator[Policy]:
    shape, size = [sizes[node] for node in question.parents], sizes[question.decision]
    for choices in itertools.product(range(size), repeat=math.prod(shape)):
        yield Policy(question.parents, np.eye(size)[np.reshape(choices, shape)])


def _climb(diagram: Diagram, settled: Policies) -> Strategy:
    """Betters one policy at a time, from choices made at random, until that gains nothing."""
    unsolved = [decision for decision in reversed(diagram.open) if decision not in settled]
    policies = settled | {decision: _indifferent(diagram.structure.sizes[decision]) for decision in unsolved}
    last = -math.inf
    for _round in range(MOST_ROUNDS):
        for decision in unsolved:
            policies[decision] = _best_policy(diagram, policies, _question(diagram, policies, decision))
        if (found := Strategy(diagram, policies, 0)).value <= last + TIE * abs(found.value):
            break
        last = found.value
    return found
