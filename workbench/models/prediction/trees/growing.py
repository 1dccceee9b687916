"""Grows a tree a level at a time, asking at each node the question that tells most about the target."""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from msgspec import structs

from workbench.core.parallel import each_of
from workbench.core.progress import report_progress
from workbench.core.table import Column, Kind
from workbench.models.prediction.trees.nodes import GAP, OTHER, SHIFT, Nodes

Split = Literal["gain-ratio", "gain"]
MOST_RECORDED, KEYS_FOR_THREADS, NEARLY = 200, 100_000, 1e-9


class Recipe(NamedTuple):
    """C4.5's by default. Without pruning, growth has none of its cautions either, and goes on as ID3's does."""

    split: Split = "gain-ratio"
    prune: bool = True
    depth: int | None = None
    least_rows: int | None = None
    confidence: float = 0.25


class Contest(NamedTuple):
    """How each input did: inputs × nodes, or one node's. One that cannot part the rows has a `gain` of NaN.

    The `charge` is taken off the gain, for having had many cuts or branches to pick from.
    """

    gain: np.ndarray
    charge: np.ndarray
    information: np.ndarray
    thresholds: np.ndarray

    @property
    def ratio(self) -> np.ndarray:
        return np.asarray((self.gain - self.charge) / np.where(self.information > 0, self.information, np.nan))


class Grown(NamedTuple):
    """`contests` are those of the first nodes that were examined."""

    nodes: Nodes
    contests: dict[int, Contest]


def grow(cells: np.ndarray, kinds: Sequence[Kind], target: Column, recipe: Recipe) -> Grown:
    """`cells` are inputs × rows: numbers, days, or categories numbered from 0 with none left out. NaN is a gap."""
    return _Grower(cells, kinds, target, recipe).grow()


class _Grower:
    def __init__(self, cells: np.ndarray, kinds: Sequence[Kind], target: Column, recipe: Recipe) -> None:
        self.cells, self.recipe, self.classes = cells, recipe, len(target.labels)
        self.is_category, self.is_date = (np.array(kinds) == kind for kind in ("category", "date"))
        self.least = (
            min(recipe.least_rows or (1 if not recipe.prune else 2 if self.classes else 3), len(target)) - NEARLY
        )
        count = len(target)
        self.xlogx = np.arange(count + 2) * np.log2(np.arange(count + 2).clip(1))
        self.rows = np.column_stack([target.values, np.ones(count)])
        self.keys, self.spare = np.empty((2, *cells.shape), np.int64)
        self.starts = np.array([0, count])
        # Each input's different values, by rank.
        self.values = np.empty(cells.shape)
        self.counts = np.zeros(len(cells), int)
        self._for_each_input(self._sort)

    def grow(self) -> Grown:
        homes, parents, categories = np.zeros(len(self.rows), int), np.array([-1]), np.array([OTHER])
        levels: list[Nodes] = []
        contests: dict[int, Contest] = {}
        first, fates = 0, None
        while True:
            level, totals, centred = self._summed(homes, parents, categories)
            is_open = (level.impurities > 0) & (level.weights >= 2 * self.least) & (len(levels) != self.recipe.depth)
            levels.append(level)
            if not len(opened := np.flatnonzero(is_open)):
                break
            if fates is not None:
                self._deal(fates, np.bincount(homes, minlength=len(level)), is_open)
            report_progress(1 - min(1, self.starts[-1] / self.cells.shape[1]))
            contest, choices, cuts = self._contest(centred, totals[opened], level, opened)
            for at, node in enumerate(opened[: MOST_RECORDED - len(contests)].tolist()):
                contests[first + node] = Contest(*(figures[:, at].copy() for figures in contest))
            asks = self._winners(contest)
            if not len(at_splits := np.flatnonzero(asks >= 0)):
                break
            won = asks[at_splits], at_splits
            level.asks[opened], level.thresholds[opened[at_splits]] = asks, contest.thresholds[won]
            fates, homes, children, categories = self._route(*won, choices[won], cuts[won])
            parents, first = np.repeat(first + opened[at_splits], children), first + len(level)
        nodes = Nodes(*map(np.concatenate, zip(*map(structs.astuple, levels), strict=True)))
        is_empty = nodes.weights == 0
        nodes.answers[is_empty] = nodes.answers[nodes.parents[is_empty]]
        return Grown(nodes, contests)

    def _for_each_input(self, work: Callable[[int], None]) -> None:
        is_large = self.starts[-1] * len(self.cells) > KEYS_FOR_THREADS and self.starts[-1] > 2000
        each_of(len(self.cells), work, bool(is_large))

    def _sort(self, at: int) -> None:
        gaps = np.isnan(self.cells[at])
        # numpy sorts several times faster where there is no NaN.
        order = np.argsort(np.where(gaps, np.inf, self.cells[at]))
        known = self.cells[at][order[: len(order) - np.count_nonzero(gaps)]]
        ranks = np.full(len(order), GAP)
        ranks[: len(known)] = np.cumsum(np.diff(known, prepend=known[:1]) > 0)
        self.values[at][ranks[: len(known)]] = known
        self.keys[at], self.counts[at] = ranks << SHIFT | order, ranks[len(known) - 1] + 1 if len(known) else 0

    def _summed(
        self, homes: np.ndarray, parents: np.ndarray, categories: np.ndarray
    ) -> tuple[Nodes, np.ndarray, np.ndarray]:
        """A level of leaves, their totals, and the rows. Numbers are centred in each node, to keep their digits."""
        (targets, weights), count, rows = self.rows.T, len(parents), self.rows
        totals: np.ndarray
        if self.classes:
            cells = homes * self.classes + targets.astype(int)
            totals = np.bincount(cells, weights, count * self.classes).reshape(count, -1)
            sizes = totals.sum(axis=1)
            answers = totals / np.where(sizes, sizes, 1)[:, None]
            impurities = 0.0 - (answers * np.log2(np.where(answers, answers, 1))).sum(axis=1)
        else:
            sizes, any_one = np.bincount(homes, weights, count), np.zeros(count)
            any_one[homes] = targets
            shifted, divisors = targets - any_one[homes], np.where(sizes, sizes, 1)
            means = np.bincount(homes, weights * shifted, count) / divisors
            rows = np.column_stack([shifted - means[homes], weights])
            impurities = np.bincount(homes, weights * rows[:, 0] ** 2, count) / divisors
            answers, totals = (any_one + means)[:, None], np.zeros((count, 1))
        unasked = np.full(count, -1), np.full(count, np.nan)
        return Nodes(parents, categories, sizes, answers, impurities, *unasked), totals, rows

    def _contest(
        self, rows: np.ndarray, totals: np.ndarray, level: Nodes, opened: np.ndarray
    ) -> tuple[Contest, np.ndarray, np.ndarray]:
        from workbench.models.prediction.trees.measuring_kernels import measure

        weights, found = level.weights[opened], np.zeros((len(self.cells), 4, len(opened)))
        least = beside_cut = np.full(len(opened), self.least)
        if self.recipe.prune:
            beside_cut = np.maximum(least, np.minimum(0.1 * weights / (self.classes or 2), 25) - NEARLY)
        if self.classes and (rows[:, 1] == 1).all():
            rows, counts = rows.astype(np.int8), (totals, weights, least, beside_cut)
            totals, weights, least, beside_cut = (np.ceil(each).astype(np.int64) for each in counts)

        def measure_input(at: int) -> None:
            is_category = self.is_category[at]
            own = least if is_category else beside_cut
            measure(self.keys[at], self.starts, rows, totals, weights, own, is_category, self.xlogx, found[at])

        self._for_each_input(measure_input)
        gain, information, choices, cuts = found.transpose(1, 0, 2)
        many, is_category = choices.clip(1), self.is_category[:, None]
        if self.classes:
            charge = np.where(is_category, 0, np.log2(many))
        else:
            charge = np.where(is_category, 2 * (many - 2).clip(0), np.log(many)) * level.impurities[opened]
        gain, cuts = np.where(choices, gain, np.nan), cuts.astype(int)
        contest = Contest(gain, charge * self.recipe.prune / weights, information, self._thresholds(cuts))
        return contest, choices.astype(int), cuts

    def _thresholds(self, cuts: np.ndarray) -> np.ndarray:
        """A round number near the middle of each cut, so that a rule means exactly what it says."""
        inputs, nodes = np.nonzero(cuts)
        places = self.starts[nodes] + cuts[inputs, nodes]
        low, high = (self.values[inputs, self.keys[inputs, places - back] >> SHIFT] for back in (1, 0))
        digits = -np.floor(np.log10((high - low).clip(1e-300) / 2) + NEARLY)
        scale, middle = 10 ** np.abs(digits), (low + high) / 2
        middle = np.where(digits > 0, np.round(middle * scale) / scale, np.round(middle / scale) * scale)
        middle = np.where(self.is_date[inputs] & (np.floor(middle) >= low), np.floor(middle), middle)
        thresholds = np.full(cuts.shape, np.nan)
        thresholds[inputs, nodes] = np.where((low <= middle) & (middle < high), middle, low)
        return thresholds

    def _winners(self, contest: Contest) -> np.ndarray:
        """The input that each node asks about, or −1. No gain is enough, since two inputs may tell only together."""
        scores = gain = contest.gain - contest.charge
        may_win = gain > (-NEARLY if self.classes else -np.inf)
        if self.classes and self.recipe.split == "gain-ratio":
            # A lopsided split has a high ratio for little gain, so only those of at least average gain compete.
            counted = may_win & ~(self.is_category & (self.counts >= max(10, 0.3 * self.cells.shape[1])))[:, None]
            average = np.where(counted, gain, 0).sum(axis=0) / counted.sum(axis=0).clip(1)
            scores, may_win = contest.ratio, may_win & (gain >= average - 1e-3) & (contest.information > 0)
        scores = np.where(may_win, scores, -np.inf)
        best = scores.max(axis=0)
        return np.where(may_win.any(axis=0), (scores >= best - NEARLY * np.abs(best)).argmax(axis=0), -1)

    def _route(
        self, asks: np.ndarray, nodes: np.ndarray, choices: np.ndarray, cuts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Each row's fate, the child of each new row, each node's number of children, and their categories."""
        from workbench.models.prediction.trees.routing_kernels import route

        children = np.where(cuts, 2, choices + (choices < self.counts[asks]))
        splits = np.column_stack([nodes, asks, cuts, np.cumsum(children) - children])
        fates, ranks = np.zeros((len(self.rows), 3), np.int32), np.full((children.sum(), 2), OTHER)
        # Pieces of rows multiply at every gap, so a large table can afford only large ones.
        smallest, room, count = min(self.cells.shape[1] / 500_000, 0.3), 0, math.ceil(1.2 * self.starts[-1])
        while count > room:
            pieces, homes, room = np.empty((count, 2)), np.empty(count, int), count
            count = route(self.keys, self.starts, self.rows, splits, smallest, fates, pieces, homes, ranks)
        self.rows = pieces[:count]
        return fates, homes[:count], children, ranks[:, 0]

    def _deal(self, fates: np.ndarray, sizes: np.ndarray, is_open: np.ndarray) -> None:
        from workbench.models.prediction.trees.routing_kernels import deal

        starts, cursors = np.r_[0, np.cumsum(sizes[is_open])], np.full(len(sizes), -1)
        cursors[is_open] = starts[:-1]
        out = self.spare if self.spare.shape[1] >= starts[-1] else np.empty((len(self.cells), starts[-1]), np.int64)
        self._for_each_input(lambda at: deal(self.keys[at, : self.starts[-1]], fates, cursors.copy(), out[at]))
        self.keys, self.spare, self.starts = out, self.keys, starts
