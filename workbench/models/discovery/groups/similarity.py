"""How far apart two rows are, by every measure. Any method can compare the points of a Space."""

import math
from typing import Literal

import numpy as np
from msgspec import Struct

from workbench.core.parallel import in_blocks
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import holds_0_or_1
from workbench.models.encoding import Encoding

Measure = Literal[
    "automatic", "euclidean", "manhattan", "chebyshev", "minkowski", "mahalanobis",
    "cosine", "pearson", "matching", "jaccard", "gower",
]  # fmt: skip
MEASURES = {
    "automatic": _("Automatic"),
    "euclidean": _("Euclidean"),
    "manhattan": _("Manhattan"),
    "chebyshev": _("Chebyshev"),
    "minkowski": _("Minkowski"),
    "mahalanobis": _("Mahalanobis"),
    "cosine": _("Cosine"),
    "pearson": _("Pearson"),
    "matching": _("Matching (yes/no)"),
    "jaccard": _("Jaccard (yes/no)"),
    "gower": _("Gower (mixed)"),
}
STRAIGHT, ANGLES, YES_NO = ("euclidean", "mahalanobis"), ("cosine", "pearson"), ("matching", "jaccard")


class Space(Struct, frozen=True):
    """`points` has a row for each of the table's. Each of `categories` spans the terms of one column that is no amount.

    `order` is Minkowski's, and `weight` is that of a disagreement between yes/no features.
    """

    points: np.ndarray
    measure: Measure = "euclidean"
    categories: tuple[slice, ...] = ()
    order: float = 2.0
    weight: float = 1.0
    notes: tuple[str, ...] = ()

    @property
    def effort(self) -> int:
        """Roughly how many operations one distance takes."""
        return int(self.points.shape[1]) * (1 if self.order in (1, 2, math.inf) else 40)

    @property
    def is_amount(self) -> np.ndarray:
        terms = np.ones(self.points.shape[1], bool)
        for span in self.categories:
            terms[span] = False
        return terms

    def between(self, points: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Points × others. Column-major `others` save a copy."""
        from workbench.models.discovery.groups._kernels import euclidean, gower, minkowski

        points, across = np.ascontiguousarray(points), others.T
        if self.measure in YES_NO:
            return self._disagreement(points, across)
        if self.measure == "gower":
            found: np.ndarray = gower(points, np.ascontiguousarray(across))
        elif self.order == 2:
            found = euclidean(points, across)
        else:
            found = minkowski(points, np.ascontiguousarray(across), self.order)
        # Between points of length 1, half the squared distance is 1 − cosine.
        return found * found / 2 if self.measure in ANGLES else found

    def among(self, points: np.ndarray) -> np.ndarray:
        distances, others = np.empty((len(points), len(points))), np.asfortranarray(points)
        in_blocks(len(points), len(points), lambda rows: np.copyto(distances[rows], self.between(points[rows], others)))
        np.fill_diagonal(distances, 0)
        return distances

    def nearest_among(self, others: np.ndarray) -> np.ndarray:
        """For every row, the position of the nearest of these points."""
        others, nearest = np.asfortranarray(others), np.empty(len(self.points), np.intp)
        in_blocks(len(nearest), len(others), lambda at: self.between(self.points[at], others).argmin(1, nearest[at]))
        return nearest

    def nearest_of(self, chosen: np.ndarray) -> np.ndarray:
        """For every row, the position in `chosen` of the nearest of those rows."""
        is_all = len(chosen) == len(self.points)
        nearest = np.empty(len(chosen), np.intp) if is_all else self.nearest_among(self.points[chosen])
        nearest[chosen] = np.arange(len(chosen))
        return nearest

    def _disagreement(self, points: np.ndarray, across: np.ndarray) -> np.ndarray:
        """Yes is 1, no is −1 and unknown is 0, so that products count the features on which two rows agree."""
        known = np.abs(points) @ np.abs(across)
        differ = (known - points @ across) / 2
        agree = known - differ if self.measure == "matching" else np.maximum(points, 0) @ np.maximum(across, 0)
        differ *= self.weight
        shares: np.ndarray = np.divide(differ, agree + differ, out=(known == 0).astype(float), where=differ > 0)
        return shares


def category_spans(table: Table, encoding: Encoding) -> tuple[slice, ...]:
    coded = zip(encoding.codes, encoding.spans, strict=True)
    return tuple(span for code, span in coded if is_category(table[code.name]))


def symmetry_distances(points: np.ndarray, centre: np.ndarray, mirrors: np.ndarray) -> np.ndarray:
    """Su and Chou's point symmetry: 0 if one of `mirrors` lies exactly opposite a point about the centre, up to 1.

    A point scores 1 against itself, so it may be among the mirrors.
    """
    opposite = np.asfortranarray(centre - mirrors)
    reach = np.linalg.norm(opposite, axis=1)

    def least(rows: slice) -> np.ndarray:
        offsets = points[rows] - centre
        lengths = np.linalg.norm(offsets, axis=1)[:, None] + reach
        misses = Space(points).between(offsets, opposite)
        return np.asarray(np.divide(misses, lengths, out=np.ones_like(misses), where=lengths > 0).min(axis=1))

    return np.concatenate(in_blocks(len(points), len(mirrors), least))


def is_category(column: Column) -> bool:
    return column.has_labels or (column.kind == "number" and holds_0_or_1(column.values[:1000]))
