"""Shadow prices, and how far limits and rates can move.

The amounts and the rows' totals make one list of levels, each between two bounds, with `system` · levels = 0.
At an ordinary corner one matrix inverse gives every range. At a degenerate or tied one the solver's prices are only
one choice among many, so each price and range is found by a programme of its own.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench.models.decision.planning.programme import Programme
from workbench.models.decision.planning.solving import (
    OPTIMAL,
    TOLERANCE,
    Search,
    is_near,
    least_of,
    run_together,
)

MOST_LEVELS_SEARCHED = 200


@dataclass(frozen=True)
class Margins:
    """In the user's units. `prices` are for one more, and `prices_down` for one fewer; NaN if there can be none.

    The ranges have a row for each limit or amount, with its two ends. They are NaN if not worked out.
    """

    prices: np.ndarray
    prices_down: np.ndarray
    limit_ranges: np.ndarray
    rate_ranges: np.ndarray
    reduced_costs: np.ndarray
    is_degenerate: bool
    has_ties: bool


def margins_of(programme: Programme, search: Search, amounts: np.ndarray, prices: np.ndarray) -> Margins:
    corner, count = _Corner(search, amounts), len(amounts)
    reduced, has_ties = corner.reduced(prices), corner.has_ties(prices)
    is_degenerate, down = corner.inverse is None, prices
    is_small = len(corner.levels) <= MOST_LEVELS_SEARCHED
    shifts, changes = np.full((len(prices), 2), np.nan), np.full((count, 2), np.nan)
    if not is_degenerate:
        shifts, changes = corner.ranges(prices)
    elif is_small:
        prices, down, shifts = corner.sided()
        changes = corner.cost_ranges()
    if has_ties and not is_degenerate and is_small:
        shifts = corner.limit_ranges(dict.fromkeys(range(len(prices)), prices))
    aim, rows = programme.aim_scale, programme.scales
    return Margins(
        prices * aim / rows + 0.0,
        down * aim / rows + 0.0,
        _moved(programme.limits, shifts * rows[:, None]),
        _moved(programme.rates, np.sort(changes * aim)),
        reduced[:count] * aim + 0.0,
        is_degenerate,
        has_ties,
    )


def _moved(figures: np.ndarray, changes: np.ndarray) -> np.ndarray:
    moved = figures[:, None] + changes
    return np.where(np.abs(moved) <= TOLERANCE * np.abs(figures[:, None]), 0, moved)


class _Corner:
    def __init__(self, search: Search, amounts: np.ndarray) -> None:
        from scipy.sparse import eye_array, hstack

        self._search, self._count = search, len(amounts)
        self.system = hstack([search.matrix, -eye_array(len(search.floors))], format="csc")
        self._cells = self.system.tocoo()
        self.levels = np.r_[amounts, search.matrix @ amounts]
        self.costs = np.r_[search.costs, np.zeros(len(search.floors))]
        self.lower, self.upper = np.r_[search.lower, search.floors], np.r_[search.upper, search.ceilings]
        sizes = np.r_[np.abs(amounts), abs(search.matrix) @ np.abs(amounts)]
        self.at_lower, self.at_upper = is_near(self.levels, self.lower, sizes), is_near(self.levels, self.upper, sizes)
        self.is_inside = ~(self.at_lower | self.at_upper)

    @cached_property
    def inverse(self) -> np.ndarray | None:
        """Of the basis, if the levels that are off their bounds make one."""
        if self.is_inside.sum() != self.system.shape[0]:
            return None
        # A row with slack only adds up the amounts, so just the rows that bind need inverting.
        uses, has_slack = self._search.matrix[:, self.is_inside[: self._count]], self.is_inside[self._count :]
        try:
            binding = np.linalg.inv(uses[~has_slack].toarray())
        except np.linalg.LinAlgError:
            return None
        inverse = np.zeros((len(has_slack),) * 2)
        inverse[:, ~has_slack] = np.vstack([binding, uses[has_slack] @ binding])
        inverse[np.arange(len(binding), len(inverse)), has_slack] = -1
        return inverse

    def reduced(self, prices: np.ndarray) -> np.ndarray:
        charged = self.system.T @ prices
        is_even = is_near(self.costs, charged, abs(self.system.T) @ np.abs(prices))
        return np.where(is_even | self.is_inside, 0, self.costs - charged)

    def has_ties(self, prices: np.ndarray) -> bool:
        """Whether another plan is just as good: some level can leave its bound at no cost."""
        away = (self.at_lower.astype(float) - self.at_upper) * (self.reduced(prices) == 0)
        if self.is_inside.sum() > self.system.shape[0]:
            return True
        return bool(away.any() and self._moves(prices, None).least(np.r_[-away, 0]) < -1e-7)

    def ranges(self, prices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The textbook's ratio tests, for the limits and for the costs."""
        assert self.inverse is not None
        inside, outside = np.flatnonzero(self.is_inside), np.flatnonzero(~self.is_inside)
        room = (self.lower - self.levels)[inside], (self.upper - self.levels)[inside]
        low, high = (bound - self.reduced(prices) for bound in self._allowed_reduced())
        changes, amounts = np.column_stack([low, high])[: self._count], inside[inside < self._count]
        slopes = self.system[:, outside].T @ -self.inverse[: len(amounts)].T
        changes[amounts] = _reaches(slopes, low[outside], high[outside])
        return _reaches(self.inverse, *room), changes

    def sided(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The prices for one more, or failing that one fewer; those for one fewer; and the ranges of the first."""
        search, count = self._prices(None), self.system.shape[0]
        found = run_together([replace(search, costs=s * unit) for s in (-1, 1) for unit in np.eye(count, count + 1)])
        more, fewer = (
            {row: own.x[:-1] for row, own in enumerate(side) if own.status == OPTIMAL}
            for side in (found[:count], found[count:])
        )
        first, down = (
            [own[row][row] if row in own else np.nan for row in range(count)] for own in (fewer | more, fewer)
        )
        return np.array(first), np.array(down), self.limit_ranges(fewer | more)

    def limit_ranges(self, prices: dict[int, np.ndarray]) -> np.ndarray:
        """Of the rows that are given prices, and NaN for the rest."""
        ranges = np.full((self.system.shape[0], 2), np.nan)
        searches = [self._moves(own, row) for row, own in prices.items()]
        ranges[list(prices)] = _extents(searches, np.ones((len(searches), 2), bool))
        return ranges

    def cost_ranges(self) -> np.ndarray:
        """An amount that is as low as it can be stays so however dear it gets, and one at its top however cheap."""
        may_end = ~np.column_stack([self.at_upper, self.at_lower])[: self._count]
        return _extents([self._prices(at) for at in range(self._count)], may_end)

    def _allowed_reduced(self) -> tuple[np.ndarray, np.ndarray]:
        return np.where(self.at_upper, -np.inf, 0), np.where(self.at_lower, np.inf, 0)

    def _moves(self, prices: np.ndarray, row: int | None) -> Search:
        """The changes of the levels that keep these prices right, and last the shift of that row's limit."""
        is_free, zeros = self.reduced(prices) == 0, np.zeros(self.system.shape[0])
        lower = np.where(is_free & ~self.at_lower, self.lower - self.levels, 0)
        upper = np.where(is_free & ~self.at_upper, self.upper - self.levels, 0)
        return self._extended(self._cells, row, zeros, zeros, lower, upper)

    def _prices(self, at: int | None) -> Search:
        """The prices under which this plan is best, and last the change of that amount's cost."""
        (low, high), endless = self._allowed_reduced(), np.full(self.system.shape[0], np.inf)
        return self._extended(self._cells.T, at, self.costs - high, self.costs - low, -endless, endless)

    def _extended(self, matrix: Any, row: int | None, *bounds: np.ndarray) -> Search:
        from scipy.sparse import coo_array

        (floors, ceilings, lower, upper), (height, width) = bounds, matrix.shape
        cells = np.append(matrix.data, -float(row is not None))
        matrix = coo_array(
            (cells, (np.append(matrix.row, row or 0), np.append(matrix.col, width))), (height, width + 1)
        )
        lower, upper, zeros = np.r_[lower, -np.inf], np.r_[upper, np.inf], np.zeros(matrix.shape[1])
        return Search(zeros, matrix, floors, ceilings, lower, upper, zeros, self._search.deadline)


def _extents(searches: list[Search], may_end: np.ndarray) -> np.ndarray:
    """The least and the most of each one's last amount. Only the sides that `may_end` are searched."""
    ends, signs, wanted = np.full(may_end.shape, -np.inf), (1, -1), np.argwhere(may_end).tolist()
    aimed = [replace(searches[at], costs=np.append(searches[at].costs[:-1], signs[side])) for at, side in wanted]
    ends[may_end] = list(map(least_of, run_together(aimed)))
    return np.asarray(ends * signs)


def _reaches(rates: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """For each column of `rates`, the steps for which step × it stays from `low` to `high`."""
    sizes, found = np.abs(rates), np.tile([-np.inf, np.inf], (rates.shape[1], 1))
    rows, columns = np.nonzero(sizes > 1e-12 * sizes.max(axis=0, initial=0))
    ends = low[rows] / (moving := rates[rows, columns]), high[rows] / moving
    np.maximum.at(found[:, 0], columns, np.minimum(*ends))
    np.minimum.at(found[:, 1], columns, np.maximum(*ends))
    return found.clip([-np.inf, 0], [0, np.inf])
