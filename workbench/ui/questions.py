"""Turns a manager's question, a look or a step into an item: it finds the data that is needed, or asks for it."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING, Any

from workbench.core.words import _
from workbench.ui.popups import MenuEntry
from workbench.ui.session import Session

if TYPE_CHECKING:
    from workbench.core.method import Method, Purpose
    from workbench.project.items import Item
    from workbench.ui.files import Files

NEW_TABLE_SHAPE = (1, 4)
# The submenus of a table's analyses, with the families of methods in each.
TOPICS = {
    _("Predict and explain"): ("prediction", "neural", "bayes"),
    _("Find groups and patterns"): ("discovery",),
    _("Forecast, optimise and evolve"): ("forecasting", "evolution"),
    _("Decide and plan"): ("decision", "calculation", "risk", "exploring"),
}


def methods(purpose: Purpose) -> list[Method[Any]]:
    from workbench.models.registry import all_methods

    return sorted((method for method in all_methods() if method.purpose == purpose), key=lambda method: method.title)


def menu(purpose: Purpose, session: Session, id: str, families: Collection[str] = ()) -> list[MenuEntry]:
    """What can be asked of this item, or done to it."""
    from workbench.project.items import OWN_METHODS

    item = session.document[id]
    return [
        (_wording(method), partial(answer, method, session, item))
        for method in methods(purpose)
        if item.suits(method) and method.id not in OWN_METHODS.values()
        if item.kind != method.not_for and (not families or method.family in families)
    ]


def table_menu(session: Session, table: str) -> list[MenuEntry]:
    topics = [(title, menu("analysis", session, table, families)) for title, families in TOPICS.items()]
    topics.append((_("Methods for teaching"), menu("lesson", session, table)))
    return [*menu("question", session, table), None, *(topic for topic in topics if topic[1])]


def model_menu(session: Session, id: str) -> list[MenuEntry]:
    """What can be asked of a calculation, a network, a decision tree or a learned model."""
    return [*menu("question", session, id), *menu("analysis", session, id), *menu("lesson", session, id)]


def _wording(method: Method[Any]) -> str:
    if method.purpose in ("analysis", "lesson"):
        return _("{title}: {question}").format(title=method.title, question=method.question)
    return method.question if method.purpose == "question" else method.title


def pose(method: Method[Any], session: Session, files: Files) -> None:
    from workbench.models.bayes.network import Network
    from workbench.models.decision.payoffs import Payoffs
    from workbench.project.items import OWN_METHODS

    if method.subject.type is Payoffs:
        return new_decision(session)
    if method.starter and method.id in OWN_METHODS.values():
        return new_item(session, method.id)
    suitable = [item for item in session.document.project.items if item.suits(method) and item.kind != method.not_for]
    # What is on show goes before what that was made from.
    on_show = [*(item.id for item in session.visible), *(item.source for item in session.visible)]
    if method.starter and method.subject.type.__name__ == "Table":
        # Some other table, of sales say, is no plan or game.
        suitable = []

    def begin(subject: Item) -> None:
        session.show(subject.id) if subject.method == method.id else answer(method, session, subject)

    if suitable:
        begin(next((item for id in on_show for item in suitable if item.id == id), suitable[-1]))
    elif method.starter:
        with session.editing() as document, document.as_one(_("add “{name}”").format(name=method.title)):
            typed = document.add(_("{title}: figures").format(title=method.title), method.starter())
            analysis = document.analyse(method.id, typed.id, method.title)
        session.show(typed.id, analysis.id)
    elif method.subject.type is Network and method.purpose == "question":
        new_network(session)
    else:
        files.choose(method.subject.type.__name__, begin)


def answer(method: Method[Any], session: Session, subject: Item, **settings: Any) -> None:
    if method.purpose == "step":
        return _add_step(method, session, subject.id, settings)
    from workbench.core.table import Table

    if subject.kind == "network" and len(tables := session.document.project.holding(Table)) == 1:
        settings = {p.name: tables[0].id for p in method.settings if p.type is Table and p.required} | settings
    with session.editing() as document:
        analysis = document.analyse(method.id, subject.id, **settings)
        # A network or a calculation stays in view, as its findings or figures are changed there.
        document.show(*[subject.id] * (subject.kind in ("network", "calculation")), analysis.id)
    session.revealed.emit()


def new_item(session: Session, own_method: str) -> None:
    from workbench.models.registry import find_method

    method = find_method(own_method)
    assert method.starter
    with session.editing() as document:
        item = document.add(method.title, method.starter())
    session.show(item.id)


def new_decision(session: Session) -> None:
    from workbench.models.decision.editing import blank_payoffs

    with session.editing() as document:
        item = document.add(_("New decision"), blank_payoffs())
    session.show(item.id)


def new_network(session: Session) -> None:
    from workbench.models.bayes.network import Network

    with session.editing() as document:
        item = document.add(_("New network"), Network(()))
    session.show(item.id)


def new_table(session: Session) -> None:
    from workbench.core.table import Column, Table

    rows, columns = NEW_TABLE_SHAPE
    names = (_("Column {number}").format(number=at + 1) for at in range(columns))
    with session.editing() as document:
        item = document.add(_("New table"), Table(Column.blank(name, rows) for name in names))
    session.show(item.id)


def _add_step(method: Method[Any], session: Session, table: str, settings: dict[str, Any]) -> None:
    """It follows the chosen step of a prepared table. A plain table is left as it is, and gets a prepared one."""
    with session.editing() as document:
        if document[table].steps is None:
            table = document.prepare(table).id
        chosen, ids = session.chosen_step(table), [step.id for step in document[table].steps or ()]
        step = document.add_step(table, method, ids.index(chosen.id) + 1 if chosen else None, **settings)
        session.choose_step(table, step.id)
    if table not in (item.id for item in session.visible):
        session.show(table)
