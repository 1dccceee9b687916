"""A k-means run as the player shows it: a caption and a chart for each step, with centres that can be dragged."""

from collections.abc import Iterator

import numpy as np

from workbench.core.blocks import Chart
from workbench.core.chart import Handle, Line, Mark, Points
from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.stepping import Edit, Frame
from workbench.core.words import _, listed, ngettext
from workbench.models.columns import LARGEST
from workbench.models.discovery.groups.charts import group_points
from workbench.models.discovery.groups.lloyd import Grouping, Lloyd
from workbench.models.discovery.groups.plane import Plane

# Centres that have settled on a sample need only polishing. Past this they creep on, and gain next to nothing.
POLISHED_ONE_IN = 200


class ShownLloyd(Lloyd):
    def __init__(self, points: np.ndarray, starts: np.ndarray, plane: Plane, sampled: int = 0) -> None:
        """If rows were `sampled`, the starts are the centres found among that many."""
        super().__init__(points, starts)
        self.plane = plane
        self.sampled = sampled
        if sampled:
            self.settled_one_in = POLISHED_ONE_IN

    def edit(self, state: Grouping, edit: Edit) -> Grouping:
        if max(abs(edit.x), abs(edit.y)) > LARGEST:
            raise Refusal(_("A centre cannot be moved that far."), setting="edits")
        return self.place(state, edit.index, self.plane.dragged(state.centres[edit.index], edit.x, edit.y))

    def frame(self, state: Grouping) -> Frame:
        return Frame(self._caption(state), (self.chart(state),))

    def chart(self, state: Grouping) -> Chart:
        plane, hint = self.plane, _("Drag a numbered centre to see where the groups go from there.")
        return Chart("map", _("The groups"), plane.x, plane.y, tuple(self._marks(state)), plane.note, hint=hint)

    def _marks(self, state: Grouping) -> Iterator[Mark]:
        plane = self.plane
        centres = plane.project(state.centres)
        if state.step == 0:
            yield Points(plane.spots[:, 0], plane.spots[:, 1], "muted", _("No group yet"), plane.rows)
        else:
            yield from group_points(plane, state.labels, len(centres))
        if state.step and state.step % 2 == 0:
            for path in np.stack([plane.project(state.before), centres], axis=2):
                yield Line(path[0], path[1], "ink")
        for group, (x, y) in enumerate(centres.tolist()):
            yield Handle(x, y, str(group + 1), group, "edits", group)

    def _caption(self, state: Grouping) -> str:
        if state.step == 0 and state.moved_by_hand is None and self.sampled:
            return _("The best centres for a random {count} rows are the start.").format(
                count=format_number(self.sampled)
            )
        if state.step == 0 and state.moved_by_hand is None:
            return _("{count} rows that lie far apart are the starting centres.").format(count=len(state.centres))
        if state.step == 0:
            return _what_happened(state) + "."
        inertia = format_number(self.inertia(state), digits=5)
        return _("{event}; inertia {inertia}.").format(event=_what_happened(state), inertia=inertia)


def _what_happened(state: Grouping) -> str:
    assigned = state.step % 2
    if state.moved_by_hand is not None and not assigned:
        return _("You moved centre {number}").format(number=state.moved_by_hand + 1)
    if not assigned:
        if emptied := [str(group + 1) for group in np.flatnonzero(state.sizes == 0)]:
            return _("Centres move; empty group {numbers} restarts at a far row").format(numbers=listed(emptied, 3))
        return _("Each centre moves to the average of its rows")
    if state.moved_by_hand is not None:
        return _("You moved centre {number}, and each row joins its nearest").format(number=state.moved_by_hand + 1)
    if state.step == 1:
        message = _("Each of the {count} rows joins its nearest centre")
    elif state.settled and state.changed:
        message = _("The groups have settled, with only {count} changing group")
    elif state.settled:
        message = _("No row changes group, so the groups have settled")
    else:
        message = ngettext("{count} row joins a nearer centre", "{count} rows join a nearer centre", state.changed)
    return message.format(count=format_number(state.changed))
