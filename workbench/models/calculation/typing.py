"""A calculation's figures as people type and read them: a row for each, with a cell for each of FIELDS."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec.structs import replace

from workbench.core.arithmetic import FIGURES
from workbench.core.cells import parse_number
from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Link, no_links
from workbench.core.model import Distribution
from workbench.core.numbers import format_exact
from workbench.core.table import Table
from workbench.core.words import _, find_name
from workbench.models.calculation.figure import Figure, Unread
from workbench.models.calculation.sheet import Calculation
from workbench.models.calculation.typed_numbers import dress_of, number_in, pieces_of, with_correlations
from workbench.models.calculation.working import in_figure
from workbench.models.decision.vocabulary import DIRECTIONS, meaning
from workbench.models.risk.distributions import read_distribution, write_distribution

FIELDS = {
    "name": _("Name"),
    "value": _("Value"),
    "low": _("Low"),
    "high": _("High"),
    "role": _("Role"),
    "unit": _("Unit"),
    "whole": _("Whole"),
    "options": _("Options"),
    "start": _("Start"),
    "correlations": _("Correlations"),
    "better": _("Better"),
}
_CHOICE = re.compile(r"c|choices?|choose|chosen|decisions?(?: variable)?|decide|control\w*|lever")
_NO_CHOICE = re.compile(
    r"u?|uncertain\w*|risk\w*|random|chance|input|assumption|parameter|formula|output|result|calc\w*"
)
_FIXED = re.compile(r"fixed|constant|known")
_YES, _NO = ("yes", "y", "true", "1", "x", "whole", "integer", "✓"), ("", "no", "n", "false", "0")
_NO_RANGE: dict[str, Any] = {"low": None, "high": None, "role": "uncertain", "options": (), "whole": False}
Row = Mapping[str, Any]


class Written(NamedTuple):
    """A number that has been read already, with the currency or the percent sign that it was written with."""

    number: float
    sign: str


@dataclass(frozen=True)
class Typist:
    """Reads and writes cells. In a project, it is told how to read and write links."""

    read_link: Callable[[str], Link] = no_links
    write_link: Callable[[Link], str] = lambda link: link.text

    def text(self, calculation: Calculation, figure: Figure, field: str) -> str:
        match field, getattr(figure, "cell" if field == "value" else field):
            case "value", Formula() as formula:
                return formula.write(calculation.formula_names, self.write_link)
            case "value", Unread(text):
                return text
            case "value", _ if figure.distribution:
                return write_distribution(figure.distribution)
            case "role", role:
                return str(role) if figure.varies or role == "choice" else ""
            case "whole", whole:
                return "yes" if whole else ""
            case "options", options:
                return "; ".join(map(format_exact, options))
            case "correlations", _:
                related = calculation.correlations[figure.id].items()
                return "; ".join(f"{calculation.names[id]}: {format_exact(strength)}" for id, strength in related)
            case _, int() | float() as number:
                return format_exact(number * 100) + "%" if figure.percent else format_exact(number)
            case _, text:
                return text or ""

    def typed_over(self, calculation: Calculation, rows: Mapping[str, Row]) -> Calculation:
        """With the cells of `rows`, by id. A new id adds a figure. A value that cannot be read is kept as typed."""
        figures = dict(calculation.by_id)
        for id in (id for id in rows if "name" in rows[id] or id not in figures):
            name = " ".join(str(rows[id].get("name") or "").split())
            figures[id] = replace(figures.get(id, Figure(id, name)), name=name)
        named = replace(calculation, figures=tuple(figures.values()))
        for id, figure in named.by_id.items():
            row = self._to_reread(named, figure) | dict(rows.get(id, {}))
            try:
                for field in sorted(row.keys() - {"name", "correlations"}, key=_order_of):
                    figure = replace(figure, **self._read(named, figure, field, row[field]))
                if isinstance(figure.cell, Formula) and figure.low is not None and not any(figure.cell.operands):
                    figure = replace(figure, cell=number_in(figure.cell.write({})))
            except Refusal as refusal:
                raise Refusal(in_figure(figure.name, refusal)) from refusal
            figures[id] = figure
        typed = {id: row["correlations"] for id, row in rows.items() if "correlations" in row}
        return with_correlations(replace(named, figures=tuple(figures.values())), typed)

    def _to_reread(self, calculation: Calculation, figure: Figure) -> dict[str, str]:
        """A name that a formula lacked may have come."""
        if isinstance(figure.cell, Formula):
            ids = (getattr(part, "id", None) for part in figure.cell.operands)
            if all(id is None or id in calculation.formula_names for id in ids):
                return {}
        return {} if figure.is_input else {"value": self.text(calculation, figure, "value")}

    def _read(self, calculation: Calculation, figure: Figure, field: str, typed: Any) -> dict[str, Any]:
        word = ("" if typed is None else format_exact(typed) if isinstance(typed, float) else str(typed)).strip()
        match field:
            case "value":
                return self._value(calculation, figure, typed)
            case "unit":
                return {"unit": word}
            case "role" if _CHOICE.fullmatch(word.casefold()):
                return {"role": "choice"}
            case "role" if _NO_CHOICE.fullmatch(word.casefold()) or (
                _FIXED.fullmatch(word.casefold()) and not figure.varies
            ):
                return {"role": "uncertain"}
            case "role":
                raise Refusal(_("A role is “choice” or “uncertain”, not “{text}”.").format(text=word))
            case "whole" if word.casefold() in _YES + _NO:
                return {"whole": word.casefold() in _YES}
            case "whole":
                raise Refusal(_("Under “whole” goes yes or no, not “{text}”.").format(text=word))
            case "better" if not word or meaning(word, DIRECTIONS):
                return {"better": meaning(word, DIRECTIONS)}
            case "better":
                raise Refusal(_("Under “better” goes more or less, not “{text}”.").format(text=word))
            case "options":
                pieces = typed if isinstance(typed, list | tuple) else pieces_of(word)
                options = tuple(dict.fromkeys(n for piece in pieces if (n := number_in(piece)) is not None))
                first = {"cell": options[0]} if options and figure.cell is None and not figure.distribution else {}
                return {"options": options} | ({"role": "choice"} if options else {}) | first
        return {field: number_in(typed)}

    def _value(self, calculation: Calculation, figure: Figure, typed: Any) -> dict[str, Any]:
        """A formula or a distribution takes the place of the input's range."""
        if isinstance(typed, Distribution | Formula):
            value: Any = typed
        elif not isinstance(typed, str) or not typed.strip() or parse_number(typed.strip().lstrip("=")) is not None:
            return {"cell": number_in(typed), "distribution": None} | dress_of(typed)
        else:
            try:
                names = calculation.formula_names
                value = read_distribution(typed) or Formula.parse(typed, names, self.read_link, FIGURES)
            except Refusal as refusal:
                return {"cell": Unread(typed.strip(), str(refusal)), "distribution": None}
        if isinstance(value, Distribution):
            return _NO_RANGE | {
                "cell": None,
                "distribution": value,
                "whole": figure.whole,
                "percent": "%" in str(typed),
            }
        if not any(value.operands) and (figure.varies or not str(typed).lstrip().startswith("=")):
            return {"cell": number_in(typed), "distribution": None}
        return _NO_RANGE | {"cell": value, "distribution": None, "percent": False}


def _order_of(field: str) -> int:
    """The value comes first, since it clears what it has no use for."""
    return find_name(
        field, ["value", "low", "high", "role", "unit", "whole", "options", "start", "better"], _("part of a figure")
    )


def written_table(calculation: Calculation) -> Table:
    """The table that reads back as this calculation. Past the first five, columns that say nothing are left out."""
    figures, typist = calculation.figures, Typist()
    columns: dict[str, list[Any]] = {f: [typist.text(calculation, each, f) for each in figures] for f in FIELDS}
    for field in ("low", "high", "start"):
        if "%" not in "".join(columns[field]):
            columns[field] = [getattr(figure, field) for figure in figures]
    if calculation.periods > 1:
        columns["periods"] = [calculation.periods, *[None] * (len(figures) - 1)]
    kept = enumerate(columns.items())
    return Table({field: cells for at, (field, cells) in kept if at < 5 or set(cells) - {"", None}})


def typed_calculation(rows: Sequence[Row], periods: int = 1, notes: Sequence[str] = ()) -> Calculation:
    """Its figures may have faults."""
    names = [" ".join(str(row.get("name") or "").split()) for row in rows]
    blank = Calculation(tuple(Figure(name, name) for name in names), periods, tuple(notes))
    return Typist().typed_over(blank, dict(zip(names, rows, strict=True)))


def calculation_of(rows: Sequence[Row], periods: int = 1) -> Calculation:
    """Each row has a `name` and a `value`: a number, a distribution or a formula. Its other keys are among FIELDS."""
    calculation = typed_calculation(rows, periods)
    calculation.require_sound(calculation.names.values())
    return calculation


def starting_calculation() -> Calculation:
    price, volume, cost, fixed = _("Price"), _("Volume"), _("Unit cost"), _("Fixed cost")
    return calculation_of(
        [
            {"name": price, "value": 25, "low": 20, "high": 30, "role": "choice"},
            {"name": volume, "value": 6000, "low": 4000, "high": 9000},
            {"name": cost, "value": 15, "low": 13, "high": 18},
            {"name": fixed, "value": 50000},
            {"name": _("Profit"), "value": f"=({price} - {cost}) * {volume} - {fixed}"},
        ]
    )
