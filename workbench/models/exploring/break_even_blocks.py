"""The chart and the tables of a break-even."""

import numpy as np

from workbench.core.blocks import PERCENT, PLAIN, Chart, Listing, Prominence, Style
from workbench.core.chart import Axis, Line, Mark, Points, Shape
from workbench.core.formula import written_name
from workbench.core.numbers import format_exact
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.calculation.figure import figure_names
from workbench.models.exploring.pointers import BAD, GOOD
from workbench.models.exploring.products import Products


def break_even_chart(sold: Products, target: float | None, money: Style) -> Chart:
    even, needed = sold.units_for(0), None if target is None else sold.units_for(target)
    end = max(1.6 * even, 1.15 * (sold.volume or 0), 1.15 * (needed or 0)) or 1.0
    units = np.array([0, even, end])
    revenue, cost = units * sold.price, sold.fixed + units * sold.cost
    marks: list[Mark] = [
        Shape.band(units[:2], revenue[:2], cost[:2], BAD),
        Shape.band(units[1:], cost[1:], revenue[1:], GOOD),
        Line(units, revenue, GOOD, _("Revenue")),
        Line(units, cost, BAD, _("Total cost")),
        Line(units, np.full(3, sold.fixed), "muted", _("Fixed costs"), dashed=True),
    ]
    for at, legend, colour in ((sold.volume, _("Planned"), 2), (needed, _("Target"), 3)):
        if at is not None:
            marks.append(Line(np.full(2, at), np.array([0, at * sold.price]), colour, legend, dashed=True))
    marks.append(Points(units[1:2], revenue[1:2], "ink", _("Break-even"), sizes=np.full(1, 0.3)))
    x = Axis(_("Units sold, in the same mix") if len(sold.names) > 1 else _("Units sold"), limits=(0, end))
    y = Axis(_("Amount"), money.unit, limits=(0, 1.05 * float(revenue[-1])))
    return Chart("break_even", _("Revenue and costs"), x, y, tuple(marks))


def by_product(sold: Products, target: float | None, money: Style) -> Listing:
    units = sold.mix * sold.units_for(0)
    columns = {
        "product": (_("Product"), sold.names, PLAIN),
        "contribution": (_("Earns a unit"), sold.margins, money),
        "mix": (_("Mix"), sold.mix, PERCENT),
        "break_even_units": (_("Break-even units"), units, PLAIN),
        "break_even_revenue": (_("Their revenue"), units * sold.prices, money),
    }
    if target is not None:
        columns["target_units"] = _("Units for the target"), sold.mix * sold.units_for(target), PLAIN
    headings, cells, styles = (dict(zip(columns, part, strict=True)) for part in zip(*columns.values(), strict=True))
    prominence: Prominence = "main" if len(sold.names) > 1 else "data"
    return Listing("products", _("By product"), Table(cells), headings, styles, prominence=prominence, offer="table")


def as_calculation(sold: Products, unit: str) -> Listing:
    """So that the figures can go on to a tornado, or be given ranges for a risk analysis."""
    rows: list[tuple[str, str, str]] = []
    terms, volumes = [], sold.mix * (sold.units_for(0) if sold.volume is None else sold.volume)
    for at, product in enumerate(figure_names(sold.names)):
        names = [_("Price"), _("Unit cost"), _("Volume")]
        if len(sold.names) > 1:
            names = [_("{figure} of {product}").format(figure=name, product=product) for name in names]
        figures = (format_exact(own[at]) for own in (sold.prices, sold.costs, volumes))
        rows += zip(names, figures, (unit, unit, ""), strict=True)
        terms.append("({} - {}) * {}".format(*map(written_name, names)))
    fixed, contribution = _("Fixed costs"), _("Contribution")
    rows += [
        (fixed, format_exact(sold.fixed), unit),
        (contribution, "=" + " + ".join(terms), unit),
        (_("Profit"), f"={written_name(contribution)} - {written_name(fixed)}", unit),
    ]
    table = Table(dict(zip(("name", "value", "unit"), zip(*rows, strict=True), strict=True)))
    return Listing("calculation", _("Profit from the products"), table, prominence="data", offer="calculation")
