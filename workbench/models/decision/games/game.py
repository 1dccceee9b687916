"""A game of two players: dominance, saddle points and equilibria."""

from typing import Annotated

import numpy as np

from workbench.core.blocks import PERCENT, Block, Chart, Listing, Style, Text, Value
from workbench.core.chart import Axis
from workbench.core.method import method
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.settings import Setting
from workbench.core.table import Table
from workbench.core.words import _, unique_names
from workbench.models.decision.games.advice import Advice, mix_words
from workbench.models.decision.games.dominance import Reduction, reduced
from workbench.models.decision.games.equilibria import MOST_ENUMERATED, MOST_LISTED, equilibria_of
from workbench.models.decision.games.matrix import Game, read_game, starting_game
from workbench.models.decision.record import choice_value
from workbench.models.decision.report import sweep_marks
from workbench.models.decision.settings import Unit

MOST_CELLS_SHOWN = 900


@method(
    "game", _("Game"), _("What should I do against a rival?"), isolated=True, purpose="analysis", starter=starting_game
)
def game(
    table: Annotated[Table, Setting(_("Game"), _("Your strategies down the first column, and the rival’s across."))],
    *,
    losses: Annotated[bool, Setting(_("The figures are losses"), _("Less is then better, for both players."))] = False,
    unit: Unit = "",
) -> Result:
    """Finds what to play against a rival who is thinking too: dominance, saddle points, and pure and mixed equilibria.

    A cell holds your payoff and then the rival’s, as in 3; -1. If it holds one figure, your gain is the rival’s loss.

    When: what you get depends on a rival who chooses at the same time, and knows the payoffs too.

    Reading: at an equilibrium neither side gains by changing alone. A mix means choosing at random in those shares, so
    that the rival cannot foresee it.

    Source: Luce and Raiffa, Games and Decisions (1957).
    """
    played = read_game(table, losses)
    reduction = reduced(played)
    advice = Advice(played, equilibria_of(played, reduction), unit.strip())
    blocks = [*_values(advice), *_payoffs(advice)]
    blocks.append(Text("changes", _("What would change it"), "\n".join(advice.changes())))
    blocks += [*_chart(advice), _strategies(advice), _equilibria(advice), _dominance(played, reduction)]
    return Result(advice.verdict(), tuple(blocks), (*_warnings(advice), *played.notes))


def _values(advice: Advice) -> list[Block]:
    sign, style, chosen, is_zero_sum = advice.game.sign, Style(advice.unit), advice.chosen, advice.game.is_zero_sum
    theirs = sign * chosen.their_payoff + 0.0 if advice.equilibria.found else None
    safe, rows = sign * advice.safe[1] + 0.0, advice.game.rows
    return [
        choice_value(rows[chosen.ours.argmax()] if chosen.ours.max() == 1 else mix_words(rows, chosen.ours)),
        Value(
            "value", _("Value of the game") if is_zero_sum else _("You expect"), sign * chosen.our_payoff + 0.0, style
        ),
        Value("rival_value", _("The rival expects"), theirs, style, "main" if advice.game.has_pairs else "data"),
        Value("guaranteed", _("You can guarantee"), safe, style, "data" if is_zero_sum else "main"),
    ]


def _warnings(advice: Advice) -> list[str]:
    found, is_complete = advice.equilibria
    if advice.game.is_zero_sum:
        has_others = any(not np.allclose(one.ours, found[0].ours) for one in found)
        return [_("Other ways to play are just as good: see the equilibria.")] * has_others
    if len(found) == MOST_LISTED and not is_complete:
        return [_("Only {count} of the equilibria are listed.").format(count=MOST_LISTED)]
    if not is_complete:
        message = _("With more than {count} undominated strategies a side, mixed equilibria are not searched for.")
        ending = "" if found else " " + _("There is no pure one, so this is the safest way to play.")
        return [message.format(count=MOST_ENUMERATED) + ending]
    return []


def _payoffs(advice: Advice) -> list[Block]:
    game = advice.game
    if game.ours.size > MOST_CELLS_SHOWN:
        return []
    stars, their_stars = (np.where(replies, "*", "") for replies in (game.best_replies, game.swapped.best_replies.T))

    def written(row: int, column: int) -> str:
        ours, theirs = (format_number(game.sign * side[row, column]) for side in (game.ours, game.theirs))
        return f"{ours}{stars[row, column]}; {theirs}{their_stars[row, column]}" if game.has_pairs else ours

    *names, corner = unique_names([*game.columns, _("You")])
    cells = {name: [written(row, column) for row in range(len(game.rows))] for column, name in enumerate(names)}
    marked = tuple(
        (row, 1 + column) for row, column in np.argwhere(np.strings.add(stars, their_stars) == "**").tolist()
    )
    if game.has_pairs:
        note = _("Your payoff, then the rival’s. A star marks a best reply, and two make a pure equilibrium.")
    else:
        note = _("Your gain is the rival’s loss.") + " "
        note += _("Saddle points are marked.") if marked else _("There is no saddle point.")
    return [Listing("payoffs", _("The game"), Table({corner: game.rows} | cells), marked=marked, note=note)]


def _chart(advice: Advice) -> list[Block]:
    if not advice.sweeps:
        return []
    column = advice.switches[0][0] if advice.switches else int(advice.chosen.theirs.argmax())
    x = Axis(_("Chance of “{name}”").format(name=advice.game.columns[column]), percent=True, limits=(0, 1))
    y = Axis(_("Your expected payoff") if advice.game.sign > 0 else _("Your expected loss"), advice.unit)
    note = _("The upright line is what to expect of the rival.")
    note += (" " + _("The rival’s other strategies keep their proportions.")) * (len(advice.game.columns) > 2)
    return [Chart("replies", _("Your best reply"), x, y, sweep_marks(advice.problem, advice.sweeps[column]), note)]


def _strategies(advice: Advice) -> Listing:
    game, chosen = advice.game, advice.chosen
    columns = {
        "player": [_("you")] * len(game.rows) + [_("rival")] * len(game.columns),
        "strategy": game.rows + game.columns,
        "probability": np.r_[chosen.ours, chosen.theirs],
        "payoff": game.sign * np.r_[game.ours @ chosen.theirs, chosen.ours @ game.theirs].round(12) + 0.0,
    }
    headings = {"player": _("Player"), "strategy": _("Strategy"), "probability": _("How often")}
    headings["payoff"] = _("Against the other’s play")
    styles = {"probability": PERCENT, "payoff": Style(advice.unit)}
    marked = tuple((int(at), 2) for at in np.flatnonzero(np.r_[chosen.ours, chosen.theirs]))
    return Listing("strategies", _("How each side plays"), Table(columns), headings, styles, marked)


def _equilibria(advice: Advice) -> Listing:
    game, found = advice.game, advice.equilibria.found
    columns = {
        "kind": [_("pure") if one.is_pure else _("mixed") for one in found],
        "value": [game.sign * one.our_payoff + 0.0 for one in found],
        "rival_value": [game.sign * one.their_payoff + 0.0 for one in found],
        "you": [mix_words(game.rows, one.ours) for one in found],
        "rival": [mix_words(game.columns, one.theirs) for one in found],
    }
    headings = {"kind": _("Kind"), "you": _("You play"), "rival": _("The rival plays")}
    headings |= {"value": _("For you"), "rival_value": _("For the rival")}
    plays = [{tuple(mix.round(8)) for mix in side} for side in zip(*(one[:2] for one in found), strict=True)]
    has_blends = any(len(distinct) < len(found) for distinct in plays)
    note = _("Where two share one side’s play, every blend of them is an equilibrium too.") * has_blends
    styles = dict.fromkeys(columns, Style(advice.unit))
    title, is_main = _("Equilibria"), len(found) > 1
    return Listing("equilibria", title, Table(columns), headings, styles, (), note, "main" if is_main else "working")


def _dominance(game: Game, reduction: Reduction) -> Listing:
    names, removals = (game.rows, game.columns), reduction.removals
    columns = {
        "round": [one.round for one in removals],
        "player": [_("rival") if one.player else _("you") for one in removals],
        "strategy": [names[one.player][one.strategy] for one in removals],
        "by": [names[one.player][one.by] for one in removals],
        "how": [_("strictly") if one.strict else _("weakly") for one in removals],
    }
    headings = {"round": _("Round"), "player": _("Player"), "strategy": _("Strategy"), "by": _("Beaten by")}
    note = _(
        "A strictly beaten strategy is removed before the next round. A weakly beaten one sometimes ties, and stays."
    )
    title, headings["how"] = _("Dominated strategies"), _("How")
    return Listing("dominated", title, Table(columns), headings, note=note, prominence="main" if removals else "data")
