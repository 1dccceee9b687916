"""Beside the network: its answer or its error surface, and the error curves."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from workbench.core.words import _
from workbench.models.neural.classes import class_colour
from workbench.models.neural.mlp.pacing import Run, Scene
from workbench.ui.neural.mlp.points import new_class
from workbench.ui.neural.pad import Pad
from workbench.ui.widgets import Picker, column, label, panel, row, say, tabbed

# No class can have this name, as a cell's outer spaces are dropped.
RUBBER = " "


class Side(QWidget):
    """`changed` says that the `pair` of weights, whose error surface is wanted, is another."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.answer, self.surface, self.curves = Pad(), Pad(), Pad()
        self.brush, self.across, self.up = Picker(), Picker(), Picker()
        self._notes = label(role="small"), label(role="small")
        self._colours: dict[str, int] = {}
        for picker, name in ((self.across, _("Weight across")), (self.up, _("Weight upward"))):
            picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            picker.setToolTip(name)
            picker.picked.connect(lambda _index, picker=picker: self._pick_weight(picker))
        self.brush.setToolTip(_("Drag on the picture to add rows of this class to the table, or to rub rows out."))
        self.brush.picked.connect(self._take_brush)
        pages = column(self.answer, self._notes[0]), column(row(self.across, self.up), self.surface, self._notes[1])
        pages[0].setStretch(0, 1)
        pages[1].setStretch(1, 1)
        self.tabs, stack = tabbed({_("Answer"): panel(pages[0]), _("Error surface"): panel(pages[1])})
        self.tabs.currentChanged.connect(lambda _at: self.changed.emit())
        self.setLayout(box := column(self.tabs, stack, self.curves, spacing=2))
        box.setStretch(1, 7)
        box.setStretch(2, 3)

    @property
    def pair(self) -> tuple[int, int] | None:
        if self.tabs.currentIndex() == 0 or len(self.across.values) < 2:
            return None
        return self.across.values[self.across.currentIndex()], self.up.values[self.up.currentIndex()]

    @property
    def kind(self) -> str:
        """The class being painted, if any."""
        return str(self.brush.values[self.brush.currentIndex()]) if self.brush.values else ""

    def follow(self, run: Run, can_paint: bool) -> None:
        names, classes = run.weight_names, run.lesson.target.classes
        if list(names.values()) != [self.across.itemText(at) for at in range(self.across.count())]:
            for at, picker in enumerate((self.across, self.up)):
                picker.offer(names, list(names)[at % len(names)])
        self.tabs.setTabEnabled(1, len(names) > 1)
        kinds = (*classes, new_class(classes)) if can_paint else ()
        self._colours = {kind: class_colour(at) for at, kind in enumerate(kinds)}
        titles = {"": _("Paint: off")} | {kind: _("Paint {name}").format(name=kind) for kind in kinds}
        titles |= {RUBBER: _("Rub out")} if can_paint else {}
        self.brush.offer(titles, self.kind if self.kind in titles else "")
        self._take_brush(self.kind)

    def show_scene(self, scene: Scene) -> None:
        self.tabs.setTabText(0, scene.answer.chart.title)
        pictures = scene.answer, scene.surface
        for pad, picture, note in zip((self.answer, self.surface), pictures, self._notes, strict=True):
            if picture:
                pad.show_picture(picture)
                say(note, picture.chart.note)
        self.curves.setVisible(scene.curves is not None)
        if scene.curves:
            self.curves.show_picture(scene.curves)

    def _take_brush(self, kind: str) -> None:
        self.answer.take_brush(self._colours.get(kind), kind == RUBBER)
        if kind:
            self.tabs.setCurrentIndex(0)

    def _pick_weight(self, picker: Picker) -> None:
        other = self.up if picker is self.across else self.across
        if other.currentIndex() == picker.currentIndex():
            other.setCurrentIndex((other.currentIndex() + 1) % other.count())
        self.changed.emit()
