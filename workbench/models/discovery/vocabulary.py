"""Names that stand in several columns or within cells, such as pages and products, numbered as one set."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.cells import cell_text
from workbench.core.labels import is_stray, lookalikes, relabelled
from workbench.core.progress import report_progress
from workbench.core.table import Column
from workbench.core.words import _, listed

_MOST_COMPARED = 20_000


class Vocabulary(NamedTuple):
    """`codes` are positions in `names`, or −1. `notes` say which spellings were joined."""

    codes: np.ndarray
    names: tuple[str, ...]
    notes: list[str]


def ranked(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The different values in order, and each one's place among them. Codes that lie close need no sorting."""
    report_progress()
    if len(values) and values.dtype.kind in "if" and (low := values.min()) > values.max() - 4 * len(values):
        offsets = (values - low).astype(np.intp)
        if (offsets + low == values).all():
            is_used = np.bincount(offsets) > 0
            return np.flatnonzero(is_used) + low, (np.cumsum(is_used) - 1).take(offsets)
    return np.unique(values, return_inverse=True)


def codes_and_labels(column: Column) -> tuple[np.ndarray, tuple[str, ...]]:
    """Any kind of column as codes and labels."""
    if column.has_labels:
        return column.values, column.labels
    values, codes = ranked(column.values)
    distinct = Column(column.name, column.kind, values)
    return relabelled(codes, [cell_text(distinct, at) for at in range(len(distinct))])


def vocabulary_of(columns: Sequence[Column]) -> Vocabulary:
    """The codes have a row for each column."""
    if {column.kind for column in columns} == {"number"}:
        codes, names = codes_and_labels(Column.of("", np.concatenate([column.values for column in columns])))
        return Vocabulary(codes.reshape(len(columns), -1), names, [])
    parts, labels = [], list[str]()
    for codes, own in map(codes_and_labels, columns):
        parts.append(np.where(codes < 0, -1, codes + len(labels)))
        labels += own
    return joined_spellings(np.array(parts), labels)


def joined_spellings(codes: np.ndarray, labels: Sequence[str]) -> Vocabulary:
    """Equal labels become one, and so do slips of case and spacing. Labels that nothing has are dropped."""
    codes, names = relabelled(codes, labels)
    report_progress()
    counts = np.bincount(codes.ravel() + 1, minlength=len(names) + 1)[1:].tolist()
    meant, joined = [name if count else "" for name, count in zip(names, counts, strict=True)], []
    for usual, *others in lookalikes(names, counts) if len(names) <= _MOST_COMPARED else ():
        for at in others:
            if counts[at] and is_stray(names[at], names[usual], counts[usual] / counts[at]):
                meant[at] = names[usual]
                joined.append(_("“{stray}” as “{usual}”").format(stray=names[at], usual=names[usual]))
    notes = [_("Read {pairs}.").format(pairs=listed(joined, most=6))] if joined else []
    return Vocabulary(*relabelled(codes, meant), notes)


def named_like(columns: Sequence[Column], *patterns: str) -> Column | None:
    """The first column with a word in its name that fits the first pattern, or else the next."""
    spaced = [re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", column.name).casefold() for column in columns]
    fitting = (
        column
        for pattern in patterns
        for column, name in zip(columns, spaced, strict=True)
        if re.search(rf"\b({pattern})(s|id|no|name)?\b", name)
    )
    return next(fitting, None)
