"""Parquet files, whose columns declare their kinds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from workbench.core.errors import Refusal
from workbench.core.frames import from_frame
from workbench.core.labels import label_kind, relabelled
from workbench.core.parallel import in_parallel
from workbench.core.table import Column
from workbench.core.texts import strings_of
from workbench.core.words import _, unique_names
from workbench.formats.choices import Choices
from workbench.formats.fields import Fields, column_names
from workbench.formats.grid import check_size
from workbench.formats.own_exports import KEY, Description

# This has pandas teach Arrow its own types. Without it, a month would be read as a count of months.
pa.array(pd.PeriodIndex([], freq="M").array)


def load(path: Path, choices: Choices) -> Fields:
    try:
        # An open file, because Arrow would take a name such as s3://… for an address.
        with path.open("rb") as stream:
            schema = pq.read_schema(stream)
            # The file holds each different text once, and it is quickest to keep them so.
            texts = {field.name for field in schema if field.type in (pa.string(), pa.large_string())}
            parquet = pq.ParquetFile(stream, read_dictionary=list(texts - set(_index_of(schema))))
            check_size(parquet.metadata.num_rows, parquet.metadata.num_columns)
            index = from_frame(parquet.read([], use_pandas_metadata=True).to_pandas()).columns
            columns = list(in_parallel(partial(_column, texts), _parts(parquet), parquet.metadata.num_columns, (0, 1)))
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise Refusal(_("“{name}” cannot be read as Parquet: {cause}").format(name=path.name, cause=error)) from error
    with suppress(KeyError, msgspec.DecodeError):
        description = msgspec.json.decode((schema.metadata or {})[KEY.encode()], type=Description)
        if (exported := description.applied_to(columns)) is not None:
            return Fields(list(exported.columns))
    names = unique_names([*column_names([column.name for column in columns]), *(level.name for level in index)])
    named = [replace(column, name=name, id="") for column, name in zip([*columns, *index], names, strict=True)]
    return Fields([*named[len(columns) :], *named[: len(columns)]])


def _parts(parquet: Any) -> Iterator[Any]:
    """Tables of one column each, so that the file is never held whole. Each field of a structure is a column."""
    schema = parquet.schema_arrow
    index = _index_of(schema)
    for at, name in enumerate(schema.names):
        if name not in index:
            arrow = pa.table([parquet.reader.read_column(at)], [name])
            while any(pa.types.is_struct(field.type) for field in arrow.schema):
                arrow = arrow.flatten()
            yield from (arrow.select([part]) for part in range(arrow.num_columns))


def _index_of(schema: Any) -> list[str]:
    return [name for name in (schema.pandas_metadata or {}).get("index_columns", ()) if isinstance(name, str)]


def _column(texts: set[str], arrow: Any) -> Column:
    name, cells = arrow.column_names[0], arrow[0]
    if pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type):
        with suppress(pa.ArrowInvalid):  # Whole numbers that a float would round are identifiers.
            return Column(name, "number", cells.cast(pa.float64()).to_numpy())
    if name in texts and pa.types.is_dictionary(cells.type):
        joined = cells.combine_chunks()
        codes, labels = relabelled(joined.indices.fill_null(-1).to_numpy(), strings_of(joined.dictionary))
        column = Column(name, "text", codes, labels).pruned()
        return replace(column, kind=label_kind(column.values, len(column.labels)))
    frame = arrow.to_pandas(integer_object_nulls=True, date_as_object=False, use_threads=False)
    return replace(from_frame(frame).columns[0], name=name)
