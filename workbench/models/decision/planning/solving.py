"""A programme in the form that scipy's HiGHS solves."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.progress import report_progress
from workbench.models.decision.planning.programme import Programme

OPTIMAL, OUT_OF_TIME, IMPOSSIBLE = 0, 1, 2
TOLERANCE = 1e-9
_REACH = 1e6


@dataclass(frozen=True)
class Search:
    """For the least `costs` · x, with `matrix` · x from `floors` to `ceilings` and x from `lower` to `upper`."""

    costs: np.ndarray
    matrix: Any
    floors: np.ndarray
    ceilings: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    is_whole: np.ndarray
    deadline: float

    @classmethod
    def of(cls, programme: Programme, seconds: float) -> "Search":
        from scipy.sparse import csr_array

        scales, is_whole = programme.scales, programme.is_whole
        return cls(
            programme.rates / programme.aim_scale,
            csr_array(programme.uses / scales[:, None]),
            programme.floors / scales,
            programme.ceilings / scales,
            np.where(is_whole, np.ceil(programme.lower), programme.lower),
            np.where(is_whole, np.floor(programme.upper), programme.upper),
            is_whole,
            time.monotonic() + seconds,
        )

    @property
    def relaxed(self) -> "Search":
        return replace(self, is_whole=np.zeros_like(self.is_whole))

    @property
    def aimless(self) -> "Search":
        return replace(self, costs=np.zeros_like(self.costs))

    @property
    def seconds_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0)

    def run(self) -> Any:
        from scipy.optimize import milp

        report_progress()
        # By default the solver stops within 0.01% of the best, and calls that optimal.
        options = {"time_limit": self.seconds_left, "mip_rel_gap": 0}
        limits = self.matrix, self.floors, self.ceilings
        bounds = self.lower, self.upper
        with silenced() if self.is_whole.any() else nullcontext():
            return milp(self.costs, integrality=self.is_whole, bounds=bounds, constraints=limits, options=options)

    def run_with_prices(self) -> tuple[Any, np.ndarray]:
        """For amounts that need not be whole. The prices are those of the rows."""
        from scipy.optimize import linprog

        is_equal = self.floors == self.ceilings
        signs = np.where(np.isfinite(self.ceilings), 1.0, -1.0)
        matrix = (self.matrix * signs[:, None]).tocsr()
        limits = np.where(signs > 0, self.ceilings, -self.floors)
        rows = matrix[~is_equal], limits[~is_equal], matrix[is_equal], limits[is_equal]
        bounds = np.column_stack([self.lower, self.upper])
        found = linprog(self.costs, *rows, bounds, options={"time_limit": self.seconds_left})
        prices = np.zeros(len(signs))
        if found.status == OPTIMAL:
            prices[is_equal], prices[~is_equal] = found.eqlin.marginals, found.ineqlin.marginals
        return found, prices * signs

    def least(self, costs: np.ndarray) -> float:
        return least_of(replace(self, costs=costs).run())

    def amounts(self, found: Any) -> np.ndarray:
        return np.asarray(np.where(self.is_whole, found.x.round(), found.x).clip(self.lower, self.upper) + 0.0)


def run_together(searches: Sequence[Search]) -> list[Any]:
    """Small searches that each cost one amount, as one: the solver takes far longer to start than to solve them.

    One without end would spoil the rest, so each is held within a reach, and run again alone if it gets there.
    """
    from scipy.optimize import OptimizeResult
    from scipy.sparse import block_diag

    if not searches:
        return []
    costs, floors, ceilings, lower, upper, is_whole = (
        np.concatenate([getattr(search, part) for search in searches])
        for part in ("costs", "floors", "ceilings", "lower", "upper", "is_whole")
    )
    lower, upper = np.where(costs > 0, lower.clip(-_REACH), lower), np.where(costs < 0, upper.clip(max=_REACH), upper)
    matrix = block_diag([search.matrix for search in searches], "csc")
    whole = Search(costs, matrix, floors, ceilings, lower, upper, is_whole, searches[0].deadline).run()
    if whole.status != OPTIMAL:
        return [search.run() for search in searches]
    parts = np.split(whole.x, np.cumsum([len(search.costs) for search in searches[:-1]], dtype=int))
    return [
        OptimizeResult(status=OPTIMAL, x=x, fun=cost) if (cost := search.costs @ x) > -_REACH / 2 else search.run()
        for search, x in zip(searches, parts, strict=True)
    ]


def least_of(found: Any) -> float:
    """Of a search that is known to be possible: −∞ if it has no end, and NaN if time ran out."""
    return float(found.fun) if found.status == OPTIMAL else np.nan if found.status == OUT_OF_TIME else -np.inf


def is_near(values: np.ndarray, bounds: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`sizes` are those of the terms that were added up to give the values."""
    return np.asarray(np.abs(values - bounds) <= TOLERANCE * sizes + 1e-13)


@contextmanager
def silenced() -> Iterator[None]:
    """HiGHS prints a stray line for some mixed plans, whatever its options, and that would spoil JSON output."""
    with ExitStack() as undo:
        with suppress(OSError):  # A window may have been started without any standard output.
            undo.callback(os.close, kept := os.dup(1))
            undo.callback(os.dup2, kept, 1)
            os.dup2(undo.enter_context(Path(os.devnull).open("wb")).fileno(), 1)
        yield
