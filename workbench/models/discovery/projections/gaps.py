"""Fills a table's gaps from an elastic map, and tests how well that works on cells that are known."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.core.blocks import Listing, RowSets, Style
from workbench.core.column_values import DAY
from workbench.core.numbers import format_number
from workbench.core.progress import part_of_progress
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import dates_of, lineage_of
from workbench.models.discovery.projections.surface import ElasticModel, Recipe
from workbench.models.encoding import MOST_CATEGORIES, CategoryCode, NumberCode
from workbench.models.evaluation.trials import plan_trials
from workbench.models.showing import headed_listing, sample_rows

MOST_TESTED, MOST_COLUMNS = 2000, 50


class Trial(NamedTuple):
    """For each column of numbers, the mean absolute error of the map, of a flat map and of the average."""

    errors: dict[str, np.ndarray]
    scales: np.ndarray
    rows: int

    @property
    def shares(self) -> list[float]:
        """The errors of the map and of the flat one, as shares of the average's, with columns weighed equally."""
        own, flat, average = np.array([*self.errors.values()]).T @ (1 / self.scales)
        return [float(own / average), float(flat / average)]


def try_filling(table: Table, is_test: np.ndarray | None, recipe: Recipe) -> Trial | None:
    """Hides one column at a time in rows that the maps have not seen."""
    numbers = [name for name in recipe.names if table[name].kind == "number"]
    numbers = sorted(numbers, key=lambda name: -int(table[name].missing.sum()))[:MOST_COLUMNS]
    trials = plan_trials(table, is_test, recipe.seed, True, None).trials if numbers else ()
    misses: dict[str, list[np.ndarray]] = {name: [] for name in numbers}
    count = 0
    for at, (learned, tested) in enumerate(trials):
        with part_of_progress(at, len(trials)):
            models = [each.learn(table.take(learned)) for each in (recipe, recipe._replace(softness=0))]
        unseen = table.take(tested[sample_rows(len(tested), MOST_TESTED, recipe.seed)])
        points, encoding, count = models[0].points(unseen), models[0].encoding, count + len(unseen)
        for code, span in zip(encoding.codes, encoding.spans, strict=True):
            if isinstance(code, NumberCode) and code.name in misses:
                hidden = points[~np.isnan(points[:, span.start])]
                actual, hidden[:, span] = hidden[:, span.start].copy(), np.nan
                guesses = [_within(code, model.place(hidden).images[:, span.start]) for model in models]
                answers = np.array([*guesses, np.full(len(actual), code.mean)])
                misses[code.name].append(np.abs(answers - (actual * code.scale + code.mean)))
    errors = {name: np.hstack(own).mean(axis=1) for name, own in misses.items() if sum(each.size for each in own)}
    errors = {name: own for name, own in errors.items() if own[2]}
    return Trial(errors, np.array([own[2] for own in errors.values()]), count) if errors else None


def trial_listing(trial: Trial, table: Table) -> Listing:
    gaps, errors = [np.flatnonzero(table[name].missing) for name in trial.errors], np.array([*trial.errors.values()]).T
    cells = {
        "column": (_("Column"), [*trial.errors]),
        "gaps": (_("Gaps"), [*map(len, gaps)]),
        "error": (_("This map misses by"), errors[0]),
        "flat_error": (_("A flat map by"), errors[1]),
        "average_error": (_("The average by"), errors[2]),
    }
    note = _("Each column in turn was hidden in {count} rows that the maps had not seen. Its rows are those with gaps.")
    note, styles = note.format(count=format_number(trial.rows)), dict.fromkeys([*cells][2:], Style(digits=3))
    return headed_listing("filling", _("How well gaps are filled"), cells, styles, note=note, members=RowSets.of(gaps))


def filled_table(table: Table, model: ElasticModel, images: np.ndarray) -> tuple[Table, int]:
    """The whole table with the gaps of the map's columns filled, and how many those were."""
    codes, spans, count = [*model.encoding.codes], model.encoding.spans, 0
    if model.target:
        codes, spans = [*codes, model.target], [*spans, slice(-1, None)]
    made_from = lineage_of(table[code.name] for code in model.encoding.codes)
    for code, span in zip(codes, spans, strict=True):
        if len(gaps := np.flatnonzero((column := table[code.name]).missing)):
            column = column.with_value(gaps, _cells(column, code, images[gaps, span]))
            # A filled column has drawn on the others, and would flatter a model that predicts one of them.
            sources = tuple(dict.fromkeys([*column.made_from, *(id for id in made_from if id != column.id)]))
            table, count = (
                table.with_column(replace(column, is_filled=True, formula=None, made_from=sources)),
                count + len(gaps),
            )
    return Table(table.columns), count


def _cells(column: Column, code: NumberCode | CategoryCode, images: np.ndarray) -> np.ndarray:
    if isinstance(code, CategoryCode):
        positions = np.array([*map(column.labels.index, code.categories[:MOST_CATEGORIES])] or [-1])
        return np.asarray(positions[images[:, : len(positions)].argmax(axis=1)])
    values = _within(code, images[:, 0])
    return (dates_of(values) + DAY // 2).astype("datetime64[D]") if column.kind == "date" else values


def _within(code: NumberCode, images: np.ndarray) -> np.ndarray:
    """In the column's units, and within the range seen, so that no price or count comes out negative."""
    return np.asarray(np.clip(images * code.scale + code.mean, code.low, code.high))
