"""What the search box can find."""

from collections.abc import Iterator
from functools import partial

from workbench.core.words import _
from workbench.project.examples import all_examples
from workbench.ui import questions
from workbench.ui.files import Files
from workbench.ui.search import Entry
from workbench.ui.session import Session


def method_entries(session: Session, files: Files) -> Iterator[Entry]:
    session.loading.result()
    for purpose in ("question", "analysis", "lesson", "look", "step"):
        for method in questions.methods(purpose):
            command, words = partial(questions.pose, method, session, files), f"{method.id} {method.description}"
            if purpose == "question":
                yield Entry(method.question, method.title, command, words, weight=1.5)
            elif purpose in ("analysis", "lesson"):
                yield Entry(method.title, method.question, command, words)
            else:
                look = _("chart") if method.subject.type.__name__ == "Table" else _("network")
                yield Entry(
                    method.title, _("step") if purpose == "step" else look, command, f"{words} {method.question}"
                )


def item_entries(session: Session) -> Iterator[Entry]:
    for item in session.document.project.items:
        yield Entry(item.name, _("in this project"), partial(session.show, item.id), item.notes)


def file_entries(session: Session, files: Files) -> Iterator[Entry]:
    for example in all_examples():
        yield Entry(example.title, _("example"), partial(files.open_example, example), example.summary)
    for path in session.preferences.recent:
        yield Entry(path.name, _("recent file"), partial(files.open, [path]))
