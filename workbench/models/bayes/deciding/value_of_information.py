"""What it would be worth to observe each node before a decision."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from workbench.core.blocks import Listing, Value
from workbench.core.chart import Axis
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.result import OUTPUT, Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _, listed
from workbench.models.bayes.asking.questions import falling, ranking
from workbench.models.bayes.beliefs import is_report
from workbench.models.bayes.deciding.diagram import Diagram
from workbench.models.bayes.deciding.solving import TIE, Policy, Strategy, informative, solve
from workbench.models.bayes.junction import TooLarge
from workbench.models.bayes.paths import reached
from workbench.models.bayes.situation import NONE, Asked, Do, Evidence, Known, Likelihoods, Remembers, best_strategy

_DECISION = Setting(
    _("Before deciding"), _("The decision that would be told."), unset=_("The first that is open"), nodes=("decision",)
)
_NODES = Setting(_("Nodes"), _("Those that could be observed. With none chosen, all are valued."), nodes=("chance",))


@method("value-of-information", _("Value of information"), _("What is worth finding out first?"), purpose="look")
def value_of_information(
    network: Asked,
    *,
    decision: Annotated[str | None, _DECISION] = None,
    nodes: Annotated[Sequence[str], _NODES] = (),
    evidence: Evidence = NONE,
    do: Do = NONE,
    likelihoods: Likelihoods = NONE,
    remembers: Remembers = True,
) -> Result:
    """Solves the diagram again with each node known before the decision, and gives the gain in expected utility.

    That is the most that it could be worth paying to observe the node, if utilities are money.

    When: before paying for a test, a survey or a forecast.

    Reading: do not pay more than the gain. A gain of 0 means that no outcome would change the choice.

    Source: Howard, Information Value Theory (1966).
    """
    if not {"decision", "utility"} <= {node.kind for node in network.nodes}:
        raise Refusal(_("Information has a value only in a diagram with a decision and a utility."))
    strategy = best_strategy(network, Known(evidence, do, likelihoods, remembers)).require_proof()
    diagram, structure, base = strategy.diagram, strategy.diagram.structure, strategy.value
    told = _told(diagram, None if decision is None else structure.places[network.flat.node(decision).id])
    candidates = _observable(diagram, told, [structure.places[network.flat.node(name).id] for name in nodes])
    label = structure.nodes[told].label
    if not candidates:
        verdict = _("Nothing more can be observed before “{decision}”: every node is known by then, or comes after it.")
        return Result(verdict.format(decision=label), (Value("expected_utility", _("Expected utility"), base),))
    gains, promising = [], informative(strategy)
    for at, node in enumerate(candidates):
        report_progress(at / len(candidates))
        gains.append(_gain(strategy, node, told) if node in promising else 0.0)
    ranks = falling(gains)
    values, ranked = np.array(gains)[ranks], [structure.nodes[candidates[at]] for at in ranks]
    warnings, valued = diagram.doubts(), ~np.isnan(values)
    if not valued.all():
        message = _("Knowing {nodes} would make the diagram too large to solve exactly.")
        warnings.append(message.format(nodes=listed(f"“{node.label}”" for node in ranked[valued.sum() :])))
    if not valued.any():
        raise Refusal(warnings[-1])
    if values[0] > 0:
        verdict = _(
            "Knowing “{node}” before deciding “{decision}” is worth most: {gain}. "
            "It raises the expected utility from {before} to {after}."
        )
    else:
        verdict = _(
            "None of the nodes valued is worth observing before “{decision}”: none would lead to better choices."
        )
    figures = {"gain": values[0], "before": base, "after": base + values[0]}
    headings = {"node": _("Node"), "value": _("Worth"), "expected_utility": _("Expected utility if it is known")}
    table = Table({"node": [node.name for node in ranked], "value": values, "expected_utility": base + values})
    title = _("Worth of knowing each node before “{decision}”").format(decision=label)
    blocks = (
        Value("decision", _("Decision"), structure.nodes[told].name, prominence="data"),
        Value("expected_utility", _("Expected utility as things stand"), base),
        ranking(title, Axis(_("Gain in expected utility")), [node.label for node in ranked], values[valued]),
        Listing(
            OUTPUT, _("Nodes"), table, headings, note=_("Each node is valued alone, so the figures do not add up.")
        ),
    )
    words = {name: format_number(figure) for name, figure in figures.items()}
    return Result(verdict.format(node=ranked[0].label, decision=label, **words), blocks, tuple(warnings))


def _told(diagram: Diagram, decision: int | None) -> int:
    if not diagram.open:
        raise Refusal(_("Every decision has been made, so information can change nothing. Withdraw a choice."))
    if decision is not None and decision not in diagram.open:
        message = _("{decision} has been decided. Withdraw that choice, or ask about another decision.")
        raise Refusal(message.format(decision=diagram.structure.labels([decision])), setting="decision")
    return diagram.open[0] if decision is None else decision


def _observable(diagram: Diagram, decision: int, chosen: list[int]) -> list[int]:
    structure = diagram.structure
    later = structure.order[structure.order.index(decision) :] if diagram.remembers else [decision]
    after, known = reached(structure.children, later), diagram.known_at(decision) | diagram.fixed.keys()
    if late := [node for node in chosen if node in after and node not in known]:
        message = _("{nodes} can be known only after {decision} is decided.")
        raise Refusal(
            message.format(nodes=structure.labels(late), decision=structure.labels([decision])), setting="nodes"
        )
    chances = (at for at, node in enumerate(structure.nodes) if node.kind == "chance" and not is_report(node))
    return chosen or [node for node in chances if node not in after and node not in known]


def _heeds(policy: Policy, node: int) -> bool:
    return node in policy.parents and bool(np.diff(policy.table, axis=policy.parents.index(node)).any())


def _gain(strategy: Strategy, node: int, decision: int) -> float:
    diagram = strategy.diagram
    if node in diagram.fixed or node in diagram.known_at(decision):
        return 0.0
    try:
        informed = solve(dataclasses.replace(diagram, told=(node, decision))).require_proof()
        if not any(_heeds(policy, node) for policy in informed.policies.values()):
            return 0.0
        gain = informed.value - strategy.value
    except TooLarge:
        return math.nan
    return gain if gain > TIE * sum(abs(worth) for worth in strategy.parts.values()) else 0.0
