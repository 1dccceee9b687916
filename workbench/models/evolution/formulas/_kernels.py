"""The stack machine, which runs a program over whole columns, and the fitting of a program's constants."""

import math
from typing import Any

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.evolution.formulas import program as op
from workbench.models.evolution.formulas.program import ARGUMENTS, HAS_CONSTANT, LENGTH

# Sums may be reordered, but NaN keeps its meaning: it is how a program says that it has no answer.
QUICK: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}}
# The layers of the working space. Each has a row for each operation, and a column for each row of the table.
VALUES, EFFECTS, SLOPES = range(3)
# The intercept has no effect to pass on, so its row is free for the residuals.
RESIDUALS = (EFFECTS, 0)
DEPENDENT = 1e-13


@kernel("i8(f8[:, ::1], i8)", **QUICK)
def start_of(program: np.ndarray, end: int) -> int:
    """Where the part that ends at `end` begins."""
    wanted = ARGUMENTS[int(program[end, 0])]
    while wanted:
        end -= 1
        wanted += ARGUMENTS[int(program[end, 0])] - 1
    return end


@kernel("i8(f8[:, ::1])", **QUICK)
def length_of(program: np.ndarray) -> int:
    length = 1
    while program[length, 0] != op.END:
        length += 1
    return length


@kernel("f8(f8[::1], f8[::1])", **QUICK)
def _dot(one: np.ndarray, other: np.ndarray) -> float:
    total = 0.0
    for row in range(len(one)):
        total += one[row] * other[row]
    return total


@kernel("void(f8[::1], f8, f8[::1])", **QUICK)
def _add(total: np.ndarray, times: float, part: np.ndarray) -> None:
    for row in range(len(total)):
        total[row] += times * part[row]


@kernel("f8(i8, f8[::1], f8[::1])", **QUICK)
def _first_guess(kind: int, a: np.ndarray, b: np.ndarray) -> float:
    """Half are plain numbers, and half suit the size of what they meet."""
    sign, size = 1.0 if np.random.random() < 0.5 else -1.0, math.sqrt(_dot(b, b) / len(b))  # noqa: NPY002
    draw, is_plain = np.random.random(), np.random.random() < 0.5  # noqa: NPY002
    if kind == op.POWER:
        return sign * (0.5 + 2.5 * draw)
    if kind == op.ADD:
        return sign if is_plain else sign * 4 ** (2 * draw - 1) * math.sqrt(_dot(a, a) / len(a)) / size
    if kind in (op.SHIFT, op.FLIP):
        return (1.0 if kind == op.FLIP else sign) * (1.0 if is_plain else 5 ** (2 * draw - 1) * size)
    if kind == op.EXP:
        return sign * 4 ** (2 * draw - 1) / size
    return 1.0 + int(draw * draw * 2) if is_plain and size < 20 else 40**draw / 2 / size


@kernel("b1(f8[:, ::1], f8[:, ::1], f8[:, ::1])", **QUICK)
def _run(program: np.ndarray, columns: np.ndarray, values: np.ndarray) -> bool:
    """Fills in `values`, and any constant that is still NaN. False if a divisor passes through zero between rows."""
    rows = range(columns.shape[1])
    for at in range(length_of(program)):
        kind = int(program[at, 0])
        out, b = values[at], columns[int(program[at, 1])] if kind == op.COLUMN else values[max(at - 1, 0)]
        a = values[start_of(program, at - 1) - 1] if ARGUMENTS[kind] == 2 else b
        if math.isnan(program[at, 1]):
            program[at, 1] = _first_guess(kind, a, b)
        c = program[at, 1]
        if kind in (op.DIVIDE, op.INVERT, op.ROOT, op.LOG, op.POWER):
            above, below = 0, 0
            for row in rows:
                above += b[row] > 0
                below += b[row] < 0
            if below and (above or kind not in (op.DIVIDE, op.INVERT)):
                return False
        if kind == op.INTERCEPT:
            for row in rows:
                out[row] = 1.0
        elif kind in (op.COLUMN, op.WEIGHT, op.SHIFT, op.FLIP):
            times, plus = -1.0 if kind == op.FLIP else 1.0, c if kind >= op.SHIFT else 0.0
            for row in rows:
                out[row] = times * b[row] + plus
        elif kind in (op.MULTIPLY, op.SQUARE):
            for row in rows:
                out[row] = a[row] * b[row]
        elif kind in (op.DIVIDE, op.INVERT):
            a = a if kind == op.DIVIDE else values[0]
            for row in rows:
                out[row] = a[row] / b[row]
        elif kind == op.ADD:
            for row in rows:
                out[row] = a[row] + c * b[row]
        elif kind == op.ROOT:
            for row in rows:
                out[row] = math.sqrt(b[row])
        else:
            for row in rows:
                if kind == op.LOG:
                    out[row] = math.log(b[row])
                elif kind == op.POWER:
                    out[row] = b[row] ** c
                elif kind == op.EXP:
                    out[row] = math.exp(c * b[row])
                else:
                    out[row] = math.sin(c * b[row]) if kind == op.SINE else math.cos(c * b[row])
        if not math.isfinite(_dot(out, out)):
            return False
    return True


@kernel("void(f8[:, ::1], f8[:, :, ::1])", **QUICK)
def _differentiate(program: np.ndarray, space: np.ndarray) -> None:
    """Back from the answer: each operation's effect on it, and its slope against each inner constant."""
    rows = range(space.shape[2])
    for at in range(length_of(program) - 1, 0, -1):
        kind, c = int(program[at, 0]), program[at, 1]
        if kind == op.COLUMN:
            continue
        out, effect, slope = space[VALUES, at], space[EFFECTS, at], space[SLOPES, at]
        left = start_of(program, at - 1) - 1 if ARGUMENTS[kind] == 2 else at - 1
        a, b, on_a, on_b = space[VALUES, left], space[VALUES, at - 1], space[EFFECTS, left], space[EFFECTS, at - 1]
        if kind == op.WEIGHT:
            for row in rows:
                on_b[row] = c
        elif kind == op.MULTIPLY:
            for row in rows:
                on_a[row], on_b[row] = effect[row] * b[row], effect[row] * a[row]
        elif kind == op.DIVIDE:
            for row in rows:
                on_a[row] = effect[row] / b[row]
                on_b[row] = -on_a[row] * out[row]
        elif kind == op.ADD:
            for row in rows:
                on_a[row], on_b[row], slope[row] = effect[row], effect[row] * c, effect[row] * b[row]
        elif kind in (op.SHIFT, op.FLIP):
            for row in rows:
                on_b[row], slope[row] = effect[row] if kind == op.SHIFT else -effect[row], effect[row]
        elif kind <= op.POWER:
            power = c if kind == op.POWER else -1.0 if kind == op.INVERT else 2.0 if kind == op.SQUARE else 0.5
            for row in rows:
                rise = 1.0 if kind == op.LOG else power * out[row]
                on_b[row] = effect[row] * rise / b[row] if b[row] else 0.0
            for row in range(len(b) if kind == op.POWER else 0):
                slope[row] = effect[row] * out[row] * math.log(b[row]) if b[row] else 0.0
        else:
            for row in rows:
                rise = out[row]
                if kind != op.EXP:
                    rise = math.cos(c * b[row]) if kind == op.SINE else -math.sin(c * b[row])
                on_b[row], slope[row] = effect[row] * rise * c, effect[row] * rise * b[row]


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
        whole = _dot(slope, slope)
        for before in range(at):
            earlier = space[SLOPES, free[before]]
            made[before, at] = _dot(slope, earlier) / made[before, before]
            _add(slope, -made[before, at], earlier)
        rest = _dot(slope, slope)
        made[at, at] = rest if rest > DEPENDENT * whole else math.inf
        made[at, -1] = _dot(slope, residuals) / made[at, at]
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
        if _run(program, columns, space[VALUES]):
            for row in range(len(actual)):
                residuals[row] = actual[row]
            for at in range(length):
                if is_fixed[at] and int(program[at, 0]) in (op.INTERCEPT, op.WEIGHT):
                    _add(residuals, -program[at, 1], space[VALUES, at])
            _orthogonalise(space, free, 0, weights, VALUES, made)
            squares = _dot(residuals, residuals)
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
            _differentiate(program, space)
            _orthogonalise(space, free, weights, count, SLOPES, made)
            hoped = _dot(residuals, residuals)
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
