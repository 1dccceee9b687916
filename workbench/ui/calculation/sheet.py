"""A calculation's cells. As in a spreadsheet, a value shows what it comes to, and its formula stands beside it."""

from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from workbench.core.formula import Earlier, Formula
from workbench.core.result import Result
from workbench.core.words import _
from workbench.models.calculation.figure import Figure
from workbench.models.calculation.sheet import Calculation
from workbench.models.calculation.typing import FIELDS, Typist
from workbench.ui.grid.model import GridModel, Role
from workbench.ui.theme import colours
from workbench.ui.widgets import LEFT, tip

OPTIONAL = ("whole", "options", "start", "correlations", "better")
# A formula or a distribution is written across these, which it has no use for.
SPAN = ("low", "high", "role")
HELP = {
    "name": _("Formulas refer to a figure by its name. Renaming changes them all."),
    "value": _("Type a number, a formula such as =Price * Volume, or a distribution such as normal(100; 15)."),
    "low": _("The least that it could be. With a high, this makes the input uncertain, or bounds a choice."),
    "high": _("The most that it could be. With a low, this makes the input uncertain, or bounds a choice."),
    "role": _("A choice is yours to set, and can be optimised. An uncertain input is drawn at random. Type c or u."),
    "unit": _("Written with the figure, such as € or hours."),
    "whole": _("Type yes if only whole numbers make sense."),
    "options": _("The only values that a choice can take, as in 1; 2; 5."),
    "start": _("What previous(…) gives for this figure in the first period."),
    "correlations": _("How it moves with other uncertain inputs, from −1 to 1, as in Volume: -0.6; Cost: 0.3."),
    "better": _("Type less for a cost or a risk, and more for a gain. Every tool then advises in that direction."),
}


class FigureSheet(GridModel):
    """A row for each figure, and an empty one for the next."""

    def __init__(self) -> None:
        super().__init__()
        self.fields: list[str] = []
        self.calculation, self._typist = Calculation(), Typist()
        self._answers: list[dict[str, object]] = []
        self.answers |= {
            Role.ForegroundRole.value: self._ink,
            Role.BackgroundRole.value: lambda *at: QColor(colours().error_wash) if self._is_at_fault(*at) else None,
            Role.TextAlignmentRole.value: self._alignment,
            Role.ToolTipRole.value: lambda *at: tip(self.fault(at[0]) or self.source(*at)) or None,
        }

    def show(self, calculation: Calculation, typist: Typist, result: Result | None, asked: Collection[str]) -> None:
        """An optional column is on show if it is `asked` for or in use."""
        self.calculation, self._typist = calculation, typist
        self._answers = [{**row} for row in result.tables["figures"].records()] if result else []
        used = {field for field in OPTIONAL for figure in calculation.figures if self._typed(figure, field)}
        looks_back = any(isinstance(part, Earlier) for parts in calculation.uses.values() for part in parts)
        used |= {*asked, *["start"] * looks_back}
        self.fields = [field for field in FIELDS if field not in OPTIONAL or field in used]
        self.reshape(len(calculation.figures) + 1, len(self.fields))

    def figure(self, row: int) -> Figure | None:
        return self.calculation.figures[row] if 0 <= row < len(self.calculation.figures) else None

    def is_spanned(self, row: int) -> bool:
        if (figure := self.figure(row)) is None or figure.is_number:
            return False
        return figure.low is None and figure.high is None and figure.role != "choice"

    def field(self, row: int, column: int) -> str:
        """What typing there changes."""
        return "value" if self.fields[column] in SPAN and self.is_spanned(row) else self.fields[column]

    def fault(self, row: int) -> str:
        return str(self._answers[row].get("fault") or "") if 0 <= row < len(self._answers) else ""

    def text(self, row: int, column: int) -> str:
        if (figure := self.figure(row)) is None:
            return "" if column else _("Add a figure…")
        match self.fields[column]:
            case "value" if figure.is_input and isinstance(figure.cell, float):
                return figure.written(figure.cell)
            case "value" if not self._answers:
                return "…"
            case "value":
                value = self._answers[row]["value"]
                return figure.written(value) if isinstance(value, float) else _("no value")
            case "low" | "high" | "start" as field if (number := getattr(figure, field)) is not None:
                return figure.written(number, with_unit=False)
            case "low" if self.is_spanned(row):
                return "     ".join(filter(None, [self.source(row, column), self.fault(row)]))
        return self.source(row, column)

    def source(self, row: int, column: int) -> str:
        return self._typed(figure, self.field(row, column)) if (figure := self.figure(row)) else ""

    def copied(self, row: int, column: int) -> str:
        return self.source(row, column) if self.field(row, column) == self.fields[column] else ""

    def typed_ending(self, row: int, column: int) -> str:
        figure = self.figure(row)
        return "%" * bool(figure and figure.is_number and figure.percent and self.is_number(column))

    def heading(self, column: int) -> str:
        return FIELDS[self.fields[column]]

    def is_number(self, column: int) -> bool:
        return self.fields[column] in ("value", "low", "high", "start")

    def is_editable(self, row: int, column: int) -> bool:
        return True

    def enter(self, row: int, column: int, text: str) -> bool:
        """The same text is read afresh where it is at fault, since what it links to may be back."""
        return self.request(row, column, text) if self.request and self.fault(row) else super().enter(row, column, text)

    def _typed(self, figure: Figure, field: str) -> str:
        return self._typist.text(self.calculation, figure, field)

    def _alignment(self, row: int, column: int) -> Qt.AlignmentFlag:
        return self.alignment(column) if self.field(row, column) == self.fields[column] else LEFT

    def _is_at_fault(self, row: int, column: int) -> bool:
        """A value that is still to be typed is no error yet."""
        if (figure := self.figure(row)) is None or not self.fault(row) or not self._typed(figure, "value"):
            return False
        fault = self.calculation.faults.get(figure.id)
        return self.fields[column] == (fault.field if fault else "value")

    def _ink(self, row: int, column: int) -> QColor | None:
        if self._is_at_fault(row, column):
            return QColor(colours().error)
        figure, field = self.figure(row), self.fields[column]
        if figure is None or field != self.field(row, column) or (field == "value" and figure.cell is None):
            return QColor(colours().muted)
        return QColor(colours().accent) if field == "value" and isinstance(figure.cell, Formula) else None
