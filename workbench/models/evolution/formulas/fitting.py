"""Fits programs to some rows, weighs their error against their size, and rounds their constants."""

import math
from collections.abc import Iterator

import numpy as np

from workbench.core.progress import report_progress
from workbench.models.evolution.formulas import program as op
from workbench.models.evolution.formulas._fitting_kernels import RESIDUALS, fit

ROUNDS = 30
# What a unit of size must earn, in twice the log likelihood. More rows than these do not make a small gain worth it.
PRICE_OF_SIZE, MOST_WITNESSES = 3.0, 600
MOST_DIGITS = 12
# The share of the variance that a rounding may cost, however noisy the rows are.
MOST_FOR_ROUNDING = 0.002


class Sample:
    """`columns` has a row for each input. Errors are sums of squares."""

    def __init__(self, columns: np.ndarray, actual: np.ndarray) -> None:
        self.columns, self.actual = np.array(columns, order="C"), np.array(actual)
        self.total = float(actual.var() * len(actual)) or 1.0
        self.exact = max(op.EXACT * self.total, 1e-28 * float(actual @ actual))

    def __len__(self) -> int:
        return len(self.actual)

    def fitted(self, program: np.ndarray, is_fixed: np.ndarray | None = None) -> tuple[np.ndarray, float, np.ndarray]:
        """A copy with its constants fitted, its error when each row is left out in turn, and its residuals."""
        program, space = program.copy(), np.empty((3, op.LENGTH, len(self)))
        is_fixed = np.zeros(op.LENGTH, bool) if is_fixed is None else is_fixed
        error = fit(program, is_fixed, self.columns, self.actual, space, ROUNDS, math.inf)
        return program, error, space[RESIDUALS].copy()

    def refitted(self, programs: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Those of the programs that are on the front, fitted to these rows. The others get an infinite error."""
        programs, fresh = programs.copy(), np.full(len(errors), math.inf)
        for size in front_of(errors):
            report_progress()
            programs[size], fresh[size], _residuals = self.fitted(programs[size])
        return programs, fresh

    def costs(self, errors: np.ndarray, witnesses: float = math.inf) -> np.ndarray:
        """How long it takes to describe the rows with the formula of each size. Its constants use up some rows."""
        sizes = np.arange(errors.shape[-1])
        spare = np.maximum(min(len(self), witnesses, MOST_WITNESSES) - sizes / 2, 1)
        return np.asarray(spare * np.log(np.maximum(errors, self.exact) / self.total) + PRICE_OF_SIZE * sizes)

    def rounded(self, program: np.ndarray) -> np.ndarray:
        """Each constant gets as few digits as chance could explain, while the others are fitted again."""
        program, _error, residuals = self.fitted(program)
        is_free, squares = op.constants_in(program), float(residuals @ residuals)
        chance = squares * max(4 / max(witnesses(residuals), 8), 0.001)
        allowed = max(min(chance, MOST_FOR_ROUNDING * self.total), self.exact)
        for digits in range(MOST_DIGITS + 1):
            report_progress()
            for at in np.flatnonzero(is_free):
                for number in _near(program[at, 1], digits):
                    trial, is_free[at] = program.copy(), False
                    trial[at, 1] = number
                    trial, error, residuals = self.fitted(trial, ~is_free)
                    # A constant that needs several digits is no round number, so it gives up less for being short.
                    if error < math.inf and residuals @ residuals <= squares + allowed / (1 if digits < 3 else 4):
                        program, squares = trial, float(residuals @ residuals)
                        break
                    is_free[at] = True
        return program


def front_of(errors: np.ndarray) -> np.ndarray:
    """The sizes whose error is clearly below that of every smaller formula."""
    return np.flatnonzero(errors < 0.999 * np.minimum.accumulate(np.r_[math.inf, errors[:-1]]))


def witnesses(residuals: np.ndarray) -> float:
    """How many rows the error rests on: all if it is even, and few if it is mostly in the rows with large values."""
    squares = (residuals / (np.abs(residuals).max() or 1.0)) ** 2
    return min(float(len(residuals)), 3 * float(squares.sum() ** 2 / (squares @ squares or 1.0)))


def _near(number: float, digits: int) -> Iterator[float]:
    yield float(f"{number:.{digits}g}") if digits else 0.0
    if digits == 1 and 1 < abs(number) < 5 and round(2 * number) % 2:
        yield round(2 * number) / 2
