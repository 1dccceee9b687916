"""Terms made from columns, and a fit of one column to a few of the others that exceptions cannot bend."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from workbench.core.progress import report_progress
from workbench.core.table import Column
from workbench.models.columns import category_counts
from workbench.models.prediction.unusual.measure import Measure

MOST_TERMS, MOST_LEVELS, LEAST_IN_LEVEL, MOST_FACTORS = 40, 40, 4, 8
# In standard deviations: a row further off than this does not shape the fit.
TRIMMED_AT, MEDIAN_OF_NORMAL = 4.0, 0.6745


class Term(NamedTuple):
    """The product of some `factors`, or how far it is past a `knot`. A factor is NaN where its cell is unusable."""

    columns: tuple[str, ...]
    factors: tuple[np.ndarray, ...]
    knot: float | None = None

    def at(self, rows: np.ndarray | slice) -> np.ndarray:
        product = math.prod(factor[rows] for factor in self.factors)
        return np.asarray(product if self.knot is None else np.maximum(product - self.knot, 0))


def number_terms(measure: Measure, as_log: bool) -> list[Term]:
    """The value itself, then bends at a few of its quantiles."""
    values = measure.ordinary
    if as_log and measure.is_positive:
        values = np.log(np.where(values > 0, values, np.nan))
    known = values[~np.isnan(values)]
    mean, spread = known.mean(), known.std() or 1.0
    shares = np.linspace(0, 1, min(len(known) // 25, 12) + 1)[1:-1]
    knots = (np.unique(np.quantile(known[:: len(known) // 5000 + 1], shares)) - mean) / spread
    factors = ((values - mean) / spread,)
    return [Term((measure.column.name,), factors, knot) for knot in (None, *knots.tolist())]


def category_terms(column: Column) -> list[Term]:
    """A row of a rare category is unusable, since nothing is known about what to expect of it."""
    counts = category_counts(column)
    levels = [level for level in np.argsort(-counts, kind="stable")[:MOST_LEVELS] if counts[level] >= LEAST_IN_LEVEL]
    gaps = np.where(np.isin(column.values, levels), np.float32(0), np.float32(np.nan))
    return [Term((column.name,), (gaps + (column.values == level),)) for level in levels]


class Design(NamedTuple):
    """Terms × the sampled `rows`."""

    terms: list[Term]
    rows: np.ndarray
    matrix: np.ndarray

    @classmethod
    def of(cls, terms: Sequence[Term], rows: np.ndarray) -> "Design":
        return cls(list(terms), rows, np.array([term.at(rows) for term in terms], float).reshape(len(terms), len(rows)))

    def only(self, places: Sequence[int]) -> "Design":
        return Design([self.terms[at] for at in places], self.rows, self.matrix[list(places)])

    def without(self, name: str) -> "Design":
        return self.only([at for at, term in enumerate(self.terms) if name not in term.columns])

    def plus(self, terms: Sequence[Term]) -> "Design":
        return Design([*self.terms, *terms], self.rows, np.vstack([self.matrix, Design.of(terms, self.rows).matrix]))


class Fit(NamedTuple):
    """`weights` end with the intercept. `error` is the median absolute one."""

    terms: list[Term]
    weights: np.ndarray
    error: float

    @property
    def columns(self) -> list[str]:
        """The most telling first."""
        return list(dict.fromkeys(name for term in self.terms for name in term.columns))

    def expected(self, rows: int) -> np.ndarray:
        parts = (weight * term.at(slice(None)) for term, weight in zip(self.terms, self.weights, strict=False))
        return sum(parts, np.full(rows, self.weights[-1]))


def robust_fit(design: Design, values: np.ndarray) -> Fit:
    """Chooses terms, sets aside the worst rows, and chooses again, now also among products such as price × units."""
    target = values[design.rows]
    is_kept, widened = ~np.isnan(target), design
    for turn in range(3):
        report_progress()
        chosen = widened.only(_chosen(widened.matrix.compress(is_kept, axis=1), target[is_kept]))
        fit, is_kept = _trimmed_fit(chosen, target, is_kept)
        if not fit.terms:
            break
        if turn < 2:
            widened = design.plus(_products(design, fit.columns[:4]))
    return fit


def _products(design: Design, names: Sequence[str]) -> list[Term]:
    plain = [[term for term in design.terms if term.columns == (name,) and term.knot is None] for name in names]
    return [
        Term(one.columns + other.columns, one.factors + other.factors)
        for first, second in combinations(plain, 2)
        for one in first[:MOST_FACTORS]
        for other in second[:MOST_FACTORS]
    ]


def _chosen(matrix: np.ndarray, target: np.ndarray) -> list[int]:
    """Forward selection, for as long as a term explains more than the best of so many would by chance.

    The `matrix` is overwritten.
    """
    rows, chosen = len(target), list[int]()
    is_gap = np.isnan(matrix)
    known = rows - np.count_nonzero(is_gap, axis=1)
    np.copyto(matrix, 0, where=is_gap)
    matrix -= (matrix.sum(axis=1) / np.maximum(known, 1))[:, None]
    np.copyto(matrix, 0, where=is_gap)
    left, sizes = target - target.mean(), np.einsum("ij,ij->i", matrix, matrix)
    # A term with many gaps would leave as many rows unjudged.
    least, floor = np.where(known > 0.6 * rows, 1e-9 * sizes + 1e-12, np.inf), 1e-22 * (left @ left)
    basis, price = np.zeros((0, rows)), 2 * math.log(len(matrix) + 1) + 6
    while len(matrix) and len(chosen) < min(MOST_TERMS, rows // 5) and left @ left > floor:
        gains = np.where(sizes > least, (matrix @ left) ** 2 / np.maximum(sizes, least), 0)
        if gains[best := int(gains.argmax())] < (left @ left) * max(1 - math.exp(-price / rows), 0.005):
            break
        direction = matrix[best] - (basis @ matrix[best]) @ basis
        direction /= np.linalg.norm(direction)
        basis, sizes = np.vstack([basis, direction]), sizes - (matrix @ direction) ** 2
        left = left - (left @ direction) * direction
        chosen.append(best)
    return chosen


def _trimmed_fit(design: Design, target: np.ndarray, is_kept: np.ndarray) -> tuple[Fit, np.ndarray]:
    """A kept row is judged by the fit without it, so that it cannot hide by pulling the fit its way."""
    matrix = np.vstack([design.matrix, np.ones(len(target))]).T
    usable = np.flatnonzero(~np.isnan(matrix).any(axis=1) & ~np.isnan(target))
    if len(usable) < 3 * matrix.shape[1] and design.terms:
        return _trimmed_fit(design.only(range(len(design.terms) - 1)), target, is_kept)
    matrix, own, kept = matrix[usable], target[usable], is_kept[usable]
    for _turn in range(4):
        inverse = np.linalg.pinv(matrix[kept].T @ matrix[kept], hermitian=True)
        weights = inverse @ (matrix[kept].T @ own[kept])
        leverage = np.einsum("ij,ij->i", matrix @ inverse, matrix)
        errors = np.abs(own - matrix @ weights) / np.sqrt(np.where(kept, np.maximum(1 - leverage, 1e-9), 1 + leverage))
        error = float(np.median(errors))
        before, kept = kept, errors <= TRIMMED_AT * error / MEDIAN_OF_NORMAL + 1e-9 * np.abs(own).max()
        if (before == kept).all():
            break
    is_kept = ~np.isnan(target)
    is_kept[usable] = kept
    return Fit(design.terms, weights, error), is_kept
