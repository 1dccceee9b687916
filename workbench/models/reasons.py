"""Why a model gives a row its answer: in the model's own words, or else by the inputs that moved the answer most."""

from collections.abc import Callable
from functools import cache

import numpy as np

from workbench.core.model import Input, Model
from workbench.core.numbers import format_number
from workbench.core.progress import part_of_progress, report_progress
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import dates_of

MOST_NAMED, MOST_STAND_INS, ROWS_AT_ONCE = 3, 4, 20_000
# The work grows with the rows and with the square of the inputs.
MOST_CELLS = 1_000_000_000
# Writes a number to so many digits.
Writer = Callable[[float, int], str]


def reasons_for(model: Model, rows: Table, answers: Table) -> tuple[Column, str]:
    """A reason for each of the `rows`, whose columns are inputs of the model, and a note on how to read them."""
    if (own := model.reasons(rows)) is not None:
        return Column("reason", "text", own.values, own.labels), ""
    count = min(len(rows), MOST_CELLS // len(rows.columns) ** 2)
    known, codes = {"": -1}, np.full(len(rows), -1, np.int32)
    write = cache(lambda value, digits: format_number(value, digits=digits))
    for at, start in enumerate(starts := range(0, count, ROWS_AT_ONCE)):
        asked = rows.take(some := slice(start, min(start + ROWS_AT_ONCE, count)))
        with part_of_progress(at, len(starts)):
            texts = _sentences(asked, *_moves(model, asked, answers.take(some)), write)
        codes[some] = [known.setdefault(text, len(known) - 1) for text in texts]
    note = _(
        "A reason names the inputs that moved the answer most, each against a typical value. "
        "It shows how the model works, and does not prove cause."
    )
    if count < len(rows):
        note += " " + _("With so many inputs, only the first {count} rows have one.").format(count=format_number(count))
    return Column("reason", "text", codes, tuple(known)[1:]), note


def _moves(model: Model, rows: Table, answers: Table) -> tuple[np.ndarray, bool]:
    """Inputs × rows: what each cell adds to the row's number, or to the probability of its class."""
    chosen, inputs = answers.columns[0], {each.name: each for each in model.inputs}
    before, moves = _levels(answers, chosen), np.zeros((len(rows.columns), len(rows)))
    for at, column in enumerate(rows.columns):
        with part_of_progress(at, len(rows.columns)):
            others = (rows.with_column(other) for other in _stand_ins(inputs[column.name], column))
            after = np.mean([_levels(model.predict(other), chosen) for other in others], axis=0)
        moves[at] = np.where(column.missing | ~np.isfinite(before) | ~np.isfinite(after), 0, before - after)
    return moves, chosen.has_labels


def _levels(answers: Table, chosen: Column) -> np.ndarray:
    first, *shares = answers.columns
    if not first.has_labels:
        return first.values
    if len(shares) != len(first.labels):
        return np.asarray(first.values == chosen.values, float)
    return np.asarray(np.array([share.values for share in shares])[chosen.values, np.arange(len(first))])


def _stand_ins(each: Input, column: Column) -> list[Column]:
    """Several categories, since otherwise the commonest could never be a reason."""
    if isinstance(each.base, str):
        labels = dict.fromkeys((each.base, *each.categories))
        codes = np.zeros(len(column), np.int32)
        return [Column(each.name, "category", codes, (label,), column.id) for label in [*labels][:MOST_STAND_INS]]
    cells = np.full(len(column), each.base)
    return [Column(each.name, each.kind, dates_of(cells) if each.kind == "date" else cells, id=column.id)]


def _sentences(rows: Table, moves: np.ndarray, is_class: bool, write: Writer) -> list[str]:
    sizes, parts = np.abs(moves), [list[str]() for _row in range(len(rows))]
    # For a class, what speaks for it comes first. A move that is small beside the row's largest is not worth a mention.
    order = np.argsort(-np.where(is_class & (moves < 0), sizes / 1e6, sizes), axis=0, kind="stable")[:MOST_NAMED]
    least = np.maximum(sizes.max(axis=0) / 10, 5e-4 if is_class else 1e-9 * sizes.max(initial=0))
    template = _("{name} = {value} ({move} points)") if is_class else _("{name} = {value} ({move})")
    for places in order:
        for at, column in enumerate(rows.columns):
            report_progress()
            own = np.flatnonzero((places == at) & (sizes[at] > least))
            sized = (np.round(100 * moves[at, own], 1), 2) if is_class else (moves[at, own], 3)
            cells = _written(column.values[own], 4, write) if column.kind == "number" else column.take(own).cells()
            for row, cell, move in zip(own.tolist(), cells, _written(*sized, write), strict=True):
                parts[row].append(
                    template.format(name=column.name, value=cell, move=move if "−" in move else f"+{move}")
                )
    return ["; ".join(own) or _("No single input moves the answer") for own in parts]


def _written(values: np.ndarray, digits: int, write: Writer) -> list[str]:
    """Values that round alike are written once. One that lies half-way is left for the writer to round."""
    with np.errstate(all="ignore"):
        scales = 10 ** np.maximum(0, digits - 1 - np.floor(np.log10(sizes := np.abs(values))))
        rounded = np.round(scaled := values * scales)
        is_plain = (np.abs(scaled - rounded) < 0.499) & (sizes > 1e-4) & (sizes < 1e12)
        different, places = np.unique(np.where(is_plain, rounded / scales, values), return_inverse=True)
    texts = [write(value, digits) for value in different.tolist()]
    return [texts[at] for at in places.tolist()]
