"""Reads a large JSON file of like records through Arrow. Whatever is unusual is left to the general reader."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from workbench.core.parallel import in_parallel
from workbench.core.texts import Texts, floats_of
from workbench.formats.grid import SPLIT_SHARE, Cells, check_size, stacked_cells

# The first block shows the keys and their types. Arrow takes no value of more than a million bytes.
_FIRST_BLOCK, _BLOCK = 2**17, 2**19
_START = re.compile(rb"(?:\xef\xbb\xbf)?[ \t\r\n]*(\[?)")
# This may also match inside a text or a record, but then the block before it is no valid JSON.
_BETWEEN_ITEMS, _BETWEEN_LINES = re.compile(rb"\}\s*,(?=\s*\{)"), re.compile(rb"\}\r?\n(?=\{)")
_TYPES = {str: pa.string(), float: pa.float64(), int: pa.float64(), bool: pa.bool_()}


def regular_columns(data: bytes) -> list[tuple[str, Cells]] | None:
    """None unless `data` is UTF-8 with a list or lines of records, in which each key keeps to one plain type."""
    start = next(_START.finditer(data))
    is_list, blocks, rows = bool(start[1]), [], 0
    try:
        first = _listed(next(_blocks(data, start.end(), is_list)), is_list)
        read = partial(_columns, _type_of(json.loads(first.decode())), is_list)
        for block in in_parallel(read, _blocks(data, start.end(), is_list), len(data) // _BLOCK + 2, (0, SPLIT_SHARE)):
            blocks.append([cells for _name, cells in block])
            check_size(rows := rows + len(blocks[-1][0].texts), len(block))
    except (ValueError, RecursionError, pa.ArrowException):
        return None
    return list(zip([name for name, _cells in block], stacked_cells(blocks), strict=True))


def _blocks(data: bytes, at: int, is_list: bool) -> Iterator[bytes]:
    size = _FIRST_BLOCK
    while cut := (_BETWEEN_ITEMS if is_list else _BETWEEN_LINES).search(data, at + size):
        yield data[at : cut.end() - 1]
        at, size = cut.end(), _BLOCK
    if size == _FIRST_BLOCK or (rest := data[at:].rstrip(b" \t\r\n")).endswith(b"]") != is_list:
        raise ValueError
    yield rest.removesuffix(b"]")


def _listed(block: bytes, is_list: bool) -> bytes:
    return b"[%b]" % (block if is_list else block.replace(b"\n", b",\n"))


def _type_of(records: list[Any]) -> Any:
    """Left to itself, Arrow would take some texts for dates, and reword them."""
    if not any(records) or set(map(type, records)) != {dict}:
        raise ValueError
    cells: dict[str, list[Any]] = {}
    for record in records:
        for key, cell in record.items():
            cells.setdefault(key, []).extend([cell] * (cell is not None))
    return pa.struct(
        {key: _TYPES.get(type(own[0])) or _type_of(own) if own else pa.null() for key, own in cells.items()}
    )


def _columns(record: Any, is_list: bool, block: bytes) -> list[tuple[str, Cells]]:
    letters, schema = np.frombuffer(block, np.uint8), pa.schema({"": pa.list_(record)})
    # Arrow sets memory aside for every key of every record, however few of them are written.
    if np.count_nonzero(letters == ord("{")) * _width(record) > 4 * len(block):
        raise ValueError
    table = pyarrow.json.read_json(
        pa.BufferReader(whole := b'{"":%b}' % _listed(block, is_list)),
        pyarrow.json.ReadOptions(use_threads=False, block_size=len(whole) + 1),
        pyarrow.json.ParseOptions(schema, newlines_in_values=True, unexpected_field_behavior="error"),
    )
    table.validate(full=True)
    records = table[0].chunk(0).flatten()
    is_one_a_line = is_list or len(records) == np.count_nonzero(letters == ord("\n")) + 1
    if len(table) > 1 or records.null_count or not is_one_a_line:
        raise ValueError
    return list(_flattened(records, ""))


def _width(type: Any) -> int:
    return sum(_width(field.type) for field in type) if pa.types.is_struct(type) else 1


def _flattened(records: Any, prefix: str) -> Iterator[tuple[str, Cells]]:
    for field, cells in zip(records.type, records.flatten(), strict=True):
        if pa.types.is_struct(field.type):
            yield from _flattened(cells, f"{prefix}{field.name}.")
        elif pa.types.is_floating(field.type):
            numbers = floats_of(cells)
            # Whole numbers that a float would round are identifiers, and NaN is a word.
            if np.count_nonzero(np.abs(numbers) < 2**53) + cells.null_count < len(cells):
                raise ValueError
            yield prefix + field.name, Cells(Texts.of_numbers(numbers), numbers)
        else:
            texts = Texts.from_arrow(cells.cast(pa.string())).trimmed()
            yield prefix + field.name, Cells(texts, np.full(len(texts), np.nan))
