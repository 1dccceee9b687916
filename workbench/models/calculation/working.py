"""Works a calculation's formulas out, one period after another, for whole arrays of cases."""

import graphlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from workbench.core.arithmetic import FIGURES
from workbench.core.errors import Refusal
from workbench.core.formula import Earlier, Formula, History, Link, Reference
from workbench.core.progress import report_progress
from workbench.core.words import _
from workbench.models.calculation.figure import Fault, Figure
from workbench.models.columns import quoted

# The id under which a formula refers to the period's number.
PERIOD = "(period)"


def in_figure(name: str, cause: object) -> str:
    return _("In “{name}”: {cause}").format(name=name, cause=cause)


def in_working_order(figures: Mapping[str, Figure]) -> tuple[list[Figure], dict[str, Fault]]:
    """The formulas, each after those that it uses, and the faults of those that are in circles."""
    uses = {f.id: [part.id for part in f.cell.references] for f in figures.values() if isinstance(f.cell, Formula)}
    circles: dict[str, Fault] = {}
    while True:
        try:
            return [figures[id] for id in graphlib.TopologicalSorter(uses).static_order() if id in uses], circles
        except graphlib.CycleError as error:
            message = _("There is a circle through {names}. For the period before, write previous(…).")
            names = quoted([figures[id].name for id in error.args[1][1:]])
            circles |= dict.fromkeys(error.args[1], Fault("value", message.format(names=names)))
            uses = {id: used for id, used in uses.items() if id not in circles}


class Working:
    """`now` has the values of the latest period, by id."""

    def __init__(self, figures: Mapping[str, Figure], formulas: Iterable[Figure], ask: Callable[[Link], Any]) -> None:
        self._figures, self._ask, self._period = figures, ask, 0
        ids = (id for figure in formulas if isinstance(figure.cell, Formula) for id in figure.cell.histories)
        self._histories: dict[str, list[Any]] = {id: [] for id in ids}
        self.now: dict[str, Any] = {}

    def advance(self, inputs: Mapping[str, Any], formulas: Iterable[Figure]) -> None:
        self._begin(inputs)
        for figure in formulas:
            try:
                self._work_out(figure)
            except Refusal as refusal:
                raise Refusal(in_figure(figure.name, refusal)) from refusal

    def advance_past_failures(self, inputs: Mapping[str, Any], formulas: Iterable[Figure]) -> dict[str, str]:
        """Returns why some formulas were refused. They, and those that use them, are not in `now`."""
        self._begin(inputs)
        failures = {}
        for figure in formulas:
            try:
                with suppress(_Missing):
                    self._work_out(figure)
            except Refusal as refusal:
                failures[figure.id] = str(refusal)
        return failures

    def _begin(self, inputs: Mapping[str, Any]) -> None:
        for id in self._histories.keys() & self.now.keys():
            self._histories[id].append(self.now[id])
        self._period += 1
        self._before, self.now = self.now, {**inputs, PERIOD: np.float64(self._period)}

    def _work_out(self, figure: Figure) -> None:
        assert isinstance(figure.cell, Formula)
        report_progress()
        self.now[figure.id] = figure.cell.answer(self._value_of, FIGURES)

    def _value_of(self, part: Reference | Earlier | Link) -> Any:
        if type(part) is Reference and part.id in self.now:
            return self.now[part.id]
        if isinstance(part, Link):
            return np.asarray(self._ask(part), float)
        if isinstance(part, Earlier) and self._period == 1:
            return self._start(part.id)
        if (value := (self._before if isinstance(part, Earlier) else self.now).get(part.id)) is None:
            raise _Missing
        return [*self._histories[part.id], value] if isinstance(part, History) else value

    def _start(self, id: str) -> Any:
        """Without a start, a formula comes from nothing, and an input was as it is."""
        if (figure := self._figures.get(id)) and figure.start is None and figure.is_input and id in self.now:
            return self.now[id]
        return np.float64((figure and figure.start) or 0)


class _Missing(Exception):
    """A formula uses a figure that has failed."""
