"""A bar for each category."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from workbench.core.blocks import Chart, Listing
from workbench.core.chart import Areas, Axis
from workbench.core.method import method
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import ANY_KIND, numbers_in
from workbench.models.looks.axes import (
    AUTOMATIC,
    MISSING,
    OTHERS,
    Data,
    axis_of,
    few_categories,
    left_out,
    require_figures,
    written,
)
from workbench.models.looks.subjects import subjects
from workbench.models.totals import STATISTICS, ByPeriod, Statistic, by_period, require_values, row_counts, summarised

MOST_BARS = 30


@method("bar", _("Bar chart"), _("How do the categories compare?"), purpose="look")
def bar(
    table: Data,
    *,
    by: Annotated[str | None, Setting(_("Bars"), _("A bar for each value."), unset=AUTOMATIC, columns=ANY_KIND)] = None,
    values: Annotated[
        str | None, Setting(_("Length"), _("What a bar measures."), unset=_("Count of rows"), columns=("number",))
    ] = None,
    statistic: Annotated[Statistic, Setting(_("Figure"), _("How to summarise it."), titles=STATISTICS)] = "sum",
    period: ByPeriod = None,
) -> Result:
    """Draws a count or a figure for each category, longest first unless the categories have an order.

    When: to compare categories.

    Reading: a bar's length is its figure. A click on one opens its rows.

    Source: a standard chart.
    """
    require_values(values, statistic)
    key = by_period(subjects(table, "bar", {"by": by})[0], period)
    measured = replace(table[values], values=numbers_in(table[values])) if values else None
    warnings = left_out(~measured.missing, measured) if measured else ()

    def measure(groups: np.ndarray, count: int) -> Column:
        if measured is None:
            return row_counts(groups, count, _("Rows"))
        return require_figures(summarised(measured, groups, count, statistic, "values"))

    groups = few_categories(key, MOST_BARS, measure)
    figures = measure(groups.values, count := len(groups.labels))
    is_named = np.array([label not in (OTHERS, MISSING) for label in groups.labels])
    ranked = np.lexsort((-figures.values, ~is_named, figures.missing))
    order = np.arange(count) if groups.ordered else ranked
    lengths, places, names = figures.values[order], np.arange(count), tuple(groups.labels[at] for at in order)
    members = np.argsort(order).astype(np.int16)[groups.values]
    ends = np.stack([places * 0.0, np.nan_to_num(lengths)])
    marks = (Areas(ends, np.stack([places - 0.35, places + 0.35]), 0, "", members),)
    title = _("{figure} by {column}").format(figure=figures.name, column=key.name)
    listing = Table([Column.of("category", names), Column("value", "number", lengths, unit=figures.unit)])
    blocks = (
        Chart("bars", title, axis_of(figures), Axis("", categories=names), marks),
        Listing("bars", _("Figures"), listing, {"category": key.name, "value": figures.name}),
    )
    verdict = _("{title}: “{name}” is highest, with {value}.")
    top = {"name": groups.labels[ranked[0]], "value": written(figures, figures.values[ranked[0]])}
    return Result(
        verdict.format(title=title, **top),
        blocks,
        warnings,
        len(table) - (int(measured.missing.sum()) if measured else 0),
    )
