"""Offers that become items with links, and so follow the model or the forecast that they came from."""

from collections import defaultdict
from typing import Any

from msgspec.structs import replace

from workbench.core.blocks import Listing
from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Link
from workbench.core.formula_syntax import LIKE
from workbench.core.identity import new_id
from workbench.core.result import Result
from workbench.core.words import _
from workbench.models.calculation.figure import Figure
from workbench.models.calculation.sheet import Calculation
from workbench.models.decision.payoffs import Assumption, Cell, Payoffs
from workbench.models.forecasting.offers import OUTCOMES, SCENARIO_CHANCES, currency_in
from workbench.project.items import Item
from workbench.project.links import output_formula, write_link
from workbench.project.table_editor import TableEditor


def add_live_payoffs(editor: TableEditor, analysis: Item, result: Result, listing: Listing) -> Item:
    """Each cell is a link to the model, with the inputs of its alternative and its scenario."""
    sets: defaultdict[tuple[Any, Any], dict[Any, Any]] = defaultdict(dict)
    for row in result.tables["cases"].records():
        sets[row["kind"], row["case"]][row["input"]] = row["state"] or row["value"]
    options, scenarios = listing.table.columns[0].labels, listing.table.names[1:]
    source, notes = editor[analysis.source], list[str]()

    def cell(option: str, scenario: str) -> Cell:
        values = sets["alternative", option] | sets["scenario", scenario]
        return output_formula(editor.project, source.id, result.values["output"], values)

    try:
        cells = tuple(tuple(cell(option, scenario) for scenario in scenarios) for option in options)
    except Refusal:
        # Not every model can be linked to in this way.
        cells = tuple(zip(*(column.values.tolist() for column in listing.table.columns[1:]), strict=True))
        notes.append(_("These figures were copied from “{name}”, and do not follow it.").format(name=source.name))
    payoffs = Payoffs(options, scenarios, cells, analysis.settings.get("probabilities", ()), notes=tuple(notes))
    item = editor.add(listing.title, payoffs)
    editor.set(item.id, losses=result.values["better"] == "less", unit=listing.styles[scenarios[0]].unit)
    return editor[item.id]


def add_live_plans(editor: TableEditor, forecast: Item, result: Result, listing: Listing) -> Item:
    """The three outcomes are assumptions that link to the forecast, and the two costs are there to be typed over."""
    figures = _figures_by_series(result)[result.values["shown"]]
    titles = [title for title, _at in OUTCOMES.values()]
    short, over = _("Cost of one short"), _("Cost of one over")
    cells: dict[str, Cell] = {t: _linked(editor, forecast, f) for t, f in zip(titles, figures[1:], strict=True)}
    cells |= {short: forecast.settings["short_cost"], over: forecast.settings["over_cost"]}
    assumptions = tuple(Assumption(new_id(), name, cell) for name, cell in cells.items())
    names = {each.id: each.name for each in assumptions}

    def loss(plan: int, outcome: int) -> Cell:
        less, more = (titles[at] for at in sorted((plan, outcome)))
        return (
            0.0 if plan == outcome else Formula.parse(f"({less} - {more}) * {short if plan < outcome else over}", names)
        )

    options = tuple(_("Plan for {outcome}").format(outcome=title.lower()) for title in titles)
    losses = tuple(tuple(loss(plan, outcome) for outcome in range(3)) for plan in range(3))
    item = editor.add(listing.title, Payoffs(options, tuple(titles), losses, SCENARIO_CHANCES, assumptions))
    editor.set(item.id, unit=currency_in(figures[0].unit))
    note = _("Minus figures are losses. The assumptions Low, Likely and High follow “{name}”. Type in your own costs.")
    editor.annotate(item.id, note.format(name=forecast.name))
    return editor[item.id]


def add_live_inputs(editor: TableEditor, forecast: Item, result: Result, listing: Listing) -> Item:
    figures = tuple(
        Figure(new_id(), str(name), _linked(editor, forecast, own, LIKE), unit=own.unit, percent=own.percent)
        for name, (own, *_levels) in zip(listing.table["name"].cells(), _figures_by_series(result), strict=True)
    )
    return editor.add(listing.title, Calculation(figures, notes=listing.table.notes))


def _figures_by_series(result: Result) -> list[tuple[Figure, ...]]:
    """Of a forecast: each one's outcome, and its low, likely and high."""
    assert isinstance(result.model, Calculation)
    return [result.model.figures[at : at + 4] for at in range(0, len(result.model.figures), 4)]


def _linked(editor: TableEditor, forecast: Item, figure: Figure, summary: str = "") -> Formula:
    link = Link(forecast.id, figure=figure.id, summary=summary)
    return Formula((replace(link, text=write_link(editor.project, link)),))
