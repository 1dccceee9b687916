"""What one method found, made into an item or into columns for the next."""

from dataclasses import replace
from typing import cast

from workbench.core.blocks import Listing
from workbench.core.identity import new_id
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.words import _, find_name, unique_names
from workbench.project.items import Content, Item
from workbench.project.live_offers import add_live_inputs, add_live_payoffs, add_live_plans
from workbench.project.table_editor import TableEditor


def offers_of(result: Result) -> dict[str, Listing]:
    return {block.name: block for block in result.blocks if isinstance(block, Listing) and block.offer}


def take_offer(editor: TableEditor, analysis: Item, result: Result, name: str) -> Item:
    offers = offers_of(result)
    listing = list(offers.values())[find_name(name, list(offers), _("table to use"))]
    if analysis.method == "payoff-table":
        return add_live_payoffs(editor, analysis, result, listing)
    if analysis.method == "forecast" and listing.offer != "table":
        return (add_live_plans if listing.offer == "decision" else add_live_inputs)(editor, analysis, result, listing)
    if listing.offer != "columns":
        unit = (
            {"unit": analysis.settings["unit"]} if listing.offer == "decision" and "unit" in analysis.settings else {}
        )
        return _add_copy(editor, analysis, listing.title, _content(listing), **unit)
    source = editor[analysis.source]
    table = with_columns_of(old := editor.content(source.id, Table), listing)
    if source.kind != "table":
        return _add_copy(editor, analysis, analysis.name, table)
    editor.add_columns(source.id, table.columns[len(old.columns) :])
    return editor[source.id]


def _add_copy(editor: TableEditor, analysis: Item, name: str, content: Content, **settings: str) -> Item:
    id, note = editor.add(name, content, **settings).id, _("A copy from “{name}”, which does not follow later changes.")
    editor.annotate(id, note.format(name=analysis.name))
    return editor[id]


def with_columns_of(table: Table, listing: Listing) -> Table:
    """They are ignored as inputs, so that the analysis that made them does not start to learn from them."""
    headings = [listing.heading(at) for at in range(len(listing.table.columns))]
    names = unique_names([*table.names, *headings])[len(table.names) :]
    added = zip(listing.table.columns, names, strict=True)
    return Table(
        [*table.columns, *(replace(c, name=name, id=new_id(), role="ignored") for c, name in added)], table.notes
    )


def content_from_table(kind: str, table: Table) -> Content:
    """The table as an item of that kind holds it."""
    from workbench.formats.calculations import calculation_from_table
    from workbench.formats.decision_trees import tree_from_table
    from workbench.formats.payoffs import payoffs_from_table

    readers = {"decision": payoffs_from_table, "calculation": calculation_from_table, "tree": tree_from_table}
    return table if kind == "table" else cast(Content, readers[kind](table))


def _content(listing: Listing) -> Content:
    """A calculation's columns have fixed names, and the others take their headings."""
    table = listing.table
    if listing.offer != "calculation":
        headings = unique_names(listing.heading(at) for at in range(len(table.columns)))
        named = zip(table.columns, headings, strict=True)
        table = Table((replace(column, name=name) for column, name in named), table.notes)
    return content_from_table(listing.offer, table)
