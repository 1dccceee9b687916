"""The best option when several goals pull apart: weighted scoring and TOPSIS."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np

from workbench.core.blocks import Block, Listing, Value
from workbench.core.errors import Refusal
from workbench.core.method import method
from workbench.core.numbers import format_number, format_percent
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.columns import quoted
from workbench.models.decision.advice import told_apart
from workbench.models.decision.goals import report
from workbench.models.decision.goals.ahp import consistency_value
from workbench.models.decision.goals.judgements import RANDOM_INDEX, Judgements, comparisons_for, read_judgements
from workbench.models.decision.goals.options import read_options, starting_options
from workbench.models.decision.goals.scoring import Rule, Scale, Scoring
from workbench.models.decision.record import choice_value

_RULES = {"weighted": _("Weighted score"), "topsis": _("TOPSIS")}
_SCALES = {"range": _("Worst 0, best 1"), "ratio": _("Share of the best"), "points": _("The figures are points")}


@method("goals", _("Several goals"), _("Which option is best all round?"), purpose="analysis", starter=starting_options)
def goals(
    table: Annotated[Table, Setting(_("Options"), _("A row for each option, and a column for each goal."))],
    *,
    rule: Annotated[
        Rule, Setting(_("Rank by"), _("TOPSIS prefers the option nearest to the best of every goal."), titles=_RULES)
    ] = "weighted",
    scale: Annotated[
        Scale,
        Setting(
            _("Scale"), _("How goals in different units are made alike."), titles=_SCALES, when=("rule", ("weighted",))
        ),
    ] = "range",
    comparisons: Annotated[
        Table | None,
        Setting(
            _("Weights from comparisons"),
            _("Goals compared in pairs (AHP). “Use the result” makes such a table to type over."),
            unset=_("None"),
        ),
    ] = None,
    better: Annotated[
        Mapping[str, float | str] | None,
        Setting(
            _("Better: more or less"), _("This overrules a row called Better."), columns=("number", "category", "text")
        ),
    ] = None,
    weights: Annotated[
        Mapping[str, float | str] | None,
        Setting(
            _("Weights"),
            _("Only their proportions count. This overrules a row called Weight."),
            columns=("number", "category", "text"),
        ),
    ] = None,
) -> Result:
    """Ranks options on several goals at once, and shows the Pareto front and the weights at which the winner changes.

    A row called Better says “more” or “less” for each goal, and a row called Weight says how much it counts.

    When: no option is best at everything, as with suppliers that differ in price, quality and speed.

    Reading: the highest score wins. If a small change of one weight changes the winner, settle that weight first.

    Source: Hwang and Yoon, Multiple Attribute Decision Making: Methods and Applications (1981).
    """
    judgements = None if comparisons is None else _judgements(comparisons)
    compared = dict(zip(judgements.names, judgements.weights.tolist(), strict=True)) if judgements else {}
    options = read_options(table, better or {}, weights or {}, compared)
    scoring, other = (
        Scoring(options, rule, scale),
        Scoring(options, "topsis" if rule == "weighted" else "weighted", scale),
    )
    best = int(scoring.order[0])
    front = Table({"option": [options.names[at] for at in scoring.order.tolist() if at not in scoring.dominated]})
    blocks: list[Block] = [
        choice_value(options.names[best]),
        Value("score", _("Score"), float(scoring.scores[best]), prominence="data"),
        *([consistency_value(judgements)] if judgements else []),
        report.score_chart(scoring),
        report.weight_listing(scoring),
        *(report.sweep_chart(scoring, switch) for switch in scoring.switches[:1]),
        report.ranking(scoring, other),
        *([report.front_chart(scoring)] if len(options.goals) > 1 else []),
        Listing("pareto", _("Pareto front"), front, prominence="data"),
        *report.working(scoring),
    ]
    if not judgements and 1 < len(options.goals) <= len(RANDOM_INDEX):
        pairs, note = (
            comparisons_for(options.goals, options.weights),
            _("Today’s weights, as comparisons to type over."),
        )
        blocks.append(
            Listing("comparisons", _("Goals in pairs"), pairs, note=note, prominence="working", offer="table")
        )
    warnings = [judgements.doubt(), *judgements.notes] if judgements else []
    if other.ranks[best] > 1:
        message = _("The choice depends on the rule: “{rule}” puts “{name}” first.")
        warnings.append(message.format(rule=_RULES[other.rule], name=options.names[other.ranks.argmin()]))
    return Result(_verdict(scoring), tuple(blocks), (*filter(None, warnings), *options.notes))


def _judgements(comparisons: Table) -> Judgements:
    try:
        return read_judgements(comparisons)
    except Refusal as refusal:
        raise Refusal(_("In the comparisons: {cause}").format(cause=refusal), setting="comparisons") from refusal


def _verdict(scoring: Scoring) -> str:
    options, (best, second) = scoring.options, scoring.order[:2]
    top, next_best = told_apart(scoring.scores[best], scoring.scores[second], digits=3)
    if scoring.ranks[second] == 1:
        tied = quoted([options.names[at] for at in scoring.order if scoring.ranks[at] == 1], 4)
        first = _("{names} tie, with a score of {score}.").format(
            names=tied, score=format_number(scoring.scores[best], digits=3)
        )
        if all(at in scoring.dominated for at in np.flatnonzero(scoring.ranks == 1) if at != best):
            first += " " + _("Choose “{name}”, which is also better in a goal without weight.").format(
                name=options.names[best]
            )
        return first
    first = _("Choose “{name}”: it scores {score}, against {next} for “{second}”.")
    first = first.format(name=options.names[best], score=top, next=next_best, second=options.names[second])
    if not scoring.switches:
        return first + (" " + _("No change of one weight would alter that.")) * (len(options.goals) > 1)
    goal, weight, option, is_above = scoring.switches[0]
    if is_above:
        change = _("“{name}” would win if the weight of “{goal}” rose from {now} to over {weight}.")
    else:
        change = _("“{name}” would win if the weight of “{goal}” fell from {now} to under {weight}.")
    shares = {"now": format_percent(options.weights[goal]), "weight": format_percent(weight)}
    return f"{first} {change.format(name=options.names[option], goal=options.goals[goal], **shares)}"
