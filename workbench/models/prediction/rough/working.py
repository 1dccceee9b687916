"""The tables of a rough-set analysis: attributes, reducts, indiscernibility classes and the discernibility matrix."""

from collections.abc import Sequence

import numpy as np

from workbench.core.blocks import PERCENT, Listing, RowSets, list_cell
from workbench.core.numbers import format_number
from workbench.core.table import Table
from workbench.core.words import _, listed, unique_names
from workbench.models.prediction.rough.decision_table import DecisionTable
from workbench.models.prediction.rough.reducts import Reduct
from workbench.models.prediction.rules.rule import conditions_words
from workbench.models.showing import headed_listing

MOST_CLASSES, MOST_IN_MATRIX, MOST_NAMES = 200, 20, 6


def significance_listing(table: DecisionTable, significance: np.ndarray, dependency: float) -> Listing:
    order = np.argsort(-significance, kind="stable")
    cells = {
        "attribute": (_("Column"), [table.names[at] for at in order]),
        "alone": (_("Alone"), [table.dependency([at]) for at in order]),
        "without": (_("Without it"), dependency - significance[order]),
        "significance": (_("Significance"), significance[order]),
    }
    note = _("The share of rows that are settled. Significance is what is lost without a column; the core has some.")
    return headed_listing("significance", _("What each column adds"), cells, dict.fromkeys(cells, PERCENT), note=note)


def reducts_listing(table: DecisionTable, reducts: Sequence[Reduct], are_all: bool) -> Listing:
    names = table.names
    cells = {"attributes": [list_cell(names[at] for at in each) for each in reducts], "size": list(map(len, reducts))}
    note = _("Each settles as many rows as all the columns do, and has none to spare.")
    if not reducts[0]:
        note = _("No row is settled, so no column is needed for that.")
    elif not are_all:
        note = _("There are too many to search, so this one was built by adding the column that settles most rows.")
    headings = {"attributes": _("Columns"), "size": _("Count")}
    return Listing("reducts", _("Reducts"), Table(cells), headings, note=note, lists=("attributes",))


def class_listings(table: DecisionTable, names: Sequence[str], rows: np.ndarray) -> list[Listing]:
    shown = range(min(len(table.counts), MOST_CLASSES))
    members = [np.flatnonzero(table.classes == at).tolist() for at in shown]
    called = [listed((names[row] for row in own), MOST_NAMES) for own in members]
    cells = {
        "members": called,
        "values": [
            conditions_words(
                each.condition(level, level)
                for each, level in zip(table.attributes, table.values[:, at], strict=True)
                if each.count > 1 or level
            )
            for at in shown
        ],
        "decisions": [list_cell(table.target.labels[one] for one in np.flatnonzero(table.counts[at])) for at in shown],
        "rows": list(map(len, members)),
    }
    classes = Listing(
        "classes",
        _("Indiscernibility classes"),
        Table(cells),
        {"members": _("Members"), "values": _("Shared values"), "decisions": table.target.name, "rows": _("Rows")},
        note=_("Rows that the columns cannot tell apart.") + _first_of(len(shown), len(table.counts)),
        prominence="working",
        members=RowSets.of(rows[own] for own in members),
        lists=("decisions",),
    )
    return [classes, _matrix(table, [listed((names[row] for row in own), 2) for own in members[:MOST_IN_MATRIX]])]


def _matrix(table: DecisionTable, called: Sequence[str]) -> Listing:
    verdicts, names, (corner, *headings) = table.verdicts, table.names, unique_names(["class", *called])

    def cell(one: int, other: int) -> str:
        differing = np.flatnonzero(table.values[:, one] != table.values[:, other]).tolist()
        return list_cell(names[at] for at in differing) if one > other and verdicts[one] != verdicts[other] else ""

    cells = {heading: [cell(one, at) for one in range(len(called))] for at, heading in enumerate(headings[:-1])}
    note = _("The columns that tell two classes apart, where their outcomes differ. A reduct meets every such cell.")
    return Listing(
        "discernibility",
        _("Discernibility matrix"),
        Table({corner: headings, **cells}),
        {corner: _("Class")},
        note=note + _first_of(len(called), len(verdicts)),
        prominence="working",
        lists=tuple(cells),
    )


def _first_of(shown: int, count: int) -> str:
    note = _("The first {shown} of {count} classes are shown.").format(shown=shown, count=format_number(count))
    return f" {note}" if shown < count else ""
