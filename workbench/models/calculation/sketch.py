"""A distribution as it is being chosen: a first guess at its parameters, and a picture of it."""

import numpy as np

from workbench.core.blocks import Chart
from workbench.core.chart import Areas, Axis
from workbench.core.model import Distribution
from workbench.core.numbers import format_number
from workbench.core.words import _
from workbench.models.calculation.figure import Figure
from workbench.models.risk.distributions import quantiles, usual_range
from workbench.models.risk.families import FAMILIES

_POINTS, _BARS = 20_000, 40


def first_guess(kind: str, figure: Figure | None) -> tuple[float, ...]:
    """What the figure says of itself already, where the family can take that, and else the family's example."""
    if figure and figure.distribution and figure.distribution.kind == kind:
        return figure.distribution.parameters
    if figure is None or not figure.is_input or figure.borrowed or figure.fault:
        return FAMILIES[kind].example
    given = figure.as_input({})
    likely = float(given.base)
    margin = abs(likely) / 5 or 1
    low, high = (
        (likely - margin, likely + margin) if given.low is None or given.high is None else (given.low, given.high)
    )
    bell, peak = (likely, (high - low) / 4), (low, likely, high)
    guess = {"normal": bell, "lognormal": bell, "uniform": (low, high), "triangular": peak, "pert": peak}.get(kind)
    return tuple(float(f"{each:.6g}") for each in guess) if guess else FAMILIES[kind].example


def sketch(distribution: Distribution, name: str) -> Chart:
    values = quantiles(distribution, (np.arange(_POINTS) + 0.5) / _POINTS)
    low, high = np.quantile(values, [0.001, 0.999])
    counts, edges = np.histogram(values, _BARS, (low, high))
    bars = Areas(np.stack([edges[:-1], edges[1:]]), np.stack([0.0 * counts, counts / _POINTS]))
    p10, p90 = map(format_number, np.quantile(values, [0.1, 0.9]).tolist())
    title = _("It averages {mean}. Eight times in ten it is from {low} to {high}.")
    title = title.format(mean=format_number(usual_range(distribution)[1]), low=p10, high=p90)
    return Chart("sketch", title, Axis(name), Axis(_("Chance"), percent=True), (bars,), short=True)
