"""Which columns of a table can be learned from, and why the others cannot."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from workbench.core.cells import cell_text
from workbench.core.errors import Refusal
from workbench.core.making import Cut, Making, Scaled
from workbench.core.model import MILLISECONDS_A_YEAR
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.table import DATE_TYPE, KINDS, Column, Kind, Table
from workbench.core.words import _, count_of, listed
from workbench.models.parts import is_part

INPUT_KINDS: tuple[Kind, ...] = ("number", "category", "date")
ANY_KIND: tuple[Kind, ...] = tuple(KINDS)
# Between these sizes, ratios and their squares stay finite.
LARGEST = 1e40
SMALLEST_SPREAD = 1e-40
# With fewer rows or values than this, a pattern could be chance or a sum by hand.
MANY = 30
_NAME_OF_A_CODE = re.compile(r"(?i:(^|[\W_])(id|code|key|no\.?|nr\.?)$|^id[\W_]|^(index|row|#)$)|[a-z]I[dD]$")
_NAME_OF_A_PERSON = re.compile(
    r"(?i)(customer|cust|client|patient|user|member|account|student|pupil|employee|person|subject|participant|respondent"
    r"|household|buyer|borrower|guest|donor|player|subscriber|company|firm)[\W_]*(id|code|key|no\.?|nr\.?|number|name|#)?"
)
_NAME_OF_A_MEASURE = re.compile(r"(?i)^[xyzt]\d*$|(^|[\W_])(age|time|period|year|quarter|month|week|day|hour)s?$")


def numbers_in(column: Column) -> np.ndarray:
    """A number or date column's values, with NaN for all that are unusable. Dates are years, such as 2024.5."""
    if column.kind == "date":
        return np.where(column.missing, np.nan, 1970 + column.values.astype(np.int64) / MILLISECONDS_A_YEAR)
    values = column.values
    if values.min(initial=0) >= -LARGEST and values.max(initial=0) <= LARGEST:
        return values
    return np.where(np.abs(values) <= LARGEST, values, np.nan)


def dates_of(years: np.ndarray) -> np.ndarray:
    """The way back from `numbers_in`."""
    return np.asarray(np.round((years - 1970) * MILLISECONDS_A_YEAR).astype(DATE_TYPE))


def holds_0_or_1(values: np.ndarray) -> bool:
    return bool(np.all((values == 0) | (values == 1) | np.isnan(values)))


def known_numbers(column: Column) -> np.ndarray:
    values = numbers_in(column)
    missing = np.isnan(values)
    return values[~missing] if missing.any() else values


def inputs_of(table: Table) -> list[Column]:
    """The marking of test rows is no input, even after an export has lost its role."""
    return [column for column in table.columns if column.role == "input" and not is_part(column)]


def naming_column(table: Table) -> Column | None:
    return table.with_role("name") or next((column for column in table.columns if column.kind == "text"), None)


def row_names(naming: Column | None, rows: Iterable[int], unnamed: str = _("Row {number}")) -> list[str]:
    return [(naming is not None and cell_text(naming, row)) or unnamed.format(number=row + 1) for row in rows]


def lineage_of(columns: Iterable[Column]) -> tuple[str, ...]:
    """The `made_from` of a column that is worked out from these."""
    return tuple(dict.fromkeys(id for column in columns for id in column.lineage))


def columns_meant(table: Table, chosen: Sequence[str] | None, *kinds: Kind) -> list[Column]:
    """The chosen columns, or else every input of these kinds."""
    columns = [table[name] for name in chosen] if chosen else [c for c in inputs_of(table) if c.kind in kinds]
    if not columns:
        message = _("The table has no {kinds} column among its inputs.")
        raise Refusal(message.format(kinds=_(" or ").join(KINDS[kind] for kind in kinds)), setting="columns")
    return columns


def category_counts(column: Column) -> np.ndarray:
    return np.bincount(column.values + 1, minlength=len(column.labels) + 1)[1:]


def gap_counts(columns: Iterable[Column]) -> dict[str, int]:
    """How many cells of each column are missing or unusable."""
    return {c.name: int(np.count_nonzero(c.missing if c.has_labels else np.isnan(numbers_in(c)))) for c in columns}


def require_rows(count: int, least: int) -> None:
    if count < least:
        message = _("This needs at least {least} usable rows, and the table has {count}.")
        raise Refusal(message.format(least=least, count=count))


def is_named_as_code(name: str) -> bool:
    return bool(_NAME_OF_A_CODE.search(name))


def is_named_as_person(name: str) -> bool:
    return bool(_NAME_OF_A_PERSON.fullmatch(name))


def choose_inputs(
    table: Table, chosen: Sequence[str] | None, answer: str | None, is_test: np.ndarray | None = None
) -> tuple[list[str], list[str]]:
    """The names of the columns to learn from, and a warning for those left out. `answer` is never an input.

    A row that `is_test` can show a column to be unfit, but never make it fit.
    """
    if chosen:
        if answer in chosen:
            message = _("“{name}” holds the answers, so it cannot be an input as well.")
            raise Refusal(message.format(name=answer), setting="columns")
        for name in chosen:
            require_usable(table[name], "columns")
        return list(chosen), []
    columns = [column for column in inputs_of(table) if column.name != answer]
    faults = {}
    for column in columns:
        report_progress()
        fault = fault_of(column) or identifies_rows(column, len(columns) == 1)
        if not fault and is_test is not None and not is_test.all() and (fault := fault_of(column.take(~is_test))):
            fault = _("in the training rows, {cause}").format(cause=fault)
        faults[column.name] = fault or (_gives_away(column, table[answer]) or _names_people(column) if answer else "")
    if answer and len(usable := [name for name, fault in faults.items() if not fault]) > 1:
        cause = _("the values are those of “{name}” in other words or units (choose such a column to use it)")
        faults |= {name: cause.format(name=answer) for name in usable if _restates(table[name], table[answer])}
    if answer and (naming := table.with_role("name")) and naming.name != answer:
        faults[naming.name] = _("it names the rows")
    names = [name for name, fault in faults.items() if not fault]
    warnings = [
        _("Left out {names}: {cause}.").format(names=quoted([n for n in faults if faults[n] == fault]), cause=fault)
        for fault in dict.fromkeys(faults.values())
        if fault
    ]
    if not names:
        raise Refusal(" ".join([_("There is no column to learn from."), *warnings]), setting="columns")
    return names, warnings


def is_informative(column: Column) -> bool:
    is_used = column.role in ("input", "target") and not is_part(column)
    return is_used and not (fault_of(column) or identifies_rows(column, alone=False))


def require_usable(column: Column, setting: str) -> None:
    if setting == "target" and column.is_filled:
        message = _(
            "A step filled the gaps of “{name}”, so a score would rest on invented answers. "
            "Give it the role of target, or leave it out of that step."
        )
        raise Refusal(message.format(name=column.name), setting=setting)
    if fault := fault_of(column):
        raise Refusal(_("“{name}” cannot be used: {cause}.").format(name=column.name, cause=fault), setting=setting)


def quoted(names: Sequence[str], most: int = 12) -> str:
    return listed((_("“{name}”").format(name=name) for name in names), most)


def tally_note(message: str, counts: dict[str, int]) -> list[str]:
    """One warning for all the columns that have a count, if any has. `cells` stands for “3 cells of “Price””."""
    if not (found := {name: count for name, count in counts.items() if count}):
        return []
    named = (f"{quoted([name])} ({format_number(count)})" for name, count in found.items())
    names, count = listed(named) if len(found) > 1 else quoted([*found]), count_of("cell", sum(found.values()))
    return [message.format(cells=_("{count} of {names}").format(count=count, names=names))]


def fault_of(column: Column) -> str:
    """Why nothing can be learned from the column, if that is so."""
    if column.missing.all():
        return _("every value is missing")
    if column.kind == "text":
        return _("names, codes and free text do not repeat enough to learn from")
    if column.kind == "category":
        counts = category_counts(column)
        if counts.max() == counts.sum():
            return _("every value is the same ({value})").format(value=column.labels[counts.argmax()])
        unique = np.count_nonzero(counts == 1) > 0.9 * counts.sum()
        return _("nearly every row has a code of its own, like an identifier") if unique else ""
    known = known_numbers(column)
    if not len(known):
        return _("the values are infinite or too large (beyond {limit})").format(limit=format_number(LARGEST))
    if (spread := np.ptp(known)) == 0:
        value = format_number(known[0]) if column.kind == "number" else column.cell(int(column.missing.argmin()))
        return _("every value is the same ({value})").format(value=value)
    return _("the values differ too little to calculate with") if spread < SMALLEST_SPREAD else ""


def _names_people(column: Column) -> str:
    """What is learned from who a customer is says nothing about the next one."""
    cause = _("the values say whom a row is about (choose such a column yourself to use it)")
    is_named = is_named_as_person(column.name) and (column.has_labels or not np.any(known_numbers(column) % 1))
    return cause if is_named and len(np.unique(column.values)) > MANY else ""


def _gives_away(column: Column, answers: Column) -> str:
    """One was worked out from the other, or both from a third."""
    cause = _("a calculation ties the values to “{name}”, and would give it away (choose such a column to use it)")
    return "" if set(column.lineage).isdisjoint(answers.lineage) else cause.format(name=answers.name)


def _restates(column: Column, answers: Column) -> bool:
    """Whether it is the answers relabelled, or a straight-line function of them: a file keeps no formula to show it."""
    pair = [each.take(slice(None, None, len(column) // 1000 + 1)) for each in (column, answers)]
    cells = np.array([np.where(c.missing, np.nan, c.values) if c.has_labels else numbers_in(c) for c in pair])
    cells = cells[:, ~np.isnan(cells).any(axis=0)]
    if cells.shape[1] < MANY or np.ptp(cells, axis=1).min() < SMALLEST_SPREAD:
        return False
    if not (column.has_labels or answers.has_labels) and abs(np.corrcoef(cells)[0, 1]) > 1 - 1e-7:
        return True
    counts = {len(np.unique(values)) for values in (*cells, cells[0] + 1j * cells[1])}
    return len(counts) == 1 and counts.pop() <= cells.shape[1] / 5


def identifies_rows(column: Column, alone: bool) -> str:
    """Whole numbers are identifiers if the name says so and they are many, or if they count up with few gaps.

    Counting up is no sign in years, in a column named like a measure, or in one that stands `alone`.
    """
    cause = _("the values look like row numbers or identifiers (choose such a column yourself to use it)")
    match column.making:
        case Making(Scaled(centre, spread), (source,)):
            unscaled = np.round(numbers_in(column) * spread + centre, 4)
            return identifies_rows(Column(source.name, "number", unscaled), alone)
        case Making(Cut(), (source,)) if _NAME_OF_A_CODE.search(source.name):
            return cause
    if column.kind != "number" or np.any(numbers_in(column.take(slice(100))) % 1 > 0):
        return ""
    known = known_numbers(column)
    measures = alone or _NAME_OF_A_MEASURE.search(column.name) or (known.min() >= 1800 and known.max() <= 2200)
    is_named, span = _NAME_OF_A_CODE.search(column.name), np.ptp(known) + 1
    # The more rows there are, the more gaps can be allowed before chance could explain the lack of repeats.
    counts_up = not measures and span - len(known) <= (len(known) - 8) // 2 and span > len(known) / 4
    if not (is_named or counts_up) or np.any(known % 1):
        return ""
    counts = np.unique(known, return_counts=True)[1]
    # Copied rows repeat their identifiers, but numbers that repeated by chance would leave gaps or be uneven.
    has_copies = len(counts) == span and (np.ptp(counts) == 0 or span > len(known) / 1.5)
    if len(counts) == len(known) or (len(counts) > MANY and (is_named or has_copies)):
        return cause
    return ""
