"""Guesses at the columns and labels that are spelt unlike their nodes and states, for the user to confirm."""

import re
from collections.abc import Sequence

from workbench.core.labels import TRUTHS
from workbench.core.table import Column, Table
from workbench.models.bayes.editing.structure import USUAL_STATES
from workbench.models.bayes.learning.matching import match_columns
from workbench.models.bayes.learning.meanings import folded, meanings_of, range_in, states_of_labels
from workbench.models.bayes.nodes import Node, Reading

LEAST_LIKENESS = 1 / 3
MOST_LABELS = 200
_DENIALS = frozenset({"no", "not", "non", "never", "without"})


def suggested_readings(nodes: Sequence[Node], table: Table) -> dict[str, Reading]:
    """By id, for the nodes about which there is a guess."""
    columns = match_columns(nodes, table)[0]
    taken = {column.id for column in columns.values()}
    spare = [c for c in table.columns if c.id not in taken and c.role != "ignored" and c.kind in ("number", "category")]
    bare = [at for at in range(len(nodes)) if at not in columns]
    guessed = {bare[n]: spare[c] for n, c in _pairs([nodes[at].label for at in bare], [c.name for c in spare])}
    readings = {}
    for at, column in (columns | guessed).items():
        known = nodes[at].reading or Reading()
        if (meanings := _likely_meanings(nodes[at], column)) or at in guessed:
            readings[nodes[at].id] = Reading(column.name, known.meanings | meanings, known.otherwise)
    return readings


def _likely_meanings(node: Node, column: Column) -> dict[str, str]:
    labels = column.labels[:MOST_LABELS]
    strays = [text for text, at in zip(labels, states_of_labels(node, labels), strict=True) if at < 0]
    strays = [text for text in strays if not (range_in(text) or text in meanings_of(node))]
    if node.states == USUAL_STATES["decision"]:
        return {text: node.state_ids[not TRUTHS[folded(text)]] for text in strays if folded(text) in TRUTHS}
    return {text: node.state_ids[pair[0][1]] for text in strays if (pair := _pairs([text], node.states))}


def _pairs(ones: Sequence[str], others: Sequence[str]) -> list[tuple[int, int]]:
    """The most alike first, with no name used twice."""
    own, theirs = ([re.findall(r"[^\W_]+", name.casefold()) for name in names] for names in (ones, others))
    scores = ((_likeness(a, b), one, other) for one, a in enumerate(own) for other, b in enumerate(theirs))
    pairs: dict[int, int] = {}
    for _score, one, other in sorted((s for s in scores if s[0] >= LEAST_LIKENESS), key=lambda s: -s[0]):
        if one not in pairs and other not in pairs.values():
            pairs[one] = other
    return list(pairs.items())


def _share_a_stem(one: str, other: str) -> bool:
    length = max(3, min(len(one), len(other), 5))
    return one[:length] == other[:length]


def _likeness(ones: list[str], others: list[str]) -> float:
    """The share of their words that they have in common, whole or cut short."""
    if _DENIALS.isdisjoint(ones) != _DENIALS.isdisjoint(others):
        return 0
    shared = sum(any(_share_a_stem(a, b) for b in others) for a in ones)
    return shared / max(len(ones) + len(others) - shared, 1)
