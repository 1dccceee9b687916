"""If-then rules as chromosomes. Each rule is evolved for the rows that the rules before it leave."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from workbench.core.blocks import Chart
from workbench.core.chart import Axis, Line
from workbench.core.numbers import format_number
from workbench.core.table import Column
from workbench.core.words import _
from workbench.models.evolution.genetic import _search_kernels as kernels
from workbench.models.evolution.genetic._search_kernels import GENES_A_CONDITION
from workbench.models.evolution.genetic.coding import Genes
from workbench.models.evolution.genetic.engine import Engine, Generation, Recipe
from workbench.models.evolution.genetic.landscape import member_marks
from workbench.models.evolution.genetic.steps import Evolution
from workbench.models.prediction.rules.levels import packed
from workbench.models.prediction.rules.rule import conditions_words
from workbench.models.prediction.rules.search import Combination, Found, Search

TEST_SIGNS = "–", "≤", "≥", "↔"


class EvolvedSearch(Search):
    """It judges a rule as the limited search does, and differs only in how it looks. `runs` has each rule's run."""

    def __init__(self, columns: Sequence[Column], length: int, recipe: Recipe) -> None:
        super().__init__(columns, length)
        self._recipe, self.runs = recipe, list[tuple[float, Evolution]]()
        self.counts = np.array([each.count for each in self.columns])
        self.reach = np.array([each.count + (each.codes == each.count).any() for each in self.columns])
        alone = [np.array([packed(each.codes == level) for level in range(each.count + 1)]) for each in self.columns]
        self.up_to = np.vstack([np.bitwise_or.accumulate(sets) for sets in alone])
        self.at_least = np.vstack([np.bitwise_or.accumulate(sets[::-1])[::-1] for sets in alone])
        self.places = max(int(self.reach.max()), 2)
        sizes = [max(len(columns), 2), len(TEST_SIGNS), self.places, self.places]
        self.genes = Genes(np.tile(sizes, self.length), np.tile([False, False, True, True], self.length))

    def best_among(
        self, is_left: np.ndarray, is_positive: np.ndarray, stands_alone: Callable[[Combination], bool]
    ) -> Found:
        contest = RuleContest(self, is_left, is_positive)
        if self.runs and contest.most_evidence() - self.costs.min() <= self.least:
            return self.least, ()
        seed = self._recipe.seed + len(self.runs)
        evolution = Evolution(Engine(self.genes, contest.judge, replace(self._recipe, seed=seed)))
        evolution.scene, end = contest, evolution.engine.last()
        members = (end.best, *map(end.member, range(len(end.scores))))
        found = ((m.score, contest.rule(m.positions)) for m in members if m.score > self.least and not m.violation)
        score, rule = next((each for each in found if stands_alone(each[1])), (end.best.score, ()))
        self.runs.append((score, evolution))
        return score, rule


class RuleContest:
    """Rules compete for one outcome. Fitness is the evidence for a rule, less the cost of its conditions."""

    axis, sign = Axis(_("Evidence for the rule")), 1

    def __init__(self, search: EvolvedSearch, is_left: np.ndarray, is_positive: np.ndarray) -> None:
        self._search, self._left, self._wanted = search, packed(is_left), packed(is_left & is_positive)
        self._rows, self._positives = int(is_left.sum()), int((is_left & is_positive).sum())
        self.names = (_("column"), _("test"), _("place"), _("other place")) * search.length

    def most_evidence(self) -> float:
        """That of a rule that covers just the rows with the outcome."""
        x_log_x = self._search.x_log_x
        return float(x_log_x[self._rows] - x_log_x[self._positives] - x_log_x[self._rows - self._positives])

    def judge(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        own, rules = self._search, self._conditions(positions)
        paid, violations = kernels.costs_and_violations(rules, own.counts, own.is_ordered, own.costs, own.end_costs)
        return kernels.evidence(self._covered(rules), self._positives, self._rows, own.x_log_x) - paid, violations

    def rule(self, positions: np.ndarray) -> Combination:
        parts, offsets = self._conditions(positions[None])[0].tolist(), self._search.offsets
        return tuple(sorted((at, offsets[at] + first, offsets[at] + last) for at, first, last in parts if at >= 0))

    def _conditions(self, positions: np.ndarray) -> np.ndarray:
        search = self._search
        return np.asarray(kernels.conditions(positions, search.counts, search.reach, search.is_ordered, search.places))

    def _covered(self, rules: np.ndarray) -> np.ndarray:
        search = self._search
        return np.asarray(
            kernels.covered(rules, search.offsets, search.at_least, search.up_to, self._left, self._wanted)
        )

    def write(self, score: float) -> str:
        return format_number(score, digits=3)

    def gene_text(self, gene: int, position: float) -> str:
        if gene % GENES_A_CONDITION == 0:
            return self._search.columns[int(position) % len(self._search.columns)].column.name
        return TEST_SIGNS[int(position)] if gene % GENES_A_CONDITION == 1 else str(int(position) + 1)

    def landscape(self, generation: Generation) -> Chart:
        hits, sizes = self._covered(self._conditions(generation.positions))
        usual = Line(np.array([0, self._rows]), np.full(2, self._positives / self._rows), "muted", dashed=True)
        marks = member_marks(sizes.astype(float), hits / np.maximum(sizes, 1), generation)
        best = conditions_words(self._search.condition(*part) for part in self.rule(generation.positions[0]))
        axes = Axis(_("Rows covered")), Axis(_("Right"), percent=True, limits=(-0.05, 1.05))
        return Chart("", _("The population of rules"), *axes, (usual, *marks), _("Best: {rule}").format(rule=best))
