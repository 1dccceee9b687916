"""What lets an export be read back exactly: a description of its columns, which holds only while no cell changes."""

import base64
import re
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.csv

from workbench.core.errors import Refusal
from workbench.core.identity import fingerprint
from workbench.core.labels import relabelled, unguarded
from workbench.core.ordering import with_order
from workbench.core.parallel import in_parallel
from workbench.core.progress import report_progress
from workbench.core.table import DATE_TYPE, Column, Kind, Role, Table
from workbench.core.texts import Texts
from workbench.formats.fields import Fields
from workbench.formats.grid import SPLIT_SHARE
from workbench.formats.piles import Pile

KEY = "decision-workbench"
# A workbook's property can hold no more.
PROPERTY_LENGTH = 250
_PROPERTY = re.compile(rf'name="{KEY} \d+"><vt:lpwstr>([^<]*)<')
_LARGEST_DESCRIPTION = 2**25


class _Described(msgspec.Struct, omit_defaults=True):
    name: str
    kind: Kind
    role: Role = "input"
    order: tuple[str, ...] = ()
    unit: str = ""


class Description(msgspec.Struct):
    columns: list[_Described]
    digest: str
    separator: str = ""

    @classmethod
    def of(cls, table: Table, separator: str = "") -> "Description":
        columns = [_Described(c.name, c.kind, c.role, c.labels if c.ordered else (), c.unit) for c in table.columns]
        return cls(columns, _digest(table.columns), separator)

    def applied_to(self, columns: Sequence[Column]) -> Table | None:
        """The table that was exported, if these are still its cells."""
        if len(columns) != len(self.columns):
            return None
        # A column without cells does not show its kind.
        pairs = [
            (Column.blank("", len(c), d.kind) if c.missing.all() else c, d)
            for c, d in zip(columns, self.columns, strict=True)
        ]
        is_alike = all(c.kind == d.kind or (c.has_labels and d.kind in ("category", "text")) for c, d in pairs)
        if not is_alike or _digest([column for column, _described in pairs]) != self.digest:
            return None
        dressed = [(replace(c, name=d.name, id="", kind=d.kind, role=d.role, unit=d.unit), d.order) for c, d in pairs]
        return Table(with_order(column, order) if order else column for column, order in dressed)

    def properties(self) -> dict[str, str]:
        packed = base64.b64encode(msgspec.json.encode(self)).decode()
        starts = range(0, len(packed), PROPERTY_LENGTH)
        return {f"{KEY} {number}": packed[at : at + PROPERTY_LENGTH] for number, at in enumerate(starts)}


def description_path(text_file: Path) -> Path:
    return text_file.with_name(text_file.name + ".columns.json")


def read_own_text(path: Path) -> Fields | None:
    with suppress(OSError, ValueError, IndexError, Refusal):
        with description_path(path).open("rb") as stream:
            description = msgspec.json.decode(stream.read(_LARGEST_DESCRIPTION), type=Description)
        with path.open("rb") as stream:
            batches = pyarrow.csv.open_csv(
                stream,
                pyarrow.csv.ReadOptions(block_size=2**22, autogenerate_column_names=True),
                pyarrow.csv.ParseOptions(
                    delimiter=description.separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(default_column_type=pa.string()),
            )
            piles = [Pile() for _column in description.columns]
            for batch in batches:
                report_progress()
                for pile, cells in zip(piles, batch.columns, strict=True):
                    pile.add(Texts.from_arrow(cells))
        header = [unguarded(pile.texts()[0]) for pile in piles]
        pairs = ((described.kind, piles.pop(0).texts()) for described in description.columns)
        columns = in_parallel(lambda pair: _from_text(*pair), pairs, len(header), (SPLIT_SHARE, 1))
        return _if_unchanged(description, header, list(columns))
    return None


def read_own_sheet(path: Path, rows: list[list[Any]]) -> Fields | None:
    with (
        suppress(KeyError, ValueError, TypeError, Refusal, zipfile.BadZipFile, zlib.error),
        zipfile.ZipFile(path) as archive,
    ):
        with archive.open("docProps/custom.xml") as stream:
            packed = "".join(_PROPERTY.findall(stream.read(_LARGEST_DESCRIPTION).decode()))
        description = msgspec.json.decode(base64.b64decode(packed), type=Description)
        cells = list(zip(*rows, strict=True))
        columns = [_exact(one.kind, column[1:]) for one, column in zip(description.columns, cells, strict=True)]
        return _if_unchanged(description, rows[0], columns)
    return None


def _if_unchanged(description: Description, header: list[str], columns: list[Column]) -> Fields | None:
    if header != [column.name for column in description.columns] or (table := description.applied_to(columns)) is None:
        return None
    return Fields(list(table.columns))


def _from_text(kind: Kind, headed: Texts) -> Column:
    texts = headed.take(np.arange(1, len(headed)))
    if kind == "number":
        return Column("", kind, texts.pointed().floats(texts.filled))
    if kind == "date":
        return Column("", kind, texts.moments())
    cells, codes = texts.distinct()
    return _exact(kind, [unguarded(cell) for cell in cells]).take(codes)


def _exact(kind: Kind, cells: Sequence[Any]) -> Column:
    if kind == "number":
        return Column("", kind, np.array(["nan" if cell == "" else cell for cell in cells], np.float64))
    if kind == "date":
        return Column("", kind, np.array([str(cell) for cell in cells], DATE_TYPE))
    return Column("", kind, *relabelled(np.arange(len(cells)), [str(cell) for cell in cells]))


def _digest(columns: Sequence[Column]) -> str:
    """The same for the same cells, however their labels are numbered."""

    def cells(column: Column) -> np.ndarray:
        if column.has_labels:
            sums = [zlib.crc32(label.encode(errors="replace")) for label in column.labels]
            return np.take(np.array([*sums, 0], np.uint32), column.values)
        return np.where(column.missing, np.nan, column.values + 0.0) if column.kind == "number" else column.values

    return fingerprint([fingerprint(cells(column)) for column in columns])
