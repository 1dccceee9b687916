"""Times k-means and regression against their peers, and prints a Markdown table.

A fit starts from a Table and includes encoding. The peers start from a ready array.
"""

from collections.abc import Iterator

import numpy as np
import statsmodels.api as sm
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_regression
from sklearn.linear_model import LinearRegression
from timing import race

from workbench.core.table import Table
from workbench.models.discovery.groups.kmeans import kmeans
from workbench.models.discovery.groups.lloyd import Lloyd, best_run
from workbench.models.encoding import Encoding
from workbench.models.prediction.least_squares import fit_least_squares
from workbench.models.prediction.statistics.regression import regression

GROUPS = 8
RESTARTS = 10


def table_of(points: np.ndarray, **more: np.ndarray) -> Table:
    return Table({f"x{at}": column for at, column in enumerate(points.T)} | more)


def line(work: str, peer: str, ours: float, theirs: float, quality: str, whole: float) -> str:
    times = f"{ours * 1000:.1f} | {theirs * 1000:.1f} | {theirs / ours:.1f}×"
    return f"| {work} | {peer} | {times} | {quality} | {whole * 1000:.0f} |"


def time_kmeans(rows: int, width: int, spread: float) -> str:
    points = make_blobs(rows, width, centers=GROUPS, cluster_std=spread, random_state=0)[0]
    table = table_of(points)

    def fit() -> float:
        encoded = np.ascontiguousarray(Encoding.fit(table, table.names, scale=False).encode(table))
        starts, end = best_run(encoded, GROUPS, RESTARTS, 0)
        return Lloyd(encoded, starts).inertia(end)

    (ours, theirs, whole), (inertia, peer, _result) = race(
        fit,
        lambda: KMeans(GROUPS, n_init=RESTARTS, random_state=0).fit(points),
        lambda: kmeans(table, groups=GROUPS, scale=False, restarts=RESTARTS),
    )
    work = f"k-means, {rows:,} × {width}, {'separate' if spread <= 1 else 'overlapping'} groups"
    return line(work, "scikit-learn", ours, theirs, f"inertia × {inertia / peer.inertia_:.5f}", whole)


def time_regression(rows: int, width: int) -> Iterator[str]:
    points, target = make_regression(rows, width, noise=50, random_state=0)
    table = table_of(points, y=target)
    (ours, whole, *peers), (fit, _result, *models) = race(
        lambda: fit_least_squares(table, table.names[:-1], "y"),
        lambda: regression(table, target="y"),
        lambda: LinearRegression().fit(points, target),
        lambda: sm.OLS(target, np.c_[np.ones(rows), points]).fit(),
    )
    scores = models[0].score(points, target), models[1].rsquared
    for peer, theirs, r2 in zip(("scikit-learn", "statsmodels"), peers, scores, strict=True):
        yield line(f"regression, {rows:,} × {width}", peer, ours, theirs, f"R² within {abs(fit.r2 - r2):.0e}", whole)


if __name__ == "__main__":
    print("| work | peer | our fit (ms) | peer's fit (ms) | speed-up | quality | whole method (ms) |")
    print("|---|---|---|---|---|---|---|")
    for rows, width in (1000, 5), (200_000, 20):
        print(time_kmeans(rows, width, 1), time_kmeans(rows, width, 12), *time_regression(rows, width), sep="\n")
