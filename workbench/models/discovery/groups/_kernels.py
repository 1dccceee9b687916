"""The compiled loops of k-means, the measures of similarity, k-medoids and Ward's joins.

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


@kernel("i8(f8[:, ::1], f8[:, ::1], f8[::1], f8[::1], i4[::1], f8[:, ::1], i8[::1])", fastmath=_VECTOR_SUMS)
def assign_rows(
    points: np.ndarray,
    centres: np.ndarray,
    drift: np.ndarray,
    safe_until: np.ndarray,
    labels: np.ndarray,
    sums: np.ndarray,
    sizes: np.ndarray,
) -> int:
    """Gives each row its nearest centre, adds the changes to the groups' `sums` and `sizes`, and counts them.

    By Hamerly's bounds, a row keeps its group until the centres have drifted by the lead of its own over the next.
    `safe_until` is the group's total `drift` at which that lead is used up, or 0 if it is unknown.
    """
    changed, count, doubtful = 0, 0, np.empty(len(points), np.uint32)
    # Listed first, without a branch, so that the processor can fetch these scattered rows ahead.
    for row in range(len(points)):
        doubtful[count] = row
        count += safe_until[row] <= drift[labels[row]] * _MARGIN
    for row in doubtful[:count]:
        own, nearest, first, second = labels[row], 0, np.inf, np.inf
        for group in range(len(centres)):
            distance = _squared_distance(points, row, centres, group)
            nearest = group if distance < first else nearest
            first, second = min(first, distance), min(second, max(first, distance))
        safe_until[row] = drift[nearest] + np.sqrt(second) - np.sqrt(first) * _MARGIN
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


@kernel("f8[:, ::1](f8[:, ::1])", fastmath=_VECTOR_SUMS)
def ward_joins(centres: np.ndarray) -> np.ndarray:
    """scipy's linkage matrix, though not yet by height, from a chain of nearest neighbours. It needs no distances.

    The `centres` start as the rows, and are used up: the groups that are left keep to the first places.
    """
    count = len(centres)
    joins, sizes, heights = np.empty((count - 1, 4)), np.ones(count), np.zeros(count)
    names, chain, length = np.arange(count), np.zeros(count, np.int64), 0
    for join in range(count - 1):
        last = count - join - 1
        if length == 0:
            chain[0], length = 0, 1
        while True:
            tip, before = chain[length - 1], chain[length - 2] if length > 1 else -1
            nearest, least = -1, np.inf
            for other in range(last + 1):
                cost = _squared_distance(centres, tip, centres, other) * (sizes[tip] * sizes[other])
                cost /= sizes[tip] + sizes[other]
                if other != tip and (cost < least or (cost == least and other == before)):
                    nearest, least = other, cost
            if nearest == before:
                break
            chain[length], length = nearest, length + 1
        kept, gone, size, length = min(tip, before), max(tip, before), sizes[tip] + sizes[before], length - 2
        # Rounding must not put a join below those that it rests on.
        heights[kept] = max(np.sqrt(2 * least), heights[kept], heights[gone])
        joins[join, 0], joins[join, 1] = min(names[kept], names[gone]), max(names[kept], names[gone])
        joins[join, 2], joins[join, 3] = heights[kept], size
        for term in range(centres.shape[1]):
            centres[kept, term] += (centres[gone, term] - centres[kept, term]) * sizes[gone] / size
            centres[gone, term] = centres[last, term]
        names[kept], sizes[kept] = count + join, size
        names[gone], sizes[gone], heights[gone] = names[last], sizes[last], heights[last]
        for link in range(length):
            chain[link] = gone if chain[link] == last else chain[link]
    return joins
