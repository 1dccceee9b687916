"""Finds the nearest cell of every row."""

from typing import NamedTuple

import numpy as np

from workbench.core.parallel import CORES, in_parallel

# Rows are cut into the same pieces on any computer, so that their sums do not depend on the number of cores.
PRODUCTS_A_PIECE = 100_000_000


class Match(NamedTuple):
    """Each row's two nearest cells and its distance from the first. `totals` has each cell's sum of rows, and count."""

    winners: np.ndarray
    runners_up: np.ndarray
    distances: np.ndarray
    totals: np.ndarray


def match(points: np.ndarray, weights: np.ndarray) -> Match:
    from workbench.models.neural.som._kernels import match_rows

    # A copy, because the kernel cannot take the read-only arrays of a saved model.
    weights = weights.copy()
    shrink = 1 / (float(np.abs(weights).max()) or 1.0)
    scorers = np.column_stack([-2 * shrink * weights, np.square(shrink * weights).sum(axis=1)]).astype(np.float32)
    found = np.empty(len(points), np.int32), np.empty(len(points), np.int32), np.empty(len(points))
    size = max(256, PRODUCTS_A_PIECE // scorers.size)

    def match_piece(start: int) -> np.ndarray:
        piece, totals = slice(start, start + size), np.zeros(scorers.shape)
        match_rows(points[piece], weights, scorers, shrink, *(array[piece] for array in found), totals)
        return totals

    starts = range(0, len(points), size)
    pieces = in_parallel(match_piece, starts, len(starts), threads=CORES if len(starts) > 1 else 0)
    return Match(*found, sum(pieces, np.zeros(scorers.shape)))
