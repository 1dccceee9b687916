"""The compiled loops that pass messages through a planned junction tree: collect, then distribute."""

import math

import numpy as np

from workbench.core.compiling import SMALL_WORK, kernel
from workbench.models.bayes._planning_kernels import (
    FIRST,
    HOME,
    NET,
    NEXT,
    PLAN,
    SCHEDULE,
    SEPARATOR,
    START,
    WIDTH,
    Array,
    Net,
    Plan,
)

# Cliques are walked in contiguous rows of at least this many cells, so that the inner loops vectorise.
ROW = 96
CELLS_PER_CALL = 4_000_000
Shape = tuple[np.uint64, int, int]


@kernel(inline="always")
def _spread(offsets: Array, line: int, count: int, size: int, stride: int) -> None:
    """Extends the first `count` offsets of a line by one more, slower, axis."""
    for state in range(1, size):
        for at in range(count):
            offsets[line, np.uint64(state * count + at)] = offsets[line, at] + state * stride


@kernel(inline="always")
def _align(sizes: Array, plan: Plan, node: int, strides: Array, offsets: Array) -> Shape:
    """Lines up the node's clique with a factor that has these `strides`, and clears them.

    Line 0 of `offsets` gives the factor's cell for each cell of a row. Lines 1 and 2 pair the factor's rows with
    the clique's, and line 3 leads from each of those to the other rows of the clique that meet the same cells.
    """
    scopes, tree = plan
    row, shared, repeats, stride = 1, 1, 1, 1
    for at in range(tree[WIDTH, len(sizes) + node] - 1, -2, -1):
        axis = scopes[len(sizes) + node, at] if at >= 0 else node
        if row < ROW:
            _spread(offsets, 0, row, sizes[axis], strides[axis])
            row *= sizes[axis]
        elif strides[axis]:
            _spread(offsets, 1, shared, sizes[axis], strides[axis])
            _spread(offsets, 2, shared, sizes[axis], stride)
            shared *= sizes[axis]
        else:
            _spread(offsets, 3, repeats, sizes[axis], stride)
            repeats *= sizes[axis]
        stride *= sizes[axis]
        strides[axis] = 0
    return np.uint64(row), shared, repeats


@kernel(inline="always")
def _message_strides(sizes: Array, plan: Plan, message: int, strides: Array) -> None:
    (scopes, tree), stride = plan, 1
    for at in range(tree[WIDTH, message] - 1, -1, -1):
        strides[scopes[message, at]] = stride
        stride *= sizes[scopes[message, at]]


@kernel(inline="always")
def _table_strides(net: Net, fixed: Array, node: int, strides: Array) -> int:
    """Sets the strides of the table's free axes, and returns where its slice for the fixed ones starts."""
    sizes, family_starts, families, table_starts, _tables = net
    start, stride = int(table_starts[node]), 1
    for at in range(family_starts[node + 1] - 1, family_starts[node] - 1, -1):
        axis = families[at]
        if fixed[axis] < 0:
            strides[axis] = stride
        else:
            start += fixed[axis] * stride
        stride *= sizes[axis]
    return start


@kernel()
def _log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf


@kernel(fastmath={"reassoc"})
def _weigh_quickly(cells: Array, origin: np.uint64, belief: Array, length: np.uint64) -> float:
    """Its sum is in the processor's order, so it serves only trees too large to be run as plain Python."""
    share = 0.0
    for at in range(length):
        cells[origin + at] *= belief[at]
        share += cells[origin + at]
    return share


@kernel()
def _scratch(sizes: Array, tree: Array) -> tuple[Array, Array, Array]:
    longest = max(ROW * sizes.max(), tree[SEPARATOR].max() * sizes.max() // ROW)
    offsets = np.empty((4, longest + 1), np.uint32)
    offsets[:, 0] = 0
    return np.zeros(len(sizes), np.int64), offsets, np.empty(ROW * sizes.max())


@kernel()
def _absorb(
    cells: Array,
    start: int,
    source: Array,
    source_start: int,
    shape: Shape,
    offsets: Array,
    buffer: Array,
    is_first: bool,
    in_logs: bool,
) -> None:
    """Multiplies a factor into the clique at `start`."""
    row, shared, repeats = shape
    for pair in range(shared):
        origin = np.uint64(source_start + offsets[1, pair])
        for at in range(row):
            buffer[at] = source[origin + offsets[0, at]]
        for repeat in range(repeats):
            to = np.uint64(start + offsets[2, pair] + offsets[3, repeat])
            if is_first:
                for at in range(row):
                    cells[to + at] = buffer[at]
            else:
                for at in range(row):
                    cells[to + at] = cells[to + at] + buffer[at] if in_logs else cells[to + at] * buffer[at]


@kernel()
def _project(cells: Array, start: int, belief: Array, shape: Shape, offsets: Array, buffer: Array) -> None:
    """Adds the clique at `start`, summed onto a separator, to `belief`."""
    row, shared, repeats = shape
    for pair in range(shared):
        for at in range(row):
            buffer[at] = 0.0
        for repeat in range(repeats):
            origin = np.uint64(start + offsets[2, pair] + offsets[3, repeat])
            for at in range(row):
                buffer[at] += cells[origin + at]
        to = np.uint64(offsets[1, pair])
        for at in range(row):
            belief[to + offsets[0, at]] += buffer[at]


@kernel()
def _sum_out(cells: Array, start: int, states: int, separator: int) -> None:
    """Sums the clique over its own node, into the message that follows it."""
    message = np.uint64(start + states * separator)
    for at in range(np.uint64(separator)):
        cells[message + at] = cells[np.uint64(start) + at] + cells[np.uint64(start + separator) + at]
    for state in range(2, states):
        origin = np.uint64(start + state * separator)
        for at in range(np.uint64(separator)):
            cells[message + at] += cells[origin + at]


@kernel()
def _sum_out_logs(cells: Array, start: int, states: int, separator: int) -> None:
    """The same in logarithms. It leaves the clique as plain shares of the message, which are safe from underflow."""
    for at in range(start, start + separator):
        column = cells[at : at + states * separator : separator]
        peak, total = max(column.max(), -1e300), 0.0
        for state in range(states):
            column[state] = math.exp(column[state] - peak)
            total += column[state]
        for state in range(states):
            column[state] /= max(total, 1.0)
        cells[at + states * separator] = peak + _log(total)


@kernel(f"Tuple((i8, f8))({NET}, i8[::1], b1[::1], {PLAN}, f8[::1], b1, i8)", interpretable=True)
def collect(
    net: Net, fixed: Array, used: Array, plan: Plan, cells: Array, in_logs: bool, left: int
) -> tuple[int, float]:
    """Sends the messages of some of the `left` cliques. Returns how many are still left, and a part of log P(e)."""
    sizes, tables, tree = net[0], net[4], plan[1]
    strides, offsets, buffer = _scratch(sizes, tree)
    count, done, log_probability = len(sizes), 0, 0.0
    while left and done < CELLS_PER_CALL:
        left -= 1
        node = tree[SCHEDULE, left]
        start, separator, factor = tree[START, node], tree[SEPARATOR, node], tree[FIRST, node]
        while factor >= 0:
            if factor < count:
                source, origin = tables, _table_strides(net, fixed, factor, strides)
            else:
                source, sender = cells, factor - count
                origin = tree[START, sender] + sizes[sender] * tree[SEPARATOR, sender]
                _message_strides(sizes, plan, factor, strides)
            shape = _align(sizes, plan, node, strides, offsets)
            _absorb(cells, start, source, origin, shape, offsets, buffer, factor == tree[FIRST, node], in_logs)
            done += sizes[node] * separator
            factor = tree[NEXT, factor]
        if in_logs:
            _sum_out_logs(cells, start, sizes[node], separator)
        else:
            _sum_out(cells, start, sizes[node], separator)
        if tree[HOME, count + node] < 0:
            log_probability += cells[start + sizes[node]] if in_logs else _log(cells[start + sizes[node]])
    # A table whose nodes are all fixed is a single number, and belongs to no clique.
    for node in range(0 if left else count):
        if used[node] and tree[HOME, node] < 0:
            entry = tables[_table_strides(net, fixed, node, strides)]
            log_probability += entry if in_logs else _log(entry)
    return left, log_probability


@kernel()
def _update(cells: Array, start: int, separator: int, belief: Array, in_logs: bool, marginal: Array) -> None:
    """Turns a clique into its posterior, given that of its separator, and reads off its own node's."""
    message, length, total = np.uint64(start + len(marginal) * separator), np.uint64(separator), 0.0
    if not in_logs:
        for at in range(length):
            belief[at] = belief[at] / cells[message + at] if cells[message + at] > 0 else 0.0
    for state in range(len(marginal)):
        origin, share = np.uint64(start + state * separator), 0.0
        if len(cells) > SMALL_WORK:
            share = _weigh_quickly(cells, origin, belief, length)
        else:
            for at in range(length):
                cells[origin + at] *= belief[at]
                share += cells[origin + at]
        marginal[state] = share
        total += share
    for state in range(len(marginal)):
        marginal[state] /= total


@kernel(f"i8(i8[::1], {PLAN}, f8[::1], b1, i8, i8, f8[::1], i8[::1])", interpretable=True)
def distribute(
    sizes: Array, plan: Plan, cells: Array, in_logs: bool, place: int, cliques: int, marginals: Array, starts: Array
) -> int:
    """Sends beliefs back to some cliques from `place` on, and fills in their `marginals`. Returns the next place."""
    tree = plan[1]
    strides, offsets, buffer = _scratch(sizes, tree)
    belief, done = np.empty(tree[SEPARATOR].max()), 0
    while place < cliques and done < CELLS_PER_CALL:
        node = tree[SCHEDULE, place]
        place += 1
        home, separator = tree[HOME, len(sizes) + node], tree[SEPARATOR, node]
        for at in range(separator):
            belief[at] = home < 0
        if home >= 0:
            _message_strides(sizes, plan, len(sizes) + node, strides)
            _project(cells, tree[START, home], belief, _align(sizes, plan, home, strides, offsets), offsets, buffer)
            done += sizes[home] * tree[SEPARATOR, home]
        _update(cells, tree[START, node], separator, belief, in_logs, marginals[starts[node] : starts[node + 1]])
        done += sizes[node] * separator
    return place
