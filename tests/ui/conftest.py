import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox

from workbench.ui.dialog import Dialog
from workbench.ui.window import Window

PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    """Works a window with the mouse and the keyboard."""

    def __init__(self, qtbot, monkeypatch, folder):
        self.qtbot, self.monkeypatch = qtbot, monkeypatch
        self.window = Window(folder)
        self.window.show()
        self.window.activateWindow()
        qtbot.waitActive(self.window)
        qtbot.waitUntil(lambda: "loading" in vars(self.window.session))
        self.wait()

    @property
    def document(self):
        return self.window.session.document

    @property
    def views(self):
        return [pane.view for pane in self.window.workspace.panes.values()]

    def wait(self):
        # One queued call can lead to another, each in a turn of its own.
        for _turn in range(3):
            self.qtbot.wait(2)
        self.qtbot.waitUntil(lambda: not self.window.session.background.activities, timeout=120_000)
        # What the last task added is laid out in the turns that follow.
        for _turn in range(2):
            self.qtbot.wait(1)
        # With no window manager, nothing else gives the focus back after a dialog.
        if not (top := QApplication.activeModalWidget() or self.window).isActiveWindow() and top.isVisible():
            top.activateWindow()
            self.qtbot.wait(5)

    def click(self, widget, at=None, modifier=PLAIN):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, modifier, at or widget.rect().center())
        self.wait()

    def click_cell(self, grid, row, column):
        self.click(grid.viewport(), grid.visualRect(grid.model().index(row, column)).center())

    def drag(self, widget, start, end):
        self.qtbot.mouseMove(widget, start)
        self.qtbot.mousePress(widget, Qt.MouseButton.LeftButton, PLAIN, start)
        for point in (start + (end - start) / 2, end):
            # pyqtgraph drops moves that come too close together.
            self.qtbot.wait(20)
            self.qtbot.mouseMove(widget, point)
        self.qtbot.mouseRelease(widget, Qt.MouseButton.LeftButton, PLAIN, end)
        self.wait()

    def press(self, key, modifier=PLAIN):
        self.qtbot.keyClick(QApplication.focusWidget() or self.window, getattr(Qt.Key, f"Key_{key}"), modifier)
        self.wait()

    def control(self, key, shift=False):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        self.press(key, Qt.KeyboardModifier.ControlModifier | (Qt.KeyboardModifier.ShiftModifier if shift else PLAIN))

    def type(self, text, then="Return"):
        for letter in text:
            self.qtbot.keyClicks(QApplication.focusWidget(), letter)
        if then:
            self.press(then)

    def will_choose(self, path):
        for name in ("getOpenFileName", "getSaveFileName"):
            self.monkeypatch.setattr(QFileDialog, name, lambda *arguments: (str(path), ""))

    def will_answer(self, text):
        """Clicks that button in the next question. Returns a list that then holds the question."""
        asked, timer = [], QTimer(self.window, interval=5)

        def answer():
            if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
                timer.stop()
                asked.append(box.text())
                next(button for button in box.buttons() if button.text().replace("&", "") == text).click()

        timer.timeout.connect(answer)
        timer.start()
        return asked

    def open(self, path, accept=True):
        self.will_choose(path)
        self.control("O")
        if self.dialog and accept:
            self.click(self.dialog.go)
        return self.dialog

    @property
    def dialog(self):
        return next((dialog for dialog in self.window.findChildren(Dialog) if dialog.isVisible()), None)

    def choose(self, *path):
        """Picks from the open menu, and its submenus."""
        menu = top = QApplication.activePopupWidget()
        for text in path:
            action = next(action for action in menu.actions() if action.text().startswith(text))
            menu = QMenu.menuInAction(action)
        top.close()
        action.trigger()
        self.wait()

    def take(self, document):
        self.window.session.replace(document)
        self.wait()
        return self.views


@pytest.fixture
def launch(qtbot, monkeypatch, tmp_path):
    users = []

    def launched():
        users.append(User(qtbot, monkeypatch, tmp_path / "state"))
        return users[-1]

    yield launched
    for user in users:
        user.window.session.replace(None)
        assert user.window.close()
        user.window.deleteLater()
    # The offscreen clipboard outlives Python, and would crash as it freed our data.
    QApplication.clipboard().clear()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert "workbench task" not in [thread.name for thread in threading.enumerate()]


@pytest.fixture
def user(launch):
    return launch()
