"""Gives nodes and states the names that a format can hold, and others again when the file is read."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence

from workbench.core.formula import Formula, Reference
from workbench.formats.networks.outline import Found
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import BEFORE, Later, Node, Rule

# A format's spelling of a name, told whether that is a state's.
Speller = Callable[[str, bool], str]
_SIGNS = {">=": "ge", "≥": "ge", "<=": "le", "≤": "le", ">": "gt", "<": "lt", "+": "plus", "%": "pct", "–": "to"}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)) + r"|(?<![^\s(\[])[-−](?=\d)")


def identifier(name: str, *, only_ascii: bool) -> str:
    """Letters, digits and underscores, with a letter first. Signs that tell states apart become words."""
    text = _SIGN.sub(lambda sign: f" {_SIGNS.get(sign[0], 'minus')} ", name)
    if only_ascii:
        text = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    text = "_".join(re.findall(r"\w+", text, re.ASCII if only_ascii else 0))
    return text if text[:1].isalpha() else "x" + text


def spellings(names: Sequence[str], spell: Speller, are_states: bool) -> tuple[str, ...]:
    """All different. A name that needs no change gets none."""
    wanted = [spell(name, are_states) for name in names]
    taken = {name for name, spelt in zip(names, wanted, strict=True) if name == spelt}
    repeats = itertools.count(2)
    for at, (name, spelt) in enumerate(zip(names, tuple(wanted), strict=True)):
        while name != spelt and wanted[at] in taken:
            wanted[at] = f"{spelt}_{next(repeats)}"
        taken.add(wanted[at])
    return tuple(wanted)


def renamed(network: Network, names: Mapping[str, str], states: Mapping[str, Sequence[str]]) -> Network:
    """With new `names` and `states` for nodes, by id. These become the ids too, so the cases are left behind."""
    ids = {node.id: names.get(node.id, node.name) for node in network.nodes}
    references = ids | {id + BEFORE: name + BEFORE for id, name in ids.items() if id + BEFORE not in ids}

    def moved(rule: Rule | None) -> Rule | None:
        if not isinstance(rule, Formula):
            return rule
        parts = (Reference(references.get(p.id, p.id), p.text) if isinstance(p, Reference) else p for p in rule.parts)
        return Formula(tuple(parts))

    def changed(node: Node) -> Node:
        name, own, parents = ids[node.id], tuple(states.get(node.id, node.states)), tuple(map(ids.get, node.parents))
        is_same = (name, name, own, own, parents) == (node.name, node.id, node.states, node.state_ids, node.parents)
        if is_same and not (node.rule or node.later):
            return node  # A new one would have its table checked again.
        later = node.later and Later(
            tuple(map(ids.__getitem__, node.later.earlier)), node.later.table, moved(node.later.rule)
        )
        return node.changed(
            name=name, id="", states=own, state_ids=(), parents=parents, rule=moved(node.rule), later=later
        )

    positions = {ids[id]: at for id, at in network.positions.items() if id in ids}
    remarks = [(text, network.positions.get(id)) for id, text in network.remarks.items()]
    return Found([*map(changed, network.nodes)], positions, remarks, [*network.notes], network.periods).network()
