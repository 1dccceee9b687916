"""How the total utility of a diagram can turn out under each option of a decision."""

import math
from typing import Annotated

import numpy as np

from workbench.core.blocks import PERCENT, Listing, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number, format_percent
from workbench.core.progress import report_progress
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.bayes.deciding.solving import TIE, Strategy, solve
from workbench.models.bayes.nodes import state_name
from workbench.models.bayes.situation import NONE, Asked, Do, Evidence, Known, Likelihoods, Remembers, best_strategy
from workbench.models.decision.trees.profiles import Profile, profile_blocks

MOST_CASES = 2**20
_DECISION = Setting(
    _("Decision"), _("The one whose options are compared."), unset=_("The first that is open"), nodes=("decision",)
)
_LEVEL = Setting(_("Bad outcome"), _("The chance of ending below this is given."), unset=_("Automatic"))


@method("risk-profile", _("Risk of each option"), _("How badly could each option turn out?"), purpose="look")
def risk_profile(
    network: Asked,
    *,
    decision: Annotated[str | None, _DECISION] = None,
    below: Annotated[float | None, _LEVEL] = None,
    evidence: Evidence = NONE,
    do: Do = NONE,
    likelihoods: Likelihoods = NONE,
    remembers: Remembers = True,
) -> Result:
    """Works out the exact chance of every total utility, for each option of a decision.

    The other decisions are made at their best. If this one depends on what is observed, its best policy is shown too.

    When: the best option on average could still end in a loss that you cannot bear.

    Reading: the further right and the lower an option's cumulative curve lies, the safer it is.

    Source: Raiffa, Decision Analysis (1968).
    """
    if not any(node.kind == "utility" for node in network.nodes):
        raise Refusal(_("Risk is measured in utility, and this network has none. Add a utility first."))
    strategy = best_strategy(network, Known(evidence, do, likelihoods, remembers)).require_proof()
    plans = _plans(strategy, decision and network.flat.node(decision).id)
    profiles = [_profile(at, name, plan) for at, (name, plan) in enumerate(plans.items())]
    means, outcomes = np.array([plan.value for plan in plans.values()]), np.hstack([p.outcomes for p in profiles])
    below, noise = _usual_level(outcomes, means.max()) if below is None else below, TIE * np.abs(outcomes).max()
    risks = np.array([each.probabilities[each.outcomes < below - noise].sum() for each in profiles])
    best, safest = int(np.argmax(means >= means.max() - noise)), int(np.lexsort((-means, risks.round(14)))[0])
    template = _("{name} is best on average, at {mean}, with a {risk} chance of ending below {level}.")
    if len(profiles) == 1:
        template = _("The expected utility is {mean}, with a {risk} chance of ending below {level}.")
    elif risks[safest] < risks[best] * (1 - 1e-9):
        template += " " + _("{safest} lowers that to {least}, and gives up {price} on average.")
    else:
        template += " " + _("No option makes that less likely.")
    verdict = template.format(
        name=profiles[best].name,
        mean=format_number(means[best]),
        risk=format_percent(risks[best]),
        level=format_number(below, digits=9),
        safest=profiles[safest].name,
        least=format_percent(risks[safest]),
        price=format_number(means[best] - means[safest]),
    )
    heading = _("Below {level}").format(level=format_number(below, digits=9))
    columns = {
        ("option", _("Option")): list(plans),
        ("expected", _("Expected")): means,
        ("risk", heading): risks,
        ("worst", _("Worst")): [each.outcomes[0] for each in profiles],
        ("best", _("Best")): [each.outcomes[-1] for each in profiles],
    }
    table = Table({name: cells for (name, _heading), cells in columns.items()})
    blocks = (
        Value("risk", heading, float(risks[best]), PERCENT, prominence="data"),
        Listing("options", _("The options"), table, dict(list(columns)), {"risk": PERCENT}, ((best, 1), (safest, 2))),
        *profile_blocks(profiles, means, _("Total utility")),
    )
    return Result(verdict, blocks, tuple(strategy.diagram.doubts()))


def _usual_level(outcomes: np.ndarray, mean: float) -> float:
    """A loss, if a gain is expected. Otherwise a round figure about halfway from the mean to the worst."""
    if (worst := outcomes.min()) < 0 <= mean:
        return 0.0
    middle = (worst + mean) / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next(level for level in rounded if abs(level - middle) <= abs(mean - worst) / 8)


def _plans(strategy: Strategy, id: str | None) -> dict[str, Strategy]:
    diagram, structure = strategy.diagram, strategy.diagram.structure
    if not (id or diagram.open):
        return {_("As things stand"): strategy}
    decision = structure.places[id] if id else diagram.open[0]
    if diagram.findings_after([decision]):
        message = _("An outcome of {decision} has been observed, so its other options have no value.")
        raise Refusal(message.format(decision=structure.labels([decision])), setting="decision")
    plans = []
    for option in range(structure.sizes[decision]):
        report_progress(option / structure.sizes[decision])
        plan = solve(diagram.setting({decision: option}), strategy.settled_before(decision)).require_proof()
        plans.append(plan)
    # An option may be safe only through another choice that goes with it, so its name says so.
    sure = [_sure_choices(plan) for plan in plans]
    others = [node for node in diagram.open if len({own[node] for own in sure if node in own}) > 1]
    named = {}
    for option, (plan, own) in enumerate(zip(plans, sure, strict=True)):
        choices = {decision: option} | {node: own[node] for node in others if node in own}
        named[", ".join(state_name(structure.nodes[node], state) for node, state in choices.items())] = plan
    if strategy.value - max(plan.value for plan in plans) > TIE * sum(map(abs, strategy.parts.values())):
        named[_("The best policy")] = strategy
    return named


def _sure_choices(strategy: Strategy) -> dict[int, int]:
    """The open decisions that take one option in every case that can arise."""
    diagram = strategy.diagram
    shares = {node: strategy.tree.joint(diagram.seen, diagram.done, [node]) for node in diagram.open}
    return {node: int(own.argmax()) for node, own in shares.items() if own is not None and np.count_nonzero(own) == 1}


def _profile(at: int, name: str, strategy: Strategy) -> Profile:
    report_progress()
    diagram, structure = strategy.diagram, strategy.diagram.structure
    # A decision that always takes one option adds no cases.
    policies = strategy.policies.items()
    sure = {node: int(own.table.argmax()) for node, own in policies if not own.parents and own.table.max() == 1}
    diagram = diagram.setting(sure)
    nodes = sorted({node for payoff in diagram.payoffs for node in payoff.nodes})
    if math.prod(sizes := [structure.sizes[node] for node in nodes]) > MOST_CASES:
        message = _("The utilities rest on more than {most} combinations of states, which is too many to list.")
        raise Refusal(message.format(most=format_number(MOST_CASES)))
    chances = strategy.tree.joint(diagram.seen, diagram.done, nodes) if nodes else np.ones(())
    assert chances is not None, "Solving has refused findings that are impossible."
    totals = sum((payoff.over(nodes) for payoff in diagram.payoffs), np.zeros(sizes))[chances > 0]
    order = np.argsort(totals)
    starts = np.flatnonzero(np.r_[True, np.diff(totals[order]) > TIE * np.abs(totals).max()])
    shares = np.add.reduceat(chances[chances > 0][order], starts)
    return Profile(at, name, totals[order][starts], shares / shares.sum())
