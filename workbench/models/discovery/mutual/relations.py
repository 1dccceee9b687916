"""The measured pairs in words, maps and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from workbench.core.blocks import Block, Chart, Listing, RowSets, Style, list_cell
from workbench.core.chart import Axis, Cells
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.table import Column, Table
from workbench.core.words import _, ngettext
from workbench.models.bins import equal_frequency_cuts
from workbench.models.columns import numbers_in
from workbench.models.discovery.mutual.mine import Mine, chance_level
from workbench.models.looks.scatter import scatter

MOST_DRAWN, MOST_OPENED_ROWS, MOST_COLUMNS_ADDED = 30, 1_000_000, 5
# Below this a relation is too weak to speak of. From _AMPLE rows on, chance hardly reaches it.
NOTABLE, _AMPLE = 0.3, 300
# Correlation misses a relation if it is not strong itself, and its square falls this far short of MIC.
STRONG_CORRELATION, SHORTFALL = 0.7, 0.25
_MISSED, _RISE, _FALL, _SOME, _NONE, _UNKNOWN = range(6)
_FINDINGS = (
    _("Related, but correlation misses it"),
    _("They rise together"),
    _("One falls as the other rises"),
    _("Loosely related"),
    _("No clear relation"),
    _("Too few shared rows that vary"),
)
_HEADINGS = {
    "columns": _("Columns"),
    "finding": _("Finding"),
    "pearson": _("Pearson"),
    "spearman": _("Spearman"),
    "nonlinearity": _("MIC − r²"),
    "rows": _("Rows"),
} | {name: name.upper() for name in Mine._fields}


class Relations:
    """The pairs, strongest first. The correlations and the counts of shared rows come as matrices."""

    def __init__(
        self,
        table: Table,
        names: Sequence[str],
        pairs: np.ndarray,
        scores: np.ndarray,
        pearson: np.ndarray,
        spearman: np.ndarray,
        counts: np.ndarray,
    ) -> None:
        order = np.argsort(-scores[:, 0].round(12), kind="stable")
        self.table, self.names, self.pairs, self.scores = table, names, pairs[order], scores[order]
        self.mic = self.scores[:, 0]
        self.pearson, self.spearman, self.counts = (matrix[*self.pairs.T] for matrix in (pearson, spearman, counts))
        self.findings = self._findings()
        self.missed = np.flatnonzero(self.findings == _MISSED)
        self.related = np.r_[self.missed, np.flatnonzero(np.isin(self.findings, (_RISE, _FALL, _SOME)))]

    def verdict(self) -> str:
        at = self.related[0] if len(self.related) else 0
        if len(self.missed):
            message = ngettext(
                "“{first}” and “{second}” are related (MIC {mic}) in a way that correlation misses ({r}).",
                "Correlation misses {count} relations. The strongest is between “{first}” and “{second}” "
                "(MIC {mic}, correlation {r}).",
                len(self.missed),
            )
        elif len(self.related):
            message = _(
                "Correlation misses no strong relation here. The strongest of all is between “{first}” and “{second}” "
                "(MIC {mic}, correlation {r})."
            )
        else:
            message = _(
                "No two columns are clearly related. The highest MIC, {mic} for “{first}” and “{second}”, is weak or "
                "could be chance with these rows."
            )
        first, second = self._named(at)
        mic, r = (format_number(round(float(values[at]), 2)) for values in (self.mic, self.pearson))
        return message.format(count=len(self.missed), first=first, second=second, mic=mic, r=r)

    def blocks(self, seed: int) -> Iterator[Block]:
        note = _("The {count} most linked columns are drawn.").format(count=MOST_DRAWN) * (len(self.names) > MOST_DRAWN)
        any_shape = self._map("map", _("Dependence of any shape (MIC)"), self.mic, note)
        yield structs.replace(any_shape, hint=_("Click a cell for its scatter plot."))
        straight = self._map("pearson_map", _("Straight line (Pearson)"), self.pearson)
        yield structs.replace(straight, beside=len(self.names) <= 8)
        yield from self._listings()
        if len(self.related):
            x, y, _expected = self._curve(self.related[0])
            plot = scatter(self.table, x=x, y=y, seed=seed).blocks[0]
            yield structs.replace(plot, tall=False)
            yield self._expectations()
        yield structs.replace(self._map("spearman_map", _("Ranks (Spearman)"), self.spearman), prominence="working")

    def _findings(self) -> np.ndarray:
        rows = np.where(np.isnan(self.mic), _AMPLE, self.counts).astype(int)
        # Rounded down to a few sizes, so that a table with many gaps needs few shuffles.
        sizes = np.where(rows < 30, rows, rows // 10 * 10).tolist()
        bars = [max(NOTABLE, chance_level(size)) if size < _AMPLE else NOTABLE for size in sizes]
        is_related, correlation = self.mic >= bars, np.fmax(np.abs(self.pearson), np.abs(self.spearman))
        is_missed = is_related & (correlation < STRONG_CORRELATION) & (self.mic - correlation**2 > SHORTFALL)
        slope = np.maximum(NOTABLE, np.tanh(3.3 / np.sqrt(np.maximum(rows - 3, 1))))
        cases = np.isnan(self.mic), is_missed, self.spearman >= slope, self.spearman <= -slope, is_related
        return np.select(cases, (_UNKNOWN, _MISSED, _RISE, _FALL, _SOME), _NONE)

    def _named(self, at: int) -> list[str]:
        return [self.names[column] for column in self.pairs[at]]

    def _shared_rows(self, at: int) -> np.ndarray:
        return np.flatnonzero(~np.isnan(sum(numbers_in(self.table[name]) for name in self._named(at))))

    def _map(self, name: str, title: str, values: np.ndarray, note: str = "") -> Chart:
        matrix = np.eye(len(self.names))
        matrix[*self.pairs.T] = matrix[*self.pairs.T[::-1]] = values
        drawn = sorted(list(dict.fromkeys(np.r_[self.pairs[self.missed], self.pairs].ravel().tolist()))[:MOST_DRAWN])
        axis = Axis("", categories=tuple(self.names[at] for at in drawn))
        return Chart(name, title, axis, axis, (Cells(matrix[np.ix_(drawn, drawn)], scatter.id),), note)

    def _listings(self) -> Iterator[Listing]:
        words = {
            "columns": [list_cell(self._named(at)) for at in range(len(self.pairs))],
            "finding": [_FINDINGS[finding] for finding in self.findings],
        }
        main = {"mic": self.mic, "pearson": self.pearson, "spearman": self.spearman}
        more = {"nonlinearity": self.mic - self.pearson**2} | dict(zip(Mine._fields, self.scores.T, strict=True))
        pairs = Table(words | main | more | {"rows": self.counts})
        styles = dict.fromkeys([*main, *more], Style(digits=3))
        if len(self.related):
            rounded = (replace(c, values=c.values.round(2)) if c.kind == "number" else c for c in pairs.columns[:5])
            opened = RowSets.of(map(self._shared_rows, self.related[: 1 + MOST_OPENED_ROWS // len(self.table)][:100]))
            found = Table(rounded).take(self.related)
            yield Listing("relations", _("Relations"), found, _HEADINGS, members=opened, lists=("columns",))
        note = _("MAS: it rises and falls. MEV: it is near to a function. MCN: it is intricate. TIC: all grids summed.")
        title = _("Every pair")
        yield Listing(
            "pairs", title, pairs, _HEADINGS, styles, note=note, prominence="working", offer="table", lists=("columns",)
        )

    def _curve(self, at: int) -> tuple[str, str, np.ndarray]:
        """The column that better foretells the other, that other, and its average among rows like each row."""
        rows, fits = self._shared_rows(at), []
        for x, y in (self._named(at), self._named(at)[::-1]):
            report_progress()
            across, up = numbers_in(self.table[x]), numbers_in(self.table[y])[rows]
            cuts = equal_frequency_cuts(across[rows], min(round(len(rows) ** 0.5), 200))
            ranges = np.searchsorted(cuts, across, "right")
            means = np.bincount(ranges[rows], up) / np.bincount(ranges[rows])
            expected = np.where(np.isnan(across), np.nan, means[ranges])
            fits.append((np.var(up - expected[rows]) / np.var(up), x, y, expected))
        return min(fits, key=lambda fit: fit[0])[1:]

    def _expectations(self) -> Listing:
        columns = []
        for x, y, expected in map(self._curve, self.related[:MOST_COLUMNS_ADDED]):
            column = Column.of(_("{y} expected from {x}").format(x=x, y=y), expected)
            columns.append(replace(column, made_from=(*self.table[x].lineage, *self.table[y].lineage)))
        title = _("What each relation leads one to expect")
        return Listing("expected", title, Table(columns), prominence="data", offer="columns")
