"""The charts of one series: its fan, its backtests, its parts and its periodogram."""

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import Chart
from workbench.core.chart import Axis, Bars, Label, Line, Mark, Points, Shape
from workbench.core.words import _
from workbench.models.forecasting.backtests import TITLES, Outlook
from workbench.models.forecasting.bands import LIKELY
from workbench.models.forecasting.calendars import DAY, Calendar
from workbench.models.forecasting.seasons import Spectrum

MOST_DRAWN, MOST_LABELS = 3000, 3
PARTS = {"trend": _("Trend"), "season": _("Season"), "drivers": _("Drivers"), "remainder": _("Remainder")}


def _across(calendar: Calendar, start: int, count: int) -> tuple[Axis, np.ndarray]:
    times = calendar.times(start + np.arange(count))
    if times.dtype.kind == "M":
        return Axis("", dates=True), times.astype(np.int64) / DAY
    if calendar.unit == "year":
        return Axis("", dates=True), (times - 1970).astype(np.int64).astype("M8[Y]").astype("M8[D]").astype(float)
    return Axis(_("Period")), times


def fan_chart(outlook: Outlook, calendar: Calendar, up: Axis) -> Chart:
    values, fan = outlook.series.values, outlook.fan
    count, steps = len(values), fan.shape[1]
    axis, x = _across(calendar, outlook.series.start, count + steps)
    shown = slice(max(0, count - max(5 * steps, 3 * outlook.history.period, 40)), count)
    is_gap = np.isnan(values[shown])
    ahead, fan = x[count - 1 :], np.c_[np.full(len(fan), values[-1]), fan]
    marks: list[Mark] = [replace(Shape.band(ahead, fan[at], fan[-1 - at]), opacity=0.16) for at in range(LIKELY)]
    marks += [
        Line(x[shown], np.where(is_gap, outlook.history.values[shown], values[shown]), "muted", _("So far")),
        Line(ahead, fan[LIKELY], 0, _("Likely")),
    ]
    if is_gap.any():
        marks.append(Points(x[shown][is_gap], outlook.history.values[shown][is_gap], 4, _("Estimated")))
    note = _("From the middle outwards, the bands should hold 50%, 80% and 95% of the outcomes.")
    return Chart("fan", _("{name}: what comes next").format(name=up.title), axis, up, tuple(marks), note)


def backtest_charts(outlook: Outlook, calendar: Calendar, name: str) -> list[Chart]:
    values, origins, steps = outlook.series.values, outlook.origins, outlook.tested.shape[1]
    axis, x = _across(calendar, outlook.series.start, len(values))
    first = max(0, origins[0] - steps)
    marks: list[Mark] = [Line(x[first:], values[first:], "muted", _("What happened"))]
    free = 0
    for origin, path in zip(origins.tolist(), outlook.tested, strict=True):
        if origin >= free:
            own = x[origin - 1 : origin + steps]
            marks.append(Line(own, np.r_[values[origin - 1], path][: len(own)], 0, _("Forecast at the time")))
            free = origin + steps
    note = _("Each forecast knew only what came before it. Of those that overlap, one is drawn.")
    ranked = sorted(outlook.errors, key=lambda way: outlook.errors[way])
    errors, is_used = np.array([outlook.errors[way] for way in ranked]), np.array(ranked) == outlook.method
    bars = (
        Bars(errors[is_used], np.flatnonzero(is_used), 0, _("Used")),
        Bars(errors[~is_used], np.flatnonzero(~is_used), "muted"),
    )
    rule = _("A single method is used only if it clearly beats the blend, since a narrow lead is often luck.")
    names = Axis("", categories=tuple(TITLES[way] for way in ranked))
    return [
        Chart("backtests", _("How it would have done"), axis, Axis(name), tuple(marks), note),
        Chart(
            "contest",
            _("The methods in the backtests"),
            Axis(_("Average error")),
            names,
            bars,
            rule,
            prominence="working",
        ),
    ]


def part_charts(outlook: Outlook, parts: dict[str, np.ndarray], calendar: Calendar, name: str) -> list[Chart]:
    axis, x = _across(calendar, outlook.series.start, len(outlook.series.values))
    shown, charts = slice(-MOST_DRAWN, None), list[Chart]()
    for part, values in parts.items():
        marks = [Line(x[shown], outlook.series.values[shown], "muted")] * (part == "trend")
        marks.append(Line(x[shown], values[shown]))
        if part == "trend" or values.any():
            charts.append(
                Chart(part, PARTS[part], axis, Axis(name * (part == "trend")), tuple(marks), short=part != "trend")
            )
    return charts


def periodogram(spectrum: Spectrum, calendar: Calendar) -> Chart:
    lengths, heights = (found[:MOST_LABELS].tolist() for found in spectrum.peaks())
    # Each point drawn is the highest of its stretch, so that no peak is lost.
    starts = np.arange(0, len(spectrum.heights), -(-len(spectrum.heights) // MOST_DRAWN))
    marks: list[Mark] = [Line(100 * spectrum.frequencies[starts], np.maximum.reduceat(spectrum.heights, starts))]
    marks += [
        Label(100 / length, height, calendar.span(length)) for length, height in zip(lengths, heights, strict=True)
    ]
    across = Axis(_("Cycles in {span}").format(span=calendar.span(100)))
    up = Axis(_("Swing either way"), limits=(0, 1.25 * float(spectrum.heights.max()) or 1))
    note = _("A peak is an oscillation that repeats. The lesser ones often just shape the highest.")
    return Chart("periodogram", _("Periodogram"), across, up, tuple(marks), note)
