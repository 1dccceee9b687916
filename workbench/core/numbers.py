"""Numbers written for people, with the decimal and thousands marks of their locale."""

import math
from decimal import Decimal
from typing import NamedTuple

MISSING = "–"
_UNITS_WRITTEN_FIRST = frozenset([*"$€£¥₹₩₽₺₪", "US$", "AU$", "CA$", "NZ$", "HK$", "A$", "C$", "R$", "S$"])


class Marks(NamedTuple):
    decimal: str = "."
    thousands: str = ","


_marks = Marks()


def marks() -> Marks:
    return _marks


def use_marks(chosen: Marks) -> None:
    """Set the marks for the whole process. The window and the command line do so as they start."""
    global _marks
    _marks = chosen


def format_number(value: float, unit: str = "", digits: int = 4) -> str:
    """`value` to `digits` significant digits, though never rounded left of the decimal mark."""
    if math.isnan(value):
        return MISSING
    size = abs(value)
    if size == 0 or 1e-5 <= size < 1e15:
        decimals = max(0, digits - 1 - math.floor(math.log10(size))) if size else 0
        text = f"{size:,.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if decimals else text
        if is_written_first(unit) and len(text.partition(".")[2]) == 1:
            text = f"{size:,.2f}"
    else:
        text = f"{size:.{digits}g}".replace("inf", "∞")
    text = _localised(text)
    if unit:
        text = unit + text if is_written_first(unit) else f"{text} {unit}"
    return "−" + text if value < 0 else text


def format_percent(share: float, digits: int = 3) -> str:
    """A share as a percentage. Only certainty reads 100%."""
    if math.isnan(share):
        return MISSING
    if share < 1 - 1e-12 and float(f"{share:.{digits}g}") == 1:
        return ">" + format_number(100 - 10.0 ** (2 - digits), digits=digits) + "%"
    return format_number(share * 100, digits=digits) + "%"


def format_exact(value: float, unit: str = "") -> str:
    """The digits that a spreadsheet would show in a cell. `unit` is a column's, so "%" is for a share."""
    if math.isnan(value):
        return ""
    value *= 100 if unit == "%" else 1
    return with_unit(f"{value:.0f}" if abs(value) < 2**53 and value % 1 == 0 else f"{value:.15g}", unit)


def with_unit(digits: str, unit: str) -> str:
    """`digits`, as Python writes them, in the user's marks. Only amounts with a unit get thousands marks."""
    if unit in ("", "%"):
        return _localised(digits) + unit
    sign, size = "-" * digits.startswith("-"), digits.removeprefix("-")
    size += "0" * (is_written_first(unit) and len(size.partition(".")[2]) == 1)
    size = _localised(f"{Decimal(size):,}" if size.replace(".", "").isdigit() else size)
    return sign + (unit + size if is_written_first(unit) else f"{size} {unit}")


def is_written_first(unit: str) -> bool:
    return unit in _UNITS_WRITTEN_FIRST


def _localised(text: str) -> str:
    whole, point, rest = text.partition(".")
    return whole.replace(",", _marks.thousands) + (point and _marks.decimal) + rest
