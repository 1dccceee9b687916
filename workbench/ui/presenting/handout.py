"""A talk on paper: each scene's title and caption over a picture of it. It needs no screen."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication, QPushButton, QScrollArea, QToolButton, QWidget

from workbench.core.errors import Refusal
from workbench.core.progress import report_progress
from workbench.core.report import PAGE_WIDTH, Paragraph, Part, Picture
from workbench.core.words import _, listed
from workbench.formats.atomic import write_file
from workbench.project.document import Document
from workbench.project.rehearsal import Rehearsal
from workbench.project.talks import Scene
from workbench.ui.network.view import NetworkView
from workbench.ui.neural.mlp.diagram import SIGN_KEY, Diagram
from workbench.ui.pictures import picture_bytes
from workbench.ui.preferences import Preferences
from workbench.ui.presenting.live import LiveScene
from workbench.ui.reports.writing import WRITERS, for_paper
from workbench.ui.results.blocks import Titled
from workbench.ui.results.player import Player
from workbench.ui.session import Session
from workbench.ui.table.filtering import FilterLine
from workbench.ui.theme import dress
from workbench.ui.widgets import column

ENDINGS = (".pdf", ".docx", ".html")
# Two scenes fill a page.
DRAWN_WIDTH, DRAWN_HEIGHT = 920, 520
# Less than this of a chart or a table, at the foot of the picture, tells nothing.
LEAST_SHOWN = 60


def write_handout(project: Document, path: Path | str, title: str = "", answers: bool = True) -> Path:
    """With `answers`, each scene is shown as the presenter's clicks leave it, and otherwise as it begins."""
    path = Path(path)
    if path.suffix.lower() not in ENDINGS:
        raise Refusal(_("The name of a handout must end in one of {endings}.").format(endings=listed(ENDINGS)))
    if not project.scenes:
        raise Refusal(_("The project has no scenes."))
    with for_paper():
        parts = [Paragraph(title.strip() or (project.path or path).stem, "title"), *_scenes(project, answers)]
        return write_file(path, partial(WRITERS[path.suffix.lower()], parts))


class _Sitting(Session):
    def warm_worker(self) -> None:
        """Every scene has been worked out, and nobody will change one."""


def _scenes(project: Document, answers: bool) -> Iterator[Part]:
    rehearsal, window = Rehearsal(project.snapshot()).prepare_scenes(), QWidget()
    dress(window)
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.setFixedSize(DRAWN_WIDTH, DRAWN_HEIGHT)
    with TemporaryDirectory() as folder:
        session = _Sitting(window, Preferences(Path(folder)))
        window.setLayout(column(live := LiveScene(session, rehearsal)))
        window.show()
        try:
            for at, scene in enumerate(rehearsal.scenes):
                report_progress(at / len(rehearsal.scenes))
                yield Paragraph(f"{at + 1}. {scene.title}", "heading")
                yield from [Paragraph(scene.caption)] * bool(scene.caption.strip())
                live.enter(_finished(scene) if answers else scene)
                if rehearsal.shown:
                    yield from _drawn(live)
                if len(rehearsal.shown) < len(scene.items):
                    yield Paragraph(_("An item of this scene has been deleted from the project."), "warning")
        finally:
            session.close()
            window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _finished(scene: Scene) -> Scene:
    step = 2**30 if scene.plays_on else max(scene.step or 0, scene.last_step or 0) or scene.step
    return replace(scene, step=step, hides_answer=False)


def _drawn(live: LiveScene) -> Iterator[Part]:
    """Paper has no use for buttons, hints and scroll bars. Of a player, only the caption follows the picture."""
    _settle(live)
    players = [player for player in live.findChildren(Player) if player.isVisible()]
    for control in (*players, *live.findChildren(QPushButton), *live.findChildren(QToolButton)):
        control.hide()
    for line in live.findChildren(FilterLine):
        line.setVisible(bool(line.text()))
    for view in live.findChildren(NetworkView):
        view.hint.setText("")
    for diagram in live.findChildren(Diagram):
        diagram.hint.setText(SIGN_KEY)
    for page in live.findChildren(QScrollArea):
        page.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    _settle(live)
    for page in live.findChildren(QScrollArea):
        _hide_stubs(page)
    scale = PAGE_WIDTH / live.width()
    yield Picture(live.scene.title, picture_bytes(live, ".png", scale), PAGE_WIDTH, round(live.height() * scale))
    yield from (Paragraph(player.caption.text(), "note") for player in players)


def _hide_stubs(page: QScrollArea) -> None:
    """What is hidden keeps its room, so that nothing else moves."""
    for part in page.findChildren(Titled):
        room = page.height() - part.body.mapTo(page, QPoint()).y()
        if room < min(part.body.height(), LEAST_SHOWN):
            (policy := part.sizePolicy()).setRetainSizeWhenHidden(part.isVisible())
            part.setSizePolicy(policy)
            part.hide()


def _settle(live: LiveScene) -> None:
    """Views take their sizes from their first painting, and their frames from work in the background."""
    background = live.session.background
    for _pass in range(2):
        while background.activities:
            report_progress()
            background.activities[0].task.wait(0.1)
            background.poll()
        QApplication.processEvents()
        live.grab()
