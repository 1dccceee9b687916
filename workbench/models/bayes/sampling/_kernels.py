"""The compiled loops of importance sampling: draw weighted cases, and add them up."""

import math

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.bayes._planning_kernels import Array

# Where each node's factors start; where each factor's terms start; each term's node and stride; where each factor's
# cells start; and the cells. A node's first factor is its own table, and the rest lean it towards the findings.
Proposal = tuple[Array, Array, Array, Array, Array, Array]
PROPOSAL = "Tuple((i8[::1], i8[::1], i8[::1], i8[::1], i8[::1], f8[::1]))"


@kernel(inline="always")
def _row(proposal: Proposal, factor: int, cases: Array, case: int) -> int:
    """Where the factor's cells for the states drawn so far start."""
    _factor_starts, term_starts, terms, strides, cell_starts, _cells = proposal
    row = int(cell_starts[factor])
    for term in range(term_starts[factor], term_starts[factor + 1]):
        row += cases[case, terms[term]] * strides[term]
    return row


@kernel(f"void({PROPOSAL}, i8[::1], i8[::1], i8[::1], f8, f8[:, ::1], i4[:, ::1], f8[::1])")
def draw(
    proposal: Proposal,
    sizes: Array,
    order: Array,
    fixed: Array,
    caution: float,
    dice: Array,
    cases: Array,
    log_weights: Array,
) -> None:
    """Fills in the nodes of `order` in each case. A `caution` share of each draw follows the node's own table."""
    factor_starts, cells, shares = proposal[0], proposal[5], np.empty(sizes.max())
    for case in range(len(cases)):
        weight, log_weight = 1.0, 0.0
        for node in order:
            size, chosen, total = sizes[node], fixed[node], 0.0
            own = _row(proposal, factor_starts[node], cases, case)
            for state in range(size):
                shares[state] = cells[own + state]
            for factor in range(factor_starts[node] + 1, factor_starts[node + 1]):
                row, total = _row(proposal, factor, cases, case), 0.0
                for state in range(size):
                    shares[state] *= cells[row + state]
                    total += shares[state]
            if chosen >= 0:
                weight *= shares[chosen]
            else:
                leaning = (1 - caution) / total if total > 1e-300 else 0.0
                plain, left, share = caution if leaning else 1.0, dice[case, node], 1.0
                for state in range(size):
                    if left >= 0 and cells[own + state] > 0:
                        chosen, share = state, leaning * shares[state] + plain * cells[own + state]
                        left -= share
                weight *= cells[own + chosen] / share
            cases[case, node] = chosen
            if not 1e-50 < weight < 1e50:
                weight, log_weight = 1.0, log_weight + np.log(weight)
                if log_weight == -math.inf:
                    break
        log_weights[case] = log_weight + np.log(weight)


@kernel("void(i4[:, ::1], f8[::1], i8[::1], f8[:, ::1])")
def tally(cases: Array, weights: Array, starts: Array, sums: Array) -> None:
    """Adds each case's weight, and its square, to the two sums of each of its states."""
    for case in range(len(cases)):
        weight = weights[case]
        for node in range(cases.shape[1] if weight else 0):
            cell = starts[node] + cases[case, node]
            sums[cell, 0] += weight
            sums[cell, 1] += weight * weight
