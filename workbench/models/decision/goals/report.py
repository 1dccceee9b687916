"""The tables and charts that back a choice among several goals."""

import numpy as np

from workbench.core.blocks import PERCENT, Block, Chart, Listing, RowSets
from workbench.core.chart import Areas, Axis, Bars, Label, Line, Mark, Points, Rule
from workbench.core.numbers import format_percent
from workbench.core.table import Column, Table
from workbench.core.words import _, unique_names
from workbench.models.decision.goals.scoring import Scoring, Switch
from workbench.models.showing import MOST_BARS, padded_limits

MOST_LINES, MOST_STACKED, MOST_LABELS = 6, 8, 8


def ranking(scoring: Scoring, other: Scoring) -> Listing:
    options, order = scoring.options, scoring.order
    beaters = np.array([scoring.dominated.get(at, -1) for at in order.tolist()])
    columns = [Column.of("rank", scoring.ranks[order]), options.named("option", order)]
    columns += [Column.of("score", scoring.scores[order]), Column.of("other_rank", other.ranks[order])]
    columns.append(options.named("dominated_by", beaters).pruned())
    headings = {"rank": _("Rank"), "option": _("Option"), "score": _("Score"), "dominated_by": _("Outdone by")}
    headings["other_rank"] = _("TOPSIS rank") if other.rule == "topsis" else _("Weighted rank")
    marked = tuple((int(at), 2) for at in np.flatnonzero(scoring.ranks[order] == 1))
    note = _(
        "An option is outdone if another is as good in every goal and better in one. The rest are the Pareto front."
    )
    members = None if options.rows is None else RowSets(np.arange(len(order) + 1), options.rows[order].astype(np.int32))
    return Listing("ranking", _("Ranking"), Table(columns), headings, {}, marked, note, members=members, offer="table")


def score_chart(scoring: Scoring) -> Chart:
    options, shown = scoring.options, scoring.order[:MOST_BARS]
    places, parts = np.arange(len(shown)), scoring.merits[shown] * options.weights
    marks: list[Mark] = [Bars(scoring.scores[shown], places)]
    if scoring.rule == "weighted" and len(options.goals) <= MOST_STACKED and (parts >= 0).all():
        ends, heights = parts.cumsum(axis=1), np.stack([places - 0.33, places + 0.33])
        spans = np.stack([ends - parts, ends])
        marks = [Areas(spans[:, :, at], heights, at, goal) for at, goal in enumerate(options.goals)]
    x = Axis(_("Weighted score") if scoring.rule == "weighted" else _("Closeness to the ideal"))
    y = Axis("", categories=tuple(options.names[at] for at in shown))
    note = _("The best {count} are drawn.").format(count=len(shown)) * (len(shown) < len(options.names))
    return Chart("scores", _("Scores"), x, y, tuple(marks), note)


def weight_listing(scoring: Scoring) -> Listing:
    options = scoring.options
    better = [_("more") if sign > 0 else _("less") for sign in options.signs]
    columns: dict[str, object] = {"criterion": options.goals, "better": better, "weight": options.weights}
    for side, is_above in (("below", False), ("above", True)):
        own = {one.goal: one for one in scoring.switches if one.is_above == is_above}
        found = [own.get(goal) for goal in range(len(options.goals))]
        columns[side] = [one and one.weight for one in found]
        columns[f"winner_{side}"] = [one and options.names[one.option] for one in found]
    headings = {"criterion": _("Goal"), "better": _("Better"), "weight": _("Weight"), "below": _("Below")}
    headings |= {"winner_below": _("Choose"), "above": _("Above"), "winner_above": _("Choose")}
    note = _("One weight moves at a time, and the others keep their proportions.")
    styles = dict.fromkeys(("weight", "below", "above"), PERCENT)
    return Listing("weights", _("The weights at which the winner changes"), Table(columns), headings, styles, note=note)


def sweep_chart(scoring: Scoring, switch: Switch) -> Chart:
    options, weights = scoring.options, np.linspace(0, 1, 101)
    scores = scoring.sweep(switch.goal)(weights, slice(None))
    leaders = dict.fromkeys([int(scoring.order[0]), switch.option, *scores.argmax(axis=0).tolist()])
    drawn = list(leaders | dict.fromkeys(scoring.order[:MOST_LINES].tolist()))[:MOST_LINES]
    marks: list[Mark] = [
        Line(weights, scores[at], colour, options.names[at], dashed=at not in leaders)
        for colour, at in enumerate(drawn)
    ]
    height = float(np.interp(switch.weight, weights, scores[switch.option]))
    marks += [Points(np.array([switch.weight]), np.array([height]), "ink")]
    marks += [Label(switch.weight, height, format_percent(switch.weight)), Rule(float(options.weights[switch.goal]))]
    x = Axis(_("Weight of “{goal}”").format(goal=options.goals[switch.goal]), percent=True, limits=(0, 1))
    note = _("The upright line is today’s weight.")
    return Chart("sweep", _("The closest call"), x, Axis(_("Score")), tuple(marks), note)


def front_chart(scoring: Scoring) -> Chart:
    options = scoring.options
    goals = np.argsort(-options.weights, kind="stable")[:2]
    x, y = options.figures[:, goals].T
    is_front = ~np.isin(np.arange(len(x)), list(scoring.dominated))
    marks: list[Mark] = []
    if len(options.goals) == 2:
        along = np.flatnonzero(is_front)[x[is_front].argsort()]
        marks.append(Line(x[along], y[along], dashed=True))
    groups = Points(x, y, "muted", _("Outdone")), Points(x, y, 0, _("Pareto front"))
    for group, kept in zip(groups, (~is_front, is_front), strict=True):
        rows = None if options.rows is None else options.rows[kept]
        marks += [Points(x[kept], y[kept], group.colour, group.legend, rows)] * bool(kept.any())
    named = scoring.order[: MOST_LABELS if len(x) <= MOST_LABELS else 1]
    marks += [Label(float(x[at]), float(y[at]), options.names[at]) for at in named]
    titles = [_("{goal} (more is better)") if options.signs[at] > 0 else _("{goal} (less is better)") for at in goals]
    across, up = (title.format(goal=options.goals[at]) for title, at in zip(titles, goals, strict=True))
    low, high = padded_limits(y)
    axes = Axis(across, limits=padded_limits(x)), Axis(up, limits=(low, high + 0.12 * (high - low)))
    note = _("These are the two weightiest goals. The front takes in all of them.") * (len(options.goals) > 2)
    return Chart("front", _("The Pareto front"), *axes, tuple(marks), note)


def working(scoring: Scoring) -> list[Block]:
    options = scoring.options
    *names, corner = unique_names([*options.goals, _("Option")])
    every = np.arange(len(options.names))
    merits = Table([options.named(corner, every), *map(Column.of, names, scoring.merits.T + 0.0)])
    notes = {
        "range": _("In each goal the worst option gets 0 and the best gets 1."),
        "ratio": _("Each figure is divided by the best; where less is better, the best is divided by it."),
        "points": _("The figures are as they were given, and count against an option where less is better."),
        "topsis": _("Each figure is divided by the length of its column, and is negative where less is better."),
    }
    note = notes[scoring.scale if scoring.rule == "weighted" else "topsis"]
    found: list[Block] = [Listing("scaled", _("On a common scale"), merits, note=note, prominence="working")]
    if scoring.rule == "topsis":
        table = Table([options.named("option", every), *map(Column.of, ("to_best", "to_worst"), scoring.distances)])
        headings = {"option": _("Option"), "to_best": _("From the ideal"), "to_worst": _("From the worst")}
        note = _("The score is the distance from the worst, as a share of the two distances together.")
        found.append(Listing("distances", _("Distances"), table, headings, note=note, prominence="working"))
    return found
