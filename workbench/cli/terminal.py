"""A result's blocks as text for a terminal."""

import re
import shutil
import textwrap
from collections.abc import Iterator
from itertools import islice

from tabulate import tabulate

from workbench.core.blocks import Hierarchy, Listing, Text, Value
from workbench.core.report import fitting, printable
from workbench.core.result import Result
from workbench.core.words import _

MOST_ROWS = 200


def on_one_line(text: str) -> str:
    """A cell could otherwise move the cursor or recolour the terminal."""
    return re.sub(r"[\t\n]", " ", printable(text))


def to_text(result: Result, everything: bool) -> str:
    return "\n\n".join(_paragraphs(result, everything))


def _paragraphs(result: Result, everything: bool) -> Iterator[str]:
    yield _wrapped(result.verdict)
    yield from (_wrapped(_("Note: {warning}").format(warning=warning)) for warning in result.warnings)
    blocks = [block for block in result.blocks if everything or block.prominence == "main"]
    if values := [block for block in blocks if isinstance(block, Value) and block.prominence != "data"]:
        yield "\n".join(on_one_line(f"{value.title}: {value.style.write(value.value)}") for value in values)
    for block in blocks:
        if isinstance(block, Text):
            lines = map(on_one_line if block.is_code else _wrapped, block.text.split("\n"))
            yield "\n".join([on_one_line(block.title), *lines])
        elif isinstance(block, Hierarchy):
            yield _outline(block, len(block.twigs) if everything else MOST_ROWS)
        elif isinstance(block, Listing) and len(block.table):
            yield _listing(block, len(block.table) if everything else MOST_ROWS)
    if not everything and any(block.prominence == "working" for block in result.blocks):
        yield _("Add --all for the working.")


def _wrapped(text: str) -> str:
    return textwrap.fill(on_one_line(text), min(shutil.get_terminal_size().columns, 110))


def _outline(tree: Hierarchy, most: int) -> str:
    lines = map(on_one_line, [tree.title, *islice(tree.lines(), most)])
    return "\n".join([*lines, *([_("… Add --all for the rest.")] if len(tree.twigs) > most else [])])


def _listing(listing: Listing, most: int) -> str:
    table, marked = listing.table, set(listing.marked)
    columns = range(len(table.columns))
    rows = [
        [("* " if (row, column) in marked else "") + on_one_line(listing.text(row, column)) for column in columns]
        for row in range(min(len(table), most))
    ]
    headings = [on_one_line(listing.heading(column)) for column in columns]
    sides = ["right" if column.kind == "number" else "left" for column in table.columns]
    widths = [max(len(headings[at]) + 2, *(len(row[at]) for row in rows)) + 2 for at in columns]
    parts = (
        tabulate(
            [[row[at] for at in part] for row in rows],
            [headings[at] for at in part],
            disable_numparse=True,
            colalign=[sides[at] for at in part],
        )
        for part in fitting(widths, shutil.get_terminal_size((160, 24)).columns + 2)
    )
    lines = [on_one_line(listing.title), "\n\n".join(parts)]
    if len(table) > most:
        lines.append(_("… and {count} more rows. Add --all for them.").format(count=len(table) - most))
    return "\n".join([*lines, _wrapped(listing.note)]).rstrip()
