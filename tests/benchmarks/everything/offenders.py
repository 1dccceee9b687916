"""Prints the worst rows by each measure, and every row that has no time."""

from tabulate import tabulate

MOST_LISTED = 10
# Below this, a ratio is that of fixed costs or of noise.
LEAST_SECONDS = 0.02
LISTS = {
    "Slowest through the API, s": ("seconds", "api"),
    "Slowest on the command line, s": ("seconds", "cli"),
    "Slowest in the window, s": ("seconds", "window"),
    "Most memory through the API, MB": ("peak_mb", "api"),
    "Most memory on the command line, MB": ("peak_mb", "cli"),
    "Most memory in the window, MB": ("peak_mb", "window"),
    "Longest gap in the event loop, s": ("gap_seconds", "window"),
    "Slowest to cancel, s": ("cancel_seconds", "window"),
    "Longest without a report of progress, s": ("silence_seconds", "api"),
    "Most growth from 1× to 10× through the API": ("growth", "api"),
    "Most growth from 1× to 10× in the window": ("growth", "window"),
    "Our time over the peer's": ("over_peer", "api"),
    "Our bare fit's time over the peer's": ("over_peer", "fit"),
}


def print_offenders(rows):
    for title, (measure, way) in LISTS.items():
        measured = [row for row in rows if row["way"] == way and row.get(measure) is not None]
        worst = {}
        for row in sorted(measured, key=lambda row: -row[measure]):
            if measure not in ("growth", "over_peer") or row["seconds"] >= LEAST_SECONDS:
                remark = f"{row['peer']}. {row['note']}" if measure == "over_peer" else ""
                worst.setdefault(row["id"], [row["id"], row["size"], f"{row[measure]:.4g}", remark])
        _print(title, list(worst.values())[:MOST_LISTED])
    untimed = (row for row in rows if row["outcome"] != "ok")
    _print("Without a time", [[row[name] for name in ("id", "way", "size", "outcome", "note")] for row in untimed])


def _print(title, lines):
    if lines:
        print(f"\n{title}\n{tabulate(lines, disable_numparse=True)}")
