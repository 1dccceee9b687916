"""The compiled loops of the Kohonen map."""

import numpy as np

from workbench.core.compiling import kernel

_VECTOR_SUMS = {"reassoc", "contract"}
# A tile of scores stays in the fastest cache, and is too small for BLAS to start threads of its own.
_ROWS, _CELLS = 128, 64
_SINGLE_ROUNDING = 2.0**-23


@kernel("f8(f8[:, ::1], i8, f8[:, ::1], i8)", fastmath=_VECTOR_SUMS)
def _squared_gap(points: np.ndarray, row: int, weights: np.ndarray, cell: int) -> float:
    total = 0.0
    for term in range(points.shape[1]):
        gap = points[row, term] - weights[cell, term]
        total += gap * gap
    return total


@kernel("UniTuple(i8, 2)(f8[:, ::1], i8, f8[:, ::1])")
def _nearest_two(points: np.ndarray, row: int, weights: np.ndarray) -> tuple[int, int]:
    winner, runner_up, least, next_least = 0, 0, np.inf, np.inf
    for cell in range(len(weights)):
        gap = _squared_gap(points, row, weights, cell)
        if gap < least:
            winner, runner_up, least, next_least = cell, winner, gap, least
        elif gap < next_least:
            runner_up, next_least = cell, gap
    return winner, runner_up


@kernel("void(f8[:, ::1], i8[::1], f8[:, ::1], f8[:, ::1], f8[::1], f8[::1])")
def learn_rows(
    points: np.ndarray, rows: np.ndarray, weights: np.ndarray, places: np.ndarray, rates: np.ndarray, radii: np.ndarray
) -> None:
    """Kohonen's rule: each row in turn pulls its winner towards itself, and the cells around the winner less."""
    for at, row in enumerate(rows):
        winner = _nearest_two(points, row, weights)[0]
        for cell in range(len(weights)):
            apart = (places[cell, 0] - places[winner, 0]) ** 2 + (places[cell, 1] - places[winner, 1]) ** 2
            pull = rates[at] * np.exp(-0.5 * apart / radii[at] ** 2)
            for term in range(points.shape[1]):
                weights[cell, term] += pull * (points[row, term] - weights[cell, term])


@kernel("void(f4[:, ::1], i8, f4[::1], f4[::1], i4[::1], i4[::1])")
def _keep_best_two(
    scores: np.ndarray, first_cell: int, least: np.ndarray, next_least: np.ndarray, best: np.ndarray, second: np.ndarray
) -> None:
    """Free of branches and with the rows innermost, so that it runs in vector registers."""
    for at in range(len(scores)):
        cell = np.int32(first_cell + at)
        for row in range(scores.shape[1]):
            score, low, next_low, leader, follower = (
                scores[at, row],
                least[row],
                next_least[row],
                best[row],
                second[row],
            )
            follower = cell if score < next_low else follower
            next_low = score if score < next_low else next_low
            second[row] = leader if score < low else follower
            next_least[row] = low if score < low else next_low
            best[row] = cell if score < low else leader
            least[row] = score if score < low else low


@kernel("void(f8[:, ::1], f8[:, ::1], f4[:, ::1], f8, i4[::1], i4[::1], f8[::1], f8[:, ::1])")
def match_rows(
    points: np.ndarray,
    weights: np.ndarray,
    scorers: np.ndarray,
    shrink: float,
    winners: np.ndarray,
    runners_up: np.ndarray,
    distances: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Finds each row's two nearest cells, and adds the row, with a 1 after it, to its winner's `totals`.

    `scorers` are (−2w, |w|²) of the weights × `shrink`, so one single-precision product ranks the cells for many rows.
    Where its rounding could have changed a winner, the search is made again in full precision.
    """
    terms = points.shape[1]
    block, scores = np.ones((terms + 1, _ROWS), np.float32), np.empty((_CELLS, _ROWS), np.float32)
    least, next_least = np.empty(_ROWS, np.float32), np.empty(_ROWS, np.float32)
    best, second = np.empty(_ROWS, np.int32), np.empty(_ROWS, np.int32)
    for start in range(0, len(points), _ROWS):
        count = min(_ROWS, len(points) - start)
        for at in range(count):
            least[at], next_least[at], best[at], second[at] = np.inf, np.inf, 0, 0
            for term in range(terms):
                block[term, at] = points[start + at, term] * shrink
        for cell in range(0, len(weights), _CELLS):
            tile = scores[: min(_CELLS, len(weights) - cell)]
            np.dot(scorers[cell : cell + _CELLS], block, tile)
            _keep_best_two(tile, cell, least, next_least, best, second)
        for at in range(count):
            row, winner, runner_up = start + at, np.int64(best[at]), np.int64(second[at])
            gap = _squared_gap(points, row, weights, winner)
            # The row and any rival lie within these lengths of the origin, which bounds the products' size.
            size = 3 * (scorers[winner, terms] + 2 * gap * shrink * shrink) + 1e-30
            if not next_least[at] - least[at] > (terms + 4) * _SINGLE_ROUNDING * size:
                winner, runner_up = _nearest_two(points, row, weights)
                gap = _squared_gap(points, row, weights, winner)
            winners[row], runners_up[row], distances[row] = winner, runner_up, np.sqrt(gap)
            totals[winner, terms] += 1
            for term in range(terms):
                totals[winner, term] += points[row, term]
