"""Turns a network into one that a simpler format can hold, and says what that changed."""

from workbench.core.errors import Refusal
from workbench.core.words import _, listed
from workbench.models.bayes.network import Network
from workbench.models.bayes.unrolling import id_in

PERIOD_GAP = 200.0


def in_one_period(network: Network, format: str, warnings: list[str]) -> Network:
    if network.periods == 1:
        if later := [node.label for node in network.nodes if node.later]:
            message = _("{format} has no periods, so the tables for later periods of {nodes} were left out.")
            warnings.append(message.format(format=format, nodes=listed(later)))
        return _timeless(network)
    message = _("{format} has no periods, so all {count} were written out, with a copy of the nodes for each.")
    warnings.append(message.format(format=format, count=network.periods))
    xs = [x for id, (x, _y) in network.positions.items() if id in network.by_id and network.by_id[id].timing == "each"]
    step, positions = max(xs, default=0) - min(xs, default=0) + PERIOD_GAP, dict(network.positions)
    for node in (node for node in network.nodes if node.id in network.positions):
        x, y = network.positions[node.id]
        periods = {"once": range(1), "each": range(network.periods), "end": [network.periods - 1]}[node.timing]
        positions |= {id_in(node, period): (x + step * period, y) for period in periods}
    return _timeless(network.flat).changed(positions=positions, remarks=network.remarks)


def _timeless(network: Network) -> Network:
    if not any(node.later or node.timing != "each" for node in network.nodes):
        return network
    return network.changed(nodes=[node.changed(later=None, timing="each") for node in network.nodes])


def without_totals(network: Network, format: str, warnings: list[str]) -> Network:
    """Utilities simply add up, so each takes on the weight that the totals gave it."""
    if not (totals := [node.label for node in network.nodes if node.kind == "total"]):
        return network
    from workbench.models.bayes.deciding.diagram import Structure

    message = _(
        "{format} has no totals, so {nodes} were left out, and their weights were multiplied into the utilities."
    )
    warnings.append(message.format(format=format, nodes=listed(totals)))
    weights = Structure(network).weights
    nodes = [
        node if weights.get(node.id, 1) == 1 else node.changed(table=node.table * weights[node.id], rule=None)
        for node in network.nodes
        if node.kind != "total"
    ]
    return network.changed(nodes=nodes)


def refuse_diagram(network: Network, format: str) -> None:
    if others := [f"“{node.label}”" for node in network.nodes if node.kind != "chance"]:
        message = _(
            "{format} holds only chance nodes, not decisions or utilities such as {nodes}. Use .xdsl or .xmlbif."
        )
        raise Refusal(message.format(format=format, nodes=listed(others, 4)))
