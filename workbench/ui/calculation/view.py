"""The editor of a calculation: its verdict, its figures with their live values, and the questions to ask of it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox

from workbench.core.result import Result
from workbench.core.words import _
from workbench.models.calculation.figure import Figure
from workbench.models.calculation.sheet import MOST_PERIODS, Calculation
from workbench.models.calculation.typing import FIELDS
from workbench.models.columns import quoted
from workbench.project.calculation_editor import typist_of
from workbench.project.document import Document
from workbench.project.jobs import Outcome
from workbench.ui import questions
from workbench.ui.calculation.distribution_dialog import DistributionDialog
from workbench.ui.calculation.grid import FigureGrid, FigureLine
from workbench.ui.calculation.sheet import HELP, OPTIONAL, FigureSheet
from workbench.ui.decision.link_dialog import NOTHING_TO_LINK, LinkDialog, linkable
from workbench.ui.popups import MenuEntry, bind_keys, menu_button, pop_up_below, shortcut, ticked_if
from workbench.ui.results.outcome import OutcomeView
from workbench.ui.session import Session
from workbench.ui.view import ItemView, Verdict
from workbench.ui.widgets import column, commit_typing, label, panel, row, say, scrolling, tabbed, tip, tool


class CalculationView(ItemView):
    def __init__(self, session: Session, id: str) -> None:
        super().__init__(session, id)
        self.verdict, self.sheet, self.course = Verdict(session, id), FigureSheet(), OutcomeView()
        self.grid, self.bar = FigureGrid(self.sheet), FigureLine(self.sheet, _("Select a cell, then type"))
        self.help, self.notes = label(role="small"), label(role="warning")
        self._asked: set[str] = set()
        self._bar_place = 0, 0
        self.periods = QSpinBox(minimum=1, maximum=MOST_PERIODS)
        self.periods.setKeyboardTracking(False)
        self.periods.setAccessibleName(_("Periods"))
        self.periods.setToolTip(tip(_("With several periods, a formula can use previous(name) and period.")))
        self.distribution = tool("chart-bell-curve", _("Give it a distribution"), self._distribute, _("Distribution…"))
        self.link = tool("link-variant", _("Insert a figure from another item"), self._link, _("Link…"))
        self.more = tool("dots-horizontal", _("Rows and columns"), lambda: pop_up_below(self.more, self.commands()))
        self.link.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.ask = menu_button(_("Ask a question"), partial(questions.model_menu, session, id), "primary")
        self.tools = [self.ask]
        figures = panel(column(self.bar, self.grid, self.problem, self.help))
        course = scrolling(panel(column(self.course, None), "surface"))
        self.tabs, pages = tabbed({_("Figures"): figures, _("Period by period"): course})
        periods = row(label(_("Periods"), wrap=False), self.periods)
        tools = row(self.distribution, self.link, self.more, None, periods, spacing=0)
        self.setLayout(column(self.verdict, self.notes, tools, self.tabs, pages, margins=(12, 8)))
        self.setFocusProxy(self.grid)
        self._connect()

    @property
    def calculation(self) -> Calculation:
        return self.session.document.content(self.id, Calculation)

    @property
    def place(self) -> tuple[int, int]:
        current = self.grid.currentIndex()
        return max(current.row(), 0), max(current.column(), 0)

    def refresh(self) -> None:
        calculation, outcome = self.calculation, self.outcome
        result = outcome.result if outcome else None
        self.verdict.refresh("" if calculation.figures or not outcome else outcome.refusal)
        say(self.notes, " ".join([*calculation.notes[:3], result.values.get("findings", "") if result else ""]).strip())
        (at, across), scrolled = self.place, self.grid.verticalScrollBar().value()
        self.sheet.show(calculation, typist_of(self.session.document.project), result, self._asked)
        self.grid.fit()
        if not self.grid.currentIndex().isValid():
            self.grid.verticalScrollBar().setValue(scrolled)
            self.grid.go_to(min(at, len(calculation.figures)), min(across, self.sheet.shape[1] - 1))
        self.periods.setValue(calculation.periods)
        self.tabs.setVisible(calculation.periods > 1)
        self.tabs.setCurrentIndex(self.tabs.currentIndex() * (calculation.periods > 1))
        over_time = tuple(block for block in result.blocks if block.name == "periods") if result else ()
        self.course.show_outcome(outcome and Outcome(Result("", over_time)))
        self._show_current()

    def commands(self) -> list[MenuEntry]:
        columns: list[MenuEntry] = [
            (ticked_if(field in self.sheet.fields, FIELDS[field]), partial(self._toggle, field)) for field in OPTIONAL
        ]
        keep = partial(self.attempt, lambda document: document.show(document.take_offer(self.id, "calculation").id))
        return [*self._row_commands(), None, (_("More columns"), columns), (_("Copy to a table, for export"), keep)]

    def _connect(self) -> None:
        self.sheet.request = self._type
        self.grid.pasted.connect(self._paste)
        self.grid.cleared.connect(self._clear)
        self.grid.refused.connect(self.complain)
        self.grid.more_entries = self._row_commands
        self.grid.selectionModel().currentChanged.connect(self._leave_cell)
        self.grid.entry.abandoned.connect(self.problem.hide)
        self.grid.entry.continues_in = self.bar
        self.grid.entry.handed_over.connect(self._draft)
        self.bar.editingFinished.connect(self._commit_bar)
        self.bar.returnPressed.connect(self.grid.setFocus)
        shortcut(self.bar, "Escape", self._abandon_bar)
        self.periods.valueChanged.connect(self._set_horizon)
        bind_keys(self.grid, self._moves())

    def _show_current(self) -> None:
        field, figure = self.sheet.field(*self.place), self.sheet.figure(self.place[0])
        if not (self.bar.isModified() and self.bar.hasFocus()):
            self._bar_place, self.bar.field = self.place, field
            self.bar.setText(self.sheet.source(*self.place))
        if figure and (fault := self.sheet.fault(self.place[0])) and (figure.cell is not None or figure.distribution):
            return say(self.help, fault, "objection")
        say(self.help, HELP[field], "small")

    def _leave_cell(self) -> None:
        self.bar.setModified(False)
        self._show_current()

    def _abandon_bar(self) -> None:
        self._leave_cell()
        self.grid.setFocus()

    def _draft(self, text: str) -> None:
        self.bar.setText(text)
        self.bar.setModified(True)

    def _commit_bar(self) -> None:
        if self.bar.isModified() and self.session.document.project.get(self.id):
            self.bar.setModified(False)
            self.sheet.enter(*self._bar_place, self.bar.text())

    def _type(self, at: int, across: int, text: str) -> bool:
        return self.attempt(lambda document: document.set_figures(self.id, at, [{self.sheet.field(at, across): text}]))

    def _paste(self, top: int, left: int, block: list[list[str]]) -> None:
        if self.sheet.field(top, left) == "value" and all(len(set(line)) == 1 for line in block):
            left, block = self.sheet.fields.index("value"), [line[:1] for line in block]
        self.attempt(lambda document: document.paste_figures(self.id, top, self.sheet.fields[left:], block))

    def _clear(self) -> None:
        """Rows whose names are selected are deleted."""
        rows, columns = self.grid.selected_block()
        if 0 in columns:
            self.attempt(self._delete)
        elif rows:
            blanks = [{self.sheet.field(at, across): "" for across in columns} for at in rows]
            self.attempt(lambda document: document.set_figures(self.id, rows[0], blanks))

    def _selected(self) -> list[Figure]:
        return [figure for at in self.grid.selected_block()[0] if (figure := self.sheet.figure(at))]

    def _delete(self, document: Document) -> None:
        document.remove_figures(self.id, [figure.name for figure in self._selected()])

    def _row_commands(self) -> list[MenuEntry]:
        if not (figures := self._selected()):
            return []
        names, figure = quoted([each.name for each in figures], 3), figures[0]
        entries = [(_("Delete {names}").format(names=names), partial(self.attempt, self._delete)), *self._moves()]
        if figure.is_number:
            role = "uncertain" if figure.role == "choice" else "choice"
            change = partial(self.attempt, lambda document: document.set_figure(self.id, figure.name, role=role))
            entries.append((_("Make it a choice") if role == "choice" else _("Make it uncertain"), change))
        if not figure.is_input:
            for better, title in (("more", _("More is better")), ("less", _("Less is better"))):
                entries.append((ticked_if(figure.better == better, title), partial(self._prefer, better)))
        others = [other.name for other in self.calculation.figures if other.is_uncertain and other is not figure]
        if figure.is_uncertain and others:
            entries.append((_("Correlate with"), [(name, partial(self._correlate, name)) for name in others]))
        return entries

    def _moves(self) -> list[MenuEntry]:
        return [(_("Move up\tAlt+Up"), partial(self._move, -1)), (_("Move down\tAlt+Down"), partial(self._move, 1))]

    def _move(self, by: int) -> None:
        commit_typing(self)
        at, across = self.place
        if (figure := self.sheet.figure(at)) and self.sheet.figure(at + by):
            self.attempt(lambda document: document.move_figure(self.id, figure.name, at + by))
            self.grid.go_to(at + by, across)

    def _prefer(self, better: str) -> None:
        self.attempt(lambda document: document.set_figure(self.id, self._selected()[0].name, better=better))

    def _toggle(self, field: str) -> None:
        self._asked ^= {field}
        self.refresh()

    def _correlate(self, name: str) -> None:
        self._asked.add("correlations")
        self.refresh()
        self.grid.go_to(self.place[0], self.sheet.fields.index("correlations"))
        self.grid.edit(self.grid.currentIndex())
        if editor := self.grid.entry.editor:
            editor.setText("; ".join(filter(None, [editor.text(), f"{name}: "])))

    def _set_horizon(self, periods: int) -> None:
        if periods != self.calculation.periods:
            self.attempt(lambda document: document.set_horizon(self.id, periods))

    def _distribute(self) -> None:
        commit_typing(self)
        at = self.place[0]
        dialog = DistributionDialog(self.session, self.sheet.figure(at))
        dialog.accepted.connect(lambda: self._type(at, self.sheet.fields.index("value"), dialog.text))
        dialog.open()

    def _link(self) -> None:
        """The link goes into a formula that is being typed, at the cursor, or else takes the place of the value."""
        project, at = self.session.document.project, self.place[0]
        if not linkable(project, self.id):
            return self.complain(NOTHING_TO_LINK)
        in_bar = (self.bar.text(), self.bar.cursorPosition()) if self.bar.hasFocus() else ("", 0)
        text, cursor = self.grid.entry.take_text() or in_bar
        self.bar.setModified(False)
        self.grid.go_to(at, value := self.sheet.fields.index("value"))

        def finish(accepted: int) -> None:
            link, cut = dialog.text * bool(accepted), max(cursor, 1)
            dialog.deleteLater()
            if text.startswith("="):
                self.bar.setFocus()
                self._draft(text[:cut] + link + text[cut:])
                self.bar.setCursorPosition(cut + len(link))
            elif link:
                self._type(at, value, "=" + link)

        dialog = LinkDialog(self, project, self.id)
        dialog.finished.connect(finish)
        dialog.open()
