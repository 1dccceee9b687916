"""The compiled loop of value reduction. Sets of indiscernibility classes are bits."""

import math

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.prediction.rules._kernels import bit_count


@kernel("i8(i8[::1], i8[::1])")
def _shared(one: np.ndarray, other: np.ndarray) -> int:
    count = 0
    for word in range(len(one)):
        count += bit_count(one[word] & other[word])
    return count


@kernel("b1[::1](i8[:, ::1], i8[::1], i8[::1])")
def least_conditions(sets: np.ndarray, wanted: np.ndarray, barred: np.ndarray) -> np.ndarray:
    """Adds the one of the `sets` with the best FOIL gain until nothing barred is left, and then drops spare ones."""
    order, is_chosen = np.zeros(len(sets), np.int64), np.zeros(len(sets), np.bool_)
    kept, left, count = wanted.copy(), barred.copy(), 0
    for turn in range(len(sets)):
        right, wrong, most = _shared(kept, kept), _shared(left, left), -math.inf
        if wrong == 0:
            break
        for at in range(len(sets)):
            hits, misses = _shared(kept, sets[at]), _shared(left, sets[at])
            gain = hits * math.log(hits / (hits + misses) / (right / (right + wrong)))
            if misses < wrong and gain > most:
                most, order[turn] = gain, at
        best, count = order[turn], turn + 1
        is_chosen[best] = True
        for word in range(len(left)):
            kept[word] &= sets[best, word]
            left[word] &= sets[best, word]
    for spare in order[:count][::-1]:
        is_chosen[spare], left = False, barred.copy()
        for at in range(len(sets)):
            if is_chosen[at]:
                for word in range(len(left)):
                    left[word] &= sets[at, word]
        is_chosen[spare] = _shared(left, left) > 0
    return is_chosen
