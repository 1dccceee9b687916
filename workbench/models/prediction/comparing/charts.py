"""ROC, lift and calibration for the leading models, and what acting on their warnings costs."""

from collections.abc import Callable, Iterator

import numpy as np

from workbench.core.blocks import EXACT, Block, Chart, Listing, RowSets, Style
from workbench.core.chart import Axis, Line, Mark, Points, Rule
from workbench.core.words import _
from workbench.models.evaluation import ClassScore, Task
from workbench.models.evaluation.curves import Ranking
from workbench.models.prediction.comparing.contest import Contest
from workbench.models.prediction.comparing.costs import Costs
from workbench.models.showing import headed_listing

MOST_CURVES, MOST_SPOTS, MOST_OPTIONS = 5, 240, 3
ENDS, SHARES = np.array([0.0, 1.0]), np.linspace(0.02, 1, 50)
Curve = Callable[[Ranking], tuple[np.ndarray, np.ndarray]]


def ranking_charts(contest: Contest, event: int, outcome: str) -> Iterator[Chart]:
    """Nothing, unless the tested rows hold both the event and others."""
    rankings = {
        run.entrant.title: ranking
        for run in contest.runs[:MOST_CURVES]
        if isinstance(run.score, ClassScore) and (ranking := Ranking.of(run.score, event))
    }
    if not rankings:
        return

    def lines(curve: Curve) -> list[Line]:
        return [Line(*_thinned(*curve(own)), at, name) for at, (name, own) in enumerate(rankings.items())]

    def share(title: str) -> Axis:
        return Axis(title, percent=True, limits=(-0.02, 1.02))

    diagonal = Line(ENDS, ENDS, "muted", dashed=True)
    note = _("Rows with {outcome} that are caught, as the threshold falls.").format(outcome=outcome)
    roc = (diagonal, *lines(lambda own: own.roc))
    yield Chart("roc", _("ROC"), share(_("False alarms")), share(_("Caught")), roc, note)
    lift = (Line(ENDS, np.ones(2), "muted", dashed=True), *lines(lambda own: (SHARES, own.found(SHARES) / SHARES)))
    note = _("How many times more often {outcome} occurs there than overall.").format(outcome=outcome)
    yield Chart("lift", _("Lift"), share(_("Likeliest rows taken")), Axis(_("Lift")), lift, note, beside=True)
    curves = lines(Ranking.calibration)
    marks: tuple[Mark, ...] = (diagonal, *curves, *(Points(line.x, line.y, line.colour) for line in curves))
    note = _("On the dashed line, a model’s probabilities can be taken at their word.")
    yield Chart("calibration", _("Calibration"), share(_("Probability given")), share(_("Happened")), marks, note)
    if costs := contest.costs:
        steps = lines(lambda own: (np.r_[1, own.chances.repeat(2), 0], costs.curve(own).repeat(2)))
        chosen: tuple[Mark, ...] = (*steps, Rule(max(contest.runs[0].threshold, 0)))
        y = Axis(_("Cost a case"), limits=(0, 1.5 * float(contest.losses(None).mean())))
        note = _("The vertical line marks the first model’s threshold.")
        yield Chart("thresholds", _("Cost by threshold"), share(_("Act above")), y, chosen, note, beside=True)


def cost_blocks(contest: Contest, costs: Costs, task: Task, unit: str) -> Iterator[Block]:
    flags = {run.entrant.title: run.flags for run in contest.runs[:MOST_OPTIONS] if run.flags is not None}
    is_event, name = contest.runs[0].score.actual == costs.event, task.classes[costs.event]
    other = task.classes[1 - costs.event] if len(task.classes) == 2 else _("another")
    scenarios = [_("{target}: {name}").format(target=task.target.name, name=each) for each in (name, other)]
    rows = task.rows[np.concatenate([tested for _learned, tested in contest.plan.trials])]
    yield _outcomes(next(iter(flags.values())), is_event, rows, costs, unit)
    if 0 < (share := is_event.mean()) < 1:
        options = flags | {_("Always act"): np.ones(len(rows), bool), _("Never act"): np.zeros(len(rows), bool)}
        columns = {
            "option": (_("Option"), [*options, "probability"]),
            "event": (scenarios[0], [*(0 - costs.miss * np.mean(~own[is_event]) for own in options.values()), share]),
            "other": (
                scenarios[1],
                [*(0 - costs.alarm * np.mean(own[~is_event]) for own in options.values()), 1 - share],
            ),
        }
        note = _(
            "The average loss from errors in one case, as a negative payoff. “Use the result” opens it as a decision."
        )
        note += " " + _("Payoffs are in {unit}.").format(unit=unit) if unit else ""
        yield headed_listing("payoffs", _("Payoffs of acting on a model"), columns, note=note, offer="decision")


def _outcomes(flags: np.ndarray, is_event: np.ndarray, rows: np.ndarray, costs: Costs, unit: str) -> Listing:
    kinds = {
        _("Caught"): flags & is_event,
        _("Missed"): ~flags & is_event,
        _("False alarm"): flags & ~is_event,
        _("Rightly left alone"): ~flags & ~is_event,
    }
    counts = np.array([marks.sum() for marks in kinds.values()])
    columns = {
        "outcome": (_("Outcome"), list(kinds)),
        "rows": (_("Rows"), counts),
        "cost": (_("Cost"), counts * [0, costs.miss, costs.alarm, 0]),
    }
    members, styles = RowSets.of(np.sort(rows[marks]) for marks in kinds.values()), {"rows": EXACT, "cost": Style(unit)}
    return headed_listing("outcomes", _("The first model’s warnings, on unseen rows"), columns, styles, members=members)


def _thinned(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Spots that are evenly spaced along the curve, so that a steep start keeps its shape."""
    if len(x) <= MOST_SPOTS:
        return x, y
    along = np.r_[0, np.hypot(np.diff(x), np.diff(y) / (np.ptp(y) or 1)).cumsum()]
    kept = np.searchsorted(along, np.linspace(0, along[-1], MOST_SPOTS // 2)).clip(1, len(x) - 1)
    kept = np.union1d(kept - 1, kept)
    return x[kept], y[kept]
