"""The main window. It imports only Qt, so that it paints while the rest is still loading."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from workbench.core.words import _
from workbench.ui import questions
from workbench.ui.files import Files
from workbench.ui.icons import redraw_icons
from workbench.ui.menus import build_menus
from workbench.ui.popups import MenuEntry
from workbench.ui.preferences import Preferences
from workbench.ui.prompts import ask
from workbench.ui.recovery import Recovery, Slot
from workbench.ui.search import Entry, SearchBox
from workbench.ui.search_entries import file_entries, item_entries, method_entries
from workbench.ui.session import Session
from workbench.ui.start_page import StartPage
from workbench.ui.status import Banner, StatusBar
from workbench.ui.theme import Mode, apply_theme, dress
from workbench.ui.widgets import column, commit_typing, literal, panel, tip

if TYPE_CHECKING:
    from workbench.core.method import Method
    from workbench.project.document import Document
    from workbench.ui.workspace import Workspace

# The order of the start page's questions.
_FAMILIES = ("decision", "risk", "prediction", "forecasting", "discovery", "bayes", "neural")


class Window(QMainWindow):
    """`folder` is where it keeps preferences and autosaved work."""

    def __init__(self, folder: Path) -> None:
        self.preferences = Preferences(folder)
        apply_theme(self.preferences.theme)
        super().__init__()
        dress(self)
        self.session = Session(self, self.preferences)
        self.recovery = Recovery(self.session, folder / "recovery")
        self.files = Files(self.session, self.recovery)
        self.search = SearchBox(self, self._entries)
        self.commands = build_menus(self)
        self.commands[self.preferences.theme].setChecked(True)
        self.start_page = StartPage(self.files, self.preferences)
        self.messages, self.recovery_offer, self.status = Banner(), Banner(), StatusBar(self.session.background)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        body = column(self.recovery_offer, self.messages, self._pages, spacing=0)
        body.setStretch(2, 1)
        self.setCentralWidget(panel(body))
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setMinimumSize(1000, 560)
        self.resize(1280, 720)
        self._connect()
        self._abandoned = self.recovery.abandoned()
        self._offer_recovery()
        self._refresh()

    @cached_property
    def workspace(self) -> Workspace:
        from workbench.ui.workspace import Workspace

        made = Workspace(self.session)
        made.described.connect(self._describe)
        self._pages.addWidget(made)
        return made

    def undo(self) -> None:
        self._travel(methodcaller("undo"))

    def redo(self) -> None:
        self._travel(methodcaller("redo"))

    def report(self) -> None:
        from workbench.ui.reports.dialog import ReportDialog

        commit_typing(self)
        ReportDialog(self.session, self.files.title).open()

    def add_scene(self) -> None:
        from workbench.ui.presenting.scenes import add_scene

        add_scene(self.session, self.workspace)

    def replace_scene(self) -> None:
        from workbench.ui.presenting.scenes import replace_scene

        replace_scene(self.session, self.workspace)

    def hand_out(self) -> None:
        from workbench.ui.presenting.scenes import hand_out

        hand_out(self.session)

    def new_points(self) -> None:
        self.session.loading.result()
        from workbench.ui.neural.mlp.points import new_points

        new_points(self.session)

    def present(self) -> None:
        from workbench.ui.presenting.scenes import start_talk

        start_talk(self.session)

    def show_help(self) -> None:
        self.session.loading.result()
        from workbench.ui.help import HelpWindow

        method = "" if self._is_at_start else self.workspace.method_in_use()
        (self.findChild(HelpWindow) or HelpWindow(self)).show_method(method)

    def item_commands(self) -> list[MenuEntry]:
        return [] if self._is_at_start else self.workspace.commands()

    def toggle_start_page(self) -> None:
        self._pages.setCurrentWidget(self.workspace if self._is_at_start else self.start_page)
        self._refresh()

    def set_theme(self, mode: Mode) -> None:
        self.preferences.theme = mode
        self._follow_theme()

    def event(self, event: QEvent) -> bool:
        """Painting passes through here so that it keeps the interpreter's lock.

        Or else each of a grid's thousands of calls into Python would wait for a busy thread to hand the lock back.
        """
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if "loading" not in vars(self.session):
            # The first timer ends in this turn of the event loop, which painting has made long enough.
            QTimer.singleShot(0, self, partial(QTimer.singleShot, 0, self, lambda: self.session.loading))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_discard())
        if event.isAccepted():
            self.preferences.geometry = self.saveGeometry()
            self.recovery.close()
            self.session.close()
            for slot in self._abandoned:
                slot.lock.unlock()

    @property
    def _is_at_start(self) -> bool:
        return self._pages.currentWidget() is self.start_page

    def _travel(self, move: Callable[[Document], object]) -> None:
        """Whatever undo or redo changes comes into view."""
        commit_typing(self)
        with self.session.editing() as document:
            before = document.project
            move(document)
            changed = [item.id for item in document.project.items if item is not before.get(item.id)]
        if changed and (
            self._is_at_start or not any({item.id, item.source} & {*changed} for item in self.session.visible)
        ):
            self.session.show(changed[-1])

    def _connect(self) -> None:
        self.session.changed.connect(self._refresh)
        self.session.revealed.connect(self._reveal)
        self.session.replacing.connect(partial(commit_typing, self))
        self.session.replaced.connect(self.messages.hide)
        self.session.opening.connect(self.messages.hide)
        self.session.loaded.connect(self._finish_start_page)
        self.session.background.refused.connect(self.messages.tell)
        self.session.told.connect(self.status.report)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)

    def _follow_theme(self) -> None:
        commit_typing(self)
        apply_theme(self.preferences.theme)
        self.session.loading.result()
        redraw_icons(self)
        if "workspace" in vars(self):
            self.workspace.rebuild()

    def _finish_start_page(self) -> None:
        """The icons' fonts take a turn of the event loop to load, so the questions come in another."""
        redraw_icons(self)
        self.session.start("", partial(questions.methods, "question"), self._offer_questions)

    def _offer_questions(self, methods: list[Method[Any]]) -> None:
        asked = sorted(methods, key=lambda method: (*_FAMILIES, method.family).index(method.family))
        self.start_page.offer_questions(
            (method.question, method.title, partial(questions.pose, method, self.session, self.files))
            for method in asked
        )
        # Built now, so that opening the first project has less to do.
        QTimer.singleShot(0, self, lambda: self.workspace)

    def _reveal(self) -> None:
        if self.session.visible and self._is_at_start:
            self.toggle_start_page()
        if self.session.visible:
            self.workspace.focus_item()

    def _refresh(self) -> None:
        document, visible = self.session.opened, self.session.visible
        if not visible:
            self._pages.setCurrentWidget(self.start_page)
        self.setWindowTitle(f"{self.files.title}[*] – Decision Workbench" if visible else "Decision Workbench[*]")
        self.setWindowModified(bool(document and document.modified))
        self.commands["home"].setChecked(self._is_at_start)
        for id in ("home", "save", "save_as", "report", "scene", "retake", "handout", "present"):
            self.commands[id].setEnabled(bool(visible))
        labels = (document.history.undo_label, document.history.redo_label) if document else ("", "")
        for id, template, what in zip(("undo", "redo"), (_("Undo {edit}"), _("Redo {edit}")), labels, strict=True):
            text = template.format(edit=what).strip()
            self.commands[id].setEnabled(bool(what))
            self.commands[id].setText(literal(text))
            self.commands[id].setToolTip(tip(text))
        self._describe()
        self.search.refresh()

    def _describe(self) -> None:
        self.status.summary.setText("" if self._is_at_start else self.workspace.summary())

    def _entries(self) -> Iterator[Entry]:
        yield from method_entries(self.session, self.files)
        yield from item_entries(self.session)
        if not self._is_at_start:
            yield from (entry for pane in self.workspace.panes.values() for entry in pane.view.entries())
        yield from file_entries(self.session, self.files)
        for action in self.commands.values():
            if action.isEnabled():
                yield Entry(action.iconText(), _("command"), action.trigger)

    def _offer_recovery(self) -> None:
        if not self._abandoned:
            return self.recovery_offer.hide()
        slot = self._abandoned[0]
        message = _("The workbench stopped with unsaved work on “{name}”, from {time}.").format(
            name=slot.origin.stem if slot.origin else _("a new project"), time=f"{slot.time:%Y-%m-%d %H:%M}"
        )
        recover = partial(self.files.recover, slot, partial(self._settle, slot))
        self.recovery_offer.offer(message, {_("Recover"): recover, _("Discard"): partial(self._discard, slot)})

    def _discard(self, slot: Slot) -> None:
        if ask(self, _("Discard the unsaved work for good?"), _("Discard")) is not None:
            slot.release()
            self._settle(slot)

    def _settle(self, slot: Slot) -> None:
        self._abandoned = [other for other in self._abandoned if other is not slot]
        self._offer_recovery()
