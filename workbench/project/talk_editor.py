"""The edits that can be made to a talk. Scenes count from 0."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from workbench.core.errors import Refusal
from workbench.core.identity import new_id
from workbench.core.words import _
from workbench.project.editor import Editor
from workbench.project.finding_editor import FINDINGS
from workbench.project.items import Item, Project
from workbench.project.jobs import upstream
from workbench.project.talks import Scene, Talk


class TalkEditor(Editor):
    @property
    def talk(self) -> Item | None:
        return next(iter(self.project.holding(Talk)), None)

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return self.content(self.talk.id, Talk).scenes if self.talk else ()

    def add_scene(self, title: str, caption: str = "", items: Sequence[str] = (), **details: Any) -> None:
        """Adds a last scene of up to two items, with the settings and findings that they have now."""
        scene = _changed(Scene(""), title=title, caption=caption, **self._taken(items) | details)
        self._set_scenes(_("add a scene"), [*self.scenes, scene])

    def retake_scene(self, at: int, items: Sequence[str] | None = None, **details: Any) -> None:
        """Gives a scene the settings and findings that its items, or these others, have now."""
        own = [id for id in self.scenes[self._place(at)].items if self.project.get(id)]
        self.change_scene(at, **self._taken(own if items is None else items) | details)

    def change_scene(self, at: int, **changes: Any) -> None:
        scenes = list(self.scenes)
        scenes[self._place(at)] = _changed(scenes[at], **changes)
        self._set_scenes(_("edit a scene"), scenes)

    def move_scene(self, at: int, to: int) -> None:
        scenes = list(self.scenes)
        scenes.insert(self._place(to), scenes.pop(self._place(at)))
        self._set_scenes(_("move a scene"), scenes)

    def remove_scene(self, at: int) -> None:
        self._set_scenes(_("delete a scene"), [*self.scenes[: self._place(at)], *self.scenes[at + 1 :]])

    def _taken(self, items: Sequence[str]) -> dict[str, Any]:
        shown = [self[name] for name in ([items] if isinstance(items, str) else items)]
        if len(shown) > 2 or any(item.kind == "talk" for item in shown):
            raise Refusal(_("A scene shows one or two items, or only its caption."))
        networks = [used for item in shown for used in (item, *upstream(self.project, item)) if used.kind == "network"]
        return {
            "items": tuple(item.id for item in shown),
            "findings": {item.id: {str(kind): item.settings.get(kind, {}) for kind in FINDINGS} for item in networks},
            "settings": {item.id: item.settings for item in shown if item.method and item.kind != "network"},
        }

    def _place(self, at: int) -> int:
        if not (isinstance(at, int) and 0 <= at < len(self.scenes)):
            raise Refusal(_("There is no scene {number}.").format(number=at))
        return at

    def _set_scenes(self, label: str, scenes: list[Scene]) -> None:
        talk = self.talk or Item(new_id(), self.project.free_name(_("Scenes")))
        self._put(label, replace(talk, content=Talk(tuple(scenes))))


def staged(project: Project, scene: Scene) -> Project:
    """The project with the scene's settings, and its findings but for those on nodes and states deleted since."""
    for id, settings in scene.settings.items():
        if item := project.get(id):
            item = replace(item, settings=item.settings | {n: own for n, own in settings.items() if n in item.settings})
            # A table that they name may have been made from this very item since.
            if all(used.id != id for used in upstream(project, item)):
                project = project.with_item(item)
    for id, findings in scene.findings.items():
        if (item := project.get(id)) and item.kind == "network":
            nodes = item.content.flat.by_id  # type: ignore[union-attr]
            kept = {
                kind: {
                    n: own
                    for n, own in given.items()
                    if n in nodes and (kind == "likelihoods" or own in nodes[n].state_ids)
                }
                for kind, given in findings.items()
            }
            project = project.with_item(replace(item, settings=item.settings | kept))
    return project


def _changed(scene: Scene, **changes: Any) -> Scene:
    try:
        return msgspec.convert(msgspec.to_builtins(replace(scene, **changes)), Scene)
    except (TypeError, msgspec.ValidationError) as error:
        raise Refusal(_("A scene cannot hold that: {cause}.").format(cause=error)) from error
