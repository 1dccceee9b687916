"""The support vector machine: the border that keeps furthest from both sides, or the flattest curve near the rows."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from workbench.core.blocks import EXACT, Block, RowSets, Value
from workbench.core.method import method
from workbench.core.model import Learner
from workbench.core.numbers import format_number
from workbench.core.progress import part_of_progress
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.words import _
from workbench.models.evaluation import Task, evaluate, learning_task
from workbench.models.prediction.margins.capacity import capacity_blocks
from workbench.models.prediction.margins.machine import Kernel
from workbench.models.prediction.margins.margin_chart import margin_chart
from workbench.models.prediction.margins.tuning import MOST_WITH_KERNEL, Recipe, Trained
from workbench.models.prediction.statistics.settings import Inputs, Rows, Target
from workbench.models.showing import NewRows, answer_new_rows, headed_listing

USUAL, MOST_LISTED = Recipe(), 10_000
_KERNEL = Setting(
    _("Kernel"),
    _("Linear draws a flat border. Radial can bend it to any shape, and polynomial to a cubic."),
    titles={"radial": _("Radial"), "linear": _("Linear"), "polynomial": _("Polynomial")},
)
_COST = Setting(
    _("Cost (C)"),
    _("The price of a row on the wrong side of the margin. More gives a narrower margin and a tighter fit."),
    low=1e-6,
    high=1e6,
    unset=_("Automatic"),
)
_BEND = Setting(
    _("Bend"),
    _("How sharply the border can turn: gamma, as a multiple of the usual."),
    low=0.001,
    high=1000,
    unset=_("Automatic"),
    when=("kernel", ("radial",)),
)
_TUBE = Setting(
    _("Tube"), _("For numbers, the error that costs nothing, in standard deviations."), low=0, high=2, advanced=True
)


@method("svm", _("Support vector machine"), _("Where is the safest border?"), isolated=True, purpose="analysis")
def svm(
    table: Rows,
    *,
    target: Target,
    columns: Inputs = None,
    kernel: Annotated[Kernel, _KERNEL] = USUAL.kernel,
    cost: Annotated[float | None, _COST] = USUAL.cost,
    bend: Annotated[float | None, _BEND] = USUAL.bend,
    tube: Annotated[float, _TUBE] = USUAL.tube,
    new_rows: NewRows = None,
    seed: Seed = 0,
) -> Result:
    """Parts classes by the widest margin, or fits numbers within a tube, and is tested on unseen rows.

    When: good predictions matter more than readable rules, above all with many numeric columns or a curved border.

    Reading: the support vectors are the rows that fix the border. Where the training error goes on falling while the
    validation error rises, the model has begun to learn noise.

    Source: Cortes and Vapnik, “Support-Vector Networks”, 1995.
    """
    task, recipe = learning_task(table, target, columns), Recipe(kernel, cost, bend, tube, seed)
    with part_of_progress(0, 2):
        trained = recipe.train(task.training)
    model, rows = trained.model, task.training_rows[trained.rows]
    with part_of_progress(1, 2):
        evaluation = evaluate(task, recipe.fit, model, seed, is_costly=True)
    answers, doubts = answer_new_rows(model, new_rows, "prediction", _("Predicted {target}").format(target=target))
    blocks = (
        *evaluation.values,
        Value("support_vectors", _("Support vectors"), len(trained.support)),
        *answers,
        margin_chart(trained, task.training.columns[-1].take(trained.rows), rows, seed),
        *capacity_blocks(trained),
        *evaluation.answers,
        *evaluation.inputs,
        *_working(trained, rows),
    )
    warnings = [*_shortcuts(trained, len(task.training)), *evaluation.warnings, *model.encoding.notes(task.training)]
    return Result(evaluation.verdict, blocks, (*warnings, *doubts), len(rows), model)


def default_learner(task: Task, seed: int) -> Learner:
    return Recipe(seed=seed).fit


def learner_notes(task: Task) -> list[str]:
    return [_sample_warning()] * (len(task.training) > MOST_WITH_KERNEL)


def _working(trained: Trained, rows: np.ndarray) -> Iterator[Block]:
    machine = trained.model.machine
    yield Value("cost", _("Cost (C)"), machine.capacity.cost, prominence="working")
    if machine.capacity.kernel != "linear":
        yield Value("gamma", _("Gamma"), machine.capacity.gamma, prominence="working")
    elif machine.weights.shape[1] == 1:
        if len(machine.sides) and (length := float(np.linalg.norm(machine.weights))) > 1e-12:
            yield Value("margin_width", _("Margin, in standard deviations"), 2 / length, prominence="working")
        terms, weights = ["intercept", *trained.model.encoding.terms], np.r_[machine.offsets, machine.weights[:, 0]]
        columns = {"term": (_("Term"), terms), "weight": (_("Weight"), weights)}
        yield headed_listing("weights", _("Weights of the standardised terms"), columns, prominence="working")
    if len(support := np.sort(rows[trained.support])) <= MOST_LISTED:
        numbers, members = {"row": (_("Row"), support + 1)}, RowSets(np.arange(len(support) + 1), support)
        yield headed_listing(
            "support", _("Support vectors"), numbers, {"row": EXACT}, members=members, prominence="working"
        )


def _shortcuts(trained: Trained, count: int) -> Iterator[str]:
    if len(trained.rows) < count:
        yield _sample_warning()
    if trained.model.machine.capacity.primal:
        yield _("With this many rows, a quicker solver is used, which squares each row’s violation of the margin.")
    if not trained.has_settled:
        yield _("The solver stopped before it had settled, so the margin is approximate. Try a lower cost.")


def _sample_warning() -> str:
    message = _("With a kernel, the support vector machine learns from a random {drawn} rows. Linear, it uses all.")
    return message.format(drawn=format_number(MOST_WITH_KERNEL))
