"""How output neurons stand for a target, and the settings and steps that the family's predictors share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
from msgspec import Struct

from workbench.core.blocks import Block
from workbench.core.chart import Axis
from workbench.core.numbers import format_number
from workbench.core.settings import Setting
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import INPUT_KINDS
from workbench.models.evaluation import Task, learning_task
from workbench.models.neural.family.rules import TIE

MOST_NUMBERED_CLASSES = 10

Rows = Annotated[Table, Setting(_("Data"), _("The rows to learn from."))]
Target = Annotated[
    str, Setting(_("Predict"), _("The column that holds the answers."), columns=("category", "number"), role="target")
]
Inputs = Annotated[
    Sequence[str] | None,
    Setting(_("Columns"), _("The columns that feed the network."), unset=_("All that suit"), columns=INPUT_KINDS),
]


class Outputs(Struct, frozen=True):
    """Each neuron `fires_for` one of the `classes`, though two classes need only one. A number has one neuron."""

    target: str
    classes: tuple[str, ...]
    fires_for: tuple[int, ...]

    @classmethod
    def of(cls, column: Column) -> "Outputs":
        labels, fires_for = column.labels, tuple(range(len(column.labels)))
        # The later in the alphabet is the natural one to fire for: 1, yes, true, on.
        return cls(
            column.name, labels, (labels.index(max(labels, key=str.casefold)),) if len(labels) == 2 else fires_for
        )

    @property
    def names(self) -> list[str]:
        return [self.classes[at] for at in self.fires_for] or [self.target]

    @property
    def error_axis(self) -> Axis:
        return Axis(_("Wrong answers"), percent=True) if self.classes else Axis(_("Root mean squared error"))

    def wanted(self, column: Column) -> np.ndarray:
        """Rows × neurons: +1 for a neuron's own class and −1 for the others, or the number itself."""
        values = column.values[:, None]
        return np.where(values == self.fires_for, 1.0, -1.0) if self.classes else values.copy()

    def decide(self, sums: np.ndarray) -> np.ndarray:
        if len(self.classes) == 2:
            return np.where(sums[:, 0] >= -TIE, self.fires_for[0], 1 - self.fires_for[0])
        return np.asarray(sums.argmax(axis=1) if self.classes else sums[:, 0])

    def error(self, sums: np.ndarray, column: Column) -> float:
        if self.classes:
            return float(np.mean(self.decide(sums) != column.values))
        return float(np.sqrt(np.mean((sums[:, 0] - column.values) ** 2)))

    def answers(self, sums: np.ndarray, notes: Sequence[str]) -> Table:
        """These networks give no probabilities."""
        if not self.classes:
            return Table({self.target: self.decide(sums)}, notes)
        return Table([Column(self.target, "category", self.decide(sums).astype(np.int32), self.classes)], notes)


def class_task(table: Table, target: str, columns: Sequence[str] | None) -> Task:
    """A neuron that only fires or rests cannot give a quantity, so it learns which half of the range a row is in."""
    task = learning_task(table, target, columns)
    if task.classes:
        return task
    if len(np.unique(task.target.values)) <= MOST_NUMBERED_CLASSES:
        return learning_task(table, target, columns, "classes")
    seen = task.training.columns[-1].values
    cut = min(float(np.median(seen)), float(seen[seen < seen.max()].max()))
    labels = tuple(text.format(cut=format_number(cut)) for text in (_("{cut} or less"), _("over {cut}")))
    halves = replace(task.target, kind="category", values=(task.target.values > cut).astype(np.int32), labels=labels)
    if cut == np.median(seen):
        warning = _("This rule tells classes apart, so it learns whether “{name}” is over its median, {cut}.")
    else:
        warning = _("This rule tells classes apart, so it learns whether “{name}” is at its highest, over {cut}.")
    warnings = (*task.warnings, warning.format(name=task.target.name, cut=format_number(cut)))
    return replace(task, table=task.table.with_column(halves), warnings=warnings)


def with_bias(inputs: np.ndarray) -> np.ndarray:
    widened = np.ones((len(inputs), inputs.shape[1] + 1))
    widened[:, :-1] = inputs
    return widened


def around(shown: Sequence[Block], figures: Sequence[Block]) -> tuple[Block, ...]:
    """The first two charts stay on top, where they can be seen as the player runs."""
    return (*shown[:2], *figures, *shown[2:])
