"""Hierarchical clustering: a tree of ever larger groups, which can be cut at any height."""

from typing import Annotated, Literal

import numpy as np

from workbench.core.blocks import Block, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.parallel import in_blocks
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.words import _
from workbench.models.discovery.groups.charts import choice_charts
from workbench.models.discovery.groups.dendrogram import MOST_NAMED, Dendrogram
from workbench.models.discovery.groups.findings import GROUPS_TRIED, Study, best_count, require_groups, try_counts
from workbench.models.discovery.groups.separation import SILHOUETTE_ROWS, judging_distances, silhouette
from workbench.models.discovery.groups.settings import (
    MOST_GROUPS,
    Compared,
    Disagreement,
    Distance,
    Groups,
    KnownKinds,
    Order,
    RowsToGroup,
    Scale,
)
from workbench.models.discovery.groups.similarity import MEASURES, STRAIGHT, Space
from workbench.models.showing import sample_rows

MOST_ROWS = 5000
# With more terms, a matrix of all the distances is quicker than measuring between centres again and again.
MOST_TERMS_FOR_CENTRES = 100
# A cut that leaves more than this share of the rows together only sets exceptions aside.
NEARLY_ALL = 0.98
Linkage = Literal["automatic", "ward", "average", "complete", "single"]
LINKAGES = {
    "automatic": _("Automatic"),
    "ward": _("Ward"),
    "average": _("Average"),
    "complete": _("Complete (furthest)"),
    "single": _("Single (nearest)"),
}


@method(
    "hierarchical",
    _("Tree of groups"),
    _("How do small groups join into larger ones?"),
    purpose="analysis",
    isolated=True,
    fits="groups",
)
def hierarchical(
    table: RowsToGroup,
    *,
    columns: Compared = None,
    groups: Groups = None,
    cut: Annotated[
        float | None,
        Setting(
            _("Cut at"), _("The distance at which to cut the tree. It overrides “Groups”."), 0, unset=_("Automatic")
        ),
    ] = None,
    label: KnownKinds = None,
    linkage: Annotated[
        Linkage,
        Setting(
            _("Linkage"),
            _("How far apart two groups are. Automatic is Ward's where the distance allows it, and else the average."),
            titles=LINKAGES,
        ),
    ] = "automatic",
    measure: Distance = "automatic",
    order: Order = 3,
    disagreement: Disagreement = 1,
    scale: Scale = True,
    seed: Seed = 0,
) -> Result:
    """Hierarchical clustering: joins the two nearest groups again and again, and draws the joins as a dendrogram.

    When: you want to see groups within groups, or to judge by eye how many there are.

    Reading: the further right two branches join, the more they differ, so long branches are real groups. Drag the
    upright line to cut the tree elsewhere.

    Source: Ward, “Hierarchical grouping to optimize an objective function”, 1963.
    """
    measure = "euclidean" if (measure, linkage) == ("automatic", "ward") else measure
    study = Study.of(table, columns, label, seed, measure, scale, order, disagreement)
    space, sample = study.space, study.sample(MOST_ROWS)
    linkage, warnings = _suiting(linkage, space), study.sampling_notes(sample)
    tree = _grown(space, sample, linkage)
    tried = {} if groups or cut is not None else _try_cuts(tree, space, sample, seed)
    if cut is None:
        groups = groups or best_count(tried)
        require_groups(groups, tree.groups_at(0))
        if tree.groups_at(cut := tree.cut_for(groups)) != groups:
            message = _("Several joins tie at this cut, so another split into {count} groups would be as good.")
            warnings.append(message.format(count=groups))
    else:
        if groups not in (None, tree.groups_at(cut)):
            warnings.append(_("The cut decides the number of groups. Clear “Cut at” to use “Groups”."))
        if (groups := tree.groups_at(cut)) > MOST_GROUPS:
            groups, cut = MOST_GROUPS, tree.cut_for(MOST_GROUPS)
            warnings.append(_("The cut was raised, to give no more than {most} groups.").format(most=MOST_GROUPS))
    labels = tree.labels(groups)[space.nearest_of(sample)]
    names = study.row_names(sample.tolist()) if len(sample) <= MOST_NAMED else []
    shown = study.measure, Value("linkage", _("Linkage"), LINKAGES[linkage]), tree.chart(labels, groups, cut, names)
    after: tuple[Block, ...] = (
        study.map(labels),
        Value("cut", _("Cut at"), cut, prominence="data"),
        *choice_charts(tried, groups),
    )
    is_natural = linkage == "single" and _has_gaps(tree, groups)
    return study.result(labels, shown, after, warnings, is_natural=is_natural, model=study.model(sample, labels))


def _suiting(linkage: Linkage, space: Space) -> Linkage:
    if linkage == "ward" and space.measure not in STRAIGHT:
        message = _("Ward's linkage needs the Euclidean or Mahalanobis distance, not {measure}. Try the average.")
        raise Refusal(message.format(measure=MEASURES[space.measure]), setting="linkage")
    return linkage if linkage != "automatic" else "ward" if space.measure in STRAIGHT else "average"


def _grown(space: Space, sample: np.ndarray, linkage: Linkage) -> Dendrogram:
    points = space.points[sample]
    if linkage == "ward" and points.shape[1] <= MOST_TERMS_FOR_CENTRES:
        from workbench.models.discovery.groups._kernels import ward_joins

        joins = ward_joins(points)
        order = np.argsort(joins[:, 2], kind="stable")
        joins[:, :2] = np.r_[np.arange(len(points)), len(points) + np.argsort(order)][joins[:, :2].astype(int)]
        return Dendrogram(joins[order])
    from scipy.cluster import hierarchy

    def later_rows(rows: slice) -> np.ndarray:
        block = space.between(points[rows], points[rows.start :])
        return np.concatenate([distances[at + 1 :] for at, distances in enumerate(block)])

    return Dendrogram(hierarchy.linkage(np.concatenate(in_blocks(len(points), len(points), later_rows)), linkage))


def _try_cuts(tree: Dendrogram, space: Space, sample: np.ndarray, seed: int) -> dict[int, float]:
    rows = sample_rows(len(sample), SILHOUETTE_ROWS, seed)
    distances = judging_distances(space, sample[rows])
    counts = [n for n in range(2, min(MOST_GROUPS, len(sample))) if tree.groups_at(tree.cut_for(n)) == n]
    splitting = [count for count in counts if np.bincount(tree.labels(count)).max() <= NEARLY_ALL * len(sample)]
    counts = splitting if splitting and splitting[0] <= GROUPS_TRIED else counts
    return try_counts(counts, lambda count: silhouette(distances, tree.labels(count)[rows]))


def _has_gaps(tree: Dendrogram, groups: int) -> bool:
    """In single linkage, a height is the width of the empty space between two groups of any shape."""
    is_shared = np.bincount(tree.labels(groups)).max() < 0.9 * len(tree.order)
    return bool(
        is_shared and 1 < groups < len(tree.order) / 10 and tree.heights[groups - 2] > 2 * tree.heights[groups - 1]
    )
