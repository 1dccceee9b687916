"""What rules about baskets and about sequences show alike: a graph, rows to open and columns to add."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.blocks import PERCENT, Chart, Listing, RowSets, Style
from workbench.core.numbers import format_percent
from workbench.core.table import Column, Table
from workbench.core.words import _, unique_names
from workbench.models.columns import lineage_of
from workbench.models.discovery.links.drawing import Ring

SHORT_LIST, MOST_OPENED, MOST_OPENED_ROWS, MOST_ADDED, MOST_NODES = 30, 300, 2_000_000, 10, 12
HEADINGS = {
    "if": _("If"),
    "then": _("Then"),
    "support": _("Support"),
    "confidence": _("Confidence"),
    "lift": _("Lift"),
    "leverage": _("Leverage"),
    "conviction": _("Conviction"),
}
STYLES = dict.fromkeys(("support", "confidence", "leverage"), PERCENT) | dict.fromkeys(
    ("lift", "conviction"), Style(digits=3)
)
BY_CHANCE = _("Nothing here is surely more than chance, so this is only a lead. {finding}")
KEEP = {"telling": _("A short list that beats chance"), "all": _("All that pass the thresholds")}
# Whether each row of the table belongs to a basket or a customer that has these items.
RowsWith = Callable[[Sequence[int]], np.ndarray]


class Finding(NamedTuple):
    ifs: Sequence[int]
    thens: Sequence[int]
    confidence: float


class Shown:
    """The first findings. `joint` stands between the items of one side."""

    def __init__(self, findings: Iterable[Finding], names: Sequence[str], joint: str, rows_with: RowsWith) -> None:
        self.findings, self.names, self.joint, self.rows_with = list(findings), names, joint, rows_with

    def named(self, items: Sequence[int]) -> str:
        return self.joint.join(self.names[item] for item in items)

    def members(self) -> RowSets:
        return opened(self.rows_with([*one.ifs, *one.thens]) for one in self.findings[:MOST_OPENED])

    def graph(self, share_of: Callable[[Sequence[int]], float], note: str) -> Chart:
        sides, arcs, widths = dict[tuple[int, ...], int](), [], []
        for ifs, thens, confidence in self.findings[:SHORT_LIST]:
            if len({*sides, tuple(ifs), tuple(thens)}) > MOST_NODES:
                break
            arcs.append([sides.setdefault(tuple(side), len(sides)) for side in (ifs, thens)])
            widths.append(confidence)
        if len(arcs) < len(self.findings):
            note += " " + _("The first {count} rules are drawn.").format(count=len(arcs))
        ring = Ring([*map(self.named, sides)], np.array(arcs).T, [np.flatnonzero(self.rows_with(s)) for s in sides])
        shares = np.array([*map(share_of, sides)])
        return ring.chart(
            _("The rules as a graph"), note, [format_percent(s, 2) for s in shares], shares, np.array(widths)
        )

    def columns(self, sources: Sequence[Column]) -> Listing:
        """Where a rule's conclusion is lacking there is something to offer."""
        added, lineage = self.findings[:MOST_ADDED], lineage_of(sources)
        names = unique_names(f"{self.named(one.ifs)} → {self.named(one.thens)}" for one in added)
        states = (self.rows_with(one.ifs).astype(np.int32) + self.rows_with([*one.ifs, *one.thens]) for one in added)
        labels = _("does not apply"), _("opportunity"), _("holds")
        columns = [Column(n, "category", own, labels, made_from=lineage) for n, own in zip(names, states, strict=True)]
        return Listing("rule_columns", _("Where each rule holds"), Table(columns), prominence="data", offer="columns")


def opened(masks: Iterable[np.ndarray]) -> RowSets:
    """The rows of as many findings as a project can keep without growing large."""
    sets, count = [], 0
    for mask in masks:
        sets.append(np.flatnonzero(mask))
        if (count := count + len(sets[-1])) > MOST_OPENED_ROWS and len(sets) >= SHORT_LIST:
            break
    return RowSets.of(sets)
