"""A calculation: named figures, each an input or a formula. It is a Model, so every tool for models works on it."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from workbench.core.errors import Refusal
from workbench.core.formula import Earlier, Formula, Link, Reference, unlinked
from workbench.core.model import Input, Model, Output
from workbench.core.numbers import format_number
from workbench.core.table import Column, Table
from workbench.core.words import _, find_name
from workbench.models.calculation.figure import Fault
from workbench.models.calculation.figure import Figure as Figure
from workbench.models.calculation.working import PERIOD, Working, in_figure, in_working_order

MOST_FIGURES, MOST_PERIODS = 2000, 10_000
# So many cases at a time stay in the processor's cache.
_BLOCK = 16_384
# Each history(…) is read whole in every period, so their cost is their number × the square of the periods.
MOST_LOOKING_BACK = 4_000_000
_HISTORY_CELLS = 4_000_000


class Calculation(Model, Struct, frozen=True, dict=True, omit_defaults=True, tag="calculation"):
    """With several `periods`, an output is its value in the last. Once `resolved`, it can `ask` for its links.

    A figure can have a fault. That stops only what depends on it.
    """

    figures: tuple[Figure, ...] = ()
    periods: int = 1
    notes: tuple[str, ...] = ()
    ask: Any = None

    def __post_init__(self) -> None:
        if len(self.figures) > MOST_FIGURES:
            raise Refusal(_("A calculation can have at most {count} figures.").format(count=MOST_FIGURES))
        if not (isinstance(self.periods, int) and 1 <= self.periods <= MOST_PERIODS):
            raise Refusal(_("The periods are a whole number from 1 to {count}.").format(count=MOST_PERIODS))
        counts = Counter(figure.name.casefold() for figure in self.figures)
        for figure in self.figures:
            if not figure.name.strip():
                raise Refusal(_("Every figure needs a name."))
            if counts[figure.name.casefold()] > 1:
                raise Refusal(_("More than one figure is called “{name}”.").format(name=figure.name))

    def figure(self, name: str) -> Figure:
        known = self._by_name.get(name) if isinstance(name, str) else None
        return known or self.figures[find_name(name, list(self._by_name), _("figure"))]

    @cached_property
    def _by_name(self) -> dict[str, Figure]:
        return {figure.name: figure for figure in self.figures}

    @cached_property
    def by_id(self) -> dict[str, Figure]:
        return {figure.id: figure for figure in self.figures}

    @cached_property
    def names(self) -> dict[str, str]:
        return {figure.id: figure.name for figure in self.figures}

    @cached_property
    def formula_names(self) -> dict[str, str]:
        """What a formula can use: the figures, and the period's number unless a figure has taken its name."""
        return self.names | ({} if "period" in map(str.casefold, self.names.values()) else {PERIOD: "period"})

    @property
    def inputs(self) -> tuple[Input, ...]:
        return tuple(self._inputs.values())

    @cached_property
    def outputs(self) -> tuple[Output, ...]:
        return tuple(
            Output(f.name, "" if f.is_share else f.unit, f.is_share, f.id) for f in self.figures if not f.is_input
        )

    @cached_property
    def correlations(self) -> dict[str, dict[str, float]]:
        """By id, and both ways round."""
        related: dict[str, dict[str, float]] = {id: {} for id in self.names}
        for figure in self.figures:
            for other, strength in figure.correlations.items():
                if other in related:
                    related[figure.id][other] = related[other][figure.id] = strength
        return related

    @cached_property
    def faults(self) -> dict[str, Fault]:
        """What is wrong with each figure itself, by id, as far as that shows without working it out."""
        circles = self._ordered[1]
        found = ((f.id, f.fault or circles.get(f.id) or self._fault_among_others(f)) for f in self.figures)
        return {id: fault for id, fault in found if fault}

    @cached_property
    def history_count(self) -> int:
        return sum(len(figure.cell.histories) for figure in self.figures if isinstance(figure.cell, Formula))

    @property
    def most_periods(self) -> int:
        return math.isqrt(MOST_LOOKING_BACK // self.history_count) if self.history_count else MOST_PERIODS

    @property
    def width(self) -> int:
        """How many values are held at once for one case."""
        return len(self.figures) + self.history_count * self.periods

    def require_sound(self, names: Iterable[str]) -> None:
        """Refuses, with all the faults of these figures and of those that they depend on."""
        needed = self.behind(self.figure(name).id for name in names) if self.faults else set()
        if found := [in_figure(self.names[id], fault.cause) for id, fault in self.faults.items() if id in needed]:
            raise Refusal(" ".join(found[:8]))

    def links(self) -> Iterator[Link]:
        for figure in self.figures:
            if isinstance(figure.cell, Formula):
                yield from figure.cell.links

    def resolved(self, answer: Callable[[Link], Any]) -> "Calculation":
        if not any(self.links()):
            return self
        once = cache(answer)
        figures = tuple(figure.resolved(once) for figure in self.figures)
        return replace(self, figures=figures, ask=lambda link: (answer if link.is_for_many else once)(link))

    def answer(self, table: Table) -> Table:
        columns = [column for column in table.columns if column.name in self._inputs]
        for column in (column for column in columns if column.kind != "number"):
            raise Refusal(_("“{name}” does not hold numbers.").format(name=column.name))
        names = [output.name for output in reversed(self.outputs)]
        answers = zip(names, self.evaluate({column.name: column.values for column in columns}, names), strict=True)
        return Table(Column.of(name, np.broadcast_to(values, len(table))) for name, values in answers)

    def evaluate(self, values: Mapping[str, Any], outputs: Sequence[str]) -> list[np.ndarray]:
        arrays = {self.figure(name).id: np.asarray(value, float) for name, value in values.items()}
        shapes = {array.shape for array in arrays.values() if array.ndim} or {(1,)}
        shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
        size = min(_BLOCK, _HISTORY_CELLS // (self.history_count * self.periods or 1))
        varying = {id: array for id, array in arrays.items() if array.ndim and id in self._bases}
        layout: tuple[int, ...] = (math.prod(shape),)
        if len(shape) == 2 and 0 < shape[1] <= size and self.ask is None:
            # In a grid, such as choices by draws, what rests on one side alone is worked out just along that side.
            layout, size = shape, size // shape[1]
            varying = {id: np.atleast_2d(array) for id, array in varying.items()}
        else:
            varying = {id: (a if a.shape == shape else np.broadcast_to(a, shape)).ravel() for id, a in varying.items()}
        fixed = {id: arrays.get(id, base) for id, base in self._bases.items()}
        wanted, formulas, carried = self._plan(tuple(outputs))
        answers = np.empty((len(wanted), *layout))
        for start in range(0, layout[0], size):
            given = fixed | {id: a[start : start + size] if len(a) > 1 else a for id, a in varying.items()}
            working = Working(self.by_id, formulas, self.ask or unlinked)
            for period in range(1, self.periods + 1):
                working.advance(given, formulas if period == self.periods else carried)
            for row, id in zip(answers, wanted, strict=True):
                row[start : start + size] = working.now[id]
        return [row.reshape(shape) for row in answers]

    def course(
        self, values_in: Callable[[int], Mapping[str, Any]], outputs: Sequence[str], is_only_last: bool = False
    ) -> Iterator[list[np.ndarray]]:
        """The named figures in each period. `values_in` gives the inputs that differ from base in a period, from 0."""
        wanted, formulas, carried = self._plan(tuple(outputs))
        working, shape = Working(self.by_id, formulas, self.ask or unlinked), (1,)
        for period in range(self.periods):
            is_wanted = not is_only_last or period == self.periods - 1
            working.advance(self._given(values := values_in(period)), formulas if is_wanted else carried)
            shape = np.broadcast_shapes(shape, *map(np.shape, values.values()))
            if is_wanted:
                yield [np.broadcast_to(working.now[id], shape) for id in wanted]

    def likely_course(self) -> tuple[dict[str, list[float]], dict[str, Fault]]:
        """Each figure's values at base, period by period, and the faults. What depends on a fault has no values."""
        formulas = [figure for figure in self._ordered[0] if figure.id not in self.faults]
        working, faults = Working(self.by_id, formulas, self.ask or unlinked), dict(self.faults)
        given, course = self._given({}), {id: list[float]() for id in self.names}
        for _period in range(self.periods):
            failures = working.advance_past_failures(given, formulas)
            for id in course.keys() & working.now.keys():
                course[id].append(float(working.now[id]))
            faults = {id: Fault("value", cause) for id, cause in failures.items()} | faults
        broken = set(faults)
        broken |= {id for id, values in course.items() if len(values) < self.periods}
        broken |= {f.id for f in formulas if any(part.id in broken for part in self.uses[f.id])}
        return {id: values for id, values in course.items() if id not in broken}, faults

    @cached_property
    def _inputs(self) -> dict[str, Input]:
        sound = (figure for figure in self.figures if figure.is_input and figure.id not in self.faults)
        return {f.name: f.as_input({self.names[id]: r for id, r in self.correlations[f.id].items()}) for f in sound}

    def _given(self, values: Mapping[str, Any]) -> dict[str, Any]:
        known = {self.figure(name).id: value for name, value in values.items()}
        return {id: np.asarray(known.get(id, base), float) for id, base in self._bases.items()}

    @cached_property
    def _bases(self) -> dict[str, np.ndarray]:
        return {each.id: np.asarray(each.base, float) for each in self._inputs.values()}

    @cached_property
    def _plan(self) -> Callable[[tuple[str, ...]], tuple[list[str], list[Figure], list[Figure]]]:
        """The ids of some outputs, the formulas that they need, and those of them that later periods look back on."""

        @cache
        def plan(outputs: tuple[str, ...]) -> tuple[list[str], list[Figure], list[Figure]]:
            self.require_sound(outputs)
            needed = self.behind(wanted := [self.figure(name).id for name in outputs])
            carried = self.behind(p.id for id in needed for p in self.uses[id] if type(p) is not Reference)
            formulas = [figure for figure in self._ordered[0] if figure.id in needed]
            return wanted, formulas, [figure for figure in formulas if figure.id in carried]

        return plan

    @cached_property
    def uses(self) -> dict[str, list[Reference | Earlier]]:
        operands = ((f.id, f.cell.operands if isinstance(f.cell, Formula) else ()) for f in self.figures)
        return {id: [part for part in parts if isinstance(part, Reference | Earlier)] for id, parts in operands}

    def behind(self, ids: Iterable[str]) -> set[str]:
        """These figures, and all that they depend on in any period."""
        found, waiting = set(), list(ids)
        while waiting:
            if (id := waiting.pop()) not in found and id in self.names:
                found.add(id)
                waiting += [part.id for part in self.uses[id]]
        return found

    @cached_property
    def _ordered(self) -> tuple[list[Figure], dict[str, Fault]]:
        return in_working_order(self.by_id)

    def _fault_among_others(self, figure: Figure) -> Fault | None:
        for part in self.uses[figure.id]:
            if part.id not in self.names and part.id != PERIOD:
                return Fault("value", _("It uses {name}, which has been deleted.").format(name=part.text))
        if self.periods > self.most_periods and isinstance(figure.cell, Formula) and figure.cell.histories:
            message = _(
                "With {count} of history(…), there can be at most {most} periods. For a running total, use previous(…)."
            )
            return Fault("value", message.format(count=self.history_count, most=format_number(self.most_periods)))
        if self.correlations[figure.id] and not figure.is_uncertain:
            return Fault("correlations", _("Only an uncertain input with a range or a distribution has correlations."))
        return None
