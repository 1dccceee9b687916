"""Where a table came from, what has been done to it by hand since, and what a reload keeps and loses."""

from dataclasses import replace as changed

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from workbench.core.cells import cell_text
from workbench.core.ordering import with_order
from workbench.core.shares import outgrows
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of, listed, unique_names
from workbench.formats.choices import Choices
from workbench.formats.sources import File, Query

MOST_CELLS_NAMED = 8


class Origin(Struct, frozen=True, eq=False):
    """`typed` has, by column id, the rows whose cells were changed by hand. No earlier value is kept."""

    source: File | Query
    choices: Choices
    typed: dict[str, np.ndarray] = {}
    added_rows: int = 0
    deleted_rows: int = 0
    is_reordered: bool = False

    def after_typing(self, before: Table, after: Table, touched: dict[str, np.ndarray]) -> "Origin":
        typed = dict(self.typed)
        for id, rows in touched.items():
            typed[id] = np.union1d(typed.get(id, rows[:0]), rows[_differs(before.by_id[id], after.by_id[id], rows)])
        return replace(self, typed=typed)

    def after_moving(self, rows: np.ndarray, count: int) -> "Origin":
        """`rows` has the old position of each row, or −1 for a new one, and `count` is how many there were."""
        old = rows[rows >= 0]
        return replace(
            self,
            typed={id: np.flatnonzero(np.isin(rows, typed)) for id, typed in self.typed.items()},
            added_rows=self.added_rows + len(rows) - len(old),
            deleted_rows=self.deleted_rows + count - len(old),
            is_reordered=self.is_reordered or bool((np.diff(old) < 0).any()),
        )

    def choices_for(self, table: Table) -> Choices:
        """The choices that repeat the reading, with the kinds given and the columns deleted since."""
        columns = dict(self.choices.columns)
        for id, choice in columns.items():
            if (column := table.by_id.get(id)) is None:
                columns[id] = replace(choice, skip=True)
            elif not column.formula and (choice.kind or not column.missing.all()):
                columns[id] = replace(choice, kind=column.kind)
        return replace(self.choices, columns=columns)

    def losses(self, table: Table, fresh: Table) -> list[str]:
        """What would be lost if `fresh` took the place of `table`, in words."""
        typed = [(column, self._own_rows(column)) for column in table.columns if not column.formula]
        losses = [
            _("Row {row}, “{column}”: {text}").format(
                row=row + 1, column=column.name, text=cell_text(column, row)[:60] or _("emptied")
            )
            for column, rows in typed
            for row in rows[:MOST_CELLS_NAMED].tolist()
        ][:MOST_CELLS_NAMED]
        if (more := sum(len(rows) for _column, rows in typed) - len(losses)) > 0:
            losses.append(_("{cells} more that were edited").format(cells=count_of("cell", more)))
        if self.added_rows:
            losses.append(_("{rows} that you added").format(rows=count_of("row", self.added_rows)))
        if self.deleted_rows:
            losses.append(_("The deletion of {rows}").format(rows=count_of("row", self.deleted_rows)))
        if self.is_reordered:
            losses.append(_("The order that you gave the rows"))
        if gone := [f"“{column.name}”" for column in table.columns if self._is_gone(column, fresh)]:
            losses.append(_("{names}, which the new reading lacks").format(names=listed(gone)))
        both = [(old, fresh.by_id[old.id]) for old in table.columns if old.id in fresh.by_id and not old.formula]
        return losses + [change for old, new in both if (change := _change_of_unit(new, old))]

    def merged(self, table: Table, fresh: Table) -> Table:
        """The fresh cells under the present names, roles, orders and formulas. New columns come last."""
        columns, notes = [], list(fresh.notes)
        for column in table.columns:
            if column.formula or column.id not in (*self.choices.columns, *fresh.by_id):
                columns.append(changed(column, values=Column.blank("", len(fresh), column.kind).values).pruned())
            elif not self._is_gone(column, fresh):
                columns.append(_dressed(fresh.by_id[column.id], column, notes))
        columns += [column for column in fresh.columns if column.id not in table.by_id]
        names = unique_names(column.name for column in columns)
        return Table((changed(column, name=name) for column, name in zip(columns, names, strict=True)), notes)

    def _own_rows(self, column: Column) -> np.ndarray:
        """In a column that the source does not have, that is every cell, however it was filled."""
        if column.id not in self.choices.columns:
            return np.flatnonzero(~column.missing)
        return self.typed.get(column.id, np.zeros(0, int))

    def _is_gone(self, column: Column, fresh: Table) -> bool:
        return column.id in self.choices.columns and column.id not in fresh.by_id and not column.formula


def _dressed(fresh: Column, old: Column, notes: list[str]) -> Column:
    if old.ordered and fresh.kind == "category":
        if new := [label for label in fresh.labels if label not in old.labels]:
            note = _("“{column}” has new labels, which were put last in its order: {labels}.")
            notes.append(note.format(column=old.name, labels=listed(new)))
        fresh = with_order(fresh, [*old.labels, *new])
    if change := _change_of_unit(fresh, old):
        notes.append(_("Lost in reloading: {loss}.").format(loss=change[0].lower() + change[1:]))
    return changed(fresh, name=old.name, role=old.role, unit=fresh.unit if change else fresh.unit or old.unit)


def _change_of_unit(fresh: Column, old: Column) -> str:
    """Formulas and figures that were written for the old unit would go on as if nothing had happened."""
    if old.unit and fresh.unit not in ("", old.unit):
        message = _("The unit {old} of “{column}”, which is now in {new}")
    elif fresh.kind == "number" and not fresh.unit and outgrows(old, fresh.values):
        message = _("The % of “{column}”, which now has plain numbers: to a formula, 15 is a hundred times 15%")
    else:
        return ""
    return message.format(column=old.name, old=old.unit, new=fresh.unit)


def _differs(before: Column, after: Column, rows: np.ndarray) -> np.ndarray:
    old, new = before.take(rows), after.take(rows)
    if old.has_labels and new.has_labels:
        first, second = (np.array([*column.labels, None], object)[column.values] for column in (old, new))
        return np.asarray(first != second)
    is_same = old.values == new.values if old.kind == new.kind else False
    return np.asarray(~(is_same | (old.missing & new.missing)))
