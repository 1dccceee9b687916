"""Monte Carlo risk analysis of any model."""

import dataclasses
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

import numpy as np
from msgspec.structs import replace

from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.model import Model, Output
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.settings import Seed, Setting
from workbench.core.words import _, unique_names
from workbench.models.calculation.sheet import Calculation
from workbench.models.calculation.typing import starting_calculation
from workbench.models.columns import quoted
from workbench.models.decision.trees.branches import DecisionTree
from workbench.models.exploring.cases import named_cases
from workbench.models.exploring.subject import (
    AnyModel,
    Minimize,
    OutputName,
    Values,
    direction_of,
    output_of,
)
from workbench.models.risk.advising import verdict_of
from workbench.models.risk.drawing import AFRESH, Uncertainties, periods_of
from workbench.models.risk.risk_blocks import risk_blocks
from workbench.models.risk.study import Study
from workbench.models.risk.tree_risk import tree_risk
from workbench.models.risk.trials import Alternative, Stakes, run_trials

MOST_DRAWS, MOST_OUTCOMES = 10_000_000, 30_000_000
# Results for which zero is where a loss begins.
_NET = re.compile(
    r"\b(?:profit|gain|npv|net (?:income|present|result)|margin"
    r"|earning|surplus|contribution|payoff|ebit|ebitda|cash|balance)s?\b"
)


@method("risk", _("Risk analysis"), _("How risky is it?"), starter=starting_calculation, not_for="network")
def risk(
    model: AnyModel,
    *,
    output: OutputName = None,
    minimize: Minimize = None,
    threshold: Annotated[
        float | None,
        Setting(
            _("Threshold"),
            _("Anything worse counts as a loss. Unless set it is 0 for a profit, and the likely value for a cost."),
            unset=_("Automatic"),
        ),
    ] = None,
    alternatives: Annotated[
        Mapping[str, Values] | None,
        Setting(
            _("Alternatives"),
            _("Named settings of the choices, compared on the same draws."),
            figures="input",
            unset=_("The model as it stands"),
        ),
    ] = None,
    against: Annotated[
        Sequence[str] | None,
        Setting(
            _("Compare with"),
            _("Other results that are alternatives to this one, such as leasing to buying."),
            figures="output",
            unset=_("None"),
            advanced=True,
        ),
    ] = None,
    afresh: Annotated[Sequence[str] | None, dataclasses.replace(AFRESH, advanced=True)] = None,
    draws: Annotated[
        int, Setting(_("Draws"), _("More draws give a smaller sampling error."), 100, MOST_DRAWS, advanced=True)
    ] = 100_000,
    tail: Annotated[
        float,
        Setting(
            _("Worst cases"), _("The share of draws that the expected shortfall averages."), 0.001, 0.5, advanced=True
        ),
    ] = 0.05,
    seed: Seed = 0,
) -> Result:
    """Draws the uncertain inputs many times, by Latin hypercube sampling, and shows how the result could turn out.

    Low, likely and high make a triangular distribution. Choices stay as they are, or as each alternative sets them.

    When: several inputs are uncertain at once, and you want the odds of a bad outcome. A decision tree gets its exact
    odds, without draws.

    Reading: eight outcomes in ten lie between P10 and P90. The drivers show which uncertainty is worth narrowing first.

    Source: McKay, Beckman and Conover, A Comparison of Three Methods for Selecting Values of Input Variables in the
    Analysis of Output from a Computer Code (1979).
    """
    if isinstance(model, DecisionTree):
        if alternatives or against or output_of(model, output) != output_of(model, None):
            raise Refusal(_("A decision tree’s own first options are compared. Set no alternatives or results."))
        losses = direction_of(model, None, minimize).sign < 0
        return tree_risk(model.judged(losses, model.outlook.risk_tolerance, model.outlook.unit), threshold)
    watched, uncertain = output_of(model, output), Uncertainties(model, afresh, seed)
    # A fault in the model comes to light here, before it can pass for a lack of uncertainty.
    planned = float(model.evaluate({}, [watched.name])[0][0])
    _require_uncertainty(uncertain)
    compared = _compared(watched, named_cases(model.inputs, alternatives or {}), against or ())
    if draws * len(compared) > MOST_OUTCOMES:
        message = _("With {count} alternatives there can be at most {most} draws.")
        most = format_number(MOST_OUTCOMES // len(compared))
        raise Refusal(message.format(count=len(compared), most=most), setting="draws")
    sign, doubts = direction_of(model, output, minimize)
    trials = run_trials(uncertain, compared, draws)
    if threshold is None:
        threshold = _natural_threshold(model, watched, sign, planned, trials.outcomes)
    shown = watched if len({each.output for each in compared}) == 1 else replace(watched, name=_("The result"))
    study = Study(uncertain, compared, shown, Stakes(sign < 0, threshold, tail), trials)
    warnings = (*_doubts(study), *_assumptions(uncertain, compared), *doubts, *uncertain.warnings)
    return Result(verdict_of(study), tuple(risk_blocks(study, uncertain)), warnings)


def _natural_threshold(model: Model, output: Output, sign: int, planned: float, outcomes: np.ndarray) -> float | None:
    """None where “no chance of loss” would reassure and mean nothing, as for a probability or a number of units."""
    if output.percent and outcomes.min() >= 0 and outcomes.max() <= 1 + 1e-9:
        return None
    if sign < 0:
        return planned if math.isfinite(planned) else None
    # A learned model's draws leave out its error, so they cannot rule out a loss.
    is_net = isinstance(model, Calculation) and _NET.search(output.name.casefold().replace("_", " "))
    return 0.0 if outcomes.min() < 0 or (is_net and outcomes.max() > 1) else None


def _require_uncertainty(uncertain: Uncertainties) -> None:
    if uncertain.inputs:
        return
    if isinstance(uncertain.model, Calculation):
        message = _(
            "Nothing here is uncertain. Give an input that is no choice a low and a high, "
            "or a distribution such as normal(100; 15)."
        )
    else:
        message = _(
            "This model has no uncertain amounts to draw. To weigh its risk, use its answer "
            "in a formula of a calculation, beside the amounts at stake."
        )
    raise Refusal(message)


def _compared(output: Output, scenarios: Mapping[str, Values], against: Sequence[str]) -> list[Alternative]:
    others = [name for name in against if name != output.name]
    if scenarios and others:
        raise Refusal(_("Compare either alternatives or results, not both at once."), setting="against")
    if len(scenarios) == 1:
        scenarios = {unique_names([*scenarios, _("As it stands")])[-1]: {}, **scenarios}
    named = [Alternative(name, output.name, values) for name, values in scenarios.items()]
    return named or [Alternative(name, name, {}) for name in (output.name, *others)]


def _doubts(study: Study) -> Iterator[str]:
    if failed := study.trials.failed:
        message = _("{failed} of the {draws} draws have no finite answer, and every figure leaves them out. {failure}")
        yield message.format(
            failed=format_number(failed), draws=format_number(study.draws), failure=study.trials.failure
        )
    if study.rests_on_few_draws():
        yield _(
            "A few extreme draws sway the average and the worst cases, so those are less sure than their sampling "
            "error says. Trust the percentiles, and check whether a divisor can come close to zero."
        )


def _assumptions(uncertain: Uncertainties, compared: Sequence[Alternative]) -> Iterator[str]:
    model: Model = uncertain.model
    if held := [name for name in uncertain.distributions if any(name in each.fixed for each in compared)]:
        yield _("An alternative that sets {names} takes away that uncertainty.").format(names=quoted(held))
    if (periods := periods_of(model)) > 1 and not uncertain.afresh:
        message = _(
            "The figures are those of period {last}, with each input drawn once for all periods. "
            "If one varies by period, name it under “Drawn each period”."
        )
        yield message.format(last=periods)
    if not isinstance(model, Calculation):
        yield _(
            "Each input with a range is drawn on its own, from a triangle over that range, and the others keep their "
            "usual values. The spread leaves out any error or chance within the model itself."
        )
