"""The compiled loops of trees.

A level of the tree has a row of `keys` for each input. A key is a cell's rank, then the place of its row's target and
weight. Each open node owns one stretch of every row, in rising order, so the cells are sorted only once.
"""

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.prediction.trees.nodes import GAP, PLACE, SHIFT

# Scores that differ by less than this share are tied, and the first wins.
_TIE = 1e-11
_GOLDEN = 0.6180339887498949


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


@kernel(
    "i8(i8[:, ::1], i8[::1], f8[:, ::1], i8[:, ::1], f8, i4[:, ::1], f8[:, ::1], i8[::1], i8[:, ::1])",
)
def route(
    keys: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    splits: np.ndarray,
    smallest: float,
    fates: np.ndarray,
    pieces: np.ndarray,
    homes: np.ndarray,
    ranks: np.ndarray,
) -> int:
    """Sends rows down the `splits`: each a node, its input, its cut (0 for categories) and its first child.

    A row with a gap is cut into a piece for each branch. If those would weigh less than `smallest`, it goes whole to
    one, picked in proportion. Fills in each row's `fates` (first piece, first child, how many), the `pieces` with
    their children as `homes`, and each child's lowest and highest `ranks`. Returns the number of pieces.
    """
    piece, sizes = 0, np.zeros(len(ranks))
    for split in range(len(splits)):
        node, cut, first = splits[split, 0], splits[split, 2], splits[split, 3]
        own, last, known = keys[splits[split, 1], starts[node] : starts[node + 1]], first - 1, 0.0
        for at in range(len(own)):
            rank, place = own[at] >> SHIFT, own[at] & PLACE
            weight, count = rows[place, 1], 1
            if rank != GAP:
                if at == 0 or (at == cut if cut else rank != ranks[last, 1]):
                    last += 1
                    ranks[last, 0] = rank
                child, ranks[last, 1] = last, rank
                sizes[last] += weight
                known += weight
            elif weight >= smallest * (last + 1 - first):
                child, count = first, last + 1 - first
            else:
                child, along = first, piece * _GOLDEN % 1 * known
                while child < last and along >= sizes[child]:
                    along -= sizes[child]
                    child += 1
            fates[place, 0], fates[place, 1], fates[place, 2] = piece, child, count
            for home in range(child, child + count):
                if piece < len(pieces):
                    pieces[piece, 0], homes[piece] = rows[place, 0], home
                    pieces[piece, 1] = weight if count == 1 else weight * sizes[home] / known
                piece += 1
    return piece


@kernel("void(i8[::1], i4[:, ::1], i8[::1], i8[::1])")
def deal(keys: np.ndarray, fates: np.ndarray, cursors: np.ndarray, out: np.ndarray) -> None:
    """Hands one input's keys on to the children, in order. Those whose cursor is negative are leaves, and take none."""
    for at in range(len(keys)):
        key = keys[at]
        place = np.uint64(key & PLACE)
        piece, child, count = np.int64(fates[place, 0]), np.int64(fates[place, 1]), np.int64(fates[place, 2])
        for more in range(count):
            home = np.uint64(child + more)
            cursor = cursors[home]
            if cursor >= 0:
                out[np.uint64(cursor)] = (key & ~PLACE) | (piece + more)
                cursors[home] = cursor + 1


@kernel(
    "void(f8[:, ::1], i8[:, ::1], f8[::1], f8[::1], f8[:, ::1], f8[:, ::1], i8[:, ::1], f8[::1])",
)
def descend(
    cells: np.ndarray,
    links: np.ndarray,
    thresholds: np.ndarray,
    weights: np.ndarray,
    answers: np.ndarray,
    out: np.ndarray,
    ends: np.ndarray,
    reach: np.ndarray,
) -> None:
    """Answers for inputs × rows of `cells`. `links` are each node's input, first child, children and category.

    At a gap a row takes every branch, by its share of the rows learned from. `ends` gets the last node that a row
    reaches whole and the leaf that most of it reaches, and `reach` how much of all rows comes to each node.
    """
    waiting, shares = np.empty(len(links), np.int64), np.empty(len(links))
    for row in range(cells.shape[1]):
        waiting[0], shares[0], depth, most, is_whole = 0, 1.0, 1, 0.0, True
        while depth:
            depth -= 1
            node, share = waiting[depth], shares[depth]
            reach[node] += share
            if is_whole:
                ends[0, row] = node
            asked, first, last = links[node, 0], links[node, 1], links[node, 1] + links[node, 2] - 1
            if asked < 0:
                for label in range(answers.shape[1]):
                    out[row, label] += share * answers[node, label]
                if share > most:
                    most, ends[1, row] = share, node
            elif np.isnan(cells[asked, row]):
                is_whole = False
                for child in range(first, last + 1):
                    if weights[child]:
                        waiting[depth], shares[depth] = child, share * weights[child] / weights[node]
                        depth += 1
            else:
                if np.isnan(thresholds[node]):
                    while first < last and links[first, 3] != cells[asked, row]:
                        first += 1
                elif cells[asked, row] > thresholds[node]:
                    first = last
                waiting[depth] = first
                depth += 1
