"""The copy of a project on which a talk is given. It has no file, so nothing done in a scene can reach one."""

from contextlib import suppress

from workbench.core.errors import Refusal
from workbench.core.progress import report_progress
from workbench.core.result import Result
from workbench.core.words import _
from workbench.models.decision.trees.rollback import ASSUMPTIONS
from workbench.project.document import Document
from workbench.project.file import Snapshot
from workbench.project.history import History
from workbench.project.jobs import Outcome
from workbench.project.talk_editor import staged
from workbench.project.talks import Scene


class Rehearsal(Document):
    """While it `hides_answers`, the items on show have no result, as if they were still to be worked out."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._original = self.project
        self._prepared: dict[str, Outcome] = {}
        self.hides_answers = False

    def stage(self, scene: Scene) -> None:
        """Takes back whatever was tried in the last scene."""
        self.history = History(staged(self._original, scene))
        self.shown = tuple(id for id in scene.items if self.project.get(id))
        self.hides_answers = scene.hides_answer
        # A document forgets what was worked out for other settings and findings.
        for id in self.shown:
            if self[id].method and (key := self.job(id).key) in self._prepared:
                self.keep(key, self._prepared[key])

    def prepare_scenes(self) -> "Rehearsal":
        """Works every scene out beforehand, which also loads all that it needs."""
        for done, scene in enumerate(self.scenes):
            report_progress(done / len(self.scenes))
            self.stage(scene)
            self.hides_answers = False
            for id in self.shown:
                with suppress(Refusal):
                    self.run(id) if self[id].method else self.content_of(id)
                if self[id].method and (outcome := self.outcome(id)):
                    self._prepared[self.job(id).key] = outcome
        return self

    def outcome(self, item: str) -> Outcome | None:
        found = super().outcome(item)
        if found and found.result and self.hides_answers and self[item].id in self.shown:
            draft = None
            if self[item].kind == "tree" and (steps := found.result.timeline):
                # The class needs the worked-out probabilities and payoffs, which are all that the first step shows.
                assumptions = (block for block in found.result.blocks if block.name == ASSUMPTIONS)
                draft = Result("", (*steps.frame(0).blocks, *assumptions))
            return Outcome(refusal=_("What do you expect?"), resolved=found.resolved, is_hidden=True, draft=draft)
        return found
