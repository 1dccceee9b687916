"""Labels: their tidy form, whether they are categories or text, and stray spellings of a category."""

import datetime
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from workbench.core.label_lookup import MANY_LABELS, are_surely_distinct
from workbench.core.table import Kind

TRUTHS = dict.fromkeys(("yes", "y", "true", "on", "present", "1"), 1.0)
TRUTHS |= dict.fromkeys(("no", "n", "false", "off", "absent", "none", "0"), 0.0)
FEW_LABELS = 12
_SPACES = str.maketrans("\xa0\u202f", "  ")
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
_SHORT_WORDS = frozenset({"no", "ja", "si", "sì", "sí", "ok", "on", "up", "да"})
_STRAY_RARITY = 4
_LIKE_A_FORMULA = re.compile(r"'*\s*[-=+@]")


def tidy_label(text: str) -> str:
    """One form for texts that look the same: composed accents, ordinary spaces and line ends."""
    text = text if text.isascii() else unicodedata.normalize("NFC", text).translate(_SPACES)
    return text.replace("\r\n", "\n")


def as_label(cell: object) -> str:
    """The text of a value that a workbook, a database or a data frame holds in a type of its own."""
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "milliseconds" if cell.microsecond else "seconds")
    if isinstance(cell, datetime.timedelta):
        hours, rest = divmod(abs(cell), datetime.timedelta(hours=1))
        clock = (datetime.datetime.min + rest).time().isoformat()
        return f"{'-' * (cell.days < 0)}{hours:02}{clock[2:]}"
    if isinstance(cell, bytes):
        return "\\x" + cell.hex()
    if isinstance(cell, bool | list | dict | np.ndarray):
        return json.dumps(cell, ensure_ascii=False, default=lambda part: getattr(part, "tolist", part.__str__)())
    return "" if cell is None else str(getattr(cell, "value", cell))


def guarded(text: str) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe leads it."""
    return "'" + text if _LIKE_A_FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _LIKE_A_FORMULA.match(text) else text


def label_kind(codes: np.ndarray, label_count: int) -> Kind:
    """Labels that repeat are categories. A short table needs only one repeat to show it."""
    filled = int(np.count_nonzero(codes >= 0))
    return "category" if 2 * label_count <= filled or label_count < min(filled, FEW_LABELS + 1) else "text"


def relabelled(codes: np.ndarray, labels: Sequence[str]) -> tuple[np.ndarray, tuple[str, ...]]:
    """Codes and labels in which equal labels are one, and the empty label is missing."""
    if len(labels) > MANY_LABELS and are_surely_distinct(labels):
        return np.array(codes, np.int32), tuple(labels)
    positions = {"": -1}
    moved = [positions.setdefault(label, len(positions) - 1) for label in labels]
    return np.array([*moved, -1], np.int32)[codes], tuple(positions)[1:]


def lookalikes(labels: Sequence[str], counts: Sequence[int]) -> list[list[int]]:
    """Groups of labels that differ only in letter case, spacing or a final point, each with its commonest first."""
    groups = defaultdict(list)
    for at, label in enumerate(labels):
        groups[_folded(label)].append(at)
    return [
        sorted(group, key=lambda at: (-counts[at], labels[at] != _plain(labels[at])))
        for folded, group in groups.items()
        if len(group) > 1 and not _GENOTYPE.fullmatch(folded)
    ]


def is_stray(label: str, usual: str, rarity: float) -> bool:
    """Whether `label` is a slip for `usual`, which is `rarity` times as common.

    In a symbol or a code, such as mW or aB3, letter case may be meant, so it has to be rare.
    """
    folded = _folded(label)
    is_word = folded in _SHORT_WORDS or (len(folded) > 2 and not re.search(r"\d", folded))
    is_abbreviation = len(folded) > 1 and {_plain(label), _plain(usual)} == {folded, folded.upper()}
    return is_word or is_abbreviation or _plain(label) == _plain(usual) or rarity >= _STRAY_RARITY


def _plain(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).split()).removesuffix(".")


def _folded(label: str) -> str:
    return _plain(label).casefold()
