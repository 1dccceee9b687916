"""The compiled loops that take many cases through a network, on the junction tree's own kernels.

`lines[v]` is where node v stands among the columns of the cases, or -1. A state of -1 is unknown.
numba's cache sees changes to this file only, so clear that cache after changing the kernels imported here.
"""

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.bayes._kernels import (
    CELLS_PER_CALL,
    _align,
    _project,
    _scratch,
    _table_strides,
    collect,
    distribute,
)
from workbench.models.bayes._planning_kernels import (
    HOME,
    NET,
    SCHEDULE,
    SEPARATOR,
    START,
    WIDTH,
    Array,
    Net,
    Plan,
    plan_cliques,
)
from workbench.models.bayes.junction import MOST_CELLS, SAFE_LOG_PROBABILITY

BLOCK = 4096
# As a target: every node is wanted.
EVERY = -2
# The order of elimination; the nodes with children first; `lines`; the state that a node has where a case gives
# none; and whether a node's state is imposed, so that its table does not count.
Roles = tuple[Array, Array, Array, Array, Array]
ROLES = "Tuple((i8[::1], i8[::1], i8[::1], i8[::1], b1[::1]))"


@kernel("i8(Array(i4, 1, 'C', readonly=True), i2[::1], i2[::1])")
def recode(codes: Array, meanings: Array, states: Array) -> int:
    """Looks up each code, where -1 has the first meaning, and returns the count of unknown states."""
    unknown = 0
    for row in range(len(codes)):
        state = states[row] = meanings[np.uint32(codes[row] + 1)]
        unknown += state < 0
    return unknown


@kernel(f"f8[::1]({NET}, i8[::1], i2[:, ::1])")
def count_families(net: Net, lines: Array, states: Array) -> Array:
    """For each cell of each table, the cases that are seen to fall in it. `states` has a line for each column."""
    sizes, family_starts, families, table_starts, tables = net
    # Cases in a row often fall in one cell, and adding to it would wait for the last addition: take turns.
    turns = 4 if len(tables) < states.shape[1] else 1
    counts, cells = np.zeros((turns, len(tables) + 1), np.int64), np.empty(BLOCK, np.int32)
    for start in range(0, states.shape[1], BLOCK):
        length = np.uint64(min(BLOCK, states.shape[1] - start))
        for node in range(len(sizes)):
            family = families[family_starts[node] : family_starts[node + 1]]
            # A node with one state is always known.
            family = family[sizes[family] > 1]
            if (lines[family] < 0).any():
                continue
            cells[:] = 0
            for member in family:
                own, size = states[lines[member]][start:], np.int32(sizes[member])
                for at in range(length):
                    cells[at] = np.int32(cells[at] * size + own[at]) | (np.int32(cells[at] | own[at]) >> 31)
            first, mask = np.int32(table_starts[node] + 1), np.uint64(turns - 1)
            for at in range(length):
                cells[at] = np.int32(first + cells[at]) & ~(cells[at] >> 31)
            for at in range(length):
                counts[at & mask, np.uint32(cells[at])] += 1
    return np.asarray(counts.sum(axis=0)[1:], np.float64)


@kernel("Tuple((i2[:, ::1], i8[::1]))(i2[:, ::1])")
def distinct_cases(states: Array) -> tuple[Array, Array]:
    """The distinct cases, one to a line and with like gaps together, and where each case stands among them."""
    cases, keys = np.ascontiguousarray(states.T), np.empty(states.shape[1], np.uint64)
    for row in range(len(cases)):
        gaps, values, mixer = np.uint64(0), np.uint64(0), np.uint64(0x9E3779B97F4A7C15)
        for state in cases[row]:
            gaps = (gaps + np.uint64(1 + (state < 0))) * mixer
            values = (values + np.uint64(state + 2)) * mixer
        keys[row] = (gaps & np.uint64(0xFFFFFFFF00000000)) | (values >> np.uint64(32))
    distinct, places, count = np.empty_like(cases), np.empty(len(cases), np.int64), 0
    for row in np.argsort(keys):
        is_new = count == 0
        for line in range(cases.shape[1]):
            distinct[count, line] = cases[row, line]
            is_new |= cases[row, line] != distinct[max(count - 1, 0), line]
        count += is_new
        places[row] = count - 1
    return distinct[:count], places


@kernel()
def _enter(roles: Roles, case: Array, fixed: Array) -> bool:
    """Fixes the case's states, and says whether other nodes are free than before."""
    _order, _upwards, lines, background, _imposed = roles
    differs = False
    for node in range(len(fixed)):
        state = case[lines[node]] if lines[node] >= 0 else -1
        state = background[node] if state < 0 else state
        differs |= (state < 0) != (fixed[node] < 0)
        fixed[node] = state
    return differs


@kernel()
def _needed(net: Net, roles: Roles, fixed: Array, target: int, gaps_only: bool) -> Array:
    """The tables of the known nodes, the target and their ancestors. All others would sum to 1."""
    family_starts, families, upwards, imposed = net[1], net[2], roles[1], roles[4]
    used = np.zeros(len(fixed), np.bool_)
    for node in upwards:
        used[node] = not imposed[node] if fixed[node] >= 0 else used[node] or target in (node, EVERY)
        has_gap = False
        for at in range(family_starts[node], family_starts[node + 1] if used[node] else 0):
            used[families[at]] = True
            has_gap |= fixed[families[at]] < 0
        used[node] &= has_gap or not gaps_only
    return used


@kernel()
def _collect_all(net: Net, fixed: Array, used: Array, plan: Plan, cells: Array, in_logs: bool, left: int) -> float:
    left, total = collect(net, fixed, used, plan, cells, in_logs, left)
    while left:
        left, part = collect(net, fixed, used, plan, cells, in_logs, left)
        total += part
    return float(total)


@kernel()
def _add_families(net: Net, fixed: Array, plan: Plan, cells: Array, counts: Array) -> None:
    """Adds each clique's posterior to the counts of the tables that it took in."""
    sizes, tree = net[0], plan[1]
    strides, offsets, buffer = _scratch(sizes, tree)
    for node in np.flatnonzero(tree[HOME, : len(sizes)] >= 0):
        home, origin = tree[HOME, node], _table_strides(net, fixed, node, strides)
        own = counts[origin:]
        _project(cells, tree[START, home], own, _align(sizes, plan, home, strides, offsets), offsets, buffer)


@kernel(f"i8({NET}, {NET}, {ROLES}, i2[:, ::1], i8, i8, f8[::1], f8[:, ::1], f8[::1], f8[::1])")
def propagate(
    net: Net,
    net_in_logs: Net,
    roles: Roles,
    cases: Array,
    row: int,
    target: int,
    logs: Array,
    answers: Array,
    weights: Array,
    counts: Array,
) -> int:
    """Takes some cases from `row` on, and returns the next, or -1 if one needs too much memory.

    Each gets its log probability in `logs`, and any `target`'s probabilities in `answers`. With `weights`, only the
    families that have gaps take part, and the expected cases are added to their `counts`.
    """
    sizes, first, is_counting = net[0], row, len(weights) > 0
    starts = np.cumsum(sizes) - sizes
    starts = np.append(starts, starts[-1] + sizes[-1])
    fixed, marginals, cells, work = np.zeros(len(sizes), np.int64), np.ones(starts[-1]), np.empty(0), 0.0
    while row < len(cases) and work < 4 * CELLS_PER_CALL:
        if _enter(roles, cases[row], fixed) or row == first:
            used = _needed(net, roles, fixed, target, is_counting)
            plan, cliques, size = plan_cliques(net, fixed, used, roles[0])
            if size > MOST_CELLS:
                return -1
            cells = cells if size <= len(cells) else np.empty(int(size))
        logs[row] = _collect_all(net, fixed, used, plan, cells, False, cliques)
        in_logs = logs[row] < SAFE_LOG_PROBABILITY
        if in_logs:
            logs[row] = _collect_all(net_in_logs, fixed, used, plan, cells, True, cliques)
        if logs[row] > -np.inf and (is_counting or target >= 0):
            place = 0
            while place < cliques:
                place = distribute(sizes, plan, cells, in_logs, place, cliques, marginals, starts)
            if is_counting:
                for at in range(int(size) if weights[row] != 1 else 0):
                    cells[at] *= weights[row]
                _add_families(net, fixed, plan, cells, counts)
            for state in range(answers.shape[1]):
                answers[row, state] = marginals[starts[target] + state]
        work += 4 * size + 30 * len(sizes)
        row += 1
    return row


@kernel(f"b1({NET}, {ROLES}, i2[:, ::1], f8[:, ::1])")
def fill_gaps(net_in_logs: Net, roles: Roles, cases: Array, chances: Array) -> bool:
    """Draws each case's unknown states, given its known ones. Fails if that needs too much memory."""
    sizes, lines = net_in_logs[0], roles[2]
    fixed = np.zeros(len(sizes), np.int64)
    for row in range(len(cases)):
        _enter(roles, cases[row], fixed)
        used = _needed(net_in_logs, roles, fixed, EVERY, True)
        (scopes, tree), cliques, size = plan_cliques(net_in_logs, fixed, used, roles[0])
        if size > MOST_CELLS:
            return False
        # In logarithms, each clique is left as its own node's probabilities given its separator.
        cells = np.empty(int(size))
        _collect_all(net_in_logs, fixed, used, (scopes, tree), cells, True, cliques)
        for node in tree[SCHEDULE, :cliques]:
            combination, state, running = 0, 0, 0.0
            for other in scopes[len(sizes) + node, : tree[WIDTH, len(sizes) + node]]:
                combination = combination * sizes[other] + fixed[other]
            for at in range(sizes[node] - 1):
                running += cells[tree[START, node] + at * tree[SEPARATOR, node] + combination]
                state += running <= chances[row, node]
            fixed[node] = state
        for node in range(len(sizes)):
            cases[row, lines[node]] = fixed[node]
    return True


@kernel("void(i2[:, ::1], i8[::1], i8, i8[::1], f8[:, ::1], f8[::1])")
def draw(states: Array, sizes: Array, node: int, given: Array, running: Array, chances: Array) -> None:
    """Draws the node's state in every case. `running` has running sums for each combination of the `given` nodes."""
    for row in range(len(chances)):
        combination, state = 0, 0
        for other in given:
            combination = combination * sizes[other] + states[other, row]
        level = chances[row] * running[combination, -1]
        for at in range(sizes[node] - 1):
            state += running[combination, at] <= level
        states[node, row] = state
