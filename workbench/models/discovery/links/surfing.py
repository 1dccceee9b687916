"""The power iteration: at each step every node hands its rank on along its links."""

from typing import NamedTuple

import numpy as np

from workbench.core.blocks import Chart
from workbench.core.numbers import format_number, format_percent
from workbench.core.progress import report_progress
from workbench.core.stepping import Edit, Frame
from workbench.core.words import _
from workbench.models.discovery.links.drawing import MOST_NODES, Ring
from workbench.models.discovery.links.web import Web

MOST_STEPS, SETTLED = 3000, 1e-10


class Ranks(NamedTuple):
    """`moved` is the share of all rank that changed hands in the last step."""

    step: int
    shares: np.ndarray
    moved: float

    @property
    def finished(self) -> bool:
        return self.moved < SETTLED or self.step >= MOST_STEPS


class Surfing:
    """The rank of a node with no links out is spread over all, unless it `stays`."""

    def __init__(self, web: Web, damping: float, stays: bool) -> None:
        from scipy.sparse import csr_array

        count, (origins, destinations) = len(web.names), web.links
        outgoing = np.bincount(origins, web.weights, count)
        self.web, self.damping, self.stays = web, damping, stays
        self.dead_ends, self.chances = np.flatnonzero(outgoing == 0), web.weights / outgoing[origins]
        self._moves = csr_array((damping * self.chances, (destinations, origins)), (count, count))

    def start(self) -> Ranks:
        return Ranks(0, np.full(len(self.web.names), 1 / len(self.web.names)), 1.0)

    def advance(self, state: Ranks, steps: int) -> Ranks:
        stop = state.step + steps
        while state.step < stop and not state.finished:
            report_progress()
            shares = self._moves @ state.shares
            if self.stays:
                shares[self.dead_ends] += self.damping * state.shares[self.dead_ends]
            # All that no link carried is the random jumps and the rank of dead ends.
            shares += max(1 - shares.sum(), 0) / len(shares)
            state = Ranks(state.step + 1, shares, float(np.abs(shares - state.shares).sum() / 2))
        return state

    def edit(self, state: Ranks, edit: Edit) -> Ranks:
        return state

    def frame(self, state: Ranks) -> Frame:
        if state.step == 0:
            caption = _("Every node starts with the same rank, {share}.")
        elif state.moved < SETTLED:
            caption = _("The ranks have settled, and “{name}” leads with {share}.")
        else:
            caption = _("Each node passes its rank along its links. {moved} of it moves; “{name}” leads with {share}.")
        leader = int(state.shares.round(12).argmax())
        share, moved = format_percent(state.shares[leader]), format_percent(state.moved, 2)
        return Frame(caption.format(name=self.web.names[leader], share=share, moved=moved), (self.chart(state),))

    def draw(self, order: np.ndarray) -> None:
        """Chooses the first nodes in `order` for the chart, so that they keep their places at every step."""
        web, self._drawn = self.web, order[:MOST_NODES]
        seats = np.full(len(order), -1)
        seats[self._drawn] = np.arange(len(self._drawn))
        self._arcs = np.flatnonzero((seats[web.links] >= 0).all(axis=0))
        rows = [np.flatnonzero((web.ends == node).any(axis=0)) for node in self._drawn]
        self._ring = Ring([web.names[node] for node in self._drawn], seats[web.links[:, self._arcs]], rows)

    def chart(self, state: Ranks) -> Chart:
        note = _("A thicker arrow carries more rank.")
        if len(self._drawn) < len(state.shares):
            message = _("The top {drawn} of {count} nodes are drawn.")
            note += " " + message.format(drawn=len(self._drawn), count=format_number(len(state.shares)))
        shares = state.shares[self._drawn]
        flows = state.shares[self.web.links[0, self._arcs]] * self.chances[self._arcs]
        return self._ring.chart(_("Where the rank flows"), note, [format_percent(s, 2) for s in shares], shares, flows)
