"""Weka's ARFF files, through liac-arff, and through Arrow where their rows are plain."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import arff
import numpy as np
import pyarrow as pa
import pyarrow.csv

from workbench.core.dates import FIRST_SHORT_YEAR
from workbench.core.errors import Refusal
from workbench.core.labels import relabelled, tidy_label
from workbench.core.parallel import in_parallel
from workbench.core.progress import report_progress
from workbench.core.table import Column
from workbench.core.texts import Texts, floats_of
from workbench.core.words import _
from workbench.formats.choices import Choices, ColumnChoice
from workbench.formats.columns import read_column
from workbench.formats.fields import Field, Fields, column_names
from workbench.formats.grid import SPLIT_SHARE, check_size
from workbench.formats.readings import Habits
from workbench.formats.text import decode_with_notes

_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute[ \t]+({_QUOTED}|[^\s{{]+)[ \t]*((?:{_QUOTED}|[^%\n])*).*$")
_COMMENT = re.compile(rf"({_QUOTED})|(?<=\s)%.*")
_DATA = re.compile(r"(?im)^ *@data.*")
_ROW = re.compile(r"\n[ \t]*[^\s@%]")
# Patterns of dates that their cells do not show, such as yy-MM-dd, yyyy-dd-MM and ddMMyy.
_UNUSUAL_DATE = re.compile(r"yy\W?M+(?:\W?d+)?|(?:yy){1,2}\W?d+\W?M+|(?:ddMM|MMdd)(?:yy){1,2}|yyyy$")
_DATE_PARTS = {"yyyy": r"\d{4}", "yy": r"\d\d", "MMM": r"[^\W\d]+", "MMMM": r"[^\W\d]+"}
# Rows as Weka writes them, which Arrow reads alike: no escapes, and no spaces outside single quotes.
_PLAIN_CELL = r"(?:'[^'\\\n]*'|[!#$&)-+\--z|~]+)"
_PLAIN_ROWS = rf"\A(?:\n(?:{_PLAIN_CELL}(?:,{_PLAIN_CELL})*)?)*\z"
_BLOCK = 2**19

# An attribute's name, with its type or its levels.
_Attribute = tuple[str, str | list[str | None]]
# Numbers, positions among levels, or texts.
_Part = np.ndarray | Texts


def load(path: Path, choices: Choices) -> Fields:
    text, notes = decode_with_notes(path.read_bytes(), choices.encoding)
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    start = data.end() if (data := _DATA.search(text)) else len(text)
    types: list[str] = []

    def plain(found: re.Match[str]) -> str:
        """liac-arff does not know dates, and cuts the fraction off an integer."""
        types.append(declared := found[2].strip())
        known = {"date": "string", "integer": "numeric"}.get("".join(declared.lower().split()[:1]), declared)
        return f"@attribute {found[1]} {known}"

    def read(block: tuple[str, int]) -> list[_Part]:
        lines, skipped = block
        if parts := _plain_parts(lines, attributes):
            return parts
        rows = _parsed(path, head + lines, skipped)["data"]
        return [_part(levels, [row[at] for row in rows]) for at, (_name, levels) in enumerate(attributes)]

    head = _ATTRIBUTE.sub(plain, _COMMENT.sub(r"\1", text[:start]))
    # Before it is read, because a sparse row of a few letters becomes a cell for every attribute.
    check_size(len(_ROW.findall(text, start)), len(types))
    attributes: list[_Attribute] = _parsed(path, head)["attributes"]
    size = max(_BLOCK, 8 * len(head))
    blocks = list(in_parallel(read, _blocks(text, start, size), len(text) // size + 1, (0, SPLIT_SHARE)))
    columns: list[Field | Column] = []
    for at, name in enumerate(column_names([name for name, _levels in attributes])):
        report_progress()
        column, more = _column(name, types[at], attributes[at][1], [block[at] for block in blocks])
        columns.append(replace(column, role="target") if name.casefold() == "class" else column)
        notes += tuple(more)
    return Fields(columns, notes)


def _blocks(text: str, at: int, size: int) -> Iterator[tuple[str, int]]:
    """Whole lines, each with the line end before it, and how many lines came before them."""
    before = 0
    while (end := text.find("\n", at + size)) > 0:
        yield text[at:end], before
        at, before = end, before + text.count("\n", at, end)
    yield text[at:], before


def _parsed(path: Path, text: str, skipped: int = 0) -> Any:
    """`skipped` lines of the file stand between the header and the rows in `text`."""

    def lines() -> Iterator[str]:
        for at, line in enumerate(text.split("\n")):
            if at % 64 == 0:
                report_progress()
            # liac-arff knows only comments that have a line to themselves.
            yield _COMMENT.sub(r"\1", line) if "%" in line else line

    try:
        return arff.load(lines(), encode_nominal=True)
    except (arff.ArffException, ValueError, IndexError) as error:
        # liac-arff fails to word its own error if the faulty line has a % in it.
        cause = (
            error.message.replace("%d", str(error.line + skipped)) if isinstance(error, arff.ArffException) else error
        )
        raise Refusal(_("“{name}” cannot be read as ARFF: {cause}").format(name=path.name, cause=cause)) from None


def _part(levels: str | list[str | None], cells: list[Any]) -> _Part:
    if isinstance(levels, list):
        return np.array([-1 if cell is None else cell for cell in cells], np.int32)
    return Texts.of([cell or "" for cell in cells]) if levels == "STRING" else np.array(cells, np.float64)


def _plain_parts(text: str, attributes: list[_Attribute]) -> list[_Part] | None:
    """None if the rows are not plain, or have a fault, which liac-arff then names."""
    if "'?'" in text or "''" in text or not len((whole := Texts.of([text])).matching(_PLAIN_ROWS)):
        return None
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(whole.data),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(whole.data) + 1, autogenerate_column_names=True),
            pyarrow.csv.ParseOptions(quote_char="'"),
            pyarrow.csv.ConvertOptions(default_column_type=pa.string(), null_values=["?"], strings_can_be_null=True),
        )
        columns = (column.combine_chunks() for column in table.columns)
        return [_plain_part(levels, cells) for (_name, levels), cells in zip(attributes, columns, strict=True)]
    except (ValueError, KeyError):
        return None


def _plain_part(levels: str | list[str | None], cells: Any) -> _Part:
    if not isinstance(levels, list):
        return Texts.from_arrow(cells) if levels == "STRING" else floats_of(cells.cast(pa.float64()))
    labels, codes = Texts.from_arrow(cells).distinct()
    places = {level: at for at, level in enumerate(levels)} | {"": -1}
    return np.asarray(np.array([places[label] for label in labels], np.int32)[codes])


def _column(name: str, declared: str, levels: str | list[str | None], parts: list[Any]) -> tuple[Column, list[str]]:
    if isinstance(levels, list):
        labels = [tidy_label(level or "?") for level in levels]
        return Column(name, "category", *relabelled(np.concatenate(parts), labels)).pruned(), []
    if levels != "STRING":
        return Column(name, "number", np.concatenate(parts)), []
    texts = Texts.joined(parts)
    if not declared.lower().startswith("date"):
        cells, codes = texts.distinct()
        return Column(name, "text", *relabelled(codes, cells)), []
    if unusual := _UNUSUAL_DATE.match(declared[4:].strip(" \t'\"")):
        cells, codes = texts.distinct()
        texts = Texts.of_labels(codes, _year_month_day(cells, unusual[0]))
    choice = ColumnChoice("date", day_first=declared.find("d", 4) < declared.find("M"))
    reading = read_column(name, texts.trimmed(), Habits("."), choice)
    return reading.column, reading.notes


def _year_month_day(cells: list[str], pattern: str) -> list[str]:
    def rewritten(found: re.Match[str]) -> str:
        parts = {"M": "1", "d": "1"} | found.groupdict()
        century = "" if len(parts["y"]) == 4 else "19" if parts["y"] >= str(FIRST_SHORT_YEAR)[2:] else "20"
        return f"{century}{parts['y']}-{parts['M']:0>2}-{parts['d']:0>2}"

    places = (f"(?P<{run[1]}>{_DATE_PARTS.get(run[0], '[0-9]{1,2}')})" for run in re.finditer(r"(\w)\1*", pattern))
    start = re.compile(r"^\s*" + r"\W?".join(places))
    return [start.sub(rewritten, cell) for cell in cells]
