"""Gorban and Zinovyev's elastic map: rows pull on their nearest nodes, and the grid resists stretching and bending."""

from typing import Any, NamedTuple

import numpy as np

from workbench.core.parallel import in_blocks
from workbench.core.progress import report_progress
from workbench.models.discovery.groups.plane import principal_components

STAGES, STEPS_A_STAGE = 8, 5
STEPS = STAGES * STEPS_A_STAGE
# The moduli of a sheet of unit size, so that a finer grid is no softer. Softness 0 keeps the first throughout.
FIRST_STRETCHING, FIRST_BENDING, RIGID = 2e-3, 1e-2, 1e2


class Bend(NamedTuple):
    """`nodes` is across × up × terms."""

    step: int
    nodes: np.ndarray

    @property
    def finished(self) -> bool:
        return self.step == STEPS


def nearest_nodes(points: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's node, and its squared distance from it."""
    from workbench.models.discovery.projections._kernels import find_nearest

    by_term = nodes.reshape(-1, nodes.shape[-1]).T.copy()
    nearest, squares = np.empty(len(points), np.int64), np.empty(len(points))
    in_blocks(len(points), points.shape[1], lambda at: find_nearest(points[at], by_term, nearest[at], squares[at]))
    return nearest, squares


class Bending:
    """`points` have NaN for gaps. `softness` runs from 0, a plane, to 10."""

    def __init__(self, points: np.ndarray, shape: tuple[int, int], softness: float) -> None:
        self.points, self.shape, self.softness = points, shape, softness
        is_known = ~np.isnan(points)
        self._filled = np.where(is_known, points, 0)
        self._gapped = {at: is_known[:, at] for at in np.flatnonzero(~is_known.all(axis=0)).tolist()}
        self.centre = self._filled.sum(axis=0) / np.maximum(is_known.sum(axis=0), 1)
        variances, directions = principal_components(np.where(is_known, points, self.centre))
        self.spreads = np.sqrt(np.r_[variances, 0, 0][:3])
        self.directions = np.r_[directions[:3], np.zeros((2, points.shape[1]))][:3]
        self._stretching, self._bending = _penalties(*shape)

    def start(self) -> Bend:
        """Flat, in the plane of the first two principal components."""
        places = np.stack(np.meshgrid(*(np.linspace(-2, 2, count) for count in self.shape), indexing="ij"), axis=-1)
        return Bend(0, self.centre + places * self.spreads[:2] @ self.directions[:2])

    def advance(self, state: Bend, steps: int) -> Bend:
        for step in range(state.step, min(state.step + steps, STEPS)):
            report_progress(step / STEPS)
            state = Bend(step + 1, self._relaxed(state.nodes, *self.moduli(step)))
        return state

    def moduli(self, step: int) -> tuple[float, float]:
        """λ and μ, which fall from one stage to the next."""
        done = step // STEPS_A_STAGE / (STAGES - 1)
        last = 10 ** (-1 - 0.65 * self.softness) if self.softness else RIGID
        bending = max(FIRST_BENDING, last) ** (1 - done) * last**done
        return FIRST_STRETCHING * 10 ** (-0.15 * self.softness * done), bending

    def energy(self, nodes: np.ndarray, stretching: float, bending: float) -> float:
        flat = nodes.reshape(-1, nodes.shape[-1])
        elastic = np.sum(flat * ((stretching * self._stretching + bending * self._bending) @ flat))
        return float(nearest_nodes(self.points, nodes)[1].mean() + elastic)

    def _relaxed(self, nodes: np.ndarray, stretching: float, bending: float) -> np.ndarray:
        """The nodes of least energy while each row keeps its node. A term with gaps has its own pulls."""
        from scipy.linalg import solveh_banded
        from scipy.sparse import csc_array

        nearest, rows = nearest_nodes(self.points, nodes)[0], len(self.points)
        count, width = self.shape[0] * self.shape[1], 2 * self.shape[1]
        owning = csc_array((np.full(rows, 1 / rows), nearest, np.arange(rows + 1)), (count, rows))
        elastic = (stretching * self._stretching + bending * self._bending).tocoo()
        bands, is_lower = np.zeros((width + 1, count)), elastic.row >= elastic.col
        bands[(elastic.row - elastic.col)[is_lower], elastic.col[is_lower]] = elastic.data[is_lower]

        def solved(pulls: np.ndarray, totals: np.ndarray) -> Any:
            # The trace of a pull holds a term that none of these rows has.
            return solveh_banded(np.r_[bands[:1] + pulls + 1e-9 * (not pulls.any()), bands[1:]], totals, lower=True)

        totals = owning @ self._filled
        moved = solved(owning @ np.ones(rows), totals)
        for term, is_known in self._gapped.items():
            moved[:, term] = solved(owning @ is_known, totals[:, term])
        return np.ascontiguousarray(moved).reshape(nodes.shape)


def _penalties(across: int, up: int) -> tuple[Any, Any]:
    """The quadratic forms of the edges' lengths, and of the second differences.

    A saddle is straight along every line of the grid, so each cell's twist counts too, or no map would be a plane.
    """
    from scipy.sparse import csr_array, kron

    def squared(*orders: int) -> Any:
        one, other = (np.diff(np.eye(n), order, axis=0) for n, order in zip((across, up), orders, strict=True))
        differences = kron(csr_array(one), csr_array(other), format="csr")
        return differences.T @ differences

    return squared(1, 0) + squared(0, 1), (squared(2, 0) + squared(0, 2) + 2 * squared(1, 1)) * across * up
