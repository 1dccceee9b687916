"""A table or a query from a database, which does the work and applies the limit itself."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import sqlalchemy as sa

from workbench.core.errors import Refusal
from workbench.core.labels import label_kind, relabelled
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.table import Column
from workbench.core.texts import Texts
from workbench.core.words import _, find_name
from workbench.formats.connections import on_database
from workbench.formats.fields import Field, Fields, column_names
from workbench.formats.grid import MOST_CELLS, SPLIT_SHARE, Cells, check_size, stacked_cells
from workbench.formats.sources import LARGEST_FILE, Database, Query

_ROWS_AT_A_TIME = 10_000
_COMMENT = r"--[^\n]*|/\*.*?\*/"
_READING = re.compile(rf"(?:\s|\(|{_COMMENT})*+(?:select|with|values|table)\b", re.IGNORECASE | re.DOTALL)
_QUOTED = r"""\b[Ee]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|\$(?P<tag>\w*)\$.*?\$(?P=tag)\$"""
# The semicolon that ends a query, or else text in which one would mean nothing.
_END = re.compile(rf"(?P<kept>{_QUOTED}|{_COMMENT})|;(?:\s|;|{_COMMENT})*+\Z", re.DOTALL)
# PostgreSQL's numbers for its types.
_PG_BOOLEAN, _PG_MONEY, _PG_FLOATS, _PG_EXACT, _PG_DATES = 16, 790, {700, 701}, {20, 21, 23, 1700}, {1082, 1114, 1184}


def table_names(database: Database, password: str = "") -> list[str]:
    """Tables and views. Those outside the default schema are named schema.table."""
    return on_database(database, password, lambda connection: list(_tables(connection)))


def run_query(query: Query, password: str = "") -> Fields:
    if bool(query.table) == bool(query.sql.strip()):
        raise Refusal(_("Choose either a table or a query."))
    if not (isinstance(query.limit, int) and 1 <= query.limit <= MOST_CELLS):
        raise Refusal(
            _("The row limit must be a whole number from 1 to {most}.").format(most=format_number(MOST_CELLS))
        )
    if query.sql and not _READING.match(query.sql):
        raise Refusal(_("Only a query that reads can be run, such as SELECT * FROM sales."))
    fetch = _from_sqlite if query.database.system == "sqlite" else _from_postgresql
    parts, count = on_database(query.database, password, lambda link: fetch(link, _statement(link, query), query.limit))
    note = _("The database has more than {limit} rows here. Only the first {limit} were read.")
    if query.sample:
        note = _("The database has more than {limit} rows here. These are a random sample.")
    return Fields(parts, (note.format(limit=format_number(query.limit)),) * (count > query.limit))


def _tables(connection: sa.Connection) -> dict[str, str]:
    """Each name as it is shown, and as SQL has it."""
    inspector = sa.inspect(connection)
    default, tables = inspector.default_schema_name, {}
    for schema in sorted(set(inspector.get_schema_names()) - {"information_schema"}, key=lambda s: (s != default, s)):
        names = inspector.get_table_names(schema) + inspector.get_view_names(schema)
        if connection.dialect.name == "postgresql":
            names += inspector.get_materialized_view_names(schema)
        for name in sorted(names, key=str.casefold):
            tables[name if schema == default else f"{schema}.{name}"] = f"{_quoted(schema)}.{_quoted(name)}"
    return tables


def _quoted(name: str) -> str:
    """SQLAlchemy's quoting would also double each %, which is wrong in a statement without parameters."""
    return '"' + name.replace('"', '""') + '"'


def _statement(connection: sa.Connection, query: Query) -> str:
    """It asks for one row more than the limit, to learn whether there are more."""
    if query.table:
        tables = _tables(connection)
        source = list(tables.values())[find_name(query.table, list(tables), _("table"))]
    else:
        source = "(" + _END.sub(r"\g<kept>", query.sql) + "\n) AS chosen"
    return f"SELECT * FROM {source}{' ORDER BY random()' * query.sample} LIMIT {query.limit + 1}"


def _from_sqlite(connection: sa.Connection, statement: str, limit: int) -> tuple[list[Field | Column], int]:
    """SQLite keeps dates as text and lets a column hold anything, so its cells are read like a sheet's."""
    cursor: Any = connection.connection.cursor()
    cursor.execute(statement)
    names, count = column_names([column[0] for column in cursor.description]), 0
    blocks = [[Cells.of(()) for _name in names]]
    while count < limit and (rows := cursor.fetchmany(min(_ROWS_AT_A_TIME, limit - count))):
        check_size(count := count + len(rows), len(names))
        blocks.append(list(map(Cells.of, zip(*rows, strict=True))))
        report_progress(SPLIT_SHARE * count / limit)
    count += len(cursor.fetchall())
    return [Field(name, *cells) for name, cells in zip(names, stacked_cells(blocks), strict=True)], count


def _from_postgresql(connection: sa.Connection, statement: str, limit: int) -> tuple[list[Field | Column], int]:
    """COPY sends text that Arrow splits, several times faster than a Python object can be made for each cell."""
    connection.exec_driver_sql("SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3")
    cursor: Any = connection.connection.cursor()
    # With a binary result the server takes only one statement, so none can follow to end the read-only transaction.
    cursor.execute(f"{statement.rpartition(' LIMIT ')[0]} LIMIT 0", binary=True)
    names = column_names([column.name for column in cursor.description])
    types = [column.type_code for column in cursor.description]
    text, count = bytearray(b",".join([b"name"] * len(names)) + b"\n"), 0
    with cursor.copy(f"COPY ({statement}) TO STDOUT (FORMAT csv)") as lines:
        for count, line in enumerate(lines, 1):
            if count <= limit:
                text += line
            if count % _ROWS_AT_A_TIME == 0 or len(text) > LARGEST_FILE:
                _check_answer(count, len(names), len(text))
                report_progress(SPLIT_SHARE * count / limit)
    arrow = pyarrow.csv.read_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(block_size=2**24),
        pyarrow.csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(default_column_type=pa.string()),
    )
    texts = (Texts.from_arrow(column.combine_chunks()) for column in arrow.columns)
    return list(map(_postgresql_part, names, types, texts)), count


def _check_answer(rows: int, columns: int, size: int) -> None:
    check_size(rows, columns)
    if size > LARGEST_FILE:
        raise Refusal(_("The answer is over {limit:g} GB. Lower the row limit.").format(limit=LARGEST_FILE / 1e9))


def _postgresql_part(name: str, type: int, texts: Texts) -> Field | Column:
    if type in _PG_FLOATS | _PG_EXACT:
        values = texts.floats(texts.filled)
        # Whole numbers that a float would round are identifiers.
        is_exact = type in _PG_FLOATS or not (np.abs(values) >= 2**53).any()
        return Column(name, "number", values) if is_exact else Field(name, texts)
    if type in _PG_DATES:
        with suppress(ValueError):  # Time zones and infinities need the general reader, and its notes.
            return Column(name, "date", texts.moments())
    if type in _PG_DATES | {_PG_MONEY}:
        return Field(name, texts)
    cells, codes = texts.distinct()
    # Columns of a fixed width come padded with spaces.
    codes, labels = relabelled(codes, [cell.rstrip(" ") for cell in cells])
    column = Column(name, label_kind(codes, len(labels)), codes, labels)
    if type != _PG_BOOLEAN:
        return column
    return replace(column, kind="category", labels=tuple("true" if label == "t" else "false" for label in labels))
