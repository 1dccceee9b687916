"""The controls for settings that give a text or a figure to each of many things."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt

from workbench.core.cells import parse_number
from workbench.core.numbers import format_exact
from workbench.core.settings import Parameter
from workbench.core.words import _
from workbench.ui.grid.fitted import FittedGrid
from workbench.ui.grid.model import GridModel
from workbench.ui.results.fields import Choices, Field
from workbench.ui.widgets import column

FIGURE_WIDTH = 76


class _Pairs(GridModel):
    def __init__(self, headings: tuple[str, str]) -> None:
        super().__init__()
        self._headings = headings
        self.choices: Choices = ()
        self.texts: Mapping[Any, str] = {}

    def text(self, row: int, column: int) -> str:
        title, key = self.choices[row]
        return self.texts.get(key, "") if column else title

    def heading(self, column: int) -> str:
        return self._headings[column]

    def is_editable(self, row: int, column: int) -> bool:
        return column == 1


class _GridField(Field):
    HEADINGS: tuple[str, str]

    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter)
        self._cells = _Pairs(self.HEADINGS)
        self.grid = FittedGrid(self._cells, most_rows=10)
        self._cells.request = lambda row, _column, text: self._type({row: text})
        self.grid.pasted.connect(lambda top, _left, block: self._type(dict(enumerate((c[-1] for c in block), top))))
        self.grid.cleared.connect(lambda: self._type(dict.fromkeys(self.grid.selected_block()[0], "")))
        self.grid.horizontalHeader().setSectionResizeMode(self.grid.horizontalHeader().ResizeMode.Stretch)
        self.grid.may_overflow = False
        # The end of a name such as "Hygiene campaign = yes" is what tells it from the next.
        self.grid.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setLayout(column(self.grid))
        self.setFocusProxy(self.grid)

    def _show(self, texts: Mapping[Any, str], choices: Choices) -> None:
        self._cells.choices, self._cells.texts = choices, texts
        self._cells.reshape(len(choices), 2)
        self.grid.fit()

    def _value_of(self, texts: dict[Any, str]) -> object:
        raise NotImplementedError

    def _type(self, typed: Mapping[int, str]) -> bool:
        choices = self._cells.choices
        texts = {
            **self._cells.texts,
            **{choices[row][1]: text.strip() for row, text in typed.items() if row < len(choices)},
        }
        self.edited.emit(self._value_of({key: text for key, text in texts.items() if text}), None)
        return True


class Renaming(_GridField):
    """A new name for any of a column's labels."""

    HEADINGS = _("Label"), _("Becomes")

    def show_value(self, value: Mapping[str, str] | None, choices: Choices) -> None:
        self._show(value or {}, choices)

    def _value_of(self, texts: dict[Any, str]) -> object:
        return texts or None


class Figures(_GridField):
    """A number for any of the states of some nodes."""

    HEADINGS = _("State"), _("Figure")

    def show_value(self, value: Mapping[str, Mapping[str, float]] | None, choices: Choices) -> None:
        given = {(node, state): format_exact(own[state]) for node, own in (value or {}).items() for state in own}
        self._show(given, choices)
        self.grid.horizontalHeader().setSectionResizeMode(1, self.grid.horizontalHeader().ResizeMode.Fixed)
        self.grid.setColumnWidth(1, FIGURE_WIDTH)

    def _value_of(self, texts: dict[Any, str]) -> object:
        figures: dict[str, dict[str, object]] = {}
        for (node, state), text in texts.items():
            figures.setdefault(node, {})[state] = text if (number := parse_number(text)) is None else number
        return figures


class ColumnValues(_GridField):
    """A number or a text for any of a table's columns."""

    HEADINGS = _("Column"), _("Value")

    def show_value(self, value: Mapping[str, float | str] | None, choices: Choices) -> None:
        self._numbers = {name for name, column in choices if column.kind == "number"}
        texts = {name: own if isinstance(own, str) else format_exact(own) for name, own in (value or {}).items()}
        self._show(texts, [(name, name) for name, _column in choices])

    def _value_of(self, texts: dict[Any, str]) -> object:
        numbers = {name: parse_number(text) for name, text in texts.items() if name in self._numbers}
        return texts | {name: number for name, number in numbers.items() if number is not None}
