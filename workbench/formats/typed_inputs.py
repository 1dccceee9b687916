"""Keeps the cells that plans, games, goals and payoffs need, and that ordinary data would lose as slips.

A table is read before anyone asks a question of it, so these inputs have no reader of their own. Their methods give
the cells a meaning. Only this module of the table reader knows their words.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from workbench.core.table import Column
from workbench.formats.choices import Choices
from workbench.formats.fields import Field, Fields
from workbench.formats.payoff_doubts import names_probabilities
from workbench.models.decision.vocabulary import (
    COMMAS_AS_DECIMALS,
    HEADINGS,
    RELATIONS,
    SENSES,
    key_of,
    may_be_pairs,
    meaning,
    words_for_row,
)

_MOST_TYPED_ROWS, _MOST_COMPARISONS, _MOST_STRATEGIES = 2000, 105, 12
_COMPARISON = re.compile(r"(?:(?:1/)?\d(?:[.,]\d+)?)?")
_PLAYERS = re.compile(r"\b(?:we|us|you|they|them|rival|competitor|opponent|player|firm|strateg(?:y|ies))\b")


def is_plan_row(cells: Sequence[str]) -> bool:
    """A plan's limit or aim may well be called Total."""
    return any(meaning(cell, RELATIONS) or meaning(cell, SENSES) for cell in cells[1:])


def with_words_kept(fields: Fields, choices: Choices) -> Fields:
    if not fields.parts or not isinstance(first := fields.parts[0], Field):
        return fields
    labels, others = _cells(first), [part for part in fields.parts[1:] if isinstance(part, Field)]
    as_text = _worded(first, others) | {part.name for part in others if _holds_comparisons(part, len(labels))}
    if choices.decimal != "," and _may_be_game(first, others):
        if _is_game(first, others, fields.separator):
            as_text |= {part.name for part in others}
        else:
            fields = replace(fields, notes=(*fields.notes, COMMAS_AS_DECIMALS))
    # An empty cell of a plan counts as zero, so a slip there must not become one.
    is_plan = {"relation", "limit"} <= {meaning(part.name, HEADINGS) for part in fields.parts}
    # A payoff table's options may be numbers, and then the name of its row of probabilities is no slip.
    has_chances = any(map(names_probabilities, labels[:1] + labels[-1:]))

    def kept(part: Field | Column) -> Field | Column:
        if isinstance(part, Column):
            return part
        return part._replace(is_text=part.name in as_text, keeps_words=is_plan or (has_chances and part is first))

    return replace(fields, parts=list(map(kept, fields.parts)))


def _rows(part: Field) -> Sequence[int]:
    """There are none in a table that is too long to have been typed."""
    if len(part.texts) > _MOST_TYPED_ROWS:
        return ()
    return range(len(part.texts)) if part.rows is None else part.rows.tolist()


def _cells(part: Field) -> list[str]:
    return [part.texts[row] for row in _rows(part)]


def _worded(first: Field, others: list[Field]) -> set[str]:
    """The columns with a word that is meant among their figures, such as "less" in the one row called Better."""
    counts = Counter(labels := _cells(first))
    return {
        part.name
        for row, label in zip(_rows(first), labels, strict=True)
        if counts[label] == 1 and (words := words_for_row(label))
        for part in others
        if meaning(part.texts[row], words)
    }


def _holds_comparisons(part: Field, rows: int) -> bool:
    """Pairwise ones, such as 3 and 1/3."""
    if not 0 < rows <= _MOST_COMPARISONS or not any("/" in shape for shape in part.texts.shapes.counts):
        return False
    cells = _cells(part)
    return any(cell.startswith("1/") for cell in cells) and all(map(_COMPARISON.fullmatch, cells))


def _may_be_game(first: Field, others: list[Field]) -> bool:
    is_small = 1 < len(_rows(first)) <= _MOST_STRATEGIES and len(others) > 1
    return is_small and may_be_pairs([cell for part in others for cell in _cells(part)])


def _is_game(first: Field, others: list[Field], separator: str) -> bool:
    """Whether cells such as 3,1 are pairs of payoffs and no decimals. A cell such as 5,-1 proves it.

    Else the headings must be those of a game: by one sign where commas also part the cells, and by more elsewhere.
    """
    cells, names = [cell for part in others for cell in _cells(part)], [key_of(part.name) for part in others]
    is_mirrored = list(map(key_of, _cells(first))) == names
    in_corner, *in_names = (bool(_PLAYERS.search(name)) for name in (key_of(first.name), *names))
    if separator == "," and (is_mirrored or in_corner or any(in_names)):
        return True
    return all(in_names) or (is_mirrored and in_corner) or any(",-" in cell for cell in cells)
