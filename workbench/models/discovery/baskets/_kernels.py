"""Counts frequent itemsets depth first, with the baskets that hold each as a set of bits."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from workbench.core.compiling import kernel


@intrinsic  # type: ignore[untyped-decorator]
def _bits_in(_context: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


@kernel("UniTuple(i4[::1], 4)(i4[::1], i4[::1], i4[::1], i4[::1])")
def arrange(starts: np.ndarray, items: np.ndarray, ranks: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each basket's ranked items in order, and for each rank the stretches of its baskets that come before it.

    An item's rank is −1 if it is too rare. `counts` go by rank.
    """
    firsts = np.zeros(len(counts) + 1, np.int32)
    for rank in range(len(counts)):
        firsts[rank + 1] = firsts[rank] + counts[rank]
    opens, closes = np.empty(firsts[-1], np.int32), np.empty(firsts[-1], np.int32)
    ranked, filled, free = np.empty(len(items), np.int32), firsts.copy(), starts.copy()
    for basket in range(len(starts) - 1):
        for at in range(starts[basket], starts[basket + 1]):
            own = ranks[items[at]]
            if own >= 0:
                closes[filled[own]] = basket
                filled[own] += 1
    for rank in range(len(counts)):
        for at in range(firsts[rank], firsts[rank + 1]):
            holder = closes[at]
            opens[at], closes[at] = starts[holder], free[holder]
            ranked[free[holder]] = rank
            free[holder] += 1
    return ranked, firsts, opens, closes


@kernel(inline="always")
def _project(
    ranked: np.ndarray, opens: np.ndarray, closes: np.ndarray, rank: int, least: int
) -> tuple[np.ndarray, np.ndarray]:
    """The commoner items that are frequent in one item's baskets, each with its count, and their bits."""
    tally, kept, count = np.zeros(rank, np.int32), np.empty((rank, 2), np.int32), 0
    for basket in range(len(opens)):
        for at in range(np.uint32(opens[basket]), np.uint32(closes[basket])):
            tally[np.uint32(ranked[at])] += 1
    for other in range(rank):
        if tally[other] >= least:
            kept[count, 0], kept[count, 1] = other, tally[other]
            count += 1
        # It now gives the item's row of bits. All that are too rare share row 0, which saves a branch below.
        tally[other] = count if tally[other] >= least else 0
    bits = np.zeros((count + 1, (len(opens) + 63) // 64), np.uint64)
    for basket in range(len(opens) if count > 1 else 0):
        word, bit = np.uint32(basket >> 6), np.uint64(1) << np.uint64(basket & 63)
        for at in range(np.uint32(opens[basket]), np.uint32(closes[basket])):
            bits[np.uint32(tally[np.uint32(ranked[at])]), word] |= bit
    return kept[:count], bits[1:]


@kernel("i4[:, ::1](i4[::1], i4[::1], i4[::1], i4[::1], i8[::1], i8, i8, i8)")
def grow(
    ranked: np.ndarray,
    firsts: np.ndarray,
    opens: np.ndarray,
    closes: np.ndarray,
    roots: np.ndarray,
    least: int,
    longest: int,
    room: int,
) -> np.ndarray:
    """The itemsets whose rarest item is one of the `roots`, or the first `room` of them.

    Each is a row: its size, the item that it adds to the last row that is one smaller, and its count.
    """
    found, made = np.empty((room + 1, 3), np.int32), 0
    # By size: where its candidates start in the stack, and where those not yet grown end.
    lows, tops = np.zeros(longest + 2, np.int64), np.zeros(longest + 2, np.int64)
    for root in roots:
        if made == room:
            break
        low, high = firsts[root], firsts[root + 1]
        found[made, 0], found[made, 1], found[made, 2] = 1, root, high - low
        made += 1
        if longest == 1:
            continue
        pairs, own = _project(ranked, opens[low:high], closes[low:high], root, least)
        height, words = len(pairs) * min(longest, len(pairs) + 1), own.shape[1]
        stack, bits = np.empty((height, 2), np.int32), np.empty((height, words), np.uint64)
        for at in range(len(pairs)):
            stack[at, 0], stack[at, 1] = pairs[at, 0], pairs[at, 1]
            for word in range(words):
                bits[at, word] = own[at, word]
        size, tops[2] = 2, len(pairs)
        while size > 1 and made < room:
            if tops[size] == lows[size]:
                size -= 1
                continue
            last = tops[size] = tops[size] - 1
            found[made, 0], found[made, 1], found[made, 2] = size, stack[last, 0], stack[last, 1]
            made += 1
            if size == longest:
                continue
            top = last + 1
            for other in range(lows[size], last):
                one, two, both, count = bits[last], bits[other], bits[top], np.uint64(0)
                for word in range(words):
                    shared = both[word] = one[word] & two[word]
                    count += _bits_in(shared)
                stack[top, 0], stack[top, 1] = stack[other, 0], count
                top += np.int64(count) >= least
            size += 1
            lows[size], tops[size] = last + 1, top
    return found[:made].copy()
