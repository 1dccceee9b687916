"""A line for a formula over a table's columns, which offers to finish their names and those of functions."""

import re
from collections.abc import Collection, Sequence

from PySide6.QtCore import QRect, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from workbench.core.column_functions import COLUMNS
from workbench.core.formula import Quoted, written_name
from workbench.core.table import Table
from workbench.ui.theme import dress
from workbench.ui.widgets import styled

MOST_OFFERED, MOST_LABELS = 12, 2000
_OPERAND = re.compile(r"""(?:\[[^\]]*|[^-+*/^%&=<>!(),;\[\]"]*)\Z""")
_COMPARED = re.compile(r'(.*?)\s*(?:[=<>!]=?|<>)\s*("[^"]*|)\Z', re.DOTALL)


def completions(table: Table, typed: str) -> tuple[int, list[str]]:
    """What could finish `typed`, and how many of its last letters that would replace."""
    if (compared := _COMPARED.fullmatch(typed)) and compared[1].count('"') % 2 == 0:
        for column in table.columns:
            if column.kind == "category" and compared[1].casefold().endswith(written_name(column.name).casefold()):
                labels = (label for label in column.labels[:MOST_LABELS] if _begins(label, compared[2][1:]))
                return len(compared[2]), [str(Quoted(label)) for label in labels]
    return name_completions(table.names, COLUMNS.functions, typed)


def name_completions(names: Sequence[str], functions: Collection[str], typed: str) -> tuple[int, list[str]]:
    if typed.count('"') % 2 or not (operand := _OPERAND.search(typed)):
        return 0, []
    # A name may be several words long, and may follow a word such as "and".
    for start in (word.start() for word in re.finditer(r"\S+", operand[0])):
        stem = operand[0][start:]
        found = [written_name(name) for name in names if _begins(name, stem.removeprefix("["))]
        found += [f"{name}(" for name in sorted(functions) if _begins(name, stem)]
        if found:
            is_whole = stem.strip().casefold() in (*(name.casefold() for name in found), "and", "or", "not")
            return len(stem), [] if is_whole else found
    return 0, []


def _begins(name: str, stem: str) -> bool:
    return name.casefold().startswith(stem.casefold())


class FormulaLine(QLineEdit):
    """Tab takes the first offer, and Enter the one picked with the arrows."""

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        styled(self, "box")
        self.table = Table(())
        self.offers, self._stem = QStringListModel(self), 0
        self._completer = QCompleter(self.offers, self, maxVisibleItems=MOST_OFFERED)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self)
        self._completer.activated.connect(self._take)
        popup = self._completer.popup()
        assert popup is not None
        self.popup = styled(popup, "offers")
        self.textEdited.connect(self.offer)

    def completions_of(self, typed: str) -> tuple[int, list[str]]:
        return completions(self.table, typed)

    def offer(self) -> None:
        self._stem, found = self.completions_of(self.text()[: self._cursor()])
        self.offers.setStringList(found)
        if not found:
            return self.popup.hide()
        if not self.popup.styleSheet():
            dress(self.popup)
        width = min(max(self.popup.sizeHintForColumn(0) + 40, 160), 420)
        self._completer.complete(QRect(max(0, self.cursorRect().x() - 30), 0, width, self.height()))
        self.popup.setCurrentIndex(self.offers.index(-1))

    def focusNextPrevChild(self, next: bool) -> bool:
        return not self.popup.isVisible() and super().focusNextPrevChild(next)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        picked, is_enter = self.popup.currentIndex().row(), event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if self.popup.isVisible() and (event.key() == Qt.Key.Key_Tab or (is_enter and picked >= 0)):
            self._take(self.offers.stringList()[max(picked, 0)])
        elif self.popup.isVisible() and event.key() == Qt.Key.Key_Escape:
            self.popup.hide()
        else:
            if is_enter:
                self.popup.hide()
            super().keyPressEvent(event)

    def _cursor(self) -> int:
        """Qt counts in UTF-16, where some letters are two."""
        return len(self.text().encode("utf-16-le")[: 2 * self.cursorPosition()].decode("utf-16-le"))

    def _take(self, text: str) -> None:
        self.popup.hide()
        stem, self._stem = self._stem, 0
        units = len(self.text()[self._cursor() - stem : self._cursor()].encode("utf-16-le")) // 2
        self.setSelection(self.cursorPosition() - units, units)
        self.insert(text)
