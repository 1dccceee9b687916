"""Every name that a project file can hold, as lines of text. Those of classes and modules are not among them.

A tagged type is known by its `<tag>`, and any other by the way to it.
"""

import math
from collections.abc import Iterator

import msgspec
import numpy as np
from msgspec import inspect

import workbench as wb
from workbench.core.arithmetic import NUMBERS
from workbench.core.column_functions import COLUMNS
from workbench.core.model import Model
from workbench.models.risk import distributions
from workbench.project import codec, file
from workbench.project.items import CONTENT_TYPES
from workbench.project.jobs import Outcome
from workbench.project.origin import Origin

REQUIRED = " is required"
_OWN_FORMS = {np.ndarray: "array", Model: "model", wb.Table: "table"}


def stored_names() -> set[str]:
    methods = wb.all_methods()
    models = [model for model in codec.model_types().values() if model.__module__.startswith("workbench.")]
    roots = CONTENT_TYPES | {"table": codec.StoredTable, "array": codec.StoredArray}
    roots |= {"project": file.Index, "outcome": Outcome, "origin": Origin, "edit": wb.Edit}
    places = [*roots.items(), *(("model", model) for model in models)]
    names = {line for place, type in places for line in _lines(place, inspect.type_info(type), ())}
    names |= {f"function {name}" for name in (*NUMBERS.functions, *COLUMNS.functions)}
    names |= {f"distribution {name}" for name in distributions.NAMES}
    for method in methods:
        names.add(f"{'step' if method.purpose == 'step' else 'method'} {method.id}")
        for each in method.settings:
            place = f"setting {method.id}.{each.name}"
            names.add(f"{place}: {each.form}")
            names |= {f"{place}: {choice!r}" for choice in each.choices if each.form in ("choice", "choices")}
            names |= {f"{place}: null"} if each.optional else set()
            names |= {place + REQUIRED} if each.required else set()
    return names


def setting_ranges() -> dict[str, list[float]]:
    return {
        f"{method.id}.{each.name}": [
            -math.inf if each.setting.low is None else each.setting.low,
            math.inf if each.setting.high is None else each.setting.high,
        ]
        for method in wb.all_methods()
        for each in method.settings
        if each.form in ("integer", "number")
    }


def _lines(place: str, type: inspect.Type, within: tuple[type, ...]) -> Iterator[str]:
    match type:
        case inspect.UnionType():
            for member in type.types:
                yield from _lines(place, member, within)
        case inspect.LiteralType():
            yield from (f"{place}: {value!r}" for value in type.values)
        case inspect.CollectionType():
            yield from _lines(f"{place}[]", type.item_type, within)
        case inspect.TupleType():
            for at, member in enumerate(type.item_types):
                yield from _lines(f"{place}[{at}]", member, within)
        case inspect.DictType():
            yield from _lines(f"{place}{{}}", type.value_type, within)
        case inspect.NamedTupleType():
            for at, field in enumerate(type.fields):
                yield from _lines(f"{place}[{at}, {field.name}]", field.type, within)
        case inspect.StructType() | inspect.DataclassType():
            yield from _fields(place, type, within)
        case inspect.CustomType():
            yield f"{place}: {_OWN_FORMS.get(type.cls, 'object')}"
        case _:
            yield f"{place}: {type.__class__.__name__.removesuffix('Type').lower()}"


def _fields(place: str, type: inspect.StructType | inspect.DataclassType, within: tuple[type, ...]) -> Iterator[str]:
    if tag := getattr(type, "tag", None):
        yield f"{place}: <{tag}>"
        place = f"<{tag}>"
    # A file that leaves defaults out means those of its own day.
    omits = isinstance(type, inspect.StructType) and type.cls.__struct_config__.omit_defaults
    for field in type.fields if type.cls not in within else ():
        own = f"{place}.{field.encode_name}"
        if field.required:
            yield own + REQUIRED
        elif omits:
            default = field.default_factory() if field.default is msgspec.NODEFAULT else field.default
            yield f"{own} = {msgspec.json.encode(default).decode()}"
        if field.name not in ("timeline", "ask"):
            yield from _lines(own, field.type, (*within, type.cls))
