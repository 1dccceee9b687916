"""A layer's learning as the player shows it, and the result that the four rules share."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

import numpy as np

from workbench.core.blocks import Value
from workbench.core.numbers import format_number, format_percent
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.stepping import Frame, Timeline
from workbench.core.table import Table
from workbench.core.words import _, ngettext
from workbench.models.evaluation import Task, evaluate
from workbench.models.neural.family.diagram import layer_chart, weights_listing
from workbench.models.neural.family.layer import Layer, Recipe, fit_layer
from workbench.models.neural.family.outputs import around
from workbench.models.neural.family.passes import Learning, figure, figures, history_chart
from workbench.models.neural.family.rules import DELTA, HEBBIAN, PERCEPTRON, REINFORCEMENT
from workbench.models.neural.family.territory import Territory
from workbench.models.showing import answer_new_rows

COSTLY_FROM_CELLS = 50_000

Rate = Annotated[float, Setting(_("Learning rate"), _("How far each row moves the weights."), low=1e-4, high=1000)]
Starts = Annotated[
    Sequence[float],
    Setting(
        _("Starting weights"),
        _("One for each input, and then the bias."),
        low=-1e6,
        high=1e6,
        unset=_("Small and random"),
        advanced=True,
    ),
]


class ShownLayer(Layer):
    def __init__(self, task: Task, recipe: Recipe) -> None:
        super().__init__(task.training, recipe)
        encoding, table = self.untrained.encoding, task.training
        self.territory = Territory(encoding.encode(table), encoding, table.columns[-1], task.training_rows, recipe.seed)

    def frame(self, state: Learning) -> Frame:
        model, territory, outputs = self.untrained, self.territory, self.outputs
        terms, row = model.encoding.terms, None if state.finished else state.row
        now, before = (partial(self._sums, weights) for weights in (state.weights, state.before))
        borders = [*(() if state.finished else territory.borders(before, is_former=True)), *territory.borders(now)]
        turn = self._turn(state)
        values = None if row is None else self.inputs[turn]
        answers = None if row is None else self.wanted[turn] if self.recipe.rule == HEBBIAN else state.answers
        names = [outputs.target] if outputs.names == ["1"] else outputs.names
        note = _("Numbers are centred and scaled.") * model.is_scaled
        blocks = (
            territory.chart(now, row, borders),
            layer_chart(
                terms, names, state.weights, state.weights if row is None else state.before, values, answers, note
            ),
            history_chart(state.history, _("The error on the rows learned from"), outputs.error_axis),
            weights_listing(terms, outputs.names, state.weights),
        )
        return Frame(self._caption(state), blocks)

    def _turn(self, state: Learning) -> int:
        """The place in the order of the row that was presented last."""
        return (state.shown - 1) % len(self.order)

    def _sums(self, weights: np.ndarray, points: np.ndarray) -> np.ndarray:
        return np.asarray(self.untrained.fed(points) @ weights.T)

    def _caption(self, state: Learning) -> str:
        if state.step == 0:
            message = _("The weights start at {weights}, with the bias last. The learning rate is {rate}.")
            return message.format(weights=figures(state.weights[0]), rate=figure(self.rate))
        where = self.where(state, self.territory.rows)
        if state.row is None:
            error = state.history[-1]
            if self.outputs.classes:
                return _("{where}: {share} of the rows are answered wrongly.").format(
                    where=where, share=format_percent(error)
                )
            return _("{where}: the root mean squared error is {error}.").format(where=where, error=format_number(error))
        # Of several neurons, the one that learns most from this row.
        at = int(np.abs(state.weights - state.before).sum(axis=1).argmax())
        where += _(", neuron “{name}”").format(name=self.outputs.names[at]) * (len(state.weights) > 1)
        return f"{where}: {self._correction(state, self._turn(state), at)}"

    def _correction(self, state: Learning, turn: int, at: int) -> str:
        total, answer, target = float(state.before[at] @ self.inputs[turn]), state.answers[at], self.wanted[turn, at]
        rule, is_right = self.recipe.rule, (answer == 1) == (target > 0)
        if rule == PERCEPTRON and is_right:
            message = _("the sum {total} gives {answer}, which is right, so the weights stay at {weights}.")
        elif rule == PERCEPTRON:
            message = _("the sum {total} gives {answer}, which is wrong, so the weights move by {change} to {weights}.")
        elif rule == DELTA:
            message = _("the sum {total} misses {target} by {error}, so the weights move by {change} to {weights}.")
        elif rule == HEBBIAN:
            message = _("inputs {inputs} × output {target} × rate {rate} are added, making the weights {weights}.")
        elif is_right:
            message = _("with a {chance} chance of firing it answers {answer}. “Right!” The weights become {weights}.")
        else:
            message = _("with a {chance} chance of firing it answers {answer}. “Wrong!” The weights become {weights}.")
        numbers = {"total": total, "answer": answer, "target": target, "error": target - total, "rate": self.rate}
        lists = {
            "inputs": self.inputs[turn],
            "weights": state.weights[at],
            "change": (state.weights - state.before)[at],
        }
        words = {name: figure(value) for name, value in numbers.items()}
        words |= {name: figures(values, 4) for name, values in lists.items()}
        return message.format(chance=format_percent(0.5 + 0.5 * np.tanh(total / 2), 2), **words)


def layer_result(task: Task, recipe: Recipe, new_rows: Table | None) -> Result:
    layer = ShownLayer(task, recipe)
    timeline = Timeline(layer)
    end, model = timeline.end, layer.model(timeline.end)
    is_costly = layer.inputs.size > COSTLY_FROM_CELLS
    evaluation = evaluate(task, partial(fit_layer, recipe=recipe), model, recipe.seed, is_costly)
    answers, doubts = answer_new_rows(model, new_rows, "prediction", task.target.name)
    passes = Value("passes", _("Passes"), layer.pass_of(end))
    blocks = around(layer.frame(end).blocks, (*evaluation.values, passes, *answers, *evaluation.answers))
    clipped = _("The starting weights were cut back to the bound.")
    warnings = [*evaluation.warnings, *model.encoding.notes(task.table), *doubts]
    warnings += [clipped] * any(abs(weight) > recipe.bound for weight in recipe.starts)
    verdict = f"{_outcome(layer, end)} {evaluation.verdict}".strip()
    return Result(verdict, (*blocks, *evaluation.inputs), tuple(warnings), len(task.training), model, timeline)


def _outcome(layer: Layer, end: Learning) -> str:
    passes = layer.pass_of(end)
    if layer.recipe.rule == REINFORCEMENT and np.abs(end.weights).max() > 0.99 * layer.recipe.bound:
        return _("The weights have reached their bound.")
    if layer.recipe.rule != PERCEPTRON:
        return ""
    if end.history[-1] == 0:
        message = ngettext(
            "The classes were separated in {count} pass.", "The classes were separated in {count} passes.", passes
        )
    elif end.settled:
        message = _("No straight line separates the classes: pass {count} ends on the weights that it began with.")
    else:
        message = ngettext(
            "The classes were not separated in {count} pass.",
            "The classes were not separated in {count} passes.",
            passes,
        )
    return message.format(count=passes)
