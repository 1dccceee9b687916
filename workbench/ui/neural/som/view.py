"""The view of a Kohonen map: the map and what goes with it, above the result's other blocks."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QBoxLayout, QGraphicsOpacityEffect, QSizePolicy, QTabBar

from workbench.core.blocks import Block
from workbench.core.stepping import Frame
from workbench.core.words import _
from workbench.models.neural.som.model import MapModel
from workbench.models.neural.som.scene import Scene
from workbench.project.talks import Pose
from workbench.ui.neural.som import pictures, wiring
from workbench.ui.neural.som.canvas import MapCanvas, Picture
from workbench.ui.neural.som.side import CURVES, NET, SEGMENTS, Side
from workbench.ui.results.analysis import AnalysisView
from workbench.ui.session import Session
from workbench.ui.widgets import OneLine, Picker, column, panel, row

TABS = {
    "segments": (_("Segments"), _("The cells, gathered into segments")),
    "learning": (_("Learning"), _("The inputs joined to the cells, the winner and its neighbourhood")),
    "u_matrix": (_("U-matrix"), _("How far each cell is from its neighbours")),
    "planes": (_("Planes"), _("One map for each input")),
    "hits": (_("Hits"), _("The rows in each cell, and their classes")),
}
_PICTURES: dict[str, Picture] = {
    "segments": pictures.segments,
    "learning": wiring.learning,
    "u_matrix": pictures.u_matrix,
    "hits": pictures.hits,
}
SIDE_BY_SIDE_FROM, LEAST_HEIGHT = 660, 300


class MapView(AnalysisView):
    """Until the user picks a tab, the tabs follow the player: the learning while it runs, the segments at its end."""

    def __init__(self, session: Session, id: str) -> None:
        super().__init__(session, id)
        self.canvas, self.side, self.readout, self.inputs = MapCanvas(), Side(), OneLine("small"), Picker()
        self.tabs = QTabBar(expanding=False, drawBase=False)
        for title, help in TABS.values():
            self.tabs.setTabToolTip(self.tabs.addTab(title), help)
        self._following, self._is_turning = {self.tabs, self.side.tabs}, False
        self._planes = range(0)
        self.inputs.setAccessibleName(_("Inputs on show"))
        self.inputs.setMaximumWidth(130)
        left = panel(column(row(self.tabs, None, self.inputs), self.canvas, self.readout, spacing=2))
        self._halves = row(left, self.side, spacing=14)
        for half, stretch in ((left, 5), (self.side, 3)):
            half.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._halves.setStretchFactor(half, stretch)
        self.stage = panel(self._halves)
        self._fade = QGraphicsOpacityEffect(self.stage, opacity=0.3)
        self.stage.setGraphicsEffect(self._fade)
        self.stage.hide()
        content = self.page.widget()
        page = content and content.layout()
        assert isinstance(page, QBoxLayout)
        page.insertWidget(0, self.blocks.warnings)
        page.insertWidget(1, self.stage)
        self.page.viewport().installEventFilter(self)
        for tabs in self._following:
            tabs.currentChanged.connect(partial(self._tab_changed, tabs))
        self.inputs.picked.connect(self._choose_planes)
        self.canvas.pointed.connect(self._read_out)
        self.canvas.opened.connect(self._open_cell)
        self.side.segment_opened.connect(self._open_segment)
        self.side.net.rows_picked.connect(self.blocks.rows_picked)

    def pose(self) -> Pose:
        """Tabs that follow the player will do so in a scene too."""
        bars = {"map": self.tabs, "side": self.side.tabs}
        picked: Pose = {name: tabs.currentIndex() for name, tabs in bars.items() if tabs not in self._following}
        return picked | {"planes": self.inputs.currentIndex()}

    def take_pose(self, pose: Pose) -> None:
        for name, tabs in {"map": self.tabs, "side": self.side.tabs}.items():
            if isinstance(at := pose.get(name), int):
                self._following.discard(tabs)
                tabs.setCurrentIndex(at)
        if isinstance(at := pose.get("planes"), int) and 0 <= at < len(self.inputs.values):
            self.inputs.setCurrentIndex(at)
            self._choose_planes(self.inputs.values[at])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _fit(self) -> None:
        """The stage fills the page. In a narrow pane the map does, and the rest follows below."""
        room, warnings = self.page.viewport().size(), self.blocks.warnings
        taken = 0 if warnings.isHidden() else max(warnings.heightForWidth(room.width() - 24), 0) + 6
        height, is_wide = max(room.height() - taken - 8, LEAST_HEIGHT), room.width() >= SIDE_BY_SIDE_FROM
        self._halves.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
        self.stage.setFixedHeight(height if is_wide else height * 8 // 5 + 14)

    def _show_blocks(self) -> None:
        if not self.session.document.project.get(self.id):
            return
        outcome, frame = self.outcome, self.player.frame
        self.stage.setEnabled(outcome is not None)
        self._fade.setEnabled(outcome is None)
        if outcome is None or outcome.result is None or not isinstance(model := outcome.result.model, MapModel):
            self.blocks.show_outcome(outcome)
            if outcome is not None:
                self.stage.hide()
                self.blocks.warnings.hide()
            return
        blocks: dict[str, Block] = {block.name: block for block in outcome.result.blocks}
        staged = tuple(replace(blocks[name], prominence="data") for name in ("net", *CURVES, "summary"))
        self.blocks.show_outcome(outcome, Frame("", staged))
        is_over = frame is None or self.player.step == self.player.slider.maximum()
        if frame is not None and not is_over:
            # New rows are placed on the finished map only.
            blocks = {"summary": blocks["summary"]} | {block.name: block for block in frame.blocks}
        self._follow(is_over)
        self._show_scene(Scene(model.grid, blocks))
        self.side.show_blocks(blocks)
        self.stage.show()
        self._fit()

    def _follow(self, is_over: bool) -> None:
        shows_learning = not is_over or self.item.settings.get("training") == "online"
        wanted = {self.tabs: list(TABS).index("learning" if shows_learning else "segments")}
        wanted[self.side.tabs] = NET if shows_learning else SEGMENTS
        self._is_turning = True
        for tabs in self._following:
            tabs.setCurrentIndex(wanted[tabs])
        self._is_turning = False

    def _tab_changed(self, tabs: QTabBar, _index: int) -> None:
        if not self._is_turning:
            self._following.discard(tabs)
            self._redraw()

    def _choose_planes(self, planes: range) -> None:
        self._planes = planes
        self._redraw()

    def _redraw(self) -> None:
        if self.canvas.scene is not None:
            self._show_scene(self.canvas.scene)

    def _show_scene(self, scene: Scene) -> None:
        if self.canvas.scene is None or self.canvas.scene.terms != scene.terms:
            self._offer_planes(scene.terms)
        tab = list(TABS)[self.tabs.currentIndex()]
        self.inputs.setVisible(tab == "planes")
        self.canvas.show_scene(scene, _PICTURES.get(tab) or partial(pictures.planes, terms=self._planes))
        self._read_out()

    def _offer_planes(self, terms: tuple[str, ...]) -> None:
        everything = range(len(terms))
        pages = [everything[at : at + pictures.PLANES_A_PAGE] for at in everything[:: pictures.PLANES_A_PAGE]]
        title = _("Inputs {first}–{last}") if len(pages) > 1 else _("All inputs")
        titles = {page: title.format(first=page.start + 1, last=page.stop) for page in pages}
        self._planes = pages[0]
        self.inputs.offer(titles | {range(at, at + 1): term for at, term in enumerate(terms)}, self._planes)

    def _read_out(self) -> None:
        if (scene := self.canvas.scene) is not None and self.canvas.cell is not None:
            self.readout.setText(scene.describe(self.canvas.cell))
        else:
            hint = _("Click a cell to open its rows, or Shift-click for its segment's.")
            self.readout.setText(_("◆ marks new rows.") + " " + hint if scene and len(scene.new_winners) else hint)

    def _open_cell(self, cell: int, whole_segment: bool) -> None:
        if (scene := self.canvas.scene) is not None:
            rows = scene.rows_in_segment(scene.segments[cell]) if whole_segment else scene.rows_in_cell(cell)
            self.rows_picked.emit(self.id, rows)

    def _open_segment(self, segment: int) -> None:
        """The profiles are those of the finished map, whichever step is on show."""
        if self.outcome and (result := self.outcome.result) and isinstance(result.model, MapModel):
            finished = Scene(result.model.grid, {block.name: block for block in result.blocks})
            self.rows_picked.emit(self.id, finished.rows_in_segment(segment))
