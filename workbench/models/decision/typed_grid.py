"""A typed table as a grid of figures and words, whatever the kinds of its columns."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.blanks import PADDING
from workbench.core.cells import retyped
from workbench.core.errors import Refusal
from workbench.core.numbers import format_exact, marks
from workbench.core.numerals import decimal_shown, read_numeral, reads_two_ways
from workbench.core.progress import report_progress
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.decision.vocabulary import HEADINGS, meaning

LARGEST = 1e14
BLANKS = ("", "-", "–")


@dataclass(frozen=True)
class TypedGrid:
    """`words` has the text of each cell that was not stored as a number. `rows` are positions in the table."""

    names: tuple[str, ...]
    figures: np.ndarray
    words: np.ndarray
    rows: np.ndarray
    decimal: str
    notes: tuple[str, ...]

    @classmethod
    def of(cls, table: Table) -> "TypedGrid":
        """Without empty rows, and without columns that are empty, ignored or remarks."""
        columns = [retyped(c, "text") if c.kind == "date" else c for c in table.columns]
        unused = [c.name for c in columns[1:] if c.role == "ignored" or _is_remarks(c)]
        notes = [_("Left out the column “{name}”.").format(name=name) for name in unused]
        columns = [c for c in columns if c.name not in unused]
        if len(columns) < 2 or all(c.missing.all() for c in columns):
            raise Refusal(_("The table needs names in its first column, and figures in the columns beside it."))
        texts = [label for column in columns[1:] for label in column.labels]
        shown = set(map(decimal_shown, texts)) - {None}
        decimal = (len(shown) == 1 and next(iter(shown))) or marks().decimal
        if len(shown) != 1 and (doubtful := next(filter(reads_two_ways, texts), None)):
            note = _("The mark in “{text}” could be for decimals or for thousands. It was read as {value}.")
            notes.append(note.format(text=doubtful, value=format_exact(figure_in(doubtful, decimal))))
        figures, words = np.empty((len(columns), len(table))).T, np.empty((len(columns), len(table)), object).T
        for at, column in enumerate(columns):
            figures[:, at], words[:, at] = _cells(column, decimal)
        is_empty = np.array(np.isnan(figures).all(axis=1))
        is_empty[is_empty] = (words[is_empty] == "").all(axis=1)
        rows = np.flatnonzero(~is_empty)
        figures, words = (figures[rows], words[rows]) if is_empty.any() else (figures, words)
        return cls(tuple(c.name for c in columns), figures, words, rows, decimal, tuple(notes))

    def __len__(self) -> int:
        return len(self.rows)

    def text(self, row: int, column: int) -> str:
        return str(self.words[row, column] or format_exact(self.figures[row, column]))

    def texts(self, column: int) -> list[str]:
        cells = zip(self.words[:, column].tolist(), self.figures[:, column].tolist(), strict=True)
        return [word or format_exact(figure) for word, figure in cells]

    def is_empty(self, column: int) -> bool:
        return bool(np.isnan(self.figures[:, column]).all() and (self.words[:, column] == "").all())

    def block(self, rows: Sequence[int], columns: Sequence[int], blank: float | None = None) -> np.ndarray:
        """The figures there. Words are refused, and so are empty cells and dashes unless they stand for `blank`."""
        figures = self.figures[np.ix_(rows, columns)]
        if figures.min(initial=0) >= -LARGEST and figures.max(initial=0) <= LARGEST:
            return figures
        is_odd = ~(np.abs(figures) <= LARGEST)
        down, across = (np.array(own, int)[at] for own, at in zip((rows, columns), np.nonzero(is_odd), strict=True))
        is_blank = np.isnan(figures[is_odd]) & np.isin(self.words[down, across], () if blank is None else BLANKS)
        for row, column in zip(down[~is_blank], across[~is_blank], strict=True):
            cause = (
                _("“{text}” is not a number.") if self.words[row, column] else _("The cell is empty. Give it a figure.")
            )
            raise self.refusal(
                row, column, cause if np.isnan(self.figures[row, column]) else _("{text} is too large to use.")
            )
        figures[is_odd] = blank
        return figures

    def refusal(self, row: int, column: int, cause: str) -> Refusal:
        """The `cause` may quote the cell as {text}."""
        name = self.text(row, 0) or self.rows[row] + 1
        place = _("In the row “{row}”, under “{column}”:").format(row=name, column=self.names[column])
        return Refusal(f"{place} {cause.format(text=self.text(row, column))}")

    def row_names(self, rows: Sequence[int]) -> tuple[str, ...]:
        names = tuple(map(self.texts(0).__getitem__, rows))
        if "" in names:
            raise Refusal(
                _("Row {row} needs a name in its first cell.").format(row=self.rows[rows[names.index("")]] + 1)
            )
        for name, count in Counter(names).most_common(1):
            if count > 1:
                raise Refusal(_("More than one row is called “{name}”.").format(name=name))
        return names

    def transposed(self) -> "TypedGrid":
        names = (self.names[0], *self.row_names(range(len(self))))
        figures = np.column_stack([np.full(len(self.names) - 1, np.nan), self.figures[:, 1:].T])
        words = np.column_stack([np.array(self.names[1:], object), self.words[:, 1:].T])
        return TypedGrid(names, figures, words, np.arange(len(words)), self.decimal, self.notes)


def figure_in(text: str, decimal: str) -> float:
    """A number or a fraction such as 1/3, and otherwise NaN."""
    if numeral := read_numeral(text, decimal):
        return math.nan if numeral.is_measure else float(numeral.plain)
    if fraction := re.fullmatch(r"([^/]+)/([^/]+)", text):
        above, below = (figure_in(part.strip(), decimal) for part in fraction.groups())
        return above / below if below else math.nan
    return math.nan


def table_to_type_over(cells: Mapping[str, Sequence[float | str | None]]) -> Table:
    """Its columns of words are text, so that they take any other word or figure."""
    columns = (Column.of(name, own) for name, own in cells.items())
    return Table(retyped(column, "text") if column.has_labels else column for column in columns)


def _is_remarks(column: Column) -> bool:
    has_figures = not column.has_labels or any(read_numeral(label, ".") for label in column.labels)
    return meaning(column.name, HEADINGS) == "remarks" and (not has_figures or bool(column.missing.all()))


def _cells(column: Column, decimal: str) -> tuple[np.ndarray, np.ndarray | str]:
    if not column.has_labels:
        return column.values, ""
    labels = [*(label.strip(PADDING) for label in column.labels), ""]
    figures = np.empty(len(labels))
    for at, label in enumerate(labels):
        report_progress()
        figures[at] = figure_in(label, decimal)
    return figures[column.values], np.array(labels, object)[column.values]
