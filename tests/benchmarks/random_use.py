"""Uses the window at random, and fails if anything is raised or left behind.

python tests/benchmarks/random_use.py [ACTIONS [SEED]]

It works on the examples, and on files in a folder of its own. It opens no database and starts no talk.
"""

import faulthandler
import gc
import os
import random
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter, deque
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QMenu, QWidget

import workbench as wb
from workbench.project.examples import all_examples
from workbench.ui import questions
from workbench.ui.importing.database import DatabaseDialog
from workbench.ui.interpreter import free_memory, tune_interpreter
from workbench.ui.presenting import launching
from workbench.ui.view import ItemView, Verdict
from workbench.ui.window import Window

ACTIONS_PER_PROJECT, ROUND, STALL_SECONDS = 120, 1000, 120
Modifier, LEFT = Qt.KeyboardModifier, Qt.MouseButton.LeftButton
KEYS = ["Return"] * 4 + ["Delete", "Delete", "Backspace", "Insert", "Tab", "Escape", "Space", "F2", "F5", *"NCUD"]
KEYS += ["Down", "Up", "Left", "Right", "End"]
TEXTS = ["0.3", "7", "0", "-1", "25%", "1e308", "x", "1/3", "=", "=1/0", "<b>&", "a, b", " ", "rest", "normal(5, 1)"]
CHATTER = ("This plugin does not support", "Mouse event at")
LEFT_ALONE = ("Quit", "Open database…")


def within(top, kind):
    """findChildren would keep a Python object for each of Qt's own widgets, for as long as `top` lives."""
    waiting = [top]
    for widget in waiting:
        waiting += [child for child in widget.children() if isinstance(child, QWidget)]
    return [widget for widget in waiting[1:] if isinstance(widget, kind)]


class RandomUser:
    def __init__(self, window, folder, seed):
        self.window, self.session, self.folder = window, window.session, folder
        self.random, self.left = random.Random(seed), 0
        self.unfinished = []
        self.examples = self.random.sample(all_examples(), len(all_examples()))
        self.latest, self.faults, self.seen, self.until_next = deque(maxlen=6), Counter(), set(), 0
        (folder / "sales.csv").write_text(
            "Region,Units,Price\n" + "".join(f"{'NS'[n % 2]},{n},{n % 7}\n" for n in range(40))
        )
        sys.excepthook = self.note_fault
        QFileDialog.getOpenFileName = lambda *_: (str(self.pick([*sorted(folder.glob("*.*")), ""])), "")
        QFileDialog.getSaveFileName = self.file_to_save
        launching.run_enlarged = lambda *_: 0

    def file_to_save(self, _parent, _title, _suggested, forms):
        return str(self.folder / f"saved{self.random.randrange(3)}"), self.pick(forms.split(";;"))

    def note_fault(self, kind, error, trace):
        place = kind.__name__, *(traceback.extract_tb(trace)[-1][:2] if trace else ())
        if place not in self.faults:
            print(*traceback.format_exception(kind, error, trace)[-8:], "after", *self.latest, flush=True)
        self.faults[place] += 1

    def pick(self, choices):
        return self.random.choice(list(choices))

    def act(self):
        """The next action is due first, as this one may wait in a dialog's own loop."""
        app = QApplication.instance()
        popup, dialog = app.activePopupWidget(), app.activeModalWidget()
        if self.left <= 0 and not (popup or dialog or self.unfinished):
            return app.exit()
        QTimer.singleShot(25 if self.session.background.shown() else 1, self.act)
        # In the middle of one action, another can only be on a dialog that has opened since.
        if not self.unfinished or (popup or dialog) not in (None, *self.unfinished):
            faulthandler.dump_traceback_later(STALL_SECONDS, exit=True)
            self.unfinished.append(popup or dialog)
            try:
                self.act_on(popup, dialog)
            finally:
                self.unfinished.pop()

    def act_on(self, popup, dialog):
        self.left, self.until_next = self.left - 1, self.until_next - 1
        if self.left < 0 or isinstance(dialog, DatabaseDialog):
            return (popup or dialog).close()
        if isinstance(popup, QMenu):
            return self.choose_from(popup)
        if popup:
            return QTest.keyClick(popup, self.pick([Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Escape]))
        if not dialog and (self.until_next < 0 or not self.session.visible):
            return self.open_example()
        top = dialog or self.window
        top.activateWindow()
        self.check_verdicts()
        usual = {self.click: 24, self.press: 14, self.type: 14, self.push: 10, self.choose: 5}
        own = {self.end_dialog: 14} if dialog else {self.show: 6, self.command: 9, self.undermine: 2, self.ask: 4}
        self.random.choices(list(usual | own), list((usual | own).values()))[0](top)

    def check_verdicts(self):
        self.seen |= {item.method or item.kind for item in self.session.visible}
        for verdict in filter(QWidget.isVisible, within(self.window, Verdict)):
            outcome, text = self.session.document.outcome(verdict.id), verdict.text.text()
            if outcome and outcome.result and verdict.text.property("role") == "verdict":
                assert text == outcome.result.verdict

    def ask(self, _top):
        """Any method that suits the project, so that every form and result comes up."""
        items = self.session.document.project.items
        method = self.pick(m for m in wb.all_methods() if m.starter or any(item.suits(m) for item in items))
        self.latest.append(f"ask {method.id}")
        questions.pose(method, self.session, self.window.files)

    def open_example(self):
        self.examples.append(example := self.examples.pop(0))
        self.latest.append(example.id)
        self.until_next = ACTIONS_PER_PROJECT
        self.session.replace(wb.open_example(example.id))

    def show(self, _top):
        items = self.random.choices(self.session.document.project.items, k=self.pick([1, 1, 2]))
        self.latest.append(f"show {[item.method or item.kind for item in items]}")
        self.session.show(*dict.fromkeys(item.id for item in items))

    def undermine(self, _top):
        """Deletes or renames something that an item on show reads."""
        with self.session.editing() as document:
            item = self.pick(document.job(self.pick(self.session.visible).id).inputs.items)
            item = document.project.owner_of(item.id) or item
            self.latest.append(f"undermine {item.kind}")
            if item.kind == "table" and len(item.content.names) > 1 and self.random.random() < 0.7:
                document.delete_columns(item.id, self.pick(item.content.names))
            elif item.kind == "calculation" and item.content.figures and self.random.random() < 0.7:
                document.remove_figures(item.id, self.pick(item.content.figures).name)
            else:
                document.remove(item.id)

    def command(self, _top):
        if self.random.random() < 0.3:
            self.latest.append(name := self.pick(["undo", "undo", "redo"]))
            return self.window.commands[name].trigger()
        menus = [QMenu.menuInAction(action) for action in self.window.menuBar().actions()]
        self.choose_from(self.pick(menus + [menu for menu in menus if menu.title() == "&Item"] * 12))

    def choose_from(self, top):
        menu = top
        while menu:
            menu.aboutToShow.emit()
            if not (actions := [a for a in menu.actions() if a.text() not in ("", *LEFT_ALONE) and a.isEnabled()]):
                return top.close()
            menu = QMenu.menuInAction(action := self.pick(actions))
        self.latest.append(f"menu {action.text()}")
        top.close()
        action.trigger()

    def end_dialog(self, dialog):
        self.latest.append(f"end {type(dialog).__name__}")
        self.pick([dialog.accept, dialog.accept, dialog.reject])()

    def usable(self, top, kind):
        around = self.window.centralWidget() if top is self.window else top
        return [w for w in within(around, kind) if w.isEnabled() and not w.visibleRegion().isEmpty()]

    def push(self, top):
        if buttons := self.usable(top, QAbstractButton):
            button = self.pick(buttons)
            self.latest.append(f"push {button.text() or button.accessibleName()}")
            button.click()

    def choose(self, top):
        if boxes := [box for box in self.usable(top, QComboBox) if box.count()]:
            box = self.pick(boxes)
            self.latest.append(f"choose in {box.accessibleName()}")
            box.setFocus()
            QTest.keyClick(box, self.pick([Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_End]))

    def click(self, top):
        """Half of the clicks go anywhere, and half to a widget, however small it is."""
        area = self.pick([top, self.pick(self.usable(top, QWidget) or [top])])
        box = area.visibleRegion().boundingRect()
        at = box.topLeft() + QPoint(self.random.randint(0, box.width()), self.random.randint(0, box.height()))
        widget = area.childAt(at) or area
        if widget is self.window.menuBar():
            return None
        at, how = widget.mapFrom(area, at), self.pick(["click"] * 4 + ["double", "drag", "menu"])
        self.latest.append(f"{how} {type(widget.parent()).__name__}/{type(widget).__name__}")
        if how == "menu":
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
            return QApplication.postEvent(widget, event)
        # Through the window, which finds the widget as it would for a real mouse.
        handle, at = top.windowHandle(), widget.mapTo(top, at)
        if how == "drag":
            end = at + QPoint(self.random.randint(-200, 200), self.random.randint(-100, 100))
            QTest.mousePress(handle, LEFT, Modifier.NoModifier, at)
            QTest.mouseMove(handle, end)
            return QTest.mouseRelease(handle, LEFT, Modifier.NoModifier, end)
        modifier = self.pick([Modifier.NoModifier] * 5 + [Modifier.ShiftModifier, Modifier.ControlModifier])
        (QTest.mouseClick if how == "click" else QTest.mouseDClick)(handle, LEFT, modifier, at)

    def press(self, top):
        key, modifier = self.pick(KEYS), self.pick([Modifier.NoModifier] * 5 + [Modifier.ShiftModifier])
        if self.random.random() < 0.3:
            key, modifier = self.pick("ZYCVVXADFL"), Modifier.ControlModifier
        self.latest.append(f"{modifier.name} {key} in {type(top.focusWidget()).__name__}")
        QTest.keyClick(top.focusWidget() or top, Qt.Key[f"Key_{key}"], modifier)

    def type(self, top):
        item = self.pick(self.session.document.project.items)
        names = getattr(item.content, "names", None) or ["prediction"]
        name = self.pick(names.values() if isinstance(names, dict) else names)
        text = self.pick([self.pick(TEXTS)] * 4 + [name, f"=[{name}] * 2", f"=[{item.name}]![{name}]"])
        self.latest.append(f"type {text!r} in {type(top.focusWidget()).__name__}")
        for letter in text.encode("ascii", "ignore").decode():
            if QApplication.activeModalWidget() in (None, top):
                QTest.keyClicks(top.focusWidget() or top, letter)
        if self.random.random() < 0.7 and QApplication.activeModalWidget() in (None, top):
            QTest.keyClick(top.focusWidget() or top, Qt.Key.Key_Return)


def left_behind(window):
    """What is still there with no project open, and should not be."""
    window.session.replace(None)
    # Python keeps the last error, and all that its frames held.
    sys.last_value = sys.last_traceback = None
    while window.session.background.activities:
        QTest.qWait(20)
    for _round in range(3):
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        free_memory()
    kept = [one for one in gc.get_objects() if type(one) is wb.Document or issubclass(type(one), ItemView)]
    kept += [widget for widget in QApplication.allWidgets() if widget.parent() is None]
    left = Counter(type(one).__name__ for one in kept if one not in (window, window.session.opened))
    # One worker has one of each.
    threads = Counter(thread.name for thread in threading.enumerate())
    return left + (threads - Counter(["MainThread", "QueueFeederThread", "ExecutorManagerThread"]))


def megabytes():
    pages = Path("/proc/self/statm")
    return int(pages.read_text().split()[1]) // 256 if pages.exists() else "?"


def census(window):
    """Libraries load at their first use and stay, so the other counts can level off only once the modules do."""
    return {
        "modules": len(sys.modules),
        "Python objects": len(gc.get_objects()) + gc.get_freeze_count(),
        "Qt objects": len(window.findChildren(QObject)),
        "widgets": len(QApplication.allWidgets()),
        "threads": threading.active_count(),
        "MB": megabytes(),
    }


def main(actions=10_000, seed=1):
    faulthandler.enable()
    qInstallMessageHandler(lambda _kind, _place, text: text.startswith(CHATTER) or print(text))
    app, start = QApplication(), time.monotonic()
    tune_interpreter(app)
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Path(folder) / "state")
        window.show()
        window.session.loading.result()
        user = RandomUser(window, Path(folder), seed)
        for done in range(0, actions, ROUND):
            user.left = count = min(ROUND, actions - done)
            QTimer.singleShot(0, user.act)
            app.exec()
            left = left_behind(window)
            print(
                f"{done + count} actions in {time.monotonic() - start:.0f} s: {user.faults.total()} raised,",
                f"left behind {dict(left)},",
                ", ".join(f"{count} {name}" for name, count in census(window).items()),
                flush=True,
            )
        window.close()
    # The offscreen clipboard outlives Python, and would crash as it freed our data.
    app.clipboard().clear()
    print(f"On show were {len(user.seen)} methods and kinds of item.")
    return int(bool(user.faults or left))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
