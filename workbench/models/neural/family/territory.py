"""Draws the rows that a predictor learns from, with the regions or the curve that it has made of them so far."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import Chart
from workbench.core.chart import Axis, Colour, Handle, Line, Mark, Points, Regions
from workbench.core.ordering import label_order
from workbench.core.table import Column
from workbench.core.words import _
from workbench.models.discovery.groups.plane import Plane, plane_for
from workbench.models.encoding import Encoding
from workbench.models.neural.classes import class_colour
from workbench.models.neural.family.outputs import Outputs
from workbench.models.showing import padded_limits, sample_note

GRID, FEW_ROWS = 64, 20
# From encoded rows to the output neurons' sums.
Sums = Callable[[np.ndarray], np.ndarray]


def roomy_plane(points: np.ndarray, encoding: Encoding, seed: int) -> Plane:
    """A few rows are drawn large, and need a wider margin."""
    plane = plane_for(points, encoding, seed)
    if len(points) > FEW_ROWS:
        return plane
    x, y = (
        replace(axis, limits=(1.3 * low - 0.3 * high, 1.3 * high - 0.3 * low))
        for axis, (low, high) in zip((plane.x, plane.y), limits_of(plane), strict=True)
    )
    return replace(plane, x=x, y=y)


def limits_of(plane: Plane) -> list[tuple[float, float]]:
    return [axis.limits or (0.0, 1.0) for axis in (plane.x, plane.y)]


def grouped_points(spots: np.ndarray, rows: np.ndarray, groups: np.ndarray, names: Iterable[str]) -> Iterator[Points]:
    """Rows of group −1 have none yet."""
    for group, name in enumerate([_("No group yet"), *names], -1):
        if (own := groups == group).any():
            sizes = np.ones(own.sum()) if len(spots) <= FEW_ROWS else None
            yield Points(spots[own, 0], spots[own, 1], "muted" if group < 0 else group, name, rows[own], sizes)


def spot_of(plane: Plane, points: np.ndarray, row: int) -> tuple[float, float]:
    x, y = plane.project(points[row]).tolist()
    return x, y if points.shape[1] > 1 else row + 1


class Territory:
    """`rows` are the positions of the encoded `points` in the user's table."""

    def __init__(self, points: np.ndarray, encoding: Encoding, target: Column, rows: np.ndarray, seed: int) -> None:
        self.points, self.target, self.rows, self.outputs = points, target, rows, Outputs.of(target)
        self.plane = roomy_plane(points, encoding, seed)
        ranks = np.argsort(label_order(target)).tolist() if target.has_labels else []
        self.colours = np.array([class_colour(rank) for rank in ranks], int)

    def chart(self, sums: Sums | None, row: int | None = None, marks: Iterable[Mark] = ()) -> Chart:
        """`marks` are in the plane, which a curve has only in part. Without `sums`, nothing is learned yet."""
        plane, title = self.plane, _("What it answers")
        if not self.outputs.classes:
            return self._fit_chart(sums, title, marks)
        kinds, legends = self.target.values, self._legends()
        groups = grouped_points(plane.spots, self.rows[plane.rows], kinds[plane.rows], legends)
        dots = (replace(mark, colour=int(self.colours[int(mark.colour)])) for mark in groups)
        shown = [] if row is None else [Handle(*spot_of(plane, self.points, row), "", int(self.colours[kinds[row]]))]
        wash = [self._regions(sums)] if sums else []
        cut = _("The regions are cut through the average row.") * (self.points.shape[1] > 2)
        return Chart("map", title, plane.x, plane.y, (*wash, *dots, *marks, *shown), f"{plane.note} {cut}".strip())

    def borders(self, sums: Sums, is_former: bool = False) -> Iterator[Line]:
        """The line on which each linear neuron's sum is zero."""
        (left, right), (bottom, top) = limits_of(self.plane)
        corner, across, up = sums(self._unproject(np.array([[left, bottom], [right, bottom], [left, top]])))
        ends = np.array([0.0, 1.0])
        for at, (base, dx, dy) in enumerate(zip(corner, across - corner, up - corner, strict=True)):
            if max(abs(dx), abs(dy)) > 1e-6 * abs(base) + 1e-9:
                x, y = (ends, -(base + dx * ends) / dy) if abs(dy) > abs(dx) else (-(base + dy * ends) / dx, ends)
                x, y = left + x * (right - left), bottom + y * (top - bottom)
                own: Colour = "ink" if len(corner) == 1 else int(self.colours[at])
                yield Line(x, y, "muted" if is_former else own, dashed=is_former)

    def _legends(self) -> list[str]:
        classes = self.outputs.classes
        return [f"{self.target.name} = {name}" if len(name) < 4 else name for name in classes]

    def _unproject(self, spots: np.ndarray) -> np.ndarray:
        return np.asarray((spots - self.plane.offset) / self.plane.scale @ self.plane.directions)

    def _regions(self, sums: Sums) -> Regions:
        x, y = (low + (high - low) * (np.arange(GRID) + 0.5) / GRID for low, high in limits_of(self.plane))
        found = sums(self._unproject(np.stack(np.meshgrid(x, y), axis=2).reshape(-1, 2)))
        leads = np.abs(found[:, 0]) if found.shape[1] == 1 else np.diff(np.sort(found)[:, -2:])[:, 0]
        # Fading towards the border hides the steps of the grid.
        strengths = np.tanh(4 * leads / (np.median(leads) or 1.0))
        return Regions(self.colours[self.outputs.decide(found)].reshape(GRID, GRID), strengths.reshape(GRID, GRID))

    def _fit_chart(self, sums: Sums | None, title: str, marks: Iterable[Mark]) -> Chart:
        plane, drawn = self.plane, self.plane.rows
        actual, rows = self.target.values[drawn], self.rows[drawn]
        y = Axis(self.target.name, limits=padded_limits(actual))
        note = sample_note(len(drawn), len(self.points))
        if self.points.shape[1] == 1:
            x = np.linspace(*limits_of(plane)[0], 200)
            curve = [Line(x, sums(self._unproject(np.c_[x, x]))[:, 0], 1)] if sums else []
            floor = [replace(mark, y=np.full(len(mark.x), actual.min())) for mark in marks if isinstance(mark, Points)]
            return Chart("map", title, plane.x, y, (Points(plane.spots[:, 0], actual, rows=rows), *curve, *floor), note)
        ends, answers = np.array(y.limits), sums(self.points[drawn])[:, 0] if sums else np.zeros(len(drawn))
        marks = (Line(ends, ends, "muted", _("Exactly right"), True), Points(actual, answers, rows=rows))
        return Chart("map", _("Its answers for the rows learned from"), y, replace(y, title=_("Answer")), marks, note)
