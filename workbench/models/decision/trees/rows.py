"""A tree as a table with a row for each branch, and back."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.blocks import Listing, Style
from workbench.core.errors import Refusal
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.columns import quoted
from workbench.models.decision.payoffs import Cell
from workbench.models.decision.trees.branches import DecisionTree, check_size
from workbench.models.decision.trees.nodes import REST, Branch, Kind, Probability, folded

# “Oil #2” is another node called “Oil”.
_COPY_NUMBER = re.compile(r"\s*#\d+$")


class Row(NamedTuple):
    """A `branch` of the `node`, which leads to the node `next`, or else to an end."""

    node: str
    kind: Kind
    branch: str
    probability: Probability
    payoff: Cell
    next: str


def branches_of(rows: Sequence[Row]) -> tuple[Branch, ...]:
    """A node to which several branches lead is copied for each."""
    nodes: dict[str, list[Row]] = {}
    for row in rows:
        nodes.setdefault(folded(row.node), []).append(row)
    followers = {folded(row.next): row for row in rows if row.next}
    for row in (row for key, row in followers.items() if key not in nodes):
        message = _("The branch “{branch}” leads to “{next}”, which has no rows. For an end, leave that cell empty.")
        raise Refusal(message.format(branch=row.branch, next=row.next))
    if len(roots := [own[0].node for key, own in nodes.items() if key not in followers]) > 1:
        message = _("No branch leads to {nodes}, and a tree has only one first node.")
        raise Refusal(message.format(nodes=quoted(roots)))
    branches, reached = list[Branch](), set[str]()
    waiting = [(Row("", "decision", "", None, None, root), tuple[str, ...]()) for root in roots]
    while waiting:
        row, path = waiting.pop()
        check_size(len(branches), len(path))
        if (key := folded(row.next)) in path:
            raise Refusal(_("“{name}” leads back to itself, and a tree has no circles.").format(name=row.next))
        own = nodes.get(key, [])
        kind, name = (own[0].kind, _COPY_NUMBER.sub("", own[0].node) or own[0].node) if own else ("end", "")
        branches.append(Branch(f"b{len(branches)}", len(path), row.branch, kind, name, row.probability, row.payoff))
        waiting += [(child, (*path, key)) for child in reversed(own)]
        reached.add(key)
    if lost := [own[0].node for key, own in nodes.items() if key not in reached]:
        raise Refusal(_("{nodes} lead round in a circle, and a tree has none.").format(nodes=quoted(lost)))
    return tuple(branches)


def tree_listing(tree: DecisionTree) -> Listing:
    """With each formula worked out."""
    outline, copies, names = tree.outline, Counter[str](), []
    for branch in tree.branches:
        copies[key := folded(_COPY_NUMBER.sub("", branch.name))] += 1
        is_plain = copies[key] == 1 and not _COPY_NUMBER.search(branch.name)
        names.append(None if branch.kind == "end" else branch.name if is_plain else f"{branch.name} #{copies[key]}")
    order = [at for children in outline.children for at in children]
    parents = outline.parents[order].tolist()
    columns = {
        "node": [names[at] for at in parents],
        "kind": [tree.branches[at].kind for at in parents],
        "branch": [tree.branches[at].label for at in order],
        "probability": np.where(outline.is_outcome, tree.figures.probabilities, np.nan)[order],
        "payoff": tree.figures.payoffs[order],
        "next": [names[at] for at in order],
    }
    titles = _("Node"), _("Kind"), _("Branch"), _("Probability"), _("Payoff"), _("Next")
    headings, styles = dict(zip(columns, titles, strict=True)), {"payoff": Style(tree.outlook.unit)}
    return Listing(
        "tree", _("The tree, branch by branch"), Table(columns), headings, styles, prominence="working", offer="table"
    )


def means_rest(typed: str) -> bool:
    return folded(typed) in (REST, _("rest"), "the rest", "remainder", "else", "otherwise", "#", "*")
