"""The commands that tell a network what is known, and put questions to it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QFormLayout, QLineEdit

from workbench.core.cells import parse_number
from workbench.core.errors import Refusal
from workbench.core.method import Method
from workbench.core.numbers import format_exact
from workbench.core.words import _
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node
from workbench.models.registry import find_method
from workbench.project.document import Document
from workbench.project.finding_editor import FINDINGS
from workbench.ui import questions
from workbench.ui.dialog import Dialog
from workbench.ui.popups import MenuEntry, ticked_if
from workbench.ui.prompts import ask_text
from workbench.ui.widgets import label, panel, scrolling, styled

if TYPE_CHECKING:
    from workbench.ui.network.view import NetworkView


class Asking:
    def __init__(self, view: NetworkView) -> None:
        self._view = view

    def pick(self, id: str, state: int, setting: bool) -> None:
        """Picking a finding again takes it back."""
        node, shown = self._view.asked(id), self._view.canvas.boxes[id].readout
        is_again = shown.found_state == state and (shown.finding == "do" or not setting)
        self._enter(node, None if is_again else node.states[state], setting or node.kind == "decision")

    def finding_entries(self, id: str, state: int | None) -> list[MenuEntry]:
        node, entries = self._view.asked(id), list[MenuEntry]()
        ways = {_("Observe"): False, _("Set by an action"): True} if node.kind == "chance" else {_("Choose"): True}
        for verb, setting in ways.items() if node.states else ():
            offers: list[MenuEntry] = [(name, partial(self._enter, node, name, setting)) for name in node.states]
            one = partial(self._enter, node, node.states[state or 0], setting)
            entries.append((verb, offers) if state is None else (f"{verb}: {node.states[state]}", one))
        if node.kind == "chance":
            entries.append((_("Uncertain finding…"), lambda: LikelihoodDialog(self._view, node).open()))
        if self._view.canvas.boxes[id].readout.finding:
            entries.append((_("Clear the finding"), partial(self._enter, node, None, False)))
        return entries

    def question_entries(self) -> list[MenuEntry]:
        methods = [method for method in questions.methods("look") if method.subject.type is Network]
        entries: list[MenuEntry] = [(method.title, partial(self.ask, method)) for method in methods]
        decisions = [node for node in self._view.network.flat.nodes if node.kind == "decision"]
        opening: list[MenuEntry] = [
            (node.label, partial(self._view.attempt, partial(self._decide, node))) for node in decisions[:30]
        ]
        policy = _("The best policy, in words"), partial(self._view.attempt, self._show_policy)
        entries.append((_("Explore it as a model"), questions.model_menu(self._view.session, self._view.id)))
        return [*([policy, (_("Open in the decision panel"), opening), None] if decisions else []), *entries]

    def case_entries(self) -> list[MenuEntry]:
        view, cases = self._view, self._view.network.cases

        def each(edit: Any) -> list[MenuEntry]:
            return [
                (case.name, partial(view.attempt, partial(edit, network=view.id, name=case.name))) for case in cases
            ]

        current = [view.item.settings.get(name, {}) for name in FINDINGS]
        loading: list[MenuEntry] = [
            (ticked_if([getattr(case, name) for name in FINDINGS] == current, entry[0]), entry[1])
            for case, entry in zip(cases, filter(None, each(Document.load_case)), strict=True)
        ]
        compare = partial(self.ask, find_method("compare-cases"))
        more: list[MenuEntry] = [(_("Compare them side by side"), compare), (_("Delete"), each(Document.delete_case))]
        return [*loading, None, (_("Save these findings as a case…"), self._save_case), *(more if cases else [])]

    def ask(self, method: Method[Any]) -> None:
        """The selected nodes fill its settings in order."""
        view, settings = self._view, dict[str, Any]()
        waiting = view.selected_nodes
        for parameter in method.settings:
            fitting = [node for node in waiting if node.kind in parameter.setting.nodes]
            taken = fitting if parameter.form == "nodes" else fitting[:1]
            nodes = [node if parameter.setting.timeless else view.asked(node.id) for node in taken]
            if nodes and parameter.form in ("node", "nodes", "outcome"):
                values = {
                    "node": nodes[0].name,
                    "nodes": [n.name for n in nodes],
                    "outcome": (nodes[0].name, *nodes[0].states[:1]),
                }
                settings[parameter.name], waiting = values[parameter.form], [n for n in waiting if n not in taken]
        view.attempt(lambda _document: questions.answer(method, view.session, view.item, **settings))

    def _show_policy(self, document: Document) -> None:
        name = _("Best policy: {network}").format(network=self._view.item.name)
        document.show(self._view.id, document.analyse("infer", self._view.id, name).id)

    def _decide(self, node: Node, document: Document) -> None:
        document.show(self._view.id, document.decide(self._view.id, node.name).id)

    def _enter(self, node: Node, state: str | None, setting: bool) -> None:
        self._view.attempt(
            lambda document: (document.intervene if setting else document.observe)(self._view.id, node.name, state)
        )

    def _save_case(self) -> None:
        suggested = _("Case {number}").format(number=len(self._view.network.cases) + 1)
        if (name := ask_text(self._view, _("Save the case"), suggested)) is not None:
            self._view.attempt(lambda document: document.save_case(self._view.id, name))


class LikelihoodDialog(Dialog):
    def __init__(self, view: NetworkView, node: Node) -> None:
        super().__init__(view.session, _("Uncertain finding on “{node}”").format(node=node.label), _("Enter"))
        self._id, self._node, form = view.id, node, QFormLayout()
        known = view.item.settings.get("likelihoods", {}).get(node.id, {})
        self.lines = [styled(QLineEdit(format_exact(known.get(id, 0.5))), "box") for id in node.state_ids]
        for state, line in zip(node.states, self.lines, strict=True):
            form.addRow(label(state, wrap=False), line)
        self.lay_out(
            label(_("How likely would your report be, if the truth were each of these?")), scrolling(panel(form))
        )
        self.resize(420, 150 + 32 * min(len(self.lines), 10))
        self.lines[0].setFocus()
        self.lines[0].selectAll()

    def accept(self) -> None:
        figures = [parse_number(line.text()) for line in self.lines]
        try:
            with self.session.editing() as document:
                given = {
                    state: -1 if figure is None else figure
                    for state, figure in zip(self._node.states, figures, strict=True)
                }
                document.weigh(self._id, self._node.name, given)
        except Refusal as refusal:
            return self.fail(refusal)
        super().accept()
