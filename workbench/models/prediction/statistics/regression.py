"""Linear regression: what drives a number, and how well it can be predicted."""

import math
from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from workbench.core.blocks import PERCENT, Block, Chart, Listing, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.model import Learner
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.table import Column, Table
from workbench.core.words import _, listed, ngettext
from workbench.models.evaluation import Evaluation, NumberScore, Task, evaluate, learning_task
from workbench.models.evaluation.testing import leaders_sentence
from workbench.models.matching import matched_inputs
from workbench.models.prediction.least_squares import LinearFit, fit_least_squares
from workbench.models.prediction.statistics.checks import check_blocks, check_fit, check_warnings
from workbench.models.prediction.statistics.coefficients import (
    Driver,
    Estimates,
    collinearity_warnings,
    drivers_chart,
    find_drivers,
    reading_notes,
    tangled_columns,
)
from workbench.models.prediction.statistics.residuals import Errors, Residuals, prediction_margins
from workbench.models.prediction.statistics.settings import Inputs, Rows
from workbench.models.showing import TEST_STYLES, NewRows, answer_new_rows, headed_listing

_ERRORS = Setting(
    _("Standard errors"),
    _("Robust ones allow for errors of unequal size. Newey–West also allows for rows in order of time."),
    titles={"classical": _("Classical"), "robust": _("Robust (HC3)"), "serial": _("Newey–West")},
)


@method("regression", _("Linear regression"), _("How much does each column count?"), isolated=True, purpose="analysis")
def regression(
    table: Rows,
    *,
    target: Annotated[
        str, Setting(_("Predict"), _("The column of numbers to explain."), columns=("number",), role="target")
    ],
    columns: Inputs = None,
    errors: Annotated[Errors, _ERRORS] = "classical",
    new_rows: NewRows = None,
    seed: Seed = 0,
) -> Result:
    """Predicts a number as a weighted sum of other columns, and tests the predictions on rows it has not seen.

    When: the outcome is a number, and you want to know how much it changes with each column.

    Reading: an estimate is the change for one unit more, the other columns staying the same. If its interval includes
    0, the effect could be chance. Read the checks before you quote it.

    Source: Belsley, Kuh and Welsch, “Regression Diagnostics”, 1980.
    """
    task = learning_task(table, target, columns, "numbers")
    fit = fit_least_squares(task.training, task.names, target)
    encoding = fit.model.encoding
    _require_more_rows_than_terms(len(fit.kept), fit.rows)
    evaluation = evaluate(task, default_learner(task, seed), fit.model, seed)
    residuals, score = Residuals(fit, task.training), evaluation.score
    estimates, checks = residuals.estimates(errors), check_fit(residuals, task.training_rows)
    centred = fit.triangle[1:, 1:]
    drivers = find_drivers(estimates, centred.T @ centred / fit.rows, 1e-9 * math.sqrt(fit.total_squares / fit.rows))
    tangled = tangled_columns(encoding, fit.inflation[1:])
    answers, doubts = answer_new_rows(fit.model, new_rows, "prediction", _("Predicted {target}").format(target=target))
    change = _("Change in {target}").format(target=target)
    blocks: tuple[Block, ...] = (
        *evaluation.values,
        *([Value("fit_r2", _("R² on the rows learned from"), fit.r2, PERCENT, "working")] if score else []),
        *_fit_values(fit),
        *(_with_intervals(listing, fit, new_rows) for listing in answers if new_rows is not None),
        drivers_chart(drivers, target, change, score is None or score.beats_guessing),
        *evaluation.answers,
        _coefficients(estimates, target, errors),
        *check_blocks(checks, residuals, task.training_rows, seed),
        _inflation(fit),
        *(replace(block, prominence="working") if isinstance(block, Chart) else block for block in evaluation.inputs),
    )
    warnings = [*evaluation.warnings, *encoding.notes(task.training)]
    warnings += [*collinearity_warnings(encoding, fit.kept, tangled), *check_warnings(checks, errors), *doubts]
    verdict = _verdict(evaluation, drivers, tangled, target, checks[-1].advice if checks else "")
    return Result(verdict, blocks, tuple(warnings), fit.rows, fit.model)


def default_learner(task: Task, seed: int) -> Learner:
    return lambda seen: fit_least_squares(seen, task.names, task.target.name).model


def _require_more_rows_than_terms(terms: int, rows: int) -> None:
    if terms >= rows:
        message = _(
            "There are {terms} terms to estimate and only {rows} rows; a regression needs more rows than terms. "
            "Choose fewer columns, or columns with fewer categories."
        )
        raise Refusal(message.format(terms=terms, rows=rows), setting="columns")


def _verdict(evaluation: Evaluation, drivers: list[Driver], tangled: list[str], target: str, swaying: str) -> str:
    """One row that is `swaying` the fit can hide a link."""
    if (score := evaluation.score) is None:
        return evaluation.verdict
    if isinstance(score, NumberScore) and score.is_usually_closer and not score.beats_guessing:
        return score.sentence(target)
    no_link = swaying or _("These rows show no straight-line link that you could rely on.")
    return f"{score.sentence(target)} {_what_matters(drivers, tangled) if score.beats_guessing else no_link}"


def _what_matters(drivers: list[Driver], tangled: list[str]) -> str:
    clear = [driver for driver in drivers if driver.is_clear]
    leaders = [driver.name for driver in clear[:3] if abs(driver.effect) >= abs(clear[0].effect) / 3]
    if set(leaders).isdisjoint(tangled):
        return leaders_sentence(leaders)
    return ngettext(
        "{names} seems to matter most, but it is hard to tell apart from other columns.",
        "{names} seem to matter most, but some columns are hard to tell apart.",
        len(leaders),
    ).format(names=listed(leaders))


def _fit_values(fit: LinearFit) -> Iterator[Value]:
    from scipy.special import fdtrc

    adjusted = 1 - fit.residual_variance * (fit.rows - 1) / fit.total_squares
    yield Value("adjusted_r2", _("Adjusted R²"), adjusted, PERCENT, "working")
    yield Value("residual_sd", _("Residual standard deviation"), math.sqrt(fit.residual_variance), prominence="working")
    if (terms := int(fit.kept.sum()) - 1) and fit.r2 < 1:
        f = fit.r2 * fit.total_squares / terms / fit.residual_variance
        p_value = float(fdtrc(terms, fit.degrees_of_freedom, f))
        yield Value("f", _("Classical F of the whole fit"), f, prominence="working")
        yield Value("p_value", _("p of the whole fit"), p_value, TEST_STYLES["p_value"], "working")


def _coefficients(estimates: Estimates, target: str, errors: Errors) -> Listing:
    meaning = _("An estimate is the change in {target} for one unit more of the term, the others staying the same.")
    kind = _("Standard errors: {kind}.").format(kind=_ERRORS.titles[errors])
    note = " ".join([meaning.format(target=target), *reading_notes(estimates.encoding), kind])
    return headed_listing("coefficients", _("Coefficients"), estimates.columns("t"), note=note)


def _inflation(fit: LinearFit) -> Listing:
    terms = [term for term, kept in zip(fit.model.encoding.terms, fit.kept[1:], strict=True) if kept]
    columns = {"term": (_("Term"), terms), "vif": (_("VIF"), fit.inflation[fit.kept][1:])}
    note = _("How many times larger the variance of an estimate is because the other columns resemble its own.")
    return headed_listing("inflation", _("Variance inflation"), columns, note=note, prominence="working")


def _with_intervals(listing: Listing, fit: LinearFit, new_rows: Table) -> Listing:
    answers, margins = (
        listing.table["prediction"].values,
        prediction_margins(fit, matched_inputs(fit.model, new_rows, "new_rows")),
    )
    ends = Column.of("low", answers - margins), Column.of("high", answers + margins)
    table = Table([*(column for column in listing.table.columns if column.name not in ("low", "high")), *ends])
    note = _("19 in 20 such rows should fall within their intervals, if the checks find nothing.")
    headings = listing.headings | {"low": _("95% from"), "high": _("95% to")}
    return replace(listing, table=table, headings=headings, note=note)
