"""Links to a figure of another item: Plan!Profit(Price = 30), Demand!prediction(Price = 30) and sum(Orders!Amount)."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from workbench.core.column_functions import COLUMNS
from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Link, Quoted
from workbench.core.formula_syntax import ADDRESS, LIKE, SUMMARIES, bracketable, call_arguments
from workbench.core.model import Input, Model
from workbench.core.progress import report_progress
from workbench.core.table import Table
from workbench.core.words import _, find_name, listed
from workbench.models.calculation.figure import DISTRIBUTION
from workbench.models.calculation.sheet import Calculation
from workbench.models.registry import find_method
from workbench.models.risk.drawing import distribution_of
from workbench.project.items import Item, Project

# What a learned model's one number is called, whatever its target is renamed to.
PREDICTION = "prediction"
Argument = float | Quoted | Formula
_FIGURE = re.compile(rf"(?:(?P<summary>\w+)\s*\(\s*)?{ADDRESS}\s*")
_SETTING = re.compile(r'(\[[^\]]*\]|[^=\[\]]+?)\s*=\s*(?:["“](?P<label>.*)["”]|(?P<formula>.+))', re.DOTALL)


def is_figure_link(text: str) -> bool:
    found = _FIGURE.match(text)
    return found is not None and (found["summary"] or "sum").lower() in (*SUMMARIES, LIKE)


def read_figure_link(project: Project, text: str) -> Link:
    """An argument that is a formula is left as typed, for the formula around it to read with its own names."""
    found = _FIGURE.match(text)
    assert found
    summary, named, figure = found.groups("")
    item = project.items[find_name(named.strip("[]"), [bracketable(i.name) for i in project.items], _("item"))]
    arguments: list[tuple[str, Argument]] = []
    for typed in filter(None, call_arguments(text, found.end())[0] if text[found.end() :].startswith("(") else ()):
        if not (setting := _SETTING.fullmatch(typed)):
            raise Refusal(_("{link} cannot be read. Set an input by name, as in (Price = 30).").format(link=text))
        value = Formula((setting["formula"],)) if setting["formula"] else Quoted(setting["label"].replace('""', '"'))
        arguments.append((setting[1].strip("[]"), value))
    # Around a model's one number, sum(…) or max(…) changes nothing, and would hide a slip.
    if (summary.lower() in SUMMARIES) != item.gives(Table):
        message = _("A column is linked by its total or the like, as in sum({link}). There are {summaries}.")
        if not item.gives(Table):
            message = _("“{name}” is not a table, so {link} is one number. Leave out {summary}(…).")
        raise Refusal(
            message.format(link=f"{named}!{figure}", name=item.name, summary=summary, summaries=listed(SUMMARIES))
        )
    return replace(figure_link(project, item, figure.strip("[]"), arguments), summary=summary.lower(), text=text)


def figure_link(project: Project, item: Item, figure: str, arguments: Sequence[tuple[str, Argument]]) -> Link:
    if not item.has_figures:
        message = _("“{name}” is no table, calculation, forecast or learned model. Ask a network with P(…) or EU(…).")
        raise Refusal(message.format(name=item.name))
    by_id = {_id_of(project, item, name): value for name, value in arguments}
    if len(by_id) < len(arguments):
        raise Refusal(_("A link to “{name}” sets one input twice.").format(name=item.name))
    if item.kind == "analysis":
        is_target = figure.casefold() == PREDICTION or _id_of(project, item, figure) == item.settings.get("target")
        return Link(
            item.id, figure=PREDICTION if is_target and item.gives(Model) else figure, arguments=tuple(by_id.items())
        )
    return Link(item.id, figure=_id_of(project, item, figure), arguments=tuple(by_id.items()))


def write_figure_link(project: Project, link: Link) -> str:
    if (item := project.get(link.item)) is None:
        return link.text
    names = names_in(project, item)
    if item.content is not None and not names.keys() >= {link.figure, *dict(link.arguments)}:
        return link.text
    text = f"{_short(item.name)}!{_short(names.get(link.figure, link.figure))}"
    settings = ", ".join(f"{_short(names.get(id, id))} = {_written(value)}" for id, value in link.arguments)
    return f"{link.summary}({text})" if link.summary else f"{text}({settings})" if settings else text


def answer_figure_link(project: Project, link: Link, answer: Callable[[Link], Any]) -> Any:
    if (item := project.get(link.item)) is None:
        raise Refusal(_("What {link} refers to has been deleted.").format(link=link.text))
    # Along a chain of calculations that each link twice to the next, the work doubles at every step.
    report_progress()
    try:
        if isinstance(content := item.content, Table):
            return _summary(content, link, item.settings)
        if not isinstance(content, Model):
            raise Refusal(item.notes)
        if isinstance(content, Calculation):
            return _output(content.resolved(answer), link, content.names)
        return _output(content, link, item.settings)
    except Refusal as refusal:
        raise Refusal(_("{link} has no answer. {cause}").format(link=link.text, cause=refusal)) from refusal


def _summary(table: Table, link: Link, names: Mapping[str, str]) -> float:
    """A step can put another column in the place of one of the `names`."""
    wanted = link.figure if link.figure in table.by_id else bracketable(names.get(link.figure, link.figure))
    column = table[_name_of(wanted, {column.id: column.name for column in table.columns}, _("column"))]
    if column.fault:
        raise Refusal(column.fault)
    if link.summary == "count":
        return float(np.count_nonzero(~column.missing))
    if column.kind != "number":
        raise Refusal(_("“{name}” does not hold numbers.").format(name=column.name))
    if np.isnan(value := float(COLUMNS.functions[link.summary](column.values))):
        raise Refusal(_("“{name}” has too few numbers.").format(name=column.name))
    return value


def _output(model: Model, link: Link, names: Mapping[str, str]) -> Any:
    inputs, outputs = {each.name: each for each in model.inputs}, model.outputs
    if isinstance(model, Calculation):
        output = _name_of(link.figure, names, _("figure"))
        model.require_sound([output])
    elif link.figure == PREDICTION and len(outputs) == 1:
        output = outputs[0].name
    else:
        output = _name_of(link.figure, {each.name: each.name for each in outputs}, _("output"))
    if link.summary in (LIKE, DISTRIBUTION) and output not in inputs:
        raise Refusal(_("like(…) takes an input, and “{name}” is worked out.").format(name=output))
    if link.summary == DISTRIBUTION:
        return distribution_of(inputs[output]) or inputs[output].base
    given = [(inputs[_name_of(names.get(id, id), {n: n for n in inputs}, _("input"))], v) for id, v in link.arguments]
    values = {each.name: _checked(each, value) for each, value in given}
    shape = np.broadcast_shapes(*map(np.shape, values.values()))
    flat = {name: np.broadcast_to(value, shape).ravel() if np.ndim(value) else value for name, value in values.items()}
    answers = model.evaluate(flat, [output])[0].reshape(shape)
    # A learned model would put a typical value in the place of an argument that has none.
    for value in values.values():
        answers = answers if isinstance(value, str) else np.where(np.isfinite(value), answers, np.nan)
    return answers if shape else float(answers)


def _checked(wanted: Input, value: Any) -> Any:
    if isinstance(value, Formula):
        value = Formula.parse(value.write({})).evaluate(lambda _part: np.nan)
    if not wanted.categories:
        if isinstance(value, Quoted):
            raise Refusal(_("“{name}” takes a number, and {text} is text.").format(name=wanted.name, text=value))
        return value
    if not isinstance(value, Quoted):
        message = _("“{name}” takes a category in double quotes, such as {example}.")
        raise Refusal(message.format(name=wanted.name, example=Quoted(wanted.categories[0])))
    return wanted.categories[find_name(value.text, wanted.categories, _("category of {name}").format(name=wanted.name))]


def names_in(project: Project, item: Item | None) -> dict[str, str]:
    """By id. A prepared table or a learned model is not at hand while one types, so its source's columns stand in,
    with those that its steps name.
    """
    if item is None:
        return {}
    if isinstance(item.content, Table):
        return {column.id: column.name for column in item.content.columns}
    if isinstance(item.content, Calculation):
        return item.content.names
    return names_in(project, project.get(item.source)) | {
        step.id: step.settings[parameter.name].strip()
        for step in item.steps or ()
        for parameter in find_method(step.method).settings
        if parameter.setting.names_column and step.settings.get(parameter.name)
    }


def _id_of(project: Project, item: Item, name: str) -> str:
    names = names_in(project, item)
    try:
        what = _("{what} of “{name}”").format(what=_("column") if item.gives(Table) else _("figure"), name=item.name)
        return list(names)[find_name(bracketable(name), [*map(bracketable, names.values())], what)]
    except Refusal:
        if item.content is not None:
            raise
        return name


def _name_of(id: str, names: Mapping[str, str], what: str) -> str:
    """What a step made or a model learned may be known only by its name."""
    if id in names:
        return names[id]
    for name in names.values():
        if bracketable(name).casefold() == id.casefold():
            return name
    message = _("There is no such {what} now. The choices are {names}.")
    raise Refusal(message.format(what=what, names=listed(names.values()) or _("none")))


def _short(name: str) -> str:
    return name if re.fullmatch(r"[^\W\d]\w*", name) else f"[{bracketable(name)}]"


def _written(value: Argument) -> str:
    if isinstance(value, Formula):
        return value.write({})[1:]
    return str(value) if isinstance(value, Quoted) else f"{value:.15g}"
