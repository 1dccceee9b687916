"""Times the reading of a large table against pandas and Orange, and prints a Markdown table.

Usage: python tests/benchmarks/reading.py [--rows N] [PART ...]

For the part `orange`, ORANGE names the Python that has it.
The part `postgresql` makes a table, so give it a throwaway server: put `pg_virtualenv -t` before the command.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psycopg
import sqlalchemy as sa
from tabulate import tabulate
from timing import best_times

import workbench as wb

# Each spelling: how pandas writes it, and what pandas is told when it reads.
SPELLINGS = {
    "commas, ISO dates": ({}, {"date_format": "%Y-%m-%d"}),
    "semicolons, decimal commas, 31.01.2026": (
        {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y"},
        {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y"},
    ),
}
PEAK = """
import re, sys
from workbench.formats.tables import read_table
def held(name): return 1024 * int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
before, table = held("VmRSS"), read_table(sys.argv[1])
print(held("VmHWM") - before, sum(c.values.nbytes + sum(map(sys.getsizeof, c.labels)) for c in table.columns))
"""
ORANGE = """
import sys, time, Orange.data
start = time.perf_counter()
rows = len(Orange.data.Table(sys.argv[1]))
print(time.perf_counter() - start, rows)
"""
Lines = Iterator[list[object]]


def sales(rows: int) -> pd.DataFrame:
    """Twenty columns: ten amounts, four counts, four categories, a date and a code."""
    random = np.random.default_rng(0)
    columns = {f"amount{at}": random.normal(500, 300, rows).round(2) for at in range(10)}
    columns |= {f"count{at}": random.integers(0, 1000, rows) for at in range(4)}
    columns |= {f"group{at}": random.choice(["north", "south", "east", "west", "Zürich"], rows) for at in range(4)}
    columns["day"] = np.datetime64("2020-01-01") + random.integers(0, 2000, rows)
    columns["customer"] = [f"{code:06}" for code in random.integers(0, 50_000, rows)]
    return pd.DataFrame(columns)


def against(name: str, ours: Callable[[], object], peers: dict[str, Callable[[], object]]) -> list[object]:
    own, *others = best_times(ours, *peers.values())
    times = ", ".join(f"{peer} {taken:.2f} s" for peer, taken in zip(peers, others, strict=True))
    return [name, f"{own:.2f} s", times, f"{own / min(others):.2f}" if others else ""]


def checked(read: Callable[[], wb.Table], frame: pd.DataFrame) -> Callable[[], wb.Table]:
    table = read()
    assert not table.notes and table["customer"].cells()[:99] == frame["customer"][:99].tolist()
    assert all((table[name].values == frame[name].to_numpy()).all() for name in ("amount0", "count0", "day"))
    return read


def memory(name: str, path: Path) -> Lines:
    """How far a new process grows while it reads, which Linux reports."""
    if sys.platform == "linux":
        peak, size = map(int, subprocess.check_output([sys.executable, "-c", PEAK, path]).split())
        yield [f"peak memory, {name}", f"{peak / 1e6:.0f} MB", f"the table {size / 1e6:.0f} MB", f"{peak / size:.2f}"]


def text(frame: pd.DataFrame, folder: Path) -> Lines:
    types = {name: "category" if frame[name].dtype == "str" else "float64" for name in frame if name != "day"}
    path = folder / "sales.csv"
    for name, (written, told) in SPELLINGS.items():
        frame.to_csv(path, index=False, **written)
        peer = partial(pd.read_csv, path, dtype=types, parse_dates=["day"], **told)
        peers = {"C engine": peer, "Arrow engine": partial(peer, engine="pyarrow")}
        yield against(f"read CSV: {name}", checked(partial(wb.read_table, path), frame), peers)
    yield from memory("CSV", path)


def cold(frame: pd.DataFrame, folder: Path) -> Lines:
    def fresh(code: str) -> Callable[[], object]:
        return partial(subprocess.run, [sys.executable, "-c", f"import sys; {code}", path], check=True)

    frame[:200].to_csv(path := folder / "small.csv", index=False)
    peers = {"C engine": fresh("import pandas; pandas.read_csv(sys.argv[1])")}
    yield against("read CSV, 200 rows, cold", fresh("import workbench; workbench.read_table(sys.argv[1])"), peers)


def orange(frame: pd.DataFrame, folder: Path) -> Lines:
    """Orange is timed once, from inside its own process, and works out the kinds as we do."""
    frame.to_csv(path := folder / "sales.csv", index=False)
    (own,) = best_times(checked(partial(wb.read_table, path), frame))
    theirs, rows = map(float, subprocess.check_output([os.environ["ORANGE"], "-c", ORANGE, path]).split())
    assert rows == len(frame)
    yield ["read CSV: commas, ISO dates", f"{own:.2f} s", f"Orange {theirs:.2f} s", f"{own / theirs:.3f}"]


def postgresql(frame: pd.DataFrame, folder: Path) -> Lines:
    engine = sa.create_engine("postgresql+psycopg://")
    frame[:0].to_sql("sales", engine, index=False)
    wb.write_table(wb.Table(frame), path := folder / "rows.csv")
    with psycopg.connect() as link, link.cursor().copy("COPY sales FROM STDIN (FORMAT csv, HEADER)") as copy:
        copy.write(path.read_bytes())
    ours = checked(partial(wb.read_database, "postgresql://", query="TABLE sales", limit=len(frame)), frame)
    yield against("read PostgreSQL", ours, {"read_sql": partial(pd.read_sql, "TABLE sales", engine)})


def main() -> None:
    parts = {part.__name__: part for part in (text, cold, orange, postgresql)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument(
        "parts", nargs="*", default=list(parts)[:2], help=f"of {', '.join(parts)}; the last two if named"
    )
    options = parser.parse_args()
    frame = sales(options.rows)
    with tempfile.TemporaryDirectory() as folder:
        lines = [line for name in options.parts for line in parts[name](frame, Path(folder))]
    print(tabulate(lines, [f"{options.rows:,} × 20", "ours", "peers", "ratio"], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
