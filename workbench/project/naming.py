"""Settings are stored by id, so that renaming breaks nothing. Methods and people use names."""

from collections.abc import Callable, Mapping
from typing import Any, cast

import msgspec

from workbench.core.column_formulas import formula_text, parse_formula, require_columns
from workbench.core.errors import Refusal
from workbench.core.formula import Formula
from workbench.core.setting_forms import OF_MODELS, OF_NETWORKS, OF_TABLES
from workbench.core.settings import Parameter
from workbench.core.stepping import Edit
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.bayes.findings import finding_names, state_ids, weight_names
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Node
from workbench.models.registry import find_method
from workbench.project.items import Content, Item, Project

Contents = Callable[[str], Content]
_EMPTY: dict[str, type] = {"arcs": list, "figures": list, "values": dict, "scenarios": dict, "mentions": str}


def stored_type(parameter: Parameter) -> Any:
    by_id: dict[str, Any] = {
        "input": str,
        "column": str,
        "columns": list[str],
        "findings": dict[str, str],
        "edits": list[Edit],
    }
    by_id |= {"node": str, "nodes": list[str], "outcome": tuple[str, str], "arcs": list[tuple[str, str]]}
    values = dict[str, float | str]
    by_id |= {"figure": str, "figures": list[str], "values": values, "scenarios": dict[str, dict[str, float | str]]}
    return (by_id | {"formula": Formula, "mentions": Formula | str, "weights": dict[str, dict[str, float]]}).get(
        parameter.form, parameter.type
    ) | None


def subject_for(parameter: Parameter, item: Item, contents: Contents) -> Any:
    """The input whose columns, nodes or labels the setting names, if it names any and one is chosen."""
    if parameter.form not in (*OF_TABLES, *OF_NETWORKS, *OF_MODELS):
        return None
    id = item.settings.get(parameter.setting.of) if parameter.setting.of else item.source or item.id
    return contents(id) if id else None


def to_stored(parameter: Parameter, value: Any, item: Item, project: Project, contents: Contents) -> Any:
    """`value`, checked and in its stored form. An input is given as the name of an item."""
    if value is None and (parameter.optional or parameter.required):
        return None
    if parameter.form == "input":
        if not isinstance(value, str):
            message = _("In a project, “{title}” is the name of an item. Add it to the project first.")
            raise Refusal(message.format(title=parameter.setting.title), setting=parameter.name)
        if not project[value].gives(parameter.type):
            message = _("“{title}” must be a {wanted}, and “{name}” is not one.")
            details = {"title": parameter.setting.title, "wanted": parameter.type.__name__, "name": project[value].name}
            raise Refusal(message.format(**details), setting=parameter.name)
        return project[value].id
    if parameter.form in _EMPTY and value is parameter.default:
        return _EMPTY[parameter.form]()  # Without a look at the input, which may not be ready.
    subject = subject_for(parameter, item, contents)
    value = parameter.checked(value, subject)
    if parameter.form in OF_MODELS:
        ids = {name: each.id or name for name, each in parameter.figures_in(subject).items()}
        if parameter.form == "mentions":
            return value and msgspec.to_builtins(Formula.mentioning(value, {id: name for name, id in ids.items()}))
        return _with_keys(parameter, value, ids.__getitem__)
    network = parameter.network_in(subject) if parameter.form in OF_NETWORKS else subject
    match parameter.form:
        case "column":
            return subject[value].id
        case "columns":
            return [subject[name].id for name in value]
        case "arcs":
            return [[subject[name].id for name in arc] for arc in value]
        case "node":
            return network.node(value).id
        case "nodes":
            return [network.node(name).id for name in value]
        case "outcome":
            node = network.node(value[0])
            return [node.id, node.state_ids[node.find_state(value[1])]]
        case "findings":
            return dict(state_ids(subject, node, state, parameter.name) for node, state in value.items())
        case "weights":
            return {
                network.node(node).id: {state_ids(subject, node, state)[1]: weight for state, weight in given.items()}
                for node, given in value.items()
            }
        case "edits":
            return [msgspec.to_builtins(edit) for edit in value]
        case "formula":
            return msgspec.to_builtins(parse_formula(subject, value))
        case "choices" | "numbers":
            return list(value)
    return value


def to_argument(parameter: Parameter, item: Item, contents: Contents) -> Any:
    """What the method is called with."""
    if (stored := item.settings.get(parameter.name, parameter.default)) is None:
        return None
    subject = subject_for(parameter, item, contents)
    if parameter.form in OF_MODELS:
        names = {each.id or name: name for name, each in parameter.figures_in(subject).items()}
        if parameter.form == "mentions":
            return stored if isinstance(stored, str) else msgspec.convert(stored, Formula).write(names)[1:]
        try:
            return _with_keys(parameter, stored, names.__getitem__)
        except KeyError:
            message = _("Something chosen for “{title}” is no longer there. Choose again.")
            raise Refusal(message.format(title=parameter.setting.title), setting=parameter.name) from None
    match parameter.form:
        case "input":
            return contents(stored)
        case "column":
            return _column_name(subject, stored, parameter)
        case "columns":
            return [_column_name(subject, id, parameter) for id in stored]
        case "arcs":
            return [tuple(_column_name(subject, id, parameter) for id in arc) for arc in stored]
        case "node":
            return _node(subject, stored, parameter).name
        case "nodes":
            return [_node(subject, id, parameter).name for id in stored]
        case "outcome":
            if stored[1] not in (node := _node(subject, stored[0], parameter)).state_ids:
                message = _("The state chosen for “{title}” is no longer one of “{node}”. Choose again.")
                raise Refusal(message.format(title=parameter.setting.title, node=node.label), setting=parameter.name)
            return node.name, node.states[node.state_ids.index(stored[1])]
        case "findings":
            return finding_names(subject, stored)
        case "weights":
            return weight_names(subject, stored)
        case "formula":
            return formula_text(subject, msgspec.convert(stored, Formula))
    return stored


def arguments_of(item: Item, contents: Contents) -> dict[str, Any]:
    """All that the method is called with. Settings that are kept for another choice than the present are left out."""
    found, arguments = find_method(item.method), {}
    for name, stored in item.settings.items():
        if (parameter := found.parameters[name]).applies(found.defaults | item.settings):
            if parameter.form == "formula" and stored is not None:
                require_columns(subject_for(parameter, item, contents), msgspec.convert(stored, Formula))
            arguments[name] = to_argument(parameter, item, contents)
    return arguments


def values_left(parameter: Parameter, stored: Any, subject: Any) -> Any:
    """Values or scenarios by name, without those for inputs that are gone."""
    names = {each.id or name: name for name, each in parameter.figures_in(subject).items()}

    def left(values: Mapping[str, Any]) -> dict[str, Any]:
        return {names[id]: value for id, value in values.items() if id in names}

    return left(stored) if parameter.form == "values" else {name: left(own) for name, own in stored.items()}


def _with_keys(parameter: Parameter, value: Any, key: Callable[[str], str]) -> Any:
    match parameter.form:
        case "figure":
            return key(value)
        case "figures":
            return [key(name) for name in value]
        case "values":
            return {key(name): value[name] for name in value}
    return {scenario: {key(name): own[name] for name in own} for scenario, own in value.items()}


def _node(network: Network, id: str, parameter: Parameter) -> Node:
    if (node := parameter.network_in(network).by_id.get(id)) is None:
        message = _("A node chosen for “{title}” is no longer in the network. Choose again.")
        raise Refusal(message.format(title=parameter.setting.title), setting=parameter.name)
    return cast(Node, node)


def _column_name(table: Table, id: str, parameter: Parameter) -> str:
    if id in table.by_id:
        return table.by_id[id].name
    message = _("A column chosen for “{title}” is no longer in the table. Choose again.")
    raise Refusal(message.format(title=parameter.setting.title), setting=parameter.name)
