"""Customers' dated purchases, and the runs of items that many of them bought one after another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.progress import report_progress
from workbench.models.discovery.baskets.evidence import LEAST_LIFT, REDUNDANT, TELLING, UNPROVEN, beats_chance
from workbench.models.discovery.baskets.itemsets import TooMany, spans

Run = tuple[int, ...]


class Sequel(NamedTuple):
    """So many `buyers` bought the `run`, of the `before` who bought all but its last item, which came after `wait`.

    That item makes up `hits` of the `tries` purchases that follow the rest in time.
    """

    run: Run
    buyers: int
    before: int
    wait: float
    hits: int
    tries: int


class Histories:
    """The purchases by customer and time. One follows another if it is later, by no more than the `gap`."""

    def __init__(self, customers: np.ndarray, times: np.ndarray, items: np.ndarray, gap: float | None) -> None:
        order = np.lexsort((items, times, customers))
        is_new = np.r_[True, np.any([np.diff(column[order]) != 0 for column in (customers, times, items)], axis=0)]
        self.customers, self.times, self.items = (column[order[is_new]] for column in (customers, times, items))
        self.total, self.kinds = int(customers.max()) + 1, int(items.max()) + 1
        moments, ticks = np.unique(self.times, return_inverse=True)
        # A gap that is exactly the longest counts, whichever way the subtraction would round.
        latest = moments + (np.inf if gap is None else gap + 4 * np.spacing(np.abs(moments) + gap))
        bases = self.customers.astype(np.int64) * len(moments)
        self._next = np.searchsorted(bases + ticks, bases + ticks, "right")
        self._reach = np.searchsorted(bases + ticks, bases + np.searchsorted(moments, latest, "right")[ticks])

    def after(self, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The purchases that follow any of these, and the last of these before each."""
        starts, stops = (
            self._next[ends],
            np.minimum(self._reach[ends], np.append(self._next[ends[1:]], len(self.items))),
        )
        return spans(starts, stops), np.repeat(ends, stops - starts)

    def buyers(self, run: Sequence[int]) -> np.ndarray:
        """Whether each customer bought the run. One more, at the end, stands for nobody."""
        ends, found = np.flatnonzero(self.items == run[0]), np.zeros(self.total + 1, bool)
        for item in run[1:]:
            following = self.after(ends)[0]
            ends = following[self.items[following] == item]
        found[self.customers[ends]] = True
        return found

    def sequels(self, least: int, longest: int, most: int) -> list[Sequel]:
        """Every run of two or more that `least` customers bought. It gives up past `most`."""
        if longest > 2:
            # If the pairs alone are too many, that shows long before the search has followed each of them up.
            self.sequels(least, 2, most)
        found = list[Sequel]()
        waiting: list[tuple[Run, int, np.ndarray]] = [
            ((item,), count, ends) for item, count, ends in self._by_item(np.arange(len(self.items)), least)
        ]
        while waiting:
            report_progress()
            run, before, ends = waiting.pop()
            following, earlier = self.after(ends)
            waits = self.times[following] - self.times[earlier]
            for item, count, own in self._by_item(following, least):
                ordered = np.sort(waits[own])
                median = (ordered[len(own) // 2] + ordered[(len(own) - 1) // 2]) / 2
                found.append(Sequel((*run, item), count, before, float(median), len(own), len(following)))
                if len(run) + 1 < longest:
                    waiting.append(((*run, item), count, following[own]))
            if len(found) > most:
                raise TooMany
        return found

    def judge(self, sequels: Sequence[Sequel]) -> tuple[np.ndarray, np.ndarray]:
        """The lift and the worth of each. A run must beat each that lacks one of its conditions."""
        anything = self.items[self.after(np.arange(len(self.items)))[0]]
        usual = np.bincount(anything, minlength=self.kinds).tolist()
        rates: dict[Run, tuple[int, int]] = {(item,): (hits, len(anything)) for item, hits in enumerate(usual)}
        rates |= {one.run: (one.hits, one.tries) for one in sequels}
        lifts, worth = np.zeros(len(sequels)), np.full(len(sequels), TELLING)
        for size in {len(one.run) for one in sequels}:
            own = [at for at, one in enumerate(sequels) if len(one.run) == size]
            runs = [sequels[at].run for at in own]
            hits, tries = np.array([rates[run] for run in runs]).T
            lifts[own] = hits / tries / np.array([usual[run[-1]] / len(anything) for run in runs])
            for shorter in (
                *([run[:at] + run[at + 1 :] for run in runs] for at in range(size - 1)),
                [r[-1:] for r in runs],
            ):
                all_hits, all_tries = np.array([rates.get(run, rates[run[-1:]]) for run in shorter]).T
                # With a longest gap, what follows a run need not follow a shorter one that skips a step.
                rate, all_tries = all_hits / all_tries, np.maximum(all_tries, 2 * tries * (size > 2))
                is_proven = beats_chance(hits, tries, rate * all_tries, all_tries, self.kinds**size)
                worth[own] = np.minimum(
                    worth[own], np.where(hits / tries >= LEAST_LIFT * rate, UNPROVEN + is_proven, REDUNDANT)
                )
        return lifts, worth

    def _by_item(self, purchases: np.ndarray, least: int) -> Iterator[tuple[int, int, np.ndarray]]:
        """Each item that enough customers have among the `purchases`, their number, and its positions there."""
        # Most runs lead to nothing, which shows without sorting.
        if np.bincount(items := self.items[purchases], minlength=1).max() < least:
            return
        order = np.argsort(items.astype(np.min_scalar_type(self.kinds)), kind="stable")
        items, customers, is_first = items[order], self.customers[purchases[order]], np.ones(len(items), bool)
        is_first[1:] = (items[1:] != items[:-1]) | (customers[1:] != customers[:-1])
        counts = np.bincount(items[is_first])
        frequent = np.flatnonzero(counts >= least)
        starts, stops = items.searchsorted(frequent).tolist(), items.searchsorted(frequent, "right").tolist()
        for item, count, start, stop in zip(frequent.tolist(), counts[frequent].tolist(), starts, stops, strict=True):
            yield item, count, order[start:stop]
