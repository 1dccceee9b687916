"""Links from a formula to a network: P(Robbery = yes | Area = rough, do(Guard = yes)), and EU(Area = rough)."""

import re
from collections.abc import Iterable

from workbench.core.errors import Refusal
from workbench.core.formula import Link, NodeState, bracketable
from workbench.core.words import _, find_name, listed
from workbench.models.bayes.findings import finding_names, state_ids, state_names, weight_names
from workbench.models.bayes.links import link_probability, link_utility
from workbench.models.bayes.network import Network
from workbench.models.bayes.situation import Known
from workbench.project.items import Item, Project

_BARE = r'[^=|,()"]+'
_NAME = rf'\s*(?:"(?:[^"]|"")*+"\s*|{_BARE})'
_PAIR = rf"({_NAME})=({_NAME})"
_DO = rf"\s*[Dd][Oo]\s*\((?P<set>{_PAIR}(?:,{_PAIR})*)\)\s*"
_CONDITION = re.compile(rf"(?:{_DO}|(?P<seen>{_PAIR}))(?:,|$)")
_NETWORK = r"\s*(?:\[(?P<network>[^\]]*)\])?"
_PROBABILITY = re.compile(rf"[Pp]{_NETWORK}\((?P<target>{_PAIR})(?:\|(?P<conditions>.+))?\)", re.DOTALL)
_UTILITY = re.compile(rf"[Ee][Uu]{_NETWORK}\((?P<target>)\s*(?P<conditions>.+)?\)", re.DOTALL)


def read_network_link(project: Project, text: str) -> Link:
    if not (found := _PROBABILITY.fullmatch(text) or _UTILITY.fullmatch(text)):
        raise _misspelt(text)
    targets = _pairs(found["target"])
    given: list[NodeState] = []
    do: list[NodeState] = []
    rest = (found["conditions"] or "").strip()
    while rest:
        if not (condition := _CONDITION.match(rest)):
            raise _misspelt(text)
        given += _pairs(condition["seen"] or "")
        do += _pairs(condition["set"] or "")
        rest = rest[condition.end() :]
    item = _network_meant(project, found["network"], next((node for node, _state in (*targets, *given, *do)), None))
    network = _network(item)
    targets, given, do = ([state_ids(network, *pair) for pair in pairs] for pairs in (targets, given, do))
    if len(dict(given + do)) < len(given + do):
        raise Refusal(_("{link} names one node twice among its conditions.").format(link=text))
    return Link(item.id, targets[0] if targets else None, tuple(given), tuple(do), text)


def write_network_link(project: Project, link: Link) -> str:
    """The link in today's names, or as it was typed if its target is gone."""
    targets = [link.target] if link.target else []
    try:
        item = _linked_item(project, link)
        network = _network(item)
        conditions = [_written(network, link.given)] if link.given else []
        conditions += [f"do({_written(network, link.do)})"] if link.do else []
        inside = " | ".join(filter(None, [_written(network, targets), ", ".join(conditions)]))
    except Refusal:
        return link.text
    first = next((network.flat.by_id[id].name for id, _state in (*targets, *link.given, *link.do)), None)
    qualifier = (
        "" if [other.id for other in _networks_with(project, first)] == [item.id] else f"[{bracketable(item.name)}]"
    )
    return f"{'P' if link.target else 'EU'}{qualifier}({inside})"


def answer_network_link(project: Project, link: Link) -> float:
    item = _linked_item(project, link)
    network = _network(item)
    try:
        given, do = (finding_names(network, dict(pairs)) for pairs in (link.given, link.do))
        target = link.target and state_names(network, *link.target)
    except Refusal as refusal:
        raise Refusal(_("The network no longer has all that {link} refers to.").format(link=link.text)) from refusal
    if target is None:
        return link_utility(network, canvas_of(item), given, do)
    return link_probability(network, canvas_of(item), target, given, do)


def canvas_of(item: Item) -> Known:
    """What is known of a network's nodes, by name."""
    network, settings = _network(item), item.settings
    evidence, do = (finding_names(network, settings.get(name, {})) for name in ("evidence", "do"))
    return Known(evidence, do, weight_names(network, settings.get("likelihoods", {})), settings.get("remembers", True))


def _network(item: Item) -> Network:
    assert isinstance(item.content, Network)
    return item.content


def _linked_item(project: Project, link: Link) -> Item:
    if (item := project.get(link.item)) is None or not isinstance(item.content, Network):
        raise Refusal(_("The network of {link} has been deleted.").format(link=link.text))
    return item


def _names(item: Item) -> tuple[str, ...]:
    """One network that is too large to unroll must not break the links to the others."""
    try:
        return _network(item).flat.names
    except Refusal:
        return ()


def _networks_with(project: Project, node: str | None) -> list[Item]:
    """Those that have the node or, if none is named, a utility."""
    if node is None:
        return [item for item in project.holding(Network) if any(own.is_value for own in _network(item).nodes)]
    return [item for item in project.holding(Network) if node.casefold() in map(str.casefold, _names(item))]


def _network_meant(project: Project, qualifier: str | None, node: str | None) -> Item:
    networks = project.holding(Network)
    if not networks:
        raise Refusal(_("P(…) and EU(…) ask a network, and this project has no network."))
    if qualifier is not None:
        return networks[find_name(qualifier, [bracketable(item.name) for item in networks], _("network"))]
    having = _networks_with(project, node)
    if len(having) > 1:
        message = _("{networks} each have a node “{node}”. Say which you mean, as in P[{first}]({node} = …).")
        if node is None:
            message = _("{networks} each have utilities. Say which you mean, as in EU[{first}]().")
        raise Refusal(
            message.format(networks=listed(i.name for i in having), node=node, first=bracketable(having[0].name))
        )
    if not having and node is not None:
        find_name(node, [name for item in networks for name in _names(item)], _("node"))
    return (having or networks)[0]


def _pairs(text: str) -> list[NodeState]:
    return [(_unquoted(node), _unquoted(state)) for node, state in re.findall(_PAIR, text)]


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1].replace('""', '"') if name.startswith('"') else name


def _quoted(name: str) -> str:
    return name if re.fullmatch(_BARE, name) and name == name.strip() else '"' + name.replace('"', '""') + '"'


def _written(network: Network, pairs: Iterable[NodeState]) -> str:
    return ", ".join(" = ".join(map(_quoted, state_names(network, *pair))) for pair in pairs)


def _misspelt(text: str) -> Refusal:
    message = _("{link} cannot be read. Write a link as P(Node = state | Other = state, do(Choice = state)).")
    if text[0] in "Ee":
        message = _("{link} cannot be read. Write an expected utility as EU(Node = state, do(Choice = state)).")
    return Refusal(message.format(link=text))
