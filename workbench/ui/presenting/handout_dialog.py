"""Asks how a talk should be handed out, and has it written behind the window."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from workbench.core.words import _
from workbench.project.document import Document
from workbench.project.file import Snapshot
from workbench.ui.dialog import Dialog
from workbench.ui.prompts import ask_where
from workbench.ui.session import Session
from workbench.ui.widgets import column, label, styled

_FORMATS = {_("PDF (*.pdf)"): ".pdf", _("Word (*.docx)"): ".docx", _("Web page (*.html)"): ".html"}


class HandoutDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Handout"), _("Write the handout…"))
        path, scenes = session.document.path, session.document.scenes
        self.title = styled(QLineEdit(path.stem if path else scenes[0].title), "box")
        self.title.setAccessibleName(_("Title"))
        self.answers = QCheckBox(_("With the answers"))
        self.answers.setChecked(True)
        about = _("Each scene is shown as your clicks leave it. Without the answers, it is shown as it begins.")
        self.lay_out(column(label(_("Title"), "muted"), self.title, spacing=3), self.answers, label(about, "small"))
        self.setMinimumWidth(460)

    def accept(self) -> None:
        title = self.title.text()
        if target := ask_where(self, _("Handout"), self.session.preferences.folder, title, _FORMATS):
            # In the worker, which can draw in the light theme while the window carries on.
            work = partial(_write, Snapshot(self.session.document.project), target[0], title, self.answers.isChecked())
            self.work(_("Writing the handout"), partial(self.session.in_worker, work), self._finish)

    def _finish(self, path: Path) -> None:
        self.session.told.emit(_("Wrote the handout “{name}”.").format(name=path.name))
        super().accept()


def _write(snapshot: Snapshot, path: Path, title: str, answers: bool) -> Path:
    from workbench.ui.presenting.handout import write_handout

    return write_handout(Document(snapshot), path, title, answers)
