"""A trained support vector machine as plain arrays, and how scikit-learn's solvers make one."""

import warnings
from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from workbench.core.progress import report_progress
from workbench.core.table import Table
from workbench.models.encoding import EncodedModel, Encoding
from workbench.models.evaluation import class_answers
from workbench.models.prediction.statistics.odds import log_shares

Kernel = Literal["radial", "linear", "polynomial"]
DEGREE, CELLS_A_BLOCK, MOST_ITERATIONS = 3, 100_000, 1_000_000


class Capacity(Struct, frozen=True):
    """A `primal` machine is linear, and squares the shortfalls from the margin, which is quick for many rows."""

    kernel: Kernel
    cost: float
    gamma: float
    tube: float
    primal: bool = False

    def likenesses(self, points: np.ndarray, vectors: np.ndarray) -> Iterator[np.ndarray]:
        """The curved kernel of a few of the points at a time with every vector."""
        if self.kernel == "radial":
            # −|p − v|² = 2 p·v − |p|² − |v|², which two more columns turn into one product.
            points = np.column_stack([2 * points, -(points**2).sum(axis=1), -np.ones(len(points))])
            vectors = np.column_stack([vectors, np.ones(len(vectors)), (vectors**2).sum(axis=1)])
        scaled, size = self.gamma * vectors.T, max(16, CELLS_A_BLOCK // max(len(vectors), 1))
        for start in range(0, max(len(points), 1), size):
            report_progress()
            block = points[start : start + size] @ scaled
            if self.kernel == "radial":
                yield np.exp(block.clip(-600, 0, out=block), out=block)
            else:
                block = block.clip(-1e30, 1e30, out=block) + 1
                yield reduce(np.multiply, [block] * DEGREE)


class Machine(Struct, frozen=True):
    """A border's value is its offset + its column of `weights` · kernel(row, `vectors`), or if linear, · row.

    A border's row of `sides` has the class that it is positive for, and the one that it is negative for or −1 for all.
    """

    capacity: Capacity
    vectors: np.ndarray
    weights: np.ndarray
    offsets: np.ndarray
    sides: np.ndarray

    def values(self, points: np.ndarray) -> np.ndarray:
        """Rows × borders. The margin lies between −1 and 1."""
        if self.capacity.kernel == "linear":
            return np.asarray(points @ self.weights + self.offsets)
        blocks = self.capacity.likenesses(points, self.vectors)
        return np.asarray(np.vstack([block @ self.weights for block in blocks]) + self.offsets)

    def scores(self, points: np.ndarray, classes: int) -> np.ndarray:
        """Classes × rows: how far each row is on that class's side of the border that favours it least."""
        scores = np.full((classes + 1, len(points)), np.inf)
        for (winner, loser), values in zip(self.sides, self.values(points).T, strict=True):
            scores[winner], scores[loser] = np.minimum(scores[winner], values), np.minimum(scores[loser], -values)
        # A class that it never saw ranks below all others.
        return np.where(scores == np.inf, scores.min(axis=0) - 2, scores)[:-1]


class MarginModel(EncodedModel, Struct, frozen=True, tag="margin"):
    """A number is `centre` + `scale` × the machine's value. For classes, `scale` turns scores into log odds."""

    target: str
    classes: tuple[str, ...]
    encoding: Encoding
    machine: Machine
    scale: float
    centre: float = 0.0

    def numbers(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(self.centre + self.scale * self.machine.values(points))

    def answer(self, table: Table) -> Table:
        points, notes = self.encoding.encode(table), self.encoding.notes(table)
        if not self.classes:
            return Table({self.target: self.numbers(points)[:, 0]}, notes)
        chances = np.exp(log_shares(self.scale * self.machine.scores(points, len(self.classes))))
        return class_answers(self.target, self.classes, chances.T, notes)


def train(points: np.ndarray, answers: np.ndarray, capacity: Capacity) -> tuple[Machine, np.ndarray, bool]:
    """The machine, the positions of its support vectors, and whether it settled. Whole `answers` are classes."""
    from sklearn.exceptions import ConvergenceWarning

    report_progress()
    is_classes, nothing = answers.dtype.kind == "i", np.zeros((0, points.shape[1]))
    if is_classes and np.ptp(answers) == 0:
        weights = np.zeros((points.shape[1] * (capacity.kernel == "linear"), 1))
        return Machine(capacity, nothing, weights, np.ones(1), np.array([[answers[0], -1]])), np.zeros(0, int), True
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        solver = _solver(capacity, is_classes).fit(points, answers)
    sides = _sides(solver.classes_, capacity.primal) if is_classes else np.zeros((0, 2), int)
    offsets, has_settled = np.ravel(solver.intercept_), bool(np.max(solver.n_iter_) < solver.max_iter)
    if capacity.kernel != "linear":
        weights = _pair_weights(solver) if len(sides) > 1 else solver.dual_coef_.T
        return Machine(capacity, solver.support_vectors_, weights, offsets, sides), solver.support_, has_settled
    machine = Machine(capacity, nothing, np.atleast_2d(solver.coef_).T, offsets, sides)
    return machine, _within_margin(machine, points, answers) if capacity.primal else solver.support_, has_settled


def _solver(capacity: Capacity, is_classes: bool) -> Any:
    from sklearn import svm

    if capacity.primal:
        primal = {"C": capacity.cost, "dual": False, "intercept_scaling": 10}
        if is_classes:
            return svm.LinearSVC(**primal)
        return svm.LinearSVR(epsilon=capacity.tube, loss="squared_epsilon_insensitive", **primal)
    kernel = {"radial": "rbf", "linear": "linear", "polynomial": "poly"}[capacity.kernel]
    dual = {"C": capacity.cost, "kernel": kernel, "gamma": capacity.gamma, "degree": DEGREE, "coef0": 1}
    if is_classes:
        return svm.SVC(max_iter=MOST_ITERATIONS, **dual)
    return svm.SVR(epsilon=capacity.tube, max_iter=MOST_ITERATIONS, **dual)


def _sides(classes: np.ndarray, is_primal: bool) -> np.ndarray:
    if len(classes) == 2:
        return classes[None, ::-1].copy()
    return np.array([(each, -1) for each in classes] if is_primal else list(combinations(classes, 2)))


def _pair_weights(solver: Any) -> np.ndarray:
    """libsvm packs each vector's weights against the other classes, in their order, into one column."""
    owners = np.repeat(np.arange(len(solver.classes_)), solver.n_support_)
    packed, pairs = solver.dual_coef_, combinations(range(len(solver.classes_)), 2)
    return np.column_stack(
        [packed[other - 1] * (owners == one) + packed[one] * (owners == other) for one, other in pairs]
    )


def _within_margin(machine: Machine, points: np.ndarray, answers: np.ndarray) -> np.ndarray:
    values = machine.values(points)
    if not len(machine.sides):
        return np.flatnonzero(np.abs(values[:, 0] - answers) >= machine.capacity.tube)
    return np.flatnonzero((np.where(answers[:, None] == machine.sides[:, 0], values, -values) <= 1).any(axis=1))
