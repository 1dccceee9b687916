"""The compiled loops of learning a structure: what each arrow would gain, and which change is best.

`arrows[child, parent]` marks an arrow, and `gains[child, parent]` is what adding or removing it does to the score.
"""

import math

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.bayes._planning_kernels import Array

NATS_PER_ROW, BIC, BDEU = range(3)
# Gains that differ by less than this are rounding error apart, and the first one wins.
TIE = 1e-6


@kernel(inline="always")
def _count_bits(word: np.uint64) -> np.uint64:
    """The compiler knows this idiom, and uses the processor's own instruction."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)


@kernel("u8[:, ::1](i2[:, ::1], i8[::1])")
def state_bits(states: Array, starts: Array) -> Array:
    """For each run of 64 cases, a word for each state of each node, whose bits mark the cases in that state."""
    bits = np.zeros((-(-states.shape[1] // 64), starts[-1]), np.uint64)
    for word in range(len(bits)):
        for node in range(len(states)):
            for at, state in enumerate(states[node, 64 * word : 64 * word + 64]):
                bits[word, starts[node] + max(state, 0)] |= np.uint64(state >= 0) << np.uint64(at)
    return bits


@kernel()
def _crossed(bits: Array, starts: Array, family: Array, cells: int) -> Array:
    """Counts the cases in each cell of the family's table and each state of every node, all in one pass."""
    counts = np.zeros((cells, starts[-1]), np.int64)
    masks, places = np.empty((2, 65), np.uint64), np.empty((2, 65), np.int64)
    for word in range(len(bits)):
        # Each member in turn splits the word's cases, which so fall into at most 64 groups.
        groups, side = 1, 0
        masks[0, 0], places[0, 0] = ~np.uint64(0), 0
        for member in family:
            split, first, size = 0, starts[member], starts[member + 1] - starts[member]
            for group in range(groups):
                for state in range(size):
                    mask = masks[side, group] & bits[word, first + state]
                    masks[1 - side, split], places[1 - side, split] = mask, places[side, group] * size + state
                    split += mask != 0
            groups, side = split, 1 - side
        for group in range(groups):
            mask, place = masks[side, group], np.uint64(places[side, group])
            for at in range(np.uint64(bits.shape[1])):
                counts[place, at] += np.int64(_count_bits(mask & bits[word, at]))
    return counts


@kernel()
def _row_score(counts: Array, prior: float, count_logs: Array) -> float:
    """One table row's log likelihood, or its log marginal likelihood if each cell has a `prior` count."""
    total, score = 0, 0.0
    for count in counts:
        total += count
        if count:
            score += math.lgamma(count + prior) - math.lgamma(prior) if prior else count_logs[count]
    if prior and total:
        return score + math.lgamma(prior * len(counts)) - math.lgamma(total + prior * len(counts))
    return float(score - count_logs[total])


@kernel("f8[::1](u8[:, ::1], i8[::1], i8[::1], i8, f8, f8[::1])")
def parent_gains(bits: Array, starts: Array, family: Array, score: int, worth: float, count_logs: Array) -> Array:
    """What each node would add to the score as one more parent of the family's last member.

    Both sides of each comparison count the same cases: those in which the family and that node are all known.
    """
    sizes, cells = starts[1:] - starts[:-1], 1
    for member in family:
        cells *= sizes[member]
    counts, size = _crossed(bits, starts, family, cells), sizes[family[-1]]
    gains, pooled, own = np.zeros(len(sizes)), np.empty(size, np.int64), np.empty(size, np.int64)
    prior = worth / cells if score == BDEU else 0.0
    for node in range(len(sizes)):
        cases = 0
        for row in range(0, cells, size):
            pooled[:] = 0
            for column in range(starts[node], starts[node + 1]):
                for state in range(size):
                    own[state] = counts[row + state, column]
                    pooled[state] += own[state]
                    cases += own[state]
                gains[node] += _row_score(own, prior / sizes[node], count_logs)
            gains[node] -= _row_score(pooled, prior, count_logs)
        if score == NATS_PER_ROW:
            gains[node] /= max(cases, 1)
        elif cases < 2 or size < 2 or sizes[node] < 2:
            gains[node] = -1
        elif score == BIC:
            gains[node] -= math.log(cases) / 2 * (cells - cells // size) * (sizes[node] - 1)
    return gains


@kernel()
def _distant_ancestors(arrows: Array) -> Array:
    """Marks, for each node, those that lead to it by a path of two arrows or more."""
    count = len(arrows)
    distant, waiting = np.zeros((count, count), np.bool_), arrows.sum(axis=1)
    ready = [node for node in range(count) if waiting[node] == 0]
    while ready:
        node = ready.pop()
        for child in range(count):
            if arrows[child, node]:
                for other in range(count):
                    distant[child, other] |= distant[node, other] | arrows[node, other]
                waiting[child] -= 1
                if waiting[child] == 0:
                    ready.append(child)
    return distant


@kernel("Tuple((i8, i8, b1, f8, i8))(b1[:, ::1], f8[:, ::1], i8[:, ::1], i8[::1])")
def best_change(arrows: Array, gains: Array, keys: Array, visited: Array) -> tuple[int, int, bool, float, int]:
    """The child and parent of the best arrow to add, remove or turn; whether to turn it; the gain; and the new key.

    A graph's key is the XOR of its arrows' `keys`. The last of those `visited` is this graph's, and none may recur.
    """
    distant, best = _distant_ancestors(arrows), (-1, -1, False, -np.inf, 0)
    for child in range(len(arrows)):
        for parent in range(len(arrows)):
            gain, key = gains[child, parent], visited[-1] ^ keys[child, parent]
            is_cycle = arrows[parent, child] or distant[parent, child]
            if gain > best[3] + TIE and not is_cycle and key not in visited:
                best = child, parent, False, gain, key
            if arrows[child, parent] and not distant[child, parent]:
                gain, key = gain + gains[parent, child], key ^ keys[parent, child]
                if gain > best[3] + TIE and key not in visited:
                    best = child, parent, True, gain, key
    return best
