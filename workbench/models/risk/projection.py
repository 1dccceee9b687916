"""How a calculation's figure evolves, period after period."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import EXACT, PERCENT, Block, Listing, Style, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number, format_percent
from workbench.core.progress import part_of_progress
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.calculation.sheet import MOST_PERIODS, Calculation
from workbench.models.calculation.typing import calculation_of
from workbench.models.exploring.pointers import best_move, sentences
from workbench.models.exploring.probing import Probe, has_range
from workbench.models.exploring.subject import Minimize, OutputName, axis_of, output_of, style_of
from workbench.models.risk.drawing import AFRESH, Batch, Uncertainties
from workbench.models.risk.fans import FAN, P10, P50, P90, fan_chart
from workbench.models.risk.settling import steady_state
from workbench.models.risk.trials import percentile

USUAL_PERIODS, MOST_DRAWS = 12, 100_000
# All the draws of a period are in memory at once.
MOST_CELLS = 40_000_000


def savings_plan() -> Calculation:
    growth, deposit, balance = _("Growth"), _("Deposit"), _("Balance")
    rows: list[dict[str, str | float]] = [
        {"name": growth, "value": 0.01, "low": 0, "high": 0.02},
        {"name": deposit, "value": 100},
        {"name": balance, "value": f"=previous({balance}) * (1 + {growth}) + {deposit}", "start": 1000},
    ]
    return calculation_of(rows, periods=36)


@method(
    "projection",
    _("Projection over time"),
    _("How will it evolve?"),
    purpose="analysis",
    starter=savings_plan,
    isolated=True,
)
def projection(
    calculation: Annotated[Calculation, Setting(_("Calculation"), _("Formulas that use previous(…)."))],
    *,
    output: OutputName = None,
    periods: Annotated[
        int | None,
        Setting(_("Periods"), _("How far to look ahead."), 2, MOST_PERIODS, unset=_("As in the calculation")),
    ] = None,
    afresh: Annotated[Sequence[str] | None, AFRESH] = None,
    target: Annotated[
        float | None, Setting(_("Target"), _("Gives the chance of being at or above this."), unset=_("None"))
    ] = None,
    minimize: Minimize = None,
    draws: Annotated[int, Setting(_("Draws"), _("How many futures to try."), 100, MOST_DRAWS, advanced=True)] = 10_000,
    seed: Seed = 0,
) -> Result:
    """Runs the formulas period after period, for many draws of the uncertain inputs, and looks for a steady state.

    An uncertain input is drawn once for all periods, unless it is named to be drawn in each.

    When: a figure builds on the period before, as a balance, a stock or a number of customers does.

    Reading: the line is the middle outcome, and the bands hold 50%, 80% and 90% of the outcomes. A wide fan means that
    the inputs leave the future open.

    Source: Vose, Risk Analysis: A Quantitative Guide (2008).
    """
    watched, warnings = output_of(calculation, output), []
    if periods is None and calculation.periods == 1:
        periods = USUAL_PERIODS
        warnings.append(_("The calculation has one period, so {count} are shown.").format(count=periods))
    calculation = replace(calculation, periods=periods or calculation.periods)
    uncertain = Uncertainties(calculation, afresh, seed)
    draws = draws if uncertain.inputs else 1
    if draws > (most := MOST_CELLS // calculation.width):
        message = _("With so many figures to remember there can be at most {most} draws.")
        raise Refusal(message.format(most=format_number(most)), setting="draws")
    with part_of_progress(0, 2):
        course = _Course(Batch(uncertain, draws, draws), watched.name, target)
    with part_of_progress(1, 2):
        steady = steady_state(calculation, watched.name)
    style, numbers = style_of(watched), np.arange(1, calculation.periods + 1)
    if (worst := int(course.failed.max())) > 0:
        message = _("From period {period}, up to {failed} of the {draws} draws have no finite answer and are left out.")
        first = (course.failed > 0).argmax() + 1
        warnings.append(message.format(period=first, failed=format_number(worst), draws=format_number(draws)))
    if (course.fan == course.fan[:, :1]).all():
        message = _(
            "“{name}” is the same in every period. To build on the period before, use previous(…) in a formula."
        )
        warnings.append(message.format(name=watched.name))
    blocks = (
        *_values(course, style, steady),
        fan_chart(watched.name, axis_of(watched), numbers, course.fan, steady, uncertain.timing()),
        _by_period(course, style, numbers),
    )
    advice, doubts = _advice(calculation, watched.name, minimize)
    verdict = sentences(*_sentences(course, watched.name, style, steady), advice)
    return Result(verdict, blocks, (*warnings, *doubts, *uncertain.warnings))


def _advice(calculation: Calculation, output: str, minimize: bool | None) -> tuple[str, tuple[str, ...]]:
    """The choice that would help the last period most, or else the uncertainty that sways it most."""
    with suppress(Refusal):
        probe = Probe(calculation, output, minimize)
        sweeps = [s for s in probe.sweeps([*filter(has_range, probe.movable)]) if s.swing]
        if move := best_move(probe, sweeps):
            return move, probe.doubts
        if sweeps:
            return _("Pin down {name} first: it sways the end most.").format(name=sweeps[0].input.name), ()
    return "", ()


class _Course:
    """For each period: the `fan` of percentiles, the mean, the chance of the target, and the draws with no answer."""

    def __init__(self, batch: Batch, output: str, target: float | None) -> None:
        self.target, rows = target, []
        for period, (values,) in enumerate(batch.course({}, [output]), 1):
            if not len(known := np.sort(values[~np.isnan(values)])):
                message = _("“{name}” has no finite answer in period {period}. Does it divide by zero, or explode?")
                raise Refusal(message.format(name=output, period=period))
            reached = np.mean(known >= (target or 0) - 1e-12 * abs(target or 0))
            rows.append((known.mean(), reached, len(values) - len(known), *percentile(known, FAN)))
        self.draws, figures = len(values), np.array(rows).T
        (self.means, self.reached, self.failed), self.fan = figures[:3], figures[3:]
        self.is_spread = bool((self.fan[0] < self.fan[-1]).any() or not np.allclose(self.means, self.fan[P50], 1e-9, 0))


def _sentences(course: _Course, name: str, style: Style, steady: float | None) -> Iterator[str]:
    low, middle, high = map(style.write, course.fan[[P10, P50, P90], -1].tolist())
    if course.fan[P10, -1] < course.fan[P90, -1]:
        message = _("After {count} periods {name} is about {middle}, and between {low} and {high} eight times in ten.")
    else:
        message = _("After {count} periods {name} is {middle}.")
        message = _("After {count} periods {name} is usually {middle}.") if course.is_spread else message
    yield message.format(count=format_number(len(course.means)), name=name, low=low, middle=middle, high=high)
    if course.target is not None:
        target, is_reached = style.write(course.target), course.reached >= 0.5
        if course.is_spread:
            message = _("The chance that it is then at least {target} is {chance}.")
        else:
            message = (
                _("It first reaches {target} in period {first}.") if is_reached.any() else _("It stays below {target}.")
            )
        yield message.format(target=target, chance=format_percent(course.reached[-1], 2), first=is_reached.argmax() + 1)
    if course.failed[-1]:
        message = _("This leaves out {share} of the draws, which have no answer.")
        yield message.format(share=format_percent(course.failed[-1] / course.draws, 2))
    if steady is None:
        yield _("No steady state is in sight.")
    elif course.is_spread:
        yield _("At the likely inputs, it settles at {steady} in the long run.").format(steady=style.write(steady))
    else:
        yield _("In the long run it settles at {steady}.").format(steady=style.write(steady))


def _values(course: _Course, style: Style, steady: float | None) -> Iterator[Block]:
    yield Value(
        "mean", _("Average at the end") if course.is_spread else _("At the end"), float(course.means[-1]), style
    )
    for name, at in (("p10", P10), ("p50", P50), ("p90", P90)):
        yield Value(name, name.upper(), float(course.fan[at, -1]), style, "main" if course.is_spread else "data")
    if course.target is not None:
        yield Value("chance_of_target", _("Chance of the target"), float(course.reached[-1]), PERCENT)
    yield Value("steady_state", _("Steady state"), steady, style, "data" if steady is None else "main")


def _by_period(course: _Course, style: Style, numbers: np.ndarray) -> Listing:
    columns = {"period": numbers, "mean": course.means}
    if course.is_spread:
        columns |= {"p10": course.fan[P10], "p50": course.fan[P50], "p90": course.fan[P90]}
        columns |= {} if course.target is None else {"chance_of_target": course.reached}
    headings = {name: name.upper() for name in columns} | {
        "period": _("Period"),
        "mean": _("Average") if course.is_spread else _("Value"),
        "chance_of_target": _("Chance of the target"),
    }
    styles = dict.fromkeys(columns, style) | {"period": EXACT, "chance_of_target": PERCENT}
    return Listing("periods", _("Period by period"), Table(columns), headings, styles, offer="table")
