"""Discriminant analysis: the mixes of columns that best tell classes apart."""

from collections.abc import Iterator
from typing import Annotated, Literal

import numpy as np

from workbench.core.blocks import PERCENT, Block, Chart, Listing, Text, Value
from workbench.core.chart import Axis, Points
from workbench.core.method import method
from workbench.core.model import Learner, Model
from workbench.core.numbers import format_percent
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.words import _, unique_names
from workbench.models.columns import quoted
from workbench.models.evaluation import Task, evaluate, learning_task
from workbench.models.evaluation.task import require_classes
from workbench.models.prediction.statistics.clouds import Clouds, is_flat
from workbench.models.prediction.statistics.coefficients import collinearity_warnings
from workbench.models.prediction.statistics.settings import Classes, Inputs, Rows
from workbench.models.showing import (
    MOST_POINTS,
    TEST_STYLES,
    NewRows,
    answer_new_rows,
    headed_listing,
    sample_note,
    sample_rows,
)

Border = Literal["linear", "quadratic"]
_BORDER = Setting(
    _("Border"),
    _("Linear takes the classes to be equally spread. Quadratic gives each its own spread, and needs more rows."),
    titles={"linear": _("Linear"), "quadratic": _("Quadratic")},
)
# Box's test is so sensitive that this stricter level is customary.
UNEQUAL_BELOW = 0.001


@method(
    "discriminant", _("Discriminant analysis"), _("What sets the classes apart?"), isolated=True, purpose="analysis"
)
def discriminant(
    table: Rows,
    *,
    target: Classes,
    columns: Inputs = None,
    border: Annotated[Border, _BORDER] = "linear",
    new_rows: NewRows = None,
    seed: Seed = 0,
) -> Result:
    """Finds the weighted sums of columns on which the classes differ most, and gives a row to the nearest class.

    When: the rows fall into known classes, and you want to see which measurements set them apart.

    Reading: the first function parts the classes best, and its largest weights name the columns that do so. Classes
    that overlap on the map are those that get confused.

    Source: Fisher, “The Use of Multiple Measurements in Taxonomic Problems”, 1936.
    """

    def model_of(clouds: Clouds) -> Model:
        return clouds.linear_model() if border == "linear" else clouds.quadratic_model()

    task = learning_task(table, target, columns, "classes")
    model = model_of(clouds := Clouds(task.training))
    evaluation = evaluate(task, lambda seen: model_of(Clouds(seen)), model, seed)
    eigenvalues, weights = clouds.functions()
    answers, doubts = answer_new_rows(model, new_rows, "prediction", _("Predicted {target}").format(target=target))
    blocks = (
        *evaluation.values,
        *answers,
        _map(clouds, eigenvalues, weights, task.training_rows, seed),
        *evaluation.answers,
        *evaluation.inputs,
        _weights(clouds, weights),
        _functions(clouds, eigenvalues),
        *_spread_blocks(clouds, border),
    )
    warnings = [*evaluation.warnings, *clouds.encoding.notes(task.training), *_flatness_warnings(clouds, border)]
    warnings += collinearity_warnings(clouds.encoding, np.r_[True, clouds.kept], [])
    return Result(evaluation.verdict, blocks, (*warnings, *doubts), len(task.training), model)


def default_learner(task: Task, seed: int) -> Learner:
    require_classes(task)
    return lambda seen: Clouds(seen).linear_model()


def _shares(eigenvalues: np.ndarray) -> np.ndarray:
    return np.asarray(eigenvalues / (eigenvalues.sum() or 1))


def _map(clouds: Clouds, eigenvalues: np.ndarray, weights: np.ndarray, rows: np.ndarray, seed: int) -> Chart:
    drawn, names = sample_rows(len(rows), MOST_POINTS, seed), clouds.target.labels
    spots, classes = (clouds.terms[drawn] - clouds.terms.mean(axis=0)) @ weights[:, :2], clouds.target.values[drawn]
    title = _("Function {number} ({share} of the gap)")
    axes = [Axis(title.format(number=at + 1, share=format_percent(s))) for at, s in enumerate(_shares(eigenvalues)[:2])]
    if len(axes) == 1:
        axes = [Axis(_("Discriminant score")), Axis("", categories=names)]
        spots = np.c_[spots, classes + np.random.default_rng(seed).uniform(-0.3, 0.3, len(drawn))]
    marks = tuple(
        Points(spots[classes == at, 0], spots[classes == at, 1], at, name, rows[drawn[classes == at]])
        for at, name in enumerate(names)
    )
    note = _("The rows learned from, in the view that parts the classes most.")
    note = f"{note} {sample_note(len(drawn), len(rows))}"
    return Chart("map", _("How far apart the classes lie"), axes[0], axes[1], marks, note.strip())


def _weights(clouds: Clouds, weights: np.ndarray) -> Listing:
    spreads = np.full(len(clouds.kept), np.nan)
    spreads[clouds.kept] = np.sqrt(np.diag(clouds.pooled))
    columns = {"term": (_("Term"), np.array(unique_names(clouds.encoding.terms)))}
    for number, own in enumerate(weights.T, 1):
        columns[f"function_{number}"] = _("Function {number}").format(number=number), own * spreads
    note = _("The change in a function for a typical rise in the term within a class (one standard deviation).")
    return headed_listing("weights", _("Standardised weights"), columns, note=note)


def _functions(clouds: Clouds, eigenvalues: np.ndarray) -> Listing:
    from scipy.special import chdtrc

    width, classes, before = len(clouds.within), len(clouds.counts), np.arange(len(eigenvalues))
    logs = np.cumsum(np.log1p(eigenvalues)[::-1])[::-1]
    statistics = logs * (np.nan if is_flat(clouds.within) else len(clouds.terms) - 1 - (width + classes) / 2)
    columns = {
        "function": (_("Function"), before + 1),
        "eigenvalue": (_("Eigenvalue"), eigenvalues),
        "share": (_("Share"), _shares(eigenvalues)),
        "correlation": (_("Correlation"), np.sqrt(eigenvalues / (1 + eigenvalues))),
        "wilks_lambda": (_("Wilks’ Λ"), np.exp(-logs)),
        "p_value": (_("p"), chdtrc((width - before) * (classes - 1 - before), statistics)),
    }
    note = _(
        "Λ is the share of the variation left unexplained by this function and later ones. A small p rules out chance."
    )
    return headed_listing("functions", _("Discriminant functions"), columns, {"share": PERCENT}, note=note)


def _spread_blocks(clouds: Clouds, border: Border) -> Iterator[Block]:
    if clouds.flat_classes:
        return
    statistic, p_value = clouds.equal_spread_test()
    if p_value >= UNEQUAL_BELOW:
        finding = _("Box’s M test finds no sign that the classes differ in spread, so a linear border suits them.")
    elif border == "linear":
        finding = _(
            "Box’s M test finds that the classes differ in spread. See whether a quadratic border scores better."
        )
    else:
        finding = _("Box’s M test finds that the classes differ in spread, which the quadratic border allows for.")
    yield Text("spread", _("Are the classes equally spread?"), finding)
    yield Value("box_chi_square", _("Box’s M, as χ²"), statistic, prominence="working")
    yield Value("box_p_value", _("p of Box’s M"), p_value, TEST_STYLES["p_value"], "working")


def _flatness_warnings(clouds: Clouds, border: Border) -> Iterator[str]:
    if is_flat(clouds.within):
        yield _(
            "There are too few rows for so many columns, or a column does not vary within the classes. "
            "The links between columns were weakened to cope, and no p-values are given."
        )
    elif border == "quadratic" and (flat := clouds.flat_classes):
        message = _(
            "The rows of {names} vary too little to give a spread of their own, so it was mixed with the others’."
        )
        yield message.format(names=quoted(flat, 5))
