"""Which nodes can tell about which, from the arrows alone: d-separation."""

from collections.abc import Iterable

from workbench.models.bayes.network import Network
from workbench.models.bayes.paths import Visit, ball_visits, reached, reversed_arcs


def connected(
    network: Network,
    node_id: str,
    observed_ids: Iterable[str],
    set_ids: Iterable[str] = (),
    weighed_ids: Iterable[str] = (),
) -> set[str]:
    """The other nodes, neither observed nor set, that are d-connected to this one.

    A set node is cut from its parents, and a weighed one (with an uncertain finding) has an observed child. If the
    node is itself observed or set, these are the nodes that its finding or its setting reaches.
    """
    observed, cut = set(observed_ids), set(set_ids)
    visited = {network.nodes[at].id for at, _from_child in _visits(network, node_id, observed, cut, set(weighed_ids))}
    return visited - observed - cut - {node_id}


def open_path(
    network: Network, start_id: str, end_id: str, observed_ids: Iterable[str], set_ids: Iterable[str]
) -> list[str]:
    """A shortest open path between two nodes, given the findings on the others. Empty if they are d-separated."""
    observed = set(observed_ids) - {end_id}
    came_from = _visits(network, start_id, observed, set(set_ids), set())
    visit = next((visit for visit in came_from if network.nodes[visit[0]].id == end_id), None)
    path = []
    while visit:
        path.append(network.nodes[visit[0]].id)
        visit = came_from[visit]
    return path[::-1]


def _visits(
    network: Network, start: str, observed: set[str], cut: set[str], weighed: set[str]
) -> dict[Visit, Visit | None]:
    places = {node.id: place for place, node in enumerate(network.nodes)}
    parents = [() if node.id in cut else [places[id] for id in node.parents] for node in network.nodes]
    known = {places[id] for id in (observed | cut) - {start} if id in places}
    # Two causes meet in an open path only if something is known of their effect, or of an effect of that.
    informed = reached(parents, [*known, *(places[id] for id in weighed if id in places)])
    return ball_visits(parents, reversed_arcs(parents), [places[start]], known, informed)
