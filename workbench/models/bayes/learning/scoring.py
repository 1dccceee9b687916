"""The probabilities of one node's states for every row of a table, and how good they prove to be."""

import graphlib
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.table import Column, Table
from workbench.core.words import _, ngettext
from workbench.models.bayes.learning.case_tree import CaseTree
from workbench.models.bayes.learning.matching import (
    Cases,
    match_columns,
    read_cases,
    require_columns,
    row_numbers,
    with_options_in_force,
)
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node
from workbench.models.bayes.situation import Situation, given_words
from workbench.models.columns import quoted


class Scores(NamedTuple):
    """`probabilities` has NaN in an impossible row. `actual` has the states in the target's column, or -1."""

    target: Node
    probabilities: np.ndarray
    actual: np.ndarray
    observed: tuple[int, ...]
    warnings: tuple[str, ...]

    @property
    def is_possible(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.probabilities[:, 0]))

    def columns(self) -> list[Column]:
        """The likeliest state, then each one's probability."""
        name, states = self.target.name, self.target.states
        likeliest = np.where(self.is_possible, self.probabilities.argmax(axis=1), -1).astype(np.int32)
        shares = zip(states, np.ascontiguousarray(self.probabilities.T), strict=True)
        return [
            Column(_("Likeliest {node}").format(node=name), "category", likeliest, states),
            *(Column(f"P({name} = {state})", "number", own) for state, own in shares),
        ]


def usual_target(network: Network, having_columns: Collection[str] = ()) -> Node:
    """The last of the chance nodes with the longest chain of causes, or a final one that a table leaves to be found."""
    depths: dict[str, int] = {}
    for id in graphlib.TopologicalSorter({node.id: node.parents for node in network.nodes}).static_order():
        depths[id] = 1 + max((depths[parent] for parent in network.by_id[id].parents), default=0)
    if not (chances := [node for node in network.nodes[::-1] if node.kind == "chance"]):
        raise Refusal(_("The network has no chance nodes yet. Add one first."))
    known = {*having_columns, *(parent for node in chances for parent in node.parents)}
    return max(chances, key=lambda node: (node.id not in known, depths[node.id]))


def score_rows(network: Network, state: Situation, table: Table, target: str, setting: str | None = None) -> Scores:
    """`state` is the `network`'s situation. Its findings fill a row's gaps, and its interventions overrule the row."""
    nodes, tree = state.nodes, CaseTree(state.network.nodes)
    place = state.network.find_node(target)
    columns, warnings = match_columns(nodes, table)
    require_columns(nodes, columns, setting)
    cases, strays = read_cases(nodes, columns, len(table))
    own = columns[place].id if place in columns else None
    leaks = [node for node, column in columns.items() if own in column.made_from]
    overruled = [node for node in columns if node in state.done]
    for template, left_out in (
        (_("Not used, because it was calculated from the answers and would give them away: {names}."), leaks),
        (_("Not used, because an intervention sets its node in every row: {names}."), overruled),
    ):
        warnings += [template.format(names=quoted([columns[node].name for node in left_out]))] * bool(left_out)
    decisions = [at for at, node in enumerate(nodes) if network.flat.by_id.get(node.id, node).kind == "decision"]
    free = [at for at in decisions if at not in state.done]
    findings, assumed = with_options_in_force(nodes, cases.without([place, *leaks, *overruled]), free)
    certain = {node: seen for node, seen in state.seen.items() if node < state.size}
    batch = tree.batch(_with_reports(tree, state, findings), certain | state.done, [*state.done, *decisions], place)
    logs, probabilities = tree.answers(batch)
    if len(impossible := np.flatnonzero(logs == -np.inf)):
        message = ngettext(
            "The network holds {rows} to be impossible, so it has no answer.",
            "The network holds {rows} to be impossible, so they have no answer.",
            len(impossible),
        )
        strays.append(message.format(rows=row_numbers(impossible)))
    return Scores(nodes[place], probabilities, cases.of(place), findings.nodes, (*warnings, *strays, *assumed))


def conditions_in_words(asked: Situation) -> str:
    given = given_words(asked.network.nodes, asked.seen, asked.done)
    return _("This assumes {given}.").format(given=given) if given else ""


def _with_reports(tree: CaseTree, state: Situation, cases: Cases) -> Cases:
    """An uncertain finding also gives way to a row's own cell."""
    reports = [node for node in state.seen if node >= state.size]
    states = [np.where(cases.of(tree.parents[node][0]) < 0, state.seen[node], -1) for node in reports]
    return Cases((*cases.nodes, *reports), np.vstack([cases.states, *states], dtype=np.int16)) if reports else cases
