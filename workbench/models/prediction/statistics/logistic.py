"""Logistic regression: how each column changes the odds of a class."""

from collections.abc import Iterator

import numpy as np

from workbench.core.blocks import PERCENT, Block, Listing, Value
from workbench.core.method import method
from workbench.core.model import Learner
from workbench.core.result import Result
from workbench.core.settings import Seed
from workbench.core.words import _
from workbench.models.columns import category_counts, quoted
from workbench.models.evaluation import ClassScore, Task, evaluate, learning_task
from workbench.models.evaluation.curves import Ranking, odds_sentence
from workbench.models.evaluation.task import event_class, require_classes
from workbench.models.prediction.statistics.coefficients import (
    Estimates,
    collinearity_warnings,
    drivers_chart,
    find_drivers,
    reading_notes,
    tangled_columns,
)
from workbench.models.prediction.statistics.odds import OddsFit, fit_odds
from workbench.models.prediction.statistics.settings import Classes, Event, Inputs, Rows
from workbench.models.showing import TEST_STYLES, NewRows, answer_new_rows, headed_listing

COSTLY_FROM_CELLS = 1_000_000
LARGEST_LOG_ODDS = 700


@method("logistic", _("Logistic regression"), _("What raises or lowers the odds?"), isolated=True, purpose="analysis")
def logistic(
    table: Rows,
    *,
    target: Classes,
    columns: Inputs = None,
    event: Event = None,
    new_rows: NewRows = None,
    seed: Seed = 0,
) -> Result:
    """Gives the probability of each class from a weighted sum of other columns, with an odds ratio for each.

    When: the outcome is a class, such as late or on time, and you want its probability and each column’s part in it.

    Reading: an odds ratio above 1 raises the odds for each unit more, and one below 1 lowers them. If its interval
    includes 1, the effect could be chance.

    Source: Cox, “The Regression Analysis of Binary Sequences”, 1958.
    """
    task = learning_task(table, target, columns, "classes")
    watched = event_class(task.training.columns[-1], event)
    fit = fit_odds(task.training, watched)
    model, encoding = fit.model, fit.model.encoding
    is_costly = len(task.training) * model.weights[1:].size > COSTLY_FROM_CELLS
    evaluation = evaluate(task, lambda seen: fit_odds(seen, watched).model, model, seed, is_costly)
    estimates, scatter = _estimates(fit), np.atleast_2d(np.cov(encoding.encode(task.training).T, ddof=0))
    outcome, score = f"{target} = {model.classes[-1]}", evaluation.score
    verdict, ranking = evaluation.verdict, list[Block]()
    if isinstance(score, ClassScore) and (found := Ranking.of(score, watched)):
        ranking.append(found.value)
        verdict = f"{verdict} {odds_sentence(score, found, outcome)}".strip()
    predicts = not isinstance(score, ClassScore) or score.beats_chances
    axis = _("Change in the log odds, against “{reference}”").format(reference=model.classes[0])
    answers, doubts = answer_new_rows(model, new_rows, "prediction", _("Predicted {target}").format(target=target))
    blocks = (
        *evaluation.values,
        *ranking,
        *_fit_values(fit, task),
        *answers,
        drivers_chart(find_drivers(estimates[-1], scatter), outcome, axis, predicts),
        _odds_ratios(fit, estimates),
        *evaluation.answers,
        *evaluation.inputs,
        _coefficients(fit, estimates),
    )
    inflation, kept = np.zeros(len(scatter)), fit.kept[1:]
    inflation[kept] = np.diag(np.linalg.pinv(scatter[np.ix_(kept, kept)], hermitian=True)) * np.diag(scatter)[kept]
    warnings = [*_separation_warning(fit), *evaluation.warnings, *encoding.notes(task.training)]
    warnings += collinearity_warnings(encoding, fit.kept, tangled_columns(encoding, inflation))
    return Result(verdict, blocks, (*warnings, *doubts), len(task.training), model)


def default_learner(task: Task, seed: int) -> Learner:
    require_classes(task)
    return lambda seen: fit_odds(seen).model


def _estimates(fit: OddsFit) -> list[Estimates]:
    """For each class but the reference."""
    curvatures, directions = np.linalg.eigh(fit.climb.information)
    root, others = directions / np.sqrt(curvatures.clip(1e-13)), fit.model.weights[1:]
    spreads = np.zeros((*others.shape, len(root)))
    spreads[:, fit.kept] = root.reshape(len(others), -1, len(root))
    return [Estimates(fit.model.encoding, fit.kept, *own) for own in zip(others, spreads, strict=True)]


def _stacked(fit: OddsFit, estimates: list[Estimates]) -> dict[str, tuple[str, np.ndarray]]:
    parts = [each.columns("z") for each in estimates]
    classes = {"class": (_("Class"), np.repeat(fit.model.classes[1:], len(fit.kept)))} if len(parts) > 1 else {}
    return classes | {name: (parts[0][name][0], np.concatenate([part[name][1] for part in parts])) for name in parts[0]}


def _coefficients(fit: OddsFit, estimates: list[Estimates]) -> Listing:
    note = _("An estimate is the change in the log odds for one unit more of the term.")
    return headed_listing("coefficients", _("Coefficients"), _stacked(fit, estimates), note=note, prominence="working")


def _odds_ratios(fit: OddsFit, estimates: list[Estimates]) -> Listing:
    is_term = np.tile(np.arange(len(fit.kept)) > 0, len(estimates))
    stacked = {name: (heading, cells[is_term]) for name, (heading, cells) in _stacked(fit, estimates).items()}

    def ratios(name: str) -> np.ndarray:
        logs = stacked[name][1]
        return np.asarray(np.exp(np.where(logs < LARGEST_LOG_ODDS, logs, np.nan)))

    columns = {name: column for name, column in stacked.items() if name in ("class", "term")}
    columns["odds_ratio"] = _("Odds ratio"), ratios("estimate")
    columns |= {name: (stacked[name][0], ratios(name)) for name in ("low", "high")} | {"p_value": stacked["p_value"]}
    note = _(
        "One unit more of a term multiplies the odds of {event} against {reference} by this, all else being equal."
    ).format(event=fit.model.classes[1] if len(estimates) == 1 else _("the class"), reference=fit.model.classes[0])
    note = " ".join([note, *reading_notes(fit.model.encoding)])
    return headed_listing("odds_ratios", _("Odds ratios"), columns, note=note)


def _fit_values(fit: OddsFit, task: Task) -> Iterator[Value]:
    from scipy.special import chdtrc, xlogy

    counts, likelihood, size = (
        category_counts(task.training.columns[-1]),
        fit.climb.log_likelihood,
        fit.climb.weights.size,
    )
    guessing = float(xlogy(counts, counts / counts.sum()).sum())
    p_value = float(chdtrc(max(size - len(fit.climb.weights), 1), max(2 * (likelihood - guessing), 0)))
    yield Value("event", _("Watched for"), fit.model.classes[-1], prominence="data")
    yield Value("log_likelihood", _("Log likelihood"), likelihood, prominence="working")
    yield Value("pseudo_r2", _("McFadden’s R²"), 1 - likelihood / guessing, PERCENT, "working")
    yield Value("p_value", _("p of the whole fit"), p_value, TEST_STYLES["p_value"], "working")


def _separation_warning(fit: OddsFit) -> Iterator[str]:
    if terms := [term for term, is_so in zip(fit.model.encoding.terms, fit.separating, strict=True) if is_so]:
        yield _(
            "Separation: some rows can be told apart without exception, chiefly by {terms}. Plain estimates would be "
            "infinite, so a mild penalty holds them back: their sizes, intervals and p-values are only rough."
        ).format(terms=quoted(terms, 4))
