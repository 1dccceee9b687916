"""The drawn network, and the clicks and keys that change its weights and inputs."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.core.cells import parse_number
from workbench.core.numbers import format_exact, format_number
from workbench.core.words import _
from workbench.models.neural.mlp.pacing import Scene
from workbench.ui.neural.mlp.drawing import draw_figures, draw_flow, draw_network
from workbench.ui.neural.mlp.heads import Heads
from workbench.ui.neural.mlp.layout import Arrow, Layout
from workbench.ui.neural.shading import clear_sheet
from workbench.ui.popups import shortcut
from workbench.ui.theme import font
from workbench.ui.widgets import OneLine, styled, tip

BEAD_MILLISECONDS, BEAD_STEPS = 25, 48
MAP_HELP = _(
    "Each neuron shows its output over the plane of the two inputs. "
    "With more inputs, that is the flat slice along which the rows differ most."
)
# An arrow, or the position of an input neuron.
Part = Arrow | int
SIGN_KEY = _("Blue is positive and orange negative.")


class Diagram(QWidget):
    """Its `heads` go above it and its `hint` below, so that a saved picture has neither buttons nor hints."""

    weight_set = Signal(int, float)
    input_set = Signal(int, float)
    typing = Signal()
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.places: Layout | None = None
        self.names: Mapping[int, str] = {}
        self.ringed: tuple[int, ...] = ()
        self.heads, self.hint = Heads(), OneLine("small")
        self._pointed: Part | None = None
        self._phase = 0
        self._sheet: QPixmap | None = None
        self._beads = QTimer(self, interval=BEAD_MILLISECONDS)
        self._beads.timeout.connect(self._move_beads)
        self.entry = styled(QLineEdit(self), "box")
        self.entry.hide()
        self.entry.editingFinished.connect(self._commit)
        shortcut(self.entry, "Escape", self._close_entry)
        self._typed_for: Callable[[float], None] | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(_("The network"))
        self.setMinimumSize(150, 180)

    def show_scene(self, scene: Scene) -> None:
        old, self.scene, self._sheet = self.scene, scene, None
        if old is None or _shape(old) != _shape(scene):
            self._pointed = None
            self._lay_out()
        if any(layer.flow is not None for layer in scene.layers):
            self._beads.start()
        else:
            self._beads.stop()
        self.hint.setText(self._hint())
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pointed = self._sheet = None
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.scene is None or self.places is None:
            return
        pointed = [self._index(self._pointed)] if isinstance(self._pointed, Arrow) else []
        # Only the beads move between scenes.
        if self._sheet is None:
            self._sheet = clear_sheet(self.size(), self.devicePixelRatioF())
            with QPainter(self._sheet) as painter:
                draw_network(painter, self.scene, self.places, [*self.ringed, *pointed])
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._sheet)
            draw_flow(painter, self.scene, self.places, self._phase / BEAD_STEPS)
            draw_figures(painter, self.scene, self.places)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._part_at(event.position()))
        is_over_neuron = self.places is not None and self.places.neuron_at(event.position()) is not None
        self.setToolTip(tip(MAP_HELP * is_over_neuron))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._part_at(event.position()))
        if event.button() == Qt.MouseButton.LeftButton:
            self._open_entry()

    def leaveEvent(self, event: object) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Left: -1}
        if self.places and event.key() in moves:
            parts: list[Part] = [*range(len(self.places.boxes[0])), *self.places.arrows]
            at = parts.index(self._pointed) + moves[event.key()] if self._pointed in parts else 0
            self._point_at(parts[at % len(parts)])
        elif event.key() in (Qt.Key.Key_F2, Qt.Key.Key_Space):
            self._open_entry()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        if self.scene is None:
            return
        layers, metrics = self.scene.layers, QFontMetrics(font(12))
        widest = max(metrics.horizontalAdvance(neuron.name) for neuron in layers[0].neurons)
        self.places = Layout(layers, self.size(), widest)
        self.heads.follow(self.places, [layer.size for layer in layers])

    def _part_at(self, point: QPointF) -> Part | None:
        if self.places is None:
            return None
        neuron = self.places.neuron_at(point)
        return neuron[1] if neuron and neuron[0] == 0 else self.places.arrow_at(point)

    def _point_at(self, part: Part | None) -> None:
        if part != self._pointed and not self.entry.isVisible():
            self._pointed, self._sheet = part, None
            self.setCursor(Qt.CursorShape.ArrowCursor if part is None else Qt.CursorShape.PointingHandCursor)
            self.hint.setText(self._hint())
            self.update()

    def _index(self, arrow: Arrow) -> int:
        assert self.scene is not None
        return int(self.scene.layers[arrow.layer].indexes[arrow.neuron, arrow.source])

    def _figure_of(self, part: Part) -> tuple[str, float]:
        assert self.scene is not None
        if isinstance(part, int):
            return self.scene.layers[0].neurons[part].name, float(self.scene.inputs[part])
        weight = self.scene.layers[part.layer].weights[part.neuron, part.source]
        return self.names.get(self._index(part), ""), float(weight)

    def _hint(self) -> str:
        if self._pointed is None:
            return SIGN_KEY + " " + _("Click an arrow or an input to change it.")
        name, value = self._figure_of(self._pointed)
        return _("{name}: {value}. Click, or press F2, to change it.").format(name=name, value=format_number(value))

    def _open_entry(self) -> None:
        if (part := self._pointed) is None or self.places is None:
            return
        self.typing.emit()
        if isinstance(part, int):
            centre, self._typed_for = self.places.boxes[0][part].center(), partial(self.input_set.emit, part)
        else:
            centre, self._typed_for = part.line.center(), partial(self.weight_set.emit, self._index(part))
        name, value = self._figure_of(part)
        self.entry.setAccessibleName(name)
        self.entry.setText(format_exact(round(value, 6)))
        self.entry.setGeometry(max(round(centre.x()) - 45, 0), round(centre.y()) - 14, 90, 28)
        self.entry.show()
        self.entry.selectAll()
        self.entry.setFocus()

    def _commit(self) -> None:
        send, text, is_changed = self._typed_for, self.entry.text(), self.entry.isModified()
        self._close_entry()
        if send and is_changed:
            if (number := parse_number(text)) is None or not abs(number) < 1e15:
                self.refused.emit(_("“{text}” is not a number that can be used here.").format(text=text))
            else:
                send(number)

    def _close_entry(self) -> None:
        self._typed_for = None
        if self.entry.hasFocus():
            self.setFocus()
        self.entry.hide()

    def _move_beads(self) -> None:
        self._phase = (self._phase + 1) % BEAD_STEPS
        self.update()


def _shape(scene: Scene) -> list[object]:
    return [(layer.size, layer.weights.shape, [neuron.name for neuron in layer.neurons]) for layer in scene.layers]
