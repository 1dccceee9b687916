"""The value to give an input so that a goal is met, and the words that say so."""

import math
from collections.abc import Sequence

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.model import Input
from workbench.core.numbers import format_percent
from workbench.core.words import _, listed
from workbench.models.exploring.crossings import SCAN_POINTS, Crossing
from workbench.models.exploring.pointers import sentences
from workbench.models.exploring.probing import (
    Probe,
    differs,
    has_few_values,
    limits_of,
    with_range,
)
from workbench.models.exploring.subject import written


def solved(probe: Probe, moved: Input, found: Sequence[Crossing], goal: float) -> tuple[float, str]:
    first, base = found[0], float(moved.base)
    is_good_below, is_good_above = (probe.sign * side >= 0 for side in first.sides)
    solution = _whole(probe, moved, first, goal) if moved.whole else first.at
    if first.is_jump and not moved.whole:
        solution = _past_jump(probe, moved, first, goal)
    safe = _rounded(solution, is_good_above) if moved.kind == "number" else solution
    words = {"input": moved.name, "output": probe.output.name, "goal": probe.write(goal)}
    words |= {"value": written(moved, first.at), "base": written(moved, base), "solution": written(moved, safe)}
    if first.is_jump and differs(first.before, goal) and differs(first.after, goal):
        finding = _("{output} is never just {goal} there: it jumps from {before} to {after} as {input} passes {value}.")
        finding = finding.format(before=probe.write(first.before), after=probe.write(first.after), **words)
    elif first.is_jump:
        finding = _("{output} steps to {goal} as {input} passes {value}.").format(**words)
    else:
        finding = _("{output} comes to {goal} when {input} is {value}.").format(**words)
    if is_good_above == is_good_below:
        advice = _("It only touches the goal there, and does not pass it.") if 0 not in first.sides else ""
    elif probe.sign * (probe.now - goal) >= 0 or not differs(probe.now, goal):
        advice = _("Keep {input} at {solution} or more") if is_good_above else _("Keep {input} at {solution} or less")
        advice += _(": now at {base}, it has a margin of {share}.") if change_to(moved, solution) else "."
    else:
        advice = _("Raise it from {base} to {solution}") if solution > base else _("Lower it from {base} to {solution}")
        advice += _(", a change of {share}.") if change_to(moved, solution) else "."
    advice = advice.format(share=format_percent(abs(change_to(moved, solution) or 0)), **words)
    rest = listed((written(moved, crossing.at) for crossing in found[1:]), 3)
    if 0 in first.sides:
        also = _("It stays at the goal for a stretch above that.")
        also = also if first.sides[1] == 0 else _("It stays at the goal for a stretch below that.")
    else:
        also = _("It also meets the goal at {values}.").format(values=rest) if rest else ""
    return solution, sentences(finding, advice, also)


def _past_jump(probe: Probe, moved: Input, jump: Crossing, goal: float) -> float:
    """Its place, or the least bit beside it if the goal is met only there."""
    tried = jump.at + np.array([0, 1e-5, -1e-5]) * _last_digit(jump.at)
    answers = probe({moved.name: tried})
    return float(tried[np.lexsort((probe.sign * (answers - goal) < 0, ~np.isclose(answers, goal, 1e-9, 0)))[0]])


def _last_digit(value: float) -> float:
    return min(1.0, 10.0 ** (math.floor(math.log10(abs(value) or 1)) - 3))


def _rounded(value: float, is_up: bool) -> float:
    """To the digits that are shown, and to the side on which the goal is met."""
    step = _last_digit(value)
    return (math.ceil if is_up else math.floor)(round(value / step, 6)) * step


def _whole(probe: Probe, moved: Input, crossing: Crossing, goal: float) -> float:
    """Of the whole numbers around the crossing, the nearest that meets the goal."""
    tried = np.array(sorted({math.ceil(crossing.at) - 1, round(crossing.at), math.floor(crossing.at) + 1}), float)
    tried = tried[np.argsort(np.abs(tried - crossing.at), kind="stable")]
    answers = probe({moved.name: tried})
    return float(tried[((probe.sign * (answers - goal) >= 0) | np.isclose(answers, goal, 1e-9, 0)).argmax()])


def change_to(each: Input, value: float) -> float | None:
    """None where a change in per cent says little: for a date, or a figure that can have either sign."""
    base, (low, high) = float(each.base), limits_of(each)
    return (value - base) / abs(base) if base and each.kind != "date" and low * high >= 0 else None


def nearest_value(probe: Probe, moved: Input, goal: float) -> tuple[float | str | None, str]:
    """For an input with only a few values, the one that meets the goal most narrowly. Else how near it comes."""
    if not (sweeps := probe.sweeps([with_range(moved)], SCAN_POINTS)):
        raise Refusal(_("No value of “{input}” has an answer.").format(input=moved.name), setting="change")
    sweep, is_discrete = sweeps[0], has_few_values(moved)
    meets = (probe.sign * (sweep.answers - goal) >= 0) | np.isclose(sweep.answers, goal, 1e-9, 0)
    at = np.lexsort((np.abs(sweep.answers - goal), ~meets & is_discrete))[0]
    value, answer = sweep.values[at].item(), float(sweep.answers[at])
    if not sweep.swing:
        message = _("{input} does not change {output}, which stays at {answer}.")
    elif is_discrete and meets[at]:
        message = _("With {input} at {value}, {output} is {answer}: of its values, that meets {goal} most narrowly.")
    else:
        message = _(
            "No value of {input} takes {output} to {goal}. Within its range the nearest is {answer}, at {value}."
        )
    words = {"input": moved.name, "output": probe.output.name, "value": written(moved, value)}
    verdict = message.format(goal=probe.write(goal), answer=probe.write(answer), **words)
    if not sweep.swing:
        return None if differs(probe.now, goal) else moved.base, verdict
    return value if is_discrete and meets[at] else None, verdict
