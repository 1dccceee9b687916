"""The best plan within limits: linear and integer programmes."""

from typing import Annotated, Literal

from workbench.core.blocks import Block, Style, Value
from workbench.core.method import method
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.decision.planning import report
from workbench.models.decision.planning.programme import read_programme, starting_plan
from workbench.models.decision.planning.region import region_chart
from workbench.models.decision.planning.solution import solve
from workbench.models.decision.record import choice_value
from workbench.models.decision.settings import Unit

_AMOUNTS = {"whole": _("All whole numbers"), "binary": _("All yes or no")}


@method("plan", _("Best plan"), _("What is the best plan?"), isolated=True, starter=starting_plan)
def plan(
    table: Annotated[
        Table,
        Setting(_("Plan"), _("A column for each amount, then the relation (max, min, <=, >= or =) and the limit.")),
    ],
    *,
    amounts: Annotated[
        Literal["whole", "binary"] | None,
        Setting(
            _("Amounts"),
            _("For only some of them, add a row called “whole” or “yes/no”, with 1 under each."),
            unset=_("As in the table"),
            titles=_AMOUNTS,
        ),
    ] = None,
    unit: Unit = "",
    time_limit: Annotated[
        float,
        Setting(_("Time limit"), _("In seconds. The best plan so far is then given."), 0.1, 3600, advanced=True),
    ] = 30,
) -> Result:
    """Finds the amounts that give the most profit or the least cost within your limits, and what each limit costs.

    The table has a column for each amount to decide. One row is the aim, marked max or min. Each other row says how
    much of something one unit uses, and its limit.

    When: products or activities compete for limited resources, and each unit uses and earns a fixed amount.

    Reading: a limit without slack holds you back. Its shadow price is what one more unit of it would change, within the
    range beside it.

    Source: Dantzig, Linear Programming and Extensions (1963).
    """
    programme, unit = read_programme(table, amounts or ""), unit.strip()
    solution, style = solve(programme, time_limit), Style(unit, digits=report.DIGITS)
    blocks: list[Block] = [Value("objective", programme.aim, solution.objective, style)]
    if solution.relaxed is not None:
        blocks.append(Value("relaxed", _("If fractions were allowed"), solution.relaxed, style))
    blocks.append(Value("status", _("Status"), "optimal" if solution.bound is None else "time limit", style, "data"))
    amounts_listing, *rates = report.plan_listings(solution, unit)
    blocks.append(amounts_listing)
    if len(programme.variables) == 2:
        blocks.append(region_chart(programme, solution.amounts, solution.slacks))
    blocks += [report.limit_listing(solution, unit), *rates, choice_value(report.plan_words(solution))]
    notes = *report.warnings(solution, unit), *programme.notes
    return Result(report.verdict(solution, unit), tuple(blocks), notes)
