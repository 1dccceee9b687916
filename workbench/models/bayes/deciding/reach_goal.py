"""Which settings of the nodes under control, within a budget, make a wanted state most likely."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated

import numpy as np

from workbench.core.blocks import PERCENT, Block, Chart, Listing, Value
from workbench.core.chart import Axis, Bars, Line, Points
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number, format_percent
from workbench.core.result import OUTPUT, Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _, listed
from workbench.models.bayes.beliefs import beliefs
from workbench.models.bayes.deciding.plans import Plan, ranked_plans, trimmed
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node, state_name
from workbench.models.bayes.paths import reached
from workbench.models.bayes.situation import NONE, Asked, Do, Evidence, Likelihoods, Remembers, Situation, situation
from workbench.models.bayes.twins import afterwards

MOST_LISTED, MOST_CHARTED = 50, 8
_GOAL = Setting(_("Goal"), _("The state that you want."), nodes=("chance",))
_CONTROLS = Setting(
    _("Controls"),
    _("The nodes that you can set. With none chosen: those with costs, else the decisions, else the goal's parents."),
    nodes=("chance", "decision"),
)
_COSTS = Setting(
    _("Costs"),
    _("What it costs to set a control to each state. Where none is given, it is free."),
    low=0,
    states_of="controls",
)
_BUDGET = Setting(_("Budget"), _("The most that a plan may cost."), low=0, unset=_("No limit"))


@method("reach-goal", _("Reach a goal"), _("What should I change to get there?"), purpose="look")
def reach_goal(
    network: Asked,
    *,
    goal: Annotated[tuple[str, str], _GOAL],
    controls: Annotated[Sequence[str], _CONTROLS] = (),
    costs: Annotated[Mapping[str, Mapping[str, float]], _COSTS] = NONE,
    budget: Annotated[float | None, _BUDGET] = None,
    evidence: Evidence = NONE,
    do: Do = NONE,
    likelihoods: Likelihoods = NONE,
    remembers: Remembers = True,
) -> Result:
    """Tries every plan that the budget allows. A plan sets some of the controls, and leaves the rest as they are.

    Findings describe things before the plan is carried out, so those that the controls affect are free to change.

    When: when you control some nodes, each at a cost, and want an outcome to be likely or unlikely.

    Reading: the verdict gives the best plan within the budget, and the table the next best.

    Source: an exhaustive search over interventions, which are those of Pearl, Causality (2000).
    """
    flat = network.flat
    chosen, warnings = _controls(flat, goal[0], controls, costs)
    if budget is not None:
        if not costs and (costs := _drawn_costs(flat, chosen)):
            message = _("The costs of {nodes} come from the utilities that rest on them alone.")
            warnings.append(message.format(nodes=_labels([flat.node(name) for name in costs])))
        # A decision that followed its best policy would spend money outside the budget.
        for node in (node for node in chosen if node.kind == "decision" and node.name not in {*evidence, *do}):
            free = [state for state in node.states if not costs.get(node.name, {}).get(state)]
            if 0 < len(free) < len(node.states):
                do = {**do, node.name: free[0]}
    whole = situation(network, evidence, do, likelihoods, remembers)
    now = trimmed(whole, whole.network.find_node(goal[0]))
    target, names = now.network.find_node(goal[0]), now.network.names
    if target in now.done:
        raise Refusal(_("The goal's node is set by an intervention. Withdraw that first."), setting="goal")
    held = now.done.keys() - {names.index(node.name) for node in chosen if node.name in names}
    causes = {names[at] for at in reached([() if at in held else p for at, p in enumerate(now.tree.parents)], [target])}
    prices = {
        names.index(node.name): [costs.get(node.name, {}).get(state, 0.0) for state in node.states]
        for node in chosen
        if node.name in causes
    }
    if idle := [node for node in chosen if node.name not in causes]:
        warnings.append(_("Setting {nodes} cannot affect the goal.").format(nodes=_labels(idle)))
    if budget is not None and not any(map(any, prices.values())):
        warnings.append(_("No control has a cost, so the budget rules nothing out."))
    copies = afterwards(now.network, now.seen, now.done, prices).copies
    wanted = target, now.nodes[target].find_state(goal[1])
    plans = ranked_plans(now, wanted, prices, math.inf if budget is None else budget)
    aim = state_name(now.nodes[target], wanted[1])
    if freed := [now.nodes[at] for at in now.seen if at in copies and at < now.size and at not in prices]:
        message = _(
            "What was observed of {nodes} describes things before the plan. Held as observed, it puts {goal} at "
            "{held}. Plans are compared with the next time round, when it is free to change: {free} with no plan."
        )
        at_present = beliefs(now.tree, now.seen, now.done, [target]).probabilities[now.tree.starts[target] + wanted[1]]
        chances = {"held": format_percent(float(at_present)), "free": format_percent(_unchanged(plans).probability)}
        warnings.append(message.format(nodes=_labels(freed), goal=aim, **chances))
    verdict = _verdict(now, plans, aim, budget)
    if not controls:
        verdict += " " + _("The controls were taken to be {nodes}.").format(nodes=_labels(chosen))
    return Result(verdict, tuple(_blocks(now, plans, aim)), tuple(warnings))


def _controls(
    flat: Network, goal: str, named: Sequence[str], costs: Mapping[str, object]
) -> tuple[list[Node], list[str]]:
    decisions = [node.name for node in flat.nodes if node.kind == "decision"]
    names = list(named or costs or decisions or (flat.by_id[id].name for id in flat.node(goal).parents))
    if goal in names:
        raise Refusal(_("The goal's own node cannot be a control."), setting="controls")
    if not names:
        message = _("Nothing leads to “{node}”, so no setting can change it.")
        raise Refusal(message.format(node=flat.node(goal).label), setting="goal")
    unused = [flat.node(name) for name in costs if name not in names]
    message = _("The costs of {nodes} are not used, because only controls have costs.")
    return [flat.node(name) for name in names], [message.format(nodes=_labels(unused))] if unused else []


def _drawn_costs(flat: Network, controls: Sequence[Node]) -> dict[str, dict[str, float]]:
    """What each option loses beside the cheapest. A total could weigh the utilities in some other unit."""
    costs = {}
    for node in controls if all(node.kind != "total" for node in flat.nodes) else ():
        own = [u.table for u in flat.nodes if u.kind == "utility" and u.parents == (node.id,) and u.table.max() <= 0]
        if own and node.kind == "decision":
            values = np.sum(own, axis=0)
            costs[node.name] = dict(zip(node.states, (values.max() - values).tolist(), strict=True))
    return costs


def _labels(nodes: Sequence[Node]) -> str:
    return listed((f"“{node.label}”" for node in nodes), 5)


def _words(now: Situation, plan: Plan) -> str:
    actions = [state_name(now.nodes[node], state) for node, state in plan.actions]
    return listed(actions, len(actions)) or _("Leave things as they are")


def _unchanged(plans: list[Plan]) -> Plan:
    return next(plan for plan in plans if not plan.actions)


def _verdict(now: Situation, plans: list[Plan], aim: str, budget: float | None) -> str:
    best = plans[0]
    if best.actions and best.cost:
        template = _("Set {plan}, at a cost of {cost}: the chance of {goal} rises from {before} to {after}.")
    elif best.actions:
        template = _("Set {plan}: the chance of {goal} rises from {before} to {after}.")
    elif budget is None:
        template = _("Leave things as they are: no plan raises the chance of {goal} above {before}.")
    else:
        template = _("Leave things as they are: no plan within the budget raises the chance of {goal} above {before}.")
    before, after = (format_percent(plan.probability) for plan in (_unchanged(plans), best))
    return template.format(plan=_words(now, best), cost=format_number(best.cost), goal=aim, before=before, after=after)


def _leading(plans: list[Plan], count: int, lean: bool = False) -> list[Plan]:
    """The best, and always the one that changes nothing. A `lean` plan is better than any part of itself."""
    best: list[Plan] = []
    for plan in plans:
        if len(best) < count and not (lean and any(set(better.actions) < set(plan.actions) for better in best)):
            best.append(plan)
    return list(dict.fromkeys([*best, _unchanged(plans)]))


def _blocks(now: Situation, plans: list[Plan], aim: str) -> list[Block]:
    best, base = plans[0], _unchanged(plans).probability
    axis = Axis(_("Chance of {goal}").format(goal=aim), percent=True)
    charted, shown = _leading(plans, MOST_CHARTED, lean=True), _leading(plans, MOST_LISTED)
    is_plan, lengths = np.array([[bool(plan.actions), plan.probability] for plan in charted]).T
    bars = [Bars(lengths[is_plan == kind], np.flatnonzero(is_plan == kind), 0 if kind else "muted") for kind in (1, 0)]
    names = Axis("", categories=tuple(_words(now, plan) for plan in charted))
    table = {
        "plan": [_words(now, plan) for plan in shown],
        "probability": [plan.probability for plan in shown],
        "cost": [plan.cost for plan in shown],
    }
    actions = {
        "node": [now.nodes[node].name for node, _state in best.actions],
        "state": [now.nodes[node].states[state] for node, state in best.actions],
    }
    note = _("The best {shown} of {count} plans.").format(shown=MOST_LISTED, count=format_number(len(plans)))
    has_costs = any(plan.cost for plan in plans)
    return [
        Value("probability", _("Chance with the best plan"), best.probability, PERCENT),
        Value("baseline", _("Chance with no plan"), base, PERCENT),
        Value("cost", _("Cost of the best plan"), best.cost, prominence="main" if has_costs else "data"),
        Value("plans", _("Plans tried"), len(plans), prominence="working"),
        Chart("ranking", _("The best plans"), axis, names, tuple(own for own in bars if len(own.x))),
        *([_frontier(plans, axis)] if has_costs else []),
        Listing(
            OUTPUT,
            _("Plans"),
            Table(table),
            {"plan": _("Plan"), "probability": axis.title, "cost": _("Cost")},
            {"probability": PERCENT},
            note=note if len(plans) > len(shown) else "",
        ),
        Listing("best", _("The best plan"), Table(actions), prominence="data"),
    ]


def _frontier(plans: list[Plan], axis: Axis) -> Chart:
    worthwhile = [plans[0]]
    for plan in plans:
        worthwhile += [plan] if plan.cost < worthwhile[-1].cost else []
    costs, chances = np.array([(plan.cost, plan.probability) for plan in reversed(worthwhile)]).T
    steps = Line(np.repeat(costs, 2)[1:], np.repeat(chances, 2)[:-1])
    return Chart("frontier", _("What each budget can reach"), Axis(_("Cost")), axis, (steps, Points(costs, chances)))
