"""The functions of a column's formula."""

import ast
from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.core.arithmetic import NUMBERS, Language
from workbench.core.column_values import (
    DAY,
    OPERATORS,
    Words,
    as_date,
    as_number,
    as_words,
    days_later,
    finite,
    is_date,
    is_missing,
    is_nothing,
    on_numbers,
    shared_labels,
)
from workbench.core.errors import Refusal
from workbench.core.table import DATE_TYPE, GAPS
from workbench.core.words import _


def _if(test: Any, then: Any, otherwise: Any) -> Any:
    def chosen(first: Any, second: Any, gap: Any) -> Any:
        first, second = (gap if is_nothing(value) else value for value in (first, second))
        return np.where(np.isnan(as_number(test)), gap, np.where(test, first, second))

    given = [value for value in (then, otherwise) if not is_nothing(value)]
    if any(map(is_date, given)):
        first, second = (value if is_nothing(value) else as_date(value) for value in (then, otherwise))
        return chosen(first, second, GAPS["date"])
    if any(isinstance(value, Words) for value in given):
        first, second, labels = shared_labels(as_words(then), as_words(otherwise))
        return Words(chosen(first, second, GAPS["text"]), labels)
    return chosen(then, otherwise, np.nan)


def _down(summarise: Callable[[np.ndarray], Any], least: int = 1) -> Callable[[Any], Any]:
    """A figure for a whole column, from its cells that are not missing."""

    def summary(value: Any) -> Any:
        known = np.atleast_1d(value)[~np.isnan(np.atleast_1d(value))]
        return summarise(known) if len(known) >= least else np.array(GAPS["date" if is_date(value) else "number"])

    return summary


def _down_or_across(name: str, summarise: Callable[[np.ndarray], Any]) -> Callable[..., Any]:
    """sum(Sales) is the column's total, and sum(North, South) is each row's."""

    def summary(first: Any, *rest: Any) -> Any:
        convert = as_date if name in ("min", "max") and is_date(first) else as_number
        return NUMBERS.functions[name](*map(convert, (first, *rest))) if rest else _down(summarise)(convert(first))

    return summary


def _date_part(part: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: np.where(np.isnat(as_date(value)), np.nan, part(as_date(value)))


def _day_part(part: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The calendar is slow, so where many rows share few days it is worked out once for each day."""

    def of_days(value: Any) -> Any:
        days = as_date(value).astype("datetime64[D]")
        is_known, counts = ~np.isnat(days), days.view(np.int64)
        last = counts.max(initial=-(2**62))
        first = counts.min(initial=last, where=is_known)
        if not is_known.any() or last - first >= days.size:
            return _date_part(part)(days)
        answers = np.append(np.nan, part(np.arange(first, last + 1).view(days.dtype)))
        return answers[np.maximum(counts, first - 1) - (first - 1)]

    return of_days


def _count_of(unit: str, dates: Any) -> Any:
    return dates.astype(f"datetime64[{unit}]").astype(np.int64)


def _date(year: Any, month: Any, day: Any) -> Any:
    months = (np.floor(year) - 1970) * 12 + np.floor(month) - 1
    return days_later(np.where(np.abs(months) < 1e5, months, np.nan).astype("datetime64[M]").astype(DATE_TYPE), day - 1)


def _week(dates: Any) -> Any:
    """The ISO week, which belongs to the year of its Thursday."""
    thursdays = ((_count_of("D", dates) + 3) // 7 * 7).astype("datetime64[D]")
    return (thursdays - thursdays.astype("datetime64[Y]")) / DAY // 7 + 1


def _letters(value: Any, count: Any, from_right: bool) -> Words:
    if np.ndim(as_number(count)) or not 0 <= count < 2**31:
        raise Refusal(_("The formula needs one number of letters here, from 0 up."))
    return as_words(value).cut(*((-int(count), None) if from_right and count >= 1 else (0, int(count))))


def _contains(value: Any, part: Any) -> Any:
    wanted = as_words(part).text.casefold()
    return as_words(value).measured(lambda label: wanted in label.casefold())


def _one_of(value: Any, first: Any, *rest: Any) -> Any:
    return NUMBERS.functions["or"](*(OPERATORS[ast.Eq](value, option) for option in (first, *rest)))


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: on_numbers(function) for name, function in NUMBERS.functions.items()},
    **{name: finite(NUMBERS.functions[name]) for name in ("exp", "ln", "log10")},
    "if": _if,
    "missing": lambda value: 1.0 * is_missing(value),
    "oneof": _one_of,
    "sum": _down_or_across("sum", np.sum),
    "average": _down_or_across("average", np.mean),
    "min": _down_or_across("min", np.min),
    "max": _down_or_across("max", np.max),
    "median": on_numbers(_down(np.median)),
    "stdev": on_numbers(_down(lambda known: known.std(ddof=1), least=2)),
    "count": lambda value: np.float64(np.count_nonzero(~is_missing(value))),
    "date": on_numbers(_date),
    "year": _day_part(lambda dates: _count_of("Y", dates) + 1970),
    "quarter": _day_part(lambda dates: _count_of("M", dates) % 12 // 3 + 1),
    "month": _day_part(lambda dates: _count_of("M", dates) % 12 + 1),
    "week": _day_part(_week),
    "day": _day_part(lambda dates: (dates - dates.astype("datetime64[M]")) / DAY // 1 + 1),
    "weekday": _day_part(lambda dates: (_count_of("D", dates) + 3) % 7 + 1),
    "hour": _date_part(lambda dates: _count_of("h", dates) % 24),
    "contains": _contains,
    "len": lambda value: as_words(value).measured(len),
    "upper": lambda value: as_words(value).mapped(str.upper),
    "lower": lambda value: as_words(value).mapped(str.lower),
    "left": lambda value, count: _letters(value, count, from_right=False),
    "right": lambda value, count: _letters(value, count, from_right=True),
}
COLUMNS = Language(OPERATORS, _FUNCTIONS, _("column"), has_text=True)
