"""How a radial-basis network is built: k-means places the units, and least squares weighs them, one more at a time."""

import math
import sys
from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from workbench.core.progress import report_progress
from workbench.core.stepping import Edit
from workbench.core.table import Table
from workbench.models.discovery.groups.lloyd import Grouping, Lloyd, squared_distances, starting_centres
from workbench.models.encoding import EncodedModel, Encoding
from workbench.models.neural.family.outputs import Outputs, with_bias
from workbench.models.neural.family.passes import ROWS_AT_A_TIME

MOST_AUTOMATIC_UNITS, MOST_MOVES = 50, 10
# Wide units answer almost alike, and without this their weights would grow huge and cancel.
RIDGE = 1e-6


class RadialModel(EncodedModel, Struct, frozen=True, tag="radial"):
    """`weights` has a row for each output neuron, with its bias last."""

    encoding: Encoding
    neurons: Outputs
    centres: np.ndarray
    widths: np.ndarray
    weights: np.ndarray

    def sums(self, points: np.ndarray) -> np.ndarray:
        parts = (hidden @ self.weights.T for _rows, hidden in _hidden(points, self.centres, self.widths))
        return np.concatenate([np.empty((0, len(self.weights))), *parts])

    def answer(self, table: Table) -> Table:
        return self.neurons.answers(self.sums(self.encoding.points(table)), self.encoding.notes(table))


class Building(Struct, frozen=True):
    """Once the centres rest there are `widths`, and the `products` of the units with each other and the targets.

    From then on `errors` has the mean squared error with no unit in use, with one, and so on.
    """

    grouping: Grouping
    widths: np.ndarray
    weights: np.ndarray
    products: np.ndarray
    errors: tuple[float, ...] = ()
    step: int = 0

    @property
    def finished(self) -> bool:
        return len(self.errors) > len(self.grouping.centres)


class Radial:
    """Learns the table's last column from the others."""

    def __init__(self, table: Table, units: int | None, width: float, seed: int) -> None:
        self.encoding, self.outputs = Encoding.fit(table, table.names[:-1]), Outputs.of(table.columns[-1])
        self.points, self.width = self.encoding.points(table), width
        wanted = self.outputs.wanted(table.columns[-1])
        self.mean = wanted.mean(axis=0)
        self.wanted = wanted - self.mean
        units = units or min(max(4, round(math.sqrt(len(table)))), MOST_AUTOMATIC_UNITS)
        self.lloyd = Lloyd(self.points, starting_centres(self.points, units, np.random.default_rng(seed)))

    def start(self) -> Building:
        return Building(self.lloyd.start(), *np.zeros((3, 0)))

    def advance(self, state: Building, steps: int = sys.maxsize) -> Building:
        stop = state.step + steps
        while state.step < stop and not state.finished:
            report_progress()
            state = replace(self._next(state), step=state.step + 1)
        return state

    def edit(self, state: Building, edit: Edit) -> Building:
        return state

    def model(self, state: Building) -> RadialModel:
        return RadialModel(self.encoding, self.outputs, state.grouping.centres, state.widths, state.weights)

    def _next(self, state: Building) -> Building:
        if state.errors:
            return self._weigh(state)
        if state.step < MOST_MOVES and not (grouping := self.lloyd.advance(state.grouping, 2)).settled:
            return replace(state, grouping=grouping)
        centres = state.grouping.centres
        nearest = np.sqrt(np.sort(squared_distances(centres, centres))[:, 1:3])
        widths = self.width * (np.maximum(nearest.mean(axis=1), 1e-9) if nearest.size else np.ones(1))
        parts = (hidden.T @ np.c_[hidden, self.wanted[rows]] for rows, hidden in _hidden(self.points, centres, widths))
        return self._weigh(replace(state, widths=widths, products=np.sum(list(parts), axis=0) / len(self.points)))

    def _weigh(self, state: Building) -> Building:
        """Least squares on the bias and the first units. Those not yet in use keep a weight of 0."""
        count = len(state.widths)
        used = np.r_[: len(state.errors), count]
        gram, moments = state.products[np.ix_(used, used)], state.products[used, count + 1 :]
        solved = np.linalg.solve(gram + RIDGE * np.diag(used < count), moments)
        weights = np.zeros((len(self.mean), count + 1))
        weights[:, used] = solved.T
        weights[:, -1] += self.mean
        error = np.mean(self.wanted**2) + np.sum(solved * (gram @ solved - 2 * moments)) / len(self.mean)
        return replace(state, weights=weights, errors=(*state.errors, max(float(error), 0.0)))


def fit_radial(table: Table, units: int | None, width: float, seed: int) -> RadialModel:
    network = Radial(table, units, width, seed)
    return network.model(network.advance(network.start()))


def _hidden(points: np.ndarray, centres: np.ndarray, widths: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """The units' answers and the bias's 1, for some rows at a time."""
    for first in range(0, len(points), ROWS_AT_A_TIME):
        report_progress()
        rows = slice(first, first + ROWS_AT_A_TIME)
        distances = squared_distances(np.ascontiguousarray(points[rows]), centres.copy())
        yield rows, with_bias(np.exp(distances.T / (-2 * widths**2)))
