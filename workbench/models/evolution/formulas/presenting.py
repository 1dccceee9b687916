"""The result of a method that finds a formula: the verdict, the formula, and the ways to use it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any

from workbench.core.blocks import Block, Listing, Text, Value
from workbench.core.column_formulas import computed, formula_text, parse_formula
from workbench.core.errors import Refusal
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.stepping import Timeline
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.calculation.figure import figure_names
from workbench.models.calculation.typing import calculation_of, written_table
from workbench.models.columns import quoted
from workbench.models.encoding import NumberCode
from workbench.models.evaluation import Evaluation, Task
from workbench.models.evolution.formulas.model import FormulaModel
from workbench.models.evolution.formulas.variables import Material, Variable
from workbench.models.showing import answer_new_rows

LONGEST_LARGE = 60

Number = Annotated[
    str, Setting(_("Predict"), _("The column of numbers to explain."), columns=("number",), role="target")
]


def require_numbers(task: Task) -> None:
    if task.classes:
        raise Refusal(_("It predicts numbers, and “{name}” holds classes.").format(name=task.target.name))


def formula_block(target: str, mathematics: str, title: str) -> Text:
    text = f"{target} = {mathematics}"
    return Text("formula", title, text, is_large=len(text) <= LONGEST_LARGE)


def formula_result(
    table: Table,
    task: Task,
    material: Material,
    model: FormulaModel,
    evaluation: Evaluation,
    shown: Sequence[Block],
    new_rows: Table | None,
    timeline: Timeline[Any],
    left_out: str,
) -> Result:
    """`shown` is the formula and two charts, which stay on top for the player, and then the method's other blocks."""
    used = tuple(dict.fromkeys(variable.code.name for variable in model.variables))
    heading = _("Predicted {target}").format(target=model.target)
    answers, doubts = answer_new_rows(model, new_rows, "prediction", heading)
    warnings = [*evaluation.warnings, *material.notes, *material.encoding.notes(task.training), *doubts]
    if dates := [each.name for each in model.inputs if each.kind == "date" and each.name in used]:
        warnings.append(_("In the formula, {names} counts in years, such as 2024.5.").format(names=quoted(dates)))
    try:
        offers = list(_offers(table, model)) if used else []
    except Refusal as refusal:
        offers = []
        warnings.append(_("The formula cannot become a column or a calculation. {cause}").format(cause=refusal))
    blocks = (
        *shown[:3],
        *evaluation.values,
        Value("inputs_used", _("Columns in the formula"), used, prominence="data"),
        *answers,
        *shown[3:],
        *evaluation.answers,
        *evaluation.inputs,
        *offers,
    )
    verdict = f"{_verdict(model, evaluation, used)} {left_out}".strip()
    return Result(verdict, blocks, tuple(warnings), len(task.training), model, timeline)


def _verdict(model: FormulaModel, evaluation: Evaluation, used: Sequence[str]) -> str:
    if evaluation.score and not evaluation.score.beats_guessing:
        message = _("No formula to rely on: on unseen rows, none predicts {target} better than guessing its average.")
        return message.format(target=model.target)
    if not used:
        return _("The formula is only the average of {target}, which is no better than guessing.").format(
            target=model.target
        )
    if len(model.mathematics) <= LONGEST_LARGE:
        found = _("The formula found is {target} = {formula}.").format(target=model.target, formula=model.mathematics)
    else:
        found = _("The formula works {target} out from {names}.").format(target=model.target, names=quoted(used, 5))
    return f"{found} {evaluation.score.sentence(model.target) if evaluation.score else evaluation.verdict}"


def _offers(table: Table, model: FormulaModel) -> Iterator[Block]:
    formula = parse_formula(table, model.arithmetic.format(*(variable.in_table for variable in model.variables)))
    name = _("{target} by formula").format(target=model.target)
    column = replace(computed(table, formula, "formula"), formula=formula)
    yield Text(
        "column_formula", _("To type in a formula column"), formula_text(table, formula), "working", is_code=True
    )
    yield Listing("column", _("The formula"), Table([column]), {"formula": name}, prominence="data", offer="columns")
    target, *names = figure_names([model.target, *(variable.name for variable in model.variables)])
    rows = [{"name": name, **_figure(variable)} for name, variable in zip(names, model.variables, strict=True)]
    rows.append({"name": target, "value": "=" + model.arithmetic.format(*(f"[{name}]" for name in names))})
    figures = written_table(calculation_of(rows))
    yield Listing("calculation", name, figures, prominence="data", offer="calculation")


def _figure(variable: Variable) -> dict[str, Any]:
    """It starts at a typical value, and ranges over what was learned from."""
    if not isinstance(code := variable.code, NumberCode):
        return {"value": float(variable.level == 0), "low": 0.0, "high": 1.0, "whole": "yes"}
    short = float(f"{code.mean:.4g}")
    return {"value": short if code.low < short < code.high else code.mean, "low": code.low, "high": code.high}
