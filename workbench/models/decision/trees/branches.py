"""A decision tree as a value. It is a Model, so every tool for models works on it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Link, unlinked
from workbench.core.model import Input, Model, Output
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.table import Column, Table
from workbench.core.words import _, find_name, unique_names
from workbench.models.decision.payoffs import Assumption, Payoffs
from workbench.models.decision.trees.figures import Figures, Flaw
from workbench.models.decision.trees.levers import Lever, levers_of
from workbench.models.decision.trees.nodes import Branch, Outline, Outlook
from workbench.models.decision.trees.rolling import rolled_back

MOST_BRANCHES, MOST_DEPTH, MOST_INPUTS = 25_000, 200, 200
CELLS_AT_ONCE = 200_000


class DecisionTree(Model, Struct, frozen=True, dict=True, omit_defaults=True, tag="decision-tree"):
    """`branches` are in reading order: each comes before all that follow from it. It may be half finished.

    Once `resolved`, it can `ask` for its links. Once `judged`, its `outlook` holds the settings of its method.
    `reading_notes` say what the reader of its file had to decide or leave out.
    """

    branches: tuple[Branch, ...] = (Branch("root", 0),)
    assumptions: tuple[Assumption, ...] = ()
    reading_notes: tuple[str, ...] = ()
    ask: Any = None
    outlook: Outlook = Outlook()

    def __post_init__(self) -> None:
        depths = [branch.depth for branch in self.branches]
        check_size(len(depths), max(depths, default=0))
        follow = zip(self.branches, depths[1:], strict=False)
        if depths[:1] != [0] or not all(0 < depth <= last.depth + (last.kind != "end") for last, depth in follow):
            raise Refusal(_("A tree needs one root, and each branch must follow a decision or a chance node."))
        self.assumed  # noqa: B018 (It refuses circles and repeated names.)

    @cached_property
    def assumed(self) -> Payoffs:
        """The assumptions, which are named, typed and checked just as those of a payoff table."""
        return Payoffs((), (), (), assumptions=self.assumptions)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.branches)

    @cached_property
    def figures(self) -> Figures:
        return Figures(self.outline, self.assumptions, self.ask or unlinked)

    @cached_property
    def levers(self) -> list[Lever]:
        return self._all_levers[:MOST_INPUTS]

    @cached_property
    def _all_levers(self) -> list[Lever]:
        levers = levers_of(self.outline, self.assumptions)
        if len(levers) > MOST_INPUTS:
            levers.sort(key=lambda lever: min((self.branches[at].depth for at in lever.places), default=0))
        return levers

    @property
    def notes(self) -> tuple[str, ...]:
        """What any result about it must mention."""
        cut = _("Of the tree’s {count} figures, only the {most} nearest its root can be varied.")
        cut = cut.format(count=format_number(len(self._all_levers)), most=MOST_INPUTS)
        return self.reading_notes + (cut,) * (len(self._all_levers) > MOST_INPUTS)

    @cached_property
    def inputs(self) -> tuple[Input, ...]:
        return tuple(map(self._input, self.levers))

    @property
    def outputs(self) -> tuple[Output, ...]:
        options = [self.branches[at] for at in self.outline.first_options]
        *names, whole = unique_names([*(option.label for option in options), _("Value of the tree")])
        own = (Output(n, self.outlook.unit, id=o.id, option=o.label) for n, o in zip(names, options, strict=True))
        return (*own, Output(whole, self.outlook.unit, id="tree"))

    @property
    def needs(self) -> tuple[str, ...]:
        return ()

    def links(self) -> Iterator[Link]:
        cells = [cell for branch in self.branches for cell in (branch.probability, branch.payoff)]
        for cell in (*cells, *(assumption.cell for assumption in self.assumptions)):
            if isinstance(cell, Formula):
                yield from cell.links

    def resolved(self, answer: Callable[[Link], float]) -> "DecisionTree":
        """Its formulas stay, so that its assumptions can still be varied."""
        return replace(self, ask=answer)

    def judged(self, losses: bool = False, risk_tolerance: float | None = None, unit: str = "") -> "DecisionTree":
        outlook = Outlook(losses, risk_tolerance, unit.strip())
        return self if outlook == self.outlook else replace(self, outlook=outlook)

    def title(self, at: int) -> str:
        """A node's name, and where it stands."""
        template = _("“{name}” (after {place})") if at else "“{name}”"
        return template.format(name=self.branches[at].name, place=self.outline.place(at))

    def require_finished(self) -> None:
        if self.figures.flaws:
            raise Refusal(self._located(min(self.figures.flaws)))
        if len(self.branches) == 1:
            raise Refusal(_("The tree has no branches yet. Begin with a decision or a chance node."))
        if all(branch.payoff is None for branch in self.branches):
            raise Refusal(_("No branch has a payoff yet. Payoffs add up along each path, and a cost is negative."))

    def answer(self, table: Table) -> Table:
        given = {each.name: table[each.name].values for each in self.inputs if each.name in table.names}
        names = [output.name for output in reversed(self.outputs)]
        answers = zip(names, self.evaluate(given, names), strict=True)
        return Table(Column.of(name, np.broadcast_to(values, len(table))) for name, values in answers)

    def evaluate(self, values: Mapping[str, Any], outputs: Sequence[str]) -> list[np.ndarray]:
        """Later decisions are made anew in each case. A case with impossible probabilities is NaN."""
        self.require_finished()
        shape = np.broadcast_shapes((1,), *map(np.shape, values.values()))
        moved = {
            lever: np.broadcast_to(np.asarray(values[lever.name], float), shape).ravel()
            for lever in self.levers
            if lever.name in values
        }
        worth = self.outlook.sign * self.gains(moved, np.full(shape, self.outlook.aversion).ravel())
        names = [output.name for output in self.outputs]
        return [worth[find_name(name, names, _("output"))].reshape(shape) for name in outputs]

    def gains(self, values: Mapping[Lever, np.ndarray], aversions: np.ndarray) -> np.ndarray:
        """A row for each output and a column for each case, in which more is better."""
        rows, size = [*self.outline.first_options, 0], max(16, CELLS_AT_ONCE // len(self.branches))
        gains = np.empty((len(rows), len(aversions)))
        for start in range(0, len(aversions), size):
            report_progress()
            part = slice(start, start + size)
            moved = {lever: own[part] for lever, own in values.items()}
            probabilities, payoffs = self.figures.in_cases(moved, len(aversions[part]))
            totals = self.outline.along(np.add, self.outlook.sign * payoffs)
            gains[:, part] = rolled_back(self.outline, probabilities, totals, aversions[part])[rows]
        return gains

    def _input(self, lever: Lever) -> Input:
        base = 0.0
        # Until it is resolved, a link has no value, but its name is needed.
        with suppress(Refusal):
            base = self.figures.number(lever.cell)
        return Input(lever.name, "number", base, unit=self.outlook.unit * (lever.what == "payoff"), id=lever.id)

    def _located(self, flaw: Flaw) -> str:
        if flaw.field == "name":
            return _("At {node}: {fault}").format(node=self.title(flaw.at), fault=flaw.message)
        node, label = self.title(int(self.outline.parents[flaw.at])), self.branches[flaw.at].label
        return _("On the branch “{label}” of {node}: {fault}").format(label=label, node=node, fault=flaw.message)


def check_size(branches: int, depth: int) -> None:
    if branches > MOST_BRANCHES or depth > MOST_DEPTH:
        message = _("A decision tree can have at most {branches} branches, and {depth} on one path.")
        raise Refusal(message.format(branches=format_number(MOST_BRANCHES), depth=MOST_DEPTH))
