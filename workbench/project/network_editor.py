"""The edits of a network's nodes, arrows and tables. Nodes and states go by name."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from workbench.core.errors import Refusal
from workbench.core.identity import new_id
from workbench.core.words import _
from workbench.models.bayes.editing import rows, structure
from workbench.models.bayes.editing.families import Family
from workbench.models.bayes.editing.structure import Point
from workbench.models.bayes.network import Case, Network
from workbench.models.bayes.nodes import Node, NodeKind, Noisy, Reading, Timing
from workbench.project.diagram_editor import with_tables_refitted
from workbench.project.editor import Editor, checked_text
from workbench.project.finding_editor import FINDINGS


class NetworkEditor(Editor):
    def change_network(self, network: str, label: str, change: Callable[[Network], Network]) -> None:
        """Findings and saved cases let go of the nodes and states that the change takes away."""
        item, new = self[network], change(self.content(network, Network))
        cases = tuple(Case(case.name, **_fitted(new, {n: getattr(case, n) for n in FINDINGS})) for case in new.cases)
        new = new if cases == new.cases else new.changed(cases=cases)
        changed = replace(item, content=new, settings=item.settings | _fitted(new, item.settings))
        self.apply(label, with_tables_refitted(self.project, self.project.with_item(changed), item.id))

    def update_network(self, analysis: str, learned: Network) -> None:
        """Gives a network the figures that `analysis` learned for it, so that all that rests on it follows.

        The analysis moves to a copy of the network as it was. It would otherwise learn from the same rows again.
        """
        if (item := self[analysis]).method != "learn-tables":
            raise Refusal(_("“{name}” does not learn a network’s tables from data.").format(name=item.name))
        network = self[item.source]
        name = self.project.free_name(_("Before the update: {name}").format(name=network.name))
        with self.as_one(_("update “{name}”").format(name=network.name)):
            self._put("", earlier := replace(network, id=new_id(), name=name))
            self._put("", replace(item, source=earlier.id))
            self.change_network(network.id, "", lambda old: old.changed(nodes=learned.nodes))

    def add_node(
        self,
        network: str,
        name: str = "",
        states: Sequence[str] | None = None,
        *,
        kind: NodeKind = "chance",
        at: Point | None = None,
    ) -> str:
        """Adds a node whose states are equally likely, and returns its name."""
        name, states = _tidy(name), None if states is None else _names(states)
        self.change_network(network, _("add a node"), lambda old: structure.with_new_node(old, name, states, kind, at))
        return self.content(network, Network).names[-1]

    def delete_nodes(self, network: str, nodes: Sequence[str] | str) -> None:
        ids = {self._node(network, name).id for name in ([nodes] if isinstance(nodes, str) else nodes)}
        self.change_network(network, _("delete"), lambda old: structure.without(old, ids))

    def copy_nodes(self, network: str, nodes: Sequence[str], source: str = "") -> None:
        """Adds copies of nodes of this network, or of the network `source`, with the arrows among them."""
        origin = self.content(source or network, Network)
        ids = {origin.node(name).id for name in _names(nodes)}
        self.change_network(network, _("paste"), lambda old: structure.with_copies(old, origin, ids, (30, 30)))

    def rename_node(self, network: str, node: str, name: str) -> None:
        self._change_node(network, node, _("rename a node"), name=_tidy(name), title="")

    def annotate_node(self, network: str, node: str, note: str) -> None:
        self._change_node(network, node, _("edit a note"), note=checked_text(note))

    def set_timing(self, network: str, node: str, timing: Timing) -> None:
        self._change_node(network, node, _("change a node’s timing"), timing=timing)

    def set_readings(self, network: str, readings: Mapping[str, Reading | None]) -> None:
        """Says how tables of cases record these nodes. A state is given by its name or its id."""
        nodes = [_read_as(self._node(network, name), reading) for name, reading in readings.items()]
        new = {node.id: node for node in nodes}
        self.change_network(network, _("match columns"), lambda old: old.changed(nodes=[*(old.by_id | new).values()]))

    def set_states(self, network: str, node: str, states: Sequence[str]) -> None:
        """Adds, deletes and reorders states. A new name where a lost one stood renames it."""
        found = self._node(network, node)
        changed = structure.with_states(self.content(network, Network), found, _names(states))
        self.change_network(network, _("change states"), lambda _old: rows.with_drafts_tried(changed))

    def set_node_kind(self, network: str, node: str, kind: NodeKind) -> None:
        found = self._node(network, node)
        self.change_network(network, _("change a node’s kind"), lambda old: structure.with_kind(old, found, kind))

    def connect(self, network: str, parent: str, child: str, *, next_period: bool = False) -> None:
        self._change_arc(network, _("add an arrow"), structure.with_arc, parent, child, next_period)

    def disconnect(self, network: str, parent: str, child: str, *, next_period: bool = False) -> None:
        self._change_arc(network, _("delete an arrow"), structure.without_arc, parent, child, next_period)

    def reverse(self, network: str, parent: str, child: str) -> None:
        self._change_arc(network, _("reverse an arrow"), structure.with_arc_reversed, parent, child)

    def set_periods(self, network: str, periods: int) -> None:
        self.change_network(network, _("change the periods"), lambda old: old.changed(periods=periods))

    def add_remark(self, network: str, text: str, at: Point = (0, 0)) -> None:
        id, text = new_id(), checked_text(text)
        self.change_network(
            network, _("add a remark"), lambda old: old.changed(remarks=old.remarks | {id: text}).moved({id: at})
        )

    def set_row(
        self,
        network: str,
        node: str,
        values: Sequence[float] | float,
        given: Mapping[str, str] | None = None,
        *,
        later: bool = False,
    ) -> None:
        """Sets the probabilities, or the utility, for each combination of parents' states that agrees with `given`."""
        family = self._family(network, node, later)
        if family.rule is not None or family.node.kind == "total":
            raise Refusal(_("“{node}” has no plain table. Give it one with set_table.").format(node=family.node.label))
        parents, chosen = Network(tuple(map(_bare, family.parents))), list[Any]([slice(None)] * len(family.parents))
        for name, state in (given or {}).items():
            chosen[parents.find_node(name)] = parents.node(name).find_state(state)
        sizes = [len(parent.states) for parent in family.parents]
        places = np.arange(np.prod(sizes, dtype=int)).reshape(sizes)[tuple(chosen)].ravel().tolist()
        typed = dict.fromkeys(places, values if isinstance(values, Sequence | np.ndarray) else [values])
        self.change_network(network, _("edit a table"), lambda old: rows.with_rows(old, family, typed, False))

    def set_table(self, network: str, node: str, table: Any, *, later: bool = False) -> None:
        """`table` is the whole table as numbers, a formula as text, or a Noisy."""
        family = self._family(network, node, later)

        def changed(old: Network) -> Network:
            if isinstance(table, str | Noisy):
                return rows.with_rule(
                    old, family, rows.read_formula(family, table) if isinstance(table, str) else table
                )
            plain = rows.with_rule(old, family, None)
            return plain.changed(
                nodes=tuple((plain.by_id | {family.node.id: family.stored(family.node, table, None)}).values())
            )

        self.change_network(network, _("edit a table"), changed)

    def _node(self, network: str, name: str) -> Node:
        return self.content(network, Network).node(name)

    def _family(self, network: str, node: str, later: bool) -> Family:
        return Family.of(self.content(network, Network).by_id, self._node(network, node), later)

    def _change_node(self, network: str, node: str, label: str, **fields: object) -> None:
        new = self._node(network, node).changed(**fields)
        self.change_network(network, label, lambda old: structure.with_node(old, new))

    def _change_arc(
        self, network: str, label: str, change: Callable[..., Network], parent: str, child: str, *more: bool
    ) -> None:
        ends = self._node(network, parent), self._node(network, child)
        self.change_network(network, label, lambda old: change(old, *ends, *more))


def _read_as(node: Node, reading: Reading | None) -> Node:
    def id_of(state: str) -> str:
        return state if not state or state in node.state_ids else node.state_ids[node.find_state(state)]

    if reading:
        meanings = {text: id_of(state) for text, state in reading.meanings.items()}
        reading = Reading(reading.column, meanings, id_of(reading.otherwise))
    return node.changed(reading=reading)


def _bare(node: Node) -> Node:
    return node.changed(parents=(), kind="decision", table=(), rule=None, later=None)


def _tidy(name: str) -> str:
    return " ".join(checked_text(name).split())


def _names(names: Sequence[str]) -> list[str]:
    if isinstance(names, str) or not isinstance(names, Sequence):
        raise Refusal(_("Give a list of names."))
    return [_tidy(name) for name in names]


def _fitted(network: Network, findings: Mapping[str, Any]) -> dict[str, Any]:
    """When a network gains or loses its periods, the findings of the first period stay."""
    by_id, fitted = network.flat.by_id, dict[str, Any]()
    for name in FINDINGS:
        fitted[name] = {}
        for id, found in findings.get(name, {}).items():
            node = by_id.get(id) or by_id.get(f"{id}@0") or by_id.get(id.removesuffix("@0"))
            if node and (found in node.state_ids if isinstance(found, str) else found.keys() == set(node.state_ids)):
                fitted[name][node.id] = found
    return fitted
