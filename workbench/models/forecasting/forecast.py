"""What comes next in a series, or in many."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np

from workbench.core.blocks import Style
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.progress import part_of_progress
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.table import Table
from workbench.core.words import _, count_of, find_name
from workbench.models.columns import ANY_KIND, inputs_of, numbers_in, quoted, require_rows, require_usable
from workbench.models.forecasting.backtests import QUICK, WAYS, Way, outlook_of
from workbench.models.forecasting.offers import Costs
from workbench.models.forecasting.report import Report
from workbench.models.forecasting.series import (
    LEAST_PERIODS,
    Gaps,
    Gatherer,
    Repeats,
    Series,
    find_drivers,
    rows_by_group,
)
from workbench.models.forecasting.timing import Timing, find_timing, with_events_found
from workbench.models.totals import ByPeriod

MOST_STEPS, MOST_SERIES_IN_FULL = 1000, 12
# A falling profit goes on into a loss, where falling sales stop at zero.
_SIGNED = re.compile(
    r"(?i)(?<![a-z])(profit|earning|ebit|ebitda|margin|balance|cash ?flow|surplus|net (income|result)|p&l"
    r"|growth|change|inflation|temperature)s?(?![a-z])"
)
_AUTOMATIC = _("Automatic")
_TARGET = Setting(_("Predict"), _("The column of numbers to carry on."), columns=("number",), role="target")
_TIME = Setting(_("Time"), _("Dates, quarters, years or numbers of periods."), unset=_AUTOMATIC, columns=ANY_KIND)
_HORIZON = Setting(_("Periods ahead"), _("How far to look."), low=1, high=MOST_STEPS, unset=_AUTOMATIC)
_GROUP = Setting(
    _("For each"),
    _("A forecast for each value of this column, such as a product or a shop."),
    unset=_("All together"),
    columns=("category", "text", "number"),
)
_SHOW = Setting(_("Show"), _("Which of several series to draw."), unset=_("The largest"))
_DRIVERS = Setting(
    _("Drivers"),
    _("Columns that are known ahead, such as a price. Give them in rows where the column to forecast is empty."),
    unset=_("Those known ahead"),
    columns=("number", "category"),
)
_SEASON = Setting(
    _("Season"), _("The periods in a season, or 1 for none."), low=1, high=5000, unset=_AUTOMATIC, advanced=True
)
_METHODS = Setting(_("Methods"), _("Those to choose among."), unset=_AUTOMATIC, titles=WAYS, advanced=True)
_REPEATS = Setting(
    _("Combine by"),
    _("Amounts such as sales are totalled. Levels such as prices are averaged. Automatic averages only percentages."),
    unset=_AUTOMATIC,
    titles={"sum": _("Total"), "mean": _("Average")},
    advanced=True,
)
_GAPS = Setting(
    _("Gaps"),
    _("What a period without a figure means. Automatic is zero for a list of events, such as orders."),
    unset=_AUTOMATIC,
    titles={"estimate": _("Estimates"), "zero": _("Zero")},
    advanced=True,
)
_SHORT = Setting(_("Cost of one short"), _("What you lose on each unit beyond your plan."), low=0, advanced=True)
_OVER = Setting(
    _("Cost of one over"), _("What you lose on each planned unit that is not needed."), low=0, advanced=True
)


@method("forecast", _("Forecast"), _("What comes next?"), isolated=True, fits="figures")
def forecast(
    table: Annotated[Table, Setting(_("Data"), _("The history, with a row for each period or event."))],
    *,
    target: Annotated[str, _TARGET],
    time: Annotated[str | None, _TIME] = None,
    horizon: Annotated[int | None, _HORIZON] = None,
    by: ByPeriod = None,
    group: Annotated[str | None, _GROUP] = None,
    show: Annotated[str | None, _SHOW] = None,
    drivers: Annotated[Sequence[str] | None, _DRIVERS] = None,
    period: Annotated[int | None, _SEASON] = None,
    methods: Annotated[Sequence[Way] | None, _METHODS] = None,
    combine: Annotated[Repeats | None, _REPEATS] = None,
    gaps: Annotated[Gaps | None, _GAPS] = None,
    short_cost: Annotated[float, _SHORT] = 1.0,
    over_cost: Annotated[float, _OVER] = 1.0,
    seed: Seed = 0,
) -> Result:
    """Carries a series on into the future, with a range around each figure. It finds the dates and the season, and
    tries several methods on the past, each time knowing only what came before.

    When: you have a history of sales, demand or costs, and must plan for the periods ahead. It assumes that the future
    will behave like the past, apart from any drivers that you give.

    Reading: the line is the likely course, and eight outcomes in ten should fall between low and high. The backtests
    say how much of the error of simply repeating the last season was saved, and how often such ranges held.

    Source: Tashman, “Out-of-sample tests of forecasting accuracy: an analysis and review”, 2000; Assimakopoulos and
    Nikolopoulos, “The theta model: a decomposition approach to forecasting”, 2000.
    """
    require_rows(len(table), LEAST_PERIODS)
    require_usable(table[target], "target")
    if len({*(taken := [name for name in (target, group, time) if name])}) < len(taken):
        raise Refusal(_("“Predict”, “Time” and “For each” need different columns."), setting="time")
    if show and not group:
        raise Refusal(_("“Show” counts only if a column is chosen under “For each”."), setting="show")
    values = numbers_in(table[target])
    timing = find_timing(table, time, by, target, group)
    groups = rows_by_group(table, group, np.flatnonzero(timing.is_dated))
    if not timing.columns:
        for rows in groups.values():
            timing.period[rows] = np.arange(len(rows))
    timing = with_events_found(timing, groups.values())
    future, given = _future(groups, values, timing)
    found = find_drivers(table, drivers, taken := [*taken, *timing.columns], future)
    combine = combine or ("mean" if table[target].unit == "%" else "sum")
    gatherer = Gatherer(values, timing, found, combine, gaps)
    gathered = {name: gatherer.series(name, rows) for name, rows in groups.items()}
    series = [replace(each, is_signed=bool(_SIGNED.search(target))) for each in gathered.values() if each]
    _require_history(series, period, timing)
    usual = min(timing.calendar.horizon, max(len(each.values) for each in series) // 2)
    steps = horizon or min(given, MOST_STEPS) or usual
    warnings = [*gatherer.warnings(), *timing.notes]
    if found.names:
        series, notes = _with_drivers_ahead(series, steps, found.names, timing, bool(drivers))
        warnings += notes
    ways: Sequence[str] = methods or (tuple(WAYS) if len(series) <= MOST_SERIES_IN_FULL else QUICK)
    at = find_name(show, [each.name for each in series], _("series"), "show") if show else _largest(series)
    outlooks = []
    for done, each in enumerate(series):
        with part_of_progress(done, len(series)):
            outlooks.append(outlook_of(each, timing.calendar, steps, ways, period, seed))
    terms = found.terms if series[at].drivers.shape[1] else ()
    costs, style = Costs(short_cost, over_cost), Style.of(table[target])
    report = Report(outlooks, outlooks[at], timing.calendar, target, group, terms, combine == "mean", costs, style)
    if ways is QUICK:
        warnings.append(_("With so many series, only naive, smoothing and Theta were tried. “Methods” adds others."))
    short = [name for name, each in gathered.items() if not each]
    unused = [column.name for column in inputs_of(table) if column.name not in (*taken, *found.names)]
    warnings = [*report.warnings(), *warnings, *_left_out(table, target, timing, short, unused)]
    rows_used = sum(len(each.rows) for each in series)
    return Result(report.verdict(), tuple(report.blocks()), tuple(warnings), rows_used, report.model())


def _future(groups: dict[str, np.ndarray], values: np.ndarray, timing: Timing) -> tuple[np.ndarray, int]:
    """The rows after their series' last figure, and the fewest periods ahead that any series with such rows has."""
    later, reaches = [np.zeros(0, int)], []
    for rows in groups.values():
        known = timing.period[rows[~np.isnan(values[rows])]]
        if len(known) and len(own := rows[timing.period[rows] > known.max()]):
            later.append(own)
            reaches.append(int(timing.period[own].max() - known.max()))
    return np.concatenate(later), min(reaches, default=0)


def _require_history(series: list[Series], period: int | None, timing: Timing) -> None:
    if not series:
        message = _("A forecast needs rows for at least {span}, each with a figure.")
        raise Refusal(message.format(span=timing.calendar.span(LEAST_PERIODS)))
    if period and 2 * period > max(len(each.values) for each in series):
        message = _("A season of {season} needs a history of at least {needed}.")
        spans = {"season": timing.calendar.span(period), "needed": timing.calendar.span(2 * period)}
        raise Refusal(message.format(**spans), setting="period")


def _with_drivers_ahead(
    series: list[Series], steps: int, names: tuple[str, ...], timing: Timing, is_chosen: bool
) -> tuple[list[Series], list[str]]:
    """A series whose drivers do not reach far enough goes without them, unless they were chosen."""
    lacking = [each for each in series if len(each.drivers) < len(each.values) + steps]
    if not lacking:
        return series, []
    first, cause = lacking[0], _("There is no row with {names} for {when}.")
    when = timing.calendar.name(first.start + len(first.drivers), first.name)
    cause = cause.format(names=quoted(names), when=when)
    if is_chosen:
        raise Refusal(cause + " " + _("Add it, or look fewer periods ahead."), setting="horizon")
    bare = {each.name: replace(each, drivers=each.drivers[:, :0]) for each in lacking}
    return [bare.get(each.name, each) for each in series], [cause + " " + _("Where drivers run out, none were used.")]


def _largest(series: list[Series]) -> int:
    return int(np.argmax([np.nansum(np.abs(each.values)) for each in series]))


def _left_out(table: Table, target: str, timing: Timing, short: list[str], unused: list[str]) -> list[str]:
    notes = []
    has_value = ~table[target].missing
    if undated := int(np.count_nonzero(~timing.is_dated & has_value)):
        notes.append(_("Left out {rows} without a time.").format(rows=count_of("row", undated)))
    if unusable := int(np.count_nonzero(np.isnan(numbers_in(table[target])) & has_value)):
        notes.append(_("Left out {rows} with an infinite or absurd figure.").format(rows=count_of("row", unusable)))
    if short:
        message = _("Left out, with less than {span} of history: {names}.")
        notes.append(message.format(span=timing.calendar.span(LEAST_PERIODS), names=quoted(short, 4)))
    if unused:
        message = _(
            "Not used: {names}. “For each” makes a series of every category. "
            "A driver needs its values ahead, in rows where “{target}” is empty."
        )
        notes.append(message.format(names=quoted(unused), target=target))
    return notes
