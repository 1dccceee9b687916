"""Tests a learned network on rows that it did not see: as a classifier of its target, and as a whole."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.blocks import PERCENT, Block, Value
from workbench.core.numbers import format_percent
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of
from workbench.models.bayes.learning.case_tree import CaseTree
from workbench.models.bayes.learning.structure import Recipe, Structure, cases_in, find_structure
from workbench.models.bayes.model import NetworkModel
from workbench.models.bins import binned
from workbench.models.columns import numbers_in
from workbench.models.evaluation import Evaluation, Task
from workbench.models.evaluation.owners import Owners
from workbench.models.evaluation.scores import clear_gain
from workbench.models.evaluation.task import as_answers
from workbench.models.evaluation.testing import judge, plan_for
from workbench.models.evaluation.trials import plan_trials


def try_structure(
    columns: Sequence[Column],
    is_test: np.ndarray | None,
    owners: Owners | None,
    recipe: Recipe,
    final: Structure,
    model: NetworkModel,
) -> Evaluation:
    """In each trial the ranges, arrows and tables are learned afresh. Only the target's ranges, the classes, stay."""
    every_row, task = np.arange(len(columns[0])), None
    if recipe.target is None:
        plan, rows = plan_trials(Table(columns), is_test, recipe.seed, is_costly=True, owners=owners), every_row
    else:
        columns = [_in_ranges(each, model.target_node.cuts) if each.name == recipe.target else each for each in columns]
        task = _task(columns, recipe.target, is_test, owners)
        plan, rows = plan_for(task, recipe.seed, is_costly=True), task.rows
    models, logs = [], []
    for _learned, tested in plan.trials:
        # Rows without a target cannot be tested, but a network still learns from them.
        structure = (
            final if is_test is not None else find_structure(columns, np.delete(every_row, rows[tested]), recipe)
        )
        models.append(model if structure is final else NetworkModel(structure.fitted()[0], model.target))
        cases = cases_in(structure.nodes, columns, rows[tested])[0]
        trees = (CaseTree(network.nodes) for network in (models[-1].network, structure.fitted(with_arrows=False)[0]))
        logs.append([tree.answers(tree.batch(cases))[0] for tree in trees])
    verdict, values = _as_a_whole(*np.hstack(logs)) if logs else (plan.how, ())
    if task is None:
        return Evaluation(None, verdict, (*values, plan.text), plan.warnings)
    evaluation = judge(task, plan, models, model, recipe.seed)
    return evaluation._replace(values=(*evaluation.values, *values))


def _in_ranges(column: Column, cuts: Sequence[float]) -> Column:
    if column.has_labels:
        return column
    column = replace(column, values=numbers_in(column))
    return binned(column, np.array(cuts)) if cuts else column


def _task(columns: Sequence[Column], target: str, is_test: np.ndarray | None, owners: Owners | None) -> Task:
    table = Table(columns)
    rows = np.flatnonzero(~table[target].missing)
    warning = _("“{name}” is missing in {rows}, which could not be tested.")
    warnings = [warning.format(name=target, rows=count_of("row", lost))] if (lost := len(table) - len(rows)) else []
    table = table.take(rows) if lost else table
    inputs = [column for column in table.columns if column.name != target]
    is_test = None if is_test is None else is_test[rows]
    return Task.of(
        inputs, as_answers(table[target], "classes"), rows, is_test, warnings, owners.take(rows) if owners else None
    )


def _as_a_whole(logs: np.ndarray, unlinked: np.ndarray) -> tuple[str, tuple[Block, ...]]:
    """From the log probability of each unseen row, with and without the arrows."""
    explained = float(1 - logs.sum() / unlinked.sum()) if unlinked.any() else 0.0
    values = (
        Value("explained", _("Uncertainty removed, on unseen rows"), explained, PERCENT),
        Value("row_log_loss", _("Log loss of a whole row"), 0.0 - float(logs.mean()), prominence="working"),
        Value("unlinked_log_loss", _("The same with no arrows"), 0.0 - float(unlinked.mean()), prominence="working"),
    )
    if clear_gain(logs, unlinked) > 0:
        template = _("On unseen rows, the arrows remove {share} of the uncertainty.")
        return template.format(share=format_percent(explained)), values
    return _("On unseen rows, this does no better than taking the columns as unrelated."), values
