"""What a table of goals means: a row for each option, a column for each goal, and perhaps rows Better and Weight."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.numbers import format_exact, marks
from workbench.core.table import Column, Table
from workbench.core.words import _, find_name
from workbench.models.columns import quoted
from workbench.models.decision.typed_grid import LARGEST, TypedGrid, figure_in, table_to_type_over
from workbench.models.decision.vocabulary import DIRECTIONS, GOAL_ROWS, SUMMARIES, meaning

MOST_OPTIONS, MOST_GOALS = 10_000, 100
Given = Mapping[str, float | str]


@dataclass(frozen=True)
class Options:
    """`signs` are 1 for goals where more is better, and −1 for the others. `weights` add up to 1."""

    names: tuple[str, ...]
    goals: tuple[str, ...]
    figures: np.ndarray
    signs: np.ndarray
    weights: np.ndarray
    rows: np.ndarray | None
    notes: tuple[str, ...]

    def named(self, heading: str, places: np.ndarray) -> Column:
        """A column with the options at these places, and a gap for −1."""
        return Column(heading, "text", places.astype(np.int32), self.names)


def starting_options() -> Table:
    return table_to_type_over(
        {
            _("Option"): ["Better", "Weight", _("North"), _("Centre"), _("South")],
            _("Rent"): ["less", "5", "900", "1400", "1100"],
            _("Space"): ["more", "3", "70", "90", "120"],
            _("Visitors"): ["more", "2", "200", "650", "300"],
        }
    )


def read_options(table: Table, better: Given, weights: Given, compared: Mapping[str, float]) -> Options:
    """The settings `better` and `weights` overrule the table's rows, and `compared` weights overrule both."""
    if len(table) > MOST_OPTIONS + 2 or min(len(table), len(table.columns) - 1) > MOST_GOALS:
        raise Refusal(_("There can be at most 10,000 options and 100 goals."))
    grid = TypedGrid.of(table)
    if is_turned := any(_holds_directions(grid, column) for column in range(1, len(grid.names))):
        grid = grid.transposed()
    own = _own_rows(grid)
    rows = [row for row in range(len(grid)) if row not in own.values()]
    directions, given = _said(grid, own.get("better"), better), _said(grid, own.get("weight"), weights)
    if compared:
        given = {1 + find_name(name, grid.names[1:], _("goal"), "comparisons"): w for name, w in compared.items()}
    columns = sorted(directions)
    if lacking := [grid.names[at] for at in (given if columns else range(1, len(grid.names))) if at not in columns]:
        message = _(
            "Is more or less better for {names}? Write “more” or “less” in a row called Better, or in the settings."
        )
        raise Refusal(message.format(names=quoted(lacking)), setting="better")
    notes = [*grid.notes]
    while len(rows) > 2 and _sums_up(grid, rows, columns):
        notes.append(_("Left out “{name}”, which sums up the options.").format(name=grid.text(rows.pop(), 0)))
    if len(rows) < 2:
        raise Refusal(_("A choice needs at least two options, each in a row."))
    if unused := [name for at, name in enumerate(grid.names) if at and at not in columns]:
        notes.append(_("Left out {names}: nothing says whether more or less is better.").format(names=quoted(unused)))
    if not given and len(columns) > 1:
        notes.append(_("No weights were given, so every goal counts the same."))
    if compared and (weights or "weight" in own):
        notes.append(_("The weights come from the comparisons, so those that were typed are not used."))
    goals, figures = tuple(grid.names[at] for at in columns), grid.block(rows, columns)
    if level := [goal for goal, spread in zip(goals, np.ptp(figures, axis=0), strict=True) if not spread]:
        notes.append(_("All the options are alike in {names}, so that decides nothing.").format(names=quoted(level)))
    signs = np.array([_sign(grid.names[at], directions[at]) for at in columns])
    shares = _shares(goals, [given.get(at, "") if given else 1.0 for at in columns])
    return Options(
        grid.row_names(rows), goals, figures, signs, shares, None if is_turned else grid.rows[rows], (*notes,)
    )


def _sums_up(grid: TypedGrid, rows: list[int], columns: list[int]) -> bool:
    """Whether the last row is the total or the average of the options. Total may also be a supplier."""
    if not (summary := meaning(grid.text(rows[-1], 0), SUMMARIES)):
        return False
    figures = grid.figures[np.ix_([row for row in rows if not meaning(grid.text(row, 0), SUMMARIES)], columns)]
    expected = figures.sum(axis=0) / (max(len(figures), 1) if summary == "mean" else 1)
    return bool(np.isclose(grid.figures[rows[-1], columns], expected, rtol=0.01).mean() >= 0.5)


def _holds_directions(grid: TypedGrid, column: int) -> bool:
    is_named = meaning(grid.names[column], GOAL_ROWS) == "better"
    return is_named and all(meaning(text, DIRECTIONS) for text in grid.texts(column))


def _own_rows(grid: TypedGrid) -> dict[str, int]:
    """An option may be called Best, so the row of directions must also hold one."""
    own: dict[str, int] = {}
    for row, name in enumerate(grid.texts(0)):
        role = meaning(name, GOAL_ROWS)
        cells = [grid.text(row, at) for at in range(1, len(grid.names))] if role == "better" else []
        if role and all(meaning(cell, DIRECTIONS) or np.isnan(figure_in(cell, grid.decimal)) for cell in cells):
            if role in own:
                message = _("The rows {names} say the same thing. Keep one, or rename the one that is an option.")
                raise Refusal(message.format(names=quoted([grid.text(own[role], 0), name])))
            own[role] = row
    return own


def _said(grid: TypedGrid, row: int | None, setting: Given) -> dict[int, float | str]:
    said: dict[int, float | str] = {}
    for at in range(1, len(grid.names)):
        if row is not None and (text := grid.text(row, at)):
            said[at] = text if np.isnan(grid.figures[row, at]) else float(grid.figures[row, at])
    return said | {1 + find_name(name, grid.names[1:], _("goal")): value for name, value in setting.items()}


def _sign(goal: str, said: float | str) -> float:
    text = said if isinstance(said, str) else format_exact(said)
    if direction := meaning(text, DIRECTIONS):
        return 1.0 if direction == "more" else -1.0
    raise Refusal(
        _("For “{goal}”, write “more” or “less” as what is better, not “{text}”.").format(goal=goal, text=text)
    )


def _shares(goals: tuple[str, ...], said: list[float | str]) -> np.ndarray:
    weights = np.array([figure_in(each, marks().decimal) if isinstance(each, str) else each for each in said])
    if bad := [goal for goal, weight in zip(goals, weights, strict=True) if not 0 <= weight <= LARGEST]:
        raise Refusal(_("Give {names} a weight of 0 or more.").format(names=quoted(bad)))
    if not weights.any():
        raise Refusal(_("At least one weight must be above 0."))
    return np.asarray(weights / weights.sum())
