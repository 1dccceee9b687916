"""Learns a Bayesian network from a table: which columns depend on which, and how."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from workbench.core.blocks import PERCENT, Chart, Listing, Style, Value
from workbench.core.chart import Axis, Bars
from workbench.core.making import Making
from workbench.core.method import method
from workbench.core.model import Learner
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.table import Column, Kind, Table
from workbench.core.words import _, count_of
from workbench.models.bayes.learning.search import Score
from workbench.models.bayes.learning.structure import How, Recipe, Structure, find_structure
from workbench.models.bayes.learning.trials import try_structure
from workbench.models.bayes.learning.variables import choose_columns
from workbench.models.bayes.model import NetworkModel
from workbench.models.bins import total_bits
from workbench.models.columns import require_rows
from workbench.models.evaluation.owners import find_owners
from workbench.models.evaluation.task import LEAST_ROWS, Task, require_classes
from workbench.models.parts import marked_as_test, training_rows
from workbench.models.showing import MOST_BARS

KINDS: tuple[Kind, ...] = ("category", "number")
_HOW = {"search": _("Search for the best arrows"), "naive": _("Naive Bayes"), "tan": _("Naive Bayes with a tree (TAN)")}
_SCORES = {"bic": _("BIC"), "bdeu": _("BDeu")}
_SEARCH = ("how", ("search",))
LEARNER_TITLE = _HOW["naive"]
Arrows = Sequence[tuple[str, str]]


@method("learn-structure", _("Bayesian network from data"), _("What depends on what?"), purpose="analysis")
def learn_structure(
    table: Annotated[Table, Setting(_("Data"), _("The rows to learn from."))],
    *,
    target: Annotated[
        str | None,
        Setting(_("Predict"), _("A column to test the network on."), unset=_("None"), columns=KINDS, role="target"),
    ] = None,
    columns: Annotated[
        Sequence[str] | None,
        Setting(_("Columns"), _("The columns to make nodes of."), unset=_("All that suit"), columns=KINDS),
    ] = None,
    how: Annotated[How, Setting(_("Arrows"), _("How to find the arrows."), titles=_HOW)] = "search",
    required: Annotated[
        Arrows, Setting(_("Required"), _("Arrows that must be there."), columns=KINDS, when=_SEARCH)
    ] = (),
    forbidden: Annotated[
        Arrows, Setting(_("Forbidden"), _("Arrows that must not be there."), columns=KINDS, when=_SEARCH)
    ] = (),
    most_parents: Annotated[
        int, Setting(_("Most parents"), _("How many arrows may lead into a node."), low=1, high=10, when=_SEARCH)
    ] = 3,
    bins: Annotated[int, Setting(_("Ranges"), _("How many ranges to cut numbers into."), low=2, high=20)] = 3,
    score: Annotated[
        Score, Setting(_("Score"), _("How fit is weighed against size."), titles=_SCORES, advanced=True, when=_SEARCH)
    ] = "bic",
    worth: Annotated[
        float,
        Setting(
            _("Prior cases"),
            _("BDeu’s equivalent sample size. More tends to give more arrows."),
            low=0.001,
            high=1e6,
            advanced=True,
            when=("score", ("bdeu",)),
        ),
    ] = 1.0,
    seed: Seed = 0,
) -> Result:
    """Finds which columns depend on which, as a Bayesian network, and tests it on rows that it has not seen.

    Numbers are cut into ranges. An arrow that is learned from data shows dependence, and does not prove cause.

    When: when you have records and no network, or want a second opinion on one.

    Reading: an arrow joins columns that depend on each other directly. Its direction is often open.

    Source: Koller and Friedman, Probabilistic Graphical Models (2009).
    """
    rows = np.arange(len(table))[training_rows(table)]
    require_rows(len(rows), LEAST_ROWS)
    used, left_out = choose_columns(table, columns, target)
    recipe = Recipe(how, target, score, worth, most_parents, required, forbidden, bins, seed)
    structure = find_structure(used, rows, recipe)
    network, has_settled = structure.fitted()
    model = NetworkModel(network, target or "", makings=_makings(used))
    owners, doubts = find_owners(table, [column.name for column in used], target)
    evaluation = try_structure(used, marked_as_test(table), owners, recipe, structure, model)
    evaluation = evaluation._replace(warnings=(*evaluation.warnings, *doubts))
    arrows = _arrow_listing(structure)
    caution = _("Arrows learned from data do not prove cause: many could point the other way and fit as well.")
    blocks = (
        Value("arrow_count", _("Arrows"), len(arrows.table)),
        *evaluation.values,
        *([_chart(arrows.table)] if len(arrows.table) else []),
        *evaluation.answers,
        *evaluation.inputs,
        arrows,
        _state_listing(structure),
    )
    warnings = [*left_out, *structure.warnings, *evaluation.warnings]
    if gaps := int((structure.cases.states < 0).sum()):
        message = _("The rows have gaps ({cells}), which were estimated from the rest of each row.")
        warnings.append(message.format(cells=count_of("cell", gaps)))
    warnings += [] if has_settled else [_("EM, which fills the gaps, was still improving the tables when it stopped.")]
    verdict = " ".join([_found(arrows.table, len(used)), evaluation.verdict, caution * bool(len(arrows.table))])
    return Result(verdict.strip(), blocks, tuple(warnings), len(rows), model)


def _makings(columns: Sequence[Column]) -> dict[str, Making]:
    return {column.name: column.making for column in columns if column.making}


def default_learner(task: Task, seed: int) -> Learner:
    require_classes(task)
    target = task.target.name
    names = [column.name for column in choose_columns(task.training, None, target)[0]]

    def naive_bayes(seen: Table) -> NetworkModel:
        recipe = Recipe("naive", target, seed=seed)
        structure = find_structure([seen[name] for name in names], np.arange(len(seen)), recipe)
        return NetworkModel(structure.fitted()[0], target, makings=_makings(seen.columns))

    return naive_bayes


def _found(arrows: Table, columns: int) -> str:
    if not len(arrows):
        return _("These rows show no clear link among the {columns}.").format(columns=count_of("column", columns))
    return _("The network has {arrows} among {columns}; the strongest links {parent} and {child}.").format(
        arrows=count_of("arrow", len(arrows)), columns=count_of("column", columns), **arrows.take(slice(1)).records()[0]
    )


def _arrow_listing(structure: Structure) -> Listing:
    rows, nodes, scorer = [], structure.nodes, structure.scorer
    for child, marks in enumerate(structure.arrows):
        parents, counts = np.flatnonzero(marks).tolist(), np.bincount(structure.cases.states[child] + 1)[1:]
        uncertainty = float(total_bits(counts)) * math.log(2) / max(counts.sum(), 1)
        for parent in parents:
            share = min(max(scorer.gain(child, parents, parent, in_nats=True), 0) / (uncertainty or math.inf), 1)
            rows.append((nodes[parent].name, nodes[child].name, share, scorer.gain(child, parents, parent)))
    rows.sort(key=lambda row: -row[2])
    headings = {"parent": _("From"), "child": _("To"), "strength": _("Strength"), "gain": _("Gain in score")}
    table = Table({name: [row[at] for row in rows] for at, name in enumerate(headings)})
    note = _(
        "Strength is the share of the uncertainty about “To” that “From” removes, beyond its other parents. "
        "An arrow with a gain below 3 could be chance. Both are measured on the rows learned from."
    )
    styles = {"strength": PERCENT, "gain": Style(digits=3)}
    return Listing("arrows", _("Arrows"), table, headings, styles, note=note, prominence="main" if rows else "data")


def _chart(arrows: Table) -> Chart:
    shown = arrows.take(slice(MOST_BARS))
    y = Axis("", categories=tuple(f"{row['parent']} → {row['child']}" for row in shown.records()))
    bars = Bars(shown["strength"].values, np.arange(len(shown), dtype=float))
    return Chart("strengths", _("The strongest arrows"), Axis(_("Uncertainty removed"), percent=True), y, (bars,))


def _state_listing(structure: Structure) -> Listing:
    nodes = structure.nodes
    table = Table({"node": [node.name for node in nodes], "states": [";  ".join(node.states) for node in nodes]})
    return Listing("states", _("States"), table, {"node": _("Node"), "states": _("States")}, prominence="working")
