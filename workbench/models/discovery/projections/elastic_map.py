"""The elastic map: a sheet that bends into the rows, to picture them, fill their gaps and predict a column."""

import dataclasses
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import PERCENT, Block, Listing, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.model import Learner
from workbench.core.numbers import format_number, format_percent
from workbench.core.parallel import in_blocks
from workbench.core.progress import part_of_progress
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.stepping import Timeline
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of
from workbench.models.columns import INPUT_KINDS, choose_inputs, lineage_of, require_rows
from workbench.models.discovery.projections.bending_steps import ShownBending
from workbench.models.discovery.projections.gaps import Trial, filled_table, trial_listing, try_filling
from workbench.models.discovery.projections.spots import ColourBy
from workbench.models.discovery.projections.surface import MOST_LEARNED, ElasticModel, Recipe
from workbench.models.evaluation import Task, evaluate, learning_task
from workbench.models.matching import matched_inputs
from workbench.models.parts import marked_as_test, training_rows
from workbench.models.showing import NewRows, answer_new_rows, sample_rows

SIDE, SOFTNESS, MOST_DRAWN, MOST_TERMS = 12, 6, 1500, 1000
_TARGET = Setting(
    _("Predict"),
    _("A column of numbers to predict from the rest."),
    unset=_("Nothing"),
    columns=("number",),
    role="target",
)


@method("elastic-map", _("Elastic map"), _("Do the rows lie on a curved sheet?"), purpose="analysis")
def elastic_map(
    table: Annotated[Table, Setting(_("Data"), _("The rows to map. They may have gaps."))],
    *,
    columns: Annotated[
        Sequence[str] | None,
        Setting(_("Columns"), _("The columns to map the rows by."), unset=_("All that suit"), columns=INPUT_KINDS),
    ] = None,
    softness: Annotated[
        float,
        Setting(
            _("Softness"), _("At 0 the map is a plane. A softer one follows the rows more closely."), low=0, high=10
        ),
    ] = SOFTNESS,
    label: ColourBy = None,
    target: Annotated[str | None, _TARGET] = None,
    new_rows: NewRows = None,
    across: Annotated[
        int, Setting(_("Nodes across"), _("The width of the grid."), low=3, high=40, advanced=True)
    ] = SIDE,
    up: Annotated[int, Setting(_("Nodes up"), _("The height of the grid."), low=3, high=40, advanced=True)] = SIDE,
    seed: Seed = 0,
) -> Result:
    """Bends a grid of nodes into the rows, and gives each row the two coordinates of its closest point on it. That
    point also fills the row's gaps, and can predict one column from the rest.

    When: two hidden factors may lie behind many columns, but not along straight lines, so that principal components
    miss part of the picture.

    Reading: rows that lie close on the flattened map are alike. A softer map always fits its own rows better, so judge
    it by how well it fills hidden cells of unseen rows, beside a flat map and the plain average.

    Source: Gorban and Zinovyev, Elastic Principal Graphs and Manifolds and their Practical Applications, 2005.
    """
    require_rows(len(table), 4)
    usable = table.with_column(dataclasses.replace(table[label], role="ignored")) if label else table
    task = learning_task(usable, target, columns, "numbers") if target else None
    names, warnings = (task.names, list[str]()) if task else choose_inputs(table, columns, label)
    learned = task.training if task else table.take(training_rows(table))
    recipe = Recipe(names, target, (across, up), softness, seed)
    encoding, known = recipe.prepared(learned)
    if not 2 <= known.shape[1] <= MOST_TERMS:
        message = _("A map needs from 2 to {most} columns, counting each category as one.")
        raise Refusal(message.format(most=format_number(MOST_TERMS)), setting="columns")
    run = ShownBending(known, recipe.shape, softness)
    with part_of_progress(0, 2):
        timeline = Timeline(run)
    model = recipe.model(encoding, known, timeline.end.nodes)
    points, colour = model.points(table), label or target
    places, images = model.place(points)
    run.draw(points, places, sample_rows(len(table), MOST_DRAWN, seed), table[colour] if colour else None)
    kept = _share_kept(points, images, run.centre)
    blocks: list[Block] = [
        Value("variance_kept", _("Variation on the map"), kept, PERCENT, "working"),
        *run.charts(timeline.end),
    ]
    with part_of_progress(1, 2):
        if task:
            evaluation = evaluate(task, recipe.learn, model, seed, is_costly=True)
            verdict, warnings = evaluation.verdict, [*evaluation.warnings]
            blocks = [*evaluation.values, *blocks, *evaluation.answers, *evaluation.inputs]
        else:
            trial = try_filling(Table(table[name] for name in names), marked_as_test(table), recipe)
            verdict = _verdict(kept, len(names), trial)
            blocks += [*_trial_values(trial), trial_listing(trial, table)] if trial else []
    filled, gaps = filled_table(table, model, images)
    if gaps:
        blocks.append(Listing("filled", _("The table with its gaps filled"), filled, prominence="data", offer="table"))
        warnings.append(
            _("Rows with gaps are placed by their other columns. “Use the result” fills {cells}.").format(
                cells=count_of("cell", gaps)
            )
        )
    if len(learned) > MOST_LEARNED:
        message = _(
            "The grid was fitted to a random {count} rows, as more would hardly move it. Every row is placed on it."
        )
        warnings.append(message.format(count=format_number(MOST_LEARNED)))
    heading = _("Predicted {target}").format(target=target) if target else _("Across")
    answers, doubts = answer_new_rows(model, new_rows, "prediction" if target else "across", heading)
    blocks += [
        *(_with_up(listing, model, new_rows) for listing in answers),
        _coordinates(places, [table[name] for name in names]),
    ]
    warnings += [*model.encoding.notes(table, fills_gaps=False), *doubts]
    return Result(verdict, tuple(blocks), tuple(warnings), len(learned), model, timeline)


def default_learner(task: Task, seed: int) -> Learner:
    if task.classes:
        raise Refusal(_("It predicts numbers, and “{name}” holds classes.").format(name=task.target.name))
    return Recipe(task.names, task.target.name, (SIDE, SIDE), SOFTNESS, seed).learn


def _share_kept(points: np.ndarray, images: np.ndarray, centre: np.ndarray) -> float:
    def squares(rows: slice) -> list[float]:
        return [np.nansum((points[rows] - others) ** 2) for others in (images[rows], centre)]

    missed, total = np.sum(in_blocks(len(points), points.shape[1], squares), axis=0)
    return max(float(1 - missed / total), 0.0) if total else 0.0


def _verdict(kept: float, columns: int, trial: Trial | None) -> str:
    verdict = _("The map holds {share} of the variation in {count} columns.").format(
        share=format_percent(kept), count=columns
    )
    if trial is None:
        return verdict + " " + _("There are too few rows or numbers to test it, so that figure may flatter.")
    own, flat = trial.shares
    if own > 0.95:
        found = _(
            "It fills hidden cells of unseen rows hardly better than the average, or worse: use it only as a picture."
        )
    elif own < 0.9 * flat:
        found = _("Bending pays: it fills hidden cells of unseen rows with {gain} less error than a flat map.")
    else:
        found = _(
            "It fills gaps in unseen rows with {saved} less error than the average, but bending adds little or nothing."
        )
    return verdict + " " + found.format(gain=format_percent(1 - own / (flat or 1), 2), saved=format_percent(1 - own, 2))


def _trial_values(trial: Trial) -> tuple[Value, Value]:
    own, flat = trial.shares
    return (
        Value("fill_error", _("Error in filling, against the average's"), own, PERCENT, "working"),
        Value("flat_fill_error", _("The same for a flat map"), flat, PERCENT, "working"),
    )


def _with_up(listing: Listing, model: ElasticModel, new_rows: Table | None) -> Listing:
    """A place on the map has a second coordinate."""
    if model.target or new_rows is None:
        return listing
    up = model.predict(matched_inputs(model, new_rows, "new_rows"))["up"]
    return replace(listing, table=listing.table.with_column(up), headings=listing.headings | {"up": _("Up")})


def _coordinates(places: np.ndarray, sources: Sequence[Column]) -> Listing:
    made_from = lineage_of(sources)
    headings = {"across": _("Map across"), "up": _("Map up")}
    table = Table(
        Column(name, "number", own.copy(), made_from=made_from) for name, own in zip(headings, places.T, strict=True)
    )
    return Listing("coordinates", _("Each row's place on the map"), table, headings, prominence="data", offer="columns")
