"""Draws the examples' pictures and the README's screenshot from the window: python projects/pictures.py [ID ...]"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from workbench.project.examples import Example, all_examples
from workbench.ui.interpreter import tune_interpreter
from workbench.ui.network.canvas import Canvas
from workbench.ui.neural.mlp.diagram import Diagram
from workbench.ui.neural.mlp.layout import FOOT, HEAD
from workbench.ui.neural.mlp.view import PerceptronView
from workbench.ui.results.chart import ChartView
from workbench.ui.results.hierarchy import HierarchyView
from workbench.ui.results.listing import ListingView
from workbench.ui.view import ItemView
from workbench.ui.window import Window

PICTURE_WIDTH = 560
# These would be crowded at the usual size.
DRAWN_LARGER = ("baskets", "energy", "small-web", "lecture-uncertainty")
LECTURE_SCENES = {
    "lecture-complex-systems": "Missing information, and noise",
    "lecture-examples": "ID3, step by step",
    "lecture-uncertainty": "PageRank",
    "lecture-neural": "Gates",
    "lecture-evolution": "Elastic maps",
}
SCREENSHOT = Path(__file__).parents[1] / "docs" / "main-job.png"


def settle(window: Window) -> None:
    QTest.qWait(100)
    while window.session.background.activities:
        QApplication.processEvents()
    QTest.qWait(100)


def open_example(window: Window, example: Example) -> None:
    window.files.open_example(example)
    settle(window)
    if example.id in LECTURE_SCENES:
        (scene,) = (one for one in window.session.document.scenes if one.title == LECTURE_SCENES[example.id])
        window.session.show(*scene.items)
        settle(window)
    if example.id == "robbery":
        canvas = window.workspace.findChildren(Canvas)[-1]
        QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=canvas.point_of("Area", 1))
        window.session.document.mark_saved(None, window.session.document.project)
        settle(window)


def subject(window: Window, example: Example) -> QWidget:
    """The first canvas or chart on show, or else the first table of results."""
    panes = list(window.workspace.panes.values())
    if isinstance(view := panes[0].view, PerceptronView):
        return view.side.answer if example.id == "spirals" else view.diagram
    drawn = [widget for pane in panes for _name, widget in pane.pictures()]
    found = [*drawn, *(listing for pane in panes for listing in pane.findChildren(ListingView)), view][
        example.id == "shops"
    ]
    return found.plot if isinstance(found, ChartView) else found


def draw(window: Window, example: Example, dark: bool) -> None:
    open_example(window, example)
    if example.id == "robbery" and not dark:
        window.grab().save(str(SCREENSHOT))
    widget = subject(window, example)
    if isinstance(widget, Canvas):
        widget.point_at(None, None)
        for remark in widget.remarks.values():
            remark.hide()
        top = min(widget.mapFromScene(box.place.topLeft()).y() for box in widget.boxes.values()) - 8
        picture = widget.grab(QRect(0, top, widget.width(), min(widget.width() * 2 // 3, widget.height() - top)))
    elif isinstance(widget, HierarchyView | ListingView | ItemView):
        picture = widget.grab(QRect(0, 0, width := min(widget.width(), 560), min(widget.height(), width * 234 // 420)))
    else:
        widget.parent().hide()
        widget.setParent(None)
        head, foot = (HEAD - 6, FOOT) if isinstance(widget, Diagram) else (0, 0)
        width, height = (720, 400) if example.id in DRAWN_LARGER else (420, 234)
        widget.setFixedSize(width, head + height + foot)
        widget.show()
        settle(window)
        picture = widget.grab(QRect(0, head, width, height))
    picture.scaledToWidth(PICTURE_WIDTH, Qt.TransformationMode.SmoothTransformation).save(str(example.picture(dark)))


if __name__ == "__main__":
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": "1.5"}
    app = QApplication()
    tune_interpreter(app)
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Path(folder))
        window.show()
        for dark in (False, True):
            window.set_theme("dark" if dark else "light")
            for example in (one for one in all_examples() if one.id in sys.argv[1:] or not sys.argv[1:]):
                draw(window, example, dark)
        window.close()
