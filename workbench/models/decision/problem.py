"""A payoff table as checked numbers, ready for the criteria."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.numbers import format_number, format_percent
from workbench.core.progress import report_progress
from workbench.core.words import _
from workbench.models.decision.payoffs import Cell, Fault, Payoffs

LARGEST_PAYOFF = 1e100
FLOAT_ERROR = 2e-15
_SIFTING = 10
# Three scenarios typed as 33% each are meant to be thirds.
ROUNDING = 0.01 + 1e-9


@dataclass(frozen=True)
class Problem:
    """More `gains` is always better: `sign` is -1 where the user's figures are losses."""

    options: tuple[str, ...]
    scenarios: tuple[str, ...]
    gains: np.ndarray
    sign: float
    probabilities: np.ndarray | None
    optimism: float
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, payoffs: Payoffs, losses: bool, optimism: float) -> "Problem":
        if not payoffs.options or not payoffs.scenarios:
            raise Refusal(_("A decision needs at least one option and one scenario."))
        payoffs = payoffs.resolved()
        figures = np.array([[c if isinstance(c, float) else np.nan for c in row] for row in payoffs.cells])
        for row, column in np.argwhere(~(np.abs(figures) <= LARGEST_PAYOFF))[:1].tolist():
            what = _("The payoff of “{option}” in “{scenario}”")
            what = what.format(option=payoffs.options[row], scenario=payoffs.scenarios[column])
            raise _unusable(payoffs.cells[row][column], what)
        sign = -1.0 if losses else 1.0
        probabilities, warnings = _probabilities(payoffs)
        return cls(payoffs.options, payoffs.scenarios, sign * figures, sign, probabilities, optimism, warnings)

    @cached_property
    def figures(self) -> np.ndarray:
        """The payoffs as the user gave them."""
        return np.asarray(self.sign * self.gains)

    @cached_property
    def regrets(self) -> np.ndarray:
        return np.asarray(self.gains.max(axis=0) - self.gains)

    @cached_property
    def noise(self) -> np.ndarray:
        """For each option, how far floating-point rounding can move a score made from its payoffs."""
        return np.asarray(FLOAT_ERROR * math.sqrt(len(self.scenarios)) * np.abs(self.gains).max(axis=1))

    def worsened(self, option: int, amount: float) -> "Problem":
        gains = self.gains.copy()
        gains[option] -= amount
        return replace(self, gains=gains)

    @cached_property
    def dominated(self) -> dict[int, int]:
        """For each option that another matches in every scenario and beats in one, the best such other."""
        found, left = dict[int, int](), np.arange(len(self.gains))
        gains = np.ascontiguousarray(self.gains.T)
        floors, ceilings = gains - FLOAT_ERROR * np.abs(gains), gains + FLOAT_ERROR * np.abs(gains)
        # Whatever a dominated option beats, its own better has beaten first. A few scenarios rule most pairs out.
        first_floors = floors[:_SIFTING]
        for done, option in enumerate(np.argsort(-self.gains.sum(axis=1), kind="stable").tolist()):
            if option not in found:
                report_progress(done / len(self.gains))
                own = gains[:, option, None]
                near = np.flatnonzero((own[:_SIFTING] >= first_floors).all(axis=0))
                beaten = near[(own >= floors[:, left[near]]).all(axis=0) & (own > ceilings[:, left[near]]).any(axis=0)]
                if len(beaten):
                    found |= dict.fromkeys(left[beaten].tolist(), option)
                    left = np.delete(left, beaten)
                    first_floors = floors[:_SIFTING].take(left, axis=1)
        return dict(sorted(found.items()))


def leaders(merits: np.ndarray, noise: np.ndarray) -> np.ndarray:
    return np.flatnonzero(merits + noise >= (merits - noise).max())


def _unusable(cell: Cell, what: str) -> Refusal:
    if isinstance(cell, Fault):
        return Refusal(_("{what} cannot be worked out. {cause}").format(what=what, cause=cell.message))
    if isinstance(cell, float) and not math.isnan(cell):
        return Refusal(_("{what} is too large to use.").format(what=what))
    return Refusal(_("{what} is empty. Give it a figure.").format(what=what))


def _probabilities(payoffs: Payoffs) -> tuple[np.ndarray | None, tuple[str, ...]]:
    if all(cell is None for cell in payoffs.probabilities):
        return None, ()
    for scenario, cell in zip(payoffs.scenarios, payoffs.probabilities, strict=True):
        what = _("The probability of “{scenario}”").format(scenario=scenario)
        if not isinstance(cell, float) or math.isnan(cell):
            raise _unusable(cell, what)
        # A formula such as 1 - 0.9 - 0.1 lands a hair below zero.
        if not -1e-12 <= cell <= 1 + 1e-12:
            message = _("{what} is {value}. It must be from 0 to 1, or from 0% to 100%.")
            raise Refusal(message.format(what=what, value=format_number(cell)))
    given = np.array(payoffs.probabilities, float).clip(0, 1)
    total = math.fsum(given)
    if abs(total - 1) > ROUNDING:
        message = _("The probabilities add up to {sum} ({percent}). They must add up to 100%.")
        raise Refusal(message.format(sum=format_number(total), percent=format_percent(total)))
    if abs(total - 1) < 1e-9:
        return given, ()
    message = _("The probabilities add up to {sum}, so each was scaled to make them add up to 1.")
    return given / total, (message.format(sum=format_number(total, digits=9)),)
