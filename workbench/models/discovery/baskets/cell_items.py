"""Cells as items: a yes in a product's column, or a value such as “Day = Friday”."""

import re
from collections.abc import Sequence

import numpy as np

from workbench.core.labels import relabelled
from workbench.core.progress import report_progress
from workbench.core.table import Column
from workbench.core.words import _
from workbench.models.bins import binned, equal_frequency_cuts
from workbench.models.columns import holds_0_or_1, known_numbers, numbers_in
from workbench.models.discovery.baskets.contents import Baskets
from workbench.models.discovery.vocabulary import codes_and_labels

_YES = frozenset({"yes", "y", "true", "t", "x", "1", "✓", "✔", "si", "sì", "sí", "ja", "oui", "да"})
_NO = frozenset({"no", "n", "false", "f", "0", "-", "–", "nein", "non", "нет"})
RANGES, FEW_VALUES = 3, 5


def is_flag(column: Column) -> bool:
    if column.kind == "number":
        return holds_0_or_1(column.values)
    return column.has_labels and all(label.strip().casefold() in _YES | _NO for label in column.labels)


def ticks(column: Column) -> np.ndarray:
    if column.kind == "number":
        return column.values > 0
    return np.take([*(label.strip().casefold() in _YES for label in column.labels), False], column.values)


def as_items(columns: Sequence[Column], first: int = 0) -> tuple[list[np.ndarray], list[str]]:
    """Each cell as an item such as “Day = Friday”, numbered from `first`."""
    codes, names = [], list[str]()
    for column in columns:
        report_progress()
        own, labels = _ranges(column)
        codes.append(np.where(own < 0, -1, own + first + len(names)))
        names += (
            f"{column.name} {label}" if re.match("[<≥] ", label) else f"{column.name} = {label}" for label in labels
        )
    return codes, names


def _ranges(column: Column) -> tuple[np.ndarray, tuple[str, ...]]:
    if column.kind == "date":
        days = [_("Monday"), _("Tuesday"), _("Wednesday"), _("Thursday"), _("Friday"), _("Saturday"), _("Sunday")]
        # 1970 began on a Thursday.
        return relabelled(np.where(column.missing, -1, (column.values.astype("M8[D]").astype(int) + 3) % 7), days)
    if column.kind == "number":
        known, column = known_numbers(column), Column.of(column.name, numbers_in(column))
        column = binned(column, equal_frequency_cuts(known, RANGES)) if len(np.unique(known)) > FEW_VALUES else column
    return codes_and_labels(column.pruned())


def baskets_of_rows(codes: Sequence[np.ndarray], names: Sequence[str]) -> Baskets:
    rows = np.arange(len(codes[0]), dtype=np.int32)
    return Baskets(np.tile(rows, len(codes)), np.concatenate(codes, dtype=np.int32), names, rows)
