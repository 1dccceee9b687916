"""One basket to a line: its items share a cell, or run across the columns."""

import re
from collections.abc import Sequence

import numpy as np

from workbench.core.table import Column
from workbench.core.words import _, count_of
from workbench.models.columns import quoted
from workbench.models.discovery.baskets.cell_items import is_flag
from workbench.models.discovery.baskets.contents import Baskets
from workbench.models.discovery.baskets.itemsets import spans
from workbench.models.discovery.vocabulary import codes_and_labels, joined_spellings, vocabulary_of

_JUDGED = 2000
# What surrounds an item in a list such as ['tea', 'jam'].
_WRAPPING = " \t\r\"'[]{}"


def is_list(column: Column, alone: bool = False) -> bool:
    """Whether its cells hold several items that turn up in other company. Only a column `alone` may use spaces."""
    mark = _separator(column.labels[:_JUDGED])
    return bool(mark) and (alone or mark != " ")


def are_spread_lists(columns: Sequence[Column]) -> bool:
    """Whether the columns share their values, while a row, unlike a row of answers, seldom has one twice."""
    if len(columns) < 2 or any(column.kind == "date" or is_flag(column) for column in columns[:2]):
        return False
    judged = [column.take(slice(_JUDGED)) for column in columns]
    if not (all(column.has_labels for column in judged) or any(column.missing.any() for column in judged)):
        return False
    codes = vocabulary_of(judged).codes
    later, ordered = codes[1:][codes[1:] >= 0], np.sort(codes, axis=0)
    repeats = ((ordered[1:] == ordered[:-1]) & (ordered[1:] >= 0)).any(axis=0)
    if not len(later) or repeats.mean() > (0.02 if (codes >= 0).all() else 0.3):
        return False
    held = [(own[own >= 0], np.delete(codes, at, axis=0)) for at, own in enumerate(codes)]
    shared = [np.isin(own, others).mean() for own, others in held if len(own) > codes.shape[1] / 2]
    is_packed = not ((codes[1:] >= 0) & (codes[:-1] < 0)).any(axis=0).mean() > 0.1
    return bool(min(shared, default=0) > 0.1 and is_packed)


def read_lists(columns: Sequence[Column]) -> tuple[Baskets, list[str]]:
    rows, headers = len(columns[0]), [column.name for column in columns]
    if len(columns) > 1:
        codes, names, warnings = vocabulary_of(columns)
        owners, items = np.tile(np.arange(rows), len(columns)), codes.ravel()
        headers = [name for name in headers if not re.fullmatch(_("Column {number}").format(number=r"\d+"), name)]
    else:
        codes, cells = codes_and_labels(columns[0])
        mark = _separator(cells[:_JUDGED]) or ","
        parts = [_split(cell, mark) for cell in cells]
        lengths = np.array([*map(len, parts), 0])
        stops, mentions = np.cumsum(lengths), [part for own in parts for part in own]
        items, names, warnings = joined_spellings(spans((stops - lengths)[codes], stops[codes]), mentions)
        owners, headers = np.repeat(np.arange(rows), lengths[codes]), _split(headers[0], mark)
    is_filled = np.bincount(owners[items >= 0], minlength=rows) > 0
    of_rows = np.where(is_filled, np.cumsum(is_filled) - 1, -1)
    owners = of_rows[owners]
    if not is_filled.all():
        warnings.append(_("Left out {rows} with no items.").format(rows=count_of("row", int((~is_filled).sum()))))
    if headers and 2 * len(set(headers) & set(names)) >= len(headers):
        names += tuple(name for name in dict.fromkeys(headers) if name not in names)
        owners, items = np.r_[owners, [is_filled.sum()] * len(headers)], np.r_[items, [*map(names.index, headers)]]
        warnings.append(_("The header, {names}, was counted as a basket too.").format(names=quoted(headers, 4)))
    return Baskets(owners, items, names, of_rows), warnings


def _split(cell: str, mark: str) -> list[str]:
    return [item for part in cell.split(mark) if (item := part.strip(_WRAPPING))]


def _separator(cells: Sequence[str]) -> str:
    for mark in ("\n", ";", "|", ",", "+", " "):
        parts = [_split(cell, mark) for cell in cells]
        mentions = [part for own in parts for part in own]
        if sum(len(own) > 1 for own in parts) > 0.2 * len(cells) and len(set(mentions)) < 0.85 * len(mentions):
            return mark
    return ""
