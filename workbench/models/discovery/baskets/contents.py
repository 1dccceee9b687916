"""Baskets of items, whatever the shape of the table that they came from."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from workbench.core.progress import report_progress


class Baskets:
    """Made from each mention's basket and item, with −1 for none. An item counts once in a basket.

    `of_rows` has the basket of each row of the table, or −1.
    """

    def __init__(self, owners: np.ndarray, items: np.ndarray, names: Sequence[str], of_rows: np.ndarray) -> None:
        self.names, self.of_rows = tuple(names), of_rows
        self.total = int(max(owners.max(initial=-1), of_rows.max(initial=-1))) + 1
        is_known = (owners >= 0) & (items >= 0)
        keys = owners[is_known].astype(np.int64, copy=False)
        keys <<= 32
        keys |= items[is_known]
        report_progress()
        keys.sort()
        report_progress()
        keys = keys[np.r_[True, keys[1:] != keys[:-1]][: len(keys)]]
        self.owners, self.items = (keys >> 32).astype(np.int32), keys.astype(np.int32)
        report_progress()
        self.starts = np.r_[0, np.cumsum(np.bincount(self.owners, minlength=self.total))].astype(np.int32)
        self._holders: dict[int, np.ndarray] = {}

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.items, minlength=len(self.names)).astype(np.int32)

    def rows_with(self, items: Iterable[int]) -> np.ndarray:
        """Whether each row of the table belongs to a basket with all of these."""
        report_progress()
        held = np.ones(self.total + 1, bool)
        for item in items:
            if item not in self._holders:
                self._holders[item] = np.zeros(self.total + 1, bool)
                self._holders[item][self.owners[self.items == item]] = True
            held &= self._holders[item]
        return np.asarray(held.take(self.of_rows))
