"""Compares every suitable learner on the same folds, and hands on the best."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec.structs import replace

from workbench.core.blocks import Block, Style, Text, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.model import Learner, Model
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.words import _
from workbench.models.evaluation import Task, learning_task
from workbench.models.evaluation.giveaways import giveaway_warnings
from workbench.models.evaluation.task import event_class
from workbench.models.evaluation.testing import judge
from workbench.models.evaluation.trials import Plan
from workbench.models.prediction.comparing.charts import cost_blocks, ranking_charts
from workbench.models.prediction.comparing.contest import Contest, enter, folds_for, hold_contest
from workbench.models.prediction.comparing.costs import Costs, ThresholdModel
from workbench.models.prediction.comparing.entrants import Entrant, find_entrants
from workbench.models.prediction.comparing.standings import standings, verdict
from workbench.models.prediction.margins.machine import MarginModel
from workbench.models.prediction.statistics.settings import Event, Inputs, Rows, Target
from workbench.models.showing import NewRows, answer_new_rows

# They are imported now, since the form lists them and a saved result can hold the model of any.
ENTRANTS = find_entrants()
if TYPE_CHECKING:
    MethodId = str
else:
    MethodId = Literal[tuple(ENTRANTS)]
_METHODS = Setting(
    _("Methods"),
    _("The methods to compare, each with its usual settings. Slow searches for formulas enter only if chosen."),
    unset=_("All that suit"),
    titles={id: entrant.title for id, entrant in ENTRANTS.items()},
)
_MISS = Setting(
    _("Cost of a miss"),
    _("The loss when the class watched for comes unannounced."),
    low=1e-9,
    high=1e15,
    unset=_("None"),
)
_ALARM = Setting(
    _("Cost of a false alarm"), _("The loss from acting when it does not come."), low=1e-9, high=1e15, unset=_("None")
)


@method("compare-models", _("Compare models"), _("Which model predicts best?"), isolated=True, purpose="analysis")
def compare_models(
    table: Rows,
    *,
    target: Target,
    columns: Inputs = None,
    event: Event = None,
    miss_cost: Annotated[float | None, _MISS] = None,
    alarm_cost: Annotated[float | None, _ALARM] = None,
    unit: Annotated[str, Setting(_("Unit"), _("Written with the costs, such as € or hours."))] = "",
    methods: Annotated[Sequence[MethodId] | None, _METHODS] = None,
    new_rows: NewRows = None,
    seed: Seed = 0,
) -> Result:
    """Tests every suitable method on the same unseen rows, and says whether the best is really ahead.

    Given the cost of each kind of error, it finds the probability above which to act, and offers a payoff table.

    When: you need the best predictions and do not mind which method gives them, or a miss and a false alarm cost
    different amounts.

    Reading: the first model is the one handed on. If another could be as good, take the one that is easier to explain.
    A ROC curve is better the nearer it comes to the top left corner.

    Source: Provost and Fawcett, “Robust Classification for Imprecise Environments”, 2001.
    """
    task, unit = learning_task(table, target, columns), unit.strip()
    if not task.classes and (event or miss_cost or alarm_cost):
        message = _("“{name}” holds numbers, and a class to watch for or costs of errors need classes.")
        raise Refusal(message.format(name=target), setting="target")
    watched = event_class(task.training.columns[-1], event) if task.classes else 0
    costs, plan = _costs(watched, miss_cost, alarm_cost), folds_for(task, seed)
    chosen = [each for each in ENTRANTS.values() if (each.id in methods if methods else not each.is_slow)]
    suited, excuses = enter(task, chosen, seed)
    if not suited:
        raise Refusal(" ".join(excuses), setting="methods")
    if plan.trials:
        contest, failures = hold_contest(task, plan, suited, costs, seed)
        result = _result(contest, task, watched, unit, seed)
    else:
        result, failures = _untested(task, plan, *suited[0], seed), []
    model = result.model
    assert model
    answers, doubts = answer_new_rows(model, new_rows, "prediction", _("Predicted {target}").format(target=target))
    notes = [
        note for each, _learner in suited for note in getattr(each.module, "learner_notes", lambda _task: ())(task)
    ]
    warnings = [*giveaway_warnings(task, seed), *result.warnings, *(excuses if methods else ()), *failures, *notes]
    # A machine would compare every row with every support vector, for answers that nobody reads.
    gaps = model.encoding.notes(task.training) if isinstance(model, MarginModel) else model.predict(task.training).notes
    warnings += [*gaps, *doubts]
    left_out = [Text("left_out", _("Methods that do not suit"), " ".join(excuses), "working")] * bool(excuses)
    return replace(result, blocks=(*answers, *result.blocks, *left_out), warnings=tuple(dict.fromkeys(warnings)))


def _costs(event: int, miss: float | None, alarm: float | None) -> Costs | None:
    if miss and alarm:
        return Costs(event, miss, alarm)
    if miss or alarm:
        message = _("Give both the cost of a miss and the cost of a false alarm, or neither.")
        raise Refusal(message, setting="alarm_cost" if miss else "miss_cost")
    return None


def _result(contest: Contest, task: Task, event: int, unit: str, seed: int) -> Result:
    best, costs = contest.runs[0], contest.costs
    model: Model = best.learner(task.training) if contest.is_cross_validated else best.models[0]
    evaluation = judge(task, contest.plan, best.models, model, seed)
    blocks: list[Block] = [
        Value("best", _("Best method"), best.entrant.id, prominence="data"),
        *_cost_values(contest, unit),
        *(replace(block, prominence="working") for block in evaluation.values),
        standings(contest, event, unit),
    ]
    if task.classes:
        blocks += ranking_charts(contest, event, f"{task.target.name} = {task.classes[event]}")
    if costs:
        blocks += cost_blocks(contest, costs, task, unit)
        model = ThresholdModel(model, task.target.name, task.classes, event, best.threshold)
    blocks += [replace(block, prominence="working") if costs else block for block in evaluation.answers]
    said = verdict(contest, task, event, unit)
    return Result(said, (*blocks, *evaluation.inputs), evaluation.warnings, len(task.training), model)


def _cost_values(contest: Contest, unit: str) -> Iterator[Value]:
    if contest.costs:
        best, style = contest.runs[0], Style(unit, digits=3)
        yield Value("threshold", _("Act above"), max(best.threshold, 0), prominence="data")
        yield Value("cost", _("Cost a case"), float(contest.losses(best).mean()), style, "data")
        yield Value("baseline_cost", _("With no model"), float(contest.losses(None).mean()), style, "data")


def _untested(task: Task, plan: Plan, entrant: Entrant, learner: Learner, seed: int) -> Result:
    model = learner(task.training)
    evaluation = judge(task, plan, [], model, seed)
    said = _("The models cannot be compared, so this is just {method}.").format(method=entrant.title)
    return Result(f"{said} {evaluation.verdict}", evaluation.blocks, evaluation.warnings, len(task.training), model)
