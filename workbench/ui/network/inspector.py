"""The panel under the canvas, for one node: its name, kind, states, table and note."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from workbench.core.words import _, listed
from workbench.models.bayes.editing.families import Family
from workbench.models.bayes.nodes import NODE_KINDS, Node
from workbench.project.document import Document
from workbench.ui.grid.view import Grid
from workbench.ui.network.sheets import StatesSheet
from workbench.ui.network.table_editor import TableEditor
from workbench.ui.popups import shortcut
from workbench.ui.prompts import ask
from workbench.ui.widgets import Picker, column, commit_typing, label, panel, row, say, styled, tool

if TYPE_CHECKING:
    from workbench.ui.network.view import NetworkView

_TIMINGS = {"each": _("In each period"), "once": _("Once for all"), "end": _("At the end")}


class Inspector(QFrame):
    closed = Signal()

    def __init__(self, view: NetworkView) -> None:
        super().__init__()
        styled(self, "player")
        self._view, self.id = view, ""
        self.name, self.note = styled(QLineEdit(), "box"), styled(QLineEdit(placeholderText=_("Note or source")), "box")
        self.name.setAccessibleName(_("Name"))
        self.kind, self.timing, self.table, self.about = Picker(), Picker(), TableEditor(view), label(role="muted")
        self._sheet = StatesSheet()
        self.states = Grid(self._sheet)
        self.states.verticalHeader().hide()
        self.states.horizontalHeader().setStretchLastSection(True)
        tools = [
            tool("arrow-up", _("Move the state up"), partial(self._move_state, -1)),
            tool("arrow-down", _("Move the state down"), partial(self._move_state, 1)),
            tool("delete-outline", _("Delete the state"), self._delete_states),
        ]
        self._states_part = panel(column(self.states, row(*tools, None, spacing=0), spacing=0))
        self._states_part.setFixedWidth(118)
        top = row(self.name, self.kind, self.timing, self.note, tool("close", _("Close"), self.closed.emit))
        for line in (self.name, self.note):
            top.setStretchFactor(line, 1)
        body = row(self._states_part, self.table, self.about, spacing=10)
        self.setLayout(column(top, body, margins=(10, 6)))
        self.name.editingFinished.connect(partial(self._enter, self.name, Document.rename_node))
        self.name.returnPressed.connect(lambda: (self.states if self.states.isVisible() else self.table).setFocus())
        self.note.editingFinished.connect(partial(self._enter, self.note, Document.annotate_node))
        for line in (self.name, self.note):
            shortcut(line, "Esc", partial(self._abandon, line))
        self.kind.picked.connect(self._choose_kind)
        self.timing.picked.connect(partial(self._edit, Document.set_timing))
        self._sheet.request = lambda at, _column, text: self._put_states(at, [text])
        self.states.pasted.connect(lambda top, _left, block: self._put_states(top, [c for line in block for c in line]))
        self.states.cleared.connect(self._delete_states)

    def follow(self, id: str) -> None:
        if id != self.id:
            commit_typing(self)
            self.id = id
            self.refresh()
            self.states.go_to(0, 0)

    def refresh(self) -> None:
        network = self._view.network
        if (node := network.by_id.get(self.id)) is None:
            return self.closed.emit()
        for line, text in ((self.name, node.label), (self.note, node.note)):
            if not line.isModified() and line.text() != text:
                line.setText(text)
                line.setCursorPosition(0)
        self.kind.offer({kind: title.capitalize() for kind, title in NODE_KINDS.items()}, node.kind)
        self.timing.offer(_TIMINGS, node.timing)
        self.timing.setVisible(network.periods > 1)
        self._sheet.states = node.states
        self._sheet.reshape(len(node.states) + 1, 1)
        self._states_part.setVisible(not node.is_value)
        self.table.setVisible(node.kind != "decision")
        if node.kind != "decision":
            self.table.show_node(node)
        say(self.about, self._about(node) if node.kind == "decision" else "")

    def _about(self, node: Node) -> str:
        known = listed(f"“{self._view.network.by_id[id].label}”" for id in node.parents)
        text = _("A decision has options, and no table. Draw an arrow to it from whatever is known when it is made.")
        return text + "\n\n" + _("Known: {nodes}.").format(nodes=known) if known else text

    def _edit(self, edit: Callable[..., object], value: object) -> bool:
        if (node := self._view.network.by_id.get(self.id)) is None:
            return True
        return self._view.attempt(lambda document: edit(document, self._view.id, node.name, value))

    def _choose_kind(self, kind: str) -> None:
        node = self._view.network.by_id[self.id]
        is_lost = kind != node.kind != "decision" and not Family.of(self._view.network.by_id, node).is_unfilled
        if not is_lost or ask(self, _("“{node}” would lose its table.").format(node=node.label), _("Change it")) == 0:
            self._edit(Document.set_node_kind, kind)
        self.refresh()

    def _abandon(self, line: QLineEdit) -> None:
        line.setModified(False)
        self.refresh()
        self._view.canvas.setFocus()

    def _enter(self, line: QLineEdit, edit: Callable[..., object]) -> None:
        if line.isModified():
            line.setModified(False)
            self._edit(edit, line.text())

    def _put_states(self, at: int, names: list[str]) -> bool:
        states, names = self._sheet.states, [name for name in names if name.strip()]
        is_done = not names or self._edit(Document.set_states, [*states[:at], *names, *states[at + len(names) :]])
        self.states.go_to(at, 0)
        return is_done

    def _delete_states(self) -> None:
        doomed = self.states.selected_block()[0]
        self._edit(Document.set_states, [state for at, state in enumerate(self._sheet.states) if at not in doomed])

    def _move_state(self, by: int) -> None:
        states, at = list(self._sheet.states), self.states.currentIndex().row()
        if 0 <= at < len(states) and 0 <= at + by < len(states):
            states.insert(at + by, states.pop(at))
            self._edit(Document.set_states, states)
            self.states.go_to(at + by, 0)
