"""The one reader of tables, whatever their source."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec

from workbench.core.errors import Refusal
from workbench.core.table import Table
from workbench.core.words import _, find_name
from workbench.formats.choices import Choices
from workbench.formats.delimited import grid_from_pasted, read_grid
from workbench.formats.fields import Fields, read_fields
from workbench.formats.grid import Grid
from workbench.formats.grid_fields import Outline, fields_of
from workbench.formats.inputs import LOADERS, SQLITE_SUFFIXES
from workbench.formats.own_exports import read_own_text
from workbench.formats.readings import Reading
from workbench.formats.sources import USUAL_ROW_LIMIT, File, Pasted, Query, Source, checked_size
from workbench.formats.typed_inputs import with_words_kept

Loaded = Grid | Fields


@dataclass(frozen=True)
class Imported:
    """A table, with all that a preview shows of how it was read. `readings` include the columns left out.

    `choices` are those given, with what was worked out for each column, so that they read a later file alike.
    """

    table: Table
    choices: Choices
    readings: list[Reading]
    notes: tuple[str, ...]
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    outline: Outline | None = None


def read_table(path: Path | str, **choices: Any) -> Table:
    """The table in a file. Its notes say what was left out, merged or chosen. docs/tables.md lists the `choices`."""
    return import_checked(File.at(path), choices).table


def read_database(
    address: Path | str,
    *,
    table: str = "",
    query: str = "",
    limit: int = USUAL_ROW_LIMIT,
    sample: bool = False,
    password: str = "",
    **choices: Any,
) -> Table:
    """A table, or the answer to a query, from a SQLite file or a postgresql:// address."""
    from workbench.formats.connections import parse_address

    database, given = parse_address(address)
    return import_checked(Query(database, table, query, limit, sample), choices, password or given).table


def import_checked(source: Source, given: Mapping[str, Any], password: str = "") -> Imported:
    """Like `import_table`, for choices that a person or a program has typed."""
    choices = Choices.of(given)
    imported = import_table(source, choices, password)
    unused = {"sheet": not imported.sheets, "header_row": not imported.outline}
    unused["separator"] = not (imported.outline and imported.outline.separator)
    for name in (name for name, is_unused in unused.items() if is_unused and getattr(choices, name) is not None):
        raise Refusal(_("The choice “{name}” does not apply to this kind of source.").format(name=name))
    for name in choices.columns:
        find_name(name, [reading.column.id for reading in imported.readings], _("column"))
    return imported


def import_table(source: Source, choices: Choices, password: str = "") -> Imported:
    return interpret([load(source, choices, password)], choices)


def load(source: Source, choices: Choices, password: str = "") -> Loaded:
    """The source's cells. Of the choices, only the sheet, the encoding and the separator count here."""
    if isinstance(source, Pasted):
        return grid_from_pasted(source.text, choices)
    if isinstance(source, Query):
        from workbench.formats.database import run_query

        return run_query(source, password)
    path = Path(source.path)
    suffix = path.suffix.lower()
    if suffix in SQLITE_SUFFIXES:
        raise Refusal(
            _("“{name}” is a database. Open it as one, and choose a table or a query.").format(name=path.name)
        )
    checked_size(path)
    if suffix not in LOADERS:
        is_unchosen = (choices.encoding, choices.separator, choices.header_row) == (None, None, None)
        return (read_own_text(path) if is_unchosen else None) or read_grid(path, choices)
    loaded: Loaded = import_module(f"workbench.formats.{LOADERS[suffix]}").load(path, choices)
    return loaded


def interpret(held: list[Loaded], choices: Choices) -> Imported:
    """Takes the cells out of `held`, so that a large file's text is freed column by column unless others keep it."""
    loaded = held.pop()
    fields, outline = fields_of(loaded, choices) if isinstance(loaded, Grid) else (loaded, None)
    fields = with_words_kept(replace(fields, parts=list(fields.parts)), choices)
    del loaded
    readings = read_fields(fields, choices)
    kept = [reading for reading in readings if not choices.for_column(reading.column.id).skip]
    if not kept:
        raise Refusal(_("No column is left to import."))
    table = Table((reading.column for reading in kept), [*fields.notes, *(note for one in kept for note in one.notes)])
    settled = msgspec.structs.replace(
        choices,
        sheet=fields.sheet if fields.sheet and (choices.sheet or len(fields.sheets) > 1) else None,
        columns={one.column.id: one.settled(choices) for one in readings},
    )
    return Imported(table, settled, readings, fields.notes, fields.sheet, fields.sheets, outline)
