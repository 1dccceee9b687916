"""The compiled loops that judge a population of rules. Sets of rows are bits."""

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.prediction.rules._kernels import bit_count, evidence_for

# A condition's genes are its column, its test, and two places among the column's levels.
UNUSED, UP_TO, FROM, BETWEEN = range(4)
GENES_A_CONDITION = 4


@kernel("i8[:, :, ::1](f8[:, ::1], i8[::1], i8[::1], b1[::1], i8)")
def conditions(
    positions: np.ndarray, counts: np.ndarray, reach: np.ndarray, is_ordered: np.ndarray, places: int
) -> np.ndarray:
    """For each member and condition: its column, or −1 if it is unused, and its first and last level."""
    found = np.empty((len(positions), positions.shape[1] // GENES_A_CONDITION, 3), np.int64)
    for member in range(len(found)):
        for at in range(found.shape[1]):
            gene = at * GENES_A_CONDITION
            column, test = int(positions[member, gene]) % len(counts), positions[member, gene + 1]
            one = int(positions[member, gene + 2]) * reach[column] // places
            other = 0 if test == UP_TO else counts[column] - 1
            # A category stands alone, and so does the level of missing cells.
            if not is_ordered[column] or one >= counts[column]:
                other = one
            elif test == BETWEEN:
                other = min(other, int(positions[member, gene + 3]) * reach[column] // places)
            found[member, at, 0] = -1 if test == UNUSED else column
            found[member, at, 1], found[member, at, 2] = min(one, other), max(one, other)
    return found


@kernel("i8[:, ::1](i8[:, :, ::1], i8[::1], i8[:, ::1], i8[:, ::1], i8[::1], i8[::1])")
def covered(
    rules: np.ndarray,
    offsets: np.ndarray,
    at_least: np.ndarray,
    up_to: np.ndarray,
    left: np.ndarray,
    wanted: np.ndarray,
) -> np.ndarray:
    """How many of the rows that each rule covers are `wanted`, and then how many it covers."""
    counts, rows = np.empty((2, len(rules)), np.int64), left.copy()
    for member in range(len(rules)):
        for word in range(len(rows)):
            rows[word] = left[word]
        for at in range(rules.shape[1]):
            if rules[member, at, 0] >= 0:
                start = offsets[rules[member, at, 0]]
                low, high = start + rules[member, at, 1], start + rules[member, at, 2]
                for word in range(len(rows)):
                    rows[word] &= at_least[low, word] & up_to[high, word]
        hits = size = 0
        for word in range(len(rows)):
            hits, size = hits + bit_count(rows[word] & wanted[word]), size + bit_count(rows[word])
        counts[0, member], counts[1, member] = hits, size
    return counts


@kernel("f8[::1](i8[:, ::1], i8, i8, f8[::1])")
def evidence(counts: np.ndarray, positives: int, rows: int, x_log_x: np.ndarray) -> np.ndarray:
    found = np.empty(counts.shape[1])
    for member in range(len(found)):
        found[member] = evidence_for(counts[0, member], counts[1, member], positives, rows, x_log_x)
    return found


@kernel("UniTuple(f8[::1], 2)(i8[:, :, ::1], i8[::1], b1[::1], f8[::1], f8[::1])")
def costs_and_violations(
    rules: np.ndarray, counts: np.ndarray, is_ordered: np.ndarray, costs: np.ndarray, end_costs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """It is a violation to use a column twice, or to use none."""
    paid, violations = np.zeros(len(rules)), np.zeros(len(rules))
    for member in range(len(rules)):
        is_empty = True
        for at in range(rules.shape[1]):
            column, first, last = rules[member, at, 0], rules[member, at, 1], rules[member, at, 2]
            if column >= 0:
                has_two_ends = is_ordered[column] and first > 0 and last < counts[column] - 1
                paid[member] += costs[column] + has_two_ends * end_costs[column]
                is_empty = is_repeat = False
                for before in range(at):
                    is_repeat |= rules[member, before, 0] == column
                violations[member] += is_repeat
        violations[member] += is_empty
    return paid, violations
