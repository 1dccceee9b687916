"""What the charts of a first look share: choosing columns, and placing cells on an axis."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np

from workbench.core.blocks import Style
from workbench.core.cells import cell_text
from workbench.core.chart import Axis
from workbench.core.errors import Refusal
from workbench.core.labels import relabelled
from workbench.core.ordering import row_groups, sort_order
from workbench.core.settings import Setting
from workbench.core.table import DATE_TYPE, KINDS, Column, Kind, Table
from workbench.core.words import _, count_of
from workbench.models.columns import is_informative, numbers_in, quoted, require_rows

AUTOMATIC, OTHERS, MISSING = _("Automatic"), _("(others)"), _("(missing)")
MILLISECONDS_A_DAY = 86_400_000
Data = Annotated[Table, Setting(_("Data"), _("The rows to look at."))]


def chosen_or_first(table: Table, name: str | None, setting: str, *kinds: Kind, but: Sequence[Column] = ()) -> Column:
    """Without a name: the first column of the first of `kinds` that has one fit to learn from, or else any."""
    require_rows(len(table), 1)
    if name:
        if table[name].missing.all():
            raise Refusal(_("Every cell of “{name}” is missing.").format(name=name), setting=setting)
        return table[name]
    fitting = [c for kind in kinds for c in table.columns if c.kind == kind and c not in but and not c.missing.all()]
    if not fitting:
        message = _("This chart needs one more column of the kind {kinds}.")
        raise Refusal(message.format(kinds=_(" or ").join(KINDS[kind] for kind in kinds)), setting=setting)
    return next(filter(is_informative, fitting), fitting[0])


def positions(column: Column) -> np.ndarray:
    """NaN where a cell cannot be drawn."""
    if column.kind == "number":
        return numbers_in(column)
    return np.where(
        column.missing, np.nan, column.values.astype(float) / (1 if column.has_labels else MILLISECONDS_A_DAY)
    )


def axis_of(column: Column) -> Axis:
    if column.kind == "number":
        return Style.of(column).axis(column.name)
    return Axis(column.name, categories=column.labels, dates=column.kind == "date")


def dates_at(days: np.ndarray) -> np.ndarray:
    return np.asarray(np.round(days * MILLISECONDS_A_DAY), np.int64).astype(DATE_TYPE)


def written(column: Column, position: float) -> str:
    if column.kind == "date":
        return cell_text(Column.of("", dates_at(np.array([position]))), 0)
    return Style.of(column).write(position)


def quantiles(ascending: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """As a spreadsheet's QUARTILE has them: on the line between the two nearest values."""
    places = shares * (len(ascending) - 1)
    below, above = ascending[np.floor(places).astype(int)], ascending[np.ceil(places).astype(int)]
    return np.asarray(below + (above - below) * (places % 1))


def few_categories(column: Column, most: int, measure: Callable[[np.ndarray, int], Column] | None = None) -> Column:
    """The cells as labels in order, with missing cells named, and all but the commonest as one.

    With a `measure` of groups, those stay whose figures are furthest from zero, and the highest.
    """
    groups, firsts = row_groups([column], len(column))
    is_missing = column.missing[firsts]
    kept = np.flatnonzero(~is_missing)
    if len(kept) > most:
        figures = (measure(groups, len(firsts)).values if measure else np.bincount(groups))[kept]
        kept = kept[np.lexsort((-np.abs(figures), figures != np.fmax.reduce(figures)))[: most - 1]]
    kept = kept[sort_order(column.take(firsts[kept]).pruned())]
    moved = np.where(is_missing, len(kept) + 1, len(kept))
    moved[kept] = np.arange(len(kept))
    codes, labels = relabelled(moved[groups], [*(cell_text(column, row) for row in firsts[kept]), OTHERS, MISSING])
    few = Column(column.name, "category", codes, labels).pruned()
    return replace(few, ordered=column.ordered or not column.has_labels)


def require_figures(figures: Column) -> Column:
    if figures.missing.all():
        raise Refusal(_("A standard deviation needs several rows at one place."), setting="statistic")
    return figures


def left_out(is_drawn: np.ndarray, *columns: Column) -> tuple[str, ...]:
    """A warning, if some rows cannot be drawn."""
    if not is_drawn.any():
        raise Refusal(_("No row has a value for each of {names}.").format(names=quoted([c.name for c in columns])))
    warning = _("Left out {rows} with no usable value for {names}.")
    names = quoted(list(dict.fromkeys(column.name for column in columns if np.isnan(positions(column)).any())))
    return () if is_drawn.all() else (warning.format(rows=count_of("row", int((~is_drawn).sum())), names=names),)
