"""k-means: which groups of similar rows there are."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from workbench.core.blocks import Block, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.stepping import Edit, Timeline
from workbench.core.table import Table
from workbench.core.words import _, ngettext
from workbench.models.discovery.groups.charts import choice_charts
from workbench.models.discovery.groups.findings import Study, best_count, require_groups, try_counts
from workbench.models.discovery.groups.kmeans_steps import ShownLloyd
from workbench.models.discovery.groups.lloyd import Grouping, Lloyd, best_run
from workbench.models.discovery.groups.plane import Plane, plane_for
from workbench.models.discovery.groups.separation import SILHOUETTE_ROWS, judging_distances, silhouette
from workbench.models.discovery.groups.settings import Compared, Groups, KnownKinds, RowsToGroup, Scale
from workbench.models.discovery.groups.similarity import Space
from workbench.models.discovery.groups.symmetry import MIRROR_ROWS, symmetric_groups
from workbench.models.encoding import EncodedModel, Encoding
from workbench.models.showing import NewRows, answer_new_rows, sample_rows

# A table of more than twice this many rows tries its restarts on a sample, and then runs once on all of them.
RESTART_ROWS = 25_000


class CentresModel(EncodedModel, Struct, frozen=True, tag="centres"):
    """Places a row in the group of the nearest centre. Groups count from 1."""

    encoding: Encoding
    centres: np.ndarray

    @property
    def is_grouping(self) -> bool:
        return True

    @property
    def is_sound(self) -> bool:
        is_filled = self.centres.size > 0 and bool(np.isfinite(self.centres).all())
        return is_filled and self.centres.shape[1:] == (len(self.encoding.terms),)

    def answer(self, table: Table) -> Table:
        nearest = Lloyd(self.encoding.points(table), self.centres.copy()).nearest()
        return Table({"group": nearest + 1}, self.encoding.notes(table))


@method("kmeans", _("k-means groups"), _("Which groups are there?"), fits="groups")
def kmeans(
    table: RowsToGroup,
    *,
    columns: Compared = None,
    groups: Groups = None,
    label: KnownKinds = None,
    scale: Scale = True,
    new_rows: NewRows = None,
    restarts: Annotated[
        int, Setting(_("Restarts"), _("How many starts to try. The best is kept."), low=1, high=1000, advanced=True)
    ] = 10,
    symmetry: Annotated[
        float | None,
        Setting(
            _("Point symmetry within"),
            _("A row joins a centre about which another row mirrors it this closely. Try 0.3 for rings and bars."),
            low=0.01,
            high=1,
            unset=_("Not used"),
            advanced=True,
        ),
    ] = None,
    seed: Seed = 0,
    edits: Annotated[Sequence[Edit], Setting(_("Moved centres"), _("The centres that you have dragged."))] = (),
) -> Result:
    """Puts similar rows into groups, each gathered round its own average, and says what sets each group apart.

    When: you want segments of customers, products or shops from columns of numbers, however many rows there are.

    Reading: a silhouette above 0.5 means distinct groups, and one near 0 means that they overlap. Click a group to see
    its rows. The player shows how the centres moved, and you can drag them.

    Source: Lloyd, “Least squares quantization in PCM”, 1982. For point symmetry, Su and Chou, “A modified version of
    the K-means algorithm with a distance based on cluster symmetry”, 2001.
    """
    study = Study.of(table, columns, label, seed, "euclidean", scale)
    encoding, space, points, warnings = study.placing.encoding, study.space, study.space.points, study.warnings
    tried = {} if groups else _try_group_counts(space, restarts, seed)
    groups = groups or best_count(tried)
    run, timeline = _replay_best_run(points, plane_for(points, encoding, seed), groups, restarts, seed, edits)
    end = timeline.end
    warnings += _run_warnings(end, edits)
    if run.sampled:
        message = _("To save time, the starts were tried on a random {count} rows. The best then ran on all of them.")
        warnings.append(message.format(count=format_number(run.sampled)))
    if symmetry:
        return _refined(study, end.centres, symmetry, new_rows)
    model = CentresModel(encoding, end.centres)
    answers, doubts = answer_new_rows(model, new_rows, "group", _("Group"))
    shown: tuple[Block, ...] = (
        Value("inertia", _("Spread within groups (inertia)"), run.inertia(end)),
        run.chart(end),
        *answers,
    )
    result = study.result(end.labels, shown, choice_charts(tried, groups), doubts, model=model)
    return replace(result, timeline=timeline)


def _refined(study: Study, centres: np.ndarray, below: float, new_rows: Table | None) -> Result:
    if new_rows is not None:
        raise Refusal(_("Groups refined by point symmetry cannot place new rows."), setting="symmetry")
    labels = symmetric_groups(study.space.points, centres, below, study.seed)
    warnings = []
    if len(labels) > MIRROR_ROWS:
        message = _("Mirror images were sought among a random {count} rows, since every pair has to be compared.")
        warnings.append(message.format(count=format_number(MIRROR_ROWS)))
    if labels.max() + 1 < len(centres):
        warnings.append(_("Point symmetry left only {count} of the groups with rows.").format(count=labels.max() + 1))
    return study.result(labels, [study.map(labels)], warnings=warnings)


def _try_group_counts(space: Space, restarts: int, seed: int) -> dict[int, float]:
    """The silhouette that each number of groups reaches on a sample."""
    rows = sample_rows(len(space.points), SILHOUETTE_ROWS, seed)
    sample, distances = space.points[rows], judging_distances(space, rows)
    counts = range(2, min(len(sample) - 1, len(np.unique(sample, axis=0))) + 1)
    return try_counts(counts, lambda count: silhouette(distances, best_run(sample, count, restarts, seed)[1].labels))


def _replay_best_run(
    points: np.ndarray, plane: Plane, groups: int, restarts: int, seed: int, edits: Sequence[Edit]
) -> tuple[ShownLloyd, Timeline[Grouping]]:
    sampled = RESTART_ROWS if len(points) > 2 * RESTART_ROWS else 0
    if sampled:
        starts = best_run(points[sample_rows(len(points), sampled, seed)], groups, restarts, seed)[1].centres
    if not sampled or len(starts) < groups:
        starts, sampled = best_run(points, groups, restarts, seed)[0], 0
    run = ShownLloyd(points, starts, plane, sampled)
    timeline = Timeline(run, (edit for edit in edits if edit.index < len(run.starts)))
    require_groups(groups, int(np.count_nonzero(timeline.end.sizes)))
    return run, timeline


def _run_warnings(end: Grouping, edits: Sequence[Edit]) -> Iterator[str]:
    if unused := sum(edit.step > end.step or edit.index >= len(end.centres) for edit in edits):
        yield ngettext(
            "{count} of your moves was ignored, because this run has no such step or centre.",
            "{count} of your moves were ignored, because this run has no such step or centre.",
            unused,
        ).format(count=unused)
    if not end.settled:
        yield _("The groups were still changing when the run stopped at step {step}.").format(step=end.step)
