"""The compiled loops of k-means, the measures of similarity, and k-medoids.

A measure's `others` are terms × rows, so that its innermost loops run along them in vector registers.
"""

import numpy as np

from workbench.core.compiling import kernel

# Sums may be reordered, so that they run in vector registers. Infinity keeps its meaning.
_VECTOR_SUMS = {"reassoc", "contract"}
# A bound must win by more than its rounding error, so that skipping a row never changes the outcome.
_MARGIN = 1 + 1e-9


@kernel(inline="always")
def _squared_distance(points: np.ndarray, row: int, centres: np.ndarray, group: int) -> float:
    total = 0.0
    for term in range(points.shape[1]):
        total += (points[row, term] - centres[group, term]) ** 2
    return total


@kernel("f8[:, ::1](f8[:, ::1], f8[:, ::1])", fastmath=_VECTOR_SUMS)
def squared_distances(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Centres × points."""
    distances = np.empty((len(centres), len(points)))
    for row in range(len(points)):
        for group in range(len(centres)):
            distances[group, row] = _squared_distance(points, row, centres, group)
    return distances


@kernel("f8[::1](f8[:, ::1], f8[:, ::1], i4[::1])", fastmath=_VECTOR_SUMS)
def squared_distances_to_own(points: np.ndarray, centres: np.ndarray, labels: np.ndarray) -> np.ndarray:
    distances = np.empty(len(points))
    for row in range(len(points)):
        distances[row] = _squared_distance(points, row, centres, labels[row])
    return distances


@kernel(
    "i8(f8[:, ::1], f8[:, ::1], f8[::1], f8[:, ::1], i4[::1], f8[:, ::1], i8[::1])",
    fastmath=_VECTOR_SUMS,
)
def assign_rows(
    points: np.ndarray,
    centres: np.ndarray,
    drift: np.ndarray,
    bounds: np.ndarray,
    labels: np.ndarray,
    sums: np.ndarray,
    sizes: np.ndarray,
) -> int:
    """Gives each row its nearest centre, keeps the groups' `sums` and `sizes` true, and counts the changes.

    A row's `bounds` are Hamerly's: at most this far from its own centre, and at least this far from any other.
    Widened by each centre's `drift` since the last call, they spare most rows the search. Zeros mean unknown.
    """
    furthest_drift = drift.max()
    changed = 0
    for row in range(len(points)):
        own = labels[row]
        bounds[row, 0] += drift[own]
        bounds[row, 1] -= furthest_drift
        if bounds[row, 0] * _MARGIN < bounds[row, 1]:
            continue
        nearest, first, second = 0, np.inf, np.inf
        for group in range(len(centres)):
            distance = _squared_distance(points, row, centres, group)
            nearest = group if distance < first else nearest
            first, second = min(first, distance), min(second, max(first, distance))
        bounds[row, 0], bounds[row, 1] = np.sqrt(first), np.sqrt(second)
        if nearest != own:
            changed += 1
            labels[row] = nearest
            sizes[nearest] += 1
            for term in range(points.shape[1]):
                sums[nearest, term] += points[row, term]
            if own >= 0:
                sizes[own] -= 1
                for term in range(points.shape[1]):
                    sums[own, term] -= points[row, term]
    return changed


@kernel("f8[:, ::1](f8[:, ::1], f8[:, ::1], f8)")
def minkowski(points: np.ndarray, others: np.ndarray, order: float) -> np.ndarray:
    distances, powers = np.zeros((len(points), others.shape[1])), np.zeros(others.shape[1])
    for row in range(len(points)):
        out = distances[row]
        for term in range(len(others)):
            own, theirs = points[row, term], others[term]
            if order == 2:
                for at in range(len(out)):
                    out[at] += (own - theirs[at]) ** 2
            elif order == 1:
                for at in range(len(out)):
                    out[at] += abs(own - theirs[at])
            else:
                for at in range(len(out)):
                    out[at] = max(out[at], abs(own - theirs[at]))
        if order == 2:
            for at in range(len(out)):
                out[at] = np.sqrt(out[at])
        elif order != 1 and order < np.inf:
            # As shares of the largest difference, high powers neither overflow nor vanish.
            for term in range(len(others)):
                for at in range(len(out)):
                    if out[at]:
                        powers[at] += (abs(points[row, term] - others[term, at]) / out[at]) ** order
            for at in range(len(out)):
                out[at] *= powers[at] ** (1 / order)
                powers[at] = 0
    return distances


@kernel("f8[:, ::1](f8[:, ::1], f8[:, ::1])")
def gower(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Numbers run from 0 to 1 and categories are whole numbers, so a difference capped at 1 serves both."""
    distances, shared = np.zeros((len(points), others.shape[1])), np.zeros(others.shape[1])
    for row in range(len(points)):
        out = distances[row]
        for term in range(len(others)):
            own, theirs = points[row, term], others[term]
            for at in range(len(out)):
                gap = abs(own - theirs[at])
                out[at] += gap if gap < 1 else 1.0 if gap >= 1 else 0.0
                shared[at] += 1.0 if gap >= 0 else 0.0
        for at in range(len(out)):
            out[at] = out[at] / shared[at] if shared[at] else 1.0
            shared[at] = 0
    return distances


@kernel("f8(f8[:, ::1], i8[::1])")
def swap_medoids(distances: np.ndarray, medoids: np.ndarray) -> float:
    """FasterPAM: swaps a medoid for another row until no swap lowers the total distance, which it returns."""
    count = len(distances)
    own, first, second, change = np.zeros(count, np.int64), np.zeros(count), np.zeros(count), np.zeros(len(medoids))
    candidate, tried, total = 0, 0, 0.0
    while tried < count:
        if tried == 0:
            total = 0.0
            for row in range(count):
                first[row] = second[row] = np.inf
                for group in range(len(medoids)):
                    distance = distances[medoids[group], row]
                    own[row] = group if distance < first[row] else own[row]
                    first[row], second[row] = min(first[row], distance), min(second[row], max(first[row], distance))
                total += first[row]
        # What every row gains from the candidate, and what each medoid's rows would lose with it.
        gain = 0.0
        for row in range(count):
            distance = distances[candidate, row]
            nearer = min(distance, first[row])
            gain += first[row] - nearer
            change[own[row]] += min(distance, second[row]) - nearer
        leaving, least = 0, np.inf
        for group in range(len(medoids)):
            if change[group] < least:
                leaving, least = group, change[group]
            change[group] = 0
        tried += 1
        if gain - least > 1e-12 * total:
            medoids[leaving], tried = candidate, 0
        candidate = (candidate + 1) % count
    return total
