"""The compiled loops of k-means, the measures of similarity, k-medoids and Ward's joins.

A measure's `others` are terms × rows, so that its innermost loops run along them in vector registers.
"""

import numpy as np

from workbench.core.compiling import kernel

# Sums may be reordered, so that they run in vector registers. Infinity keeps its meaning.
_VECTOR_SUMS = {"reassoc", "contract"}
# A bound must win by more than its rounding error, so that skipping a row never changes the outcome.
_MARGIN = 1 + 1e-9
# So many of the others are compared with every point while they are in the processor's cache.
_TILE = 256
_FEW_GROUPS = 8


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


@kernel(inline="always")
def _add_squares(point: np.ndarray, others: np.ndarray, out: np.ndarray) -> None:
    """Four terms at a time, since reading and writing `out` takes longer than the arithmetic."""
    for four in range(len(point) // 4):
        term = 4 * four
        a, b, c, d = point[term], point[term + 1], point[term + 2], point[term + 3]
        for at in range(len(out)):
            total = out[at] + (a - others[term, at]) ** 2 + (b - others[term + 1, at]) ** 2
            out[at] = total + (c - others[term + 2, at]) ** 2 + (d - others[term + 3, at]) ** 2
    for term in range(len(point) // 4 * 4, len(point)):
        a = point[term]
        for at in range(len(out)):
            out[at] += (a - others[term, at]) ** 2


@kernel("f8[:, ::1](f8[:, ::1], f8[:, :])")
def euclidean(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    distances, tile = np.zeros((len(points), others.shape[1])), np.empty((len(others), _TILE))
    for first in range(0, others.shape[1], _TILE):
        part = others[:, first : first + _TILE]
        for term in range(len(part)):
            for at in range(part.shape[1]):
                tile[term, at] = part[term, at]
        for row in range(len(points)):
            out = distances[row, first : first + _TILE]
            _add_squares(points[row], tile, out)
            for at in range(len(out)):
                out[at] = np.sqrt(out[at])
    return distances


@kernel("f8[:, ::1](f8[:, ::1], f8[:, ::1], f8)")
def minkowski(points: np.ndarray, others: np.ndarray, order: float) -> np.ndarray:
    distances, powers = np.zeros((len(points), others.shape[1])), np.zeros(others.shape[1])
    for row in range(len(points)):
        out = distances[row]
        for term in range(len(others)):
            own, theirs = points[row, term], others[term]
            if order == 1:
                for at in range(len(out)):
                    out[at] += abs(own - theirs[at])
            else:
                for at in range(len(out)):
                    out[at] = max(out[at], abs(own - theirs[at]))
        if order != 1 and order < np.inf:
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


@kernel(fastmath=_VECTOR_SUMS)
def _sum_by_group(values: np.ndarray, groups: np.ndarray, sums: np.ndarray) -> None:
    """With few groups, a pass in vector registers for each is quicker than one pass that waits on the same few sums."""
    if len(sums) <= _FEW_GROUPS:
        for group in range(len(sums)):
            total = 0.0
            for row in range(len(values)):
                total += values[row] * (groups[row] == group)
            sums[group] = total
    else:
        sums.fill(0)
        for row in range(len(values)):
            sums[np.uint32(groups[row])] += values[row]


@kernel("f8(f8[:, ::1], i8[::1])", fastmath=_VECTOR_SUMS)
def swap_medoids(distances: np.ndarray, medoids: np.ndarray) -> float:
    """FasterPAM: swaps a medoid for another row until no swap lowers the total distance, which it returns."""
    count = len(distances)
    own, first, second, lost = np.zeros(count, np.int32), np.zeros(count), np.zeros(count), np.zeros(count)
    candidate, tried, total, change = 0, 0, 0.0, np.zeros(len(medoids))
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
        gain, offered = 0.0, distances[candidate]
        for row in range(count):
            nearer = min(offered[row], first[row])
            gain += first[row] - nearer
            lost[row] = min(offered[row], second[row]) - nearer
        _sum_by_group(lost, own, change)
        leaving = 0
        for group in range(len(medoids)):
            leaving = group if change[group] < change[leaving] else leaving
        tried += 1
        if gain - change[leaving] > 1e-12 * total:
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
