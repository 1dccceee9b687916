"""Fills missing cells."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from workbench.core.cells import filled_with, require_percent_signs
from workbench.core.errors import Refusal
from workbench.core.making import Filled
from workbench.core.method import method
from workbench.core.progress import report_progress
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Column, Kind
from workbench.core.words import _, count_of
from workbench.models.columns import ANY_KIND, category_counts, columns_meant, known_numbers, quoted
from workbench.models.parts import training_rows
from workbench.models.preparation.steps import Data, naming, prepared, swapped

How = Literal["median", "mean", "previous", "value"]
_TITLES = {
    "median": _("Median, or commonest"),
    "mean": _("Average, or commonest"),
    "previous": _("The cell above"),
    "value": _("A value that I give"),
}


@method("fill-missing", _("Fill missing cells"), _("What should stand in the gaps?"), purpose="step")
def fill_missing(
    table: Data,
    *,
    columns: Annotated[
        Sequence[str] | None,
        Setting(_("Columns"), _("The columns to fill."), unset=_("All that suit"), columns=ANY_KIND),
    ] = None,
    using: Annotated[How, Setting(_("With"), _("What to put in the gaps."), titles=_TITLES)] = "median",
    value: Annotated[str, Setting(_("Value"), _("As you would type it in a cell."), when=("using", ("value",)))] = "",
) -> Result:
    """Fills missing cells with a typical value of the training rows, the cell above, or a given value.

    When: when dropping the rows with gaps would lose too many.

    Reading: the verdict counts the filled cells. They make a column look steadier than it is.

    Source: a standard operation on tables.
    """
    if using == "value" and not value.strip():
        raise Refusal(_("Give the value to fill with."), setting="value")
    kinds: tuple[Kind, ...] = ANY_KIND if using == "previous" else ("number", "category")
    learned, changes, count = training_rows(table), {}, 0
    for column in columns_meant(table, columns, *kinds):
        report_progress()
        if len(gaps := np.flatnonzero(column.missing)):
            filled = _filled(column, gaps, column.take(learned), using, value)
            if using != "previous" and not filled.missing[gaps[0]]:
                cell = filled.values[gaps[0]]
                filled = filled.made_by(
                    Filled(filled.labels[cell] if filled.has_labels else cell.astype(float).item()), column
                )
            changes[column.id], count = [filled], count + len(gaps) - int(filled.missing.sum())
    unfilled = [column.name for (column,) in changes.values() if column.missing.any()]
    skipped = [c.name for c in table.columns if not columns and c.id not in changes and c.missing.any()]
    warnings = {
        _("Some cells of {names} stay missing, since there was nothing to fill them from."): unfilled,
        _("The gaps in {names} stay. To fill them too, choose those columns."): skipped,
    }
    verdict = _("Filled {cells} in {names}.") if changes else _("There was nothing to fill.")
    verdict = verdict.format(cells=count_of("cell", count), names=quoted([c.name for (c,) in changes.values()]))
    return prepared(swapped(table, changes), verdict, naming(warnings))


def _filled(column: Column, gaps: np.ndarray, learned: Column, using: How, value: str) -> Column:
    if using == "value":
        require_percent_signs(column, [value])
        return filled_with(column, gaps, value)
    if using == "previous":
        return column.take(np.maximum.accumulate(np.where(column.missing, 0, np.arange(len(column)))))
    known = known_numbers(learned) if column.kind == "number" else learned.values[~learned.missing]
    if len(known) == 0:
        return column
    column = replace(column, is_filled=True)
    if column.has_labels:
        return column.with_value(gaps, category_counts(learned).argmax())
    typical = (np.median if using == "median" else np.mean)(known.astype(float))
    if column.kind == "date":
        return column.with_value(gaps, np.datetime64(int(typical), "ms").astype("datetime64[D]"))
    return column.with_value(gaps, typical)
