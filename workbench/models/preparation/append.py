"""Puts another table's rows under this one's."""

from typing import Annotated

import numpy as np

from workbench.core.method import method
from workbench.core.progress import report_progress
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of
from workbench.models.parts import marked_as_test, unmarked, with_parts
from workbench.models.preparation.stacking import kinds_clash, stacked, units_clash
from workbench.models.preparation.steps import Data, as_added, check_size, naming, prepared


@method("append", _("Append another table"), _("How do two tables become one list?"), purpose="step")
def append(
    table: Data,
    *,
    other: Annotated[Table, Setting(_("Other table"), _("The rows to add. Columns are matched by name."))],
) -> Result:
    """Adds the other table's rows below. Columns are matched by name, whatever its letter case.

    When: to put this month's rows below last month's.

    Reading: a column that only one table has is missing in the other's rows.

    Source: a standard operation on tables.
    """
    spare = {column.name: column for column in unmarked(other).columns}
    folded = {name.casefold(): name for name in spare if name not in table.names}
    check_size(len(table) + len(other), len({name.casefold() for name in (*table.names, *other.names)}))
    columns, lone, mixed, unlike, unordered = [], [], [], [], []
    for top in unmarked(table).columns:
        report_progress()
        name = top.name if top.name in spare else folded.get(top.name.casefold(), "")
        if (bottom := spare.pop(name, None)) is None:
            bottom = Column.blank("", len(other), top.kind)
            lone.append(top.name)
        columns.append(stacked(top, bottom))
        mixed += [top.name] * kinds_clash(top, bottom)
        unlike += [top.name] * units_clash(top, bottom)
        unordered += [top.name] * (top.ordered and not columns[-1].ordered)
    if spare:
        rows = np.r_[np.full(len(table), -1), : len(other)]
        columns += [as_added(column, table).take_or_gap(rows) for column in spare.values()]
    warnings = {
        _("Only one of the tables has {names}, so the other’s cells are missing."): [*lone, *spare],
        _("The tables differ in the kind of {names}, which became labels."): mixed,
        _("The tables differ in the unit of {names}. The numbers were taken as they stand."): unlike,
        _("The other table has new labels for {names}, so their order is lost."): unordered,
    }
    verdict = _("Added {added}, making {all}.")
    counts = {"added": count_of("row", len(other)), "all": count_of("row", len(table) + len(other))}
    return prepared(with_parts(columns, _test_rows(table, other)), verdict.format(**counts), naming(warnings))


def _test_rows(*tables: Table) -> np.ndarray | None:
    """Rows that come without a marking are for training."""
    marks = [marked_as_test(table) for table in tables]
    if all(mark is None for mark in marks):
        return None
    return np.concatenate([np.zeros(len(t), bool) if m is None else m for t, m in zip(tables, marks, strict=True)])
