"""Exceptions as a list whose rows open, as a chart, and as the table without them."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import EXACT, Chart, Listing, RowSets, Style
from workbench.core.chart import Axis, Colour, Points
from workbench.core.numbers import format_number
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import naming_column, row_names
from workbench.models.prediction.rules.rule import amounts_in
from workbench.models.prediction.unusual.finding import KINDS, Finding, cell_words
from workbench.models.prediction.unusual.survey import Survey
from workbench.models.showing import MOST_BARS, MOST_POINTS, headed_listing, sample_note, sample_rows

MOST_LISTED = 100
COLOURS: tuple[Colour, ...] = ("muted", 1, 0)


def exception_listings(table: Table, findings: Sequence[Finding]) -> list[Listing]:
    """One to read, with the worst, and one with every detail of them all."""
    rows, naming = np.array([each.row for each in findings], int), naming_column(table)
    named = {} if naming is None else {"name": (naming.name, row_names(naming, rows, "{number}"))}
    cells = {
        "rank": (_("Rank"), np.arange(len(rows)) + 1),
        "row": (_("Row"), rows + 1),
        **named,
        "kind": (_("Kind"), [KINDS[each.kind] for each in findings]),
        "column": (_("Column"), [each.column for each in findings]),
        "value": (_("Value"), [cell_words(table[each.column], each.row) for each in findings]),
        "expected": (_("Expected"), [each.expected for each in findings]),
        "surprise": (_("Surprise"), [each.surprise for each in findings]),
        "reason": (_("Reason"), [each.reason for each in findings]),
    }
    styles, members = {"row": EXACT, "surprise": Style(digits=2)}, RowSets.of(rows[:, None])
    note = _("Surprise is 1 at the limit of what is ordinary.")
    whole = headed_listing("exceptions", _("Every exception"), cells, styles, note=note, members=members)
    if not findings:
        return [replace(whole, prominence="data")]
    note = _("Correct or delete them in the table, or keep it without them under “Use the result”.")
    if len(rows) > MOST_LISTED:
        note += " " + _("All {count} are under “Show the working”.").format(count=format_number(len(rows)))
    brief = Table(whole.table[name].take(slice(MOST_LISTED)).pruned() for name in ("row", *named, "kind", "reason"))
    worst = replace(whole, name="worst", title=_("Exceptions, the worst first"), table=brief, note=note)
    return [worst, replace(whole, prominence="working", offer="table")]


def kept_listing(table: Table, findings: Sequence[Finding]) -> Listing:
    rows = np.delete(np.arange(len(table)), [each.row for each in findings])
    kept = Table(column.take(rows).pruned() for column in table.columns) if findings else Table(table.columns)
    styles = dict.fromkeys(kept.names, EXACT)
    return Listing("kept", _("Without the exceptions"), kept, styles=styles, prominence="data", offer="table")


def exceptions_chart(survey: Survey, findings: Sequence[Finding]) -> list[Chart]:
    """The pair of columns that shows the worst exception that can be drawn."""

    def can_draw(name: str) -> bool:
        return bool(name) and len(survey.table[name].labels) <= MOST_BARS

    if not (shown := next((each for each in findings if can_draw(each.column)), None)):
        return []
    count, up = len(survey.table), survey.table[shown.column]
    others = [shown.against, *(name for name in survey.measures if up.has_labels)]
    across = next((survey.table[name] for name in others if can_draw(name)), Column.of(_("Row"), np.arange(count) + 1))
    (x_axis, x), (y_axis, y) = _places(across, 0), _places(up, 1)
    is_drawn, odd = ~np.isnan(x + y), np.array([each.row for each in findings])
    here = np.array(
        [{each.column, each.against} <= {up.name, across.name, ""} or each.column == up.name for each in findings]
    )
    groups = {
        _("Ordinary"): np.setdiff1d(sample_rows(count, MOST_POINTS, survey.seed), odd),
        _("Odd in these columns"): odd[here],
        _("Odd in others"): odd[~here],
    }
    marks = []
    for (legend, rows), colour in zip(groups.items(), COLOURS, strict=True):
        if len(rows := rows[is_drawn[rows]][:MOST_POINTS]):
            marks.append(
                Points(x[rows], y[rows], colour, legend, rows, np.full(len(rows), 0.7) if colour == 1 else None)
            )
    title = _("{y} against {x}").format(y=up.name, x=across.name)
    return [
        Chart("where", title, x_axis, y_axis, tuple(marks), sample_note(min(count, MOST_POINTS), count), places=(x, y))
    ]


def _places(column: Column, seed: int) -> tuple[Axis, np.ndarray]:
    if not column.has_labels:
        return Axis(column.name, dates=column.kind == "date"), amounts_in(column)
    scatter = np.random.default_rng(seed).uniform(-0.28, 0.28, len(column))
    return Axis(column.name, categories=column.labels), np.where(column.missing, np.nan, column.values + scatter)
