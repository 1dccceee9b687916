"""A tree's questions, answers and rules in words."""

from typing import NamedTuple

import numpy as np

from workbench.core.column_values import DAY
from workbench.core.model import Input
from workbench.core.numbers import format_exact, format_number, format_percent
from workbench.core.words import _, count_of
from workbench.models.prediction.trees.nodes import OTHER, Nodes

MOST_NAMED = 4


class Wording(NamedTuple):
    inputs: tuple[Input, ...]
    target: str
    classes: tuple[str, ...]
    nodes: Nodes

    def asked(self, node: int) -> Input:
        return self.inputs[int(self.nodes.asks[node])]

    def answer(self, node: int) -> str:
        answers = self.nodes.answers[node]
        return self.classes[int(answers.argmax())] if self.classes else format_number(answers[0])

    def support(self, node: int, label: int | None = None) -> str:
        """How many rows stand behind the node's answer, or behind another class."""
        weight, answers = float(self.nodes.weights[node]), self.nodes.answers[node]
        share = float(answers.max() if label is None else answers[label])
        if not weight:
            return _("no rows; as above, {support}").format(support=self.support(self.nodes.parents[node]))
        if not self.classes:
            spread = format_number(float(np.sqrt(self.nodes.impurities[node])), digits=2)
            return _("± {spread} in {rows}").format(spread=spread, rows=rows_of(weight))
        if weight >= 100 or round(weight, 1) % 1 or round(share * weight, 1) % 1:
            return _("{share} of {rows}").format(share=format_percent(share, 2), rows=rows_of(weight))
        return _("{share} of {rows}").format(share=format_number(round(share * weight, 1)), rows=rows_of(weight))

    def branch(self, node: int) -> str:
        """What leads from its parent to the node: “blond”, or “≤ 5”."""
        parent = int(self.nodes.parents[node])
        asked = self.asked(parent)
        if asked.kind != "category":
            sign = ">" if self.nodes.parents[node - 1] == parent else "≤"
            return f"{sign} {threshold_text(asked, self.nodes.thresholds[parent])}"
        if (category := self.nodes.categories[node]) != OTHER:
            return asked.categories[int(category)]
        siblings = self.nodes.children(parent)
        if len(asked.categories) - len(siblings) >= MOST_NAMED:
            return _("any other")
        taken = set(self.nodes.categories[siblings].tolist())
        return _(" or ").join(name for at, name in enumerate(asked.categories) if at not in taken)

    def test(self, node: int) -> str:
        asked = self.asked(self.nodes.parents[node])
        return f"{asked.name} {'= ' * (asked.kind == 'category')}{self.branch(node)}"

    def conditions(self, node: int) -> str:
        """All that leads to the node. Of the thresholds on one input, only the tightest are told."""
        steps: dict[int, dict[bool, int]] = {}
        for step in self.nodes.path(node):
            parent = self.nodes.parents[step]
            steps.setdefault(self.nodes.asks[parent], {})[self.nodes.parents[step - 1] == parent] = step
        parts = []
        for sides in steps.values():
            part = self.test(sides[min(sides)])
            if len(sides) == 2:
                parent = self.nodes.parents[sides[True]]
                part = f"{threshold_text(self.asked(parent), self.nodes.thresholds[parent])} < {part}"
            parts.append(part)
        return _(" and ").join(parts)

    def reason(self, node: int) -> str:
        """For a row that gets no further than this node with certainty."""
        conditions = self.conditions(node)
        if self.nodes.asks[node] < 0:
            return f"{conditions or _('The same for every row')} ({self.support(node)})"
        unknown = _("{name} is unknown, so its branches are weighed together").format(name=self.asked(node).name)
        return "; ".join(filter(None, (conditions, unknown)))


def rows_of(weight: float) -> str:
    if (rounded := round(weight, 1)) % 1 and weight < 10:
        return _("{count} rows").format(count=format_number(rounded))
    return count_of("row", round(weight))


def threshold_text(asked: Input, threshold: float) -> str:
    if asked.kind != "date":
        return format_exact(threshold).replace("-", "−")
    moment = np.datetime64(round(threshold * DAY.astype(int)), "ms")
    return str(np.datetime_as_string(moment, "auto")).replace("T", " ")
