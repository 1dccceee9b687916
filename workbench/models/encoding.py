"""Turns columns into a matrix of numbers, in the same way for training rows and for new ones."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
from msgspec import Struct

from workbench.core.errors import Refusal
from workbench.core.label_lookup import positions_among
from workbench.core.labels import relabelled
from workbench.core.making import Making
from workbench.core.model import Input, Model
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.table import Column, Kind, Table
from workbench.core.words import _, listed
from workbench.models.columns import (
    LARGEST,
    SMALLEST_SPREAD,
    category_counts,
    known_numbers,
    numbers_in,
    quoted,
    tally_note,
)

MOST_CATEGORIES = 50
# A block of this many encoded cells stays in the processor's cache.
CELLS_A_BLOCK = 500_000


class NumberCode(Struct, frozen=True, tag="number"):
    """A number or date as (value − mean) / scale. A missing one stands at the mean."""

    name: str
    kind: Kind
    mean: float
    scale: float
    low: float
    high: float
    making: Making | None = None

    @classmethod
    def fit(cls, column: Column, scale: bool) -> "NumberCode":
        known = known_numbers(column)
        if not len(known):
            return cls(column.name, column.kind, 0.0, 1.0, 0.0, 0.0, column.making)
        low, high = float(known.min()), float(known.max())
        # Rounding can put the mean of equal values beside them, which scaling would then magnify.
        mean = min(max(float(known.mean()), low), high)
        spread = float(known.std()) if scale and high - low >= SMALLEST_SPREAD else 1.0
        return cls(column.name, column.kind, mean, spread, low, high, column.making)

    @property
    def terms(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def input(self) -> Input:
        return Input(self.name, self.kind, self.mean, self.low, self.high, making=self.making)

    def write(self, column: Column, out: np.ndarray) -> None:
        np.subtract(self.numbers(column), self.mean, out=out[0])
        out /= self.scale
        out[np.isnan(out)] = 0

    def numbers(self, column: Column) -> np.ndarray:
        if column.kind == self.kind:
            return numbers_in(column)
        if column.missing.all():
            return np.full(len(column), np.nan)
        message = _("“{name}” must hold dates.") if self.kind == "date" else _("“{name}” must hold numbers.")
        raise Refusal(message.format(name=column.name))


class CategoryCode(Struct, frozen=True, dict=True, tag="category"):
    """A 0-or-1 term for each category, commonest first. Those past MOST_CATEGORIES share one more.

    `shares` are the terms' averages, which stand in for a missing or unseen category. With `reference`,
    the commonest category has no term, and the others are measured against it.
    """

    name: str
    categories: tuple[str, ...]
    shares: np.ndarray
    reference: bool
    making: Making | None = None

    @classmethod
    def fit(cls, column: Column, reference: bool) -> "CategoryCode":
        counts = category_counts(column)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        terms = np.minimum(np.arange(len(order)), MOST_CATEGORIES)
        # A column that is empty in the rows learned from keeps one idle term, so that a network still has an input.
        shares = np.bincount(terms, counts[order] / max(counts.sum(), 1), minlength=1)
        code = cls(column.name, tuple(map(column.labels.__getitem__, order.tolist())), shares, reference, column.making)
        places = np.full(len(column.labels) + 1, -1)
        places[order] = np.arange(len(order))
        vars(code)["last_lookup"] = column.labels, places
        return code

    @property
    def terms(self) -> tuple[str, ...]:
        levels = [*self.categories[:MOST_CATEGORIES], _("(other)")][self.reference : len(self.shares)]
        return tuple(f"{self.name} = {level}" for level in levels)

    @property
    def input(self) -> Input:
        return Input(
            self.name, "category", next(iter(self.categories), ""), categories=self.categories, making=self.making
        )

    def write(self, column: Column, out: np.ndarray) -> None:
        levels = np.minimum(self.positions(column), len(self.shares) - 1) - self.reference
        rows = np.flatnonzero(levels >= 0)
        out.fill(0)
        out[levels[rows], rows] = 1
        out[:, levels < -self.reference] = self.shares[self.reference :, None]

    def positions(self, column: Column) -> np.ndarray:
        """Each cell's place among the categories, or −1. All parts of a table share labels, so the lookup is kept."""
        column = labelled(column)
        labels, places = vars(self).get("last_lookup", (None, None))
        if labels is not column.labels:
            places = np.append(positions_among(self.categories, column.labels), -1)
            vars(self)["last_lookup"] = column.labels, places
        return np.asarray(places[column.values])

    def unseen(self, column: Column) -> str:
        """The labels in the column that training never showed, quoted."""
        column = labelled(column)
        codes = np.unique(column.values[(self.positions(column) < 0) & ~column.missing])
        return quoted([column.labels[at] for at in codes.tolist()], 5)


class Encoding(Struct, frozen=True):
    codes: tuple[NumberCode | CategoryCode, ...]

    @classmethod
    def fit(cls, table: Table, names: Sequence[str], *, scale: bool = True, reference: bool = False) -> "Encoding":
        columns = (table[name] for name in names)
        return cls(tuple(CategoryCode.fit(c, reference) if c.has_labels else NumberCode.fit(c, scale) for c in columns))

    @property
    def inputs(self) -> tuple[Input, ...]:
        return tuple(code.input for code in self.codes)

    @property
    def terms(self) -> list[str]:
        return [term for code in self.codes for term in code.terms]

    @property
    def spans(self) -> list[slice]:
        """Where each code's terms stand in the matrix."""
        return [slice(*ends) for ends in pairwise(accumulate((len(code.terms) for code in self.codes), initial=0))]

    def encode(self, table: Table) -> np.ndarray:
        """Rows × terms, in column-major order."""
        matrix = np.empty((len(self.terms), len(table)))
        for code, span in zip(self.codes, self.spans, strict=True):
            report_progress()
            code.write(table[code.name], matrix[span])
        return matrix.T

    def blocks(self, table: Table) -> Iterator[tuple[slice, np.ndarray]]:
        """A few rows at a time, encoded, for work that needs no matrix of the whole table."""
        used = Table(table[code.name] for code in self.codes)
        size = max(CELLS_A_BLOCK // max(len(self.terms), 1), 4096)
        for start in range(0, len(table), size):
            yield (rows := slice(start, start + size)), self.encode(used.take(rows))

    def points(self, table: Table) -> np.ndarray:
        """Rows × terms, in row-major order."""
        points = np.empty((len(table), len(self.terms)))
        for rows, block in self.blocks(table):
            points[rows] = block
        return points

    def notes(self, table: Table, fills_gaps: bool = True) -> list[str]:
        """What `encode` has to fill in, pool or stretch to in this table."""
        missing, huge, outside, pooled, unseen = {}, {}, {}, [], []
        for code in self.codes:
            report_progress()
            column = table[code.name]
            if isinstance(code, NumberCode):
                values = code.numbers(column)
                if values.min(initial=code.low) >= code.low and values.max(initial=code.high) <= code.high:
                    continue
            missing[code.name] = int(np.count_nonzero(column.missing))
            if isinstance(code, NumberCode):
                huge[code.name] = int(np.count_nonzero(np.isnan(values))) - missing[code.name]
                outside[code.name] = int(np.count_nonzero((values < code.low) | (values > code.high)))
                continue
            if len(code.categories) > MOST_CATEGORIES:
                pooled.append(f"{quoted([code.name])} ({format_number(len(code.categories))})")
            if labels := code.unseen(column):
                message = _("“{name}” holds {values}, never seen in training; the average stands in.")
                unseen.append(message.format(name=code.name, values=labels))
        too_large = _("A value is infinite or beyond {limit} in {cells}; the average stands in.")
        too_many = _("There are many categories in {names}; all but the commonest {most} count as one.")
        return [
            *tally_note(_("A value is missing in {cells}; the average stands in."), missing if fills_gaps else {}),
            *tally_note(too_large.format(limit=format_number(LARGEST), cells="{cells}"), huge),
            *tally_note(_("A value is outside the range learned from in {cells}, so answers are less sure."), outside),
            *[too_many.format(names=listed(pooled), most=MOST_CATEGORIES)] * bool(pooled),
            *unseen,
        ]


class EncodedModel(Model):
    """A model whose inputs are those of its field `encoding`."""

    __slots__ = ()
    encoding: Encoding

    @property
    def inputs(self) -> tuple[Input, ...]:
        return self.encoding.inputs


def labelled(column: Column) -> Column:
    """Categories such as 1, 2 and 2b read as numbers in a file that happens to hold only 1 and 2."""
    if column.has_labels:
        return column
    _distinct, firsts, codes = np.unique(column.values, return_index=True, return_inverse=True)
    cells = column.take(np.sort(firsts)).cells()
    texts = [f"{cell:.15g}" if isinstance(cell, float) else str(cell or "") for cell in cells]
    return Column(column.name, "category", *relabelled(np.argsort(np.argsort(firsts))[codes], texts))
