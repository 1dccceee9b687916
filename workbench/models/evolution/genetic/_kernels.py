"""The compiled loops of breeding. Members are rows, the best first. A bit is a gene with two levels."""

# numba compiles these draws, and gives each thread a stream of its own.
# ruff: noqa: NPY002

import math

import numpy as np
from numpy.random import random

from workbench.core.compiling import kernel

# A mutation moves an ordered gene by up to its whole range, or by as little as this power of ten of it.
FINEST_STEP = -4.0
DRIFTING = 0.25


@kernel("i8(i8)")
def below(count: int) -> int:
    return int(random() * count)


@kernel("i8[::1](i8, i8, i8, f8[::1], i8)")
def selected(count: int, members: int, rivals: int, wheel: np.ndarray, seed: int) -> np.ndarray:
    """By the `wheel` of summed chances, or if that is empty by tournaments. It also seeds this thread's draws."""
    np.random.seed(seed)
    parents = np.empty(count, np.int64)
    for at in range(count):
        parent = members - 1
        if len(wheel):
            parent = min(parent, int(np.searchsorted(wheel, random())))
        else:
            for _rival in range(rivals):
                parent = min(parent, below(members))
        parents[at] = parent
    return parents


@kernel("Tuple((b1[:, ::1], f8[:, ::1]))(f8[:, ::1], i8[::1], i8, f8)")
def crossed(members: np.ndarray, parents: np.ndarray, cuts: int, rate: float) -> tuple[np.ndarray, np.ndarray]:
    """The places that each pair trades, and the children. With no `cuts`, a coin decides at each place."""
    width = members.shape[1]
    swapped, children = np.empty((len(parents) // 2, width), np.bool_), np.empty((len(parents), width))
    for pair in range(len(swapped)):
        is_crossed, trades, cuts_left, coins = random() < rate, 0, cuts, 0
        for place in range(width):
            if is_crossed and cuts == 0:
                coins = coins >> 1 if place % 32 else below(2**32)
                trades = coins & 1
            elif is_crossed and place and random() * (width - place) < cuts_left:
                trades, cuts_left = 1 - trades, cuts_left - 1
            swapped[pair, place] = trades
            children[2 * pair, place] = members[parents[2 * pair + trades], place]
            children[2 * pair + 1, place] = members[parents[2 * pair + 1 - trades], place]
    return swapped, children


@kernel("f8(f8, i8)")
def _within(position: float, size: int) -> float:
    return min(max(math.floor(position + 0.5), 0.0), size - 1.0) if size else min(max(position, 0.0), 1.0)


@kernel("f8[:, ::1](f8[:, ::1], i8[::1], b1[::1], f8)")
def mutated(children: np.ndarray, sizes: np.ndarray, slides: np.ndarray, rate: float) -> np.ndarray:
    """A gene that `slides` takes a step, and any other takes another of its levels."""
    mutants, (count, width) = children.copy(), children.shape
    for child in range(count):
        # No single gene can follow a slanting ridge or constraint, but the difference of two members lies along it.
        if random() < DRIFTING * min(1, rate * width):
            one, other, share = below(count), below(count), random()
            for at in range(width):
                if slides[at]:
                    drift = share * (children[one, at] - children[other, at])
                    mutants[child, at] = _within(children[child, at] + drift, sizes[at])
    cell, log_unchanged = -1.0, math.log1p(-min(rate, 1 - 1e-16))
    # The gaps between mutations are drawn, which takes far fewer draws than one for each gene.
    while rate > 0:
        cell += 1 + np.floor(math.log1p(-random()) / log_unchanged)
        if cell >= children.size:
            break
        child, at = divmod(int(cell), width)
        size, old = sizes[at], mutants[child, at]
        if slides[at]:
            step = random() * 10 ** (FINEST_STEP * random() ** 2)
            step = math.ceil(step * (size - 1)) if size else step
            mutants[child, at] = _within(old + step if random() < 0.5 else old - step, size)
        else:
            mutants[child, at] = (int(old) + 1 + below(size - 1)) % size
    return mutants


@kernel("b1[::1](f8[:, ::1], f8[::1], i8)")
def copies(members: np.ndarray, scores: np.ndarray, reach: int) -> np.ndarray:
    """Which members repeat one of the `reach` before them. Copies have equal scores, so they stand close."""
    is_copy = np.zeros(len(members), np.bool_)
    for at in range(len(members)):
        for other in range(at - 1, max(at - reach, 0) - 1, -1):
            if is_copy[at] or scores[other] != scores[at]:
                break
            place = 0
            while place < members.shape[1] and members[at, place] == members[other, place]:
                place += 1
            is_copy[at] = place == members.shape[1]
    return is_copy
