"""How far each figure of a tree must move, alone, before another first option wins."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.core.blocks import Block, Chart, Listing, Text
from workbench.core.chart import Axis, Line, Mark, Points, Rule
from workbench.core.numbers import format_number, format_percent
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.decision.trees.levers import Lever
from workbench.models.decision.trees.rollback import Rollback

# Distances from today's value, in multiples of a figure's own scale.
STRIDES = np.r_[0, 2.0 ** np.arange(-6, 8), 2.0 ** np.arange(8, 21, 3)]
POINTS, NARROWINGS = 9, 4
FEWEST_LEVERS, BRANCHES_TIMES_LEVERS = 12, 40_000
MOST_SAID, MOST_LINES = 2, 8
# From the numbers of some searches, each with a row of values, to the gains of options × searches × values.
Trial = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Switch(NamedTuple):
    lever: Lever
    now: float
    point: float
    rival: int
    distance: float

    def write(self, value: float, rollback: Rollback) -> str:
        if self.lever.what == "probability":
            return format_percent(value)
        return rollback.outlook.write(value) if self.lever.what == "payoff" else format_number(value)


def first_switches(rollback: Rollback, trial: Trial, grids: np.ndarray) -> list[tuple[int, float, int]]:
    """Each row of `grids` leads away from today. Gives the row, the value and the new winner, where there is one."""
    winner, searches = rollback.outline.first_options.index(rollback.best(0)[0]), np.arange(len(grids))
    for _narrowing in range(NARROWINGS + 1):
        gains = trial(searches, grids)
        others = np.where(np.arange(len(gains))[:, None, None] == winner, -np.inf, gains)
        leads = gains[winner] - others.max(axis=0)
        # A value that cannot be is closed in on too, as the switch may lie just short of it.
        is_past = ~(leads >= -rollback.noise - 1e-12 * np.abs(gains[winner]))
        rows = np.flatnonzero(is_past[:, 1:].any(axis=1))
        if not len(rows):
            return []
        past = is_past[rows, 1:].argmax(axis=1) + 1
        searches, near, far = searches[rows], grids[rows, past - 1], grids[rows, past]
        grids = np.linspace(near, far, POINTS, axis=1)
    ahead, behind = leads[rows, past - 1], leads[rows, past]
    points = near + (far - near) * np.divide(ahead, ahead - behind, np.zeros(len(rows)), where=ahead > behind).clip(
        0, 1
    )
    found = zip(searches.tolist(), points.tolist(), others[:, rows, past].argmax(axis=0).tolist(), behind, strict=True)
    return [(search, point, rollback.outline.first_options[rival]) for search, point, rival, lead in found if lead < 0]


def tolerance_switches(rollback: Rollback) -> list[str]:
    """Where a more cautious chooser would part ways, and a bolder one up to neutral."""
    tree, now, said = rollback.tree, rollback.outlook.aversion, []
    spread = float(np.ptp(rollback.totals[rollback.outline.is_end]))
    grids = np.array([now + STRIDES / spread, np.linspace(now, 0, len(STRIDES))][: 1 + (now > 0)])

    def trial(_searches: np.ndarray, aversions: np.ndarray) -> np.ndarray:
        return tree.gains({}, aversions.ravel())[:-1].reshape(-1, *aversions.shape)

    for is_bolder, aversion, rival in first_switches(rollback, trial, grids):
        template = _("“{rival}” wins if your risk tolerance is over {limit}.")
        if aversion * spread < 1e-6:
            template = (
                _("“{rival}” wins if you are neutral about risk.")
                if is_bolder
                else _("“{rival}” wins if you seek less risk.")
            )
        elif not is_bolder:
            template = _("“{rival}” wins if your risk tolerance is under {limit}.")
        said.append(template.format(rival=tree.branches[rival].label, limit=tree.outlook.write(1 / (aversion or 1))))
    return said


def switch_blocks(rollback: Rollback) -> list[Block]:
    tree, title = rollback.tree, _("What would change it")
    if len(rollback.outline.first_options) < 2:
        return []
    if len(rollback.best(0)) > 1:
        return [Text("changes", title, _("The smallest change could settle the tie."))]
    levers = _weightiest(rollback)
    switches = sorted(_switches(rollback, levers), key=lambda switch: round(switch.distance, 6))
    said = [_sentence(rollback, switch) for switch in switches[:MOST_SAID]]
    said = [
        *(said or [_("None of the figures tried can change the first choice alone.")]),
        *tolerance_switches(rollback),
    ]
    note = _("One figure moves at a time, in every copy of its node, and later decisions are made anew.")
    if len(levers) < len(tree.levers):
        cut = _("Only the {tried} figures likeliest to count were tried.")
        said.append(cut.format(tried=len(levers)))
    blocks: list[Block] = [Text("changes", title, "\n".join(said))]
    if switches:
        columns = {
            "now": [switch.now for switch in switches],
            "switch": [switch.point for switch in switches],
            "winner": [tree.branches[switch.rival].label for switch in switches],
        }
        table = Table({"figure": [switch.lever.name for switch in switches], **columns})
        headings = {"figure": _("Figure"), "now": _("Now"), "switch": _("Switch"), "winner": _("To")}
        blocks += [
            _chart(rollback, switches[0]),
            Listing("switches", _("Where the first choice switches"), table, headings, note=note),
        ]
    return blocks


def _weightiest(rollback: Rollback) -> list[Lever]:
    """Assumptions, then the figures on the branches that are likeliest to be met."""
    met = rollback.reach_after_first.tolist()
    levers = sorted(rollback.tree.levers, key=lambda one: -sum(met[at] for at in one.places) if one.places else -np.inf)
    return levers[: max(FEWEST_LEVERS, BRANCHES_TIMES_LEVERS // len(met))]


def _switches(rollback: Rollback, levers: list[Lever]) -> list[Switch]:
    tree, spread = rollback.tree, float(np.ptp(rollback.totals[rollback.outline.is_end]))
    bases = {each.id: float(each.base) for each in tree.inputs}
    now = [bases[lever.id] for lever in levers]
    scales = [1.0 if one.what == "probability" else abs(at) or spread for one, at in zip(levers, now, strict=True)]
    grids = [
        np.linspace(at, way > 0, len(STRIDES)) if lever.what == "probability" else at + way * scale * STRIDES
        for lever, at, scale in zip(levers, now, scales, strict=True)
        for way in (-1, 1)
    ]

    def trial(searches: np.ndarray, values: np.ndarray) -> np.ndarray:
        owners = searches[:, None] // 2
        moved = {levers[at]: np.where(owners == at, values, now[at]).ravel() for at in np.unique(owners).tolist()}
        return tree.gains(moved, np.full(values.size, tree.outlook.aversion))[:-1].reshape(-1, *values.shape)

    switches = []
    for search, point, rival in first_switches(rollback, trial, np.array(grids)) if levers else ():
        at = search // 2
        point *= abs(point) > 1e-9 * scales[at]
        switches.append(
            Switch(levers[at], now[at], point + 0.0, rival, abs(point - now[at]) / (abs(now[at]) or scales[at]))
        )
    return switches


def _sentence(rollback: Rollback, switch: Switch) -> str:
    rising = _("“{rival}” wins if “{figure}” rises from {now} to over {point}.")
    falling = _("“{rival}” wins if “{figure}” falls from {now} to under {point}.")
    return (rising if switch.point > switch.now else falling).format(
        rival=rollback.tree.branches[switch.rival].label,
        figure=switch.lever.name,
        now=switch.write(switch.now, rollback),
        point=switch.write(switch.point, rollback),
    )


def _chart(rollback: Rollback, switch: Switch) -> Chart:
    tree, options, is_share = rollback.tree, rollback.outline.first_options, switch.lever.what == "probability"
    reach = 3 * abs(switch.point - switch.now)
    along = np.linspace(0, 1, 41) if is_share else np.linspace(switch.now - reach, switch.now + reach, 41)
    along = np.unique(np.r_[along, switch.now, switch.point])
    values = tree.outlook.sign * tree.gains({switch.lever: along}, np.full(len(along), tree.outlook.aversion))
    along, values = along[is_possible := np.isfinite(values[-1])], values[:, is_possible]
    shown = sorted(sorted(options, key=lambda at: (at != switch.rival, -rollback.gains[at]))[:MOST_LINES])
    lines = [Line(along, values[options.index(at)], colour, tree.branches[at].label) for colour, at in enumerate(shown)]
    crossing = values[-1, np.abs(along - switch.point).argmin()]
    marks: tuple[Mark, ...] = (*lines, Rule(switch.now), Points(np.array([switch.point]), np.array([crossing]), "ink"))
    note = _("The upright line is today’s {now}, and the dot the switch at {point}.")
    note = note.format(now=switch.write(switch.now, rollback), point=switch.write(switch.point, rollback))
    axes = Axis(switch.lever.name, percent=is_share), Axis(_("Value"), tree.outlook.unit)
    return Chart("sensitivity", _("The closest call"), *axes, marks, note)
