"""Alternatives × scenarios of a model, as a payoff table."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from workbench.core.blocks import Listing, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.model import Input
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _, unique_names
from workbench.models.calculation.typing import starting_calculation
from workbench.models.columns import quoted
from workbench.models.decision.criteria import criteria
from workbench.models.decision.payoffs import Payoffs
from workbench.models.exploring.cases import NO_CASES, Cases, Scenarios, assumed_scenarios, cases_of, checked_cases
from workbench.models.exploring.pointers import sentences
from workbench.models.exploring.probing import Probe, has_few_values, has_range, is_undecided, range_warnings
from workbench.models.exploring.subject import AnyModel, Minimize, OutputName, Values, style_of

_ALTERNATIVES = Setting(
    _("Alternatives"),
    _("Each has a name, and values for the inputs that you choose."),
    figures="input",
    unset=_("The values of the strongest choice"),
)
_PROBABILITIES = Setting(
    _("Probabilities"), _("One for each scenario, in their order, if you know them."), low=0, high=1, unset=_("Unknown")
)


@method(
    "payoff-table",
    _("Alternatives and scenarios"),
    _("Which alternative stands up best across the scenarios?"),
    purpose="analysis",
    starter=starting_calculation,
)
def payoff_table(
    model: AnyModel,
    *,
    output: OutputName = None,
    alternatives: Annotated[Cases, _ALTERNATIVES] = NO_CASES,
    scenarios: Scenarios = NO_CASES,
    probabilities: Annotated[Sequence[float], _PROBABILITIES] = (),
    minimize: Minimize = None,
) -> Result:
    """Works a model out for each alternative in each scenario, and decides by the criteria of a payoff table.

    When: a model has something for you to choose, and you want a choice that holds up whatever happens.

    Reading: the best alternative of each scenario is marked. Without probabilities, the advice is the one with the
    least regret at worst.

    Source: Luce and Raiffa, Games and Decisions (1957).
    """
    probe, notes = Probe(model, output, minimize), []
    alternatives = checked_cases(model.inputs, alternatives, "alternatives")
    scenarios = checked_cases(model.inputs, scenarios, "scenarios")
    if not alternatives:
        choice = _strongest_choice(probe, _inputs_in(scenarios))
        alternatives = cases_of(choice)
        notes.append(_("No alternatives were given, so they are values of {input}.").format(input=choice.name))
    if not scenarios:
        scenarios, note = _assumed(probe, alternatives)
        notes.append(note)
    if both := [name for name in probe.inputs if name in _inputs_in(alternatives) & _inputs_in(scenarios)]:
        message = _("Both an alternative and a scenario set {names}. An input is either yours to choose or not.")
        raise Refusal(message.format(names=quoted(both)), setting="scenarios")
    if probabilities and len(probabilities) != len(scenarios):
        message = _("Give one probability for each of {names}.")
        raise Refusal(message.format(names=quoted(list(scenarios))), setting="probabilities")
    cases = [{**chosen, **met} for chosen in alternatives.values() for met in scenarios.values()]
    cells = probe.each(cases).reshape(len(alternatives), -1)
    for row, column in np.argwhere(np.isnan(cells))[:1].tolist():
        message = _("“{alternative}” in “{scenario}” cannot happen, or has no finite answer.")
        raise Refusal(message.format(alternative=list(alternatives)[row], scenario=list(scenarios)[column]))
    payoffs = Payoffs(tuple(alternatives), tuple(scenarios), tuple(map(tuple, cells.tolist())), tuple(probabilities))
    decided = criteria(payoffs, losses=probe.sign < 0, unit=probe.output.unit)
    own = (
        _listing(probe, payoffs, cells, sentences(*notes)),
        _recipe(alternatives, scenarios),
        Value("output", _("Result"), probe.output.name, prominence="data"),
        Value("better", _("Better is"), "less" if probe.sign < 0 else "more", prominence="data"),
    )
    theirs = (block for block in decided.blocks if block.name not in [each.name for each in own])
    warnings = [*range_warnings(model, cases), *probe.doubts, *decided.warnings]
    met, chosen = _inputs_in(scenarios), _inputs_in(alternatives)
    if outcomes := [i.name for i in model.inputs if i.name in met and chosen.intersection(i.follows)]:
        message = _("The alternatives change the chances of {names}. As a scenario, that benefit is not counted.")
        warnings.append(message.format(names=quoted(outcomes)))
    if later := [i.name for i in probe.movable if is_undecided(i) and i.name not in _inputs_in(alternatives)]:
        warnings.append(_("This takes {names} to be decided with the scenario known.").format(names=quoted(later)))
    return Result(decided.verdict, (*own, *theirs), tuple(warnings))


def _inputs_in(cases: Cases) -> set[str]:
    return {name for case in cases.values() for name in case}


def _strongest_choice(probe: Probe, taken: set[str]) -> Input:
    """Options that are spelt out go before a range."""
    choices = [each for each in probe.movable if each.controlled and has_range(each) and each.name not in taken]
    if not (sweeps := [sweep for sweep in probe.sweeps(choices) if sweep.swing]):
        message = _("No choice changes “{output}”. Type the alternatives, or make an input a choice with a range.")
        raise Refusal(message.format(output=probe.output.name), setting="alternatives")
    return min((sweep.input for sweep in sweeps), key=lambda each: not has_few_values(each))


def _assumed(probe: Probe, alternatives: Cases) -> tuple[dict[str, Values], str]:
    """An input may count under only some alternatives, so each is judged where it counts most."""
    taken, sweeps = _inputs_in(alternatives), []
    for case in alternatives.values():
        within = Probe(probe.model, probe.output.name, probe.sign < 0, case)
        uncertain = (s for s in within.usual_sweeps if not s.input.controlled and s.input.name not in taken)
        # Holding an alternative's own outcome fixed would count its cost, and none of its benefit.
        sweeps += [sweep for sweep in uncertain if taken.isdisjoint(sweep.input.follows)]
    widest = {sweep.input.name: sweep for sweep in sorted(sweeps, key=lambda sweep: sweep.swing)}
    return assumed_scenarios(probe, sorted(widest.values(), key=lambda sweep: -sweep.swing))


def _listing(probe: Probe, payoffs: Payoffs, cells: np.ndarray, note: str) -> Listing:
    names = unique_names([*payoffs.scenarios, _("Alternative")])
    names.insert(0, names.pop())
    table = Table(dict(zip(names, [payoffs.options, *cells.T], strict=True)))
    best = np.isclose(cells, probe.sign * (probe.sign * cells).max(axis=0), 1e-9, 0)
    marked = tuple((row, column + 1) for row, column in np.argwhere(best).tolist())
    title = _("{output} by alternative and scenario").format(output=probe.output.name)
    styles = dict.fromkeys(names[1:], style_of(probe.output))
    return Listing("payoffs", title, table, styles=styles, marked=marked, note=note, offer="decision")


def _recipe(alternatives: Cases, scenarios: Cases) -> Listing:
    """What each case sets, from which a project makes cells that follow the model."""
    rows = [
        (kind, name, input, *((None, value) if isinstance(value, str) else (value, None)))
        for kind, cases in (("alternative", alternatives), ("scenario", scenarios))
        for name, case in cases.items()
        for input, value in case.items()
    ]
    names = "kind", "case", "input", "value", "state"
    table = Table({name: [row[at] for row in rows] for at, name in enumerate(names)})
    return Listing("cases", _("What each case sets"), table, prominence="data")
