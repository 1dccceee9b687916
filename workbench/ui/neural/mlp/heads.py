"""The line over a drawn network: a title for each layer, and the buttons that resize the hidden ones."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QWidget

from workbench.core.numbers import format_number
from workbench.core.words import _
from workbench.ui.neural.mlp.layout import Layout
from workbench.ui.painting import write
from workbench.ui.theme import colours, font
from workbench.ui.widgets import discard, tool

HEIGHT, ROOM_FOR_BUTTONS = 24, 72


class Heads(QWidget):
    """`resized` gives a hidden layer's position and the neurons to add to it."""

    resized = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.sizers: list[tuple[QToolButton, QToolButton]] = []
        self._titles: list[tuple[float, str]] = []
        self.setFixedHeight(HEIGHT)

    def follow(self, places: Layout, sizes: Sequence[int]) -> None:
        centres, hidden = [boxes[0].center().x() for boxes in places.boxes], sizes[1:-1]
        self._titles = list(zip(centres, (_("Inputs"), *map(format_number, hidden), _("Output")), strict=True))
        while len(self.sizers) > len(hidden):
            for button in self.sizers.pop():
                discard(button)
        for at in range(len(self.sizers), len(hidden)):
            fewer = tool("minus", _("One neuron fewer"), partial(self.resized.emit, at, -1))
            self.sizers.append((fewer, tool("plus", _("One neuron more"), partial(self.resized.emit, at, 1))))
        for pair, centre in zip(self.sizers, centres[1:], strict=False):
            for button, offset in zip(pair, (-36, 12), strict=True):
                button.setParent(self)
                button.setGeometry(round(centre) + offset, 2, 24, HEIGHT - 2)
                button.setVisible(places.gap >= ROOM_FOR_BUTTONS)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for centre, title in self._titles:
                write(painter, QRectF(centre - 40, 2, 80, HEIGHT - 2), title, colours().muted, font(12))
