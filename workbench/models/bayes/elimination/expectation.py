"""Expected payoffs for each case of chosen nodes, by carrying utilities beside probabilities."""

import math
from collections.abc import Sequence

import numpy as np

from workbench.core.progress import report_progress
from workbench.core.words import _
from workbench.models.bayes.elimination.factors import Factor, added, eliminate
from workbench.models.bayes.junction import MEMORY_LIMIT, MOST_CELLS, SMALL_TREE, TooLarge, starts_of

# A step holds several arrays of its clique's size at once.
LARGEST_CLIQUE = MOST_CELLS // 8
# Stands in for the logarithm of 0 where that is subtracted.
FLOOR = -1e300
# Multiplies a node's cost in the search for an order, so that it comes after all others.
LAST = 1e200


def expectation(
    chances: Sequence[Factor], payoffs: Sequence[Factor], kept: Sequence[int], sizes: Sequence[int]
) -> tuple[np.ndarray, np.ndarray]:
    """For each case of the `kept` nodes, a weight in proportion to its probability, and the expected payoff."""
    order = _order([*(factor.nodes for factor in (*chances, *payoffs)), kept], kept, sizes)
    left = eliminate([map(Factor.in_logs, chances), payoffs], order, _without)
    scope = sorted(kept)
    shape, axes = [sizes[node] for node in scope], [scope.index(node) for node in kept]
    logs, worth = (np.broadcast_to(added(factors, scope).values, shape).transpose(axes) for factors in left)
    return np.exp(logs - max(logs.max(), FLOOR)), worth


def _without(node: int, logs: list[Factor], payoffs: list[Factor]) -> list[Factor]:
    scope, joint = added(logs)
    peaks = np.maximum(joint.max(axis := scope.index(node), keepdims=True), FLOOR)
    joint -= peaks
    total = np.exp(joint, out=joint).sum(axis, keepdims=True)
    message = _less(node, Factor(scope, Factor(scope, total).in_logs().values + peaks))
    if not payoffs:
        return [message]
    joint /= np.maximum(total, 1)
    whole, worth = added(payoffs, sorted({*scope, *(other for payoff in payoffs for other in payoff.nodes)}))
    return [message, _less(node, Factor(whole, Factor(scope, joint).over(whole) * worth))]


def _less(node: int, factor: Factor) -> Factor:
    """Summed over the node."""
    nodes = tuple(other for other in factor.nodes if other != node)
    return Factor(nodes, np.asarray(factor.values.sum(factor.nodes.index(node))))


def _order(scopes: Sequence[Sequence[int]], kept: Sequence[int], sizes: Sequence[int]) -> list[int]:
    """From the junction tree's planner, which takes each scope for a family. It wants as many nodes as those."""
    from workbench.models.bayes import _planning_kernels as planning

    nodes = sorted({node for scope in scopes for node in scope})
    places, count = {node: place for place, node in enumerate(nodes)}, max(len(nodes), len(scopes))
    own_sizes = np.array([*(sizes[node] for node in nodes), *[1] * (count - len(nodes))], np.int64)
    starts = starts_of([len(scope) for scope in scopes] + [0] * (count - len(scopes)))
    families = np.array([places[node] for scope in scopes for node in scope], np.int64)
    net, used = (own_sizes, starts, families, starts, np.zeros(0)), np.ones(count, np.bool_)
    fixed, costs, tried = np.where(np.arange(count) < len(nodes), -1, 0), np.ones(count), list[tuple[int, list[int]]]()
    costs[[places[node] for node in kept]] = LAST
    for size_weight in (1.0, 0.0):
        report_progress()
        order = planning.elimination_order(net, fixed, used, costs, size_weight)
        report_progress()
        plan = planning.plan_cliques(net, fixed, used, order)[0][1]
        tried.append((int((plan[planning.SEPARATOR, :count] * own_sizes).max()), order.tolist()))
        if tried[0][0] <= SMALL_TREE:
            break
    largest, best = min(tried)
    if max(largest, math.prod(sizes[node] for node in kept)) > LARGEST_CLIQUE:
        message = _(
            "The diagram is too densely connected: solving it exactly would need more than {limit} GB of memory. "
            "Remove some arrows, merge some states, or take fewer periods."
        )
        raise TooLarge(message.format(limit=MEMORY_LIMIT // 2**30))
    return [nodes[place] for place in best if nodes[place] not in kept]
