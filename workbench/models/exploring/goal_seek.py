"""The value of one input at which a result meets a goal."""

import math
import re
from collections.abc import Sequence
from typing import Annotated

from workbench.core.blocks import PERCENT, Block, Listing, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.model import Input
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.calculation.typing import starting_calculation
from workbench.models.decision.record import choice_value
from workbench.models.exploring.crossings import MOST_KEPT, Crossing, crossings, is_within
from workbench.models.exploring.goal_advice import change_to, nearest_value, solved
from workbench.models.exploring.pointers import curve, sentences
from workbench.models.exploring.probing import (
    USUAL_CHANGE,
    Probe,
    has_few_values,
    limits_of,
    range_warnings,
    with_range,
)
from workbench.models.exploring.subject import AnyModel, Minimize, OutputName, case_words, style_of, written
from workbench.models.showing import MOST_BARS

_PROFIT = re.compile(r"(?i)profit|npv|present value|margin|income|earnings|surplus")


@method(
    "goal-seek",
    _("Goal seek"),
    _("What would it take to reach a goal, or to break even?"),
    purpose="analysis",
    starter=starting_calculation,
)
def goal_seek(
    model: AnyModel,
    *,
    output: OutputName = None,
    goal: Annotated[
        float | None,
        Setting(_("Goal"), _("What the result should come to."), unset=_("Break even")),
    ] = None,
    change: Annotated[
        str | None, Setting(_("By changing"), _("The input to move."), figures="input", unset=_("The strongest input"))
    ] = None,
    minimize: Minimize = None,
) -> Result:
    """Finds every value of one input at which the result meets the goal, and what each other input would have to be.

    It looks within the input's range first, and then far beyond it.

    When: you know the result that you need, such as breaking even, and want the price, volume or cost that gives it.

    Reading: the margin is how far the input can move before the goal is lost. Each line of the table changes one input
    alone.

    Source: Clemen and Reilly, Making Hard Decisions with DecisionTools (2014).
    """
    probe = Probe(model, output, minimize)
    if goal is not None and probe.is_probability and not 0 <= goal <= 1:
        raise Refusal(_("A probability is from 0 to 1, or has a percent sign: 0.25 or 25%."), setting="goal")
    ranked = [probe.inputs[change], *probe.by_influence()] if change else probe.require_influence()
    ranked = list({each.name: each for each in ranked}.values())
    numeric = [each for each in ranked if not has_few_values(each)][:MOST_BARS]
    goal, warnings = _usual_goal(probe, numeric) if goal is None else (goal, [])
    found = dict(zip((each.name for each in numeric), crossings(probe, numeric, goal), strict=True))
    able = [each for each in numeric if found[each.name]]
    moved = ranked[0] if change else min(able, key=lambda i: not is_within(i, found[i.name][0].at), default=ranked[0])
    own, others = found.get(moved.name, []), [each for each in able if each is not moved]
    solution: float | str | None
    if own:
        solution, verdict = solved(probe, moved, own, goal)
    else:
        solution, verdict = nearest_value(probe, moved, goal)
        if solution is None and others:
            message = _("Change {input} instead: it gets there at {value}.")
            at = written(others[0], found[others[0].name][0].at)
            verdict = sentences(verdict, message.format(input=others[0].name, value=at))
    blocks: list[Block] = [*_figures(probe, moved, solution)]
    shown = [crossing.at for crossing in own[:1] + [c for c in own[1:] if _is_near(moved, c.at)]]
    blocks.append(curve(probe, moved, goal, shown))
    blocks += [_solutions(moved, own)] if own else []
    blocks += [_switches(numeric, found)] if len(numeric) > 1 else []
    blocks.append(
        choice_value("" if solution is None or not moved.controlled else case_words(model, {moved.name: solution}))
    )
    warnings += probe.doubts
    warnings += range_warnings(model, [] if solution is None else [{moved.name: solution}])
    return Result(verdict, tuple(blocks), tuple(warnings))


def _usual_goal(probe: Probe, inputs: Sequence[Input]) -> tuple[float, list[str]]:
    """Breaking even, unless that means nothing for this result, as for sales."""
    found = zip(inputs, crossings(probe, inputs, probe.threshold), strict=True)
    if (
        any(own and own[0].at * float(each.base) > 0 and is_within(each, own[0].at) for each, own in found)
        or any(s.answers.min() < probe.threshold < s.answers.max() for s in probe.usual_sweeps)
        or (probe.now <= 0 and not probe.is_probability)
        or _PROFIT.search(probe.output.name)
    ):
        return probe.threshold, []
    goal = float(f"{probe.now + probe.sign * USUAL_CHANGE * abs(probe.now):.3g}")
    goal = min(goal, 1.0) if probe.is_probability else goal
    return goal, [
        _("No goal was given, so this aims for {goal}, a tenth from where it is.").format(goal=probe.write(goal))
    ]


def _is_near(each: Input, value: float) -> bool:
    low, high = limits_of(with_range(each))
    return low - 2 * (high - low) <= value <= high + 2 * (high - low)


def _figures(probe: Probe, moved: Input, solution: float | str | None) -> list[Value]:
    reached = None if solution is None else float(probe({moved.name: solution})[0])
    if reached is not None and (math.isnan(reached) or abs(reached) < 1e-9 * abs(probe.now)):
        reached = None if math.isnan(reached) else 0.0
    is_number = isinstance(solution, float) and not isinstance(moved.base, str)
    return [
        Value("input", _("Input"), moved.name, prominence="data"),
        Value("solution", _("{input} needed").format(input=moved.name), solution, style_of(moved)),
        Value("base", _("{input} now").format(input=moved.name), moved.base, style_of(moved)),
        Value("change", _("Change"), change_to(moved, float(solution or 0)) if is_number else None, PERCENT),
        Value("reached", _("{output} there").format(output=probe.output.name), reached, style_of(probe.output)),
    ]


def _solutions(moved: Input, found: Sequence[Crossing]) -> Listing:
    found = sorted(found[:MOST_KEPT])
    table = Table(
        {
            "solution": [crossing.at for crossing in found],
            "kind": [_("jumps") if crossing.is_jump else _("exact") for crossing in found],
            "range": [_("within") if is_within(moved, crossing.at) else _("outside") for crossing in found],
        }
    )
    headings = {"solution": moved.name, "kind": _("Kind"), "range": _("Its range")}
    styles, title = {"solution": style_of(moved)}, _("Where the goal is met")
    return Listing("solutions", title, table, headings, styles, prominence="main" if len(found) > 1 else "data")


def _switches(inputs: Sequence[Input], found: dict[str, list[Crossing]]) -> Listing:
    needed = [(each, found[each.name][0].at if found[each.name] else None) for each in inputs]
    table = Table(
        {
            "input": [each.name for each in inputs],
            "base": [each.base for each in inputs],
            "needed": [at for _each, at in needed],
            "change": [None if at is None else change_to(each, at) for each, at in needed],
            "remark": [
                _("cannot do it") if at is None else _("possible") if is_within(each, at) else _("outside its range")
                for each, at in needed
            ],
        }
    )
    headings = {"input": _("Input"), "base": _("Now"), "needed": _("At the goal"), "change": _("Change"), "remark": ""}
    return Listing("switches", _("What each input would have to be, alone"), table, headings, {"change": PERCENT})
