"""The genetic algorithm as a tool for any model: which choices give the best result."""

from collections.abc import Iterator, Sequence
from types import MappingProxyType
from typing import Annotated

import numpy as np

from workbench.core.blocks import Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.stepping import Timeline
from workbench.core.words import _, listed
from workbench.models.calculation.sheet import Calculation
from workbench.models.calculation.typing import starting_calculation
from workbench.models.decision.trees.branches import DecisionTree
from workbench.models.evolution.genetic import settings as of
from workbench.models.evolution.genetic.averaging import Averaging, uncertain_behind
from workbench.models.evolution.genetic.constraints import comparison_figures, read_constraints
from workbench.models.evolution.genetic.engine import Engine, Generation, Recipe
from workbench.models.evolution.genetic.landscape import Landscape
from workbench.models.evolution.genetic.polishing import combinations, polished
from workbench.models.evolution.genetic.problem import Problem, choices_of
from workbench.models.evolution.genetic.report import Report
from workbench.models.evolution.genetic.steps import Evolution
from workbench.models.exploring.probing import has_range, range_warnings
from workbench.models.exploring.subject import AnyModel, Minimize, OutputName, Values, direction_of, output_of
from workbench.models.risk.drawing import distribution_of

MOST_CELLS = 2_000_000
Constraints = Annotated[
    str,
    Setting(
        _("Constraints"),
        _("Comparisons that must hold, as in: Cost <= Budget; Staff >= 3"),
        figures="any",
        unset=_("None"),
    ),
]
Change = Annotated[
    Sequence[str],
    Setting(
        _("May change"),
        _("The inputs that are yours to set."),
        figures="input",
        unset=_("Those with the role of choice"),
    ),
]
Hold = Annotated[
    Values,
    Setting(_("Hold at"), _("Values for inputs that do not change."), figures="input", advanced=True),
]
Average = Annotated[
    bool,
    Setting(
        _("Average over uncertainty"),
        _("Seek the best average over a calculation’s uncertain inputs. If off, they are held at their likely values."),
    ),
]
Comparisons = Annotated[
    bool,
    Setting(
        _("Comparisons must hold"),
        _("A comparison in the calculation is a constraint, unless another formula uses it."),
        advanced=True,
    ),
]
Polish = Annotated[
    bool,
    Setting(_("Polish the best"), _("Finish with a local search, or try every case if there are few."), advanced=True),
]


@method(
    "genetic",
    _("Genetic algorithm"),
    _("Which choices give the best result?"),
    purpose="analysis",
    advises=True,
    starter=starting_calculation,
)
def genetic(
    model: AnyModel,
    *,
    output: OutputName = None,
    minimize: Minimize = None,
    constraints: Constraints = "",
    change: Change = (),
    average: Average = True,
    hold: Hold = MappingProxyType({}),
    comparisons: Comparisons = True,
    population: of.Population = Recipe.population,
    coding: of.Coding = Recipe.coding,
    bits: of.Bits = Recipe.bits,
    selection: of.Selection = Recipe.selection,
    rivals: of.Rivals = Recipe.rivals,
    crossover: of.Crossover = Recipe.crossover,
    cuts: of.Cuts = Recipe.cuts,
    crossover_rate: of.CrossoverRate = Recipe.crossover_rate,
    mutation_rate: of.MutationRate = None,
    elite: of.Elite = None,
    generations: of.Generations = Recipe.generations,
    stagnation: of.Stagnation = Recipe.stagnation,
    seconds: of.Seconds = None,
    polish: Polish = True,
    seed: Seed = 0,
) -> Result:
    """Breeds better and better sets of choices for any model, within their ranges and your constraints.

    With uncertain inputs in a calculation it seeks the best average, and a constraint must hold in 95% of the draws.

    When: several choices work together, or the result has jumps, steps or many peaks. If all is linear, the best plan
    is found exactly by linear programming.

    Reading: the answer is the best that was found, and is proven only if the verdict says that no combination does
    better. Another seed that gives the same answer is good evidence. Loosening a constraint that is at its limit may
    pay. Go back to the first step to watch selection, crossover and mutation.

    Source: D. E. Goldberg, Genetic Algorithms in Search, Optimization, and Machine Learning, 1989.
    """
    if elite is not None and elite >= population:
        raise Refusal(_("The elite must be smaller than the population."), setting="elite")
    tests = comparison_figures(model)
    aims = [each.name for each in model.outputs if each.name not in tests]
    aim = output_of(model, output or (aims[-1] if aims else None))
    limits = read_constraints(
        model, constraints, [n for n, is_free in tests.items() if comparisons and is_free and n != aim.name]
    )
    choices = choices_of(model, change, hold, aim)
    sign, doubts = direction_of(model, aim.name, minimize)
    fixed = {*hold, *(choice.name for choice in choices)}
    uncertain = uncertain_behind(model, [aim.name, *(name for each in limits for name in each.names)], fixed)
    averaging = None
    if average and uncertain and isinstance(model, Calculation):
        averaging = Averaging(model, aim.name, limits, fixed, seed)
    problem = Problem(model, aim, sign, choices, hold, limits, averaging)
    operators = coding, bits, selection, rivals, crossover, cuts, crossover_rate, mutation_rate, elite
    engine = Engine(
        problem.genes, problem.judge, Recipe(population, generations, stagnation, seconds, *operators, seed)
    )
    if population * engine.width > MOST_CELLS:
        raise Refusal(_("The population is too large for so many choices."), setting="population")
    timeline = Timeline(evolution := Evolution(engine))
    end = timeline.end.generation
    best = polished(problem, end) if polish else end.best
    if best.score == -np.inf:
        message = _("“{output}” has no finite answer for any choices that were tried. Does it divide by zero?")
        if averaging:
            message += " " + _("An average needs an answer in every draw of the uncertain inputs.")
        raise Refusal(message.format(output=aim.name))
    evolution.scene = Landscape(problem, best.positions, (timeline.state(0).generation, end))
    report = Report(problem, best, tried := combinations(problem) if polish else 0, uncertain)
    blocks = (
        *evolution.frame(timeline.end).blocks,
        *report.tables(),
        *report.values(),
        Value("generations", _("Generations"), end.number, prominence="working"),
        Value("stopped_by", _("Stopped by"), engine.ending(end), prominence="working"),
    )
    warnings = (
        *doubts,
        *([] if tried else _ending_warnings(engine, end, best.beats(end.best, 1e-4) or not polish)),
        *report.doubts(),
        *_assumptions(problem),
    )
    return Result(report.verdict(), blocks, warnings, timeline=timeline)


def _ending_warnings(engine: Engine, end: Generation, may_gain: bool) -> Iterator[str]:
    if engine.ending(end) == "time":
        message = _(
            "Time ran out after {count} generations, so another run may differ. To repeat this, stop at {count}."
        )
        yield message.format(count=format_number(end.number))
    elif engine.ending(end) == "generations" and may_gain and end.improved_at > 0.9 * end.number:
        yield _("It was still improving at the last generation. More generations may find better.")


def _assumptions(problem: Problem) -> Iterator[str]:
    inputs, moved = problem.model.inputs, {choice.name for choice in problem.choices} | problem.given.keys()
    # A network's node has no value until it is given one.
    valued = (each for each in inputs if has_range(each) and (not each.categories or each.base in each.categories))
    if problem.averaging and isinstance(model := problem.model, Calculation):
        # Those that are not drawn have no bearing.
        moved |= {each.name for each in inputs if distribution_of(each)}
        yield from problem.averaging.warnings
        if model.periods > 1:
            yield _("Each uncertain input is drawn once and kept for every period.")
    if held := [each.name for each in valued if each.name not in moved]:
        yield _("Held at the likely value: {names}.").format(names=listed(held, 5))
    if not isinstance(problem.model, Calculation | DecisionTree) and not all(
        c.input.controlled for c in problem.choices
    ):
        yield _("The model expects this where the inputs are so. That setting them so will cause it is not proven.")
    yield from range_warnings(problem.model, [problem.given])
