"""The stack machine, which runs a program over whole columns, and finds its slopes."""

import math
from typing import Any

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.evolution.formulas import program as op
from workbench.models.evolution.formulas.program import ARGUMENTS

# Sums may be reordered, but NaN keeps its meaning: it is how a program says that it has no answer.
QUICK: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}}
# The layers of the working space. Each has a row for each operation, and a column for each row of the table.
VALUES, EFFECTS, SLOPES = range(3)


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
def dot(one: np.ndarray, other: np.ndarray) -> float:
    total = 0.0
    for row in range(len(one)):
        total += one[row] * other[row]
    return total


@kernel("f8(i8, f8[::1], f8[::1])", **QUICK)
def _first_guess(kind: int, a: np.ndarray, b: np.ndarray) -> float:
    """Half are plain numbers, and half suit the size of what they meet."""
    sign, size = 1.0 if np.random.random() < 0.5 else -1.0, math.sqrt(dot(b, b) / len(b))  # noqa: NPY002
    draw, is_plain = np.random.random(), np.random.random() < 0.5  # noqa: NPY002
    if kind == op.POWER:
        return sign * (0.5 + 2.5 * draw)
    if kind == op.ADD:
        return sign if is_plain else sign * 4 ** (2 * draw - 1) * math.sqrt(dot(a, a) / len(a)) / size
    if kind in (op.SHIFT, op.FLIP):
        return (1.0 if kind == op.FLIP else sign) * (1.0 if is_plain else 5 ** (2 * draw - 1) * size)
    if kind == op.EXP:
        return sign * 4 ** (2 * draw - 1) / size
    return 1.0 + int(draw * draw * 2) if is_plain and size < 20 else 40**draw / 2 / size


@kernel("b1(f8[:, ::1], f8[:, ::1], f8[:, ::1])", **QUICK)
def run(program: np.ndarray, columns: np.ndarray, values: np.ndarray) -> bool:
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
        if not math.isfinite(dot(out, out)):
            return False
    return True


@kernel("void(f8[:, ::1], f8[:, :, ::1])", **QUICK)
def differentiate(program: np.ndarray, space: np.ndarray) -> None:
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
