"""The quick methods: seasonal naive, exponential smoothing and Theta."""

from typing import NamedTuple

import numpy as np

from workbench.models.forecasting import _kernels
from workbench.models.forecasting.history import History
from workbench.models.forecasting.seasons import straight_line

# Smoothing has long forgotten anything earlier.
REMEMBERED = 1500
LEAST_ALPHA = 0.01
# The lowest and highest damping of no trend, a damped one and a straight one.
NO_TREND, DAMPED, STRAIGHT = (0.0, 0.0), (0.8, 0.98), (1.0, 1.0)


class Smoothed(NamedTuple):
    """`season` begins with the first period ahead."""

    alpha: float
    damping: float
    level: float
    slope: float
    season: np.ndarray
    squares: float
    parameters: int

    def ahead(self, steps: int) -> np.ndarray:
        growth = self.slope * np.cumsum(self.damping ** np.arange(1, steps + 1))
        return np.asarray(self.level + growth + np.resize(self.season, steps))


def fit_smoothing(values: np.ndarray, period: int, damping: tuple[float, float]) -> Smoothed:
    has_trend = damping != NO_TREND
    low = np.array([LEAST_ALPHA, 0, 0, damping[0]])
    high = np.array([1, 0.5 * has_trend, 0.6 * (period > 1), damping[1]])
    rates, states = np.array([0, 0.1 * high[1], 0, damping[1]]), np.zeros((3, 2 + period))
    squares = _kernels.fit(np.array(values), rates, low, high, has_trend, states)
    season, parameters = np.roll(states[0, 2:], -len(values)), int((high > low).sum()) + 2 + has_trend
    return Smoothed(rates[0], rates[3], states[0, 0], states[0, 1], season, squares, parameters)


def corrected_aic(deviance: float, parameters: int, count: int) -> float:
    return deviance + 2 * parameters * count / (count - parameters - 1) if count > parameters + 1 else np.inf


def naive(history: History) -> np.ndarray:
    return np.resize(history.values[-history.period :], history.steps)


def smoothing(history: History) -> np.ndarray:
    """No trend, a damped one and a straight one, mixed by their Akaike weights."""
    values = history.adjusted[-max(REMEMBERED, 4 * history.period) :]
    fits = [fit_smoothing(values, history.period, damping) for damping in (NO_TREND, DAMPED, STRAIGHT)]
    count = len(values)
    scores = np.array([corrected_aic(count * np.log(fit.squares + 1e-20), fit.parameters, count) for fit in fits])
    weights = np.exp((scores.min() - scores) / 2) if np.isfinite(scores.min()) else np.eye(3)[0]
    return history.restored(weights @ [fit.ahead(history.steps) for fit in fits] / weights.sum())


def theta(history: History) -> np.ndarray:
    """Simple smoothing with half of the long-run slope, which Hyndman and Billah showed the method to be."""
    values = history.adjusted[-REMEMBERED:]
    fit = fit_smoothing(values, 1, NO_TREND)
    lag = (1 - (1 - fit.alpha) ** len(values)) / fit.alpha
    return history.restored(fit.level + straight_line(values)[1] / 2 * (np.arange(history.steps) + lag))
