"""The edits that can be made to a project. Items, columns, nodes and states are given by name."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from msgspec.structs import replace

from workbench.core.column_formulas import recomputed
from workbench.core.errors import Refusal
from workbench.core.identity import new_id
from workbench.core.method import Method
from workbench.core.settings import Parameter
from workbench.core.table import Table, as_table
from workbench.core.words import _, find_name
from workbench.models.registry import find_method
from workbench.project.history import History
from workbench.project.items import OWN_METHODS, Content, Item, Project
from workbench.project.jobs import upstream
from workbench.project.naming import to_stored

C = TypeVar("C", bound=Content)
Typed = str | float | None


class Editor:
    """Every edit goes through `apply`, and can be undone. A refused edit changes nothing."""

    def __init__(self, project: Project | None = None) -> None:
        self.history = History(project or Project())
        # While this is set, edits join one step of the history.
        self.gesture: object = None

    @property
    def project(self) -> Project:
        return self.history.project

    def __getitem__(self, item: str) -> Item:
        return self.project[item]

    def __iter__(self) -> Iterator[str]:
        return (item.name for item in self.project.items)

    def apply(self, label: str, project: Project) -> None:
        if not project.is_same_as(self.project):
            self.history.record(label, project, self.gesture)

    @contextmanager
    def as_one(self, label: str) -> Iterator[None]:
        """The edits made inside become one, or else none of them is made."""
        history, self.history = self.history, History(self.project)
        try:
            yield
            project = self.project
        finally:
            self.history = history
        self.apply(label, project)

    def undo(self) -> None:
        self.history.undo()

    def redo(self) -> None:
        self.history.redo()

    def add(self, name: str, content: Content, /, **settings: Any) -> Item:
        """Adds a table, network, payoff table, calculation or decision tree. A name already in use is numbered."""
        item = Item(new_id(), self.project.free_name(checked_text(name).strip()), _current(as_table(content)))
        if item.kind in ("analysis", "record", "talk"):
            raise Refusal(
                _("A project holds a Table, Network, Payoffs, Calculation or DecisionTree, not a {given}.").format(
                    given=type(content).__name__
                )
            )
        return self._add(replace(item, method=OWN_METHODS.get(item.kind, "")), settings)

    def analyse(self, method: str | Method[Any], source: str, name: str = "", /, **settings: Any) -> Item:
        """Adds an analysis that runs `method` on the item `source`, and follows its edits and findings."""
        found = method if isinstance(method, Method) else find_method(checked_text(method))
        if found.purpose == "step":
            raise Refusal(_("“{method}” is a step of preparation. Add it to a prepared table.").format(method=found.id))
        is_own = found.id in OWN_METHODS.values() and found.id != OWN_METHODS["network"]
        if is_own or not self[source].suits(found):
            message = _("“{method}” works on a {wanted} of its own, and cannot be added to “{name}”.")
            if not is_own:
                message = _("“{name}” is not a {wanted}.")
            raise Refusal(message.format(method=found.id, wanted=found.subject.type.__name__, name=self[source].name))
        name = self.project.free_name(checked_text(name).strip() or f"{found.title}: {self[source].name}")
        return self._add(Item(new_id(), name, None, found.id, self[source].id), settings)

    def copy_from(self, other: "Editor", item: str) -> Item:
        """Adds an item of another project, with whatever it rests on that is not here yet."""
        with self.as_one(_("add “{name}”").format(name=other[item].name)):
            for used in (*reversed(upstream(other.project, other[item])), other[item]):
                if not self.project.get(used.id) and not other.project.owner_of(used.id):
                    self._put("", replace(used, name=self.project.free_name(used.name)))
        return self[other[item].id]

    def remove(self, item: str) -> None:
        if self.project.owner_of(item):
            raise Refusal(_("That is a step. Remove it from its prepared table."))
        self.apply(_("delete “{name}”").format(name=self[item].name), self.project.without(self[item].id))

    def rename(self, item: str, name: str) -> None:
        self._put(_("rename"), replace(self[item], name=checked_text(name).strip()))

    def annotate(self, item: str, notes: str | None) -> None:
        self._put(_("edit notes"), replace(self[item], notes=checked_text(notes or "")))

    def content_of(self, id: str) -> Content:
        return self.project.content_of(id)

    def content(self, item: str, wanted: type[C]) -> C:
        if not (self[item].gives(wanted) and isinstance(content := self.content_of(self[item].id), wanted)):
            raise Refusal(_("“{name}” is not a {kind}.").format(name=self[item].name, kind=wanted.__name__))
        return content

    def set_content(self, item: str, content: Content, label: str = "") -> None:
        """A table that is replaced like this no longer has a source to reload from."""
        if self[item].kind == "record":
            raise Refusal(_("A decision record cannot be changed. Decide again to make another."))
        if not isinstance(self[item].content, type(content := as_table(content))):
            message = _("“{name}” does not hold a {kind} of its own.")
            raise Refusal(message.format(name=self[item].name, kind=type(content).__name__))
        changed = replace(self[item], content=_current(content), origin=None)
        self._put(label or _("edit “{name}”").format(name=changed.name), changed)

    def set(self, item: str, /, **settings: Any) -> None:
        changed = self._configured(self[item], settings)
        parameters = find_method(changed.method).parameters
        self._put(_("change “{title}”").format(title=", ".join(parameters[n].setting.title for n in settings)), changed)

    def _put(self, label: str, item: Item) -> None:
        self.apply(label, self.project.with_item(item))

    def _table_item(self, table: str) -> Item:
        if not self[table].gives(Table):
            raise Refusal(_("“{name}” is not a Table.").format(name=self[table].name))
        return self[table]

    def _add(self, item: Item, settings: dict[str, Any]) -> Item:
        with self.as_one(_("add “{name}”").format(name=item.name)):
            self._put("", item)
            if item.method or settings:
                # Defaults are stored too, so that a later version's defaults cannot change a saved analysis.
                defaults = {p.name: p.default for p in _own_settings(item)} if item.method else {}
                self._put("", self._configured(item, defaults | settings))
        return self[item.id]

    def _configured(self, item: Item, settings: dict[str, Any]) -> Item:
        if not item.method:
            raise Refusal(_("“{name}” has no settings.").format(name=item.name))
        parameters = _own_settings(item)
        names = [parameter.name for parameter in parameters]
        given = {names[find_name(name, names, _("setting"))]: value for name, value in settings.items()}
        new, changes = item, set[str]()
        for parameter in parameters:
            # Columns and labels that were chosen in another input mean nothing in the new one.
            if parameter.name in given or {parameter.setting.of, parameter.setting.labels_of} & changes:
                stored = to_stored(parameter, given.get(parameter.name), new, self.project, self.content_of)
                new = replace(new, settings=new.settings | {parameter.name: stored})
                if parameter.name not in item.settings or item.settings[parameter.name] != stored:
                    changes.add(parameter.name)
        for parameter in parameters:
            if parameter.name in changes:
                parameter.require_effect(find_method(item.method).defaults | new.settings)
        if any(used.id == item.id for used in upstream(self.project, new)):
            raise Refusal(_("That table is made from this one, so this one cannot be made from it."))
        # Drags belong to the run in which they were made.
        undragged = {p.name: list[Any]() for p in parameters if p.form == "edits" and p.name not in given}
        return replace(new, settings=new.settings | undragged) if changes or new.orders != item.orders else item


def _own_settings(item: Item) -> list[Parameter]:
    """An analysis of a network takes its findings from the network."""
    return [p for p in find_method(item.method).settings if not (p.setting.shared and item.kind == "analysis")]


def _current(content: C) -> C:
    """A table that was cut from another has formulas whose totals are no longer true."""
    return cast(C, recomputed(content)) if isinstance(content, Table) else content


def checked_text(value: object) -> str:
    if not isinstance(value, str):
        raise Refusal(_("Text is needed here, not a {type}.").format(type=type(value).__name__))
    return value
