"""The Kohonen map: similar rows laid side by side on a grid, and the segments that they form."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import PERCENT, Block, Listing, Style, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number, format_percent
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.stepping import Timeline
from workbench.core.table import Table
from workbench.core.words import _, ngettext
from workbench.models.columns import INPUT_KINDS, choose_inputs, require_rows
from workbench.models.discovery.groups.findings import SCORE, agreement_with
from workbench.models.discovery.groups.profiles import Profile, group_column, profile_of, traits_of
from workbench.models.discovery.groups.separation import separation_of
from workbench.models.discovery.groups.settings import KnownKinds, Scale
from workbench.models.discovery.groups.similarity import Space, category_spans
from workbench.models.encoding import Encoding
from workbench.models.matching import matched_inputs
from workbench.models.neural.som.grid import Grid
from workbench.models.neural.som.model import MapModel
from workbench.models.neural.som.scene import Surveyor, headings
from workbench.models.neural.som.segments import segment_centres, segment_listings, segments_of
from workbench.models.neural.som.steps import ShownKohonen
from workbench.models.neural.som.training import Schedule, pca_start, random_start
from workbench.models.showing import NewRows, answer_new_rows

LONGEST_SIDE, MOST_AUTOMATIC_CELLS = 60, 400
MOST_WEIGHTS, MOST_PRODUCTS = 1_000_000, 5e12
# A product costs about this many times more when rows are learned one by one.
ONLINE_COST = 30
TWISTED_FROM = 0.25
_AUTOMATIC, _ONLINE = _("Automatic"), ("training", ("online",))


@method("som", _("Kohonen map"), _("How do the rows lie on a map?"), fits="groups")
def som(
    table: Annotated[Table, Setting(_("Data"), _("The rows to lay out on a map."))],
    *,
    columns: Annotated[
        Sequence[str] | None,
        Setting(_("Columns"), _("The columns that place a row."), unset=_("All that suit"), columns=INPUT_KINDS),
    ] = None,
    label: KnownKinds = None,
    width: Annotated[
        int | None, Setting(_("Width"), _("How many cells across."), low=2, high=LONGEST_SIDE, unset=_AUTOMATIC)
    ] = None,
    height: Annotated[
        int | None, Setting(_("Height"), _("How many cells down."), low=1, high=LONGEST_SIDE, unset=_AUTOMATIC)
    ] = None,
    segments: Annotated[
        int | None, Setting(_("Segments"), _("How many to gather the cells into."), low=2, high=16, unset=_AUTOMATIC)
    ] = None,
    grid: Annotated[
        Literal["hexagonal", "square"],
        Setting(_("Grid"), _("The cells' shape."), titles={"hexagonal": _("Hexagonal"), "square": _("Square")}),
    ] = "hexagonal",
    training: Annotated[
        Literal["batch", "online"],
        Setting(
            _("Training"),
            _("Whether the cells move once an epoch, or after every row."),
            titles={"batch": _("Batch"), "online": _("Online, row by row")},
        ),
    ] = "batch",
    start: Annotated[
        Literal["pca", "random"],
        Setting(
            _("Start"),
            _("A flat start is in order already. From a random one, you can watch the net untangle."),
            titles={"pca": _("Flat (PCA)"), "random": _("Random")},
        ),
    ] = "pca",
    new_rows: NewRows = None,
    scale: Scale = True,
    epochs: Annotated[
        int, Setting(_("Epochs"), _("How often every row is presented."), low=1, high=1000, advanced=True)
    ] = 30,
    radius: Annotated[
        float | None,
        Setting(_("First radius"), _("The neighbourhood's, in cells."), 0.1, 100, _AUTOMATIC, advanced=True),
    ] = None,
    final_radius: Annotated[
        float, Setting(_("Last radius"), _("Smaller fits closer; larger is smoother."), 0.1, 5, advanced=True)
    ] = 0.7,
    rate: Annotated[
        float,
        Setting(_("First rate"), _("How far a winner moves towards its row."), 0.01, 1, advanced=True, when=_ONLINE),
    ] = 0.5,
    shuffle: Annotated[
        bool, Setting(_("Shuffle the rows"), _("Or keep the table's order."), advanced=True, when=_ONLINE)
    ] = True,
    rows_in_detail: Annotated[
        int, Setting(_("Rows shown in detail"), _("How many the player takes phase by phase."), 0, 100, advanced=True)
    ] = 2,
    seed: Seed = 0,
) -> Result:
    """A self-organizing map: similar rows lie close on a grid of cells, and the cells gather into segments.

    When: to see many columns at once, and to find segments and what lies between them.

    Reading: neighbouring cells hold similar rows. Ridges in the U-matrix are borders between segments, and a plane
    shows one column over the map.

    Source: Kohonen, Self-Organized Formation of Topologically Correct Feature Maps (1982).
    """
    require_rows(len(table), 3)
    names, warnings = choose_inputs(table, columns, label)
    encoding = Encoding.fit(table, names, scale=scale)
    cells = _grid_for(len(table), width, height, grid == "hexagonal")
    radius = _first_radius(cells, radius, final_radius)
    schedule = Schedule(epochs, radius, final_radius, training == "online", rate, shuffle, rows_in_detail, seed)
    _require_feasible(len(table), cells.cells * len(encoding.terms), schedule)
    points = np.ascontiguousarray(encoding.encode(table))
    surveyor = Surveyor(points, encoding, cells, table[label] if label else None, seed)
    weights = pca_start(points, cells) if start == "pca" else random_start(points, cells, seed)
    timeline = Timeline(run := ShownKohonen(surveyor, weights, schedule, start))
    end = timeline.end
    surveyor.centres = segment_centres(points, end.weights, end.match.winners, segments, seed)
    model = MapModel(encoding, cells, end.weights, segments_of(end.weights, surveyor.centres))
    labels, count = model.segments[end.match.winners], len(surveyor.centres)
    separation = separation_of(Space(points, categories=category_spans(table, encoding)), labels, seed)
    profiles = [profile_of(table[name], labels, count) for name in names]
    agreement, unlabelled = agreement_with(table[label], labels) if label else ([], [])
    answers, doubts = _place_new_rows(model, new_rows)
    _epochs, quantization, topographic = end.errors[-1]
    unit = _("Quantization error (standard deviations)") if scale else _("Quantization error")
    added = Table([group_column(labels, [table[name] for name in names], _("Segment"))])
    blocks: tuple[Block, ...] = (
        Value("segments", _("Segments"), count),
        Value("quantization_error", unit, quantization, Style(digits=3)),
        Value("topographic_error", _("Topographic error"), topographic, PERCENT),
        Value("silhouette", _("Separation (silhouette, up to 1)"), separation.score, SCORE),
        *agreement,
        *answers,
        *segment_listings(profiles, labels),
        *run.frame(end).blocks,
        Listing("columns", _("Each row's segment"), added, {"group": _("Segment")}, prominence="data", offer="columns"),
    )
    warnings += [*encoding.notes(table), *unlabelled, *_map_warnings(topographic), *doubts]
    verdict = _verdict(cells, labels, separation.is_natural, profiles)
    return Result(verdict, blocks, tuple(warnings), len(table), model, timeline)


def _grid_for(rows: int, width: int | None, height: int | None, hexagonal: bool) -> Grid:
    """About 5√rows cells, somewhat wider than high."""
    cells = min(5 * math.sqrt(rows), MOST_AUTOMATIC_CELLS)
    width = width or min(max(round(cells / height if height else math.sqrt(1.3 * cells)), 2), LONGEST_SIDE)
    return Grid(width, height or min(max(round(cells / width), 1), LONGEST_SIDE), hexagonal)


def _first_radius(grid: Grid, chosen: float | None, last: float) -> float:
    if chosen is not None and chosen < last:
        message = _("The neighbourhood shrinks, so the first radius must be at least the last, {last}.")
        raise Refusal(message.format(last=format_number(last)), setting="radius")
    return chosen or max(grid.width / 3, grid.height / 3, last)


def _require_feasible(rows: int, weights: int, schedule: Schedule) -> None:
    if weights > MOST_WEIGHTS:
        message = _("The map would have {count} weights, and {most} is the limit. Use fewer cells or columns.")
        raise Refusal(message.format(count=format_number(weights), most=format_number(MOST_WEIGHTS)), setting="width")
    if rows * weights * schedule.epochs * (ONLINE_COST if schedule.online else 1) > MOST_PRODUCTS:
        message = _("This would take many minutes. Use fewer epochs, cells or rows; batch training is the quicker.")
        raise Refusal(message, setting="epochs")


def _place_new_rows(model: MapModel, new_rows: Table | None) -> tuple[list[Listing], list[str]]:
    listings, doubts = answer_new_rows(model, new_rows, "group", _("Segment"))
    if new_rows is None:
        return listings, doubts
    places = model.predict(matched_inputs(model, new_rows, "new_rows"))
    table = listings[0].table.with_column(places["cell"]).with_column(places["distance"])
    return [replace(listings[0], table=table, headings=headings())], doubts


def _map_warnings(topographic_error: float) -> Iterator[str]:
    if topographic_error > TWISTED_FROM:
        yield _(
            "The map is folded: for {share} of the rows the two nearest cells do not touch, so similar rows may lie "
            "far apart on it. A larger last radius makes it smoother."
        ).format(share=format_percent(topographic_error))


def _verdict(grid: Grid, labels: np.ndarray, is_natural: bool, profiles: Sequence[Profile]) -> str:
    count = int(labels.max()) + 1
    found = ngettext("The {size} map has {count} segment.", "The {size} map has {count} segments.", count)
    if count > 1 and not is_natural:
        found = _("The {size} map shows no natural segments, so these {count} are only a convenient split.")
    largest = _("The largest holds {share} of the rows and has {traits}.")
    largest = largest.format(share=format_percent(float(np.mean(labels == 0))), traits=traits_of(profiles, 0))
    return f"{found.format(size=f'{grid.width} × {grid.height}', count=count)} {largest}"
