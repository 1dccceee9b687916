"""Finds the rows that best stand for all the others, from their distances alone."""

import numpy as np

from workbench.core.parallel import each_of

THREADS_FROM_ROWS = 600


def best_medoids(distances: np.ndarray, groups: int, restarts: int, seed: int) -> np.ndarray:
    """Their positions, in order. There are fewer than `groups` if no more rows differ."""
    from workbench.models.discovery.groups._kernels import swap_medoids

    def run(restart: int) -> tuple[float, np.ndarray]:
        medoids = _far_apart(distances, groups, np.random.default_rng([seed, restart]))
        return swap_medoids(distances, medoids), medoids

    return np.sort(min(each_of(restarts, run, len(distances) >= THREADS_FROM_ROWS), key=lambda found: found[0])[1])


def medoid_labels(distances: np.ndarray, groups: int, restarts: int, seed: int) -> np.ndarray:
    return np.asarray(distances[best_medoids(distances, groups, restarts, seed)].argmin(axis=0))


def _far_apart(distances: np.ndarray, groups: int, random: np.random.Generator) -> np.ndarray:
    rows = [int(random.integers(len(distances)))]
    nearest = distances[rows[0]]
    while len(rows) < groups and nearest.any():
        rows.append(int(random.choice(len(nearest), p=nearest / nearest.sum())))
        nearest = np.minimum(nearest, distances[rows[-1]])
    return np.array(rows, np.int64)
