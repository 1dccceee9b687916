"""Exponential smoothing with additive errors, fitted by least squares."""

import numpy as np

from workbench.core.compiling import kernel


@kernel("f8(f8[::1], f8[::1], b1, f8[:, ::1])")
def smooth(values: np.ndarray, rates: np.ndarray, has_trend: bool, states: np.ndarray) -> float:
    """The sum of squared errors from the best starting level and slope. The season starts from nothing.

    `rates` are alpha, beta ÷ alpha, gamma ÷ (1 − alpha) and the damping. `states` has three rows, and the first is
    left holding the last level, the last slope and the season. Errors are linear in the start, so the other two follow
    a unit of starting level and of starting slope, and least squares says how much of each to add.
    """
    alpha, beta, gamma, damping = rates[0], rates[0] * rates[1], (1 - rates[0]) * rates[2], rates[3]
    for run in range(3):
        for at in range(states.shape[1]):
            states[run, at] = 0.0
    level, slope, level_a, slope_a, level_b, slope_b = 0.0, 0.0, 1.0, 0.0, 0.0, 1.0 if has_trend else 0.0
    ee = ea = eb = aa = ab = bb = 0.0
    place = 2
    for value in values:
        slope, slope_a, slope_b = damping * slope, damping * slope_a, damping * slope_b
        e = value - level - slope - states[0, place]
        a = -level_a - slope_a - states[1, place]
        b = -level_b - slope_b - states[2, place]
        level, level_a, level_b = (
            level + slope + alpha * e,
            level_a + slope_a + alpha * a,
            level_b + slope_b + alpha * b,
        )
        slope, slope_a, slope_b = slope + beta * e, slope_a + beta * a, slope_b + beta * b
        states[0, place] += gamma * e
        states[1, place] += gamma * a
        states[2, place] += gamma * b
        ee, ea, eb, aa, ab, bb = ee + e * e, ea + e * a, eb + e * b, aa + a * a, ab + a * b, bb + b * b
        place = place + 1 if place + 1 < states.shape[1] else 2
    bb += 0.0 if has_trend else 1.0
    determinant = max(aa * bb - ab * ab, 1e-300)
    of_a, of_b = (eb * ab - ea * bb) / determinant, (ea * ab - eb * aa) / determinant
    states[0, 0], states[0, 1] = level + of_a * level_a + of_b * level_b, slope + of_a * slope_a + of_b * slope_b
    for at in range(2, states.shape[1]):
        states[0, at] += of_a * states[1, at] + of_b * states[2, at]
    # Some rates make a long season unstable, and the errors then grow until their sums lose all meaning.
    return float(max(ee + of_a * ea + of_b * eb, 1e-13 * ee))


@kernel("f8(f8[::1], f8[::1], f8[::1], f8[::1], b1, f8[:, ::1])")
def fit(
    values: np.ndarray, rates: np.ndarray, low: np.ndarray, high: np.ndarray, has_trend: bool, states: np.ndarray
) -> float:
    """Moves `rates` to their best between `low` and `high`: by a scan of alpha, then by ever smaller steps in each."""
    least, best = np.inf, low[0]
    for share in (0.0, 0.1, 0.3, 0.6, 1.0):
        rates[0] = low[0] + share * (high[0] - low[0])
        squares = smooth(values, rates, has_trend, states)
        if squares < least:
            least, best = squares, rates[0]
    rates[0], step = best, 0.16
    while step > 0.004:
        before = least
        for at in range(4):
            for sign in (1.0, -1.0):
                kept = rates[at]
                rates[at] = min(max(kept + sign * step * (high[at] - low[at]), low[at]), high[at])
                squares = least if rates[at] == kept else smooth(values, rates, has_trend, states)
                if squares < least:
                    least = squares
                    break
                rates[at] = kept
        if not least < before * (1 - 1e-5):
            step /= 2
    return float(smooth(values, rates, has_trend, states))
