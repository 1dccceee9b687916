"""Asks where a table or a network should be exported, and in what form."""

from functools import partial
from pathlib import Path

import numpy as np

from workbench.core.numbers import format_number, marks
from workbench.core.table import Table
from workbench.core.words import _, count_of, listed
from workbench.formats.inputs import EXPORT_SUFFIXES, NETWORK_SUFFIXES
from workbench.models.bayes.network import Network
from workbench.ui.prompts import ask, ask_where
from workbench.ui.view import ItemView

_WITH_COMMAS = _("CSV with semicolons and decimal commas (*.csv)")
_FORMATS = {
    _("Excel workbook (*.xlsx)"): ".xlsx",
    _("CSV with decimal points (*.csv)"): ".csv",
    _WITH_COMMAS: ".csv",
    _("Tab-separated text (*.tsv)"): ".tsv",
    _("Parquet (*.parquet)"): ".parquet",
}
_NETWORK_FORMATS = {_("GeNIe (*.xdsl)"): ".xdsl", _("BIF (*.bif)"): ".bif", _("XMLBIF (*.xmlbif)"): ".xmlbif"}


def export_table(view: ItemView, table: Table, shown: np.ndarray | None) -> None:
    """A sorted view is exported in its order. For a filtered one, the user says which rows."""
    if shown is not None and len(shown) < len(table):
        only = _("The {count} on show").format(count=format_number(len(shown)))
        whole = _("All {count}").format(count=format_number(len(table)))
        if (answer := ask(view, _("Which rows should be exported?"), only, whole)) is None:
            return
        shown = None if answer else shown
    if (target := _target(view, _FORMATS, EXPORT_SUFFIXES)) is None:
        return
    path, form = target
    is_csv = _FORMATS.get(form) == ".csv"
    work = partial(_write, table, shown, path, form == _WITH_COMMAS if is_csv else marks().decimal == ",")
    message = _("Exported {rows} to {files}.")
    rows, session = count_of("row", len(table) if shown is None else len(shown)), view.session
    session.start(
        _("Exporting"),
        partial(session.in_worker, work) if path.suffix.lower() == ".xlsx" else work,
        lambda files: session.told.emit(message.format(rows=rows, files=listed(f"“{file.name}”" for file in files))),
    )


def _write(table: Table, rows: np.ndarray | None, path: Path, decimal_comma: bool) -> list[Path]:
    from workbench.formats.writing import write_table

    if rows is not None:
        table = Table(column.take(rows).pruned() for column in table.columns)
    return write_table(table, path, decimal_comma=decimal_comma and path.suffix.lower() == ".csv")


def export_network(view: ItemView, network: Network, has_findings: bool) -> None:
    """What the file could not hold is said in a message that stays."""
    from workbench.formats.networks.writing import write_network

    def tell(warnings: list[str]) -> None:
        session.told.emit(_("Exported to “{name}”.").format(name=path.name))
        for warning in [
            *warnings,
            *[_("The findings on the canvas are not in the file. Save them as a case to keep them.")] * has_findings,
        ]:
            session.background.refused.emit(warning)

    if target := _target(view, _NETWORK_FORMATS, NETWORK_SUFFIXES):
        session, path = view.session, target[0]
        session.start(_("Exporting"), partial(write_network, network, path), tell)


def _target(view: ItemView, formats: dict[str, str], suffixes: tuple[str, ...]) -> tuple[Path, str] | None:
    return ask_where(view, _("Export"), view.session.preferences.folder, view.item.name, formats, suffixes)
