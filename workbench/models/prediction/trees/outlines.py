"""One tree shown three ways: as a drawing, as rules and as a procedure."""

from collections.abc import Collection, Iterator

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import PERCENT, Hierarchy, Listing, RowSets, Style, Text, Twig
from workbench.core.numbers import format_number
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.prediction.trees.nodes import Nodes
from workbench.models.prediction.trees.wording import Wording, rows_of
from workbench.models.showing import rows_by_group

MOST_TWIGS, MOST_RULES, MOST_LINES = 3000, 1000, 300


def top_of(nodes: Nodes, most: int) -> Nodes:
    """As much of the tree as fits in about `most` nodes. They keep their positions."""
    if len(nodes) <= most:
        return nodes
    return nodes.with_splits(np.arange(len(nodes)) < max(nodes.parents[most], 1))


def drawing(words: Wording, members: RowSets | None = None) -> Hierarchy:
    """A twig stands at the position of its node."""
    shown, twigs = top_of(words.nodes, MOST_TWIGS), []
    for at, (parent, asks) in enumerate(zip(shown.parents.tolist(), shown.asks.tolist(), strict=True)):
        text, detail, weight = words.answer(at), words.support(at), float(shown.weights[at])
        if asks >= 0:
            average = _("average {answer} in {rows}").format(answer=text, rows=rows_of(weight))
            text, detail = _("{name}?").format(name=words.asked(at).name), rows_of(weight) if words.classes else average
        elif words.nodes.asks[at] >= 0:
            text += " …"
        shares = tuple(shown.answers[at].tolist()) if words.classes and weight else ()
        twigs.append(Twig(parent, words.branch(at) if at else "", text, detail, shares))
    note = _("The top {shown} of {count} nodes are drawn; “…” marks where the tree goes on.").format(
        shown=format_number(len(shown)), count=format_number(len(words.nodes))
    )
    title = _("The tree for {target}").format(target=words.target)
    return Hierarchy("tree", title, tuple(twigs), words.classes, members, note * (len(shown) < len(words.nodes)))


def lit(tree: Hierarchy, nodes: Collection[int]) -> Hierarchy:
    twigs = (replace(twig, lit=at in nodes) if twig.lit or at in nodes else twig for at, twig in enumerate(tree.twigs))
    return replace(tree, twigs=tuple(twigs))


def drawn_members(nodes: Nodes, leaves: np.ndarray, rows: np.ndarray) -> RowSets:
    """Rows whose leaf is not drawn belong to the nearest node that is."""
    count = len(top_of(nodes, MOST_TWIGS))
    while (is_hidden := leaves >= count).any():
        leaves = np.where(is_hidden, nodes.parents[leaves], leaves)
    return rows_by_group(leaves, rows, count)


def rules(words: Wording, members: RowSets) -> Listing:
    """One for each leaf, those with the most rows first."""
    nodes = words.nodes
    shown = nodes.leaves[np.argsort(-nodes.weights[nodes.leaves], kind="stable")][:MOST_RULES]
    conditions = [words.conditions(at) or _("always") for at in shown.tolist()]
    if words.classes:
        answers = Column.of("then", [*map(words.answer, shown)])
        quality = Column.of("confidence", nodes.answers[shown].max(axis=1))
    else:
        answers = Column.of("then", nodes.answers[shown, 0])
        quality = Column.of("spread", np.sqrt(nodes.impurities[shown]))
    table = Table([answers, Column.of("if", conditions), Column.of("rows", nodes.weights[shown]), quality])
    headings = {"then": words.target, "rows": _("Rows"), "confidence": _("Right"), "spread": "±", "if": _("If")}
    note = _("The figures are from the rows learned from, so they flatter small rules.")
    if len(shown) < len(nodes.leaves):
        message = _("These are the largest {shown} of {count}.")
        note += " " + message.format(shown=format_number(len(shown)), count=format_number(len(nodes.leaves)))
    styles = {"confidence": PERCENT, "rows": Style(digits=3), "spread": Style(digits=2)}
    own = RowSets.of(members[at] for at in shown)
    return Listing("rules", _("The tree as rules"), table, headings, styles, note=note, members=own)


def procedure(words: Wording) -> Text:
    lines = "\n".join(_lines(words, top_of(words.nodes, MOST_LINES)))
    return Text(
        "procedure", _("The tree as a procedure"), lines, "main" if len(words.nodes) <= 15 else "working", is_code=True
    )


def _lines(words: Wording, shown: Nodes) -> Iterator[str]:
    waiting = [(0, -1)]
    while waiting:
        node, depth = waiting.pop()
        parts = []
        if node:
            is_first = shown.parents[node - 1] != shown.parents[node]
            parts.append((_("if {test}:") if is_first else _("else if {test}:")).format(test=words.test(node)))
        if shown.asks[node] < 0:
            parts.append(f"{words.target} = {words.answer(node)}")
            parts += [_("(mostly; the tree goes on)")] * bool(words.nodes.asks[node] >= 0)
        if parts:
            yield "    " * depth + " ".join(parts)
        waiting += [(child, depth + 1) for child in reversed(shown.children(node))]
