"""The network's editor: the canvas, the findings made on it, and the panel for one node."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QSplitter

from workbench.core.numbers import format_percent
from workbench.core.words import _, count_of, listed
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import BEFORE, Node
from workbench.project.finding_editor import FINDINGS
from workbench.ui.exporting import export_network
from workbench.ui.network.asking import Asking
from workbench.ui.network.canvas import Canvas
from workbench.ui.network.inspector import Inspector
from workbench.ui.network.readouts import copy_of
from workbench.ui.network.shapes import Box, NodeBox
from workbench.ui.network.showing import Showing
from workbench.ui.network.sketching import Sketching
from workbench.ui.popups import MenuEntry, bind_keys, menu_button, pop_up
from workbench.ui.results.blocks import Warnings
from workbench.ui.search import Entry
from workbench.ui.session import Session
from workbench.ui.view import ItemView, Verdict
from workbench.ui.widgets import OneLine, button, column, commit_typing, label, panel, row, say, tool

INSPECTOR_HEIGHT = 255


class NetworkView(ItemView):
    def __init__(self, session: Session, id: str) -> None:
        super().__init__(session, id)
        self.canvas, self.verdict, self.warnings = Canvas(), Verdict(session, id, "plain"), Warnings()
        self.sketching, self.asking, self.inspector = Sketching(self), Asking(self), Inspector(self)
        self.showing = Showing(self)
        self.clear = button(_("Clear findings"), partial(self.attempt, lambda d: d.clear_findings(id)), "link")
        self.dismiss = button(_("Dismiss the notes"), partial(self.change, _("clear notes"), _without_notes), "link")
        self.add, self.cases = (
            menu_button(_("Add"), self.sketching.additions),
            menu_button(_("Cases"), self.asking.case_entries),
        )
        self.show_menu, self.ask = (
            menu_button(_("Show"), self.showing.entries),
            menu_button(_("Ask"), self.asking.question_entries, "primary"),
        )
        fit = tool("fit-to-screen-outline", _("Fit to the window (0)"), self.canvas.fit)
        export = tool("tray-arrow-down", _("Export for GeNIe or another program"), self._export)
        self.tools = [panel(row(self.add, self.show_menu, self.cases, self.ask, spacing=4))]
        self.period, self._period_text = QSlider(Qt.Orientation.Horizontal), label(role="small", wrap=False)
        self.period.setPageStep(1)
        self.period.setAccessibleName(_("Period"))
        self._time = panel(row(self._period_text, self.period, spacing=10))
        self.hint, self.drafts = OneLine("small"), label(role="warning")
        foot = row(self.hint, self.dismiss, self.clear, fit, export, spacing=2)
        foot.setStretch(0, 1)
        # Room for two lines, so that the canvas does not shift under the pointer at each click.
        self.verdict.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        parts = self._time, self.verdict, self.warnings, self.drafts, self.problem, foot
        self._halves = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        for half in (self.canvas, self.inspector):
            self._halves.addWidget(half)
        # So that a message below does not shift the cells being typed in.
        self._halves.setStretchFactor(1, 1)
        self.inspector.hide()
        self.setLayout(
            body := column(self._halves, panel(column(*parts, spacing=2, margins=(12, 5)), "surface"), spacing=0)
        )
        body.setStretch(0, 1)
        self.setFocusProxy(self.canvas)
        if viewpoint := session.viewpoints.get(id):
            self.canvas.look_from(*viewpoint)
        self._connect()

    @property
    def network(self) -> Network:
        return self.session.document.content(self.id, Network)

    @property
    def selected_nodes(self) -> list[Node]:
        return [node for id in self.canvas.selection if (node := self.network.by_id.get(id))]

    @property
    def has_findings(self) -> bool:
        return any(self.item.settings.get(kind) for kind in FINDINGS)

    def asked(self, id: str) -> Node:
        """The node as it is asked, in the period on show."""
        return copy_of(self.network, self.network.by_id[id], self.period.value())

    def change(self, label: str, change: Callable[[Network], Network]) -> bool:
        return self.attempt(lambda document: document.change_network(self.id, label, change))

    def inspect(self, id: str, to_rename: bool = False) -> None:
        if id in self.network.remarks:
            return self.sketching.edit_remark(id)
        if self.inspector.isHidden():
            self.canvas.keeps_top = True
            self.canvas.hold_still()
            self.inspector.show()
            self._halves.setSizes([self._halves.height() - INSPECTOR_HEIGHT, INSPECTOR_HEIGHT])
        self.canvas.select([id])
        self.inspector.refresh()
        self.canvas.bring_into_view(self.canvas.boxes[id].place)
        (self.inspector.name if to_rename or self.inspector.table.isHidden() else self.inspector.table).setFocus()
        if to_rename:
            self.inspector.name.selectAll()

    def refresh(self) -> None:
        network, result = self.network, self.outcome and self.outcome.result
        self.canvas.show_network(network)
        self.period.blockSignals(True)
        self.period.setMaximum(network.periods - 1)
        self.period.blockSignals(False)
        self._time.setVisible(network.periods > 1)
        self._show_beliefs()
        self.verdict.refresh("" if network.nodes else _("Double-click the canvas to add a node, or use Add."))
        self.warnings.show_warnings(result.warnings if result else ())
        self.clear.setVisible(self.has_findings)
        self.dismiss.setVisible(bool(network.notes))
        if not self.inspector.isHidden():
            self.inspector.refresh()

    def summary(self) -> str:
        result = self.outcome and self.outcome.result
        size = count_of("node", len(self.network.nodes))
        if not (result and self.item.settings.get("evidence") and result.values.get("evidence_probability")):
            return size
        probability = format_percent(result.values["evidence_probability"])
        return _("{nodes}; P(evidence) = {probability}").format(nodes=size, probability=probability)

    def entries(self) -> list[Entry]:
        nodes = [Entry(n.label, _("node"), partial(self.canvas.reveal, n.id), n.name) for n in self.network.nodes]
        return [*super().entries(), *nodes]

    def commands(self) -> list[MenuEntry]:
        rename = _("Rename") + "\tF2", self._rename
        export = _("Export…") + "\tCtrl+Shift+E", self._export
        return [
            *self.sketching.additions(),
            None,
            rename,
            *self.sketching.entries(),
            None,
            *self.showing.entries(),
            export,
        ]

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.viewpoints[self.id] = self.canvas.viewpoint

    def _connect(self) -> None:
        canvas = self.canvas
        canvas.objection = self.sketching.objection
        canvas.picked.connect(self.asking.pick)
        canvas.moved.connect(self.sketching.move)
        canvas.selected.connect(self._follow_selection)
        canvas.opened.connect(self.inspect)
        canvas.arc_drawn.connect(self.sketching.connect)
        canvas.node_wanted.connect(self.sketching.add_node)
        canvas.objected.connect(self._show_hint)
        canvas.menu_wanted.connect(self._offer_menu)
        self.period.valueChanged.connect(self._show_beliefs)
        self.inspector.closed.connect(self._close_inspector)
        bind_keys(canvas, [*self.commands(), ("\tBackspace", self.sketching.delete)])

    def _show_beliefs(self) -> None:
        text = _("Period {number} (0 to {last})")
        self._period_text.setText(text.format(number=self.period.value(), last=self.network.periods - 1))
        self.showing.draw_beliefs()
        self._show_selection()

    def _show_selection(self) -> None:
        self.showing.draw_relevance()
        self._show_drafts()
        self._show_hint()

    def _show_hint(self, objection: str = "") -> None:
        say(self.hint, objection or self.showing.hint(), "objection" if objection else "small")

    def _show_drafts(self) -> None:
        """The table on show marks its own, and a warning here would shift it at each cell typed."""
        on_show = "" if self.inspector.isHidden() else self.inspector.table.key
        ids = dict.fromkeys(key.removesuffix(BEFORE) for key in self.network.drafts if key != on_show)
        warning = _("Rows of {nodes} do not add up to 1, so their earlier figures still count.")
        say(self.drafts, warning.format(nodes=listed(f"“{self.network.by_id[id].label}”" for id in ids)) * bool(ids))

    def _follow_selection(self) -> None:
        if not self.inspector.isHidden() and (chosen := self.selected_nodes):
            self.inspector.follow(chosen[-1].id)
        self._show_selection()

    def _export(self) -> None:
        commit_typing(self)
        export_network(self, self.network.moved(self.canvas.places), self.has_findings)

    def _rename(self) -> None:
        if self.canvas.selection:
            self.inspect(self.canvas.selection[-1], to_rename=True)

    def _close_inspector(self) -> None:
        commit_typing(self.inspector)
        self.inspector.hide()
        self._halves.refresh()
        # The drawing was pushed up to make room for the panel.
        self.canvas.bring_all_into_view()
        self._show_drafts()
        self.canvas.setFocus()

    def _offer_menu(self, box: Box | None, place: QPointF, at: QPoint) -> None:
        if self.canvas.selected_arc is not None:
            return pop_up(self, at, self.sketching.arc_entries(self.canvas.selected_arc))
        own = (
            self.sketching.additions(place)
            if box is None
            else [(_("Edit…") + "\tEnter", partial(self.inspect, box.id))]
        )
        if isinstance(box, NodeBox):
            own = [
                *self.asking.finding_entries(box.id, box.state_at(place)),
                None,
                *own,
                (_("Ask"), self.asking.question_entries()),
            ]
        pop_up(self, at, [*own, None, *self.sketching.entries()])


def _without_notes(network: Network) -> Network:
    return network.changed(notes=())
