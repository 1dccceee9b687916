"""A competitive network: the unit nearest to a row wins it, and only the winner learns."""

from typing import Annotated, Literal

import numpy as np

from workbench.core.blocks import Block, Chart, Value
from workbench.core.chart import Axis, Handle, Line, Mark, Points
from workbench.core.method import method
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.stepping import Frame, Timeline
from workbench.core.words import _, listed, ngettext
from workbench.models.columns import choose_inputs, require_rows
from workbench.models.discovery.groups.kmeans import CentresModel
from workbench.models.discovery.groups.lloyd import Lloyd, starting_centres
from workbench.models.discovery.groups.plane import Plane
from workbench.models.discovery.groups.profiles import group_listings, profile_of
from workbench.models.encoding import Encoding
from workbench.models.neural.family.outputs import Inputs, Rows, around
from workbench.models.neural.family.passes import Learning, MostPasses, Passes, figure, history_chart, row_order
from workbench.models.neural.family.territory import grouped_points, roomy_plane, spot_of
from workbench.models.showing import NewRows, answer_new_rows

STARTS = {"middle": _("Near the middle"), "rows": _("At rows far apart")}


class Competition(Passes):
    """The rate falls with the square of the pass's number, so that the units come to rest."""

    def __init__(
        self, points: np.ndarray, plane: Plane, starts: np.ndarray, rate: float, passes: int, seed: int
    ) -> None:
        super().__init__(row_order(len(points), seed), passes, starts)
        self.points, self.plane, self.rate = points, plane, rate

    def present(self, weights: np.ndarray, turns: slice, shown: int) -> tuple[np.ndarray, np.ndarray]:
        from workbench.models.neural.family._kernels import compete

        weights = weights.copy()
        return weights, np.array([compete(self.points[self.order[turns]], weights, self._rate_at(shown))])

    def measure(self, weights: np.ndarray) -> float:
        lloyd = Lloyd(self.points, weights)
        return lloyd.inertia(lloyd.advance(lloyd.start(), 1)) / len(self.points)

    def frame(self, state: Learning) -> Frame:
        plane, spots = self.plane, self.plane.project(state.weights)
        winners = Lloyd(self.points[plane.rows], state.weights).nearest()
        names = (_("Unit {number}").format(number=unit + 1) for unit in range(len(spots)))
        marks: list[Mark] = [*grouped_points(plane.spots, plane.rows, winners, names)]
        if state.row is not None and not state.finished:
            row = spot_of(plane, self.points, state.row)
            x, y = np.array([plane.project(state.before[state.answers[0]]), row]).T
            marks += [Line(x, y, "ink", dashed=True), Points(x[1:], y[1:], "ink", sizes=np.ones(1), shape=5)]
        marks += [Handle(x, y, str(unit + 1), unit) for unit, (x, y) in enumerate(spots.tolist())]
        chart = Chart("map", _("The units and the rows that they win"), plane.x, plane.y, tuple(marks), plane.note)
        y_axis = Axis(_("Mean squared distance"))
        return Frame(
            self._caption(state),
            (chart, history_chart(state.history, _("From each row to its winner"), y_axis, beside=True)),
        )

    def _rate_at(self, shown: int) -> float:
        return self.rate / (1 + shown // len(self.order)) ** 2

    def _caption(self, state: Learning) -> str:
        if state.step == 0:
            return _("The {count} units take their starting places.").format(count=len(state.weights))
        words = {"where": self.where(state), "rate": figure(self._rate_at(state.shown - 1))}
        if state.row is None:
            message = _("{where}, at a rate of {rate}: the mean squared distance to the winner is {error}.")
            return message.format(error=figure(state.history[-1]), **words)
        unit = int(state.answers[0])
        distance = figure(float(np.linalg.norm(self.points[state.row] - state.before[unit])))
        message = _("{where}: unit {unit} is nearest, at {distance}. It alone moves, by {rate} of the way to the row.")
        return message.format(unit=unit + 1, distance=distance, **words)


@method("competitive", _("Competitive network"), _("Which unit wins each row?"), purpose="lesson", fits="groups")
def competitive(
    table: Rows,
    *,
    columns: Inputs = None,
    units: Annotated[int, Setting(_("Units"), _("How many compete for the rows."), low=2, high=100)] = 3,
    rate: Annotated[
        float, Setting(_("Learning rate"), _("The share of the way that a winner moves at first."), low=0, high=1)
    ] = 0.3,
    start: Annotated[
        Literal["middle", "rows"],
        Setting(_("Start"), _("From the middle, a unit may never win, and so never learn."), titles=STARTS),
    ] = "middle",
    new_rows: NewRows = None,
    passes: MostPasses = 10,
    seed: Seed = 0,
) -> Result:
    """Winner takes all: each row pulls the nearest unit towards itself, until the units mark the groups of rows.

    When: to teach learning without a teacher, before the Kohonen map.

    Reading: each unit ends in the middle of a group. One that never wins is named.

    Source: Rumelhart and Zipser, Feature Discovery by Competitive Learning (1985).
    """
    require_rows(len(table), 3)
    names, warnings = choose_inputs(table, columns, None)
    encoding, random = Encoding.fit(table, names), np.random.default_rng(seed)
    points = encoding.points(table)
    if start == "rows":
        starts = np.resize(starting_centres(points, units, random), (units, points.shape[1]))
    else:
        middle = points.mean(axis=0)
        spreads = np.sqrt(np.maximum(np.einsum("rt,rt->t", points, points) / len(points) - middle**2, 0))
        starts = middle + random.normal(0, 0.2, (units, points.shape[1])) * spreads
    network = Competition(points, roomy_plane(points, encoding, seed), starts, rate, passes, seed)
    timeline = Timeline(network)
    model, winners = CentresModel(encoding, timeline.end.weights), Lloyd(points, timeline.end.weights).nearest()
    sizes = np.bincount(winners, minlength=units)
    answers, doubts = answer_new_rows(model, new_rows, "group", _("Unit"))
    figures: tuple[Block, ...] = (
        Value("groups", _("Units that win rows"), int(np.count_nonzero(sizes))),
        Value("error", _("Mean squared distance to the winner"), timeline.end.history[-1]),
        *answers,
        *group_listings([profile_of(table[name], winners, units) for name in names], winners, sizes),
    )
    blocks = around(network.frame(timeline.end).blocks, figures)
    return Result(_verdict(sizes), blocks, (*warnings, *encoding.notes(table), *doubts), len(table), model, timeline)


def _verdict(sizes: np.ndarray) -> str:
    shared = _("The {count} units share out the rows: {sizes}.").format(
        count=len(sizes), sizes=listed(map(figure, sizes), 8)
    )
    idle = [str(unit + 1) for unit in np.flatnonzero(sizes == 0)]
    dead = ngettext("Unit {numbers} wins nothing.", "Units {numbers} win nothing.", len(idle))
    return f"{shared} {dead.format(numbers=listed(idle))}" if idle else shared
