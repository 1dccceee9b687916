"""Finds the rows of a table that only sum up the others."""

import re
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from workbench.core.progress import report_progress
from workbench.core.quantities import Quantities
from workbench.core.words import _
from workbench.formats.grid import Grid
from workbench.formats.layout import Layout, is_value, quoted, quoted_rows

_MEANS = "average|mean|media|moyenne|durchschnitt|mittelwert"
_WORDS = (
    "(?:sub-?|grand )?total(?:s|e|i|es|t|en)?|sum|summe|summa|suma|somme|somma|soma|gesamt(?:summe|ergebnis)?"
    "|zwischensumme|insgesamt|totaal|razem|celkem|toplam|yhteensä|összesen|итого|всего|σύνολο"
)
# Both Python and Arrow read this pattern.
_TOTAL = f"^(?:(?:{_WORDS})(?:[ :.(].*)?|.* total:?|合计|总计|小计|合計|総計|小計|합계)$"
_FIRST_ROWS, _LAST_ROWS, _MOST_SUBTOTALS, _MOST_FIGURES, _ROUNDING = 10, 3, 2000, 6, 1e-3


def names_total(label: str) -> bool:
    return bool(re.match(_TOTAL, label, re.IGNORECASE))


def names_mean(label: str) -> bool:
    return bool(re.fullmatch(f"(?:{_MEANS}):?", label, re.IGNORECASE))


def without_totals(grid: Grid, layout: Layout, decimal: str, is_data: Callable[[list[str]], bool]) -> Layout:
    """A row goes if its figures or its empty labels bear out its name, since Total may also be a company.

    One that `is_data` always stays.
    """
    rows = layout.rows
    sums = _Sums(grid, rows, decimal)
    named = grid.columns[0].take(rows).matching(_TOTAL)
    last = range(max(len(rows) - _LAST_ROWS, 1), len(rows))
    notes = []
    for at in sorted({*(named.tolist() if len(named) <= _MOST_SUBTOTALS else ()), *last}):
        cells = grid.row(rows[at])
        words = [cell for cell in cells if cell and not is_value(cell)]
        if is_data(cells):
            continue
        if not words:
            is_bare = at == len(rows) - 1 > 2 and not cells[0] and sums.lacks_labels(at)
            sums.totals += [at] * (is_bare and sums.is_borne_out(at))
        elif names_mean(words[0]):
            is_alone = at in last and at > 2 and _is_unique(grid, rows, cells, words[0])
            sums.totals += [at] * (is_alone and sums.is_borne_out(at, is_mean=True))
        elif names_total(words[0]):
            is_alone = at in last and len(words) == 1 and _is_unique(grid, rows, cells, words[0])
            if (is_alone and sums.lacks_labels(at)) or sums.is_borne_out(at):
                sums.totals.append(at)
            elif is_alone and at == len(rows) - 1:
                notes.append(kept_total_note(cells))
    if sums.totals:
        notes.append(totals_note([grid.row(rows[at]) for at in sums.totals]))
    return layout._replace(rows=np.delete(rows, sums.totals), notes=layout.notes + notes)


def _is_unique(grid: Grid, rows: np.ndarray, cells: list[str], label: str) -> bool:
    return len(grid.columns[cells.index(label)].rows_with(label, rows)) == 1


def totals_note(rows: list[list[str]]) -> str:
    return _("Left out as totals: {rows}.").format(rows=quoted_rows(rows))


def kept_total_note(cells: list[str]) -> str:
    return _("The row {row} is not the total of the rows above it, so it was kept.").format(row=quoted(cells))


def sums_up(figure: float, values: np.ndarray, is_mean: bool = False) -> bool:
    """Whether `figure` is the sum (or the mean) of `values`, give or take rounding."""
    values = values[~np.isnan(values)]
    with np.errstate(over="ignore", invalid="ignore"):
        return len(values) > 0 and bool(np.isclose(figure, values.mean() if is_mean else values.sum(), rtol=_ROUNDING))


def _numbers(grid: Grid, rows: np.ndarray, decimal: str, column: int) -> np.ndarray:
    stored, texts = grid.stored.get(column), grid.columns[column].take(rows)
    return Quantities(texts, decimal, stored=None if stored is None else stored[rows]).values()


class _Sums:
    """Checks rows against those above them. `totals` are the rows already found, which no sum includes."""

    def __init__(self, grid: Grid, rows: np.ndarray, decimal: str) -> None:
        self.totals: list[int] = []
        self._grid, self._rows = grid, rows
        # A method in the cache would make a cycle, which keeps the whole grid in memory until garbage is collected.
        self._numbers = cache(partial(_numbers, grid, rows, decimal))

    def is_borne_out(self, at: int, is_mean: bool = False) -> bool:
        """Whether at least half of the row's figures sum up the table, or its part since the last total."""
        report_progress()
        cells = self._grid.row(self._rows[at])
        columns = [column for column, cell in enumerate(cells) if is_value(cell)][-_MOST_FIGURES:]
        since = self.totals[-1] + 1 if self.totals else 0
        parts: list[slice | np.ndarray] = [slice(since, at) if at else slice(1, None)]
        if self.totals and at >= len(self._rows) - _LAST_ROWS:
            parts.append(np.delete(np.arange(at), self.totals))
        # A row that repeats the only other one proves nothing, unless its labels are empty too.
        if (at - since == 1 or len(self._rows) == 2) and not self.lacks_labels(at):
            del parts[0]
        agreeing = sum(
            any(sums_up(values[at], values[part], is_mean) for part in parts)
            for values in map(self._numbers, columns)
            if values[at]
        )
        return agreeing > 0 and 2 * agreeing >= len(columns)

    def lacks_labels(self, at: int) -> bool:
        """Whether the row lacks a name, a code or a date that each of the first rows has."""
        cells = self._grid.row(self._rows[at])
        first = [self._grid.row(self._rows[above]) for above in range(min(at, _FIRST_ROWS)) if above not in self.totals]
        columns = list(zip(*first, strict=True))
        if columns and all(map(is_value, columns[0])) and not is_value(cells[0]):
            return True
        pairs = zip(cells, columns, strict=False)
        return any(not cell and all(column) and not is_value(column[0]) for cell, column in pairs)
