"""The Ctrl+K box: one place to find a question, an item, an example or a command."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from workbench.core.words import _
from workbench.ui.widgets import Command, styled

MOST_MATCHES = 10


class Entry(NamedTuple):
    title: str
    kind: str
    command: Command
    keywords: str = ""
    weight: float = 1


def best_matches(query: str, entries: Iterable[Entry]) -> list[Entry]:
    """Entries that hold the most of the typed words come first, so that a whole question can be typed.

    One whose very title is typed goes before the questions that share its words.
    """
    words = re.findall(r"\w+", query.casefold())

    def score(entry: Entry) -> float:
        title = f"{entry.title} {entry.kind}"
        is_named = re.findall(r"\w+", entry.title.casefold()) == words
        return max(entry.weight, 1.6 * is_named) * sum(
            max(_match(word, title), _match(word, entry.keywords) / 2) for word in words
        )

    scored = sorted(((score(entry), entry) for entry in entries), key=lambda pair: -pair[0])
    return [entry for points, entry in scored if not words or points > scored[0][0] / 2][:MOST_MATCHES]


def _match(word: str, text: str) -> int:
    """It must start a word, except in scripts that are written without spaces."""
    return len(word) if re.search(rf"(?<![a-z]){word}", text.casefold()) else 0


class SearchBox(QLineEdit):
    def __init__(self, window: QWidget, entries: Callable[[], Iterable[Entry]]) -> None:
        super().__init__(placeholderText=_("Ask a question or find a method…    Ctrl+K"))
        styled(self, "box").setFixedWidth(380)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._entries = entries
        self._found: list[Entry] = []
        self.matches = styled(QListWidget(window), "matches")
        self.matches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.matches.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.matches.hide()
        self.matches.itemPressed.connect(self._choose)
        self.textEdited.connect(self._list)

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()
        self._list()

    def refresh(self) -> None:
        if self.matches.isVisible():
            self._list()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._list()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._hide_matches()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Down | Qt.Key.Key_Up if self._found:
                step = 1 if event.key() == Qt.Key.Key_Down else -1
                self.matches.setCurrentRow((self.matches.currentRow() + step) % len(self._found))
            case Qt.Key.Key_Return | Qt.Key.Key_Enter:
                self._choose()
            case Qt.Key.Key_Escape:
                self._end()
            case _:
                super().keyPressEvent(event)

    def _list(self) -> None:
        self._found = best_matches(self.text(), self._entries())
        self.matches.clear()
        self.matches.addItems([f"{entry.title}   ·   {entry.kind}" for entry in self._found] or [_("Nothing found.")])
        self.matches.setCurrentRow(0 if self._found else -1)
        corner = self.mapTo(self.window(), QPoint(self.width(), self.height() + 3))
        self.matches.show()
        height = self.matches.sizeHintForRow(0) * self.matches.count() + 12
        self.matches.setGeometry(corner.x() - 520, corner.y(), 520, height)
        self.matches.raise_()

    def _choose(self) -> None:
        if self._found and self.matches.isVisible():
            entry = self._found[self.matches.currentRow()]
            self._end()
            entry.command()

    def _end(self) -> None:
        self.clear()
        self.clearFocus()
        self._hide_matches()

    def _hide_matches(self) -> None:
        self.matches.hide()
        # Their commands would keep a closed project's views and results.
        self._found = []
