"""What the results of learned models have in common: answers for new rows, and charts of many rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

import numpy as np

from workbench.core.blocks import EXACT, PERCENT, Listing, RowSets, Style
from workbench.core.errors import Refusal
from workbench.core.model import Model
from workbench.core.numbers import format_number
from workbench.core.settings import Setting
from workbench.core.table import Column, Table
from workbench.core.words import _, unique_names
from workbench.models.columns import naming_column
from workbench.models.matching import matched_inputs
from workbench.models.reasons import reasons_for

MOST_POINTS, MOST_BARS = 5000, 12
PREDICTION = "prediction"
TEST_STYLES = {"t": Style(digits=3), "z": Style(digits=3), "statistic": Style(digits=3), "p_value": Style(digits=2)}
# Each column's heading and cells, by its name.
Headed = Mapping[str, tuple[str, Any]]

NewRows = Annotated[
    Table | None,
    Setting(_("New rows"), _("A table with the same input columns, to get an answer for each row."), unset=_("None")),
]


class Answered(NamedTuple):
    """All that the model `answers`, and the `listing` of what matters most in that."""

    answers: Table
    listing: Listing
    warnings: list[str]


def answer_new_rows(model: Model, new_rows: Table | None, name: str, heading: str) -> tuple[list[Listing], list[str]]:
    """The Listing "predictions", whose column `name` holds the answers, and its warnings. Nothing without rows."""
    if new_rows is None:
        return [], []
    found = answer_rows(model, new_rows, "new_rows", name, heading)
    return [found.listing], found.warnings


def answer_rows(model: Model, rows: Table, setting: str, name: str = PREDICTION, heading: str = "") -> Answered:
    """A prediction comes with its reason. Other answers, such as a group's number, are no amounts to be moved."""
    inputs, within = matched_inputs(model, rows, setting), _("In the new rows: {message}")
    try:
        answers = model.predict(inputs)
    except Refusal as refusal:
        raise Refusal(within.format(message=refusal), setting=setting) from refusal
    taken = ("row", name, "probability", "reason")
    naming = naming_column(Table(column for column in rows.columns if column.name not in taken))
    (first, *shares), note = answers.columns, ""
    columns = [
        Column.of("row", np.arange(len(rows)) + 1),
        *([] if naming is None else [naming]),
        replace(first, name=name, id=name),
    ]
    if first.labels and len(shares) == len(first.labels):
        # With costs, the answer need not be the likeliest class.
        chances = np.array([share.values for share in shares])[first.values, np.arange(len(first))]
        columns.append(Column.of("probability", chances))
    if name == PREDICTION and len(rows):
        reasons, note = reasons_for(model, inputs, answers)
        columns.append(reasons)
    headings = {"row": _("Row"), name: heading or first.name, "probability": _("Probability"), "reason": _("Reason")}
    styles = {"row": EXACT, "probability": PERCENT}
    listing = Listing("predictions", _("The new rows"), Table(columns), headings, styles, note=note)
    return Answered(answers, listing, [within.format(message=note) for note in (*inputs.notes, *answers.notes)])


def headed_listing(name: str, title: str, columns: Headed, styles: Mapping[str, Style] = {}, **more: Any) -> Listing:
    table = Table({key: cells for key, (_heading, cells) in columns.items()})
    headings = {key: heading for key, (heading, _cells) in columns.items()}
    styles = {key: style for key, style in (TEST_STYLES | dict(styles)).items() if key in columns}
    return Listing(name, title, table, headings, styles, **more)


def side_by_side(columns: Sequence[Column]) -> Table:
    names = unique_names(column.name for column in columns)
    return Table(replace(column, name=name, id=name) for column, name in zip(columns, names, strict=True))


def sample_rows(count: int, most: int, seed: int) -> np.ndarray:
    """The positions of all the rows, or of `most` taken at random, in order."""
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(seed).choice(count, most, False))


def rows_by_group(groups: np.ndarray, rows: np.ndarray, count: int) -> RowSets:
    """The `rows` of each of `count` groups. Narrow numbers are sorted in one pass."""
    order = np.argsort(groups.astype(np.min_scalar_type(count)), kind="stable")
    return RowSets(np.r_[0, np.cumsum(np.bincount(groups, minlength=count))], rows[order].astype(np.int32))


def sample_note(drawn: int, count: int) -> str:
    message = _("A random {drawn} of the {count} rows are drawn.")
    return message.format(drawn=format_number(drawn), count=format_number(count)) if drawn < count else ""


def strongest_note(drawn: int, count: int) -> str:
    return _("The strongest {drawn} of {count} are drawn.").format(drawn=drawn, count=count) if drawn < count else ""


def padded_limits(values: np.ndarray) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = 0.06 * (high - low) or 1.0
    return low - margin, high + margin
