"""The rows most like a chosen one, and the distances between all the rows of a small table."""

from typing import Annotated

import numpy as np

from workbench.core.blocks import EXACT, Block, Listing, RowSets, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number
from workbench.core.parallel import in_blocks
from workbench.core.progress import report_progress
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Column, Table
from workbench.core.words import _, find_name
from workbench.models.columns import lineage_of
from workbench.models.discovery.groups.findings import Study
from workbench.models.discovery.groups.settings import Compared, Disagreement, Distance, Order, Scale
from workbench.models.showing import side_by_side

MOST_IN_MATRIX = 30


@method("similar-rows", _("Similar rows"), _("Which rows are most like this one?"), purpose="analysis")
def similar_rows(
    table: Annotated[Table, Setting(_("Data"), _("The rows to compare."))],
    *,
    like: Annotated[str, Setting(_("Most like"), _("A row's name, or its number from 1."))] = "1",
    columns: Compared = None,
    measure: Distance = "automatic",
    order: Order = 3,
    disagreement: Disagreement = 1,
    scale: Scale = True,
    count: Annotated[int, Setting(_("Rows to list"), _("How many of the nearest to show."), 1, 1000)] = 10,
) -> Result:
    """Lists the rows nearest to a chosen one by any measure, and for a small table the distance between every pair.

    When: you want comparable customers, shops or products, or to see how the choice of measure changes what is alike.

    Reading: a distance of 0 means the same. The matching, Jaccard and Gower distances end at 1, and 1 minus the
    distance is their similarity. Compare a distance with that of the typical row.

    Source: Gower, “A general coefficient of similarity and some of its properties”, 1971.
    """
    study = Study.of(table, columns, None, 0, measure, scale, order, disagreement)
    space, row = study.space, _row_called(like, study)
    parts = in_blocks(len(table), space.effort, lambda rows: space.between(space.points[[row]], space.points[rows])[0])
    distances = np.concatenate(parts)
    distances[row] = 0
    others = np.delete(np.arange(len(table)), row)
    typical, last = float(np.median(distances[others])), min(count, len(others)) - 1
    tied = others[np.isclose(distances[others], distances[others].min(), rtol=1e-9, atol=0)]
    near = others[distances[others] <= np.partition(distances[others], last)[last]]
    rows = np.r_[row, near[np.argsort(distances[near], kind="stable")[:count]]]
    cells = study.cells(rows, {"row": rows + 1, "distance": distances[rows]})
    headings, (name, nearest) = {"row": _("Row"), "distance": _("Distance")}, study.row_names(rows[:2].tolist())
    added = Table(
        [Column("distance", "number", distances, made_from=lineage_of([table[each] for each in study.names]))]
    )
    heading, note = _("Distance from {name}").format(name=name), _("The chosen row comes first.")
    blocks: tuple[Block, ...] = (
        study.measure,
        Value("nearest", _("Nearest"), nearest),
        Value("distance", _("Its distance"), float(distances[rows[1]])),
        Listing(
            "similar",
            _("The most similar rows"),
            cells,
            headings,
            {"row": EXACT},
            note=note,
            members=RowSets.of(rows[:, None]),
        ),
        *([_matrix(study)] if len(table) <= MOST_IN_MATRIX else []),
        Listing("columns", heading, added, {"distance": heading}, prominence="data", offer="columns"),
    )
    if len(tied) > 1:
        verdict = _("{count} rows tie as the most like {name}, at a distance of {distance}; the first is {nearest}.")
    else:
        verdict = _("{nearest} is the most like {name}, at a distance of {distance}.")
    verdict = verdict.format(
        count=format_number(len(tied)), name=name, nearest=nearest, distance=format_number(distances[tied[0]], digits=3)
    )
    verdict += " " + _("The typical row lies at {distance}.").format(distance=format_number(typical, digits=3))
    return Result(verdict, blocks, tuple(study.warnings), len(table))


def _row_called(like: str, study: Study) -> int:
    """A number is a position, unless the table is too short for that and it can only be a code."""
    like, count = like.strip(), len(study.table)
    if like.isdecimal() and len(like) < 12 and 1 <= int(like) <= count:
        return int(like) - 1
    names = list[str]()
    for start in range(0, count, 20_000):
        report_progress()
        names += study.row_names(range(count)[start : start + 20_000])
    row = find_name(like, names, _("row"), "like")
    if names.count(names[row]) > 1:
        raise Refusal(_("Several rows are called “{name}”. Give the row's number.").format(name=like), setting="like")
    return row


def _matrix(study: Study) -> Listing:
    names, distances = study.row_names(range(len(study.table))), study.space.among(study.space.points)
    table = side_by_side([Column.of("row", names), *map(Column.of, names, distances)])
    members = RowSets.of(np.arange(len(names))[:, None])
    return Listing("distances", _("The distance between every pair"), table, {"row": _("Row")}, members=members)
