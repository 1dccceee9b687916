"""The compiled loops that plan a junction tree: order the nodes, and lay out the cliques.

Each free (neither observed nor set) node owns one clique: itself, then the separator over which it sends its
message. Of n nodes, factor v is the table of node v, and factor n + v is its message. `fixed[v]` is the state of
node v, or -1 if it is free; `used[v]` says whether its table takes part.
"""

import math

import numpy as np

from workbench.core.compiling import kernel

WIDEST_CLIQUE = 32
# In a clique this large it pays to pass small messages through their siblings first.
BUSY_CLIQUE = 512

Array = np.ndarray
# The state counts; where each family (parents, then the node) starts; the families; the same two for tables.
Net = tuple[Array, Array, Array, Array, Array]
NET = "Tuple((i8[::1], i8[::1], i8[::1], i8[::1], f8[::1]))"
# Each factor's free nodes in order of elimination; and the rows of the tree, each with one entry for each factor.
Plan = tuple[Array, Array]
PLAN = "Tuple((i4[:, ::1], i8[:, ::1]))"
# By factor: its count of nodes, the clique that takes it in, and that clique's next factor. By node: its clique's
# first factor, first cell and size of separator. SCHEDULE lists cliques, each before those that send to it.
WIDTH, HOME, NEXT, FIRST, START, SEPARATOR, SCHEDULE = range(7)


@kernel()
def _members(bits: Array, found: Array) -> int:
    """Lists the nodes of a bit set in `found`, and returns their count."""
    count = 0
    for at in range(len(bits)):
        word = bits[at]
        while word:
            # LLVM turns this loop into the one instruction that counts trailing zeros.
            lowest, rest = 64, word
            while rest:
                lowest, rest = lowest - 1, rest << 1
            found[count] = at * 64 + lowest
            count += 1
            word &= word - 1
    return count


@kernel()
def _join(graph: Array, degrees: Array, a: int, b: int) -> bool:
    """Adds the edge, and says whether it is new."""
    if graph[a, b >> 6] >> (b & 63) & 1:
        return False
    graph[a, b >> 6] |= 1 << (b & 63)
    graph[b, a >> 6] |= 1 << (a & 63)
    degrees[a] += 1
    degrees[b] += 1
    return True


@kernel()
def _score(graph: Array, node: int, sizes: Array, around: Array, size_weight: float) -> float:
    """The edges that eliminating the node would add, weighted by their states, and the size of its clique."""
    fill, cells = 0.0, float(sizes[node])
    for i in range(_members(graph[node], around)):
        a = around[i]
        cells *= sizes[a]
        for j in range(i):
            b = around[j]
            fill += (1 - (graph[a, b >> 6] >> (b & 63) & 1)) * sizes[a] * sizes[b]
    return fill * (1 + size_weight * math.log(cells)) + 1e-3 * math.log(cells)


@kernel(f"i8[::1]({NET}, i8[::1], b1[::1], f8[::1], f8)", interpretable=True)
def elimination_order(net: Net, fixed: Array, used: Array, jitter: Array, size_weight: float) -> Array:
    """The free nodes in greedy minimum-fill order, with each one's score multiplied by its `jitter`."""
    sizes, family_starts, families, _table_starts, _tables = net
    count = len(sizes)
    graph, degrees = np.zeros((count, count // 64 + 1), np.int64), np.zeros(count, np.int64)
    stale, around = np.zeros(count // 64 + 1, np.int64), np.empty(count, np.int64)
    pending, order, scores = np.empty(count, np.int64), np.empty(count, np.int64), np.full(count, np.inf)
    for node in range(count):
        stale[node >> 6] |= (used[node] and fixed[node] < 0) << (node & 63)
        for i in range(family_starts[node], family_starts[node + 1] if used[node] else 0):
            for j in range(family_starts[node], i):
                if fixed[families[i]] < 0 and fixed[families[j]] < 0:
                    _join(graph, degrees, families[i], families[j])
    free = _members(stale, pending)
    for place in range(free):
        for node in pending[: _members(stale, pending)]:
            too_wide = degrees[node] >= WIDEST_CLIQUE
            scores[node] = 1e300 if too_wide else jitter[node] * _score(graph, node, sizes, around, size_weight)
        order[place] = scores.argmin()
        node = order[place]
        stale[:] = 0
        # Once even the best clique is too wide the plan is lost, and more edges would only take time.
        for i in range(_members(graph[node], around) if degrees[node] < WIDEST_CLIQUE else 0):
            a = around[i]
            graph[a, node >> 6] &= ~(1 << (node & 63))
            degrees[a] -= 1
            stale[a >> 6] |= 1 << (a & 63)
            for b in around[:i]:
                if _join(graph, degrees, a, b):
                    for at in range(len(stale)):
                        stale[at] |= graph[a, at] & graph[b, at]
        scores[node] = np.inf
    return order[:free]


@kernel(inline="always")
def _include(scopes: Array, tree: Array, factor: int, node: int, ranks: Array) -> None:
    """Puts the node in its place in the factor's scope. A full scope stays full, and is too large to run."""
    at = width = tree[WIDTH, factor]
    while at and ranks[scopes[factor, at - 1]] > ranks[node]:
        at -= 1
    if width < WIDEST_CLIQUE and (at == 0 or scopes[factor, at - 1] != node):
        for later in range(width, at, -1):
            scopes[factor, later] = scopes[factor, later - 1]
        scopes[factor, at], tree[WIDTH, factor] = node, width + 1


@kernel(inline="always")
def _attach(tree: Array, factor: int, home: int) -> None:
    tree[HOME, factor], tree[NEXT, factor], tree[FIRST, home] = home, tree[FIRST, home], factor


@kernel(inline="always")
def _covers(scopes: Array, tree: Array, factor: int, other: int) -> bool:
    matched = 0
    for at in range(tree[WIDTH, factor]):
        matched += matched < tree[WIDTH, other] and scopes[factor, at] == scopes[other, matched]
    return bool(matched == tree[WIDTH, other])


@kernel()
def _relieve(sizes: Array, scopes: Array, tree: Array, node: int) -> None:
    """Sends each of a clique's messages by way of a smaller sibling that covers it, if there is one."""
    count, arriving, factor = len(sizes), [], tree[FIRST, node]
    while factor >= 0:
        arriving.append((tree[SEPARATOR, factor - count] * sizes[factor - count] if factor >= count else 0, factor))
        factor = tree[NEXT, factor]
    for at in range(1, len(arriving)):
        while at and arriving[at - 1] > arriving[at]:
            arriving[at - 1], arriving[at] = arriving[at], arriving[at - 1]
            at -= 1
    tree[FIRST, node] = -1
    for at, (cells, factor) in enumerate(arriving):
        home = node
        for later in range(at + 1, len(arriving) if cells else 0):
            larger, sibling = arriving[later]
            if larger < tree[SEPARATOR, node] * sizes[node] and _covers(scopes, tree, sibling, factor):
                home = sibling - count
                break
        _attach(tree, factor, home)


@kernel()
def _schedule(tree: Array, count: int) -> int:
    """Lists the cliques depth first, so that a message is still in the processor's cache when it is used."""
    pending = [node for node in range(count) if tree[FIRST, node] >= 0 and tree[HOME, count + node] < 0]
    cliques = 0
    while pending:
        node = tree[SCHEDULE, cliques] = pending.pop()
        cliques += 1
        factor = tree[FIRST, node]
        while factor >= 0:
            if factor >= count:
                pending.append(factor - count)
            factor = tree[NEXT, factor]
    return cliques


@kernel(f"Tuple(({PLAN}, i8, f8))({NET}, i8[::1], b1[::1], i8[::1])", interpretable=True)
def plan_cliques(net: Net, fixed: Array, used: Array, order: Array) -> tuple[Plan, int, float]:
    """The tree that `order` gives once the fixed nodes are sliced out, and its counts of cliques and of cells."""
    sizes, family_starts, families, _table_starts, _tables = net
    count, cells = len(sizes), 0.0
    scopes, tree = np.empty((2 * count, WIDEST_CLIQUE), np.int32), np.zeros((SCHEDULE + 1, 2 * count), np.int64)
    tree[HOME : FIRST + 1] = -1
    ranks = np.zeros(count, np.int64)
    for place, node in enumerate(order):
        ranks[node] = place
    for node in range(count):
        for at in range(family_starts[node], family_starts[node + 1] if used[node] else 0):
            if fixed[families[at]] < 0:
                _include(scopes, tree, node, families[at], ranks)
        if tree[WIDTH, node]:
            _attach(tree, node, scopes[node, 0])
    for node in order:
        factor, message, separator = tree[FIRST, node], count + node, 1.0
        if factor < 0:
            continue
        while factor >= 0:
            for at in range(1, tree[WIDTH, factor]):
                _include(scopes, tree, message, scopes[factor, at], ranks)
            factor = tree[NEXT, factor]
        for at in range(tree[WIDTH, message]):
            separator *= sizes[scopes[message, at]]
        tree[START, node], tree[SEPARATOR, node] = min(cells, 1e12), min(separator, 1e12)
        cells += (sizes[node] + 1) * separator
        if tree[WIDTH, message]:
            _attach(tree, message, scopes[message, 0])
        if sizes[node] * separator >= BUSY_CLIQUE:
            _relieve(sizes, scopes, tree, node)
    return (scopes, tree), _schedule(tree, count), cells
