"""A column at a glance, for its heading and the status bar."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.blocks import Style
from workbench.core.numbers import format_number
from workbench.core.table import Column
from workbench.core.words import _, ngettext
from workbench.models.columns import category_counts, known_numbers
from workbench.models.looks.axes import positions, written

BARS = 12


class Sketch(NamedTuple):
    """`heights` run from 0 to 1: a histogram, or the commonest categories. `extent` says what they span."""

    heights: tuple[float, ...]
    missing: int
    extent: str


def sketch(column: Column) -> Sketch:
    counts, extent = _of_labels(column) if column.has_labels else _of_values(column)
    heights = counts / counts.max() if counts.any() else counts[:0]
    return Sketch(tuple(heights.tolist()), int(np.count_nonzero(column.missing)), extent)


def _of_labels(column: Column) -> tuple[np.ndarray, str]:
    counts = category_counts(column)
    different = int(np.count_nonzero(counts))
    extent = ngettext("{count} value", "{count} values", different).format(count=format_number(different))
    if column.ordered:
        return np.bincount(np.arange(len(counts)) * min(BARS, len(counts)) // max(len(counts), 1), counts), extent
    return np.sort(counts)[::-1][:BARS], extent


def _of_values(column: Column) -> tuple[np.ndarray, str]:
    values = positions(column)
    if len(known := values[~np.isnan(values)]) == 0:
        return np.zeros(0), ""
    low, high = known.min(), known.max()
    # A few whole numbers get a bar each, so that none seems to be lacking.
    bars = int(high - low) + 1 if high - low < 2 * BARS and not np.any(known % 1) else BARS
    places = np.minimum(((known - low) / ((high - low) or 1) * bars).astype(int), bars - 1)
    return np.bincount(places), _("From {low} to {high}").format(low=written(column, low), high=written(column, high))


def selection_figures(columns: Sequence[Column]) -> str:
    known = np.concatenate([known_numbers(column) for column in columns])
    text = _("Selected: total {total}, average {mean}, count {count}")
    units = {column.unit for column in columns}
    total, mean = (Style.of(columns[0], digits) if len(units) == 1 else Style(digits=digits) for digits in (10, 6))
    average = mean.write(known.mean() if len(known) else None)
    return text.format(total=total.write(known.sum()), mean=average, count=format_number(len(known)))
