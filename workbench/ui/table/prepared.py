"""The view of a prepared table: the rows as the chosen step leaves them, and what that step did."""

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.result import OUTPUT
from workbench.core.table import Table
from workbench.core.words import _
from workbench.project.items import Item
from workbench.ui.popups import bind_keys
from workbench.ui.results.blocks import Warnings
from workbench.ui.results.outcome import OutcomeView
from workbench.ui.session import Session
from workbench.ui.table.rows_view import RowsView
from workbench.ui.view import Verdict
from workbench.ui.widgets import column, label, panel, say, scrolling, tabbed

_NOTHING = Table(())


class PreparedView(RowsView):
    def __init__(self, session: Session, id: str) -> None:
        super().__init__(session, id)
        self.verdict, self.warnings, self.blocks = Verdict(session, id), Warnings(), OutcomeView()
        self.stage = label(role="small")
        self._rows = panel(column(self.toolbar, self.finder, self.filter.report, self.grid, spacing=4))
        details = scrolling(panel(column(self.blocks, None), "surface"))
        self.tabs, pages = tabbed({_("Rows"): self._rows, _("Details"): details})
        parts = self.verdict, self.warnings, self.stage, self.tabs, pages, self.problem
        self.setLayout(body := column(*parts, margins=(10, 8)))
        body.setStretchFactor(pages, 1)
        hint = _("These rows are made by the steps. To change a cell, edit the source table, or add a step.")
        for attempt in (self.grid.doubleClicked, self.grid.cleared, self.grid.pasted):
            attempt.connect(lambda *_what: self.complain(hint))
        bind_keys(self, self.commands())

    @property
    def table(self) -> Table:
        """For a step that cannot be done, the rows that it was given. While it runs, those last seen."""
        step, document = self._step, self.session.document
        if step and not document.is_ready(step.id):
            return self.cells.table
        for id in (step.id, step.source) if step else (self.item.source,):
            try:
                if document.is_ready(id) and isinstance(content := document.content_of(id), Table):
                    return content
            except Refusal:
                continue
        return _NOTHING

    @property
    def chosen_rows(self) -> np.ndarray:
        """Charts draw the last step's rows."""
        return super().chosen_rows if self._is_final else np.zeros(0, int)

    def refresh(self) -> None:
        super().refresh()
        step, document = self._step, self.session.document
        outcome = document.outcome(step.id) if step else None
        result = outcome.result if outcome else None
        self.verdict.setVisible(step is not None)
        if step:
            self.verdict.id = step.id
            self.verdict.refresh()
        # A grid that has no rows yet has no stale ones, and must be able to take the keyboard.
        self._rows.setEnabled(step is None or outcome is not None or not self.cells.table.columns)
        self.warnings.seen = self.import_notes
        self.warnings.show_warnings(result.warnings if result else ())
        say(self.stage, self._stage(step, is_refused=outcome is not None and result is None))
        has_details = bool(result and len(result.blocks) > 1)
        if outcome is not None or step is None:
            self.tabs.setCurrentIndex(self.tabs.currentIndex() * has_details)
            self.tabs.setVisible(has_details)
        self.blocks.show_outcome(outcome, without=OUTPUT)
        self.blocks.warnings.hide()

    def show_rows(self, rows: np.ndarray) -> None:
        self.session.choose_step(self.id)
        super().show_rows(rows)

    def export(self) -> None:
        if self._is_final and self.session.document.is_ready(self.id) and self.table is self.cells.table:
            return super().export()
        self.complain(_("Only the finished table can be exported. Choose the last step, and see that it works."))

    @property
    def _step(self) -> Item | None:
        return self.session.chosen_step(self.id)

    @property
    def _is_final(self) -> bool:
        if (step := self._step) is None:
            return True
        outcome = self.session.document.outcome(step.id)
        return step is (self.item.steps or ())[-1] and bool(outcome and outcome.result)

    def _stage(self, step: Item | None, is_refused: bool) -> str:
        if step is None:
            return _("No steps yet. Add one on the right.")
        if is_refused:
            return _("These are the rows before this step.") if self.table.columns else ""
        steps = self.item.steps or ()
        text = _("These are the rows after step {number} of {count}. Analyses use those after the last.")
        return "" if step is steps[-1] else text.format(number=steps.index(step) + 1, count=len(steps))
