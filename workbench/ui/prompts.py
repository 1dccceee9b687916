"""Questions that wait for the user's answer. If the view that asked has closed meanwhile, there is none."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget
from shiboken6 import isValid

from workbench.core.words import _
from workbench.ui.widgets import literal


def ask(parent: QWidget, question: str, *answers: str) -> int | None:
    """The position of the answer chosen, the first being the default, or None for Cancel."""
    window = parent.window()
    box = QMessageBox(QMessageBox.Icon.NoIcon, window.windowTitle().replace("[*]", ""), question, parent=window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(literal(answer), QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    if buttons:
        box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    return next((at for at, answer in enumerate(buttons) if answer is box.clickedButton() and isValid(parent)), None)


def ask_text(parent: QWidget, title: str, old: str) -> str | None:
    dialog = QInputDialog(parent.window())
    dialog.setWindowTitle(title)
    dialog.setLabelText(_("Name:"))
    dialog.setTextValue(old)
    dialog.resize(380, dialog.sizeHint().height())
    is_accepted = dialog.exec()
    dialog.deleteLater()
    return dialog.textValue() if is_accepted and isValid(parent) else None


def ask_where(
    parent: QWidget, title: str, folder: Path, name: str, formats: Mapping[str, str], also: Iterable[str] = ()
) -> tuple[Path, str] | None:
    """Where to save, and in which of the `formats`, each of which is a filter with its ending.

    That ending is added to a name that has none of theirs, nor one of those `also` known.
    """
    suggested = folder / re.sub(r'[\\/:*?"<>|]', "-", name)
    chosen, form = QFileDialog.getSaveFileName(parent.window(), title, str(suggested), ";;".join(formats))
    if not (chosen and isValid(parent)):
        return None
    if chosen.lower().endswith((*formats.values(), *also)):
        return Path(chosen), form
    path = Path(chosen + (formats.get(form) or next(iter(formats.values()))))
    # The file dialog asked only about the name as it was typed.
    question = _("“{name}” already exists.").format(name=path.name)
    return None if path.exists() and ask(parent, question, _("Replace it")) is None else (path, form)
