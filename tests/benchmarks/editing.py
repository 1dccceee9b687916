"""Times formulas and edits on a large table against pandas, and prints a Markdown table.

    python tests/benchmarks/editing.py [ROWS] [WORD ...]

The words choose lines. "Pause" is the longest that another thread, such as the window's, had to wait meanwhile.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
from timing import best_times

import workbench as wb

Work = Callable[[], Any]


def sales(rows: int) -> pd.DataFrame:
    """15 columns of numbers, three of categories, dates, and a text that never repeats. 1% of `x1` is missing."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({f"x{at}": random.normal(100, 20, rows).round(2) for at in range(15)})
    frame.loc[random.random(rows) < 0.01, "x1"] = np.nan
    frame["kind"] = pd.Categorical(np.where(frame.x0 + random.normal(0, 20, rows) > 100, "high", "low"))
    for name, count in ("region", 8), ("shop", 1000):
        frame[name] = pd.Categorical.from_codes(random.integers(count, size=rows), [f"s{at}" for at in range(count)])
    frame["day"] = np.datetime64("2020-01-01", "ms") + random.integers(2000, size=rows) * np.timedelta64(1, "D")
    frame["order"] = [f"A{at:07}" for at in random.permutation(rows)]
    return frame


def edits(table: wb.Table, frame: pd.DataFrame) -> dict[str, tuple[Work, Work | None]]:
    project = wb.Document()
    project.add("T", table)
    block = [["1.5"] * 10] * (len(table) // 100)

    def edit(name: str, *arguments: Any, **settings: Any) -> Work:
        return lambda: (getattr(project, name)("T", *arguments, **settings), project.undo())

    def formula(text: str) -> Work:
        return edit("insert_column", formula=text)

    return {
        "formula of numbers": (formula("x0 * x1 / x2 + 1"), lambda: frame.x0 * frame.x1 / frame.x2 + 1),
        "formula with a test": (
            formula('if(region = "s1" and x0 > 100, x1, 0)'),
            lambda: frame.x1.where((frame.region == "s1") & (frame.x0 > 100), 0),
        ),
        "formula of dates": (formula("month(day)"), lambda: frame.day.dt.month),
        "formula of text": (formula("left(order, 4)"), lambda: frame.order.str[:4]),
        "edit a number": (edit("set_cells", {(5, "x0"): "1"}), None),
        "edit a text": (edit("set_cells", {(5, "order"): "new"}), None),
        "paste 1% of the rows × 10": (edit("paste", 0, "x0", block), None),
        "insert a row": (edit("insert_rows", 5), lambda: pd.concat([frame[:5], frame[:1], frame[5:]])),
        "delete a row": (edit("delete_rows", [5]), lambda: frame.drop(5)),
        "replace in text": (
            edit("replace", "A00", "B", columns=["order"]),
            lambda: frame.order.str.replace("A00", "B"),
        ),
        "numbers to text": (edit("set_kind", "x0", "text"), lambda: frame.x0.astype("str")),
    }


def longest_pause(work: Work) -> float:
    with ThreadPoolExecutor(1) as pool:
        ticks, future = [time.perf_counter()], pool.submit(work)
        while not future.done():
            time.sleep(0.001)
            ticks.append(time.perf_counter())
    return float(np.diff([*ticks, time.perf_counter()]).max())


def line(name: str, ours: Work, theirs: Work | None) -> str:
    ours()
    own, peer = 1000 * np.array(best_times(ours, theirs or int))
    compared = f"{peer:.0f} | {own / peer:.1f}×" if theirs else "– | –"
    return f"| {name} | {own:.0f} | {compared} | {min(longest_pause(ours) for _ in range(2)) * 1000:.0f} |"


def cell_edit_memory(table: wb.Table) -> str:
    project = wb.Document()
    project.add("T", table)
    project.set_cells("T", {(0, "x0"): "1"})
    tracemalloc.start()
    project.set_cells("T", {(5, "x0"): "2"})
    kept, peak = np.array(tracemalloc.get_traced_memory()) / 1e6
    size = sum(column.values.nbytes for column in table.columns) / 1e6
    return f"Editing one number keeps {kept:.1f} MB and peaks at {peak:.1f} MB, beside {size:.0f} MB of cells."


if __name__ == "__main__":
    words = [word for word in sys.argv[1:] if not word.isdigit()]
    data = sales(next((int(word) for word in sys.argv[1:] if word.isdigit()), 1_000_000))
    large = wb.Table(data)
    print("| work | ours (ms) | pandas (ms) | time against pandas | pause (ms) |\n|---|---|---|---|---|")
    for title, pair in edits(large, data).items():
        if not words or any(word in title for word in words):
            print(line(title, *pair), flush=True)
    print(f"\n{cell_edit_memory(large)}")
