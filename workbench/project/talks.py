"""A talk: scenes of a project, in the order in which they are presented."""

from typing import Any

from msgspec import Struct

# The tabs that a view has open, and the like. Only the view knows what they mean.
Pose = dict[str, int | str]


class Scene(Struct, frozen=True):
    """One or two `items` by id, with their `settings` and the `findings` of the networks that they rest on, as stored.

    With a `step`, the player starts there, and the presenter's clicks take it to `last_step`. If it `plays_on`, one
    more click runs it to the end. Of two players, they move that of the item `stepped`.
    """

    title: str
    caption: str = ""
    items: tuple[str, ...] = ()
    findings: dict[str, dict[str, Any]] = {}
    step: int | None = None
    last_step: int | None = None
    hides_answer: bool = False
    settings: dict[str, dict[str, Any]] = {}
    poses: dict[str, Pose] = {}
    plays_on: bool = False
    stepped: str = ""


class Talk(Struct, frozen=True):
    scenes: tuple[Scene, ...] = ()
