"""A network as a model: its inputs are findings and choices, and its outputs probabilities and expected utilities."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from workbench.core.errors import Refusal
from workbench.core.making import Making
from workbench.core.model import Input, Model, Output
from workbench.core.progress import report_progress
from workbench.core.table import Table
from workbench.core.words import _, find_name
from workbench.models.bayes.beliefs import beliefs
from workbench.models.bayes.junction import TooLarge
from workbench.models.bayes.learning.scoring import score_rows, usual_target
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node
from workbench.models.bayes.paths import reached, reversed_arcs
from workbench.models.bayes.situation import Known, best_strategy, situation

UNOBSERVED, UNDECIDED = _("unknown"), _("at its best")
_DENIALS = frozenset({"no", "false", "absent", "none", "normal", "ok", "0"})
# What an output asks for: a node's state, a utility, or with no node the whole expected utility.
_Asked = tuple[Node | None, int | None]
_Case = tuple[str, ...]


class NetworkModel(Model, Struct, frozen=True, tag="network"):
    """Without a `target`, it answers for the node at the end of the longest chain of arrows.

    Whatever it is not told stays as it is `known` on the canvas. `makings` are those of the prepared columns that
    it was learned from.
    """

    network: Network
    target: str = ""
    known: Known | None = None
    makings: dict[str, Making] = {}

    @property
    def target_node(self) -> Node:
        return self.network.flat.node(self.target) if self.target else usual_target(self.network.flat)

    @property
    def inputs(self) -> tuple[Input, ...]:
        """In a table, a node with cuts takes numbers as well as the names of its ranges."""
        known = self.known or Known()
        fixed, target = {**known.evidence, **known.do}, self.target and self.target_node.id
        nodes = self.network.flat.nodes
        choices = [at for at, node in enumerate(nodes) if node.kind == "decision" or node.name in known.do]
        places = {node.id: at for at, node in enumerate(nodes)}
        children = reversed_arcs([tuple(places[id] for id in node.parents) for node in nodes]) if choices else []
        effects = {nodes[at].name: reached(children, [at]) - {at} for at in choices}
        return tuple(
            Input(
                node.name,
                "category",
                fixed.get(node.name, _unset(node)),
                categories=node.states,
                controlled=node.name in effects,
                id=node.id,
                making=self.makings.get(node.name),
                follows=tuple(name for name in effects if at in effects[name]),
            )
            for at, node in enumerate(nodes)
            if node.states and node.id != target
        )

    @property
    def needs(self) -> tuple[str, ...]:
        return ()

    @property
    def outputs(self) -> tuple[Output, ...]:
        return tuple(self._asked())

    def answer(self, table: Table) -> Table:
        now = situation(self.network, *(self.known or Known()))
        scores = score_rows(self.network, now, table, self.target_node.name)
        return Table(scores.columns(), scores.warnings)

    def evaluate(self, values: Mapping[str, Any], outputs: Sequence[str]) -> list[np.ndarray]:
        """A case that cannot happen is refused if it is given as plain values, and has no answer if among arrays."""
        asked = {output.name: question for output, question in self._asked().items()}
        wanted = [asked.get(name) or asked[list(asked)[find_name(name, list(asked), _("output"))]] for name in outputs]
        shaped, *columns = np.broadcast_arrays(np.zeros(1), *values.values())
        cases = list(zip(*(column.ravel().tolist() for column in columns), strict=True)) or [()] * shaped.size
        answers = self._one_finding_apart(list(values), cases, wanted)
        for case in [case for case in dict.fromkeys(cases) if case not in answers]:
            report_progress()
            try:
                answers[case] = self._answers(self._told(dict(zip(values, case, strict=True))), wanted)
            except Refusal as refusal:
                if isinstance(refusal, TooLarge) or not any(map(np.ndim, values.values())):
                    raise Refusal(str(refusal)) from refusal
                answers[case] = [np.nan] * len(wanted)
        return [own.reshape(shaped.shape) for own in np.array([answers[case] for case in cases]).T]

    def _asked(self) -> dict[Output, _Asked]:
        """The last is the expected utility, or else the state of the target that is most likely to be of interest."""
        nodes = self.network.flat.nodes
        asked = [(node, at) for node in nodes for at in range(len(node.states))]
        if any(node.kind == "chance" for node in nodes):
            target = self.target_node
            telling = next((at for at, state in enumerate(target.states) if state.casefold() not in _DENIALS), 0)
            asked.sort(key=lambda pair: (pair[0].id == target.id) * (1 + (pair[1] == telling)))
        found: dict[Output, _Asked] = {_chance_of(node, at): (node, at) for node, at in asked}
        utilities = [node for node in nodes if node.is_value]
        for node in utilities if len(utilities) > 1 else ():
            found[Output(f"EU({node.name})", id=node.id)] = node, None
        return found | ({Output(_("Expected utility"), id="@utility"): (None, None)} if utilities else {})

    def _told(self, states: Mapping[str, str]) -> Known:
        """A state takes the place of whatever the canvas says of its node. A decision is set, and not observed."""
        known = self.known or Known()
        evidence, do, likelihoods = dict(known.evidence), dict(known.do), dict(known.likelihoods)
        for name, state in states.items():
            if state != _unset(node := self.network.flat.node(name)):
                evidence.pop(node.name, None)
                likelihoods.pop(node.name, None)
                (do if node.kind == "decision" or node.name in do else evidence)[node.name] = state
        return Known(evidence, do, likelihoods, known.remembers)

    def _one_finding_apart(
        self, names: list[str], cases: list[_Case], wanted: Sequence[_Asked]
    ) -> dict[_Case, list[float]]:
        """The answers of the cases that add one finding to the usual case, as those of a tornado do.

        By Bayes' theorem, one pass with and one without an outcome give its probability after each possible finding.
        """
        flat = self.network.flat
        if flat.is_diagram or len(names) <= 2 * len(wanted):
            return {}
        usual = tuple(Counter(column).most_common(1)[0][0] for column in zip(*cases, strict=True))
        try:
            known = self._told(dict(zip(names, usual, strict=True)))
            now, chances = situation(self.network, *known), self._answers(known, wanted)
        except Refusal:
            return {}
        tree, fixed = now.tree, {*known.evidence, *known.do, *known.likelihoods}
        overall, joint = beliefs(tree, now.seen, now.done).probabilities, []
        for (node, state), chance in zip(wanted, chances, strict=True):
            assert node and state is not None
            outcome = {flat.find_node(node.name): state} if chance and node.name not in known.do else {}
            joint.append(chance * beliefs(tree, now.seen | outcome, now.done).probabilities)
        with np.errstate(invalid="ignore"):
            after = np.minimum(np.array(joint) / overall, 1)
        answers = {}
        for case, apart in zip(cases, np.array(cases, object) != np.array(usual, object), strict=True):
            if apart.sum() == 1 and flat.names[place := flat.find_node(names[at := apart.argmax()])] not in fixed:
                answers[case] = after[:, tree.starts[place] + flat.nodes[place].find_state(case[at])].tolist()
        return answers

    def _answers(self, known: Known, wanted: Sequence[_Asked]) -> list[float]:
        utilities: dict[str, float] = {}
        if self.network.flat.is_diagram:
            strategy = best_strategy(self.network, known).require_proof()
            tree, seen, done = strategy.tree, strategy.diagram.seen, strategy.diagram.done
            utilities = strategy.parts | {"": strategy.value}
        else:
            now = situation(self.network, *known)
            tree, seen, done = now.tree, now.seen, now.done
        places = {node.id: at for at, node in enumerate(tree.nodes)}
        shares = beliefs(tree, seen, done, {places[node.id] for node, _at in wanted if node and node.states})
        return [
            float(shares.probabilities[tree.starts[places[node.id]] + at])
            if node and at is not None
            else utilities[node.id if node else ""]
            for node, at in wanted
        ]


def _chance_of(node: Node, state: int) -> Output:
    name, id = f"P({node.name} = {node.states[state]})", f"{node.id}={node.state_ids[state]}"
    return Output(name, percent=True, id=id, about=node.name)


def _unset(node: Node) -> str:
    """In brackets, so that it is not taken for a state that is called the same."""
    return f"({UNDECIDED if node.kind == 'decision' else UNOBSERVED})"
