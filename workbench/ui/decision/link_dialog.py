"""Builds a link to another item by choosing, for those who would rather not type P(…) or Plan!Profit(…)."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Link, NodeState
from workbench.core.model import Model
from workbench.core.numbers import format_number, format_percent
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.bayes.network import Network
from workbench.models.calculation.figure import Figure
from workbench.models.calculation.sheet import Calculation
from workbench.models.decision.trees.branches import DecisionTree
from workbench.project.items import Item, Project
from workbench.project.jobs import Job, Outcome
from workbench.project.links import answer_link, read_link, write_link
from workbench.ui.decision.figure_picker import FigurePicker
from workbench.ui.session import Session
from workbench.ui.widgets import button, column, empty, label, panel, row, say

NOTHING_TO_LINK = _("There is nothing to link to. Add a network, a table, a calculation, a forecast or a model first.")


def linkable(project: Project, own: str = "") -> list[Item]:
    """Networks come first. The item that is to hold the link is its `own`."""
    networks = [
        item
        for item in project.items
        if isinstance(item.content, Network) and any(n.states for n in item.content.nodes)
    ]
    others = (item for item in project.items if item.kind in ("table", "prepared", "calculation", "analysis"))
    return networks + [item for item in others if item.id != own and item.has_figures]


class StatePicker(QWidget):
    def __init__(self, network: Network, dialog: "LinkDialog", is_condition: bool) -> None:
        super().__init__()
        self._nodes = [node for node in network.nodes if node.states]
        self.how, self.node, self.state = QComboBox(), QComboBox(), QComboBox()
        self.how.addItems([_("if we see"), _("if we set"), _("(ignore)")])
        self.node.addItems([node.name for node in self._nodes])
        self._list_states()
        self.node.currentIndexChanged.connect(self._list_states)
        for box in (self.how, self.node, self.state):
            box.currentIndexChanged.connect(dialog.preview)
        line = row(self.how, self.node, label("=", wrap=False), self.state)
        line.setStretchFactor(self.node, 2)
        line.setStretchFactor(self.state, 1)
        self.setLayout(line)
        self.how.setVisible(is_condition)

    @property
    def chosen(self) -> NodeState:
        node = self._nodes[self.node.currentIndex()]
        return node.id, node.state_ids[self.state.currentIndex()]

    def _list_states(self) -> None:
        self.state.blockSignals(True)
        self.state.clear()
        self.state.addItems(self._nodes[self.node.currentIndex()].states)
        self.state.blockSignals(False)


class LinkDialog(QDialog):
    """The link's arguments can use the names in the item `own`, which is to hold it."""

    def __init__(self, parent: QWidget, project: Project, own: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Link to another item"))
        self._session: Session = cast(Any, parent.window()).session
        self._project, self._items = project, linkable(project, own)
        content: object = project[own].content if own else None
        content = content.assumed if isinstance(content, DecisionTree) else content
        self._names = content.names if isinstance(content, Calculation) else getattr(content, "assumption_names", {})
        self.text = ""
        self.conditions: list[StatePicker] = []
        self.picker: FigurePicker | None = None
        self.source, self._target_place, self._condition_place = QComboBox(), column(), column()
        self.source.addItems([item.name for item in self._items])
        self.source.currentIndexChanged.connect(lambda: self._start())
        self._preview, self._picker_place = label(role="hint"), column()
        self._preview.setFixedWidth(520)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._insert = self.buttons.addButton(_("Insert"), QDialogButtonBox.ButtonRole.AcceptRole)
        self._insert.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout()
        self.utility = QCheckBox(_("The expected utility instead"))
        self.utility.toggled.connect(self.preview)
        form.addRow(_("Probability of"), panel(column(self._target_place, self.utility)))
        adder = button(_("Add a condition"), self.add_condition, "link")
        adder.setAutoDefault(False)
        form.addRow(_("Conditions"), panel(column(self._condition_place, row(adder, None))))
        help = _("Seeing is evidence about a node’s causes too. Setting is an action, and changes only its effects.")
        self._of_network = panel(column(form, label(help, "small"), spacing=10))
        top = row(label(_("Take it from"), wrap=False), self.source)
        top.setStretch(1, 1)
        body = column(
            top, self._of_network, self._picker_place, self._preview, self.buttons, spacing=10, margins=(16, 14)
        )
        body.setSizeConstraint(body.SizeConstraint.SetFixedSize)
        self.setLayout(body)
        self._start()

    @property
    def _item(self) -> Item:
        return self._items[self.source.currentIndex()]

    def add_condition(self) -> None:
        """It starts on a node that is not yet named, and on a parent of the target if it can."""
        network, used = self._network(), {picker.chosen[0] for picker in (self.target, *self.conditions)}
        unused = [
            id
            for id in (*network.by_id[self.target.chosen[0]].parents, *network.by_id)
            if id not in used and network.by_id[id].states
        ]
        self.conditions.append(StatePicker(network, self, is_condition=True))
        if unused:
            self.conditions[-1].node.setCurrentText(network.by_id[unused[0]].name)
        self._condition_place.addWidget(self.conditions[-1])
        self.preview()

    def preview(self) -> None:
        try:
            link = self.picker.link(self._project) if self.picker else self._network_link()
            self.text = write_link(self._project, link)
            formula = Formula.parse(self.text, self._names, partial(read_link, self._project))
            self._tell(self._value_of(formula, format_percent if link.target else format_number), may_insert=True)
        except Refusal as refusal:
            self._tell(str(refusal), "error")

    def _value_of(self, formula: Formula, written: Callable[[float], str]) -> str:
        if formula.references:
            return _("{link} is worked out in its cell.").format(link=self.text)
        trial = Item("trial", self._project.free_name("?"), Calculation((Figure("", "?", formula),)), "calculate")
        inputs = Job.of(self._project, trial).fed(self._session.document.content_of).inputs
        value = formula.evaluate(lambda link: answer_link(inputs, cast(Link, link)))
        return _("{link} is now {value}.").format(link=self.text, value=written(value))

    def _tell(self, text: str, role: str = "hint", may_insert: bool = False) -> None:
        say(self._preview, text, role)
        self._insert.setEnabled(may_insert)

    def _network_link(self) -> Link:
        given, do = (tuple(c.chosen for c in self.conditions if c.how.currentIndex() == how) for how in (0, 1))
        is_utility = self.utility.isChecked() and self._network().is_diagram
        self.target.setEnabled(not is_utility)
        return Link(self._item.id, None if is_utility else self.target.chosen, given, do)

    def _network(self) -> Network:
        return cast(Network, self._item.content).flat

    def _start(self) -> None:
        for place in (self._target_place, self._condition_place, self._picker_place):
            empty(place)
        self.picker = None
        self._of_network.setVisible(self._item.kind == "network")
        if self._item.kind == "network":
            self.target, self.conditions = StatePicker(self._network(), self, is_condition=False), []
            self._target_place.addWidget(self.target)
            self.utility.setVisible(self._network().is_diagram)
        elif job := self._session.document.next_job(self._item.id):
            return self._wait_for(job)
        else:
            try:
                content = cast(Table | Model, self._session.document.content_of(self._item.id))
            except Refusal as refusal:
                return self._tell(str(refusal), "error")
            self.picker = FigurePicker(self._item, content, self._names.values(), self.preview)
            self._picker_place.addWidget(self.picker)
        self.preview()

    def _wait_for(self, job: Job) -> None:
        """A model that is not on show may still have to be learned."""

        def done(outcome: Outcome) -> None:
            document.keep(job.key, outcome)
            if self._item is item:
                self._start()

        item, document, title = self._item, self._session.document, _("Working out “{name}”").format(name=job.item.name)
        self._tell(title)
        work = partial(self._session.in_worker, job.run) if job.isolated else job.run
        self._session.background.start(title, work, done, owner=self)
