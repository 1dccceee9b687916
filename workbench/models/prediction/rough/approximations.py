"""Each decision's lower and upper approximation, as a table and as a drawing."""

from collections.abc import Sequence

import numpy as np

from workbench.core.blocks import PERCENT, Chart, Listing, RowSets, list_cell
from workbench.core.chart import Areas, Axis, Colour
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.prediction.rough.decision_table import DecisionTable
from workbench.models.showing import MOST_BARS

MOST_NAMED, MOST_LETTERS = 16, 70


def approximation_listings(table: DecisionTable, names: Sequence[str], rows: np.ndarray) -> list[Listing]:
    """One names the rows and one counts them; the size of the table decides which is on show."""
    decisions = range(len(table.target.labels))
    lower = [np.flatnonzero(table.lower(at)[table.classes]) for at in decisions]
    upper = [np.flatnonzero(table.upper(at)[table.classes]) for at in decisions]
    regions = {"lower": lower, "boundary": list(map(np.setdiff1d, upper, lower)), "upper": upper}
    sizes = {region: np.array([len(own) for own in sets]) for region, sets in regions.items()}
    shares = {
        "accuracy": sizes["lower"] / np.maximum(sizes["upper"], 1),
        "quality": sizes["lower"] / np.maximum(table.counts.sum(axis=0), 1),
    }
    named = {region: [list_cell(names[row] for row in own) for own in sets] for region, sets in regions.items()}
    headings = {"class": table.target.name, "lower": _("Lower"), "boundary": _("Boundary"), "upper": _("Upper")}
    headings |= {"accuracy": _("Accuracy"), "quality": _("Quality")}
    note = _(
        "The lower rows certainly have the outcome, and the upper ones possibly. Accuracy is lower ÷ upper, "
        "and quality is lower ÷ the rows with the outcome."
    )
    return [
        Listing(
            name,
            _("Approximations") if cells is named else _("Approximations, in rows"),
            Table({"class": table.target.labels, **cells, **shares}),
            headings,
            dict.fromkeys(shares, PERCENT),
            note=note,
            prominence="main" if (cells is named) == (len(names) <= MOST_NAMED) else "data",
            members=RowSets.of(rows[own] for own in upper),
            lists=tuple(regions) if cells is named else (),
        )
        for name, cells in (("approximations", named), ("approximation_sizes", sizes))
    ]


def approximation_chart(table: DecisionTable, names: Sequence[str], rows: np.ndarray) -> Chart:
    """A strip for each decision, across the rows. A small table has a tile for each indiscernibility class."""
    is_small, shown = len(names) <= MOST_NAMED, table.target.labels[:MOST_BARS]
    # Classes with the same possible decisions stand together, the boundary between the certain ones.
    is_possible = table.counts > 0
    middles = is_possible @ np.arange(is_possible.shape[1]) / is_possible.sum(axis=1)
    keys = [middles, *is_possible.T, *([np.arange(len(middles))] if is_small else [])]
    firsts, tiles = np.unique(np.column_stack(keys), axis=0, return_index=True, return_inverse=True)[1:]
    of_row = tiles.ravel()[table.classes]
    edges = np.r_[0, np.cumsum(np.bincount(of_row))] - 0.5 * is_small
    regions: dict[str, Colour] = {_("Certainly (lower)"): 0, _("Possibly (boundary)"): 1, _("Certainly not"): "muted"}
    marks, explained = [], set()
    for at in range(len(shown)):
        states = 2 - table.upper(at)[firsts].astype(int) - table.lower(at)[firsts]
        for state, (legend, colour) in enumerate(regions.items()):
            if len(own := np.flatnonzero(states == state)):
                places, members = np.full(len(firsts), -1), np.full(rows.max() + 1, -1, np.int32)
                places[own] = np.arange(len(own))
                members[rows] = places[of_row]
                half = 0.05 if colour == "muted" else 0.36
                x, y = np.array([edges[own], edges[own + 1]]), np.repeat([[at - half], [at + half]], len(own), axis=1)
                marks.append(Areas(x, y, colour, "" if legend in explained else legend, members))
                explained.add(legend)
    if is_small and sum(map(len, names)) <= MOST_LETTERS:
        x_axis = Axis("", categories=tuple(names[row] for row in np.argsort(of_row, kind="stable")))
    else:
        x_axis = Axis(_("Rows"))
    note = _("Rows in one tile cannot be told apart.") * is_small
    hint = _("Click to see the rows.")
    if len(shown) < len(table.target.labels):
        note += " " + _("The first {count} outcomes are drawn.").format(count=len(shown))
    y_axis = Axis(table.target.name, categories=shown)
    return Chart("regions", _("Certain and possible rows"), x_axis, y_axis, tuple(marks), note.strip(), hint=hint)
