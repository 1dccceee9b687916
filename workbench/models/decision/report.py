"""The tables and charts that back a decision."""

from collections.abc import Sequence

import numpy as np

from workbench.core.blocks import PERCENT, Block, Chart, Listing, Style
from workbench.core.chart import Axis, Label, Line, Mark, Points, Rule
from workbench.core.numbers import format_percent
from workbench.core.table import Column, Table
from workbench.core.words import _, listed, unique_names
from workbench.models.decision.advice import Advice
from workbench.models.decision.problem import Problem
from workbench.models.decision.rules import CRITERIA, Criterion, applicable
from workbench.models.decision.switches import Sweep, optimism_sweep

MOST_LINES = 8


def comparison(advice: Advice) -> Listing:
    problem, criteria = advice.problem, applicable(advice.problem)
    winners = [criterion.winners(problem) for criterion in criteria]
    scores = np.array([criterion.scores(problem) for criterion in criteria])
    table = _grid(_("Criterion"), [criterion.title for criterion in criteria], problem.options, scores)
    marked = tuple((row, 1 + option) for row, options in enumerate(winners) for option in options)
    note = _("Each criterion’s winner is marked; several marks in a row are a tie.")
    styles = dict.fromkeys(table.names, Style(advice.unit))
    return Listing("comparison", _("All criteria side by side"), table, styles=styles, marked=marked, note=note)


def data_tables(problem: Problem) -> list[Block]:
    criteria, count = applicable(problem), len(problem.options)
    scores = Table(
        [
            Column("criterion", "category", np.arange(len(criteria), dtype=np.int32).repeat(count), _ids(criteria)),
            Column(
                "alternative", "category", np.tile(np.arange(count, dtype=np.int32), len(criteria)), problem.options
            ),
            Column.of("score", np.concatenate([criterion.scores(problem) for criterion in criteria])),
        ]
    )
    winning = [at * count + option for at, criterion in enumerate(criteria) for option in criterion.winners(problem)]
    dominated = {
        "alternative": [problem.options[option] for option in problem.dominated],
        "by": [problem.options[option] for option in problem.dominated.values()],
    }
    return [
        Listing("choices", _("Winners"), scores.take(np.array(winning)), prominence="data"),
        Listing("scores", _("Scores"), scores, prominence="data"),
        Listing("dominated", _("Dominated options"), Table(dominated), prominence="data"),
    ]


def working(advice: Advice) -> list[Block]:
    problem = advice.problem
    regrets = _grid(_("Option"), problem.options, problem.scenarios, problem.regrets)
    note = _("Regret is how far an option falls short of the best one for that scenario.")
    styles = dict.fromkeys(regrets.names, Style(advice.unit))
    return [
        Listing("regrets", _("Regret table"), regrets, styles=styles, note=note, prominence="working"),
        *(_arithmetic(problem, criterion, advice.unit) for criterion in applicable(problem)),
        _switch_points(problem),
    ]


def charts(advice: Advice) -> list[Block]:
    problem = advice.problem
    axes = _weight_axis(_("Optimism")), Axis(_("Hurwicz score"), advice.unit)
    marks = sweep_marks(problem, optimism_sweep(problem), "optimism")
    note = _("Where the leading line changes, so does the choice.")
    hint = _("Drag the upright line to change the optimism.")
    found: list[Block] = [Chart("hurwicz", _("Hurwicz: the choice at each optimism"), *axes, marks, note, hint=hint)]
    if (scenario := advice.closest_scenario) is not None:
        axes = (
            _weight_axis(_("Probability of “{scenario}”").format(scenario=problem.scenarios[scenario])),
            Axis(_capitalised(CRITERIA["expected-value"].measured(problem)), advice.unit),
        )
        note = _("The upright line is today’s probability. The other scenarios keep their proportions.")
        marks = sweep_marks(problem, advice.sweeps[scenario])
        chart = Chart("probability", _("Expected value: the choice at each probability"), *axes, marks, note)
        found.insert(0 if advice.governing.needs_probabilities else 1, chart)
    return found


def _ids(criteria: list[Criterion]) -> tuple[str, ...]:
    return tuple(criterion.id for criterion in criteria)


def _capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def _grid(corner: str, rows: Sequence[str], columns: Sequence[str], values: np.ndarray) -> Table:
    # The user's names come first, so that it is our corner which gets numbered if they clash.
    *names, corner = unique_names([*columns, corner])
    return Table({corner: rows} | dict(zip(names, values.T, strict=True)))


def _arithmetic(problem: Problem, criterion: Criterion, unit: str) -> Listing:
    sums = [criterion.working(problem, option) for option in range(len(problem.options))]
    return Listing(
        f"working-{criterion.id}",
        criterion.title,
        Table({"alternative": problem.options, "score": criterion.scores(problem), "working": sums}),
        {"alternative": _("Option"), "score": _("Score"), "working": _("Working")},
        {"score": Style(unit)},
        tuple((option, 1) for option in criterion.winners(problem)),
        criterion.idea,
        "working",
    )


def _switch_points(problem: Problem) -> Listing:
    sweep = optimism_sweep(problem)
    ends = np.stack([sweep.at_zero, sweep.at_one], axis=1)
    level = [np.abs(ends - ends[stretch.option]).max(axis=1) <= problem.noise for stretch in sweep.stretches]
    table = Table(
        {
            "alternative": [listed(problem.options[option] for option in np.flatnonzero(tied)) for tied in level],
            "from": [stretch.start for stretch in sweep.stretches],
            "to": [stretch.end for stretch in sweep.stretches],
        }
    )
    headings = {"alternative": _("Winner"), "from": _("From optimism"), "to": _("To")}
    styles = {"from": PERCENT, "to": PERCENT}
    return Listing("switch_points", _("Hurwicz switch points"), table, headings, styles, prominence="working")


def _weight_axis(title: str) -> Axis:
    return Axis(title, percent=True, limits=(0, 1))


def sweep_marks(problem: Problem, sweep: Sweep, setting: str = "") -> tuple[Mark, ...]:
    """With many options, only those that lead somewhere are drawn."""
    leaders = [stretch.option for stretch in sweep.stretches]
    drawn = range(len(problem.options)) if len(problem.options) <= MOST_LINES else leaders
    ends = problem.sign * np.stack([sweep.at_zero, sweep.at_one], axis=1)
    marks: list[Mark] = [
        Line(np.array([0.0, 1.0]), ends[option], colour, problem.options[option], dashed=option not in leaders)
        for colour, option in enumerate(drawn)
    ]
    for stretch in sweep.stretches[:-1]:
        height = float(np.interp(stretch.end, (0, 1), ends[stretch.option]))
        marks.append(Points(np.array([stretch.end]), np.array([height]), "ink"))
        marks.append(Label(stretch.end, height, format_percent(stretch.end)))
    return (*marks, Rule(sweep.now, setting))
