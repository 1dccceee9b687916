"""The control for named scenarios: a summary among the settings, and a grid in a window of its own."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog

from workbench.core.model import Input
from workbench.core.numbers import format_exact
from workbench.core.settings import Parameter
from workbench.core.words import _, unique_names
from workbench.models.columns import quoted
from workbench.models.exploring.cases import Cases, case_name, is_case_name
from workbench.models.exploring.subject import Values, written
from workbench.ui.grid.model import GridModel
from workbench.ui.grid.view import ROW_HEIGHT, Grid
from workbench.ui.results.fields import Choices, Field
from workbench.ui.results.model_fields import value_in
from workbench.ui.widgets import button, column, label, row, say

SPARE_COLUMNS, CASE_WIDTH, WINDOW_WIDTH, ROWS_SHOWN = 4, 110, 660, 12


class _CaseCells(GridModel):
    """The first row names the cases, and the first column the inputs."""

    def __init__(self) -> None:
        super().__init__()
        self.heads = 1
        self.inputs: list[Input] = []
        self.cases: list[tuple[str, Values]] = []

    def text(self, row: int, column: int) -> str:
        if column == 0:
            each = self.inputs[row - 1] if row else None
            return f"{each.name}: {written(each, each.base)}" if each else _("Name")
        if column > len(self.cases):
            return ""
        name, values = self.cases[column - 1]
        value = values.get(self.inputs[row - 1].name, "") if row else name
        return value if isinstance(value, str) else format_exact(value, "%" * self.inputs[row - 1].percent)

    def copied(self, row: int, column: int) -> str:
        return self.inputs[row - 1].name if row and not column else self.text(row, column)

    def heading(self, column: int) -> str:
        return str(column) if column else _("Input, as it stands")

    def is_number(self, column: int) -> bool:
        return column > 0

    def is_editable(self, row: int, column: int) -> bool:
        return column > 0


class ScenarioGrid(Field):
    """Each edit counts at once, so the result can be watched while the grid is open."""

    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter)
        self._cells = _CaseCells()
        self._cells.request = lambda row, column, text: self._type(row, column, [[text]])
        self.grid, self.caption, self.editor = Grid(self._cells), label(), QDialog(self)
        self.grid.verticalHeader().hide()
        self.grid.horizontalHeader().setDefaultSectionSize(CASE_WIDTH)
        self.grid.setAccessibleName(parameter.setting.title)
        self.grid.pasted.connect(self._type)
        self.grid.cleared.connect(self._clear)
        hint = label(_("Give each a column. An empty cell keeps the model’s value, and a name is optional."), "small")
        buttons = button(_("Remove all"), lambda: self.edited.emit({}, None)), button(_("Close"), self.editor.close)
        for each in buttons:
            each.setAutoDefault(False)
        self.editor.setWindowTitle(parameter.setting.title)
        self.editor.setLayout(column(hint, self.grid, row(buttons[0], None, buttons[1]), margins=(14, 12)))
        self.opener = button(_("Edit…"), self._open)
        self.setLayout(column(self.caption, row(self.opener, None), spacing=4))
        self.setFocusProxy(self.opener)

    def show_value(self, value: Cases | None, choices: Choices) -> None:
        self._cells.inputs, self._cells.cases = [each for _name, each in choices], list((value or {}).items())
        place, width = self.grid.currentIndex(), SPARE_COLUMNS * (len(value or ()) // SPARE_COLUMNS + 1)
        if self._cells.reshape(len(choices) + 1, 1 + width) and place.isValid():
            self.grid.go_to(min(place.row(), len(choices)), min(place.column(), width))
        self.grid.setColumnWidth(0, self.grid.natural_width(0))
        say(self.caption, quoted(list(value or ()), 8) or self.parameter.setting.unset, "plain" if value else "small")

    def _open(self) -> None:
        if not self.editor.isVisible():
            self.editor.resize(WINDOW_WIDTH, 130 + ROW_HEIGHT * min(self._cells.shape[0], ROWS_SHOWN))
            self.editor.show()
            self.grid.go_to(0, 1)
        self.editor.activateWindow()
        self.grid.setFocus()

    def _clear(self) -> None:
        rows, columns = self.grid.selected_block()
        left = max(columns.start, 1)
        self._type(rows.start, left, [[""] * (columns.stop - left)] * len(rows))

    def _type(self, top: int, left: int, block: Sequence[Sequence[str]]) -> bool:
        """Rows that are pasted with their inputs' names go by those. A column that is left empty goes."""
        inputs = {each.name.casefold(): each for each in self._cells.inputs}
        known, cases = self._cells.inputs, enumerate(self._cells.cases, 1)
        # A name that only says what its case sets is made anew, so that it follows the values.
        names = {at: name for at, (name, own) in cases if not is_case_name(name, known, own)}
        values = {at: dict(own) for at, (_name, own) in enumerate(self._cells.cases, 1)}
        for down, texts in enumerate(block, top):
            if left and down > len(inputs):
                break
            key = self._cells.copied(down, 0) if left else texts[0].strip()
            each = inputs.get(key.casefold())
            for at, text in ((at, text.strip()) for at, text in enumerate(texts, left) if at):
                own = values.setdefault(at, {})
                if down == 0 and (left or each is None):
                    names[at] = text
                elif text:
                    own[each.name if each else key] = value_in(text, each) if each else text
                elif each:
                    own.pop(each.name, None)
        kept = [at for at in sorted(values) if names.get(at) or values[at]]
        titles = unique_names(names.get(at) or case_name(known, values[at]) for at in kept)
        self.edited.emit({title: values[at] for title, at in zip(titles, kept, strict=True)}, None)
        return True
