"""The `criteria` method."""

from typing import Annotated

from workbench.core.blocks import Block, Style, Text, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.words import _, listed
from workbench.models.decision import report
from workbench.models.decision.advice import Advice
from workbench.models.decision.payoffs import Payoffs
from workbench.models.decision.problem import Problem
from workbench.models.decision.rules import CRITERIA, Criterion, CriterionId
from workbench.models.decision.settings import Losses, Unit

_GOVERNING = Setting(
    _("Decide by"),
    _("The criterion that governs. Automatic is expected value if there are probabilities, else minimax regret."),
    unset=_("Automatic"),
    titles={criterion.id: criterion.title for criterion in CRITERIA.values()},
)
_OPTIMISM = Setting(_("Optimism"), _("Hurwicz’s weight on the best case, from 0 to 1."), low=0, high=1)


@method("criteria", _("Decision criteria"), _("Which option should I choose?"))
def criteria(
    payoffs: Annotated[Payoffs, Setting(_("Payoff table"), _("What each option yields in each scenario."))],
    *,
    criterion: Annotated[CriterionId | None, _GOVERNING] = None,
    optimism: Annotated[float, _OPTIMISM] = 0.5,
    losses: Losses = False,
    unit: Unit = "",
) -> Result:
    """Compares options over scenarios by seven criteria, and says what would change the choice.

    When: you choose once among a few options, and can say what each brings in each scenario.

    Reading: a choice on which the criteria agree is a firm one. Where they differ, your attitude to risk decides.

    Source: Luce and Raiffa, Games and Decisions (1957).
    """
    problem = Problem.of(payoffs, losses, optimism)
    advice = Advice(problem, _governing(problem, criterion), unit.strip())
    sentences = {
        "assumed": (_("Assumed"), _assumed(payoffs)),
        "changes": (_("What would change it"), advice.changes()),
        "dominance": (_("Ruled out"), advice.dominance()),
    }
    blocks = (
        *(Text(name, title, " ".join(said)) for name, (title, said) in sentences.items() if said),
        report.comparison(advice),
        *_values(advice),
        *report.charts(advice),
        *report.working(advice),
        *report.data_tables(problem),
    )
    return Result(advice.verdict(), blocks, problem.warnings)


def _assumed(payoffs: Payoffs) -> list[str]:
    """An option may be named after one, as “Plan for high” is, and then means nothing without its figure."""
    options = " ".join(payoffs.options).casefold().split()
    said = [
        _("{name} is {value}").format(name=one.name, value=format_number(one.cell, digits=6))
        for one in payoffs.assumptions
        if one.name.casefold() in options and isinstance(one.cell, float)
    ]
    return [listed(said) + "."] * bool(said)


def _governing(problem: Problem, chosen: CriterionId | None) -> Criterion:
    governing = CRITERIA[chosen or ("minimax-regret" if problem.probabilities is None else "expected-value")]
    if governing.needs_probabilities and problem.probabilities is None:
        message = _("{criterion} needs a probability for every scenario. Add them, or decide by another criterion.")
        raise Refusal(message.format(criterion=governing.title), setting="criterion")
    return governing


def _values(advice: Advice) -> list[Block]:
    problem, governing = advice.problem, advice.governing
    score = float(governing.scores(problem)[advice.winners[0]])
    values: list[Block] = [
        Value("winners", _("Winners"), tuple(problem.options[at] for at in advice.winners), prominence="data"),
        Value("score", _("Score"), score, Style(advice.unit), "data"),
        Value("criterion", _("Decided by"), governing.id, prominence="data"),
        Value("criterion_title", _("Deciding criterion"), governing.title),
    ]
    if problem.probabilities is not None:
        evpi = float(CRITERIA["expected-opportunity-loss"].scores(problem).min())
        values.append(Value("evpi", _("Knowing the scenario first is worth (EVPI)"), evpi, Style(advice.unit)))
    return values
