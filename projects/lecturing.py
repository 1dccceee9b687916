"""What the lectures share: scenes made of the other examples' items."""

from functools import cache

import workbench as wb
from workbench.project.examples import FOLDER

# As a scene's last step: to the end, however long that is.
END = 10**6


@cache
def _example(id):
    return wb.open_project(FOLDER / f"{id}.dwb")


class Lecture(wb.Document):
    def borrow(self, reference):
        """The id of an item, given as example#name."""
        example, _mark, name = reference.partition("#")
        return self.copy_from(_example(example), name).id

    def scene(self, title, caption, *items, steps=None, play=False, hide=False):
        """`items` are ids, or example#name. `steps` are the first and the last."""
        ids = [self.borrow(item) if "#" in item else item for item in items]
        first, last = steps or (None, None)
        self.add_scene(title, caption, ids, step=first, last_step=last, plays_on=play, hides_answer=hide)
        self.show(self.talk.id)

    def words(self, title, *paragraphs):
        self.scene(title, "\n\n".join(paragraphs))
