"""The dialog in which the user says which column records each node, and what its cells mean."""

from contextlib import suppress
from functools import partial
from itertools import pairwise

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFormLayout, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from workbench.core.errors import Refusal
from workbench.core.numbers import format_exact, format_number
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of, listed
from workbench.models.bayes.learning.matching import match_columns, states_in
from workbench.models.bayes.learning.meanings import current_reading, meanings_of, overlap, range_in, states_of_labels
from workbench.models.bayes.learning.suggesting import MOST_LABELS, suggested_readings
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node, Reading
from workbench.models.columns import known_numbers
from workbench.ui.dialog import Dialog
from workbench.ui.grid.view import ROW_HEIGHT
from workbench.ui.session import Session
from workbench.ui.widgets import Picker, button, column, commit_typing, label, panel, row, say, scrolling, styled

# A column of numbers with more values than this is given ranges, and not a state for each value.
MOST_CODES = 12


class Matches(QWidget):
    """Under the setting that chooses an analysis's table: how many nodes it records, and the way to the dialog."""

    def __init__(self, session: Session, id: str, setting: str) -> None:
        super().__init__()
        self._session, self._id, self._setting = session, id, setting
        self.count, self.open = label(role="small"), button(_("Match the columns…"), self._open)
        self.setLayout(column(self.count, self.open, spacing=3, margins=(0, 3)))

    def refresh(self) -> None:
        inputs = self._inputs()
        self.setVisible(inputs is not None)
        if inputs:
            nodes = [node for node in inputs[0].flat.nodes if node.states]
            found = len(match_columns(nodes, inputs[1])[0])
            say(
                self.count, _("Columns for {found} of {nodes}.").format(found=found, nodes=count_of("node", len(nodes)))
            )
            self.open.setVisible(inputs[0].periods == 1 and bool(nodes))

    def _inputs(self) -> tuple[Network, Table] | None:
        document = self._session.document
        item = document[self._id]
        with suppress(Refusal):
            if (table := item.settings.get(self._setting)) and document.is_ready(table):
                return document.content(item.source, Network), document.content(table, Table)
        return None

    def _open(self) -> None:
        if inputs := self._inputs():
            MatchDialog(self._session, self._session.document[self._id].source, inputs[1]).open()


class MatchDialog(Dialog):
    """Nothing is changed, and no guess counts, until it is accepted."""

    def __init__(self, session: Session, network: str, table: Table) -> None:
        super().__init__(session, _("Match the columns"), _("Use these matches"))
        self._id, self._table = network, table
        every = session.document.content(network, Network).nodes
        nodes = [node.changed(reading=current_reading(node)) for node in every if node.states]
        self._guesses = suggested_readings(nodes, table)
        self._nodes = [node.changed(reading=self._guesses.get(node.id, node.reading)) for node in nodes]
        self._columns: dict[int, Column] = {}
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setHeaderLabels([_("Node"), _("Column"), _("How it is read")])
        self.list.addTopLevelItems([QTreeWidgetItem([node.label]) for node in nodes])
        self.source, self.otherwise, self.tally = Picker(), Picker(), label(role="small")
        self._heading, self._otherwise_title = label(role="strong"), label(role="muted")
        self._cells = scrolling(QWidget())
        self.fields: dict[str, Picker | QLineEdit] = {}
        side = panel(column(self._heading, self.source, self._otherwise_title, self.otherwise, self._cells, self.tally))
        side.setFixedWidth(290)
        about = _("Check the guesses. The network keeps these matches, for learning from and scoring any such table.")
        self.lay_out(label(about, "muted"), row(self.list, side, spacing=14))
        self.resize(900, 500)
        self.source.setAccessibleName(_("Column"))
        self.source.picked.connect(self._choose_column)
        self.otherwise.picked.connect(lambda id: self._change(otherwise=id))
        self.list.currentItemChanged.connect(self._show_node)
        self._rematch()
        self.list.setCurrentIndex(self.list.model().index(0, 0))

    def accept(self) -> None:
        commit_typing(self)
        if self.problem.isHidden():
            with self.session.editing() as document:
                document.set_readings(self._id, {node.name: node.reading for node in self._nodes})
            super().accept()

    @property
    def _at(self) -> int:
        return self.list.currentIndex().row()

    def _change(self, **fields: object) -> None:
        node = self._nodes[self._at]
        self._guesses.pop(node.id, None)
        self._nodes[self._at] = node.changed(reading=replace(node.reading or Reading(), **fields))
        self._describe(self._at)
        self._count()

    def _choose_column(self, name: str) -> None:
        """A column records one node, so any other lets go of it."""
        self._nodes = [
            node.changed(reading=replace(own, column="")) if (own := node.reading) and own.column == name else node
            for node in self._nodes
        ]
        self._change(column=name)
        self._rematch()
        self._show_node()

    def _rematch(self) -> None:
        self._columns = match_columns(self._nodes, self._table)[0]
        for at in range(len(self._nodes)):
            self._describe(at)
        for part in (0, 1):
            self.list.setColumnWidth(part, min(self.list.sizeHintForColumn(part) + 16, 190))

    def _describe(self, at: int) -> None:
        node, source, item = self._nodes[at], self._columns.get(at), self.list.topLevelItem(at)
        if source:
            strays = int(np.count_nonzero((states_in(node, source) < 0) & ~source.missing))
            words = _("{cells} not understood").format(cells=count_of("cell", strays)) if strays else "✓"
        elif node.kind != "decision":
            words = _("Not observed")
        elif option := dict(zip(node.state_ids, node.states, strict=True)).get((node.reading or Reading()).otherwise):
            words = _("“{option}” throughout").format(option=option)
        else:
            words = _("Say which option was in force")
        assert item
        item.setSizeHint(2, QSize(0, ROW_HEIGHT))
        item.setText(1, source.name if source else "")
        item.setText(2, _("{words}  (a guess)").format(words=words) if node.id in self._guesses else words)

    def _show_node(self) -> None:
        node, source = self._nodes[self._at], self._columns.get(self._at)
        self.problem.hide()
        say(self._heading, node.label)
        names = {"": _("No column")} | {each.name: each.name for each in self._table.columns if each.role != "ignored"}
        self.source.offer(names, source.name if source else "")
        self.fields = self._fields(node, source) if source else {}
        form = QFormLayout()
        form.setContentsMargins(0, 6, 0, 6)
        for text, field in self.fields.items():
            field.setAccessibleName(text)
            form.addRow(label(text, wrap=len(text) > 18), field)
        self._cells.setWidget(panel(form))
        for pair in pairwise([self.source, self.otherwise, *self.fields.values()]):
            self.setTabOrder(*pair)
        title = _("An empty cell means") if source else _("The option in force in every row")
        say(self._otherwise_title, title if source or node.kind == "decision" else "")
        self.otherwise.setAccessibleName(title)
        self.otherwise.setVisible(bool(source) or node.kind == "decision")
        self.otherwise.offer(_states(node), (node.reading or Reading()).otherwise)
        self._count()

    def _fields(self, node: Node, source: Column) -> dict[str, Picker | QLineEdit]:
        values = [] if source.has_labels else np.unique(known_numbers(source)).tolist()
        if len(values) > MOST_CODES:
            typed = {at: text for text, at in meanings_of(node).items() if range_in(text)}
            return {state: self._range_line(state, typed.get(at, "")) for at, state in enumerate(node.states)}
        labels = source.labels[:MOST_LABELS] if source.has_labels else [f"{value:.15g}" for value in values]
        found = zip(labels, states_of_labels(node, labels), strict=True)
        return {text: self._state_picker(node, text, node.state_ids[at] if at >= 0 else "") for text, at in found}

    def _state_picker(self, node: Node, text: str, id: str) -> Picker:
        def mean(chosen: str) -> None:
            self._change(meanings=(self._nodes[self._at].reading or Reading()).meanings | {text: chosen})

        picker = Picker()
        picker.offer(_states(node), id)
        picker.picked.connect(mean)
        return picker

    def _range_line(self, state: str, text: str) -> QLineEdit:
        line = styled(QLineEdit(text, placeholderText=state if range_in(state) else _("such as 10 to 20")), "box")
        line.textEdited.connect(self.problem.hide)
        line.editingFinished.connect(partial(self._take_ranges, self._at))
        return line

    def _take_ranges(self, at: int) -> None:
        if at != self._at:
            return None
        lines = zip(self.fields.values(), self._nodes[at].state_ids, strict=False)
        typed = [(line.text().strip(), id) for line, id in lines if isinstance(line, QLineEdit) and line.text().strip()]
        spans = [range_in(text) for text, _id in typed]
        if None in spans or overlap(filter(None, spans)):
            message = _("Write ranges that do not overlap, such as “under 10”, “10 to 20” and “over 20”.")
            return self.fail(Refusal(message))
        self.problem.hide()
        self._change(meanings=dict(typed))

    def _count(self) -> None:
        if (source := self._columns.get(self._at)) is None:
            return say(self.tally, "")
        node = self._nodes[self._at]
        counts = np.bincount(states_in(node, source) + 1, minlength=len(node.states) + 1).tolist()
        parts = [f"{s}: {format_number(n)}" for s, n in zip((_("unknown"), *node.states), counts, strict=True)]
        words = _("Rows read as {counts}.").format(counts=listed(parts[1:] + parts[: counts[0] > 0], 8))
        if not source.has_labels and len(numbers := known_numbers(source)):
            ends = {"low": format_exact(float(numbers.min())), "high": format_exact(float(numbers.max()))}
            words = _("The numbers run from {low} to {high}.").format(**ends) + " " + words
        say(self.tally, words)


def _states(node: Node) -> dict[str, str]:
    return {"": _("(unknown)")} | dict(zip(node.state_ids, node.states, strict=True))
