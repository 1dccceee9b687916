"""The full screen of a talk: a scene's title and caption, over its live items."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from workbench.core.words import _
from workbench.project.rehearsal import Rehearsal
from workbench.ui.icons import redraw_icons
from workbench.ui.popups import MenuEntry, menu_button, shortcut, ticked_if
from workbench.ui.preferences import Preferences
from workbench.ui.presenting.live import LiveScene
from workbench.ui.session import Session
from workbench.ui.status import Banner, WorkStrip
from workbench.ui.theme import dress
from workbench.ui.widgets import column, commit_typing, label, panel, row, say, styled, tool

Key = Qt.Key


class Stage(QFrame):
    """A clicker's keys always work. Arrows and letters work unless a table or a canvas has taken the keyboard."""

    def __init__(self, rehearsal: Rehearsal, preferences: Preferences, first: int = 0) -> None:
        super().__init__()
        dress(self)
        styled(self, "surface").setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setWindowTitle("Decision Workbench")
        self.session, self.rehearsal, self.scenes = Session(self, preferences), rehearsal, rehearsal.scenes
        self.at, self.live = first, LiveScene(self.session, rehearsal)
        self.title, self.caption = label(_("Getting every scene ready…"), "scene-title"), label(role="scene-caption")
        self.position, self.messages = menu_button("", self._contents, "link"), Banner()
        self.position.setToolTip(_("Go to a scene"))
        self.position.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        buttons = (
            tool("chevron-left", _("Back (Page Up)"), self.go_back),
            self.position,
            tool("chevron-right", _("Next (Page Down)"), self.go_on),
            tool("eye-outline", _("Hide or reveal the answer (H)"), self.toggle_answer),
            tool("restore", _("Reset the scene (R)"), self.reset),
            tool("tune", _("Show or hide the settings and tools (S)"), self.toggle_tools),
            tool("close", _("End the talk (Esc)"), self.close),
        )
        self._controls, work = panel(row(*buttons, spacing=0)), WorkStrip(self.session.background)
        self._controls.hide()
        work.cancel.clicked.connect(lambda: self._is_ready or self.close())
        heading = row(self.title, work, self._controls)
        heading.setStretch(0, 1)
        self.words, self._blank = label(role="scene-text"), QWidget(self, styleSheet="background: black", visible=False)
        top = panel(column(heading, self.caption, spacing=2, margins=(12, 6)))
        self.setLayout(body := column(top, self.messages, self.live, self.words, spacing=0))
        body.setStretch(2, 1)
        body.setStretch(3, 1)
        self.live.hide()
        self._keys = {
            **dict.fromkeys((Key.Key_Right, Key.Key_Down, Key.Key_Space, Key.Key_Return), self.go_on),
            **dict.fromkeys((Key.Key_Left, Key.Key_Up, Key.Key_Backspace), self.go_back),
            **dict.fromkeys((Key.Key_B, Key.Key_Period), self._toggle_blank),
            Key.Key_Home: lambda: self.go_to(0),
            Key.Key_End: lambda: self.go_to(len(self.scenes) - 1),
            Key.Key_H: self.toggle_answer,
            Key.Key_R: self.reset,
            Key.Key_S: self.toggle_tools,
            Key.Key_Escape: self.close,
        }
        for keys, command in {"PgDown": self.go_on, "PgUp": self.go_back, "Ctrl+Z": self._undo}.items():
            shortcut(self, keys, command)
        self.session.background.refused.connect(self.messages.tell)
        self.session.start(_("Getting ready"), rehearsal.prepare_scenes, self._begin)

    @property
    def _is_ready(self) -> bool:
        return self.session.opened is self.rehearsal

    def go_on(self) -> None:
        if self._heeds_the_clicker() and not self.live.go_on() and self.at + 1 < len(self.scenes):
            self.go_to(self.at + 1)

    def go_back(self) -> None:
        if self._heeds_the_clicker() and not self.live.go_back():
            self.go_to(max(self.at - 1, 0))

    def reset(self) -> None:
        self.go_to(self.at)

    def go_to(self, at: int) -> None:
        if not self._is_ready:
            return
        commit_typing(self)
        self.at, scene = at, self.scenes[at]
        count = sum(self.rehearsal.project.get(id) is not None for id in scene.items)
        self.title.setText(scene.title)
        say(self.caption, scene.caption if count else "")
        self.words.setText(scene.caption)
        self.position.setText(f"{at + 1} / {len(self.scenes)}")
        self.messages.hide()
        if count < len(scene.items):
            self.messages.tell(_("An item of this scene has been deleted from the project."))
        self.live.setVisible(count > 0)
        self.words.setVisible(not count)
        self.live.enter(scene)
        self.setFocus()

    def toggle_answer(self) -> None:
        if self._is_ready:
            self.live.toggle_answer()

    def toggle_tools(self) -> None:
        if self._is_ready:
            self.live.toggle_tools()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._keys.get(Key(event.key()), event.ignore)()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.close()

    def _begin(self, rehearsal: Rehearsal) -> None:
        self.session.opened = rehearsal
        self.session.warm_worker()
        self._controls.show()
        redraw_icons(self)
        self.go_to(self.at)

    def _undo(self) -> None:
        with self.session.editing() as document:
            document.undo()

    def _toggle_blank(self) -> None:
        self._blank.setGeometry(self.rect())
        self._blank.setVisible(self._blank.isHidden())
        self._blank.raise_()

    def _heeds_the_clicker(self) -> bool:
        """A click first ends a blank screen. It also takes the keyboard back from whatever was being tried."""
        if self._blank.isVisible():
            self._toggle_blank()
            return False
        commit_typing(self)
        self.setFocus()
        return self._is_ready

    def _contents(self) -> list[MenuEntry]:
        return [
            (ticked_if(at == self.at, f"{at + 1}. {' '.join(scene.title.split())}"), partial(self.go_to, at))
            for at, scene in enumerate(self.scenes)
        ]
