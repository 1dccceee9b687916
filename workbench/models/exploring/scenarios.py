"""Named scenarios, side by side."""

import numpy as np

from workbench.core.blocks import Block, Chart, Listing, Value
from workbench.core.chart import Axis, Bars, Rule
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.model import Input, Output
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.words import _, unique_names
from workbench.models.calculation.typing import starting_calculation
from workbench.models.columns import quoted
from workbench.models.exploring.cases import NO_CASES, Cases, Scenarios, assumed_scenarios, checked_cases
from workbench.models.exploring.pointers import BAD, GOOD, best_move, sentences
from workbench.models.exploring.probing import Probe, answers_in, differs, range_warnings
from workbench.models.exploring.subject import AnyModel, Minimize, OutputName, Values, axis_of, style_of, written
from workbench.models.showing import MOST_BARS, strongest_note

MOST_OUTPUTS = 60


@method(
    "scenarios", _("Scenarios"), _("How do the scenarios compare?"), purpose="analysis", starter=starting_calculation
)
def scenarios(
    model: AnyModel, *, output: OutputName = None, scenarios: Scenarios = NO_CASES, minimize: Minimize = None
) -> Result:
    """Works a model out for each named set of inputs, and says what makes the worst one so.

    When: several inputs would move together, as in a boom or a slump.

    Reading: the bars compare each scenario with the model as it stands. Scenarios have no probabilities, and all inputs
    at their worst is seldom likely.

    Source: Clemen and Reilly, Making Hard Decisions with DecisionTools (2014).
    """
    probe, cases, note = Probe(model, output, minimize), checked_cases(model.inputs, scenarios, "scenarios"), ""
    if not cases:
        sweeps = probe.usual_sweeps
        cases, note = assumed_scenarios(probe, [s for s in sweeps if s.swing and not s.input.controlled] or sweeps)
    outputs = [probe.output, *(each for each in model.outputs[::-1] if each != probe.output)][:MOST_OUTPUTS]
    answers, names = answers_in(model, list(cases.values()), [each.name for each in outputs]), list(cases)
    own = answers[0]
    if np.isnan(own).all():
        # This says why, if the model can.
        Probe(model, output, given=cases[names[0]])
        raise Refusal(_("No scenario has an answer."), setting="scenarios")
    worst, best = (int(np.nanargmax(sign * own)) for sign in (-probe.sign, probe.sign))
    figures: dict[str, tuple[Input | Output, list[float | str]]] = {
        each.name: (each, row) for each, row in zip(outputs, answers.tolist(), strict=True)
    }
    for each in probe.inputs.values():
        if any(each.name in case for case in cases.values()):
            figures[each.name] = each, [case.get(each.name, each.base) for case in cases.values()]
    blocks: tuple[Block, ...] = (
        Value("worst", _("Worst"), names[worst], prominence="data"),
        Value("best", _("Best"), names[best], prominence="data"),
        _chart(probe, names, own, note),
        *_listings(names, figures),
    )
    warnings = [*range_warnings(model, list(cases.values())), *probe.doubts]
    if lacking := [name for name, answer in zip(names, own, strict=True) if np.isnan(answer)]:
        warnings.append(_("These cannot happen, or have no finite answer: {names}.").format(names=quoted(lacking)))
    return Result(_verdict(probe, cases, own, worst, best), blocks, tuple(warnings))


def _verdict(probe: Probe, cases: Cases, answers: np.ndarray, worst: int, best: int) -> str:
    names = list(cases)
    if differs(answers[worst], answers[best]):
        message = _("{output} runs from {low} in “{worst}” to {high} in “{best}”.")
    elif len(cases) > 1:
        message = _("{output} is {low} in every scenario.")
    else:
        message = _("{output} is {low} in “{worst}”, against {now} as the model stands.")
    figures = {"low": probe.write(answers[worst]), "high": probe.write(answers[best]), "now": probe.write(probe.now)}
    summary = message.format(output=probe.output.name, worst=names[worst], best=names[best], **figures)
    return sentences(summary, _advice(probe, names[worst], cases[names[worst]], float(answers[worst])))


def _advice(probe: Probe, name: str, case: Values, answer: float) -> str:
    if not differs(answer, probe.now) or probe.sign * answer > probe.sign * probe.now:
        return _("None is worse than the model as it stands, so add one that you fear.")
    if len(case) == 1:
        within = Probe(probe.model, probe.output.name, probe.sign < 0, case)
        choices = [each for each in within.movable if each.controlled and each.name not in case]
        move = best_move(within, within.sweeps(choices))
        return _("Plan for “{name}”. {move}").format(name=name, move=move).strip()
    mended = probe.each([{other: case[other] for other in case if other != input} for input in case])
    at = int(np.nan_to_num(probe.sign * mended, nan=-np.inf).argmax())
    if not probe.sign * mended[at] > probe.sign * answer:
        return _("Plan for “{name}”: putting no one input right would improve it.").format(name=name)
    message = _("Watch {input} first: with that alone put right, “{name}” comes to {answer}.")
    return message.format(input=list(case)[at], name=name, answer=probe.write(mended[at]))


def _chart(probe: Probe, names: list[str], answers: np.ndarray, note: str) -> Chart:
    shown = np.sort(np.argsort(-np.abs(answers - probe.now), kind="stable")[: 2 * MOST_BARS])
    own, places = answers[shown], np.arange(len(shown))
    is_worse = (probe.sign * own < probe.sign * probe.now) & ~np.isclose(own, probe.now, 1e-9, 0)
    groups = ((~is_worse & ~np.isnan(own), GOOD), (is_worse, BAD))
    marks = [Bars(own[group], places[group], colour) for group, colour in groups if group.any()]
    note = sentences(note, _("The line is the model as it stands."), strongest_note(len(shown), len(names)))
    title, y = _("{output} in each scenario"), Axis("", categories=tuple(names[at] for at in shown))
    return Chart(
        "bars", title.format(output=probe.output.name), axis_of(probe.output), y, (*marks, Rule(probe.now)), note
    )


def _listings(names: list[str], figures: dict[str, tuple[Input | Output, list[float | str]]]) -> list[Listing]:
    """One for people, with a column for each scenario, and one with typed columns to keep."""
    texts = zip(*([written(figure, value) for value in row] for figure, row in figures.values()), strict=True)
    beside = Table(dict(zip(unique_names([_("Figure"), *names]), [list(figures), *texts], strict=True)))
    rows = [names, *(row for _figure, row in figures.values())]
    typed = Table(dict(zip(unique_names(["scenario", *figures]), rows, strict=True)))
    styles = {name: style_of(figure) for name, (figure, _row) in figures.items()}
    return [
        Listing("side_by_side", _("Side by side"), beside),
        Listing(
            "scenarios", _("Scenarios"), typed, {"scenario": _("Scenario")}, styles, prominence="data", offer="table"
        ),
    ]
