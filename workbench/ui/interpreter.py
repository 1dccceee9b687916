"""Settings of the interpreter that suit a window with threads behind it."""

import gc
import sys

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QObject, QTimer

from workbench.ui.background import Background

COLLECT_MILLISECONDS, IDLE_MILLISECONDS = 200, 5000
# Partial collections, after which a full one no longer waits for a pause.
OVERDUE = 2000
_M_ARENA_MAX = -8


def tune_interpreter(owner: QObject) -> None:
    # Each call from Qt into Python may wait this long for a background thread to let go.
    sys.setswitchinterval(0.0005)
    # Left to itself the collector would free Qt's objects on any thread, and in the middle of their events.
    gc.disable()
    timer = QTimer(owner, interval=COLLECT_MILLISECONDS)
    idle = QTimer(owner, interval=IDLE_MILLISECONDS, singleShot=True)
    idle.timeout.connect(lambda: idle.start() if _is_working() else free_memory())
    timer.timeout.connect(lambda: _collect(idle))
    timer.start()


def make_qt_classes() -> None:
    """PySide makes each class at its first use, and crashes if one thread meets a class that another is making."""
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)


def share_one_heap() -> None:
    """glibc would give each thread a heap of its own, whose end it never trims."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def free_memory() -> None:
    gc.collect()
    # glibc keeps what is freed in the middle of its heap, which after some hours is hundreds of megabytes.
    _call_glibc("malloc_trim", 0)


def _is_working() -> bool:
    windows = QtWidgets.QApplication.topLevelWidgets()
    return any(background.shown() for window in windows for background in window.findChildren(Background))


def _call_glibc(name: str, *arguments: int) -> None:
    import ctypes

    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def _collect(idle: QTimer) -> None:
    """A full collection would be felt, so it waits until the user pauses. So would a middle generation left to grow."""
    young, _middle, old = gc.get_count()
    if young > gc.get_threshold()[0]:
        gc.collect(2 if old > OVERDUE else 1)
        idle.start()
