"""A grid of text, which has no meaning yet. Text files, sheets and the clipboard all become one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import Any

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


def texts_and_numbers(cells: Sequence[Any]) -> tuple[Texts, np.ndarray]:
    """Python values as text, and beside it those that are numbers, so that no spelling comes between."""
    report_progress()
    numbers = np.array([cell if type(cell) in (float, int) and abs(cell) < 2**53 else np.nan for cell in cells], float)
    others = np.flatnonzero(np.isnan(numbers))
    written = Texts.of([cell if type(cell := cells[at]) is str else as_label(cell) for at in others.tolist()])
    for at in others.tolist() if float in set(map(type, cells)) else ():
        if type(cells[at]) is float and np.isfinite(cells[at]):
            numbers[at] = cells[at]
    return Texts.of_numbers(numbers).with_cells(others, written.trimmed()), numbers


def check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        message = _("A table can have at most {columns} columns and {cells} million cells.")
        raise Refusal(message.format(columns=MOST_COLUMNS, cells=MOST_CELLS // 10**6))
