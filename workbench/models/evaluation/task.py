"""What a learner is asked to learn: the usable rows, the inputs and the target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.table import Column, Table
from workbench.core.words import _, find_name, ngettext
from workbench.models.columns import (
    LARGEST,
    category_counts,
    choose_inputs,
    fault_of,
    numbers_in,
    require_rows,
    require_usable,
)
from workbench.models.encoding import MOST_CATEGORIES, labelled
from workbench.models.evaluation.owners import Owners, find_owners
from workbench.models.parts import marked_as_test

LEAST_ROWS = 4
_AFFIRMING = frozenset({"1", "yes", "y", "true", "positive"})
# With "either", a column of numbers that has just two values, such as 0 and 1, holds classes.
Wanted = Literal["either", "numbers", "classes"]


@dataclass(frozen=True)
class Task:
    """`table` holds the inputs and then the target, for the `rows` of the user's table that have a target.

    It holds nothing else, so that a copied row is recognised under a new id. `owners` is for its rows too.
    """

    table: Table
    rows: np.ndarray
    is_test: np.ndarray | None = None
    warnings: tuple[str, ...] = ()
    owners: Owners | None = None

    @classmethod
    def of(
        cls,
        inputs: Sequence[Column],
        answers: Column,
        rows: np.ndarray,
        is_test: np.ndarray | None,
        warnings: Sequence[str] = (),
        owners: Owners | None = None,
    ) -> "Task":
        # A column that was chosen by hand is an input, whatever its role.
        table = Table([*(replace(column, role="input") for column in inputs), answers])
        task = cls(table, rows, is_test, tuple(warnings), owners)
        if task.is_test is not None:
            if len(task.training) < LEAST_ROWS:
                message = _("This needs at least {least} training rows with an answer, and there are {count}.")
                raise Refusal(message.format(least=LEAST_ROWS, count=len(task.training)))
            require_usable(task.training.columns[-1], "target")
            if all(map(fault_of, task.training.columns[:-1])):
                raise Refusal(_("In the training rows, no column has values to learn from."), setting="columns")
        return task

    def take(self, places: np.ndarray) -> "Task":
        is_test = None if self.is_test is None else self.is_test[places]
        owners = self.owners.take(places) if self.owners else None
        return Task(self.table.take(places), self.rows[places], is_test, self.warnings, owners)

    @property
    def names(self) -> tuple[str, ...]:
        return self.table.names[:-1]

    @property
    def target(self) -> Column:
        return self.table.columns[-1]

    @property
    def classes(self) -> tuple[str, ...]:
        """Empty if the target is a number. Every part of the table keeps these labels, in this order."""
        return self.target.labels

    @cached_property
    def training(self) -> Table:
        """What the final model learns from: every row that is not marked as test."""
        return self.table if self.is_test is None else self.table.take(np.flatnonzero(~self.is_test))

    @property
    def training_rows(self) -> np.ndarray:
        """Where the rows of `training` stand in the user's table."""
        return self.rows if self.is_test is None else self.rows[~self.is_test]


def learning_task(table: Table, target: str, columns: Sequence[str] | None, wanted: Wanted = "either") -> Task:
    rows, lost_rows = rows_with_target(table, target)
    table = table.take(rows) if lost_rows else table
    answers = as_answers(table[target], wanted)
    names, left_out = choose_inputs(table, columns, target, is_test := marked_as_test(table))
    owners, doubts = find_owners(table, names, target)
    return Task.of([table[name] for name in names], answers, rows, is_test, [*lost_rows, *left_out, *doubts], owners)


def rows_with_target(table: Table, target: str) -> tuple[np.ndarray, list[str]]:
    """The positions of the rows that can be learned from, and a warning if that is not all of them."""
    if len(table) < 2:
        require_rows(len(table), LEAST_ROWS)
    column = table[target]
    require_usable(column, "target")
    rows = np.flatnonzero(~(column.missing if column.has_labels else np.isnan(numbers_in(column))))
    require_rows(len(rows), LEAST_ROWS)
    lost = len(table) - len(rows)
    if column.has_labels:
        warning = ngettext(
            "Left out {count} row where “{name}” is missing.", "Left out {count} rows where “{name}” is missing.", lost
        )
    else:
        warning = ngettext(
            "Left out {count} row where “{name}” is missing, infinite or beyond {limit}.",
            "Left out {count} rows where “{name}” is missing, infinite or beyond {limit}.",
            lost,
        )
    return rows, [warning.format(count=format_number(lost), name=target, limit=format_number(LARGEST))] * bool(lost)


def as_answers(column: Column, wanted: Wanted) -> Column:
    """The target as numbers, or as the classes that occur."""
    if column.kind == "date" or (wanted == "numbers" and column.kind != "number"):
        message = _("“{name}” must hold numbers.") if wanted == "numbers" else _("“{name}” must not hold dates.")
        raise Refusal(message.format(name=column.name), setting="target")
    if column.kind == "number":
        values = column.values
        if wanted == "numbers" or (wanted == "either" and np.any((values > values.min()) & (values < values.max()))):
            return column
        levels, codes = np.unique(values + 0.0, return_inverse=True)
        _require_few_classes(column.name, len(levels))
        named = labelled(Column.of(column.name, levels))
        return replace(column, kind="category", values=named.values[codes], labels=named.labels)
    _require_few_classes(column.name, int(np.count_nonzero(category_counts(column))))
    return replace(column, ordered=False).pruned()


def require_classes(task: Task) -> None:
    if not task.classes:
        raise Refusal(_("It tells classes apart, and “{name}” holds numbers.").format(name=task.target.name))


def event_class(column: Column, chosen: str | None = None) -> int:
    """The class to watch for: the `chosen` one, or else the yes of a yes and a no, or else the rarest."""
    if chosen and chosen.strip():
        return find_name(chosen, column.labels, _("class of “{name}”").format(name=column.name), "event")
    affirming = [at for at, label in enumerate(column.labels) if label.casefold() in _AFFIRMING]
    if len(column.labels) == 2 and len(affirming) == 1 and "2" not in column.labels:
        return affirming[0]
    counts = category_counts(column)
    return int(np.where(counts, counts, len(column) + 1).argmin())


def _require_few_classes(name: str, count: int) -> None:
    if count > MOST_CATEGORIES:
        message = _(
            "“{name}” has {count} different values, and at most {most} classes can be told apart. "
            "Merge some categories, or cut numbers into ranges, under “Prepare”."
        )
        raise Refusal(message.format(name=name, count=format_number(count), most=MOST_CATEGORIES), setting="target")
