"""ARIMA by statsmodels, with the orders chosen from a short list."""

import warnings
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from workbench.models.forecasting.history import History
from workbench.models.forecasting.smoothing import corrected_aic

REMEMBERED, LEAST_VALUES, LONGEST_SEASON = 400, 12, 12
# The 5% point of the KPSS test.
WANDERS_ABOVE = 0.463
REFIT_AFTER = 1.3


class Form(NamedTuple):
    order: tuple[int, int, int]
    seasonal_order: tuple[int, int, int, int] = (0, 0, 0, 0)
    trend: str = "n"


class Arima:
    """Call it with ever longer histories. A fit is slow, so its weights serve until the history is much changed."""

    def __init__(self) -> None:
        self._fitted_to: History | None = None
        self._fits: list[tuple[Form, np.ndarray]] = []

    def __call__(self, history: History) -> np.ndarray:
        values, count = history.adjusted[-REMEMBERED:], len(history.values)
        if count < LEAST_VALUES or np.diff(values).std() < 1e-6:
            return np.full(history.steps, np.nan)
        with warnings.catch_warnings(record=True), np.errstate(all="ignore"), _thread_pools().limit(limits=1):
            # A fit that has not quite converged still forecasts, and the backtests judge it.
            warnings.simplefilter("ignore")
            try:
                then = self._fitted_to
                if then is None or _is_outgrown(then, history):
                    self._fits = [_best(values, forms) for forms in _forms(values, history.period)]
                    then = self._fitted_to = history
                # The weights hold on the scale that they were fitted to.
                gain, shift = history.spread / then.spread, (history.centre - then.centre) / then.spread
                # Through missing values the filter forecasts, and statsmodels need build no report of the fit.
                values = np.r_[values * gain + shift, np.full(history.steps, np.nan)]
                runs = (_model(values, form).filter(weights, return_ssm=True) for form, weights in self._fits)
                ahead = np.mean([run.forecasts[0, -history.steps :] for run in runs], axis=0)
                return history.restored((ahead - shift) / gain)
            except (np.linalg.LinAlgError, ValueError):
                return np.full(history.steps, np.nan)


@cache
def _thread_pools() -> Any:
    """The matrices are tiny, so on a busy machine several threads would spend their time waiting for each other."""
    # Only the libraries that are already loaded can be found.
    import_module("scipy.linalg")
    return import_module("threadpoolctl").ThreadpoolController()


def _is_outgrown(then: History, now: History) -> bool:
    """A jump to a new level shows in the spread. Weights from before it would pull the forecast back."""
    growth = max(len(now.values) / len(then.values), now.spread / then.spread)
    return growth > REFIT_AFTER or now.period != then.period


def _forms(values: np.ndarray, period: int) -> list[list[Form]]:
    """Likelihoods compare only within a list, since they are of different differences. The lists' best are averaged."""
    if _wanders(values):
        plain = [Form((0, 1, 1)), Form((0, 1, 1), trend="c"), Form((2, 1, 1), trend="c")]
    else:
        plain = [Form((1, 0, 0), trend="c"), Form((2, 0, 1), trend="c")]
    if 1 < period <= LONGEST_SEASON and len(values) >= 3 * period + 4:
        return [plain, [Form((0, 1, 1) if _wanders(values) else (2, 0, 0), (0, 1, 1, period))]]
    return [plain]


def _wanders(values: np.ndarray) -> bool:
    from statsmodels.tsa.stattools import kpss

    return bool(kpss(values, nlags=int(3 * len(values) ** 0.5 / 13))[0] > WANDERS_ABOVE)


def _model(values: np.ndarray, form: Form, simple_differencing: bool = False) -> Any:
    from statsmodels.tsa.statespace.sarimax import SARIMAX

    return SARIMAX(values, **form._asdict(), simple_differencing=simple_differencing, concentrate_scale=True)


def _best(values: np.ndarray, forms: list[Form]) -> tuple[Form, np.ndarray]:
    fits = []
    for form in forms:
        model = _model(values, form, simple_differencing=True)
        weights = model.fit(disp=False, maxiter=20, return_params=True)
        score = corrected_aic(-2 * model.loglike(weights), len(weights) + 1, model.nobs)
        fits.append((np.nan_to_num(score, nan=np.inf), form, weights))
    return min(fits, key=lambda fit: fit[0])[1:]
