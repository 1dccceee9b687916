"""A result's blocks on the screen. Widgets are kept by block name, so a new result or frame only updates them."""

import math
import time
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from workbench.core.blocks import Block, Chart, Hierarchy, Listing, Text, Value
from workbench.core.words import _, ngettext
from workbench.ui.background import Background
from workbench.ui.pictures import picture_entries
from workbench.ui.popups import pop_up
from workbench.ui.results.chart import ChartView
from workbench.ui.results.hierarchy import HierarchyView
from workbench.ui.results.listing import ListingView
from workbench.ui.widgets import Fold, column, discard, empty, label, lattice, panel, say

CARD_WIDTH = 150
WARNINGS_SHOWN = 2
PAUSE_SECONDS = 0.002


class Figures(QWidget):
    """Values, as cards that wrap."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = lattice(8, 8)
        self.setLayout(self._grid)
        self._cards: list[tuple[QWidget, QLabel, QLabel]] = []
        self._across = 0

    def show_values(self, values: Sequence[Value]) -> None:
        if len(values) != len(self._cards):
            empty(self._grid)
            parts = [(label(role="number"), label(role="small")) for _value in values]
            self._cards = [(panel(column(*p, None, spacing=0, margins=(10, 7)), "figure"), *p) for p in parts]
            self._across = 0
            self._arrange()
        for value, (_card, figure, title) in zip(values, self._cards, strict=True):
            figure.setText(value.style.write(value.value))
            title.setText(value.title)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        across = max(1, min(len(self._cards), self.width() // CARD_WIDTH))
        if across != self._across:
            self._across = across
            for at, (card, _figure, _title) in enumerate(self._cards):
                self._grid.addWidget(card, *divmod(at, across))
            for place in range(self._grid.columnCount()):
                self._grid.setColumnStretch(place, place < across)


class Prose(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setMinimumWidth(40)

    def show_block(self, block: Text) -> None:
        say(self, block.text, "display-text" if block.is_large else "code" if block.is_code else "plain")


class Titled(QWidget):
    def __init__(self, body: Prose | ListingView | ChartView | HierarchyView) -> None:
        super().__init__()
        self.body, self.title, self._note = body, label(role="strong"), label(role="small")
        self._block: Block | None = None
        self.setLayout(column(self.title, body, self._note, None, spacing=4))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if isinstance(self.body, ChartView | HierarchyView):
            pop_up(self, event.globalPos(), picture_entries(self.body, self.title.text()))

    def show_block(self, block: Text | Listing | Chart | Hierarchy) -> None:
        if block is not self._block:
            self._block = block
            self.title.setText(block.title)
            say(self._note, " ".join(filter(None, _small_print(block))))
            self.body.show_block(block)  # type: ignore[arg-type]


def _small_print(block: Block) -> tuple[str, ...]:
    if isinstance(block, Chart):
        return block.note, block.hint, _("Drag a box to see its rows.") * bool(block.places)
    if isinstance(block, Listing | Hierarchy):
        return block.note, _("Click one to see its rows.") * bool(block.members)
    return ()


class BlockList(QWidget):
    """All the values stand together, where the first of them comes."""

    made_chart = Signal(object)
    rows_picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._box = lattice(14, 14)
        for half in range(2):
            self._box.setColumnStretch(half, 1)
        self._order: list[tuple[tuple[type, str], bool]] = []
        self.setLayout(self._box)
        self.parts: dict[tuple[type, str], Figures | Titled] = {}

    def show_blocks(self, blocks: Sequence[Block], most_new: float = math.inf) -> bool:
        """Whether all are shown. It stops before it would add more than `most_new` lines of charts, tables or trees."""
        wanted = {(type(block), "" if isinstance(block, Value) else block.name): block for block in blocks}
        for key in self.parts.keys() - wanted.keys():
            self._box.removeWidget(self.parts[key])
            discard(self.parts.pop(key))
        order = []
        for key, block in wanted.items():
            is_beside = isinstance(block, Chart) and block.beside
            if key not in self.parts:
                most_new -= not (is_beside or isinstance(block, Value | Text))
                if most_new < 0:
                    continue
                self.parts[key] = self._new_part(block)
            if isinstance(part := self.parts[key], Figures):
                part.show_values([value for value in blocks if isinstance(value, Value)])
            elif not isinstance(block, Value):
                part.show_block(block)
            order.append((key, is_beside))
        if order != self._order:
            self._order = order
            self._arrange()
        return len(order) == len(wanted)

    def _arrange(self) -> None:
        lines: list[list[QWidget]] = []
        for key, is_beside in self._order:
            if not (is_beside and lines and len(lines[-1]) == 1):
                lines.append([])
            lines[-1].append(self.parts[key])
            self._box.removeWidget(self.parts[key])
        for at, line in enumerate(lines):
            for half, part in enumerate(line):
                self._box.addWidget(part, at, half, 1, 2 // len(line))

    def _new_part(self, block: Block) -> Figures | Titled:
        if isinstance(block, Chart):
            self.made_chart.emit(chart := ChartView())
            return Titled(chart)
        if isinstance(block, Value):
            return Figures()
        if isinstance(block, Text):
            return Titled(Prose())
        view = ListingView() if isinstance(block, Listing) else HierarchyView()
        view.rows_picked.connect(self.rows_picked)
        return Titled(view)


class Warnings(QWidget):
    """The first few always show. The rest, and those `seen` as the data was imported, are counted, and unfold."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self._rest = label(role="warning"), label(role="warning")
        self._more = Fold("", self._rest)
        self.seen: Sequence[str] = ()
        self.setLayout(column(self.first, self._more, spacing=2))

    def show_warnings(self, warnings: Sequence[str]) -> None:
        first = [warning for warning in warnings if warning not in self.seen][:WARNINGS_SHOWN]
        say(self.first, "\n".join(first))
        self._rest.setText("\n".join(rest := [warning for warning in warnings if warning not in first]))
        heading = ngettext("{count} more note", "{count} more notes", len(rest))
        if not first:
            heading = ngettext("{count} note on the data", "{count} notes on the data", len(rest))
        self._more.heading.setText(heading.format(count=len(rest)))
        self._more.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._more.setVisible(bool(rest))
        self.setVisible(bool(warnings))


class BlocksView(QWidget):
    """The working is built only once it is unfolded.

    Given a `background`, it adds a line of blocks at a time, and lets the window paint and take input in between.
    """

    set = Signal(str, object)
    dragged = Signal(str, int, float, float)
    opened = Signal(str, object)
    rows_picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._blocks: Sequence[Block] = ()
        self._ringed = np.zeros(0, int)
        self.background: Background | None = None
        self._is_paused = False
        self.warnings, self.main, self.working = Warnings(), BlockList(), BlockList()
        self.fold = Fold(_("Show the working"), self.working, self._build)
        self.setLayout(column(self.warnings, self.main, self.fold, spacing=12))
        for blocks in (self.main, self.working):
            blocks.made_chart.connect(self._bind)
            blocks.rows_picked.connect(self.rows_picked)

    def show_blocks(self, blocks: Sequence[Block], warnings: Sequence[str]) -> None:
        self._blocks = blocks
        self.warnings.show_warnings(warnings)
        self._build()

    def ring_rows(self, rows: np.ndarray) -> None:
        self._ringed = rows
        for chart in self.findChildren(ChartView):
            chart.ring_rows(rows)

    def _build(self, most_new: int = 0) -> None:
        most = most_new if self.background else math.inf
        main, working = ([b for b in self._blocks if b.prominence == own] for own in ("main", "working"))
        is_whole = self.main.show_blocks(main, most)
        self.fold.setVisible(bool(working) and (is_whole or self.fold.is_open))
        if self.fold.is_open:
            is_whole &= self.working.show_blocks(working, most)
        if self.background and not (is_whole or self._is_paused):
            self._is_paused = True
            # As a task, so that whatever waits for the window's work waits for this too.
            self.background.start("", partial(time.sleep, PAUSE_SECONDS), self._resume, owner=self)

    def _resume(self, _nothing: None) -> None:
        self._is_paused = False
        self._build(most_new=1)

    def _bind(self, chart: ChartView) -> None:
        chart.ring_rows(self._ringed)
        chart.set.connect(self.set)
        chart.dragged.connect(self.dragged)
        chart.opened.connect(self.opened)
        chart.rows_picked.connect(self.rows_picked)
