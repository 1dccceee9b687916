"""Each class as a bell-shaped cloud of rows: the arithmetic of discriminant analysis."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.columns import category_counts
from workbench.models.encoding import EncodedModel, Encoding
from workbench.models.evaluation import class_answers
from workbench.models.prediction.least_squares import independent_terms
from workbench.models.prediction.statistics.odds import OddsModel, log_shares

MOST_TERMS = 1000
# A cloud is flat if its variance in some direction is below this, in terms whose own variance is near 1.
FLAT_BELOW = 1e-10


class CloudModel(EncodedModel, Struct, frozen=True, tag="clouds"):
    """Each class has a centre, a matrix in `whiteners` that makes its cloud round, and a peak of log density."""

    target: str
    classes: tuple[str, ...]
    encoding: Encoding
    centres: np.ndarray
    whiteners: np.ndarray
    peaks: np.ndarray

    def answer(self, table: Table) -> Table:
        terms, clouds = self.encoding.encode(table), zip(self.centres, self.whiteners, self.peaks, strict=True)
        scores = np.array([peak - (((terms - centre) @ turn) ** 2).sum(axis=1) / 2 for centre, turn, peak in clouds])
        return class_answers(self.target, self.classes, np.exp(log_shares(scores)).T, self.encoding.notes(table))


class Clouds:
    """The classes of a table's last column, among the others. Covariances run over the `kept` terms."""

    def __init__(self, table: Table) -> None:
        self.target, self.encoding = table.columns[-1].pruned(), Encoding.fit(table, table.names[:-1], reference=True)
        if (width := len(self.encoding.terms)) > MOST_TERMS:
            message = _("These columns make {count} terms, and the limit is {most}. Choose fewer.")
            raise Refusal(message.format(count=format_number(width), most=format_number(MOST_TERMS)), setting="columns")
        self.terms, self.counts = self.encoding.encode(table), category_counts(self.target)
        self.freedom = len(table) - len(self.counts)
        self.kept = independent_terms(self.terms)[1:] if width < self.freedom else np.ones(width, bool)
        self.centres, self.scatters = np.empty((len(self.counts), width)), []
        for at in range(len(self.counts)):
            report_progress()
            own = self.terms.T.compress(self.target.values == at, axis=1)
            self.centres[at] = own.mean(axis=1)
            own -= self.centres[at, :, None]
            self.scatters.append((own @ own.T)[np.ix_(self.kept, self.kept)])
        self.within = np.sum(self.scatters, axis=0) / max(self.freedom, 1)
        self.log_shares = np.log(self.counts / len(table))

    @cached_property
    def pooled(self) -> np.ndarray:
        return _steadied(self.within, np.diag(np.diag(self.within) + 1e-6), self.freedom)

    @cached_property
    def covariances(self) -> list[np.ndarray]:
        pairs = zip(self.scatters, self.counts - 1, strict=True)
        return [_steadied(scatter / max(freedom, 1), self.pooled, freedom) for scatter, freedom in pairs]

    @property
    def flat_classes(self) -> list[str]:
        triples = zip(self.target.labels, self.scatters, self.counts - 1, strict=True)
        return [name for name, scatter, freedom in triples if is_flat(scatter / max(freedom, 1))]

    def linear_model(self) -> OddsModel:
        turn = self._whitener(self.pooled)
        places = self.centres @ turn
        weights = np.c_[self.log_shares - (places**2).sum(axis=1) / 2, places @ turn.T]
        return OddsModel(self.target.name, self.target.labels, self.encoding, weights)

    def quadratic_model(self) -> CloudModel:
        turns = np.array([self._whitener(each) for each in self.covariances])
        peaks = self.log_shares - np.array([np.linalg.slogdet(each)[1] for each in self.covariances]) / 2
        return CloudModel(self.target.name, self.target.labels, self.encoding, self.centres, turns, peaks)

    def functions(self) -> tuple[np.ndarray, np.ndarray]:
        """Fisher's discriminant functions, best first: their eigenvalues, and their weights as terms × functions."""
        turn = self._whitener(self.pooled)
        apart = (self.centres - self.terms.mean(axis=0)) @ turn * np.sqrt(self.counts / max(self.freedom, 1))[:, None]
        _left, lengths, directions = np.linalg.svd(apart, full_matrices=False)
        weights = turn @ directions[: len(self.counts) - 1].T
        signs = np.sign(weights[np.abs(weights).argmax(axis=0), np.arange(weights.shape[1])])
        return lengths[: weights.shape[1]] ** 2, weights * signs

    def equal_spread_test(self) -> tuple[float, float]:
        """Box's M as a chi-square statistic, and its p-value. No class may be flat."""
        from scipy.special import chdtrc

        width, freedoms, others = len(self.within), self.counts - 1, len(self.counts) - 1
        volumes = np.array([np.linalg.slogdet(each)[1] for each in self.covariances])
        m = self.freedom * np.linalg.slogdet(self.within)[1] - freedoms @ volumes
        excess = (np.sum(1 / freedoms) - 1 / self.freedom) * (2 * width**2 + 3 * width - 1) / (6 * (width + 1) * others)
        statistic = max(float(m * (1 - excess)), 0)
        return statistic, float(chdtrc(width * (width + 1) * others / 2, statistic))

    def _whitener(self, covariance: np.ndarray) -> np.ndarray:
        variances, directions = np.linalg.eigh(covariance)
        turn = np.zeros((len(self.kept), len(variances)))
        turn[self.kept] = directions / np.sqrt(variances.clip(FLAT_BELOW**2))
        return turn


def is_flat(covariance: np.ndarray) -> bool:
    return bool(np.linalg.eigvalsh(covariance).min(initial=1) < FLAT_BELOW)


def _steadied(covariance: np.ndarray, plainer: np.ndarray, freedom: int) -> np.ndarray:
    """A flat cloud is mixed with a `plainer` one, the more so the fewer rows there are for each term."""
    if not is_flat(covariance):
        return covariance
    share = len(covariance) / (len(covariance) + freedom)
    return np.asarray((1 - share) * covariance + share * plainer)
