"""One generation of a lineage: children by mutation and crossover, each fitted, and kept if best of its size."""

import math

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.evolution.formulas import program as op
from workbench.models.evolution.formulas._fitting_kernels import fit
from workbench.models.evolution.formulas._kernels import QUICK, length_of, start_of
from workbench.models.evolution.formulas.program import ARGUMENTS, HAS_CONSTANT, LARGEST_SIZE, LENGTH, SIZES
from workbench.models.evolution.genetic._kernels import below

# Drawn evenly, so those that come more often here are tried more often.
BINARY = np.array([op.MULTIPLY] * 3 + [op.DIVIDE] * 3 + [op.ADD] * 2)
UNARY = np.array(
    [op.SQUARE, op.SHIFT, op.EXP] * 2 + [op.INVERT, op.ROOT, op.LOG, op.FLIP, op.POWER, op.SINE, op.COSINE]
)
ROUNDS, MOST_CHANGES = 8, 4
# Room for a child that grows too large, and is then dropped.
ROOM = LENGTH * 4


@kernel("i8(f8[:, ::1], i8, i8, f8[:, ::1], i8)", **QUICK)
def _copy(source: np.ndarray, first: int, last: int, out: np.ndarray, at: int) -> int:
    """Writes at `at`, and gives the place after, as the next two do."""
    for each in range(last - first):
        out[at + each, 0], out[at + each, 1] = source[first + each, 0], source[first + each, 1]
    return at + last - first


@kernel("i8(i8, f8[:, ::1], i8)", **QUICK)
def _write(kind: int, out: np.ndarray, at: int) -> int:
    out[at, 0], out[at, 1] = kind, math.nan if HAS_CONSTANT[kind] and kind != op.WEIGHT else 0.0
    return at + 1


@kernel("i8(f8[:, ::1], i8, f8[:, ::1], i8)", **QUICK)
def _new_part(mate: np.ndarray, width: int, out: np.ndarray, at: int) -> int:
    """A part of the mate, or one or two columns, perhaps inside a function."""
    length = length_of(mate)
    if length > 1 and below(3) == 0:
        end = 1 + below(length - 1)
        end -= mate[end, 0] == op.WEIGHT
        return int(_copy(mate, start_of(mate, end), end + 1, out, at))
    count = 1 + (below(4) == 0)
    for _column in range(count):
        out[at, 0], out[at, 1] = op.COLUMN, below(width)
        at += 1
    if count == 2:
        at = _write(BINARY[below(len(BINARY))], out, at)
    while below(3) == 0 and count < 4:
        at, count = _write(UNARY[below(len(UNARY))], out, at), count + 1
    return at


@kernel("i8(f8[:, ::1], f8[:, ::1], i8, f8[:, ::1])", **QUICK)
def _change(parent: np.ndarray, mate: np.ndarray, width: int, child: np.ndarray) -> int:
    """Writes the parent with one part changed, and gives the child's size."""
    length, way = length_of(parent), below(20)
    end = 1 + below(length - 1) if length > 1 else 0
    if way < 6:
        while parent[end, 0] != op.WEIGHT and end:
            end += 1
    elif parent[end, 0] == op.WEIGHT:
        end -= 1
    first, kind = start_of(parent, end), int(parent[end, 0])
    at, rest = _copy(parent, 0, end + 1, child, 0), end + 1
    if way < 3 or end == 0:  # Another term.
        at = _write(op.WEIGHT, child, _new_part(mate, width, child, at))
    elif way < 5 or (way == 5 and first == 1):  # One term fewer.
        at = first
    elif way == 5:  # Two terms become one.
        at = _write(BINARY[below(len(BINARY))], child, _copy(parent, first, end, child, first - 1))
        if child[at - 1, 0] == op.ADD:
            child[at - 1, 1] = parent[end, 1] / parent[first - 1, 1]
        rest = end
    elif way < 11:  # A part meets a new one, on either side.
        if way == 6:
            at = _copy(parent, first, end + 1, child, _new_part(mate, width, child, first))
        else:
            at = _new_part(mate, width, child, at)
        at = _write(BINARY[below(len(BINARY))], child, at)
    elif way < 14:  # A part goes inside a function.
        at = _write(UNARY[below(len(UNARY))], child, at)
    elif way < 16 or kind == op.COLUMN:  # A part is replaced.
        at = _new_part(mate, width, child, first)
    elif way < 18:  # An operation is replaced.
        at = _write(BINARY[below(len(BINARY))] if ARGUMENTS[kind] == 2 else UNARY[below(len(UNARY))], child, end)
    else:  # An operation gives way to one of its arguments.
        middle = start_of(parent, end - 1)
        at = middle if middle > first and below(2) else _copy(parent, middle, end, child, first)
    size = 0
    for each in range(_copy(parent, rest, length + 1, child, at)):
        size += SIZES[int(child[each, 0])]
    return size


@kernel("i8(f8[::1], i8)", **QUICK)
def _tournament(merits: np.ndarray, rivals: int) -> int:
    best = -1
    while rivals:
        size = below(len(merits))
        if merits[size] < math.inf:
            best, rivals = size if best < 0 or merits[size] < merits[best] else best, rivals - 1
    return best


@kernel("void(f8[:, :, ::1], f8[::1], f8[:, ::1], f8[::1], i8, i8)", **QUICK)
def breed(
    programs: np.ndarray, errors: np.ndarray, columns: np.ndarray, actual: np.ndarray, children: int, seed: int
) -> None:
    """`programs` and their `errors` are by size, and are changed in place."""
    np.random.seed(seed)  # noqa: NPY002
    space, is_fixed = np.empty((3, LENGTH, len(actual))), np.zeros(LENGTH, np.bool_)
    child, spare, merits = np.empty((ROOM, 2)), np.empty((ROOM, 2)), np.empty(len(errors))
    for _child in range(children):
        # A formula is a parent if no much smaller one is as good.
        least = math.inf
        for size in range(len(errors)):
            merits[size] = errors[size] * (1 + 0.03 * size) if errors[size] < 1.5 * least else math.inf
            least = min(least, errors[size - 3] / 1.5 * 0.98 if size >= 3 else math.inf)
        mate = programs[_tournament(merits, 1)]
        size = _change(programs[_tournament(merits, 1 + below(2))], mate, len(columns), child)
        for _again in range(MOST_CHANGES - 1):
            if size > LARGEST_SIZE or below(2):
                break
            child, spare = spare, child
            size = _change(spare, mate, len(columns), child)
        if size < len(errors):
            error = fit(child, is_fixed, columns, actual, space, ROUNDS, errors[size] * 0.9999)
            if error < math.inf:
                errors[size] = error
                for at in range(_copy(child, 0, length_of(child), programs[size], 0), LENGTH):
                    programs[size, at, 0] = op.END
