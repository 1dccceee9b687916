"""What each column holds."""

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import PERCENT, Listing, Style
from workbench.core.method import method
from workbench.core.progress import report_progress
from workbench.core.result import Result
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of
from workbench.models.columns import category_counts, known_numbers, quoted, require_rows
from workbench.models.looks.axes import Data, quantiles

_HEADINGS = {
    "column": _("Column"),
    "missing": _("Missing"),
    "mean": _("Average"),
    "stdev": _("Deviation"),
    "min": _("Smallest"),
    "lower_quartile": "25%",
    "median": _("Median"),
    "upper_quartile": "75%",
    "max": _("Largest"),
    "distinct": _("Different"),
    "commonest": _("Commonest"),
    "share": _("Its share"),
    "first": _("First"),
    "last": _("Last"),
}


@method("summary", _("Column summaries"), _("What does each column hold?"), purpose="look")
def summary(table: Data) -> Result:
    """Gives each column's range, typical value and count of missing cells.

    When: first, on any new table.

    Reading: look for impossible extremes, and for columns with many missing cells.

    Source: standard descriptive statistics.
    """
    require_rows(len(table), 1)
    sections = (
        ("numbers", _("Numbers"), ("number",), _numbers),
        ("labels", _("Categories and text"), ("category", "text"), _labels),
        ("dates", _("Dates"), ("date",), _dates),
    )
    listings = []
    for name, title, kinds, describe in sections:
        columns = [column for column in table.columns if column.kind in kinds]
        if lines := [{"column": c.name, "missing": c.missing.sum(), **describe(c)} for c in columns]:
            figures = Table({key: [line[key] for line in lines] for key in lines[0]})
            listings += _by_unit(Listing(name, title, figures, _HEADINGS, {"share": PERCENT}), columns)
    gaps = {column.name: int(column.missing.sum()) for column in table.columns}
    verdict = _("{rows} and {columns}, with no missing cell.")
    if any(gaps.values()):
        verdict = _("{rows} and {columns}, with {cells} missing, most of all in “{name}”.")
    counts = {"rows": count_of("row", len(table)), "columns": count_of("column", len(gaps))}
    verdict = verdict.format(**counts, cells=count_of("cell", sum(gaps.values())), name=max(gaps, key=gaps.__getitem__))
    unusable = [c.name for c in table.columns if c.kind == "number" and len(known_numbers(c)) < len(c) - gaps[c.name]]
    warning = _("The figures leave out infinite and huge values of {names}.").format(names=quoted(unusable))
    return Result(verdict, tuple(listings), (warning,) * bool(unusable), len(table))


def _by_unit(whole: Listing, columns: list[Column]) -> list[Listing]:
    """People get a listing for each unit, and programs the `whole` too."""
    if not (units := np.array([column.unit for column in columns])).any():
        return [whole]
    parts = []
    for at, (unit, column) in enumerate(dict(zip(units.tolist(), columns, strict=True)).items()):
        title = _("Numbers in {unit}").format(unit=unit) if unit else whole.title
        styles = dict.fromkeys(whole.table.names[2:], Style.of(column))
        parts.append(Listing(f"numbers_{at + 1}", title, whole.table.take(units == unit), _HEADINGS, styles))
    return [replace(whole, prominence="data"), *parts]


def _numbers(column: Column) -> dict[str, object]:
    report_progress()
    known, names = np.sort(known_numbers(column)), ("min", "lower_quartile", "median", "upper_quartile", "max")
    if len(known) == 0:
        return dict.fromkeys(("mean", "stdev", *names))
    figures = {"mean": known.mean(), "stdev": known.std(ddof=1) if len(known) > 1 else None}
    return figures | dict(zip(names, quantiles(known, np.linspace(0, 1, 5)), strict=True))


def _labels(column: Column) -> dict[str, object]:
    counts = category_counts(column)
    if not counts.any():
        return {"distinct": 0, "commonest": None, "share": None}
    share = counts.max() / counts.sum()
    return {"distinct": np.count_nonzero(counts), "commonest": column.labels[counts.argmax()], "share": share}


def _dates(column: Column) -> dict[str, object]:
    distinct = Column.of("", np.unique(column.values[~column.missing]))
    first, last = (distinct.cell(at) if len(distinct) else None for at in (0, -1))
    return {"distinct": len(distinct), "first": first, "last": last}
