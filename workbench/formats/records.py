"""JSON records: a list of objects, an object that holds such a list, or one object to a line."""

import json
import re
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

from workbench.core.errors import Refusal
from workbench.core.progress import report_progress
from workbench.core.table import Column
from workbench.core.words import _, find_name
from workbench.formats.choices import Choices
from workbench.formats.fields import Field, Fields, column_names
from workbench.formats.grid import Cells, check_size
from workbench.formats.json_blocks import regular_columns
from workbench.formats.text import decoding, encoding_of
from workbench.formats.workbooks import sheet_notes

_SPACE = re.compile(r"\s*")


def load(path: Path, choices: Choices) -> Fields:
    encoding, notes = encoding_of(data := path.read_bytes(), choices.encoding)
    is_plain = not choices.sheet and (encoding.startswith("utf-8") or data.isascii())
    if is_plain and (columns := regular_columns(data)):
        return Fields(_fields(columns), notes, sheets=("",))
    with decoding(choices.encoding):
        text = data.decode(encoding)
    del data
    try:
        values = list(_values(text))
        is_whole = len(values) == 1 and (path.suffix.lower() == ".json" or isinstance(values[0], list))
        lists = dict(_lists(values[0] if is_whole else values, ""))
        if not lists:
            message = _('“{name}” has no list of records, such as [{{"shop": "north", "sales": 4}}].')
            raise Refusal(message.format(name=path.name))
        names = tuple(lists)
        longest = max(names, key=lambda name: len(lists[name]))
        chosen = names[find_name(choices.sheet, names, _("list"))] if choices.sheet else longest
        columns = []
        for column in _columns(lists[chosen], ""):
            columns.append(column)
            check_size(len(lists[chosen]), len(columns))
    except json.JSONDecodeError as error:
        message = _("“{name}” is not valid JSON: {cause}, at line {line}.")
        cause = error.msg.lower().removesuffix(" at").removesuffix(" starting")
        raise Refusal(message.format(name=path.name, cause=cause, line=error.lineno)) from error
    except (RecursionError, ValueError) as error:
        raise Refusal(_("“{name}” is nested too deeply, or has an endless number.").format(name=path.name)) from error
    notes += () if choices.sheet else sheet_notes(chosen, names)
    return Fields(_fields(columns), notes, sheet=chosen, sheets=names)


def _fields(columns: list[tuple[str, Cells]]) -> list[Field | Column]:
    names = column_names([name for name, _cells in columns])
    return [Field(name, *cells) for name, (_key, cells) in zip(names, columns, strict=True)]


def _values(text: str) -> Iterator[Any]:
    objects = count()

    def counted(record: dict[str, Any]) -> dict[str, Any]:
        """Without this, the decoder would hold the interpreter until the end of the file."""
        if next(objects) % 1000 == 0:
            report_progress()
        return record

    decoder, at = json.JSONDecoder(object_hook=counted), 0
    while (at := next(_SPACE.finditer(text, at)).end()) < len(text):
        value, at = decoder.raw_decode(text, at)
        yield value


def _lists(value: Any, place: str) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    if isinstance(value, list) and any(value) and all(isinstance(record, dict) for record in value):
        yield place, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _lists(inner, f"{place}.{key}" if place else key)


def _columns(records: list[dict[str, Any]], prefix: str) -> Iterator[tuple[str, Cells]]:
    """An object inside a record gives columns such as address.city. A list stays whole, as text."""
    keys = dict.fromkeys(chain.from_iterable(records))
    check_size(len(records), len(keys))
    for key in keys:
        cells = [record.get(key) for record in records]
        if all(cell is None or type(cell) is dict for cell in cells) and any(cells):
            yield from _columns([cell or {} for cell in cells], f"{prefix}{key}.")
        else:
            yield prefix + key, Cells.of(cells)
