"""Times every method, reader and writer at a usual size and ten times that, and lists the worst by each measure.

The ways are: peer (another library), api, fit (a learner without its evaluation and charts), cli (a new process) and
window. Without a display the window is drawn off screen, so put `xvfb-run -a` before the command.
"""

import argparse
import csv
import os
import tempfile
import time
from contextlib import ExitStack, closing
from fnmatch import fnmatch
from pathlib import Path

from everything.by_api import has_fit
from everything.cases import all_cases
from everything.offenders import print_offenders
from everything.peers import PEERS
from everything.runner import Runner

SCALES = (1, 10)
# Each way's module and function. Those of one module share a process.
WAYS = {
    "peer": ("by_peer", "measure"),
    "api": ("by_api", "measure"),
    "fit": ("by_api", "measure_fit"),
    "cli": ("by_command", "measure"),
    "window": ("by_window", "measure"),
}
TIMES = [f"{name}_seconds" for name in ("first", "processor", "gap", "cancel", "silence", "peer")]
COLUMNS = ("id", "way", "scale", "size", "outcome", "seconds", "growth", "peak_mb", *TIMES, "over_peer", "peer", "note")
# They are set on some machines, and make starting or the peers slower than a user would find them.
UNSET = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE")


def main():
    (options, cases), rows, start = _chosen(), [], time.perf_counter()
    for name in UNSET:
        os.environ.pop(name, None)
    # The window's process is killed at the end, and loky would remark on the locks that it then clears away.
    os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker"
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        runners = {module: stack.enter_context(closing(Runner(module, folder))) for module, _name in WAYS.values()}
        stream = stack.enter_context(options.out.open("w", buffering=1, newline="", encoding="utf-8"))
        (writer := csv.DictWriter(stream, COLUMNS)).writeheader()
        for case in cases:
            rows += (own := _measured(case, options, runners, folder))
            writer.writerows({name: _rounded(value) for name, value in row.items()} for row in own)
            times = (f"{row['way']} {row['scale']}× {_rounded(row.get('seconds', row['outcome']))}" for row in own)
            print(f"{case.id}: {', '.join(times)}", flush=True)
    print_offenders(rows)
    print(f"\n{len(cases)} cases and {len(rows)} rows in {(time.perf_counter() - start) / 60:.1f} minutes.")


def _chosen():
    parser = argparse.ArgumentParser("python tests/benchmarks/everything", description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="ID", help="such as kmeans, read-csv or 'write-*'. Default: all")
    parser.add_argument("--ways", type=lambda text: text.split(","), default=WAYS, help=f"of {','.join(WAYS)}")
    parser.add_argument("--out", type=Path, default=Path(os.devnull), help="a CSV file for all the rows")
    parser.add_argument("--limit", type=float, default=20, help="seconds after which a case is stopped. Default: 20")
    options, cases = parser.parse_args(), all_cases()
    matches = {id: [case for case in cases if fnmatch(case.id, id)] for id in options.ids or ["*"]}
    if unknown := [id for id, found in matches.items() if not found] + [w for w in options.ways if w not in WAYS]:
        parser.error(f"there is no {', '.join(unknown)}. The ids are: {' '.join(case.id for case in cases)}")
    return options, [case for case in cases if any(case in found for found in matches.values())]


def _measured(case, options, runners, folder):
    applies, rows = {"peer": case.id in PEERS, "fit": has_fit(case)}, {}
    for scale in SCALES:
        for way in (way for way in WAYS if way in options.ways and applies.get(way, True)):
            row = rows[way, scale] = {"id": case.id, "way": way, "scale": scale, "size": "", "note": ""}
            try:
                for input in case.inputs:
                    input.file(folder, scale)
                row["size"] = " and ".join(input.size(scale) for input in case.inputs)
            except Exception as error:
                row |= {"outcome": "failed", "note": f"Its input could not be made. {type(error).__name__}: {error}"}
                continue
            module, function = WAYS[way]
            # The window cancels at the limit by itself, and is killed only if that fails.
            limit, more = (2 * options.limit, [options.limit]) if way == "window" else (options.limit, [])
            row |= runners[module].measure(function, limit, case, scale, *more)
            if "seconds" in row:
                row |= _ratios(row, rows[way, SCALES[0]], rows.get(("peer", scale), {}))
    return list(rows.values())


def _ratios(row, usual, peer):
    ratios = {"growth": row["seconds"] / usual["seconds"]} if usual is not row and "seconds" in usual else {}
    if row["way"] in ("api", "fit") and "seconds" in peer:
        ratios |= {"peer": peer["peer"], "peer_seconds": peer["seconds"], "over_peer": row["seconds"] / peer["seconds"]}
        ratios["note"] = PEERS[row["id"]].difference(is_bare=row["way"] == "fit")
    return ratios


def _rounded(value):
    return float(f"{value:.3g}") if isinstance(value, float) else value
