"""Reads the rows of a table as patterns of cells that are on or off."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Struct

from workbench.core.errors import Refusal
from workbench.core.settings import Setting
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import choose_inputs, inputs_of, naming_column, quoted
from workbench.models.encoding import CategoryCode, Encoding, NumberCode

MOST_CELLS = 2500

Width = Annotated[
    int | None,
    Setting(_("Picture width"), _("How many cells make a line."), 1, MOST_CELLS, _("Automatic"), advanced=True),
]


class Coding(Struct, frozen=True):
    """Each encoded term, brought to between 0 and 1 as (term − low) / span."""

    encoding: Encoding
    lows: np.ndarray
    spans: np.ndarray
    is_binary: bool

    @classmethod
    def fit(cls, table: Table, names: Sequence[str], is_binary: bool) -> "Coding":
        """To be binary, a number is on if it is over its average. A column that is always 1 is on."""
        encoding = Encoding.fit(table, names, scale=False)
        lows, spans = np.zeros(len(encoding.terms)), np.ones(len(encoding.terms))
        for code, span in zip(encoding.codes, encoding.spans, strict=True):
            if isinstance(code, CategoryCode):
                lows[span] = 0.5 * is_binary
            elif is_binary:
                lows[span] = 0.5 - code.mean if _is_switch(table[code.name]) else 0
            else:
                lows[span], spans[span] = code.low - code.mean, code.high - code.low
        return cls(encoding, lows, spans, is_binary)

    def cells(self, table: Table, with_complement: bool = False) -> np.ndarray:
        cells = np.empty((len(table), len(self.lows) * (1 + with_complement)))
        for rows, points in self.encoding.blocks(table):
            shares = (points - self.lows) / self.spans
            shares = shares > 0 if self.is_binary else shares.clip(0, 1)
            cells[rows] = np.hstack([shares, 1 - shares]) if with_complement else shares
        return cells


def read_patterns(table: Table, columns: Sequence[str] | None) -> tuple[Coding, list[str]]:
    """A cell that never changes still belongs to the picture, so a table of 0s and 1s keeps every column."""
    given = [table[name] for name in columns] if columns else inputs_of(table)
    switches = [column.name for column in given if _is_switch(column)]
    others = [column.name for column in given if column.name not in switches]
    if switches and (columns or len(switches) >= 4 * len(others)):
        names, warnings = list(columns or switches), []
        if others and columns:
            choose_inputs(table, others, None)
        elif others:
            warnings.append(
                _("Left out {names}: the pattern is the columns of 0s and 1s.").format(names=quoted(others))
            )
    else:
        names, warnings = choose_inputs(table, columns, None)
    coding = Coding.fit(table, names, is_binary=True)
    if len(coding.lows) > MOST_CELLS:
        raise Refusal(_("A pattern can have at most {most} cells.").format(most=MOST_CELLS), setting="columns")
    if cut := [
        code.name for code in coding.encoding.codes if isinstance(code, NumberCode) and code.name not in switches
    ]:
        warnings.append(_("A cell for {names} is on where the value is over its average.").format(names=quoted(cut, 5)))
    return coding, [*warnings, *coding.encoding.notes(table)]


def picture_shape(cells: int, width: int | None) -> tuple[int, int]:
    """As square as can be, and upright like a letter, unless that leaves a single column."""
    if width is None:
        width = max(side for side in range(1, math.isqrt(cells) + 1) if cells % side == 0)
        width = cells if width == 1 else width
    if cells % width:
        message = _("The {cells} cells do not fill lines of {width}.")
        raise Refusal(message.format(cells=cells, width=width), setting="width")
    return cells // width, width


def row_titles(table: Table, count: int) -> list[str]:
    """What to call the first rows."""
    naming = naming_column(table)
    names = [naming and naming.has_labels and naming.cell(row) for row in range(count)]
    return [f"{row + 1}: {name}" if name else str(row + 1) for row, name in enumerate(names)]


def _is_switch(column: Column) -> bool:
    """Numbers that are 0 and 1, or −1 and 1."""
    if column.kind != "number" or not len(known := column.values[~column.missing]):
        return False
    return bool(np.isin(known, (0, 1)).all() or np.isin(known, (-1, 1)).all())
