"""A trained elastic map: it places rows on its surface, and reads their missing values from there."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from workbench.core.parallel import in_blocks
from workbench.core.progress import report_progress
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.columns import quoted
from workbench.models.discovery.projections.bending import STEPS, Bending, nearest_nodes
from workbench.models.encoding import EncodedModel, Encoding, NumberCode
from workbench.models.showing import sample_rows

MOST_LEARNED, ROWS_AT_ONCE = 20_000, 10_000


class Projection(NamedTuple):
    """Each row's two inner coordinates, in which the nodes stand at 1, 2, 3…, and the map's point there."""

    places: np.ndarray
    images: np.ndarray


def project(points: np.ndarray, nodes: np.ndarray) -> Projection:
    """The map goes straight on for one cell past its rim, because about half of an outer node's rows lie beyond it."""
    from workbench.models.discovery.projections._kernels import project_rows

    sheet = np.pad(nodes, ((1, 1), (1, 1), (0, 0)), "reflect", reflect_type="odd")
    found = Projection(np.empty((len(points), 2)), np.empty(points.shape))
    sheet, nearest = np.ascontiguousarray(sheet), nearest_nodes(points, nodes)[0]
    in_blocks(
        len(points),
        points.shape[1],
        lambda rows: project_rows(points[rows], sheet, nearest[rows], found.places[rows], found.images[rows]),
    )
    return found


def with_gaps(encoding: Encoding, table: Table) -> np.ndarray:
    points = encoding.points(table)
    for code, span in zip(encoding.codes, encoding.spans, strict=True):
        report_progress()
        points[table[code.name].missing, span] = np.nan
    return points


class ElasticModel(EncodedModel, Struct, frozen=True, tag="elastic"):
    """With a `target`, the nodes have one more term than the `encoding`, and rows are placed without it.

    `counts` are the rows of each node, and `noise` their mean squared distance from it in one term.
    """

    encoding: Encoding
    target: NumberCode | None
    nodes: np.ndarray
    counts: np.ndarray
    noise: float

    @property
    def is_sound(self) -> bool:
        terms = len(self.encoding.terms) + (self.target is not None)
        return self.nodes.shape[2:] == (terms,) and self.nodes.size > 0 and bool(np.isfinite(self.nodes).all())

    def points(self, table: Table) -> np.ndarray:
        points = with_gaps(self.encoding, table)
        return np.pad(points, ((0, 0), (0, 1)), constant_values=np.nan) if self.target else points

    def place(self, points: np.ndarray) -> Projection:
        """One number fixes no point of a surface, so such a row gets the average of the nodes that could be its own."""
        found, flat = project(points, self.nodes), self.nodes.reshape(len(self.counts), -1)
        vague, grid = np.flatnonzero(np.sum(~np.isnan(points), axis=1) < 2), np.indices(self.nodes.shape[:2]) + 1
        for start in range(0, len(vague), ROWS_AT_ONCE):
            report_progress()
            rows = vague[start : start + ROWS_AT_ONCE]
            terms = np.isnan(points[rows]).argmin(axis=1)
            squares = np.nan_to_num(points[rows, terms][:, None] - flat.T[terms]) ** 2 / (2 * self.noise)
            weights = np.exp(squares.min(axis=1, keepdims=True) - squares) * (self.counts + 1e-9)
            weights /= weights.sum(axis=1, keepdims=True)
            found.places[rows], found.images[rows] = weights @ grid.reshape(2, -1).T, weights @ flat
        return found

    def answer(self, table: Table) -> Table:
        found, notes = self.place(self.points(table)), self.encoding.notes(table, fills_gaps=False)
        if gapped := [code.name for code in self.encoding.codes if table[code.name].missing.any()]:
            notes.append(_("Rows with gaps in {names} are placed by their other columns.").format(names=quoted(gapped)))
        if self.target:
            return Table({self.target.name: found.images[:, -1] * self.target.scale + self.target.mean}, notes)
        return Table({"across": found.places[:, 0], "up": found.places[:, 1]}, notes)


class Recipe(NamedTuple):
    """All that is needed to make a map from any rows."""

    names: Sequence[str]
    target: str | None
    shape: tuple[int, int]
    softness: float
    seed: int

    def prepared(self, table: Table) -> tuple[Encoding, np.ndarray]:
        """The encoding, with any target last, and the points to learn from."""
        encoding = Encoding.fit(table, [*self.names, *filter(None, [self.target])])
        return encoding, with_gaps(encoding, table.take(sample_rows(len(table), MOST_LEARNED, self.seed)))

    def model(self, encoding: Encoding, points: np.ndarray, nodes: np.ndarray) -> ElasticModel:
        nearest, squares = nearest_nodes(points, nodes)
        counts, last = np.bincount(nearest, minlength=nodes[..., 0].size), encoding.codes[-1]
        # A map with a node for nearly every row fits them more closely than it will fit others.
        noise = max(float(squares.mean()) / points.shape[1], len(points) ** -0.8)
        target = last if self.target and isinstance(last, NumberCode) else None
        return ElasticModel(Encoding(encoding.codes[: len(self.names)]), target, nodes, counts, noise)

    def learn(self, table: Table) -> ElasticModel:
        encoding, points = self.prepared(table)
        run = Bending(points, self.shape, self.softness)
        return self.model(encoding, points, run.advance(run.start(), STEPS).nodes)
