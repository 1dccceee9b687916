"""Lloyd's k-means algorithm, as a state and the steps that advance it, from k-means++ starts."""

import math
import sys

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from workbench.core.parallel import each_of
from workbench.core.progress import report_progress

MOST_STEPS = 601
# A run has settled when no more than one row in this many changes group. On a smaller table, that means none.
SETTLED_ONE_IN = 2000
THREADS_FROM_CELLS, CELLS_A_PART = 50_000, 2_500_000


class Grouping(Struct, frozen=True):
    """Step 0 holds the starting centres, an odd step has assigned the rows, and an even one has moved the centres.

    `labels` are -1 at the start. `sums` and `sizes` are those of each group's rows, `before` holds the centres
    before they last moved, and `moved_by_hand` names the one that the user has put somewhere else since.
    """

    centres: np.ndarray
    before: np.ndarray
    labels: np.ndarray
    sums: np.ndarray
    sizes: np.ndarray
    step: int = 0
    changed: int = 0
    moved_by_hand: int | None = None
    settled: bool = False
    give_up_at: int = MOST_STEPS

    @property
    def finished(self) -> bool:
        return self.settled or self.step >= self.give_up_at


class Lloyd:
    settled_one_in = SETTLED_ONE_IN

    def __init__(self, points: np.ndarray, starts: np.ndarray) -> None:
        self.points = points
        self.starts = starts

    def start(self) -> Grouping:
        labels, sizes = np.full(len(self.points), -1, np.int32), np.zeros(len(self.starts), np.int64)
        return Grouping(self.starts, self.starts, labels, np.zeros_like(self.starts), sizes)

    def advance(self, state: Grouping, steps: int = sys.maxsize) -> Grouping:
        stop = state.step + steps
        drift, safe_until = np.zeros(len(self.starts)), np.zeros(len(self.points))
        while state.step < stop and not state.finished:
            report_progress()
            if state.step % 2:
                state = self._move(state)
                moves = np.linalg.norm(state.centres - state.before, axis=1)
                drift += moves + moves.max()
            else:
                state = self._assign(state, state.step + 1, drift, safe_until)
        return state

    def place(self, state: Grouping, group: int, position: np.ndarray) -> Grouping:
        """Puts a centre somewhere else. Rows that have just been assigned choose again, or the move would be lost."""
        centres = state.centres.copy()
        centres[group] = position
        give_up_at = state.step - state.step % 2 + MOST_STEPS
        state = replace(state, centres=centres, moved_by_hand=group, settled=False, give_up_at=give_up_at)
        return self._assign(state, state.step) if state.step % 2 else state

    def nearest(self) -> np.ndarray:
        """For each point, the nearest of the starting centres."""
        return self._assign(self.start(), 1).labels

    def inertia(self, state: Grouping) -> float:
        return float(self._squared_distances(state).sum())

    def _assign(self, state: Grouping, step: int, *bounds: np.ndarray) -> Grouping:
        from workbench.models.discovery.groups._kernels import assign_rows

        drift, safe_until = bounds or (np.zeros(len(self.starts)), np.zeros(len(self.points)))
        labels, size = state.labels.copy(), CELLS_A_PART // self.points.shape[1] + 1
        parts = len(labels) // size + 1
        gains, joined = np.zeros((parts, *state.sums.shape)), np.zeros((parts, len(drift)), np.int64)

        def assign(part: int) -> int:
            rows = slice(part * size, (part + 1) * size)
            own = safe_until[rows], labels[rows], gains[part], joined[part]
            return int(assign_rows(self.points[rows], state.centres, drift, *own))

        changed = sum(each_of(parts, assign))
        sums, sizes = state.sums + gains.sum(axis=0), state.sizes + joined.sum(axis=0)
        centres_are_means = state.moved_by_hand is None and state.sizes.all()
        settled = bool(changed <= len(labels) // self.settled_one_in and centres_are_means and sizes.all())
        return replace(state, step=step, labels=labels, sums=sums, sizes=sizes, changed=changed, settled=settled)

    def _move(self, state: Grouping) -> Grouping:
        centres = state.sums / np.maximum(state.sizes, 1)[:, None]
        moved = replace(state, step=state.step + 1, centres=centres, before=state.centres, moved_by_hand=None)
        if not state.sizes.all():
            # An emptied group starts again at the row that its own centre serves worst.
            distances = self._squared_distances(moved)
            for group in np.flatnonzero(state.sizes == 0):
                centres[group] = self.points[distances.argmax()]
                distances = np.minimum(distances, squared_distances(self.points, centres[[group]])[0])
        return moved

    def _squared_distances(self, state: Grouping) -> np.ndarray:
        from workbench.models.discovery.groups._kernels import squared_distances_to_own

        distances: np.ndarray = squared_distances_to_own(self.points, state.centres, state.labels)
        return distances


def squared_distances(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    from workbench.models.discovery.groups import _kernels

    distances: np.ndarray = _kernels.squared_distances(points, centres)
    return distances


def starting_centres(points: np.ndarray, groups: int, random: np.random.Generator) -> np.ndarray:
    """Greedy k-means++. There are fewer than `groups` if the points have no more different positions."""
    rows = [int(random.integers(len(points)))]
    nearest = squared_distances(points, points[rows])[0]
    while len(rows) < groups and (cumulative := np.cumsum(nearest))[-1] > 0:
        report_progress()
        candidates = np.searchsorted(cumulative, (1 - random.random(2 + int(math.log(groups)))) * cumulative[-1])
        distances = squared_distances(points, points[candidates])
        best = np.minimum(distances, nearest, out=distances).sum(axis=1).argmin()
        rows.append(int(candidates[best]))
        nearest = distances[best]
    return points[rows]


def best_run(points: np.ndarray, groups: int, restarts: int, seed: int) -> tuple[np.ndarray, Grouping]:
    """The starting centres and the final state of the restart with the least inertia."""

    def run(restart: int) -> tuple[float, np.ndarray, Grouping]:
        lloyd = Lloyd(points, starting_centres(points, groups, np.random.default_rng([seed, restart])))
        end = lloyd.advance(lloyd.start())
        return lloyd.inertia(end), lloyd.starts, end

    return min(each_of(restarts, run, points.size >= THREADS_FROM_CELLS), key=lambda outcome: outcome[0])[1:]
