"""A box plot for each category."""

from typing import Annotated

import numpy as np

from workbench.core.blocks import Chart, Listing, Style
from workbench.core.chart import Areas, Axis, Colour, Line, Points
from workbench.core.method import method
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Column, Table
from workbench.core.words import _, ngettext
from workbench.models.columns import ANY_KIND
from workbench.models.looks.axes import (
    AUTOMATIC,
    OTHERS,
    Data,
    axis_of,
    few_categories,
    left_out,
    positions,
    quantiles,
    written,
)
from workbench.models.looks.subjects import subjects

MOST_BOXES, MOST_OUTLIERS, WHISKER = 20, 2000, 1.5
_HEADINGS = {"rows": _("Rows"), "low": _("Whisker"), "lower_quartile": "25%", "median": _("Median")}
_HEADINGS |= {"upper_quartile": "75%", "high": _("Whisker")}


@method("box", _("Box plot"), _("How does the spread differ between groups?"), purpose="look")
def box(
    table: Data,
    *,
    column: Annotated[
        str | None, Setting(_("Column"), _("The numbers to show."), unset=AUTOMATIC, columns=("number",))
    ] = None,
    by: Annotated[str | None, Setting(_("By"), _("A box for each value."), columns=ANY_KIND)] = None,
) -> Result:
    """Draws the middle half of the values as a box, with whiskers to the last values within 1.5 box lengths.

    When: to compare the spread of a number between categories.

    Reading: the line in a box is the median, and points beyond the whiskers are unusual.

    Source: Tukey, Exploratory Data Analysis (1977).
    """
    (shown,) = subjects(table, "box", {"column": column})
    values = positions(shown)
    warnings, rows = left_out(is_drawn := ~np.isnan(values), shown), np.flatnonzero(is_drawn)
    groups = Column("", "category", np.zeros(len(rows), np.int32), (_("All rows"),))
    groups = few_categories(table[by].take(rows), MOST_BOXES) if by else groups
    places = np.arange(len(groups.labels))
    figures = np.array([_figures(np.sort(values[rows[groups.values == at]])) for at in places]).T
    _counts, low, lower, median, upper, high = figures
    far = np.flatnonzero((values[rows] < low[groups.values]) | (values[rows] > high[groups.values]))
    spaced = np.unique(np.linspace(0, len(far) - 1, min(len(far), MOST_OUTLIERS)).astype(int))
    drawn = far[np.argsort(values[rows[far]])[spaced]]
    members = np.full(len(table), -1, np.int16)
    members[rows] = groups.values
    marks = (
        _strokes((low, high), (places, places), "muted"),
        Areas(np.stack([lower, upper]), np.stack([places - 0.3, places + 0.3]), 0, "", members),
        _strokes((median, median), (places - 0.3, places + 0.3), "ink"),
        Points(values[rows[drawn]], groups.values[drawn].astype(float), 1, rows=rows[drawn]),
    )
    note = _("A box holds the middle half of the rows, and its line is the median. Points lie far from the rest.")
    if len(drawn) < len(far):
        note += " " + _("{drawn} of these {count} are drawn.").format(
            drawn=format_number(len(drawn)), count=format_number(len(far))
        )
    listing = Table({"group": groups.labels, **dict(zip(_HEADINGS, figures, strict=True))})
    styles = {name: Style.of(shown) for name in _HEADINGS if name != "rows"}
    blocks = (
        Chart("boxes", shown.name, axis_of(shown), Axis("", categories=groups.labels), marks, note, tall=True),
        Listing("boxes", _("Figures"), listing, {"group": by or "", **_HEADINGS}, styles),
    )
    verdict = _("The median of “{name}” is {top}, and {far} far from the rest.")
    if len(places) > 1:
        verdict = _("The median of “{name}” is highest for “{first}” ({top}), and lowest for “{last}” ({bottom}).")
    if OTHERS in groups.labels:
        verdict += " " + _("Only the largest groups are compared: the rest share one box.")
    ends = {"first": groups.labels[median.argmax()], "last": groups.labels[median.argmin()]}
    ends |= {"top": written(shown, median.max()), "bottom": written(shown, median.min())}
    lying = ngettext("{count} row lies", "{count} rows lie", len(far)).format(count=format_number(len(far)))
    return Result(verdict.format(name=shown.name, far=lying, **ends), blocks, warnings, len(rows))


def _figures(ascending: np.ndarray) -> tuple[float, ...]:
    report_progress()
    lower, median, upper = quantiles(ascending, np.array([0.25, 0.5, 0.75]))
    reach = WHISKER * (upper - lower)
    near = ascending[(ascending >= lower - reach) & (ascending <= upper + reach)]
    return len(ascending), min(near[0], lower), lower, median, upper, max(near[-1], upper)


def _strokes(x: tuple[np.ndarray, np.ndarray], y: tuple[np.ndarray, np.ndarray], colour: Colour) -> Line:
    """Separate strokes, as one line with gaps."""
    across, up = (np.column_stack([*ends, np.full(len(ends[0]), np.nan)]).ravel() for ends in (x, y))
    return Line(across, up, colour)
