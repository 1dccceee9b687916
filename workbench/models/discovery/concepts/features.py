"""Rows as unordered sets of features, from ragged lists or from the columns of an ordinary table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.bins import binned, equal_frequency_cuts
from workbench.models.columns import choose_inputs, inputs_of, is_informative, lineage_of, numbers_in, quoted
from workbench.models.encoding import labelled

RANGES, FEW_VALUES = 3, 6
# A comma between brackets, as in engine(1,6), parts nothing.
_PARTING = re.compile(r"[,;|\n](?![^()]*\))")
_WITH_VALUE = re.compile(r"([^(=:]+)(?:\((.+)\)|[=:](.+))")


@dataclass(frozen=True)
class Features:
    """`matrix` is sparse, with a 1 for each feature of each row.

    The feature seats(5) has the `parts` seats and 5. A bare one such as fast has −1 in `attributes`.
    """

    names: tuple[str, ...]
    parts: tuple[tuple[str, str], ...]
    attributes: np.ndarray
    matrix: Any
    made_from: tuple[str, ...]

    def of_row(self, row: int) -> list[int]:
        start, end = self.matrix.indptr[row : row + 2]
        return list(self.matrix.indices[start:end].tolist())

    def words(self, features: Sequence[int]) -> tuple[str, ...]:
        """Bare features come first, as they say most in the least room."""
        return tuple(self.names[at] for at in sorted(features, key=lambda at: (bool(self.parts[at][0]), at)))

    def any_of(self, features: Sequence[int]) -> str:
        """Values of one attribute, as in doors(3 or 5)."""
        if len(features) == 1:
            return self.names[features[0]]
        return f"{self.parts[features[0]][0]}({_(' or ').join(self.parts[at][1] for at in features)})"

    def indicators(self, sets: Sequence[Sequence[int]]) -> Any:
        """Features × sets."""
        return _sparse(sets, len(self.names)).T

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.asarray(np.diff(self.matrix.indptr))

    @cached_property
    def by_attribute(self) -> Any:
        """Features × attributes."""
        return _sparse([[at] * (at >= 0) for at in self.attributes.tolist()], int(self.attributes.max()) + 1)


def split_list(text: str) -> list[str]:
    parts = (" ".join(part.split()).strip("'\"") for part in _PARTING.split(text.strip().strip("[]{}")))
    return [part for part in parts if part]


def parts_of(feature: str) -> tuple[str, str]:
    """The attribute, if any, and the value. Seats = 5 means the same as seats(5)."""
    found = _WITH_VALUE.fullmatch(feature)
    return (found[1].strip(), (found[2] or found[3]).strip()) if found else ("", feature)


def read_features(
    table: Table, lists: Sequence[str] | None, columns: Sequence[str] | None, naming: Column | None
) -> tuple[Features, list[str]]:
    """Lists stand alone unless columns are chosen as well."""
    lists, names, warnings = _sources(table, lists, columns, naming)
    known: dict[tuple[str, str], tuple[int, str, tuple[str, str]]] = {}

    def number(name: str, attribute: str, value: str) -> int:
        return known.setdefault((attribute.casefold(), value.casefold()), (len(known), name, (attribute, value)))[0]

    cells = []
    for column in (labelled(table[name]).pruned() for name in lists):
        sets = [[number(each, *parts_of(each)) for each in split_list(label)] for label in column.labels]
        cells.append((column.values, sets))
    for column in (_levels(table[name]) for name in names):
        sets = [[number(f"{column.name}({label})", column.name, label)] for label in column.labels]
        cells.append((column.values, sets))
    if not known:
        raise Refusal(_("No row has any features in {names}.").format(names=quoted(lists)), setting="features")
    matrix: Any = sum(_sparse([*sets, []], len(known))[codes] for codes, sets in cells)
    matrix.sum_duplicates()
    matrix.data[:] = 1
    numbered = {"": -1}
    attributes = np.array([numbered.setdefault(attribute, len(numbered) - 1) for attribute, _value in known])
    _numbers, spellings, parts = zip(*known.values(), strict=True)
    made_from = lineage_of(table[name] for name in (*lists, *names))
    return Features(spellings, parts, attributes, matrix, made_from), warnings


def _sources(
    table: Table, lists: Sequence[str] | None, columns: Sequence[str] | None, naming: Column | None
) -> tuple[Sequence[str], list[str], list[str]]:
    """The columns of lists, the ordinary ones, and warnings about the rest."""
    if columns:
        names, warnings = choose_inputs(table, columns, None)
        return lists or (), [name for name in names if name not in (lists or ())], warnings
    others = Table(column for column in table.columns if column is not naming)
    if not (lists := lists or _evident_lists(others)):
        return (), *choose_inputs(others, None, None)
    unused = [column.name for column in others.columns if column.name not in lists and is_informative(column)]
    warning = _("Left out {names}: choose such columns to use them beside the lists.").format(names=quoted(unused))
    return lists, [], [warning] * bool(unused)


def holds_lists(column: Column) -> bool:
    first = column.labels[:200]
    return sum(bool(_PARTING.search(label)) for label in first) > len(first) / 2


def _evident_lists(table: Table) -> list[str]:
    """Beside ordinary columns, text with commas may well be addresses or remarks."""
    lists = [column.name for column in inputs_of(table) if holds_lists(column)]
    return [] if any(is_informative(c) and c.name not in lists for c in inputs_of(table)) else lists


def _levels(column: Column) -> Column:
    """Numbers and dates with many values are cut into equally full ranges."""
    if column.has_labels:
        return column.pruned()
    values = numbers_in(column)
    if column.kind == "date":
        values = np.where(column.missing, np.nan, column.values.astype("datetime64[D]").astype(float))
    distinct, first, codes = np.unique(values, return_index=True, return_inverse=True)
    if (count := np.count_nonzero(~np.isnan(distinct))) <= FEW_VALUES:
        labels = labelled(column.take(first[:count])).cells()
        return Column(column.name, "category", np.where(codes < count, codes, -1), tuple(map(str, labels)))
    cuts = equal_frequency_cuts(values[~np.isnan(values)], RANGES)
    ranges = binned(Column.of(column.name, values), cuts)
    if column.kind == "number":
        return ranges
    days = np.ceil(cuts).astype(np.int64).astype("datetime64[D]")
    return replace(ranges, labels=(f"< {days[0]}", *(f"{a} – {b}" for a, b in pairwise(days)), f"≥ {days[-1]}"))


def _sparse(sets: Sequence[Sequence[int]], width: int) -> Any:
    from scipy.sparse import csr_array

    members = np.array([at for each in sets for at in each], np.int64)
    return csr_array((np.ones(len(members)), members, np.cumsum([0, *map(len, sets)])), (len(sets), width))
