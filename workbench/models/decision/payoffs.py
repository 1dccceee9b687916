"""A payoff table: what each option yields in each scenario."""

import graphlib
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Link, Reference, unlinked
from workbench.core.progress import report_progress
from workbench.core.table import Table
from workbench.core.words import _, listed, unique_names

MOST_OPTIONS = MOST_SCENARIOS = 1000


class Fault(Struct, frozen=True, tag="fault"):
    """Stands where a formula could not be worked out."""

    message: str


Cell = float | Formula | Fault | None


class Assumption(Struct, frozen=True):
    """A named figure, such as a cost, that several cells can use."""

    id: str
    name: str
    cell: Cell


class Payoffs(Struct, frozen=True):
    """`cells` has a row for each option. `probabilities` has a cell for each scenario, all empty if unknown.

    `notes` say what the reader of its file had to decide or leave out.
    """

    options: tuple[str, ...]
    scenarios: tuple[str, ...]
    cells: tuple[tuple[Cell, ...], ...]
    probabilities: tuple[Cell, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        force_setattr(self, "options", _checked_names(self.options, _("option")))
        force_setattr(self, "scenarios", _checked_names(self.scenarios, _("scenario")))
        rows = _in_order(self.cells.T if hasattr(self.cells, "columns") else self.cells, self.options)  # type: ignore[attr-defined]
        force_setattr(self, "cells", tuple(_row(row, self.scenarios) for row in rows))
        force_setattr(self, "probabilities", _row(self.probabilities, self.scenarios) or (None,) * len(self.scenarios))
        force_setattr(self, "assumptions", tuple(replace(one, cell=_plain(one.cell)) for one in self.assumptions))
        _checked_names([assumption.name for assumption in self.assumptions], _("assumption"))
        check_size(len(self.options), len(self.scenarios))
        widths = {len(row) for row in (*self.cells, self.probabilities)}
        if len(self.cells) != len(self.options) or widths != {len(self.scenarios)}:
            raise Refusal(_("A payoff table needs a row for each option, with a cell for each scenario."))
        self._refuse_cycles()

    @property
    def assumption_names(self) -> dict[str, str]:
        return {assumption.id: assumption.name for assumption in self.assumptions}

    def links(self) -> Iterator[Link]:
        for row in (*self.cells, self.probabilities, [assumption.cell for assumption in self.assumptions]):
            for cell in row:
                if isinstance(cell, Formula):
                    yield from cell.links

    def resolved(self, answer: Callable[[Link], float] = unlinked) -> "Payoffs":
        """This table with each formula replaced by its value, or by a Fault."""
        assumptions = {assumption.id: assumption for assumption in self.assumptions}

        @cache
        def value_of(part: Reference | Link) -> float:
            if isinstance(part, Link):
                return answer(part)
            if part.id not in assumptions:
                raise Refusal(_("The assumption “{name}” has been deleted.").format(name=part.text))
            if not isinstance(value := worked_out(assumptions[part.id].cell), float):
                lack = _("The assumption “{name}” has no value.").format(name=assumptions[part.id].name)
                raise Refusal(f"{lack} {value.message}" if isinstance(value, Fault) else lack)
            return value

        def worked_out(cell: Cell) -> Cell:
            try:
                return cell.evaluate(value_of) if isinstance(cell, Formula) else _plain(cell)
            except Refusal as refusal:
                return Fault(str(refusal))

        def worked_out_row(row: tuple[Cell, ...]) -> tuple[Cell, ...]:
            report_progress()
            return tuple(map(worked_out, row)) if Formula in map(type, row) else row

        return Payoffs(
            self.options,
            self.scenarios,
            tuple(worked_out_row(row) for row in self.cells),
            worked_out_row(self.probabilities),
            tuple(replace(assumption, cell=worked_out(assumption.cell)) for assumption in self.assumptions),
            self.notes,
        )

    def _refuse_cycles(self) -> None:
        uses = {
            assumption.id: [part.id for part in assumption.cell.references]
            for assumption in self.assumptions
            if isinstance(assumption.cell, Formula)
        }
        try:
            graphlib.TopologicalSorter(uses).prepare()
        except graphlib.CycleError as error:
            names = listed(self.assumption_names[id] for id in error.args[1][1:])
            raise Refusal(_("That would make a circle: {names} would depend on itself.").format(names=names)) from error


def check_size(options: int, scenarios: int) -> None:
    if options > MOST_OPTIONS or scenarios > MOST_SCENARIOS:
        message = _("A payoff table can have at most {options} options and {scenarios} scenarios.")
        raise Refusal(message.format(options=MOST_OPTIONS, scenarios=MOST_SCENARIOS))


def _plain(cell: Cell) -> Cell:
    if cell is None or isinstance(cell, Formula | Fault):
        return cell
    try:
        return None if math.isnan(cell) else float(cell)
    except TypeError:
        message = _("{cell!r} is not a number. A formula is entered through a project, with set_payoff.")
        raise Refusal(message.format(cell=cell)) from None


def _row(cells: Any, scenarios: tuple[str, ...]) -> tuple[Cell, ...]:
    report_progress()
    return tuple(map(_plain, _in_order(cells, scenarios)))


def _in_order(values: Any, names: tuple[str, ...]) -> Iterable[Any]:
    """Values that carry names, as in a dict or a pandas Series, are matched by them and never by position."""
    if not isinstance(values, Iterable):
        raise Refusal(_("A payoff table needs a row for each option, with a cell for each scenario."))
    if not hasattr(values, "keys"):
        return values
    labelled: Any = values
    keys = list(labelled.keys())
    if sorted(map(str, keys)) == sorted(names):
        keys.sort(key=lambda key: names.index(str(key)))
    elif keys != list(range(len(keys))):
        raise Refusal(
            _("The labels {given} are not {names}.").format(given=listed(map(str, keys)), names=listed(names))
        )
    return [labelled[key] for key in keys]


def _checked_names(names: Sequence[str], what: str) -> tuple[str, ...]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise Refusal(_("Give a list with a name for each {what}.").format(what=what))
    names, seen = [str(name) for name in names], set()
    for name in names:
        if not name.strip():
            raise Refusal(_("Every {what} needs a name.").format(what=what))
        if name in seen:
            raise Refusal(_("More than one {what} is called “{name}”.").format(what=what, name=name))
        seen.add(name)
    return tuple(names)


def payoff_table(payoffs: Payoffs) -> Table:
    rows = list(zip(payoffs.options, payoffs.cells, strict=True))
    rows += [("probability", payoffs.probabilities)] * any(cell is not None for cell in payoffs.probabilities)
    *scenarios, corner = unique_names([*payoffs.scenarios, "option"])
    figures = ([cell if isinstance(cell, float) else None for cell in cells] for _name, cells in rows)
    columns = dict(zip(scenarios, zip(*figures, strict=True), strict=True))
    return Table({corner: [name for name, _cells in rows]} | columns, payoffs.notes)
