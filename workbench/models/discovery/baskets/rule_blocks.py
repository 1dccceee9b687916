"""Association rules and their itemsets in words, tables and a graph."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.core.blocks import LIST_MARK, Block, Listing, Text, list_cell
from workbench.core.labels import relabelled
from workbench.core.numbers import format_number, format_percent
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import quoted
from workbench.models.discovery.baskets.contents import Baskets
from workbench.models.discovery.baskets.evidence import REDUNDANT, TELLING
from workbench.models.discovery.baskets.implications import Rules
from workbench.models.discovery.baskets.itemsets import Itemsets
from workbench.models.discovery.baskets.shapes import Reading
from workbench.models.discovery.baskets.showing import (
    BY_CHANCE,
    HEADINGS,
    MOST_OPENED,
    SHORT_LIST,
    STYLES,
    Finding,
    Shown,
    opened,
)

MOST_ITEMSETS_LISTED = 10_000


def verdict_of(
    reading: Reading, itemsets: Itemsets, rules: Rules, support: float, confidence: float, wanted: int | None
) -> str:
    baskets = reading.baskets
    if len(rules.worth) and rules.worth[0] > REDUNDANT:
        first = next(_sentences(reading, itemsets, rules))
        return first if rules.worth[0] == TELLING else BY_CHANCE.format(finding=first)
    if len(rules.worth):
        return _("No item makes another likelier: these rules hold only because their items are common.")
    if np.diff(baskets.starts).max() < 2:
        return _("No basket has more than one item, so nothing goes together. Check how the table was read.")
    message = _("No item makes another clearly likelier with a support of {support} and a confidence of {confidence}.")
    if wanted is not None:
        message = _("No rule about “{name}” stands out with a support of {support} and a confidence of {confidence}.")
    words = {"support": format_percent(support), "confidence": format_percent(confidence)}
    return message.format(name=baskets.names[wanted or 0], **words) + " " + _("Try lower thresholds.")


def rule_blocks(reading: Reading, itemsets: Itemsets, rules: Rules, note: str) -> Iterator[Block]:
    baskets, sides = reading.baskets, list(rules.sides(itemsets))
    measures = rules.measures(baskets.total)
    findings = (Finding(*pair, share) for pair, share in zip(sides[:MOST_OPENED], measures["confidence"], strict=False))
    shown = Shown(findings, baskets.names, " + ", baskets.rows_with)
    cells = {name: [_cell(baskets, pair[at]) for pair in sides] for at, name in enumerate(("if", "then"))}
    words = {"finding": list(_sentences(reading, itemsets, Rules(*(column[:SHORT_LIST] for column in rules))))}

    def share_of(items: Sequence[int]) -> float:
        level = itemsets.levels[len(items)]
        return float(level.counts[level.find(itemsets.marks[list(items)].sum(keepdims=True))][0] / baskets.total)

    if np.isnan(measures["conviction"]).any():
        note += " " + _("A rule that never fails has no finite conviction.")
    members, note = shown.members(), f"{reading.words} {note.strip()}".strip()
    yield Listing(
        "rules",
        _("Rules"),
        Table(cells | measures),
        HEADINGS,
        STYLES,
        note=note,
        prominence="main" if sides else "data",
        members=members,
        offer="table" if sides else "",
        lists=("if", "then"),
    )
    if not sides:
        yield Text("reading", _("How the table was read"), reading.words)
        return
    yield shown.graph(share_of, _("A circle shows its share of the baskets. A thicker arrow is a surer rule."))
    yield Listing("findings", _("In words"), Table(words), {"finding": _("Finding")}, members=members)
    yield shown.columns(reading.columns)


def itemset_blocks(baskets: Baskets, itemsets: Itemsets, longest: int | None, wanted: int | None) -> Iterator[Listing]:
    levels = itemsets.levels
    sizes = list(range(1, min(len(levels) + 1, longest or len(levels) + 1) + 1))
    frequent = [len(levels[size].counts) if size in levels else 0 for size in sizes]
    counts = Table({"size": sizes, "candidates": [*map(itemsets.candidates, sizes)], "frequent": frequent})
    headings = {"size": _("Items in a set"), "candidates": _("Candidates"), "frequent": _("Frequent")}
    note = _("As in Apriori, a set is a candidate only if all its subsets are frequent.")
    yield Listing("levels", _("Level by level"), counts, headings, note=note, prominence="working")
    sets, cells, found, total = list[np.ndarray](), list[str](), list[int](), 0
    for level in levels.values():
        own = np.argsort(-level.counts, kind="stable")
        own = own if wanted is None else own[(level.members[own] == wanted).any(axis=1)]
        total, own = total + len(own), own[: MOST_ITEMSETS_LISTED - len(cells)]
        sets += list(level.members[own[:MOST_OPENED]])
        cells, found = cells + _cells(baskets, level.members[own]), found + level.counts[own].tolist()
    message = _("The first {listed} of {count} are listed, smallest first.")
    items = Column("items", "category", *relabelled(np.arange(len(cells)), cells))
    table = [items, Column.of("count", np.array(found)), Column.of("support", np.divide(found, baskets.total))]
    yield Listing(
        "itemsets",
        _("Frequent itemsets"),
        Table(table),
        HEADINGS | {"items": _("Items"), "count": _("Baskets")},
        STYLES,
        note=message.format(listed=format_number(len(cells)), count=format_number(total)) * (total > len(cells)),
        prominence="working",
        members=opened(map(baskets.rows_with, sets[: MOST_OPENED if len(baskets.of_rows) < 20_000 else SHORT_LIST])),
        offer="table" if sets else "",
        lists=("items",),
    )


def _cells(baskets: Baskets, members: np.ndarray) -> list[str]:
    """`_cell` for each row, with each name looked at only once."""
    items, places = np.unique(members, return_inverse=True)
    names, ranks = np.unique(np.array([_cell(baskets, [item]) for item in items], object), return_inverse=True)
    return [*map(LIST_MARK.join, names[np.sort(ranks[places].reshape(members.shape))].tolist())]


def _cell(baskets: Baskets, items: Sequence[int]) -> str:
    return list_cell(sorted(baskets.names[item] for item in items))


def _sentences(reading: Reading, itemsets: Itemsets, rules: Rules) -> Iterator[str]:
    message = _("Of the baskets with {ifs}, {confidence} also have {thens}, against {usual} of all baskets.")
    if reading.shape == "table":
        message = _("Of the rows with {ifs}, {confidence} also have {thens}, against {usual} of all rows.")
    for at, sides in enumerate(rules.sides(itemsets)):
        ifs, thens = (quoted(sorted(reading.baskets.names[item] for item in side)) for side in sides)
        shares = rules.both[at] / rules.ifs[at], rules.alone[at] / reading.baskets.total
        yield message.format(
            ifs=ifs, thens=thens, confidence=format_percent(shares[0], 2), usual=format_percent(shares[1], 2)
        )
