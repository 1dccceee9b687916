"""The window's commands, as records from which the menus, the toolbar and the search are made."""

from __future__ import annotations

from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from workbench.core.words import _
from workbench.ui.icons import set_icon
from workbench.ui.popups import fill_menu
from workbench.ui.questions import new_decision, new_item, new_network, new_table
from workbench.ui.widgets import Command, literal

if TYPE_CHECKING:
    from workbench.ui.window import Window

TOOLBAR = ("home", "open", "save", "report", "undo", "redo")


class Record(NamedTuple):
    id: str
    text: str
    command: Command
    keys: tuple[str, ...] = ()
    icon: str = ""


def _records(window: Window) -> dict[str, list[Record]]:
    files = window.files
    return {
        _("&File"): [
            Record("new", _("New project"), files.new, ("Ctrl+N",)),
            Record("decision", _("New decision"), partial(new_decision, window.session), ("Ctrl+Shift+D",)),
            Record("network", _("New network"), partial(new_network, window.session), ("Ctrl+B",)),
            Record("calculation", _("New calculation"), partial(new_item, window.session, "calculate")),
            Record("tree", _("New decision tree"), partial(new_item, window.session, "decision-tree")),
            Record("table", _("New table"), partial(new_table, window.session), ("Ctrl+T",)),
            Record("points", _("New points to paint"), window.new_points),
            Record("open", _("Open…"), files.choose, ("Ctrl+O",), "folder-open-outline"),
            Record("payoffs", _("Open payoff table…"), partial(files.choose, "Payoffs")),
            Record("open_calculation", _("Open calculation…"), partial(files.choose, "Calculation")),
            Record("open_tree", _("Open decision tree…"), partial(files.choose, "DecisionTree")),
            Record("database", _("Open database…"), partial(files.import_with, methodcaller("open_database"))),
            Record(
                "paste",
                _("Table from clipboard…"),
                partial(files.import_with, methodcaller("paste")),
                ("Ctrl+Shift+V",),
            ),
            Record("save", _("Save"), files.save, ("Ctrl+S",), "content-save-outline"),
            Record("save_as", _("Save as…"), files.save_as, ("Ctrl+Shift+S",)),
            Record("report", _("Report…"), window.report, ("Ctrl+R",), "file-document-outline"),
            Record("quit", _("Quit"), window.close, ("Ctrl+Q",)),
        ],
        _("&Edit"): [
            Record("undo", _("Undo"), window.undo, ("Ctrl+Z",), "undo"),
            Record("redo", _("Redo"), window.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), "redo"),
            Record("search", _("Search"), window.search.begin, ("Ctrl+K",)),
        ],
        _("&Present"): [
            Record("scene", _("Add a scene"), window.add_scene, ("F6",)),
            Record("retake", _("Replace a scene with this"), window.replace_scene, ("Shift+F6",)),
            Record("handout", _("Handout…"), window.hand_out),
            Record("present", _("Present"), window.present, ("Shift+F5",), "presentation-play"),
        ],
        _("&View"): [
            Record("home", _("Start page"), window.toggle_start_page, ("Alt+Home",), "home-outline"),
            Record("system", _("System theme"), partial(window.set_theme, "system")),
            Record("light", _("Light theme"), partial(window.set_theme, "light")),
            Record("dark", _("Dark theme"), partial(window.set_theme, "dark")),
        ],
        _("&Help"): [Record("help", _("About this method"), window.show_help, ("F1",))],
    }


def build_menus(window: Window) -> dict[str, QAction]:
    actions = {}
    for title, records in _records(window).items():
        menu = window.menuBar().addMenu(title)
        for record in records:
            if record.id == "save":
                _add_recent(menu, window)
            if record.id in ("open", "save", "report", "quit", "search", "system"):
                menu.addSeparator()
            actions[record.id] = _action(record, window)
            menu.addAction(actions[record.id])
    _add_item_menu(window)
    themes = QActionGroup(window)
    for mode in ("system", "light", "dark"):
        themes.addAction(actions[mode]).setCheckable(True)
    actions["home"].setCheckable(True)
    _add_toolbar(window, [actions[id] for id in TOOLBAR])
    return actions


def _action(record: Record, window: Window) -> QAction:
    action = QAction(record.text, window, iconText=record.text.rstrip("…"), iconVisibleInMenu=False)
    action.setShortcuts([QKeySequence(keys) for keys in record.keys])
    action.triggered.connect(lambda: record.command())
    if record.icon:
        set_icon(action, record.icon)
    return action


def _add_item_menu(window: Window) -> None:
    menu = QMenu(_("&Item"), window)
    window.menuBar().insertMenu(window.menuBar().actions()[2], menu)

    def clear() -> None:
        menu.clear()
        # Clearing leaves the submenus, and through their commands the views and their data.
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()

    def fill() -> None:
        clear()
        fill_menu(menu, window.item_commands())
        if menu.isEmpty():
            menu.addAction(_("No table or network is on show")).setEnabled(False)

    menu.aboutToShow.connect(fill)
    window.session.replaced.connect(clear)


def _add_recent(menu: QMenu, window: Window) -> None:
    recent = menu.addMenu(_("Open recent"))

    def fill() -> None:
        recent.clear()
        for path in window.preferences.recent:
            recent.addAction(literal(str(path)), partial(window.files.open, [path]))
        if recent.isEmpty():
            recent.addAction(_("Nothing yet")).setEnabled(False)

    recent.aboutToShow.connect(fill)


def _add_toolbar(window: Window, actions: list[QAction]) -> None:
    bar = window.addToolBar(_("Toolbar"))
    bar.setMovable(False)
    bar.toggleViewAction().setVisible(False)
    bar.setIconSize(QSize(18, 18))
    bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    bar.addActions(actions)
    gap = QWidget()
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    bar.addWidget(gap)
    bar.addWidget(window.search)
