"""The likeliest state of all the nodes together."""

from typing import NamedTuple

import numpy as np

from workbench.core.progress import report_progress
from workbench.models.bayes.elimination.factors import Factor, added, eliminate
from workbench.models.bayes.junction import JunctionTree, States

# Logarithms that differ by less than this are rounding error apart.
TIE = 1e-10


class Explanation(NamedTuple):
    """A state for every node, and the logarithm of their joint probability, findings included."""

    states: list[int]
    log_probability: float
    is_tied: bool


def best_explanation(tree: JunctionTree, seen: States, done: States) -> Explanation:
    order, met = tree.elimination_order(seen, done), dict[int, list[Factor]]()
    # Numbered by their turn, the node that goes is always the first axis, along which numpy is quickest.
    known = dict.fromkeys(np.flatnonzero(tree.sizes == 1).tolist(), 0) | {**seen, **done}
    turns = {node: turn for turn, node in enumerate([*order, *known])}
    states = {turns[node]: state for node, state in known.items()}

    def without(turn: int, factors: list[Factor]) -> list[Factor]:
        met[turn], clique = factors, added(factors)
        report_progress(turn / len(order))
        return [Factor(clique.nodes[1:], clique.values.max(axis=0))]

    tables = (
        Factor.of([turns[member] for member in (*tree.parents[at], at)], node.table, states).in_logs()
        for at, node in enumerate(tree.nodes)
        if at not in done
    )
    (left,), is_tied = eliminate([tables], range(len(order)), without), False
    for turn in reversed(met):
        given = [values.T[*map(states.__getitem__, nodes[:0:-1])] for nodes, values in met[turn]]
        scores = np.add.reduce(given).tolist()
        bar = max(scores) - TIE
        best = [state for state, score in enumerate(scores) if score >= bar]
        states[turn], is_tied = best[0], is_tied or len(best) > 1
    return Explanation([states[turns[node]] for node in range(len(turns))], float(added(left).values), is_tied)
