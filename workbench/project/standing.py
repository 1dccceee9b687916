"""The advice of an item, and every figure that it rests on, as a decision record keeps them."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import EXACT, PERCENT, PLAIN, Style, Value
from workbench.core.errors import Refusal
from workbench.core.identity import fingerprint
from workbench.core.model import Model
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.words import _, count_of
from workbench.models.bayes.editing.families import Family
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import state_name
from workbench.models.calculation.sheet import Calculation
from workbench.models.decision.payoffs import Payoffs
from workbench.models.decision.record import Fact, Standing
from workbench.models.decision.trees.branches import DecisionTree
from workbench.models.registry import find_method
from workbench.project.editor import Editor
from workbench.project.items import Item
from workbench.project.jobs import Job, Outcome
from workbench.project.links import answer_link
from workbench.project.naming import arguments_of

# A table up to this size was probably typed, as a plan is, and each of its cells is a figure.
MOST_CELLS = 600
_NOT_FIGURES = ("choice", "winners", "criterion", "evidence_probability", "log_evidence_probability")


def standing_of(editor: Editor, job: Job, outcome: Outcome) -> Standing:
    facts = list(_results(job.item, outcome.result)) if outcome.result else []
    for item in job.inputs.items:
        place = (editor.project.owner_of(item.id) or item).name
        content = outcome.resolved if item is job.item and outcome.resolved else with_links(editor, item)
        # What cannot be worked out any more shows as gone.
        with suppress(Refusal):
            for key, title, value, details in (*figures_of(content), *settings_of(editor, item)):
                facts.append(Fact(f"{item.id} {key}", place, title, value, **details))
    advice = outcome.result.verdict if outcome.result else outcome.refusal
    choice = suggested_choice(outcome.result) if outcome.result else ""
    return Standing(job.item.name, advice, tuple(map(_lasting, facts)), outcome.result is None, choice)


def _lasting(fact: Fact) -> Fact:
    """A file cannot hold ∞ as a number, and what is not a number would never equal itself."""
    return replace(fact, value=fact.text) if isinstance(fact.value, float) and not math.isfinite(fact.value) else fact


def with_links(editor: Editor, item: Item) -> object:
    """Its content. A calculation or a tree is made ready to work out its links."""
    if not isinstance(content := item.judged, Calculation | DecisionTree):
        return content
    return content.resolved(partial(answer_link, Job.of(editor.project, item).fed(editor.content_of).inputs))


def suggested_choice(result: Result) -> str:
    """What the result recommends, if it says so in a value."""
    found = result.values.get("winners") or result.values.get("choice")
    return PLAIN.write(found) if found else ""


_Found = Iterator[tuple[str, str, float | str | None, dict[str, Any]]]


def _results(item: Item, result: Result) -> Iterator[Fact]:
    """A model's own hidden values only repeat its outputs, and the choice is kept beside the facts."""
    for block in (block for block in result.blocks if block.name not in _NOT_FIGURES):
        if isinstance(block, Value) and not (isinstance(item.content, Model) and block.prominence == "data"):
            value = float(block.value) if isinstance(block.value, int | float) else block.style.write(block.value)
            yield Fact(block.name, item.name, block.title, value, block.style)


def figures_of(content: object) -> _Found:
    if isinstance(content, Table):
        yield from _cells(content)
    elif isinstance(content, Network):
        yield from _network(content)
    elif isinstance(content, Payoffs):
        yield from _payoffs(content)
    elif isinstance(content, Model):
        for each in content.inputs:
            style = Style(percent=True, digits=None) if each.percent else Style(each.unit, digits=6)
            yield each.id or each.name, each.name, each.base, {"style": style}
            if each.low is not None and each.high is not None:
                span = _("{low} to {high}").format(low=style.write(each.low), high=style.write(each.high))
                yield f"{each.id or each.name} range", _("{name}: range").format(name=each.name), span, {}
        for output, value in zip(content.outputs, _at_base(content), strict=False):
            yield (
                f"{output.id or output.name} output",
                output.name,
                value,
                {"style": Style(output.unit, output.percent)},
            )


def _at_base(model: Model) -> list[float]:
    """Nothing for a model whose links are not answered yet."""
    with suppress(Refusal, KeyError):
        return [float(values[0]) for values in model.evaluate({}, [output.name for output in model.outputs])]
    return []


def _cells(table: Table) -> _Found:
    if len(table) * len(table.columns) > MOST_CELLS:
        digest = fingerprint([(column.values, column.labels) for column in table.columns])
        yield "rows", _("The table"), count_of("row", len(table)), {"digest": digest}
        return
    names = table.columns[0].cells() if table.columns and table.columns[0].has_labels else [None] * len(table)
    is_named = None not in names and len(set(names)) == len(names)
    for row in range(len(table)):
        name = names[row] if is_named else _("Row {number}").format(number=row + 1)
        for column in table.columns[is_named:]:
            if (cell := column.cell(row)) is not None:
                yield (
                    f"{name} {column.id}",
                    f"{name}: {column.name}",
                    cell if isinstance(cell, float) else str(cell),
                    {},
                )


def _network(network: Network) -> _Found:
    """Notes, saved cases and the matches of columns bear on no advice."""
    families = [Family.of(network.by_id, node) for node in network.nodes]
    families += [Family.of(network.by_id, node, True) for node in network.nodes if node.later]
    shape = [(n.id, n.kind, n.timing, n.state_ids, n.parents) for n in network.nodes], network.periods
    is_small = sum(family.table.size for family in families) <= MOST_CELLS
    digest = fingerprint(shape, *(family.table for family in families if not is_small))
    yield "nodes", _("The network"), count_of("node", len(network.nodes)), {"digest": digest}
    for family in families if is_small else ():
        if family.node.kind in ("chance", "utility"):
            yield from _entries(family)
        elif family.node.kind == "total":
            for part, weight in zip(family.parents, family.table.tolist(), strict=True):
                title = _("Weight of {part} in {total}").format(part=part.label, total=family.node.label)
                yield f"{family.key} {part.id}", title, weight, {}


def _entries(family: Family) -> _Found:
    """Of two states, the second says nothing more."""
    node = family.node
    axes = [*family.parents] if node.is_value else [*family.parents, node]
    for cell in np.ndindex(family.table.shape):
        if len(node.states) == 2 and cell[-1]:
            continue
        names = [state_name(axis, state) for axis, state in zip(axes, cell, strict=True)]
        title = node.label if node.is_value else names.pop()
        if names:
            title = _("{figure} when {given}").format(figure=title, given=", ".join(names))
        ids = sorted((axis.id, axis.state_ids[state]) for axis, state in zip(axes, cell, strict=True))
        yield f"{family.key} {ids}", title, float(family.table[cell]), {"style": PLAIN if node.is_value else PERCENT}


def _payoffs(payoffs: Payoffs) -> _Found:
    named = [(one.id, one.name, one.cell, EXACT) for one in payoffs.assumptions]
    for scenario, cell in zip(payoffs.scenarios, payoffs.probabilities, strict=True):
        named.append((scenario, _("Probability of {scenario}").format(scenario=scenario), cell, PERCENT))
    if len(payoffs.options) * len(payoffs.scenarios) > MOST_CELLS:
        size = count_of("cell", len(payoffs.options) * len(payoffs.scenarios))
        yield "payoffs", _("The payoffs"), size, {"digest": fingerprint(payoffs.cells)}
    else:
        for option, row in zip(payoffs.options, payoffs.cells, strict=True):
            pairs = zip(payoffs.scenarios, row, strict=True)
            named += [(f"{option}: {scenario}", f"{option}: {scenario}", cell, PLAIN) for scenario, cell in pairs]
    yield from ((key, title, cell, {"style": style}) for key, title, cell, style in named if isinstance(cell, float))


def settings_of(editor: Editor, item: Item, with_defaults: bool = False) -> _Found:
    """An input is among the items itself."""
    for name, value in arguments_of(item, editor.content_of).items() if item.method else ():
        parameter = find_method(item.method).parameters[name]
        if (
            parameter.form != "input"
            and (with_defaults or value != parameter.default)
            and value not in (None, "", [], {})
        ):
            yield (
                f"setting {name}",
                parameter.setting.title,
                parameter.setting.titles.get(text := _text(value), text),
                {"digest": fingerprint(item.settings[name])},
            )


def _text(value: object) -> str:
    if isinstance(value, Mapping):
        return "; ".join(f"{name} = {_text(own)}" for name, own in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return EXACT.write(value) if isinstance(value, int | float) else str(value)
