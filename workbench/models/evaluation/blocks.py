"""An evaluation's charts and tables."""

from collections.abc import Sequence

import numpy as np

from workbench.core.blocks import EXACT, PERCENT, Block, Chart, Listing
from workbench.core.chart import Axis, Bars, Line, Points
from workbench.core.table import Column, Table
from workbench.core.words import _, unique_names
from workbench.models.evaluation.importance import Importance
from workbench.models.evaluation.scores import ClassScore, NumberScore
from workbench.models.evaluation.task import Task
from workbench.models.showing import MOST_BARS, MOST_POINTS, padded_limits, sample_note, sample_rows, strongest_note


def accuracy_chart(score: NumberScore, rows: np.ndarray, target: str, seed: int) -> Chart:
    drawn = sample_rows(len(rows), MOST_POINTS, seed)
    actual, predicted = score.actual[drawn], score.predicted[drawn]
    diagonal = np.array(padded_limits(actual))
    marks = (Line(diagonal, diagonal, "muted", _("Exactly right"), True), Points(actual, predicted, rows=rows[drawn]))
    x, y = (score.style.axis(title.format(target=target)) for title in (_("Actual {target}"), _("Predicted {target}")))
    note = f"{_('Each row is predicted by a model fitted without it.')} {sample_note(len(drawn), len(rows))}"
    return Chart("accuracy", _("Predicted against actual, on unseen rows"), x, y, marks, note.strip())


def confusion_listing(score: ClassScore, task: Task) -> Listing:
    counts, names = score.confusion, unique_names(["actual", "found", *task.classes])
    totals = counts.sum(axis=1)
    found = np.diag(counts) / np.where(totals, totals, np.nan)
    table = Table([Column.of("actual", task.classes), *map(Column.of, names[2:], counts.T), Column.of("found", found)])
    headings = dict(zip(names, (_("Actual"), _("Found"), *task.classes), strict=True))
    styles = dict.fromkeys(names, EXACT) | {"found": PERCENT}
    right = tuple((at, at + 1) for at in range(len(counts)))
    note = _("A row for each actual class, and a column for each answer. “Found” is the share that was answered right.")
    return Listing("confusion", _("Confusion matrix, on unseen rows"), table, headings, styles, right, note)


def importance_blocks(found: Sequence[Importance], predicts: bool) -> tuple[Block, ...]:
    if len(found) < 2:
        return ()
    shown = found[:MOST_BARS]
    rises, is_clear = np.array([each.rise for each in shown]), np.array([each.is_clear and predicts for each in shown])
    marks = (
        Bars(rises[is_clear], np.flatnonzero(is_clear).astype(float), 0, _("Matters")),
        Bars(rises[~is_clear], np.flatnonzero(~is_clear).astype(float), "muted", _("No clear help")),
    )
    note = _(
        "How much the squared error on unseen rows grows when a column is shuffled; 100% is the error of guessing. "
        "Columns that tell the same story share the credit."
    )
    x, y = Axis(_("Added error"), percent=True), Axis("", categories=tuple(each.name for each in shown))
    note, title = f"{note} {strongest_note(len(shown), len(found))}".strip(), _("Which inputs matter")
    table = Table({"column": [each.name for each in found], "added_error": [each.rise for each in found]})
    headings = {"column": _("Column"), "added_error": _("Added error")}
    return (
        Chart("importance", title, x, y, tuple(mark for mark in marks if len(mark.x)), note),
        Listing("inputs", title, table, headings, {"added_error": PERCENT}, prominence="data"),
    )
