"""The full screen of a talk: a scene's title and caption, over its live items."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from workbench.core.compiling import only_from_cache
from workbench.core.words import _
from workbench.models.registry import load_kernels
from workbench.project.rehearsal import Rehearsal
from workbench.project.talks import Scene
from workbench.ui.icons import redraw_icons
from workbench.ui.popups import shortcut
from workbench.ui.preferences import Preferences
from workbench.ui.results.blocks import BlockList
from workbench.ui.results.player import Player
from workbench.ui.session import Session
from workbench.ui.status import Banner, WorkStrip
from workbench.ui.theme import dress
from workbench.ui.tree.side import Side
from workbench.ui.view import Verdict
from workbench.ui.widgets import column, commit_typing, label, panel, row, say, styled, tool
from workbench.ui.workspace import Workspace

Key = Qt.Key


class Stage(QFrame):
    """A clicker's keys always work. Arrows and letters work unless a table or a canvas has taken the keyboard."""

    def __init__(self, rehearsal: Rehearsal, preferences: Preferences, first: int = 0) -> None:
        super().__init__()
        dress(self)
        styled(self, "surface").setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setWindowTitle("Decision Workbench")
        self.session, self.rehearsal, self.scenes = Session(self, preferences), rehearsal, rehearsal.scenes
        self.at, self.workspace, self._awaits_step = first, Workspace(self.session, is_bare=True), False
        self.title, self.caption = label(_("Getting every scene ready…"), "scene-title"), label(role="scene-caption")
        self.position, self.messages = label(role="muted", wrap=False), Banner()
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
        self.setLayout(body := column(top, self.messages, self.workspace, self.words, spacing=0))
        body.setStretch(2, 1)
        body.setStretch(3, 1)
        self.workspace.hide()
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
        self.session.changed.connect(self._follow_player)
        self.session.background.refused.connect(self.messages.tell)
        self.session.start(_("Getting ready"), self._prepared, self._begin)

    @property
    def scene(self) -> Scene:
        return self.scenes[self.at]

    @property
    def player(self) -> Player | None:
        players = (player for pane in self.workspace.panes.values() for player in pane.findChildren(Player))
        return next((player for player in players if player.timeline), None)

    @property
    def _is_ready(self) -> bool:
        return self.session.opened is self.rehearsal

    def go_on(self) -> None:
        """Reveals the answer, or else takes a step, or else goes to the next scene."""
        if self._blank.isVisible():
            return self._toggle_blank()
        if not self._is_ready:
            return None
        if self.rehearsal.hides_answers:
            return self.toggle_answer()
        if (player := self.player) and player.slider.value() < min(self.scene.last_step or 0, player.slider.maximum()):
            return player.slider.setValue(player.slider.value() + 1)
        if self.at + 1 < len(self.scenes):
            self.go_to(self.at + 1)

    def go_back(self) -> None:
        if self._blank.isVisible():
            return self._toggle_blank()
        first, last = self.scene.step or 0, self.scene.last_step or 0
        if (player := self.player) and first < player.slider.value() <= last:
            return player.slider.setValue(player.slider.value() - 1)
        self.go_to(max(self.at - 1, 0))

    def reset(self) -> None:
        self.go_to(self.at)

    def go_to(self, at: int) -> None:
        if not self._is_ready:
            return
        commit_typing(self)
        self.at, self._awaits_step = at, self.scenes[at].step is not None
        self.rehearsal.stage(self.scene)
        has_items = bool(self.rehearsal.shown)
        self.title.setText(self.scene.title)
        say(self.caption, self.scene.caption if has_items else "")
        self.words.setText(self.scene.caption)
        self.position.setText(f"{at + 1} / {len(self.scenes)}")
        self.messages.hide()
        if len(self.rehearsal.shown) < len(self.scene.items):
            self.messages.tell(_("An item of this scene has been deleted from the project."))
        self.workspace.setVisible(has_items)
        self.words.setVisible(not has_items)
        self.session.replace(self.rehearsal)
        self.setFocus()

    def toggle_answer(self) -> None:
        if not self._is_ready:
            return
        self.rehearsal.hides_answers = not self.rehearsal.hides_answers
        self._awaits_step = self.scene.step is not None
        self.session.refresh()

    def toggle_tools(self) -> None:
        if self._is_ready:
            self.workspace.is_bare = not self.workspace.is_bare
            self.workspace.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._keys.get(Key(event.key()), event.ignore)()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.close()

    def _prepared(self) -> Rehearsal:
        only_from_cache(load_kernels)
        return self.rehearsal.prepare_scenes()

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

    def _follow_player(self) -> None:
        if self._awaits_step and (player := self.player):
            self._awaits_step, player.reminder = False, ""
            # A decision tree keeps its player out of sight until it is asked for.
            player.show()
            player.slider.setValue(self.scene.step or 0)
        for player in self.workspace.findChildren(Player):
            player.moved.connect(self._keep_the_ending, Qt.ConnectionType.UniqueConnection)
        self._keep_the_ending()

    def _keep_the_ending(self) -> None:
        """The headline, and whatever the step does not draw, are those of the last step and would give it away."""
        for pane in self.workspace.panes.values():
            players = [p for p in pane.findChildren(Player) if p.timeline and p.slider.value() < p.slider.maximum()]
            drawn = {block.name for player in players if player.frame for block in player.frame.blocks}
            for ending in (*pane.findChildren(Verdict), *pane.findChildren(Side)):
                ending.setVisible(not players)
            for blocks in pane.findChildren(BlockList):
                for (_kind, name), part in blocks.parts.items():
                    part.setVisible(not players or name in drawn)
