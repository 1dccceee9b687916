"""The fitting of a program's constants."""

import math

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.evolution.formulas import program as op
from workbench.models.evolution.formulas._kernels import (
    EFFECTS,
    QUICK,
    SLOPES,
    VALUES,
    differentiate,
    dot,
    length_of,
    run,
)
from workbench.models.evolution.formulas.program import HAS_CONSTANT, LENGTH

# The intercept has no effect to pass on, so its row is free for the residuals.
RESIDUALS = (EFFECTS, 0)
DEPENDENT = 1e-13


@kernel("void(f8[::1], f8, f8[::1])", **QUICK)
def _add(total: np.ndarray, times: float, part: np.ndarray) -> None:
    for row in range(len(total)):
        total[row] += times * part[row]


@kernel("void(f8[:, :, ::1], i8[::1], i8, i8, i8, f8[:, ::1])", **QUICK)
def _orthogonalise(space: np.ndarray, free: np.ndarray, first: int, last: int, layer: int, made: np.ndarray) -> None:
    """Gram–Schmidt on the slopes of free[first:last], taking each out of the residuals.

    `made` gets the triangle, with each slope's square on the diagonal and its share of the residuals at the end.
    """
    residuals = space[RESIDUALS]
    for at in range(first, last):
        slope, source = space[SLOPES, free[at]], space[layer, free[at]]
        for row in range(len(slope) if layer != SLOPES else 0):
            slope[row] = source[row]
        whole = dot(slope, slope)
        for before in range(at):
            earlier = space[SLOPES, free[before]]
            made[before, at] = dot(slope, earlier) / made[before, before]
            _add(slope, -made[before, at], earlier)
        rest = dot(slope, slope)
        made[at, at] = rest if rest > DEPENDENT * whole else math.inf
        made[at, -1] = dot(slope, residuals) / made[at, at]
        _add(residuals, -made[at, -1], slope)


@kernel("void(f8[:, ::1], i8, f8[::1])", **QUICK)
def _solve(made: np.ndarray, count: int, steps: np.ndarray) -> None:
    for at in range(count - 1, -1, -1):
        steps[at] = made[at, -1]
        for later in range(at + 1, count):
            steps[at] -= made[at, later] * steps[later]


@kernel("f8(f8[:, ::1], b1[::1], f8[:, ::1], f8[::1], f8[:, :, ::1], i8, f8)", **QUICK)
def fit(
    program: np.ndarray,
    is_fixed: np.ndarray,
    columns: np.ndarray,
    actual: np.ndarray,
    space: np.ndarray,
    rounds: int,
    to_beat: float,
) -> float:
    """Fits the constants in place: the weights by least squares, and inside that the rest by Gauss–Newton.

    Gives the sum of squared errors, each as it would be if its row were left out. It is infinite for a program that
    has no answer in some row, or no hope against `to_beat`. The plain residuals are left in the `space`.
    """
    length, residuals = length_of(program), space[RESIDUALS]
    free, weights, count = np.empty(LENGTH, np.int64), 0, 0
    for is_weight in (True, False):
        weights = count
        for at in range(length):
            kind = int(program[at, 0])
            if HAS_CONSTANT[kind] and not is_fixed[at] and (kind <= op.WEIGHT) == is_weight:
                free[count] = at
                count += 1
    made = np.empty((count + 2, count + 1))
    steps, kept, least, stride, is_last = made[-1], made[-2], math.inf, 1.0, weights == count
    for turn in range(rounds + 1):
        squares = math.inf
        if run(program, columns, space[VALUES]):
            for row in range(len(actual)):
                residuals[row] = actual[row]
            for at in range(length):
                if is_fixed[at] and int(program[at, 0]) in (op.INTERCEPT, op.WEIGHT):
                    _add(residuals, -program[at, 1], space[VALUES, at])
            _orthogonalise(space, free, 0, weights, VALUES, made)
            squares = dot(residuals, residuals)
        if not squares < least and (turn == 0 or not is_last):
            if turn == 0:
                return math.inf
            # The step was too long. In the end it is taken back altogether.
            is_last = stride < 0.05 or turn >= rounds - 1
            stride = 0.0 if is_last else stride / 4
        else:
            _solve(made, weights, steps)
            for at in range(weights):
                program[free[at], 1] = steps[at]
            if weights == count:
                break
            differentiate(program, space)
            _orthogonalise(space, free, weights, count, SLOPES, made)
            hoped = dot(residuals, residuals)
            if not hoped < to_beat * (3.0 if turn == 0 else 1.0):
                return math.inf
            if is_last or turn >= rounds - 1 or hoped > squares * (1 - 0.1 / rounds**2):
                for at in range(weights, count):
                    _add(residuals, made[at, -1], space[SLOPES, free[at]])
                break
            _solve(made, count, steps)
            least, stride = squares, min(1.0, 2 * stride)
            for at in range(weights, count):
                kept[at] = program[free[at], 1]
        for at in range(weights, count):
            program[free[at], 1] = kept[at] + stride * steps[at]
    leverages, total = space[EFFECTS, 1], 0.0
    for row in range(len(actual)):
        leverages[row] = 0.0
    for at in range(count):
        slope, share = space[SLOPES, free[at]], 1 / made[at, at]
        for row in range(len(actual)):
            leverages[row] += slope[row] * slope[row] * share
    for row in range(len(actual)):
        total += (residuals[row] / max(1 - leverages[row], 1e-6)) ** 2
    return total if total < to_beat else math.inf
