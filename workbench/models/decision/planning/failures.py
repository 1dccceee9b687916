"""Why there is no best plan: limits that clash, or an aim without end."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.words import _, listed
from workbench.models.columns import quoted
from workbench.models.decision.planning.programme import Programme
from workbench.models.decision.planning.solving import IMPOSSIBLE, OPTIMAL, Search

MOST_REMEDIES, MOST_NAMED = 4, 30


def failure_of(programme: Programme, search: Search) -> Refusal:
    """The solver may only know that a plan is impossible or unbounded, so this asks which."""
    status = search.aimless.run().status
    if status == IMPOSSIBLE:
        return _impossible(programme, search)
    if status == OPTIMAL and (growing := _growing(programme, search)):
        message = _(
            "The plan is unbounded: “{aim}” can improve without end, because no limit holds back {names}. "
            "Add the limit that is missing, or check the relations and whether the aim is max or min."
        )
        return Refusal(message.format(aim=programme.aim, names=quoted(growing)))
    if not search.seconds_left:
        return Refusal(_("No plan was found within the time limit. Allow more time."), setting="time_limit")
    return Refusal(_("The solver could not settle this plan. Choose units that bring its figures closer in size."))


def clashing(search: Search, is_binary: np.ndarray) -> list[int]:
    """Limits that cannot all be met, though they can without any one of them.

    They count through the rows, then the lower bounds, then the upper ones. That amounts are not negative, and that
    yes is 1, is taken for granted.
    """
    loosest = np.minimum(search.lower, 0), np.where(is_binary, 1, np.inf)
    is_given = np.r_[np.ones(len(search.floors), bool), search.lower > loosest[0], search.upper < loosest[1]]

    def clash(kept: list[int]) -> bool:
        is_kept = np.isin(np.arange(len(is_given)), kept)
        rows, lower, upper = np.split(is_kept, [len(search.floors), len(search.floors) + len(search.lower)])
        bounds = np.where(lower, search.lower, loosest[0]), np.where(upper, search.upper, loosest[1])
        limits = search.matrix[rows], search.floors[rows], search.ceilings[rows]
        return bool(
            Search(0 * search.costs, *limits, *bounds, search.is_whole, search.deadline).run().status == IMPOSSIBLE
        )

    return _needed([], np.flatnonzero(is_given).tolist(), clash)


def _needed(kept: list[int], candidates: list[int], clash: Callable[[list[int]], bool]) -> list[int]:
    """Those of the candidates without which `kept` would not clash. Halving finds a few among many quickly."""
    if kept and clash(kept):
        return []
    if len(candidates) < 2:
        return candidates
    first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
    later = _needed(kept + first, second, clash)
    return _needed(kept + later, first, clash) + later


def _impossible(programme: Programme, search: Search) -> Refusal:
    needs_whole = search.is_whole.any() and search.relaxed.aimless.run().status == OPTIMAL
    found = clashing(search if needs_whole else search.relaxed, programme.is_binary)
    names = [
        *(quoted([name]) for name in programme.constraints),
        *(_("the lower bound of “{name}”").format(name=name) for name in programme.variables),
        *(_("the upper bound of “{name}”").format(name=name) for name in programme.variables),
    ]
    if len(found) > 1:
        message = _("No plan is possible: {limits} cannot be met together.")
    else:
        message = _("No plan is possible: {limits} cannot be met.")
    sentences = [message.format(limits=listed((names[at] for at in found), MOST_NAMED))]
    if needs_whole:
        sentences.append(_("It would be possible if the amounts did not have to be whole."))
    rows = [at for at in found if at < len(programme.constraints)][:MOST_REMEDIES]
    if remedies := [remedy for row in rows if (remedy := _remedy(programme, search, row))]:
        sentences.append(_("It becomes possible with {changes}.").format(changes=_(", or ").join(remedies)))
    if not search.seconds_left:
        sentences.append(_("Time ran out, so fewer limits than these may be to blame."))
    return Refusal(" ".join(sentences))


def _remedy(programme: Programme, search: Search, row: int) -> str:
    """The nearest limit for this row that all the others allow."""
    uses, found = search.matrix[[row]].toarray()[0], []
    for sign, limit in ((1, search.ceilings[row]), (-1, search.floors[row])):
        if np.isfinite(limit):
            floors, ceilings = search.floors.copy(), search.ceilings.copy()
            floors[row], ceilings[row] = (limit, np.inf) if sign > 0 else (-np.inf, limit)
            nearest = replace(search, costs=sign * uses, floors=floors, ceilings=ceilings).run()
            found += [sign * nearest.fun * programme.scales[row]] if nearest.status == OPTIMAL else []
    if not found:
        return ""
    figure = min(found, key=lambda figure: abs(figure - programme.limits[row]))
    return _("“{name}” at {limit}").format(name=programme.constraints[row], limit=format_number(figure, digits=7))


def _growing(programme: Programme, search: Search) -> list[str]:
    """The amounts that move along a direction in which the aim improves and no limit is ever met."""

    def kept(bounds: np.ndarray, otherwise: float) -> np.ndarray:
        return np.where(np.isfinite(bounds), 0, otherwise)

    rows = kept(search.floors, -np.inf), kept(search.ceilings, np.inf)
    bounds = kept(search.lower, -1), kept(search.upper, 1)
    ray = Search(search.costs, search.matrix, *rows, *bounds, search.relaxed.is_whole, search.deadline).run()
    if ray.status != OPTIMAL or ray.fun >= 0:
        return []
    return [programme.variables[at] for at in np.flatnonzero(np.abs(ray.x) > 1e-9)]
