"""What a report says of chosen items, in order: the advice, each result, and what they rest on."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from workbench.core.blocks import EXACT, Block, Chart, Hierarchy, Listing, Text, Value
from workbench.core.errors import Refusal
from workbench.core.progress import report_progress
from workbench.core.report import Paragraph, Part
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.words import _, count_of
from workbench.models.decision.payoffs import payoff_table
from workbench.project.document import Document
from workbench.project.items import Item
from workbench.project.report_basis import basis_of, pairs

# Draws a block, or an item's own canvases. It gives nothing for a tree that is too large to read on a page.
Draw = Callable[[Chart | Hierarchy | Item], Iterable[Part]]
MOST_LINES = 300


def report_parts(document: Document, items: Sequence[Item], title: str, draw: Draw) -> list[Part]:
    """Every result is worked out for today's data, or else the report says why it could not be."""
    # Among several that advise, the one on show is taken to be the point of the project.
    items = sorted(items, key=lambda i: (i.kind != "record", not i.advises, i.gives(Table), i.id not in document.shown))
    results = {item.id: _result(document, item) for item in items if not item.gives(Table)}
    parts: list[Part] = [Paragraph(title, "title"), Paragraph(datetime.date.today().isoformat(), "note")]
    if results:
        advises = any(item.advises or item.kind == "record" for item in items)
        parts.append(Paragraph(_("Recommendation") if advises else _("Findings"), "heading"))
    for at, (id, result) in enumerate(results.items()):
        parts += [Paragraph(_("The other results"), "heading")] * (at == 1)
        parts += [Paragraph(document[id].name, "caption")] * (len(results) > 1)
        parts.append(Paragraph(result.verdict, "verdict" if id == items[0].id else "plain"))
    for done, item in enumerate(items):
        report_progress(done / len(items))
        parts += _section(document, item, results.get(item.id), draw, len(results) > 1)
    return [*parts, *basis_of(document, items)]


def _result(document: Document, item: Item) -> Result:
    # A stored result serves, although it lacks the steps of the player.
    if (outcome := document.outcome(item.id)) and outcome.result:
        return outcome.result
    try:
        return document.run(item.id)
    except Refusal as refusal:
        return Result(_("There is no result. {cause}").format(cause=refusal))


def _section(document: Document, item: Item, result: Result | None, draw: Draw, repeats: bool) -> Iterator[Part]:
    yield Paragraph(item.name, "heading")
    if result and repeats:
        yield Paragraph(result.verdict, "verdict")
    if item.notes:
        yield Paragraph(item.notes)
    if result is None:
        try:
            table = document.content(item.id, Table)
            yield Listing("rows", _("Rows"), table, styles=dict.fromkeys(table.names, EXACT))
        except Refusal as refusal:
            yield Paragraph(str(refusal), "warning")
        return
    # What the reader noted of a table is said once, among the data sources.
    tables = (used.content for used in document.job(item.id).inputs.items if isinstance(used.content, Table))
    noted = {note for table in tables for note in table.notes}
    yield from (Paragraph(warning, "warning") for warning in result.warnings if warning not in noted)
    yield from draw(item)
    if (outcome := document.outcome(item.id)) and outcome.resolved and outcome.result:
        table = payoff_table(outcome.resolved)
        yield Listing("payoffs", _("The options in each scenario"), table, {table.names[0]: _("Option")})
    blocks = [block for block in result.blocks if block.prominence == "main"]
    if values := [(block.title, block.style.write(block.value)) for block in blocks if isinstance(block, Value)]:
        yield pairs(_("Key figures"), _("Figure"), values)
    for block in blocks:
        yield from _block(block, draw)


def _block(block: Block, draw: Draw) -> Iterator[Part]:
    if isinstance(block, Listing) and len(block.table):
        yield block
    elif isinstance(block, Text):
        yield from (Paragraph(block.title, "caption"), Paragraph(block.text, "code" if block.is_code else "plain"))
    elif isinstance(block, Chart | Hierarchy):
        yield Paragraph(block.title, "caption")
        drawn = list(draw(block))
        yield from _outline(block) if isinstance(block, Hierarchy) and not drawn else drawn
        yield from [Paragraph(block.note, "note")] * bool(block.note)


def _outline(tree: Hierarchy) -> Iterator[Part]:
    yield Paragraph("\n".join(islice(tree.lines(), MOST_LINES)), "code")
    if len(tree.twigs) > MOST_LINES:
        message = _("These are the first {shown} of {count}.")
        yield Paragraph(message.format(shown=MOST_LINES, count=count_of("node", len(tree.twigs))), "note")
