"""The most probable explanation: the likeliest combination of states of everything that is not known."""

import math
import sys

import numpy as np

from workbench.core.blocks import PERCENT, Listing, Value
from workbench.core.method import method
from workbench.core.numbers import format_percent
from workbench.core.result import OUTPUT, Result
from workbench.core.table import Table
from workbench.core.words import _, listed, ngettext
from workbench.models.bayes.asking.questions import ROUNDING, falling, is_known
from workbench.models.bayes.beliefs import beliefs
from workbench.models.bayes.elimination.explanation import Explanation, best_explanation
from workbench.models.bayes.nodes import state_name
from workbench.models.bayes.situation import NONE, Asked, Do, Evidence, Likelihoods, Remembers, Situation, situation

MOST_NAMED = 5


@method("explain", _("Most probable explanation"), _("What most likely happened?"), purpose="look")
def explain(
    network: Asked,
    *,
    evidence: Evidence = NONE,
    do: Do = NONE,
    likelihoods: Likelihoods = NONE,
    remembers: Remembers = True,
) -> Result:
    """Finds the likeliest combination of states for all the nodes that are neither observed nor set.

    It is the best story as a whole, so a node's state in it need not be that node's likeliest state.

    When: when you want one consistent diagnosis rather than a probability for each node.

    Reading: the probability is that of the whole story given the findings, so it is small in a large network.

    Source: Pearl, Probabilistic Reasoning in Intelligent Systems (1988).
    """
    now = situation(network, evidence, do, likelihoods, remembers)
    found = best_explanation(now.tree, now.seen, now.done)
    probabilities, log_evidence = beliefs(now.tree, now.seen, now.done)
    log_probability = min(found.log_probability - log_evidence, 0.0)
    probability = math.exp(log_probability) if log_probability > math.log(sys.float_info.min) else None
    cells = np.add(now.tree.starts[: now.size], found.states[: now.size])
    alone = probabilities[cells]
    values = (
        Value("probability", _("Probability of this explanation"), probability, PERCENT),
        Value(
            "log_probability",
            _("Natural logarithm of its probability"),
            log_probability,
            prominence="data" if probability else "main",
        ),
    )
    is_outvoted = alone < np.maximum.reduceat(probabilities, now.tree.starts[:-1])[: now.size] - ROUNDING
    warnings = (_("At least one other explanation is just as probable."),) if found.is_tied else ()
    blocks = (*values, _listing(now, found, alone, is_outvoted))
    return Result(_verdict(now, found, probability, int(is_outvoted.sum())), blocks, warnings)


def _listing(now: Situation, found: Explanation, alone: np.ndarray, is_outvoted: np.ndarray) -> Listing:
    bases = dict.fromkeys(now.seen, _("observed")) | dict.fromkeys(now.done, _("set"))
    columns = {
        "node": [node.name for node in now.nodes],
        "state": [node.states[state] for node, state in zip(now.nodes, found.states, strict=False)],
        "probability": alone,
        "basis": [bases.get(node) or _("inferred") for node in range(now.size)],
    }
    return Listing(
        OUTPUT,
        _("The explanation"),
        Table(columns),
        {"node": _("Node"), "state": _("State"), "probability": _("Probability by itself"), "basis": _("Basis")},
        {"probability": PERCENT},
        tuple((int(row), 1) for row in np.flatnonzero(is_outvoted)),
        _("A marked state fits the whole best, though it is not its node's likeliest.") if is_outvoted.any() else "",
    )


def _verdict(now: Situation, found: Explanation, probability: float | None, outvoted: int) -> str:
    unknown = [node for node in range(now.size) if not is_known(now, node)]
    if not unknown:
        return _("Every node is observed or set, so nothing is left to explain.")
    if len(unknown) > MOST_NAMED:
        unknown = _most_surprising_first(now, found, unknown)
    states = listed((state_name(now.nodes[node], found.states[node]) for node in unknown), MOST_NAMED)
    parts = [_("The most probable explanation is {states}.").format(states=states)]
    if probability:
        parts.append(_("Taken as a whole, its probability is {share}.").format(share=format_percent(probability)))
    if outvoted:
        template = ngettext(
            "For {count} node, another state is likelier by itself.",
            "For {count} nodes, another state is likelier by itself.",
            outvoted,
        )
        parts.append(template.format(count=outvoted))
    return " ".join(parts)


def _most_surprising_first(now: Situation, found: Explanation, nodes: list[int]) -> list[int]:
    """The states that their own tables make least likely are the ones that do the explaining."""
    families = ((node, [*now.tree.parents[node], node]) for node in nodes)
    chances = [now.nodes[node].table[*(found.states[member] for member in family)] for node, family in families]
    return [nodes[at] for at in falling(np.negative(chances))]
