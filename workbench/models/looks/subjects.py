"""Which columns a chart shows, when some of them are left on Automatic."""

from collections.abc import Mapping

from workbench.core.table import Column, Kind, Table
from workbench.models.columns import INPUT_KINDS
from workbench.models.looks.axes import chosen_or_first

# By chart and setting, the kinds that will do, best first.
SUBJECTS: dict[str, dict[str, tuple[Kind, ...]]] = {
    "bar": {"by": ("category", "text", "number", "date")},
    "box": {"column": ("number",)},
    "fit-distribution": {"column": ("number",)},
    "histogram": {"column": ("number", "date")},
    "line": {"x": ("date", "number"), "y": ("number",)},
    "scatter": {"x": INPUT_KINDS, "y": INPUT_KINDS},
}


def subjects(table: Table, chart: str, names: Mapping[str, str | None]) -> list[Column]:
    """A column for each of the chart's `SUBJECTS`: the one in `names`, or else the first that is not yet taken."""
    found = {setting: table[name] for setting in SUBJECTS[chart] if (name := names.get(setting))}
    for setting, kinds in SUBJECTS[chart].items():
        found[setting] = chosen_or_first(table, names.get(setting), setting, *kinds, but=list(found.values()))
    return [found[setting] for setting in SUBJECTS[chart]]
