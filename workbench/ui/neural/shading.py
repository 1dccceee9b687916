"""Arrays as images and colours. Positive figures take the first series colour, and negative ones the second."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from workbench.ui.theme import colours


def sign_colour(value: float, alpha: float = 1) -> QColor:
    colour = QColor(colours().series[int(value < 0)])
    colour.setAlphaF(alpha)
    return colour


def tint(colour: str) -> np.ndarray:
    """Its red, green and blue."""
    return np.array(list(bytes.fromhex(colour[1:])), np.float32)


def mixed(start: np.ndarray, end: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return np.asarray(start + (end - start) * shares[..., None])


def ramped(ramp: Sequence[str], shares: np.ndarray) -> np.ndarray:
    channels = np.array([tint(colour) for colour in ramp]).T
    return np.stack([np.interp(shares, np.linspace(0, 1, len(ramp)), channel) for channel in channels], axis=-1)


def tinted(series: np.ndarray, strengths: np.ndarray) -> QImage:
    palette = np.array([tint(colour) for colour in colours().series])
    return _image(palette[series % len(palette)], strengths)


def signed(values: np.ndarray, strength: float) -> QImage:
    return tinted((values < 0).astype(int), strength * np.abs(values))


def levelled(levels: np.ndarray, strength: float) -> QImage:
    return _image(ramped(colours().ramp, levels), np.array(strength))


def clear_sheet(size: QSize, pixel_ratio: float) -> QPixmap:
    sheet = QPixmap(size * pixel_ratio)
    sheet.setDevicePixelRatio(pixel_ratio)
    sheet.fill(Qt.GlobalColor.transparent)
    return sheet


def draw_grid(painter: QPainter, box: QRectF, image: QImage) -> None:
    """The centres of the outer cells go on the edges of the box."""
    painter.drawImage(box, image, QRectF(image.rect()).adjusted(0.5, 0.5, -0.5, -0.5))


def _image(tints: np.ndarray, strengths: np.ndarray) -> QImage:
    pixels = np.ascontiguousarray(mixed(tint(colours().surface), tints, strengths)[::-1], np.uint8)
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], QImage.Format.Format_RGB888).copy()
