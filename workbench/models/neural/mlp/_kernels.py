"""The compiled loops of the multilayer perceptron. One pass serves a single row, a batch and a whole map.

`weights` is flat: layer by layer, each neuron's weights and then its bias. `values` and `deltas` hold, layer by layer,
neurons × rows, with one more neuron that feeds the biases. `curves` has the hidden layers' Curve and the output's.
"""

from typing import Any

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.neural.activations import RAMP, SIGMOID

# Sums may be reordered, so that they run in vector registers. Infinity and NaN keep their meaning.
_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "arcp", "nsz"}}
_NET = "{0}[::1], i8[::1], f8[:, ::1], b1, b1, {0}[:, ::1], {0}[:, ::1]"
ANSWER, ERROR, GRADIENT = range(3)
RUNNING, STALLED, DIVERGED = range(3)
_BLOCK = 256


def _in_both_precisions(signature: str) -> list[str]:
    return [signature.format(real) for real in ("f8", "f4")]


@kernel(**_OPTIONS)
def _tanh(x: float) -> float:
    """Unlike the C library's, it runs in vector registers. `rise` is exp(y) − 1, and y doubles from x/64 to 2x."""
    real = type(x)
    y = (real(-19) if x < real(-19) else real(19) if x > real(19) else x) / real(64)
    rise = real(0)
    for order in range(9, 0, -1):
        rise = y * real(1 / order) * (real(1) + rise)
    for _doubling in range(7):
        rise *= rise + real(2)
    return rise / (rise + real(2))


@kernel(**_OPTIONS)
def _activate(sums: np.ndarray, form: float, low: float, high: float, gain: float) -> None:
    real = sums.dtype.type
    least, most = real(low), real(high)
    if form == SIGMOID:
        middle, reach, steepness = real((high + low) / 2), real((high - low) / 2), real(gain)
        for at in range(len(sums)):
            sums[at] = middle + reach * _tanh(steepness * sums[at])
    elif form == RAMP:
        for at in range(len(sums)):
            sums[at] = least if sums[at] < least else most if sums[at] > most else sums[at]
    else:
        for at in range(len(sums)):
            sums[at] = most if sums[at] >= 0 else least


@kernel(**_OPTIONS)
def _times_slope(deltas: np.ndarray, outputs: np.ndarray, form: float, low: float, high: float, gain: float) -> None:
    real = deltas.dtype.type
    least, most = real(low), real(high)
    if form == SIGMOID:
        steepness = real(2 * gain / (high - low))
        for at in range(len(deltas)):
            deltas[at] *= steepness * (outputs[at] - least) * (most - outputs[at])
    else:
        # A step's outputs are always at its ends, so its slope comes out as zero.
        for at in range(len(deltas)):
            deltas[at] = deltas[at] if (outputs[at] > least) & (outputs[at] < most) else real(0)


@kernel(**_OPTIONS)
def _softmax(sums: np.ndarray, count: int) -> None:
    for row in range(count):
        largest, total = -np.inf, 0.0
        for at in range(row, len(sums), count):
            largest = max(largest, sums[at])
        for at in range(row, len(sums), count):
            sums[at] = np.exp(sums[at] - largest)
            total += sums[at]
        for at in range(row, len(sums), count):
            sums[at] /= total


@kernel(**_OPTIONS)
def _compare(outputs: np.ndarray, targets: np.ndarray, rows: np.ndarray, entropy: bool, misses: np.ndarray) -> float:
    error, likelihood, count, width = 0.0, 1.0, len(rows), targets.shape[1]
    for unit in range(width):
        for row in range(count):
            target = targets[rows[row], unit]
            miss = misses[unit * count + row] = target - outputs[unit * count + row]
            if not entropy:
                error += 0.5 * miss * miss
            elif width == 1 or target > 0:
                # One logarithm serves many rows.
                likelihood *= 1 - abs(miss) + 1e-15
                if likelihood < 1e-200:
                    error, likelihood = error - np.log(likelihood), 1.0
    return float(error - np.log(likelihood))


@kernel(*_in_both_precisions(f"f8({_NET}, i8[::1], {{0}}[::1], {{0}}[::1], {{0}}[::1], i8)"), **_OPTIONS)
def propagate(
    weights: np.ndarray,
    sizes: np.ndarray,
    curves: np.ndarray,
    biases: bool,
    entropy: bool,
    inputs: np.ndarray,
    targets: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    deltas: np.ndarray,
    descent: np.ndarray,
    wanted: int,
) -> float:
    """The summed error of `rows`. `descent` gets minus its gradient, and `deltas` minus its slope at each sum."""
    count, last = len(rows), len(sizes) - 1
    for row in range(count):
        source = rows[row]
        for unit in range(inputs.shape[1]):
            values[np.uint64(unit * count + row)] = inputs[np.uint64(source), unit]
    start = first = 0
    for layer in range(last):
        fed, width, kind = sizes[layer] + 1, sizes[layer + 1], int(layer + 1 == last)
        end = start + fed * count
        values[end - count : end] = biases
        sums, matrix = values[end : end + width * count], weights[first : first + width * fed].reshape(width, fed)
        np.dot(matrix, values[start:end].reshape(fed, count), sums.reshape(width, count))
        if kind and entropy and width > 1:
            _softmax(sums, count)
        else:
            _activate(sums, curves[kind, 0], curves[kind, 1], curves[kind, 2], curves[kind, 3])
        start, first = end, first + width * fed
    if wanted == ANSWER:
        return 0.0
    error = _compare(values[start:], targets, rows, entropy, deltas[start:])
    for layer in range(last if wanted == GRADIENT else 0, 0, -1):
        fed, width, kind = sizes[layer - 1] + 1, sizes[layer], int(layer == last)
        own, before, first = deltas[start : start + width * count], start - fed * count, first - width * fed
        if not (kind and entropy):
            _times_slope(own, values[start:], curves[kind, 0], curves[kind, 1], curves[kind, 2], curves[kind, 3])
        blame, span = own.reshape(width, count), slice(first, first + width * fed)
        np.dot(blame, values[before:start].reshape(fed, count).T, descent[span].reshape(width, fed))
        if layer > 1:
            np.dot(weights[span].reshape(width, fed).T, blame, deltas[before:start].reshape(fed, count))
        start = before
    return float(error)


@kernel(*_in_both_precisions(f"f8({_NET})"), **_OPTIONS)
def mean_error(
    weights: np.ndarray,
    sizes: np.ndarray,
    curves: np.ndarray,
    biases: bool,
    entropy: bool,
    inputs: np.ndarray,
    targets: np.ndarray,
) -> float:
    values = np.empty((sizes.sum() + len(sizes)) * _BLOCK, weights.dtype)
    deltas, error = np.empty_like(values), 0.0
    for start in range(0, len(inputs), _BLOCK):
        rows = np.arange(start, min(start + _BLOCK, len(inputs)))
        error += propagate(
            weights, sizes, curves, biases, entropy, inputs, targets, rows, values, deltas, values, ERROR
        )
    return error / len(inputs)


@kernel("i8[::1](i8, i8, i8)", **_OPTIONS)
def row_order(count: int, seed: int, epoch: int) -> np.ndarray:
    """A shuffle that depends on the seed and the epoch alone, or the table's own order if the seed is negative."""
    order, state = np.arange(count), np.uint64((seed << 32) + epoch)
    for at in range(count if seed >= 0 else 0):
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        mixed = (state ^ (state >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
        other = (mixed >> np.uint64(32)) * np.uint64(at + 1) >> np.uint64(32)
        order[at], order[other] = order[other], order[at]
    return order


@kernel(**_OPTIONS)
def _correct(
    memory: np.ndarray, descent: np.ndarray, decay: np.ndarray, count: int, rule: np.ndarray, step: int
) -> None:
    real, weights, means, squares = descent.dtype.type, memory[0], memory[1], memory[2]
    share, rate, momentum, zero = real(1 / count), real(rule[0]), real(rule[1]), real(0)
    # What fades is set to zero in the end, since subnormal numbers are a hundred times slower.
    tiny = real(1e-18)
    if rule[2]:
        rate = real(rule[0] * np.sqrt(1 - 0.999 ** float(step)) / (1 - 0.9 ** float(step)))
        for at in range(len(weights)):
            pull = descent[at] * share - decay[at] * weights[at]
            mean = real(0.9) * means[at] + real(0.1) * pull
            squares[at] = real(0.999) * squares[at] + real(0.001) * pull * pull + tiny * tiny
            means[at] = zero if abs(mean) < tiny else mean
            weight = weights[at] + rate * mean / (np.sqrt(squares[at]) + real(1e-8))
            weights[at] = zero if abs(weight) < tiny else weight
    else:
        for at in range(len(weights)):
            move = momentum * means[at] + rate * (descent[at] * share - decay[at] * weights[at])
            means[at] = zero if abs(move) < tiny else move
            weights[at] += move


_LESSON = "{0}[:, ::1], {0}[:, ::1], {0}[:, ::1], {0}[:, ::1], {0}[::1], f8[::1], i8, i8, i8, f8"


@kernel(
    *_in_both_precisions(
        f"UniTuple(i8, 3)({{0}}[:, ::1], i8[::1], f8[:, ::1], b1, b1, {_LESSON}, f8[:, ::1], i8, i8, i8)"
    ),
    **_OPTIONS,
)
def train(
    memory: np.ndarray,
    sizes: np.ndarray,
    curves: np.ndarray,
    biases: bool,
    entropy: bool,
    inputs: np.ndarray,
    targets: np.ndarray,
    held_inputs: np.ndarray,
    held_targets: np.ndarray,
    decay: np.ndarray,
    rule: np.ndarray,
    batch: int,
    seed: int,
    patience: int,
    limit: float,
    errors: np.ndarray,
    best: int,
    step: int,
    stop: int,
) -> tuple[int, int, int]:
    """Corrects the weights once for each batch from `step` to `stop`. Returns the step, the best epoch and the status.

    `memory` has the weights, the optimiser's two averages, and the weights of the `best` epoch. `rule` is the rate,
    the momentum and whether to use Adam. `errors` has each epoch's training and validation error.
    """
    weights, count, batches = memory[0], len(inputs), -(-len(inputs) // batch)
    values = np.empty((sizes.sum() + len(sizes)) * batch, weights.dtype)
    deltas, descent = np.empty_like(values), np.empty_like(weights)
    while step < stop:
        epoch = step // batches
        order = row_order(count, seed, epoch)
        for start in range(step % batches * batch, min(count, (stop - epoch * batches) * batch), batch):
            rows = order[start : start + batch]
            error = propagate(
                weights, sizes, curves, biases, entropy, inputs, targets, rows, values, deltas, descent, GRADIENT
            )
            step += 1
            if not error < limit * len(rows):
                return step, best, DIVERGED
            errors[0, epoch] += error / count
            _correct(memory, descent, decay, len(rows), rule, step)
        if step % batches == 0 and len(held_inputs):
            errors[1, epoch] = mean_error(weights, sizes, curves, biases, entropy, held_inputs, held_targets)
            if best < 0 or errors[1, epoch] < errors[1, best]:
                best = epoch
                for at in range(len(weights)):
                    memory[3, at] = weights[at]
            elif epoch - best >= patience:
                return step, best, STALLED
    return step, best, RUNNING
