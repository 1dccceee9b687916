"""Asks what a report should hold, and has it written behind the window."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from workbench.core.errors import Refusal
from workbench.core.table import Table
from workbench.core.words import _
from workbench.project.document import Document
from workbench.project.file import Snapshot
from workbench.ui.dialog import Dialog
from workbench.ui.prompts import ask_where
from workbench.ui.session import Session
from workbench.ui.widgets import Picker, button, column, label, row, styled

_FORMATS = {".pdf": _("PDF"), ".docx": _("Word"), ".html": _("Web page"), ".xlsx": _("Excel")}


class ReportDialog(Dialog):
    def __init__(self, session: Session, title: str) -> None:
        super().__init__(session, _("Report"), _("Write the report…"))
        self.title, self.items, self.format = styled(QLineEdit(title), "box"), QListWidget(), Picker()
        self.format.offer(_FORMATS, ".pdf")
        self._ids = [item.id for item in session.document.project.items if item.kind != "talk"]
        for item in map(session.document.__getitem__, self._ids):
            state = Qt.CheckState.Unchecked if item.gives(Table) else Qt.CheckState.Checked
            QListWidgetItem(item.name, self.items).setCheckState(state)
        fields = {_("Title"): self.title, _("Include"): self.items, _("Format"): self.format}
        for name, field in fields.items():
            field.setAccessibleName(name)
        ticks = row(
            button(_("Only what is on show"), partial(self._tick, [item.id for item in session.visible]), "link"),
            button(_("Everything"), partial(self._tick, self._ids), "link"),
            None,
        )
        about = _("The advice comes first. The assumptions, data sources and settings behind it are added at the end.")
        first, second, third = (column(label(name, "muted"), field, spacing=3) for name, field in fields.items())
        self.lay_out(first, column(second, ticks, spacing=2), third, label(about, "small"))
        self.setMinimumWidth(460)

    def accept(self) -> None:
        ids = [id for at, id in enumerate(self._ids) if self.items.item(at).checkState() == Qt.CheckState.Checked]
        if not ids:
            return self.fail(Refusal(_("Tick at least one item.")))
        ending, title = self.format.values[self.format.currentIndex()], self.title.text()
        formats = {f"{_FORMATS[ending]} (*{ending})": ending}
        if target := ask_where(self, _("Report"), self.session.preferences.folder, title + ending, formats, _FORMATS):
            # In the worker, which can draw in the light theme while the window carries on.
            work = partial(_write, _portable(self.session.document.snapshot()), target[0], ids, title)
            self.work(_("Writing the report"), partial(self.session.in_worker, work), self._finish)

    def _tick(self, ids: list[str]) -> None:
        for at, id in enumerate(self._ids):
            self.items.item(at).setCheckState(Qt.CheckState.Checked if id in ids else Qt.CheckState.Unchecked)

    def _finish(self, path: Path) -> None:
        self.session.told.emit(_("Wrote the report “{name}”.").format(name=path.name))
        super().accept()


def _portable(snapshot: Snapshot) -> Snapshot:
    outcomes = {key: own.without_timeline() for key, own in snapshot.outcomes.items()}
    return Snapshot(snapshot.project, snapshot.shown, outcomes)


def _write(snapshot: Snapshot, path: Path, ids: list[str], title: str) -> Path:
    from workbench.ui.reports.writing import write_report

    return write_report(Document(snapshot), path, ids, title)
