"""Kernels: loops that numba compiles at their first call, or reads from its cache."""

import threading
import time
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cache
from typing import Any

from workbench.core.progress import report_progress

# Arrays with this many cells in all take Python some hundredths of a second.
SMALL_WORK = 10_000
_lock = threading.RLock()
_seconds_to_interpret = 0.0
_may_compile = ContextVar("may_compile", default=True)
_compiling = threading.Event()


class _NotCached(Exception):
    pass


class Kernel:
    def __init__(
        self, function: Callable[..., Any], signatures: Sequence[str], interpretable: bool, options: dict[str, Any]
    ) -> None:
        self.py_func, self.signatures, self._interpretable = function, signatures, interpretable
        # numba reads this, `py_func` and `_numba_type_` when one kernel calls another.
        self.targetoptions = {"nogil": True, "error_model": "numpy", **options}
        self._compiled: Any = None

    def __call__(self, *arguments: Any) -> Any:
        if not self.signatures:
            return self.py_func(*arguments)
        if self._compiled is not None:
            return self._compiled(*arguments)
        if self._interpretable and _seconds_to_interpret > 0 and _cells(arguments) <= SMALL_WORK:
            return self._interpreted(arguments)
        return self.compiled()(*arguments)

    def compiled(self) -> Any:
        while not _lock.acquire(timeout=0.05):
            report_progress()
        try:
            if self._compiled is None:
                signatures = list(self.signatures) or None
                self._compiled = _numba().njit(signatures, cache=bool(signatures), **self.targetoptions)(self.py_func)
            return self._compiled
        finally:
            _compiling.clear()
            _lock.release()

    @property
    def _numba_type_(self) -> Any:
        return self.compiled()._numba_type_

    def _interpreted(self, arguments: tuple[Any, ...]) -> Any:
        import numpy as np

        global _seconds_to_interpret
        start = time.thread_time()
        with np.errstate(all="ignore"):
            answer = self.py_func(*arguments)
        _seconds_to_interpret -= time.thread_time() - start
        return answer


def kernel(*signatures: str, interpretable: bool = False, **options: Any) -> Callable[[Callable[..., Any]], Kernel]:
    """Declares a kernel, with numba's options. One with no signature is compiled only into the kernels that call it.

    An `interpretable` one gives the same answers as plain Python, in a time that the size of its arrays bounds.
    """
    return lambda function: Kernel(function, signatures, interpretable, options)


def interpret_small_work(seconds: float) -> None:
    """Lets Python run small work for this long in all, which spares a first answer the wait for numba."""
    global _seconds_to_interpret
    _seconds_to_interpret = seconds


def is_compiling() -> bool:
    return _compiling.is_set()


def only_from_cache(load: Callable[[], object]) -> bool:
    """Whether `load` got to its end without having to compile. It is stopped if it has to."""
    token = _may_compile.set(False)
    try:
        load()
    except _NotCached:
        return False
    finally:
        _may_compile.reset(token)
    return True


def _cells(value: Any) -> int:
    return sum(map(_cells, value)) if isinstance(value, tuple) else int(getattr(value, "size", 1))


@cache
def _numba() -> Any:
    """Compiling reports progress, so that it can be cancelled. Reading from the cache does not."""
    import numba
    from numba.core import event

    class Reporter(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            if not _may_compile.get():
                raise _NotCached
            _compiling.set()
            report_progress()

        def on_end(self, ended: Any) -> None:
            pass

    for kind in ("numba:compile", "numba:run_pass"):
        event.register(kind, Reporter())
    return numba
