"""Exceptions as a list whose rows open, as a chart, and as the table without them."""

from collections.abc import Sequence

import numpy as np

from workbench.core.blocks import EXACT, Chart, Listing, RowSets, Style
from workbench.core.chart import Axis, Colour, Points
from workbench.core.numbers import format_number
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import naming_column, row_names
from workbench.models.prediction.rules.rule import amounts_in
from workbench.models.prediction.unusual.finding import KINDS, Finding, cell_words
from workbench.models.prediction.unusual.survey import Survey
from workbench.models.showing import MOST_BARS, MOST_POINTS, sample_note, sample_rows

MOST_LISTED = 100
COLOURS: tuple[Colour, ...] = ("muted", 1, 0)


def exception_listings(table: Table, findings: Sequence[Finding]) -> list[Listing]:
    """One to read, with the worst, and one with every detail of them all."""
    rows, naming = np.array([each.row for each in findings], int), naming_column(table)
    named = {} if naming is None else {"name": row_names(naming, rows, "{number}")}
    details = Table(
        {
            "rank": np.arange(len(rows)) + 1,
            "row": rows + 1,
            **named,
            "kind": [KINDS[each.kind] for each in findings],
            "column": [each.column for each in findings],
            "value": [cell_words(table[each.column], each.row) for each in findings],
            "expected": [each.expected for each in findings],
            "surprise": [each.surprise for each in findings],
            "reason": [each.reason for each in findings],
        }
    )
    headings = {"rank": _("Rank"), "row": _("Row"), "name": "" if naming is None else naming.name, "kind": _("Kind")}
    headings |= {"column": _("Column"), "value": _("Value"), "expected": _("Expected"), "surprise": _("Surprise")}
    headings |= {"reason": _("Reason")}
    styles, members = {"row": EXACT, "surprise": Style(digits=2)}, RowSets.of(rows[:, None])
    note = _("Surprise is 1 at the limit of what is ordinary.")
    whole = Listing(
        "exceptions",
        _("Every exception"),
        details,
        headings,
        styles,
        note=note,
        prominence="working" if findings else "data",
        members=members,
        offer="table" if findings else "",
    )
    if not findings:
        return [whole]
    note = _("Correct or delete them in the table, or keep it without them under “Use the result”.")
    if len(rows) > MOST_LISTED:
        note += " " + _("All {count} are under “Show the working”.").format(count=format_number(len(rows)))
    brief = Table(details[name].take(slice(MOST_LISTED)).pruned() for name in ("row", *named, "kind", "reason"))
    return [
        Listing("worst", _("Exceptions, the worst first"), brief, headings, styles, note=note, members=members),
        whole,
    ]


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
