"""What stands beside a tree: the verdict, the settings, and the result in tabs."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from workbench.core.blocks import Listing
from workbench.core.result import Result
from workbench.core.words import _
from workbench.models.decision.editing import with_assumption
from workbench.models.decision.payoffs import Assumption, Fault, Payoffs
from workbench.models.decision.trees.branches import DecisionTree
from workbench.project.jobs import Outcome
from workbench.ui.decision.sheets import AssumptionSheet
from workbench.ui.grid.fitted import FittedGrid
from workbench.ui.popups import MenuEntry
from workbench.ui.results.form import Form
from workbench.ui.results.outcome import OutcomeView
from workbench.ui.session import Session
from workbench.ui.view import ItemView, Verdict
from workbench.ui.widgets import button, column, commit_typing, label, lattice, panel, row, say, scrolling, tabbed, tool

# The blocks on each tab. Any other is on the first.
TABS = {
    _("Advice"): (),
    _("Risk"): ("risk_profile", "cumulative", "utility", "profiles"),
    _("Information"): ("information", "perfect_information", "sample_information", "undefined_information"),
    _("Switches"): ("sensitivity", "switches"),
}
_NOTHING = {
    2: _("Information can be worth something only in a tree with both a decision and a chance node."),
    3: _("Switches are listed where one first option wins, and a figure could make it lose."),
}
_TAB_OF = {name: at for at, names in enumerate(TABS.values()) for name in names}


class OutlookForm(Form):
    def __init__(self, session: Session, id: str) -> None:
        super().__init__(session, id)
        grid = lattice(8, 2)
        for at, name in enumerate(("risk_tolerance", "unit")):
            grid.addWidget(self.title_of(name, wrap=False), 0, at)
            grid.addWidget(self.fields[name], 1, at)
        grid.addWidget(self.fields["losses"], 1, 2)
        self.setLayout(column(grid, *self.problems.values()))


class Assumptions(QWidget):
    """The sheet of a payoff table's assumptions serves for those of a tree."""

    def __init__(self, view: ItemView) -> None:
        super().__init__()
        self._view, self.sheet = view, AssumptionSheet()
        self.grid = FittedGrid(self.sheet, 14)
        self.sheet.request = lambda at, column, text: self._type(at, column, [[text]])
        self.grid.pasted.connect(self._type)
        self.grid.cleared.connect(self._clear)
        self.grid.refused.connect(view.complain)
        self.grid.overran.connect(lambda _column: self._add())
        self.grid.more_entries = self._deletions
        self.add = tool("plus", _("Name a figure"), self._add, _("Assumption"))
        hint = _("Name a figure here, and use it on any branch, as in =Price * 200. One change then reaches them all.")
        self.setLayout(column(label(hint, "small"), self.grid, row(self.add, None), None, margins=(0, 8)))

    @property
    def _tree(self) -> DecisionTree:
        return self._view.session.document.content(self._view.id, DecisionTree)

    def refresh(self, values: Listing | None) -> None:
        assumed, resolved = self._tree.assumed, None
        if values is not None:
            pairs = zip(assumed.assumptions, values.table["value"].cells(), values.table["flaw"].cells(), strict=True)
            worked = (Assumption(a.id, a.name, v if isinstance(v, float) else Fault(str(why))) for a, v, why in pairs)
            resolved = Outcome(resolved=replace(assumed, assumptions=tuple(worked)))
        self.sheet.show(self._view.session.document.project, assumed, resolved, "")
        self.grid.fit()

    def _put(self, change: Callable[[], Payoffs]) -> bool:
        view = self._view
        return view.attempt(lambda d: d.set_content(view.id, replace(self._tree, assumptions=change().assumptions)))

    def _type(self, top: int, left: int, block: list[list[str]]) -> bool:
        return self._put(partial(self.sheet.with_block, top, left, block))

    def _add(self) -> None:
        commit_typing(self)
        if self._put(partial(with_assumption, self._tree.assumed, at := len(self._tree.assumptions))):
            self.grid.setCurrentIndex(self.sheet.index(at, 0))
            self.grid.edit(self.grid.currentIndex())

    def _clear(self) -> None:
        if rows := self.grid.selected_block()[0]:
            self._type(rows[0], 1, [[""]] * len(rows))

    def _deletions(self) -> list[MenuEntry]:
        rows, assumed = self.grid.selected_block()[0], self._tree.assumed
        kept = tuple(each for at, each in enumerate(assumed.assumptions) if at not in rows)
        delete = partial(self._put, lambda: replace(assumed, assumptions=kept))
        return [(_("Delete the assumption"), delete)] if rows else []


class Side(QWidget):
    """Only the tab on show is kept up to date."""

    def __init__(self, view: ItemView) -> None:
        super().__init__()
        self._view, self.verdict = view, Verdict(view.session, view.id)
        self.form, self.assumptions = OutlookForm(view.session, view.id), Assumptions(view)
        self.pages, self._nothing = [OutcomeView() for _title in TABS], [label(role="hint") for _title in TABS]
        bodies = [
            panel(column(*own, None, margins=(0, 8)), "surface") for own in zip(self.pages, self._nothing, strict=True)
        ]
        bodies.append(panel(column(self.assumptions), "surface"))
        self.tabs, stack = tabbed(dict(zip((*TABS, _("Assumptions")), map(scrolling, bodies), strict=True)))
        self.tabs.currentChanged.connect(self._show_tab)
        self.details = panel(details := column(self.form, self.tabs, stack))
        self.more = button(_("Details"), role="link")
        self.more.setCheckable(True)
        self.setLayout(body := column(top := row(self.verdict, self.more), self.details, margins=(10, 8)))
        top.setStretch(0, 1)
        details.setStretchFactor(stack, 1)
        body.setStretch(1, 1)
        self._values: Listing | None = None

    def refresh(self, values: Listing | None) -> None:
        outcome, self._values = self._view.outcome, values
        self.verdict.refresh(outcome.refusal if outcome and not outcome.setting else "")
        self.form.refresh()
        self._show_tab()

    def _show_tab(self) -> None:
        if (tab := self.tabs.currentIndex()) == len(TABS):
            return self.assumptions.refresh(self._values)
        outcome, reason = self._view.outcome, ""
        if outcome and outcome.result:
            blocks = tuple(block for block in outcome.result.blocks if _TAB_OF.get(block.name, 0) == tab)
            outcome = Outcome(Result("", blocks, () if tab else outcome.result.warnings))
            reason = "" if blocks else _NOTHING[tab]
        self.pages[tab].show_outcome(outcome)
        say(self._nothing[tab], reason)
