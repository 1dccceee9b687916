"""A map over two inputs of which option wins."""

from collections.abc import Mapping, Sequence
from typing import Annotated

import numpy as np

from workbench.core.blocks import PERCENT, Chart, Listing, Value
from workbench.core.chart import Axis, Label, Mark, Points, Regions
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.model import Input
from workbench.core.numbers import format_percent
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.calculation.typing import starting_calculation
from workbench.models.columns import quoted
from workbench.models.decision.record import choice_value
from workbench.models.exploring.cases import cases_of
from workbench.models.exploring.contest import Contest, Rival, own_rivals
from workbench.models.exploring.pointers import BAD, GOOD, input_axis, placed, sentences
from workbench.models.exploring.probing import (
    TIE,
    Probe,
    answers_in,
    candidates,
    has_few_values,
    has_range,
    limits_of,
    with_range,
)
from workbench.models.exploring.subject import AnyModel, Minimize, OutputName, written

PIXELS, MOST_CATEGORIES, MOST_OPTIONS = 160, 30, 12
_STRONGEST = _("The strongest input")


@method(
    "two-way",
    _("Two-input map"),
    _("Which option wins as two inputs vary?"),
    purpose="analysis",
    starter=starting_calculation,
)
def two_way(
    model: AnyModel,
    *,
    output: OutputName = None,
    across: Annotated[
        str | None, Setting(_("Across"), _("The input along the foot of the map."), figures="input", unset=_STRONGEST)
    ] = None,
    up: Annotated[
        str | None, Setting(_("Up"), _("The input up the side of the map."), figures="input", unset=_STRONGEST)
    ] = None,
    choice: Annotated[
        str | None,
        Setting(_("Choice"), _("The input whose values are the options."), figures="input", unset=_("Automatic")),
    ] = None,
    options: Annotated[
        Sequence[str],
        Setting(_("Or results to compare"), _("Each of these is what one option is worth."), figures="output"),
    ] = (),
    goal: Annotated[
        float | None,
        Setting(_("Or a goal to meet"), _("Maps where the result meets this figure."), unset=_("Automatic")),
    ] = None,
    minimize: Minimize = None,
) -> Result:
    """Maps which option is best over two inputs. Without options, it maps where the result meets a goal.

    When: the choice hangs on two figures of which you are unsure.

    Reading: each colour is where one option wins, and the dot is where you stand. A dot near a border is a close call.
    A share of the map is no probability.

    Source: Clemen and Reilly, Making Hard Decisions with DecisionTools (2014).
    """
    if sum((choice is not None, bool(options), goal is not None)) > 1:
        raise Refusal(_("Give only one of a choice, results to compare and a goal."))
    if len(options) == 1 or len(options) > MOST_OPTIONS:
        raise Refusal(_("Choose from 2 to {most} results to compare.").format(most=MOST_OPTIONS), setting="options")
    probe = Probe(model, options[-1] if options else output, minimize)
    if len(named := [name for name in (across, up, choice) if name]) > len(set(named)):
        raise Refusal(_("“Across”, “Up” and “Choice” must be different inputs."))
    rivals = [] if goal is not None else _rivals(probe, choice, options, named)
    x, y = _axes(probe, rivals, across, up)
    grid = {x.name: np.tile(_places(x), len(_places(y))), y.name: np.repeat(_places(y), len(_places(x)))}
    contest = Contest(probe, rivals or _against_goal(probe, goal, grid))
    winners = contest.winners(grid).reshape(len(_places(y)), -1)
    if (now := int(contest.winners({})[0])) < 0 or (winners < 0).all():
        raise Refusal(_("No option has a finite answer. Choose other inputs."))
    shares = np.bincount(winners[winners >= 0], minlength=len(contest.rivals)) / np.count_nonzero(winners >= 0)
    table = Table({"option": [rival.name for rival in contest.rivals], "share": shares})
    headings = {"option": _("Option") if rivals else _("Result"), "share": _("Share of the map")}
    blocks = (
        Value("winner", _("Best now"), contest.rivals[now].name, prominence="data"),
        choice_value(contest.rivals[now].name if rivals else ""),
        _chart(contest, x, y, winners),
        Listing("shares", _("Where each wins"), table, headings, {"share": PERCENT}, marked=((now, 0),)),
    )
    notes = (
        (
            [own.name for own in (x, y) if not has_range(probe.inputs[own.name])],
            _("For want of a range, these run to half their value each way: {names}."),
        ),
        (
            [own.name for own in (x, y) if len(own.categories) > MOST_CATEGORIES],
            _("Only the first {most} values of {names} are mapped."),
        ),
    )
    warnings = [text.format(names=quoted(names), most=MOST_CATEGORIES) for names, text in notes if names]
    warnings += [_("The blank part of the map cannot happen, or has no answer.")] * bool((winners < 0).any())
    warnings += probe.doubts
    return Result(_verdict(contest, now, float(shares[now]), x, y), blocks, tuple(warnings))


def _rivals(probe: Probe, choice: str | None, options: Sequence[str], taken: Sequence[str]) -> list[Rival]:
    if options:
        return [Rival(name, name, {}) for name in options]
    if choice is None:
        if own := own_rivals(probe.model):
            return own
        choices = [i for i in probe.movable if i.controlled and has_range(i) and i.name not in taken]
        few = [each for each in choices if has_few_values(each)]
        # A cost has no break-even to map, so a choice with only a range will do.
        if not few and probe.sign < 0 and sum(map(has_range, probe.movable)) > 2:
            few = choices
        if not (sweeps := [sweep for sweep in probe.sweeps(few) if sweep.swing]):
            return []
        choice = sweeps[0].input.name
    if len(cases := cases_of(with_range(probe.inputs[choice]))) < 2:
        raise Refusal(_("“{input}” has only one value.").format(input=choice), setting="choice")
    return [Rival(name, probe.output.name, values) for name, values in cases.items()]


def _axes(probe: Probe, rivals: Sequence[Rival], across: str | None, up: str | None) -> list[Input]:
    """The strongest are those that most move the gap between options, and uncertainties go before choices."""
    taken = {across, up, *(name for rival in rivals for name in rival.values)}
    free = [each for each in probe.movable if each.name not in taken]
    tried = [(each, candidates(with_range(each), 5).tolist()) for each in free if None in (across, up)]
    cases = [{each.name: value} for each, values in tried for value in values]
    judged = rivals or [Rival("", probe.output.name, {})]
    answers = np.vstack([answers_in(probe.model, [{**c, **r.values} for c in cases], [r.output]) for r in judged])
    strengths = []
    for each, values in tried:
        scores, answers = np.hsplit(answers, [len(values)])
        scores = scores[:, np.isfinite(scores).all(axis=0)]
        gaps = scores - scores.mean(axis=0) * bool(rivals)
        strength = float(np.ptp(gaps, axis=1).max()) if gaps.size else 0.0
        is_idle = strength <= TIE * np.abs(scores).max(initial=0)
        strengths.append(((not gaps.size, is_idle, not has_range(each), each.controlled, -strength), each))
    ranked = (each for _rank, each in sorted(strengths, key=lambda pair: pair[0]))
    axes = [probe.inputs[name] if name else next(ranked, None) for name in (across, up)]
    if None in axes:
        raise Refusal(_("A map needs two inputs that can vary, besides any choice between options."))
    return [with_range(each) for each in axes if each]


def _places(each: Input) -> np.ndarray:
    """Its few values, or else the middles of the pixels."""
    if has_few_values(each):
        return candidates(each, 0)[:MOST_CATEGORIES]
    low, high = limits_of(each)
    middles = low + (high - low) * (np.arange(PIXELS) + 0.5) / PIXELS
    return middles.round() if each.whole else middles


def _against_goal(probe: Probe, goal: float | None, grid: Mapping[str, np.ndarray]) -> list[Rival]:
    """A result that never comes near its threshold is compared with what it is now."""
    if goal is None:
        answers = probe(grid)
        goal = probe.threshold if (answers < probe.threshold).any() and (answers > probe.threshold).any() else probe.now
    names = (_("{output} of {goal} or more"), _("{output} below {goal}"))
    names = names if probe.sign > 0 else (_("{output} of {goal} or less"), _("{output} above {goal}"))
    met, missed = (name.format(output=probe.output.name, goal=probe.write(goal)) for name in names)
    return [Rival(met, probe.output.name, {}), Rival(missed, "", {}, goal)]


def _verdict(contest: Contest, now: int, share: float, x: Input, y: Input) -> str:
    is_goal = contest.rivals[-1].level is not None
    if is_goal:
        first = _("Expect {option}: that holds as things stand, and over {share} of the map.")
        changes = _("That changes if {condition}.")
    else:
        first = _("Choose “{option}”: it is best as things stand, and over {share} of the map.")
        changes = _("“{option}” takes over if {condition}.")
    first = first.format(option=contest.rivals[now].name, share=format_percent(share, 2))
    switches: dict[int, list[str]] = {}
    for each in (x, y):
        if switch := contest.takeover(now, each):
            switches.setdefault(switch[0], []).append(switch[1])
    said = (changes.format(option=contest.rivals[at].name, condition=_(", or ").join(switches[at])) for at in switches)
    if switches or share == 1:
        return sentences(first, *said) if switches else sentences(first, _("Neither input can change that."))
    return sentences(first, _("It takes both {x} and {y} to change that.").format(x=x.name, y=y.name))


def _axis(each: Input) -> tuple[Axis, np.ndarray, np.ndarray, float]:
    """With each pixel's position and its place in the grid, and the position of the present value."""
    values = _places(each).tolist()
    if has_few_values(each):
        pixels = np.linspace(-0.6, len(values) - 0.4, 4 * PIXELS)
        axis = Axis(each.name, categories=tuple(written(each, value) for value in values))
        here = values.index(each.base) if each.base in values else np.nan
        return axis, pixels, pixels.round().clip(0, len(values) - 1).astype(int), here
    low, high, here = placed(each, np.array([*limits_of(each), each.base], float)).tolist()
    axis = Axis(each.name, each.unit, each.percent, limits=(low, high), dates=input_axis(each).dates)
    return axis, np.linspace(low, high, PIXELS), np.arange(PIXELS), here


def _chart(contest: Contest, x: Input, y: Input, winners: np.ndarray) -> Chart:
    (x_axis, xs, columns, x_now), (y_axis, ys, rows, y_now) = _axis(x), _axis(y)
    pixels = winners[np.ix_(rows, columns)]
    palette = np.array([GOOD, BAD] if len(contest.rivals) == 2 else range(len(contest.rivals)))
    marks: list[Mark] = [Regions(palette[pixels].astype(np.int16), (pixels >= 0).astype(np.float32))]
    for at, rival in enumerate(contest.rivals):
        if len(own := np.argwhere(pixels == at)):
            marks.append(Points(np.empty(0), np.empty(0), int(palette[at]), rival.name, shape=1))
        if len(own) > 0.06 * pixels.size:
            row, column = own[np.square((own - own.mean(axis=0)) / pixels.shape).sum(axis=1).argmin()]
            marks.append(Label(float(xs[column]), float(ys[row]), rival.name))
    if not np.isnan(x_now + y_now):
        marks.append(Points(np.array([x_now], float), np.array([y_now], float), "ink", _("Now"), sizes=np.full(1, 0.3)))
    title = _("By {x} and {y}").format(x=x.name, y=y.name)
    return Chart("map", title, x_axis, y_axis, tuple(marks), _("The other inputs are held still."), tall=True)
