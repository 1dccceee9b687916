"""Pictures of a network at one moment: what it answers over a plane, and its error over two weights."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from workbench.core.blocks import Chart
from workbench.core.chart import Axis, Line, Mark, Points
from workbench.core.progress import report_progress
from workbench.core.words import _
from workbench.models.discovery.groups.plane import plane_for
from workbench.models.encoding import NumberCode
from workbench.models.neural.activations import CURVES
from workbench.models.neural.classes import class_colour
from workbench.models.neural.mlp.recipe import Lesson
from workbench.models.showing import padded_limits, sample_note, sample_rows

SIDE, SURFACE_SIDE, SURFACE_ROWS, SURFACE_WORK, MOST_SPOTS = 64, 25, 200, 500_000, 800


class Picture(Struct, frozen=True):
    """A chart over a shaded ground, whose first row is at the bottom and whose outer cells lie on the axes' limits.

    With `colours`, `shades` are how strongly each cell has its series colour. Without, they are places on the ramp.
    If it `is_logarithmic`, the y axis is.
    """

    chart: Chart
    shades: np.ndarray | None = None
    colours: np.ndarray | None = None
    is_logarithmic: bool = False


class Painter:
    """Holds what stays the same through a lesson: the plane, and the rows drawn on it."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson, code, seed = lesson, lesson.code, lesson.rule.seed
        inputs, targets = (np.concatenate(pair) for pair in zip(lesson.rows[:2], lesson.held[:2], strict=True))
        drawn = sample_rows(len(inputs), MOST_SPOTS, seed)
        self._colours = [class_colour(at) for at in range(len(lesson.target.classes))]
        self._note = sample_note(len(drawn), len(inputs))
        self._inputs, self._actual = inputs[drawn], lesson.target.decode(targets[drawn])
        scores = (self._inputs - code.offset) / code.gain
        self._plane = plane = plane_for(scores, code.encoding, seed)
        self.is_flat = len(code.gain) <= 2 and all(isinstance(one, NumberCode) for one in code.encoding.codes)
        self._x, self._y = (np.linspace(*padded_limits(along), SIDE) for along in plane.spots.T)
        grid, centre = np.stack(np.meshgrid(self._x, self._y), axis=2).reshape(-1, 2), scores.mean(axis=0)
        self._grid = code.from_scores(centre + (grid - plane.project(centre)) / plane.scale @ plane.directions)

    def maps(self, weights: np.ndarray, most: int) -> tuple[list[np.ndarray], Picture]:
        """What the first neurons of each layer give over the plane, from −1 to 1, and the network's answer."""
        layers = self.lesson.layers
        values = layers.run(weights, self._grid).values
        curves = ["linear", *[layers.activation] * (len(values) - 2), layers.output]
        maps = [_signed(layer[:most], curve) for layer, curve in zip(values, curves, strict=True)]
        return maps, self._answer(weights, self.lesson.target.decode(values[-1].T))

    def surface(self, weights: np.ndarray, pair: list[int], names: list[str], trail: np.ndarray) -> Picture:
        """`trail` has the two weights through the whole run; the part already travelled ends where they are now."""
        lesson, here, trial = self.lesson, weights[pair], weights.copy()
        ends = np.vstack([trail, here])
        reach = np.maximum(0.75 * np.ptp(ends, axis=0), 1.5)
        x, y = np.linspace(-reach, reach, SURFACE_SIDE).T + (ends.min(axis=0) + ends.max(axis=0))[:, None] / 2
        most = min(max(SURFACE_WORK // lesson.layers.count, 20), SURFACE_ROWS)
        rows = sample_rows(len(lesson.rows.inputs), most, lesson.rule.seed)
        inputs, targets, errors = lesson.rows.inputs[rows], lesson.rows.targets[rows], np.empty((len(y), len(x)))
        for up, across in np.ndindex(errors.shape):
            report_progress()
            trial[pair] = x[across], y[up]
            errors[up, across] = lesson.layers.error(trial, inputs, targets)
        axes = (
            Axis(name, limits=(float(along[0]), float(along[-1]))) for name, along in zip(names, (x, y), strict=True)
        )
        note = _("The error on {count} training rows if only these two weights changed. Purple is low.")
        chart = Chart("surface", _("Error surface"), next(axes), next(axes), (), note.format(count=len(rows)))
        return Picture(chart, np.sqrt((errors - errors.min()) / (np.ptp(errors) or 1)))

    def _answer(self, weights: np.ndarray, answers: np.ndarray) -> Picture:
        target, plane = self.lesson.target, self._plane
        note = "" if self.is_flat else _("A flat slice through the inputs. Rows lie off it, so some will look wrong.")
        note = f"{note} {self._note}".strip()
        if target.classes:
            top = np.sort(answers, axis=1)
            chart = Chart("answer", _("Decision boundary"), plane.x, plane.y, self._spots, note)
            colours = np.array(self._colours)[answers.argmax(axis=1)]
            return Picture(chart, (top[:, -1] - top[:, -2 % top.shape[1]]).reshape(SIDE, -1), colours.reshape(SIDE, -1))
        actual = self._actual[:, 0]
        if self.is_flat and len(self.lesson.code.gain) == 2:
            chart = Chart("answer", _("Fitted surface"), plane.x, plane.y, self._spots, note)
            return Picture(chart, ((answers - actual.min()) / (np.ptp(actual) or 1)).clip(0, 1).reshape(SIDE, -1))
        limits = padded_limits(actual)
        if self.is_flat:
            marks = (Points(plane.spots[:, 0], actual), Line(self._x, answers[:SIDE, 0], 1))
            return Picture(Chart("answer", _("Fitted curve"), plane.x, Axis(target.name, limits=limits), marks, note))
        fitted = target.decode(self.lesson.layers.outputs(weights, self._inputs))[:, 0]
        marks = (Points(actual, fitted), Line(np.array(limits), np.array(limits), "muted", dashed=True))
        x, y = (Axis(title, limits=limits) for title in (_("Actual {name}").format(name=target.name), _("Fitted")))
        note = f"{_('On the training and validation rows.')} {self._note}".strip()
        return Picture(Chart("answer", _("Fit"), x, y, marks, note))

    @cached_property
    def _spots(self) -> tuple[Mark, ...]:
        classes, actual, (x, y) = self.lesson.target.classes, self._actual, self._plane.spots.T
        if classes:
            kinds, colours = actual.argmax(axis=1), self._colours
            return tuple(Points(x[kinds == at], y[kinds == at], colours[at], name) for at, name in enumerate(classes))
        levels = ((actual[:, 0] - actual.min()) / (np.ptp(actual) or 1)).round(1)
        return tuple(Points(x[levels == level], y[levels == level], float(level)) for level in np.unique(levels))


def _signed(values: np.ndarray, activation: str) -> np.ndarray:
    curve = CURVES[activation]
    if np.isfinite(curve.high):
        signed = (2 * values - curve.low - curve.high) / (curve.high - curve.low)
    else:
        signed = values / np.maximum(np.abs(values).max(axis=1, keepdims=True), 1e-12)
    return np.asarray(signed).reshape(-1, SIDE, SIDE)
