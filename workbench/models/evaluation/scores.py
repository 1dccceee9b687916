"""How good a model's answers are, beside those of a guess that ignores the inputs."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from workbench.core.blocks import PERCENT, Style, Value
from workbench.core.numbers import format_percent
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of
from workbench.models.evaluation.task import LEAST_ROWS

BRIEF = Style(digits=3)


class NumberScore(Struct, frozen=True):
    """The `actual` values, with what was `predicted` and what was `guessed`: the mean of the rows learned from."""

    actual: np.ndarray
    predicted: np.ndarray
    guessed: np.ndarray
    style: Style = BRIEF
    owners: np.ndarray | None = None

    @property
    def r2(self) -> float:
        return r_squared(self.actual, self.predicted)

    @property
    def baseline(self) -> float:
        return r_squared(self.actual, self.guessed)

    @property
    def error(self) -> float:
        return float(np.abs(self.actual - self.predicted).mean())

    @property
    def baseline_error(self) -> float:
        return float(np.abs(self.actual - self.guessed).mean())

    def losses(self, answers: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return np.asarray((self.actual[rows] - answers) ** 2)

    @property
    def beats_guessing(self) -> bool:
        """By enough to matter, and by more than the gain's own standard error, which one wild row can swamp."""
        is_clear = clear_gain(self.losses(self.guessed), self.losses(self.predicted), 1, self.owners) > 0
        return self.r2 >= 0.01 and (is_clear or self.is_usually_closer)

    @property
    def is_usually_closer(self) -> bool:
        """Whether its absolute errors are clearly below those of the median, the best guess by that measure."""
        errors = np.abs(self.actual - np.median(self.actual)), np.abs(self.actual - self.predicted)
        return clear_gain(*errors, 3, self.owners) > 0

    def values(self) -> tuple[Value, ...]:
        return (
            Value("r2", _("Explained on unseen rows (R²)"), self.r2, PERCENT),
            Value("error", _("Typical error"), self.error, self.style),
            Value("baseline_error", _("Error when guessing the average"), self.baseline_error, self.style),
            Value("baseline", _("R² when guessing the average"), self.baseline, PERCENT, "working"),
            Value("rows_tested", _("Rows tested"), len(self.actual), prominence="working"),
        )

    def sentence(self, target: str) -> str:
        error = self.style.write(self.error)
        if not self.beats_guessing and self.is_usually_closer:
            message = _(
                "On unseen rows, this is typically {error} off in {target}, against {baseline} for guessing, "
                "but a few rows are so far off that they undo the gain. Look for them with “What is unusual?”."
            )
            return message.format(target=target, error=error, baseline=self.style.write(self.baseline_error))
        if not self.beats_guessing:
            message = _("On unseen rows, this predicts {target} no better than guessing its average.")
            return message.format(target=target)
        if self.r2 >= 0.8:
            quality = _("{target} can be predicted well")
        else:
            quality = _("{target} can be predicted in part") if self.r2 >= 0.4 else _("{target} is hard to predict")
        message = _(
            "{quality}: on unseen rows the model explains {share} of its variation and is typically {error} off."
        )
        return message.format(quality=quality.format(target=target), share=format_percent(self.r2), error=error)


class ClassScore(Struct, frozen=True):
    """The `actual` classes, with rows of probabilities: those `predicted`, and those `guessed` from the shares."""

    actual: np.ndarray
    predicted: np.ndarray
    guessed: np.ndarray
    owners: np.ndarray | None = None

    @property
    def accuracy(self) -> float:
        return float(self._hits(self.predicted).mean())

    @property
    def baseline(self) -> float:
        return float(self._hits(self.guessed).mean())

    @property
    def confusion(self) -> np.ndarray:
        """Counts, with a row for each actual class and a column for each predicted one."""
        count = self.predicted.shape[1]
        return np.bincount(self.cells, minlength=count * count).reshape(count, count)

    @property
    def cells(self) -> np.ndarray:
        """Each row's place in the flattened `confusion`."""
        return np.asarray(self.actual.astype(int) * self.predicted.shape[1] + self.predicted.argmax(axis=1))

    def losses(self, answers: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Brier's squared error, which unlike the log loss is finite for a model that is sure and wrong."""
        return np.asarray((answers**2).sum(axis=1) - 2 * answers[np.arange(len(answers)), self.actual[rows]] + 1)

    @property
    def beats_guessing(self) -> bool:
        return clear_gain(self._hits(self.predicted), self._hits(self.guessed), 2, self.owners) > 0

    @property
    def beats_chances(self) -> bool:
        """Whether the probabilities are clearly better than the classes' shares, even if the likeliest is not."""
        losses = self.losses(self.guessed), self.losses(self.predicted)
        return self.beats_guessing or clear_gain(*losses, 2, self.owners) > 0

    def values(self, is_unseen: bool = True) -> tuple[Value, ...]:
        return (
            Value("accuracy", _("Right on unseen rows") if is_unseen else _("Right"), self.accuracy, PERCENT),
            Value("baseline", _("Right when guessing the commonest"), self.baseline, PERCENT),
            Value("log_loss", _("Log loss (lower is better)"), self._log_loss(self.predicted), BRIEF, "working"),
            Value("baseline_log_loss", _("Log loss when guessing"), self._log_loss(self.guessed), BRIEF, "working"),
            Value("rows_tested", _("Rows tested"), len(self.actual), prominence="working"),
        )

    def sentence(self, target: str, is_unseen: bool = True) -> str:
        if not is_unseen:
            message = _("It gets {target} right in {share} of {rows}; guessing the commonest gets {baseline}.")
        elif self.beats_guessing:
            message = _(
                "Tested on {rows}, each held out from learning, it gets {target} right in {share}; "
                "guessing gets {baseline}."
            )
        else:
            message = _(
                "Tested on {rows}, each held out from learning, it gets {target} right in {share}, "
                "which is not clearly better than guessing ({baseline})."
            )
        share, baseline = format_percent(self.accuracy), format_percent(self.baseline)
        return message.format(target=target, share=share, rows=count_of("row", len(self.actual)), baseline=baseline)

    def _hits(self, answers: np.ndarray) -> np.ndarray:
        return np.asarray(answers.argmax(axis=1) == self.actual, float)

    def _log_loss(self, answers: np.ndarray) -> float | None:
        chances = answers[np.arange(len(answers)), self.actual]
        return 0.0 - float(np.log(chances).mean()) if chances.min() > 0 else None


Score = NumberScore | ClassScore


def r_squared(actual: np.ndarray, predicted: np.ndarray) -> float:
    return float(1 - np.mean((actual - predicted) ** 2) / actual.var())


def standard_error(values: np.ndarray, owners: np.ndarray | None) -> float:
    """Of their mean. Rows with the same one of the `owners` are one piece of evidence."""
    sums = values - values.mean()
    if owners is not None:
        sums = np.bincount(np.unique(owners, return_inverse=True)[1], sums)
    return math.sqrt((sums**2).sum() * len(sums) / (len(sums) - 1)) / len(values) if len(sums) > 1 else math.inf


def clear_gain(scores: np.ndarray, baseline: np.ndarray, errors: float = 2, owners: np.ndarray | None = None) -> int:
    """1 if the rows' scores exceed the `baseline` by so many standard errors, -1 if they fall as short, and else 0."""
    gains = scores - baseline
    noise = 1e-12 * float(np.abs(baseline).max(initial=0))
    if len(gains) < LEAST_ROWS or abs(gains.mean()) <= errors * standard_error(gains, owners) + noise:
        return 0
    return int(np.sign(gains.mean()))


def class_answers(target: str, classes: Sequence[str], probabilities: np.ndarray, notes: Iterable[str] = ()) -> Table:
    """What a model of classes answers: the likeliest class, then each one's probability, from rows × classes."""
    likeliest = Column(target, "category", probabilities.argmax(axis=1).astype(np.int32), tuple(classes))
    shares = zip(classes, np.array(probabilities.T, float, order="C"), strict=True)
    return Table([likeliest, *(Column(f"P({target} = {name})", "number", own) for name, own in shares)], notes)


def answers_in(answers: Table, classes: Sequence[str]) -> np.ndarray:
    """A model's answers as numbers, or as rows × `classes`. A class that it does not know has no chance."""
    first, *shares = answers.columns
    if not classes:
        return first.values
    # A model that gives no probabilities is taken to be sure.
    chances = [share.values for share in shares] or np.eye(len(first.labels))[:, first.values]
    known = dict(zip(first.labels, chances, strict=True))
    return np.column_stack([known[name] if name in known else np.zeros(len(first)) for name in classes])
