"""Runs a learner through its trials, and says what came of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.blocks import PERCENT, Block, Style, Value
from workbench.core.errors import Refusal
from workbench.core.model import Learner, Model
from workbench.core.numbers import format_percent
from workbench.core.progress import part_of_progress
from workbench.core.table import Table
from workbench.core.words import _, listed, ngettext
from workbench.models.columns import MANY, category_counts, quoted
from workbench.models.evaluation.blocks import accuracy_chart, confusion_listing, importance_blocks
from workbench.models.evaluation.giveaways import giveaway_warning
from workbench.models.evaluation.importance import Importance, importances
from workbench.models.evaluation.scores import ClassScore, NumberScore, Score, answers_in
from workbench.models.evaluation.task import Task
from workbench.models.evaluation.trials import ENOUGH_TESTED, Plan, Trial, plan_trials

RARE, LEAST_TO_LEAD = 5, 0.05


class Evaluation(NamedTuple):
    """Without a `score`, no rows could be held back: the `verdict` says so, and the `values` are of the fit alone.

    `answers` shows the score row by row, and `inputs` which of them matter. The `warnings` include the task's.
    """

    score: Score | None
    verdict: str
    values: tuple[Block, ...]
    warnings: tuple[str, ...]
    answers: tuple[Block, ...] = ()
    inputs: tuple[Block, ...] = ()

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (*self.values, *self.answers, *self.inputs)


def evaluate(task: Task, learner: Learner, model: Model, seed: int, is_costly: bool = False) -> Evaluation:
    """`model` is what the learner made of `task.training`. A learner that `is_costly` is run one to five times more."""
    plan = plan_for(task, seed, is_costly)
    models = []
    for at, (learned, _tested) in enumerate(plan.trials):
        with part_of_progress(at, len(plan.trials)):
            models.append(learner(task.table.take(learned)) if task.is_test is None else model)
    return judge(task, plan, models, model, seed)


def plan_for(task: Task, seed: int, is_costly: bool, enough: int = ENOUGH_TESTED) -> Plan:
    return plan_trials(task.table, task.is_test, seed, is_costly, task.target, enough, task.owners)


def judge(task: Task, plan: Plan, models: Sequence[Model], final: Model, seed: int) -> Evaluation:
    """Each of the `models` learned from the first half of a trial in the `plan`."""
    if not plan.trials:
        return _untested(task, final, plan)
    tested = np.concatenate([rows for _learned, rows in plan.trials])
    judges = np.repeat(np.arange(len(models)), [len(rows) for _learned, rows in plan.trials])
    score = score_trials(task, plan.trials, models)
    if isinstance(score, NumberScore) and np.ptp(score.actual) == 0:
        how = _("“{name}” is the same in all the test rows, so nothing can be scored.").format(name=task.target.name)
        return _untested(task, final, plan._replace(how=how))
    found = importances(task, score, tested, models, judges, seed) if len(task.names) > 1 else []
    warnings = [*task.warnings, *plan.warnings, *[plan.how] * (task.is_test is not None), *_class_warnings(task, score)]
    warnings += _input_warnings(task, score, found)
    if isinstance(score, NumberScore):
        answers: Block = accuracy_chart(score, task.rows[tested], task.target.name, seed)
    else:
        answers = confusion_listing(score, task)
    verdict = f"{score.sentence(task.target.name)} {_what_matters(found) if score.beats_guessing else ''}".strip()
    inputs = importance_blocks(found, score.beats_chances if isinstance(score, ClassScore) else score.beats_guessing)
    return Evaluation(score, verdict, (*score.values(), plan.text), tuple(warnings), (answers,), inputs)


def score_trials(task: Task, trials: Sequence[Trial], models: Sequence[Model]) -> Score:
    """The answers for each trial's tested rows in turn, from the model that learned its other rows."""
    actual, inputs, parts = task.target.values, Table(task.table.columns[:-1]), []
    for (learned, tested), model in zip(trials, models, strict=True):
        predicted = answers_in(model.predict(inputs.take(tested)), task.classes)
        if not np.isfinite(predicted).all():
            raise Refusal(_("The model’s answers grew beyond all bounds, so it cannot be scored."))
        guess = category_counts(task.target.take(learned)) / len(learned) if task.classes else actual[learned].mean()
        parts.append((actual[tested], predicted, np.broadcast_to(guess, predicted.shape)))
    actual, predicted, guessed = map(np.concatenate, zip(*parts, strict=True))
    owners = task.owners.codes[np.concatenate([tested for _learned, tested in trials])] if task.owners else None
    if task.classes:
        return ClassScore(actual, predicted, guessed, owners)
    return NumberScore(actual, predicted, guessed, Style.of(task.target, digits=3), owners)


def _untested(task: Task, model: Model, plan: Plan) -> Evaluation:
    rows = np.arange(len(task.table)) if task.is_test is None else np.flatnonzero(~task.is_test)
    fit = score_trials(task, [(rows, rows)], [model])
    if isinstance(fit, ClassScore):
        value = Value("fit_accuracy", _("Right on the rows learned from"), fit.accuracy, PERCENT)
        message = _("It gets {target} right in {share} of the rows that it learned from.")
    else:
        value = Value("fit_r2", _("R² on the rows learned from"), fit.r2, PERCENT)
        message = _("It explains {share} of the variation of {target} in the rows that it learned from.")
    share = format_percent(fit.accuracy if isinstance(fit, ClassScore) else max(fit.r2, 0))
    verdict = f"{message.format(target=task.target.name, share=share)} {plan.how}"
    return Evaluation(None, verdict, (value,), (*task.warnings, *plan.warnings))


def _class_warnings(task: Task, score: Score) -> Iterator[str]:
    if isinstance(score, ClassScore):
        is_rare, confusion = category_counts(task.training.columns[-1]) < RARE, score.confusion
        is_tested = confusion.any(axis=1)
        for message, marks in (
            (_("Fewer than {least} rows to learn from show {names}, so expect little there."), is_rare),
            (_("No tested row shows {names}, so the score says nothing about that."), ~is_tested),
            (_("No unseen row of {names} was recognised."), is_tested & ~is_rare & (np.diag(confusion) == 0)),
        ):
            if marks.any():
                yield message.format(least=RARE, names=quoted([task.classes[at] for at in np.flatnonzero(marks)], 5))


def _input_warnings(task: Task, score: Score, found: Sequence[Importance]) -> Iterator[str]:
    if len(task.names) > 1 and not found:
        yield _("There are too many inputs to measure which of them matter.")
    is_perfect = (score.r2 if isinstance(score, NumberScore) else score.accuracy) >= 0.98 and score.beats_guessing
    if found and is_perfect and len(score.actual) >= MANY and found[0].rise > 20 * found[1].rise:
        yield giveaway_warning(found[0].name, task.target.name)


def _what_matters(found: Sequence[Importance]) -> str:
    # Where many columns tell one story, none is missed much, and the one that is missed most need not be the best.
    clear = [each for each in found if each.is_clear and each.rise >= LEAST_TO_LEAD]
    return leaders_sentence([each.name for each in clear[:3] if each.rise >= clear[0].rise / 3]) if found else ""


def leaders_sentence(names: Sequence[str]) -> str:
    if not names:
        return _("No single column stands out.")
    return ngettext("What matters most is {names}.", "What matter most are {names}.", len(names)).format(
        names=listed(names)
    )
