"""Any chart or canvas as a picture: on the clipboard, or in a PNG, SVG or PDF file."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QSizeF
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from workbench.core.errors import Refusal
from workbench.core.words import _
from workbench.formats.atomic import write_file
from workbench.ui.popups import MenuEntry
from workbench.ui.prompts import ask, ask_where
from workbench.ui.theme import colours

FINENESS, SCREEN_DOTS_AN_INCH = 3, 96
_FORMATS = {_("PNG picture (*.png)"): ".png", _("SVG drawing (*.svg)"): ".svg", _("PDF (*.pdf)"): ".pdf"}


def picture_entries(widget: QWidget, name: str) -> list[MenuEntry]:
    return [
        (_("Copy picture"), lambda: QGuiApplication.clipboard().setImage(image_of(widget))),
        (_("Save picture…"), partial(_save, widget, name)),
    ]


def image_of(widget: QWidget) -> QImage:
    image = QImage(widget.size() * FINENESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(FINENESS)
    image.fill(QColor(colours().surface))
    # Through a painter, lines whose width is in pixels would come out thin.
    QWidget.render(widget, image, renderFlags=QWidget.RenderFlag.DrawChildren)
    return image


def picture_bytes(widget: QWidget, suffix: str, scale: float = 1) -> bytes:
    """`scale` is the size at which a PNG asks to be shown."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setResolution(SCREEN_DOTS_AN_INCH)
        drawing.setSize(widget.size())
        drawing.setViewBox(widget.rect())
        _paint(widget, drawing)
    elif suffix == ".pdf":
        page = QPdfWriter(buffer)
        page.setResolution(SCREEN_DOTS_AN_INCH)
        page.setPageSize(QPageSize(QSizeF(widget.size()) / SCREEN_DOTS_AN_INCH, QPageSize.Unit.Inch))
        page.setPageMargins(QMarginsF())
        _paint(widget, page)
    else:
        image, dots_a_metre = image_of(widget), round(FINENESS / scale * SCREEN_DOTS_AN_INCH / 0.0254)
        image.setDotsPerMeterX(dots_a_metre)
        image.setDotsPerMeterY(dots_a_metre)
        image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _paint(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.fillRect(widget.rect(), QColor(colours().surface))
        # A graphics view has a render of its own, which draws the whole scene.
        QWidget.render(widget, painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)


def _save(widget: QWidget, name: str) -> None:
    if target := ask_where(widget, _("Save picture"), Path(), name, _FORMATS):
        path = target[0]
        try:
            write_file(path, lambda stream: stream.write(picture_bytes(widget, path.suffix.lower())))
        except Refusal as refusal:
            ask(widget, str(refusal))
