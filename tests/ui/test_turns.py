"""Work on the window's thread is spread over turns of the event loop, and still all gets done."""

import threading
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QApplication

import workbench as wb
from workbench.core.table import Column, Table
from workbench.models.registry import find_method
from workbench.ui import questions


class Paints(QObject):
    def __init__(self, widget):
        super().__init__(widget)
        self.count = 0
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


def test_new_views_are_painted_though_a_paint_fell_due_while_they_were_built(user):
    user.take(wb.open_example("robbery"))
    user.window.update()
    user.window.session.show(user.document.project.items[0].id)
    paints = Paints(user.views[0])
    QCoreApplication.sendPostedEvents(user.window, QEvent.Type.UpdateRequest)
    assert paints.count == 0
    user.qtbot.waitUntil(lambda: paints.count > 0)


def test_a_prepared_table_takes_the_keyboard_before_its_rows_have_come(user):
    document = wb.Document()
    table = document.add("Sales", Table([Column.blank("Price", 3)]))
    user.take(document)
    questions.answer(find_method("remove-duplicates"), user.window.session, table)
    user.wait()
    assert len(user.views[0].cells.table) == 1
    assert QApplication.focusWidget() is user.views[0].grid


def test_a_poll_leaves_what_ends_meanwhile_for_the_next(user):
    background, handed, may_end = user.window.session.background, [], threading.Event()
    slow = background.start("", partial(may_end.wait, 60), lambda _value: handed.append("slow"))
    background.start("", int, lambda _value: (handed.append("quick"), may_end.set(), slow.wait(None))).wait(None)
    background.poll()
    assert handed == ["quick"]
    background.poll()
    assert handed == ["quick", "slow"]


def test_a_new_view_waits_for_its_result_without_an_empty_drawing(user):
    document = wb.Document()
    table = document.add("Sales", Table([Column.blank("Price", 3)]))
    user.take(document)
    questions.answer(find_method("summary"), user.window.session, table)
    assert user.views[0].outcome is None and user.views[0].drawing.isHidden()
