"""Fits each family of distributions that could have given some values, and ranks the fits."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, special, stats

from workbench.core.errors import Refusal
from workbench.core.model import Distribution
from workbench.core.progress import report_progress
from workbench.models.risk.distributions import family_of

MOST_VALUES_LISTED, DIGITS = 12, 4
# A family's name, its parameters, and the same as scipy has it.
Candidate = tuple[str, tuple[float, ...], Any]
# At places between 0 and 1, given the peak. Written out, since a search asks hundreds of times and scipy checks each.
LogDensity = Callable[[np.ndarray, float], np.ndarray]


@dataclass(frozen=True)
class Fit:
    """`law` is scipy's. `score` is the Bayesian information criterion, and `gap` the Kolmogorov–Smirnov distance."""

    distribution: Distribution
    law: Any
    score: float
    gap: float


class Sample:
    """Values in rising order. A whole number stands for all that rounds to it, so counts and curves compete fairly."""

    def __init__(self, values: np.ndarray) -> None:
        self.values = values
        self.distinct, self.counts = np.unique(values, return_counts=True)
        self.is_whole = not (values % 1).any() and np.ptp(values) < 1e7 and np.abs(values).max() < 1e12
        self.half = 0.5 * self.is_whole
        # Lilliefors's limit at about 1%, or a gap too small to matter however many rows prove it.
        self.largest_fair_gap = max(1.1 / math.sqrt(len(values)), 0.03)

    def fits(self) -> list[Fit]:
        """The best first."""
        found = []
        with np.errstate(all="ignore"):
            for kind, parameters, law in (*self._curves(), *self._counts()):
                report_progress()
                if fit := self._judged(Distribution(kind, self._rounded(parameters)), law):
                    found.append(fit)
        return sorted(found, key=lambda fit: fit.score)

    def own_shape(self) -> Distribution:
        """The values themselves, for when no family fits."""
        if len(self.distinct) <= MOST_VALUES_LISTED:
            pairs = np.column_stack([self.distinct, (self.counts / len(self.values)).round(6)])
            return Distribution("discrete", tuple(pairs.ravel().tolist()))
        steps = 20 if len(self.values) < 200 else 50
        points = np.quantile(self.values, np.linspace(0, 1, steps + 1))
        # A straight run out to an extreme value would overstate the tail, so each end keeps its slice's mean instead.
        size = math.ceil(len(self.values) / steps)
        ends = 2 * np.array([self.values[:size].mean(), self.values[-size:].mean()]) - points[[1, -2]]
        points[[0, -1]] = ends.clip(points[[0, -2]], points[[1, -1]])
        return Distribution("percentiles", self._rounded(points))

    def _rounded(self, parameters: Any) -> tuple[float, ...]:
        """Values that lie close together far from zero need more digits."""
        digits = DIGITS + max(0, round(math.log10(np.abs(self.values).max() / np.ptp(self.values))))
        return tuple(
            float(round(each) if abs(each) >= 10**digits or each % 1 == 0 else f"{each:.{digits}g}")
            for each in parameters
        )

    def _judged(self, distribution: Distribution, law: Any) -> Fit | None:
        try:
            family_of(distribution)
        except Refusal:
            return None
        values, is_count = self.distinct, hasattr(law, "pmf")
        below, up_to = law.cdf(values - self.half), law.cdf(values + self.half)
        if is_count:
            logs = law.logpmf(values)
        elif self.is_whole:
            # Far up the tail, the chances below a value are too close to 1 to subtract.
            chances, far = up_to - below, below > 0.99
            chances[far] = law.sf(values[far] - 0.5) - law.sf(values[far] + 0.5)
            lost = ~np.isfinite(logs := np.log(chances))
            logs[lost] = law.logpdf(values[lost])
        else:
            logs = law.logpdf(values)
        score = len(distribution.parameters) * math.log(len(self.values)) - 2 * float((logs * self.counts).sum())
        seen = np.cumsum(np.r_[0, self.counts]) / len(self.values)
        gap = float(np.abs([seen[1:] - up_to, seen[:-1] - below]).max())
        return Fit(distribution, law, score, gap) if math.isfinite(score + gap) else None

    def _curves(self) -> Iterator[Candidate]:
        values, (least, most) = self.values, self.distinct[[0, -1]]
        # A curve would turn a few small counts into fractions.
        if len(self.distinct) == 2 or (self.is_whole and most - least < MOST_VALUES_LISTED):
            return
        mean, deviation = values.mean(), values.std()
        yield "normal", (mean, deviation), stats.norm(mean, deviation)
        # The true ends lie beyond the ends seen, by about one gap between neighbours.
        margin = max((most - least) / (len(values) - 1), self.half)
        low, high = least - margin, most + margin
        low = max(low, 0) if least >= 0 and not self.is_whole else low
        yield "uniform", (low, high), stats.uniform(low, high - low)
        yield self._three_points("triangular", stats.triang, lambda peak: (peak,), _log_triangular)
        yield self._three_points("pert", stats.beta, _pert_shapes, _log_pert)
        if least >= 0:
            yield "exponential", (mean,), stats.expon(scale=mean)
        # Far from zero these all look like the normal, and their fits lose their precision.
        if least > 0 and deviation > mean / 1000:
            spread, middle = np.log(values).std(), np.exp(np.log(values).mean())
            law = stats.lognorm(spread, scale=middle)
            yield "lognormal", (law.mean(), law.std()), law
            for kind, family in (("gamma", stats.gamma), ("weibull", stats.weibull_min)):
                shape, _origin, scale = family.fit(values / middle, floc=0)
                yield kind, (shape, scale * middle), family(shape, scale=scale * middle)
        if least > 0 and most < 1 and deviation > mean / 1000:
            start = np.array([mean, 1 - mean]) * (mean * (1 - mean) / deviation**2 - 1)
            shapes = np.exp(_least(lambda logs: stats.beta.nnlf((*np.exp(logs), 0, 1), values), np.log(start)))
            yield "beta", tuple(shapes), stats.beta(*shapes)

    def _three_points(
        self, kind: str, family: Any, shapes: Callable[[float], tuple[float, ...]], logs: LogDensity
    ) -> Candidate:
        """The ends are searched for beyond the values seen, and the peak between the ends."""
        least, span = self.distinct[0], np.ptp(self.distinct)
        scaled, weights = (self.distinct - least) / span, self.counts / len(self.values)

        def placed(free: np.ndarray) -> tuple[float, float, float]:
            below, above = np.exp(free[:2]) + 1e-4
            return (1 + math.sin(free[2])) / 2, -below, 1 + below + above

        def misfit(free: np.ndarray) -> float:
            peak, low, width = placed(free)
            return math.log(width) - float((logs((scaled - low) / width, peak) * weights).sum())

        peak, low, width = placed(
            _least(misfit, np.array([-3, -3, np.clip(6 * (scaled * weights).sum() - 3, -1.2, 1.2)]))
        )
        low, width = least + low * span, width * span
        return kind, (low, low + peak * width, low + width), family(*shapes(peak), low, width)

    def _counts(self) -> Iterator[Candidate]:
        if not self.is_whole or self.distinct[0] < 0:
            return
        mean, variance, most = self.values.mean(), self.values.var(), self.distinct[-1]
        if most == 1:
            yield "yesno", (mean,), stats.bernoulli(mean)
            return
        yield "poisson", (mean,), stats.poisson(mean)
        if variance < mean:
            tries = max(most, round(mean**2 / (mean - variance)))
            yield "binomial", (tries, mean / tries), stats.binom(tries, mean / tries)


def _log_triangular(places: np.ndarray, peak: float) -> np.ndarray:
    return np.asarray(np.log(2 * np.minimum(places / peak, (1 - places) / (1 - peak))))


def _pert_shapes(peak: float) -> tuple[float, float]:
    return 1 + 4 * peak, 5 - 4 * peak


def _log_pert(places: np.ndarray, peak: float) -> np.ndarray:
    rise, fall = _pert_shapes(peak)
    return np.asarray((rise - 1) * np.log(places) + (fall - 1) * np.log(1 - places) - special.betaln(rise, fall))


def _least(misfit: Callable[[np.ndarray], float], start: np.ndarray) -> np.ndarray:
    simplex = start + np.vstack([np.zeros(len(start)), np.eye(len(start)) / 2])
    options = {"initial_simplex": simplex, "xatol": 1e-2, "fatol": 1e-6}
    found = optimize.minimize(
        misfit, start, method="Nelder-Mead", options=options, callback=lambda _x: report_progress()
    )
    return np.asarray(found.x)
