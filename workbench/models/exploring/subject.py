"""The settings that every tool for a model shares, and how its figures are named and written."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

import numpy as np

from workbench.core.blocks import Style
from workbench.core.chart import Axis
from workbench.core.errors import Refusal
from workbench.core.model import MILLISECONDS_A_YEAR, Input, Model, Output
from workbench.core.settings import Setting
from workbench.core.words import _, listed
from workbench.models.calculation.direction import built_direction, named_direction
from workbench.models.calculation.sheet import Calculation
from workbench.models.decision.trees.branches import DecisionTree

Values = Mapping[str, float | str]
AnyModel = Annotated[Model, Setting(_("Model"), _("A calculation, a decision tree, a network or a learned model."))]
OutputName = Annotated[
    str | None, Setting(_("Result"), _("The figure to watch."), figures="output", unset=_("The last one"))
]
Minimize = Annotated[
    bool | None,
    Setting(
        _("Less is better"),
        _("Yes for a cost, a loss or a risk. Unless set, it follows the model, or else the names of its figures."),
        unset=_("Automatic"),
    ),
]


def output_of(model: Model, name: str | None) -> Output:
    """The output of that name, or else the last."""
    if not (outputs := model.outputs):
        raise Refusal(_("This model works nothing out yet. Add a formula or a node to it."))
    return next((each for each in outputs if each.name == name), outputs[-1])


class Direction(NamedTuple):
    """`sign` is −1 if less is better. Where that had to be worked out or assumed, the `doubts` say so."""

    sign: int
    doubts: tuple[str, ...] = ()


def direction_of(model: Model, output: str | None, minimize: bool | None) -> Direction:
    """The setting goes first, then what the model says, and then what its names show."""
    if isinstance(model, DecisionTree):
        return Direction(-1 if minimize or model.outlook.losses else 1)
    name = output_of(model, output).name
    if minimize is None and isinstance(model, Calculation) and (better := model.figure(name).better):
        minimize = better == "less"
    if minimize is not None:
        return Direction(-1 if minimize else 1)
    sign = named_direction(name)
    # Costs are sometimes written as negative amounts, so a cost's name alone is not enough.
    if isinstance(model, Calculation) and (not sign or (sign < 0 and model.evaluate({}, [name])[0][0] < 0)):
        sign = built_direction(model, name) or sign
    if sign > 0:
        return Direction(1)
    if sign:
        message = _("A lower “{output}” is taken to be better. If it is not, say no to “Less is better”.")
    else:
        message = _("A higher “{output}” is taken to be better. If it is not, say yes to “Less is better”.")
    return Direction(sign or 1, (message.format(output=name),))


def style_of(figure: Input | Output) -> Style:
    return Style(figure.unit, figure.percent)


def axis_of(figure: Input | Output) -> Axis:
    return Axis(figure.name, figure.unit, style_of(figure).percent)


def written(figure: Input | Output, value: float | str) -> str:
    if isinstance(figure, Input) and figure.kind == "date" and abs(float(value)) < 10_000:
        return str(np.datetime64(round((float(value) - 1970) * MILLISECONDS_A_YEAR), "ms").astype("datetime64[D]"))
    return style_of(figure).write(value if isinstance(value, str) else float(value))


def case_words(model: Model, values: Values, most: int = 4) -> str:
    """As in “Price at 27 and Area at rough”."""
    inputs, template = {each.name: each for each in model.inputs}, _("{input} at {value}")
    return listed((template.format(input=name, value=written(inputs[name], values[name])) for name in values), most)
