"""Nothing outlives the view or the project that it belonged to."""

import gc
import weakref

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPointF
from PySide6.QtWidgets import QMenu, QWidget

import workbench as wb
from workbench.core.result import Result
from workbench.ui.results.chart import ChartView


def close_project(user):
    user.take(None)
    for _round in range(2):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()


def live_results():
    gc.collect()
    return sum(type(one) is Result for one in gc.get_objects())


@pytest.mark.parametrize("example", ["robbery", "logic-gates", "wildcatter-tree"])
def test_views_and_results_are_freed_with_their_project(user, example):
    results = live_results()
    user.take(wb.open_example(example))
    kept = [weakref.ref(user.document)]
    for id in [item.id for item in user.document.project.items]:
        user.window.session.show(id)
        user.wait()
        kept += map(weakref.ref, (*user.views, *user.views[0].findChildren(QWidget)))
    user.control("K")
    user.type("export", then="Escape")
    for menu in user.window.menuBar().actions():
        QMenu.menuInAction(menu).aboutToShow.emit()
    close_project(user)
    assert len(kept) > 100 and [one() for one in kept if one() is not None] == []
    assert live_results() == results


def test_the_points_of_a_chart_are_freed_after_a_click_on_one(user):
    document = wb.Document()
    document.add("Sales", wb.Table({"x": [1, 2, 3], "y": [4, 6, 5]}))
    document.show(document.analyse("scatter", "Sales", x="x", y="y").id)
    plot = user.take(document)[0].findChild(ChartView).plot
    plot.grab()
    points = weakref.ref(plot.box.addedItems[0].data)
    user.click(plot.viewport(), plot.mapFromScene(plot.box.mapViewToScene(QPointF(2, 6))))
    assert user.views[1].grid.currentIndex().row() == 1
    del plot
    close_project(user)
    assert points() is None
