"""What a plan's table means: a column for each amount to decide, and a row for the aim and for each limit."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.table import Table
from workbench.core.words import _, unique_names
from workbench.models.columns import quoted
from workbench.models.decision.typed_grid import BLANKS, TypedGrid, table_to_type_over
from workbench.models.decision.vocabulary import (
    AMOUNT_ROWS,
    AMOUNTS,
    BOUNDS,
    ENDLESS,
    HEADINGS,
    RELATIONS,
    SENSES,
    TICKS,
    meaning,
)

MOST_CELLS, MOST_ROWS = 4_000_000, 3000


@dataclass(frozen=True)
class Programme:
    """`sign` is 1 if the aim is to be least, and −1 if most. `uses` has a row for each limit."""

    variables: tuple[str, ...]
    aim: str
    sign: float
    rates: np.ndarray
    constraints: tuple[str, ...]
    uses: np.ndarray
    relations: np.ndarray
    limits: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    is_whole: np.ndarray
    is_binary: np.ndarray
    rows: np.ndarray
    notes: tuple[str, ...]

    @cached_property
    def scales(self) -> np.ndarray:
        """Of the limits."""
        return _scales_of(self.uses)

    @cached_property
    def aim_scale(self) -> float:
        """What turns the solver's least cost into the aim."""
        return self.sign * float(_scales_of(self.rates))

    @property
    def floors(self) -> np.ndarray:
        return np.where(self.relations == "at_most", -np.inf, self.limits)

    @property
    def ceilings(self) -> np.ndarray:
        return np.where(self.relations == "at_least", np.inf, self.limits)


def _scales_of(figures: np.ndarray) -> np.ndarray:
    """For each row, a power of two that brings tiny or huge figures to a usual size.

    Others stay as they are: scaling a million down would hide a difference of one in the solver's tolerance.
    """
    sizes = np.abs(figures)
    largest = np.where(sizes.any(axis=-1), sizes.max(axis=-1), 1)
    smallest = np.where(sizes > 0, sizes, largest[..., None]).min(axis=-1).clip(largest * 1e-18)
    middle = np.round((np.log2(largest) + np.log2(smallest)) / 2).clip(-200)
    return np.asarray(2.0 ** (middle - middle.clip(0, 24)))


def starting_plan() -> Table:
    return table_to_type_over(
        {
            _("Row"): [_("Profit"), _("Wood"), _("Labour"), _("Demand")],
            _("Chairs"): ["30", "2", "3", "0"],
            _("Tables"): ["50", "4", "2", "1"],
            "Relation": ["max", "<=", "<=", "<="],
            "Limit": ["–", "100", "90", "22"],
        }
    )


def read_programme(table: Table, amounts: str = "") -> Programme:
    """`amounts` is "whole" or "binary" to make all of them so."""
    if len(table) * len(table.columns) > MOST_CELLS or len(table) > MOST_ROWS:
        raise Refusal(_("A plan can have at most 3,000 rows and 4 million cells."))
    grid = TypedGrid.of(table)
    relation, limit = _relation_and_limit(grid)
    if not np.isnan(grid.figures[:, 0]).all() and all(grid.words[np.isnan(grid.figures[:, 0]), 0] == ""):
        message = _("The first column of a plan names its rows, but “{name}” holds figures. Put the names first.")
        raise Refusal(message.format(name=grid.names[0]))
    others = [at for at in range(1, len(grid.names)) if at not in (relation, limit)]
    empty = set(filter(grid.is_empty, others))
    variables = [at for at in others if at not in empty]
    if not variables:
        raise Refusal(_("A plan needs a column of figures for each amount to decide, such as chairs and tables."))
    notes = [*grid.notes]
    notes += [_("Left out the empty column “{name}”.").format(name=grid.names[at]) for at in sorted(empty)]
    roles = [_role(grid, row, relation, limit) for row in range(len(grid))]
    aim = _aim_row(grid, roles, limit, notes)
    if unrated := [grid.names[at] for at in variables if not grid.text(aim, at)]:
        notes.append(_("The aim has no figure for {names}, which counts as 0.").format(names=quoted(unrated)))
    rows = [row for row, role in enumerate(roles) if role in RELATIONS.values()]
    if strict := [grid.text(row, 0) for row in rows if grid.text(row, relation) in ("<", ">")]:
        notes.append(
            _("In {rows}, the limit itself is allowed: < counts as ≤, and > as ≥.").format(rows=quoted(strict))
        )
    marking = {row: role for row, role in enumerate(roles) if role == "amounts" or role in AMOUNTS.values()}
    kinds = [{amounts, *(_kind(grid, row, at, role) for row, role in marking.items())} for at in variables]
    is_whole, is_binary, is_free = (np.array([kind in own for own in kinds]) for kind in ("whole", "binary", "free"))
    for row in marking:
        if not any(grid.text(row, column) for column in variables):
            note = _("The row “{name}” marks no amount, so it was not used. Mark each that it is meant for.")
            notes.append(note.format(name=grid.text(row, 0)))
    lower = _bound(grid, roles, variables, "lower", np.where(is_free, -np.inf, 0))
    upper = _bound(grid, roles, variables, "upper", np.full(len(variables), np.inf))
    return Programme(
        tuple(grid.names[at] for at in variables),
        _("result") if meaning(name := grid.text(aim, 0), SENSES) or not name else name,
        1.0 if roles[aim] == "min" else -1.0,
        grid.block([aim], variables, 0)[0],
        tuple(unique_names(grid.text(row, 0) or _("Row {row}").format(row=grid.rows[row] + 1) for row in rows)),
        grid.block(rows, variables, 0),
        np.array([roles[row] for row in rows], str),
        grid.block(rows, [limit])[:, 0],
        np.where(is_binary, np.maximum(lower, 0), lower),
        np.where(is_binary, np.minimum(upper, 1), upper),
        is_whole | is_binary,
        is_binary,
        grid.rows[rows],
        tuple(notes),
    )


def _relation_and_limit(grid: TypedGrid) -> tuple[int, int]:
    """The relations are known by what they hold. The limits are known by name, or else stand next to them."""
    columns = range(1, len(grid.names))
    is_wordy = np.isnan(grid.figures).any(axis=0)
    words = (Counter(grid.words[:, at].tolist() if is_wordy[at] else ()) for at in columns)
    counts = [sum(n for word, n in own.items() if meaning(word, RELATIONS) or meaning(word, SENSES)) for own in words]
    if not any(counts):
        raise Refusal(
            _(
                "A plan needs a column “relation”, with max or min in the row of the aim and <=, >= or = in the "
                "others, and then a column “limit”."
            )
        )
    relation = columns[int(np.argmax(counts))]
    named = [at for at in columns if at != relation and meaning(grid.names[at], HEADINGS) == "limit"]
    if relation + 1 in named or (not named and relation + 1 in columns):
        return relation, relation + 1
    if not named:
        raise Refusal(_("A plan needs a column “limit” after “{relation}”.").format(relation=grid.names[relation]))
    return relation, named[-1]


def _role(grid: TypedGrid, row: int, relation: int, limit: int) -> str:
    name, said, has_limit = grid.text(row, 0), grid.text(row, relation), grid.text(row, limit) not in BLANKS
    if sense := meaning(said, SENSES):
        return sense
    if has_limit and meaning(said, RELATIONS):
        return meaning(said, RELATIONS)
    if not has_limit:
        if meaning(said, RELATIONS) and not meaning(name, BOUNDS):
            raise grid.refusal(row, limit, _("The cell is empty. Give it a figure."))
        for text in (said, name) if meaning(said, RELATIONS) else (said or name,):
            if role := meaning(text, BOUNDS) or meaning(text, AMOUNTS) or meaning(text, AMOUNT_ROWS):
                return role
        if not said and (sense := meaning(name.partition(" ")[0], SENSES)):
            return sense
    cause = _("“{text}” is not a relation.") if said else _("The cell is empty.")
    raise grid.refusal(row, relation, cause + " " + _("Write <=, >= or = for a limit, and max or min for the aim."))


def _aim_row(grid: TypedGrid, roles: list[str], limit: int, notes: list[str]) -> int:
    """This settles the `roles` in which max and min may also mean at most and at least."""
    aims = [row for row, role in enumerate(roles) if role in ("max", "min")]
    if not aims:
        aims = [row for row in range(len(grid)) if roles[row] in BOUNDS.values() and meaning(grid.text(row, 0), SENSES)]
        for row in aims:
            roles[row] = meaning(grid.text(row, 0), SENSES)
    if len(bare := [row for row in aims if grid.text(row, limit) in BLANKS]) == 1:
        for row in set(aims) - set(bare):
            roles[row] = "at_most" if roles[row] == "max" else "at_least"
        aims = bare
    if not aims:
        raise Refusal(_("No row is the aim. Write max or min as the relation of the row of profit or cost."))
    if len(aims) > 1:
        message = _("A plan has one aim, but {rows} each say max or min. Give all but one of them a limit.")
        raise Refusal(message.format(rows=quoted([grid.text(row, 0) for row in aims])))
    if grid.text(aims[0], limit) not in (*BLANKS, "0"):
        notes.append(_("“{name}” is the aim, so its limit was not used.").format(name=grid.text(aims[0], 0)))
    return aims[0]


def _kind(grid: TypedGrid, row: int, column: int, role: str) -> str:
    """A row called Type names each amount's kind, and one called by a kind ticks the amounts of that kind."""
    text = grid.text(row, column)
    if kind := meaning(text, AMOUNTS):
        return kind
    if (tick := meaning(text, TICKS)) == "no":
        return "plain"
    if role == "amounts":
        cause = _("“{text}” is not a kind of amount. Write whole, yes/no or free, or leave it empty.")
        raise grid.refusal(row, column, cause)
    if not tick:
        raise grid.refusal(row, column, _("Write 1 for yes, not “{text}”."))
    return role


def _bound(grid: TypedGrid, roles: list[str], variables: list[int], side: str, usual: np.ndarray) -> np.ndarray:
    """The tightest that is given, or else the usual one."""
    given = np.full(len(variables), np.nan)
    endless, tighter = (-np.inf, np.fmax) if side == "lower" else (np.inf, np.fmin)
    for row in (row for row, role in enumerate(roles) if role == side):
        figures = [
            endless if meaning(grid.text(row, at), ENDLESS) else grid.block([row], [at], np.nan).item()
            for at in variables
        ]
        given = tighter(given, figures)
    return np.where(np.isnan(given), usual, given)
