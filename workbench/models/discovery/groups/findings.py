"""What every method says about the groups that it has found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import Block, Chart, Listing, Style, Value
from workbench.core.chart import Label, Mark, Points
from workbench.core.errors import Refusal
from workbench.core.model import Model
from workbench.core.numbers import format_number, format_percent
from workbench.core.result import Result
from workbench.core.table import Column, Table
from workbench.core.words import _, listed, ngettext
from workbench.models.columns import choose_inputs, naming_column, numbers_in, require_rows, row_names
from workbench.models.discovery.groups.charts import group_points, silhouette_chart
from workbench.models.discovery.groups.placing import NearestRowModel, Placing
from workbench.models.discovery.groups.plane import plane_for
from workbench.models.discovery.groups.profiles import Profile, group_column, group_listings, profile_of, traits_of
from workbench.models.discovery.groups.separation import Separation, adjusted_rand_index, separation_of
from workbench.models.discovery.groups.similarity import MEASURES, Measure, Space
from workbench.models.encoding import Encoding
from workbench.models.showing import sample_rows, side_by_side

SCORE = Style(digits=2)
GROUPS_TRIED, MOST_GROUPS_TRIED, PROMISING = 10, 30, 0.5
# Comparing every row with a sample may take this many operations, which is a few seconds.
MOST_EFFORT, SMALLEST_SAMPLE = 1e10, 1000


class Study(NamedTuple):
    """A table's rows, ready to be compared by the columns in `names`."""

    table: Table
    names: list[str]
    space: Space
    label: str | None
    seed: int
    warnings: list[str]
    placing: Placing

    @classmethod
    def of(
        cls,
        table: Table,
        columns: Sequence[str] | None,
        label: str | None,
        seed: int,
        measure: Measure,
        scale: bool,
        order: float = 2,
        disagreement: float = 1,
    ) -> "Study":
        require_rows(len(table), 3)
        names, warnings = choose_inputs(table, columns, label)
        placing = Placing.fit(table, names, measure, scale)
        space = placing.space(table, order, disagreement)
        if space.measure == "gower" and not scale:
            warnings.append(_("Gower's measure always weighs the columns equally."))
        return cls(table, names, space, label, seed, [*warnings, *space.notes], placing)

    @property
    def measure(self) -> Value:
        return Value("measure", _("Distance"), MEASURES[self.space.measure])

    def sample(self, most: int) -> np.ndarray:
        """The rows to compare in pairs. There are fewer than `most` if the table is very large or the measure slow."""
        affordable = round(MOST_EFFORT / len(self.table) / self.space.effort / SMALLEST_SAMPLE) * SMALLEST_SAMPLE
        return sample_rows(len(self.table), min(most, max(affordable, SMALLEST_SAMPLE)), self.seed)

    def sampling_notes(self, sample: np.ndarray) -> list[str]:
        message = _(
            "This method compares every pair of rows, so it found the groups in a random {count} of the {total}. "
            "Every other row then joined the nearest, and a very small group may have been missed."
        )
        counts = {"count": format_number(len(sample)), "total": format_number(len(self.table))}
        return [message.format(**counts)] if len(sample) < len(self.table) else []

    def model(self, rows: np.ndarray, labels: np.ndarray) -> NearestRowModel:
        """New rows join the nearest of these `rows`. The `labels` are those of the whole table."""
        order = self.space.order if self.space.measure == "minkowski" else 2.0
        return NearestRowModel(self.placing, self.space.points[rows], labels[rows], order, self.space.weight)

    def row_names(self, rows: Iterable[int]) -> list[str]:
        return row_names(naming_column(self.table), rows)

    def cells(self, rows: np.ndarray, first: dict[str, np.ndarray]) -> Table:
        """The `first` columns, and then what names these rows and what they were compared by."""
        shown = [c for c in self.table.columns if c.name in self.names or c.role == "name" or c.kind == "text"]
        taken = (column.take(rows) for column in shown)
        usable = (Column.of(c.name, numbers_in(c)) if c.kind == "number" else c for c in taken)
        return side_by_side([*Table(first).columns, *usable])

    def map(self, labels: np.ndarray, centres: Sequence[int] = (), halo: np.ndarray | None = None) -> Chart:
        """The rows in their groups' colours, with the number of each group on its row among the `centres`."""
        encoding = Encoding.fit(self.table, self.names)
        plane = plane_for(points := encoding.points(self.table), encoding, self.seed)
        core = labels if halo is None else np.where(halo, -1, labels)
        marks: list[Mark] = [*group_points(plane, core, labels.max() + 1)]
        if (outer := core[plane.rows] < 0).any():
            marks.append(Points(plane.spots[outer, 0], plane.spots[outer, 1], "muted", _("Halo"), plane.rows[outer]))
        for group, row in enumerate(centres):
            x, y = plane.project(points[[row]]).T
            marks += [
                Points(x, y, "ink", "", np.array([row]), np.full(1, 0.4), 2),
                Label(x.item(), y.item(), str(group + 1)),
            ]
        return Chart("map", _("The groups"), plane.x, plane.y, tuple(marks), plane.note)

    def result(
        self,
        labels: np.ndarray,
        shown: Iterable[Block],
        after: Iterable[Block] = (),
        warnings: Iterable[str] = (),
        *,
        is_natural: bool = False,
        halo: Column | None = None,
        model: Model | None = None,
    ) -> Result:
        """A method that knows its groups to be real says `is_natural`, since a silhouette credits only round ones."""
        sizes, columns = np.bincount(labels), [self.table[name] for name in self.names]
        separation = separation_of(self.space, labels, self.seed)
        profiles = [profile_of(column, labels, len(sizes)) for column in columns]
        agreement, unlabelled = agreement_with(self.table[self.label], labels) if self.label else ([], [])
        summary, *listings = group_listings(profiles, labels, sizes)
        added = Table([group_column(labels, columns, _("Group")), *([] if halo is None else [halo])])
        headings = {"group": _("Group"), "halo": _("Halo")}
        blocks = (
            Value("groups", _("Groups"), len(sizes)),
            Value("silhouette", _("Separation (silhouette, up to 1)"), separation.score, SCORE),
            *agreement,
            *shown,
            _with_silhouettes(summary, separation, labels),
            *listings,
            *after,
            silhouette_chart(separation, labels),
            Listing("columns", _("Each row's group"), added, headings, prominence="data", offer="columns"),
        )
        verdict = _verdict(sizes, separation, is_natural, profiles)
        warnings = (*self.warnings, *unlabelled, *warnings, *_tiny_groups(sizes))
        return Result(verdict, blocks, warnings, len(labels), model)


def try_counts(counts: Iterable[int], score: Callable[[int], float]) -> dict[int, float]:
    """The silhouette of each number of groups up to ten, and of more while it is high and has lately risen."""
    tried: dict[int, float] = {}
    for count in counts:
        is_rising = not tried or (max(tried.values()) > PROMISING and count <= best_count(tried) + 4)
        if count > (MOST_GROUPS_TRIED if is_rising else GROUPS_TRIED):
            break
        tried[count] = score(count)
    return tried


def best_count(tried: dict[int, float]) -> int:
    return max(tried, key=tried.__getitem__, default=2)


def require_groups(wanted: int, possible: int) -> None:
    if possible < wanted:
        message = _("There cannot be {groups} groups, because only {count} rows differ enough to tell apart.")
        raise Refusal(message.format(groups=wanted, count=possible), setting="groups")


def agreement_with(label: Column, labels: np.ndarray) -> tuple[list[Value], list[str]]:
    known = ~label.missing
    if len(np.unique(label.values[known])) < 2:
        message = _("“{name}” needs at least two different values to compare the groups with.")
        raise Refusal(message.format(name=label.name), setting="label")
    title = _("Agreement with {name} (up to 1)").format(name=label.name)
    value = Value("agreement", title, adjusted_rand_index(label.values[known], labels[known]), SCORE)
    warning = _("The agreement covers only the {count} rows where “{name}” is known.")
    return [value], [] if known.all() else [warning.format(count=format_number(int(known.sum())), name=label.name)]


def _with_silhouettes(summary: Listing, separation: Separation, labels: np.ndarray) -> Listing:
    judged = labels[separation.rows]
    means = Column.of("silhouette", np.bincount(judged, separation.silhouettes) / np.bincount(judged))
    *counts, traits = summary.table.columns
    note = ""
    if len(judged) < len(labels):
        message = _("Silhouettes compare every pair of rows, so they are measured on a random {count}.")
        note = message.format(count=format_number(len(judged)))
    headings, styles = summary.headings | {"silhouette": _("Silhouette")}, summary.styles | {"silhouette": SCORE}
    return replace(summary, table=Table([*counts, means, traits]), headings=headings, styles=styles, note=note)


def _tiny_groups(sizes: np.ndarray) -> Iterator[str]:
    if tiny := [str(group + 1) for group in np.flatnonzero(sizes <= sizes.mean() / 20)]:
        yield ngettext(
            "Group {numbers} has very few rows, which may be exceptions or mistakes in the data.",
            "Groups {numbers} have very few rows, which may be exceptions or mistakes in the data.",
            len(tiny),
        ).format(numbers=listed(tiny))


def _verdict(sizes: np.ndarray, separation: Separation, is_natural: bool, profiles: Sequence[Profile]) -> str:
    if len(sizes) == 1:
        return _("With these settings, all the rows form one group.")
    if not (is_natural or separation.is_natural):
        found = _("No real groups were found this way: these {count} are only a convenient split.")
    elif sizes.max() > 0.98 * sizes.sum():
        found = _("Nearly all the rows form one group, and a few stand apart from it.")
    elif separation.score > 0.7:
        found = _("The rows fall into {count} clearly separate groups.")
    elif separation.score > 0.5:
        found = _("The rows fall into {count} fairly distinct groups.")
    elif is_natural:
        found = _("The rows fall into {count} groups, with few rows between them.")
    else:
        found = _("The rows can be split into {count} groups, though these overlap.")
    largest = int(sizes.argmax())
    share = format_percent(sizes[largest] / sizes.sum())
    described = _("The largest, group {number}, holds {share} of the rows and has {traits}.")
    described = described.format(number=largest + 1, share=share, traits=traits_of(profiles, largest))
    return f"{found.format(count=len(sizes))} {described}"
