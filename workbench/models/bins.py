"""Cuts a column of numbers into ranges."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.table import Column
from workbench.core.words import _


def equal_width_cuts(values: np.ndarray, bins: int) -> np.ndarray:
    if len(values) == 0 or (low := values.min()) == (high := values.max()):
        return np.zeros(0)
    cuts = np.linspace(low, high, bins + 1)[1:-1]
    cuts = np.unique(_tidied(cuts, np.full(len(cuts), max(-low, high))))
    return np.compress((low < cuts) & (cuts <= high), cuts)


def equal_frequency_cuts(values: np.ndarray, bins: int) -> np.ndarray:
    """Equal values stay together, so there may be fewer ranges than asked for."""
    ascending = np.sort(values)
    starts = np.flatnonzero(ascending[1:] != ascending[:-1]) + 1
    if len(starts) >= bins:
        wanted = len(values) * np.arange(1, bins) / bins
        after = np.searchsorted(starts, wanted).clip(1, len(starts) - 1)
        starts = starts[np.unique(after - (wanted - starts[after - 1] <= starts[after] - wanted))]
    return _between(ascending[starts - 1], ascending[starts])


def entropy_cuts(values: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Fayyad and Irani's method: cut where entropy falls most, for as long as that shortens the description."""
    order = np.argsort(values)
    values, classes = values[order], classes[order]
    cuts, spans = [], [(0, len(values))]
    while spans:
        report_progress()
        start, end = spans.pop()
        own, is_tied = classes[start:end], values[start + 1 : end] == values[start:end][:-1]
        if is_tied.all():
            continue
        bits = _running_bits(own)[:-1] + _running_bits(own[::-1])[-2::-1]
        bits[is_tied] = np.inf
        # The first of equally good cuts, whichever way rounding tips them.
        best = 1 + int((bits <= bits.min() + 1e-7).argmax())
        if _is_worth_cutting(*map(np.bincount, (own, own[:best], own[best:]))):
            cuts.append(cut := start + best)
            spans += [(start, cut), (cut, end)]
    at = np.array(sorted(cuts), int)
    return _between(values[at - 1], values[at])


def _running_bits(classes: np.ndarray) -> np.ndarray:
    """`total_bits` of the first row, the first two, and so on. Each row adds one to a single class's count."""
    counts, sizes = np.bincount(classes), np.arange(len(classes) + 1.0)
    steps, rises = np.diff(sizes * np.log2(np.maximum(sizes, 1))), np.empty(len(classes))
    by_class = np.argsort(classes.astype(np.min_scalar_type(len(counts))), kind="stable")
    rises[by_class] = np.concatenate([steps[:count] for count in counts])
    return np.cumsum(steps - rises)


def total_bits(counts: np.ndarray) -> np.ndarray:
    """The entropy of counts along the last axis, times their sum."""
    sums = counts.sum(axis=-1)
    return np.asarray(sums * np.log2(np.maximum(sums, 1)) - (counts * np.log2(np.maximum(counts, 1))).sum(axis=-1))


def binned(column: Column, cuts: np.ndarray) -> Column:
    """An ordered category. A value on a cut belongs to the range above it."""
    codes = np.where(column.missing, -1, np.searchsorted(cuts, column.values, "right")).astype(np.int32)
    return replace(column, kind="category", values=codes, labels=_range_names(cuts, column.unit == "%"), ordered=True)


def _is_worth_cutting(*parts: np.ndarray) -> bool:
    rows = parts[0].sum()
    bits = [float(total_bits(part)) for part in parts]
    whole, left, right = (np.count_nonzero(p) * total / p.sum() for p, total in zip(parts, bits, strict=True))
    cost = np.log2(rows - 1) + np.log2(3.0 ** np.count_nonzero(parts[0]) - 2) - (whole - left - right)
    return bool(bits[0] - bits[1] - bits[2] > max(cost, 1e-9))


def _between(lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    middles = _tidied(lower / 2 + upper / 2, np.maximum(-lower, upper))
    return np.where((lower < middles) & (middles <= upper), middles, upper)


def _tidied(cuts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Without the noise of binary fractions, so that a value typed as 0.3 is on a cut shown as 0.3.

    The noise goes by the `sizes` of the numbers that each cut was worked out from.
    """
    places = 13 - np.floor(np.log10(sizes)).astype(int)
    return np.array([round(cut, at) + 0.0 for cut, at in zip(cuts.tolist(), places.tolist(), strict=True)])


def _range_names(cuts: np.ndarray, are_shares: bool) -> tuple[str, ...]:
    if len(cuts) == 0:
        return (_("all"),)
    # Cuts that are short, as typed ones are, are written in full.
    least = 9 if all(float(f"{cut:.9g}") == cut for cut in cuts) else 5
    cuts, sign = (cuts * 100, "%") if are_shares else (cuts, "")
    spellings = ([format_number(cut, digits=digits) + sign for cut in cuts] for digits in range(least, 18))
    written = next((texts for texts in spellings if len(set(texts)) == len(texts)), [f"{cut}{sign}" for cut in cuts])
    return (f"< {written[0]}", *(f"{low} – {high}" for low, high in pairwise(written)), f"≥ {written[-1]}")
