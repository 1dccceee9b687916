"""The moves of the local search. They only propose cases: the model itself judges each."""

import warnings
from functools import lru_cache

import numpy as np

from workbench.models.decision.planning.solving import silenced
from workbench.models.evolution.genetic.constraints import NEAR_ENOUGH, Comparison
from workbench.models.evolution.genetic.engine import Member, ranking
from workbench.models.evolution.genetic.problem import Problem

SWEPT, MOST_NEIGHBOURS, MOST_ITERATIONS, MOST_NODES, MOST_COMBINED, NUDGE = 33, 4000, 150, 500, 1000, 1e-7


def single_moves(problem: Problem, centre: np.ndarray) -> np.ndarray:
    """One gene at a time, across its range, and for many levels also by 1, 2, 4… to either side."""
    tried, even = [], np.linspace(0, 1, SWEPT)
    for size, now in zip(problem.genes.sizes.tolist(), centre, strict=True):
        places = even
        if size:
            steps = 2 ** np.arange(size.bit_length())
            places = np.unique(np.concatenate([even * (size - 1), now + steps, now - steps]).round().clip(0, size - 1))
        tried.append(places[places != now])
    cases = np.tile(centre, (sum(map(len, tried)), 1))
    cases[np.arange(len(cases)), np.repeat(np.arange(len(centre)), list(map(len, tried)))] = np.concatenate(tried)
    return cases


def joint_moves(centre: Member, single: np.ndarray, scores: np.ndarray, violations: np.ndarray) -> np.ndarray:
    """The best of the `single` moves, then that with the best of another gene, and so on while each helps alone."""
    order = ranking(scores, violations)
    helps = np.where(violations == centre.violation, scores > centre.score, violations < centre.violation)
    order = order[: max(1, int(helps.sum()))]
    genes = (single[order] != centre.positions).argmax(axis=1)
    firsts = np.sort(np.unique(genes, return_index=True)[1])
    cases = np.tile(centre.positions, (len(firsts), 1))
    cases[:, genes[firsts]] = np.where(
        np.tri(len(firsts)), single[order[firsts], genes[firsts]], cases[:, genes[firsts]]
    )
    return cases


def neighbours(problem: Problem, centre: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Two to four genes with levels, moved a step each: as when one project makes way for two."""
    (sizes, ordered), stepping = problem.genes, np.flatnonzero(problem.genes.sizes)
    cases = np.tile(centre, (min(MOST_NEIGHBOURS, 20 * len(stepping) ** 3), 1))
    for share_left_out in (0, 0, 0.3, 0.7):
        rows = np.arange(int(share_left_out * len(cases)), len(cases))
        at = random.choice(stepping, len(rows))
        is_round = ~ordered[at] | (sizes[at] == 2)
        moved = centre[at] + np.where(is_round, random.integers(1, sizes[at]), random.choice([-1, 1], len(at)))
        cases[rows, at] = np.where(is_round, moved % sizes[at], np.clip(moved, 0, sizes[at] - 1))
    return cases


def combined_moves(problem: Problem, centre: Member, single: np.ndarray) -> np.ndarray:
    """The best set of `single` moves of genes with levels, if their effects simply add up, as in a budget."""
    from scipy.optimize import LinearConstraint, milp

    rows = _costs_and_rooms(problem, np.r_[centre.positions[None], single])
    effects, rooms, is_moved = rows[:, 1:] - rows[:, :1], rows[1:, 0], single != centre.positions
    is_usable = np.isfinite(effects).all(axis=0) & is_moved[:, problem.genes.sizes > 0].any(axis=1)
    if not len(rooms) or not 0 < is_usable.sum() <= MOST_COMBINED:
        return np.empty((0, len(centre.positions)))
    effects, is_moved, single = effects[:, is_usable], is_moved[is_usable], single[is_usable]
    limits = [
        LinearConstraint(effects[1:], -rooms, np.where(_equalities(problem), -rooms, np.inf)),
        LinearConstraint(is_moved.T.astype(float), 0, 1),
    ]
    options = {"node_limit": MOST_NODES, "mip_rel_gap": 0}
    with silenced():
        taken = milp(effects[0], integrality=1, bounds=(0, 1), constraints=limits, options=options).x
    if taken is None:
        return np.empty((0, len(centre.positions)))
    return np.asarray([centre.positions + (single - centre.positions)[taken > 0.5].sum(axis=0)], float)


def slid(problem: Problem, start: Member, precision: float) -> Member:
    """Sequential quadratic programming over the genes without levels. It can run along a constraint."""
    from scipy.optimize import minimize

    free = np.flatnonzero(problem.genes.sizes == 0)
    visited, is_equality = [start.positions], _equalities(problem)
    nudges = NUDGE * np.vstack([np.zeros(len(free)), np.eye(len(free)), -np.eye(len(free))])
    up, down, margins = slice(1, 1 + len(free)), slice(1 + len(free), None), NEAR_ENOUGH / 100 * ~is_equality[:, None]

    @lru_cache(maxsize=1)
    def measured(point: bytes) -> tuple[np.ndarray, np.ndarray]:
        """The cost and the room in each constraint, and their slopes, from one call of the model."""
        cases = np.repeat(start.positions[None], len(nudges), axis=0)
        moved = cases[:, free] = (_finite(np.frombuffer(point), 0) + nudges).clip(0, 1)
        visited.append(cases[0].copy())
        rows = _costs_and_rooms(problem, cases)
        rows[1:] -= margins
        slopes = (rows[:, up] - rows[:, down]) / (moved[up] - moved[down]).diagonal()
        return _finite(rows[:, 0], 1e6), np.ascontiguousarray(_finite(slopes, 0))

    def limit(kind: str, rows: list[int]) -> dict[str, object]:
        return {
            "type": kind,
            "fun": lambda x: measured(x.tobytes())[0][rows],
            "jac": lambda x: measured(x.tobytes())[1][rows],
        }

    with warnings.catch_warnings(action="ignore"):
        # One that only the other genes can move would stall the search.
        moving = np.flatnonzero(measured(start.positions[free].tobytes())[1][1:].any(axis=1)).tolist()
        kinds = {kind: [1 + at for at in moving if is_equality[at] == (kind == "eq")] for kind in ("eq", "ineq")}
        minimize(
            lambda x: measured(x.tobytes())[0][0],
            start.positions[free],
            jac=lambda x: measured(x.tobytes())[1][0],
            method="SLSQP",
            bounds=[(0, 1)] * len(free),
            constraints=[limit(kind, rows) for kind, rows in kinds.items() if rows],
            options={"maxiter": MOST_ITERATIONS, "ftol": precision},
        )
    return problem.best_of(np.array(visited))


def _finite(values: np.ndarray, stand_in: float) -> np.ndarray:
    return np.where(np.isfinite(values), values, stand_in)


def _smooth(problem: Problem) -> list[tuple[Comparison, float]]:
    """The constraints that are one comparison with a degree, and their scales."""
    pairs = zip(problem.constraints, problem.scales, strict=True)
    return [(each.ways[0], own[0]) for each, own in pairs if len(each.ways) == 1 and each.ways[0].sign != "≠"]


def _equalities(problem: Problem) -> np.ndarray:
    return np.array([way.sign == "=" for way, _scale in _smooth(problem)], bool)


def _costs_and_rooms(problem: Problem, cases: np.ndarray) -> np.ndarray:
    """A row of what is to be made least, and a row for the room that is left in each smooth constraint."""
    figures, smooth = problem.figures(cases), _smooth(problem)
    rows = np.empty((1 + len(smooth), len(cases)))
    with np.errstate(all="ignore"):
        rows[0] = -problem.sign * figures[problem.output.name] / problem.spread
        for row, (way, scale) in zip(rows[1:], smooth, strict=True):
            row[:] = -way.excess(figures) / scale
    return np.where(np.isfinite(rows), rows, np.nan)
