"""The list of a talk's scenes, and the commands that add one and start the talk."""

import threading
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, QTimer
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QPlainTextEdit, QSpinBox, QWidget

from workbench.core.errors import Refusal
from workbench.core.words import _, listed
from workbench.models.registry import find_method
from workbench.project.items import Item
from workbench.project.talk_editor import staged
from workbench.project.talks import Scene
from workbench.ui.popups import MenuEntry, bind_keys, pop_up
from workbench.ui.presenting.handout_dialog import HandoutDialog
from workbench.ui.presenting.launching import present_copy, scale_for
from workbench.ui.presenting.taking import as_shown
from workbench.ui.session import Session
from workbench.ui.view import ItemView
from workbench.ui.widgets import button, column, commit_typing, label, literal, panel, row, say, styled, tool

_NO_STEP, _TALK = -1, "workbench talk"


def add_scene(session: Session, workspace: QWidget) -> None:
    """Of what is on show, with the player where it stands."""
    if items := _on_show(session):
        ids = [item.id for item in items]
        with session.editing() as document:
            document.add_scene(items[-1].name, items[-1].notes, ids, **as_shown(workspace, ids))
        message = _("Added scene {number}. Its caption can be written under Presenting.")
        session.told.emit(message.format(number=len(document.scenes)))


def replace_scene(session: Session, workspace: QWidget) -> None:
    """Asks which scene should show what is on show now. It keeps its place and its words."""

    def retake(at: int) -> None:
        with session.editing() as document:
            document.retake_scene(at, ids, **as_shown(workspace, ids))
        session.told.emit(_("Scene {number} now shows this.").format(number=at + 1))

    if _has_scenes(session) and (ids := [item.id for item in _on_show(session)]):
        entries = [(name, partial(retake, at)) for at, name in enumerate(_numbered(session.document.scenes))]
        pop_up(workspace, workspace.mapToGlobal(workspace.rect().topLeft()), entries)


def hand_out(session: Session) -> None:
    if _has_scenes(session):
        HandoutDialog(session).open()


def start_talk(session: Session, scene: int = 0) -> None:
    if not _has_scenes(session):
        return None
    # A talk takes a moment to appear, and a second press should not start another behind it.
    if any(thread.name == _TALK for thread in threading.enumerate()):
        return session.told.emit(_("The talk is already starting or running."))
    screen = session.window.screen()
    work = partial(present_copy, session.document.snapshot(), scene, screen.name(), scale_for(screen))

    def give() -> None:
        try:
            if work():
                session.background.refused.emit(_("The talk stopped unexpectedly. The project is unharmed."))
        except Refusal as refusal:
            session.background.refused.emit(str(refusal))

    # Not a daemon, so that its copy of the project is removed even if this window closes first.
    threading.Thread(target=give, name=_TALK).start()
    session.told.emit(_("Starting the talk…"))


def _on_show(session: Session) -> list[Item]:
    commit_typing(session.window)
    if not (items := [item for item in session.visible if item.kind != "talk"]):
        session.background.refused.emit(_("First show what the scene should hold."))
    return items


def _has_scenes(session: Session) -> bool:
    commit_typing(session.window)
    if not session.document.scenes:
        session.background.refused.emit(_("There are no scenes yet. Show something, and choose Present ▸ Add a scene."))
    return bool(session.document.scenes)


def _numbered(scenes: tuple[Scene, ...]) -> list[str]:
    return [f"{number}. {' '.join(scene.title.split())}" for number, scene in enumerate(scenes, 1)]


class TalkView(ItemView):
    def __init__(self, session: Session, id: str) -> None:
        super().__init__(session, id)
        self.list = QListWidget()
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setSpacing(2)
        self.title, self.caption = styled(QLineEdit(), "box"), QPlainTextEdit(tabChangesFocus=True)
        self.plays = QCheckBox(_("Then one more click plays it to the end"))
        self.hides = QCheckBox(_("Hide the answer until the next click"))
        self.steps = [QSpinBox(minimum=_NO_STEP, maximum=10**6) for _end in range(2)]
        self.steps[0].setSpecialValueText(_("The end"))
        self.steps[1].setSpecialValueText(_("None"))
        self.shows = button("", self._show_items, "link")
        self._edited, self._gestures = 0, dict[object, object]()
        self.present = button(_("Present from here"), lambda: start_talk(session, max(self._edited, 0)), "primary")
        self.tools = [panel(row(button(_("Handout…"), partial(hand_out, session)), self.present, spacing=4))]
        self.differences, self.retake = label(role="muted"), button(_("Use the project’s"), self._retake, "link")
        fields = {_("Title"): self.title, _("Caption"): self.caption}
        fields |= {_("Start the player at step"): self.steps[0], _("Clicks take it on to step"): self.steps[1]}
        for name, field in (fields | {_("Scenes"): self.list}).items():
            field.setAccessibleName(name)
        title, caption, *steps = (column(label(name, "muted"), field, spacing=3) for name, field in fields.items())
        self.stepping = panel(column(row(*steps), self.plays))
        shown = column(row(self.shows, None), self.differences, row(self.retake, None), spacing=2)
        self.details = panel(column(title, caption, self.hides, self.stepping, shown, None, spacing=12))
        ordering = row(
            tool("arrow-up", _("Move up (Ctrl+Up)"), partial(self._move, -1)),
            tool("arrow-down", _("Move down (Ctrl+Down)"), partial(self._move, 1)),
            tool("delete-outline", _("Delete the scene"), self._remove),
            None,
            button(_("Add a scene of words"), self._add_words),
        )
        hint = label(_("Show an item as you want it. Then F6 adds a scene, and Shift+F6 replaces one."), "small")
        sides = row(column(self.list, ordering), self.details, spacing=16)
        sides.setStretch(0, 2)
        sides.setStretch(1, 3)
        self.setLayout(column(self.problem, sides, hint, margins=(12, 10)))
        self.setFocusProxy(self.list)
        self.list.currentRowChanged.connect(self._choose)
        self.list.model().rowsMoved.connect(self._dropped)
        bind_keys(self.list, self.commands())
        self.plays.clicked.connect(lambda is_on: self._change(plays_on=is_on))
        self.list.itemActivated.connect(self._show_items)
        self.title.textEdited.connect(lambda text: self._change(title=text))
        self.caption.textChanged.connect(lambda: self._change(caption=self.caption.toPlainText()))
        self.hides.clicked.connect(lambda is_on: self._change(hides_answer=is_on))
        for name, box in zip(("step", "last_step"), self.steps, strict=True):
            box.valueChanged.connect(
                lambda value, name=name: self._change(**{name: None if value == _NO_STEP else value})
            )

    def commands(self) -> list[MenuEntry]:
        return [
            (_("Move the scene up") + "\tCtrl+Up", partial(self._move, -1)),
            (_("Move the scene down") + "\tCtrl+Down", partial(self._move, 1)),
            (_("Delete the scene") + "\tDel", self._remove),
        ]

    def refresh(self) -> None:
        scenes, controls = self.session.document.scenes, (self.list, self.caption, *self.steps)
        self._edited = min(self._edited, len(scenes) - 1) if self._edited >= 0 else len(scenes) - 1
        for control in controls:
            control.blockSignals(True)
        # Filling the list afresh would end a drag, and scroll it to the top.
        while self.list.count() > len(scenes):
            self.list.takeItem(len(scenes))
        self.list.addItems([""] * (len(scenes) - self.list.count()))
        for at, name in enumerate(_numbered(scenes)):
            self.list.item(at).setText(name)
        self.list.setCurrentRow(self._edited)
        self.details.setEnabled(bool(scenes))
        self._show_scene(scenes[self._edited] if scenes else Scene(""))
        for control in controls:
            control.blockSignals(False)

    def _show_scene(self, scene: Scene) -> None:
        document = self.session.document
        if self.title.text() != scene.title:
            self.title.setText(scene.title)
        if self.caption.toPlainText() != scene.caption:
            self.caption.setPlainText(scene.caption)
        self.hides.setChecked(scene.hides_answer)
        self.plays.setChecked(scene.plays_on)
        for box, step in zip(self.steps, (scene.step, scene.last_step), strict=True):
            box.setValue(_NO_STEP if step is None else step)
        items = [document.project.get(id) for id in scene.items]
        outcomes = [document.outcome(item.id) for item in items if item and item.method]
        self.stepping.setVisible(scene.step is not None or any(own is None or own.stepped for own in outcomes))
        self.hides.setVisible(bool(outcomes))
        names = [item.name if item else _("a deleted item") for item in items]
        self.shows.setText(literal(_("Shows {items}").format(items=listed(names))))
        self.shows.setVisible(bool(names))
        kept = self._kept_by(scene)
        message = _("These stay as they were when the scene was made, and differ in the project now: {settings}.")
        say(self.differences, message.format(settings=listed(kept)) if kept else "")
        self.retake.setVisible(bool(kept))

    def _kept_by(self, scene: Scene) -> list[str]:
        """The titles of the settings in which it differs from the project."""
        now = self.session.document.project
        return [
            parameter.setting.title
            for then, item in zip(staged(now, scene).items, now.items, strict=True)
            if then is not item
            for parameter in find_method(item.method).settings
            if then.settings.get(parameter.name) != item.settings.get(parameter.name)
        ]

    def _choose(self, at: int) -> None:
        self._edited = at
        QTimer.singleShot(0, self, self.refresh)

    def _change(self, **changes: Any) -> None:
        """Typing in one field is undone as one edit."""
        with self.session.editing(self._gestures.setdefault((self._edited, *changes), object())) as document:
            document.change_scene(self._edited, **changes)

    def _move(self, by: int) -> None:
        if 0 <= (at := self._edited) + by < len(self.session.document.scenes):
            self._edited += by
            self.attempt(lambda document: document.move_scene(at, at + by))

    def _dropped(self, _parent: QModelIndex, at: int, _last: int, _new_parent: QModelIndex, before: int) -> None:
        self._edited = at
        self._move(before - (before > at) - at)

    def _retake(self) -> None:
        self.attempt(lambda document: document.retake_scene(self._edited))

    def _remove(self) -> None:
        if self.session.document.scenes:
            self.attempt(lambda document: document.remove_scene(self._edited))

    def _add_words(self) -> None:
        """It follows the chosen scene."""
        self._edited += 1
        with self.session.editing() as document, document.as_one(_("add a scene")):
            document.add_scene(_("New scene"))
            document.move_scene(len(document.scenes) - 1, self._edited)
        self.title.setFocus()
        self.title.selectAll()

    def _show_items(self) -> None:
        if items := self.session.document.scenes[self._edited].items:
            self.session.show(*items)
