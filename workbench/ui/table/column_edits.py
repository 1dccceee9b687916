"""What a column's menu offers in a table that can be edited."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from workbench.core.table import KINDS, Column, Role
from workbench.core.words import _, ngettext
from workbench.project.document import Document
from workbench.ui.popups import MenuEntry, ticked_if
from workbench.ui.prompts import ask_text
from workbench.ui.table.dialogs import FormulaDialog, OrderDialog

if TYPE_CHECKING:
    from workbench.ui.table.view import TableView

_ROLES: dict[Role, str] = {
    "input": _("Input: used to explain or predict"),
    "target": _("Target: what is to be predicted"),
    "name": _("Name: tells the rows apart"),
    "ignored": _("Ignored: left out of analyses"),
}
_USUAL_UNITS = ("", "%", "$", "€", "£", "¥")


class ColumnEdits:
    def __init__(self, view: TableView) -> None:
        self._view, self._id = view, view.id

    def entries(self, column: Column) -> list[MenuEntry]:
        at, name = self._view.cells.table.columns.index(column), column.name
        chosen = [selected.name for selected in self._view.grid.selected_columns] or [name]

        def for_each(edit: Callable[..., object], value: str) -> Callable[[], object]:
            return partial(self._view.edits.attempt, partial(self._change_each, edit, chosen, value))

        kinds: list[MenuEntry] = [
            (ticked_if(kind == column.kind, title.capitalize()), for_each(Document.set_kind, kind))
            for kind, title in KINDS.items()
        ]
        roles: list[MenuEntry] = [
            (ticked_if(role == column.role, title), for_each(Document.set_role, role)) for role, title in _ROLES.items()
        ]
        own: list[MenuEntry] = [(_("Kind"), kinds)]
        if column.formula:
            keep = partial(self._do, Document.set_formula, name, None)
            own = [(_("Change the formula…"), partial(self.write_formula, column)), (_("Keep only its values"), keep)]
        elif column.kind == "category":
            order = partial(self._view.grid.attempt, partial(self._order, column))
            own.append((ticked_if(column.ordered, _("Order of categories…")), order))
        if column.kind == "number":
            units: list[MenuEntry] = [
                (ticked_if(unit == column.unit, unit or _("None")), for_each(Document.set_unit, unit))
                for unit in dict.fromkeys((*_USUAL_UNITS, column.unit))
            ]
            own.append((_("Unit"), [*units, (_("Another…"), partial(self._ask_unit, column, chosen))]))
        is_sorted = self._view.arranged.sort and self._view.arranged.sort[0] == column.id
        keep_order: list[MenuEntry] = [(_("Keep the rows in this order"), self._keep_order)] if is_sorted else []
        delete = ngettext("Delete the column", "Delete {count} columns", len(chosen)).format(count=len(chosen))
        return [
            *keep_order,
            None,
            (_("Rename…"), partial(self.rename, column)),
            (_("Role"), roles),
            *own,
            None,
            (_("Insert a column before"), partial(self.insert, at)),
            (_("Insert a column after"), partial(self.insert, at + 1)),
            (_("Move left"), partial(self.move, at, at - 1)),
            (_("Move right"), partial(self.move, at, at + 1)),
            (delete, partial(self._do, Document.delete_columns, chosen)),
        ]

    def rename(self, column: Column) -> None:
        if (name := ask_text(self._view, _("Rename column"), column.name)) is not None:
            self._do(Document.rename_column, column.name, name)

    def insert(self, at: int | None = None) -> None:
        at = self._view.cells.shape[1] if at is None else at
        if self._do(Document.insert_column, "", at):
            self._view.grid.go_to(max(self._view.grid.rowAt(0), 0), at)

    def move(self, at: int, to: int) -> None:
        names = self._view.cells.table.names
        if 0 <= to < len(names) and self._do(Document.move_column, names[at], to):
            self._view.grid.selectColumn(to)

    def write_formula(self, old: Column | None = None) -> None:
        def edit(name: str, formula: str, document: Document) -> None:
            if old is None:
                document.insert_column(self._id, name, formula=formula)
                return
            with document.as_one(_("change a formula")):
                document.set_formula(self._id, old.name, formula)
                document.rename_column(self._id, old.name, name)

        def apply(name: str, formula: str) -> None:
            self._view.edits.make(partial(edit, name, formula))
            if old is None:
                self._view.grid.go_to(max(self._view.grid.rowAt(0), 0), self._view.cells.shape[1] - 1)

        FormulaDialog(self._view.session, self._view.table, old, apply).open()

    def _ask_unit(self, column: Column, chosen: list[str]) -> None:
        if (unit := ask_text(self._view, _("Another unit, such as CHF or kg"), column.unit)) is not None:
            self._view.edits.attempt(partial(self._change_each, Document.set_unit, chosen, unit))

    def _order(self, column: Column) -> None:
        def apply(levels: list[str] | None) -> None:
            self._view.edits.make(lambda document: document.set_order(self._id, column.name, levels))
            self._view.arrange(replace(self._view.wanted))

        OrderDialog(self._view.session, column, apply).open()

    def _keep_order(self) -> None:
        view = self._view
        if sort := view.arranged.sort:
            name, wanted = view.table.by_id[sort[0]].name, replace(view.wanted, sort=None, picked=None)
            view.arrange(replace(wanted, filter=""))
            self._do(Document.sort_rows, name, sort[1])
            view.arrange(wanted)

    def _change_each(self, edit: Callable[..., object], names: list[str], value: str, document: Document) -> None:
        with document.as_one(ngettext("change a column", "change columns", len(names))):
            for name in names[:1] if edit is Document.set_role and value in ("target", "name") else names:
                edit(document, self._id, name, value)

    def _do(self, edit: Callable[..., object], *arguments: object) -> bool:
        return self._view.edits.attempt(lambda document: edit(document, self._id, *arguments))
