"""One line of text, for the views that paint themselves."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from workbench.ui.theme import colours

CENTRED = Qt.AlignmentFlag.AlignCenter
CUT_END, CUT_MIDDLE, UNCUT = Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideMiddle, Qt.TextElideMode.ElideNone


def write(
    painter: QPainter,
    box: QRectF | QRect,
    text: str,
    colour: str = "",
    face: QFont | None = None,
    align: Qt.AlignmentFlag = CENTRED,
    cut: Qt.TextElideMode = CUT_END,
) -> None:
    """In ink and the painter's font unless told otherwise. Names are cut to fit; figures should be `UNCUT`."""
    if face is not None:
        painter.setFont(face)
    painter.setPen(QColor(colour or colours().ink))
    painter.drawText(box, align | Qt.TextFlag.TextDontClip, _fitted(painter, text, box.width(), cut))


def write_at(
    painter: QPainter,
    centre: QPointF,
    text: str,
    colour: str = "",
    face: QFont | None = None,
    ground: str = "",
    room: float = 10_000,
) -> None:
    """Around a point. A `ground` colour hides the lines behind it."""
    if face is not None:
        painter.setFont(face)
    text, metrics = _fitted(painter, text, room, CUT_END), painter.fontMetrics()
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 8, metrics.height() + 2)
    box.moveCenter(centre)
    if ground and text:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(ground))
        painter.drawRoundedRect(box, 4, 4)
    write(painter, box, text, colour, cut=UNCUT)


def _fitted(painter: QPainter, text: str, room: float, cut: Qt.TextElideMode) -> str:
    text = text.replace("\n", " ")
    # Widths are measured in whole pixels, so a box made for a text may be a fraction too narrow for it.
    return text if cut == UNCUT else painter.fontMetrics().elidedText(text, cut, int(room) + 1)
