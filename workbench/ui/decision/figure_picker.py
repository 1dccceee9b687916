"""Chooses a figure of a table, a calculation, a forecast or a learned model, for a link."""

from collections.abc import Callable, Collection

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from workbench.core.cells import parse_number
from workbench.core.formula import SUMMARIES, Formula, Link, Quoted, written_name
from workbench.core.model import Input, Model
from workbench.core.numbers import format_number
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.calculation.sheet import Calculation
from workbench.project.figure_links import Argument, figure_link
from workbench.project.items import Item, Project
from workbench.ui.widgets import label, panel, scrolling, styled

MOST_ROWS_SHOWN, ROW_HEIGHT = 8, 32


class FigurePicker(QWidget):
    """A learned model's input starts as the figure of the same name among `names`, if there is one."""

    def __init__(self, item: Item, content: Table | Model, names: Collection[str], changed: Callable[[], None]) -> None:
        super().__init__()
        self._item, self.figure, self.summary = item, QComboBox(), QComboBox(self)
        self.summary.setVisible(isinstance(content, Table))
        self.inputs: dict[str, QLineEdit | QComboBox] = {}
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        if isinstance(content, Table):
            self.figure.addItems([c.name for c in sorted(content.columns, key=lambda c: c.kind != "number")])
            self.summary.addItems(SUMMARIES)
            form.addRow(_("Column"), self.figure)
            form.addRow(_("Figure"), self.summary)
        elif isinstance(content, Calculation) and not content.outputs:
            self._offer_inputs(content, form)
        else:
            self.figure.addItems([output.name for output in reversed(content.outputs)])
            form.addRow(_("Figure"), self.figure)
            own = {name.casefold(): written_name(name) for name in names if item.kind == "analysis"}
            self.inputs = {each.name: _field(each, own.get(each.name.casefold(), "")) for each in content.inputs}
            form.addRow(label(_("Set any inputs to a number or a formula. The rest stay as shown."), "small"))
            form.addRow(self._input_rows())
        for field in (self.figure, self.summary, *self.inputs.values()):
            (field.textChanged if isinstance(field, QLineEdit) else field.currentTextChanged).connect(lambda: changed())

    def link(self, project: Project) -> Link:
        arguments: list[tuple[str, Argument]] = []
        for name, field in self.inputs.items():
            if isinstance(field, QComboBox):
                arguments.append((name, Quoted(field.currentText())))
            elif text := field.text().strip().removeprefix("="):
                arguments.append((name, Formula((text,)) if (number := parse_number(text)) is None else number))
        link = figure_link(project, self._item, self.figure.currentText(), arguments)
        return replace(link, summary=self.summary.currentText())

    def _offer_inputs(self, content: Calculation, form: QFormLayout) -> None:
        """Where nothing is worked out, as in a forecast, there is nothing to set."""
        self.figure.addItems([each.name for each in content.inputs])
        self.figure.setCurrentIndex(max(0, self.figure.findText("likely", Qt.MatchFlag.MatchEndsWith)))
        form.addRow(_("Figure"), self.figure)

    def _input_rows(self) -> QWidget:
        rows = QFormLayout()
        rows.setContentsMargins(0, 0, 0, 0)
        for name, field in self.inputs.items():
            rows.addRow(label(name[:30], wrap=False), field)
        area = scrolling(panel(rows))
        area.setFixedHeight(min(rows.sizeHint().height() + 4, MOST_ROWS_SHOWN * ROW_HEIGHT))
        return area


def _field(wanted: Input, text: str) -> QLineEdit | QComboBox:
    if isinstance(wanted.base, str):
        box = QComboBox()
        box.addItems(wanted.categories)
        return box
    return styled(QLineEdit(text, placeholderText=format_number(wanted.base, wanted.unit)), "box")
