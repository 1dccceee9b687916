"""What a least-squares fit leaves over, and the standard errors and intervals that rest on it."""

import math
from typing import Literal

import numpy as np

from workbench.core.table import Table
from workbench.models.prediction.least_squares import LinearFit
from workbench.models.prediction.statistics.coefficients import Estimates

Errors = Literal["classical", "robust", "serial"]


class Residuals:
    """`basis` has orthonormal columns that span the design, so every auxiliary regression is one product."""

    def __init__(self, fit: LinearFit, table: Table) -> None:
        self.fit, weights = fit, fit.model.weights
        self.basis, self.fitted = np.empty((len(table), fit.root.shape[1]), order="F"), np.empty(len(table))
        for rows, terms in fit.model.encoding.blocks(table):
            self.basis[rows], self.fitted[rows] = _in_basis(fit, terms), weights[0] + terms @ weights[1:]
        self.values = table[fit.model.target].values - self.fitted
        self.leverage = np.einsum("ij,ij->i", self.basis, self.basis)
        # A row that alone decides a term, as the only one of its category does, is always fitted exactly.
        self._slack = np.where(self.leverage < 1 - 1e-8, 1 - self.leverage, np.nan)

    @property
    def are_rounding(self) -> bool:
        return self.fit.residual_squares <= 1e-20 * self.fit.total_squares

    @property
    def lags(self) -> int:
        """Newey and West's rule of thumb."""
        return int(4 * (self.fit.rows / 100) ** (2 / 9))

    @property
    def influence(self) -> np.ndarray:
        """Cook's distances."""
        scale = self.basis.shape[1] * self.fit.residual_variance
        return np.asarray(np.nan_to_num((self.values / self._slack) ** 2 * self.leverage / scale))

    def beyond_fit(self, values: np.ndarray) -> np.ndarray:
        """The part of `values` that the terms cannot explain."""
        return np.asarray(values - self.basis @ (values @ self.basis))

    def estimates(self, errors: Errors) -> Estimates:
        fit, typical = self.fit, math.sqrt(self.fit.residual_variance)
        spread = fit.root * typical
        if errors != "classical":
            sizes = self.values / (self._slack if errors == "robust" else 1)
            scores = self.basis * np.where(np.isnan(self._slack), typical, sizes)[:, None]
            middle = scores.T @ scores
            for lag in range(1, self.lags + 1) if errors == "serial" else ():
                lagged = scores[lag:].T @ scores[:-lag]
                middle += (1 - lag / (self.lags + 1)) * (lagged + lagged.T)
            variances, directions = np.linalg.eigh(middle)
            spread = fit.root @ directions * np.sqrt(variances.clip(0))
        return Estimates(fit.model.encoding, fit.kept, fit.model.weights, spread, fit.degrees_of_freedom)


def prediction_margins(fit: LinearFit, table: Table) -> np.ndarray:
    """Half the width of each new row's 95% prediction interval."""
    from scipy.special import stdtrit

    leverage = (_in_basis(fit, fit.model.encoding.encode(table)) ** 2).sum(axis=1)
    return np.asarray(stdtrit(fit.degrees_of_freedom, 0.975) * np.sqrt(fit.residual_variance * (1 + leverage)))


def _in_basis(fit: LinearFit, terms: np.ndarray) -> np.ndarray:
    basis: np.ndarray = (fit.root[1:].T @ terms.T).T
    basis += fit.root[0]
    return basis
