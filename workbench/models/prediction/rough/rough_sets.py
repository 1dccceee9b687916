"""Rough sets: how far some columns settle an outcome, which of them are needed, and the rules that follow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np

from workbench.core.blocks import PERCENT, Listing, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.model import Learner
from workbench.core.numbers import format_number, format_percent
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.table import Table
from workbench.core.words import _, count_of, listed, ngettext
from workbench.models.columns import ANY_KIND, naming_column, quoted, row_names
from workbench.models.evaluation import Task, evaluate
from workbench.models.evaluation.task import require_classes
from workbench.models.prediction.rough.approximations import approximation_chart, approximation_listings
from workbench.models.prediction.rough.decision_table import DecisionTable
from workbench.models.prediction.rough.reducts import Reduct, all_reducts, guided_reduct
from workbench.models.prediction.rough.value_reduction import KINDS, MOST_RULES, MinimalRules, minimal_rules
from workbench.models.prediction.rough.working import class_listings, reducts_listing, significance_listing
from workbench.models.prediction.rules.levels import task_of_classes
from workbench.models.prediction.rules.listing import Extra, rules_listing
from workbench.models.prediction.rules.rule_list import RuleList
from workbench.models.prediction.rules.settings import Columns, Data, Target
from workbench.models.showing import NewRows, answer_new_rows

MOST_COLUMNS, MOST_CELLS_FOR_ALL_FOLDS = 300, 50_000


@method("rough-sets", _("Rough sets"), _("Which columns are enough to decide?"), isolated=True, purpose="analysis")
def rough_sets(
    table: Data,
    *,
    target: Target,
    columns: Columns = None,
    name: Annotated[
        str | None,
        Setting(
            _("Row names"), _("The column that names the rows."), unset=_("Automatic"), columns=ANY_KIND, role="name"
        ),
    ] = None,
    ranges: Annotated[
        int | None,
        Setting(
            _("Ranges"),
            _("Cut each column of numbers into so many equally full ranges."),
            low=2,
            high=50,
            unset=_("Where the outcome changes"),
            advanced=True,
        ),
    ] = None,
    new_rows: NewRows = None,
    seed: Seed = 0,
) -> Result:
    """Finds the rows whose outcome is certain, the fewest columns that settle it, and minimal rules for new rows.

    When: the columns are mostly categories, and you want to know which are enough to settle an outcome.

    Reading: rows in the lower approximation certainly have the outcome, and those in the boundary look like rows with
    another. A reduct is a set of columns with none to spare, and the core is in every reduct.

    Source: Pawlak, “Rough Sets: Theoretical Aspects of Reasoning about Data”, 1991.
    """
    naming = table[name] if name else naming_column(table)
    if naming and naming.name not in (target, *(columns or ())):
        table = table.with_column(replace(naming, role="ignored"))
    task = task_of_classes(table, target, columns)
    if len(task.names) > MOST_COLUMNS:
        raise Refusal(
            _("Rough sets take at most {most} columns. Choose some.").format(most=MOST_COLUMNS), setting="columns"
        )
    decisions, rows = DecisionTable.of(task.training, ranges), task.training_rows
    names, every = row_names(naming, rows.tolist(), "{number}"), range(len(task.names))
    dependency = decisions.dependency(every)
    significance = dependency - np.array([decisions.dependency(set(every) - {at}) for at in every])
    core = tuple(task.names[at] for at in np.flatnonzero(significance))
    reducts = all_reducts(decisions)
    shown = reducts or [guided_reduct(decisions)]
    minimal = minimal_rules(decisions)
    model = minimal.model(task.training)
    is_costly = len(task.table) * len(task.names) > MOST_CELLS_FOR_ALL_FOLDS
    evaluation = evaluate(task, lambda seen: _learned(seen, ranges), model, seed, is_costly)
    answers, doubts = answer_new_rows(model, new_rows, "prediction", _("Predicted {target}").format(target=target))
    in_upper = float(decisions.counts.sum(axis=1) @ np.count_nonzero(decisions.counts, axis=1))
    blocks = (
        Value("dependency", _("Dependency (quality)"), dependency, PERCENT),
        Value("approximation_accuracy", _("Accuracy of approximation"), dependency * len(rows) / in_upper, PERCENT),
        Value("core", _("Core"), core, prominence="main" if 0 < len("".join(core)) <= 16 else "data"),
        Value("reduct_count", _("Reducts"), len(reducts) if reducts else None, prominence="data"),
        *evaluation.values,
        *answers,
        approximation_chart(decisions, names, rows),
        *approximation_listings(decisions, names, rows),
        reducts_listing(decisions, shown, bool(reducts)),
        significance_listing(decisions, significance, dependency),
        _rules_listing(model, minimal, task),
        *evaluation.answers,
        *class_listings(decisions, names, rows),
        *evaluation.inputs,
    )
    score = evaluation.score.sentence(target) if evaluation.score else ""
    verdict = " ".join(filter(None, (*_findings(decisions, dependency, shown[0], core), score)))
    untested = [] if evaluation.score else [evaluation.verdict]
    warnings = (*evaluation.warnings, *untested, *_warnings(decisions, minimal), *doubts)
    return Result(verdict, blocks, warnings, len(rows), model)


def default_learner(task: Task, seed: int) -> Learner:
    require_classes(task)
    return lambda rows: _learned(rows, None)


def _learned(rows: Table, ranges: int | None) -> RuleList:
    return minimal_rules(DecisionTable.of(rows, ranges)).model(rows)


def _rules_listing(model: RuleList, minimal: MinimalRules, task: Task) -> Listing:
    kinds = [KINDS[minimal.kinds[rule]] for rule in model.rules]
    note = _("These are all the minimal rules.") if minimal.are_all else _("Minimal rules, enough to cover the rows.")
    note += " " + _("The first that fits a new row answers for it.")
    return rules_listing(model.rules, task, note, [Extra("kind", _("Kind"), kinds)])


def _findings(table: DecisionTable, dependency: float, reduct: Reduct, core: Sequence[str]) -> Iterator[str]:
    count, target = len(table.classes), table.target.name
    if not dependency:
        yield _("The columns settle {target} in no row: rows that look alike always differ in it.").format(
            target=target
        )
        return
    message = _("The columns settle {target} in {settled} of {rows} ({share}).")
    settled = format_number(round(dependency * count))
    yield message.format(target=target, settled=settled, rows=count_of("row", count), share=format_percent(dependency))
    if len(core) == len(table.names):
        yield _("No column can be spared.")
        return
    names = listed((table.names[at] for at in reduct), 6)
    yield ngettext("{names} is enough for that.", "{names} are enough for that.", len(reduct)).format(names=names)
    if core and len(core) < len(reduct):
        yield _("{names} cannot be spared.").format(names=listed(core, 3))


def _warnings(table: DecisionTable, minimal: MinimalRules) -> Iterator[str]:
    if uncut := [each.column.name for each in table.attributes if each.count < 2]:
        yield _("No cut in {names} helps to tell the outcome. Set “Ranges” to cut them anyway.").format(
            names=quoted(uncut)
        )
    if gaps := [each.column.name for each in table.attributes if (each.codes == each.count).any()]:
        yield _("In {names}, a missing or unusable cell counts as a value of its own.").format(names=quoted(gaps))
    if minimal.are_cut_short:
        message = _("The rules stop at {count} of a kind, so they do not cover every row. Try fewer columns.")
        yield message.format(count=MOST_RULES)
