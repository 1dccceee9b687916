"""One layer of neurons that learns row by row, under the perceptron, delta, Hebbian or reinforcement rule."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from workbench.core.errors import Refusal
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.encoding import CategoryCode, EncodedModel, Encoding, NumberCode
from workbench.models.neural.family.outputs import Outputs, with_bias
from workbench.models.neural.family.passes import Learning, Passes, row_order
from workbench.models.neural.family.rules import DELTA, HEBBIAN, PERCEPTRON, REINFORCEMENT

# A delta rule whose weights pass this many times the size of the targets is running away.
RUNAWAY = 1e6


class Recipe(NamedTuple):
    """Without a `rate`, one is chosen at which the delta rule is stable. `starts` are for every neuron."""

    rule: int
    rate: float | None
    passes: int
    seed: int
    starts: Sequence[float] = ()
    bound: float = math.inf


class LayerModel(EncodedModel, Struct, frozen=True, tag="layer"):
    """The neurons are fed the encoded terms × `gain` + `shift`, and then a 1 for the bias."""

    encoding: Encoding
    gain: np.ndarray
    shift: np.ndarray
    neurons: Outputs
    weights: np.ndarray

    @property
    def is_scaled(self) -> bool:
        spans = zip(self.encoding.codes, self.encoding.spans, strict=True)
        numbers = ((code, span.start) for code, span in spans if isinstance(code, NumberCode))
        return any((self.gain[at], self.shift[at]) != (code.scale, code.mean) for code, at in numbers)

    def fed(self, points: np.ndarray) -> np.ndarray:
        return with_bias(points * self.gain + self.shift)

    def answer(self, table: Table) -> Table:
        sums = np.empty((len(table), len(self.weights)))
        for rows, points in self.encoding.blocks(table):
            sums[rows] = self.fed(points) @ self.weights.T
        return self.neurons.answers(sums, self.encoding.notes(table))


class Layer(Passes):
    """Learns the table's last column from the others.

    `inputs`, `wanted` and `target` are in the order of presentation: a pass that jumps about waits for memory.
    """

    def __init__(self, table: Table, recipe: Recipe) -> None:
        self.recipe = recipe
        encoding, self.outputs = Encoding.fit(table, table.names[:-1]), Outputs.of(table.columns[-1])
        starts = _starts(recipe, len(self.outputs.names), len(encoding.terms) + 1)
        super().__init__(row_order(len(table), recipe.seed), recipe.passes, starts)
        self.untrained = LayerModel(encoding, *_feed(encoding, recipe.rule), self.outputs, starts)
        table = table.take(self.order)
        self.target, self.inputs = table.columns[-1], np.empty((len(table), starts.shape[1]))
        for rows, points in encoding.blocks(table):
            self.inputs[rows] = self.untrained.fed(points)
        self.wanted = self.outputs.wanted(self.target)
        self.rate = recipe.rate or _stable_rate(self.inputs)

    def model(self, state: Learning) -> LayerModel:
        return replace(self.untrained, weights=state.weights)

    def present(self, weights: np.ndarray, turns: slice, shown: int) -> tuple[np.ndarray, np.ndarray]:
        from workbench.models.neural.family._kernels import correct

        rule, weights, dice = self.recipe.rule, weights.copy(), np.empty((0, 0))
        if rule == REINFORCEMENT:
            dice = np.random.default_rng([self.recipe.seed, shown]).random((turns.stop - turns.start, len(weights)))
        answers = correct(rule, self.inputs[turns], self.wanted[turns], weights, self.rate, self.recipe.bound, dice)
        if rule == DELTA and not np.abs(weights).max() <= self._runaway:
            message = _("The weights grew beyond all bounds. Lower the learning rate, or leave it on automatic.")
            raise Refusal(message, setting="rate")
        return weights, answers

    def measure(self, weights: np.ndarray) -> float:
        return self.outputs.error(self.inputs @ weights.T, self.target)

    def has_settled(self, state: Learning) -> bool:
        if self.recipe.rule == PERCEPTRON and state.history[-1] == 0:
            return True
        return self.recipe.rule != REINFORCEMENT and super().has_settled(state)

    @cached_property
    def _runaway(self) -> float:
        return RUNAWAY * max(1.0, float(np.abs(self.wanted).max()), float(np.abs(self.starts).max()))


def fit_layer(table: Table, recipe: Recipe) -> LayerModel:
    layer = Layer(table, recipe)
    return layer.model(layer.advance(layer.start()))


def _feed(encoding: Encoding, rule: int) -> tuple[np.ndarray, np.ndarray]:
    """Columns that lie within ±1 go in as they are, so that a truth table can be followed by hand.

    Hebb's rule learns nothing from a 0, so it gets every input centred.
    """
    gain, shift = np.ones(len(encoding.terms)), np.zeros(len(encoding.terms))
    for code, span in zip(encoding.codes, encoding.spans, strict=True):
        if isinstance(code, CategoryCode):
            shift[span] = -code.shares * (rule == HEBBIAN)
        elif rule != HEBBIAN and -1 <= code.low <= code.high - 0.5 <= 0.5:
            gain[span], shift[span] = code.scale, code.mean
    return gain, shift


def _starts(recipe: Recipe, neurons: int, width: int) -> np.ndarray:
    if recipe.starts:
        require_weights(recipe.starts, width, _("one for each input, and then the bias"))
        return np.tile(np.clip(np.array(recipe.starts, float), -recipe.bound, recipe.bound), (neurons, 1))
    if recipe.rule == HEBBIAN:
        return np.zeros((neurons, width))
    tenths = np.random.default_rng(recipe.seed).choice([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5], (neurons, width))
    return np.asarray(np.clip(tenths / 10, -recipe.bound, recipe.bound))


def require_weights(weights: Sequence[float], count: int, which: str) -> None:
    if len(weights) != count:
        message = _("Give {count} weights, not {given}: {which}.")
        raise Refusal(message.format(count=count, given=len(weights), which=which), setting="weights")


def _stable_rate(inputs: np.ndarray) -> float:
    """No row's error is overcorrected, and with many rows each counts for little. It is rounded down to one digit."""
    rate = min(0.1, 2 / len(inputs), 1 / float(np.vecdot(inputs, inputs).max()))
    unit = 10.0 ** math.floor(math.log10(rate))
    return math.floor(rate / unit + 1e-9) * unit
