"""A tree of questions that predicts a column: ID3, C4.5, or a tree of numbers."""

from collections.abc import Mapping
from typing import Annotated

from workbench.core.blocks import Block, Hierarchy, Style, Text, Value
from workbench.core.method import method
from workbench.core.model import Learner
from workbench.core.progress import part_of_progress, report_progress
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.stepping import Timeline
from workbench.core.words import _
from workbench.models.columns import INPUT_KINDS
from workbench.models.evaluation import Task, evaluate, learning_task
from workbench.models.prediction.rules.settings import Columns, Data, Target
from workbench.models.prediction.trees import outlines
from workbench.models.prediction.trees.growing import Recipe, Split
from workbench.models.prediction.trees.model import TreeModel, gap_notes, learn_tree
from workbench.models.prediction.trees.questionnaire import Answers, walk
from workbench.models.prediction.trees.steps import Growth
from workbench.models.prediction.trees.verdict import verdict
from workbench.models.prediction.trees.wording import Wording
from workbench.models.showing import NewRows, answer_new_rows, rows_by_group

# Above this, one fifth of the rows is test enough.
MOST_FOR_ALL_FOLDS = 50_000
SPLITS = {"gain-ratio": _("Gain ratio (C4.5)"), "gain": _("Information gain (ID3)")}


@method("tree", _("Tree of rules"), _("What drives this?"))
def tree(
    table: Data,
    *,
    target: Target,
    columns: Columns = None,
    split: Annotated[
        Split,
        Setting(_("Choose questions by"), _("For classes. A number is always split by its variance."), titles=SPLITS),
    ] = "gain-ratio",
    prune: Annotated[bool, Setting(_("Prune"), _("Cut back the branches that probably fit only noise."))] = True,
    depth: Annotated[
        int | None, Setting(_("Most questions"), _("The longest way to an answer."), low=1, unset=_("No limit"))
    ] = None,
    least_rows: Annotated[
        int | None,
        Setting(
            _("Least rows in a branch"),
            _("Two branches of a question must have so many. Unless set: 2, or 3 for a number, or 1 unpruned."),
            low=1,
            unset=_("Automatic"),
            advanced=True,
        ),
    ] = None,
    confidence: Annotated[
        float,
        Setting(
            _("Confidence"),
            _("A smaller figure prunes more."),
            low=0.001,
            high=0.5,
            advanced=True,
            when=("prune", (True,)),
        ),
    ] = 0.25,
    case: Annotated[
        Mapping[str, float | str] | None,
        Setting(_("One case"), _("What is known of a case to walk down the tree."), columns=INPUT_KINDS, advanced=True),
    ] = None,
    new_rows: NewRows = None,
    seed: Seed = 0,
) -> Result:
    """Learns a tree of questions that leads to a class or a number, and tests it on rows that it has not seen.

    When: you want to see which columns drive an outcome, as rules that anyone can follow.

    Reading: start at the first question and follow the answers to a leaf. The first questions matter most, and a leaf
    with few rows may be luck. Compare the score on unseen rows with that of guessing.

    Source: Quinlan, “C4.5: Programs for Machine Learning”, 1993.
    """
    task, recipe = learning_task(table, target, columns), Recipe(split, prune, depth, least_rows, confidence)
    with part_of_progress(0, 2):
        model, grown = learn_tree(task.training, task.names, target, recipe)
    with part_of_progress(1, 2):
        evaluation = evaluate(task, _learner(task, recipe), model, seed, len(task.table) > MOST_FOR_ALL_FOLDS)
    words, nodes, rows = model.wording, model.nodes, task.training_rows
    report_progress()
    leaves = nodes.descend(model.cells(task.training))[1][1]
    drawing, walked = _with_case(model, outlines.drawing(words, outlines.drawn_members(nodes, leaves, rows)), case)
    report_progress()
    growth = Growth(words, drawing, grown, recipe)
    answers, doubts = answer_new_rows(model, new_rows, "prediction", _("Predicted {target}").format(target=target))
    blocks = (
        *walked,
        drawing,
        *evaluation.values,
        *_values(words),
        *answers,
        outlines.rules(words, rows_by_group(leaves, rows, len(nodes))),
        outlines.procedure(words),
        *evaluation.inputs,
        *evaluation.answers,
        growth.table(0),
    )
    warnings = (*evaluation.warnings, *gap_notes(task.training.columns[:-1]), *doubts)
    return Result(verdict(words, evaluation, prune), blocks, warnings, len(rows), model, Timeline(growth))


def default_learner(task: Task, seed: int) -> Learner:
    return _learner(task, Recipe())


def _learner(task: Task, recipe: Recipe) -> Learner:
    return lambda rows: learn_tree(rows, task.names, task.target.name, recipe)[0]


def _with_case(model: TreeModel, drawing: Hierarchy, case: Answers | None) -> tuple[Hierarchy, list[Block]]:
    if not case:
        return drawing, []
    walked = walk(model, case)
    return outlines.lit(drawing, walked.nodes), [
        Text("case", _("The case"), f"{walked.sentence} {walked.question}".strip()),
        Value("answer", _("Answer for the case"), walked.answer, prominence="data"),
        Value("next_question", _("Next question"), walked.asks.name if walked.asks else None, prominence="data"),
    ]


def _values(words: Wording) -> tuple[Value, ...]:
    nodes = words.nodes
    name, title = ("entropy", _("Entropy at first, in bits")) if words.classes else ("variance", _("Variance at first"))
    return (
        Value("leaves", _("Leaves"), len(nodes.leaves)),
        Value("root", _("First question"), words.asked(0).name if len(nodes) > 1 else None, prominence="working"),
        Value("depth", _("Most questions"), len(nodes.path(len(nodes) - 1)), prominence="working"),
        Value(name, title, float(nodes.impurities[0]), Style(digits=3), "working"),
    )
