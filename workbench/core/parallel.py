"""Shares work that releases the interpreter between the processor's cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context
from typing import TypeVar

from workbench.core.progress import report_progress

Item = TypeVar("Item")
Answer = TypeVar("Answer")
CORES = os.cpu_count() or 1
# Where each piece is large, more threads would add to the peak of memory faster than to the speed.
FEW_THREADS = min(CORES, 4)
# A block of this many distances stays in the processor's cache.
BLOCK_CELLS = 250_000


def in_parallel(
    work: Callable[[Item], Answer],
    items: Iterable[Item],
    count: int,
    shares: tuple[float, float] | None = None,
    threads: int = FEW_THREADS,
) -> Iterator[Answer]:
    """`work` done on each of about `count` items, in order. Only a few are taken ahead, to keep memory down.

    Progress runs between the two `shares`, if given, and cancel drops the rest. With no `threads`, the caller works.
    """
    with closing(_on_threads(work, items, threads) if threads else (work(item) for item in items)) as answers:
        for done, answer in enumerate(answers, 1):
            yield answer
            report_progress(shares and shares[0] + (shares[1] - shares[0]) * min(1, done / max(count, 1)))


def each_of(count: int, work: Callable[[int], Answer], threaded: bool = True) -> list[Answer]:
    """`work` on 0, 1, 2…, in order."""
    return list(in_parallel(work, range(count), count, threads=CORES if threaded and count > 1 else 0))


def in_blocks(rows: int, width: int, work: Callable[[slice], Answer]) -> list[Answer]:
    """`work` on a few of the `rows` at a time, each of which is to be compared with `width` others."""
    size = max(BLOCK_CELLS // width, 16)
    return each_of(-(-rows // size), lambda at: work(slice(at * size, min((at + 1) * size, rows))))


def _on_threads(work: Callable[[Item], Answer], items: Iterable[Item], threads: int) -> Generator[Answer, None, None]:
    waiting: deque[Future[Answer]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            # In a copy of the caller's context, through which it learns of a cancel.
            waiting.append(pool.submit(copy_context().run, work, item))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
