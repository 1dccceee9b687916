"""A learned tree, which answers for new rows and says which rule it used."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import gap_counts, tally_note
from workbench.models.encoding import CategoryCode, EncodedModel, Encoding, NumberCode
from workbench.models.evaluation import class_answers
from workbench.models.prediction.rules.rule import amounts_in
from workbench.models.prediction.trees.growing import Grown, Recipe, grow
from workbench.models.prediction.trees.nodes import Nodes
from workbench.models.prediction.trees.pruning import pruned
from workbench.models.prediction.trees.wording import Wording


class TreeModel(EncodedModel, Struct, frozen=True, tag="tree"):
    """A tree of numbers has no `classes`."""

    encoding: Encoding
    target: str
    classes: tuple[str, ...]
    nodes: Nodes

    @property
    def is_sound(self) -> bool:
        is_wide_enough = self.nodes.answers.shape[1:] == (len(self.classes) or 1,)
        return is_wide_enough and self.nodes.is_tree and bool(self.nodes.asks.max() < len(self.encoding.codes))

    @property
    def needs(self) -> tuple[str, ...]:
        return tuple(self.encoding.codes[at].name for at in self._asked)

    @property
    def wording(self) -> Wording:
        return Wording(self.inputs, self.target, self.classes, self.nodes)

    def answer(self, table: Table) -> Table:
        answers, notes = self.nodes.descend(self.cells(table))[0], list(self._notes(table))
        if self.classes:
            return class_answers(self.target, self.classes, answers.clip(0, 1), notes)
        return Table([Column.of(self.target, answers[:, 0])], notes)

    def reasons(self, table: Table) -> Column:
        ends, rows = np.unique(self.nodes.descend(self.cells(table))[1][0], return_inverse=True)
        texts = Column.of("reason", [*map(self.wording.reason, ends.tolist())])
        return Column("reason", "text", texts.values[rows].astype(np.int32), texts.labels)

    def cells(self, table: Table) -> np.ndarray:
        """Inputs × rows. Those that no node asks about are not read."""
        cells = np.empty((len(self.encoding.codes), len(table)))
        for at in self._asked:
            code = self.encoding.codes[at]
            cells[at] = cells_of(code, table[code.name])
        return cells

    def _notes(self, table: Table) -> Iterator[str]:
        codes = [self.encoding.codes[at] for at in self._asked]
        for code in codes:
            if isinstance(code, CategoryCode) and (labels := code.unseen(table[code.name])):
                message = _("“{name}” holds {values}, never seen in training, which counts as unknown.")
                yield message.format(name=code.name, values=labels)
        yield from gap_notes(table[code.name] for code in codes)

    @property
    def _asked(self) -> list[int]:
        return [at for at in np.unique(self.nodes.asks).tolist() if at >= 0]


def learn_tree(table: Table, names: Sequence[str], target: str, recipe: Recipe) -> tuple[TreeModel, Grown]:
    """The model, and the tree as it stood before any pruning."""
    encoding = Encoding.fit(table, names, scale=False)
    cells = np.array([cells_of(code, table[code.name]) for code in encoding.codes])
    grown = grow(cells, [each.kind for each in encoding.inputs], table[target], recipe)
    model = TreeModel(encoding, target, table[target].labels, grown.nodes)
    return replace(model, nodes=pruned(grown.nodes, len(names), recipe.confidence)) if recipe.prune else model, grown


def cells_of(code: NumberCode | CategoryCode, column: Column) -> np.ndarray:
    """Numbers, days since 1970, or the positions of categories. NaN is a gap, or a category that was never seen."""
    if isinstance(code, CategoryCode):
        positions = code.positions(column)
        return np.where(positions < 0, np.nan, positions)
    numbers = code.numbers(column)
    return amounts_in(column) if column.kind == code.kind == "date" else numbers


def gap_notes(columns: Iterable[Column]) -> list[str]:
    message = _("A value is missing or unusable in {cells}. Such a row is shared among the branches that ask for it.")
    return tally_note(message, gap_counts(columns))
