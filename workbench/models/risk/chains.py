"""The mathematics of a Markov chain: its course, the spread around it, and where it ends up."""

from dataclasses import dataclass

import numpy as np

from workbench.core.progress import report_progress
from workbench.models.risk.families import special
from workbench.models.risk.fans import FAN

POINT = 0.01


@dataclass(frozen=True)
class LongRun:
    """The `traps` are the sets of states that are never left, and the other states are `passing`.

    From each passing state, `endings` has the chance of each trap, and `waits` the mean periods until one is reached.
    `shares` are long-run averages. If the `cycle` is above 1, the shares swing around them for ever.
    """

    traps: list[np.ndarray]
    passing: np.ndarray
    endings: np.ndarray
    waits: np.ndarray
    shares: np.ndarray
    cycle: int


def long_run(moves: np.ndarray, start: np.ndarray) -> LongRun:
    from scipy.sparse.csgraph import connected_components, shortest_path

    is_move = moves > 0
    count, groups = connected_components(is_move, connection="strong")
    is_left = np.bincount(groups, (is_move & (groups[:, None] != groups)).any(axis=1), count) > 0
    traps = sorted((np.flatnonzero(groups == group) for group in np.flatnonzero(~is_left)), key=min)
    passing = np.flatnonzero(is_left[groups])
    # I − P, without the subtraction that would lose a tiny chance of leaving.
    leaving = np.diag(np.diag(moves)) - moves
    leaving -= np.diag(leaving.sum(axis=1))
    exits = np.column_stack([moves[np.ix_(passing, trap)].sum(axis=1) for trap in traps] + [np.ones(len(passing))])
    solved = np.linalg.solve(leaving[np.ix_(passing, passing)], exits)
    endings, shares, lengths = solved[:, :-1].clip(0, 1), np.zeros(len(start)), []
    for trap, arriving in zip(traps, start[passing] @ endings, strict=True):
        inside = np.ix_(trap, trap)
        shares[trap] = (arriving + start[trap].sum()) * _stationary(moves[inside])
        depths = shortest_path(is_move[inside], unweighted=True, indices=0).astype(int)
        lengths.append(np.gcd.reduce((depths[:, None] + 1 - depths)[is_move[inside]]))
    return LongRun(traps, passing, endings, solved[:, -1], shares, _cycle(moves, start, traps, lengths))


def _stationary(moves: np.ndarray) -> np.ndarray:
    """Grassmann, Taksar and Heyman's elimination, which never subtracts and so stays exact when moves are rare."""
    left, shares = moves.copy(), np.ones(len(moves))
    for last in range(len(moves) - 1, 0, -1):
        report_progress()
        left[:last, last] /= left[last, :last].sum()
        left[:last, :last] += np.outer(left[:last, last], left[last, :last])
    for last in range(1, len(moves)):
        shares[last] = shares[:last] @ left[:last, last]
        shares[: last + 1] /= shares[: last + 1].sum()
    return shares


def _cycle(moves: np.ndarray, start: np.ndarray, traps: list[np.ndarray], lengths: list[int]) -> int:
    """After how many periods the shares repeat in the long run. A periodic chain that starts in balance stays so."""
    if max(lengths) == 1:
        return 1
    far = moves
    for _doubling in range(30):
        report_progress()
        far = far @ far
        far /= far.sum(axis=1, keepdims=True)
    later = course(moves, start @ far, max(lengths))[1:] - start @ far
    repeats = [1 + int((np.abs(later[:, trap]).max(axis=1) < 1e-9).argmax()) for trap in traps]
    return int(np.lcm.reduce(repeats))


def course(moves: np.ndarray, start: np.ndarray, periods: int) -> np.ndarray:
    """The shares at the start and after each period."""
    shares = [start]
    for _period in range(periods):
        report_progress()
        shares.append(shares[-1] @ moves)
    return np.array(shares)


def best_shift(moves: np.ndarray, shares: np.ndarray, gains: np.ndarray) -> tuple[int, int, int] | None:
    """The state whose row is most worth changing, its move to make rarer by a POINT, and that to make likelier.

    `shares` are the course, and `gains` what a member brings in each of its periods and states. Only moves that
    already happen are weighed.
    """
    ahead = np.array(gains[1:])
    for period in range(len(ahead) - 2, -1, -1):
        report_progress()
        ahead[period] += moves @ ahead[period + 1]
    slopes = shares[:-1].T @ ahead
    rarer, likelier = np.where(moves >= POINT, slopes, np.inf), np.where(moves > 0, slopes, -np.inf)
    state = int((rises := likelier.max(axis=1) - rarer.min(axis=1)).argmax())
    is_real = rises[state] > 1e-9 * np.abs(slopes).max()
    return (state, int(rarer[state].argmin()), int(likelier[state].argmax())) if is_real else None


def fan_of_one(shares: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The exact percentiles of one member's value, in each period."""
    order = np.argsort(values)
    below = np.cumsum(shares[:, order], axis=1)
    return np.array([values[order][(below >= share - 1e-12).argmax(axis=1)] for share in FAN])


def fans_of_many(moves: np.ndarray, counts: np.ndarray, values: np.ndarray, periods: int) -> np.ndarray:
    """Columns of `values` × percentiles × periods, for the total over members who move independently.

    The mean and the variance are exact, and the percentiles are those of a bell with them.
    """
    centre = values.mean(axis=0)
    moments, totals = np.hstack([values - centre, (values - centre) ** 2]), []
    for _period in range(periods + 1):
        report_progress()
        means, squares = np.hsplit(moments, 2)
        totals.append((counts @ (means + centre), np.sqrt((counts @ (squares - means**2)).clip(0))))
        moments = moves @ moments
    middles, deviations = np.array(totals).transpose(1, 0, 2)
    fans = middles + special().ndtri(FAN)[:, None, None] * deviations
    return np.asarray(
        fans.clip(counts.sum() * values.min(axis=0), counts.sum() * values.max(axis=0)).transpose(2, 0, 1)
    )
