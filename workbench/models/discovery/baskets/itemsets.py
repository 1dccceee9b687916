"""The sets of items that are in enough baskets."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

import numpy as np

from workbench.core.parallel import in_parallel
from workbench.core.progress import report_progress
from workbench.models.discovery.baskets.contents import Baskets

# A set this large has more subsets than there is ever room for.
LONGEST = 24
_SHARES, _MOST_JOINED = 8, 300_000


class TooMany(Exception):
    """The thresholds let through more than can be listed."""


def least_count(share: float, total: int) -> int:
    """In whole numbers, because 0.07 × 100 is a little over 7 in binary. A third may be given as 1 / 3."""
    return max(1, math.ceil(Fraction(share) * total * (1 - Fraction(1, 10**14))))


def supports_above(share: float) -> Iterator[float]:
    """Round shares, up to 1."""
    steps = [step / 10**places for places in range(6, 1, -1) for step in (1, 2, 3, 5, 7)]
    return (step for step in (*steps, 0.1, 0.15, *(tenths / 10 for tenths in range(2, 11))) if step > share)


def count_itemsets(baskets: Baskets, least: int, longest: int | None, most: int) -> "Itemsets":
    """All that are in `least` baskets or more. It gives up as soon as it has found more than `most`."""
    from workbench.models.discovery.baskets._kernels import arrange, grow

    counts = baskets.counts
    items = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= least)]
    ranks = np.full(len(counts), -1, np.int32)
    ranks[items] = np.arange(len(items))
    arranged, parts = arrange(baskets.starts, baskets.items, ranks, counts[items]), list[np.ndarray]()

    def grown(share: int) -> np.ndarray:
        room = max(most + 1 - sum(map(len, parts)), 0)
        roots = np.arange(share, len(items), _SHARES)
        return np.asarray(grow(*arranged, roots, least, min(longest or LONGEST, LONGEST), room))

    for part in in_parallel(grown, range(_SHARES), _SHARES, (0, 0.5)):
        parts.append(part)
        if sum(map(len, parts)) > most:
            raise TooMany
    sizes, added, found = np.concatenate(parts).T
    return Itemsets(sizes, items[added], found, len(counts))


class Level:
    """The itemsets of one size. `members` has a row of items for each, which begins with those of its `parent`."""

    def __init__(self, members: np.ndarray, counts: np.ndarray, keys: np.ndarray, parents: np.ndarray) -> None:
        self.members, self.counts, self.keys, self.parents = members, counts, keys, parents
        order = np.argsort(keys)
        self._order, self._sorted = np.append(order, -1), np.append(keys[order], np.uint64(2**64 - 1))
        # Keys are evenly spread, so their leading bits tell nearly where they stand.
        self._shift = np.uint64(62 - len(keys).bit_length())
        counts = np.bincount((keys >> self._shift).astype(np.intp), minlength=4 << len(keys).bit_length())
        self._firsts = (np.cumsum(counts) - counts).astype(np.int32)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The positions of the itemsets with these keys, or −1."""
        report_progress()
        wanted = keys.ravel()
        at = self._firsts.take((wanted >> self._shift).view(np.int64))
        behind = np.flatnonzero(self._sorted.take(at) < wanted)
        while len(behind):
            at[behind] += 1
            behind = behind[self._sorted[at[behind]] < wanted[behind]]
        return np.where(self._sorted.take(at) == wanted, self._order.take(at), -1).reshape(keys.shape)


class Itemsets:
    """In depth-first order. A set's key is the sum of its items' random `marks`, so a subset's is a subtraction."""

    def __init__(self, sizes: np.ndarray, added: np.ndarray, counts: np.ndarray, items: int) -> None:
        self.sizes, self.added, self.counts = sizes, added, counts
        self.marks = np.random.default_rng(0).integers(2**64, size=items, dtype=np.uint64)

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def levels(self) -> dict[int, Level]:
        """By size."""
        levels, above = {}, np.array([-1])
        members, keys = np.zeros((1, 0), np.int32), np.zeros(1, np.uint64)
        for size in range(1, self.sizes.max(initial=0) + 1):
            own = np.flatnonzero(self.sizes == size)
            parents, added, above = np.searchsorted(above, own) - 1, self.added[own].astype(np.int32), own
            members, keys = np.c_[members[parents], added], keys[parents] + self.marks[added]
            levels[size] = Level(members, self.counts[own].astype(np.int64), keys, parents)
        return levels

    def candidates(self, size: int) -> int | None:
        """How many sets Apriori would count: those whose subsets are all frequent. None if too many to go through."""
        if size == 1:
            return len(self.marks)
        level = self.levels[size - 1]
        if size == 2:
            return math.comb(len(level.counts), 2)
        positions = np.arange(len(level.parents))
        eldest = np.searchsorted(level.parents, level.parents)
        if (positions - eldest).sum() > _MOST_JOINED:
            return None
        one, other = np.repeat(positions, positions - eldest), spans(eldest, positions)
        keys = level.keys[one] + self.marks[level.members[other, -1]]
        for place in range(size - 2):
            stays = level.find(keys - self.marks[level.members[one, place]]) >= 0
            one, keys = one[stays], keys[stays]
        return len(keys)


def spans(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The whole numbers from each start up to its stop, one span after another."""
    lengths = stops - starts
    return np.asarray(np.arange(lengths.sum()) + np.repeat(stops - np.cumsum(lengths), lengths))
