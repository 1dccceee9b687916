"""The list of the project's items."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QInputDialog, QTreeWidget, QTreeWidgetItem

from workbench.core.errors import Refusal
from workbench.core.words import _, listed
from workbench.project.document import Document
from workbench.project.items import ItemKind
from workbench.ui.icons import icon
from workbench.ui.popups import pop_up
from workbench.ui.prompts import ask
from workbench.ui.session import Session
from workbench.ui.theme import colours, font
from workbench.ui.widgets import tip

_ID = Qt.ItemDataRole.UserRole
ROW_HEIGHT = 28
# Each group's kinds of item, with their icons.
GROUPS: dict[str, dict[ItemKind, str]] = {
    _("Data"): {"table": "table", "prepared": "table-cog"},
    _("Models"): {"network": "graph-outline", "calculation": "calculator-variant-outline"},
    _("Decisions"): {"decision": "scale-balance", "tree": "source-branch", "record": "gavel"},
    _("Results"): {"analysis": "chart-scatter-plot"},
    _("Presenting"): {"talk": "presentation-play"},
}


class Sidebar(QTreeWidget):
    chosen = Signal(str, bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed: object = None
        self.entries: dict[str, QTreeWidgetItem] = {}
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setItemsExpandable(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)
        self.itemClicked.connect(self._choose)
        self.itemChanged.connect(self._rename, Qt.ConnectionType.QueuedConnection)

    def refresh(self) -> None:
        items = self._session.document.project.items
        if self._listed != (listing := ([(item.id, item.name) for item in items], colours())):
            self._listed = listing
            self._fill()
        visible = {item.id for item in self._session.visible}
        for id, entry in self.entries.items():
            entry.setSelected(id in visible)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entry = self.currentItem()
        if entry and entry.data(0, _ID) and self.state() != self.State.EditingState:
            if event.key() == Qt.Key.Key_Delete:
                return self._delete(entry.data(0, _ID))
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                return self._choose(entry)
        super().keyPressEvent(event)

    def _fill(self) -> None:
        current = next((id for id, entry in self.entries.items() if entry is self.currentItem()), "")
        self.blockSignals(True)
        self.clear()
        self.entries = {}
        for title, pictures in GROUPS.items():
            if items := [item for item in self._session.document.project.items if item.kind in pictures]:
                group = QTreeWidgetItem(self, [title])
                group.setFlags(Qt.ItemFlag.ItemIsEnabled)
                group.setFont(0, font(12, strong=True))
                group.setForeground(0, QColor(colours().muted))
                for item in items:
                    entry = self.entries[item.id] = QTreeWidgetItem(group, [item.name])
                    entry.setData(0, _ID, item.id)
                    entry.setIcon(0, icon(pictures[item.kind], colours().accent))
                    entry.setToolTip(0, tip(item.name + "\n" + _("Ctrl+click shows it beside the open item.")))
                    entry.setFlags(entry.flags() | Qt.ItemFlag.ItemIsEditable)
        for entry in self.findItems("*", Qt.MatchFlag.MatchWildcard | Qt.MatchFlag.MatchRecursive):
            entry.setSizeHint(0, QSize(0, ROW_HEIGHT))
        self.expandAll()
        if current in self.entries:
            self.setCurrentItem(self.entries[current])
        self.blockSignals(False)

    def _choose(self, entry: QTreeWidgetItem) -> None:
        if id := entry.data(0, _ID):
            self.chosen.emit(id, bool(QApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier))
        else:
            self.refresh()

    def _offer_menu(self, at: QPoint) -> None:
        if (entry := self.itemAt(at)) and (id := entry.data(0, _ID)):
            commands = {
                _("Show alone"): partial(self._session.show, id),
                _("Show beside"): partial(self.chosen.emit, id, True),
                _("Rename"): partial(self._start_renaming, id),
                _("Notes…"): partial(edit_notes, self._session, id),
                _("Delete"): partial(self._delete, id),
            }
            pop_up(self, self.viewport().mapToGlobal(at), commands.items())
        self.refresh()

    def _start_renaming(self, id: str) -> None:
        if id in self.entries:
            self.editItem(self.entries[id])

    def _rename(self) -> None:
        project = self._session.document.project
        for id, name in [(id, entry.text(0)) for id, entry in self.entries.items()]:
            if name != project[id].name:
                self._listed = None
                self._edit(partial(Document.rename, item=id, name=name))

    def _delete(self, id: str) -> None:
        document = self._session.document
        users = listed(f"“{item.name}”" for item in document.users_of(id))
        question = _("Delete “{name}”? It is used by {users}, which would stop working.").format(
            name=document[id].name, users=users
        )
        if not users or ask(self, question, _("Delete")) is not None:
            self._edit(lambda document: document.remove(id))

    def _edit(self, edit: Callable[[Document], object]) -> None:
        try:
            with self._session.editing() as document:
                edit(document)
        except Refusal as refusal:
            self._session.background.refused.emit(str(refusal))


def edit_notes(session: Session, id: str) -> None:
    question = _("Sources, assumptions, doubts:")
    notes, accepted = QInputDialog.getMultiLineText(session.window, _("Notes"), question, session.document[id].notes)
    if accepted:
        with session.editing() as document:
            document.annotate(id, notes)
