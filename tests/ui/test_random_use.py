"""What random use of the window has found. Its driver depends on timing, so it is in tests/benchmarks/."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import delete

import workbench as wb
from workbench.project.items import OWN_METHODS
from workbench.ui import questions
from workbench.ui.decision.link_dialog import LinkDialog
from workbench.ui.prompts import ask, ask_text
from workbench.ui.results.blocks import BlocksView
from workbench.ui.results.chart import ChartView
from workbench.ui.tree.layout import Spot


def test_a_grid_can_lose_the_cell_that_is_being_typed_in(user):
    document = wb.Document()
    document.add("Orders", wb.Table({"Price": [1, 2], "Units": [3, 4]}))
    (view,) = user.take(document)
    user.click_cell(view.grid, 1, 1)
    user.type("7", then=None)
    with user.window.session.editing():
        document.delete_columns("Orders", "Units")
    assert view.grid.cells.shape == (3, 1)
    assert document["Orders"].content["Price"].cells() == [1, 2]


def test_the_link_dialog_makes_no_widget_that_would_outlive_it(user, linked):
    linked.add("Plan", wb.calculation_of([{"name": "Price", "value": 4}, {"name": "Sales", "value": "=2 * Price"}]))
    user.take(linked)
    before = set(QApplication.topLevelWidgets())
    dialog = LinkDialog(user.window, linked.project, linked["Defence"].id)
    dialog.source.setCurrentText("Plan")
    user.wait()
    assert dialog.text == "Plan!Sales"
    assert not [widget for widget in set(QApplication.topLevelWidgets()) - before if widget.parent() is None]


def test_a_tree_can_be_deleted_while_it_is_being_typed_in(user):
    document = wb.Document()
    document.add("Orders", wb.Table({"Price": [1, 2]}))
    user.take(document)
    questions.new_item(user.window.session, OWN_METHODS["tree"])
    user.wait()
    (view,) = user.views
    view.canvas.type_at(Spot(0, "name"))
    user.type("x", then=None)
    with user.window.session.editing():
        document.remove(view.id)
    user.wait()
    assert [view.item.name for view in user.views] == ["Orders"]


def test_a_question_has_no_answer_once_the_view_that_asked_has_closed(user):
    view = QWidget(user.window)

    def close_and_accept():
        delete(view)
        QApplication.activeModalWidget().accept()

    QTimer.singleShot(0, close_and_accept)
    assert ask_text(view, "Rename", "Old") is None


def test_a_message_can_offer_nothing_but_cancel(user):
    asked = user.will_answer("Cancel")
    assert ask(user.window, "The disk is full.") is None and asked == ["The disk is full."]


def test_a_chart_can_be_made_while_rows_are_chosen(qtbot):
    qtbot.addWidget(view := BlocksView())
    view.ring_rows(np.array([1]))
    view.show_blocks(wb.scatter(wb.Table({"x": [1, 2, 3], "y": [4, 6, 5]}), x="x", y="y").blocks, ())
    view.grab()
    rings = max(view.findChild(ChartView).plot.box.addedItems, key=lambda item: item.zValue())
    assert [along.tolist() for along in rings.getData()] == [[2], [6]]
