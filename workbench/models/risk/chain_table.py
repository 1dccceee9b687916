"""Reads a Markov chain from a typed table: a row for each state, and a column for each state that it can move to."""

from dataclasses import dataclass

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import quoted
from workbench.models.decision.typed_grid import TypedGrid, table_to_type_over
from workbench.models.decision.vocabulary import key_of, meaning

MOST_STATES = 500
# Thirds typed as 0.33 are this far from adding up.
ROUNDING = 0.0101
_START = "start|starting|starting share|starting shares|start share|initial|initial share|initial shares|now|today"
_VALUE = "value|values|reward|payoff|profit|revenue|margin|cost"
_EXTRAS = dict.fromkeys([*_START.split("|"), "share", "shares", "count", "customers"], "start")
_EXTRAS |= dict.fromkeys(_VALUE.split("|"), "value") | dict.fromkeys(("total", "sum"), "total")


@dataclass(frozen=True)
class Chain:
    """`moves` has the chance of going from each row's state to each column's. `start` is shares, or else counts."""

    states: tuple[str, ...]
    moves: np.ndarray
    start: np.ndarray | None
    values: np.ndarray | None
    are_costs: bool
    notes: tuple[str, ...]


def brand_switching() -> Table:
    ours, rival, neither = _("Ours"), _("Rival"), _("Neither")
    return table_to_type_over(
        {
            _("From"): [ours, rival, neither],
            ours: [0.8, 0.15, 0.1],
            rival: [0.15, 0.8, 0.3],
            neither: [0.05, 0.05, 0.6],
            "Start": [100, 500, 400],
            "Value": [40, 0, 0],
        }
    )


def read_chain(table: Table, are_counts: bool) -> Chain:
    """A start and a value for each state can be given in columns, or in rows."""
    if len(table.columns) > MOST_STATES + 4 or len(table) > 10 * MOST_STATES:
        raise Refusal(_("A chain has a row and a column for each state, and at most {most}.").format(most=MOST_STATES))
    grid = TypedGrid.of(_with_names(table))
    names, headings = grid.row_names(range(len(grid))), {key_of(name): at for at, name in enumerate(grid.names) if at}
    rows = [at for at, name in enumerate(names) if key_of(name) in headings and meaning(name, _EXTRAS) != "total"]
    columns = [headings[key_of(names[at])] for at in rows]
    extras = {}
    for at in sorted(set(range(len(grid))) - set(rows)):
        kind = _extra(names[at], _("The state “{name}” has a row, but no column of that name."))
        extras[kind] = grid.block([at], columns, blank=0)[0]
    for at in sorted(set(range(1, len(grid.names))) - set(columns)):
        kind = _extra(grid.names[at], _("The state “{name}” has a column, but no row of that name."))
        extras[kind] = grid.block(rows, [at], blank=0)[:, 0]
    states = tuple(names[at] for at in rows)
    if len(set(columns)) < max(2, len(columns)):
        raise Refusal(_("A chain needs at least two states, each with one row and one column of the same name."))
    moves, notes = _chances(grid.block(rows, columns, blank=0), states, are_counts)
    if (start := extras.get("start")) is not None and (start.min() < 0 or start.sum() == 0):
        raise Refusal(_("The start needs a share or a count for some state, and none below 0."))
    are_costs = "cost" in {*map(key_of, names)} ^ headings.keys()
    return Chain(states, moves, start, extras.get("value"), are_costs, (*grid.notes, *notes))


def _with_names(table: Table) -> Table:
    """With the column that names the states first. A bare square of figures has them in its headings alone."""
    headings = set(map(key_of, table.names))
    if naming := next((c for c in table.columns if headings & {key_of(n) for n in c.labels if n[:1].isalpha()}), None):
        return Table(sorted(table.columns, key=lambda column: column is not naming))
    is_bare = len(table) == len(table.columns) and all(column.kind == "number" for column in table.columns)
    return Table([Column.of("", table.names), *table.columns]) if is_bare and "" not in table.names else table


def _extra(name: str, complaint: str) -> str:
    if kind := meaning(name, _EXTRAS):
        return kind
    raise Refusal(complaint.format(name=name) + " " + _("Beside the states there can be only “Start” and “Value”."))


def _chances(figures: np.ndarray, states: tuple[str, ...], are_counts: bool) -> tuple[np.ndarray, list[str]]:
    sums = figures.sum(axis=1)
    for row, column in np.argwhere(figures < 0)[:1]:
        message = _("The chance of moving from “{one}” to “{other}” is below 0.")
        raise Refusal(message.format(one=states[row], other=states[column]))
    if not sums.all():
        message = _("The row “{name}” is empty. If nothing ever leaves it, put 1 in its own column.")
        raise Refusal(message.format(name=states[sums.argmin()]))
    if are_counts:
        return figures / sums[:, None], []
    whole = 100 if np.median(sums) > 10 else 1
    misses = np.abs(sums / whole - 1)
    if misses.max() > ROUNDING:
        message = _("The chances of moving from “{name}” add up to {sum}, not {whole}.")
        if np.abs(figures.sum(axis=0) / whole - 1).max() <= ROUNDING:
            message += " " + _("The columns do add up: swap them with the rows, so that each row is a move's start.")
        elif not (figures % 1).any():
            message += " " + _("If the figures count moves, set “The figures are counts”.")
        raise Refusal(
            message.format(name=states[misses.argmax()], sum=format_number(sums[misses.argmax()]), whole=whole)
        )
    rounded = [states[at] for at in np.flatnonzero(misses > 1e-9)]
    note = _("The chances from {names} do not quite add up, so they were scaled to do so.").format(
        names=quoted(rounded)
    )
    return figures / sums[:, None], [note] * bool(rounded)
