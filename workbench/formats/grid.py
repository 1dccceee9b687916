"""A grid of text, which has no meaning yet. Text files, sheets and the clipboard all become one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from types import NoneType
from typing import Any, NamedTuple

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.labels import as_label
from workbench.core.progress import report_progress
from workbench.core.texts import Texts
from workbench.core.words import _

MOST_COLUMNS = 20_000
MOST_CELLS = 250_000_000
# The share of the progress that has been made once a source is a grid.
SPLIT_SHARE = 0.4


@dataclass(frozen=True)
class Grid:
    """Equally long columns of trimmed cells. `widths` has the number of cells that each row had in its source.

    `stored` has, by column, the cells that the source holds as numbers, with NaN for the rest, and `units` the
    signs that it shows them with.
    """

    columns: tuple[Texts, ...]
    widths: np.ndarray
    separator: str = ""
    notes: tuple[str, ...] = ()
    stored: dict[int, np.ndarray] = field(default_factory=dict)
    units: dict[int, str] = field(default_factory=dict)
    encoding: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]]) -> "Grid":
        widths = np.array([len(row) for row in rows], np.int32)
        check_size(len(rows), int(widths.max(initial=0)))
        return cls(tuple(Texts.of(cells).trimmed() for cells in zip_longest(*rows, fillvalue="")), widths)

    def __len__(self) -> int:
        return len(self.widths)

    def row(self, at: int | np.integer) -> list[str]:
        return [column[at] for column in self.columns]

    @cached_property
    def filled(self) -> np.ndarray:
        """How many cells of each row are not empty."""
        counts = np.zeros(len(self), np.int16)
        for column in self.columns:
            counts += column.filled
        return counts


class Cells(NamedTuple):
    """A column as text, and beside it the cells that are `numbers`, so that no spelling comes between."""

    texts: Texts
    numbers: np.ndarray

    @classmethod
    def of(cls, values: Sequence[Any]) -> "Cells":
        """From Python values. Whole numbers that a float would round are identifiers, and stay text."""
        report_progress()
        types, objects = set(map(type, values)), np.fromiter(values, object, len(values))
        each = np.fromiter(map(type, values), object, len(values)) if len(types) > 1 else None
        numbers, written = np.full(len(values), np.nan), []
        for own in types - {NoneType}:
            rows = np.arange(len(values)) if each is None else np.flatnonzero(each == own)
            if own in (float, int):
                fits = np.isfinite(objects[rows].astype(float)) if own is float else np.abs(objects[rows]) < 2**53
                numbers[rows[fits]] = objects[rows[fits]]
                rows = rows[~fits]
            cells = objects[rows].tolist()
            written.append((rows, Texts.of(cells if own is str else list(map(as_label, cells))).trimmed()))
        texts = Texts.of_numbers(numbers) if types & {float, int} else Texts.blank(len(values))
        for rows, words in written:
            texts = texts.with_cells(rows, words)
        return cls(texts, numbers)


def stacked_cells(blocks: list[list[Cells]]) -> Iterator[Cells]:
    """Each column of `blocks` in one piece. They are emptied on the way, so that each cell is held only once."""
    while blocks[0]:
        texts, numbers = zip(*(block.pop(0) for block in blocks), strict=True)
        yield Cells(Texts.joined(texts), np.concatenate(numbers))


def check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        message = _("A table can have at most {columns} columns and {cells} million cells.")
        raise Refusal(message.format(columns=MOST_COLUMNS, cells=MOST_CELLS // 10**6))
