"""k-medoids: groups that gather round real rows, by any measure of similarity."""

import numpy as np

from workbench.core.blocks import EXACT, Block, Listing, RowSets, Value
from workbench.core.method import method
from workbench.core.parallel import in_blocks
from workbench.core.result import Result
from workbench.core.settings import Seed
from workbench.core.words import _
from workbench.models.discovery.groups.charts import choice_charts
from workbench.models.discovery.groups.findings import Study, best_count, require_groups, try_counts
from workbench.models.discovery.groups.medoids import best_medoids, medoid_labels
from workbench.models.discovery.groups.separation import SILHOUETTE_ROWS, judging_distances, silhouette
from workbench.models.discovery.groups.settings import (
    Compared,
    Disagreement,
    Distance,
    Groups,
    KnownKinds,
    Order,
    RowsToGroup,
    Scale,
)
from workbench.models.discovery.groups.similarity import Space
from workbench.models.showing import sample_rows

MOST_ROWS, RESTARTS = 4000, 4


@method(
    "kmedoids", _("k-medoids groups"), _("Which rows are typical of each group?"), purpose="analysis", fits="groups"
)
def kmedoids(
    table: RowsToGroup,
    *,
    columns: Compared = None,
    groups: Groups = None,
    label: KnownKinds = None,
    measure: Distance = "automatic",
    order: Order = 3,
    disagreement: Disagreement = 1,
    scale: Scale = True,
    seed: Seed = 0,
) -> Result:
    """Puts similar rows into groups, each gathered round its medoid: the real row that lies nearest to all the rest.

    When: the columns mix numbers with categories or yes/no answers, extreme rows would pull an average about, or you
    want a real customer to stand for each segment.

    Reading: the medoids are listed with their cells. A silhouette above 0.5 means distinct groups, and one near 0
    means that they overlap.

    Source: Schubert and Rousseeuw, “Fast and eager k-medoids clustering”, 2021.
    """
    study = Study.of(table, columns, label, seed, measure, scale, order, disagreement)
    space, sample = study.space, study.sample(MOST_ROWS)
    distances = space.among(space.points[sample])
    tried = {} if groups else _try_group_counts(space, sample, distances, seed)
    groups = groups or best_count(tried)
    medoids = sample[best_medoids(distances, groups, RESTARTS, seed)]
    require_groups(groups, len(medoids))
    labels = space.nearest_of(medoids)
    total = sum(_total_distance(space, row, labels == group) for group, row in enumerate(medoids))
    shown = (
        study.measure,
        Value("total_distance", _("Total distance to the medoids"), total),
        study.map(labels, medoids.tolist()),
    )
    after: tuple[Block, ...] = _medoid_listing(study, medoids), *choice_charts(tried, groups)
    return study.result(labels, shown, after, study.sampling_notes(sample), model=study.model(medoids, labels))


def _try_group_counts(space: Space, sample: np.ndarray, distances: np.ndarray, seed: int) -> dict[int, float]:
    rows = sample_rows(len(distances), SILHOUETTE_ROWS, seed)
    distances, judging = distances[np.ix_(rows, rows)], judging_distances(space, sample[rows])
    counts = range(2, len(rows))
    return try_counts(counts, lambda count: silhouette(judging, medoid_labels(distances, count, 2, seed)))


def _total_distance(space: Space, medoid: int, members: np.ndarray) -> float:
    rows, centre = np.flatnonzero(members), space.points[[medoid]]
    sums = in_blocks(len(rows), space.effort, lambda at: space.between(centre, space.points[rows[at]]).sum())
    return float(sum(sums))


def _medoid_listing(study: Study, medoids: np.ndarray) -> Listing:
    cells = study.cells(medoids, {"group": np.arange(len(medoids)) + 1, "row": medoids + 1})
    headings, title = {"group": _("Group"), "row": _("Row")}, _("The row at the middle of each group")
    return Listing("medoids", title, cells, headings, {"row": EXACT}, members=RowSets.of(medoids[:, None]))
