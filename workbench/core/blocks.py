"""The blocks in which a result describes itself. Each output has one renderer for them."""

from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np
from msgspec import Struct

from workbench.core.chart import Axis, Mark
from workbench.core.numbers import MISSING, format_exact, format_number, format_percent
from workbench.core.table import CellValue, Column, Table
from workbench.core.words import listed

# "main" is always on show, "working" is folded away until asked for, and "data" is for programs only.
Prominence = Literal["main", "working", "data"]
# What a listing can become in a project: a table, more columns of the method's own table (it then has a row for each of
# that table's), a payoff table, or a calculation.
Offer = Literal["", "table", "columns", "decision", "calculation"]
# It reads as a comma and a space, but the space is one that no name has.
LIST_MARK = ",\u2005"


class Style(Struct, frozen=True):
    """How a number is written. With `digits` None it is written in full, as data is."""

    unit: str = ""
    percent: bool = False
    digits: int | None = 4

    @classmethod
    def of(cls, column: Column, digits: int | None = 4) -> "Style":
        """For figures in the column's own unit."""
        return cls("", True, digits) if column.unit == "%" else cls(column.unit, False, digits)

    def axis(self, title: str) -> Axis:
        return Axis(title, "" if f"({self.unit})" in title else self.unit, self.percent)

    def write(self, value: CellValue | tuple[str, ...]) -> str:
        if value is None:
            return MISSING
        if isinstance(value, tuple):
            return listed(value)
        if not isinstance(value, int | float):
            return str(value)
        if self.digits is None:
            return format_exact(value, "%" if self.percent else self.unit)
        return format_percent(value) if self.percent else format_number(value, self.unit, self.digits)


PLAIN = Style()
EXACT = Style(digits=None)
PERCENT = Style(percent=True)


class Value(Struct, frozen=True, tag="value"):
    """One figure: a finite Python number, text, or None. `name` is for programs, `title` for people."""

    name: str
    title: str
    value: int | float | str | tuple[str, ...] | None
    style: Style = PLAIN
    prominence: Prominence = "main"


def list_cell(members: Iterable[str]) -> str:
    """Several names in one cell, for a column that is among a Listing's `lists`."""
    return LIST_MARK.join(member.replace(LIST_MARK, ", ") for member in members)


class RowSets(Struct, frozen=True):
    """Some rows of the method's table, by position, for each of several findings."""

    starts: np.ndarray
    rows: np.ndarray

    @classmethod
    def of(cls, sets: Iterable[Iterable[int] | np.ndarray]) -> "RowSets":
        arrays = [np.zeros(0, np.int32), *(np.asarray(rows, np.int32) for rows in sets)]
        return cls(np.cumsum([len(rows) for rows in arrays]), np.concatenate(arrays))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, at: int) -> np.ndarray:
        return self.rows[self.starts[at] : self.starts[at + 1]]


class Listing(Struct, frozen=True, tag="table"):
    """A table. Its column names are for programs; `headings` and `styles` dress them for people.

    `marked` holds the (row, column) positions of cells to pick out, such as winners. `titles` are shown in place of the
    names in the column `node`. A click on one of the first rows opens its `members`. The cells of the columns in
    `lists` come from `list_cell`, and are lists in JSON.
    """

    name: str
    title: str
    table: Table
    headings: dict[str, str] = {}
    styles: dict[str, Style] = {}
    marked: tuple[tuple[int, int], ...] = ()
    note: str = ""
    prominence: Prominence = "main"
    titles: dict[str, str] = {}
    members: RowSets | None = None
    offer: Offer = ""
    lists: tuple[str, ...] = ()

    def heading(self, column: int) -> str:
        name = self.table.names[column]
        return self.headings.get(name, name)

    def text(self, row: int, column: int) -> str:
        cells = self.table.columns[column]
        style = self.styles.get(cells.name, PLAIN)
        text = (style if style.unit or style.percent else Style.of(cells, style.digits)).write(cells.cell(row))
        return self.titles.get(text, text) if cells.name == "node" else text


class Chart(Struct, frozen=True, tag="chart"):
    """`places` are the x and y of every row of the table, drawn or not, so that a dragged box can pick rows.

    A chart can stand `beside` the block before it. A `square` one has a square box, so that circles stay round.
    The `note` says how to read it, and the `hint` what the mouse can do, which only the window shows.
    """

    name: str
    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    note: str = ""
    prominence: Prominence = "main"
    places: tuple[np.ndarray, np.ndarray] | None = None
    tall: bool = False
    beside: bool = False
    short: bool = False
    square: bool = False
    hint: str = ""


class Twig(Struct, frozen=True):
    """One node of a Hierarchy. `parent` is the position of an earlier one, or −1 for a root.

    `condition` is written on the way to it. `shares` draw a bar in the series colours.
    """

    parent: int
    condition: str
    text: str
    detail: str = ""
    shares: tuple[float, ...] = ()
    lit: bool = False


class Hierarchy(Struct, frozen=True, tag="hierarchy"):
    """A tree, drawn from left to right, whose branches fold. `legend` names the colours of the shares.

    `members` has a set for each twig, and a click opens it with those of all below, so only leaves need any rows.
    """

    name: str
    title: str
    twigs: tuple[Twig, ...]
    legend: tuple[str, ...] = ()
    members: RowSets | None = None
    note: str = ""
    prominence: Prominence = "main"

    def children(self) -> dict[int, list[int]]:
        below: dict[int, list[int]] = {at: [] for at in range(-1, len(self.twigs))}
        for at, twig in enumerate(self.twigs):
            below[twig.parent].append(at)
        return below

    def lines(self) -> Iterator[str]:
        """As an indented list."""
        children = self.children()
        waiting = [(at, 0) for at in reversed(children[-1])]
        while waiting:
            at, depth = waiting.pop()
            twig = self.twigs[at]
            text = " → ".join(filter(None, (twig.condition, twig.text)))
            yield "  " * depth + (f"{text} ({twig.detail})" if twig.detail else text)
            waiting += [(child, depth + 1) for child in reversed(children[at])]


class Text(Struct, frozen=True, tag="text"):
    name: str
    title: str
    text: str
    prominence: Prominence = "main"
    is_large: bool = False
    is_code: bool = False


Block = Value | Listing | Chart | Hierarchy | Text
