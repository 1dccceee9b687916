"""How good a grouping is: how far apart its groups stand, and how well they match known labels."""

from typing import NamedTuple

import numpy as np

from workbench.models.discovery.groups.lloyd import best_run
from workbench.models.discovery.groups.medoids import medoid_labels
from workbench.models.discovery.groups.plane import principal_components
from workbench.models.discovery.groups.similarity import ANGLES, STRAIGHT, Space
from workbench.models.showing import sample_rows

# The silhouette compares every pair of rows, so a large table is judged by a sample.
SILHOUETTE_ROWS = 2000
REFERENCE_ROWS, MOST_REFERENCES = 500, 8
# Real groups beat the silhouette of rows with none by a margin, which is wider for few rows.
LUCK, MARGINS = 0.8, (0.03, 0.2)
# The rows between real groups thin out to this share.
VALLEY = 0.8


class Separation(NamedTuple):
    """The `silhouettes` of the `rows` that were judged, and whether the groups are more than a convenient split."""

    rows: np.ndarray
    silhouettes: np.ndarray
    is_natural: bool

    @property
    def score(self) -> float:
        return float(self.silhouettes.mean())


def separation_of(space: Space, labels: np.ndarray, seed: int) -> Separation:
    one_of_each_group = np.unique(labels.astype(np.min_scalar_type(labels.max())), return_index=True)[1]
    rows = np.union1d(sample_rows(len(labels), SILHOUETTE_ROWS, seed), one_of_each_group)
    distances, groups = space.among(space.points[rows]), len(one_of_each_group)
    scores = silhouettes(distances, labels[rows])
    has_valley = groups > 1 and _has_valley(distances, labels[rows])
    return Separation(rows, scores, has_valley and bool(scores.mean() > _reached_by_chance(space, rows, groups, seed)))


def judging_distances(space: Space, rows: np.ndarray) -> np.ndarray:
    """Those by which to choose the number of groups.

    Any category splits rows cleanly, and would multiply the groups. So where most columns are amounts, these judge.
    """
    is_amount, points = space.is_amount, space.points[rows]
    mostly_amounts = is_amount.sum() > len(space.categories) and space.measure not in ANGLES
    return space.among(points[:, is_amount] if mostly_amounts else points)


def pairwise_distances(points: np.ndarray) -> np.ndarray:
    return Space(points).among(points)


def silhouette(distances: np.ndarray, labels: np.ndarray) -> float:
    return float(silhouettes(distances, labels).mean())


def silhouettes(distances: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Rousseeuw's, for each row. It scores 0 if it is alone in its group, or there is no other group."""
    _groups, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    rows = np.arange(len(labels))
    totals = distances @ np.eye(len(sizes))[labels]
    within = totals[rows, labels] / np.maximum(sizes[labels] - 1, 1)
    totals[rows, labels] = np.inf
    between = (totals / sizes).min(axis=1)
    larger = np.maximum(within, between)
    scored = (sizes[labels] > 1) & (larger > 0) & (len(sizes) > 1)
    return np.asarray(np.divide(between - within, larger, out=np.zeros(len(labels)), where=scored))


def _has_valley(distances: np.ndarray, labels: np.ndarray) -> bool:
    """Whether the rows thin out between some group and its nearest. A long tail has a high silhouette but no valley."""
    _groups, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    shares = np.eye(len(sizes))[labels] / sizes
    squares = np.square(distances) @ shares
    apart = shares.T @ squares + np.diag(np.full(len(sizes), np.inf))
    for one, other in enumerate(apart.argmin(axis=1)):
        # For straight distances, this is a row's position along the line between the two centres.
        along = squares[:, one] - squares[:, other]
        stops = np.linspace(np.median(along[labels == one]), np.median(along[labels == other]), 7)
        near = np.abs(along[(labels == one) | (labels == other), None] - stops) <= abs(stops[1] - stops[0])
        counts = near.sum(axis=0)
        if counts.min() < VALLEY * min(counts[0], counts[-1]):
            return True
    return False


def _reached_by_chance(space: Space, rows: np.ndarray, groups: int, seed: int) -> float:
    """The silhouette to beat: about 0.65 for one column, and 0.45 for two. Few rows can reach more by luck."""
    random, scores = np.random.default_rng(seed), []
    for _reference in range(min(max(2 * REFERENCE_ROWS // len(rows), 2), MOST_REFERENCES)):
        even = _without_groups(space, rows, random)
        distances = space.among(even)
        is_straight = space.measure in STRAIGHT
        labels = best_run(even, groups, 2, seed)[1].labels if is_straight else medoid_labels(distances, groups, 2, seed)
        scores.append(silhouette(distances, labels))
    return float(np.mean(scores) + np.clip(LUCK / np.sqrt(len(rows)), *MARGINS))


def _without_groups(space: Space, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Rows of the same overall shape, with their amounts evenly spread and each category shuffled on its own."""
    points, count = space.points[rows], min(len(rows), REFERENCE_ROWS)
    even, is_amount = points[:count].copy(), space.is_amount
    for span in space.categories:
        even[:, span] = points[random.permutation(len(rows))[:count], span]
    if is_amount.any():
        amounts = np.ma.masked_invalid(points[:, is_amount])
        middle = amounts.mean(axis=0).filled(0)
        variances, directions = principal_components((amounts - middle).filled(0))
        spread = random.uniform(-1, 1, (count, len(variances))) * np.sqrt(3 * variances)
        even[:, is_amount] = middle + spread @ directions
    if space.measure in ANGLES:
        even /= np.maximum(np.linalg.norm(even, axis=1, keepdims=True), 1e-12)
    return np.asarray(even)


def adjusted_rand_index(first: np.ndarray, second: np.ndarray) -> float:
    """Hubert and Arabie's agreement of two partitions: 1 if they are the same, and about 0 by chance."""
    first, second = (np.unique(labels, return_inverse=True)[1] for labels in (first, second))
    in_first, in_second, in_both = map(_pairs_together, (first, second, first * (second.max() + 1) + second))
    expected = in_first * in_second / max(len(first) * (len(first) - 1) // 2, 1)
    most = (in_first + in_second) / 2
    return 1.0 if most == expected else (in_both - expected) / (most - expected)


def _pairs_together(labels: np.ndarray) -> int:
    sizes = np.unique(labels, return_counts=True)[1]
    return int(sizes @ (sizes - 1)) // 2
