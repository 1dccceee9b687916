"""Risk profiles: how each first option can turn out if the later decisions are made well. And the utility curve."""

from typing import Any, NamedTuple

import numpy as np

from workbench.core.blocks import PERCENT, Block, Chart, Listing, Style
from workbench.core.chart import Areas, Axis, Line, Mark, Points
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.decision.trees.rollback import Rollback
from workbench.models.decision.trees.rolling import utility
from workbench.models.showing import padded_limits

MOST_DRAWN, MOST_STEMS = 8, 40


class Profile(NamedTuple):
    """`outcomes` rise, and each is possible."""

    at: int
    name: str
    outcomes: np.ndarray
    probabilities: np.ndarray

    @property
    def mean(self) -> float:
        return float(self.outcomes @ self.probabilities)


def profiles_of(rollback: Rollback) -> list[Profile]:
    outline, profiles = rollback.outline, []
    reach = rollback.reach_after_first
    for at in outline.first_options or [0]:
        ends = at + np.flatnonzero((outline.is_end & (reach > 0))[at : outline.stops[at]])
        totals = rollback.values[ends[order := np.argsort(rollback.values[ends], kind="stable")]]
        starts = np.flatnonzero(np.r_[True, np.diff(totals) > rollback.noise])
        name = outline.branches[at].label if at else _("Best policy")
        profiles.append(Profile(at, name, totals[starts], np.add.reduceat(reach[ends[order]], starts)))
    return profiles


def comparison(rollback: Rollback, profiles: list[Profile]) -> Listing:
    outlook, worst = rollback.outlook, -1 if rollback.outlook.losses else 0
    values = [float(rollback.values[each.at]) for each in profiles]
    columns = {
        ("option", _("Option")): [each.name for each in profiles],
        ("expected", _("Expected")): [each.mean for each in profiles] if outlook.aversion else values,
        ("certainty_equivalent", _("As if sure")): values if outlook.aversion else [],
        ("worst", _("Worst")): [float(each.outcomes[worst]) for each in profiles],
        ("best", _("Best")): [float(each.outcomes[-1 - worst]) for each in profiles],
        ("chance_of_loss", _("Loss")): [
            float(p.probabilities[p.outcomes < 0].sum()) for p in profiles if not outlook.losses
        ],
    }
    table = Table({name: cells for (name, _heading), cells in columns.items() if cells})
    styles = dict.fromkeys(table.names, Style(outlook.unit)) | {"chance_of_loss": PERCENT}
    marked = tuple((row, 1 + bool(outlook.aversion)) for row, each in enumerate(profiles) if rollback.is_best[each.at])
    return Listing("options", _("The first options"), table, dict(list(columns)), styles, marked)


def risk_blocks(rollback: Rollback, profiles: list[Profile]) -> list[Block]:
    outlook = rollback.outlook
    title = _("Cost") if outlook.losses else _("Outcome")
    stems, steps, listing = profile_blocks(profiles, rollback.gains, title, outlook.unit)
    is_curved = outlook.aversion and np.ptp(listing.table["outcome"].values) > 0
    curve = [_utility_curve(rollback, _drawn(profiles, rollback.gains), steps.x)] if is_curved else []
    return [stems, steps, *curve, listing]


def _drawn(profiles: list[Profile], gains: np.ndarray) -> list[Profile]:
    return sorted(sorted(profiles, key=lambda each: -gains[each.at])[:MOST_DRAWN], key=lambda each: each.at)


def profile_blocks(
    profiles: list[Profile], gains: np.ndarray, title: str, unit: str = ""
) -> tuple[Chart, Chart, Listing]:
    """`gains` say how good each is, by its `at`."""
    drawn = _drawn(profiles, gains)
    note = _("The best {drawn} of {count} options are drawn.").format(drawn=len(drawn), count=len(profiles))
    note *= len(drawn) < len(profiles)
    limits = padded_limits(np.concatenate([each.outcomes for each in drawn]))
    across = Axis(title, unit, limits=limits)
    steps = tuple(
        Line(
            np.r_[limits[0], p.outcomes.repeat(2), limits[1]], np.r_[0, p.probabilities.cumsum()].repeat(2), at, p.name
        )
        for at, p in enumerate(drawn)
    )
    table: dict[str, Any] = {
        "option": [each.name for each in profiles for _outcome in each.outcomes],
        "outcome": np.concatenate([each.outcomes for each in profiles]),
        "probability": np.concatenate([each.probabilities for each in profiles]),
        "cumulative": np.concatenate([each.probabilities.cumsum().clip(0, 1) for each in profiles]),
    }
    headings = {"option": _("Option"), "outcome": across.title, "probability": _("Chance"), "cumulative": _("Up to it")}
    styles = {"outcome": Style(unit), "probability": PERCENT, "cumulative": PERCENT}
    return (
        Chart("risk_profile", _("Risk profile"), across, Axis(_("Chance"), percent=True), _stems(drawn, limits), note),
        Chart(
            "cumulative",
            _("Cumulative risk profile"),
            across,
            Axis(_("Chance of this or less"), percent=True),
            steps,
            note,
        ),
        Listing("profiles", _("Every outcome"), Table(table), headings, styles, prominence="working", offer="table"),
    )


def _stems(profiles: list[Profile], limits: tuple[float, float]) -> tuple[Mark, ...]:
    """Many outcomes are gathered into equal ranges."""
    slot, marks = (limits[1] - limits[0]) / MOST_STEMS, []
    width = slot / max(2, len(profiles))
    for at, (_at, name, outcomes, chances) in enumerate(profiles):
        if len(outcomes) > MOST_STEMS:
            chances, edges = np.histogram(outcomes, MOST_STEMS, limits, weights=chances)
            outcomes = edges[:-1] + slot / 2
        left = outcomes + (at - len(profiles) / 2) * width
        marks.append(Areas(np.array([left, left + width]), np.array([0 * chances, chances]), at, name))
    return tuple(marks)


def _utility_curve(rollback: Rollback, profiles: list[Profile], across: Axis) -> Chart:
    assert across.limits
    along = np.r_[np.linspace(*across.limits, 100), [rollback.values[each.at] for each in profiles]]
    curve = utility(rollback.outlook.sign * along, rollback.outlook.aversion)
    marks: tuple[Mark, ...] = (
        Line(along[[0, 99]], curve[[0, 99]], "muted", _("Neutral"), dashed=True),
        Line(along[:100], curve[:100], "ink"),
        *(Points(along[[100 + at]], curve[[100 + at]], at, each.name) for at, each in enumerate(profiles)),
    )
    note = _("Each option stands at its certainty equivalent: the sure amount that is just as good.")
    return Chart("utility", _("Utility curve"), across, Axis(_("Utility")), marks, note)
