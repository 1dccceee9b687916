"""Works a calculation out at its likely values."""

import math
from dataclasses import replace
from typing import Annotated

import numpy as np

from workbench.core.blocks import EXACT, Block, Listing, Style, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Column, Table
from workbench.core.words import _, listed, unique_names
from workbench.models.calculation.figure import DIGITS, Figure
from workbench.models.calculation.sheet import Calculation
from workbench.models.calculation.typing import starting_calculation, written_table
from workbench.models.calculation.working import in_figure
from workbench.models.columns import quoted
from workbench.models.decision.record import choice_value


@method(
    "calculate", _("Calculation"), _("What do the figures come to?"), purpose="analysis", starter=starting_calculation
)
def calculate(calculation: Annotated[Calculation, Setting(_("Calculation"), _("Inputs and formulas."))]) -> Result:
    """Works out every formula with each input at its likely value. A fault stops only the figures that rest on it.

    When: you can write the result as a formula of a few figures, and want to ask what-if, risk or goal seek of it.

    Reading: each value holds only with every input at its likely value. The average over the uncertainties can differ:
    the risk analysis gives it.

    Source: Clemen and Reilly, Making Hard Decisions with DecisionTools (2014).
    """
    if not calculation.figures:
        raise Refusal(_("Name a figure, and give it a value or a formula."))
    course, faults = calculation.likely_course()
    values = {id: own[-1] for id, own in course.items() if math.isfinite(own[-1])}
    causes = {id: fault.cause for id, fault in faults.items()}
    for figure in (figure for figure in calculation.figures if figure.id not in values | causes):
        causes[figure.id] = _lack(calculation, figure, values)
    names, ids = list(calculation.names.values()), calculation.names
    figures = {
        "name": names,
        "value": [values.get(id) for id in ids],
        "unit": ["" if f.is_share else f.unit for f in calculation.figures],
    }
    table = Table(figures | {"fault": [causes.get(id, "") for id in ids]})
    headings = {"name": _("Name"), "value": _("Value"), "unit": _("Unit"), "fault": _("Fault")}
    shown = Table(column for column in table.columns if column.name == "value" or not column.missing.all())
    written = written_table(calculation)
    blocks: list[Block] = [Listing("figures", _("Figures"), shown, headings, {"value": Style(digits=DIGITS)})]
    if any(figure.is_share for figure in calculation.figures):
        # A column has one style, so people get the values as text and programs keep the numbers.
        texts = [f.written(values[f.id], with_unit=False) if f.id in values else None for f in calculation.figures]
        worded = shown.with_column(replace(Column.of("value", texts), id=shown["value"].id))
        numbers = Listing("figures", _("Figures as numbers"), shown, headings, prominence="data")
        blocks = [Listing("written_figures", _("Figures"), worded, headings), numbers]
    if calculation.periods > 1:
        blocks.append(_periods(calculation, course))
    if outputs := calculation.outputs:
        blocks.append(Value("result", outputs[-1].name, values.get(outputs[-1].id), prominence="data"))
    chosen = (f for f in calculation.figures if f.role == "choice" and f.id in values)
    at = _("{input} at {value}")
    blocks.append(choice_value(listed(at.format(input=f.name, value=f.written(values[f.id])) for f in chosen)))
    exact = dict.fromkeys(written.names, EXACT)
    blocks.append(
        Listing("calculation", _("The calculation"), written, styles=exact, prominence="working", offer="table")
    )
    own_faults = (id for id in causes if id in faults or id in course)
    warnings = tuple(in_figure(calculation.names[id], causes[id]) for id in own_faults)
    return Result(_verdict(calculation, values, causes), tuple(blocks), warnings)


def _lack(calculation: Calculation, figure: Figure, values: dict[str, float]) -> str:
    used = (calculation.names.get(part.id) for part in calculation.uses[figure.id] if part.id not in values)
    if waiting := [name for name in dict.fromkeys(used) if name and name != figure.name]:
        return _("It waits for {names}.").format(names=quoted(waiting))
    return _("It has no finite answer, as with a division by zero, or flows that never pay back.")


def _periods(calculation: Calculation, course: dict[str, list[float]]) -> Listing:
    outputs = [output for output in calculation.outputs if output.id in course]
    names = unique_names([*(output.name for output in outputs), "period"])
    columns = {
        output.name: np.where(np.isfinite(own := np.array(course[output.id])), own, np.nan) for output in outputs
    }
    styles = {output.name: Style(output.unit, output.percent, DIGITS) for output in outputs}
    table = Table({names[-1]: range(1, calculation.periods + 1)} | columns)
    return Listing("periods", _("Period by period"), table, {names[-1]: _("Period")}, styles, offer="table")


def _verdict(calculation: Calculation, values: dict[str, float], causes: dict[str, str]) -> str:
    if not calculation.outputs:
        return _("There are only inputs so far. Add a figure with a formula, such as =Price * Volume.")
    last = calculation.outputs[-1]
    if last.id not in values:
        return _("{name} cannot be worked out. {cause}").format(name=last.name, cause=causes[last.id])
    text = (
        _("{name} comes to {value}") if calculation.periods == 1 else _("{name} comes to {value} after {count} periods")
    )
    if any(figure.is_uncertain for figure in calculation.figures):
        text += _(", if every uncertain input is at its likely value")
    value = calculation.by_id[last.id].written(values[last.id])
    return text.format(name=last.name, value=value, count=format_number(calculation.periods)) + "."
