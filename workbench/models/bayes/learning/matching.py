"""Reads a table as cases of a network: columns as nodes, and cells as states. What does not fit is named."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from workbench.core.cells import cell_text, retyped
from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of, listed, ngettext
from workbench.models.bayes.learning.meanings import (
    UNKNOWN,
    assumed_state,
    folded,
    overlap,
    range_in,
    single_places,
    states_of_labels,
    states_of_numbers,
)
from workbench.models.bayes.nodes import Node, state_name
from workbench.models.columns import numbers_in, quoted
from workbench.models.parts import is_part

MOST_STATES = 2**15 - 1
MOST_NAMED = 5


class Cases(NamedTuple):
    """`states[k, row]` is the state of the node numbered `nodes[k]`, or UNKNOWN."""

    nodes: tuple[int, ...]
    states: np.ndarray

    @property
    def size(self) -> int:
        return int(self.states.shape[1])

    def of(self, node: int) -> np.ndarray:
        return self.states[self.nodes.index(node)] if node in self.nodes else np.full(self.size, UNKNOWN, np.int16)

    def take(self, rows: np.ndarray) -> "Cases":
        return Cases(self.nodes, self.states.take(rows, axis=1))

    def without(self, nodes: Iterable[int]) -> "Cases":
        dropped = set(nodes)
        kept = [line for line, node in enumerate(self.nodes) if node not in dropped]
        return Cases(tuple(self.nodes[line] for line in kept), self.states[kept])


def match_columns(
    nodes: Sequence[Node], table: Table, spoken_for: Collection[str] = ()
) -> tuple[dict[int, Column], list[str]]:
    """The column of each node that has one, by its number, and warnings for the others, unless their ids are given."""
    columns: dict[int, Column] = {}
    unused = [column for column in table.columns if not is_part(column)]
    said = [node.reading.column if node.reading else "" for node in nodes]
    own = [node.name for node in nodes], [node.title for node in nodes]
    spellings: tuple[Callable[[str], str], ...] = (str, folded)
    for spelt, names in (*product(spellings, [said] * any(said)), *product(spellings, own)):
        places = single_places(map(spelt, names)) if unused else {}
        for name, at in single_places(spelt(column.name) for column in unused).items():
            if name in places:
                columns.setdefault(places[name], unused[at])
        taken = {column.id for column in columns.values()}
        unused = [column for column in unused if column.id not in taken]
    strangers = [each.name for each in unused if each.role in ("input", "target") and each.id not in spoken_for]
    ignored = [column.name for column in columns.values() if column.role == "ignored"]
    warnings = [
        template.format(names=quoted(names))
        for template, names in (
            (_("Not used, for want of a node of its own by that name: {names}."), strangers),
            (_("Not used, because the table marks it as ignored: {names}."), ignored),
        )
        if names
    ]
    return {node: columns[node] for node in sorted(columns) if columns[node].role != "ignored"}, warnings


def require_columns(nodes: Sequence[Node], columns: dict[int, Column], setting: str | None) -> None:
    if not columns:
        message = _("No column in use has the name of a node that could be observed. The nodes are {names}.")
        raise Refusal(message.format(names=quoted([node.label for node in nodes])), setting=setting)


def read_cases(nodes: Sequence[Node], columns: dict[int, Column], rows: int) -> tuple[Cases, list[str]]:
    """The cases, and a warning for each column with cells that are none of its node's states."""
    states, warnings = np.empty((len(columns), rows), np.int16), []
    for own, (place, column) in zip(states, columns.items(), strict=True):
        report_progress()
        node = nodes[place]
        require_few_states(node)
        if _write_states(node, column, own) and len(strays := np.flatnonzero((own < 0) & ~column.missing)):
            warnings.append(_stray_warning(node, column, strays))
    return Cases(tuple(columns), states), warnings


def with_options_in_force(nodes: Sequence[Node], cases: Cases, decisions: Iterable[int]) -> tuple[Cases, list[str]]:
    """Adds the decisions that have no column, where the user has said how they stood."""
    options = {at: state for at in decisions if at not in cases.nodes and (state := assumed_state(nodes[at])) >= 0}
    if not options:
        return cases, []
    lines = [np.full(cases.size, state, np.int16) for state in options.values()]
    names = listed(state_name(nodes[at], state) for at, state in options.items())
    warning = _("Every row is taken to have {options}.").format(options=names)
    return Cases((*cases.nodes, *options), np.vstack([cases.states, *lines])), [warning]


def require_few_states(node: Node) -> None:
    if len(node.states) > MOST_STATES:
        raise Refusal(_("“{node}” has more than {most} states.").format(node=node.label, most=MOST_STATES))


def row_numbers(rows: np.ndarray) -> str:
    """As in: rows 3, 8 and 9. They are given from 0, and shown from 1."""
    numbers = [str(row + 1) for row in rows[:MOST_NAMED].tolist()]
    if len(rows) > MOST_NAMED:
        numbers.append(_("{count} more").format(count=format_number(len(rows) - MOST_NAMED)))
    return ngettext("row {numbers}", "rows {numbers}", len(rows)).format(numbers=listed(numbers))


def states_in(node: Node, column: Column) -> np.ndarray:
    """The state that each cell stands for, or UNKNOWN."""
    _write_states(node, column, states := np.empty(len(column), np.int16))
    return states


def _write_states(node: Node, column: Column, states: np.ndarray) -> bool:
    """Fills in `states`, and says whether any is unknown."""
    from workbench.models.bayes.learning._kernels import recode

    if column.kind == "number" or (column.kind == "date" and node.cuts):
        states[:] = states_of_numbers(node, numbers_in(column))
        has_gaps = bool((states < 0).any())
    else:
        column = retyped(column, "category") if column.kind == "date" else column
        meanings = np.array([UNKNOWN, *states_of_labels(node, column.labels)], np.int16)
        has_gaps = bool(recode(np.ascontiguousarray(column.values, np.int32), meanings, states))
    if has_gaps and node.reading:
        states[column.missing] = assumed_state(node)
    return has_gaps


def _stray_warning(node: Node, column: Column, rows: np.ndarray) -> str:
    firsts = np.sort(rows[np.unique(column.values[rows], return_index=True)[1]])
    texts = [cell_text(column, row) for row in firsts[:MOST_NAMED].tolist()]
    message = _("“{column}” has {cells} outside the states of its node ({states}), taken as unknown: {texts}.")
    shown = quoted([*texts, *[""] * (len(firsts) - len(texts))], MOST_NAMED)
    if overlap(filter(None, map(range_in, node.states))):
        message += " " + _("The ranges in the names of those states overlap.")
    return message.format(
        column=column.name, cells=count_of("cell", len(rows)), states=listed(node.states), texts=shown
    )
