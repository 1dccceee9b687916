"""Adaptive resonance: a row joins the best category that is like enough to it, or else opens a new one."""

import numpy as np
from msgspec import Struct

from workbench.core.errors import Refusal
from workbench.core.model import Input, Model
from workbench.core.progress import report_progress
from workbench.core.table import Table
from workbench.core.words import _, listed, ngettext
from workbench.models.neural.family.passes import MOST_WORK, Learning, Passes, figure
from workbench.models.neural.family.patterns import Coding
from workbench.models.neural.family.rules import TIE

MOST_CATEGORIES, MOST_RESETS_TOLD = 500, 3
# With every category open, rows of so many cells in all still take under a tenth of a second.
CELLS_AT_A_TIME = 400_000


class ResonanceModel(Model, Struct, frozen=True, tag="resonance"):
    """Places a row without learning from it. Groups count from 1, and a row that no category takes gets 0."""

    coding: Coding
    vigilance: float
    choice: float
    weights: np.ndarray

    @property
    def is_grouping(self) -> bool:
        return True

    @property
    def is_sound(self) -> bool:
        return self.weights.shape[1:] == self.coded(self._table({})).shape[1:]

    @property
    def inputs(self) -> tuple[Input, ...]:
        return self.coding.encoding.inputs

    def coded(self, table: Table) -> np.ndarray:
        """Fuzzy ART gets each share with its complement, which makes a category a box."""
        return self.coding.cells(table, with_complement=not self.coding.is_binary)

    def place(self, inputs: np.ndarray) -> np.ndarray:
        from workbench.models.neural.family._kernels import resonate

        winners, weights = np.empty(len(inputs), np.int64), self.weights.copy()
        size = CELLS_AT_A_TIME // inputs.shape[1] + 1
        for first in range(0, len(inputs), size):
            report_progress()
            part = slice(first, first + size)
            resonate(inputs[part], weights, len(weights), self.vigilance, self.choice, 0.0, winners[part])
        return winners

    def answer(self, table: Table) -> Table:
        winners, notes = self.place(self.coded(table)), self.coding.encoding.notes(table)
        if count := int((winners < 0).sum()):
            note = ngettext(
                "{count} row fits no category, and gets 0.", "{count} rows fit no category, and get 0.", count
            )
            notes.append(note.format(count=count))
        return Table({"group": winners + 1}, notes)


class Resonance(Passes):
    """The rows come in the table's order. The weights have a row for each category that is open."""

    def __init__(self, table: Table, coding: Coding, vigilance: float, choice: float, rate: float, passes: int) -> None:
        self.coding, self.vigilance, self.choice, self.rate = coding, vigilance, choice, rate
        self.inputs = self.model(np.zeros(0)).coded(table)
        super().__init__(np.arange(len(table)), passes, np.zeros((0, self.inputs.shape[1])))
        self.rows_at_a_time = CELLS_AT_A_TIME // self.inputs.shape[1] + 1
        self._room = min(MOST_CATEGORIES, int(MOST_WORK / self.inputs.size / 2))

    def model(self, weights: np.ndarray) -> ResonanceModel:
        return ResonanceModel(self.coding, self.vigilance, self.choice, weights)

    def present(self, weights: np.ndarray, turns: slice, shown: int) -> tuple[np.ndarray, np.ndarray]:
        from workbench.models.neural.family._kernels import resonate

        inputs = self.inputs[turns]
        room = np.empty((min(len(weights) + len(inputs), self._room), weights.shape[1]))
        winners = np.empty(len(inputs), np.int64)
        room[: len(weights)] = weights
        opened = resonate(inputs, room, len(weights), self.vigilance, self.choice, self.rate, winners)
        if winners.min() < 0:
            message = _("That would open more than {most} categories. Lower the vigilance.")
            raise Refusal(message.format(most=self._room), setting="vigilance")
        return room[:opened].copy(), winners[-1:]

    def measure(self, weights: np.ndarray) -> float:
        return len(weights)

    def caption(self, state: Learning) -> str:
        if state.step == 0:
            return _("No category is open yet. The vigilance is {vigilance}.").format(vigilance=figure(self.vigilance))
        if state.row is None:
            message = ngettext(
                "{where}: {count} category is open.", "{where}: {count} categories are open.", len(state.weights)
            )
            return message.format(where=self.where(state), count=len(state.weights))
        return f"{self.where(state)}: {'; '.join(self._search(state, self.inputs[state.row]))}."

    def _search(self, state: Learning, given: np.ndarray) -> list[str]:
        """The categories that came before the winner in order of choice were reset."""
        shared, winner = np.minimum(given, state.before).sum(axis=1), int(state.answers[0])
        choices = shared / (self.choice + state.before.sum(axis=1))
        matches = np.asarray(shared / given.sum() if given.any() else 1.0 - state.before.any(axis=1))
        order = np.argsort(-np.round(choices / TIE), kind="stable").tolist()
        reset = order[: order.index(winner)] if winner in order else order
        words = {"number": winner + 1, "vigilance": figure(self.vigilance)}
        told = [f"{at + 1} ({figure(matches[at])})" for at in reset]
        resets = ngettext(
            "category {told} matches less than {vigilance} and is reset",
            "categories {told} match less than {vigilance} and are reset",
            len(reset),
        )
        parts = [resets.format(told=listed(told, MOST_RESETS_TOLD), **words)] if reset else []
        if winner not in order:
            return [*parts, _("the row opens category {number}").format(**words)]
        message = _("category {number} matches {match}, at least {vigilance}, so it resonates and learns")
        return [*parts, message.format(match=figure(matches[winner]), **words)]
