"""The figures, charts and tables of a risk analysis."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import PERCENT, Block, Chart, Listing, Style, Text, Value
from workbench.core.chart import Areas, Axis, Line, Mark, Points, Rule
from workbench.core.numbers import format_number, format_percent
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.exploring.subject import axis_of
from workbench.models.looks.histogram import bar_edges
from workbench.models.risk.advising import loss_in_words, what_would_change_it
from workbench.models.risk.distributions import write_distribution
from workbench.models.risk.drawing import Uncertainties, periods_of
from workbench.models.risk.study import SHARES, Study
from workbench.models.showing import MOST_BARS, padded_limits, strongest_note

# The charts leave out this many thousandths at each end, if they would squash the rest.
TRIMMED = 5
LOSS_COLOUR = 4


def risk_blocks(study: Study, uncertain: Uncertainties) -> Iterator[Block]:
    titles = _titles(study)
    for name, value in study.own.items():
        is_card = len(study.names) == 1 and name != "standard_deviation"
        yield Value(name, titles[name], value, _style(study, name), "main" if is_card else "data")
    yield Value("sampling_error", _("Sampling error"), study.errors["mean"], study.style, "data")
    yield Value("draws_without_answer", _("Draws without an answer"), study.trials.failed, prominence="data")
    advice = Text("what_would_change_it", _("What would change it"), what_would_change_it(study))
    if len(study.names) > 1:
        yield Value("choice", _("Best on average"), study.names[study.chosen], prominence="data")
        yield from (_alternatives(study), advice, _curves(study), _histogram(study))
    else:
        yield from (_histogram(study), advice, _curves(study))
    yield from _drivers(study, uncertain)
    yield _errors(study)
    shares = np.array([1, 5, *range(10, 100, 10), 95, 99])
    table = Table({"share": shares / 100, "value": study.curves[study.chosen][shares * 10]})
    headings, styles = {"share": _("Draws"), "value": _("Are at most")}, {"share": PERCENT, "value": study.style}
    yield Listing("percentiles", _("Percentiles"), table, headings, styles, prominence="working")


def _titles(study: Study) -> dict[str, str]:
    return {
        "mean": _("Average"),
        "chance_of_loss": _("Chance of {loss}").format(loss=loss_in_words(study)),
        "p10": _("P10"),
        "p50": _("P50"),
        "p90": _("P90"),
        "expected_shortfall": _("Average of worst {tail}").format(tail=format_percent(study.stakes.tail)),
        "standard_deviation": _("Standard deviation"),
    }


def _style(study: Study, figure: str) -> Style:
    return PERCENT if figure == "chance_of_loss" else study.style


def _of_chosen(study: Study, title: str) -> str:
    return f"{title}: {study.names[study.chosen]}" if len(study.names) > 1 else title


def _span(curve: np.ndarray) -> tuple[float, float]:
    low, high = curve[TRIMMED], curve[-1 - TRIMMED]
    reach = (high - low) / 2 or np.inf
    return curve[0] if low - curve[0] < reach else low, curve[-1] if curve[-1] - high < reach else high


def _threshold(study: Study, limits: tuple[float, float]) -> list[Mark]:
    threshold = study.stakes.threshold
    return [Rule(threshold, "threshold")] if threshold is not None and limits[0] < threshold < limits[1] else []


def _histogram(study: Study) -> Chart:
    curve, stakes = study.curves[study.chosen], study.stakes
    low, high = _span(curve)
    # More values would give more bars, and these are as many as the draws can fill.
    edges = bar_edges(np.resize(curve.clip(low, high), min(len(study.outcomes), 4 * len(curve)) + len(curve)), None)
    shares, lost = (
        np.histogram(outcomes, edges)[0] / len(study.outcomes)
        for outcomes in (study.outcomes, study.outcomes[stakes.is_loss(study.outcomes)])
    )
    sides, limits = np.stack([edges[:-1], edges[1:]]), padded_limits(edges)
    marks: list[Mark] = [Areas(sides, np.stack([lost, shares]))]
    if lost.any():
        legend = _("Chance of {loss}").format(loss=loss_in_words(study))
        marks.append(Areas(sides, np.stack([0 * lost, lost]), LOSS_COLOUR, legend))
    rules, note = _threshold(study, limits), ""
    hint = _("Drag the line to ask about another threshold.") * bool(rules)
    if (beyond := 1 - shares.sum()) > 1e-9:
        note = _("{share} of the draws lie beyond the chart.").format(share=format_percent(beyond, 2))
    x, y = (
        replace(axis_of(study.output), limits=limits),
        Axis(_("Draws"), percent=True, limits=(0, 1.08 * shares.max())),
    )
    return Chart("histogram", _of_chosen(study, _("How it could turn out")), x, y, (*marks, *rules), note, hint=hint)


def _curves(study: Study) -> Chart:
    limits = padded_limits(np.array([_span(curve) for curve in study.curves]))
    shown = np.unique(np.r_[:20, 20:980:5, 980:1001])
    legends = study.names if len(study.names) > 1 else [""]
    marks: list[Mark] = [
        Line(study.curves[at][shown], SHARES[shown], rank, legends[at]) for rank, at in enumerate(study.ranking)
    ]
    marks.append(Points(study.curves[study.chosen][[100, 500, 900]], SHARES[[100, 500, 900]], "ink"))
    return Chart(
        "cumulative",
        _("Chance of at most each amount"),
        replace(axis_of(study.output), limits=limits),
        Axis(_("Chance"), percent=True, limits=(-0.02, 1.02)),
        (*marks, *_threshold(study, limits)),
        _("The dots are P10, P50 and P90."),
    )


def _alternatives(study: Study) -> Listing:
    figures = {name: [study.figures[at][name] for at in study.ranking] for name in study.own}
    names, wins = [study.names[at] for at in study.ranking], study.chances_of_being_best()[study.ranking]
    table = Table({"alternative": names, "mean": figures["mean"], "chance_of_being_best": wins, **figures})
    headings = _titles(study) | {"alternative": _("Alternative"), "chance_of_being_best": _("Best in")}
    styles = {name: _style(study, name) for name in figures} | {"chance_of_being_best": PERCENT}
    return Listing("alternatives", _("Alternatives, on the same draws"), table, headings, styles, ((0, 1),))


def _drivers(study: Study, uncertain: Uncertainties) -> Iterator[Block]:
    names = [driver.input.name for driver in study.drivers]
    ends = np.array([driver.means[[0, -1]] for driver in study.drivers]).T
    count, mean = min(len(names), MOST_BARS), study.own["mean"]
    marks: list[Mark] = []
    for side, legend in enumerate((_("When the input is low"), _("When it is high"))):
        # Both can lie on one side of the average, and then each takes half of the row.
        is_shared = (ends[:, :count] - mean).prod(axis=0) > 0
        rows = np.arange(count) + np.where(is_shared, [[(side - 1) / 3], [side / 3]], [[-1 / 3], [1 / 3]])
        marks.append(Areas(np.stack([np.full(count, mean), ends[side, :count]]), rows, side + 1, legend))
    note = _("The average in the draws with the input in its lowest or highest tenth.")
    if periods_of(uncertain.model) > 1:
        note += " " + uncertain.timing()
    if any(driver.input.correlations for driver in study.drivers):
        note += " " + _("An input also gets credit for those that it is correlated with.")
    title, note = _of_chosen(study, _("What drives it")), f"{note} {strongest_note(count, len(names))}".strip()
    yield Chart(
        "tornado", title, axis_of(study.output), Axis("", categories=tuple(names[:count])), (*marks, Rule(mean)), note
    )
    columns = {
        "input": names,
        "share": [driver.share for driver in study.drivers],
        "when_low": ends[0],
        "when_high": ends[1],
        "distribution": [write_distribution(uncertain.distributions[name]) for name in names],
    }
    titles = (_("Input"), _("Share of variance"), _("When low"), _("When high"), _("Drawn from"))
    styles = {"share": PERCENT, "when_low": study.style, "when_high": study.style}
    headings = dict(zip(columns, titles, strict=True))
    yield Listing("drivers", _("Drivers"), Table(columns), headings, styles, prominence="working")


def _errors(study: Study) -> Listing:
    figures = {name: [study.own[name], study.errors[name]] for name in study.own}
    note = _(
        "From {draws} draws. Nineteen times in twenty, endless draws would come this close to the estimate. "
        "It says nothing of errors in the model itself."
    )
    return Listing(
        "errors",
        _of_chosen(study, _("Sampling error")),
        Table({"kind": [_("Estimate"), _("Give or take")], **figures}),
        _titles(study) | {"kind": ""},
        {name: _style(study, name) for name in figures},
        note=note.format(draws=format_number(len(study.outcomes))),
    )
