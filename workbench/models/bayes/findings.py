"""Findings are stored by the ids of nodes and states, and asked by their names."""

from collections.abc import Mapping

from workbench.core.errors import Refusal
from workbench.core.words import _
from workbench.models.bayes.network import Network


def state_ids(network: Network, node: str, state: str, setting: str | None = None) -> tuple[str, str]:
    found = network.flat.nodes[network.flat.find_node(node, setting)]
    return found.id, found.state_ids[found.find_state(state, setting)]


def state_names(network: Network, node_id: str, state_id: str) -> tuple[str, str]:
    node = network.flat.by_id.get(node_id)
    if node is None or state_id not in node.state_ids:
        raise Refusal(
            _("The network no longer has {node} = {state}.").format(node=node.name if node else node_id, state=state_id)
        )
    return node.name, node.states[node.state_ids.index(state_id)]


def weight_names(network: Network, stored: Mapping[str, Mapping[str, float]]) -> dict[str, dict[str, float]]:
    """Figures for nodes and states that are gone mean nothing any more."""
    nodes = [(node, stored[id]) for id in stored if (node := network.flat.by_id.get(id))]
    return {
        n.name: {s: given[id] for s, id in zip(n.states, n.state_ids, strict=True) if id in given} for n, given in nodes
    }


def finding_names(network: Network, stored: Mapping[str, str]) -> dict[str, str]:
    return dict(state_names(network, node, state) for node, state in stored.items())
