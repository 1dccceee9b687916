"""Density peaks: groups of any shape, each round a row that is dense and far from any denser one."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import EXACT, Chart, Listing, RowSets, Value
from workbench.core.chart import Axis, Colour, Points
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import MANY, lineage_of
from workbench.models.discovery.groups.findings import Study, require_groups
from workbench.models.discovery.groups.peaks import Peaks, find_peaks, radius_for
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
from workbench.models.showing import MOST_POINTS, padded_limits

MOST_ROWS, MOST_PEAKS_TRIED = 10_000, 20
# The radius takes in 2% of the rows, as the authors advise, but a small table needs more for a steady density.
USUAL_SHARE, FEWEST_NEIGHBOURS, LARGEST_SHARE = 0.02, 6, 0.2
# Real peaks are this many times as strong as the next row, and their borders have at most this share of their density.
CLEAR_GAP, THIN_BORDER = 2.5, 0.5


@method("density-peaks", _("Density peaks"), _("Where do the rows crowd together?"), purpose="analysis", fits="groups")
def density_peaks(
    table: RowsToGroup,
    *,
    columns: Compared = None,
    groups: Groups = None,
    peaks: Annotated[
        Sequence[float],
        Setting(_("Peak rows"), _("The rows that you have clicked in the decision graph. They override “Groups”."), 1),
    ] = (),
    label: KnownKinds = None,
    measure: Distance = "automatic",
    order: Order = 3,
    disagreement: Disagreement = 1,
    scale: Scale = True,
    radius: Annotated[
        float | None,
        Setting(_("Radius"), _("How far a row's neighbours reach."), 1e-9, 1e40, _("Automatic"), advanced=True),
    ] = None,
    seed: Seed = 0,
) -> Result:
    """Finds the rows that have many neighbours and lie far from any denser row. Every other row follows its nearest
    denser one to such a peak.

    When: groups may be long, bent or of unequal size, and you want to tell their cores from the doubtful rows.

    Reading: peaks stand alone at the upper right of the decision graph; click a point to add or remove one. A row is
    in the halo if it is less dense than the border between its group and another.

    Source: Rodriguez and Laio, “Clustering by fast search and find of density peaks”, 2014.
    """
    study = Study.of(table, columns, label, seed, measure, scale, order, disagreement)
    space, picked = study.space, _picked_rows(peaks, len(table))
    sample = np.union1d(study.sample(MOST_ROWS), picked)
    share = min(max(USUAL_SHARE, FEWEST_NEIGHBOURS / len(sample)), LARGEST_SHARE)
    found, warnings = find_peaks(space, sample, radius or radius_for(space, share, seed)), study.sampling_notes(sample)
    if len(picked):
        centres = np.union1d(np.flatnonzero(np.isin(found.rows, picked)), [0])
        if len(centres) > len(picked):
            warnings.append(_("Row {row} is the densest of all, so it is always a peak.").format(row=found.rows[0] + 1))
        if groups not in (None, len(centres)):
            warnings.append(_("The peaks decide the number of groups. Clear “Peak rows” to use “Groups”."))
    else:
        centres = _strongest(found, groups)
    labels, nearest = found.labels(centres), space.nearest_of(found.rows)
    borders = found.borders(space, labels)
    halo = (found.density < borders[labels])[nearest]
    shown = (
        Value("halo", _("Rows in the halo"), int(halo.sum())),
        study.measure,
        _decision_graph(found, centres),
        replace(study.map(labels[nearest], found.rows[centres].tolist(), halo), beside=True),
    )
    after = (
        _peak_listing(found, centres, labels[nearest], halo),
        Value("radius", _("Radius"), found.radius, prominence="working"),
    )
    lineage = lineage_of([table[name] for name in study.names])
    column = Column("halo", "category", halo.astype(np.int32), (_("core"), _("halo")), made_from=lineage)
    # Categories leave gaps between rows even when there are no groups.
    is_natural = not space.categories and _stand_clear(found, centres, borders)
    model = study.model(found.rows, labels[nearest])
    return study.result(labels[nearest], shown, after, warnings, is_natural=is_natural, halo=column, model=model)


def _picked_rows(peaks: Sequence[float], count: int) -> np.ndarray:
    if len(peaks) > MOST_GROUPS or any(row % 1 or row > count for row in peaks):
        message = _("The peaks must be at most {most} row numbers, from 1 to {count}.")
        raise Refusal(message.format(most=MOST_GROUPS, count=format_number(count)), setting="peaks")
    return np.unique(np.array(peaks, np.intp)) - 1


def _strongest(found: Peaks, groups: int | None) -> np.ndarray:
    """Without a number of `groups`, the peaks are those before the steepest fall in strength."""
    ranked = np.r_[0, 1 + np.argsort(-found.strength[1:], kind="stable")]
    possible = int(np.count_nonzero(found.strength))
    require_groups(groups or 2, possible)
    if not groups:
        strengths = found.strength[ranked[1 : min(MOST_PEAKS_TRIED, max(len(ranked) // 3, 2)) + 1]]
        # The small addition keeps a fall between two weak rows from counting.
        groups = 2 + int(np.argmax(strengths[:-1] / (strengths[1:] + 0.02 * strengths[0])))
    return np.sort(ranked[:groups])


def _stand_clear(found: Peaks, centres: np.ndarray, borders: np.ndarray) -> bool:
    others = np.delete(found.strength, centres)
    is_parted = len(others) > MANY and np.all(borders < THIN_BORDER * found.density[centres])
    return bool(is_parted and found.strength[centres].min() > CLEAR_GAP * others.max() > 0)


def _decision_graph(found: Peaks, centres: np.ndarray) -> Chart:
    picked = tuple((found.rows[centres] + 1).tolist())

    def points(at: np.ndarray, colour: Colour, sizes: np.ndarray | None = None) -> Points:
        return Points(found.density[at], found.distance[at], colour, "", found.rows[at], sizes, None, "peaks", picked)

    furthest = np.setdiff1d(np.argsort(-found.distance)[:MOST_POINTS], centres)
    marks = points(furthest, "muted"), *(points(centres[[at]], at, np.ones(1)) for at in range(len(centres)))
    x = Axis(_("Density"), limits=padded_limits(found.density))
    y = Axis(_("Distance to a denser row"), limits=padded_limits(found.distance))
    note = _("Peaks stand alone at the upper right.")
    hint = _("Click a point to make it a peak, or to take it out.")
    return Chart("decision", _("Decision graph"), x, y, marks, note, hint=hint)


def _peak_listing(found: Peaks, centres: np.ndarray, labels: np.ndarray, halo: np.ndarray) -> Listing:
    halos = [np.flatnonzero(halo & (labels == group)) for group in range(len(centres))]
    cells = {"group": np.arange(len(centres)) + 1, "row": found.rows[centres] + 1, "density": found.density[centres]}
    table = Table(cells | {"distance": found.distance[centres], "halo": np.array([len(rows) for rows in halos])})
    headings = {"group": _("Group"), "row": _("Peak row"), "density": _("Density"), "halo": _("Rows in its halo")}
    headings["distance"], note = _("Distance to a denser row"), _("A halo is the doubtful edge of a group.")
    return Listing("peaks", _("Peaks and halos"), table, headings, {"row": EXACT}, note=note, members=RowSets.of(halos))
