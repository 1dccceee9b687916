"""Changes to a network's nodes, states and arrows."""

from collections.abc import Collection, Sequence
from itertools import count

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Reference
from workbench.core.identity import new_id
from workbench.core.words import _, unique_names
from workbench.models.bayes.checking import shape_of
from workbench.models.bayes.editing.families import Family, blank_table
from workbench.models.bayes.editing.refitting import rebuilt
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import BEFORE, NODE_KINDS, Later, Node, NodeKind, Rule
from workbench.models.bayes.rules import check_table_size

Point = tuple[float, float]
USUAL_PERIODS = 6
USUAL_STATES = {"chance": (_("yes"), _("no")), "decision": (_("do it"), _("don’t"))}


def with_node(network: Network, node: Node) -> Network:
    """In place of the node that has its id. Its table is refitted, and so are those of its children."""
    return rebuilt(network, (network.by_id | {node.id: node}).values())


def with_new_node(
    network: Network, name: str, states: Sequence[str] | None, kind: NodeKind, at: Point | None
) -> Network:
    stem = NODE_KINDS.get(kind, "").capitalize()
    name = name or next(free for number in count(1) if (free := f"{stem} {number}") not in network.names)
    node = Node(
        name, USUAL_STATES.get(kind, ()) if states is None else tuple(states), (), np.zeros(0), new_id(), kind=kind
    )
    node = node.changed(table=blank_table(node, shape_of(node, ())), state_ids=[new_id() for _state in node.states])
    positions = network.positions | ({node.id: at} if at else {})
    return network.changed(nodes=(*network.nodes, node), positions=positions)


def without(network: Network, ids: Collection[str]) -> Network:
    """Without these nodes and remarks."""
    nodes = (_with_parents(node, lost=ids, lost_earlier=ids) for node in network.nodes if node.id not in ids)
    return rebuilt(network, nodes, remarks={id: text for id, text in network.remarks.items() if id not in ids})


def with_states(network: Network, node: Node, states: Sequence[str]) -> Network:
    """A new name that stands where a lost one stood is that state, renamed."""
    ids = dict(zip(node.states, node.state_ids, strict=True))
    renamed = {at: ids[state] for at, state in enumerate(node.states) if state not in states}
    state_ids = tuple(ids.get(state) or renamed.get(at) or new_id() for at, state in enumerate(states))
    cuts = node.cuts if state_ids == node.state_ids else ()
    return with_node(network, node.changed(states=states, state_ids=state_ids, cuts=cuts))


def with_kind(network: Network, node: Node, kind: NodeKind) -> Network:
    states = () if kind in ("utility", "total") else node.states or USUAL_STATES["chance"]
    ids = node.state_ids if states == node.states else ()
    return with_node(network, node.changed(kind=kind, states=states, state_ids=ids, cuts=()))


def with_arc(network: Network, parent: Node, child: Node, is_earlier: bool = False) -> Network:
    """An arrow from one utility to a bare one makes that a total. The first across periods gives the network some."""
    earlier = child.later.earlier if child.later else ()
    if parent.id in (earlier if is_earlier else child.parents):
        raise Refusal(_("“{parent}” already leads to “{child}”.").format(parent=parent.label, child=child.label))
    if parent.is_value and child.kind == "utility" and not (child.parents or child.later):
        child = child.changed(kind="total")
    if not is_earlier:
        return with_node(network, child.changed(parents=(*child.parents, parent.id)))
    child = child.changed(later=Later((*earlier, parent.id), child.table))
    periods = USUAL_PERIODS if network.periods == 1 else network.periods
    return rebuilt(network, (network.by_id | {child.id: child}).values(), periods=periods)


def without_arc(network: Network, parent: Node, child: Node, is_earlier: bool = False) -> Network:
    cut = _with_parents(child, [parent.id] * (not is_earlier), [parent.id] * is_earlier)
    if cut is child:
        raise Refusal(_("“{parent}” does not lead to “{child}”.").format(parent=parent.label, child=child.label))
    return with_node(network, cut)


def _with_parents(node: Node, lost: Collection[str], lost_earlier: Collection[str]) -> Node:
    parents, later = tuple(id for id in node.parents if id not in lost), node.later
    if later and (earlier := tuple(id for id in later.earlier if id not in lost_earlier)) != later.earlier:
        later = Later(earlier, later.table) if earlier else None
    return node if parents == node.parents and later is node.later else node.changed(parents=parents, later=later)


def with_arc_reversed(network: Network, parent: Node, child: Node) -> Network:
    """By Bayes' theorem, so that no probability changes. For that, the two must share their other parents."""
    cut = without_arc(network, parent, child)
    turned = with_arc(cut, cut.by_id[child.id], cut.by_id[parent.id])
    if (parent.kind, child.kind) != ("chance", "chance"):
        return turned
    if all(
        not np.ptp(family.table, axis=child.parents.index(parent.id)).any()
        for family in (Family.of(network.by_id, child, is_later) for is_later in {False, bool(child.later)})
    ):
        return turned
    if parent.later or child.later:
        raise Refusal(_("An arrow cannot be reversed where one of its nodes follows the period before."))
    shared = tuple(dict.fromkeys(id for id in (*parent.parents, *child.parents) if id != parent.id))
    axes = {id: at for at, id in enumerate((*shared, child.id, parent.id))}
    check_table_size(parent.label, [len(network.by_id[id].states) for id in axes])
    cause, effect = ([axes[id] for id in (*node.parents, node.id)] for node in (parent, child))
    joint = np.einsum(parent.table, cause, child.table, effect, list(axes.values()))
    margin = joint.sum(axis=-1, keepdims=True)
    given = np.divide(joint, margin, out=np.full_like(joint, 1 / len(parent.states)), where=margin > 0)
    changed = {
        child.id: child.changed(parents=shared, table=margin[..., 0], rule=None),
        parent.id: parent.changed(parents=(*shared, child.id), table=given, rule=None),
    }
    drafts = {key: rows for key, rows in network.drafts.items() if key not in changed}
    return network.changed(nodes=tuple((network.by_id | changed).values()), drafts=drafts)


def with_copies(network: Network, source: Network, ids: Collection[str], shift: Point) -> Network:
    """The copies keep the arrows among them, and those from any parent that is in this network too."""
    parents = (
        id
        for node in source.nodes
        if node.id in ids
        for id in (*node.parents, *(node.later.earlier if node.later else ()))
    )
    kept = {*ids, *(id for id in parents if _is_alike(network.by_id.get(id), source.by_id[id]))}
    source = without(source, source.by_id.keys() - kept)
    fresh = {id: new_id() for id in ids}
    fresh |= {id + BEFORE: new + BEFORE for id, new in fresh.items()}

    def moved(old: Sequence[str]) -> tuple[str, ...]:
        return tuple(fresh.get(id, id) for id in old)

    def rewritten(rule: Rule | None) -> Rule | None:
        if not isinstance(rule, Formula):
            return rule
        return Formula(
            tuple(Reference(fresh.get(p.id, p.id), p.text) if isinstance(p, Reference) else p for p in rule.parts)
        )

    originals, copies = [node for node in source.nodes if node.id in ids], []
    names = unique_names([*network.names, *(node.label for node in originals)])[len(network.nodes) :]
    for node, name in zip(originals, names, strict=True):
        later = node.later and Later(moved(node.later.earlier), node.later.table, rewritten(node.later.rule))
        own = {"name": name, "title": "", "id": fresh[node.id], "parents": moved(node.parents)}
        copies.append(node.changed(**own, rule=rewritten(node.rule), later=later))
    positions = {fresh[id]: (x + shift[0], y + shift[1]) for id, (x, y) in source.positions.items() if id in ids}
    return network.changed(
        nodes=(*network.nodes, *copies),
        positions=network.positions | positions,
        remarks=network.remarks | {fresh[id]: text for id, text in source.remarks.items() if id in ids},
        periods=source.periods if network.periods == 1 and any(copy.later for copy in copies) else network.periods,
    )


def _is_alike(node: Node | None, other: Node) -> bool:
    return node is not None and (node.state_ids, node.is_value) == (other.state_ids, other.is_value)
