"""Judges choices over draws of a calculation's uncertain inputs. Every case meets the same draws."""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from workbench.core.formula import Formula, Reference
from workbench.core.model import Model
from workbench.models.calculation.sheet import Calculation
from workbench.models.evolution.genetic.constraints import Comparison, Constraint
from workbench.models.exploring.probing import evaluated
from workbench.models.risk.drawing import Uncertainties, distribution_of

# A constraint that depends on the draws must hold in this share of them.
SURE = 0.95
# A long calculation gets fewer draws, so that draws × formulas × periods stays near the WORK.
FEWEST_DRAWS, MOST_DRAWS, WORK = 200, 1000, 20_000
FRESH_FOR_EACH, CELLS_AT_ONCE = 100, 2**17


def uncertain_behind(model: Model, names: Sequence[str], fixed: Collection[str]) -> list[str]:
    """The uncertain inputs that those figures of a calculation depend on."""
    if not isinstance(model, Calculation):
        return []
    behind = model.behind(model.figure(name).id for name in names)
    return [
        each.name for each in model.inputs if each.id in behind and each.name not in fixed and distribution_of(each)
    ]


class Trial(NamedTuple):
    """One case in many draws. `shares` say how often each uncertain constraint holds, by its text."""

    mean: float
    deviation: float
    unanswered: float
    shares: dict[str, float]


class Averaging:
    """To the search the output is its average, and a constraint's sides are those in its draw at the SURE share.

    `constraints` are the same comparisons over those sides, so each is met if it holds in that share of the draws.
    """

    def __init__(
        self, model: Calculation, output: str, constraints: Sequence[Constraint], fixed: Collection[str], seed: int
    ) -> None:
        self._model, self._output, self._typed = model, output, constraints
        used = dict.fromkeys([output, *(name for each in constraints for name in each.names)])
        self.names = uncertain_behind(model, list(used), fixed)
        self.is_output_uncertain = bool(uncertain_behind(model, [output], fixed))
        self.at_risk = [each for each in constraints if uncertain_behind(model, each.names, fixed)]
        self._bases = {each.name: each.base for each in model.inputs if each.name in used}
        self._outputs = [name for name in used if name not in self._bases]
        self.count = int(np.clip(WORK // (len(model.outputs) * model.periods), FEWEST_DRAWS, MOST_DRAWS))
        self.fresh_count, uncertain = FRESH_FOR_EACH * self.count, Uncertainties(model, None, seed)
        draws = (uncertain.draw(count, count, batch) for batch, count in enumerate((self.count, self.fresh_count)))
        self._draws, self._fresh = ({name: own[name] for name in self.names} for own in draws)
        self.warnings = uncertain.warnings
        self.constraints = [
            Constraint(each.text, tuple(_stand_in(way, f"{at} {place}") for place, way in enumerate(each.ways)))
            for at, each in enumerate(constraints)
        ]

    def figures(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The output, and the sides of the constraints. A case has no average if any draw has no answer."""
        size, step = max(map(np.size, values.values()), default=1), CELLS_AT_ONCE // self.count
        parts = [
            self._summed_up({name: v[at : at + step, None] if np.ndim(v) else v for name, v in values.items()})
            for at in range(0, size, step)
        ]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def trial(self, case: Mapping[str, Any], is_fresh: bool) -> Trial:
        """Fresh draws had no say in the choice, and so cannot flatter it."""
        figures = self._in_draws(case, self._fresh if is_fresh else self._draws)
        answers = figures[self._output]
        known = answers[~np.isnan(answers)]
        with np.errstate(all="ignore"):
            shares = {each.text: float(np.mean(_strain(each, figures) <= 0)) for each in self.at_risk}
            mean, deviation = (float(known.mean()), float(known.std())) if len(known) else (math.nan, math.nan)
        return Trial(mean, deviation, 1 - len(known) / answers.size, shares)

    def _in_draws(self, values: Mapping[str, Any], draws: Mapping[str, np.ndarray]) -> dict[str, Any]:
        answers = evaluated(self._model, given := {**values, **draws}, self._outputs)
        return self._bases | given | dict(zip(self._outputs, answers, strict=True))

    def _summed_up(self, values: Mapping[str, Any]) -> dict[str, np.ndarray]:
        figures = self._in_draws(values, self._draws)
        answers, rank = np.atleast_2d(figures[self._output]), math.ceil(SURE * self.count) - 1
        with np.errstate(all="ignore"):
            found = {self._output: answers.mean(axis=1)}
            for typed, standing in zip(self._typed, self.constraints, strict=True):
                draw: Any = 0
                if typed in self.at_risk:
                    draw = np.broadcast_to(_strain(typed, figures), answers.shape).argpartition(rank)[:, rank]
                sides = (side for way in typed.ways for side in way.sides(figures))
                for name, side in zip(standing.names, sides, strict=True):
                    found[name] = np.broadcast_to(side, answers.shape)[np.arange(len(answers)), draw].astype(float)
        return found


def _stand_in(way: Comparison, key: str) -> Comparison:
    # No figure's name begins with a space.
    left, right = (
        Formula((Reference(f" {key} {at}", side.write({})[1:].strip()),)) for at, side in enumerate(way[::2])
    )
    return Comparison(left, way.sign, right)


def _strain(constraint: Constraint, figures: Mapping[str, Any]) -> Any:
    """Above 0 in the draws that break it, and else the lower the more room there is."""

    def of(way: Comparison) -> Any:
        violation = way.violation(figures, 1)
        return (
            violation if way.sign in "=≠" else np.where(violation == 0, np.minimum(way.excess(figures), 0), violation)
        )

    strain = reduce(np.fmin, map(of, constraint.ways))
    return np.where(np.isnan(strain), np.inf, strain)
