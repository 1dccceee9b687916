"""A table made ready for every way of looking for exceptions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.progress import report_progress
from workbench.core.table import Column, Table
from workbench.core.words import _, listed
from workbench.models.columns import holds_0_or_1
from workbench.models.prediction.unusual.finding import cell_words
from workbench.models.prediction.unusual.measure import Measure
from workbench.models.prediction.unusual.terms import Term, category_terms, number_terms


class Survey(NamedTuple):
    """`caution` multiplies every limit. `terms` and `log_terms` are by column."""

    table: Table
    target: str | None
    measures: dict[str, Measure]
    terms: dict[str, list[Term]]
    log_terms: dict[str, list[Term]]
    caution: float
    seed: int

    @classmethod
    def of(cls, columns: Sequence[Column], target: str | None, caution: float, seed: int) -> "Survey":
        table = Table(map(_as_judged, columns))
        numbers = [column for column in table.columns if not column.has_labels]
        measures, terms = {}, {c.name: category_terms(c) for c in table.columns if c.has_labels}
        log_terms = dict(terms)
        for column in numbers:
            report_progress()
            measure = measures[column.name] = Measure.of(column, len(table) * len(numbers), caution)
            terms[column.name], log_terms[column.name] = number_terms(measure, False), number_terms(measure, True)
        return cls(table, target, measures, terms, log_terms, caution, seed)

    @property
    def even_terms(self) -> dict[str, list[Term]]:
        """With skewed columns on a log scale, so that distances mean the same everywhere."""
        return self.terms | {name: self.log_terms[name] for name, each in self.measures.items() if each.is_skewed}

    def cells_words(self, names: Sequence[str], row: int) -> str:
        cells = [
            f"{name} = {cell_words(self.table[name], row)}"
            for name in names
            if not self.table[name].take(slice(row, row + 1)).missing[0]
        ]
        return listed(cells) or _("these values")


def _as_judged(column: Column) -> Column:
    """A column of just 0 and 1 holds categories."""
    if column.kind != "number" or not holds_0_or_1(column.values):
        return column
    return Column(column.name, "category", np.nan_to_num(column.values, nan=-1).astype(np.int32), ("0", "1"))
