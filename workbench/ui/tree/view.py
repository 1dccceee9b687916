"""The editor of a decision tree: the canvas, the player that rolls it back, and the advice beside them."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from workbench.core.blocks import Block, Listing
from workbench.core.words import _, count_of
from workbench.models.decision.trees.branches import DecisionTree
from workbench.models.decision.trees.rollback import ASSUMPTIONS, NODES
from workbench.project.talks import Pose
from workbench.ui import questions
from workbench.ui.popups import MenuEntry, bind_keys, menu_button, pop_up
from workbench.ui.results.player import Player
from workbench.ui.search import Entry
from workbench.ui.session import Session
from workbench.ui.tree.canvas import TreeCanvas
from workbench.ui.tree.layout import Spot
from workbench.ui.tree.shaping import Shaping
from workbench.ui.tree.side import Side
from workbench.ui.view import ItemView
from workbench.ui.widgets import OneLine, button, column, panel, row, say, tool

# A pane is roomy from the first width, and from the second can hold the details beside the tree.
ROOMY_FROM, SIDE_BY_SIDE_FROM, MOST_NODES_SEARCHED = 950, 800, 300
_HINTS = {
    "label": _("Type to rename the branch, and Tab on to its figures. Ctrl+Enter adds a branch, and Del deletes this."),
    "probability": _("Type a probability such as 0.25, 25% or =1/4, or “rest” for whatever the others leave."),
    "payoff": _("Type what this branch pays, or a formula. Payoffs add up along a path."),
    "name": _("Type to rename the node. + adds a branch. Ctrl+C copies all that follows, and Space folds it."),
    "end": _("To go on from here, click the square (Ctrl+1) for a decision or the circle (Ctrl+2) for chance."),
    "": _("Click anything and type over it. Point at an end or a node to add to it."),
}


class DecisionTreeView(ItemView):
    def __init__(self, session: Session, id: str) -> None:
        super().__init__(session, id)
        self.canvas, self.side = TreeCanvas(self._source, self.type_into), Side(self)
        self.shaping, self.player, self.hint = Shaping(self), Player(session.background), OneLine("small")
        self.player.reminder = _("The advice is that of the finished rollback.")
        self.player.hide()
        self.add = menu_button(_("Add"), self.shaping.additions)
        self.roll = button(_("Roll back"), self._toggle_player)
        self.ask = menu_button(_("Ask"), partial(questions.model_menu, session, id), "primary")
        self.tools = [panel(row(self.add, self.roll, self.ask, spacing=4))]
        self.to_flaw = button(_("Go to the fault"), self._go_to_flaw, "link")
        foot = row(
            self.hint, self.to_flaw, tool("fit-to-screen-outline", _("Fit to the window (Ctrl+0)"), self.canvas.fit)
        )
        foot.setStretch(0, 1)
        self.foot = panel(foot)
        below = panel(column(self.problem, self.foot, spacing=2, margins=(12, 2)), "surface")
        drawn = column(self.canvas, self.player, below, spacing=0)
        drawn.setStretch(0, 1)
        self._halves = row(drawn, self.side, spacing=0)
        self.setLayout(self._halves)
        self.setFocusProxy(self.canvas)
        self.side.more.toggled.connect(self._share_room)
        self.canvas.selected.connect(self._show_hint)
        self.canvas.handled.connect(self.shaping.handle)
        self.canvas.menu_wanted.connect(self._offer_menu)
        self.canvas.entry.abandoned.connect(self.problem.hide)
        self.player.moved.connect(self._show_step)
        bind_keys(
            self.canvas, [*self.commands(), ("\tBackspace", self.shaping.delete), ("\tIns", self.shaping.add_branch)]
        )

    @property
    def tree(self) -> DecisionTree:
        return self.session.document.content(self.id, DecisionTree)

    def type_into(self, spot: Spot, text: str) -> bool:
        return self.attempt(lambda d: d.set_content(self.id, d.typed_into_tree(self.tree, *spot, text)))

    def refresh(self) -> None:
        outcome, slider = self.outcome, self.player.slider
        if outcome and not outcome.result:
            self.player.hide()
        self.roll.setEnabled(bool(outcome and outcome.result))
        # A figure that is changed on the way leaves the rollback where it is.
        step = slider.value() if not self.player.isHidden() and slider.value() < slider.maximum() else None
        self.player.follow(outcome.result.timeline if outcome and outcome.result else None, step)
        self._draw()
        self.side.refresh(self._listing(ASSUMPTIONS))

    def pose(self) -> Pose:
        return {"tab": self.side.tabs.currentIndex()}

    def take_pose(self, pose: Pose) -> None:
        self.side.tabs.setCurrentIndex(tab if isinstance(tab := pose.get("tab"), int) else 0)
        self.side.more.setChecked(self.side.tabs.currentIndex() > 0)

    def summary(self) -> str:
        return count_of("node", len(self.tree.branches))

    def commands(self) -> list[MenuEntry]:
        return [
            *self.shaping.additions(),
            None,
            *self.shaping.entries(),
            None,
            (_("Fold or unfold") + "\tSpace", self.canvas.fold),
            (_("Unfold everything"), self.canvas.unfold_all),
        ]

    def entries(self) -> list[Entry]:
        nodes = np.flatnonzero(~self.tree.outline.is_end)[:MOST_NODES_SEARCHED].tolist()
        found = (Entry(self.tree.title(at), _("node"), partial(self.canvas.reveal, Spot(at, "name"))) for at in nodes)
        return [*super().entries(), *found]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _share_room(self) -> None:
        """In a narrow pane, only the verdict stands below the tree until more is asked for."""
        is_roomy, way = self.width() >= ROOMY_FROM, QBoxLayout.Direction
        self.side.more.setVisible(not is_roomy)
        self.side.details.setVisible(is_open := is_roomy or self.side.more.isChecked())
        is_wide = is_open and self.width() >= SIDE_BY_SIDE_FROM
        self._halves.setDirection(way.LeftToRight if is_wide else way.TopToBottom)
        for at, share in enumerate((63, 37) if is_wide else (1, 3 * is_open)):
            self._halves.setStretch(at, share)

    def _listing(self, name: str) -> Listing | None:
        outcome, frame = self.outcome, None if self.player.isHidden() else self.player.frame
        result = outcome and (outcome.result or outcome.draft)
        blocks: tuple[Block, ...] = (*(frame.blocks if frame else ()), *result.blocks) if result else ()
        return next((block for block in blocks if isinstance(block, Listing) and block.name == name), None)

    def _source(self, spot: Spot) -> str:
        return self.session.document.text_in_tree(self.tree, *spot)

    def _draw(self) -> None:
        listing = self._listing(NODES)
        self.canvas.show_tree(self.tree, listing.table if listing else None)
        self.to_flaw.setVisible(bool(listing and "flaw" in listing.table.names))
        self.roll.setText(_("Roll back") if self.player.isHidden() else _("Stop"))
        self._show_hint()

    def _show_step(self) -> None:
        if not self.player.isHidden() and self.session.document.project.get(self.id):
            self._draw()
            listing, is_over = self._listing(NODES), self.player.step == self.player.slider.maximum()
            current = np.flatnonzero(listing.table["current"].values == 1) if listing and not is_over else np.empty(0)
            self.canvas.close_in(int(current[0]) if len(current) else None)

    def _toggle_player(self) -> None:
        self.canvas.finish_typing()
        self.player.pause()
        self.player.setVisible(self.player.isHidden())
        self.player.slider.setValue(self.player.slider.maximum() * self.player.isHidden())
        self.canvas.select(None)
        self.canvas.close_in(None)
        self._draw()

    def _go_to_flaw(self) -> None:
        picture = self.canvas.picture
        at = next(at for at in range(len(picture.tree.branches)) if picture.flaw(at)[0])
        self.canvas.reveal(next(spot for spot in picture.layout.spots(at) if spot.field == picture.flaw(at)[0]))

    def _show_hint(self) -> None:
        picture, spot = self.canvas.picture, self.canvas.spot
        field, flaw = picture.flaw(spot.at) if picture.selected else ("", "")
        topic = "end" if spot.field == "name" and picture.tree.branches[spot.at].kind == "end" else spot.field
        hint = _HINTS[topic if picture.selected or topic == "end" else ""]
        say(self.hint, *((flaw, "objection") if field == spot.field else (hint, "small")))

    def _offer_menu(self, at: QPoint) -> None:
        pop_up(self, at, self.commands())
