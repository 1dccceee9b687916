"""Which state of a node a label or a number stands for."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench.core.cells import parse_number
from workbench.core.labels import TRUTHS, tidy_label
from workbench.models.bayes.nodes import Node, Reading
from workbench.models.bayes.rules import state_number

UNKNOWN = -1
_NUMBER = r"\s*([-−]?\d[\d.,]*%?)\s*"
_RANGES = {
    "under": rf"(?:under|below|less than|fewer than|<){_NUMBER}",
    "up to": rf"(?:up to|at most|≤|<=){_NUMBER}|{_NUMBER}or (?:less|fewer|under)",
    "over": rf"(?:over|above|more than|>){_NUMBER}",
    "from": rf"(?:from|at least|≥|>=){_NUMBER}|{_NUMBER}(?:\+|or more|(?:or|and) (?:over|above))",
    "between": rf"(?:from)?{_NUMBER}(?:to|[-–—]){_NUMBER}",
}


class Range(NamedTuple):
    """Both ends belong to it."""

    low: float
    high: float


def range_in(text: str) -> Range | None:
    """Reads "under 80", "80 to 90", "≥ 90" and the like."""
    for kind, pattern in _RANGES.items():
        if found := re.fullmatch(pattern, folded(text)):
            ends = [state_number(end) for end in found.groups() if end]
            if (low := ends[0]) is None or (high := ends[-1]) is None or low > high:
                return None
            return {
                "under": Range(-math.inf, math.nextafter(high, -math.inf)),
                "up to": Range(-math.inf, high),
                "over": Range(math.nextafter(low, math.inf), math.inf),
                "from": Range(low, math.inf),
            }.get(kind, Range(low, high))
    return None


def overlap(ranges: Iterable[Range]) -> bool:
    """A shared end is no overlap."""
    return any(lower.high > upper.low for lower, upper in pairwise(sorted(ranges)))


def meanings_of(node: Node) -> dict[str, int]:
    """What the user has said that labels and ranges mean, of the states that are still there. No id means UNKNOWN."""
    if not node.reading:
        return {}
    places = {id: at for at, id in enumerate(node.state_ids)} | {"": UNKNOWN}
    return {text: places[id] for text, id in node.reading.meanings.items() if id in places}


def current_reading(node: Node) -> Reading | None:
    """Without the states that have been deleted since."""
    if not (old := node.reading):
        return None
    meanings = {text: old.meanings[text] for text in meanings_of(node)}
    return Reading(old.column, meanings, old.otherwise * (old.otherwise in node.state_ids))


def assumed_state(node: Node) -> int:
    """That of a row which does not say."""
    id = node.reading and node.reading.otherwise
    return node.state_ids.index(id) if id in node.state_ids else UNKNOWN


def states_of_labels(node: Node, labels: Sequence[str]) -> list[int]:
    meanings, found = meanings_of(node), [UNKNOWN] * len(labels)
    for spelt in (str, folded):
        places = single_places(map(spelt, node.states)) | {spelt(text): at for text, at in meanings.items()}
        found = [places.get(spelt(label), UNKNOWN) if at < 0 else at for label, at in zip(labels, found, strict=True)]
        if UNKNOWN not in found:
            return found
    if ranges := _ranges(node):
        found = [ranges.get(range_in(text), UNKNOWN) if at < 0 else at for text, at in zip(labels, found, strict=True)]
    read = _truth if _is_yes_or_no(node) else parse_number if node.cuts else state_number
    numbers = np.array([read(label) if at < 0 else None for label, at in zip(labels, found, strict=True)], float)
    # The user's meaning for the code 1 says nothing of the word "yes".
    numbered = _named_by_numbers(node, numbers) if _is_yes_or_no(node) else states_of_numbers(node, numbers)
    return [meanings.get(label, at) for label, at in zip(labels, np.maximum(found, numbered).tolist(), strict=True)]


def states_of_numbers(node: Node, numbers: np.ndarray) -> np.ndarray:
    """What the user has said goes before the node's cuts or the names of its states."""
    said = {}
    for text, state in meanings_of(node).items():
        number = state_number(text)
        said[range_in(text) if number is None else Range(number, number)] = state
    return _overlaid(_named_by_numbers(node, numbers), said, numbers)


def folded(name: str) -> str:
    """Other programs' files put underscores for spaces, and a column of answers may be headed by a question."""
    return " ".join(tidy_label(name).replace("_", " ").split()).casefold().rstrip("?:") or name


def single_places(names: Iterable[str]) -> dict[str, int]:
    """Where each name stands, if it stands only once."""
    places: dict[str, int] = {}
    for at, name in enumerate(names):
        places[name] = UNKNOWN if name in places else at
    return {name: at for name, at in places.items() if name and at >= 0}


def _named_by_numbers(node: Node, numbers: np.ndarray) -> np.ndarray:
    if node.cuts:
        return np.where(np.isnan(numbers), UNKNOWN, np.searchsorted(node.cuts, numbers, "right"))
    own = np.array([*map(_truth if _is_yes_or_no(node) else state_number, node.states)], float)
    values, firsts, repeats = np.unique(own, return_index=True, return_counts=True)
    at = np.searchsorted(values, numbers).clip(max=len(values) - 1)
    named = np.where(values[at] == numbers, np.where(repeats == 1, firsts, UNKNOWN)[at], UNKNOWN)
    # Beside states in percent, a plain 30 is surely not 3,000%, and then 0.5 may not be 50% either.
    if any("%" in state for state in node.states) and (np.abs(numbers) > 1).any():
        return named
    return np.where(named < 0, _overlaid(named, _ranges(node), numbers), named)


def _ranges(node: Node) -> dict[Range | None, int]:
    """Those that its states are named after, unless they overlap."""
    named = [(span, at) for at, state in enumerate(node.states) if (span := range_in(state))]
    return {} if overlap(span for span, _at in named) else dict(named)


def _overlaid(states: np.ndarray, ranges: dict[Range | None, int], numbers: np.ndarray) -> np.ndarray:
    """A shared end goes to a range that has no other, such as "up to 5", and else to the upper one."""
    for span in sorted(filter(None, ranges), key=lambda s: (s.low == s.high, math.isinf(s.high - s.low), s)):
        states = np.where((span.low <= numbers) & (numbers <= span.high), ranges[span], states)
    return states


def _truth(label: str) -> float | None:
    return TRUTHS.get(folded(label), state_number(label))


def _is_yes_or_no(node: Node) -> bool:
    """Then TRUE, on and 1 all mean its yes."""
    return not node.cuts and len(node.states) == 2 and {*map(_truth, node.states)} == {0, 1}
