"""The canvas: it turns clicks, drags and keys on a drawn network into requests."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPen
from PySide6.QtWidgets import QApplication, QRubberBand

from workbench.ui.network.arrows import Arc, Pointer, edge_towards
from workbench.ui.network.drawing import Drawing
from workbench.ui.network.shapes import FULL_SCALE, PORT_RADIUS, Box, NodeBox
from workbench.ui.theme import colours

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
NUDGE = 10
_WAYS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


@dataclass
class _Gesture:
    kind: Literal["pan", "band", "move", "arrow"]
    start: QPoint
    last: QPoint
    box: Box | None
    has_moved: bool = False


class Canvas(Drawing):
    """`objection` says why an arrow could not be drawn, so that this shows before it is let go."""

    picked = Signal(str, int, bool)
    moved = Signal(object)
    selected = Signal()
    opened = Signal(str)
    arc_drawn = Signal(object)
    node_wanted = Signal(QPointF, str)
    objected = Signal(str)
    menu_wanted = Signal(object, QPointF, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.objection: Callable[[Arc], str] = lambda arc: ""
        self._gesture: _Gesture | None = None
        self._band, self._pointer = QRubberBand(QRubberBand.Shape.Rectangle, self.viewport()), Pointer()
        self._tried: tuple[Arc | None, str] = None, ""

    def select(self, ids: list[str], arc: Arc | None = None) -> None:
        self.mark_selection(ids, arc)
        self.selected.emit()

    def reveal(self, node: str) -> None:
        self.look_from(max(self.zoom_level, 1), self.boxes[node].pos())
        self.point_at(self.boxes[node], 0 if self.boxes[node].node.states else None)
        self.select([node])
        self.setFocus()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.MiddleButton:
            self._gesture = _Gesture("pan", point, point, None)
        elif event.button() == Qt.MouseButton.LeftButton:
            if self._is_on_port(place := self.mapToScene(point)):
                self._gesture = _Gesture("arrow", point, point, self.pointed)
            elif box := self.box_at(place):
                self._gesture = _Gesture("move", point, point, box)
            else:
                self._gesture = _Gesture("band" if event.modifiers() & (SHIFT | CONTROL) else "pan", point, point, None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On a state, its first click has acted already, and a second would take the finding back."""
        box = self.box_at(place := self.mapToScene(event.position().toPoint()))
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if box is None and self.arc_at(place) is None:
            self.node_wanted.emit(place, "")
        elif box and not (isinstance(box, NodeBox) and box.state_at(place) is not None):
            self.opened.emit(box.id)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, gesture = event.position().toPoint(), self._gesture
        if gesture is None:
            return self._hover(self.mapToScene(point))
        if not gesture.has_moved and (point - gesture.start).manhattanLength() < QApplication.startDragDistance():
            return None
        shift, gesture.last, gesture.has_moved = point - gesture.last, point, True
        if gesture.kind == "pan":
            self.pan(shift)
        elif gesture.kind == "band":
            self._band.setGeometry(QRect(gesture.start, point).normalized())
            self._band.show()
        elif gesture.box and gesture.kind == "move":
            self._shift(
                self.selection if gesture.box.is_selected else [gesture.box.id], QPointF(shift) / self.zoom_level
            )
        elif gesture.box:
            self._pull_arrow(gesture.box, event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, place = self._end_gesture(), self.mapToScene(event.position().toPoint())
        if gesture is None:
            return
        if not gesture.has_moved:
            self._click(gesture.box, place, event.modifiers())
        elif gesture.kind == "band":
            area = self.mapToScene(self._band.geometry()).boundingRect()
            self.select([id for id, box in self.all_boxes.items() if box.is_selected or area.intersects(box.place)])
        elif gesture.kind == "move":
            self.moved.emit(self.places)
        elif gesture.kind == "arrow" and gesture.box:
            if arc := self._arc_meant(gesture.box, event):
                self.arc_drawn.emit(arc)
            elif self.box_at(place) is None and self.viewport().rect().contains(gesture.last):
                self.node_wanted.emit(place, gesture.box.id)

    def leaveEvent(self, event: object) -> None:
        if self._gesture is None:
            self.point_at(None, None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = event.pos()
        if event.reason() == event.Reason.Keyboard and self.pointed:
            point = self.point_of(self.pointed.id, self.pointed.pointed_state)
        box = self.box_at(place := self.mapToScene(point))
        if not (box and box.is_selected):
            self.select([box.id] if box else [], None if box else self.arc_at(place))
        self.menu_wanted.emit(box, place, self.viewport().mapToGlobal(point))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        box, key, modifiers = self.pointed, Qt.Key(event.key()), event.modifiers()
        if key in _WAYS and modifiers & CONTROL:
            self._shift(self.selection, QPointF(*_WAYS[key]) * NUDGE)
            self.moved.emit(self.places)
        elif key in _WAYS and self.boxes:
            self._step(*_WAYS[key], extends=bool(modifiers & SHIFT))
        elif key == Qt.Key.Key_Space and box and box.pointed_state is not None:
            self.picked.emit(box.id, box.pointed_state, bool(modifiers & SHIFT))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.selection:
            self.opened.emit(self.selection[-1])
        elif key == Qt.Key.Key_Escape and not (self._gesture and self._gesture.kind == "move"):
            self._end_gesture()
            self.select([])
        else:
            super().keyPressEvent(event)

    def _hover(self, place: QPointF) -> None:
        if self._is_on_port(place):
            self.point_at(self.pointed, None)
            self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        elif isinstance(box := self.box_at(place), NodeBox):
            self.point_at(box, box.state_at(place))
        else:
            self.point_at(None, None)

    def _is_on_port(self, place: QPointF) -> bool:
        is_readable = self.zoom_level >= FULL_SCALE
        return bool(self.pointed and is_readable and (place - self.pointed.port).manhattanLength() <= 1.6 * PORT_RADIUS)

    def _click(self, box: Box | None, place: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        state = box.state_at(place) if isinstance(box, NodeBox) and box.place.contains(place) else None
        if box is None:
            self.select([], self.arc_at(place))
        elif modifiers & CONTROL or (modifiers & SHIFT and state is None):
            self.select([id for id in (*self.selection, box.id) if id != box.id or not box.is_selected])
        elif self.zoom_level < FULL_SCALE and isinstance(box, NodeBox):
            # Nobody means to observe a state that they cannot read.
            self.reveal(box.id)
        elif state is None:
            self.select([box.id])
        else:
            self.picked.emit(box.id, state, bool(modifiers & SHIFT))

    def _shift(self, ids: list[str], by: QPointF) -> None:
        boxes = self.all_boxes
        self.hold_still()
        for id in boxes.keys() & ids:
            boxes[id].setPos(boxes[id].pos() + by)
        self.follow_boxes(set(ids))

    def _arc_meant(self, parent: Box, event: QMouseEvent) -> Arc | None:
        """With Shift it reaches the next period."""
        child, is_earlier = self.box_at(self.mapToScene(event.position().toPoint())), bool(event.modifiers() & SHIFT)
        is_meant = isinstance(child, NodeBox) and (is_earlier or child is not parent)
        return Arc(parent.id, child.id, is_earlier) if child and is_meant else None

    def _pull_arrow(self, parent: Box, event: QMouseEvent) -> None:
        arc, end = self._arc_meant(parent, event), self.mapToScene(event.position().toPoint())
        if arc != self._tried[0]:
            self._tried = arc, self.objection(arc) if arc else ""
            self.objected.emit(self._tried[1])
        end = edge_towards(self.boxes[arc.child], parent.pos()) if arc and arc.child != parent.id else end
        self._pointer.draw_with(QPen(QColor(colours().error if self._tried[1] else colours().accent), 2.5))
        self._pointer.lead(edge_towards(parent, end), end)
        if self._pointer.scene() is None:
            self.scene().addItem(self._pointer)
        self.viewport().setCursor(Qt.CursorShape.ForbiddenCursor if self._tried[1] else Qt.CursorShape.CrossCursor)

    def _end_gesture(self) -> _Gesture | None:
        gesture, self._gesture, self._tried = self._gesture, None, (None, "")
        self._band.hide()
        if self._pointer.scene() is not None:
            self.scene().removeItem(self._pointer)
            self.viewport().unsetCursor()
        return gesture

    def _step(self, across: int, down: int, extends: bool) -> None:
        """Left and right go through the nodes in reading order; up and down through one node's states."""
        boxes, state = sorted(self.boxes.values(), key=lambda box: (round(box.y() / 40), box.x())), 0
        if (box := self.pointed or self.boxes.get("".join(self.selection[-1:]))) is None:
            box = boxes[0]
        elif down:
            state = ((box.pointed_state or 0) + down) % max(len(box.node.states), 1)
        else:
            box = boxes[(boxes.index(box) + across) % len(boxes)]
        self.point_at(box, state if box.node.states else None)
        self.select(list(dict.fromkeys([*self.selection[:extends], box.id])))
        self.bring_into_view(box.place)
