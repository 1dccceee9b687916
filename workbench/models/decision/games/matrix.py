"""What a game's table means: our strategies down the first column, the rival's across, and payoffs in the cells."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.numbers import marks
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.decision.typed_grid import LARGEST, TypedGrid, figure_in, table_to_type_over
from workbench.models.decision.vocabulary import COMMA_PAIR, COMMAS_AS_DECIMALS, may_be_pairs

MOST_STRATEGIES = 500
TOLERANCE = 1e-9
# The first that a cell holds parts its pair, so that a comma can also be a decimal mark.
_PAIR_MARKS = (r"[;|]", r",\s", r"/", r",", r"(?<=\d)\s+(?=[-−+\d])")


@dataclass(frozen=True)
class Game:
    """`ours` and `theirs` have a row for each of our strategies. More is better: `sign` is −1 if they were losses."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    ours: np.ndarray
    theirs: np.ndarray
    sign: float = 1.0
    has_pairs: bool = True
    notes: tuple[str, ...] = ()

    @cached_property
    def is_zero_sum(self) -> bool:
        """Or constant-sum, which is played in the same way."""
        return bool(np.ptp(self.ours + self.theirs) <= 1e-14 * np.abs(self.ours).max())

    @property
    def noise(self) -> float:
        """Our payoffs that differ by less than this are equal."""
        return float(TOLERANCE * np.ptp(self.ours) + 1e-14 * np.abs(self.ours).max())

    @cached_property
    def swapped(self) -> "Game":
        """As the rival sees it."""
        return replace(self, rows=self.columns, columns=self.rows, ours=self.theirs.T, theirs=self.ours.T)

    @cached_property
    def best_replies(self) -> np.ndarray:
        return np.asarray(self.ours >= self.ours.max(axis=0))


def starting_game() -> Table:
    return table_to_type_over(
        {
            _("We"): [_("Advertise"), _("Wait")],
            _("Rival cuts"): ["3; -1", "-2; 2"],
            _("Rival holds"): ["-1; 1", "4; 0"],
        }
    )


def read_game(table: Table, losses: bool) -> Game:
    if max(len(table), len(table.columns) - 1) > MOST_STRATEGIES:
        raise Refusal(_("A game can have at most {count} strategies for each player.").format(count=MOST_STRATEGIES))
    grid, sign = TypedGrid.of(table), -1.0 if losses else 1.0
    rows, columns = range(len(grid)), [at for at in range(1, len(grid.names)) if not grid.is_empty(at)]
    if not columns:
        raise Refusal(_("A game needs a column of payoffs for each of the rival’s strategies."))
    empty = [name for at, name in enumerate(grid.names) if at and at not in columns]
    notes = [*grid.notes, *(_("Left out the empty column “{name}”.").format(name=name) for name in empty)]
    words, is_figure = grid.words[:, columns], ~np.isnan(grid.figures[:, columns])
    is_slashed = all("/" in text for text in words.flat)
    has_commas = marks().decimal == "." and all(map(COMMA_PAIR.fullmatch, words.flat))
    has_pairs = is_slashed or has_commas or any(_pair(text, grid.decimal) for text in words[~is_figure])
    if has_pairs:
        ours, theirs = np.array([[_payoffs(grid, row, at) for at in columns] for row in rows]).transpose(2, 0, 1)
        is_doubtful = is_slashed or (has_commas and bool(is_figure.all()))
        notes += [_("Cells such as “{text}” were read as two payoffs.").format(text=words[0, 0])] * is_doubtful
    elif COMMAS_AS_DECIMALS in table.notes or may_be_pairs(words.ravel().tolist()):
        cause = _("A cell such as 3,1 could be two payoffs or one figure.")
        raise Refusal(cause + " " + _("Write two payoffs as 3 | 1, or one figure as 3.1, and read the table again."))
    else:
        ours = grid.block(rows, columns)
        theirs = -ours
        if (ours % 1 != 0).mean() >= 0.5 and np.allclose(ours * 10, (ours * 10).round(), rtol=0, atol=1e-9):
            notes.append(_("Each cell was read as one figure. If 3,1 means two payoffs, write it as 3; 1."))
    if not np.isnan(grid.figures[:, 0]).any():
        notes.append(
            _("The figures under “{name}” were read as the names of your strategies.").format(name=grid.names[0])
        )
    names = grid.row_names(rows), tuple(grid.names[at] for at in columns)
    return Game(*names, sign * ours, sign * theirs, sign, has_pairs, tuple(notes))


def _payoffs(grid: TypedGrid, row: int, column: int) -> list[float]:
    if pair := _pair(grid.words[row, column], grid.decimal):
        return pair
    cause = _("“{text}” is not a pair.") if grid.text(row, column) else _("The cell is empty.")
    raise grid.refusal(row, column, cause + " " + _("Write your payoff and then the rival’s, as in 3; -1."))


def _pair(text: str, decimal: str) -> list[float]:
    inner = re.sub(r"^[(\[]([^()]*)[)\]]$", r"\1", text).strip()
    parts = next((parts for mark in _PAIR_MARKS if len(parts := re.split(mark, inner)) > 1), [])
    figures = [figure_in(part.strip(), decimal) for part in parts]
    return figures if len(figures) == 2 and all(abs(figure) <= LARGEST for figure in figures) else []
