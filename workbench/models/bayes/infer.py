"""How likely each state of a Bayesian network is, given what was observed and what was set."""

import bisect
import math
import sys
from typing import Annotated

import numpy as np

from workbench.core.blocks import PERCENT, Block, Listing, Value
from workbench.core.method import method
from workbench.core.numbers import format_number, format_percent
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.table import Column, Table
from workbench.core.words import _, listed, ngettext
from workbench.models.bayes.beliefs import Beliefs, beliefs, described, per_network, tree_of
from workbench.models.bayes.deciding.advice import advice
from workbench.models.bayes.deciding.solving import Strategy
from workbench.models.bayes.junction import JunctionTree, States, TooLarge
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import state_name
from workbench.models.bayes.sampling.importance import estimate
from workbench.models.bayes.situation import (
    NONE,
    Asked,
    Do,
    Evidence,
    Known,
    Likelihoods,
    Remembers,
    Situation,
    best_strategy,
    given_words,
    situation,
)

MOST_NAMED = 3
# Moves that differ by less than this are rounding error apart.
NO_CHANGE = 1e-12
SAMPLES = 50_000
LEAST_LOGARITHM = math.log(sys.float_info.min)
_PROBABILITIES = _("Probabilities")
_CHANCE, _LOG_CHANCE = _("Probability of the findings"), _("Natural logarithm of the findings' probability")
_HEADINGS = {"node": _("Node"), "state": _("State"), "probability": _("Probability"), "prior": _("With no findings")}
_HEADINGS |= {"error": _("Standard error")}
_STYLES = dict.fromkeys(("probability", "prior", "error"), PERCENT)
Samples = Annotated[
    int,
    Setting(
        _("Samples"),
        _("How many cases to draw, if the network is too large for an exact answer."),
        low=1000,
        high=10**9,
        advanced=True,
    ),
]


@method("infer", _("Bayesian inference"), _("How likely is it, given what I know?"))
def infer(
    network: Asked,
    *,
    evidence: Evidence = NONE,
    do: Do = NONE,
    likelihoods: Likelihoods = NONE,
    remembers: Remembers = True,
    samples: Samples = SAMPLES,
    seed: Seed = 0,
) -> Result:
    """Works out the probability of every state of every node and, in an influence diagram, the best policy.

    Observing a node tells you about both its causes and its effects. Setting one cuts it off from its causes.
    With both, the findings are those observed after the nodes were set. A decision that is observed or set is a
    choice made. A network too large for an exact answer is sampled, and the result says so.

    When: whenever you know something of a case and want to know what follows.

    Reading: each bar is a state's probability given the findings. A tick shows where it stood without them.

    Source: Lauritzen and Spiegelhalter, Local Computations with Probabilities on Graphical Structures (1988).
    """
    flat = network.flat
    if flat.is_diagram:
        return _decided(flat, best_strategy(flat, Known(evidence, do, likelihoods, remembers)))
    _reported, seen, done, size = now = situation(flat, evidence, do, likelihoods)
    tree = now.tree
    try:
        found = beliefs(tree, seen, done) if seen or done else Beliefs(tree.prior, 0.0)
    except TooLarge:
        return _sampled(flat, now, samples, seed)
    probabilities, prior = found.probabilities[: tree.starts[size]], _prior(flat, True)
    values, warnings = _chance_of_findings(tree, seen, done, size, found.log_evidence_probability)
    verdict = _verdict(tree, seen, done, size, probabilities, prior)
    return Result(verdict, (*values, _listing(flat, probabilities, prior)), warnings)


def _decided(flat: Network, strategy: Strategy) -> Result:
    diagram, tree, size = strategy.diagram, strategy.tree, sum(not node.is_value for node in flat.nodes)
    found = beliefs(tree, diagram.seen, diagram.done)
    said = advice(strategy, found.probabilities, given_words(diagram.structure.nodes, diagram.seen, diagram.done))
    values, warnings = _chance_of_findings(tree, diagram.seen, diagram.done, size, found.log_evidence_probability)
    listing = _listing(flat, found.probabilities[: tree.starts[size]], _prior(flat, diagram.remembers))
    return Result(said.verdict, (*said.blocks, *values, listing), (*said.warnings, *warnings))


def _sampled(flat: Network, now: Situation, samples: int, seed: int) -> Result:
    tree, (_reported, seen, done, size) = now.tree, now
    found = estimate(tree, seen, done, samples, seed)
    probabilities, errors = found.probabilities[: tree.starts[size]], found.errors[: tree.starts[size]]
    prior = _prior(flat, True) if seen or done else Column("prior", "number", probabilities)
    log_probability = None if len(tree.nodes) > size else found.log_evidence_probability if seen else 0.0
    values, warnings = _chance_values(log_probability, _("Estimated probability of the findings"), bool(seen))
    counts = {"count": format_number(samples), "effective": format_number(round(found.effective))}
    error = format_number(100 * float(errors.max()), digits=2)
    verdict = _("The network is too large for an exact answer, so these are estimates from {count} sampled cases.")
    warning = _(
        "These probabilities are sampled, with standard errors of up to {error} percentage points. "
        "The {count} weighted cases are worth {effective} plain ones."
    )
    blocks: tuple[Block, ...] = (
        *values,
        Value("effective_samples", _("Effective sample size"), found.effective, prominence="working"),
        _listing(flat, probabilities, prior, Column("error", "number", errors)),
    )
    said = [_conditions(tree, seen, done, size)] if seen or done else []
    return Result(
        " ".join([*said, verdict.format(**counts)]), blocks, (warning.format(error=error, **counts), *warnings)
    )


@per_network
def _name_columns(flat: Network) -> tuple[Column, Column]:
    nodes = [node for node in flat.nodes if node.states]
    places = np.repeat(np.arange(len(nodes), dtype=np.int32), [len(node.states) for node in nodes])
    states = [state for node in nodes for state in node.states]
    return Column("node", "category", places, tuple(node.name for node in nodes)), Column.of("state", states)


@per_network
def _prior(flat: Network, remembers: bool) -> Column:
    """Findings can bring within reach a network whose starting probabilities are not."""
    count = len(_name_columns(flat)[0])
    try:
        tree = best_strategy(flat, Known(remembers=remembers)).tree if flat.is_diagram else tree_of(flat)
        return Column("prior", "number", tree.prior[:count])
    except TooLarge:
        return Column.blank("prior", count)


def _listing(flat: Network, probabilities: np.ndarray, prior: Column, *more: Column) -> Listing:
    table = Table((*_name_columns(flat), Column("probability", "number", probabilities), prior, *more))
    return Listing("posteriors", _PROBABILITIES, table, dict(_HEADINGS), dict(_STYLES))


def _certain(seen: States, size: int) -> States:
    """Without the uncertain findings, which are numbered from `size`."""
    return {node: state for node, state in seen.items() if node < size} if size in seen else seen


def _chance_of_findings(
    tree: JunctionTree, seen: States, done: States, size: int, log_probability: float
) -> tuple[tuple[Value, ...], tuple[str, ...]]:
    """Uncertain findings are left out: only their ratios are given, so they have no probability."""
    certain = _certain(seen, size)
    if len(certain) < len(seen):
        log_probability = tree.solve(certain, done, ())[1] if certain else 0.0
    title = _CHANCE if len(certain) == len(seen) else _("Probability of the certain findings alone")
    return _chance_values(log_probability, title, bool(certain))


def _chance_values(logarithm: float | None, title: str, is_shown: bool) -> tuple[tuple[Value, ...], tuple[str, ...]]:
    too_small = logarithm is not None and logarithm < LEAST_LOGARITHM
    probability = None if logarithm is None or too_small else math.exp(logarithm)
    is_shown = is_shown and logarithm is not None
    values = (
        Value("evidence_probability", title, probability, PERCENT, "main" if is_shown else "data"),
        Value("log_evidence_probability", _LOG_CHANCE, logarithm, prominence="main" if too_small else "data"),
    )
    return values, (_("The findings' probability is too small to write: read its logarithm."),) if too_small else ()


def _verdict(
    tree: JunctionTree, seen: States, done: States, size: int, probabilities: np.ndarray, prior: Column
) -> str:
    if not seen and not done:
        return ngettext(
            "Nothing is observed or set, so these are the starting probabilities of the {count} node.",
            "Nothing is observed or set, so these are the starting probabilities of all {count} nodes.",
            size,
        ).format(count=size)
    conditions = _conditions(tree, seen, done, size)
    if math.isnan(prior.values[0]):
        return conditions
    known = [*seen, *done]
    if size in seen:
        known = [node if node < size else tree.parents[node][0] for node in known]
    return f"{conditions} {_largest_move(tree, known, probabilities, prior.values)}"


def _conditions(tree: JunctionTree, seen: States, done: States, size: int) -> str:
    said = [_("set {settings}").format(settings=_briefly(tree, done))] if done else []
    if certain := _certain(seen, size):
        said.append(_("observed {findings}").format(findings=_briefly(tree, certain)))
    if len(certain) < len(seen):
        weighed = [tree.nodes[tree.parents[node][0]].label for node in seen if node >= size]
        template = ngettext("have an uncertain finding on {nodes}", "have uncertain findings on {nodes}", len(weighed))
        said.append(template.format(nodes=listed(weighed, MOST_NAMED)))
    if len(said) == 1:
        return _("You {did}.").format(did=said[0])
    return _("You {first}, and {last}.").format(first=", ".join(said[:-1]), last=said[-1])


def _briefly(tree: JunctionTree, states: States) -> str:
    if len(states) > MOST_NAMED:
        return ngettext("{count} node", "{count} nodes", len(states)).format(count=len(states))
    return described(tree, states)


def _largest_move(tree: JunctionTree, known: list[int], probabilities: np.ndarray, prior: np.ndarray) -> str:
    moves, starts = abs(probabilities - prior), tree.starts
    for node in known:
        moves[starts[node] : starts[node + 1]] = 0.0
    largest = float(moves[moves.argmax()])
    if largest < NO_CHANGE:
        return _("No other probability changes.")
    # The two states of a yes-or-no node move equally: name the first.
    cell = int((moves > largest - NO_CHANGE).argmax())
    node = bisect.bisect(tree.starts, cell) - 1
    before, after = float(prior[cell]), float(probabilities[cell])
    if after > before:
        template = _("{state} moves most, rising from {before} to {after}.")
    else:
        template = _("{state} moves most, falling from {before} to {after}.")
    state = state_name(tree.nodes[node], cell - tree.starts[node])
    return template.format(state=state, before=format_percent(before), after=format_percent(after))
