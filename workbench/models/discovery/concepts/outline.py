"""Concepts as people see them: named, as a tree that grows, and as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from workbench.core.blocks import Block, Hierarchy, Listing, RowSets, Twig, list_cell
from workbench.core.numbers import format_number
from workbench.core.stepping import Frame
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of, unique_names
from workbench.models.columns import row_names
from workbench.models.discovery.concepts.features import parts_of, split_list
from workbench.models.discovery.concepts.growth import Concept, Grower, Growth, rows_below
from workbench.models.showing import headed_listing

# In a table no larger than FEW_ROWS, each row is a leaf of the tree.
FEW_ROWS, MOST_MEMBERS, MOST_IN_TITLE = 60, 100, 3


class Found(NamedTuple):
    """For each concept: all the rows `below` it, its `key` among the names, and its name or ""."""

    concepts: list[Concept]
    below: list[np.ndarray]
    keys: list[str]
    names: list[str]

    @classmethod
    def of(cls, concepts: list[Concept], names: Mapping[str, str]) -> "Found":
        """A name goes by features rather than by number, so that it stays with its concept when the rows change."""
        below = rows_below(concepts)
        keys = ["", *unique_names(", ".join(c.description) or _("mixed") for c in concepts[1:])]
        for key in (key for key in names if key not in keys):
            wanted = _meanings(split_list(key))
            fitting = [at for at, c in enumerate(concepts) if wanted and wanted <= _meanings(c.description)]
            # It has to single out one concept, and those within it.
            tops = [at for at in fitting if concepts[at].parent not in fitting]
            if len(tops) == 1 and keys[tops[0]] not in names:
                keys[tops[0]] = key
        return cls(concepts, below, keys, [names.get(key, "").strip() if key else "" for key in keys])

    def title(self, at: int) -> str:
        features = self.concepts[at].features
        words = ", ".join(features[:MOST_IN_TITLE]) + "…" * (len(features) > MOST_IN_TITLE)
        return self.names[at] or f"{at}. {words or _('no further features')}"


def _meanings(features: Sequence[str]) -> set[tuple[str, str]]:
    return {parts_of(feature.casefold()) for feature in features}


class Outline:
    def __init__(self, grower: Grower[Any], naming: Column | None, names: Mapping[str, str]) -> None:
        self._grower, self._naming, self._names = grower, naming, names
        self._count = len(grower.features.sizes)

    def found(self, state: Growth[Any]) -> Found:
        rest = self._grower.rest
        return Found.of(self._grower.concepts(state.memory, rest if state.finished else rest[:0]), self._names)

    def row_names(self, rows: Sequence[int] | np.ndarray) -> list[str]:
        return row_names(self._naming, rows)

    def frame(self, state: Growth[Any]) -> Frame:
        caption = state.event.format(row="".join(self.row_names([state.row] * (state.row >= 0))))
        return Frame(caption or _("There are no concepts yet."), (self.tree(self.found(state), state.row),))

    def tree(self, found: Found, lit_row: int = -1) -> Hierarchy:
        twigs, has_leaves = list[Twig](), self._count <= FEW_ROWS
        for at, (concept, below) in enumerate(zip(found.concepts, found.below, strict=True)):
            detail = count_of("row", len(below))
            if unsaid := concept.features[0 if found.names[at] else MOST_IN_TITLE :]:
                detail += " · " + ", ".join(unsaid)
            text = found.title(at) if at else _("All")
            twigs.append(Twig(concept.parent, "", text, detail, lit=lit_row in below))
        members = [concept.rows for concept in found.concepts]
        for at, concept in enumerate(found.concepts if has_leaves else ()):
            for row, name in zip(concept.rows.tolist(), self.row_names(concept.rows), strict=True):
                own = self._grower.features.words(self._grower.features.of_row(row))
                others = ", ".join(word for word in own if word not in concept.description)
                twigs.append(Twig(at, "", name, others, lit=row == lit_row))
                members.append(np.array([row]))
        note = _("A concept also has the features of those above it.")
        return Hierarchy("tree", _("The taxonomy"), tuple(twigs), members=RowSets.of(members), note=note)

    def listings(self, found: Found) -> tuple[Block, ...]:
        return self._concepts(found), self._placement(found), self._keys(found)

    def _concepts(self, found: Found) -> Listing:
        concepts = found.concepts[1:]
        cells = {
            "concept": (_("Concept"), np.arange(len(concepts)) + 1),
            "name": (_("Name"), found.names[1:]),
            "parent": (_("Within"), [concept.parent or None for concept in concepts]),
            "rows": (_("Rows"), [len(rows) for rows in found.below[1:]]),
            "features": (_("Adds the features"), [list_cell(concept.features) for concept in concepts]),
            "members": (_("Own members"), [list_cell(self.row_names(c.rows[:MOST_MEMBERS])) for c in concepts]),
        }
        if not any(found.names):
            del cells["name"]
        note = _("Own members are in none of the concepts within it.")
        if any(len(concept.rows) > MOST_MEMBERS for concept in concepts):
            note += " " + _("The first {count} are listed.").format(count=format_number(MOST_MEMBERS))
        members, lists = RowSets.of(found.below[1:]), ("features", "members")
        return headed_listing("concepts", _("The concepts"), cells, note=note, members=members, lists=lists)

    def _placement(self, found: Found) -> Listing:
        own, tops = np.zeros(self._count, np.int32), [0]
        for at, concept in enumerate(found.concepts[1:], 1):
            own[concept.rows] = at
            tops.append(tops[concept.parent] or at)
        labels = tuple(unique_names(map(found.title, range(1, len(tops)))))
        concept_of = Column("concept", "category", own - 1, labels, made_from=self._grower.features.made_from)
        broad = replace(concept_of, name="broad_concept", id="", values=np.array(tops, np.int32)[own] - 1).pruned()
        table = Table([concept_of.pruned(), *[broad] * any(concept.parent > 0 for concept in found.concepts)])
        headings = {"concept": _("Concept"), "broad_concept": _("Broad concept")}
        return Listing("placement", _("Each row's concept"), table, headings, prominence="data", offer="columns")

    def _keys(self, found: Found) -> Listing:
        """Names that fit no concept are there too, so that they can be cleared."""
        unused, unnamed = self.unused_names(found), found._replace(names=[""] * len(found.names))
        table = Table(
            {"concept": [*map(unnamed.title, range(1, len(found.keys))), *unused], "key": [*found.keys[1:], *unused]}
        )
        return Listing("keys", _("What names go by"), table, prominence="data")

    def unused_names(self, found: Found) -> list[str]:
        return [key for key in self._names if key not in found.keys[1:]]
