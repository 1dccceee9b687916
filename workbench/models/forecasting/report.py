"""The verdict, figures and tables of a forecast."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from workbench.core.blocks import EXACT, PERCENT, Block, Listing, RowSets, Style, Value
from workbench.core.numbers import format_number, format_percent
from workbench.core.words import _, listed
from workbench.models.calculation.sheet import Calculation
from workbench.models.columns import quoted
from workbench.models.forecasting import charts
from workbench.models.forecasting.backtests import BLEND, TITLES, Outlook
from workbench.models.forecasting.bands import HIGH, LIKELY, LOW, PROMISED
from workbench.models.forecasting.calendars import Calendar
from workbench.models.forecasting.history import parts_of
from workbench.models.forecasting.offers import OUTCOMES, Costs, inputs, linkable, plans, scenarios
from workbench.models.forecasting.seasons import Spectrum
from workbench.models.showing import headed_listing

LEAST_GAIN, MOST_OSCILLATIONS, MOST_INPUTS = 0.03, 5, 100
_listing = partial(headed_listing, styles={"time": EXACT, "gain": PERCENT, "coverage": PERCENT})


@dataclass(frozen=True)
class Report:
    """All the `outlooks`, with the one that is `shown` in full. Totals ahead are averages if it `is_level`."""

    outlooks: Sequence[Outlook]
    shown: Outlook
    calendar: Calendar
    target: str
    group: str | None
    terms: tuple[str, ...]
    is_level: bool
    costs: Costs
    style: Style

    @property
    def steps(self) -> int:
        return int(self.shown.fan.shape[1])

    @property
    def gain(self) -> float | None:
        """Over all the series, which count by their size."""
        judged = [each for each in self.outlooks if each.gain is not None]
        return 1 - sum(each.error for each in judged) / sum(each.naive_error for each in judged) if judged else None

    @property
    def coverage(self) -> float | None:
        checked = sum(each.checked for each in self.outlooks)
        return sum((each.coverage or 0) * each.checked for each in self.outlooks) / checked if checked else None

    def verdict(self) -> str:
        shown = self.shown
        low, likely, high = map(self.style.write, (shown.total[[LOW, LIKELY, HIGH]] / self.steps).tolist())
        if self.group and not self.is_level:
            opening = _("Expect {name} to total about {likely} over the next {span}, across {count} series.")
            likely = self.style.write(sum(each.total[LIKELY] for each in self.outlooks))
        elif self.steps == 1:
            opening = _("Expect {name} to be about {likely} for {start} (80% range: {low} to {high}).")
        else:
            opening = _(
                "Expect {name} to average about {likely} over the next {span} (80% range: {low} to {high}), "
                "starting at {first} for {start}."
            )
        opening = opening.format(
            name=self._name(shown) if self.is_level else self.target,
            low=low,
            likely=likely,
            high=high,
            span=self.calendar.span(self.steps),
            first=self.style.write(shown.fan[LIKELY, 0]),
            start=self.calendar.name(shown.series.end),
            count=format_number(len(self.outlooks)),
        )
        return f"{opening} {self._judgement()}"

    def warnings(self) -> Iterator[str]:
        if odd := [each for each in self.outlooks if each.ends_oddly]:
            message = _("The last figure is far from the expected: {periods}. If unfinished or a one-off, clear it.")
            yield message.format(periods=listed((self._when(each, len(each.series.values) - 1) for each in odd), 4))
        if spikes := [self._when(each, at) for each in self.outlooks for at in each.history.spikes.tolist()]:
            message = _("Taken as one-off spikes that will not come again: {periods}.")
            yield message.format(periods=listed(spikes, 4))
        if floored := [self._name(each) for each in self.outlooks if each.reaches_floor]:
            message = _("The forecast stops at zero for {names}, which has never been negative.")
            yield message.format(names=quoted(floored, 4))
        if self.coverage is None:
            yield _("The history is too short to check the bands, so take them as rough.")
        elif self.coverage < PROMISED - 0.15:
            message = _("In backtests only {share} of outcomes fell in the 80% range, so allow for more than it shows.")
            yield message.format(share=format_percent(self.coverage, 2))
        count, season = len(self.shown.series.values), self.calendar.season
        if self.steps > (tested := count - int(self.shown.origins[0])):
            yield _("The backtests reach only {span} ahead. Beyond that, nothing is checked.").format(
                span=self.calendar.span(tested)
            )
        if count < 2 * season and self.shown.history.period == 1:
            message = _("A season of {season} cannot be found in less than {needed} of history.")
            yield message.format(season=self.calendar.span(season), needed=self.calendar.span(2 * season))
        latest = max(each.series.end for each in self.outlooks)
        if early := [each.series.name for each in self.outlooks if each.series.end < latest]:
            yield _("These end early, and are forecast from where they end: {names}.").format(names=quoted(early, 4))

    def blocks(self) -> Iterator[Block]:
        shown, name = self.shown, self._name(self.shown)
        parts, spectrum = parts_of(shown.history, shown.series.values), Spectrum.of(shown.history.values)
        yield charts.fan_chart(shown, self.calendar, self.style.axis(name))
        yield from self._figures()
        if self.group:
            yield self._overview()
        yield self._forecasts()
        yield from self._offers()
        if self.terms:
            yield self._effects()
        yield from charts.backtest_charts(shown, self.calendar, name)
        yield from charts.part_charts(shown, parts, self.calendar, name)
        yield charts.periodogram(spectrum, self.calendar)
        yield from self._working(parts, spectrum)

    def model(self) -> Calculation:
        return linkable({each.series.name: self._ahead(each) for each in self._offered}, self.style)

    @property
    def _offered(self) -> Sequence[Outlook]:
        return self.outlooks if len(self.outlooks) <= MOST_INPUTS else [self.shown]

    def _name(self, outlook: Outlook) -> str:
        return f"{self.target}, {outlook.series.name}" if self.group else self.target

    def _when(self, outlook: Outlook, at: int) -> str:
        return self.calendar.name(outlook.series.start + at, outlook.series.name)

    def _ahead(self, outlook: Outlook) -> np.ndarray:
        return np.asarray(outlook.total / (self.steps if self.is_level else 1))

    def _ahead_title(self) -> str:
        title = _("Average of the next {span}") if self.is_level else _("Total of the next {span}")
        return title.format(span=self.calendar.span(self.steps))

    def _judgement(self) -> str:
        is_seasonal = any(each.history.period > 1 for each in self.outlooks)
        naive = _("repeating the last season") if is_seasonal else _("repeating the last value")
        if self.gain is None:
            return _("In backtests, {naive} was exactly right.").format(naive=naive)
        if self.gain < LEAST_GAIN:
            return _("In backtests, this did no better than {naive}.").format(naive=naive)
        message = _("In backtests, its errors were {gain} smaller than those of {naive}.")
        return message.format(gain=format_percent(self.gain, 2), naive=naive)

    def _figures(self) -> Iterator[Value]:
        shown, history = self.shown, self.shown.history
        cycles = [self.calendar.span(history.period)] * (history.period > 1) + [_("a year")] * history.has_year
        own = f": {shown.series.name}" * bool(self.group)
        yield Value("season", _("Season") + own, listed(cycles) or _("None"))
        yield Value("error", _("Average error") + own, shown.error, Style(self.style.unit, self.style.percent, 3))
        yield Value("gain", _("Error saved against naive"), self.gain, PERCENT)
        yield Value("coverage", _("Fell in the 80% range"), self.coverage, PERCENT)
        data: dict[str, tuple[str, Any]] = {
            "shown": (_("Place of the series on show"), [each is shown for each in self._offered].index(True)),
            "method": (_("Method"), shown.method),
            "period": (_("Periods in a season"), history.period),
            "frequency": (_("Frequency"), self.calendar.unit),
            "horizon": (_("Periods ahead"), self.steps),
            "naive_error": (_("Average error of naive"), shown.naive_error),
            "backtests": (_("Backtests"), len(shown.origins)),
        }
        yield from (Value(name, title, value, prominence="data") for name, (title, value) in data.items())

    def _forecasts(self) -> Listing:
        periods = np.concatenate([each.series.end + np.arange(self.steps) for each in self.outlooks])
        fan = np.hstack([each.fan for each in self.outlooks])
        names = [each.series.name for each in self.outlooks for _step in range(self.steps)]
        columns: dict[str, tuple[str, Any]] = {"group": (self.group, names)} if self.group else {}
        columns["time"] = (_("Time"), self.calendar.times(periods))
        columns |= {key: (title, fan[at]) for key, (title, at) in OUTCOMES.items()}
        note = _("One outcome in ten should fall below low, and one above high.")
        if not self.group:
            members = listed(TITLES[way] for way in self.shown.blended)
            how = _("The method is the median of: {members}.") if self.shown.method == BLEND else _("Method: {title}.")
            note += " " + how.format(members=members, title=TITLES[self.shown.method])
        return _listing("forecast", _("The forecast"), columns, note=note, offer="table")

    def _overview(self) -> Listing:
        outlooks = self.outlooks
        columns = {
            "group": (self.group or "", [each.series.name for each in outlooks]),
            **{key: (title, [self._ahead(each)[at] for each in outlooks]) for key, (title, at) in OUTCOMES.items()},
            "method": (_("Method"), [TITLES[each.method] for each in outlooks]),
            "period": (_("Season"), [each.history.period for each in outlooks]),
            "gain": (_("Error saved"), [each.gain for each in outlooks]),
            "coverage": (_("In range"), [each.coverage for each in outlooks]),
        }
        members, note = RowSets.of(each.series.rows for each in outlooks), _("To draw another, type it under “Show”.")
        return _listing("series", self._ahead_title(), columns, members=members, note=note, offer="table")

    def _offers(self) -> Iterator[Listing]:
        ahead, name = self._ahead(self.shown), self._name(self.shown)
        yield scenarios(f"{self.shown.series.name}: " * bool(self.group) + self._ahead_title(), name, ahead)
        if ahead[HIGH] - ahead[LOW] > 1e-6 * np.abs(ahead).max():
            yield plans(name, self._ahead_title(), ahead, self.costs, self.style)
        yield inputs(self.target, [(self._name(each), self._ahead(each)) for each in self._offered], self.style.unit)

    def _effects(self) -> Listing:
        effects = [weight or None for weight in self.shown.history.weights.tolist()]
        columns = {"driver": (_("Driver"), list(self.terms)), "effect": (_("Effect of one more"), effects)}
        note = _("A dash means no clear effect. The backtests and bands take the drivers as known in advance.")
        return _listing("effects", _("What the drivers do"), columns, note=note)

    def _working(self, parts: dict[str, np.ndarray], spectrum: Spectrum) -> Iterator[Listing]:
        series, errors = self.shown.series, self.shown.errors
        columns: dict[str, tuple[str, Any]] = {
            "method": (_("Method"), list(errors)),
            "error": (_("Average error"), list(errors.values())),
        }
        yield _listing("methods", _("The methods in the backtests"), columns, prominence="data")
        lengths, heights = (found[:MOST_OSCILLATIONS] for found in spectrum.peaks())
        columns = {"length": (_("Length in periods"), lengths), "amplitude": (_("Swing either way"), heights)}
        yield _listing("oscillations", _("Oscillations"), columns, prominence="working" if len(lengths) else "data")
        columns = {"time": (_("Time"), self.calendar.times(np.arange(series.start, series.end)))}
        columns["value"] = (self.target, series.values)
        columns |= {
            part: (charts.PARTS[part], values) for part, values in parts.items() if part != "drivers" or self.terms
        }
        yield _listing("parts", _("Trend, season and remainder"), columns, prominence="working", offer="table")
