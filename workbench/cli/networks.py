"""The command line's work on a network: showing, writing, matching to a table, and updating."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from workbench.cli.reading import read_source
from workbench.cli.sources import item_holding, project_in
from workbench.core.blocks import Block, Listing, Text, Value
from workbench.core.errors import Refusal
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.words import _, count_of, find_name, listed
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import NODE_KINDS, Node, Reading, Timing

if TYPE_CHECKING:
    from workbench.project.document import Document

_TIMINGS: dict[Timing, str] = {"once": _("once"), "each": _("each period"), "end": _("at the end")}


def described_network(network: Network) -> Result:
    """A column is there only if it tells something."""
    nodes = network.nodes
    columns: dict[str, list[str | None]] = {"name": list(network.names)}
    if any(node.title for node in nodes):
        columns["title"] = [node.title or None for node in nodes]
    if network.is_diagram:
        columns["kind"] = [NODE_KINDS[node.kind] for node in nodes]
    if network.periods > 1:
        columns["timing"] = [_TIMINGS[node.timing] for node in nodes]
    columns["states"] = [", ".join(node.states) for node in nodes]
    columns["parents"] = [", ".join(network.by_id[id].name for id in node.parents) for node in nodes]
    if any(node.later for node in nodes):
        columns["earlier"] = [", ".join(network.by_id[id].name for id in _earlier(node)) for node in nodes]
    headings = {"name": _("Name"), "title": _("Title"), "kind": _("Kind"), "timing": _("Stands")}
    headings |= {"states": _("States"), "parents": _("Parents"), "earlier": _("From the period before")}
    notes = [Text(f"note {node.name}", node.label, node.note, "working") for node in nodes if node.note]
    notes += [Text(id, _("Remark"), text, "working") for id, text in network.remarks.items()]
    cases = [Text("cases", _("Saved cases"), listed((c.name for c in network.cases), 100))] if network.cases else []
    blocks: tuple[Block, ...] = (
        *_counts(network),
        Listing("nodes", _("Nodes"), Table(columns), headings),
        *cases,
        *notes,
    )
    return Result(_summary(network), blocks, network.notes)


def exported_network(network: Network, target: str) -> Result:
    from workbench.formats.networks.writing import write_network

    warnings = write_network(network, target)
    verdict = _("Wrote a network of {nodes} and {arrows} to {name}.").format(name=target, **_sizes(network))
    return Result(verdict, _counts(network), (*warnings, *network.notes))


def match(
    source: str, reading: dict[str, Any], data: str, guess: bool, column: list[str], means: list[str], empty: list[str]
) -> Result:
    from workbench.models.bayes.learning.suggesting import suggested_readings

    (document, id), table = _saved_network(source), read_source(data, "Table", reading)
    for flag, texts in (("column", column), ("means", means), ("empty", empty)):
        for text in texts:
            name, _equals, value = (part.strip() for part in text.partition("="))
            state, _colon, label = (part.strip() for part in value.partition(":"))
            if not (label if flag == "means" else value):
                form = {"column": "NODE=COLUMN", "means": "NODE=STATE:LABEL", "empty": "NODE=STATE"}[flag]
                raise Refusal(_("Write “{text}” as {form}.").format(text=text, form=form), setting=flag)
            old = document.content(id, Network).node(name).reading or Reading()
            if flag == "column":
                new = replace(old, column=table.names[find_name(value, table.names, _("column"), flag)])
            else:
                new = (
                    replace(old, otherwise=value)
                    if flag == "empty"
                    else replace(old, meanings=old.meanings | {label: state})
                )
            document.set_readings(id, {name: new})
    if guess:
        network = document.content(id, Network)
        guesses = suggested_readings([node for node in network.nodes if not node.is_value], table)
        document.set_readings(id, {network.by_id[node].name: own for node, own in guesses.items()})
    result = _matches(document.content(id, Network), table)
    if document.modified:
        document.save()
    return result


def update(source: str, reading: dict[str, Any], data: str, **settings: Any) -> Result:
    from workbench.models.bayes.model import NetworkModel

    document, id = _saved_network(source)
    table = document.add(Path(data).stem, read_source(data, "Table", reading))
    analysis = document.analyse("learn-tables", id, data=table.id, **settings)
    result = document.run(analysis.id)
    assert isinstance(result.model, NetworkModel)
    document.update_network(analysis.id, result.model.network)
    document.save()
    return result


def _saved_network(source: str) -> "tuple[Document, str]":
    if not (opened := project_in(source)) or opened[0].path is None:
        raise Refusal(_("This changes a network in a project file. Give it as project.dwb#name."))
    return opened[0], item_holding(*opened, "Network").id


def _matches(network: Network, table: Table) -> Result:
    from workbench.models.bayes.learning.matching import match_columns, read_cases

    nodes = [node for node in network.nodes if not node.is_value]
    columns, unmatched = match_columns(nodes, table)
    cases, strays = read_cases(nodes, columns, len(table))
    rows = {
        "node": [node.name for node in nodes],
        "column": [columns[at].name if at in columns else None for at in range(len(nodes))],
        "known": [int((cases.of(at) >= 0).sum()) for at in range(len(nodes))],
    }
    headings = {"node": _("Node"), "column": _("Column"), "known": _("Rows understood")}
    verdict = _("Columns for {count} of {nodes}.").format(count=len(columns), nodes=count_of("node", len(nodes)))
    return Result(verdict, (Listing("matches", _("Matches"), Table(rows), headings),), (*unmatched, *strays))


def _summary(network: Network) -> str:
    template = _("An influence diagram of {nodes} and {arrows}.")
    summary = (template if network.is_diagram else _("A network of {nodes} and {arrows}.")).format(**_sizes(network))
    if (repeated := next((node for node in network.nodes if node.timing == "each"), None)) and network.periods > 1:
        template = _("It runs over {count} periods: name a node in one as {node}@0 to {node}@{last}.")
        summary += " " + template.format(count=network.periods, node=repeated.name, last=network.periods - 1)
    return summary


def _earlier(node: Node) -> tuple[str, ...]:
    return node.later.earlier if node.later else ()


def _arcs(network: Network) -> int:
    return sum(len(node.parents) + len(_earlier(node)) for node in network.nodes)


def _sizes(network: Network) -> dict[str, str]:
    return {"nodes": count_of("node", len(network.nodes)), "arrows": count_of("arrow", _arcs(network))}


def _counts(network: Network) -> tuple[Value, ...]:
    return (
        Value("nodes", _("Nodes"), len(network.nodes), prominence="data"),
        Value("arcs", _("Arrows"), _arcs(network), prominence="data"),
        Value("periods", _("Periods"), network.periods, prominence="data"),
    )
