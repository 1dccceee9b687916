"""Markov chains: how shares evolve when each state leads to the others with fixed chances."""

from typing import Annotated

import numpy as np

from workbench.core.blocks import Style
from workbench.core.method import method
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _, find_name
from workbench.models.decision.settings import Unit
from workbench.models.risk.chain_report import ChainReport
from workbench.models.risk.chain_table import ROUNDING, Chain, brand_switching, read_chain


@method("markov", _("Markov chain"), _("Where will the shares settle?"), purpose="analysis", starter=brand_switching)
def markov(
    table: Annotated[
        Table,
        Setting(_("Moves"), _("The chance of moving from each row to each column, and perhaps a Start and a Value.")),
    ],
    *,
    periods: Annotated[int, Setting(_("Periods"), _("How far to look ahead."), 1, 2000)] = 12,
    start: Annotated[str, Setting(_("All start in"), _("The name of a state. It replaces the table's Start."))] = "",
    members: Annotated[
        int | None,
        Setting(
            _("Members"),
            _("How many customers or machines move, each on its own. The fewer, the wider the fan."),
            1,
            1e10,
            unset=_("As counted in Start, or one"),
        ),
    ] = None,
    unit: Unit = "",
    counts: Annotated[
        bool, Setting(_("The figures are counts"), _("They count the moves that were seen."), advanced=True)
    ] = False,
) -> Result:
    """Follows the share of each state from period to period, and finds where the shares end up.

    A Value is what one member brings in each period that it spends in a state.

    When: members move between a few states, such as brands or credit grades, with the same chances in every period.

    Reading: the steady state is where the shares end up if the chances never change. The bands show chance alone, and
    not doubt about those chances. The advice is the one point of one chance that gains most, whatever it would cost.

    Source: Kemeny and Snell, Finite Markov Chains (1960).
    """
    chain = read_chain(table, counts)
    first, counted, notes = _start(chain, start)
    report = ChainReport(chain, first, members or counted, periods, Style(unit))
    blocks = (*report.values(), report.shares_chart(), *report.fan(), *report.tables())
    return Result(" ".join([*report.advice(), *report.verdict()]), blocks, (*chain.notes, *notes))


def _start(chain: Chain, state: str) -> tuple[np.ndarray, float, list[str]]:
    """The starting shares, how many members the table counts, and what had to be assumed."""
    given, notes = chain.start, []
    total = 1.0 if given is None else float(given.sum())
    if total < 1 - ROUNDING or (given is not None and total > 1 + ROUNDING and (given % 1).any()):
        notes.append(_("The start adds up to {total}, and was scaled to shares.").format(total=format_number(total)))
        total = 1
    elif total == 100:
        notes.append(_("The start is taken to count 100 members. If it is in per cent, set “Members”."))
    if state.strip():
        given = np.eye(len(chain.states))[find_name(state, chain.states, _("state"), "start")]
    elif given is None:
        given = np.ones(len(chain.states))
        notes.append(_("All states start with equal shares. To change that, add a column called “Start”."))
    return given / given.sum(), round(total), notes
