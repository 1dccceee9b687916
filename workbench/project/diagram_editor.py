"""Opens a decision of an influence diagram as a payoff table that stays linked to it."""

from collections.abc import Sequence
from typing import cast

from msgspec.structs import replace

from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Link, NodeState
from workbench.core.words import _, listed, unique_names
from workbench.models.bayes.deciding.scenarios import scenario_nodes, telling_scenario
from workbench.models.bayes.links import link_utility
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node
from workbench.models.bayes.situation import Known, diagram_of
from workbench.models.decision.payoffs import Cell, Payoffs
from workbench.project.editor import Editor
from workbench.project.items import Item, Project
from workbench.project.links import canvas_of, write_link


class DiagramEditor(Editor):
    def scenarios(self, network: str) -> list[str]:
        """The nodes that `decide` can take as its scenario."""
        return [node.name for node in scenario_nodes(self.content(network, Network))]

    def decide(self, network: str, decision: str | None = None, scenario: str | None = None) -> Item:
        """Adds a payoff table with the decision's options as rows, and the states of `scenario` as columns.

        By default these are the first decision still open, and the chance node that bears most on it.
        """
        flat, item = self.content(network, Network).flat, self[network]
        chosen = _decision(flat, canvas := canvas_of(item), decision)
        # A table that could not be worked out is refused before it is added.
        for option in chosen.states:
            link_utility(flat, canvas, {}, {chosen.name: option})
        chance = telling_scenario(flat, canvas, chosen) if scenario is None else flat.node(scenario)
        if chance and chance.name not in (fitting := self.scenarios(network)):
            message = _("A scenario must be a chance node that no decision affects, and “{node}” is not one.")
            choices = " " + _("The choices are {names}.").format(names=listed(fitting)) if fitting else ""
            raise Refusal(message.format(node=chance.label) + choices)
        payoffs = _payoffs(self.project, item.id, chosen, chance)
        return self.add(f"{chosen.label}: {item.name}", payoffs)


def _decision(flat: Network, canvas: Known, name: str | None) -> Node:
    if name is not None:
        if (node := flat.node(name)).kind != "decision":
            raise Refusal(_("“{node}” is not a decision.").format(node=node.label))
        return node
    if not any(node.kind == "decision" for node in flat.nodes):
        raise Refusal(_("This network has no decision. Add one first."))
    diagram = diagram_of(flat, canvas)
    return diagram.structure.nodes[(diagram.open or diagram.structure.order[::-1])[0]]


def with_tables_refitted(before: Project, after: Project, network: str) -> Project:
    """Payoff tables that `decide` made gain, lose and rename options and scenarios as their network does.

    Cells and headings that were typed over are kept. A table that was given rows or columns of its own is left alone.
    """
    for item in before.items:
        if isinstance(table := item.content, Payoffs) and (ids := _heads(table, network)):
            try:
                old, new = (
                    [cast(Network, project.content_of(network)).flat.by_id[id] for id in ids]
                    for project in (before, after)
                )
            except (KeyError, Refusal):
                continue  # The table's links say what is gone.
            if list(map(_names, old)) != list(map(_names, new)) and all(node.states for node in new):
                made = _payoffs(before, network, *old), _payoffs(after, network, *new)
                after = after.with_item(replace(item, content=_refitted(table, *made)))
    return after


def _payoffs(project: Project, network: str, decision: Node, chance: Node | None = None) -> Payoffs:
    def linked(target: NodeState | None, given: tuple[NodeState, ...], do: tuple[NodeState, ...]) -> Formula:
        link = Link(network, target, given, do, "")
        return Formula((replace(link, text=write_link(project, link)),))

    states = _arising(chance) if chance else {}
    cases = [((chance.id, id),) for id in states] if chance else [()]
    return Payoffs(
        decision.states,
        tuple(f"{chance.label}: {state}" for state in states.values()) if chance else (_("Expected utility"),),
        tuple(tuple(linked(None, case, ((decision.id, option),)) for case in cases) for option in decision.state_ids),
        tuple(linked(case[0], (), ()) if case else 1.0 for case in cases),
    )


def _names(node: Node) -> tuple[object, ...]:
    return node.label, node.states, node.state_ids, _arising(node)


def _arising(node: Node) -> dict[str, str]:
    """The states by id, but for those with no chance in any row, as a new one has: they have no payoff."""
    states = enumerate(zip(node.state_ids, node.states, strict=True))
    return {id: state for at, (id, state) in states if node.kind != "chance" or node.table[..., at].any()}


def _heads(table: Payoffs, network: str) -> list[str]:
    """The ids of the decision, and of the scenario if there is one, by the first link such as `decide` makes."""
    for link in table.links():
        if link.item == network and not link.target and len(link.do) == 1 and len(link.given) <= 1:
            return [node for node, _state in (*link.do, *link.given)]
    return []


def _link_in(cell: Cell) -> Link | None:
    """The first, without its spelling."""
    links = (part for part in cell.parts if isinstance(part, Link)) if isinstance(cell, Formula) else ()
    return next((replace(link, text="") for link in links), None)


def _refitted(table: Payoffs, old: Payoffs, new: Payoffs) -> Payoffs:
    """`old` and `new` are what `decide` would have made before and after the change."""
    if (len(table.options), len(table.scenarios)) != (len(old.options), len(old.scenarios)):
        return table
    made, own = ([cell for row in (*each.cells, each.probabilities) for cell in row] for each in (old, table))
    typed = dict(zip(map(_link_in, made), own, strict=True))
    if any((link := _link_in(cell)) and link != place and link in typed for place, cell in typed.items()):
        return table  # Its rows or columns have been moved.
    cells = [tuple(typed.get(_link_in(cell), cell) for cell in row) for row in (*new.cells, new.probabilities)]
    options, scenarios = map(_headings, (table.options, table.scenarios), _axes(old), _axes(new))
    return Payoffs(options, scenarios, tuple(cells[:-1]), cells[-1], table.assumptions, table.notes)


def _axes(made: Payoffs) -> tuple[dict[object, str], dict[object, str]]:
    """The names of the options and of the scenarios, by the ids of their states."""
    links = list(made.links())[: len(made.options) * len(made.scenarios)]
    options, scenarios = dict.fromkeys(link.do for link in links), dict.fromkeys(link.given for link in links)
    return dict(zip(options, made.options, strict=True)), dict(zip(scenarios, made.scenarios, strict=True))


def _headings(typed: Sequence[str], old: dict[object, str], new: dict[object, str]) -> tuple[str, ...]:
    renamed = {key: name for key, name in zip(old, typed, strict=True) if name != old[key]}
    return tuple(unique_names([renamed.get(key, name) for key, name in new.items()]))
