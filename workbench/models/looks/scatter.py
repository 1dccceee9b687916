"""Each row as a point."""

import math
from typing import Annotated

import numpy as np

from workbench.core.blocks import Chart, Value
from workbench.core.chart import Axis, Colour, Points
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.table import Column
from workbench.core.words import _, count_of
from workbench.models.bins import binned, equal_frequency_cuts
from workbench.models.columns import INPUT_KINDS, known_numbers, numbers_in
from workbench.models.looks.axes import (
    AUTOMATIC,
    MISSING,
    OTHERS,
    Data,
    axis_of,
    few_categories,
    left_out,
    positions,
    written,
)
from workbench.models.looks.subjects import subjects
from workbench.models.showing import sample_note, sample_rows

MOST_DRAWN, MOST_COLOURS, MOST_SHAPES, MOST_ON_AXIS, SHADES = 10_000, 8, 6, 20, 5


@method("scatter", _("Scatter plot"), _("How do two columns relate?"), purpose="look")
def scatter(
    table: Data,
    *,
    x: Annotated[
        str | None, Setting(_("Across"), _("The horizontal axis."), unset=AUTOMATIC, columns=INPUT_KINDS)
    ] = None,
    y: Annotated[str | None, Setting(_("Up"), _("The vertical axis."), unset=AUTOMATIC, columns=INPUT_KINDS)] = None,
    colour: Annotated[
        str | None, Setting(_("Colour"), _("Categories, or ranges of a number."), columns=("category", "number"))
    ] = None,
    size: Annotated[str | None, Setting(_("Size"), _("Larger values make larger points."), columns=("number",))] = None,
    shape: Annotated[str | None, Setting(_("Shape"), _("A shape for each category."), columns=("category",))] = None,
    seed: Seed = 0,
) -> Result:
    """Draws each row as a point. In the window, drag a box to pick its rows in the table.

    When: to see how two columns relate, and which rows stand apart.

    Reading: each point is a row. A slope or a curve shows a relation, but not its cause.

    Source: a standard chart.
    """
    across, up = subjects(table, "scatter", {"x": x, "y": y})
    random = np.random.default_rng(seed)
    (x_axis, xs), (y_axis, ys) = _placed(across, random), _placed(up, random)
    warnings = left_out(is_drawn := ~np.isnan(xs) & ~np.isnan(ys), across, up)
    usable = np.flatnonzero(is_drawn)
    ends = [usable[pick(values[usable])] for values in (xs, ys) for pick in (np.argmin, np.argmax)]
    rows = np.union1d(usable[sample_rows(len(usable), MOST_DRAWN, seed)], ends)
    plain = Column("", "category", np.zeros(len(table), np.int32), ("",))
    nowhere, is_one = np.zeros(0), colour == shape
    colours, palette = _colours(table[colour], MOST_SHAPES if is_one else MOST_COLOURS) if colour else (plain, [0])
    shapes = few_categories(table[shape], MOST_SHAPES) if shape else plain
    sizes, size_note = _sizes(table[size]) if size else (None, "")
    marks = [
        Points(nowhere, nowhere, palette[at], label, shape=at * is_one)
        for at, label in enumerate(colours.labels)
        if colour
    ]
    marks += [
        Points(nowhere, nowhere, "muted", label, shape=at)
        for at, label in enumerate(shapes.labels)
        if not is_one and shape
    ]
    kinds = colours.values[rows] * len(shapes.labels) + shapes.values[rows]
    for kind in np.unique(kinds).tolist():
        own, (tint, form) = rows[kinds == kind], divmod(kind, len(shapes.labels))
        marks.append(Points(xs[own], ys[own], palette[tint], "", own, None if sizes is None else sizes[own], form))
    keys = [
        title.format(name=name)
        for title, name in ((_("Colour: {name}."), colour), (_("Shape: {name}."), shape))
        if name
    ]
    note = " ".join(filter(None, [*keys, size_note, sample_note(len(rows), len(usable))]))
    title = _("{up} against {across}").format(up=up.name, across=across.name)
    chart = Chart("points", title, x_axis, y_axis, tuple(marks), note, places=(xs, ys), tall=True)
    r = None if across.has_labels or up.has_labels else _correlation(xs[usable], ys[usable])
    blocks = (chart, Value("r", _("Correlation"), r, prominence="data"))
    return Result(_verdict(across.name, up.name, r, len(usable)), blocks, warnings, len(usable))


def _placed(column: Column, random: np.random.Generator) -> tuple[Axis, np.ndarray]:
    """Points of one category are spread a little, so that they do not hide each other."""
    if not column.has_labels:
        return axis_of(column), positions(column)
    column = few_categories(column, MOST_ON_AXIS)
    return axis_of(column), column.values + random.uniform(-0.3, 0.3, len(column))


def _colours(column: Column, most: int) -> tuple[Column, list[Colour]]:
    if column.kind == "number":
        column = binned(column, equal_frequency_cuts(known_numbers(column), SHADES))
    column = few_categories(column, most)
    named = [label for label in column.labels if label not in (OTHERS, MISSING)]
    ramp = np.linspace(0, 1, len(named)).tolist() if column.ordered else range(len(named))
    colours: dict[str, Colour] = {**dict(zip(named, ramp, strict=True)), OTHERS: "ink", MISSING: "muted"}
    return column, [colours[label] for label in column.labels]


def _sizes(column: Column) -> tuple[np.ndarray | None, str]:
    if len(known := known_numbers(column)) == 0:
        raise Refusal(_("Every cell of “{name}” is missing.").format(name=column.name), setting="size")
    note = _("Size: {name}, from {low} to {high}.")
    if len(known) < len(column):
        note = _("Size: {name}, from {low} to {high}, and smallest where it is missing.")
    note = note.format(name=column.name, low=written(column, known.min()), high=written(column, known.max()))
    return np.nan_to_num((numbers_in(column) - known.min()) / (np.ptp(known) or 1)), note


def _correlation(xs: np.ndarray, ys: np.ndarray) -> float | None:
    with np.errstate(all="ignore"):
        r = float(np.corrcoef(xs, ys)[0, 1]) if len(xs) > 2 and np.ptp(xs) and np.ptp(ys) else math.nan
    return r if math.isfinite(r) else None


def _verdict(across: str, up: str, r: float | None, rows: int) -> str:
    if r is None:
        verdict = _("“{up}” against “{across}”, for {rows}.")
    elif abs(r) < max(0.2, 2 / math.sqrt(rows + 2)):
        verdict = _("“{up}” shows little straight-line link with “{across}” (correlation {r}).")
    elif r > 0:
        verdict = _("“{up}” tends to rise with “{across}” (correlation {r}).")
    else:
        verdict = _("“{up}” tends to fall as “{across}” rises (correlation {r}).")
    return verdict.format(up=up, across=across, rows=count_of("row", rows), r=format_number(round(r or 0, 2)))
