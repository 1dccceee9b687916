"""The advice, figures, charts and tables of a Markov chain."""

from collections.abc import Iterator

import numpy as np

from workbench.core.blocks import EXACT, PERCENT, Block, Chart, Listing, Style, Text, Value
from workbench.core.chart import Axis, Line, Mark, Shape
from workbench.core.numbers import format_number, format_percent
from workbench.core.table import Table
from workbench.core.words import _, listed, unique_names
from workbench.models.columns import quoted
from workbench.models.risk.chain_table import Chain
from workbench.models.risk.chains import POINT, best_shift, course, fan_of_one, fans_of_many, long_run
from workbench.models.risk.fans import P10, P90, fan_chart, period_axis, places_of

MOST_LINES, MOST_NAMED, FEW_MEMBERS = 8, 4, 30


class ChainReport:
    def __init__(self, chain: Chain, start: np.ndarray, members: float, periods: int, style: Style) -> None:
        self.chain, self.members, self.periods, self.style = chain, members, periods, style
        self.shares, self.end = course(chain.moves, start, periods), long_run(chain.moves, start)
        self.numbers = np.arange(periods + 1)
        self.worth = None if chain.values is None else members * chain.values
        self.trap_names = [listed((chain.states[at] for at in trap), MOST_NAMED) for trap in self.end.traps]

    def advice(self) -> Iterator[str]:
        """The one chance most worth changing: for the total value, or without values for the first state's share."""
        states, moves, sign = self.chain.states, self.chain.moves.copy(), -1 if self.chain.are_costs else 1
        gains = np.zeros_like(self.shares)
        if self.worth is None:
            gains[-1, 0] = 1
        else:
            gains[1:] = sign * self.worth
        if not (shift := best_shift(moves, self.shares, gains)):
            return
        state, rarer, likelier = shift
        moves[state, [rarer, likelier]] += -POINT, POINT
        gain = float(((course(moves, self.shares[0], self.periods) - self.shares) * gains).sum())
        if likelier == state:
            deed, move = _("keep more of “{state}” from moving to “{rarer}”"), (state, rarer)
        elif rarer == state:
            deed, move = _("get more of “{state}” to move to “{likelier}”"), (state, likelier)
        else:
            deed, move = _("get more of “{state}” to move to “{likelier}” rather than “{rarer}”"), (state, likelier)
        if self.worth is None:
            message = _(
                "To grow “{first}”, {deed}: {new} a period in place of {old} adds {gain} points by period {count}."
            )
        elif sign < 0:
            message = _("First {deed}: {new} a period in place of {old} saves {gain} by period {count}.")
        else:
            message = _("First {deed}: {new} a period in place of {old} adds {gain} by period {count}.")
        yield message.format(
            first=states[0],
            deed=deed.format(state=states[state], rarer=states[rarer], likelier=states[likelier]),
            new=format_percent(moves[move]),
            old=format_percent(self.chain.moves[move]),
            gain=format_number(100 * gain, digits=2) if self.worth is None else self.style.write(gain),
            count=self.periods,
        )

    def verdict(self) -> Iterator[str]:
        states, end = self.chain.states, self.end
        largest = [at for at in np.argsort(-end.shares.round(12), kind="stable") if end.shares[at] > 0]
        shares = listed((f"{states[at]} {format_percent(end.shares[at])}" for at in largest), MOST_NAMED)
        if end.cycle > 1:
            message = _("The shares never settle: they repeat every {cycle} periods, and average {shares}.")
        elif len(largest) == 1:
            message = _("In the long run all end up in {state}.")
        elif len(end.traps) > 1:
            message = _("From this start, the shares settle at {shares}.")
        else:
            message = _("In the long run the shares settle at {shares}.")
        yield message.format(cycle=end.cycle, shares=shares, state=states[largest[0]])
        if self.worth is not None:
            message = _("The value goes from {first} a period to {steady} in the long run.")
            first, steady = (self.style.write(float(each @ self.worth)) for each in (self.shares[0], end.shares))
            yield message.format(first=first, steady=steady)
        else:
            moved = int(np.abs(self.shares[-1] - self.shares[0]).round(12).argmax())
            first, last = (format_percent(share) for share in self.shares[[0, -1], moved])
            if first != last:
                message = _("By period {count}, {state} goes from {first} to {last}.")
                yield message.format(count=self.periods, state=states[moved], first=first, last=last)

    def values(self) -> Iterator[Block]:
        end, start = self.end, self.shares[0]
        if self.worth is not None:
            total, title = float(self.shares[1:].sum(axis=0) @ self.worth), _("Total value, periods 1 to {count}")
            yield Value("total_value", title.format(count=self.periods), total, self.style)
            yield Value("steady_value", _("Long-run value a period"), float(end.shares @ self.worth), self.style)
        if (share := start[end.passing].sum()) > 0:
            wait = float(start[end.passing] @ end.waits / share)
            yield Value("periods_to_absorption", _("Periods until no way back"), wait)
        yield Value("cycle", _("Periods in a cycle"), end.cycle, prominence="data")
        yield Text("what_would_change_it", _("What would change it"), " ".join(self._character()))

    def _character(self) -> Iterator[str]:
        states, end = self.chain.states, self.end
        if absorbing := [states[trap[0]] for trap in end.traps if len(trap) == 1]:
            yield _("Nothing ever leaves {names}.").format(names=quoted(absorbing, MOST_NAMED))
        if len(end.traps) > 1:
            message = _("There are {count} places with no way out, so the long run depends on the start.")
            yield message.format(count=len(end.traps))
        elif end.cycle > 1:
            yield _("Another start would change the swings, but not their average.")
        else:
            yield _("Another start would not change the long run: only the chances of moving do.")

    def shares_chart(self) -> Chart:
        states, x = self.chain.states, places_of(self.numbers)
        shown = np.sort(np.argsort(-self.shares.mean(axis=0), kind="stable")[:MOST_LINES])
        marks: list[Mark] = [Line(x, self.shares[:, at], colour, states[at]) for colour, at in enumerate(shown)]
        if self.members > 1:
            fans = self._fans(np.eye(len(states))[:, shown]) / self.members
            marks[:0] = [Shape.band(x, fan[P10], fan[P90], colour) for colour, fan in enumerate(fans)]
            note = _("With {count} members, a share stays in its band about eight times in ten.")
        else:
            note = _("Set “Members” to see how far the shares of a group could stray.")
        note = note.format(count=format_number(self.members))
        if len(shown) < len(states):
            note += " " + _("The largest {shown} of {count} states are drawn.").format(
                shown=len(shown), count=len(states)
            )
        y = Axis(_("Share"), percent=True, limits=(0, 1.06 * max(np.max(getattr(mark, "y", 0)) for mark in marks)))
        return Chart("shares", _("Shares over time"), period_axis(self.numbers), y, tuple(marks), note)

    def fan(self) -> Iterator[Chart]:
        if (values := self.chain.values) is not None:
            fan = fan_of_one(self.shares, values) if self.members == 1 else self._fans(values[:, None])[0]
            note = _("With so few members the bands are rough.") if 1 < self.members < FEW_MEMBERS else ""
            steady = float(self.members * self.end.shares @ values) if self.end.cycle == 1 else None
            yield fan_chart(
                _("Value in each period"), Axis(_("Value"), self.style.unit), self.numbers, fan, steady, note
            )

    def _fans(self, values: np.ndarray) -> np.ndarray:
        return fans_of_many(self.chain.moves, self.members * self.shares[0], values, self.periods)

    def tables(self) -> Iterator[Listing]:
        states, end = self.chain.states, self.end
        shares = {"start": self.shares[0], "last": self.shares[-1], "steady": end.shares}
        headings = {"state": _("State"), "start": _("Start"), "last": _("Period {count}").format(count=self.periods)}
        headings["steady"] = _("Steady state") if end.cycle == 1 else _("Long-run average")
        yield Listing(
            "states", _("States"), Table({"state": states, **shares}), headings, dict.fromkeys(shares, PERCENT)
        )
        if len(end.passing):
            names = unique_names(["state", "periods", *self.trap_names])
            cells = ([states[at] for at in end.passing], end.waits, *end.endings.T)
            headings = {"state": _("From"), "periods": _("Periods on average")}
            table, styles = Table(dict(zip(names, cells, strict=True))), dict.fromkeys(names[2:], PERCENT)
            yield Listing("endings", _("Where they end up, and how soon"), table, headings, styles)
        period, value, *names = unique_names(["period", "value", *states])
        columns = {period: self.numbers, **dict(zip(names, self.shares.T, strict=True))}
        columns |= {} if self.worth is None else {value: self.shares @ self.worth}
        styles = dict.fromkeys(names, PERCENT) | {period: EXACT, value: self.style}
        headings = {period: _("Period"), value: _("Value")}
        yield Listing("periods", _("Period by period"), Table(columns), headings, styles, offer="table")
