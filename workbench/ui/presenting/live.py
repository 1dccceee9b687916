"""The items of one scene, live, as the talk and its handout show them."""

from PySide6.QtCore import Qt

from workbench.project.rehearsal import Rehearsal
from workbench.project.talks import Scene
from workbench.ui.presenting.taking import Posed
from workbench.ui.results.blocks import BlockList
from workbench.ui.results.player import STEPS_A_SECOND, Player
from workbench.ui.session import Session
from workbench.ui.tree.side import Side
from workbench.ui.tree.view import DecisionTreeView
from workbench.ui.view import Verdict
from workbench.ui.workspace import Workspace

SECONDS_OF_PLAY = 15


class LiveScene(Workspace):
    def __init__(self, session: Session, rehearsal: Rehearsal) -> None:
        super().__init__(session, is_bare=True)
        self.session, self.rehearsal, self.scene, self._is_posed = session, rehearsal, Scene(""), True
        session.changed.connect(self._follow)

    @property
    def player(self) -> Player | None:
        """The one that the presenter's clicks move."""
        panes = sorted(self.panes.values(), key=lambda pane: pane.view.id != self.scene.stepped)
        return next((player for pane in panes for player in pane.findChildren(Player) if player.timeline), None)

    def enter(self, scene: Scene) -> None:
        self.scene, self._is_posed = scene, False
        self.rehearsal.stage(scene)
        self.session.replace(self.rehearsal)

    def toggle_answer(self) -> None:
        self.rehearsal.hides_answers, self._is_posed = not self.rehearsal.hides_answers, False
        self.session.refresh()

    def toggle_tools(self) -> None:
        self.is_bare = not self.is_bare
        self.session.refresh()

    def go_on(self) -> bool:
        """Reveals the answer, takes a step, plays on, or cuts the playing short. False if none of that is left."""
        if self.rehearsal.hides_answers:
            self.toggle_answer()
            return True
        if not (player := self.player) or not (left := player.slider.maximum() - (step := player.slider.value())):
            return False
        if step < (self.scene.last_step or 0):
            player.slider.setValue(step + 1)
        elif not self.scene.plays_on:
            return False
        elif player.is_playing:
            player.slider.setValue(step + left)
        else:
            quick_enough = (name for name, rate in STEPS_A_SECOND.items() if rate >= max(left / SECONDS_OF_PLAY, 1))
            player.speed.setCurrentText(next(quick_enough, [*STEPS_A_SECOND][-1]))
            player.play()
        return True

    def go_back(self) -> bool:
        """Takes back the last step or the playing. False if there was none."""
        first = self.scene.step or 0
        last = max(first, self.scene.last_step or 0)
        if not (player := self.player) or (step := player.slider.value()) <= first:
            return False
        if step > last and not self.scene.plays_on:
            return False
        player.pause()
        player.slider.setValue(min(step - 1, last))
        return True

    def _follow(self) -> None:
        if not self._is_posed and not any(map(self.rehearsal.next_job, self.panes)):
            self._is_posed = True
            self._pose()
        for player in self.findChildren(Player):
            player.reminder = ""
            player.moved.connect(self._keep_the_ending, Qt.ConnectionType.UniqueConnection)
        for tree in self.findChildren(DecisionTreeView):
            tree.foot.setHidden(self.is_bare)
        self._keep_the_ending()

    def _pose(self) -> None:
        for id, pane in self.panes.items():
            if isinstance(pane.view, Posed) and id in self.scene.poses:
                pane.view.take_pose(self.scene.poses[id])
        if self.scene.step is not None and (player := self.player):
            # A decision tree keeps its player out of sight until it is asked for.
            player.show()
            player.slider.setValue(self.scene.step)

    def _keep_the_ending(self) -> None:
        """The headline, and whatever the step does not draw, are those of the last step and would give it away."""
        for pane in self.panes.values():
            players = [p for p in pane.findChildren(Player) if p.timeline and p.slider.value() < p.slider.maximum()]
            drawn = {block.name for player in players if player.frame for block in player.frame.blocks}
            for ending in (*pane.findChildren(Verdict), *pane.findChildren(Side)):
                ending.setVisible(not players)
            for blocks in pane.findChildren(BlockList):
                for (_kind, name), part in blocks.parts.items():
                    part.setVisible(not players or name in drawn)
