"""Joins the open document to the window: after any change, what is on show is brought up to date."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.core.errors import Cancelled, Refusal
from workbench.core.words import _
from workbench.project.runner import Task
from workbench.ui.background import Background
from workbench.ui.interpreter import make_qt_classes, share_one_heap
from workbench.ui.preferences import Preferences

if TYPE_CHECKING:
    from workbench.formats.sources import Database
    from workbench.models.bayes.network import Network
    from workbench.project.document import Document
    from workbench.project.items import Item
    from workbench.project.jobs import Job, Outcome
    from workbench.project.worker import Worker
    from workbench.ui.table.arrangement import Arrangement

T = TypeVar("T")
# Most runs end within this, so their views go from one result to the next without showing a stale one between.
QUICK_SECONDS = 0.02
# A new view has this long to itself before a process is started beside it.
FIRST_PAINT_SECONDS = 0.15
# Enough to click through a small network while the kernels are first compiled.
INTERPRETED_SECONDS = 5


class Session(QObject):
    changed = Signal()
    replacing = Signal()
    replaced = Signal()
    loaded = Signal()
    revealed = Signal()
    opening = Signal()
    told = Signal(str)

    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        super().__init__(window)
        self.window, self.preferences = window, preferences
        self.background = Background(self)
        self.opened: Document | None = None
        self._running: dict[str, Task[Outcome]] = {}
        self._stopped: dict[str, str] = {}
        self._settling = False
        self._on_show: tuple[Document | None, list[str]] = None, []
        # Where each item was zoomed to, for when it is shown again.
        self.viewpoints: dict[str, tuple[float, QPointF] | None] = {}
        self.copied_nodes: tuple[Network, list[str]] | None = None
        self.arrangements: dict[str, Arrangement] = {}
        self._chosen_steps: dict[str, str] = {}
        # Each database that the user has opened since the window did. These are never written anywhere.
        self.passwords: dict[Database, str] = {}

    @cached_property
    def loading(self) -> Task[None]:
        """Imports the rest of the product. All other work waits for it, so no two threads import one library."""
        make_qt_classes()
        share_one_heap()
        return self.background.start("", _import_the_rest, self._finish_loading)

    @property
    def document(self) -> Document:
        if self.opened is None:
            self.loading.result()
            from workbench.project.document import Document

            self.opened = Document()
        return self.opened

    @property
    def visible(self) -> list[Item]:
        if self.opened is None:
            return []
        project = self.opened.project
        return [item for id in self.opened.shown if (item := project.get(id))] or list(project.items[-1:])

    def start(self, title: str, work: Callable[[], T], done: Callable[[T], object]) -> None:
        loading = self.loading

        def when_loaded() -> T:
            loading.result()
            return work()

        self.background.start(title, when_loaded, done)

    def replace(self, document: Document | None) -> None:
        self.replacing.emit()
        self.opened = document
        self.replaced.emit()
        self.viewpoints.clear()
        self.arrangements.clear()
        self.refresh()
        self.revealed.emit()

    def show(self, *ids: str) -> None:
        # A menu can outlast the items that it lists.
        self.document.show(*filter(self.document.project.get, ids))
        self.refresh()
        self.revealed.emit()

    @contextmanager
    def editing(self, gesture: object = None) -> Iterator[Document]:
        """The edits made inside are undone as one, together with earlier ones of the same `gesture`."""
        self.document.gesture = gesture or object()
        # Adding an item must not change which is on show.
        self.document.shown = self.document.shown or tuple(item.id for item in self.visible)
        try:
            yield self.document
        finally:
            self.document.gesture = None
            self.refresh()

    def why_stopped(self, item: str) -> str:
        job = self.document.next_job(item) if self._stopped else None
        return self._stopped.get(job.key, "") if job else ""

    def chosen_step(self, prepared: str) -> Item | None:
        """The step whose settings and rows are on show: the last, unless another was chosen."""
        steps = self.document[prepared].steps or ()
        return next(
            (step for step in steps if step.id == self._chosen_steps.get(prepared)), steps[-1] if steps else None
        )

    def choose_step(self, prepared: str, step: str = "") -> None:
        self._chosen_steps[prepared] = step
        self.refresh()

    def in_worker(self, work: Callable[[], T]) -> T:
        """For library calls that would hold the window still. It blocks, so call it from a task."""
        return self._worker.run(work)

    def run_again(self) -> None:
        self._stopped.clear()
        self.refresh()

    def refresh(self) -> None:
        before, self._on_show = self._on_show, (self.opened, [item.id for item in self.visible])
        if before == self._on_show:
            self._update_views()
        else:
            self._build_views()

    def warm_worker(self) -> None:
        """Starts the worker process before an analysis needs it."""
        if "_worker" not in vars(self):
            from workbench.models.registry import import_methods

            worker = self._worker

            def warm() -> None:
                time.sleep(FIRST_PAINT_SECONDS)
                worker.run(import_methods)

            self.background.start("", warm, failed=lambda error: None)

    def close(self) -> None:
        self.background.close()
        if "_worker" in vars(self):
            self._worker.close()

    @cached_property
    def _worker(self) -> Worker:
        from workbench.project.worker import Worker

        return Worker()

    def _finish_loading(self, _nothing: None) -> None:
        self.loaded.emit()
        self.background.start("", import_module("workbench.project.warming").warm_kernels)

    def _build_views(self) -> None:
        """The old picture stays until a later turn of the event loop, by when quick runs have filled the new views.

        The runs start last, because a thread that shares the interpreter makes building take twice as long.
        """
        self.window.setUpdatesEnabled(False)
        try:
            self.changed.emit()
            self._start_jobs()
        finally:
            waiting = partial(_wait_for, [*self._running.values()], time.monotonic() + QUICK_SECONDS)
            self.background.start("", waiting, self._paint_again)

    def _paint_again(self, _nothing: None) -> None:
        self.window.setUpdatesEnabled(True)
        # Qt drops a request that comes while updates are off, and makes no other if the whole window was dirty.
        after_layouts = Qt.EventPriority.LowEventPriority.value
        QCoreApplication.postEvent(self.window, QEvent(QEvent.Type.UpdateRequest), after_layouts)

    def _update_views(self) -> None:
        deadline, was_settling = time.monotonic() + QUICK_SECONDS, self._settling
        self._settling = True
        try:
            # One run can make way for the next, as the steps of a prepared table do.
            while started := self._start_jobs():
                _wait_for(started, deadline)
                self.background.poll()
        finally:
            self._settling = was_settling
            self.changed.emit()

    def _start_jobs(self) -> list[Task[Outcome]]:
        wanted = {job.key: job for item in self.visible if (job := self.document.next_job(item.id))}
        self._stopped = {key: cause for key, cause in self._stopped.items() if key in wanted}
        for key in self._running.keys() - wanted.keys():
            self._running.pop(key).cancel()
        return [self._run(job) for key, job in wanted.items() if key not in self._running | self._stopped]

    def _run(self, job: Job) -> Task[Outcome]:
        def done(outcome: Outcome) -> None:
            self.document.keep(job.key, outcome)
            end()

        def failed(error: Exception) -> None:
            if self._running.get(job.key) is task:
                known = {Cancelled: _("Cancelled."), Refusal: str(error)}
                self._stopped[job.key] = known.get(type(error), _("This could not be worked out."))
                end()

        def end() -> None:
            del self._running[job.key]
            if not self._settling:
                self.refresh()

        work = partial(self._worker.run, job.run) if job.isolated else job.run
        title = _("Working out “{name}”").format(name=(self.document.project.owner_of(job.item.id) or job.item).name)
        task = self._running[job.key] = self.background.start(title, work, done, failed)
        return task


def _wait_for(tasks: list[Task[Outcome]], deadline: float) -> None:
    for task in tasks:
        task.wait(max(0, deadline - time.monotonic()))


def _import_the_rest() -> None:
    for module in ("workbench.project.document", "workbench.ui.workspace", "qtawesome"):
        import_module(module)
    import_module("workbench.models.registry").import_methods()
    # What is loaded stays, so the collector need not go through it again.
    gc.freeze()
    import_module("workbench.core.compiling").interpret_small_work(INTERPRETED_SECONDS)
