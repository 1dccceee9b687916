"""Tries other values for a model's inputs."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np

from workbench.core.blocks import PERCENT, Block, Chart, Listing, Value
from workbench.core.chart import Axis, Bars
from workbench.core.method import method
from workbench.core.model import Model
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.calculation.typing import starting_calculation
from workbench.models.decision.record import choice_value
from workbench.models.exploring.pointers import (
    BAD,
    GOOD,
    best_move,
    best_of,
    best_option,
    curve,
    sentences,
    tipping_point,
    winning_option,
)
from workbench.models.exploring.probing import Probe, answers_in, differs, is_undecided, range_warnings
from workbench.models.exploring.subject import AnyModel, Minimize, OutputName, axis_of, case_words, style_of
from workbench.models.showing import MOST_BARS


@method(
    "what-if", _("What if"), _("What happens if the inputs change?"), purpose="analysis", starter=starting_calculation
)
def what_if(
    model: AnyModel,
    *,
    output: OutputName = None,
    values: Annotated[
        Mapping[str, float | str],
        Setting(_("Inputs"), _("The values to try. The model itself does not change."), figures="input"),
    ] = {},
    minimize: Minimize = None,
) -> Result:
    """Sets some inputs to other values, and compares the results with those of the model as it stands.

    When: you want a feel for a model, or the answer for one particular case.

    Reading: the curve follows the input that you moved last, with the others held still. The model itself does not
    change.

    Source: Clemen and Reilly, Making Hard Decisions with DecisionTools (2014).
    """
    before = Probe(model, output, minimize)
    changed = {name: value for name, value in values.items() if value != before.inputs[name].base}
    after = Probe(model, output, minimize, changed) if changed else before
    sweeps, style = after.usual_sweeps, style_of(after.output)
    change = after.now - before.now if differs(after.now, before.now) else 0.0
    blocks: list[Block] = [
        Value("result", after.output.name, after.now, style),
        Value("before", _("As the model stands"), before.now, style),
        Value("change", _("Change"), change, style),
    ]
    watched = [after.inputs[name] for name in changed] or [sweep.input for sweep in sweeps[:1]]
    if watched:
        crosses = any(sweep.answers.min() < after.threshold < sweep.answers.max() for sweep in sweeps)
        blocks.append(curve(after, watched[-1], after.threshold if crosses else None))
    if len(changed) > 1:
        blocks.append(_effects(before, after))
    if len(model.outputs) > 1:
        blocks.append(_results(model, changed))
    advice = best_move(after, sweeps), best_option(after, sweeps) or tipping_point(after, sweeps)
    if not any(advice) and sweeps and sweeps[0].swing:
        message = _("Watch {input}: it alone can make that anything from {least} to {most}.")
        least, most = (after.write(sweeps[0].extreme(sign)[1]) for sign in (-1, 1))
        advice = message.format(input=sweeps[0].input.name, least=least, most=most), ""
    verdict = sentences(_comparison(after, change), *advice)
    choices = {name: each.base for name, each in after.inputs.items() if each.controlled and not is_undecided(each)}
    if move := best_of(after, sweeps):
        choices[move[0].name] = move[1]
    blocks.append(choice_value(winning_option(after) or case_words(model, choices)))
    doubts = after.doubts if move else ()
    return Result(verdict, tuple(blocks), (*range_warnings(model, [changed]), *doubts))


def _comparison(after: Probe, change: float) -> str:
    if not after.given:
        message = _("As the model stands, {output} is {answer}.")
    elif not change:
        message = _("With {case}, {output} stays at {answer}.")
    elif change > 0:
        message = _("With {case}, {output} rises by {change} to {answer}.")
    else:
        message = _("With {case}, {output} falls by {change} to {answer}.")
    words = {"output": after.output.name, "answer": after.write(after.now), "change": after.write_change(change)}
    return message.format(case=case_words(after.model, after.given, 3), **words)


def _effects(before: Probe, after: Probe) -> Chart:
    alone = np.nan_to_num(before.each([{name: value} for name, value in after.given.items()]) - before.now)
    order = np.argsort(-np.abs(alone), kind="stable")[:MOST_BARS]
    names, effects = [list(after.given)[at] for at in order], alone[order]
    if differs(before.now + effects.sum(), after.now):
        names.append(_("Their interplay") if len(order) == len(alone) else _("The rest, and interplay"))
        effects = np.r_[effects, after.now - before.now - effects.sum()]
    helps, places = before.sign * effects >= 0, np.arange(len(effects))
    marks = (Bars(effects[own], places[own], colour) for own, colour in ((helps, GOOD), (~helps, BAD)) if own.any())
    title = _("What each change does alone")
    return Chart("effects", title, axis_of(before.output), Axis("", categories=tuple(names)), tuple(marks))


def _results(model: Model, changed: Mapping[str, float | str]) -> Listing:
    outputs = model.outputs[::-1]
    before, after = answers_in(model, [{}, changed], [each.name for each in outputs]).T
    change = np.where(np.isclose(before, after, 1e-9, 0), 0, after - before)
    names = [f"{each.name} ({each.unit})" if each.unit else each.name for each in outputs]
    table = Table({"output": names, "before": before, "after": after, "change": change})
    headings = {"output": _("Result"), "before": _("As it stands"), "after": _("What if"), "change": _("Change")}
    styles = dict.fromkeys(table.names[1:], PERCENT) if all(each.percent for each in outputs) else {}
    return Listing("results", _("All the results"), table, headings, styles)
