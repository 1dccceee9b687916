"""Principal components: the few directions in which rows differ most."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np
from msgspec import Struct

from workbench.core.blocks import PERCENT, Chart, Listing, RowSets, Style, Value
from workbench.core.chart import Axis, Bars, Label, Line, Mark
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_percent
from workbench.core.progress import report_progress
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.table import Column, Table
from workbench.core.words import _, listed, ngettext
from workbench.models.columns import INPUT_KINDS, choose_inputs, lineage_of, quoted, require_rows
from workbench.models.discovery.groups.plane import principal_components
from workbench.models.discovery.groups.settings import Scale
from workbench.models.discovery.projections.spots import ColourBy, coloured
from workbench.models.encoding import EncodedModel, Encoding
from workbench.models.parts import training_rows
from workbench.models.showing import (
    MOST_BARS,
    MOST_POINTS,
    headed_listing,
    padded_limits,
    sample_note,
    sample_rows,
    strongest_note,
)

ENOUGH, MOST_ARROWS, MOST_NAMED, MOST_LISTED = 0.8, 8, 3, 20
ROWS_AT_ONCE = 10_000


class ComponentsModel(EncodedModel, Struct, frozen=True, tag="components"):
    """Gives a row its score on each component."""

    encoding: Encoding
    centre: np.ndarray
    directions: np.ndarray

    def scores(self, points: np.ndarray) -> np.ndarray:
        """Components × rows."""
        scores = np.empty((len(self.directions), len(points)))
        for start in range(0, len(points), ROWS_AT_ONCE):
            report_progress()
            some = np.matmul(self.directions, points[start:][:ROWS_AT_ONCE].T, out=scores[:, start:][:, :ROWS_AT_ONCE])
            some -= (self.directions @ self.centre)[:, None]
        return scores

    def answer(self, table: Table) -> Table:
        scores = self.scores(self.encoding.encode(table))
        return Table({f"component_{at}": own for at, own in enumerate(scores, 1)}, self.encoding.notes(table))


@method("pca", _("Principal components"), _("Can a few measures stand for many columns?"), purpose="analysis")
def pca(
    table: Annotated[Table, Setting(_("Data"), _("The rows to map."))],
    *,
    columns: Annotated[
        Sequence[str] | None,
        Setting(_("Columns"), _("The columns to summarise."), unset=_("All numbers"), columns=INPUT_KINDS),
    ] = None,
    label: ColourBy = None,
    components: Annotated[
        int | None,
        Setting(_("Components"), _("How many to keep. Automatic is enough for 80%."), low=1, unset=_("Automatic")),
    ] = None,
    scale: Scale = True,
    seed: Seed = 0,
) -> Result:
    """Replaces many columns by a few weighted sums of them that keep most of the differences between rows, and draws
    the rows and the columns on one chart.

    When: many columns move together, and you want a picture of the rows, or a few scores to use in their place.

    Reading: rows that lie close on the biplot are alike. A column grows along its line; lines that point the same way
    are columns that rise together. Trust the picture as far as its two components' share of the variation.

    Source: Gabriel, The Biplot Graphic Display of Matrices with Application to Principal Component Analysis, 1971.
    """
    learned = table.take(training_rows(table))
    require_rows(len(learned), 3)
    names, warnings = _choose_columns(table, columns, label)
    encoding = Encoding.fit(learned, names, scale=scale)
    points = encoding.encode(table)
    known = points[training_rows(table)]
    variances, directions = principal_components(known)
    if len(variances) < 2 or not variances[0]:
        raise Refusal(_("This needs at least two columns whose values vary."), setting="columns")
    shares = variances / variances.sum()
    kept = components or 1 + int(np.searchsorted(shares.cumsum(), ENOUGH - 1e-12))
    if kept > len(shares):
        raise Refusal(_("These columns have only {count} components.").format(count=len(shares)), setting="components")
    shown = max(kept, min(len(shares), MOST_LISTED))
    # The textbook's variance divides by n − 1, which scaling has already allowed for.
    variances = variances if scale else variances * len(known) / (len(known) - 1)
    all_shown = ComponentsModel(encoding, known.mean(axis=0), directions[:shown])
    scores, meanings = all_shown.scores(points), [_meaning(each, encoding.terms) for each in directions[:shown]]
    loadings = directions[:2].T * np.sqrt(variances[:2])
    blocks = (
        Value("kept", _("Components kept"), kept, prominence="working"),
        Value("variance_kept", _("Variation kept"), min(float(shares[:kept].sum()), 1), PERCENT, "working"),
        _biplot(scores[:2].T, loadings, encoding.terms, shares, table[label] if label else None, seed),
        _components(variances, shares, meanings, scores),
        _scree(shares, kept),
        _weights(directions[: max(kept, 2)], encoding.terms),
        _scores(scores[:kept], [table[name] for name in names]),
    )
    if len(learned) < len(table):
        warnings.append(_("The components come from the training rows alone, and every row is scored on them."))
    model = ComponentsModel(encoding, all_shown.centre, directions[:kept].copy())
    verdict = _verdict(shares, kept, len(names), meanings[0])
    return Result(verdict, blocks, (*warnings, *encoding.notes(table)), len(learned), model)


def _choose_columns(table: Table, chosen: Sequence[str] | None, label: str | None) -> tuple[list[str], list[str]]:
    """Categories count only when they are chosen, or there are too few numbers."""
    names, warnings = choose_inputs(table, chosen, label)
    numbers = [name for name in names if not table[name].has_labels]
    if chosen or len(numbers) in (0, 1, len(names)):
        return names, warnings
    warning = _("Left out {names}: categories count only if you choose them.")
    return numbers, [*warnings, warning.format(names=quoted([name for name in names if name not in numbers]))]


def _meaning(direction: np.ndarray, terms: Sequence[str]) -> str:
    sizes = np.abs(direction)
    strongest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= sizes.max() / 2)].tolist()
    # That “paid = yes” is high already says that “paid = no” is low.
    raised = {terms[at].partition(" = ")[0] for at in strongest if direction[at] > 0 and " = " in terms[at]}
    strongest = [at for at in strongest if direction[at] > 0 or terms[at].partition(" = ")[0] not in raised]
    up, down = (listed((terms[at] for at in strongest if sign * direction[at] > 0), MOST_NAMED) for sign in (1, -1))
    return (_("high {up}, with low {down}") if down else _("high {up}")).format(up=up, down=down)


def _verdict(shares: np.ndarray, kept: int, columns: int, meaning: str) -> str:
    verdict = ngettext(
        "{count} component keeps {share} of the variation in {columns} columns.",
        "{count} components keep {share} of the variation in {columns} columns.",
        kept,
    ).format(count=kept, share=format_percent(min(float(shares[:kept].sum()), 1)), columns=columns)
    if shares[0] < 1.25 / len(shares):
        return verdict + " " + _("The columns hardly move together, so little is gained by summarising them.")
    first = _("The first, with {share}, stands for {meaning}.")
    return verdict + " " + first.format(share=format_percent(float(shares[0])), meaning=meaning)


def _biplot(
    spots: np.ndarray, loadings: np.ndarray, terms: Sequence[str], shares: np.ndarray, label: Column | None, seed: int
) -> Chart:
    rows, drawn = sample_rows(len(spots), MOST_POINTS, seed), _most_varied(loadings)
    reach = np.abs(spots).max(axis=0)
    # A second component with nothing in it would magnify rounding errors.
    reach = np.maximum(reach, reach[0] / 100)
    tips = loadings[drawn] / np.abs(loadings / reach).max() * 0.85
    extents = [padded_limits(own) for own in np.r_[spots, 1.2 * tips, [reach / 5, -reach / 5]].T]
    title = _("Component {number} ({share})")
    x, y = (Axis(title.format(number=at + 1, share=format_percent(shares[at])), limits=extents[at]) for at in (0, 1))
    some = _("{drawn} of the {count} are drawn, to show their spread.").format(drawn=len(drawn), count=len(terms))
    notes = [_("A column grows along its line."), some * (len(drawn) < len(terms))]
    note = " ".join(filter(None, [*notes, sample_note(len(rows), len(spots))]))
    marks = (*coloured(spots[rows], rows, label), *_arrows(tips, [terms[at] for at in drawn], extents))
    places = spots[:, 0], spots[:, 1]
    return Chart("biplot", _("Rows and columns (biplot)"), x, y, marks, note, places=places, tall=True)


def _most_varied(loadings: np.ndarray) -> list[int]:
    """Each is the column furthest from the centre and from those before it, since alike ones would hide each other."""
    chosen, apart = list[int](), np.hypot(*loadings.T)
    while len(chosen) < min(MOST_ARROWS, len(loadings)):
        chosen.append(at := int(apart.argmax()))
        apart = np.minimum(apart, np.hypot(*(loadings - loadings[at]).T))
        apart[at] = -1
    return chosen


def _arrows(tips: np.ndarray, terms: Sequence[str], extents: Sequence[tuple[float, float]]) -> Iterator[Mark]:
    """A name stands above its line's tip, or below if that points down, unless another name is there already."""
    (left, right), (low, high) = extents
    width, line, taken = (right - left) / 6, (high - low) / 16, list[tuple[float, float]]()
    for (x, y), term in zip(tips.tolist(), terms, strict=True):
        yield Line(np.array([0, x]), np.array([0, y]), "ink", dashed=True)
        levels = np.arange(low, high - 1.3 * line, line / 8)
        crowding = sum(np.abs(levels - level) < line for other, level in taken if abs(x - other) < width)
        y = float(levels[np.argmin(np.abs(levels - y + 1.4 * line * (y < 0)) + (high - low) * crowding)])
        taken.append((x, y))
        yield Label(x, y, term)


def _scree(shares: np.ndarray, kept: int) -> Chart:
    x, y = shares[:MOST_BARS], np.arange(min(len(shares), MOST_BARS), dtype=float)
    marks = [Bars(x[:kept], y[:kept], 0, _("Kept")), Bars(x[kept:], y[kept:], "muted", _("Left"))]
    axes = (
        Axis(_("Share of the variation"), percent=True),
        Axis(_("Component"), categories=tuple(f"{at + 1:.0f}" for at in y)),
    )
    note = strongest_note(len(x), len(shares))
    return Chart("scree", _("What each component holds"), *axes, tuple(marks[: 1 + (kept < len(x))]), note)


def _components(variances: np.ndarray, shares: np.ndarray, meanings: list[str], scores: np.ndarray) -> Listing:
    count, tenth = len(meanings), max(scores.shape[1] // 10, 1)
    cells = {
        "component": (_("Component"), np.arange(count) + 1),
        "variance_share": (_("Share"), shares[:count]),
        "cumulative_share": (_("Together"), shares.cumsum()[:count].clip(max=1)),
        "variance": (_("Variance"), variances[:count]),
        "meaning": (_("A high score means"), meanings),
    }
    note = _("The rows of a component are the tenth that score highest.")
    if count < len(shares):
        note += " " + _("The first {shown} of {count} are listed.").format(shown=count, count=len(shares))
    styles = {"variance_share": PERCENT, "cumulative_share": PERCENT, "variance": Style(digits=3)}
    members = RowSets.of(_highest(own, tenth) for own in scores)
    return headed_listing("components", _("The components"), cells, styles, note=note, members=members)


def _highest(scores: np.ndarray, count: int) -> np.ndarray:
    report_progress()
    return np.sort(np.argpartition(scores, -count)[-count:].astype(np.int32))


def _by_component(rows: np.ndarray) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    cells = {f"component_{at}": own for at, own in enumerate(rows, 1)}
    return cells, {name: _("Component {number}").format(number=at) for at, name in enumerate(cells, 1)}


def _weights(directions: np.ndarray, terms: list[str]) -> Listing:
    cells, headings = _by_component(directions)
    table, styles = Table({"column": terms, **cells}), dict.fromkeys(cells, Style(digits=3))
    note = _("A score is the sum of each column's distance from its average, after any scaling, times its weight.")
    return Listing(
        "weights", _("Weights"), table, headings | {"column": _("Column")}, styles, note=note, prominence="working"
    )


def _scores(scores: np.ndarray, sources: Sequence[Column]) -> Listing:
    cells, headings = _by_component(scores)
    made_from = lineage_of(sources)
    table = Table(Column(name, "number", own.copy(), made_from=made_from) for name, own in cells.items())
    return Listing("scores", _("Each row's scores"), table, headings, prominence="data", offer="columns")
