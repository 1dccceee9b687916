"""Puts numbers on a common scale."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from workbench.core.making import Scaled
from workbench.core.method import method
from workbench.core.progress import report_progress
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.words import _, count_of
from workbench.models.columns import columns_meant, known_numbers, quoted
from workbench.models.parts import training_rows
from workbench.models.preparation.steps import Data, prepared, swapped

How = Literal["standard", "range", "robust"]
_TITLES = {
    "standard": _("Average 0, deviation 1"),
    "range": _("From 0 to 1"),
    "robust": _("Median 0, quartiles 1 apart"),
}
_NAMES = {"standard": _("{name} (z)"), "range": _("{name} (0–1)"), "robust": _("{name} (robust z)")}


@method("scale", _("Scale numbers"), _("How can columns in different units be compared?"), purpose="step")
def scale(
    table: Data,
    *,
    columns: Annotated[
        Sequence[str] | None,
        Setting(_("Columns"), _("The columns to scale."), unset=_("All numeric inputs"), columns=("number",)),
    ] = None,
    how: Annotated[
        How, Setting(_("To"), _("The scale, as measured on the training rows."), titles=_TITLES)
    ] = "standard",
) -> Result:
    """Shifts and stretches numbers. The columns get new names, so that unscaled rows cannot be taken for them.

    When: to compare columns in different units. The methods here scale by themselves.

    Reading: each new column's name says how it was scaled.

    Source: a standard operation on tables.
    """
    learned, changes, flat = training_rows(table), {}, []
    for column in columns_meant(table, columns, "number"):
        report_progress()
        centre, spread = _measures(known_numbers(column.take(learned)), how)
        flat += [column.name] * (spread == 0)
        with np.errstate(over="ignore"):
            values = (column.values - centre) / (spread or 1)
        scaled = replace(column, name=_NAMES[how].format(name=column.name), values=values, unit="")
        changes[column.id] = [scaled.made_by(Scaled(float(centre), float(spread or 1)), column)]
    warning = _("{names} could only be shifted, for lack of spread.").format(names=quoted(flat))
    verdict = _("Scaled {columns}.").format(columns=count_of("column", len(changes)))
    return prepared(swapped(table, changes), verdict, [warning] * bool(flat))


def _measures(known: np.ndarray, how: How) -> tuple[float, float]:
    if len(known) == 0:
        return 0, 0
    if (low := float(known.min())) == (high := float(known.max())):
        return low, 0
    if how == "standard":
        return float(known.mean()), float(known.std())
    if how == "range":
        return low, high - low
    low, middle, high = np.quantile(known, (0.25, 0.5, 0.75)).tolist()
    return middle, high - low
