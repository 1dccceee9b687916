"""Small parts that every view uses. They all treat text as text, never as markup."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QComboBox,
    QFrame,
    QGridLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QToolButton,
    QWidget,
)

from workbench.ui.icons import set_icon

W = TypeVar("W", bound=QWidget)
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
Command = Callable[[], object]
# None is a stretch.
Part = QWidget | QLayout | None


def styled(widget: W, role: str) -> W:
    """Gives the widget a role from style.qss."""
    if (old := widget.property("role")) != role:
        widget.setProperty("role", role)
        if old is not None or widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
            QCoreApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))
    return widget


def tip(text: str) -> str:
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """For buttons and menus, where & would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    made = styled(QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), role)
    made.setIndent(0)
    if wrap:
        # One long word must not widen the window.
        made.setMinimumWidth(40)
    return made


def say(target: QLabel, text: str, role: str = "") -> None:
    """Shows the label only while it has something to say."""
    target.setText(text)
    styled(target, role or target.property("role")).setVisible(bool(text))


def button(text: str, command: Command | None = None, role: str = "") -> QPushButton:
    made = styled(QPushButton(literal(text)), role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(True)
    if command:
        made.clicked.connect(lambda: command())
    return made


def tool(icon: str, help: str, command: Command | None = None, text: str = "") -> QToolButton:
    made = QToolButton()
    set_icon(made, icon)
    made.setIconSize(QSize(18, 18))
    made.setToolTip(tip(help))
    made.setAccessibleName(text or help)
    if text:
        made.setText(literal(text))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if command:
        made.clicked.connect(lambda: command())
    return made


def row(*parts: Part, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margins)


def column(*parts: Part, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margins)


def _box(direction: QBoxLayout.Direction, parts: Iterable[Part], spacing: int, margins: tuple[int, int]) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(*margins, *margins)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def lattice(across: int, down: int) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(across)
    grid.setVerticalSpacing(down)
    grid.setContentsMargins(0, 0, 0, 0)
    return grid


def panel(layout: QLayout, role: str = "") -> QFrame:
    made = styled(QFrame(), role)
    made.setLayout(layout)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return styled(area, content.property("role") or "")


def tabbed(pages: dict[str, QWidget]) -> tuple[QTabBar, QStackedWidget]:
    tabs, stack = QTabBar(expanding=False, drawBase=False, usesScrollButtons=False), QStackedWidget()
    for title, page in pages.items():
        tabs.addTab(title)
        stack.addWidget(page)
    tabs.currentChanged.connect(stack.setCurrentIndex)
    return tabs, stack


def commit_typing(within: QWidget) -> None:
    """Editors hand over their text as they lose the focus."""
    focused = within.window().focusWidget()
    if isinstance(focused, QLineEdit | QPlainTextEdit) and within.isAncestorOf(focused):
        around = focused.parent().parent()  # type: ignore[union-attr]
        focused.clearFocus()
        if isinstance(around, QAbstractItemView):
            around.setFocus()
        elif within.isWindow():
            focused.setFocus()


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def empty(layout: QLayout) -> None:
    while (entry := layout.takeAt(0)) is not None:
        if widget := entry.widget():
            discard(widget)


class OneLine(QLabel):
    """Ends in … where there is no room, and keeps its whole text in the tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        styled(self, role).setMinimumWidth(1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(tip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)


class Fold(QWidget):
    """A heading that shows or hides its content."""

    def __init__(self, title: str, content: QWidget, toggled: Command | None = None) -> None:
        super().__init__()
        self.is_open = False
        self._content, self._toggled = content, toggled
        self.heading = tool("chevron-right", "", self.toggle, title)
        self.setLayout(column(row(self.heading, None), content))
        content.hide()

    def toggle(self) -> None:
        self.is_open = not self.is_open
        set_icon(self.heading, "chevron-down" if self.is_open else "chevron-right")
        if self._toggled:
            self._toggled()
        self._content.setVisible(self.is_open)


class Picker(QComboBox):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__(maxVisibleItems=20, sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(240)
        self.values: list[Any] = []
        self.activated.connect(lambda at: self.picked.emit(self.values[at]))

    def offer(self, titles: Mapping[Any, str], value: Any) -> None:
        """A `value` that has no title stands for itself."""
        titles = {**titles} if value in titles or value is None else {**titles, value: str(value)}
        self.values = list(titles)
        self.clear()
        self.addItems(list(titles.values()))
        if self.sizeAdjustPolicy() == QComboBox.SizeAdjustPolicy.AdjustToContents:
            self.setMinimumWidth(min(self.sizeHint().width(), self.maximumWidth()))
        self.setCurrentIndex(self.values.index(value) if value in titles else -1)
