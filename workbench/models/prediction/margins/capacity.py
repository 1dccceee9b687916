"""Structural risk: how the errors on training and on validation rows part as a machine's capacity grows."""

import math
from collections.abc import Iterator

import numpy as np

from workbench.core.blocks import PERCENT, Block, Chart
from workbench.core.chart import Axis, Line, Mark, Points, Rule
from workbench.core.numbers import format_number
from workbench.core.words import _
from workbench.models.prediction.margins.tuning import Trained
from workbench.models.showing import headed_listing

RISK = 0.05


def vc_dimension(radius: float, weights: np.ndarray) -> int:
    """Vapnik's limit for flat borders with this margin, among rows that lie within the `radius`."""
    return min(math.ceil(radius**2 * float(np.sum(weights**2))), len(weights)) + 1


def vc_confidence(dimension: int, rows: int) -> float:
    """How far the true error can exceed the training error, in all but a share RISK of samples."""
    if dimension >= rows:
        return 1.0
    return math.sqrt((dimension * (math.log(2 * rows / dimension) + 1) - math.log(RISK / 4)) / rows)


def capacity_blocks(trained: Trained) -> Iterator[Block]:
    if not (ladder := trained.ladder):
        return
    model, points = trained.model, trained.tuning_points
    units, costs = 1 if model.classes else model.scale, [rung.capacity.cost for rung in ladder]
    lines = {
        "training": (_("Training"), units * np.array([rung.training for rung in ladder])),
        "validation": (_("Validation"), units * np.array([rung.validation for rung in ladder])),
    }
    note = _(
        "A higher cost fits {rows} training rows better, but not always others. The vertical line is the one used."
    )
    note, more = note.format(rows=format_number(len(points))), {}
    if model.machine.capacity.kernel == "linear" and len(model.classes) == 2:
        radius = float(np.linalg.norm(points - points.mean(axis=0), axis=1).max())
        dimensions = [vc_dimension(radius, rung.machine.weights) for rung in ladder]
        bounds = lines["training"][1] + [vc_confidence(dimension, len(points)) for dimension in dimensions]
        lines["vc_bound"], more = (
            (_("VC bound (95%)"), bounds.clip(0, 1)),
            {"vc_dimension": (_("VC dimension"), dimensions)},
        )
        note = f"{note} {_('The VC bound is theory’s worst case: training error plus a price for capacity.')}"
    places, marks = np.arange(len(ladder), dtype=float), list[Mark]([Rule(costs.index(model.machine.capacity.cost))])
    for colour, (name, (legend, errors)) in enumerate(lines.items()):
        marks += [Line(places, errors, colour, legend, name == "vc_bound"), Points(places, errors, colour)]
    title = _("Wrong answers") if model.classes else _("Root mean squared error")
    x = Axis(_("Cost of a violation (C)"), categories=tuple(map(format_number, costs)))
    y = Axis(title, percent=bool(model.classes))
    yield Chart("capacity_chart", _("Error as capacity grows"), x, y, tuple(marks), note, beside=True)
    columns, styles = (
        {"cost": (_("Cost"), costs)} | lines | more,
        dict.fromkeys(lines if model.classes else (), PERCENT),
    )
    yield headed_listing("capacity", _("Error as capacity grows"), columns, styles, prominence="working")
