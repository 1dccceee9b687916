"""Writes a report in any format. It needs no screen."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from PySide6.QtWidgets import QApplication

from workbench.core.errors import Refusal
from workbench.core.report import Part
from workbench.core.words import _, listed
from workbench.formats.atomic import write_file
from workbench.formats.reports.excel import write_excel
from workbench.formats.reports.web import write_html
from workbench.formats.reports.word import write_word
from workbench.project.document import Document
from workbench.project.reporting import report_parts
from workbench.ui.reports.drawing import draw
from workbench.ui.reports.pdf import write_pdf
from workbench.ui.theme import apply_theme, colours

WRITERS: dict[str, Callable[[list[Part], BinaryIO], None]] = {
    ".pdf": write_pdf,
    ".docx": write_word,
    ".html": write_html,
    ".xlsx": write_excel,
}


def write_report(project: Document, path: Path | str, items: Sequence[str] = (), title: str = "") -> Path:
    """The file's ending gives its format. Without `items`, all but the tables are reported."""
    path = Path(path)
    if (write := WRITERS.get(path.suffix.lower())) is None:
        raise Refusal(_("The name of a report must end in one of {endings}.").format(endings=listed(WRITERS)))
    named = {project[name].id: project[name] for name in ([items] if isinstance(items, str) else items)}
    if not (
        chosen := [*named.values()] or [item for item in project.project.items if item.method or item.kind == "record"]
    ):
        raise Refusal(_("The project has no results to report yet."))
    with for_paper():
        parts = report_parts(project, chosen, title.strip() or (project.path or path).stem, partial(draw, project))
        return write_file(path, partial(write, parts))


@contextmanager
def for_paper() -> Iterator[None]:
    """Views can be drawn inside, with no screen and in the light theme."""
    if QApplication.instance() is None:
        QApplication(["workbench", "-platform", "offscreen"])
    was_dark = colours().dark
    apply_theme("light")
    try:
        yield
    finally:
        apply_theme("dark" if was_dark else "light")
