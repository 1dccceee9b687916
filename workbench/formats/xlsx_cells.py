"""What calamine does not tell of an xlsx sheet: units, codes padded with zeros, and formulas never calculated."""

import re
import zipfile
import zlib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import mode
from typing import Any
from xml.etree import ElementTree

from workbench.core.numerals import read_numeral
from workbench.core.words import _, listed

_PADDING = re.compile(r"0[- 0]*0")
_BUILT_IN: dict[str | None, str] = {"9": "0%", "10": "0.00%"}
_SAMPLE_BYTES = 2**19
_VALUE = re.compile(rb"<c ([^>]*)(?<!/)><[vf]")
_FORMULA = re.compile(rb"<c ([^>]*)><f\b[^>]*?(?:/>|>[^<]*</f>)\s*(?:<v>([^<]*))?")
_ADDRESS = re.compile(rb'\br="([A-Z]+)(\d+)"')
UNCALCULATED = _(
    "The file holds no results for the formulas in {cells}, so they count as missing. "
    "To calculate them, open it in a spreadsheet and save it."
)


def mend_cells(path: Path, sheet: str, rows: list[list[Any]]) -> tuple[tuple[str, ...], dict[int, str]]:
    """Changes `rows` to what a spreadsheet would show, and returns any note, and the units of columns.

    Other kinds of workbook stay as read.
    """
    units: dict[int, str] = {}
    with suppress(zipfile.BadZipFile, zlib.error, KeyError, ElementTree.ParseError), zipfile.ZipFile(path) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        cells = archive.read(_member(archive, book, sheet))
        if b"<x:c " in cells:
            cells = cells.replace(b"<x:", b"<").replace(b"</x:", b"</")
        units = _column_units(cells, formats := _formats(archive))
        patterns = {style: re.sub(r'[\\"]', "", code) for style, code in enumerate(formats)}
        for style, pattern in (pair for pair in patterns.items() if _PADDING.fullmatch(pair[1])):
            for tag in re.findall(rb'<c [^>]*\bs="%d"[^>]*(?<!/)>' % style, cells):
                if place := _place(tag, rows):
                    rows[place[0]][place[1]] = _padded(rows[place[0]][place[1]], pattern)
        if tags := _uncalculated(cells, book):
            for row, column in filter(None, (_place(tag, rows) for tag in tags)):
                rows[row][column] = ""
            names = (b"".join(found.groups()).decode() for found in map(_ADDRESS.search, tags) if found)
            return (UNCALCULATED.format(cells=listed(names, most=4)),), units
    return (), units


def formulas_in(path: Path, sheet: str) -> dict[tuple[int, int], str]:
    """By row and column. A formula that was filled down from another cell has no text of its own."""
    found = {}
    with suppress(zipfile.BadZipFile, zlib.error, KeyError, ElementTree.ParseError), zipfile.ZipFile(path) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        for cell in ElementTree.fromstring(archive.read(_member(archive, book, sheet))).iterfind(".//{*}c"):
            address = re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", ""))
            if address and (formula := cell.find("{*}f")) is not None:
                found[int(address[2]) - 1, column_at(address[1].encode())] = formula.text or ""
    return found


def column_at(letters: bytes) -> int:
    return int(sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))) - 1


def _member(archive: zipfile.ZipFile, book: ElementTree.Element, sheet: str) -> str:
    entry = {one.get("name"): one for one in book.iterfind(".//{*}sheet")}[sheet]
    ids = {name.rpartition("}")[2]: value for name, value in entry.items()}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {link.get("Id"): link.attrib["Target"] for link in links}[ids["id"]]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _formats(archive: zipfile.ZipFile) -> list[str]:
    """Each style's format for numbers, such as 000-00 or 0.0%."""
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {one.get("numFmtId"): one.get("formatCode", "") for one in styles.iterfind("{*}numFmts/*")}
    return [(_BUILT_IN | formats).get(one.get("numFmtId"), "") for one in styles.iterfind("{*}cellXfs/*")]


def _column_units(cells: bytes, formats: list[str]) -> dict[int, str]:
    """The columns among whose first numbers more than two in three show the same unit."""
    units, shown = dict(enumerate(map(_unit_of, formats))), defaultdict[int, list[str]](list)
    for tag in _VALUE.findall(cells, 0, _SAMPLE_BYTES) if any(units.values()) else ():
        if (address := _ADDRESS.search(tag)) and not re.search(rb'\bt="(?!n")', tag):
            style = re.search(rb'\bs="(\d{1,9})"', tag)
            shown[column_at(address[1])].append(units.get(int(style[1]) if style else 0, ""))
    return {at: unit for at, own in shown.items() if 3 * own.count(unit := mode(own)) > 2 * len(own)}


def _unit_of(code: str) -> str:
    """A % in quotes is only a letter, and does not make a share. [$€-407] is a currency and its locale."""
    code = re.sub(r"\[\$([^]-]*)[^]]*]|\[[^]]*]|[_*].", r"\1", code.partition(";")[0])
    if "%" in re.sub(r'"[^"]*"|\\.', "", code):
        return "%"
    numeral = read_numeral("1 " + re.sub(r'["\\\s#0?,.]', "", code), ".")
    return numeral.unit if numeral and not numeral.is_measure and numeral.unit != "%" else ""


def _padded(cell: Any, pattern: str) -> Any:
    if type(cell) not in (int, float) or cell < 0 or cell % 1:
        return cell
    places = pattern.count("0")
    digits = f"{int(cell):0{places}}"
    return digits[:-places] + pattern.replace("0", "{}").format(*digits[-places:])


def _uncalculated(cells: bytes, book: ElementTree.Element) -> list[bytes]:
    formulas: list[tuple[bytes, bytes]] = _FORMULA.findall(cells) if b"</f>" in cells else []
    # Some programs put 0 for every result, and ask the spreadsheet to calculate when it opens the file.
    is_pending = any(one.get("fullCalcOnLoad") in ("1", "true") for one in book.iterfind("{*}calcPr"))
    blanks = (b"", b"0") if is_pending and all(value in (b"", b"0") for _tag, value in formulas) else (b"",)
    # A formula whose result is the empty text says that it is text.
    return [tag for tag, value in formulas if value in blanks and b't="str"' not in tag]


def _place(tag: bytes, rows: list[list[Any]]) -> tuple[int, int] | None:
    if not (address := _ADDRESS.search(tag)):
        return None
    row = int(address[2]) - 1
    column = column_at(address[1])
    return (row, column) if 0 <= row < len(rows) and column < len(rows[row]) else None
