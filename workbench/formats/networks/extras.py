"""The record in our own exports of what their format has no place for. Other programs pass over it.

They may also change the file around it, so nothing is taken from it that no longer fits.
"""

import base64
import json
from collections.abc import Sequence
from contextlib import suppress

import msgspec
import numpy as np
from msgspec import Struct

from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Link
from workbench.core.progress import report_progress
from workbench.core.words import _, listed
from workbench.formats.networks.outline import Found, Point, Remark, title_for
from workbench.formats.networks.spelling import renamed
from workbench.models.bayes.editing.families import Family
from workbench.models.bayes.network import Case, Network
from workbench.models.bayes.nodes import Node, Noisy, Rule
from workbench.models.bayes.rules import ruled_table


class PlainNoisy(Struct, tag="noisy"):
    effects: list[list[list[float]]]
    leak: list[float]


PlainRule = PlainNoisy | Formula


class NodeExtras(Struct, omit_defaults=True):
    """`written` are the states as the file has them, and `states` as they really are."""

    name: str = ""
    written: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    title: str = ""
    note: str = ""
    cuts: tuple[float, ...] = ()
    rule: PlainRule | None = None
    later_rule: PlainRule | None = None


class Extras(Struct, omit_defaults=True):
    """`nodes` and `order` go by the names in the file, and the drawing was moved by `shift`."""

    nodes: dict[str, NodeExtras] = {}
    order: list[str] = []
    shift: Point = (0.0, 0.0)
    remarks: list[Remark] = []
    cases: tuple[Case, ...] = ()

    def as_json(self) -> str:
        """Empty if there is nothing to record."""
        plain = msgspec.to_builtins(self)
        plain["nodes"] = {name: known for name, known in plain.get("nodes", {}).items() if known}
        plain = {key: part for key, part in plain.items() if any(part)}
        return json.dumps(plain, separators=(",", ":")) if plain else ""

    def as_word(self) -> str:
        """Readers of BIF look for their keywords and punctuation even inside quotes."""
        return base64.urlsafe_b64encode(self.as_json().encode()).decode()


def plain_rule(rule: Rule | None) -> PlainRule | None:
    return PlainNoisy([e.tolist() for e in rule.effects], rule.leak.tolist()) if isinstance(rule, Noisy) else rule


def restored(network: Network, record: str) -> Network:
    try:
        extras = msgspec.json.decode(record if record[0] == "{" else base64.urlsafe_b64decode(record), type=Extras)
        return _restored(network, extras)
    except (Refusal, ValueError, RecursionError, msgspec.MsgspecError):
        note = _(
            "The names, notes and rules that Decision Workbench stored in the file no longer fit, and were not used."
        )
        return network.changed(notes=(*network.notes, note))


def _restored(network: Network, extras: Extras) -> Network:
    own = [extras.nodes.get(node.id) or NodeExtras() for node in network.nodes]
    names, states = {}, {}
    for node, known in zip(network.nodes, own, strict=True):
        real = dict(zip(known.written, known.states or known.written, strict=True))
        names[node.id], states[node.id] = known.name or node.name, [real.get(state, state) for state in node.states]
    stale = [known.name or id for id, known in extras.nodes.items() if id not in network.by_id]
    named, nodes = renamed(network, names, states), {}
    for written, node, known in zip(network.nodes, named.nodes, own, strict=True):
        report_progress()
        cuts = known.cuts if written.states == known.written else ()
        title, note = title_for(node.name, node.title or known.title), node.note or known.note
        if (title, note, cuts) != (node.title, node.note, node.cuts):
            node = node.changed(title=title, note=note, cuts=cuts)
        ruled = _with_rule(named, node, known.rule, False)
        ruled = ruled and _with_rule(named, ruled, known.later_rule, True)
        nodes[written.id] = ruled or node
        stale += [node.name] * (ruled is None or cuts != known.cuts)
    order = dict.fromkeys(id for id in (*extras.order, *nodes) if id in nodes)
    at = {id: (x - extras.shift[0], y - extras.shift[1]) for id, (x, y) in named.positions.items()}
    remarks = [*((text, at.get(id)) for id, text in named.remarks.items()), *extras.remarks]
    found = Found([nodes[id] for id in order], at, remarks, [*network.notes, *_stale_note(stale)], network.periods)
    return found.network().changed(cases=extras.cases) if extras.cases else found.network()


def _with_rule(network: Network, node: Node, plain: PlainRule | None, is_later: bool) -> Node | None:
    """None if the rule does not give the table that is in the file."""
    if plain is None:
        return node
    with suppress(Refusal):
        family = Family.of(network.by_id, node, is_later)
        rule = (
            Noisy(tuple(map(np.array, plain.effects)), np.array(plain.leak)) if isinstance(plain, PlainNoisy) else plain
        )
        if _suits(rule, family) and np.allclose(ruled_table(node, family.parents, rule), family.table, 1e-12, 1e-12):
            return family.stored(node, family.table, rule)
    return None


def _suits(rule: Rule, family: Family) -> bool:
    if isinstance(rule, Formula):
        return family.node.kind in ("chance", "utility") and not any(isinstance(part, Link) for part in rule.parts)
    count, parts = len(family.node.states), (*rule.effects, rule.leak)
    shapes = [*((len(parent.states), count) for parent in family.parents), (count,)]
    is_fitting = family.node.kind == "chance" and [part.shape for part in parts] == shapes
    return is_fitting and all(((part >= 0) & (part <= 1)).all() for part in parts)


def _stale_note(names: Sequence[str]) -> list[str]:
    message = _("Another program has changed {nodes}, so some names, ranges or rules stored for them were not used.")
    return [message.format(nodes=listed(names))] if names else []
