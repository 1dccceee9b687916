"""One whole search of a table: the front that it ends with, the formula to choose, and what the player shows."""

import math
from functools import cached_property

import numpy as np

from workbench.core.blocks import Chart, Text
from workbench.core.chart import Axis, Line, Mark, Points, Rule
from workbench.core.numbers import format_number
from workbench.core.stepping import Frame, Timeline
from workbench.core.table import Table
from workbench.core.words import _, listed, ngettext
from workbench.models.evolution.formulas.algebra import Sum, simplified
from workbench.models.evolution.formulas.fitting import Sample, front_of, witnesses
from workbench.models.evolution.formulas.lineages import LINEAGES, Generation, Lineages
from workbench.models.evolution.formulas.model import FormulaModel, mathematics
from workbench.models.evolution.formulas.presenting import formula_block
from workbench.models.evolution.formulas.variables import Material

LEAST_WITNESSES = 30


class Search(Lineages):
    """The last column of the `table` is the target. The formula chosen is the best that is no larger than `size`."""

    def __init__(self, table: Table, size: float | None, generations: int, seed: int) -> None:
        self.material = material = Material(table, seed)
        super().__init__(material.columns, material.actual, generations, seed)
        self.whole, self.timeline = Sample(material.columns, material.actual), Timeline(self)
        end = self.timeline.end
        self.programs, self.errors = self.whole.refitted(end.programs[-1], end.errors[-1])
        # Past an exact fit, formulas differ only in their rounding errors.
        self.sizes = front_of(np.maximum(self.errors, self.whole.exact))
        self.size = self._worth_its_size() if size is None else self._within(round(size))

    @cached_property
    def model(self) -> FormulaModel:
        return FormulaModel.of(self.rounded(self.size), self.material)

    def rounded(self, size: int) -> Sum:
        return self._terms(self.whole.rounded(self.programs[size]))

    def unrounded_model(self, size: int) -> FormulaModel:
        return FormulaModel.of(self._terms(self.programs[self._within(size)]), self.material)

    def frame(self, state: Generation) -> Frame:
        if state.finished:
            formula = formula_block(self.material.target, self.model.mathematics, _("The formula"))
            marks = (*_front_marks(self.sizes, self.errors / self.whole.total, self.size), Rule(self.size, "size"))
            front = _front_chart(marks, self.sizes, hint=_("Drag the upright line to choose another."))
        else:
            formula, front = self._so_far(state)
        return Frame(self._caption(state), (formula, front, _lineages_chart(state)))

    def _within(self, size: int) -> int:
        return int(self.sizes[self.sizes <= size][-1])

    def _worth_its_size(self) -> int:
        residuals = self.whole.fitted(self.programs[self.sizes[-1]])[2]
        costs = self.whole.costs(self.errors, max(witnesses(residuals), LEAST_WITNESSES))
        return int(self.sizes[costs[self.sizes].argmin()])

    def _terms(self, program: np.ndarray) -> Sum:
        return simplified(program, (self.material.columns.min(axis=1) < 0).tolist())

    def _so_far(self, state: Generation) -> tuple[Text, Chart]:
        shares, size = state.errors / self.samples[state.stage].total, int(self.costs(state)[-1].argmin())
        written = mathematics(self._terms(state.programs[-1, size]), self.material, 4)
        marks: list[Mark] = []
        for at, own in enumerate(shares[:-1]):
            sizes = np.flatnonzero(own < math.inf)
            marks.append(Points(sizes.astype(float), _left(own[sizes]), at))
        marks += _front_marks(front_of(shares[-1]), shares[-1], size)
        front = _front_chart(tuple(marks), np.arange(shares.shape[1]), _("A colour for each lineage."))
        return formula_block(self.material.target, written, _("The best formula so far")), front

    def _caption(self, state: Generation) -> str:
        if not state.step:
            return _(
                "{count} lineages start: one from sums of columns and their products, and the rest from the average."
            ).format(count=LINEAGES)
        tried = format_number(state.tried)
        if state.finished:
            message = _("After {tried} formulas the search ends, and the chosen one’s constants are rounded.")
            return message.format(tried=tried)
        message = _("Generation {step}: {tried} formulas tried, now on {rows} rows. Lineage {leader} leads.")
        leader, rows = self.costs(state)[:-1].min(axis=1).argmin() + 1, format_number(len(self.samples[state.stage]))
        replaced = ngettext(
            "Lineage {names} fell behind, and starts again.",
            "Lineages {names} fell behind, and start again.",
            len(state.replaced),
        ).format(names=listed(str(at + 1) for at in state.replaced))
        caption = message.format(step=state.step, tried=tried, rows=rows, leader=leader)
        return f"{caption} {replaced}" if state.replaced else caption


def _left(shares: np.ndarray) -> np.ndarray:
    """The error as a share of that of guessing, from its square."""
    return np.asarray(np.sqrt(np.minimum(shares, 1)))


def _error_axis() -> Axis:
    return Axis(_("Error against guessing"), percent=True, limits=(-0.05, 1.05))


def _front_marks(sizes: np.ndarray, shares: np.ndarray, chosen: int) -> tuple[Mark, ...]:
    x, y, is_chosen = sizes.astype(float), _left(shares[sizes]), sizes == chosen
    picked = Points(x[is_chosen], y[is_chosen], "ink", sizes=np.full(is_chosen.sum(), 0.3))
    return Line(x, y, "muted"), Points(x, y, "muted", sizes=np.full(len(x), 0.1)), picked


def _front_chart(marks: tuple[Mark, ...], sizes: np.ndarray, note: str = "", hint: str = "") -> Chart:
    x = Axis(_("Size of the formula"), limits=(-0.5, max(float(sizes[-1]), 6) + 1))
    return Chart("front", _("Accuracy against size"), x, _error_axis(), marks, note, hint=hint)


def _lineages_chart(state: Generation) -> Chart:
    steps = np.arange(len(state.history), dtype=float)
    lines = tuple(Line(steps, _left(own), at) for at, own in enumerate(state.history.T))
    x, note = Axis(_("Generation"), limits=(0, max(state.step, 10))), _("A jump up is a fresh start, or more rows.")
    return Chart("lineages", _("The competing lineages"), x, _error_axis(), lines, note, beside=True)
