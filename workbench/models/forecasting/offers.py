"""A forecast as something to decide with: scenarios, plans to compare, and the inputs of a calculation."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import Listing, Style
from workbench.core.formula import written_name
from workbench.core.model import Distribution
from workbench.core.numbers import format_number
from workbench.core.numerals import read_numeral
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.calculation.figure import Figure, figure_names
from workbench.models.calculation.sheet import Calculation
from workbench.models.forecasting.bands import HIGH, LIKELY, LOW
from workbench.models.risk.distributions import write_distribution
from workbench.models.showing import headed_listing

OUTCOMES = {"low": (_("Low"), LOW), "value": (_("Likely"), LIKELY), "high": (_("High"), HIGH)}
# Swanson's weights for the 10%, 50% and 90% points keep a distribution's mean and spread.
SCENARIO_CHANCES = (0.3, 0.4, 0.3)
# A normal distribution's 90% point.
_HIGH_DEVIATIONS = 1.2815515655446004


class Costs(NamedTuple):
    """What is lost on each unit by which a plan is `short` of the outcome, or `over` it."""

    short: float
    over: float


def scenarios(title: str, name: str, ahead: np.ndarray) -> Listing:
    columns: dict[str, tuple[str, Any]] = {"option": (_("Outcome"), [name, _("Probability")])}
    for (key, (heading, at)), chance in zip(OUTCOMES.items(), SCENARIO_CHANCES, strict=True):
        columns[key] = (heading, [float(f"{ahead[at]:.6g}"), chance])
    return headed_listing("scenarios", title, columns)


def plans(name: str, span: str, ahead: np.ndarray, costs: Costs, style: Style) -> Listing:
    """A payoff table: a plan for each outcome, and what it loses if another comes."""
    titles = [title for title, _at in OUTCOMES.values()]
    levels = _levels(ahead)
    write = replace(style, digits=None if style.percent else 12).write
    labels = [f"{title} ({write(level)})" for title, level in zip(titles, levels.tolist(), strict=True)]
    options = [_("Plan for {outcome}").format(outcome=label[0].lower() + label[1:]) for label in labels]
    cells: dict[str, Any] = {"option": [*options, _("Probability")]}
    for key, level, chance in zip(OUTCOMES, levels, SCENARIO_CHANCES, strict=True):
        losses = np.maximum(costs.short * (level - levels), costs.over * (levels - level))
        cells[key] = [*(0 - float(f"{loss:.12g}") for loss in losses), chance]
    note = _(
        "{span}. Each minus figure is what a plan loses, at {short} for each unit short and {over} for each unit over. "
        "Give your own costs in the advanced settings, or in the payoff table that you make of this."
    ).format(span=span, short=format_number(costs.short), over=format_number(costs.over))
    title = _("What each plan loses: {name}").format(name=name)
    headings = dict(zip(cells, (_("Plan"), *labels), strict=True))
    return Listing("plans", title, Table(cells), headings, note=note, offer="decision")


def currency_in(unit: str) -> str:
    """The unit of a plan's losses. Kilograms short, at a cost for each, are no longer kilograms."""
    return unit if (amount := read_numeral(f"1 {unit}", ".")) and not amount.is_measure else ""


def linkable(series: Mapping[str, np.ndarray], style: Style) -> Calculation:
    """What a link can take from a forecast: Forecast!high, or with several series Forecast![Coffee: high]."""
    figures = []
    for name, ahead in zip(figure_names(series), series.values(), strict=True):
        outcome, *points = (f"{name}: {key}" if name else key for key in ("outcome", "low", "likely", "high"))
        law = _distribution(ahead)
        figures.append(Figure(outcome, outcome, None if law else float(ahead[LIKELY]), distribution=law))
        figures += [Figure(key, key, level) for key, level in zip(points, _levels(ahead).tolist(), strict=True)]
    return Calculation(tuple(replace(figure, unit=style.unit, percent=style.percent) for figure in figures))


def inputs(target: str, series: Sequence[tuple[str, np.ndarray]], unit: str) -> Listing:
    given = [name for name, _ahead in series]
    names = _bare_names(given)
    # Where only signs told two series apart, as in A+ and A-, their names alone no longer do.
    notes = (
        _("“{name}” stands for “{series}”.").format(name=name, series=own)
        for name, own in zip(names, given, strict=True)
        if name != _bare_names([own])[0]
    )
    values = [write_distribution(law) if (law := _distribution(own)) else f"{own[LIKELY]:.6g}" for _name, own in series]
    table = Table({"name": names, "value": values} | ({"unit": [unit] * len(names)} if unit else {}), tuple(notes))
    title, headings = (
        _("Uncertain {name}").format(name=target),
        {"name": _("Name"), "value": _("Value"), "unit": _("Unit")},
    )
    return Listing("input", title, table, headings, prominence="data", offer="calculation")


def _bare_names(names: Iterable[str]) -> list[str]:
    """Different names that a formula can use without brackets."""
    found: dict[str, str] = {}
    for name in names:
        words = "".join(each if unicodedata.category(each)[0] in "LMN" or each == "_" else " " for each in name).split()
        if written_name(bare := " ".join(words)) != bare:
            bare = " ".join([_("Forecast"), *words])
        numbered = (f"{bare} {number}" if number > 1 else bare for number in count(1))
        free = next(each for each in numbered if each.casefold() not in found)
        found[free.casefold()] = free
    return list(found.values())


def _levels(ahead: np.ndarray) -> np.ndarray:
    """Low, likely and high, rounded as they are shown, so that each loss can be checked by hand."""
    width = max(ahead[HIGH] - ahead[LOW], 1e-6 * np.abs(ahead).max()) or 1
    return np.asarray(np.round(ahead[[LOW, LIKELY, HIGH]], max(0, 1 - int(np.floor(np.log10(width))))))


def _distribution(points: np.ndarray) -> Distribution | None:
    """One with the same spread, if there is any. It is skewed if a normal would stray below zero."""
    likely, deviation = float(points[LIKELY]), float(points[HIGH] - points[LIKELY]) / _HIGH_DEVIATIONS
    if deviation <= 1e-9 * abs(likely):
        return None
    kind = "lognormal" if points[0] >= 0 and 0 < likely < 3 * deviation else "normal"
    return Distribution(kind, (float(f"{likely:.6g}"), float(f"{deviation:.4g}")))
