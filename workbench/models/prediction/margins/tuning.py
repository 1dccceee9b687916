"""Chooses a machine's capacity on rows set aside from those that it is given, and then trains it."""

import math
import warnings
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from workbench.core.parallel import each_of
from workbench.core.table import Table
from workbench.models.encoding import Encoding
from workbench.models.evaluation.trials import Trial, plan_trials
from workbench.models.parts import drawn_rows
from workbench.models.prediction.margins.machine import Capacity, Kernel, Machine, MarginModel, train
from workbench.models.prediction.statistics.odds import log_shares

# The exact solver's time grows with the square of the rows or worse.
MOST_WITH_KERNEL, MOST_EXACT_LINEAR = 8000, 2000
MOST_TO_TUNE, MOST_TO_TUNE_PRIMAL, TRIALS, FEW_ROWS = 1500, 10_000, 3, 500
COSTS = {"linear": (0.0001, 0.001, 0.01, 0.1, 1, 10), "radial": (0.1, 1, 10, 100), "polynomial": (0.01, 0.1, 1, 10)}
BENDS, COST_WHILE_BENDING = (0.25, 1, 4, 16), 10
# Without rows to spare, the margin is all but hard, as in a sum by hand.
COST_UNTUNED = 100
NEGLIGIBLE = 0.02
SCALES = np.geomspace(0.01, 30, 60)


class Rung(NamedTuple):
    """One capacity's errors: shares of wrong answers, or root mean squares in standard deviations of the target.

    Errors within `doubt` of each other count as equal. For classes, `loss` is the log loss at the best `scale`.
    """

    capacity: Capacity
    training: float
    validation: float
    doubt: float
    loss: float
    scale: float
    machine: Machine


class Trained(NamedTuple):
    """`rows` are those learned from, `points` their terms, and `support` positions among them.

    The machines of the `ladder` each learned from the `tuning_points`.
    """

    model: MarginModel
    rows: np.ndarray
    points: np.ndarray
    support: np.ndarray
    has_settled: bool
    ladder: list[Rung]
    tuning_points: np.ndarray


class Recipe(Struct, frozen=True):
    """`bend` is gamma times the sum of the terms' variances. What is None is chosen by validation."""

    kernel: Kernel = "radial"
    cost: float | None = None
    bend: float | None = None
    tube: float = 0.1
    seed: int = 0

    def fit(self, table: Table) -> MarginModel:
        return self.train(table, is_charted=False).model

    def train(self, table: Table, is_charted: bool = True) -> Trained:
        """Learns the last column from the others."""
        is_primal = self.kernel == "linear" and len(table) > MOST_EXACT_LINEAR
        rows = self._sample(table, len(table) if is_primal else MOST_WITH_KERNEL)
        encoding = Encoding.fit(table, table.names[:-1])
        table = table.take(rows) if len(rows) < len(table) else table
        target = table.columns[-1]
        points, answers, centre, scale = encoding.points(table), target.values, 0.0, 1.0
        if not target.has_labels:
            centre, scale = float(answers.mean()), float(answers.std()) or 1.0
            answers = (answers - centre) / scale
        tuning = self._sample(table, MOST_TO_TUNE_PRIMAL if is_primal else MOST_TO_TUNE)
        sample, variance = table.take(tuning), float(points[tuning].var(axis=0).sum()) or 1.0
        plan = plan_trials(sample, None, self.seed, True, sample.columns[-1])
        trials = [(tuning[learned], tuning[tested]) for learned, tested in plan.trials[:TRIALS]]

        def capacity(cost: float, bend: float) -> Capacity:
            return Capacity(self.kernel, float(cost), bend / variance, self.tube, is_primal)

        @cache
        def tried(capacity: Capacity) -> Rung:
            return _rung(points, answers, len(target.labels), trials, capacity, is_charted)

        chosen, ladder = capacity(self.cost or COST_UNTUNED, self.bend or 1), []
        if trials:
            bends = BENDS if self.kernel == "radial" and self.bend is None else (self.bend or 1,)
            bend = (
                bends[_best([tried(capacity(self.cost or COST_WHILE_BENDING, b)) for b in bends])]
                if bends[1:]
                else bends[0]
            )
            costs = {*(COSTS[self.kernel] if is_charted or self.cost is None else ()), *filter(None, [self.cost])}
            ladder = [tried(capacity(cost, bend)) for cost in sorted(costs)]
            rung = tried(capacity(self.cost, bend)) if self.cost else ladder[_best(ladder)]
            chosen, scale = rung.capacity, scale * rung.scale
        machine, support, has_settled = train(points, answers, chosen)
        model = MarginModel(target.name, target.labels, encoding, machine, scale, centre)
        return Trained(model, rows, points, support, has_settled, ladder, points[trials[0][0]] if trials else points)

    def _sample(self, table: Table, most: int) -> np.ndarray:
        if len(table) <= most:
            return np.arange(len(table))
        target = table.columns[-1]
        return np.flatnonzero(drawn_rows(len(table), most, target if target.has_labels else None, self.seed))


def _rung(
    points: np.ndarray, answers: np.ndarray, classes: int, trials: Sequence[Trial], capacity: Capacity, is_charted: bool
) -> Rung:
    parts = [(points[learned], answers[learned]) for learned, _tested in trials]
    # The threads share one list of filters, which each changes and restores. This restores it last.
    with warnings.catch_warnings(action="ignore"):
        machines = each_of(len(parts), lambda at: train(*parts[at], capacity)[0], len(parts[0][1]) > FEW_ROWS)

    def outputs(machine: Machine, rows: np.ndarray) -> np.ndarray:
        return machine.scores(points[rows], classes) if classes else machine.values(points[rows]).T

    def error(found: np.ndarray, rows: np.ndarray) -> float:
        return float(
            np.mean(found.argmax(axis=0) != answers[rows]) if classes else np.mean((found - answers[rows]) ** 2) ** 0.5
        )

    tested = np.concatenate([rows for _learned, rows in trials])
    found = np.hstack([outputs(machine, rows) for machine, (_learned, rows) in zip(machines, trials, strict=True)])
    training = error(outputs(machines[0], trials[0][0]), trials[0][0]) if is_charted else math.nan
    validation = error(found, tested)
    if not classes:
        return Rung(capacity, training, validation, NEGLIGIBLE * validation, 0, 1, machines[0])
    # As in Platt's scaling, the answers are softened a little, so that a faultless few rows do not make it certain.
    softness = 1 / (len(tested) + 2)
    wanted = (1 - softness) * (answers[tested] == np.arange(classes)[:, None]) + softness / classes
    losses = [-float(np.sum(wanted * log_shares(scale * found))) / len(tested) for scale in SCALES]
    doubt = math.sqrt(validation * (1 - validation) / len(tested))
    return Rung(capacity, training, validation, doubt, min(losses), float(SCALES[np.argmin(losses)]), machines[0])


def _best(rungs: Sequence[Rung]) -> int:
    """Among those about as good as the best, the one with the least loss, and then with the least capacity."""
    enough = min(rung.validation + rung.doubt for rung in rungs)
    return int(np.argmin([rung.loss if rung.validation <= enough else np.inf for rung in rungs]))
