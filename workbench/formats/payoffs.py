"""Reads a payoff table: options down the first column, scenarios across, and perhaps a row of probabilities."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.cells import cell_text
from workbench.core.errors import Refusal
from workbench.core.formula import Formula
from workbench.core.labels import tidy_label
from workbench.core.numbers import marks
from workbench.core.quantities import Quantities
from workbench.core.table import Table
from workbench.core.texts import Texts
from workbench.core.words import _, listed
from workbench.formats.choices import Choices
from workbench.formats.columns import number_notes
from workbench.formats.grid import Grid
from workbench.formats.layout import find_layout, quoted
from workbench.formats.payoff_doubts import (
    adds_up_to,
    name_doubts,
    names_probabilities,
    names_weights,
    option_doubts,
    summary_columns,
)
from workbench.formats.readings import Habits, usual_habits
from workbench.formats.sources import File
from workbench.formats.tables import Loaded, interpret, load
from workbench.formats.totals import kept_total_note, names_total, sums_up, totals_note
from workbench.models.decision.payoffs import MOST_OPTIONS, Cell, Payoffs, check_size

_REMARKS = re.compile(r"(?:remark|note|comment|description)s?", re.IGNORECASE)
_FRACTION = re.compile(r"\d+ ?/ ?\d+")
# A number that its table has already read stays as it is.
_Source = str | float


def looks_like_payoffs(table: Table) -> bool:
    """Whether `table` is small enough for a decision, and has one row of probabilities."""
    if len(table.columns) < 2 or not 1 < len(table) <= MOST_OPTIONS + 1 or not table.columns[0].has_labels:
        return False
    return sum(names_probabilities(cell_text(table.columns[0], row)) for row in range(len(table))) == 1


def read_payoffs(path: Path | str, **choices: Any) -> Payoffs:
    """It takes the `choices` of `read_table`."""
    return payoffs_from(load(File.at(path), checked := Choices.of(choices)), checked)


def payoffs_from(loaded: Loaded, choices: Choices) -> Payoffs:
    if not isinstance(loaded, Grid):
        return payoffs_from_table(interpret([loaded], choices).table)
    layout = find_layout(loaded, choices, always_headed=True)
    check_size(len(layout.rows) - 1, sum(map(bool, layout.names)) - 1)
    rows: list[list[_Source]] = [[*cells] for cells in (layout.names, *map(loaded.row, layout.rows))]
    for at, numbers in loaded.stored.items():
        for cells, number in zip(rows[1:], numbers[layout.rows].tolist(), strict=True):
            cells[at] = cells[at] if math.isnan(number) or not any(cells[:at]) else number
    columns = [cells for cells in zip(*rows, strict=True) if any(cell != "" for cell in cells)]
    columns = [cells for cells in columns if not choices.for_column(str(cells[0])).skip]
    habits = Habits(choices.decimal, ".,") if choices.decimal else usual_habits(loaded.separator)
    return _payoffs(list(zip(*columns, strict=True)), habits, layout.notes)


def payoffs_from_table(table: Table) -> Payoffs:
    """The first column names the options, and the other headers are the scenarios."""
    check_size(len(table) - 1, len(table.columns) - 1)

    def source(at: int, row: int) -> _Source:
        value = table.columns[at].cell(row)
        return value if at and isinstance(value, float) and math.isfinite(value) else cell_text(table.columns[at], row)

    rows = [[source(at, row) for at in range(len(table.columns))] for row in range(len(table))]
    filled = [row for row in rows if any(cell != "" for cell in row)]
    return _payoffs([table.names, *filled], Habits(marks().decimal), table.notes)


def _payoffs(rows: Sequence[Sequence[_Source]], habits: Habits, given_notes: Sequence[str]) -> Payoffs:
    remarks = [name for name in rows[0][1:] if _REMARKS.fullmatch(str(name))]
    notes = [*given_notes, *(_("Left out the column “{name}”.").format(name=name) for name in remarks)]
    rows = [[cell for cell, name in zip(row, rows[0], strict=True) if name not in remarks] for row in rows]
    if len(rows) < 2 or len(rows[0]) < 2:
        raise Refusal(_("A payoff table needs a header that names the scenarios, and a row for each option."))
    if any(names_probabilities(str(name)) for name in rows[0][1:]):
        rows = list(zip(*rows, strict=True))
        notes.append(_("The probabilities are in a column, so the rows were read as scenarios."))
    scenarios, names = [_name(name) for name in rows[0][1:]], [_name(row[0]) for row in rows[1:]]
    _check_names(rows, scenarios, names)
    numbers = _numbers([cell for row in rows[1:] for cell in row[1:]], habits, notes).reshape(len(names), -1)
    chances = [at for at, name in enumerate(names) if names_probabilities(name)]
    if not chances and names_weights(names[-1], numbers[-1]):
        chances = [len(names) - 1]
        notes.append(_("The row “{name}” was read as the probabilities.").format(name=names[-1]))
    options = _options(names, numbers, chances, notes)
    summaries = summary_columns(scenarios, numbers[options])
    notes += [_("Left out the column “{name}”.").format(name=scenarios[at]) for at in summaries]
    kept = [at for at in range(len(scenarios)) if at not in summaries]
    notes += name_doubts(_name(rows[0][0]), scenarios, [names[at] for at in options])
    if not chances:
        notes += option_doubts([names[at] for at in options], numbers[np.ix_(options, kept)])
    elif adds_up_to(100, numbers[chances[0], kept]):
        numbers[chances[0]] /= 100

    def cells(row: int) -> tuple[Cell, ...]:
        return tuple(_cell(rows[row + 1][at + 1], numbers.item(row, at), scenarios[at], names[row]) for at in kept)

    return Payoffs(
        tuple(names[at] for at in options),
        tuple(scenarios[at] for at in kept),
        tuple(map(cells, options)),
        cells(chances[0]) if chances else (),
        notes=tuple(dict.fromkeys(notes)),
    )


def _options(names: list[str], numbers: np.ndarray, chances: list[int], notes: list[str]) -> list[int]:
    options = [at for at in range(len(names)) if at not in chances]
    if len(chances) > 1:
        raise Refusal(_("A payoff table can have only one row of probabilities."))
    if not options:
        raise Refusal(_("The payoff table has probabilities, but no options."))
    if len(options) > 2 and names_total(names[last := options[-1]]):
        if _is_total(numbers[last], numbers[options[:-1]]) or _is_total(numbers[last], numbers[:last]):
            notes.append(totals_note([[names[options.pop()]]]))
        else:
            notes.append(kept_total_note([names[last]]))
    return options


def _name(cell: _Source) -> str:
    return tidy_label(str(cell)).strip()


def _check_names(rows: Sequence[Sequence[_Source]], scenarios: list[str], options: list[str]) -> None:
    if "" in options:
        row = rows[options.index("") + 1]
        raise Refusal(
            _("The row {row} needs the name of an option in its first cell.").format(row=quoted(map(str, row)))
        )
    if "" in scenarios:
        at = scenarios.index("") + 1
        option, cell = next(((row[0], row[at]) for row in rows[1:] if row[at] != ""), (options[0], ""))
        message = _("“{text}” in the row “{option}” has no scenario above it. Name its column, or remove it.")
        raise Refusal(message.format(text=cell, option=option))


def _numbers(cells: list[_Source], habits: Habits, notes: list[str]) -> np.ndarray:
    """The whole block, with one reading of its decimal marks."""
    texts = Texts.of([cell if isinstance(cell, str) else "" for cell in cells]).trimmed()
    numbers = Quantities(texts, habits.decimal)
    if len(numbers.currencies) > 1:
        raise Refusal(
            _("The payoffs mix {units}. Give them all in one currency.").format(units=listed(numbers.currencies))
        )
    notes += number_notes(_("the payoff table"), numbers, habits)
    if numbers.measure:
        notes.append(
            _("In the payoff table, the unit “{unit}” was left out of the numbers.").format(unit=numbers.measure)
        )
    values = numbers.values().tolist()
    return np.array([value if isinstance(cell, str) else cell for cell, value in zip(cells, values, strict=True)])


def _cell(source: _Source, number: float, scenario: str, name: str) -> Cell:
    if not math.isnan(number):
        return number
    if not (text := str(source).strip()):
        return None
    try:
        if text.startswith("=") or (names_probabilities(name) and _FRACTION.fullmatch(text)):
            return Formula.parse(text)
        raise Refusal(_("“{text}” is not a number.").format(text=text))
    except Refusal as refusal:
        message = _("In the row “{option}”, under “{scenario}”: {cause}")
        raise Refusal(message.format(option=name, scenario=scenario, cause=refusal)) from refusal


def _is_total(figures: np.ndarray, above: np.ndarray) -> bool:
    filled = np.flatnonzero(~np.isnan(figures))
    return len(filled) > 0 and all(sums_up(figures[at], above[:, at]) for at in filled)
