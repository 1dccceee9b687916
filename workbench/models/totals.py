"""Figures for groups of rows, which grouping, pivots and charts share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.ordering import row_groups, sort_order
from workbench.core.settings import Setting
from workbench.core.table import DATE_TYPE, Column
from workbench.core.words import _
from workbench.models.columns import quoted

Statistic = Literal["sum", "mean", "median", "min", "max", "stdev", "count", "distinct"]
STATISTICS = {
    "sum": _("Total"),
    "mean": _("Average"),
    "median": _("Median"),
    "min": _("Smallest"),
    "max": _("Largest"),
    "stdev": _("Standard deviation"),
    "count": _("Count"),
    "distinct": _("Different values"),
}
Period = Literal["day", "week", "month", "quarter", "year"]
_PERIODS = {"day": _("Day"), "week": _("Week"), "month": _("Month"), "quarter": _("Quarter"), "year": _("Year")}
ByPeriod = Annotated[
    Period | None,
    Setting(_("Dates by"), _("Dates of one period count as its first day."), unset=_("As they are"), titles=_PERIODS),
]


def by_period(column: Column, period: Period | None) -> Column:
    """Dates moved to the start of their period. Weeks start on Monday. Other columns stay as they are."""
    if column.kind != "date" or period is None:
        return column
    unit, length, offset = {"week": ("D", 7, 3), "quarter": ("M", 3, 0)}.get(period, (period[0].upper(), 1, 0))
    starts = column.values.astype(f"datetime64[{unit}]")
    return replace(column, values=(starts - (starts.astype(np.int64) % length + offset) % length).astype(DATE_TYPE))


def grouped(keys: Sequence[Column], rows: int) -> tuple[np.ndarray, list[Column], int]:
    """Each row's group, the groups' keys in rising order, and their count. Missing keys make a group too."""
    groups, firsts = row_groups(keys, rows)
    order = np.arange(len(firsts))
    for key in reversed(keys):
        order = order[sort_order(key.take(firsts[order]))]
    return np.argsort(order)[groups], [key.take(firsts[order]).pruned() for key in keys], len(order)


def summarised(column: Column, groups: np.ndarray, count: int, statistic: Statistic, setting: str) -> Column:
    """A figure for each group, from its cells that are not missing."""
    is_known = ~column.missing
    values, groups = (column.values, groups) if is_known.all() else (column.values[is_known], groups[is_known])
    name = _("{statistic} of {column}").format(statistic=STATISTICS[statistic], column=column.name)
    is_date = column.kind == "date" and statistic in ("min", "max")
    if statistic not in ("count", "distinct") and column.kind != "number" and not is_date:
        message = _("“{column}” does not hold numbers, so it can only be counted.")
        raise Refusal(message.format(column=column.name), setting=setting)
    if statistic == "count":
        figures = np.bincount(groups, minlength=count).astype(float)
    else:
        import pandas as pd

        by: Any = pd.Categorical.from_codes(groups, pd.RangeIndex(count))
        how: Any = {"stdev": "std", "distinct": "nunique"}.get(statistic, statistic)
        options: Any = {"min_count": 1} if statistic == "sum" else {}
        series = pd.Series(values, copy=False).groupby(by, observed=False).agg(how, **options)
        figures = series.to_numpy(DATE_TYPE if is_date else float, copy=True)
    id, unit = f"{column.id}:{statistic}", "" if statistic in ("count", "distinct") else column.unit
    return Column(name, "date" if is_date else "number", figures, id=id, made_from=column.lineage, unit=unit)


def require_values(values: str | None, statistic: Statistic) -> None:
    """Without a column of values, rows can only be counted."""
    if not values and statistic not in ("sum", "count"):
        raise Refusal(_("Choose the column for “{figure}”.").format(figure=STATISTICS[statistic]), setting="values")


def gaps_warning(columns: Sequence[Column]) -> list[str]:
    gappy = [column.name for column in columns if column.missing.any()]
    return [_("The figures leave out the missing cells of {names}.").format(names=quoted(gappy))] * bool(gappy)


def row_counts(groups: np.ndarray, count: int, name: str) -> Column:
    return Column(name, "number", np.bincount(groups, minlength=count).astype(float), id=":rows")
