"""Which inputs matter most, as a tornado and a spider chart."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from workbench.core.blocks import Block, Chart, Listing, Value
from workbench.core.chart import Areas, Axis, Line, Mark, Rule
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_percent
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.calculation.typing import starting_calculation
from workbench.models.columns import quoted
from workbench.models.exploring.pointers import BAD, GOOD, best_move, best_option, sentences, tipping_point
from workbench.models.exploring.probing import (
    SWEEP_POINTS,
    USUAL_CHANGE,
    Probe,
    Sweep,
    candidates,
    has_range,
    widened,
)
from workbench.models.exploring.subject import AnyModel, Minimize, OutputName, axis_of, style_of, written
from workbench.models.showing import MOST_BARS, strongest_note

MOST_LEGS = 6


@method("tornado", _("Tornado"), _("Which inputs matter most?"), purpose="analysis", starter=starting_calculation)
def tornado(
    model: AnyModel,
    *,
    output: OutputName = None,
    percent: Annotated[
        float | None,
        Setting(
            _("Move each input by (%)"),
            _("Moves every number up and down by the same share of its value, in place of its own range."),
            low=0.01,
            high=1000,
            unset=_("Its own range"),
        ),
    ] = None,
    minimize: Minimize = None,
) -> Result:
    """Moves one input at a time across its range, and ranks the inputs by how far the result swings.

    When: you want to know which estimates are worth more work.

    Reading: the longest bar is the input that matters most. In the spider chart a steep line is a sensitive input, and
    a bent one acts unevenly.

    Source: Eschenbach, Spiderplots versus Tornado Diagrams for Sensitivity Analysis (1992).
    """
    probe = Probe(model, output, minimize)
    tried = probe.usual_sweeps if percent is None else probe.sweeps([widened(i, percent / 100) for i in probe.movable])
    if not (sweeps := [sweep for sweep in tried if sweep.swing]):
        message = _("No input changes “{output}” within its range. Choose another result, or widen the ranges.")
        raise Refusal(message.format(output=probe.output.name))
    style = style_of(probe.output)
    blocks: list[Block] = [
        Value("base", _("{output}, as it stands").format(output=probe.output.name), probe.now, style),
        Value("strongest", _("Matters most"), sweeps[0].input.name),
        Value("swing", _("Its swing"), sweeps[0].swing, style),
        _tornado(probe, sweeps),
    ]
    if legs := [sweep for sweep in sweeps if not sweep.input.categories]:
        blocks.append(_spider(probe, legs))
    blocks.append(_swings(probe, tried))
    return Result(_verdict(probe, sweeps), tuple(blocks), tuple(_warnings(probe, tried, percent)))


def _verdict(probe: Probe, sweeps: Sequence[Sweep]) -> str:
    least, most = (probe.write(sweeps[0].extreme(sign)[1]) for sign in (-1, 1))
    first = _("{input} matters most: alone, it takes {output} from {least} to {most}.")
    first = first.format(input=sweeps[0].input.name, output=probe.output.name, least=least, most=most)
    if uncertain := next((sweep for sweep in sweeps if not sweep.input.controlled), None):
        advice = (
            _("Pin it down first.") if uncertain is sweeps[0] else _("Of what is uncertain, pin down {input} first.")
        )
        advice = advice.format(input=uncertain.input.name)
    else:
        advice = best_move(probe, sweeps)
    return sentences(first, advice, best_option(probe, sweeps) or tipping_point(probe, sweeps))


def _warnings(probe: Probe, sweeps: Sequence[Sweep], percent: float | None) -> list[str]:
    moved = {sweep.input.name for sweep in sweeps if has_range(sweep.input)}
    still = [each.name for each in probe.movable if each.name not in moved and not has_range(each)]
    guessed = [name for name in probe.inputs if name in moved and not has_range(probe.inputs[name])]
    gaps = [s.input.name for s in sweeps if len(s.values) < len(candidates(s.input, SWEEP_POINTS))]
    gaps += [each.name for each in probe.movable if each.name not in moved and each.categories[1:]]
    notes = (
        (still, _("Held still, for want of a range: {names}.")),
        (guessed * (percent is None), _("For want of a range, these were moved by {share} each way: {names}.")),
        (gaps, _("Some values of {names} have no answer, and were left out.")),
    )
    return [text.format(names=quoted(names), share=format_percent(USUAL_CHANGE)) for names, text in notes if names]


def _tornado(probe: Probe, sweeps: Sequence[Sweep]) -> Chart:
    """A bar is named with the values at its left and its right end, which need not be those of the range."""
    shown = sweeps[:MOST_BARS]
    ends = [[sweep.extreme(sign) for sign in (-1, 1)] for sweep in shown]
    names = [
        _("{input}: {left} to {right}").format(
            input=sweep.input.name, left=written(sweep.input, left[0]), right=written(sweep.input, right[0])
        )
        for sweep, (left, right) in zip(shown, ends, strict=True)
    ]
    places, base = np.arange(len(shown)) + np.array([[-0.33], [0.33]]), np.full(len(shown), probe.now)
    colours, legends = (BAD, GOOD)[:: probe.sign], (_("Lower"), _("Higher"))
    marks: list[Mark] = [
        Areas(np.array([base, [own[side][1] for own in ends]]), places, colours[side], legends[side])
        for side in range(2)
    ]
    note = sentences(
        _("Each input is named with its values at the left and right ends of its bar."),
        strongest_note(len(shown), len(sweeps)),
    )
    x, y = axis_of(probe.output), Axis("", categories=tuple(names))
    return Chart("tornado", _("How far each input moves the result"), x, y, (*marks, Rule(probe.now)), note)


def _spider(probe: Probe, sweeps: Sequence[Sweep]) -> Chart:
    """A change in per cent says little of a date, or of a value near zero."""
    shown = sweeps[:MOST_LEGS]
    moves = [sweep.values - float(sweep.input.base) for sweep in shown]
    sizes = [abs(float(sweep.input.base)) * (sweep.input.kind != "date") for sweep in shown]
    title = _("Change in the input")
    if any(np.abs(move).max() > 5 * size for move, size in zip(moves, sizes, strict=True)):
        sizes, title = [np.ptp(move) for move in moves], _("Change in the input, as a share of its range")
    marks = tuple(
        Line(move / size, sweep.answers, at, sweep.input.name)
        for at, (sweep, move, size) in enumerate(zip(shown, moves, sizes, strict=True))
    )
    note = sentences(_("The steeper a line, the more that input counts."), strongest_note(len(shown), len(sweeps)))
    return Chart("spider", _("Spider chart"), Axis(title, percent=True), axis_of(probe.output), marks, note)


def _swings(probe: Probe, sweeps: Sequence[Sweep]) -> Listing:
    least, most = ([sweep.extreme(sign) for sweep in sweeps] for sign in (-1, 1))
    columns = {
        "input": (_("Input"), [sweep.input.name for sweep in sweeps]),
        "swing": (_("Swing"), [sweep.swing for sweep in sweeps]),
        "least": (_("Least"), [answer for _value, answer in least]),
        "least_at": (_("Least at"), [written(s.input, own[0]) for s, own in zip(sweeps, least, strict=True)]),
        "most": (_("Most"), [answer for _value, answer in most]),
        "most_at": (_("Most at"), [written(s.input, own[0]) for s, own in zip(sweeps, most, strict=True)]),
    }
    table = Table({name: cells for name, (_heading, cells) in columns.items()})
    headings = {name: heading for name, (heading, _cells) in columns.items()}
    styles = dict.fromkeys(("swing", "least", "most"), style_of(probe.output))
    return Listing("swings", _("The swings"), table, headings, styles, offer="table")
