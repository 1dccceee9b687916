"""The best plan, with what can honestly be said about its margins."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.models.decision.planning.failures import failure_of
from workbench.models.decision.planning.margins import Margins, margins_of
from workbench.models.decision.planning.programme import Programme
from workbench.models.decision.planning.solving import OPTIMAL, OUT_OF_TIME, Search, is_near

MOST_RESOLVED, MOST_NODES = 20, 200


@dataclass(frozen=True)
class Solution:
    """A plan in whole numbers has no `margins`. It has `gains`: the change in the aim if a limit is eased by one.

    `relaxed` is the aim if fractions were allowed. `bound` is the best that might be, if time ran out.
    """

    programme: Programme
    amounts: np.ndarray
    margins: Margins | None = None
    gains: np.ndarray | None = None
    relaxed: float | None = None
    bound: float | None = None

    @property
    def objective(self) -> float:
        return float(self.programme.rates @ self.amounts) + 0.0

    @cached_property
    def used(self) -> np.ndarray:
        used, limits = self.programme.uses @ self.amounts, self.programme.limits
        return np.where(is_near(used, limits, np.abs(self.programme.uses) @ np.abs(self.amounts)), limits, used)

    @property
    def slacks(self) -> np.ndarray:
        """Negative where the solver's tolerance has let the plan pass a limit."""
        return np.asarray(np.minimum(self.programme.ceilings - self.used, self.used - self.programme.floors))

    @property
    def easing(self) -> np.ndarray:
        return np.where(self.programme.relations == "at_least", -1.0, 1.0)


def solve(programme: Programme, seconds: float) -> Solution:
    search = Search.of(programme, seconds)
    if not programme.is_whole.any():
        found, prices = search.run_with_prices()
        if found.status != OPTIMAL:
            raise failure_of(programme, search)
        return Solution(programme, amounts := search.amounts(found), margins_of(programme, search, amounts, prices))
    found = search.run()
    if found.status not in (OPTIMAL, OUT_OF_TIME) or found.x is None:
        raise failure_of(programme, search)
    solution, scale = Solution(programme, search.amounts(found)), programme.aim_scale
    if found.status == OUT_OF_TIME:
        return replace(solution, bound=scale * found.mip_dual_bound)
    relaxed = scale * replace(search.relaxed, lower=programme.lower, upper=programme.upper).least(search.costs)
    is_quick = len(programme.limits) <= MOST_RESOLVED and (found.mip_node_count or 0) <= MOST_NODES
    gains = np.array([_gain(solution, search, row) for row in range(len(programme.limits))]) if is_quick else None
    return replace(solution, gains=gains, relaxed=relaxed if np.isfinite(relaxed) else None)


def _gain(solution: Solution, search: Search, row: int) -> float:
    programme = solution.programme
    shift = (np.arange(len(programme.limits)) == row) * solution.easing / programme.scales
    found = replace(search, floors=search.floors + shift, ceilings=search.ceilings + shift).run()
    if found.status != OPTIMAL:
        return np.nan
    moved = search.amounts(found)
    gain = float(programme.rates @ moved - solution.objective)
    return 0.0 if abs(gain) <= 1e-7 * np.abs(programme.rates) @ np.abs(moved * ~programme.is_whole) else gain
