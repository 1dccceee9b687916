"""Rodriguez and Laio's densities, worked out a block of rows at a time so that no matrix of all pairs is held."""

from typing import NamedTuple

import numpy as np

from workbench.core.parallel import in_blocks
from workbench.models.discovery.groups.similarity import Space
from workbench.models.showing import sample_rows

RADIUS_ROWS = 1000


class Peaks(NamedTuple):
    """The table's `rows`, densest first. Each has its `distance` to the nearest denser one, which is at `denser`."""

    rows: np.ndarray
    density: np.ndarray
    distance: np.ndarray
    denser: np.ndarray
    radius: float

    @property
    def strength(self) -> np.ndarray:
        """The authors multiply by the density itself. Its root keeps a small group in sight beside a large one."""
        return np.asarray(np.sqrt(self.density) * self.distance)

    def labels(self, centres: np.ndarray) -> np.ndarray:
        """Each row follows its nearest denser one. The densest must be among the `centres`."""
        leader = self.denser.copy()
        leader[centres] = centres
        while not np.array_equal(further := leader[leader], leader):
            leader = further
        return np.searchsorted(centres, leader)

    def borders(self, space: Space, labels: np.ndarray) -> np.ndarray:
        """For each group, the highest density at which it comes within the radius of another."""
        # In order of group, a row has to meet only those before its own group.
        order = np.argsort(labels, kind="stable")
        labels, density, borders = labels[order], self.density[order], np.zeros(labels.max() + 1)
        points, firsts = np.asfortranarray(space.points[self.rows[order]]), np.searchsorted(labels, labels)

        def touching(rows: slice) -> np.ndarray:
            earlier = firsts[rows.stop - 1]
            is_near = space.between(points[rows], points[:earlier]) < self.radius
            one, other = np.nonzero(is_near & (labels[rows, None] > labels[:earlier]))
            found, between = borders.copy(), (density[rows][one] + density[other]) / 2
            np.maximum.at(found, labels[rows][one], between)
            np.maximum.at(found, labels[other], between)
            return found

        return np.asarray(np.max(in_blocks(len(points), len(points), touching), axis=0))


def radius_for(space: Space, share: float, seed: int) -> float:
    """The distance within which this share of the pairs of different rows lie."""
    distances = space.among(space.points[sample_rows(len(space.points), RADIUS_ROWS, seed)])
    return float(np.quantile(distances[distances > 0], share)) if distances.any() else 1.0


def find_peaks(space: Space, rows: np.ndarray, radius: float) -> Peaks:
    points = np.asfortranarray(space.points[rows])

    def density_of(block: slice) -> np.ndarray:
        distances = space.between(points[block], points)
        distances[np.arange(len(distances)), np.arange(block.start, block.stop)] = np.inf
        # Beyond the cap a neighbour counts for nothing, and the exponential would slow down.
        reach = np.minimum(distances, 8 * radius, out=distances)
        reach *= reach
        reach /= -(radius**2)
        return np.asarray(np.exp(reach, out=reach).sum(axis=1))

    density = np.concatenate(in_blocks(len(rows), len(rows), density_of))
    order = np.argsort(-density, kind="stable")
    ranked = np.asfortranarray(points[order])

    def nearest_denser(block: slice) -> tuple[np.ndarray, np.ndarray]:
        distances = space.between(ranked[block], ranked[: block.stop])
        distances[:, block][np.triu_indices(len(distances))] = np.inf
        return distances.min(axis=1), distances.argmin(axis=1)

    distance, denser = map(np.concatenate, zip(*in_blocks(len(rows), len(rows), nearest_denser), strict=True))
    distance[0] = space.between(ranked[:1], ranked).max()
    return Peaks(rows[order], density[order], distance, denser, radius)
