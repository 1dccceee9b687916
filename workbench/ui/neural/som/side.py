"""What stands beside the map: its segments in words, the net over the rows, and the error curves."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from workbench.core.blocks import Block, Chart, Listing
from workbench.core.numbers import format_percent
from workbench.core.words import _, count_of
from workbench.models.neural.mlp.pictures import Picture
from workbench.ui.neural.pad import Pad
from workbench.ui.neural.som.tiles import series_tints
from workbench.ui.results.chart import ChartView
from workbench.ui.widgets import column, label, panel, say, styled, tabbed

SEGMENTS, NET, ERRORS = range(3)
CURVES = ("quantization", "topographic")


class Side(QWidget):
    segment_opened = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._blocks: Mapping[str, Block] = {}
        self._summary: Block | None = None
        self.segments = styled(QListWidget(), "steps")
        self.segments.setWordWrap(True)
        self.segments.setAccessibleName(_("Segments"))
        self.segments.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.segments.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        for chosen in (self.segments.clicked, self.segments.activated):
            chosen.connect(lambda index: self.segment_opened.emit(index.row()))
        self.net, self.curves = ChartView(fills=True), {name: Pad() for name in CURVES}
        self._note = label(role="small")
        net = column(self.net, self._note, spacing=2)
        net.setStretch(0, 1)
        pages: dict[str, QWidget] = {
            _("Profiles"): self.segments,
            _("Net"): panel(net),
            _("Errors"): panel(column(*self.curves.values(), spacing=0)),
        }
        self.tabs, stack = tabbed(pages)
        self.tabs.currentChanged.connect(lambda: self.show_blocks(self._blocks))
        self.setLayout(column(self.tabs, stack))

    def show_blocks(self, blocks: Mapping[str, Block]) -> None:
        """The net is slow to draw, so it is kept up to date only while it is on show."""
        self._blocks = blocks
        if isinstance(summary := blocks.get("summary"), Listing) and summary is not self._summary:
            self._summary = summary
            self._list_segments(summary)
        if self.tabs.currentIndex() == NET and isinstance(chart := blocks.get("net"), Chart):
            self.net.show_block(chart)
            say(self._note, chart.note)
        for name, pad in self.curves.items():
            if isinstance(chart := blocks.get(name), Chart):
                pad.show_picture(Picture(chart))

    def _list_segments(self, summary: Listing) -> None:
        self.segments.clear()
        rows, shares, traits = (summary.table[name] for name in ("rows", "share", "traits"))
        for at, tint in enumerate(series_tints(np.arange(len(rows))).astype(int).tolist()):
            swatch = QPixmap(16, 16)
            swatch.fill(QColor(*tint))
            icon = QIcon(swatch)
            icon.addPixmap(swatch, QIcon.Mode.Selected)
            size = {"rows": count_of("row", int(rows.values[at])), "share": format_percent(shares.values[at])}
            title = _("Segment {number}: {rows} ({share})").format(number=at + 1, **size)
            self.segments.addItem(QListWidgetItem(icon, f"{title}\n{traits.cell(at)}"))
