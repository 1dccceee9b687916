"""A view of an endless plane, which zooms and pans."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QToolTip

from workbench.ui.theme import colours
from workbench.ui.widgets import tip

SMALLEST, LARGEST, LARGEST_FIT = 0.02, 4.0, 1.35
ZOOM_STEP = 1.2
_PLANE = QRectF(-1e6, -1e6, 2e6, 2e6)


class Viewport(QGraphicsView):
    """It stays fitted until the user zooms, pans or draws."""

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self, itemIndexMethod=QGraphicsScene.ItemIndexMethod.NoIndex))
        self.setSceneRect(_PLANE)
        self.setFrameShape(self.Shape.NoFrame)
        self.setBackgroundBrush(QColor(colours().window))
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._is_fitted, self._centre = True, QPointF()
        # So that what is drawn stays under the pointer as a panel opens below.
        self.keeps_top = False

    @property
    def zoom_level(self) -> float:
        return self.transform().m11()

    @property
    def viewpoint(self) -> tuple[float, QPointF] | None:
        """The scale and the centre, unless it is simply fitted."""
        return None if self._is_fitted else (self.zoom_level, self._centre)

    def fit(self) -> None:
        bounds, size = self.scene().itemsBoundingRect().adjusted(-4, -4, 4, 4), self.viewport().size()
        scale = min(size.width() / bounds.width(), size.height() / bounds.height(), LARGEST_FIT)
        self.look_from(scale if self.scene().items() else 1, bounds.center())
        self._is_fitted = True

    def hold_still(self) -> None:
        self._is_fitted = False

    def look_from(self, scale: float, centre: QPointF) -> None:
        self._is_fitted, self._centre = False, centre
        self._scale_to(scale)
        self.centerOn(centre)

    def zoom(self, steps: float, anchor: QPoint | None = None) -> None:
        anchor = anchor or self.viewport().rect().center()
        held = self.mapToScene(anchor)
        self._scale_to(self.zoom_level * ZOOM_STEP**steps)
        self.pan(anchor - self.mapFromScene(held))

    def bring_into_view(self, area: QRectF) -> None:
        """By the shortest way."""
        drawn, view = self.mapFromScene(area).boundingRect(), self.viewport().rect()
        place = drawn.adjusted(-8, -8, 8, 12)
        across = max(view.left() - place.left(), 0) or min(view.right() - place.right(), 0)
        down = max(view.top() - place.top(), 0) or min(view.bottom() - place.bottom(), 0)
        if not view.contains(drawn):
            self.pan(QPoint(across, down))

    def bring_all_into_view(self) -> None:
        """If it fits at this scale."""
        whole = self.scene().itemsBoundingRect()
        drawn, view = self.mapFromScene(whole).boundingRect(), self.viewport().rect()
        if drawn.width() <= view.width() and drawn.height() <= view.height():
            self.bring_into_view(whole)

    def tip_at(self, place: QPointF) -> str:
        return ""

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        QToolTip.showText(event.globalPos(), tip(self.tip_at(self.mapToScene(event.pos()))), self)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom(-1 if event.key() == Qt.Key.Key_Minus else 1)
        elif event.key() == Qt.Key.Key_0:
            self.fit()
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_fitted:
            self.fit()
        elif self.keeps_top and event.size().width() == event.oldSize().width():
            self._centre = self.mapToScene(self.viewport().rect().center())
        elif self._was_all_in_view(event):
            self.fit()
        else:
            self.centerOn(self._centre)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(event.angleDelta().y() / 120, event.position().toPoint())

    def pan(self, shift: QPoint) -> None:
        self._is_fitted = False
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - shift.x())
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() - shift.y())
        self._centre = self.mapToScene(self.viewport().rect().center())

    def _was_all_in_view(self, event: QResizeEvent) -> bool:
        """Whether the drawing would have fitted, until another item took much of the width."""
        drawn = self.scene().itemsBoundingRect().width() * self.zoom_level
        return self.isVisible() and event.size().width() < 0.8 * event.oldSize().width() >= 0.8 * drawn

    def _scale_to(self, scale: float) -> None:
        scale = min(max(scale, SMALLEST), LARGEST)
        self.resetTransform()
        self.scale(scale, scale)
        # Smoothing thousands of hair-thin lines costs more than all the rest.
        self.setRenderHint(QPainter.RenderHint.Antialiasing, scale > 0.3 or len(self.scene().items()) < 350)
