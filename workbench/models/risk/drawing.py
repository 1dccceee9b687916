"""Draws a model's uncertain inputs, by Latin hypercube sampling."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.model import Distribution, Input, Model
from workbench.core.progress import report_progress
from workbench.core.settings import Setting
from workbench.core.words import _
from workbench.models.calculation.sheet import Calculation
from workbench.models.columns import quoted
from workbench.models.risk.correlating import correlate, correlations_of
from workbench.models.risk.distributions import quantiles
from workbench.models.risk.families import EDGE

# Beyond this an answer counts as infinite, since its square would be.
LARGEST_ANSWER = 1e100

AFRESH = Setting(
    _("Drawn each period"),
    _("Uncertain inputs that change from period to period, like a month's sales. The rest are drawn once."),
    figures="input",
    unset=_("All are drawn once"),
)


def distribution_of(given: Input) -> Distribution | None:
    """None for a choice or a known value. Low, likely and high make a triangle."""
    if given.controlled or isinstance(given.base, str):
        return None
    if given.distribution:
        return given.distribution
    low, high = (given.base if end is None else end for end in (given.low, given.high))
    if not low <= given.base <= high:
        raise Refusal(_("The likely value of “{name}” must lie between its low and high.").format(name=given.name))
    return Distribution("triangular", (low, given.base, high)) if low < high else None


def periods_of(model: Model) -> int:
    return model.periods if isinstance(model, Calculation) else 1


def hypercubes(random: np.random.Generator, inputs: int, count: int, size: int) -> np.ndarray:
    """`count` chances for each input. Each run of `size` has one in every slice of 1/size, in an order of its own."""
    slices = np.tile(np.arange(size, dtype=float), (inputs, -(-count // size), 1))
    chances = random.permuted(slices, axis=2, out=slices).reshape(inputs, -(-count // size) * size)[:, :count]
    chances += random.random((inputs, count))
    chances /= size
    return chances


class Uncertainties:
    """The uncertain inputs of a model. Those named `afresh` are drawn in every period, and the rest once for all."""

    def __init__(self, model: Model, afresh: Sequence[str] | None, seed: int) -> None:
        self.model, self.seed, inputs = model, seed, model.inputs
        self.distributions = {each.name: found for each in inputs if (found := distribution_of(each))}
        self.inputs = [each for each in inputs if each.name in self.distributions]
        self.afresh = [name for name in afresh or () if name in self.distributions]
        self._correlations = correlations_of(self.inputs)
        self._is_afresh = np.array([each.name in self.afresh for each in self.inputs], bool)
        if len(mixed := np.argwhere((self._correlations != 0) & np.outer(self._is_afresh, ~self._is_afresh))):
            message = _("{names} are correlated, so draw both each period, or neither.")
            raise Refusal(message.format(names=quoted([self.inputs[at].name for at in mixed[0]])), setting="afresh")
        pairs = ((one.name, other) for one in inputs for other, strength in one.correlations.items() if strength != 0)
        self.warnings = [
            _("The correlation of {names} has no effect, as they are not both uncertain.").format(names=quoted(pair))
            for pair in sorted({tuple(sorted(pair)) for pair in pairs if not self.distributions.keys() >= set(pair)})
        ]
        if certain := [name for name in afresh or () if name not in self.afresh]:
            self.warnings.append(_("Not uncertain, and so never drawn: {names}.").format(names=quoted(certain)))

    def timing(self) -> str:
        """Says which inputs are drawn once, and which each period."""
        once = [name for name in self.distributions if name not in self.afresh]
        kept = _("Drawn once and kept for every period: {names}.").format(names=quoted(once))
        renewed = _("Drawn afresh each period: {names}.").format(names=quoted(self.afresh))
        return " ".join([kept] * bool(once) + [renewed] * bool(self.afresh))

    def draw(self, count: int, cube: int, batch: int, period: int | None = None) -> dict[str, np.ndarray]:
        """The inputs that are drawn in that `period`, or else once. The same arguments give the same draws."""
        chosen = np.flatnonzero(self._is_afresh == (period is not None))
        if not len(chosen):
            return {}
        random = np.random.default_rng([self.seed, batch, 0 if period is None else period + 1])
        chances = hypercubes(random, len(chosen), count, cube)
        correlate(chances, self._correlations[np.ix_(chosen, chosen)])
        drawn = {}
        for at, own in zip(chosen, chances.clip(EDGE, 1 - EDGE, out=chances), strict=True):
            values = quantiles(self.distributions[name := self.inputs[at].name], own)
            drawn[name] = np.round(values) if self.inputs[at].whole else values
        return drawn


class Batch:
    """Some draws, on which the model can be run as often as needed. They come in hypercubes of `cube` draws."""

    def __init__(self, uncertain: Uncertainties, count: int, cube: int, number: int = 0) -> None:
        self._uncertain, self._count, self._place = uncertain, count, (count, cube, number)
        self._once, self._averages = uncertain.draw(*self._place), dict[str, Any]()

    def course(
        self, fixed: Mapping[str, Any], outputs: Sequence[str], is_only_last: bool = False
    ) -> Iterator[np.ndarray]:
        """Outputs × draws for each period, with NaN where there is no finite answer."""
        model, self._averages = self._uncertain.model, {}

        def values_in(period: int) -> dict[str, Any]:
            report_progress(period / periods_of(model))
            fresh = self._uncertain.draw(*self._place, period)
            self._averages = {name: self._averages.get(name, 0) + fresh[name] / periods_of(model) for name in fresh}
            return {**self._once, **fresh, **fixed}

        for answers in (
            model.course(values_in, outputs, is_only_last)
            if isinstance(model, Calculation)
            else [model.evaluate(values_in(0), outputs)]
        ):
            stacked = np.array([np.broadcast_to(each, self._count) for each in answers], float)
            stacked[np.abs(stacked) > LARGEST_ANSWER] = np.nan
            yield stacked

    def values(self) -> np.ndarray:
        """Inputs × draws, after a course. An input that is drawn each period has its average."""
        drawn = self._once | self._averages
        return np.array([drawn[name] for name in self._uncertain.distributions])
