"""Runs alternatives on the same draws, and sums up how each one fares."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.progress import part_of_progress, report_progress
from workbench.core.words import _
from workbench.models.calculation.sheet import Calculation
from workbench.models.exploring.subject import case_words
from workbench.models.risk.drawing import Batch, Uncertainties

# Draws within a hypercube depend on each other, so the sampling error comes from the spread of independent groups.
GROUPS, STUDENT_95 = 20, 2.093
LARGEST_CUBE, BATCH, BATCH_CELLS = 2500, 25_000, 2_000_000
# The inputs of this many draws are kept, to find the drivers.
MOST_KEPT, MOST_KEPT_CELLS = 100_000, 1_000_000


@dataclass(frozen=True)
class Alternative:
    name: str
    output: str
    fixed: Mapping[str, Any]


@dataclass(frozen=True)
class Trials:
    """`outcomes` are alternatives × draws, and `inputs` are inputs × the first of those draws.

    Both leave out the `failed` draws, in which some alternative has no finite answer. `failure` describes one.
    `ends` has the number of draws up to the end of each independent group.
    """

    outcomes: np.ndarray
    inputs: np.ndarray
    ends: np.ndarray
    failed: int
    failure: str

    def error(self, values: np.ndarray, statistic: Callable[[np.ndarray], Any] = np.mean) -> Any:
        """Half the width of the statistic's 95% confidence interval."""
        report_progress(1)
        estimates = [statistic(group) for group in np.split(values, self.ends)[:-1]]
        return STUDENT_95 * np.std(estimates, axis=0, ddof=1) / math.sqrt(GROUPS)


def run_trials(uncertain: Uncertainties, alternatives: Sequence[Alternative], draws: int) -> Trials:
    cubes_a_group = math.ceil(draws / (GROUPS * LARGEST_CUBE))
    cube = draws // (GROUPS * cubes_a_group)
    model = uncertain.model
    width = model.width if isinstance(model, Calculation) else len(uncertain.inputs) + len(model.outputs)
    starts = range(0, draws, size := max(1, min(BATCH, BATCH_CELLS // width) // cube) * cube)
    outcomes, inputs, failure = np.empty((len(alternatives), draws)), [], ""
    for number, start in enumerate(starts):
        with part_of_progress(number, len(starts)):
            own = outcomes[:, start : start + size]
            batch = Batch(uncertain, own.shape[1], cube, number)
            for at, alternative in enumerate(alternatives):
                with part_of_progress(at, len(alternatives)):
                    own[at] = next(batch.course(alternative.fixed, [alternative.output], is_only_last=True))[0]
            if start < min(MOST_KEPT, MOST_KEPT_CELLS / len(uncertain.inputs)):
                inputs.append(batch.values())
            if not failure and len(failures := np.argwhere(np.isnan(own))):
                at, draw = failures[0]
                failure = _failure(uncertain, alternatives[at], batch.values()[:, draw])
    kept, ends = np.hstack(inputs), cube * cubes_a_group * np.arange(1, GROUPS + 1)
    if not failure:
        return Trials(outcomes, kept, ends, 0, "")
    is_answered = ~np.isnan(outcomes.sum(axis=0))
    ends = np.cumsum(is_answered, dtype=int)[ends - 1]
    kept = kept[:, is_answered[: kept.shape[1]]]
    if np.diff(ends, prepend=0).min() == 0:
        raise Refusal(_("Too few draws have a finite answer. {failure}").format(failure=failure))
    return Trials(outcomes[:, is_answered], kept, ends, draws - int(is_answered.sum()), failure)


def _failure(uncertain: Uncertainties, alternative: Alternative, values: np.ndarray) -> str:
    drawn = dict(zip(uncertain.distributions, values.tolist(), strict=True)) | dict(alternative.fixed)
    message = _("“{output}” has none with {case}. Does a formula divide by zero, or take a root below zero?")
    return message.format(output=alternative.output, case=case_words(uncertain.model, drawn, 8))


@dataclass(frozen=True)
class Stakes:
    """What counts as bad: an outcome on the wrong side of the `threshold`, and the worst `tail` of all outcomes.

    Without a threshold there is no chance of loss.
    """

    minimize: bool
    threshold: float | None
    tail: float

    @property
    def sign(self) -> int:
        return -1 if self.minimize else 1

    def is_loss(self, outcomes: np.ndarray) -> np.ndarray:
        """An outcome that is on the threshold but for rounding is none."""
        if self.threshold is None:
            return np.zeros(outcomes.shape, bool)
        slack = 1e-12 * max(abs(self.threshold), float(np.abs(outcomes[:1000]).mean()))
        return outcomes > self.threshold + slack if self.minimize else outcomes < self.threshold - slack

    def figures(self, ascending: np.ndarray) -> dict[str, float]:
        report_progress()
        worst_first, size = ascending[:: self.sign], self.tail * len(ascending)
        whole = math.ceil(size) - 1
        mean = float(ascending.mean() if ascending[0] < ascending[-1] else ascending[0])
        return {
            "mean": mean,
            **({} if self.threshold is None else {"chance_of_loss": float(self.is_loss(ascending).mean())}),
            **{f"p{percent}": float(percentile(ascending, percent / 100)) for percent in (10, 50, 90)},
            "expected_shortfall": float(worst_first[:whole].sum() + (size - whole) * worst_first[whole]) / size,
            "standard_deviation": float(np.sqrt((centred := ascending - mean) @ centred / len(centred))),
        }


def percentile(ascending: np.ndarray, shares: Any) -> Any:
    """Always a value that was drawn, so that a count stays whole."""
    return ascending[np.clip(np.ceil(np.multiply(shares, len(ascending)) - 1e-6).astype(int) - 1, 0, None)]
