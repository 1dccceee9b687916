"""Formulas over a table's columns: formula columns that follow every edit, and conditions that choose rows."""

import re
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from workbench.core.cells import require_percent_signs
from workbench.core.column_functions import COLUMNS
from workbench.core.column_values import Words, is_date
from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Link, Operand, Quoted, Reference, written_name
from workbench.core.formula_limits import check_extent
from workbench.core.labels import label_kind, tidy_label
from workbench.core.numbers import marks
from workbench.core.numerals import read_numeral
from workbench.core.progress import report_progress
from workbench.core.table import DATE_TYPE, Column, Table
from workbench.core.words import _, listed

_SIDE = r"\s*(#\d+|[-−+]?[\d.]+)\s*"
_LONE_COMPARISON = re.compile(rf"(?i)(?:^|[(,;]|\b(?:and|or|not)){_SIDE}[<>!=≤≥≠]+{_SIDE}(?=$|[),;]|and|or)")


def parse_formula(table: Table, text: str) -> Formula:
    if not isinstance(text, str) or not text.strip().removeprefix("="):
        raise Refusal(_("Write a formula, such as Price * Units."))
    try:
        formula = Formula.parse(text, _names(table), _no_links, COLUMNS)
    except Refusal:
        # Among a function's arguments, the end of a bare label cannot be told.
        if re.search("[,;']", text):
            raise
        formula = Formula.parse(with_quotes(table, text), _names(table), _no_links, COLUMNS)
    _require_percent_signs(table, formula)
    return formula


def _require_percent_signs(table: Table, formula: Formula) -> None:
    """Only where a column is compared by itself: Sales * Discount > 10 is sound."""
    text = "".join(part if isinstance(part, str) else f"#{at}" for at, part in enumerate(formula.parts))
    for sides in _LONE_COMPARISON.findall(text):
        place, number = sorted(sides, key=lambda side: side[0] != "#")
        if place[0] == "#" != number[0] and isinstance(used := formula.parts[int(place[1:])], Reference):
            require_percent_signs(table.by_id[used.id], [number.replace(".", marks().decimal)])


def with_quotes(table: Table, typed: str) -> str:
    """A label or a date may be typed bare after its column's name, as in Region = north or Day > 2026-01-31.

    So may an amount in the column's unit, as in Sales > $1,200.
    """
    check_extent(typed)
    names = {written_name(column.name).casefold(): column for column in table.columns}
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    comparison = rf'"[^"]*"|(?<!\w)({either})\s*(?:[<>!=]=?|<>)\s*+([^"“()\[\]<>=]+?)(?=\s+(?:and|or)\s|\s*\)|\s*\Z)'

    def quoted(found: re.Match[str]) -> str:
        column = names.get((found[1] or "").casefold())
        before = found[0][: found.start(2) - found.start()]
        if column and column.unit and (amount := read_numeral(found[2], marks().decimal)):
            return before + amount.plain if amount.unit == column.unit != "%" else found[0]
        if (
            column is None
            or column.kind == "number"
            or re.search(rf"(?<!\w)(?:{either})(?!\w)", found[2], re.IGNORECASE)
        ):
            return found[0]
        return before + str(Quoted(found[2]))

    return re.sub(comparison, quoted, typed, flags=re.IGNORECASE)


def formula_text(table: Table, formula: Formula) -> str:
    return formula.write(_names(table)).removeprefix("=")


def computed(table: Table, formula: Formula, name: str) -> Column:
    """The formula's answer for each row. Where there is none, as for 1/0, the cell is missing."""
    answer = formula.answer(lambda operand: _value(table, operand), COLUMNS)
    made_from = {id for used in formula.references for id in table.by_id[used.id].lineage}
    column = replace(_as_column(answer, name, len(table)), made_from=tuple(sorted(made_from)))
    return column.made_by(formula, *(table.by_id[used.id] for used in formula.references))


def _as_column(answer: Any, name: str, rows: int) -> Column:
    if isinstance(answer, Words):
        codes = np.broadcast_to(answer.codes, rows).astype(np.int32)
        column = Column(name, "category", codes, answer.labels, ordered=answer.ordered).pruned()
        return column if column.ordered else replace(column, kind=label_kind(codes, len(column.labels)))
    values = np.broadcast_to(answer, rows)
    if is_date(answer):
        return Column(name, "date", values.astype(DATE_TYPE))
    return Column(name, "number", np.where(np.isfinite(values), values, np.nan) + 0.0)


def require_columns(table: Table, formula: Formula) -> None:
    """Refuses a formula whose column is gone, even if another has taken its name."""
    for reference in formula.references:
        _value(table, reference)


def rows_where(table: Table, formula: Formula) -> tuple[np.ndarray, int]:
    """The rows for which a condition holds, and the count of those for which a missing cell leaves it open."""
    test = computed(table, formula, "")
    if test.kind != "number":
        raise Refusal(_('A condition compares things, as in Sales > 100 or Region = "north".'))
    return np.flatnonzero(np.abs(test.values) > 0), int(test.missing.sum())


def recomputed(table: Table, before: Table | None = None) -> Table:
    """`table` with its formula columns up to date. Those whose inputs are as in `before` are left alone."""
    formulas = {column.id: column.formula for column in table.columns if column.formula}
    needs = {id: {reference.id for reference in formula.references} for id, formula in formulas.items()}
    try:
        order = [id for id in TopologicalSorter(needs).static_order() if id in formulas]
    except CycleError as error:
        names = listed(dict.fromkeys(f"“{table.by_id[id].name}”" for id in error.args[1]))
        raise Refusal(
            _("A formula cannot depend on itself, as it would through {names}.").format(names=names)
        ) from None
    for id in order:
        if before is None or any(table.by_id.get(used) is not before.by_id.get(used) for used in (id, *needs[id])):
            report_progress()
            table = table.with_column(_refreshed(table, table.by_id[id], formulas[id]))
    return table


def _refreshed(table: Table, column: Column, formula: Formula) -> Column:
    try:
        fresh = computed(table, formula, column.name)
    except Refusal as refusal:
        fresh = replace(Column.blank(column.name, len(table)), fault=str(refusal))
    return replace(fresh, id=column.id, role=column.role, formula=formula, unit=column.unit)


def _names(table: Table) -> dict[str, str]:
    return {column.id: column.name for column in table.columns}


def _no_links(text: str) -> Link:
    raise Refusal(_("A column’s formula cannot ask a network, as {link} does.").format(link=text))


def _value(table: Table, operand: Operand) -> Any:
    if isinstance(operand, Quoted):
        return Words.quoted(tidy_label(operand.text))
    if isinstance(operand, Link) or (column := table.by_id.get(operand.id)) is None:
        raise Refusal(_("The formula uses {name}, which is no longer in the table.").format(name=operand.text))
    if column.fault:
        raise Refusal(_("The formula uses “{name}”, which has an error.").format(name=column.name))
    return Words(column.values, column.labels, column.ordered) if column.has_labels else column.values
