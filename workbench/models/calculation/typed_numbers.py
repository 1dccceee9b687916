"""The cells of a calculation that hold numbers: one, a list of options, or correlations."""

import math
import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from workbench.core.cells import parse_number
from workbench.core.errors import Refusal
from workbench.core.formula import Formula
from workbench.core.numbers import marks
from workbench.core.numerals import read_numeral
from workbench.core.words import _
from workbench.models.calculation.sheet import Calculation
from workbench.models.calculation.working import in_figure


def dress_of(typed: Any) -> dict[str, Any]:
    """5% stays a percentage, and €5 gives its figure a unit."""
    numeral = read_numeral(typed.strip(), marks().decimal) if isinstance(typed, str) else None
    sign = numeral.unit if numeral else getattr(typed, "sign", "")
    return {"percent": sign == "%"} | ({"unit": sign} if sign not in ("", "%") else {})


def pieces_of(text: str) -> list[str]:
    return re.split(r"[;|]" if re.search("[;|]", text) else r",\s*" if ", " in text else r"[,\s]", text)


def number_in(typed: Any) -> float | None:
    """Arithmetic such as 1/12 is a number too."""
    if typed is None or (isinstance(typed, str) and not typed.strip()):
        return None
    try:
        if not isinstance(typed, str):
            number = float(getattr(typed, "number", typed))
        elif (plain := parse_number(typed.strip().lstrip("="))) is not None:
            number = plain
        else:
            if not typed.lstrip().startswith("=") and re.fullmatch(r"[\d\s.,]+[-–][\d\s.,]+", typed):
                raise ValueError(typed)
            number = Formula.parse(typed).evaluate(lambda _part: math.nan)
        if math.isinf(number):
            raise ValueError(typed)
    except (Refusal, TypeError, ValueError) as error:
        raise Refusal(_("“{text}” is not a number.").format(text=typed)) from error
    return None if math.isnan(number) else number


def with_correlations(calculation: Calculation, typed: Mapping[str, Any]) -> Calculation:
    """A figure's cell names all of its correlations, unless the other figure's cell is typed along with it."""
    if not typed:
        return calculation
    pairs: dict[frozenset[str], float] = {}
    for id, cell in typed.items():
        try:
            for name, strength in _correlations(cell):
                pair = frozenset((id, calculation.figure(name).id))
                if len(pair) == 1 or strength is None or not -1 <= strength <= 1:
                    raise Refusal(_("A correlation is with another input, and from −1 to 1."))
                if pairs.setdefault(pair, strength) != strength:
                    raise Refusal(_("Its correlation with “{name}” is given two values.").format(name=name))
        except Refusal as refusal:
            raise Refusal(in_figure(calculation.names[id], refusal)) from refusal
    related = {
        id: {} if id in typed else {other: strength for other, strength in own.items() if other not in typed}
        for id, own in calculation.correlations.items()
    }
    for (one, other), strength in pairs.items():
        if strength:
            related[one][other] = related[other][one] = strength
    return replace(calculation, figures=tuple(replace(f, correlations=related[f.id]) for f in calculation.figures))


def _correlations(cell: Any) -> list[tuple[str, float | None]]:
    if isinstance(cell, Mapping):
        return [(name, number_in(strength)) for name, strength in cell.items()]
    pieces = [piece for piece in re.split(r";|(?<=[\d%]),\s*(?=[^\W\d])", str(cell or "")) if piece.strip()]
    found = [re.fullmatch(r"\s*(.+?)\s*[:=\s]\s*([-−+]?[\d.,]+%?)\s*", piece) for piece in pieces]
    if not all(found):
        raise Refusal(_("Write correlations as Volume: -0.6; Cost: 0.3."))
    return [(each[1], number_in(each[2])) for each in found if each]
