"""Makes a request of the window, and watches its event loop until the result is painted."""

import time

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

# Layouts and paints follow a result by a few turns of the loop, so it counts as painted once this many are idle.
IDLE_TURNS, IDLE_TURN_SECONDS = 6, 0.005


class Watch:
    """`attend` is called at each turn to answer any dialog, and says whether it did.

    `work_seconds` is when work that can be cancelled was last seen. With `cancel_after`, Cancel is pressed then.
    """

    def __init__(self, window, request, attend=lambda: False, cancel_after=None):
        self._background, self._attend, self._cancel_after = window.session.background, attend, cancel_after
        self._loop, self._idle_turns, self._is_asked, self._cancelled = QEventLoop(), 0, False, []
        self.work_seconds, self.cancel_seconds = 0, None
        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(self._turn)
        timer.start()
        QTimer.singleShot(0, lambda: self._ask(request))
        self._turns = [time.perf_counter()]
        self._loop.exec()
        timer.stop()
        self.seconds = self._turns[-1 - IDLE_TURNS] - self._turns[0]
        self.gap_seconds = float(np.diff(self._turns).max())

    def _ask(self, request):
        try:
            request()
        finally:
            self._is_asked = True

    def _turn(self):
        self._turns.append(now := time.perf_counter())
        elapsed = now - self._turns[0]
        if self._cancelled and self.cancel_seconds is None and all(task.wait() for task in self._cancelled):
            self.cancel_seconds = now - self._cancelled_at
        if running := [activity.task for activity in self._background.shown() if not activity.task.wait()]:
            self.work_seconds = elapsed
            if self._cancel_after is not None and elapsed >= self._cancel_after and not self._cancelled:
                self._cancelled, self._cancelled_at = running, now
                self._background.cancel()
        is_awaited = not self._is_asked or any(own.title or own.done for own in self._background.activities)
        is_busy = is_awaited or self._attend() or now - self._turns[-2] > IDLE_TURN_SECONDS
        self._idle_turns = 0 if is_busy else self._idle_turns + 1
        if self._idle_turns >= IDLE_TURNS:
            self._loop.quit()


def settle(window, request=lambda: None):
    """Waits for all work to end, even that which the user is not waiting for."""
    Watch(window, request, lambda: bool(window.session.background.activities))
