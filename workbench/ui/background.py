"""The window's side of the runner: it polls tasks, and hands their results over on the window's thread."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, QTimer, Signal
from shiboken6 import isValid

from workbench.core.errors import Cancelled, Refusal
from workbench.project.runner import Task

T = TypeVar("T")
POLL_MILLISECONDS = 4


@dataclass(eq=False)
class Activity:
    """Work with no `title` is not the user's concern: it is neither shown nor cancelled by them."""

    title: str
    task: Task[Any]
    done: Callable[[Any], object] | None
    failed: Callable[[Exception], object] | None
    owner: QObject


class Background(QObject):
    polled = Signal()
    refused = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.activities: list[Activity] = []
        self._timer = QTimer(self, interval=POLL_MILLISECONDS)
        self._timer.timeout.connect(self.poll)

    def start(
        self,
        title: str,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        owner: QObject | None = None,
    ) -> Task[T]:
        """Without `failed`, a refusal goes to `refused`. Errors that nobody meant are always raised too.

        Nothing is handed over once the `owner` has been deleted.
        """
        task = Task(work)
        self.activities.append(Activity(title, task, done, failed, owner or self))
        self._timer.start()
        return task

    def finish(self, title: str, work: Callable[[], T]) -> T:
        """Waits for the work while the window keeps painting, though taking no input."""
        task = self.start(title, work, failed=lambda error: None)
        while not task.wait(POLL_MILLISECONDS / 1000):
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        return task.result()

    def poll(self) -> None:
        """What ends meanwhile waits for the next poll, so that a chain of short tasks cannot hold the window still."""
        for ended in [activity for activity in self.activities if activity.task.wait()]:
            # Handing one over can poll again.
            if ended in self.activities:
                self.activities.remove(ended)
                if isValid(ended.owner):
                    self._deliver(ended)
        if not self.activities:
            self._timer.stop()
        self.polled.emit()

    def shown(self, owner: QObject | None = None) -> list[Activity]:
        return [activity for activity in self.activities if activity.title and owner in (None, activity.owner)]

    def cancel(self, owner: QObject | None = None) -> None:
        for activity in self.shown(owner):
            activity.task.cancel()

    def close(self) -> None:
        self._timer.stop()
        activities, self.activities = self.activities, []
        for activity in activities:
            activity.task.cancel()
        for activity in activities:
            activity.task.wait(0.5)

    def _deliver(self, activity: Activity) -> None:
        try:
            if activity.task.cancelled:
                raise Cancelled
            value = activity.task.result()
        except Exception as error:
            if activity.failed:
                activity.failed(error)
            elif isinstance(error, Refusal):
                self.refused.emit(str(error))
            if not isinstance(error, Refusal | Cancelled):
                raise
        else:
            if activity.done:
                activity.done(value)
