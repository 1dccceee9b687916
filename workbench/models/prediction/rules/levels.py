"""Columns as whole-number levels, from which conditions are made: categories, or the ranges between cuts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.progress import report_progress
from workbench.core.table import Column, Table
from workbench.core.words import _, listed
from workbench.models.bins import binned, equal_frequency_cuts
from workbench.models.evaluation import Task, learning_task
from workbench.models.evaluation.task import as_answers
from workbench.models.prediction.rules.rule import Between, Condition, Equals, Missing, amounts_in

# Numbers with no more values than this are codes or grades, and each value is a level.
FEW_VALUES, TARGET_RANGES = 7, 3


@dataclass(frozen=True)
class Levels:
    """`codes` run from 0, and are `count` for a missing cell. For numbers, `starts` index the sorted `values`."""

    column: Column
    codes: np.ndarray
    count: int
    values: np.ndarray
    starts: np.ndarray

    @classmethod
    def of_categories(cls, column: Column) -> "Levels":
        count = len(column.labels)
        return cls(column, np.where(column.missing, count, column.values), count, np.zeros(0), np.zeros(0, int))

    @classmethod
    def of_ranges(cls, column: Column, cuts: np.ndarray) -> "Levels":
        amounts = amounts_in(column)
        values = np.unique(amounts[~np.isnan(amounts)])
        codes = np.where(np.isnan(amounts), len(cuts) + 1, np.searchsorted(cuts, amounts, "right"))
        return cls(column, codes, len(cuts) + 1, values, np.r_[0, np.searchsorted(values, cuts), len(values)])

    def condition(self, first: int, last: int) -> Condition:
        """That a row's level is from `first` to `last`."""
        name, is_date = self.column.name, self.column.kind == "date"
        if first == self.count:
            return Missing(name)
        if self.column.has_labels:
            return Equals(name, self.column.labels[first])
        start, end = self.starts[first], self.starts[last + 1]
        if (
            end - start == 1
            and len(self.values) <= FEW_VALUES
            and (len(self.values) <= 2 or 0 < first < self.count - 1)
        ):
            return Between(name, float(self.values[start]), float(self.values[start]), is_date)
        if end - start == len(self.values):
            return Between(name, float(self.values[0]), None, is_date)
        return Between(name, self._cut_before(start), self._cut_before(end), is_date)

    def _cut_before(self, at: int) -> float | None:
        """The roundest number that parts two neighbouring values, as near their middle as can be."""
        if at in (0, len(self.values)):
            return None
        lower, upper = float(self.values[at - 1]), float(self.values[at])
        coarsest = -math.floor(math.log10(upper - lower)) - 1
        for places in range(coarsest, coarsest + 3):
            for cut in (round(lower / 2 + upper / 2, places), round(upper, places)):
                if lower < cut <= upper:
                    return cut + 0.0
        return upper


def packed(is_member: np.ndarray) -> np.ndarray:
    """A set of rows as the bits of whole words, the first row in the lowest."""
    report_progress()
    words = np.zeros(-(-len(is_member) // 64), "<i8")
    words.view(np.uint8)[: -(-len(is_member) // 8)] = np.packbits(is_member, bitorder="little")
    return words


def known_amounts(column: Column) -> np.ndarray:
    amounts = amounts_in(column)
    return np.asarray(amounts[~np.isnan(amounts)])


def task_of_classes(table: Table, target: str, columns: Sequence[str] | None) -> Task:
    """A rule concludes a class, so a target of many numbers is cut into ranges, by the training rows."""
    task = learning_task(table, target, columns)
    if task.classes:
        return task
    if len(np.unique(task.target.values)) <= FEW_VALUES:
        return replace(task, table=task.table.with_column(as_answers(task.target, "classes")))
    ranges = binned(task.target, equal_frequency_cuts(task.training.columns[-1].values, TARGET_RANGES))
    warning = _("“{name}” was cut into ranges: {ranges}. For others, cut it under “Prepare”.")
    warnings = (*task.warnings, warning.format(name=target, ranges=listed(ranges.labels)))
    return replace(task, table=task.table.with_column(replace(ranges, ordered=False)), warnings=warnings)
