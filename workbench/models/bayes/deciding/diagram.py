"""An influence diagram by numbers: what is known, the order of its decisions, and what its utilities add up to."""

import dataclasses
import graphlib
import heapq
import itertools
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.words import _, listed
from workbench.models.bayes.elimination.factors import Factor
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node
from workbench.models.bayes.paths import reached, reversed_arcs


class Structure:
    """Numbers the nodes that have states, in the order of a flat network. `values` are its utilities and totals."""

    def __init__(self, network: Network) -> None:
        self.nodes = tuple(
            node.changed(later=None, timing="each") if node.later or node.timing != "each" else node
            for node in network.nodes
            if node.states
        )
        if not self.nodes:
            raise Refusal(_("The diagram has only utilities so far. Add a decision or a chance node."))
        self.places = {node.id: place for place, node in enumerate(self.nodes)}
        self.sizes = [len(node.states) for node in self.nodes]
        self.parents = [self.parents_of(node) for node in self.nodes]
        self.children = reversed_arcs(self.parents)
        self.values = {node.id: node for node in network.nodes if node.is_value}
        self.utilities = [node for node in self.values.values() if node.kind == "utility"]
        totals = {id: node.parents for id, node in self.values.items() if node.kind == "total"}
        self._totals = [self.values[id] for id in graphlib.TopologicalSorter(totals).static_order() if id in totals]
        summed = {id for parts in totals.values() for id in parts}
        self.final = [id for id in self.values if id not in summed]

    def parents_of(self, node: Node) -> tuple[int, ...]:
        return tuple(self.places[id] for id in node.parents)

    @cached_property
    def order(self) -> list[int]:
        """The decisions as the arrows order them. Where they leave a choice, the one listed first goes first."""
        sorter, order = graphlib.TopologicalSorter(dict(enumerate(self.parents))), []
        sorter.prepare()
        ready: list[tuple[bool, int]] = []
        while sorter.is_active():
            for node in sorter.get_ready():
                heapq.heappush(ready, (self.nodes[node].kind == "decision", node))
            is_decision, node = heapq.heappop(ready)
            order += [node] * is_decision
            sorter.done(node)
        return order

    @cached_property
    def weights(self) -> dict[str, float]:
        """How much each utility counts in the sum of the `final` ones, which lead to no total."""
        weights = dict.fromkeys(self.values, 0.0) | dict.fromkeys(self.final, 1.0)
        for total in reversed(self._totals):
            for id, weight in zip(total.parents, total.table.tolist(), strict=True):
                weights[id] += weights[total.id] * weight
        return weights

    def with_totals(self, utilities: Mapping[str, float]) -> dict[str, float]:
        known = dict(utilities)
        for total in self._totals:
            known[total.id] = float(np.dot(total.table, [known[id] for id in total.parents]))
        return {id: known[id] for id in self.values}

    @cached_property
    def gauges(self) -> list[tuple[Node, float]]:
        """For each utility, a chance node and a scale: its first probability less its second is the expected share."""
        gauges = []
        for node in self.utilities:
            shares = node.table / (scale := float(np.abs(node.table).max()) or 1.0)
            table = np.stack([np.maximum(shares, 0), np.maximum(-shares, 0), 1 - np.abs(shares)], axis=-1)
            gauges.append((Node(node.name, ("gain", "loss", "neither"), node.parents, table, node.id), scale))
        return gauges

    def labels(self, nodes: Iterable[int], most: int = 12) -> str:
        return listed((f"“{self.nodes[node].label}”" for node in nodes), most)

    @cached_property
    def shared_utilities(self) -> list[str]:
        """The labels of the utilities and totals that more than one total takes in."""
        parts = sorted(id for total in self._totals for id in total.parents)
        return [self.values[id].label for id, uses in itertools.groupby(parts) if len(list(uses)) > 1]


@dataclasses.dataclass(frozen=True)
class Diagram:
    """`done` holds the interventions and the choices made. `told` is one more arrow, from a node to a decision."""

    structure: Structure
    seen: dict[int, int]
    done: dict[int, int]
    remembers: bool
    told: tuple[int, int] | None = None

    def setting(self, states: Mapping[int, int]) -> "Diagram":
        return dataclasses.replace(self, done={**self.done, **states})

    @cached_property
    def cut(self) -> dict[int, int]:
        """The nodes that no longer depend on their parents."""
        return {node: 0 for node, size in enumerate(self.structure.sizes) if size == 1} | self.done

    @cached_property
    def fixed(self) -> dict[int, int]:
        return self.cut | self.seen

    @cached_property
    def open(self) -> list[int]:
        return [decision for decision in self.structure.order if decision not in self.cut]

    @cached_property
    def parents(self) -> list[tuple[int, ...]]:
        parents = [() if node in self.cut else own for node, own in enumerate(self.structure.parents)]
        if self.told:
            parents[self.told[1]] += (self.told[0],)
        return parents

    @cached_property
    def payoffs(self) -> list[Factor]:
        structure = self.structure
        return [
            Factor.of(structure.parents_of(node), node.table * structure.weights[node.id], self.fixed)
            for node in structure.utilities
            if structure.weights[node.id] and node.table.any()
        ]

    def known_at(self, decision: int) -> set[int]:
        order = self.structure.order
        earlier = order[: order.index(decision)] if self.remembers else []
        known = {parent for node in (*earlier, decision) for parent in self.structure.parents[node]}
        if self.told and self.told[1] in (*earlier, decision):
            known.add(self.told[0])
        return known | set(earlier)

    def findings_after(self, nodes: Iterable[int]) -> list[int]:
        return sorted(self.seen.keys() & reached(reversed_arcs(self.parents), nodes))

    def require_findings_first(self) -> None:
        """A finding is known before every open decision, so it cannot be the outcome of one."""
        if late := [node for node in self.findings_after(self.open) if node not in self.cut]:
            causes = reached(self.parents, late[:1])
            message = _("“{node}” cannot be known before {decisions} is decided. Make that choice first.")
            decisions = self.structure.labels([node for node in self.open if node in causes][:1])
            raise Refusal(
                message.format(node=self.structure.nodes[late[0]].label, decisions=decisions), setting="evidence"
            )

    def doubts(self) -> list[str]:
        """What had to be assumed."""
        doubts = []
        if self.remembers and (pair := self._unordered()):
            message = _("No arrows say which of {decisions} comes first, so they are taken in that order.")
            advice = _("Draw an arrow between them to settle it.")
            doubts.append(f"{message.format(decisions=self.structure.labels(pair))} {advice}")
        if shared := self.structure.shared_utilities:
            message = _("More than one total takes in {utilities}, and each of them counts it.")
            doubts.append(message.format(utilities=listed(f"“{label}”" for label in shared)))
        return doubts

    def _unordered(self) -> tuple[int, int] | None:
        """Two decisions whose order is open, and could matter because they would know different things."""
        structure, decisions = self.structure, set(self.structure.order)
        if all(a in structure.parents[b] for a, b in itertools.pairwise(structure.order)):
            return None
        before = {node: reached(structure.parents, [node]) & decisions for node in decisions}
        known = {
            node: {parent for at in before[node] for parent in structure.parents[at]} - decisions - self.fixed.keys()
            for node in decisions
        }
        pairs = itertools.combinations(structure.order, 2)
        unordered = ((a, b) for a, b in pairs if a not in before[b] and known[a] != known[b])
        return next((pair for pair in unordered if not self.cut.keys() >= set(pair)), None)
