"""Tables: immutable, typed columns that edits share rather than copy."""

from __future__ import annotations

import datetime
import math
import numbers
import sys
from collections.abc import Iterable, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.formula import Formula
from workbench.core.identity import fingerprint
from workbench.core.making import MOST_STEPS, Making, Source, Step
from workbench.core.words import _, find_name, unique_names

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal["number", "category", "text", "date"]
Role = Literal["input", "target", "name", "ignored"]
CellValue = float | str | datetime.date | None
DATE_TYPE = np.dtype("datetime64[ms]")
KINDS: dict[Kind, str] = {"number": _("number"), "category": _("category"), "text": _("text"), "date": _("date")}
ROLES: dict[Role, str] = {"input": _("input"), "target": _("target"), "name": _("name"), "ignored": _("ignored")}
GAPS: dict[Kind, Any] = {"number": np.nan, "category": np.int32(-1), "text": np.int32(-1)}
GAPS["date"] = np.datetime64("NaT", "ms")
_DATES, _NUMBERS = (datetime.date, np.datetime64), (float, int, np.bool_, numbers.Number)


@dataclass(frozen=True, eq=False)
class Column:
    """`values` are float64 (NaN is missing), DATE_TYPE (NaT), or int32 positions in `labels` (-1).

    Categories repeat, so they can be learned from; text is names, codes and remarks.
    The id starts as the name, and outlives a renaming. An `ordered` category's labels run from low to high.
    With a `formula`, the values are its answers, or all missing if it has a `fault`.
    `made_from` has the ids of all the columns that its values were worked out from, however indirectly.
    If it `is_filled`, some of its cells are typical values that stand in for missing ones.
    Its `making` is how a step or a formula worked it out, which a model repeats on new rows.
    The `unit` of numbers is the sign or word that they are written with. With "%" they are shares: 0.125 is 12.5%.
    """

    name: str
    kind: Kind
    values: np.ndarray
    labels: tuple[str, ...] = ()
    id: str = ""
    role: Role = "input"
    ordered: bool = False
    formula: Formula | None = None
    fault: str = ""
    made_from: tuple[str, ...] = ()
    is_filled: bool = False
    making: Making | None = None
    unit: str = ""

    def __post_init__(self) -> None:
        self.values.flags.writeable = False
        if not self.id:
            object.__setattr__(self, "id", self.name)
        if self.kind != "number":
            object.__setattr__(self, "unit", "")

    @classmethod
    def of(cls, name: str, cells: Sequence[Any] | np.ndarray) -> Column:
        """A column from a copy of Python or numpy values. None, NaN and "" are missing, and strings make categories."""
        misfit = _("Give the cells of “{name}” as one list of numbers, of dates or of texts.").format(name=name)
        if isinstance(cells, str | Mapping) or not isinstance(cells, Sized) or getattr(cells, "ndim", 1) != 1:
            raise Refusal(misfit)
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "fiubM":
            is_date = cells.dtype.kind == "M"
            return cls(name, "date" if is_date else "number", cells.astype(DATE_TYPE if is_date else np.float64))
        if any(isinstance(cell, str) for cell in cells):
            codes: dict[str, int] = {}
            values = [-1 if is_gap(cell) else codes.setdefault(str(cell), len(codes)) for cell in cells]
            return cls(name, "category", np.array(values, np.int32), tuple(codes))
        known = [None if is_gap(cell) else cell for cell in cells]
        is_date = any(isinstance(cell, _DATES) for cell in cells)
        if not all(isinstance(cell, _DATES if is_date else _NUMBERS) for cell in known if cell is not None):
            raise Refusal(misfit)
        return cls(name, "date" if is_date else "number", np.array(known, DATE_TYPE if is_date else np.float64))

    @classmethod
    def blank(cls, name: str, rows: int, kind: Kind = "number", id: str = "") -> Column:
        return cls(name, kind, np.full(rows, GAPS[kind]), id=id)

    def __len__(self) -> int:
        return len(self.values)

    def __getstate__(self) -> dict[str, Any]:
        """A copy, since another thread may cache a property while this one pickles."""
        return dict(vars(self))

    @property
    def has_labels(self) -> bool:
        return self.kind in ("category", "text")

    @property
    def missing(self) -> np.ndarray:
        return self.values < 0 if self.has_labels else np.isnan(self.values)

    @cached_property
    def fingerprint(self) -> str:
        about = self.id, self.name, self.kind, self.role, self.ordered, self.fault, self.made_from, self.is_filled
        return fingerprint(*about, self.unit, self.values, self.labels)

    @property
    def lineage(self) -> tuple[str, ...]:
        """The `made_from` of a column that is worked out from this one."""
        return (self.id, *self.made_from)

    def made_by(self, step: Step, *sources: Column) -> Column:
        making = Making(step, tuple(Source(c.name, c.kind, c.making, c.labels * c.ordered) for c in sources))
        return replace(self, making=making if making.steps <= MOST_STEPS else None)

    def cell(self, row: int) -> CellValue:
        value = self.values[row].item()
        if self.has_labels:
            return self.labels[value] if value >= 0 else None
        if isinstance(value, datetime.datetime):
            return value.date() if value.time() == datetime.time() else value
        return None if value is None or math.isnan(value) else float(value)

    def cells(self) -> list[CellValue]:
        if self.kind == "number":
            return [None if math.isnan(value) else value for value in self.values.tolist()]
        return [self.cell(row) for row in range(len(self))]

    def take(self, rows: np.ndarray | slice) -> Column:
        return replace(self, values=self.values[rows])

    def take_or_gap(self, rows: np.ndarray) -> Column:
        """Like `take`, with a missing cell for each −1."""
        return replace(self, values=np.append(self.values, GAPS[self.kind])[rows])

    def with_value(self, rows: np.ndarray, value: Any) -> Column:
        values = self.values.copy()
        values[rows] = value
        return replace(self, values=values)

    def pruned(self) -> Column:
        """Without the labels that no cell has, so that deleted text does not live on. Ordered levels stay."""
        if not self.has_labels or self.ordered:
            return self
        used = np.zeros(len(self.labels) + 1, bool)
        used[self.values] = True
        if used[:-1].all():
            return self
        moved = np.append(np.cumsum(used[:-1]) - 1, -1).astype(np.int32)
        return replace(self, values=moved[self.values], labels=tuple(compress(self.labels, used.tolist())))


class Table:
    """Equally long columns, given as Columns or as a mapping of names to cells.

    `notes` say what the reader of its file had to decide or leave out; results repeat them as warnings.
    """

    def __init__(self, columns: Iterable[Column] | Mapping[str, Any], notes: Iterable[str] = ()) -> None:
        if isinstance(columns, Mapping):
            columns = (Column.of(str(name), cells) for name, cells in columns.items())
        self.columns: tuple[Column, ...] = tuple(getattr(as_table(columns), "columns", columns))
        if not all(isinstance(column, Column) for column in self.columns):
            raise Refusal(_("Make a table from a DataFrame, or from a dict of each column's name and cells."))
        if len(set(ids := [column.id for column in self.columns])) < len(ids):
            pairs = zip(self.columns, unique_names(ids), strict=True)
            self.columns = tuple(column if column.id == id else replace(column, id=id) for column, id in pairs)
        self.notes = tuple(notes)
        self.names = tuple(column.name for column in self.columns)
        if len({len(column.values) for column in self.columns}) > 1:
            raise Refusal(_("The columns of a table must all have the same number of rows."))
        if len(set(self.names)) < len(self.names):
            repeated = next(name for name in self.names if self.names.count(name) > 1)
            raise Refusal(_("There is already a column called “{name}”.").format(name=repeated))

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    __getstate__ = Column.__getstate__

    def __getitem__(self, name: str) -> Column:
        return self.columns[find_name(name, self.names, _("column"))]

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {', '.join(self.names)}>"

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint([column.fingerprint for column in self.columns], self.notes)

    @cached_property
    def by_id(self) -> dict[str, Column]:
        return {column.id: column for column in self.columns}

    def with_role(self, role: Role) -> Column | None:
        return next((column for column in self.columns if column.role == role), None)

    def take(self, rows: np.ndarray | slice) -> Table:
        if isinstance(rows, slice) or np.ndim(rows) == 1:
            with suppress(IndexError):
                return Table((column.take(rows) for column in self.columns), self.notes)
        raise Refusal(_("Give the rows as a slice, or as a list of their positions from 0."))

    def with_column(self, column: Column) -> Table:
        """This table with `column` in place of the one that has its id, or else at the end."""
        return Table((self.by_id | {column.id: column}).values(), self.notes)

    def records(self) -> list[dict[str, CellValue]]:
        rows = zip(*(column.cells() for column in self.columns), strict=True)
        return [dict(zip(self.names, row, strict=True)) for row in rows]

    def to_pandas(self) -> pd.DataFrame:
        from workbench.core.frames import to_frame

        return to_frame(self)


def is_gap(cell: Any) -> bool:
    """Whether a Python value stands for a missing cell: None, "", NaN, NaT or pandas' NA."""
    if isinstance(cell, str):
        return not cell
    if cell is None or cell is getattr(sys.modules.get("pandas"), "NA", None):
        return True
    return isinstance(cell, _NUMBERS + _DATES) and bool(cell != cell)


def as_table(value: Any) -> Any:
    """A DataFrame as a Table, and anything else as it is."""
    # Only a caller who has imported pandas can be holding a DataFrame.
    frame_type: Any = getattr(sys.modules.get("pandas"), "DataFrame", ())
    if isinstance(value, frame_type):
        from workbench.core.frames import from_frame

        return from_frame(value)
    return value
