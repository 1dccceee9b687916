"""How far each table entry can move one probability, exactly, from two passes over the network.

P(findings) is linear in an entry whose row is rescaled with it, and so is P(outcome, findings). The posteriors of
a node's family give both slopes, for all of its entries at once, and the probability is the ratio of the two lines.
"""

from typing import Literal, NamedTuple

import numpy as np

from workbench.core.progress import report_progress
from workbench.models.bayes.asking.questions import ROUNDING
from workbench.models.bayes.paths import reached
from workbench.models.bayes.situation import Situation

Basis = Literal["nearer", "value"]


class Swings(NamedTuple):
    """For each entry: its node, its place in the flattened table, and its value. `tried` has a row of lowered and a
    row of raised values, and `reached` the probability with each.
    """

    nodes: np.ndarray
    cells: np.ndarray
    values: np.ndarray
    slopes: np.ndarray
    tried: np.ndarray
    reached: np.ndarray


def swings(
    now: Situation, outcome: tuple[int, int], chance: float, nodes: list[int], share: float, basis: Basis
) -> Swings:
    """Covers the entries of `nodes` that lie strictly between 0 and 1. `chance` is P(outcome), and is not 0."""
    target, state = outcome
    parents = [() if node in now.done else own for node, own in enumerate(now.tree.parents)]
    bearing = reached(parents, [*now.seen, target]) - now.done.keys()
    nodes, parts = [node for node in nodes if node in bearing], [np.empty((5, 0))]
    both = (now.tree.families(seen, now.done, nodes) or [] for seen in (now.seen, now.seen | {target: state}))
    for node, *posteriors in zip(nodes, *both, strict=True):
        report_progress()
        table = now.nodes[node].table
        cells = np.flatnonzero(_changeable(table, basis))
        slopes = (_relative_slopes(table, posterior, cells) for posterior in posteriors)
        parts.append(np.array([np.full(len(cells), node), cells, table.ravel()[cells], *slopes]))
    owners, places, values, below, above = np.concatenate(parts, axis=1)
    step = share * (values if basis == "value" else np.minimum(values, 1 - values))
    tried = np.array([values - step, np.minimum(values + step, 1)])
    numerators, denominators = 1 + above * (tried - values), 1 + below * (tried - values)
    # Where the findings become impossible both lines reach 0, so their ratio was constant all the way there.
    ratios = np.divide(numerators, denominators, out=np.ones_like(tried), where=denominators > 1000 * ROUNDING)
    chances = (chance * ratios).clip(0, 1)
    return Swings(owners.astype(int), places.astype(int), values, chance * (above - below), tried, chances)


def _changeable(table: np.ndarray, basis: Basis) -> np.ndarray:
    """Measured from the nearer end, the two entries of a row make the same change, so the smaller stands for both."""
    changeable = (table > 0) & (table < 1)
    if basis == "nearer":
        is_pair = (table > 0).sum(axis=-1, keepdims=True) == 2
        larger = table.shape[-1] - 1 - table[..., ::-1].argmax(axis=-1, keepdims=True)
        changeable &= ~(is_pair & (np.arange(table.shape[-1]) == larger))
    return np.asarray(changeable)


def _relative_slopes(table: np.ndarray, posterior: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The slope of P(findings) in each entry, divided by P(findings)."""
    values, own = table.ravel()[cells], posterior.ravel()[cells]
    rest = posterior.sum(axis=-1).ravel()[cells // table.shape[-1]] - own
    return np.asarray(own / values - rest / (1 - values))
