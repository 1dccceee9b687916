"""The columns of a source, once their names and rows are known, become a table."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import msgspec
import numpy as np

from workbench.core.cells import retyped
from workbench.core.finding import Search
from workbench.core.parallel import in_parallel
from workbench.core.table import GAPS, Column
from workbench.core.texts import Texts
from workbench.core.words import _, unique_names
from workbench.formats.choices import Choices, ColumnChoice
from workbench.formats.columns import read_column
from workbench.formats.grid import SPLIT_SHARE
from workbench.formats.readings import Habits, Reading


class Field(NamedTuple):
    """A column whose cells have yet to be read. `stored` has those that the source holds as numbers.

    If `rows` are given, only they are data. They are cut out late, since that makes a copy.
    Unless a kind is chosen, it is text if it `is_text`, or if it `keeps_words` and has even one.
    """

    name: str
    texts: Texts
    stored: np.ndarray | None = None
    rows: np.ndarray | None = None
    unit: str = ""
    is_text: bool = False
    keeps_words: bool = False


@dataclass(frozen=True)
class Fields:
    """A Column among the `parts` is one whose kind the source declares."""

    parts: list[Field | Column]
    notes: tuple[str, ...] = ()
    habits: Habits = field(default_factory=lambda: Habits(".", "."))
    separator: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()


def column_names(given: list[str]) -> list[str]:
    return unique_names(name.strip() or _("Column {number}").format(number=at + 1) for at, name in enumerate(given))


def read_fields(fields: Fields, choices: Choices) -> list[Reading]:
    """Each column's id is its key in `choices`. This empties `fields`, so that each cell is held only once."""
    names, count = [part.name for part in fields.parts], len(fields.parts)
    # Next month's file may write a name in capitals.
    keys = {key.casefold(): key for key in choices.columns.keys() - names}
    ids = {name: name if name in choices.columns else keys.pop(name.casefold(), name) for name in names}
    doubtful: dict[str, Field] = {}

    def read(part: Field | Column, habits: Habits = fields.habits) -> Reading:
        choice = choices.for_column(ids[part.name])
        if isinstance(part, Column):
            return _declared(part, choice, habits)
        name, texts, stored, rows, unit, is_text, keeps_words = part
        if rows is not None:
            texts, stored = texts.take(rows), None if stored is None else stored[rows]
        if is_text and not choice.kind:
            choice = msgspec.structs.replace(choice, kind="text")
        reading = read_column(name, texts, habits, choice, stored, keeps_words)
        if reading.is_doubtful:
            doubtful[part.name] = part
        return reading._replace(column=replace(reading.column, unit=unit)) if unit else reading

    readings = list(in_parallel(read, _drained(fields.parts), count, (SPLIT_SHARE, 1)))
    if (shown := _habits_shown(readings, fields.habits, fields.separator)) != fields.habits:
        again = (doubtful.get(name) for name in names)
        readings = [read(part, shown) if part else first for part, first in zip(again, readings, strict=True)]
    return [one._replace(column=replace(one.column, id=ids[one.column.name])) for one in readings]


def _drained(parts: list[Field | Column]) -> Iterator[Field | Column]:
    parts.reverse()
    while parts:
        yield parts.pop()


def _declared(column: Column, choice: ColumnChoice, habits: Habits) -> Reading:
    if column.has_labels and choice.kind in ("number", "date"):
        reading = read_column(column.name, Texts.of_labels(column.values, column.labels).trimmed(), habits, choice)
        return reading._replace(column=replace(reading.column, role=column.role), is_doubtful=False)
    found = {marker: rows for marker in choice.missing if (rows := Search(marker, True, True).matches(column)).any()}
    for rows in found.values():
        column = column.with_value(rows, GAPS[column.kind]).pruned()
    return Reading(retyped(column, choice.kind or column.kind), [], markers=dict.fromkeys(found, True))


def _habits_shown(readings: list[Reading], usual: Habits, separator: str) -> Habits:
    """What the columns that prove a habit agree on."""
    marks = {reading.decimal for reading in readings if reading.is_proven} - {None}
    orders = {reading.day_first for reading in readings if reading.is_proven} - {None}
    usual = usual._replace(
        day_first=orders.pop() if len(orders) == 1 else None,
        na_is_missing=any(reading.na_was_missing for reading in readings),
    )
    if len(marks) == 1 and (mark := marks.pop()):
        return usual._replace(decimal=mark, sure_of="" if mark == separator else ".,")
    return usual
