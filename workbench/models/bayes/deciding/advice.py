"""What `infer` says of a solved diagram: what to do, what each option is worth, and the policy."""

import math

import numpy as np

from workbench.core.blocks import PERCENT, Block, Listing, Prominence, Value
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.words import _, listed
from workbench.models.bayes.deciding.policy_words import Clause, clauses, when
from workbench.models.bayes.deciding.solving import TIE, Strategy, option_value
from workbench.models.bayes.nodes import state_name

# An option's value means solving the earlier decisions again. They stop once these solutions times the nodes pass this.
OPTIONS_EFFORT = 60_000
CELLS_LIKE_A_NODE = 3000
LONGEST_RULE, MOST_STEPS = 70, 6
Options = dict[int, list[float]]


def advice(strategy: Strategy, probabilities: np.ndarray, given: str) -> Result:
    """`probabilities` are those of the strategy's tree, and `given` names what is known."""
    structure, utilities = strategy.diagram.structure, strategy.utilities(probabilities)
    value = strategy.total(utilities)
    rules = {decision: clauses(strategy, decision) for decision in strategy.diagram.open}
    options, warnings = _options(strategy), strategy.diagram.doubts()
    if not strategy.proven:
        message = _(
            "With decisions that forget, there are too many policies to try. No one decision can better this policy "
            "alone, but a better one may exist."
        )
        warnings.append(message)
    if unknown := [node for node in strategy.diagram.open if np.isnan(options[node]).any()]:
        message = _("The options of {decisions} would take too much work to value one by one.")
        warnings.append(message.format(decisions=structure.labels(unknown, 3)))
    names = [node.name for node in structure.values.values()]
    blocks: list[Block] = [Value("expected_utility", _("Expected utility"), value)]
    chosen = [(node, own) for node, own in rules.items() if own and own[0].choice is not None]
    if steps := [_step(strategy, node, own, options[node]) for node, own in chosen[:MOST_STEPS]]:
        blocks.append(Value("choice", _("Choice"), "; ".join(steps), prominence="data"))
    blocks += [_policy_listing(strategy, rules), _options_listing(strategy, options)]
    blocks.append(
        Listing(
            "utilities",
            _("Utilities"),
            Table({"node": names, "expected_utility": list(utilities.values())}),
            {"node": _("Node"), "expected_utility": _("Expected value")},
            prominence="main" if len(names) > 1 else "data",
        )
    )
    return Result(_verdict(strategy, rules, options, value, given), tuple(blocks), tuple(warnings))


def _options(strategy: Strategy) -> Options:
    diagram, structure = strategy.diagram, strategy.diagram.structure
    options, effort = {}, 0.0
    for at, decision in enumerate(sorted(structure.order, key=lambda node: node in diagram.cut)):
        report_progress(at / len(structure.order))
        size = structure.sizes[decision]
        solutions = len(diagram.open) - len(strategy.settled_before(decision))
        effort += size * (solutions * len(structure.nodes) + strategy.tree.cells / CELLS_LIKE_A_NODE)
        is_affordable = strategy.proven and (not at or effort <= OPTIONS_EFFORT)
        options[decision] = [option_value(strategy, decision, s) if is_affordable else math.nan for s in range(size)]
    return {decision: options[decision] for decision in structure.order}


def _best(values: list[float]) -> list[int]:
    best = max(values)
    return [at for at, value in enumerate(values) if value >= best - TIE * abs(best)]


def _options_listing(strategy: Strategy, options: Options) -> Listing:
    nodes = strategy.diagram.structure.nodes
    cells = [(node, at) for node, values in options.items() for at in range(len(values))]
    table = {
        "node": [nodes[node].name for node, _at in cells],
        "state": [nodes[node].states[at] for node, at in cells],
        "expected_utility": [options[node][at] for node, at in cells],
    }
    return Listing(
        "options",
        _("What each option is worth"),
        Table(table),
        {"node": _("Decision"), "state": _("Option"), "expected_utility": _("Expected utility")},
        marked=tuple((row, 2) for row, (node, at) in enumerate(cells) if at in _best(options[node])),
        note=_("If it is chosen whatever is observed, and the other decisions are made at their best."),
        prominence="main" if cells else "data",
    )


def _policy_listing(strategy: Strategy, rules: dict[int, list[Clause]]) -> Listing:
    structure, rows = strategy.diagram.structure, list[tuple[str, str, str, float]]()
    for decision, own in rules.items():
        node = structure.nodes[decision]
        for clause in own:
            choice = _("any option") if clause.choice is None else node.states[clause.choice]
            rows.append((node.name, when(strategy, clause) or _("always"), choice, clause.probability))
        if not own:
            watched = structure.labels(strategy.policies[decision].parents)
            rows.append((node.name, _("too many cases to list, of {nodes}").format(nodes=watched), "", 1.0))
    headings = {"node": _("Decision"), "when": _("When"), "choice": _("Choose"), "probability": _("How often")}
    table = Table({name: [row[at] for row in rows] for at, name in enumerate(headings)})
    prominence: Prominence = "main" if rows else "data"
    return Listing("policy", _("Policy"), table, headings, {"probability": PERCENT}, prominence=prominence)


def _verdict(strategy: Strategy, rules: dict[int, list[Clause]], options: Options, value: float, given: str) -> str:
    if not strategy.diagram.structure.utilities:
        return _("There is no utility yet, so no option is better than another. Add one to say what matters.")
    steps = [
        _step(strategy, node, own, options[node]) for node, own in rules.items() if not own or own[0].choice is not None
    ]
    if steps:
        plain = _("Choose {step}, for an expected utility of {value}.")
        informed = _("Given {given}, choose {step}, for an expected utility of {value}.")
    elif rules:
        plain = _("No choice changes the expected utility, which is {value}.")
        informed = _("Given {given}, no choice changes the expected utility, which is {value}.")
    else:
        plain, informed = _("The expected utility is {value}."), _("Given {given}, the expected utility is {value}.")
    first = (informed if given else plain).format(given=given, step="".join(steps[:1]), value=format_number(value))
    if not strategy.proven:
        return first + " " + _("That is the best policy found, and may not be the best of all.")
    return first + " " + _("Then choose {step}.").format(step="; ".join(steps[1:MOST_STEPS])) if steps[1:] else first


def _step(strategy: Strategy, decision: int, own: list[Clause], values: list[float]) -> str:
    """Completes “Choose …”."""
    structure = strategy.diagram.structure
    node = structure.nodes[decision]
    if len(own) == 1:
        tied = _best(values) if own[0].choice in _best(values) and decision == strategy.diagram.open[0] else []
        others = listed((node.states[at] for at in tied if at != own[0].choice), 3)
        template = _("{choice} (tied with {others})") if others else "{choice}"
        return template.format(choice=state_name(node, own[0].choice or 0), others=others)
    for clause in sorted(own, key=lambda clause: len(when(strategy, clause))):
        rest = {other.choice for other in own if other is not clause}
        if len(rest) == 1 and len(condition := when(strategy, clause)) <= LONGEST_RULE:
            choice, other = state_name(node, clause.choice or 0), node.states[rest.pop() or 0]
            return _("{choice} if {condition}, and otherwise {other}").format(
                choice=choice, condition=condition, other=other
            )
    watched = dict.fromkeys(at for clause in own for at, _states in clause.conditions)
    nodes = structure.labels(watched or strategy.policies[decision].parents, 2)
    return _("“{decision}” according to {nodes}").format(decision=node.label, nodes=nodes)
