"""Opening and saving, with the questions that keep work from being lost."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from workbench.core.errors import Cancelled, Refusal
from workbench.core.words import _
from workbench.formats.inputs import (
    NETWORK_SUFFIXES,
    PROJECT_SUFFIX,
    SQLITE_SUFFIXES,
    TABLE_SUFFIXES,
    is_network,
    is_project,
    title_of,
)
from workbench.project.examples import Example
from workbench.ui.prompts import ask, ask_where
from workbench.ui.recovery import Recovery, Slot
from workbench.ui.session import Session
from workbench.ui.widgets import commit_typing

if TYPE_CHECKING:
    from workbench.project.document import Document
    from workbench.project.items import Content, Item
    from workbench.ui.importing.importer import Importer

_CHOICES = {
    None: (
        _("Open a table, network or project"),
        (*TABLE_SUFFIXES, *SQLITE_SUFFIXES, *NETWORK_SUFFIXES, PROJECT_SUFFIX),
    ),
    "Project": (_("Open a project"), (PROJECT_SUFFIX,)),
    "Table": (_("Open a table"), (*TABLE_SUFFIXES, *SQLITE_SUFFIXES)),
    "Payoffs": (_("Open a payoff table"), TABLE_SUFFIXES),
    "Calculation": (_("Open a calculation"), TABLE_SUFFIXES),
    "DecisionTree": (_("Open a decision tree"), TABLE_SUFFIXES),
    "Network": (_("Open a network"), NETWORK_SUFFIXES),
}


def filter_for(suffixes: Sequence[str]) -> str:
    return _("Suitable files ({patterns});;All files (*)").format(patterns=" ".join("*" + s for s in suffixes))


class Files:
    def __init__(self, session: Session, recovery: Recovery) -> None:
        self._window, self._session, self._preferences = session.window, session, session.preferences
        self._recovery = recovery
        self._unsaved_title = ""

    @property
    def title(self) -> str:
        document = self._session.opened
        if document and document.path:
            return document.path.stem
        return self._unsaved_title or next(iter(document or ()), _("Untitled"))

    def import_with(self, use: Callable[[Importer], object]) -> None:
        def load() -> Importer:
            from workbench.ui.importing.importer import Importer

            return Importer(self._session)

        self._session.start("", load, use)

    def choose(self, kind: str | None = None, then: Callable[[Item], object] | None = None) -> None:
        caption, suffixes = _CHOICES[kind]
        folder = str(self._preferences.folder)
        chosen, _filter = QFileDialog.getOpenFileName(self._window, caption, folder, filter_for(suffixes))
        if chosen:
            self.open([Path(chosen)], None if kind == "Project" else kind, then)

    def open(
        self, paths: Sequence[Path], kind: str | None = None, then: Callable[[Item], object] | None = None
    ) -> None:
        """A project takes the place of the open one. Tables and networks are added to it."""
        if paths:
            self._session.opening.emit()
        projects = [path for path in paths if is_project(path)]
        if len(projects) > 1:
            self._session.background.refused.emit(_("A window holds one project. Open them one at a time."))
        elif projects:
            others = [path for path in paths if path not in projects]
            self._load(projects[0].name, partial(_read_project, projects[0]), then=partial(self.open, others))
        else:
            for path in paths:
                if kind in ("Network", "Calculation", "DecisionTree") or (kind is None and is_network(path)):
                    title = _("Opening “{name}”").format(name=path.name)
                    self._session.start(
                        title, partial(_read_whole, path, kind or "Network"), partial(self._add, path, then)
                    )
                else:
                    self.import_with(methodcaller("open", path, kind and kind == "Payoffs", then))

    def open_example(self, example: Example) -> None:
        from workbench.project.examples import open_example

        self._load(example.title, partial(open_example, example.id))

    def recover(self, slot: Slot, then: Callable[[], object]) -> None:
        def read() -> Document:
            document = _read_project(slot.path)
            document.mark_recovered(slot.origin, slot.path)
            return document

        def adopt() -> None:
            self._recovery.adopt(slot)
            then()

        self._load(_("Recovered project"), read, adopt)

    def new(self) -> None:
        if self.may_discard():
            self._unsaved_title = ""
            self._session.replace(None)

    def save(self) -> bool:
        document = self._session.document
        if document.path is None:
            return self.save_as()
        if document.changed_on_disk:
            question = _("“{name}” has been changed by another window or program.").format(name=document.path.name)
            answer = ask(self._window, question, _("Save under another name"), _("Overwrite it"))
            if answer != 1:
                return answer == 0 and self.save_as()
        return self._write(document.path)

    def save_as(self) -> bool:
        old = self._session.document.path
        folder, name = (old.parent, old.name) if old else (self._preferences.folder, self.title + PROJECT_SUFFIX)
        formats = {_("Projects (*{suffix})").format(suffix=PROJECT_SUFFIX): PROJECT_SUFFIX}
        target = ask_where(self._window, _("Save the project"), folder, name, formats)
        return target is not None and self._write(target[0])

    def may_discard(self) -> bool:
        """Offers to save any unsaved work. False if the user backs out, or the save fails."""
        commit_typing(self._window)
        if not (self._session.opened and self._session.opened.modified):
            return True
        answer = ask(
            self._window, _("Save the changes to “{name}”?").format(name=self.title), _("Save"), _("Don’t save")
        )
        return answer == 1 or (answer == 0 and self.save())

    def _write(self, path: Path) -> bool:
        from workbench.project.file import write_project

        commit_typing(self._window)
        document, background = self._session.document, self._session.background
        snapshot = document.snapshot()
        try:
            background.finish(_("Saving"), partial(write_project, path, snapshot))
        except Cancelled:
            return False
        except Refusal as refusal:
            background.refused.emit(_("{cause} Your changes are still here.").format(cause=refusal))
            return False
        document.mark_saved(path, snapshot.project)
        self._preferences.remember(path)
        self._session.refresh()
        return True

    def _load(self, title: str, read: Callable[[], Document], then: Callable[[], object] = lambda: None) -> None:
        def opened(document: Document) -> None:
            # Asked only now: the file has proved sound, and no edit can slip in between question and answer.
            if not self.may_discard():
                return None
            if document.changed_on_disk and not document.modified:
                # The answer was to save, over the very file that had just been read.
                return self._load(title, read, then)
            if document.path:
                self._preferences.remember(document.path)
            self._unsaved_title = title
            self._session.replace(document)
            then()

        self._session.start(_("Opening “{name}”").format(name=title), read, opened)

    def _add(self, path: Path, then: Callable[[Item], object] | None, content: Content) -> None:
        self._preferences.remember(path)
        with self._session.editing() as document:
            item = document.add(title_of(path).strip() or _("Untitled"), content)
            document.show(item.id)
            if then:
                then(item)
        self._session.revealed.emit()


def _read_project(path: Path) -> Document:
    from workbench.project.document import open_project

    document = open_project(path)
    # A job's key takes in every cell of its tables, which is too slow to do first on the window's thread.
    for item in document.project.items:
        document.job(item.id)
    return document


def _read_whole(path: Path, kind: str) -> Content:
    from workbench.formats.inputs import read_input
    from workbench.ui.network.arrangement import placed

    try:
        content: Content = placed(read_input(path, kind)) if kind == "Network" else read_input(path, kind)
        return content
    except Refusal as refusal:
        raise Refusal(_("“{name}” was not opened. {cause}").format(name=path.name, cause=refusal)) from refusal
