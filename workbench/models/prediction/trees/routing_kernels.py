"""The compiled loops that send rows down a tree: as it grows, by the keys of `measuring_kernels`, and to answer."""

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.prediction.trees.nodes import GAP, PLACE, SHIFT

_GOLDEN = 0.6180339887498949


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
