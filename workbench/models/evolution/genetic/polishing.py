"""Evolution finds the right hill sooner than its very top. A local search finishes the climb."""

import math
from collections.abc import Iterator

import numpy as np

from workbench.models.evolution.genetic.engine import Generation, Member
from workbench.models.evolution.genetic.moves import combined_moves, joint_moves, neighbours, single_moves, slid
from workbench.models.evolution.genetic.problem import Problem

MOST_COMBINATIONS, MOST_ROUNDS, TIE = 2**16, 40, 1e-9
# A plainer answer may cost this share of the result.
TIDYING_LOSS = 1e-8
# As shares of the result's usual spread. Hills are compared roughly, and only the highest is climbed to its very top.
ROUGH, FINE = 1e-8, 1e-15


def combinations(problem: Problem) -> int:
    """How many cases there are, if they are few enough to try them all, and else 0."""
    count = math.prod(problem.genes.sizes.tolist())
    return count if count <= MOST_COMBINATIONS else 0


def polished(problem: Problem, end: Generation) -> Member:
    if combinations(problem):
        every = np.indices(problem.genes.sizes.tolist(), float).reshape(len(problem.choices), -1).T
        return _tidied(problem, problem.best_of(every))
    best, seen = end.best, set[bytes]()
    for start in _starts(problem, end):
        if np.isfinite(start.violation) and (top := _climbed(problem, start, seen, ROUGH)).beats(best):
            best = top
    if not problem.genes.sizes.all() and np.isfinite(best.violation):
        best = _climbed(problem, best, set(), FINE)
    return _tidied(problem, best)


def _starts(problem: Problem, end: Generation) -> Iterator[Member]:
    """The best, the case as it stands, and an early leader, which may have stood on another hill."""
    yield end.best
    if not np.isnan(problem.now).any():
        yield problem.best_of(problem.now[None])
    leaders = list({id(member): member for member, _average in end.history}.values())[:-1]
    yield from leaders[len(leaders) // 4 :][:1]


def _climbed(problem: Problem, best: Member, seen: set[bytes], precision: float) -> Member:
    """It stops at a case that an earlier climb has `seen`."""
    random = np.random.default_rng(0)
    for _round in range(MOST_ROUNDS):
        if not problem.genes.sizes.all() and (moved := slid(problem, best, precision)).beats(best):
            best = moved
        if (key := best.positions.round(4).tobytes()) in seen:
            break
        seen.add(key)
        single = single_moves(problem, best.positions)
        cases = joint_moves(best, single, *problem.judge(single))
        if problem.genes.sizes.any():
            cases = np.r_[cases, combined_moves(problem, best, single), neighbours(problem, best.positions, random)]
        if not (moved := problem.best_of(cases)).beats(best, TIE):
            break
        best = moved
    return best


def _tidied(problem: Problem, best: Member) -> Member:
    """Where it costs nothing, a choice stays as it is now, or else takes a round number."""
    least, count = (
        best.score - TIDYING_LOSS * min(abs(best.score), problem.spread) - 1e-15 * problem.spread,
        len(problem.choices),
    )
    plainer = np.tile(best.positions, (10, 1))
    for at, (choice, value) in enumerate(zip(problem.choices, problem.case(best.positions).values(), strict=True)):
        if not choice.size:
            coarsest = -math.floor(math.log10(choice.high - choice.low))
            plainer[1:, at] = [choice.position(round(float(value), coarsest + places)) for places in range(9)]
    plainer[0] = problem.now
    # All at once come first, since an equality lets none move alone.
    for moved in (np.ones(count, bool), *np.eye(count, dtype=bool)):
        cases = np.where(moved & ~np.isnan(plainer), plainer, best.positions)
        scores, violations = problem.judge(cases)
        if (is_as_good := (scores >= least) & (violations <= best.violation)).any():
            at = int(is_as_good.argmax())
            best = Member(cases[at], float(scores[at]), float(violations[at]))
    return best
