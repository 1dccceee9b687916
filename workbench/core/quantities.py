"""Reads a run of text cells as numbers, with one reading of their decimal marks and units."""

from collections import Counter

import numpy as np

from workbench.core.numerals import Numeral, decimal_shown, read_numeral, reads_two_ways
from workbench.core.texts import Texts, digit_places


class Quantities:
    """`texts` as numbers. Cells that prove a decimal mark settle those that read two ways; else `usual` does.

    A unit such as kg is accepted if it is the `measure`, or without one if most of the cells carry it. `stored` has
    the values of cells that need no reading, and NaN for the rest. Where cells prove both marks, `insist` lets `usual`
    settle it.
    """

    def __init__(
        self,
        texts: Texts,
        usual: str,
        measure: str | None = None,
        stored: np.ndarray | None = None,
        insist: bool = False,
    ) -> None:
        known = np.zeros(0, int) if stored is None else np.flatnonzero(~np.isnan(stored))
        self.texts = texts = texts.emptied(known)
        self._stored = stored
        counts = texts.shapes.counts
        self.marks_shown: Counter[str] = Counter()
        for shape, count in counts.items():
            if mark := decimal_shown(shape):
                self.marks_shown[mark] += count
        self.decimal = max(self.marks_shown, key=self.marks_shown.__getitem__, default=usual)
        if insist and usual in self.marks_shown:
            self.decimal = usual
        self._numerals = {shape: numeral for shape in counts if (numeral := read_numeral(shape, self.decimal))}
        self.measure = self._shared_measure() if measure is None else measure
        self._numerals = {
            shape: numeral
            for shape, numeral in self._numerals.items()
            if numeral.unit == self.measure or not numeral.is_measure
        }
        self.count = len(known) + sum(counts[shape] for shape in self._numerals)
        self.units = list(dict.fromkeys([*[""][: len(known)], *(numeral.unit for numeral in self._numerals.values())]))

    @property
    def currencies(self) -> list[str]:
        return [unit for unit in self.units if unit not in ("", "%", self.measure)]

    @property
    def unit(self) -> str:
        """The only one, if most of the numbers carry it. 5% and 5 are different amounts, so all but 0 must carry %."""
        if len(units := [unit for unit in self.units if unit]) != 1:
            return ""
        counts = self.texts.shapes.counts
        carried = sum(counts[shape] for shape, numeral in self._numerals.items() if numeral.unit)
        zeros = sum(counts[shape] for shape in self._numerals.keys() & {"0"})
        return units[0] if self.count - carried - zeros < (1 if units == ["%"] else carried) else ""

    def two_way_cell(self) -> str | None:
        """A cell such as 1,500 that the others do not settle."""
        doubtful = {shape for shape in self._numerals if reads_two_ways(shape)}
        if len(self.marks_shown) == 1 or not doubtful:
            return None
        return self.texts[self.texts.shapes.where(doubtful).argmax()]

    def values(self) -> np.ndarray:
        """NaN stands for each cell that is no finite number."""
        shapes = self.texts.shapes
        plain = {shape for shape, numeral in self._numerals.items() if numeral.plain == shape.replace(",", ".")}
        source = shapes.source.pointed() if any("," in shape for shape in plain) else shapes.source
        values = source.floats(None if len(plain) == len(shapes.counts) else shapes.where(plain))
        if dressed := self._numerals.keys() - plain:
            for shape, rows, digits in shapes.digits(dressed):
                values[rows] = _filled_in(self._numerals[shape], digits).floats()
        if self._stored is not None:
            values = np.where(np.isnan(self._stored), values, self._stored)
        return np.where(np.isinf(values), np.nan, values)

    def _shared_measure(self) -> str:
        """The unit, such as kg, that most of the numbers carry, if there is no rival."""
        counts = self.texts.shapes.counts
        measured = {shape: numeral.unit for shape, numeral in self._numerals.items() if numeral.is_measure}
        is_usual = 2 * sum(counts[shape] for shape in measured) > sum(counts[shape] for shape in self._numerals)
        return next(iter(measured.values())) if is_usual and len(set(measured.values())) == 1 else ""


def _filled_in(numeral: Numeral, digits: np.ndarray) -> Texts:
    cells = np.tile(np.frombuffer(numeral.plain.encode(), np.uint8), (len(digits), 1))
    cells[:, digit_places(numeral.plain)] = digits
    return Texts(cells.ravel(), np.arange(0, cells.size + 1, cells.shape[1], dtype=np.int32))
