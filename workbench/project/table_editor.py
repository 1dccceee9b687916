"""The edits of a table's columns and rows. Rows count from 0, and columns go by name."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace as changed
from typing import Any, get_args

import numpy as np
from msgspec.structs import replace

from workbench.core.blanks import PADDING
from workbench.core.cells import retyped
from workbench.core.column_formulas import formula_text, parse_formula, recomputed
from workbench.core.errors import Refusal
from workbench.core.identity import new_id
from workbench.core.labels import tidy_label
from workbench.core.numerals import read_numeral
from workbench.core.ordering import sort_order, with_order
from workbench.core.progress import report_progress
from workbench.core.table import Column, Kind, Role, Table
from workbench.core.words import _, count_of, find_name
from workbench.models.looks.subjects import SUBJECTS, subjects
from workbench.models.registry import find_method
from workbench.project.editor import Editor, checked_text
from workbench.project.items import Item

MOST_NEW_ROWS = 1_000_000
Rows = Iterable[int] | np.ndarray


class TableEditor(Editor):
    def insert_rows(self, table: str, at: int | None = None, count: int = 1) -> None:
        """Adds empty rows before the row `at`, or else at the end."""
        size = len(self._own(table))
        if not (isinstance(count, int | np.integer) and 1 <= count <= MOST_NEW_ROWS):
            raise Refusal(_("Add from 1 to {rows} at a time.").format(rows=count_of("row", MOST_NEW_ROWS)))
        at = size if at is None else _place(at, size)
        self._move(table, _("insert rows"), np.r_[:at, np.full(count, -1), at:size])

    def delete_rows(self, table: str, rows: Rows) -> None:
        self._move(table, _("delete rows"), np.delete(np.arange(len(self._own(table))), self._rows(table, rows)))

    def move_rows(self, table: str, rows: Rows, to: int) -> None:
        """Afterwards the rows stand together, the first of them at `to`."""
        moved = self._rows(table, rows)
        rest = np.delete(np.arange(len(self._own(table))), moved)
        self._move(table, _("move rows"), np.insert(rest, _place(to, len(rest)), moved))

    def sort_rows(self, table: str, by: str, descending: bool = False) -> None:
        self._move(table, _("sort rows"), sort_order(self._own(table)[by], descending))

    def insert_column(
        self, table: str, name: str = "", at: int | None = None, *, kind: Kind = "number", formula: str = ""
    ) -> str:
        """Adds an empty column, or one that follows a `formula`, and returns its name."""
        old = self._own(table)
        unused = (_("Column {number}").format(number=number) for number in range(len(old.columns) + 1, 10**6))
        name = _name(name or next(free for free in unused if free not in old.names))
        column = Column.blank(name, len(old), _one_of(kind, Kind, _("kind")), new_id())
        column = changed(column, formula=parse_formula(old, formula)) if formula else column
        at = len(old.columns) if at is None else _place(at, len(old.columns))
        self._set_columns(table, _("insert a column"), [*old.columns[:at], column, *old.columns[at:]], column.id)
        return name

    def add_columns(self, table: str, columns: Iterable[Column]) -> None:
        self._set_columns(table, _("add columns"), [*self._own(table).columns, *columns])

    def delete_columns(self, table: str, columns: Sequence[str] | str) -> None:
        old = self._own(table)
        doomed = self._names(table, columns)
        if not (kept := [column for column in old.columns if column.name not in doomed]):
            raise Refusal(_("A table needs at least one column. To delete the table, use the sidebar."))
        self._set_columns(table, _("delete columns"), kept)

    def move_column(self, table: str, column: str, to: int) -> None:
        old = self._own(table)
        columns = [other for other in old.columns if other is not old[column]]
        columns.insert(_place(to, len(columns)), old[column])
        with self.as_one(_("move a column")):
            self._set_columns(table, "", columns)
            for item in self.project.items:
                if item.source == self[table].id and item.method in SUBJECTS:
                    self._keep_subjects(item, old, self._own(table))

    def rename_column(self, table: str, column: str, name: str) -> None:
        if (old := self._own(table)[column]).name != _name(name):
            self._set_column(table, _("rename a column"), changed(old, name=_name(name)))

    def set_kind(self, table: str, column: str, kind: Kind) -> None:
        old, kind = self._plain(table, column), _one_of(kind, Kind, _("kind"))
        if old.kind != kind:
            self._set_column(table, _("change a column’s kind"), retyped(old, kind))

    def set_order(self, table: str, column: str, levels: Sequence[str] | None) -> None:
        """Makes the column a category whose `levels` run from low to high. None takes the order away."""
        old = retyped(self._plain(table, column), "category")
        new = changed(old, ordered=False).pruned() if levels is None else with_order(old, levels)
        self._set_column(table, _("order categories"), new)

    def set_role(self, table: str, column: str, role: Role) -> None:
        """A table has one target and one name. An earlier target becomes an input, and an earlier name is ignored."""
        old, role = self._own(table), _one_of(role, Role, _("role"))
        if old[column].role == role:
            return
        if role in ("target", "name") and (earlier := old.with_role(role)) is not None:
            old = old.with_column(changed(earlier, role="input" if role == "target" else "ignored"))
        self._put_table(table, _("change a column’s role"), old.with_column(changed(old[column], role=role)))

    def set_unit(self, table: str, column: str, unit: str) -> None:
        """Has numbers written with a sign or a word, such as € or kg. With "%", 0.125 shows as 12.5%."""
        old, unit = self._own(table)[column], checked_text(unit).strip(PADDING)
        if old.kind != "number":
            raise Refusal(_("“{name}” does not hold numbers, so it has no unit.").format(name=old.name))
        if unit and getattr(read_numeral(f"1 {unit}", "."), "unit", "") != unit:
            raise Refusal(_("A unit is a currency, % or one short word, such as kg."))
        if old.unit != unit:
            self._set_column(table, _("change a column’s unit"), changed(old, unit=unit))

    def set_formula(self, table: str, column: str, formula: str | None) -> None:
        """None keeps the present values, as plain cells. Another formula starts with no unit, as a new one does."""
        old = self._own(table)
        new = changed(old[column], formula=None if formula is None else parse_formula(old, formula), fault="")
        if new.formula and formula_text(old, new.formula) != ((was := old[column].formula) and formula_text(old, was)):
            new = changed(new, unit="")
        with self.as_one(_("change a formula")):
            self._set_columns(table, "", old.with_column(new).columns, new.id)
            if (origin := self[table].origin) and formula is None and old[column].formula:
                # Its cells are now the user's own, and a reload must ask before it overwrites them.
                typed = origin.typed | {new.id: np.arange(len(old))}
                self._put("", replace(self[table], origin=replace(origin, typed=typed)))

    def clear_notes(self, table: str) -> None:
        """Drops what the reader noted, once it has been checked, so that results no longer repeat it."""
        if (old := self._own(table)).notes:
            self._put_table(table, _("clear notes"), Table(old.columns))

    def _own(self, table: str) -> Table:
        if self[table].steps is not None:
            message = _("“{name}” is made by its steps, so it cannot be edited. Change its source, or add a step.")
            raise Refusal(message.format(name=self[table].name))
        return self.content(table, Table)

    def _plain(self, table: str, column: str) -> Column:
        if (found := self._own(table)[column]).formula:
            message = _("“{name}” follows a formula. Change the formula, or keep only its values first.")
            raise Refusal(message.format(name=found.name))
        return found

    def _names(self, table: str, columns: Iterable[str]) -> list[str]:
        """The columns' own names, each once. One name will do for a list."""
        is_several = isinstance(columns, Iterable) and not isinstance(columns, str)
        given: Iterable[Any] = columns if is_several else [columns]
        return list(dict.fromkeys(self._own(table)[name].name for name in given))

    def _rows(self, table: str, rows: Rows) -> np.ndarray:
        """The positions in the order given, each once."""
        given, size = positions_in(rows), len(self._own(table))
        if len(given) and (given.min() < 0 or given.max() >= size):
            message = _("“{name}” has {rows}. Give each by its position, from 0.")
            raise Refusal(message.format(name=self[table].name, rows=count_of("row", size)))
        has_repeats = len(given) > 1 and np.bincount(given).max() > 1
        return given[np.sort(np.unique(given, return_index=True)[1])] if has_repeats else given

    def _move(self, table: str, label: str, rows: np.ndarray) -> None:
        old, origin, has_new = self._own(table), self[table].origin, (rows < 0).any()
        if np.array_equal(rows, np.arange(len(old))):
            return
        columns: list[Column] = []
        for column in old.columns:
            report_progress(len(columns) / len(old.columns))
            moved = column.take_or_gap(rows) if has_new else column.take(rows)
            columns.append(moved.pruned() if len(rows) < len(old) else moved)
        new = recomputed(Table(columns, old.notes))
        with self.as_one(label):
            self._put("", replace(self[table], content=new, origin=origin and origin.after_moving(rows, len(old))))
            for item in self.project.items:
                if item.source == self[table].id and item.method:
                    names = (p.name for p in find_method(item.method).settings if p.setting.rows)
                    held = {name: numbers for name in names if (numbers := item.settings.get(name))}
                    now = {name: (np.flatnonzero(np.isin(rows + 1, held[name])) + 1.0).tolist() for name in held}
                    if now != held:
                        self._put("", replace(item, settings=item.settings | now))

    def _keep_subjects(self, chart: Item, old: Table, new: Table) -> None:
        """Automatic means the first column that will do, so a chart names its columns if another has come first."""
        held = {setting: chart.settings.get(setting) for setting in SUBJECTS[chart.method]}
        names = {setting: old.by_id[id].name for setting, id in held.items() if id in old.by_id}
        with suppress(Refusal):
            before, after = ([column.id for column in subjects(one, chart.method, names)] for one in (old, new))
            if before != after:
                pinned = {setting: id or found for (setting, id), found in zip(held.items(), before, strict=True)}
                self._put("", replace(chart, settings=chart.settings | pinned))

    def _set_column(self, table: str, label: str, column: Column) -> None:
        self._put_table(table, label, self._own(table).with_column(column))

    def _set_columns(self, table: str, label: str, columns: Iterable[Column], new_formula: str = "") -> None:
        old = self._own(table)
        new = recomputed(Table(columns, old.notes), old)
        if new_formula and (fault := new.by_id[new_formula].fault):
            raise Refusal(fault)
        if new.columns != old.columns:
            self._put(label, replace(self[table], content=new))

    def _put_table(self, table: str, label: str, new: Table, touched: dict[str, np.ndarray] | None = None) -> None:
        old, origin = self._own(table), self[table].origin
        origin = origin.after_typing(old, new, touched) if origin and touched else origin
        self._put(label, replace(self[table], content=recomputed(new, old), origin=origin))


def positions_in(rows: Any) -> np.ndarray:
    """One whole number will do for a list of them."""
    if isinstance(rows, range):
        return np.arange(rows.start, rows.stop, rows.step)
    with suppress(ValueError):
        given = rows if isinstance(rows, np.ndarray) else np.array(list(rows) if isinstance(rows, Iterable) else [rows])
        if given.ndim == 1 and (given.dtype.kind in "iu" or len(given) == 0):
            return given.astype(np.int64)
    raise Refusal(_("Give each row by its position, as a whole number from 0."))


def _name(text: str) -> str:
    if not (name := " ".join(tidy_label(checked_text(text)).strip(PADDING).split())):
        raise Refusal(_("A column needs a name."))
    return name


def _place(at: object, last: int) -> int:
    if not isinstance(at, int | np.integer) or not 0 <= at <= last:
        raise Refusal(_("The position must be a whole number from 0 to {last}.").format(last=last))
    return int(at)


def _one_of(word: str, choices: object, what: str) -> Any:
    return get_args(choices)[find_name(word, get_args(choices), what)]
