"""How a column's values are spread."""

import math
from typing import Annotated, Literal

import numpy as np

from workbench.core.blocks import Chart, Listing, Style
from workbench.core.chart import Areas, Axis
from workbench.core.method import method
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.bins import equal_width_cuts
from workbench.models.columns import SMALLEST_SPREAD
from workbench.models.looks.axes import AUTOMATIC, Data, axis_of, dates_at, few_categories, left_out, positions, written
from workbench.models.looks.subjects import subjects

MOST_COLOURS = 8


@method("histogram", _("Histogram"), _("How are the values spread?"), purpose="look")
def histogram(
    table: Data,
    *,
    column: Annotated[
        str | None, Setting(_("Column"), _("The values to count."), unset=AUTOMATIC, columns=("number", "date"))
    ] = None,
    bins: Annotated[int | None, Setting(_("Bars"), _("How many bars."), low=1, high=500, unset=AUTOMATIC)] = None,
    colour: Annotated[str | None, Setting(_("Colour"), _("Splits each bar."), columns=("category",))] = None,
) -> Result:
    """Counts the rows in equally wide ranges. A value on an edge belongs to the bar on its right.

    When: to see the shape of one column: its centre, spread and stray values.

    Reading: a bar's height counts its rows. Two humps suggest two kinds of row.

    Source: a standard chart.
    """
    (shown,) = subjects(table, "histogram", {"column": column})
    values = positions(shown)
    warnings = left_out(is_drawn := ~np.isnan(values), shown)
    edges = bar_edges(known := values[is_drawn], bins)
    count = len(edges) - 1
    bars = np.where(is_drawn, np.minimum(np.searchsorted(edges, values, "right") - 1, count - 1), -1).astype(np.int16)
    layers = few_categories(table[colour], MOST_COLOURS) if colour else Column("", "category", bars * 0, ("",))
    marks, tops = [], np.zeros(count)
    for at, label in enumerate(layers.labels):
        members = np.where(layers.values == at, bars, -1)
        bottoms, tops = tops, tops + np.bincount(members + 1, minlength=count + 1)[1:]
        marks.append(Areas(np.stack([edges[:-1], edges[1:]]), np.stack([bottoms, tops]), at, label, members))
    # A date between two others would show a time of day that no row has.
    how: Literal["linear", "nearest"] = "linear" if shown.kind == "number" else "nearest"
    quartiles = (written(shown, value) for value in np.quantile(known, (0, 0.25, 0.5, 0.75, 1), method=how))
    verdict = _("“{name}” runs from {min} to {max}. Half of it lies between {low} and {high}, around {median}.")
    figures = dict(zip(("min", "low", "median", "high", "max"), quartiles, strict=True))
    ends = edges if shown.kind == "number" else dates_at(edges)
    headings = {"from": _("From"), "to": _("Up to"), "rows": _("Rows")}
    listing = Table({"from": ends[:-1], "to": ends[1:], "rows": tops})
    styles = dict.fromkeys(("from", "to"), Style.of(shown))
    blocks = (
        Chart(
            "histogram",
            shown.name,
            axis_of(shown),
            Axis(_("Rows"), limits=(0, tops.max() * 1.05)),
            tuple(marks),
            tall=True,
        ),
        Listing("bars", _("Bars"), listing, headings, styles, prominence="working"),
    )
    return Result(verdict.format(name=shown.name, **figures), blocks, warnings, len(known))


def bar_edges(known: np.ndarray, bins: int | None) -> np.ndarray:
    """Unless their number is given, the bars have a round width and start at round values."""
    low, high = float(known.min()), float(known.max())
    if high - low <= max(abs(high) * 1e-9, SMALLEST_SPREAD):
        return np.array([low - max(0.5, abs(low) * 1e-6), high + max(0.5, abs(high) * 1e-6)])
    if bins:
        return np.array([low, *equal_width_cuts(known, bins), high])
    rough = (high - low) / min(2 * len(known) ** (1 / 3) + 2, 50)
    power = 10.0 ** math.floor(math.log10(rough))
    width = max(next(step * power for step in (1, 2, 5, 10) if step * power >= rough * 0.75), not np.any(known % 1))
    steps = np.arange(math.floor(low / width) - 1, math.floor(high / width) + 3)
    edges = np.array([float(f"{step * width:.13g}") for step in steps])
    first, last = np.searchsorted(edges, (low, high), "right").tolist()
    return edges[first - 1 : last + 1]
