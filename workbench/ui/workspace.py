"""The open project: the sidebar, one or two items, and the settings of an analysis."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QSplitter, QWidget

from workbench.core.table import Table
from workbench.core.words import _
from workbench.project.items import Item, ItemKind
from workbench.ui.calculation.view import CalculationView
from workbench.ui.canvas.viewport import Viewport
from workbench.ui.decision.panel import DecisionPanel
from workbench.ui.decision.record import DecideDialog, RecordView
from workbench.ui.grid.view import Grid
from workbench.ui.network.view import NetworkView
from workbench.ui.neural.mlp.diagram import Diagram
from workbench.ui.neural.mlp.view import PerceptronView
from workbench.ui.neural.som.canvas import MapCanvas
from workbench.ui.neural.som.view import MapView
from workbench.ui.pictures import picture_entries
from workbench.ui.popups import MenuEntry, pop_up_below
from workbench.ui.prediction.tree import LearnedTreeView
from workbench.ui.presenting.scenes import TalkView
from workbench.ui.results.analysis import AnalysisView
from workbench.ui.results.blocks import BlocksView, Titled
from workbench.ui.results.chart import ChartView
from workbench.ui.results.hierarchy import HierarchyView
from workbench.ui.session import Session
from workbench.ui.settings_panel import SettingsPanel
from workbench.ui.sidebar import Sidebar
from workbench.ui.table.prepared import PreparedView
from workbench.ui.table.rows_view import RowsView
from workbench.ui.table.view import TableView
from workbench.ui.tree.view import DecisionTreeView
from workbench.ui.view import ItemView
from workbench.ui.widgets import OneLine, column, commit_typing, discard, panel, row, styled, tool

VIEWS: dict[ItemKind, type[ItemView]] = {
    "table": TableView,
    "prepared": PreparedView,
    "network": NetworkView,
    "decision": DecisionPanel,
    "calculation": CalculationView,
    "tree": DecisionTreeView,
    "record": RecordView,
    "talk": TalkView,
    "analysis": AnalysisView,
}
# Hand-made views of analyses, by the id of their method.
METHOD_VIEWS: dict[str, type[AnalysisView]] = {"mlp": PerceptronView, "som": MapView, "tree": LearnedTreeView}
SIDEBAR_WIDTH, SETTINGS_WIDTH = 170, 230


class Pane(QFrame):
    def __init__(self, session: Session, item: Item) -> None:
        super().__init__()
        self._session = session
        self.view: ItemView = METHOD_VIEWS.get(item.method, VIEWS[item.kind])(session, item.id)
        self._title, self._notes = OneLine("strong"), OneLine("small")
        self._beside = tool("view-split-vertical", _("Show another item beside this one"), self._offer_neighbours)
        self._close = tool("close", _("Close this side"), self._leave)
        self.decide = tool("gavel", _("Record what you decide, and the figures it rests on"), self._decide, _("Decide"))
        tools = row(*self.view.tools, self.decide, self._beside, self._close, spacing=0)
        line = row(self._title, self._notes, tools, spacing=10)
        line.setContentsMargins(12, 3, 6, 3)
        line.setStretch(1, 1)
        self.header = panel(line, "header")
        self.header.setFixedHeight(36)
        self.setLayout(column(self.header, self.view, spacing=0))
        self.setMinimumWidth(240)

    def refresh(self) -> None:
        is_alone = len(self._session.visible) == 1
        self._title.setText(self.view.item.name)
        self._notes.setText(self.view.item.notes)
        self._beside.setVisible(is_alone and len(self._session.document.project.items) > 1)
        self._close.setVisible(not is_alone)
        self.decide.setVisible(advises := self.view.item.advises)
        self.decide.setEnabled(advises and bool((outcome := self.view.outcome) and outcome.result))
        style = Qt.ToolButtonStyle
        self.decide.setToolButtonStyle(style.ToolButtonTextBesideIcon if is_alone else style.ToolButtonIconOnly)
        self.view.refresh()

    def pictures(self) -> list[tuple[str, QWidget]]:
        """Its canvases and charts, each with a name."""
        found: list[tuple[str, QWidget]] = []
        for widget in filter(QWidget.isVisible, self.view.findChildren(QWidget)):
            if isinstance(widget, Viewport | Diagram | MapCanvas | ChartView | HierarchyView):
                titled = widget.parent()
                found.append((titled.title.text() if isinstance(titled, Titled) else widget.accessibleName(), widget))
        return [(name or self.view.item.name, widget) for name, widget in found]

    def _decide(self) -> None:
        commit_typing(self)
        if (outcome := self.view.outcome) and outcome.result:
            DecideDialog(self._session, self.view.id, outcome.result).open()

    def _offer_neighbours(self) -> None:
        others = [item for item in self._session.document.project.items if item.id != self.view.id]
        pop_up_below(self._beside, [(i.name, partial(self._session.show, self.view.id, i.id)) for i in others])

    def _leave(self) -> None:
        self._session.show(*(item.id for item in self._session.visible if item.id != self.view.id))


class Workspace(QSplitter):
    """One that `is_bare`, as in a talk, shows only the items."""

    described = Signal()

    def __init__(self, session: Session, is_bare: bool = False) -> None:
        super().__init__(handleWidth=1)
        self._session, self.is_bare = session, is_bare
        self.panes: dict[str, Pane] = {}
        self._active = ""
        self.sidebar = Sidebar(session)
        self._sides = QSplitter(handleWidth=1, childrenCollapsible=False)
        self.settings = SettingsPanel(session)
        for at, part in enumerate((self.sidebar, self._sides, self.settings)):
            self.addWidget(part)
            self.setStretchFactor(at, part is self._sides)
            self.setCollapsible(at, part is self.sidebar)
        self.setSizes([SIDEBAR_WIDTH, 880, SETTINGS_WIDTH])
        self.sidebar.setHidden(is_bare)
        self.sidebar.chosen.connect(self._show)
        session.changed.connect(self.refresh)
        session.replaced.connect(self._drop_panes)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)
        if session.opened:
            self.refresh()

    def summary(self) -> str:
        self._arrange()
        return "     ·     ".join(filter(None, (pane.view.summary() for pane in self.panes.values())))

    def focus_item(self) -> None:
        if self._active in self.panes:
            self.panes[self._active].show()
            self.panes[self._active].view.setFocus()

    def commands(self) -> list[MenuEntry]:
        panes = sorted(self.panes.values(), key=lambda pane: pane.view.id != self._active)
        own = next(filter(None, (pane.view.commands() for pane in panes)), [])
        drawn = [(name, picture_entries(widget, name)) for pane in panes for name, widget in pane.pictures()]
        return [*own, *([(_("Pictures"), list[MenuEntry](drawn))] if drawn else [])]

    def method_in_use(self) -> str:
        """That of the active item, or else the one whose settings are on show."""
        own = self.panes[self._active].view.item.method if self._active in self.panes else ""
        return own or (self.settings.form.method.id if self.settings.form else "")

    def rebuild(self) -> None:
        self._drop_panes()
        self.refresh()

    def refresh(self) -> None:
        self._arrange()
        self.sidebar.refresh()
        for pane in self.panes.values():
            pane.refresh()
            pane.header.setHidden(self.is_bare)
        self._mark_active()
        self._share_selection()

    def _arrange(self) -> None:
        # First, because that edit comes back here.
        for id in self.panes.keys() - {item.id for item in self._session.visible}:
            if id in self.panes and self._session.document.project.get(id) is None:
                for grid in self.panes[id].findChildren(Grid):
                    grid.entry.take_text()
                # What is being typed has no item left to go to.
                for line in self.panes[id].findChildren(QLineEdit):
                    line.blockSignals(True)
            elif id in self.panes:
                commit_typing(self.panes[id])
        visible = {item.id: item for item in self._session.visible}
        if list(visible) == list(self.panes):
            return
        for id in self.panes.keys() - visible.keys():
            self._drop(id)
        self.panes = {id: self.panes.get(id) or self._new_pane(item) for id, item in visible.items()}
        for at, pane in enumerate(self.panes.values()):
            self._sides.insertWidget(at, pane)
        self._sides.setSizes([self.width()] * self._sides.count())

    def _new_pane(self, item: Item) -> Pane:
        self._active = item.id
        pane = Pane(self._session, item)
        # A talk hides the blocks that would give its ending away, so there they must all come at once.
        for blocks in () if self.is_bare else pane.findChildren(BlocksView):
            blocks.background = self._session.background
        if isinstance(pane.view, RowsView):
            self._session.warm_worker()
            pane.view.rows_selected.connect(self._share_selection)
            pane.view.rows_selected.connect(self.described, Qt.ConnectionType.QueuedConnection)
        pane.view.rows_picked.connect(self._open_rows)
        return pane

    def _drop_panes(self) -> None:
        if menu := QApplication.activePopupWidget():
            menu.close()
        for id in list(self.panes):
            self._drop(id)
        self.settings.follow(None)

    def _drop(self, id: str) -> None:
        discard(self.panes.pop(id))

    def _mark_active(self) -> None:
        for id, pane in self.panes.items():
            styled(pane.header, "active-header" if id == self._active and len(self.panes) > 1 else "header")
        settable = [id for id, pane in self.panes.items() if isinstance(pane.view, AnalysisView | PreparedView)]
        settable *= not self.is_bare
        self.settings.follow(self._active if self._active in settable else next(iter(settable), None))

    def _share_selection(self) -> None:
        views, project = {id: pane.view for id, pane in self.panes.items()}, self._session.document.project
        for view in views.values():
            if isinstance(view, AnalysisView) and (item := project.get(view.id)):
                table = views.get(item.source) if project.get(item.source) else None
                view.blocks.ring_rows(table.chosen_rows if isinstance(table, RowsView) else np.zeros(0, int))

    def _follow_focus(self, _old: QWidget | None, new: QWidget | None) -> None:
        is_settled = list(self.panes) == [item.id for item in self._session.visible]
        for id, pane in self.panes.items():
            if is_settled and new and pane.isAncestorOf(new) and id != self._active:
                self._active = id
                self._mark_active()

    def _show(self, id: str, beside: bool) -> None:
        """A plain choice takes the active side, and `beside` the other."""
        shown = list(self.panes)
        if id not in shown:
            active = shown.index(self._active) if self._active in shown else 0
            at = 1 - active if beside else active
            shown[at : at + 1] = [id]
        self._active = id
        self._session.show(*shown)
        self.sidebar.setFocus()

    def _open_rows(self, analysis: str, rows: np.ndarray) -> None:
        source = self._session.document[analysis].source
        if (item := self._session.document.project.get(source)) and item.gives(Table):
            if source not in self.panes and len(rows):
                self._session.show(analysis, source)
                self.panes[analysis].view.setFocus()
            if source in self.panes and isinstance(table := self.panes[source].view, RowsView):
                table.show_rows(rows)
