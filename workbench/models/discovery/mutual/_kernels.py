"""The search for the most informative grids, after the supplement to Reshef and others (2011)."""

import numpy as np

from workbench.core.compiling import kernel


@kernel("i8(i8[::1], i8, i8[::1])")
def _even_out(ends: np.ndarray, parts: int, cuts: np.ndarray) -> int:
    """Joins runs that end at `ends` into at most `parts` of like size. Writes their ends, and returns how many."""
    total = ends[-1]
    made, opened, reached, wanted = 0, 0, 0, total / parts
    for end in ends:
        if reached > opened and abs(end - opened - wanted) >= abs(reached - opened - wanted):
            cuts[made] = opened = reached
            made += 1
            wanted = (total - opened) / (parts - made)
        reached = end
    cuts[made] = total
    return made + 1


@kernel("i4[:, ::1](i8[::1], i8[::1], i8)")
def even_bands(order: np.ndarray, ends: np.ndarray, most: int) -> np.ndarray:
    """Each point's band when a column is cut into 2, 3… `most`. `ends` close its runs of equal values in `order`."""
    bands, cuts = np.zeros((most + 1, len(order)), np.int32), np.empty(most, np.int64)
    for parts in range(2, most + 1):
        _even_out(ends, parts, cuts)
        band = 0
        for at in range(len(order)):
            band += at == cuts[band]
            bands[parts, order[at]] = band
    return bands


@kernel(inline="always")
def _clump(bands: np.ndarray, ends: np.ndarray, clumps: np.ndarray) -> int:
    """No best cut parts neighbours in one band, and none can part equal values. Returns how many clumps that leaves."""
    count, start, last = 0, 0, -1
    for end in ends:
        band = bands[start]
        for at in range(start + 1, end):
            if bands[at] != band:
                band = -1
        count += band < 0 or band != last
        clumps[count - 1] = start = end
        last = band
    return count


@kernel(inline="always")
def _slice_disorders(edges: np.ndarray, below: np.ndarray, start: int, x_log_x: np.ndarray, out: np.ndarray) -> None:
    """The entropy of the bands, times the count, in the slice from the edge at `start` to that and each later one."""
    later = edges[start:]
    for at in range(len(later)):
        out[at] = x_log_x[np.uint32(later[at] - later[0])]
    for band in range(len(below)):
        later = below[band, start:]
        for at in range(len(later)):
            out[at] -= x_log_x[np.uint32(later[at] - later[0])]


@kernel(inline="always")
def _least_disorder(edges: np.ndarray, below: np.ndarray, slices: int, x_log_x: np.ndarray) -> np.ndarray:
    """The least entropy of the bands within up to 1, 2… `slices`, times the count. It adds up over the slices.

    `below` has each band's count of points below each of the `edges`.
    """
    count = len(edges)
    # Four starts are tried together, so that the large table is gone through a quarter as often.
    least, within = np.full((slices + 1, count + 3), np.inf), np.empty((4, count))
    least[0, 0] = 0
    for first in range(0, count - 1, 4):
        for late in range(4):
            within[late, :late] = np.inf
            if first + late < count:
                _slice_disorders(edges, below, first + late, x_log_x, within[late, late:])
        for used in range(min(first + 4, slices)):
            before, reached = least[used, first:], least[used + 1, first:count]
            a, b, c, d = before[0], before[1], before[2], before[3]
            for at in range(len(reached)):
                best = min(min(a + within[0, at], b + within[1, at]), min(c + within[2, at], d + within[3, at]))
                reached[at] = min(reached[at], best)
    whole = least[:, count - 1]
    for used in range(1, slices):
        whole[used + 1] = min(whole[used + 1], whole[used])
    return whole


@kernel("f8[:, ::1](i8[::1], i8[::1], i4[:, ::1], i8, i8, f8[::1])", fastmath={"nnan", "nsz"})
def grid_scores(
    order: np.ndarray, ends: np.ndarray, other: np.ndarray, cells: int, clump_factor: int, x_log_x: np.ndarray
) -> np.ndarray:
    """Normalised information by bands and slices: the `other` column has even bands, and this one is cut at best."""
    count = len(order)
    scores = np.zeros((len(other), len(other)))
    bands, clumps, edges = np.empty(count, np.int32), np.empty(count, np.int64), np.zeros(count + 1, np.int64)
    for parts in range(2, len(other)):
        slices, filled = cells // parts, 0
        for at in range(count):
            bands[at] = other[parts, order[at]]
            filled = max(filled, bands[at] + 1)
        made = _clump(bands, ends, clumps)
        if made > clump_factor * slices:
            made = _even_out(clumps[:made], clump_factor * slices, edges[1:])
        else:
            for at in range(made):
                edges[at + 1] = clumps[at]
        below = np.zeros((filled, made + 1), np.int64)
        for edge in range(made):
            for band in range(filled):
                below[band, edge + 1] = below[band, edge]
            for at in range(edges[edge], edges[edge + 1]):
                below[bands[at], edge + 1] += 1
        least = _least_disorder(edges[: made + 1], below, slices, x_log_x)
        for used in range(2, slices + 1):
            scores[parts, used] = (least[1] - least[used]) / count / np.log(min(used, filled))
    return scores
