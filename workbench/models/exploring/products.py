"""A typed table of products, and the arithmetic of their break-even."""

import re
from dataclasses import dataclass

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.table import Table
from workbench.core.words import _, unique_names
from workbench.models.columns import quoted
from workbench.models.decision.typed_grid import TypedGrid, table_to_type_over
from workbench.models.decision.vocabulary import SUMMARIES, key_of, meaning

MOST_PRODUCTS = 100_000
_EACH = r"(?: (?:per|a) (?:unit|item)| unit| each)?"
# The first that fits a whole heading gives its meaning.
_HEADINGS = {
    "price": rf"(?:(?:unit|selling|sales?|list) )*price{_EACH}|revenue per unit|unit revenue|sp",
    "fixed": r".*\bfixed\b.*|overheads?|fc",
    "cost": rf"(?:(?:unit|variable|var|direct|marginal|materials?|labou?r) )*costs?{_EACH}|variable|vc",
    "mix": r"(?:(?:sales|product|unit) )?(?:mix|share)(?: %)?",
    "volume": r"(?:(?:expected|planned|budgeted|forecast|actual|current|annual|yearly|monthly|sales|unit) )*"
    r"(?:volume|units|quantity|qty|demand)(?: sold| (?:a|per) (?:year|month|week))?|unit sales|sales units|sold",
}
_TITLES = {
    "price": _("Price"),
    "cost": _("Unit cost"),
    "volume": _("Volume"),
    "mix": _("Mix"),
    "fixed": _("Fixed cost"),
}


@dataclass(frozen=True)
class Products:
    """`mix` is each one's share of the units sold. `fixed` is the whole, of which `own_fixed` belongs to products."""

    names: tuple[str, ...]
    prices: np.ndarray
    costs: np.ndarray
    mix: np.ndarray
    volume: float | None
    own_fixed: np.ndarray
    fixed: float
    notes: tuple[str, ...]

    @property
    def margins(self) -> np.ndarray:
        return np.asarray(self.prices - self.costs)

    @property
    def price(self) -> float:
        """Of the average unit, like `cost` and `margin`."""
        return float(self.mix @ self.prices)

    @property
    def cost(self) -> float:
        return float(self.mix @ self.costs)

    @property
    def margin(self) -> float:
        return float(self.mix @ self.margins)

    def units_for(self, profit: float) -> float:
        return max(self.fixed + profit, 0) / self.margin


def starting_products() -> Table:
    return table_to_type_over(
        {
            _("Product"): [_("Standard"), _("Premium"), _("Overheads")],
            "Price": [25, 60, None],
            "Unit cost": [15, 30, None],
            "Volume": [6000, 2000, None],
            "Fixed cost": [None, 10000, 80000],
        }
    )


def read_products(table: Table, fixed_cost: float | None) -> Products:
    """A row with only a fixed cost is shared by all. `fixed_cost` is more of that."""
    if len(table) > MOST_PRODUCTS:
        raise Refusal(_("There can be at most {most} products.").format(most=format_number(MOST_PRODUCTS)))
    grid = _upright(TypedGrid.of(table))
    places, notes = _columns(grid)
    is_named = 0 not in [at for own in places.values() for at in own]
    names = grid.texts(0) if is_named else [""] * len(grid)
    rows = [row for row, name in enumerate(names) if meaning(name, SUMMARIES) != "sum"]
    report_progress()
    priced = grid.block(rows, [*places["price"], *places["cost"], *places["volume"], *places["mix"]], np.nan)
    sold = [row for row, is_sold in zip(rows, ~np.isnan(priced).all(axis=1), strict=True) if is_sold]
    if not sold:
        raise Refusal(_("Add a row for each product, with its price and its unit cost."))
    figures = _figures(grid, places, sold)
    fixed = _fixed(grid, places["fixed"], rows, fixed_cost, notes)
    if len(rows) < len(grid):
        notes.append(_("The row of totals is not a product, and was not counted as one."))
    if len(sold) > 1 and figures["fixed"].min() == figures["fixed"].max() > 0:
        notes.append(_("Each product has the same fixed cost, and these were added up. If it is shared, give it once."))
    weights = figures["volume"] if places["volume"] else figures["mix"] if places["mix"] else np.ones(len(sold))
    if len(sold) > 1 and not ((places["volume"] or places["mix"]) and weights.any()):
        raise Refusal(_("With several products, break-even depends on their mix. Add a column “Volume” or “Mix”."))
    if places["mix"] and not places["volume"]:
        notes.append(_("The mix was read as shares of the units sold, not of the revenue."))
    mix = weights / weights.sum() if weights.any() else np.ones(1)
    report_progress()
    names = unique_names(names[row] or _("Product {number}").format(number=at + 1) for at, row in enumerate(sold))
    volume = float(weights.sum()) if places["volume"] and weights.any() else None
    return Products(tuple(names), figures["price"], figures["cost"], mix, volume, figures["fixed"], fixed, tuple(notes))


def _meaning(heading: str) -> str:
    key = key_of(re.sub(r"\(.*\)|\[.*\]|[$€£¥₹]", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))
    return next((meant for meant, pattern in _HEADINGS.items() if re.fullmatch(pattern, key)), "")


def _upright(grid: TypedGrid) -> TypedGrid:
    """The figures may be named down the side, as in a calculation, whose ranges are no products."""
    if "price" in map(_meaning, grid.names) or "price" not in map(_meaning, grid.texts(0)):
        return grid
    if values := [at for at, name in enumerate(grid.names) if at and key_of(name) == "value"]:
        kept = [0, values[0]]
        parts = grid.figures[:, kept], grid.words[:, kept], grid.rows, grid.decimal, grid.notes
        grid = TypedGrid((grid.names[0], _("Product")), *parts)
    return grid.transposed()


def _columns(grid: TypedGrid) -> tuple[dict[str, list[int]], list[str]]:
    meanings = ["" if grid.is_empty(at) else _meaning(name) for at, name in enumerate(grid.names)]
    if "volume" in meanings:
        meanings = ["" if meant == "mix" else meant for meant in meanings]
    places = {meant: [at for at, own in enumerate(meanings) if own == meant] for meant in _HEADINGS}
    for meant, own in places.items():
        if not own and meant in ("price", "cost"):
            message = _("No column of figures is called “{title}”. The columns are {names}: rename the one meant.")
            raise Refusal(message.format(title=_TITLES[meant], names=quoted(grid.names)))
        if len(own) > 1 and meant != "fixed":
            message = _("{names} could each be the “{title}”. Keep one, or give the others another name.")
            raise Refusal(message.format(title=_TITLES[meant], names=quoted([grid.names[at] for at in own])))
    unused = [name for at, name in enumerate(grid.names) if at and not meanings[at] and not grid.is_empty(at)]
    notes = [_("Not used: {names}.").format(names=quoted(unused))] * bool(unused)
    return places, [*grid.notes, *notes]


def _figures(grid: TypedGrid, places: dict[str, list[int]], rows: list[int]) -> dict[str, np.ndarray]:
    return {meant: _sums(grid, rows, own, 0 if meant == "fixed" else None) for meant, own in places.items()}


def _sums(grid: TypedGrid, rows: list[int], columns: list[int], blank: float | None) -> np.ndarray:
    if not (rows and columns):
        return np.zeros(len(rows))
    block = grid.block(rows, columns, blank)
    for row, column in np.argwhere(block < 0)[:1].tolist():
        raise grid.refusal(rows[row], columns[column], _("{text} is below zero. Give costs as positive figures too."))
    return np.asarray(block.sum(axis=1))


def _fixed(grid: TypedGrid, columns: list[int], rows: list[int], more: float | None, notes: list[str]) -> float:
    """A row of totals may hold shared costs besides those above it."""
    if not columns and more is None:
        raise Refusal(_("Give the fixed costs here, or in a column called “Fixed cost”."), setting="fixed_cost")
    fixed = float(_sums(grid, rows, columns, 0).sum())
    totals = _sums(grid, sorted(set(range(len(grid))) - set(rows)), columns, 0)
    if totals.max(initial=0) > fixed * (1 + 1e-9):
        fixed = float(totals.max())
        notes.append(_("The fixed costs were taken from the row of totals."))
    if fixed and more:
        notes.append(_("The fixed costs in the settings were added to those in the table."))
    return fixed + (more or 0)
