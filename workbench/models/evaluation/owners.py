"""Finds the column that says whom a row is about. A model can recognise a customer that it has met, and only recite."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.ordering import codes_of
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import MANY, identifies_rows, is_named_as_code, is_named_as_person, numbers_in
from workbench.models.encoding import MOST_CATEGORIES
from workbench.models.evaluation.copies import LEAST_GROUPS

# Where only its values show a column to be an identifier, at least this share of the rows must repeat one, and no
# value may fill more than this share.
LEAST_REPEATS, MOST_FOR_ONE = 0.05, 0.1


class Owners(NamedTuple):
    """`codes` are equal for rows with the same value in the column `name`. A row without a value has its own."""

    name: str
    codes: np.ndarray

    def take(self, rows: np.ndarray) -> "Owners":
        return Owners(self.name, self.codes[rows])

    def joined(self, originals: np.ndarray) -> np.ndarray:
        """For each row, the first that it is tied to, by an owner or by the `originals` of copied rows."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        own, count = _firsts(self.codes), len(originals)
        ties = coo_array((np.ones(2 * count), (np.tile(np.arange(count), 2), np.r_[own, originals])), (count, count))
        groups = connected_components(ties, directed=False)[1]
        # Equal rows that chain much of the table together are alike by chance.
        return own if np.bincount(groups).max() > max(count / LEAST_GROUPS, np.bincount(own).max()) else _firsts(groups)


def find_owners(table: Table, inputs: Sequence[str], target: str | None) -> tuple[Owners | None, list[str]]:
    """The rows to keep together in a test, and a warning if an identifier is an input, and so is meant to be known."""
    others = (column for column in table.columns if column.name != target)
    found = [(column, codes) for column in others if (codes := _recurring(column)) is not None]
    # Of customers and their orders, the customers.
    found.sort(key=lambda each: (not is_named_as_person(each[0].name), each[0].name in inputs, each[1].max()))
    if not found:
        return None, []
    column, codes = found[0]
    if column.name not in inputs:
        return Owners(column.name, codes), []
    warning = _(
        "“{name}” is an input whose values recur, so the score holds only for those already seen. "
        "For a score on new ones, leave it out of the inputs."
    )
    return None, [warning.format(name=column.name)]


def _recurring(column: Column) -> np.ndarray | None:
    """Its codes, if it is an identifier and some of its values recur."""
    is_named = column.role == "name" or is_named_as_person(column.name) or is_named_as_code(column.name)
    if column.has_labels:
        is_candidate = is_named or len(column.labels) > MOST_CATEGORIES
    elif column.kind == "number" and not np.any(numbers_in(column.take(slice(100))) % 1 > 0):
        is_candidate = is_named or bool(not column.missing.all() and identifies_rows(column, alone=False))
    else:
        is_candidate = False
    if not is_candidate:
        return None
    is_missing = column.missing
    codes, counts = np.unique(codes_of(column)[0][~is_missing], return_inverse=True, return_counts=True)[1:]
    if not (LEAST_GROUPS if is_named else MANY) <= len(counts) < len(codes):
        return None
    if not is_named and (len(counts) > (1 - LEAST_REPEATS) * len(codes) or counts.max() > MOST_FOR_ONE * len(codes)):
        return None
    filled = np.cumsum(is_missing) + len(counts) - 1
    filled[~is_missing] = codes
    return np.asarray(filled)


def _firsts(codes: np.ndarray) -> np.ndarray:
    firsts, groups = np.unique(codes, return_index=True, return_inverse=True)[1:]
    return np.asarray(firsts[groups])
