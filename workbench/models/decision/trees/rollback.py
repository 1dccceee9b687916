"""A tree rolled back as it stands: every node's value and the best policy, all at once or a node at a time."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from workbench.core.blocks import Listing
from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.stepping import Edit, Frame
from workbench.core.table import Table
from workbench.core.words import _, listed
from workbench.models.decision.payoffs import Cell
from workbench.models.decision.trees.branches import DecisionTree
from workbench.models.decision.trees.rolling import rolled_back

NODES, ASSUMPTIONS = "nodes", "assumptions"
MOST_TERMS = 6


class Progress(NamedTuple):
    step: int
    finished: bool


class Rollback:
    """`gains` are the nodes' values with more as better. Those that rest on a flaw are NaN.

    A value counts the whole path, so that of a node includes what was paid on the way to it.
    """

    def __init__(self, tree: DecisionTree) -> None:
        self.tree, self.outline, self.outlook = tree, tree.outline, tree.outlook
        self.probabilities = tree.figures.probabilities
        self.totals = self.outline.along(np.add, self.outlook.sign * tree.figures.payoffs)
        self.gains = self.under(self.outlook.aversion)
        # Values this close differ only by rounding.
        self.noise = 1e-12 * float(np.abs(np.nan_to_num(self.totals)).max())
        self.gains[np.abs(self.gains) <= self.noise] = 0
        self.values = self.outlook.sign * self.gains + 0.0
        self.is_best = self.outline.is_option & (self.gains >= self.gains[self.outline.parents] - self.noise)
        inner = np.flatnonzero(~self.outline.is_end)
        self.order = inner[np.argsort(-self.outline.depths[inner], kind="stable")]

    def under(self, aversion: float) -> np.ndarray:
        return rolled_back(self.outline, self.probabilities[:, None], self.totals[:, None], aversion)[:, 0]

    def best(self, decision: int) -> list[int]:
        return [at for at in self.outline.children[decision] if self.is_best[at]]

    @cached_property
    def shares(self) -> np.ndarray:
        """The chance of taking each branch from its node. Of options that tie, the first is taken."""
        best = np.flatnonzero(self.is_best)
        shares = np.where(self.outline.is_option, 0, self.probabilities)
        shares[best[np.unique(self.outline.parents[best], return_index=True)[1]]] = 1
        return shares

    @cached_property
    def reach(self) -> np.ndarray:
        """The chance of coming to each node under the best policy."""
        return self.outline.along(np.multiply, self.shares)

    @cached_property
    def reach_after_first(self) -> np.ndarray:
        """The same, if the first option on the way to it were taken."""
        return self.outline.along(np.multiply, np.where(self.outline.depths > 1, self.shares, self.probabilities))

    def listing(self, step: int | None = None) -> Listing:
        """What the canvas shows, with a row for each branch, once `step` nodes have been rolled back."""
        step = len(self.order) if step is None else step
        waiting, is_done = np.isin(np.arange(len(self.gains)), self.order[step:]), step == len(self.order)
        is_decided = self.outline.is_option & ~(waiting | np.isnan(self.gains))[self.outline.parents]
        figures = self.tree.figures
        columns: dict[str, Any] = {
            "probability": np.where(np.isnan(self.probabilities) & ~figures.is_rest, figures.typed, self.probabilities),
            "payoff": figures.payoffs,
            "value": np.where(waiting, np.nan, self.values),
            "best": np.where(is_decided, self.is_best, np.nan),
            "reach": self.reach if is_done and not figures.flaws else np.full(len(waiting), np.nan),
            "current": np.isin(np.arange(len(waiting)), self.order[step - 1 : step] if not is_done else []) * 1.0,
        }
        if figures.flaws:
            flaws = {flaw.at: flaw for flaw in reversed(figures.flaws)}
            columns["flawed"] = [flaws[at].field if at in flaws else None for at in range(len(waiting))]
            columns["flaw"] = [flaws[at].message if at in flaws else None for at in range(len(waiting))]
        return Listing(NODES, _("Nodes"), Table(columns), prominence="data")

    def assumptions(self) -> Listing:
        def worked_out(cell: Cell) -> tuple[float | None, str | None]:
            try:
                return (None if cell is None else self.tree.figures.number(cell)), None
            except Refusal as refusal:
                return None, str(refusal)

        rows = [(each.name, *worked_out(each.cell)) for each in self.tree.assumptions]
        columns = {name: [row[at] for row in rows] for at, name in enumerate(("name", "value", "flaw"))}
        return Listing(ASSUMPTIONS, _("Assumptions"), Table(columns), prominence="data")

    def start(self) -> Progress:
        return Progress(0, False)

    def advance(self, state: Progress, steps: int) -> Progress:
        return Progress(step := min(state.step + steps, len(self.order)), step == len(self.order))

    def edit(self, state: Progress, edit: Edit) -> Progress:
        return state

    def frame(self, state: Progress) -> Frame:
        caption = _("Each end shows the sum of the payoffs on its path. Now work back from right to left.")
        return Frame(
            self._working(int(self.order[state.step - 1])) if state.step else caption, (self.listing(state.step),)
        )

    def _working(self, at: int) -> str:
        children, write = self.outline.children[at], self.outlook.write
        words = {"node": self.tree.title(at), "value": write(self.values[at])}
        if self.outline.is_decision[at]:
            among = listed((write(self.values[child]) for child in children), MOST_TERMS)
            choice = _(" or ").join(f"“{self.tree.branches[best].label}”" for best in self.best(at)[:MOST_TERMS])
            return _("{node}: the best of {among} is {value}, so choose {choice}.").format(
                among=among, choice=choice, **words
            )
        term = "{} × u({})" if self.outlook.aversion else "{} × {}"
        terms = [
            term.format(format_number(self.probabilities[c]), write(self.values[c])) for c in children[:MOST_TERMS]
        ]
        summed = " + ".join(terms + ["…"] * (len(children) > MOST_TERMS))
        template = _("{node}: {sum} = u({value}).") if self.outlook.aversion else _("{node}: {sum} = {value}.")
        return template.format(sum=summed, **words)


def draft_of(tree: DecisionTree) -> Result:
    """As much as can be worked out of a half-finished tree."""
    rollback = Rollback(tree)
    return Result("", (rollback.listing(), rollback.assumptions()))
