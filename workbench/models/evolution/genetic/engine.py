"""The genetic algorithm: select, cross, mutate, and keep the elite. It knows nothing of what it optimises."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from workbench.core.progress import report_progress
from workbench.models.evolution.genetic import _kernels
from workbench.models.evolution.genetic.coding import BitCoding, Genes, RealCoding

Coding = Literal["real", "binary", "gray"]
Selection = Literal["tournament", "roulette"]
Crossover = Literal["uniform", "one-point", "multi-point"]
Ending = Literal["", "generations", "stagnation", "time"]
# From positions to scores, of which more is better, and degrees of violation. With no answer, they are −∞ and ∞.
Judge = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
# A smaller gain than this share of the score is no progress.
PROGRESS = 1e-6
# The worst member's slice of the wheel, as a share of the best one's.
THINNEST = 0.05
COPY_REACH = 32


@dataclass(frozen=True)
class Recipe:
    population: int = 200
    generations: int = 500
    stagnation: int = 50
    seconds: float | None = None
    coding: Coding = "real"
    bits: int = 16
    selection: Selection = "tournament"
    rivals: int = 2
    crossover: Crossover = "uniform"
    cuts: int = 2
    crossover_rate: float = 0.9
    mutation_rate: float | None = None
    elite: int | None = None
    seed: int = 0


class Member(NamedTuple):
    positions: np.ndarray
    score: float
    violation: float

    def beats(self, other: "Member", margin: float = 0.0) -> bool:
        """Deb's rule: less violation wins, and only then a higher score."""
        if self.violation != other.violation:
            return self.violation < other.violation * (1 - margin)
        return self.score > other.score + margin * abs(other.score)


def ranking(scores: np.ndarray, violations: np.ndarray) -> np.ndarray:
    """By the same rule, the best first."""
    return np.lexsort((-scores, violations)) if violations.any() else (-scores).argsort(kind="stable")


class Generation(NamedTuple):
    """The members, best first. `history` has each generation's best so far and its average, of those allowed."""

    number: int
    chromosomes: np.ndarray
    positions: np.ndarray
    scores: np.ndarray
    violations: np.ndarray
    history: tuple[tuple[Member, float], ...]
    improved_at: int

    @property
    def best(self) -> Member:
        return self.history[-1][0]

    def member(self, at: int) -> Member:
        return Member(self.positions[at], float(self.scores[at]), float(self.violations[at]))


class Brood(NamedTuple):
    """Parents pair off in order. A pair's children trade the places that are `swapped`."""

    parents: np.ndarray
    swapped: np.ndarray
    crossed: np.ndarray
    mutated: np.ndarray


class Engine:
    """Each generation has its own stream of random numbers, so that any can be bred again."""

    def __init__(self, genes: Genes, judge: Judge, recipe: Recipe) -> None:
        self.recipe, self._judge = recipe, judge
        is_real, is_gray = recipe.coding == "real", recipe.coding == "gray"
        self.coding = RealCoding(genes) if is_real else BitCoding(genes, recipe.bits, is_gray)
        self.width = int(self.coding.widths.sum())
        self.elite = max(1, recipe.population // 4) if recipe.elite is None else recipe.elite
        self._rate = min(0.5, 1 / self.width) if recipe.mutation_rate is None else recipe.mutation_rate
        self._cuts = {"uniform": 0, "one-point": 1, "multi-point": recipe.cuts}[recipe.crossover]
        self._seeds = np.random.default_rng([recipe.seed, 1]).integers(2**32, size=recipe.generations + 1).tolist()
        self._deadline, self._out_of_time_at = time.monotonic() + (recipe.seconds or np.inf), -1

    def first(self) -> Generation:
        chromosomes = self.coding.random(self.recipe.population, np.random.default_rng(self.recipe.seed))
        return self._ranked(None, chromosomes, *self._judge(self.coding.decoded(chromosomes)))

    def ending(self, generation: Generation) -> Ending:
        if generation.number >= self.recipe.generations:
            return "generations"
        if generation.number - generation.improved_at >= self.recipe.stagnation:
            return "stagnation"
        return "time" if generation.number == self._out_of_time_at else ""

    def next(self, old: Generation) -> Generation:
        report_progress(old.number / self.recipe.generations)
        children = self.brood(old).mutated[: self.recipe.population - self.elite]
        kept, elite = (old.chromosomes, old.scores, old.violations), self._elite_of(old)
        born = children, *self._judge(self.coding.decoded(children))
        new = self._ranked(old, *(np.concatenate([a.take(elite, 0), b]) for a, b in zip(kept, born, strict=True)))
        if time.monotonic() > self._deadline:
            self._out_of_time_at = new.number
        if self.ending(new):
            # A replay then ends where this run did, however long it takes.
            self._deadline = np.inf
        return new

    def last(self) -> Generation:
        generation = self.first()
        while not self.ending(generation):
            generation = self.next(generation)
        return generation

    def brood(self, generation: Generation) -> Brood:
        recipe, count = self.recipe, (self.recipe.population - self.elite + 1) // 2 * 2
        wheel = np.cumsum(self.chances(generation)) if recipe.selection == "roulette" else np.zeros(0)
        parents = _kernels.selected(count, recipe.population, recipe.rivals, wheel, self._seeds[generation.number])
        swapped, crossed = _kernels.crossed(generation.chromosomes, parents, self._cuts, recipe.crossover_rate)
        mutated = _kernels.mutated(crossed, self.coding.sizes, self.coding.slides, self._rate)
        return Brood(parents, swapped, crossed, mutated)

    def chances(self, generation: Generation) -> np.ndarray:
        """Each member's chance to be drawn as a parent."""
        scores, violations, count = generation.scores, generation.violations, len(generation.scores)
        if self.recipe.selection == "tournament":
            return np.asarray(-np.diff((np.arange(count, -1, -1) / count) ** self.recipe.rivals))
        is_allowed, slices = violations == 0, np.zeros(count)
        if is_allowed.any():
            own = scores[is_allowed] / (np.abs(scores[is_allowed]).max() or 1)
            # Gains are their own slices. Losses and costs are measured up from the worst of them.
            own = own if own.min() > 0 else own - own.min() + (THINNEST * np.ptp(own) or 1)
            slices[is_allowed] = own
        if not is_allowed.all() and np.isfinite(least := violations[~is_allowed].min()):
            slices[~is_allowed] = least / violations[~is_allowed] * slices[is_allowed].min(initial=1) / 2
        return slices / slices.sum() if slices.any() else np.full(count, 1 / count)

    def _elite_of(self, generation: Generation) -> np.ndarray:
        """Copies go last, or the elite would soon be one member many times over."""
        is_copy: np.ndarray = _kernels.copies(generation.chromosomes, generation.scores, COPY_REACH)
        return is_copy.argsort(kind="stable")[: self.elite]

    def _ranked(self, old: Generation | None, *members: np.ndarray) -> Generation:
        order = ranking(*members[1:])
        chromosomes, scores, violations = (each.take(order, 0) for each in members)
        positions = self.coding.decoded(chromosomes)
        best, allowed = Member(positions[0].copy(), float(scores[0]), float(violations[0])), scores[violations == 0]
        average = float((allowed / len(allowed)).sum()) if len(allowed) else np.nan
        if old is None:
            return Generation(0, chromosomes, positions, scores, violations, ((best, average),), 0)
        improved_at = old.number + 1 if best.beats(old.history[old.improved_at][0], PROGRESS) else old.improved_at
        history = (*old.history, (best if best.beats(old.best) else old.best, average))
        return Generation(old.number + 1, chromosomes, positions, scores, violations, history, improved_at)
