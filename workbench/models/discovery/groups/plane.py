"""The flat view in which encoded rows are drawn, and in which a drag moves them."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from workbench.core.chart import Axis
from workbench.core.numbers import format_percent
from workbench.core.progress import report_progress
from workbench.core.words import _
from workbench.models.encoding import Encoding, NumberCode
from workbench.models.showing import MOST_POINTS, padded_limits, sample_note, sample_rows


class Plane(Struct, frozen=True):
    """A point is drawn at `directions` · point × `scale` + `offset`. `spots` are where the drawn `rows` lie."""

    directions: np.ndarray
    scale: np.ndarray
    offset: np.ndarray
    x: Axis
    y: Axis
    note: str
    rows: np.ndarray
    spots: np.ndarray

    def project(self, points: np.ndarray) -> np.ndarray:
        spots: np.ndarray = points @ self.directions.T * self.scale + self.offset
        return spots

    def dragged(self, point: np.ndarray, x: float, y: float) -> np.ndarray:
        """`point` moved within the plane until it is drawn at (x, y)."""
        moved: np.ndarray = point + (np.array([x, y]) - self.project(point)) / self.scale @ self.directions
        return moved


def plane_for(points: np.ndarray, encoding: Encoding, seed: int) -> Plane:
    """One or two columns of numbers in their own units; anything else by its first two principal components."""
    rows = sample_rows(len(points), MOST_POINTS, seed)
    numbers = [code for code in encoding.codes if isinstance(code, NumberCode)]
    directions, scale, offset, note = np.eye(2, points.shape[1]), np.ones(2), np.zeros(2), ""
    if len(numbers) == len(encoding.codes) <= 2:
        axes = [Axis(code.name, _("year") if code.kind == "date" else "") for code in numbers] + [Axis(_("Row"))]
        offset[1] = (len(points) + 1) / 2
        for at, code in enumerate(numbers):
            scale[at], offset[at] = code.scale, code.mean
    else:
        variances, directions = principal_components(points)
        directions, share = directions[:2], float(variances[:2].sum() / variances.sum())
        axes = [_component_axis(at + 1, directions[at], encoding) for at in range(2)]
        message = _("This is the flat view that shows most: {share} of the differences between rows.")
        note = message.format(share=format_percent(min(share, 1)))
    spots = points @ directions.T * scale + offset
    if points.shape[1] == 1:
        spots[:, 1] = np.arange(len(points)) + 1
    x, y = (replace(axes[at], limits=padded_limits(spots[:, at])) for at in range(2))
    note = f"{note} {sample_note(len(rows), len(points))}".strip()
    return Plane(directions, scale, offset, x, y, note, rows, spots[rows])


def principal_components(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The variances, largest first, and their directions as rows, each with its largest weight positive.

    The points must be roughly centred.
    """
    mean = points.mean(axis=0)
    report_progress()
    if points.shape[1] > len(points):
        _left, lengths, directions = np.linalg.svd(points - mean, full_matrices=False)
        variances = lengths**2 / len(points)
    else:
        values, vectors = np.linalg.eigh(points.T @ points / len(points) - np.outer(mean, mean))
        variances, directions = np.maximum(values[::-1], 0), vectors.T[::-1]
    report_progress()
    return variances, directions * np.sign(np.take_along_axis(directions, np.abs(directions).argmax(1)[:, None], 1))


def _component_axis(number: int, direction: np.ndarray, encoding: Encoding) -> Axis:
    term = encoding.terms[direction.argmax()]
    return Axis(_("Component {number} (led by {term})").format(number=number, term=term))
