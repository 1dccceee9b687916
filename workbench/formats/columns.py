"""Gives a column of text its kind, and says what that took."""

import re
from collections.abc import Callable

import numpy as np

from workbench.core.blanks import holds_no_value, means_missing
from workbench.core.dates import FIRST_SHORT_YEAR, Dates, dates_from_numbers
from workbench.core.numbers import format_exact
from workbench.core.numerals import is_code, is_identifier, read_numeral
from workbench.core.quantities import Quantities
from workbench.core.table import Column
from workbench.core.texts import Texts
from workbench.core.words import _, listed, ngettext
from workbench.formats.categories import read_labels
from workbench.formats.choices import ColumnChoice
from workbench.formats.layout import is_value, quoted
from workbench.formats.readings import Habits, Reading

_SAMPLE, _STRAY_SHARE, _FEWEST_VALUES = 500, 0.05, 3
_DATE_NAME = re.compile(
    r"(?<![^\W_])(?<!per[ _])(?<!/)(?:date|day|datum|fecha|дата)(?![^\W_])|日期|日付", re.IGNORECASE
)


def read_column(
    name: str,
    texts: Texts,
    habits: Habits,
    choice: ColumnChoice,
    stored: np.ndarray | None = None,
    keep_words: bool = False,
) -> Reading:
    """A few words among numbers or dates become missing cells, unless `keep_words` makes the column text."""
    marked = {marker: rows for marker in choice.missing if len(rows := texts.rows_with(marker, np.arange(len(texts))))}
    for rows in marked.values():
        texts = texts.emptied(rows)
        stored = None if stored is None else np.where(texts.filled, stored, np.nan)
    if choice.decimal:
        habits = habits._replace(decimal=choice.decimal, sure_of="" if choice.guessed else ".,")
    reading = _read(name, texts, habits, choice, stored, keep_words)
    column, found = reading.column, list(marked)
    for marker in choice.missing if column.kind == "number" else ():
        # A marker such as -999 is also written as -999.00.
        numeral = read_numeral(marker, reading.decimal or habits.decimal)
        if numeral and len(rows := np.flatnonzero(column.values == float(numeral.plain))):
            column, found = column.with_value(rows, np.nan), [*found, marker]
    return reading._replace(column=column, markers={**reading.markers, **dict.fromkeys(found, True)})


def _read(
    name: str, texts: Texts, habits: Habits, choice: ColumnChoice, stored: np.ndarray | None, keep_words: bool
) -> Reading:
    def labels(*notes: str) -> Reading:
        return _labels(name, texts, habits, choice, *notes)

    if choice.kind in ("category", "text") or not (choice.kind or _may_be_values(texts)):
        return labels()
    dates = Dates(texts, points_show_order=choice.day_first is None)
    numbers = Quantities(texts, habits.decimal, stored=stored, insist=bool(choice.decimal))
    if choice.kind != "number" and dates.count > numbers.count:
        reading = _dates(name, dates, habits, choice)
        keep_words |= not dates.has_days  # 2011-12 may be a season as well as a month.
    elif choice.kind:
        reading = _numbers(name, numbers, habits, choice)
        reading.notes.extend(_losses(name, numbers))
    elif codes := _codes(numbers):
        return labels(*_code_notes(name, texts, codes))
    elif len(numbers.currencies) > 1:
        note = _("“{column}” mixes {units}, so it was kept as text.")
        return labels(note.format(column=name, units=listed(numbers.currencies)))
    else:
        reading = _numbers(name, numbers, habits, choice)
    keep_words |= any(shape.startswith("=") for shape in texts.shapes.counts)
    return _with_misfits(reading, texts, None if choice.kind else labels, keep_words)


def number_notes(subject: str, numbers: Quantities, habits: Habits) -> list[str]:
    """What had to be decided to read `numbers`. `subject` says where they stand."""
    notes = []
    if (cell := _guessed_cell(numbers, habits)) and (numeral := read_numeral(cell, numbers.decimal)):
        note = _("In {subject}, the mark in “{text}” could be for decimals or for thousands. It was read as {value}.")
        notes.append(note.format(subject=subject, text=cell, value=format_exact(float(numeral.plain))))
    if len(numbers.marks_shown) > 1:
        notes.append(_("Both decimal points and decimal commas were read in {subject}.").format(subject=subject))
    return notes


def _may_be_values(texts: Texts) -> bool:
    """Whether a sample has enough numbers or dates to be worth reading the whole column for them."""
    if len(texts) > _SAMPLE:
        rows = np.flatnonzero(texts.filled)
        texts = texts.take(rows[:: len(rows) // _SAMPLE + 1])
    counts = texts.shapes.counts
    values = sum(count for shape, count in counts.items() if is_value(shape))
    words = sum(count for shape, count in counts.items() if not holds_no_value(shape)) - values
    return values >= words and (values > 0 or not texts.filled.any())


def _codes(numbers: Quantities) -> set[str]:
    """The shapes that a number would not keep, such as 007, unless fractions show the column to be amounts."""
    counts = numbers.texts.shapes.counts
    codes = set(filter(is_code, counts))
    return codes if sum(counts[shape] for shape in codes) >= numbers.marks_shown.total() else set()


def _code_notes(name: str, texts: Texts, codes: set[str]) -> list[str]:
    """Codes are usually all alike, so a rare one among numbers of several lengths may be a slip."""
    rows = np.flatnonzero(texts.shapes.where(codes))
    lengths = {len(shape) for shape in texts.shapes.counts if shape.isdigit()}
    if len(lengths) < 2 or len(rows) > _STRAY_SHARE * len(texts):
        return []
    note = _("“{column}” was kept as text, because some of it looks like codes: {cells}.")
    return [note.format(column=name, cells=_cells(texts, rows))]


def _losses(name: str, numbers: Quantities) -> list[str]:
    """What is lost by making numbers of a column that would else stay text."""
    notes = []
    if len(numbers.currencies) > 1:
        notes.append(_("“{column}” mixes {units}. Its numbers were taken as they stand."))
    if any(map(is_identifier, numbers.texts.shapes.counts)):
        notes.append(_("In “{column}”, numbers of more than 15 digits were rounded."))
    return [note.format(column=name, units=listed(numbers.currencies)) for note in notes]


def _numbers(name: str, numbers: Quantities, habits: Habits, choice: ColumnChoice) -> Reading:
    values = numbers.values()
    if choice.kind == "date":
        return Reading(Column(name, "date", dates_from_numbers(values)), [])
    if not choice.kind and _DATE_NAME.search(name) and numbers.count and numbers.units == [""]:
        dates = dates_from_numbers(values)
        if (np.isnat(dates) == np.isnan(values)).all():
            note = _("“{column}” holds dates written as plain numbers, so they were read as dates.")
            return Reading(Column(name, "date", dates), [note.format(column=name)])
    notes = number_notes(quoted([name]), numbers, habits)
    if "%" in numbers.units and len(numbers.units) > 1:
        note = _("Only some cells of “{column}” are percentages. 5% was read as a twentieth, and 5 as five.")
        notes.append(note.format(column=name))
    if choice.decimal not in (None, numbers.decimal):
        note = _("The cells of “{column}” prove that its decimal mark is “{mark}”, so that was used.")
        notes.append(note.format(column=name, mark=numbers.decimal))
    return Reading(
        Column(name, "number", values, unit=numbers.unit),
        notes,
        decimal=numbers.decimal,
        is_proven=bool(numbers.marks_shown),
        is_doubtful=bool(numbers.two_way_cell()),
        guess=_guessed_cell(numbers, habits),
        units=tuple(filter(None, numbers.units)),
    )


def _guessed_cell(numbers: Quantities, habits: Habits) -> str:
    cell = numbers.two_way_cell() or ""
    is_settled = habits.sure_of == ".," and habits.decimal == numbers.decimal
    return "" if (is_settled or not numbers.marks_shown) and any(mark in cell for mark in habits.sure_of) else cell


def _dates(name: str, dates: Dates, habits: Habits, choice: ColumnChoice) -> Reading:
    cell, shown, notes = dates.two_way_cell(), dates.day_first_shown(), []
    day_first = habits.day_first if choice.day_first is None else choice.day_first
    guess = cell if cell and (day_first is None or choice.guessed) else ""
    if day_first is None:
        day_first = habits.decimal == "," or dates.day_first_likely()
    if guess and day_first:
        notes.append(_("In “{column}”, dates such as {text} read two ways. The day was taken to come first."))
    elif guess:
        notes.append(_("In “{column}”, dates such as {text} read two ways. The month was taken to come first."))
    elif shown is not None and choice.day_first not in (None, shown):
        notes.append(_("The dates of “{column}” prove the other order of day and month, so that was used."))
    if dates.has_short_years:
        notes.append(_("In “{column}”, years of two digits were taken to lie between {first} and {last}."))
    if dates.has_several_zones:
        notes.append(_("“{column}” has times in more than one time zone. Each was read as on its own clock."))
    notes = [note.format(column=name, text=cell, first=FIRST_SHORT_YEAR, last=FIRST_SHORT_YEAR + 99) for note in notes]
    order = (day_first if shown is None else shown) if dates.has_order else None
    column = Column(name, "date", dates.values(day_first))
    return Reading(column, notes, None, order, is_proven=shown is not None, is_doubtful=bool(cell), guess=guess)


def _with_misfits(reading: Reading, texts: Texts, labels: Callable[..., Reading] | None, keep_words: bool) -> Reading:
    """`reading` with a note on the cells that it could not read, or any `labels` instead if they are too many."""
    name, missing, shapes = reading.column.name, reading.column.missing, texts.shapes
    if not missing.any():
        return reading
    unread = missing & ~shapes.where(set(filter(means_missing, shapes.counts)))
    words = np.flatnonzero(unread & ~shapes.where(set(filter(holds_no_value, shapes.counts))))
    values = int(np.count_nonzero(~missing))
    if labels and len(words) and (keep_words or values < _FEWEST_VALUES or len(words) > max(1, _STRAY_SHARE * values)):
        note = (
            _("“{column}” was kept as text, because not all of it is numbers: {cells}.")
            if reading.column.kind == "number"
            else _("“{column}” was kept as text, because not all of it is dates: {cells}.")
        )
        return labels(*[note.format(column=name, cells=_cells(texts, words))] * (values > len(words)))
    if count := int(np.count_nonzero(unread)):
        note = ngettext(
            "In “{column}”, {count} cell could not be read and counts as missing: {cells}.",
            "In “{column}”, {count} cells could not be read and count as missing: {cells}.",
            count,
        )
        rows = np.concatenate([words, np.setdiff1d(np.flatnonzero(unread), words, assume_unique=True)])
        reading.notes.append(note.format(column=name, count=count, cells=_cells(texts, rows)))
    return reading._replace(na_was_missing="NA" in shapes.counts and values > 0)


def _cells(texts: Texts, rows: np.ndarray, most: int = 3) -> str:
    shown = [_("{text} in row {row}").format(text=quoted([texts[row]]), row=row + 1) for row in rows[:most]]
    return listed(shown + [_("{count} more").format(count=len(rows) - most)] * (len(rows) > most))


def _labels(name: str, texts: Texts, habits: Habits, choice: ColumnChoice, *given_notes: str) -> Reading:
    column, notes, markers, has_strays = read_labels(name, texts, choice, habits.na_is_missing)
    is_doubtful = column.kind == "category" and "NA" in markers
    return Reading(column, [*given_notes, *notes], is_doubtful=is_doubtful, markers=markers, has_strays=has_strays)
