"""The sentences that say what to do and what would change the answer, and the curve that shows it."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import Chart
from workbench.core.chart import Axis, Bars, Label, Line, Mark, Points
from workbench.core.model import MILLISECONDS_A_YEAR, Input
from workbench.core.words import _
from workbench.models.exploring.contest import Contest, own_rivals
from workbench.models.exploring.crossings import Crossing, crossings, is_within, passing_words
from workbench.models.exploring.probing import (
    Probe,
    Sweep,
    differs,
    has_few_values,
    is_undecided,
    limits_of,
    width_of,
    with_range,
)
from workbench.models.exploring.subject import axis_of, written
from workbench.models.showing import MOST_BARS

CURVE_POINTS = 161
GOOD, BAD = 0, 4
DAYS_A_YEAR = MILLISECONDS_A_YEAR / 86_400_000


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def best_of(probe: Probe, sweeps: Sequence[Sweep]) -> tuple[Input, float | str, float] | None:
    """The one choice that would help most, with its best value and the answer there."""
    moves = [(sweep.input, *sweep.extreme(probe.sign)) for sweep in sweeps if sweep.input.controlled and sweep.swing]
    if not moves:
        return None
    each, value, answer = max(moves, key=lambda move: probe.sign * move[2])
    # A peak can lie between the values that were swept.
    low, high = limits_of(each)
    for step in () if has_few_values(each) or low == high else (high - low) / np.array([20, 200, 2000]):
        near = replace(each, base=value, low=max(low, value - step), high=min(high, value + step))
        value, answer = probe.sweeps([near])[0].extreme(probe.sign)
    return each, value, answer


def best_move(probe: Probe, sweeps: Sequence[Sweep]) -> str:
    """Empty if there are no choices."""
    if not (move := best_of(probe, sweeps)):
        return ""
    each, value, answer = move
    words = {"input": each.name, "value": written(each, value)}
    if differs(answer, probe.now) and probe.sign * answer > probe.sign * probe.now:
        message = _("To raise it most, set {input} to {value}: that gives {answer}.")
        if probe.sign < 0:
            message = _("To lower it most, set {input} to {value}: that gives {answer}.")
        return message.format(answer=probe.write(answer), **words)
    if is_undecided(each):
        return _("Choose {input} = {value}.").format(**words) if not differs(answer, probe.now) else ""
    if probe.sign < 0:
        return _("Keep your choices: changing any one of them would not lower it.")
    return _("Keep your choices: changing any one of them would not raise it.")


def tipping_point(probe: Probe, sweeps: Sequence[Sweep]) -> str:
    """The smallest move of one input, within its range, that takes the output across its threshold. Empty if none."""
    goal, is_above = probe.threshold, probe.now >= probe.threshold
    tipping = [sweep for sweep in sweeps if ((sweep.answers >= goal) != is_above).any()]
    tipping = [sweep for sweep in tipping if not sweep.input.controlled] or tipping
    numeric = [sweep.input for sweep in tipping if not has_few_values(sweep.input)][:MOST_BARS]
    if nearest := _nearest_crossing(numeric, crossings(probe, numeric, goal)):
        each, crossing = nearest
        is_rising = crossing.at > float(each.base) if crossing.at != each.base else crossing.sides[1] < 0
        condition = passing_words(each, crossing, is_rising)
    elif tipping:
        each, value = tipping[0].input, tipping[0].extreme(-1 if is_above else 1)[0]
        condition = _("{input} is {value}").format(input=each.name, value=written(each, value))
    else:
        return ""
    message = (
        _("{output} falls below {goal} if {condition}.") if is_above else _("{output} reaches {goal} if {condition}.")
    )
    return message.format(output=probe.output.name, goal=probe.write(goal), condition=condition)


def _nearest_crossing(inputs: Sequence[Input], found: Sequence[list[Crossing]]) -> tuple[Input, Crossing] | None:
    """Measured in widths of each input's range."""
    pairs = [(each, own[0]) for each, own in zip(inputs, found, strict=True) if own and is_within(each, own[0].at)]
    return min(pairs, key=lambda pair: abs(pair[1].at - float(pair[0].base)) / width_of(pair[0]), default=None)


def winning_option(probe: Probe) -> str:
    """Empty unless the model weighs options by itself."""
    rivals = own_rivals(probe.model)
    return rivals[int(Contest(probe, rivals).winners({})[0])].name if rivals else ""


def best_option(probe: Probe, sweeps: Sequence[Sweep]) -> str:
    """For a model that weighs options by itself: the best, and what would unseat it. Empty for any other."""
    if not (rivals := own_rivals(probe.model)):
        return ""
    contest = Contest(probe, rivals)
    now = int(contest.winners({})[0])
    first = _("Choose “{option}”.").format(option=rivals[now].name)
    for sweep in sweeps[: 2 * MOST_BARS]:
        if found := contest.takeover(now, with_range(probe.inputs[sweep.input.name])):
            message = _("“{option}” takes over if {condition}.")
            return sentences(first, message.format(option=rivals[found[0]].name, condition=found[1]))
    return first


def placed(each: Input, values: np.ndarray) -> np.ndarray:
    """Positions on `input_axis`."""
    return (values - 1970) * DAYS_A_YEAR if each.kind == "date" else values


def input_axis(each: Input) -> Axis:
    return replace(axis_of(each), dates=each.kind == "date")


def curve(probe: Probe, each: Input, goal: float | None, solutions: Sequence[float] = ()) -> Chart:
    """The output against one input, with the case as it stands, the goal and any solutions."""
    title = _("{output} as {input} changes").format(output=probe.output.name, input=each.name)
    note = _("The other inputs are held still.")
    if each.categories:
        sweep = probe.sweeps([each])[0]
        shown = np.argsort(-probe.sign * sweep.answers, kind="stable")[: 2 * MOST_BARS]
        shown, names = np.sort(shown), sweep.values
        bars = Bars(sweep.answers[shown], np.arange(len(shown)))
        return Chart(
            "curve", title, axis_of(probe.output), Axis("", categories=tuple(names[shown].tolist())), (bars,), note
        )
    low, high = limits_of(with_range(each))
    ends = [low, high, float(each.base), *solutions]
    margin = 0.08 * np.ptp(ends)
    low, high = min(low, min(ends[2:]) - margin), max(high, max(ends[2:]) + margin)
    points = np.linspace(low if min(ends) < 0 else max(low, 0), high, CURVE_POINTS)
    answers, across = probe({each.name: points}), placed(each, points)
    here = placed(each, np.array([each.base], float))
    marks: list[Mark] = [
        Line(across, answers),
        Points(here, np.array([probe.now]), "ink", _("Now"), sizes=np.full(1, 0.3)),
    ]
    if goal is not None:
        marks.insert(0, Line(across[[0, -1]], np.full(2, goal), "muted", dashed=True))
    if solutions and goal is not None:
        at = placed(each, np.array(solutions))
        marks.append(Points(at, np.full(len(at), goal), BAD, _("At the goal"), sizes=np.full(len(at), 0.3)))
        marks.append(Label(float(at[0]), goal, written(each, solutions[0])))
    return Chart("curve", title, input_axis(each), axis_of(probe.output), tuple(marks), note)
