"""Finding labels among others, of which a column of names may have a million."""

from collections.abc import Sequence
from typing import Any

import numpy as np

# Up to here, Python is done sooner than Arrow is loaded. Beyond it, one Python call would hold up the window.
MANY_LABELS = 50_000


def positions_among(labels: Sequence[str], wanted: Sequence[str]) -> np.ndarray:
    """Where each of `wanted` stands in `labels`, or −1."""
    if len(wanted) > MANY_LABELS and (found := _by_hash(labels, wanted)) is not None:
        return found
    sought = set(wanted)
    positions = {label: at for at, label in enumerate(labels) if label in sought}
    return np.array([positions.get(label, -1) for label in wanted], np.int32)


def extended(labels: tuple[str, ...], more: tuple[str, ...]) -> tuple[np.ndarray, tuple[str, ...]]:
    """`labels` followed by those of `more` that are new, after the positions there of `more` and a last −1."""
    positions = np.arange(len(more), dtype=np.int32) if more is labels else positions_among(labels, more)
    new = np.flatnonzero(positions < 0)
    positions[new] = len(labels) + np.arange(len(new))
    added = more if len(new) == len(more) else tuple(more[at] for at in new.tolist())
    return np.append(positions, np.int32(-1)), labels + added


def are_surely_distinct(labels: Sequence[str]) -> bool:
    """True only if no label repeats or is empty."""
    return _all_differ(_hashes(labels), _hashes([""]))


def _by_hash(labels: Sequence[str], wanted: Sequence[str]) -> np.ndarray | None:
    """Strings keep their hashes, and numbers are found faster than text. None if different labels share one."""
    own, sought = _hashes(labels), _hashes(wanted)
    if _all_differ(own, sought):
        return np.full(len(wanted), -1, np.int32)
    import pandas as pd

    if not (index := pd.Index(own)).is_unique:
        return None
    found = index.get_indexer(pd.Index(sought)).astype(np.int32)
    hits = np.flatnonzero(found >= 0)
    return found if as_arrow(labels).take(found[hits]) == as_arrow(wanted).take(hits) else None


def _all_differ(*hashes: np.ndarray) -> bool:
    (ascending := np.concatenate(hashes)).sort()
    return bool((ascending[1:] != ascending[:-1]).all())


def _hashes(labels: Sequence[str]) -> np.ndarray:
    hashes = map(hash, labels)
    sizes = (min(MANY_LABELS, len(labels) - at) for at in range(0, len(labels) + 1, MANY_LABELS))
    return np.concatenate([np.fromiter(hashes, np.int64, size) for size in sizes])


def as_arrow(labels: Sequence[str]) -> Any:
    import pyarrow as pa

    parts = [pa.array(labels[at : at + MANY_LABELS], pa.large_string()) for at in range(0, len(labels), MANY_LABELS)]
    return pa.chunked_array(parts, pa.large_string()).combine_chunks()
