"""Edits one node's table: cell by cell, as noisy causes, or by a formula."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.words import _, listed
from workbench.models.bayes.editing import rows
from workbench.models.bayes.editing.families import Family
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node
from workbench.models.bayes.rules import combinations
from workbench.ui.formula_line import FormulaLine
from workbench.ui.grid.view import Grid
from workbench.ui.network.sheets import TableSheet
from workbench.ui.widgets import OneLine, Picker, button, column, row

if TYPE_CHECKING:
    from workbench.ui.network.view import NetworkView

_HINTS = {
    "chance": _("Each row adds up to 1."),
    "utility": _("Gains are positive, and costs negative."),
    "total": _("The total is the sum of each utility times its weight."),
    "noisy": _("What each cause would bring about alone. The last state means no effect."),
}
NARROWEST_COLUMN = 60


class TableEditor(QWidget):
    def __init__(self, view: NetworkView) -> None:
        super().__init__()
        self._view, self._id, self._is_later, self._wants_formula = view, "", False, False
        self.key = ""
        self.sheet, self.way, self.when, self.hint = TableSheet(), Picker(), Picker(), OneLine("small")
        self.grid = Grid(self.sheet)
        self.grid.verticalHeader().hide()
        self.formula = FormulaLine(_('Such as Smoke = "yes" or Heat = "high"'))
        self.complement = button(_("Complement"), self._complement, "link")
        self.normalise = button(_("Normalise"), self._normalise, "link")
        self.complement.setToolTip(_("Fills the selected column with what the rest of each row leaves."))
        self.normalise.setToolTip(_("Divides the selected rows, and any marked ones, by their sums."))
        foot = row(self.hint, self.complement, self.normalise)
        foot.setStretch(0, 1)
        self.setLayout(column(row(self.way, self.when, None), self.formula, self.grid, foot, spacing=3))
        self.setFocusProxy(self.grid)
        self.sheet.request = lambda row, column, text: self._type({(row, column): text})
        self.grid.pasted.connect(self._paste)
        self.grid.cleared.connect(self._clear)
        self.grid.refused.connect(view.complain)
        self.way.picked.connect(self._choose_way)
        self.when.picked.connect(self._choose_period)
        self.formula.editingFinished.connect(self._enter_formula)

    @property
    def family(self) -> Family:
        network = self._view.network
        return Family.of(network.by_id, node := network.by_id[self._id], self._is_later and bool(node.later))

    def show_node(self, node: Node) -> None:
        if is_new := node.id != self._id:
            self._id, self._is_later, self._wants_formula = node.id, bool(node.later), False
            self.formula.setModified(False)
        family = self.family
        self.key = family.key
        way = "formula" if self._wants_formula else rows.way_of(family)
        is_new |= self.sheet.show(family, self._view.network.drafts.get(family.key, {}))
        for at in range(self.sheet.shape[1]):
            least = NARROWEST_COLUMN if is_new else self.grid.columnWidth(at)
            self.grid.setColumnWidth(at, max(self.grid.natural_width(at, 180), least))
        if is_new:
            self.grid.go_to(0, self.sheet.heads)
        noisy = {"noisy": _("Noisy-OR") if len(node.states) == 2 else _("Noisy-MAX")} if node.kind == "chance" else {}
        self.way.offer({"table": _("Table"), **noisy, "formula": _("Formula")}, way)
        self.when.offer({False: _("First period"), True: _("Later periods")}, family.is_later)
        if not self.formula.isModified():
            self.formula.setText(rows.written_formula(family))
        self.formula.table = combinations(family.parents) if way == "formula" else self.formula.table
        self.hint.setText("" if way == "formula" else _HINTS.get(way, _HINTS[node.kind]))
        if totals := [format_number(sum(draft), digits=6) for draft in self.sheet.drafts.values()]:
            self.hint.setText(
                _("The marked rows add up to {totals}, and count only once that is 1.").format(
                    totals=listed(totals, most=6)
                )
            )
        is_typed = node.kind == "chance" and way != "formula"
        shown = {self.way: node.kind != "total", self.when: node.later, self.formula: way == "formula"}
        for part, is_shown in (shown | {self.complement: is_typed, self.normalise: is_typed}).items():
            part.setVisible(bool(is_shown))

    def _change(self, change: Callable[[Network, Family], Network]) -> bool:
        if self._id not in self._view.network.by_id:
            return True
        return self._view.change(_("edit a table"), lambda network: change(network, self.family))

    def _put(self, typed: Callable[[], rows.Rows]) -> bool:
        return self._change(lambda network, family: rows.with_rows(network, family, typed()))

    def _type(self, texts: Mapping[tuple[int, int], str]) -> bool:
        return self._put(lambda: self.sheet.typed(texts))

    def _paste(self, top: int, left: int, block: list[list[str]]) -> None:
        """Cells that fall on the rows' own names must agree with them, so that a copied table goes back whole."""
        cells = {(top + r, left + c): text for r, line in enumerate(block) for c, text in enumerate(line)}
        height, width = self.sheet.shape
        for (r, c), text in cells.items():
            is_inside = r < height and c < width
            if not (is_inside and (self.sheet.is_editable(r, c) or text.strip() in ("", self.sheet.text(r, c)))):
                message = _("The pasted block of {rows} × {columns} does not fit the table from this cell.")
                return self._view.complain(message.format(rows=len(block), columns=len(block[0])))
        self._type({place: text for place, text in cells.items() if self.sheet.is_editable(*place)})

    def _clear(self) -> None:
        try:
            down, across = self.grid.checked_block()
        except Refusal as refusal:
            return self._view.complain(str(refusal))
        self._type({(r, c): "" for r in down for c in across if self.sheet.is_editable(r, c)})

    def _complement(self) -> None:
        down, across = self.grid.selected_block()
        is_one_state = len(across) == 1 and self.sheet.is_editable(0, across[0])
        at = (across[0] if is_one_state else self.sheet.shape[1] - 1) - self.sheet.heads
        self._put(lambda: {r: rows.complemented(self.sheet.values(r), at) for r in down or self.sheet.drafts})

    def _normalise(self) -> None:
        chosen = {*self.grid.selected_block()[0], *self.sheet.drafts}
        self._put(lambda: {r: rows.normalised(self.sheet.values(r)) for r in chosen})

    def _choose_period(self, is_later: bool) -> None:
        self._is_later, self._wants_formula = is_later, False
        self.show_node(self.family.node)

    def _choose_way(self, way: rows.Way) -> None:
        self._wants_formula = way == "formula"
        if way not in ("formula", rows.way_of(self.family)):
            self._change(
                lambda old, family: rows.with_rule(old, family, rows.nearest_noisy(family) if way == "noisy" else None)
            )
        self.show_node(self.family.node)
        (self.formula if way == "formula" else self.grid).setFocus()

    def _enter_formula(self) -> None:
        text = self.formula.text()
        if self.formula.isModified() and text.strip():
            self.formula.setModified(False)
            if self._change(lambda old, family: rows.with_rule(old, family, rows.read_formula(family, text))):
                self._wants_formula = False
            else:
                self.formula.setText(text)
                self.formula.setModified(True)
