"""What a column's formula works on, and how its operators treat each: numbers, dates and words.

Numbers and dates are numpy values, either whole columns or single. A test gives 1, 0, or missing.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.arithmetic import NUMBERS
from workbench.core.cells import parse_date, retyped
from workbench.core.errors import Refusal
from workbench.core.label_lookup import MANY_LABELS, as_arrow, extended
from workbench.core.labels import relabelled
from workbench.core.table import DATE_TYPE, Column
from workbench.core.words import _

DAY = np.timedelta64(86_400_000, "ms")
FIRST_DATE, LAST_DATE = np.datetime64("0001-01-01", "ms"), np.datetime64("9999-12-31T23:59:59", "ms")


@dataclass(frozen=True)
class Words:
    """Positions in `labels`, with −1 for missing. A quoted text has one position, not an array of them."""

    codes: Any
    labels: tuple[str, ...]
    ordered: bool = False

    @classmethod
    def quoted(cls, text: str) -> "Words":
        return cls(np.int32(0), (text,)) if text else cls(np.int32(-1), ())

    @property
    def text(self) -> str:
        if np.ndim(self.codes):
            raise Refusal(_("The formula needs text in quotes here, not a column."))
        return self.labels[self.codes] if self.codes >= 0 else ""

    def mapped(self, change: Callable[[str], str]) -> "Words":
        return Words(*relabelled(self.codes, [change(label) for label in self.labels]))

    def cut(self, start: int, stop: int | None) -> "Words":
        if len(self.labels) <= MANY_LABELS:
            return self.mapped(lambda label: label[start:stop].strip())
        import pyarrow.compute as pc

        from workbench.core.texts import Texts

        parts = pc.utf8_trim_whitespace(pc.utf8_slice_codeunits(as_arrow(self.labels), start, stop))
        labels, codes = Texts.from_arrow(parts.cast("string")).distinct()
        return Words(*relabelled(np.append(codes, -1)[self.codes], labels))

    def measured(self, measure: Callable[[str], float]) -> Any:
        return np.array([*map(measure, self.labels), np.nan])[self.codes]


def is_date(value: Any) -> bool:
    return not isinstance(value, Words) and value.dtype.kind == "M"


def is_missing(value: Any) -> Any:
    return value.codes < 0 if isinstance(value, Words) else np.isnan(value)


def is_nothing(value: Any) -> bool:
    """Whether it is "", which stands for a missing value of any kind."""
    return isinstance(value, Words) and not value.labels and not np.ndim(value.codes)


def as_number(value: Any) -> Any:
    if isinstance(value, Words):
        raise Refusal(_("The formula calculates with text. Use & to join texts, or make the column a number."))
    if is_date(value):
        raise Refusal(_("The formula uses a date as a number. Subtract dates, or use year(), month() or day()."))
    return value


def as_date(value: Any) -> Any:
    if isinstance(value, Words) and not np.ndim(value.codes) and (date := parse_date(value.text)) is not None:
        return date
    if not is_date(value):
        raise Refusal(_('The formula needs a date here. Write one in quotes: "2026-01-31".'))
    return value


def as_words(value: Any) -> Words:
    if isinstance(value, Words):
        return value
    column = retyped(Column.of("", np.atleast_1d(value)), "text")
    return Words(column.values.reshape(np.shape(value)), column.labels)


def shared_labels(first: Words, second: Words) -> tuple[Any, Any, tuple[str, ...]]:
    """The positions of both in one list of labels, which starts with those of `first`."""
    moved, labels = extended(first.labels, second.labels)
    return first.codes, moved[second.codes], labels


def days_later(dates: Any, days: Any) -> Any:
    milliseconds = np.round(np.where(np.abs(days) < 4e6, days, np.nan) * DAY.astype(float))
    later = dates + milliseconds.astype("timedelta64[ms]")
    return np.where((later >= FIRST_DATE) & (later <= LAST_DATE), later, np.array("NaT", DATE_TYPE))


def on_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: function(*map(as_number, values))


def finite(function: Callable[..., Any]) -> Callable[..., Any]:
    """For what can overflow or divide by zero, so that A/B is as missing inside a formula as it is at the end."""
    return on_numbers(lambda *values: np.where(np.isinf(answer := function(*values)), np.nan, answer))


def _add(left: Any, right: Any) -> Any:
    if is_date(right):
        left, right = right, left
    return days_later(left, as_number(right)) if is_date(left) else as_number(left) + as_number(right)


def _subtract(left: Any, right: Any) -> Any:
    if is_date(right) or (is_date(left) and isinstance(right, Words)):
        return (as_date(left) - as_date(right)) / DAY
    return _add(left, -as_number(right))


def _join(left: Any, right: Any) -> Words:
    """A missing part adds nothing, as in a spreadsheet."""
    left, right = as_words(left), as_words(right)
    starts, ends = ("", *left.labels), ("", *right.labels)
    pairs, codes = np.unique((np.int64(1) + left.codes) * len(ends) + right.codes + 1, return_inverse=True)
    return Words(*relabelled(codes, [starts[pair // len(ends)] + ends[pair % len(ends)] for pair in pairs.tolist()]))


def _comparison(operator: type) -> Callable[[Any, Any], Any]:
    compare, is_equality = NUMBERS.operators[operator], operator in (ast.Eq, ast.NotEq)

    def compared(left: Any, right: Any) -> Any:
        if is_equality and (is_nothing(left) or is_nothing(right)):
            return compare(1.0 * is_missing(left), 1.0 * is_missing(right))
        if is_date(left) or is_date(right):
            return compare(as_date(left), as_date(right))
        if isinstance(left, Words) != isinstance(right, Words):
            raise Refusal(_('The formula compares text with a number. Write a label as "12", and a number as 12.'))
        if not isinstance(left, Words):
            # 0.1 + 0.2 equals 0.3, as it does in a spreadsheet, but no two whole numbers are equal.
            is_close = np.abs(left - right) <= np.minimum(np.abs(right) * 4e-16, 0.5)
            return compare(np.where(is_close, right, left), right)
        if right.ordered or not np.ndim(left.codes):
            return compare(*reversed(_ranks(right, left, is_equality)))
        return compare(*_ranks(left, right, is_equality))

    return compared


def _ranks(column: Words, other: Words, is_equality: bool) -> list[Any]:
    """Letter case in a quoted text counts only where it tells labels apart."""
    if not np.ndim(other.codes) and (wanted := other.text) not in column.labels:
        other = Words.quoted(next((label for label in column.labels if label.casefold() == wanted.casefold()), wanted))
    *both, labels = shared_labels(column, other)
    if not is_equality and not column.ordered:
        raise Refusal(_("Only a category with an order can be compared with < or >. Give the column an order first."))
    if not is_equality and len(labels) > len(column.labels):
        raise Refusal(_("“{label}” is not in the column’s order.").format(label=labels[-1]))
    return [np.where(codes < 0, np.nan, codes) for codes in both]


OPERATORS: dict[type, Callable[..., Any]] = {
    **{operator: on_numbers(function) for operator, function in NUMBERS.operators.items()},
    **{operator: _comparison(operator) for operator in (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)},
    ast.Div: finite(np.divide),
    ast.Pow: finite(np.power),
    ast.Add: _add,
    ast.Sub: _subtract,
    ast.BitAnd: _join,
}
