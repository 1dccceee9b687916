"""The strips above and below the work: messages about files, and progress with cancel."""

import time
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar, QWidget

from workbench.core.compiling import is_compiling
from workbench.core.words import _
from workbench.ui.background import Background
from workbench.ui.widgets import Command, OneLine, button, empty, label, panel, row, styled

# Quicker work would only make the bar flicker.
SHOW_AFTER_SECONDS = 0.15
REPORT_MILLISECONDS = 8000


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.message = label()
        self._answer_row = row()
        box = row(self.message, self._answer_row, margins=(14, 6))
        box.setStretch(0, 1)
        styled(self, "banner").setLayout(box)
        self.hide()

    def offer(self, message: str, answers: dict[str, Command]) -> None:
        self.message.setText(message)
        empty(self._answer_row)
        self.answers = {text: button(text, command) for text, command in answers.items()}
        for answer in self.answers.values():
            self._answer_row.addWidget(answer)
        self.show()

    def tell(self, message: str) -> None:
        """Adds to any message that has not been dismissed, keeping the last few."""
        earlier = [] if self.isHidden() else self.message.text().split("\n")[-3:]
        self.offer("\n".join(dict.fromkeys([*earlier, message])), {_("Dismiss"): self.hide})


class WorkStrip(QWidget):
    """Shows the work that is running, or only that of one `owner`."""

    def __init__(self, background: Background, owner: QObject | None = None) -> None:
        super().__init__()
        self._background, self._owner = background, owner
        self._busy_since: float | None = None
        self._doing = OneLine("small")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedWidth(140)
        self.cancel = button(_("Stop") if owner else _("Cancel"), partial(background.cancel, owner), "link")
        self.cancel.setShortcut("Esc")
        self.setLayout(row(self._doing, self._progress, self.cancel, spacing=10, margins=(8, 0)))
        self.hide()
        background.polled.connect(self._show_work)

    def _show_work(self) -> None:
        activity = next((one for one in self._background.shown(self._owner) if not one.task.cancelled), None)
        if activity is None:
            self._busy_since = None
            return self.hide()
        self._busy_since = self._busy_since or time.monotonic()
        if time.monotonic() > self._busy_since + SHOW_AFTER_SECONDS:
            doing = _("{work}: compiling, for its first use only") if is_compiling() else "{work}"
            self._doing.setText(doing.format(work=activity.title) + "…")
            self._progress.setMaximum(0 if activity.task.progress is None else 100)
            self._progress.setValue(round(100 * (activity.task.progress or 0)))
            self.show()


class StatusBar(QStatusBar):
    def __init__(self, background: Background) -> None:
        super().__init__(sizeGripEnabled=False)
        self.summary, self.work = OneLine("small"), WorkStrip(background)
        self.addWidget(panel(row(self.summary, margins=(8, 0))), 1)
        self.news, self._timer = OneLine("news"), QTimer(self, interval=REPORT_MILLISECONDS, singleShot=True)
        self._timer.timeout.connect(self.news.clear)
        self.addPermanentWidget(panel(row(self.news, margins=(8, 0))))
        self.addPermanentWidget(self.work)
        self.work.hide()
        self.setFixedHeight(26)

    def report(self, message: str) -> None:
        """Says for a while that something went well."""
        self.news.setText(message)
        self._timer.start()
