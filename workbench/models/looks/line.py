"""How numbers move along time, or along another number."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from workbench.core.blocks import Chart, Listing, Style
from workbench.core.cells import cell_text
from workbench.core.chart import Line, Mark, Points
from workbench.core.method import method
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.looks.axes import (
    AUTOMATIC,
    Data,
    axis_of,
    few_categories,
    left_out,
    positions,
    require_figures,
    written,
)
from workbench.models.looks.subjects import subjects
from workbench.models.showing import MOST_POINTS
from workbench.models.totals import STATISTICS, ByPeriod, Statistic, by_period, grouped, summarised

MOST_LINES = 8


@method("line", _("Line chart"), _("How does it change over time?"), purpose="look")
def line(
    table: Data,
    *,
    x: Annotated[
        str | None, Setting(_("Across"), _("Usually a date."), unset=AUTOMATIC, columns=("date", "number"))
    ] = None,
    y: Annotated[
        str | None, Setting(_("Up"), _("The numbers to follow."), unset=AUTOMATIC, columns=("number",))
    ] = None,
    colour: Annotated[str | None, Setting(_("Colour"), _("A line for each category."), columns=("category",))] = None,
    statistic: Annotated[
        Statistic, Setting(_("Figure"), _("How to combine rows at the same place."), titles=STATISTICS)
    ] = "mean",
    period: ByPeriod = None,
) -> Result:
    """Joins the values in the order of a date or a number. Rows at the same place are combined.

    When: to see how a figure has moved over time.

    Reading: look for a trend, a repeating season and sudden steps.

    Source: a standard chart.
    """
    across, up = subjects(table, "line", {"x": x, "y": y})
    across = by_period(across, period)
    is_drawn = ~np.isnan(positions(across)) & ~np.isnan(positions(up))
    warnings, rows = left_out(is_drawn, across, up), np.flatnonzero(is_drawn)
    series = Column("", "category", np.zeros(len(rows), np.int32), ("",))
    series = few_categories(table[colour].take(rows), MOST_LINES) if colour else series
    groups, (lines, places), count = grouped([Column.of("", series.values), across.take(rows)], len(rows))
    figures = require_figures(summarised(up.take(rows), groups, count, statistic, "y"))
    name = up.name if count == len(rows) and statistic not in ("count", "distinct", "stdev") else figures.name
    marks: list[Mark] = []
    for at, label in enumerate(series.labels):
        own = np.flatnonzero(lines.values == at)
        own = own[_outline(figures.values[own])]
        along = positions(places.take(own)), figures.values[own]
        marks += [Line(*along, at, label), *[Points(*along, at)] * (len(own) <= 40)]
    note = _("Where points are too close to draw, the highest and lowest of them are shown.") * (count > MOST_POINTS)
    top, bottom = int(np.nanargmax(figures.values)), int(np.nanargmin(figures.values))
    verdict = _("{name} is highest at {peak} ({top}), and lowest at {trough} ({bottom}).").format(
        name=name,
        peak=cell_text(places, top),
        top=written(figures, figures.values[top]),
        trough=cell_text(places, bottom),
        bottom=written(figures, figures.values[bottom]),
    )
    title = _("{figure} by {column}").format(figure=name, column=across.name)
    named = [replace(series, name="line", id="", values=lines.values.astype(np.int32))] * bool(colour)
    listing = Table([*named, replace(places, name="x", id=""), replace(figures, name="y", id="")])
    blocks = (
        Chart("lines", title, axis_of(across), Style.of(figures).axis(name), tuple(marks), note, tall=True),
        Listing(
            "points", _("Figures"), listing, {"line": colour or "", "x": across.name, "y": name}, prominence="working"
        ),
    )
    return Result(verdict, blocks, warnings, len(rows))


def _outline(values: np.ndarray) -> np.ndarray:
    """The positions of few enough points to draw, among them every peak and trough that could be seen."""
    if len(values) <= MOST_POINTS:
        return np.arange(len(values))
    size = -(-len(values) // (MOST_POINTS // 2))
    runs = np.pad(np.nan_to_num(values), (0, -len(values) % size), "edge").reshape(-1, size)
    starts = np.arange(len(runs)) * size
    return np.unique(np.r_[0, starts + runs.argmin(axis=1), starts + runs.argmax(axis=1), len(values) - 1])
