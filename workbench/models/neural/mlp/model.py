"""A trained network as a model, with the way that columns become its inputs and outputs."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from workbench.core.model import Input, Model
from workbench.core.ordering import label_order
from workbench.core.table import Column, Table
from workbench.models.encoding import Encoding, NumberCode
from workbench.models.evaluation import class_answers
from workbench.models.neural.activations import Curve
from workbench.models.neural.mlp.layers import Layers

Scale = Literal["standard", "range", "none"]


class InputCode(Struct, frozen=True):
    """A network's inputs are the encoding's standard scores × `gain` + `offset`."""

    encoding: Encoding
    gain: np.ndarray
    offset: np.ndarray

    @classmethod
    def fit(cls, table: Table, names: Sequence[str], scale: Scale) -> "InputCode":
        encoding = Encoding.fit(table, names)
        gain, offset = np.ones(len(encoding.terms)), np.zeros(len(encoding.terms))
        for code, span in zip(encoding.codes, encoding.spans, strict=True):
            if isinstance(code, NumberCode) and scale != "standard":
                low, width = (code.low, code.high - code.low or 1) if scale == "range" else (0, 1)
                gain[span], offset[span] = code.scale / width, (code.mean - low) / width
        return cls(encoding, gain, offset)

    @property
    def units(self) -> tuple[np.ndarray, np.ndarray]:
        """What to multiply the inputs by, and then add, to have them in their columns' own units."""
        scale, mean = np.ones(len(self.gain)), np.zeros(len(self.gain))
        for code, span in zip(self.encoding.codes, self.encoding.spans, strict=True):
            if isinstance(code, NumberCode):
                scale[span], mean[span] = code.scale, code.mean
        return scale / self.gain, mean - self.offset * scale / self.gain

    def encode(self, table: Table) -> np.ndarray:
        return self.from_scores(self.encoding.encode(table))

    def from_scores(self, scores: np.ndarray) -> np.ndarray:
        return scores * self.gain + self.offset if self.offset.any() or (self.gain != 1).any() else scores


class TargetCode(Struct, frozen=True):
    """A number is output × `scale` + `offset`, and so is a class's share. Two classes need only the second's neuron."""

    name: str
    classes: tuple[str, ...]
    scale: float
    offset: float

    @classmethod
    def fit(cls, column: Column, output: Curve, scale: Scale) -> "TargetCode":
        is_bounded = math.isfinite(output.high)
        low, width = (output.low, output.high - output.low) if is_bounded else (0.0, 1.0)
        if column.has_labels:
            classes = tuple(column.labels[at] for at in label_order(column))
            return cls(column.name, classes, 1 / width, -low / width)
        if scale == "none":
            return cls(column.name, (), 1.0, 0.0)
        code = NumberCode.fit(column, True)
        if scale == "standard" and math.isinf(output.low):
            return cls(column.name, (), code.scale, code.mean)
        stretch = (code.high - code.low or 1) / width
        return cls(column.name, (), stretch, code.low - low * stretch)

    @property
    def neurons(self) -> tuple[str, ...]:
        return self.classes[len(self.classes) == 2 :] or (self.name,)

    def encode(self, column: Column) -> np.ndarray:
        wanted = column.values[:, None]
        if self.classes:
            wanted = wanted == np.array([column.labels.index(name) for name in self.neurons])
        return np.asarray((wanted - self.offset) / self.scale)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        """Rows × one number, or rows × each class's share."""
        values = outputs * self.scale + self.offset
        if not self.classes:
            return np.asarray(values)
        shares = np.clip(np.hstack([1 - values, values]) if len(self.classes) == 2 else values, 1e-300, 1)
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))


class PerceptronModel(Model, Struct, frozen=True, tag="mlp"):
    code: InputCode
    target: TargetCode
    layers: Layers
    weights: np.ndarray

    @property
    def is_sound(self) -> bool:
        sizes, fed = self.layers.sizes, self.code.encode(self._table({})).shape[1]
        return len(sizes) > 1 and min(sizes) > 0 and sizes[0] == fed and self.weights.shape == (self.layers.count,)

    @property
    def inputs(self) -> tuple[Input, ...]:
        return self.code.encoding.inputs

    def answer(self, table: Table) -> Table:
        answers = self.target.decode(self.layers.outputs(self.weights, self.code.encode(table)))
        notes = self.code.encoding.notes(table)
        if not self.target.classes:
            return Table({self.target.name: answers[:, 0]}, notes)
        return class_answers(self.target.name, self.target.classes, answers, notes)
