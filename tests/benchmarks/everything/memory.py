"""Peak memory in MB, as Linux reports it. Elsewhere it is 0."""

import ctypes
import os
import re
from contextlib import suppress
from pathlib import Path

import pyarrow


def held(process, measure="VmHWM"):
    """At its peak, or now with VmRSS. A process that has ended holds nothing."""
    with suppress(OSError, TypeError):
        return int(re.search(rf"{measure}:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1024
    return 0


class Rise:
    """How far this process and its children rise above what they hold now."""

    def __init__(self):
        # Memory that is free but still held would hide the first part of a rise.
        pyarrow.default_memory_pool().release_unused()
        with suppress(OSError, AttributeError, TypeError):
            ctypes.CDLL(None).malloc_trim(0)
        for process in _family():
            with suppress(OSError):
                Path(f"/proc/{process}/clear_refs").write_text("5")
        self._before = {process: held(process, "VmRSS") for process in _family()}

    def peak(self):
        return sum(max(0, held(process) - self._before.get(process, 0)) for process in _family())


def _family():
    yield os.getpid()
    for path in Path("/proc/self/task").glob("*/children"):
        with suppress(OSError):
            yield from map(int, path.read_text().split())
