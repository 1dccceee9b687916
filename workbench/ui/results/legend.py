"""The line above a chart or a tree that says what its colours mean."""

import html
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from workbench.core.chart import Colour
from workbench.ui.results.marks import colour_of

MOST_ENTRIES = 20


class Legend(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setMinimumWidth(40)

    def show_entries(self, entries: Iterable[tuple[Colour, str, str]]) -> None:
        """Each is a colour, a symbol and a name."""
        texts = list(dict.fromkeys(_markup(*entry) for entry in entries))
        self.setText("&nbsp;&nbsp;&nbsp; ".join(texts[:MOST_ENTRIES] + ["…"] * (len(texts) > MOST_ENTRIES)))
        self.setVisible(bool(texts))


def _markup(colour: Colour, symbol: str, name: str) -> str:
    # Long names often differ only at their ends.
    name = html.escape(name if len(name) <= 45 else f"{name[:28]}…{name[-16:]}").replace(" ", "&nbsp;")
    # The unseen marks keep a right-to-left name from turning the whole legend round.
    return f'&lrm;<span style="color:{colour_of(colour).name()}">{symbol}</span>&nbsp;{name}&lrm;'
