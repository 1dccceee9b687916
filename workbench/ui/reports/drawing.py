"""Draws a report's pictures with the window's own views, off the screen."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget

from workbench.core.blocks import Chart, Hierarchy
from workbench.core.chart import Rule
from workbench.core.report import PAGE_WIDTH, Paragraph, Part, Picture
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.bayes.infer import infer
from workbench.models.bayes.model import NetworkModel
from workbench.models.bayes.network import Network
from workbench.models.decision.trees.branches import DecisionTree
from workbench.models.neural.mlp.pacing import Paced, Run
from workbench.models.neural.som.model import MapModel
from workbench.models.neural.som.scene import Scene
from workbench.project.document import Document
from workbench.project.items import Item
from workbench.ui.canvas.viewport import Viewport
from workbench.ui.network.drawing import Drawing
from workbench.ui.network.readouts import readouts
from workbench.ui.neural.mlp.drawing import draw_figures, draw_network
from workbench.ui.neural.mlp.layout import Layout
from workbench.ui.neural.som import pictures
from workbench.ui.neural.som.canvas import MapCanvas
from workbench.ui.pictures import picture_bytes
from workbench.ui.results.chart import ChartView
from workbench.ui.results.hierarchy import HierarchyView
from workbench.ui.results.twigs import Plan, draw_box, draw_way
from workbench.ui.theme import colours, dress, font
from workbench.ui.tree.layout import first_folds
from workbench.ui.tree.picture import still_tree
from workbench.ui.widgets import column, panel

# Views are drawn a little larger than they print, so that their type matches the page's.
DRAWN_WIDTH, WIDEST_CANVAS, TALLEST, WINDOW_HEIGHT, FIGURE_HEIGHT = 760, 1500, 800, 760, 400
LARGEST_TREE, MOST_TWIGS, MOST_ROWS_RETRAINED = 1200, 80, 10_000


def draw(document: Document, subject: Chart | Hierarchy | Item) -> Iterator[Part]:
    if isinstance(subject, Chart):
        # On paper a line has no grip to drag it by.
        marks = tuple(replace(mark, setting="") if isinstance(mark, Rule) else mark for mark in subject.marks)
        (chart := ChartView()).show_block(replace(subject, marks=marks))
        yield _picture(subject.title, chart, DRAWN_WIDTH)
    elif isinstance(subject, Hierarchy):
        yield from _unfolded(subject)
    else:
        yield from _canvases(document, subject)


class _Painted(QWidget):
    def __init__(self, size: QSize, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint
        self.setFixedSize(size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint(painter)


def _unfolded(tree: Hierarchy) -> Iterator[Picture]:
    """Paper has no knobs, so a tree is drawn whole or not at all."""
    if not 0 < len(tree.twigs) <= MOST_TWIGS:
        return
    plan = Plan(tree)
    boxes = plan.boxes(set(plan.children))
    width, height = max(box.right() for box in boxes.values()), max(box.bottom() for box in boxes.values())

    def paint(painter: QPainter) -> None:
        for at, box in boxes.items():
            if parent := boxes.get(tree.twigs[at].parent):
                draw_way(painter, tree.twigs[at], parent, box)
            draw_box(painter, tree.twigs[at], box, not plan.children[at], False)

    if max(width, height) <= LARGEST_TREE:
        (view := HierarchyView()).show_block(tree)
        whole = _Painted(QSize(int(width) + 4, int(height) + 4), paint)
        yield _picture(tree.title, panel(column(view.legend, whole)), max(DRAWN_WIDTH, whole.width()))


def _canvases(document: Document, item: Item) -> Iterator[Part]:
    result = outcome.result if (outcome := document.outcome(item.id)) else None
    if isinstance(item.content, DecisionTree):
        yield _whole(item.name, still_tree(item.content, result))
        if first_folds(item.content.outline):
            yield Paragraph(
                _("The tree is too large to draw whole. Its branches are listed under Assumptions."), "note"
            )
    elif isinstance(item.content, Network) and item.content.nodes:
        yield _network(item.name, item.content, item.settings, result)
    elif result is None:
        return
    elif isinstance(result.model, NetworkModel) and document[item.source].gives(Table):
        yield _network(item.name, result.model.network, {}, infer(result.model.network))
    elif isinstance(result.model, MapModel):
        yield from _maps(Scene(result.model.grid, {block.name: block for block in result.blocks}), result)
    elif item.method == "mlp" and (result.rows_used or 0) <= MOST_ROWS_RETRAINED:
        # The diagram is the player's last step, which a stored result lacks.
        yield from _perceptron(document.run(item.id))


def _network(title: str, network: Network, settings: dict[str, object], result: Result | None) -> Picture:
    (drawing := Drawing()).show_network(network)
    drawing.show_readouts(readouts(network, 0, settings, result))
    return _whole(title, drawing)


def _maps(scene: Scene, result: Result) -> Iterator[Part]:
    terms, each = range(len(scene.terms)), pictures.PLANES_A_PAGE
    shown = [(_("The map and its segments"), pictures.segments)]
    shown += [(_("The classes in each cell"), pictures.hits)] * ("classes" in result.tables)
    shown += [
        (_("Each input across the map"), partial(pictures.planes, terms=terms[at:][:each])) for at in terms[::each]
    ]
    for title, picture in shown:
        (canvas := MapCanvas()).show_scene(scene, picture)
        canvas.setFixedHeight(FIGURE_HEIGHT)
        yield from (Paragraph(title, "caption"), _picture(title, canvas, DRAWN_WIDTH))


def _perceptron(result: Result) -> Iterator[Part]:
    assert result.timeline is not None
    paced = Paced(Run(result.timeline), "epoch")
    scene, size, title = paced.frame(paced.last_step), QSize(DRAWN_WIDTH, FIGURE_HEIGHT), _("The network")
    widest = max(QFontMetrics(font(12)).horizontalAdvance(neuron.name) for neuron in scene.layers[0].neurons)
    places = Layout(scene.layers, size, widest)

    def paint(painter: QPainter) -> None:
        draw_network(painter, scene, places, [])
        draw_figures(painter, scene, places)

    yield from (Paragraph(title, "caption"), _picture(title, _Painted(size, paint), DRAWN_WIDTH))
    yield Paragraph(_("Blue weights are positive, and orange ones negative."), "note")


def _whole(title: str, canvas: Viewport) -> Picture:
    canvas.setBackgroundBrush(QColor(colours().surface))
    size = canvas.scene().itemsBoundingRect().size().toSize() + QSize(12, 12)
    canvas.setFixedSize(size.boundedTo(size.scaled(WIDEST_CANVAS, WIDEST_CANVAS, Qt.AspectRatioMode.KeepAspectRatio)))
    return _picture(title, canvas, max(DRAWN_WIDTH, canvas.width()))


def _picture(title: str, view: QWidget, width: int) -> Picture:
    """A chart takes its height from its window, so it is given one."""
    window, page = QWidget(), panel(column(view, None), "surface")
    dress(window)
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.resize(width, WINDOW_HEIGHT)
    page.setParent(window)
    page.resize(width, WIDEST_CANVAS)
    window.show()
    for _pass in range(2):
        QApplication.sendPostedEvents()
        view.grab()
    scale = min(PAGE_WIDTH / width, TALLEST / view.height())
    png = picture_bytes(view, ".png", scale)
    picture = Picture(title, png, round(view.width() * scale), round(view.height() * scale))
    window.close()
    window.deleteLater()
    return picture
