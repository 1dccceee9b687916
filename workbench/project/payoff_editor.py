"""Edits of a payoff table. Its cells are typed as numbers or formulas."""

from workbench.core.words import _, find_name
from workbench.models.decision import editing
from workbench.models.decision.payoffs import Payoffs
from workbench.project.editor import Editor, Typed, checked_text
from workbench.project.payoff_text import read_cell, read_probability


class PayoffEditor(Editor):
    def set_payoff(self, decision: str, option: str, scenario: str, typed: Typed) -> None:
        payoffs = self.content(decision, Payoffs)
        at = find_name(option, payoffs.options, _("option")), find_name(scenario, payoffs.scenarios, _("scenario"))
        self.set_content(decision, editing.with_payoff(payoffs, *at, read_cell(self.project, payoffs, typed)))

    def set_probability(self, decision: str, scenario: str, typed: Typed) -> None:
        payoffs = self.content(decision, Payoffs)
        at = find_name(scenario, payoffs.scenarios, _("scenario"))
        self.set_content(
            decision, editing.with_probability(payoffs, at, read_probability(self.project, payoffs, typed))
        )

    def set_assumption(self, decision: str, name: str, typed: Typed) -> None:
        """Gives a named figure its value, and adds it if the name is new."""
        payoffs = self.content(decision, Payoffs)
        names = [known.casefold() for known in (*payoffs.assumption_names.values(), checked_text(name).strip())]
        at = names.index(names[-1])
        if at == len(payoffs.assumptions):
            payoffs = editing.with_assumption(payoffs, at, name)
        self.set_content(decision, editing.with_assumed(payoffs, at, read_cell(self.project, payoffs, typed)))
