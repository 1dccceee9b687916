"""One palette and type scale, in light and dark."""

from pathlib import Path
from string import Template
from typing import Literal, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

RESOURCES = Path(__file__).parents[1] / "resources"
Mode = Literal["system", "light", "dark"]
TEXT_PIXELS = 13
_THEMED = "is_themed"


class Colours(NamedTuple):
    """`series` follows Okabe and Ito's colours, which colour-blind readers can tell apart.

    `ramp` runs from low to high, and grows steadily lighter.
    """

    dark: bool
    window: str
    surface: str
    raised: str
    line: str
    ink: str
    muted: str
    accent: str
    on_accent: str
    accent_wash: str
    good: str
    good_wash: str
    warning: str
    warning_wash: str
    error: str
    error_wash: str
    series: tuple[str, ...]
    ramp: tuple[str, ...]


LIGHT = Colours(
    dark=False,
    window="#f3f5f8",
    surface="#ffffff",
    raised="#eef1f5",
    line="#d5dae2",
    ink="#1b2330",
    muted="#5d6879",
    accent="#0b66c3",
    on_accent="#ffffff",
    accent_wash="#e1edfb",
    good="#0a6e50",
    good_wash="#ddf3ea",
    warning="#8a5200",
    warning_wash="#fdf1d8",
    error="#b3261e",
    error_wash="#fde7e5",
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#7a5cc6", "#8c7b2a"),
    ramp=("#43206e", "#35609a", "#1f968b", "#6cc04f", "#e0c400"),
)
DARK = Colours(
    dark=True,
    window="#161a21",
    surface="#1e242d",
    raised="#29313d",
    line="#3a4453",
    ink="#e6eaf0",
    muted="#9aa6b8",
    accent="#62adf7",
    on_accent="#0b1522",
    accent_wash="#213954",
    good="#63d6ac",
    good_wash="#193d34",
    warning="#f2bd5c",
    warning_wash="#41341a",
    error="#ff9a92",
    error_wash="#4a2426",
    series=("#56b4e9", "#f0b02f", "#2fc79b", "#e094bf", "#f2803a", "#e8df63", "#a992ee", "#b9c4d4"),
    ramp=("#7a62e0", "#3d9ad6", "#2fc79b", "#a5db36", "#fdee65"),
)
_current = LIGHT


def colours() -> Colours:
    return _current


def blend(start: str, end: str, share: float) -> QColor:
    """Between two colours written as #rrggbb."""
    ends = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    red, green, blue = (round(low + (high - low) * share) for low, high in ends)
    return QColor(red, green, blue)


def font(pixels: int = TEXT_PIXELS, strong: bool = False) -> QFont:
    chosen = QApplication.font()
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    return chosen


def apply_theme(mode: Mode) -> None:
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    wanted = DARK if mode == "dark" or (mode == "system" and system_is_dark) else LIGHT
    if not app.property(_THEMED):
        app.setProperty(_THEMED, True)
        app.setStyle("Fusion")
        text = font()
        if QFontDatabase.hasFamily("Inter"):
            text.setFamilies(["Inter", *text.families()])
        app.setFont(text)
    elif wanted is _current:
        return
    _current = wanted
    app.setPalette(_palette(wanted))
    for window in app.topLevelWidgets():
        if window.property(_THEMED):
            dress(window)


def dress(window: QWidget) -> None:
    """Gives the style sheet to a widget that has no parent, and so to all that it will hold.

    Were it the application's, Qt would restyle each widget once for every layer that is built around it.
    """
    sheet = Template((RESOURCES / "style.qss").read_text("utf-8"))
    window.setProperty(_THEMED, True)
    window.setStyleSheet(sheet.substitute(_current._asdict(), resources=RESOURCES.as_posix()))


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.raised if chosen.dark else chosen.surface), QColor(chosen.window))
    texts = (role.WindowText, role.Text, role.ButtonText)
    roles = dict.fromkeys((*texts, role.ToolTipText), chosen.ink) | {
        role.Base: chosen.surface,
        role.AlternateBase: chosen.window,
        role.ToolTipBase: chosen.surface,
        role.PlaceholderText: chosen.muted,
        role.Highlight: chosen.accent,
        role.Accent: chosen.accent,
        role.Link: chosen.accent,
        role.HighlightedText: chosen.on_accent,
    }
    for name, colour in roles.items():
        palette.setColor(name, QColor(colour))
    faded = QColor(chosen.muted)
    faded.setAlphaF(0.65)
    for name in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, name, faded)
    return palette
