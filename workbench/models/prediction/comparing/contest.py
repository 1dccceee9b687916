"""Runs learners on the same folds, and ranks them by their answers for rows that they did not see."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.model import Learner, Model
from workbench.core.progress import part_of_progress
from workbench.core.words import _
from workbench.models.evaluation import ClassScore, Task
from workbench.models.evaluation.scores import Score, standard_error
from workbench.models.evaluation.testing import plan_for, score_trials
from workbench.models.evaluation.trials import Plan
from workbench.models.prediction.comparing.costs import Costs
from workbench.models.prediction.comparing.entrants import Entrant

ENOUGH_TESTED = 5000
CLEAR_BELOW = 0.05


class Run(NamedTuple):
    """An entrant's `models`, one for each trial, and their answers.

    With costs, `flags` marks the tested rows that were acted on, and `threshold` is the one for rows to come.
    """

    entrant: Entrant
    learner: Learner
    models: list[Model]
    score: Score
    threshold: float = 0.5
    flags: np.ndarray | None = None


@dataclass(frozen=True)
class Contest:
    """The `runs` stand in the order in which they were chosen. `by_chances` ranks classes by Brier's score."""

    plan: Plan
    runs: list[Run]
    costs: Costs | None
    by_chances: bool
    is_cross_validated: bool

    def losses(self, run: Run | None) -> np.ndarray:
        """For each tested row. Without a `run`, those of doing without a model."""
        score = (run or self.runs[0]).score
        answers = score.predicted if run else score.guessed
        if self.costs and isinstance(score, ClassScore):
            return self.costs.of(score, run.flags if run and run.flags is not None else self.costs.blind_flags(score))
        if isinstance(score, ClassScore) and not self.by_chances:
            return np.asarray(answers.argmax(axis=1) != score.actual, float)
        return score.losses(answers)

    def p_value(self, one: Run, other: Run | None) -> float:
        """A paired t test of the rows' losses, with Nadeau and Bengio's correction for folds that overlap."""
        from scipy.special import stdtr

        gaps, learned = self.losses(other) - self.losses(one), len(self.plan.trials[0][0])
        variance = standard_error(gaps, one.score.owners) ** 2 * (1 + self.is_cross_validated * len(gaps) / learned)
        if abs(gaps.mean()) <= 1e-12 * self.losses(None).mean():
            return 1.0
        return float(2 * stdtr(len(gaps) - 1, -abs(gaps.mean()) / math.sqrt(variance))) if variance else 0.0

    def beats(self, one: Run, other: Run | None) -> bool:
        return self.losses(one).mean() < self.losses(other).mean() and self.p_value(one, other) < CLEAR_BELOW

    def ranked(self) -> "Contest":
        runs = sorted(
            self.runs, key=lambda run: (self.losses(run).mean(), run.score.losses(run.score.predicted).mean())
        )
        return replace(self, runs=runs)


def enter(task: Task, entrants: Sequence[Entrant], seed: int) -> tuple[list[tuple[Entrant, Learner]], list[str]]:
    """The entrants that suit the task, and why the others do not."""
    suited, excuses = [], []
    for entrant in entrants:
        try:
            if task.target.kind not in entrant.target_kinds:
                raise Refusal(_("It does not predict this kind of column."))
            suited.append((entrant, entrant.module.default_learner(task, seed)))
        except Refusal as refusal:
            excuses.append(_excuse(entrant, refusal))
    return suited, excuses


def folds_for(task: Task, seed: int) -> Plan:
    return plan_for(task, seed, True, ENOUGH_TESTED)


def hold_contest(
    task: Task, plan: Plan, suited: Sequence[tuple[Entrant, Learner]], costs: Costs | None, seed: int
) -> tuple[Contest, list[str]]:
    """Rows marked as test only score. The winner and the thresholds are chosen by folds of the training rows."""
    if task.is_test is None:
        return _cross_validate(task, plan, suited, costs)
    if not task.classes and np.ptp(task.target.values[plan.trials[0][1]]) == 0:
        raise Refusal(
            _("“{name}” is the same in all the test rows, so nothing can be scored.").format(name=task.target.name)
        )
    training = replace(task.take(np.flatnonzero(~task.is_test)), is_test=None)
    if not (folds := folds_for(training, seed)).trials:
        raise Refusal(_("There are too few different training rows to choose a model by. Mark fewer rows as test."))
    with part_of_progress(0, 2):
        choice, failures = _cross_validate(training, folds, suited, costs)
    with part_of_progress(1, 2):
        runs, more = _runs(task, plan, [(run.entrant, run.learner) for run in choice.runs])
    if costs:
        thresholds = {run.entrant.id: run.threshold for run in choice.runs}
        runs = [run._replace(threshold=thresholds[run.entrant.id]) for run in runs]
        runs = [run._replace(flags=run.score.predicted[:, costs.event] > run.threshold) for run in runs]
    return Contest(plan, runs, costs, choice.by_chances, False), [*failures, *more]


def _cross_validate(
    task: Task, plan: Plan, suited: Sequence[tuple[Entrant, Learner]], costs: Costs | None
) -> tuple[Contest, list[str]]:
    runs, failures = _runs(task, plan, suited)
    for at, run in enumerate(runs):
        if costs and isinstance(score := run.score, ClassScore):
            sizes = [len(tested) for _learned, tested in plan.trials]
            folds = np.repeat(np.arange(len(sizes)), sizes) if len(sizes) > 1 else np.arange(sizes[0]) % 5
            runs[at] = run._replace(threshold=costs.threshold(score), flags=costs.fair_flags(score, folds))
    contest = Contest(plan, runs, costs, False, True).ranked()
    if task.classes and not costs and not contest.beats(contest.runs[0], None):
        # A rare class is seldom the likeliest answer, yet the probabilities can still tell much.
        by_chances = replace(contest, by_chances=True).ranked()
        contest = by_chances if by_chances.beats(by_chances.runs[0], None) else contest
    return contest, failures


def _runs(task: Task, plan: Plan, suited: Sequence[tuple[Entrant, Learner]]) -> tuple[list[Run], list[str]]:
    runs, failures, tables = [], [], [task.table.take(learned) for learned, _tested in plan.trials]
    for at, (entrant, learner) in enumerate(suited):
        try:
            models = []
            for fold, table in enumerate(tables):
                with part_of_progress(at * len(tables) + fold, len(suited) * len(tables)):
                    models.append(learner(table))
            runs.append(Run(entrant, learner, models, score_trials(task, plan.trials, models)))
        except Refusal as refusal:
            failures.append(_excuse(entrant, refusal))
    if not runs:
        raise Refusal(" ".join(failures), setting="methods")
    return runs, failures


def _excuse(entrant: Entrant, refusal: Refusal) -> str:
    return _("{method} was left out. {cause}").format(method=entrant.title, cause=refusal)
