"""The compiled loops that find each input's best split.

A level of the tree has a row of `keys` for each input. A key is a cell's rank, then the place of its row's target and
weight. Each open node owns one stretch of every row, in rising order, so the cells are sorted only once.
"""

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.prediction.trees.nodes import GAP, PLACE, SHIFT

# Scores that differ by less than this share are tied, and the first wins.
_TIE = 1e-11


@kernel(inline="always")
def _xlogx(x: float, table: np.ndarray) -> float:
    whole = np.int64(x)
    if whole == x:
        return float(table[np.uint64(whole)])
    return x * np.log2(x) if x > 0 else 0.0


@kernel()
def _purity(sums: np.ndarray, weight: float, table: np.ndarray) -> float:
    """Minus the rows' entropy or squared error in total, give or take what no split can change."""
    if len(sums) == 1:
        return float(sums[0] ** 2 / weight)
    purity = -_xlogx(weight, table)
    for count in sums:
        purity += _xlogx(count, table)
    return float(purity)


@kernel(inline="always")
def _add(sums: np.ndarray, target: float, weight: float) -> None:
    if len(sums) == 1:
        sums[0] += weight * target
    else:
        sums[int(target)] += weight


@kernel()
def _best_threshold(
    keys: np.ndarray,
    rows: np.ndarray,
    sums: np.ndarray,
    known: float,
    least: float,
    table: np.ndarray,
    counts: np.ndarray,
    terms: np.ndarray,
) -> tuple[float, float, int, int]:
    """The purity and Σ w·log w of the two sides, how many cuts were tried, and how many keys lie below the best."""
    best, cut, tried, running = -np.inf, 0, 0, 0.0
    below = best_below = known * 0
    is_number, has_pieces, was_cut = len(sums) == 1, isinstance(known, float), False
    for label in range(0 if is_number else len(sums)):
        counts[label], terms[label] = 0, _xlogx(sums[label], table)
        running += terms[label]
    for at in range(len(keys) - 1):
        place = np.uint64(keys[at] & PLACE)
        target, weight = rows[place, 0], rows[place, 1]
        below += weight
        is_cut = (keys[at] ^ keys[at + 1]) >> SHIFT != 0 and below >= least and known - below >= least
        tried += is_cut
        if is_number:
            running += weight * target
        else:
            # Only the terms of this row's class change.
            own = np.uint64(np.int64(target))
            count = counts[own] + weight
            if has_pieces:
                # Their logarithms are in no table, and a cut between two others in a run of one class never wins.
                after = np.uint64(keys[at + 1] & PLACE)
                will_cut = at + 2 < len(keys) and (keys[at + 1] ^ keys[at + 2]) >> SHIFT != 0
                is_between = was_cut and will_cut and known - (below + rows[after, 1]) >= least
                was_cut = is_cut
                if rows[after, 0] == target and (is_between or not is_cut):
                    counts[own] = count
                    continue
            term = _xlogx(count, table) + _xlogx(sums[own] - count, table)
            running += term - terms[own]
            counts[own], terms[own] = count, term
        if is_cut:
            if is_number:
                purity = running**2 / below + (sums[0] - running) ** 2 / (known - below)
            else:
                purity = running - _xlogx(below, table) - _xlogx(known - below, table)
            if purity - _TIE * abs(purity) > best:
                best, best_below, cut = purity, below, at + 1
    return best, _xlogx(best_below, table) + _xlogx(known - best_below, table), tried, cut


@kernel()
def _by_category(
    keys: np.ndarray, rows: np.ndarray, sums: np.ndarray, least: float, table: np.ndarray
) -> tuple[float, float, int, int]:
    """The same with a branch for each category, and how many there are: none unless two have enough rows."""
    purity, sizes, weight, branches, large = 0.0, 0.0, 0.0, 0, 0
    sums.fill(0)
    for at in range(len(keys)):
        place = keys[at] & PLACE
        _add(sums, rows[place, 0], rows[place, 1])
        weight += rows[place, 1]
        if at == len(keys) - 1 or (keys[at] ^ keys[at + 1]) >> SHIFT:
            purity += _purity(sums, weight, table)
            sizes += _xlogx(weight, table)
            branches, large, weight = branches + 1, large + (weight >= least), 0.0
            sums.fill(0)
    return purity, sizes, branches if large > 1 else 0, 0


@kernel(
    # Whole rows of classes are counted in integers, which is much faster.
    "void(i8[::1], i8[::1], f8[:, ::1], f8[:, ::1], f8[::1], f8[::1], b1, f8[::1], f8[:, ::1])",
    "void(i8[::1], i8[::1], i1[:, ::1], i8[:, ::1], i8[::1], i8[::1], b1, f8[::1], f8[:, ::1])",
)
def measure(
    keys: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    totals: np.ndarray,
    weights: np.ndarray,
    least: np.ndarray,
    is_category: bool,
    table: np.ndarray,
    out: np.ndarray,
) -> None:
    """One input's gain, split information, number of choices and cut, for each node. `table` holds x·log₂x.

    `totals` are each node's class counts, or its sum of targets. Rows with a gap add nothing to the gain.
    """
    sums, counts, terms = np.empty_like(totals[0]), np.empty_like(totals[0]), np.empty(totals.shape[1])
    for node in range(len(weights)):
        start, end, whole, lacking = starts[node], starts[node + 1], weights[node], weights[node] * 0
        for label in range(len(sums)):
            sums[label] = totals[node, label]
        while end > start and keys[end - 1] >> SHIFT == GAP:
            end -= 1
            place = keys[end] & PLACE
            _add(sums, rows[place, 0], -rows[place, 1])
            lacking += rows[place, 1]
        if end > start and (keys[start] ^ keys[end - 1]) >> SHIFT:
            before = _purity(sums, whole - lacking, table)
            if is_category:
                after, sizes, choices, cut = _by_category(keys[start:end], rows, sums, least[node], table)
            else:
                after, sizes, choices, cut = _best_threshold(
                    keys[start:end], rows, sums, whole - lacking, least[node], table, counts, terms
                )
            if choices:
                out[0, node] = max(after - before, 0.0) / whole
                out[1, node] = (_xlogx(whole, table) - sizes - _xlogx(lacking, table)) / whole
                out[2, node], out[3, node] = choices, cut
