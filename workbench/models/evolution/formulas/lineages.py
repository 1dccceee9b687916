"""Lineages of formulas that evolve apart and compete, a generation at a time."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from workbench.core.parallel import CORES
from workbench.core.progress import report_progress
from workbench.core.stepping import Edit
from workbench.models.evolution.formulas._search_kernels import breed
from workbench.models.evolution.formulas.fitting import Sample
from workbench.models.evolution.formulas.program import LARGEST_SIZE, average_program
from workbench.models.evolution.formulas.scouting import scouted

LINEAGES, CHILDREN = 6, 300
# Broods take so many generations to reach their full size, since the first gains come quickly and are worth watching.
GROWING = 6
# A few rows are enough to tell most formulas apart. More are brought in as the search slows down.
STAGES = (100, 400, 1600)
# A lineage that trails is replaced after so many generations without a gain in cost.
IDLE, GAIN = 3, 2.0
# Past this share of the variance, so little is left to find that the search only looks for a shorter way to say it.
NEARLY_EXACT = 1e-9


class Generation(Struct, frozen=True):
    """`programs` and `errors` are by lineage and size. The last lineage does not breed: it keeps the best of them all.

    `history` has the error of each lineage's pick at each step, as a share of the variance. `gained` has the step at
    which each last improved, and `replaced` those that have just started again.
    """

    programs: np.ndarray
    errors: np.ndarray
    history: np.ndarray
    gained: np.ndarray
    replaced: tuple[int, ...] = ()
    stage: int = 0
    tried: int = 0
    step: int = 0
    finished: bool = False


class Lineages:
    """The rows must be in random order."""

    def __init__(self, columns: np.ndarray, actual: np.ndarray, generations: int, seed: int) -> None:
        counts = sorted({len(actual) if len(actual) < 1.5 * count else count for count in STAGES})
        self.samples = [Sample(columns[:, :count], actual[:count]) for count in counts]
        self.generations, self.seed = generations, seed

    def start(self) -> Generation:
        sample = self.samples[0]
        program, error, _residuals = sample.fitted(average_program())
        errors = np.full((LINEAGES + 1, min(LARGEST_SIZE, 2 * len(sample) - 4) + 1), math.inf)
        errors[:, 0] = error
        programs = np.tile(program, (*errors.shape, 1, 1))
        _send_scouts(sample, programs[0], errors[0])
        return Generation(programs, errors, np.ones((1, LINEAGES)), np.zeros(LINEAGES + 1, int))

    def advance(self, state: Generation, steps: int) -> Generation:
        stop = state.step + steps
        with ThreadPoolExecutor(min(CORES, LINEAGES)) as pool:
            while state.step < stop and not state.finished:
                report_progress(state.step / self.generations)
                state = self._moved_on(self._bred(self._culled(state), pool))
        return state

    def edit(self, state: Generation, edit: Edit) -> Generation:
        return state

    def costs(self, state: Generation) -> np.ndarray:
        return self.samples[state.stage].costs(state.errors)

    def _culled(self, state: Generation) -> Generation:
        """Idle lineages that trail start again: from nothing, or in turn from the small formulas of the best."""
        trailing = np.argsort(self.costs(state)[:-1].min(axis=1), kind="stable")[LINEAGES // 3 :]
        replaced = [int(each) for each in trailing if state.step - state.gained[each] >= IDLE]
        programs, errors, gained = state.programs.copy(), state.errors.copy(), state.gained.copy()
        for each in replaced:
            programs[each], errors[each], gained[each] = programs[-1], errors[-1], state.step
            errors[each, 1 if (state.step + each) % 3 else 10 :] = math.inf
        return replace(state, programs=programs, errors=errors, gained=gained, replaced=tuple(replaced))

    def _bred(self, state: Generation, pool: ThreadPoolExecutor) -> Generation:
        sample, step = self.samples[state.stage], state.step + 1
        programs, errors = state.programs.copy(), state.errors.copy()
        seeds = np.random.SeedSequence([self.seed, step]).generate_state(LINEAGES).tolist()
        # Many rows make a child costly, and very few could not tell so many apart.
        share = min(1, max(len(sample) / STAGES[0], 1 / 3), 2 * STAGES[0] / len(sample))
        children = math.ceil(CHILDREN * share * min(1, step / GROWING) ** 2)

        def bred(at: int) -> None:
            breed(programs[at], errors[at], sample.columns, sample.actual, children, seeds[at])

        list(pool.map(bred, range(LINEAGES)))
        best = errors.argmin(axis=0), np.arange(errors.shape[1])
        programs[-1], errors[-1] = programs[best], errors[best]
        costs = sample.costs(errors)
        gained = np.where(costs.min(axis=1) < self.costs(state).min(axis=1) - GAIN, step, state.gained)
        history = np.vstack([state.history, errors[np.arange(LINEAGES), costs[:-1].argmin(axis=1)] / sample.total])
        tried = state.tried + children * LINEAGES
        return replace(state, programs=programs, errors=errors, history=history, gained=gained, tried=tried, step=step)

    def _moved_on(self, state: Generation) -> Generation:
        """To more rows, or to the end, once the best formula stands still or the stage has had its share of time."""
        is_exact = state.errors[-1].min() < NEARLY_EXACT * self.samples[state.stage].total
        patience = IDLE if is_exact else max(IDLE, self.generations // 3 // (state.stage + 1))
        later = len(self.samples) - 1 - state.stage
        if state.step - state.gained[-1] < patience and state.step < self.generations * (1 - later / 5):
            return state
        if not later or state.step >= self.generations:
            return replace(state, finished=True)
        fitted = map(self.samples[state.stage + 1].refitted, state.programs, state.errors)
        programs, errors = map(np.array, zip(*fitted, strict=True))
        if not is_exact:
            _send_scouts(self.samples[state.stage + 1], programs[0], errors[0])
        gained = np.full(LINEAGES + 1, state.step - is_exact * IDLE)
        return replace(state, programs=programs, errors=errors, gained=gained, stage=state.stage + 1)


def _send_scouts(sample: Sample, programs: np.ndarray, errors: np.ndarray) -> None:
    """Those that do better take their places in this lineage."""
    for size, scout in scouted(sample, len(errors) - 1):
        program, error, _residuals = sample.fitted(scout)
        if error < errors[size]:
            programs[size], errors[size] = program, error
