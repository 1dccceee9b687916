"""The options' scores under any weights, and the weights at which the winner changes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.progress import report_progress
from workbench.core.words import _
from workbench.models.columns import quoted
from workbench.models.decision.goals.options import Options
from workbench.models.decision.problem import Problem

Rule = Literal["weighted", "topsis"]
Scale = Literal["range", "ratio", "points"]
TIE, STEPS, HALVINGS = 1e-12, 200, 40
# Only options that could pass the winner within one of so many stretches of a weight are followed closely.
STRETCHES = 8


class Switch(NamedTuple):
    goal: int
    weight: float
    option: int
    is_above: bool


@dataclass(frozen=True)
class Scoring:
    options: Options
    rule: Rule
    scale: Scale

    @cached_property
    def merits(self) -> np.ndarray:
        """The figures on the rule's common scale, where more is better."""
        figures, signs = self.options.figures, self.options.signs
        if self.rule == "topsis":
            return _divided(figures * signs, np.linalg.norm(figures, axis=0), 0)
        if self.scale == "points":
            return np.asarray(figures * signs)
        if self.scale == "range":
            gains = figures * signs
            return _divided(gains - gains.min(axis=0), np.ptp(gains, axis=0), 1)
        if len(unfit := np.flatnonzero(np.where(signs > 0, figures < 0, figures <= 0).any(axis=0))):
            message = _("A share of the best needs figures above 0, which {names} lacks. Choose another scale.")
            raise Refusal(message.format(names=quoted([self.options.goals[at] for at in unfit])), setting="scale")
        return np.where(signs > 0, _divided(figures, figures.max(axis=0), 1), _divided(figures.min(axis=0), figures, 1))

    @cached_property
    def _gaps(self) -> np.ndarray:
        return np.stack([(self.merits - end) ** 2 for end in (self.merits.max(axis=0), self.merits.min(axis=0))])

    @cached_property
    def distances(self) -> np.ndarray:
        """From the best and from the worst of every goal."""
        return np.asarray(np.sqrt(self._gaps @ self.options.weights**2))

    @cached_property
    def scores(self) -> np.ndarray:
        return np.asarray(self.merits @ self.options.weights) if self.rule == "weighted" else _closeness(self.distances)

    @cached_property
    def noise(self) -> float:
        return TIE * max(float(np.abs(self.merits).max()), 1)

    @cached_property
    def ranks(self) -> np.ndarray:
        """Options that tie share a rank."""
        return np.asarray(1 + np.searchsorted(np.sort(-self.scores), -self.scores - self.noise))

    @cached_property
    def dominated(self) -> dict[int, int]:
        options = self.options
        return Problem(options.names, options.goals, options.figures * options.signs, 1, None, 0).dominated

    @cached_property
    def order(self) -> np.ndarray:
        """The best first. Among equals, those on the Pareto front lead."""
        return np.lexsort((np.isin(np.arange(len(self.ranks)), list(self.dominated)), self.ranks))

    def sweep(self, goal: int) -> Callable[[np.ndarray, Any], np.ndarray]:
        """From some weights for one goal, and some options, to their scores. The others keep their proportions."""
        is_other = np.arange(len(self.options.goals)) != goal
        others = self.options.weights * is_other if self.options.weights[is_other].any() else is_other
        shares = np.column_stack([others / others.sum(), ~is_other])
        if self.rule == "weighted":
            ends = self.merits @ shares
            return lambda weights, options: ends[options] @ [1 - weights, weights]
        gaps = self._gaps @ shares**2
        return lambda weights, options: _closeness(np.sqrt(gaps[:, options] @ np.square([1 - weights, weights])))

    @cached_property
    def switches(self) -> list[Switch]:
        """The nearest weight below and above today's at which the winner is passed, for each goal. Nearest first."""
        goals = range(len(self.options.goals)) if len(self.options.goals) > 1 else ()
        found = [switch for goal in goals for end in (0, 1) if (switch := self._switch(goal, end))]
        return sorted(found, key=lambda switch: round(abs(switch.weight - self.options.weights[switch.goal]), 9))

    def _switch(self, goal: int, end: float) -> Switch | None:
        def is_passed(weights: np.ndarray) -> np.ndarray:
            scores = swept(weights, rivals)
            return np.asarray(scores.max(axis=0) > scores[0] + self.noise)

        report_progress(goal / len(self.options.goals))
        # Weighted scores run straight, so a winner that is passed stays passed. Those of TOPSIS curve, but never turn.
        swept, now = self.sweep(goal), self.options.weights[goal]
        tried = np.linspace(now, end, STEPS if self.rule == "topsis" else 2)
        marks = swept(np.linspace(now, end, STRETCHES + 1), self.order)
        highest, lowest = np.maximum(marks[:, 1:], marks[:, :-1]), np.minimum(marks[0, 1:], marks[0, :-1])
        rivals = self.order[(highest >= lowest).any(axis=1)]
        if not (passed := is_passed(tried)).any():
            return None
        kept, lost = tried[0], tried[passed.argmax()]
        for _halving in range(HALVINGS):
            middle = (kept + lost) / 2
            kept, lost = (kept, middle) if is_passed(np.array([middle]))[0] else (middle, lost)
        beyond = swept(np.array([lost + (end - lost) * 1e-9]), rivals)
        return Switch(goal, round(float(lost), 10), int(rivals[beyond.argmax()]), end == 1)


def _closeness(distances: np.ndarray) -> np.ndarray:
    return _divided(distances[1], distances[0] + distances[1], 1)


def _divided(above: np.ndarray, below: np.ndarray, otherwise: float) -> np.ndarray:
    return np.where(below != 0, above / np.where(below != 0, below, 1), otherwise)
