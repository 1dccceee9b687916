"""Shares independent pieces of work between the processor's cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from workbench.core.progress import report_progress

Answer = TypeVar("Answer")
# A block of this many distances stays in the processor's cache.
BLOCK_CELLS = 250_000


def each_of(count: int, work: Callable[[int], Answer], threaded: bool = True) -> list[Answer]:
    """`work` on 0, 1, 2…, in order."""

    def reported(at: int) -> Answer:
        report_progress()
        return work(at)

    if not threaded or count < 2:
        return [*map(reported, range(count))]
    # Each thread works in a copy of the caller's context, through which it learns of a cancel.
    caller = copy_context()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [*pool.map(lambda at: caller.copy().run(reported, at), range(count))]


def in_blocks(rows: int, width: int, work: Callable[[slice], Answer]) -> list[Answer]:
    """`work` on a few of the `rows` at a time, each of which is to be compared with `width` others."""
    size = max(BLOCK_CELLS // width, 16)
    return each_of(-(-rows // size), lambda at: work(slice(at * size, min((at + 1) * size, rows))))
