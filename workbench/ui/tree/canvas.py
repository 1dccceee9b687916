"""The canvas of a tree: it turns clicks, keys and typing into requests."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QApplication

from workbench.core.numbers import format_number, format_percent
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.decision.trees.branches import DecisionTree
from workbench.ui.canvas.painting import SMALLEST_TEXT_SCALE
from workbench.ui.canvas.viewport import Viewport
from workbench.ui.tree.entry import Entry
from workbench.ui.tree.layout import TEXT_HEIGHT, Layout, Spot, first_folds, is_near
from workbench.ui.tree.picture import Picture

# A tree that fits only at less than the first scale is rolled back at up to the second.
READABLE, CLOSE = 0.9, 1.3
_WAYS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_HANDLE_TIPS = {
    "decision": _("Go on with a decision"),
    "chance": _("Go on with a chance node"),
    "branch": _("Add a branch"),
    "unfold": _("Show what follows"),
}


class TreeCanvas(Viewport):
    """`source` gives the text to edit at a spot. `request` asks for a change to it, and says whether that was made."""

    selected = Signal()
    handled = Signal(str)
    menu_wanted = Signal(QPoint)

    def __init__(self, source: Callable[[Spot], str], request: Callable[[Spot, str], bool]) -> None:
        super().__init__()
        self.setAccessibleName(_("Decision tree"))
        self.setMouseTracking(True)
        self._source, self._request = source, request
        self.picture, self.entry = Picture(), Entry(self)
        self.scene().addItem(self.picture)
        self._folded: set[str] | None = None
        self._typing_at: Spot | None = None
        self._held: QPoint | None = None
        self._is_panning = self._is_closed_in = False
        self.entry.entered.connect(self._enter)
        self.entry.left.connect(self.finish_typing)
        self.entry.abandoned.connect(self._close_entry)

    @property
    def spot(self) -> Spot:
        return self.picture.selected or Spot(0, "name")

    def show_tree(self, tree: DecisionTree, readouts: Table | None) -> None:
        self.picture.readouts = readouts
        if tree.branches is not self.picture.tree.branches or self._folded is None:
            self._folded = first_folds(tree.outline) if self._folded is None else self._folded
            self._close_entry()
            self._arrange(tree)
        self.viewport().update()

    def uncover(self, spot: Spot) -> None:
        """Unfolds what hides it, and brings it into view."""
        if spot.at not in self.picture.layout.shown:
            tree, folded = self.picture.tree, self._folded or set()
            self._folded = folded - {tree.branches[at].id for at in (0, *tree.outline.path(spot.at))[:-1]}
            self._arrange(tree)
        self.bring_into_view(self.picture.layout.rect(spot))

    def close_in(self, at: int | None) -> None:
        """On a node and its branches, if the whole tree is too small to read. None shows the whole again."""
        if at is None:
            if self._is_closed_in:
                self.fit()
            self._is_closed_in = False
            return
        self._is_closed_in |= self.viewpoint is None and self.zoom_level < READABLE
        self.uncover(Spot(at, "name"))
        if self._is_closed_in:
            area, room = self.picture.layout.family(at), self.viewport().size()
            scale = min(room.width() / area.width(), room.height() / area.height(), CLOSE)
            # No further than the tree's edges, so that the rest of the view is not wasted.
            whole, across, down = self.picture.layout.bounds, room.width() / scale / 2, room.height() / scale / 2
            centres = whole.adjusted(across, down, -across, -down).normalized()
            x, y = area.center().x(), area.center().y()
            x, y = min(max(x, centres.left()), centres.right()), min(max(y, centres.top()), centres.bottom())
            self.look_from(scale, QPointF(x, y))

    def select(self, spot: Spot | None) -> None:
        if spot:
            self.uncover(spot)
        self.picture.selected = spot
        self.viewport().update()
        self.selected.emit()

    def reveal(self, spot: Spot) -> None:
        self.select(spot)
        if self.zoom_level < 1.5 * SMALLEST_TEXT_SCALE:
            self.look_from(1, self.picture.layout.rect(spot).center())
        self.setFocus()

    def fold(self) -> None:
        if (spot := self.picture.selected) and (tree := self.picture.tree).outline.children[spot.at]:
            self._folded = (self._folded or set()) ^ {tree.branches[spot.at].id}
            self._arrange(tree)

    def unfold_all(self) -> None:
        self._folded = set()
        self._arrange(self.picture.tree)

    def type_at(self, spot: Spot, begun: str | None = None) -> None:
        """An end has no name, so typing there gives its branch a payoff."""
        if spot.field == "name" and self.picture.tree.branches[spot.at].kind == "end":
            spot = Spot(spot.at, "payoff")
        if spot in self.picture.layout.spots(spot.at):
            self.reveal(spot)
            self._typing_at = spot
            self.entry.setAccessibleName(spot.field)
            self.entry.setText(self._source(spot) if begun is None else begun)
            self._place_entry()
            self.entry.show()
            self.entry.setFocus()
            if begun is None:
                self.entry.selectAll()

    def finish_typing(self) -> bool:
        spot, text = self._typing_at, self.entry.text()
        self._close_entry()
        return spot is None or text == self._source(spot) or self._request(spot, text)

    def point_of(self, spot: Spot) -> QPoint:
        return self.mapFromScene(self.picture.layout.rect(spot).center())

    def tip_at(self, place: QPointF) -> str:
        if handle := self._handle_at(place):
            return _HANDLE_TIPS[handle[1]]
        if (spot := self.picture.layout.spot_at(place)) is None:
            return ""
        lines = [self.picture.flaw(spot.at)[1], self._source(spot)]
        if spot.field == "name" and not math.isnan(value := self.picture.figure("value", spot.at)):
            lines.append(_("Worth {value} in all").format(value=format_number(value, digits=9)))
            if not math.isnan(reach := self.picture.figure("reach", spot.at)):
                lines.append(_("Reached by the best policy: {share}").format(share=format_percent(reach)))
        return "\n".join(filter(None, lines))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._place_entry()
        super().paintEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """What was clicked is found first, as the end of typing can shift the tree."""
        self._is_panning = False
        if event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            self._held = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton:
            place = self.mapToScene(event.position().toPoint())
            handle, spot = self._handle_at(place), self.picture.layout.spot_at(place)
            self.finish_typing()
            self.select(Spot(handle[0], "name") if handle else spot)
            if handle:
                self._held = None
                self.handled.emit(handle[1])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.picture.selected and self.entry.isHidden():
            self.type_at(self.picture.selected)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._held is None or not event.buttons():
            handle, spot = self._handle_at(place := self.mapToScene(point)), self.picture.layout.spot_at(place)
            ends = (at for at in self.picture.layout.near(place.y()) if self.picture.tree.branches[at].kind == "end")
            tail = next((at for at in ends if self.picture.layout.tail(at).adjusted(-4, 0, 0, 0).contains(place)), None)
            self._point_at(handle[0] if handle else spot.at if spot else tail)
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if handle else Qt.CursorShape.ArrowCursor)
        elif self._is_panning or (point - self._held).manhattanLength() >= QApplication.startDragDistance():
            self.pan(point - self._held)
            self._held, self._is_panning = point, True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None

    def leaveEvent(self, event: object) -> None:
        self._point_at(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.finish_typing()
        point = self.point_of(self.spot) if event.reason() == event.Reason.Keyboard else event.pos()
        self.select(self.picture.layout.spot_at(self.mapToScene(point)) or self.picture.selected)
        self.menu_wanted.emit(self.viewport().mapToGlobal(point))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, is_plain = Qt.Key(event.key()), not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if key in _WAYS:
            self.select(self.picture.layout.beside(self.spot, *_WAYS[key]) if self.picture.selected else self.spot)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.type_at(self.spot)
        elif key == Qt.Key.Key_Escape and self.picture.selected:
            self.select(None)
        elif self.picture.selected and is_plain and event.text().strip() and event.text().isprintable():
            self.type_at(self.spot, event.text())
        else:
            super().keyPressEvent(event)

    def _arrange(self, tree: DecisionTree) -> None:
        """The selection stays with its branch, or else goes to the nearest before it that is still to be seen."""
        picture, layout = self.picture, Layout(tree.outline, self._folded or ())
        if old := picture.selected:
            places = {tree.branches[at].id: int(at) for at in layout.shown}
            ids = [picture.tree.branches[at].id for at in reversed(picture.tree.outline.path(old.at))]
            at = next((places[id] for id in ids if id in places), 0)
            is_kept = ids[:1] == [tree.branches[at].id] and Spot(at, old.field) in layout.spots(at)
            picture.selected = Spot(at, old.field if is_kept else "name")
            before = picture.layout.rect(old).topLeft()
            if self.viewpoint and is_kept:
                self.pan(((before - layout.rect(picture.selected).topLeft()) * self.zoom_level).toPoint())
        picture.pointed = None
        picture.arrange(tree, layout)
        if self.viewpoint is None:
            self.fit()

    def _enter(self, way: int) -> None:
        """Refused text stays, to be put right."""
        if spot := self._typing_at:
            text = self.entry.text()
            if not self.finish_typing():
                self.type_at(spot, text)
            elif way and (following := self.picture.layout.after(spot, way)):
                self.type_at(following)

    def _close_entry(self) -> None:
        self._typing_at = None
        if self.entry.hasFocus():
            self.setFocus()
        self.entry.hide()

    def _place_entry(self) -> None:
        if self._typing_at:
            area = self.picture.layout.rect(self._typing_at)
            area.setHeight(TEXT_HEIGHT)
            self.entry.cover(self.mapFromScene(area).boundingRect())

    def _handle_at(self, place: QPointF) -> tuple[int, str] | None:
        layout, is_readable = self.picture.layout, self.zoom_level >= SMALLEST_TEXT_SCALE
        offering = (at for at in layout.near(place.y()) if is_readable and self.picture.has_handles(at))
        return next(
            ((at, what) for at in offering for what, box in layout.handles(at).items() if is_near(box, place)), None
        )

    def _point_at(self, at: int | None) -> None:
        if at != self.picture.pointed:
            self.picture.pointed = at
            self.viewport().update()
