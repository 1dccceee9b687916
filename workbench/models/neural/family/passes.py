"""What the rules that learn row by row have in common: passes over the table, as steps for the player."""

import sys
from typing import Annotated

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from workbench.core.blocks import Chart
from workbench.core.chart import Axis, Line, Points
from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.settings import Setting
from workbench.core.stepping import Edit
from workbench.core.words import _

# Steps are single rows until this many have been shown, and whole passes after that.
ONE_BY_ONE = 200
ROWS_AT_A_TIME, MOST_WORK = 4096, 2e10

MostPasses = Annotated[
    int, Setting(_("Passes"), _("The most times to go through the rows."), low=1, high=1000, advanced=True)
]


class Learning(Struct, frozen=True):
    """`shown` counts the rows presented so far, and `history` has a figure for the start and for each whole pass.

    `row` and its `answers` are those of a step that presented a single row. The weights were `before` as the step
    began, and `at_pass` as its pass did.
    """

    weights: np.ndarray
    before: np.ndarray
    at_pass: np.ndarray
    history: tuple[float, ...]
    answers: np.ndarray
    row: int | None = None
    step: int = 0
    shown: int = 0
    settled: bool = False
    finished: bool = False


class Passes:
    """Presents the rows in `order`, again and again, until the weights settle or `most_passes` are done."""

    rows_at_a_time = ROWS_AT_A_TIME

    def __init__(self, order: np.ndarray, most_passes: int, starts: np.ndarray) -> None:
        self.order, self.most_passes, self.starts = order, most_passes, starts
        if len(order) * most_passes * starts.size > MOST_WORK:
            raise Refusal(_("That would take too long. Use fewer passes, rows or columns."), setting="passes")

    def present(self, weights: np.ndarray, turns: slice, shown: int) -> tuple[np.ndarray, np.ndarray]:
        """New weights after this part of `order`, and the answers to its last row."""
        raise NotImplementedError

    def measure(self, weights: np.ndarray) -> float:
        raise NotImplementedError

    def has_settled(self, state: Learning) -> bool:
        """Asked at the end of each pass. A pass that changes nothing would be repeated for ever."""
        return state.weights.shape == state.at_pass.shape and np.allclose(state.weights, state.at_pass, 1e-12, 1e-12)

    def start(self) -> Learning:
        return Learning(self.starts, self.starts, self.starts, (self.measure(self.starts),), np.zeros(0))

    def advance(self, state: Learning, steps: int = sys.maxsize) -> Learning:
        stop = state.step + steps
        while state.step < stop and not state.finished:
            state = self._step(state)
        return state

    def edit(self, state: Learning, edit: Edit) -> Learning:
        return state

    def pass_of(self, state: Learning) -> int:
        return -(-state.shown // len(self.order))

    def where(self, state: Learning, numbers: np.ndarray | None = None) -> str:
        """`numbers` are the rows' positions in the user's table, if some were left out."""
        if state.row is None:
            return _("Pass {number}").format(number=self.pass_of(state))
        row = state.row if numbers is None else int(numbers[state.row])
        return _("Pass {number}, row {row}").format(number=self.pass_of(state), row=format_number(row + 1))

    def _step(self, state: Learning) -> Learning:
        first, is_single = state.shown % len(self.order), state.shown < ONE_BY_ONE
        stop = first + 1 if is_single else len(self.order)
        weights, answers, shown = state.weights, state.answers, state.shown
        for at in range(first, stop, self.rows_at_a_time):
            report_progress()
            turns = slice(at, min(at + self.rows_at_a_time, stop))
            weights, answers = self.present(weights, turns, shown)
            shown += turns.stop - at
        row, at_pass = int(self.order[first]) if is_single else None, state.at_pass if first else state.weights
        state = Learning(weights, state.weights, at_pass, state.history, answers, row, state.step + 1, shown)
        if state.shown % len(self.order):
            return state
        state = replace(state, history=(*state.history, self.measure(weights)))
        settled = self.has_settled(state)
        return replace(state, settled=settled, finished=settled or self.pass_of(state) >= self.most_passes)


def row_order(count: int, seed: int) -> np.ndarray:
    """A table small enough to follow by hand keeps its order. A larger one may be sorted, so it is shuffled once."""
    return np.arange(count) if count <= 20 else np.random.default_rng(seed).permutation(count)


def history_chart(history: tuple[float, ...], title: str, y: Axis, x: str = _("Pass"), beside: bool = False) -> Chart:
    steps, figures = np.arange(len(history), dtype=float), np.array(history, float)
    across = Axis(x, categories=tuple(map(str, range(len(history)))) if len(history) <= 10 else ())
    marks = (Line(steps, figures), Points(steps[-1:], figures[-1:], sizes=np.full(len(steps[-1:]), 0.2)))
    if y.percent:
        # From zero, or the first passes would blow a small change up to the chart's whole height.
        top = float(figures.max(initial=0)) or 1.0
        y = replace(y, limits=(-0.1 * top, 1.1 * top))
    return Chart("history", title, across, y, marks, beside=beside, short=not beside)


def figure(value: float) -> str:
    """As it would be written by hand, without the last bits of floating-point error."""
    return format_number(round(float(value), 9) + 0.0, digits=3)


def figures(values: np.ndarray, most: int = 6) -> str:
    return "({})".format("; ".join([*map(figure, values[:most]), *["…"] * (len(values) > most)]))
