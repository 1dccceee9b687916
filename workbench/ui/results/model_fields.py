"""The controls for settings that give values to a model's inputs. Their choices are names, each with its Input."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QSlider, QWidget

from workbench.core.cells import parse_number
from workbench.core.model import Input
from workbench.core.numbers import format_exact, format_number, format_percent
from workbench.core.settings import Parameter
from workbench.core.words import _
from workbench.models.exploring.probing import limits_of, with_range
from workbench.models.exploring.subject import Values
from workbench.ui.results.fields import SLIDER_STEPS, Choices, Field
from workbench.ui.widgets import OneLine, button, column, empty, row, styled

SLIDERS_AT_ONCE, FIGURE_WIDTH = 30, 82
# A value, or None for that of the model, and the gesture that it belongs to.
Give = Callable[[float | str | None, object], None]


def value_in(text: str, each: Input) -> float | str:
    """What is not a number goes on as it is, for the method's check to refuse. Of a percentage, 15 is 15%."""
    if each.percent and (share := parse_number(text + "%")) is not None:
        return share
    return text if each.categories or (number := parse_number(text)) is None else number


def _stops(each: Input) -> list[float]:
    """Round values across the input's range, with its ends and its own value."""
    if each.options:
        return sorted(each.options)
    low, high = limits_of(with_range(each))
    power = 10.0 ** math.floor(math.log10((high - low) / SLIDER_STEPS))
    step = max(next(n * power for n in (1, 2, 5, 10) if (high - low) / (n * power) <= 1.5 * SLIDER_STEPS), each.whole)
    inner = (float(f"{at * step:.12g}") for at in range(math.ceil(low / step), math.floor(high / step) + 1))
    return sorted({*inner, float(each.base), *(() if each.whole else (low, high))})


class _NumberRow(QWidget):
    def __init__(self, each: Input, give: Give) -> None:
        super().__init__()
        self._input, self._give, self._stops, self._gesture = each, give, _stops(each), object()
        self.title, self.line = OneLine(), styled(QLineEdit(), "box")
        self.title.setText(f"{each.name} ({each.unit})" if each.unit else each.name)
        base = (format_percent if each.percent else format_number)(float(each.base))
        self.line.setPlaceholderText(f"{each.base:.1f}" if each.kind == "date" else base)
        self.line.setFixedWidth(FIGURE_WIDTH)
        self.line.editingFinished.connect(self._commit)
        self.control = QSlider(Qt.Orientation.Horizontal)
        self.control.setMaximum(len(self._stops) - 1)
        self.control.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        self.control.valueChanged.connect(lambda at: give(self._stops[at], self._gesture))
        self.line.setAccessibleName(each.name)
        self.setLayout(column(self.title, row(self.control, self.line), spacing=0))

    def show_value(self, value: float | str | None) -> None:
        number = float(self._input.base if value is None else value)
        if not self.line.isModified():
            self.line.setText("" if value is None else format_exact(number, "%" * self._input.percent))
        self.control.blockSignals(True)
        self.control.setValue(min(range(len(self._stops)), key=lambda at: abs(self._stops[at] - number)))
        self.control.blockSignals(False)

    def _commit(self) -> None:
        if self.line.isModified():
            self.line.setModified(False)
            self._give(value_in(text, self._input) if (text := self.line.text().strip()) else None, None)


class _CategoryRow(QWidget):
    def __init__(self, each: Input, give: Give) -> None:
        super().__init__()
        self._values = [None, *each.categories]
        self.title, self.control = OneLine(), QComboBox(minimumContentsLength=8, maxVisibleItems=20)
        self.title.setText(each.name)
        self.control.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.control.addItems([_("As it stands"), *each.categories])
        self.control.activated.connect(lambda at: give(self._values[at], None))
        self.setLayout(column(self.title, self.control, spacing=2))

    def show_value(self, value: float | str | None) -> None:
        self.control.setCurrentIndex(self._values.index(value) if isinstance(value, str) else 0)


class InputSliders(Field):
    """A slider and a box for each number, and a list for each category. An empty box shows the model's own value."""

    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter)
        self._values: dict[str, float | str] = {}
        self._inputs: list[Input] = []
        self.rows: dict[str, _NumberRow | _CategoryRow] = {}
        self._list = column(spacing=6)
        self.reset = button(_("Put all back"), lambda: self.edited.emit({}, None), "link")
        self.more = button("", self._add_rows, "link")
        self.setLayout(column(self._list, row(self.reset, None, self.more)))

    def show_value(self, value: Values | None, choices: Choices) -> None:
        self._values = dict(value or {})
        if (inputs := [each for _name, each in choices]) != self._inputs:
            self._inputs, self.rows = inputs, {}
            empty(self._list)
            self._add_rows()
        for name, own in self.rows.items():
            own.show_value(self._values.get(name))
            styled(own.title, "strong" if name in self._values else "")

    def _add_rows(self) -> None:
        """A network can have hundreds of inputs, so they come a page at a time, with any that are set."""
        waiting = [each for each in self._inputs if each.name not in self.rows]
        for each in (each for at, each in enumerate(waiting) if at < SLIDERS_AT_ONCE or each.name in self._values):
            kind = _CategoryRow if isinstance(each.base, str) else _NumberRow
            made = self.rows[each.name] = kind(each, partial(self._give, each))
            made.control.installEventFilter(self)
            made.control.setAccessibleName(each.name)
            made.show_value(self._values.get(each.name))
            self._list.addWidget(made)
        self.more.setText(_("{count} more").format(count=len(self._inputs) - len(self.rows)))
        self.more.setVisible(len(self.rows) < len(self._inputs))

    def _give(self, each: Input, value: float | str | None, gesture: object) -> None:
        """The one that was moved last comes last."""
        values = {name: own for name, own in self._values.items() if name != each.name}
        is_base = value is None or (value == each.base and not each.categories)
        self.edited.emit(values if is_base else {**values, each.name: value}, gesture)
