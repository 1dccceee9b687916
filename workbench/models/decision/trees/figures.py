"""A tree's probabilities and payoffs as numbers: as they stand, with their faults, or in many cases at once."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from workbench.core.arithmetic import NUMBERS
from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Link, Reference
from workbench.core.numbers import format_percent
from workbench.core.words import _
from workbench.models.decision.payoffs import Assumption, Cell, Fault
from workbench.models.decision.problem import LARGEST_PAYOFF, ROUNDING
from workbench.models.decision.trees.levers import Lever
from workbench.models.decision.trees.nodes import REST, Field, Forks, Outline, folded

# A formula such as 1 - 0.9 - 0.1 lands a hair below zero.
HAIR = 1e-9


class Flaw(NamedTuple):
    at: int
    field: Field
    message: str


class Figures:
    """A figure that cannot be worked out is NaN, and has a flaw. An option's probability is 1."""

    def __init__(self, outline: Outline, assumptions: Sequence[Assumption], ask: Callable[[Link], Any]) -> None:
        self.outline, self._ask, self._ask_once = outline, ask, cache(ask)
        self._assumptions = {assumption.id: assumption for assumption in assumptions}
        self._value_of, self._numbers = self._reader({}), dict[Formula, float]()
        self.flaws: list[Flaw] = []
        self._formulas: dict[tuple[str, Formula], list[int]] = {}
        self.is_rest = np.array([branch.probability == REST for branch in outline.branches]) & outline.is_outcome
        self.typed, self.payoffs = np.where(self.is_rest, 0.0, 1.0), np.zeros(len(outline.branches))
        for at in np.flatnonzero(outline.is_outcome & ~self.is_rest).tolist():
            self.typed[at] = self._read(at, "probability")
        for at, branch in enumerate(outline.branches):
            if branch.payoff is not None:
                self.payoffs[at] = self._read(at, "payoff")
        self.rescaled: list[int] = []
        for at in np.flatnonzero(~outline.is_end).tolist():
            if message := self._fault_of_node(at):
                self.flaws.append(Flaw(at, "name", message))
        self.probabilities, forks = np.ones(len(self.typed)), outline.forks(outline.is_outcome)
        self.probabilities[forks.branches] = self._completed(forks, self.typed[forks.branches, None], np.array(False))[
            :, 0
        ]

    def number(self, cell: Cell) -> float:
        if isinstance(cell, Formula):
            if cell not in self._numbers:
                self._numbers[cell] = cell.evaluate(self._value_of)
            return self._numbers[cell]
        if cell is None or isinstance(cell, Fault):
            raise Refusal(cell.message if cell else _("Type its probability, or “rest” for whatever the others leave."))
        return cell

    def in_cases(self, values: Mapping[Lever, np.ndarray], count: int) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities and payoffs, with a column for each case. Probabilities that cannot be are NaN."""
        assumed = {lever.id: own for lever, own in values.items() if lever.what == "assumption"}
        value_of = self._reader(assumed)
        formulas = self._formulas.items() if assumed else ()
        changes = [(field, places, formula.answer(value_of, NUMBERS), False) for (field, formula), places in formulas]
        changes += [(lever.what, list(lever.places), own, True) for lever, own in values.items() if lever.places]
        # Only the chance nodes that are touched are worked out again.
        parents, touched = (
            self.outline.parents,
            [at for what, places, *_own in changes if what == "probability" for at in places],
        )
        forks = self.outline.forks(self.outline.is_outcome & np.isin(parents, parents[touched]))
        rows = np.zeros(len(parents), int)
        rows[forks.branches] = np.arange(len(forks.branches))
        typed, payoffs, probabilities = (
            np.repeat(own[:, None], count, 1) for own in (self.typed[forks.branches], self.payoffs, self.probabilities)
        )
        is_moved = np.zeros(typed.shape, bool)
        for what, places, own, is_lever in changes:
            if what == "payoff":
                payoffs[places] = np.where(np.abs(own) <= LARGEST_PAYOFF, own, np.nan)
            else:
                typed[rows[places]], is_moved[rows[places]] = own, is_lever & (own != self.typed[places[0]])
        probabilities[forks.branches] = self._completed(forks, typed, is_moved)
        return probabilities, payoffs

    def _reader(self, assumed: Mapping[str, np.ndarray]) -> Callable[[Reference | Link], Any]:
        def value_of(part: Reference | Link) -> Any:
            if isinstance(part, Reference):
                return assumption(part)
            return (self._ask if part.is_for_many else self._ask_once)(part)

        @cache
        def assumption(part: Reference) -> Any:
            if part.id in assumed:
                return assumed[part.id]
            if part.id not in self._assumptions:
                raise Refusal(_("The assumption “{name}” has been deleted.").format(name=part.text))
            if (cell := self._assumptions[part.id].cell) is None:
                raise Refusal(_("The assumption “{name}” has no value.").format(name=self._assumptions[part.id].name))
            return cell.answer(value_of, NUMBERS) if isinstance(cell, Formula) else self.number(cell)

        return value_of

    def _read(self, at: int, field: Field) -> float:
        if isinstance(cell := getattr(self.outline.branches[at], field), Formula):
            self._formulas.setdefault((field, cell), []).append(at)
        try:
            number = self.number(cell)
            if field == "probability" and not -HAIR <= number <= 1 + HAIR:
                raise Refusal(
                    _("Its probability is {value}, and must be from 0% to 100%.").format(value=format_percent(number))
                )
            if not abs(number) <= LARGEST_PAYOFF:
                raise Refusal(_("Its payoff is too large to use."))
        except Refusal as refusal:
            self.flaws.append(Flaw(at, field, str(refusal)))
            return np.nan
        return number

    def _fault_of_node(self, at: int) -> str:
        if not (children := self.outline.children[at]):
            return _("It has no branches. Add some, or make it an end.")
        if len(set(labels := [folded(self.outline.branches[child].label) for child in children])) < len(labels):
            return _("Two of its branches are called “{label}”.").format(label=Counter(labels).most_common(1)[0][0])
        if not self.outline.is_chance[at]:
            return ""
        total, rests = sum(self.typed[children].tolist()), sum(self.is_rest[children].tolist())
        if rests > 1:
            return _("Only one of its branches can take the rest.")
        if total > 1 + HAIR if rests else abs(total - 1) > ROUNDING:
            return _("Its probabilities add up to {total}, not 100%.").format(total=format_percent(total, 5))
        if not rests and abs(total - 1) > HAIR:
            self.rescaled.append(at)
        return ""

    @np.errstate(all="ignore")
    def _completed(self, forks: Forks, own: np.ndarray, moved: np.ndarray) -> np.ndarray:
        """Where a probability was moved, the remainder gives way first, and then the others in proportion."""

        def total(values: np.ndarray) -> np.ndarray:
            summed: np.ndarray = forks.over(np.add, values.astype(float, copy=False))[forks.owners]
            return summed

        is_rest = self.is_rest[forks.branches, None]
        has_rest = total(is_rest) > 0
        if moved.any():
            room, others = 1 - total(own * moved), total(own * ~moved)
            shared = room * np.where(others > 0, own / others, 1 / total(~moved))
            own = np.where(moved | (total(moved) == 0) | (has_rest & (others <= room)), own, shared)
        own = np.where(is_rest, 1 - total(own), own)
        own = np.where(own < -HAIR, np.nan, np.where(is_rest & (own < 1e-15), 0, own.clip(0)))
        return np.where(np.abs((whole := total(own)) - 1) <= ROUNDING, own / whole, np.nan)
