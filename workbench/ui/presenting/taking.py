"""Takes down how the items on show stand in the window, for a scene to show them so again."""

from typing import Any, Protocol, runtime_checkable

from PySide6.QtWidgets import QWidget

from workbench.project.talks import Pose
from workbench.ui.results.player import Player
from workbench.ui.view import ItemView

# Clicks take a run as short as the first to its end. A longer one gets the second, and then plays on.
MOST_CLICKS, FIRST_CLICKS = 20, 5


@runtime_checkable
class Posed(Protocol):
    """A view with tabs or the like, whose state is not part of the project."""

    def pose(self) -> Pose: ...

    def take_pose(self, pose: Pose) -> None: ...


def as_shown(workspace: QWidget, ids: list[str]) -> dict[str, Any]:
    """The details of a scene."""
    views = [view for id in ids for view in workspace.findChildren(ItemView) if view.id == id and view.isVisible()]
    poses = {view.id: view.pose() for view in views if isinstance(view, Posed)}
    for view in views:
        for player in view.findChildren(Player):
            if player.timeline and (left := player.slider.maximum() - (step := player.slider.value())):
                last = step + (FIRST_CLICKS if (is_long := left > MOST_CLICKS) else left)
                return {"poses": poses, "stepped": view.id, "step": step, "last_step": last, "plays_on": is_long}
    return {"poses": poses, "stepped": "", "step": None, "last_step": None, "plays_on": False}
