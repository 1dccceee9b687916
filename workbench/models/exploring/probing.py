"""Asks a model for one output in many cases at once, and moves each input across its range."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from workbench.core.errors import Refusal
from workbench.core.model import Input, Model, Output
from workbench.core.progress import part_of_progress, report_progress
from workbench.core.words import _
from workbench.models.calculation.sheet import Calculation
from workbench.models.exploring.subject import Values, case_words, direction_of, output_of, written

# How far an input without a range is moved, as a share of its value.
USUAL_CHANGE = 0.1
SWEEP_POINTS, CASES_AT_ONCE = 21, 1024
# Answers that differ by less than this share are rounding error apart.
TIE = 1e-9


def has_few_values(each: Input) -> bool:
    return bool(each.categories or each.options)


def is_undecided(each: Input) -> bool:
    """A choice that the model makes for itself, as a network does."""
    return each.controlled and bool(each.categories) and each.base not in each.categories


def has_range(each: Input) -> bool:
    return len(each.categories or each.options) > 1 or limits_of(each)[0] < limits_of(each)[1]


def limits_of(each: Input) -> tuple[float, float]:
    """Its range, which for a missing end stops at the base value."""
    if isinstance(each.base, str):
        return 0, 0
    if each.options:
        return min(each.options), max(each.options)
    return each.base if each.low is None else each.low, each.base if each.high is None else each.high


def widened(each: Input, change: float) -> Input:
    """With a range of that share of its value to either side."""
    if isinstance(each.base, str) or each.options or each.kind == "date":
        return each
    step = max(abs(each.base) * change, each.whole)
    return replace(each, low=each.base - step, high=each.base + step)


def with_range(each: Input) -> Input:
    """One that has none is given half its value to either side, so that it can be drawn and slid."""
    if has_range(each) or isinstance(each.base, str):
        return each
    if 0 < each.base < 1 and not each.whole:
        # It may well be a probability.
        return replace(each, low=each.base / 2, high=min(1.5 * each.base, 1))
    return widened(each, 0.5) if each.base else replace(each, low=-1, high=1)


def width_of(each: Input) -> float:
    return float(np.ptp(limits_of(with_range(each)))) or 1.0


def candidates(each: Input, count: int) -> np.ndarray:
    """Its categories or options, or else about `count` numbers across its range and its base value."""
    if has_few_values(each):
        return np.array(each.categories or sorted(each.options))
    numbers = np.linspace(*limits_of(each), count)
    return np.unique(np.r_[numbers.round() if each.whole else numbers, each.base])


def answers_in(model: Model, cases: Sequence[Values], outputs: Sequence[str]) -> np.ndarray:
    """Outputs × cases, with NaN for what is not finite."""
    bases, parts = {each.name: each.base for each in model.inputs}, [np.empty((len(outputs), 0))]
    batches = [cases[start : start + CASES_AT_ONCE] for start in range(0, len(cases), CASES_AT_ONCE)]
    for at, batch in enumerate(batches):
        with part_of_progress(at, len(batches)):
            cells = {name: [bases[name]] * len(batch) for name in dict.fromkeys(chain(*batch))}
            for row, case in enumerate(batch):
                for name, value in case.items():
                    cells[name][row] = value
            values = {name: np.array(own) for name, own in cells.items()}
            parts.append(np.broadcast_to(evaluated(model, values, outputs), (len(outputs), len(batch))))
    return np.concatenate(parts, axis=1)


def evaluated(model: Model, values: Mapping[str, Any], outputs: Sequence[str]) -> np.ndarray:
    report_progress()
    with np.errstate(all="ignore"):
        answers = np.array(model.evaluate(values, outputs), float)
    return np.where(np.isfinite(answers), answers, np.nan)


def differs(one: float, other: float) -> bool:
    return abs(one - other) > TIE * max(abs(one), abs(other))


class Sweep(NamedTuple):
    """The output at each of some values of one input, with the rest held still."""

    input: Input
    values: np.ndarray
    answers: np.ndarray

    @property
    def swing(self) -> float:
        least, most = float(self.answers.min()), float(self.answers.max())
        return most - least if differs(least, most) else 0.0

    def extreme(self, sign: int) -> tuple[Any, float]:
        """The value with the most, or for −1 the least, and its answer. Of equals, the nearest to the base."""
        scores = sign * self.answers
        tied = np.flatnonzero(scores >= scores.max() - TIE * self.swing)
        base = self.input.base
        at = tied[(self.values[tied] != base if isinstance(base, str) else abs(self.values[tied] - base)).argmin()]
        return self.values[at].item(), float(self.answers[at])


class Probe:
    """One output of a model, around the case in which some inputs are `given`. `sign` is −1 if less is better."""

    def __init__(
        self, model: Model, output: str | None, minimize: bool | None = None, given: Values | None = None
    ) -> None:
        self.model, self.given = model, dict(given or {})
        self.output: Output = output_of(model, output)
        self.inputs = {each.name: replace(each, base=self.given.get(each.name, each.base)) for each in model.inputs}
        self.now = float(self({})[0])
        if np.isnan(self.now):
            message = _("“{output}” has no finite answer with {case}. Does it divide by zero?")
            case = case_words(model, self.given) or _("the inputs as they stand")
            raise Refusal(message.format(output=self.output.name, case=case))
        self.sign, self.doubts = direction_of(model, output, minimize)

    def __call__(self, values: Mapping[str, Any]) -> np.ndarray:
        return np.asarray(evaluated(self.model, {**self.given, **values}, [self.output.name])[0])

    def each(self, cases: Sequence[Values]) -> np.ndarray:
        return np.asarray(answers_in(self.model, [{**self.given, **case} for case in cases], [self.output.name])[0])

    def write(self, answer: float) -> str:
        return written(self.output, answer)

    def write_change(self, change: float) -> str:
        """Its size. A change in a probability is in points, since “5% more” reads two ways."""
        if self.output.percent:
            return _("{count} points").format(count=self.write(abs(change)).removesuffix("%"))
        return self.write(abs(change))

    @property
    def is_probability(self) -> bool:
        """A calculation's percentages are rates, such as a return or a margin, and can be of any size."""
        return self.output.percent and not isinstance(self.model, Calculation)

    @property
    def threshold(self) -> float:
        """Where a profit becomes a loss, or the likely unlikely."""
        return 0.5 if self.is_probability else 0.0

    @property
    def movable(self) -> list[Input]:
        return [each for each in self.inputs.values() if each.name != self.output.about]

    @cached_property
    def usual_sweeps(self) -> list[Sweep]:
        """Of the inputs that have a range, or of all if no number has."""
        ranged = [each for each in self.movable if has_range(each)]
        if not all(map(has_few_values, ranged)):
            return self.sweeps(ranged)
        return self.sweeps([widened(each, USUAL_CHANGE) for each in self.movable])

    def sweeps(self, inputs: Sequence[Input], points: int = SWEEP_POINTS) -> list[Sweep]:
        """The widest swing first. Values with no answer are left out, and so is an input that has only such."""
        tried = [candidates(each, points) for each in inputs]
        cases = [{each.name: value} for each, own in zip(inputs, tried, strict=True) for value in own.tolist()]
        parts = np.split(self.each(cases), np.cumsum([len(own) for own in tried], dtype=int))
        sweeps = (
            Sweep(each, values[known], answers[known])
            for each, values, answers in zip(inputs, tried, parts, strict=False)
            if (known := ~np.isnan(answers)).any()
        )
        return sorted(sweeps, key=lambda sweep: -sweep.swing)

    def by_influence(self) -> list[Input]:
        """All the inputs that move the output: first those with a range, and in each group the strongest first."""
        usual = self.usual_sweeps
        moving = [sweep.input.name for sweep in usual if sweep.swing]
        rest = [with_range(each) for each in self.movable if not has_range(each) and each.name not in moving]
        return [self.inputs[name] for name in (*moving, *(s.input.name for s in self.sweeps(rest) if s.swing))]

    def require_influence(self) -> list[Input]:
        if not (inputs := self.by_influence()):
            raise Refusal(_("No input changes “{output}”. Choose another result.").format(output=self.output.name))
        return inputs


def range_warnings(model: Model, cases: Sequence[Values]) -> list[str]:
    """For values that an input is not expected, or allowed, to take."""
    inputs, warnings = {each.name: each for each in model.inputs}, []
    for name, value in dict.fromkeys(pair for case in cases for pair in case.items()):
        each = inputs[name]
        if isinstance(value, str):
            continue
        low, high = limits_of(each)
        if (each.options and value not in each.options) or (each.whole and value % 1):
            message = _("{value} is not one of the values that {input} can take.")
        elif has_range(each) and not low <= value <= high:
            message = _("{input} at {value} is outside its range of {low} to {high}.")
        else:
            continue
        words = {"value": written(each, value), "low": written(each, low), "high": written(each, high)}
        warnings.append(message.format(input=name, **words))
    return warnings
