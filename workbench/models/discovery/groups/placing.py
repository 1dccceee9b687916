"""Turns rows into the points of a Space, in the same way for a table's own rows and for new ones."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
from msgspec import Struct

from workbench.core.errors import Refusal
from workbench.core.labels import TRUTHS
from workbench.core.model import Input, Model
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of
from workbench.models.columns import gap_counts, holds_0_or_1, tally_note
from workbench.models.discovery.groups.plane import principal_components
from workbench.models.discovery.groups.similarity import (
    ANGLES,
    MEASURES,
    YES_NO,
    Measure,
    Space,
    category_spans,
    is_category,
)
from workbench.models.encoding import MOST_CATEGORIES, CategoryCode, Encoding, NumberCode

_ORDERS = {"manhattan": 1.0, "chebyshev": math.inf}
_BY_COLUMN = (*YES_NO, "gower")


class Placing(Struct, frozen=True):
    """For the measures that go column by column, `terms` has a row for each category of a column, then one for an
    unseen category and one for a gap. `whitening` takes the covariance out, for Mahalanobis's.
    """

    measure: Measure
    encoding: Encoding
    scale: bool
    terms: dict[str, np.ndarray] = {}
    whitening: np.ndarray | None = None

    @classmethod
    def fit(cls, table: Table, names: Sequence[str], measure: Measure, scale: bool) -> "Placing":
        """Automatic is Gower's if half of the columns are categories. With fewer, it would let those decide."""
        if measure == "automatic":
            measure = "gower" if 2 * sum(table[name].has_labels for name in names) >= len(names) else "euclidean"
        encoding = Encoding.fit(table, names, scale=scale or measure == "mahalanobis")
        if measure in _BY_COLUMN:
            terms_of = _gower_terms if measure == "gower" else _features
            codes = (code for code in encoding.codes if isinstance(code, CategoryCode))
            return cls(measure, encoding, scale, {c.name: terms_of(table[c.name], c.categories) for c in codes})
        whitening = _whitening(encoding.encode(table)) if measure == "mahalanobis" else None
        return cls(measure, encoding, scale, whitening=whitening)

    def space(self, table: Table, order: float = 2, weight: float = 1) -> Space:
        measure, encoding = self.measure, self.encoding
        if measure in _BY_COLUMN:
            parts = [self._part(code, table[code.name]) for code in encoding.codes]
            columns = [table[code.name] for code in encoding.codes]
            ends = pairwise(accumulate((part.shape[1] for part in parts), initial=0))
            spans = tuple(slice(*own) for own, column in zip(ends, columns, strict=True) if is_category(column))
            return Space(np.hstack(parts), measure, spans, weight=weight, notes=tuple(_gap_notes(columns)))
        points, notes = encoding.points(table), encoding.notes(table)
        if self.whitening is not None:
            return Space(np.ascontiguousarray(points @ self.whitening), measure, notes=tuple(notes))
        if measure in ANGLES:
            points = _directions(points, encoding, measure, self.scale)
            if count := int(points[:, -1].sum()):
                message = _(
                    "This measure finds no direction in {rows}, which it puts at a distance of 1 from the rest."
                )
                notes.append(message.format(rows=count_of("row", count)))
        order = float(order) if measure == "minkowski" else _ORDERS.get(measure, 2.0)
        return Space(points, measure, category_spans(table, encoding), order, notes=tuple(notes))

    def unseen_notes(self, table: Table) -> Iterator[str]:
        for code in self.encoding.codes:
            if isinstance(code, CategoryCode) and code.name in self.terms and (labels := code.unseen(table[code.name])):
                message = _("“{name}” holds {values}, never seen in training and like no known category.")
                yield message.format(name=code.name, values=labels)

    def _part(self, code: NumberCode | CategoryCode, column: Column) -> np.ndarray:
        if isinstance(code, CategoryCode):
            positions = code.positions(column)
            return np.asarray(self.terms[code.name][np.where(positions < 0, column.missing - 2, positions)])
        values = code.numbers(column)[:, None]
        if self.measure == "gower":
            return np.asarray((values - code.low) / (code.high - code.low))
        if column.kind == "date" or not holds_0_or_1(column.values):
            message = _("“{name}” holds more than yes and no. Leave it out, or use Gower's measure for mixed columns.")
            raise Refusal(message.format(name=column.name), setting="measure")
        return np.asarray(np.nan_to_num(2 * values - 1))


class NearestRowModel(Model, Struct, frozen=True, tag="nearest-row"):
    """Places a row in the group of the nearest `known` row. Groups count from 1, and 0 is for a row of only gaps."""

    placing: Placing
    known: np.ndarray
    groups: np.ndarray
    order: float
    weight: float

    @property
    def is_grouping(self) -> bool:
        return True

    @property
    def inputs(self) -> tuple[Input, ...]:
        return self.placing.encoding.inputs

    def answer(self, table: Table) -> Table:
        space = self.placing.space(table, self.order, self.weight)
        # The kernel checks nothing, and the width of a row is known only here.
        if self.groups.ndim != 1 or self.known.shape != (len(self.groups), space.points.shape[1]):
            raise Refusal(_("The saved groups are damaged. Change a setting to work them out again."))
        is_blank = np.all([table[each.name].missing for each in self.inputs], axis=0)
        groups = np.where(is_blank, 0, self.groups[space.nearest_among(self.known)] + 1)
        return Table({"group": groups}, [*space.notes, *self.placing.unseen_notes(table)])


def _whitening(points: np.ndarray) -> np.ndarray:
    """Directions in which nothing varies are left out, as by the pseudo-inverse of the covariance."""
    variances, directions = principal_components(points)
    kept = variances > 1e-10 * variances[0]
    return np.asarray(directions[kept].T / np.sqrt(variances[kept] * (1 + 1 / (len(points) - 1))))


def _directions(points: np.ndarray, encoding: Encoding, measure: Measure, scale: bool) -> np.ndarray:
    """Rows of length 1. Those of no length point along one more term of their own."""
    if points.shape[1] < (least := 2 if measure == "cosine" else 3):
        message = _("The {measure} measure compares the shapes of rows, so it needs at least {least} columns.")
        raise Refusal(message.format(measure=MEASURES[measure], least=least), setting="measure")
    # An angle is seen from the true zero. Only a correlation of scaled columns starts from their averages.
    for code, span in zip(encoding.codes, encoding.spans, strict=True):
        if isinstance(code, NumberCode) and not (scale and measure == "pearson"):
            points[:, span] += code.mean / code.scale
    rounding = 1e-13 * np.abs(points).max()
    if measure == "pearson":
        points -= points.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return np.hstack([points / np.where(lengths > rounding, lengths, np.inf), lengths <= rounding])


def _gower_terms(column: Column, categories: Sequence[str]) -> np.ndarray:
    """The distance counts no gap as more than 1, so whole numbers serve for categories without an order."""
    places = {label: at for at, label in enumerate(column.labels)}
    ranks = np.array([places[label] for label in categories], float)
    terms = [*(ranks - ranks.min()) / np.ptp(ranks), np.nan] if column.ordered else [*ranks, -1]
    return np.array([*terms, np.nan])[:, None]


def _features(column: Column, categories: Sequence[str]) -> np.ndarray:
    """One feature for a yes/no column, and one for each category of any other."""
    words = [label.strip().casefold() for label in categories]
    if all(word in TRUTHS for word in words):
        return np.array([*(2 * TRUTHS[word] - 1 for word in words), 0.0, 0.0])[:, None]
    if len(words) > MOST_CATEGORIES:
        message = _("“{name}” has too many categories to make each a yes/no feature. Use Gower's measure.")
        raise Refusal(message.format(name=column.name), setting="measure")
    return np.vstack([2 * np.eye(len(words) + 1, len(words)) - 1, np.zeros(len(words))])


def _gap_notes(columns: Sequence[Column]) -> list[str]:
    message = _("A value is missing or unusable in {cells}, so those rows are compared on their other columns.")
    return tally_note(message, gap_counts(columns))
