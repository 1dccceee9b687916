"""A model as something to optimise: which inputs are genes, and how good and how allowed a case is."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.model import Input, Model, Output
from workbench.core.words import _
from workbench.models.calculation.sheet import Calculation
from workbench.models.columns import quoted
from workbench.models.evolution.genetic.averaging import Averaging
from workbench.models.evolution.genetic.coding import Genes
from workbench.models.evolution.genetic.constraints import Constraint
from workbench.models.evolution.genetic.engine import Member, ranking
from workbench.models.exploring.probing import evaluated, has_range, limits_of
from workbench.models.exploring.subject import Values

MOST_CHOICES, MOST_LEVELS, SURVEYED = 500, 2**50, 128


class Choice:
    """An input as a gene. It turns positions into the input's own values, and back."""

    def __init__(self, source: Input) -> None:
        self.input, self.name = source, source.name
        self.listed = np.array(source.categories or sorted(set(source.options)))
        self.low, self.high = limits_of(source)
        self.size = len(self.listed)
        if source.whole and not self.size:
            self.low, self.high = math.ceil(self.low), math.floor(self.high)
            self.size = int(self.high - self.low) + 1
        self.step = 1 if self.size else self.high - self.low
        if self.size > MOST_LEVELS or not math.isfinite(self.high - self.low):
            raise Refusal(_("The range of “{name}” is too wide to search. Narrow it.").format(name=self.name))

    def values(self, positions: np.ndarray) -> np.ndarray:
        if len(self.listed):
            return np.asarray(self.listed[positions.astype(int)])
        return np.asarray(np.minimum(self.low + positions * self.step, self.high))

    def position(self, value: float | str) -> float:
        """NaN if it cannot take that value."""
        if len(self.listed):
            return float(self.listed.tolist().index(value)) if value in self.listed.tolist() else math.nan
        if not self.low <= float(value) <= self.high or (self.size and float(value) % 1):
            return math.nan
        return (float(value) - self.low) / self.step


def choices_of(model: Model, change: Sequence[str], given: Values, output: Output) -> list[Choice]:
    if both := [name for name in change if name in given]:
        raise Refusal(_("“{name}” cannot both change and be held.").format(name=both[0]), setting="hold")
    if output.about in change:
        raise Refusal(_("“{name}” is the result itself.").format(name=output.about), setting="change")
    named = [each for each in model.inputs if (each.name in change if change else each.controlled)]
    choices = [Choice(each) for each in named if each.name not in given and each.name != output.about]
    if stuck := [c.name for c in choices if not has_range(c.input) or c.size == 1 or c.low > c.high]:
        message = _("There is nothing to choose from for {names}. Give each a low and a high, or options.")
        raise Refusal(message.format(names=quoted(stuck)), setting="change")
    if not choices:
        message = _("Say which inputs are yours to set, under “May change”.")
        if isinstance(model, Calculation):
            message = _("Nothing here is a choice. Give an input a low, a high and the role “choice”.")
        raise Refusal(message, setting="change")
    if len(choices) > MOST_CHOICES:
        raise Refusal(_("At most {most} inputs can change.").format(most=MOST_CHOICES), setting="change")
    return choices


class Problem:
    """`sign` is −1 if less is better. Violations are counted in `scales`, so that any units can be added up."""

    def __init__(
        self,
        model: Model,
        output: Output,
        sign: int,
        choices: Sequence[Choice],
        given: Values,
        constraints: Sequence[Constraint],
        averaging: Averaging | None = None,
    ) -> None:
        self.model, self.output, self.sign = model, output, sign
        self.choices, self.given, self.averaging = choices, given, averaging
        self.constraints = averaging.constraints if averaging else constraints
        self.genes = Genes(np.array([c.size for c in choices]), np.array([not c.input.categories for c in choices]))
        self.now = np.array([choice.position(choice.input.base) for choice in choices])
        self.names, self._listed = tuple(c.name for c in choices), [e for e in enumerate(choices) if len(e[1].listed)]
        self._lows, self._steps, self._highs = np.array([(c.low, c.step, c.high) for c in choices], float).T[..., None]
        bases = {each.name: each.base for each in model.inputs} | dict(given)
        used = dict.fromkeys(name for constraint in constraints for name in constraint.names)
        self._bases = {name: bases[name] for name in used if name in bases}
        self._outputs = list(dict.fromkeys([output.name, *(name for name in used if name not in bases)]))
        survey = self.figures(self.genes.positions(np.random.default_rng(0).random((SURVEYED, len(choices)))))
        with np.errstate(all="ignore"):
            self.spread = _usual_size(survey[output.name] - survey[output.name][::-1])
            self.scales = [[_usual_size(way.excess(survey)) for way in each.ways] for each in self.constraints]

    def figures(self, positions: np.ndarray) -> dict[str, Any]:
        """The choices, the output, and all that the constraints use."""
        rows = np.ascontiguousarray(positions.T)
        values = dict(zip(self.names, np.minimum(self._lows + rows * self._steps, self._highs), strict=True))
        return self.figures_with(values | {c.name: c.values(rows[at]) for at, c in self._listed})

    def figures_with(self, values: dict[str, Any]) -> dict[str, Any]:
        if self.averaging:
            return self.averaging.figures({**self.given, **values})
        answers = evaluated(self.model, {**self.given, **values}, self._outputs)
        return self._bases | values | dict(zip(self._outputs, answers, strict=True))

    def violations(self, figures: dict[str, Any]) -> list[Any]:
        """Of each constraint. One that cannot be worked out is broken."""
        with np.errstate(all="ignore"):
            ways = (zip(each.ways, own, strict=True) for each, own in zip(self.constraints, self.scales, strict=True))
            found = [reduce(np.fmin, (way.violation(figures, scale) for way, scale in own)) for own in ways]
        return [np.where(np.isnan(each), np.inf, each) for each in found]

    def judge(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        figures = self.figures(positions)
        is_blank = np.isnan(answers := figures[self.output.name])
        violations = sum(self.violations(figures) if self.constraints else (), np.where(is_blank, np.inf, 0.0))
        return np.where(is_blank, -np.inf, self.sign * answers), violations

    def best_of(self, positions: np.ndarray) -> Member:
        """Of equals, the first."""
        scores, violations = self.judge(positions)
        at = ranking(scores, violations)[0]
        return Member(positions[at].copy(), float(scores[at]), float(violations[at]))

    def case(self, positions: np.ndarray) -> dict[str, float | str]:
        values = {c.name: c.values(own).item() for c, own in zip(self.choices, positions[:, None], strict=True)}
        # The way from a position to a value leaves noise in the last digits.
        return {name: v if isinstance(v, str) or v % 1 == 0 else float(f"{v:.14g}") for name, v in values.items()}


def _usual_size(values: Any) -> float:
    sizes = np.abs(np.atleast_1d(values))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    return float(np.sort(sizes)[len(sizes) // 4]) if len(sizes) else 1.0
