"""A project is an immutable value: the items that the user made. Results live beside it."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from workbench.core.errors import Refusal
from workbench.core.method import Method
from workbench.core.model import Model
from workbench.core.table import Table
from workbench.core.words import _, find_name, unique_names
from workbench.models.bayes.network import Network
from workbench.models.calculation.sheet import Calculation
from workbench.models.decision.payoffs import Payoffs
from workbench.models.decision.record import Record
from workbench.models.decision.trees.branches import DecisionTree
from workbench.models.registry import find_method
from workbench.project.origin import Origin
from workbench.project.talks import Talk

# What has formulas that can link to other items.
Linked = Payoffs | Calculation | DecisionTree
# Only in a job does an item hold a learned Model: there it stands for the analysis that learned it.
Content = Table | Network | Linked | Record | Talk | Model
ItemKind = Literal["table", "prepared", "network", "decision", "calculation", "tree", "record", "talk", "analysis"]
CONTENT_TYPES: dict[ItemKind, type[Content]] = {
    "table": Table,
    "network": Network,
    "decision": Payoffs,
    "calculation": Calculation,
    "tree": DecisionTree,
    "record": Record,
    "talk": Talk,
}
# The method whose result an item's own editor shows.
OWN_METHODS: dict[ItemKind, str] = {
    "network": "infer",
    "decision": "criteria",
    "calculation": "calculate",
    "tree": "decision-tree",
}
MOST_ITEMS = 2000


class Item(Struct, frozen=True):
    """`method` works on the item's own `content` or, for an analysis, on that of the item `source`.

    `settings` are plain values that refer to items, columns, nodes and states by id.
    A prepared table has `steps`: items of which the first works on its `source`, and each other on the one before.
    A decision record has no method, and its `source` is what was decided on.
    """

    id: str
    name: str
    content: Content | None = None
    method: str = ""
    source: str = ""
    settings: dict[str, Any] = {}
    notes: str = ""
    origin: Origin | None = None
    steps: "tuple[Item, ...] | None" = None

    @property
    def kind(self) -> ItemKind:
        if self.steps is not None:
            return "prepared"
        return next((kind for kind, type in CONTENT_TYPES.items() if isinstance(self.content, type)), "analysis")

    @property
    def advises(self) -> bool:
        """Whether its result recommends a choice, rather than describing data."""
        if isinstance(self.content, Network):
            return any(node.kind == "decision" for node in self.content.nodes)
        return bool(self.method) and find_method(self.method).advises

    @property
    def judged(self) -> Content | None:
        """Its content. As a Model, a tree must know its own settings, such as whether less is better."""
        return self.content.judged(**self.settings) if isinstance(self.content, DecisionTree) else self.content

    @property
    def orders(self) -> list[list[str]]:
        """Equal dicts can differ in order, and that of scenarios or of given values bears on the result."""
        settings = find_method(self.method).settings if self.method else ()
        return [list(self.settings.get(p.name) or ()) for p in settings if p.form in ("values", "scenarios")]

    def gives(self, content_type: type) -> bool:
        if content_type is Model and self.method and not isinstance(self.content, Model):
            return self.kind == "network" or find_method(self.method).learns
        return isinstance(self.content, content_type) or (content_type is Table and self.steps is not None)

    @property
    def has_figures(self) -> bool:
        """Whether a link such as Plan!Profit can read it. A network is asked with P(…) instead."""
        if self.kind == "analysis" and find_method(self.method).fits == "figures":
            return True
        return self.kind != "network" and (self.gives(Table) or self.gives(Model))

    def suits(self, method: Method[Any]) -> bool:
        """Whether the method can work on this item."""
        if method.subject.type is Model and self.method and find_method(self.method).fits == "groups":
            return not method.needs_figure
        return self.gives(method.subject.type)


class Project(Struct, frozen=True):
    items: tuple[Item, ...] = ()

    def __post_init__(self) -> None:
        if len(self.with_steps) > MOST_ITEMS:
            raise Refusal(_("A project can have at most {count} items and steps.").format(count=MOST_ITEMS))
        names = [item.name for item in self.items]
        for name in names:
            if not name.strip():
                raise Refusal(_("Every item needs a name."))
            if names.count(name) > 1:
                raise Refusal(_("There is already an item called “{name}”.").format(name=name))

    def __getitem__(self, name_or_id: str) -> Item:
        return self.get(name_or_id) or self.items[find_name(name_or_id, [i.name for i in self.items], _("item"))]

    def is_same_as(self, other: "Project") -> bool:
        pairs = zip(self.items, other.items, strict=False)
        return self == other and all(one is two or one.orders == two.orders for one, two in pairs)

    def get(self, id: str) -> Item | None:
        return next((item for item in self.with_steps if item.id == id), None) if isinstance(id, str) else None

    @property
    def with_steps(self) -> list[Item]:
        return [part for item in self.items for part in (item, *(item.steps or ()))]

    def owner_of(self, step: str) -> Item | None:
        return next((item for item in self.items if any(own.id == step for own in item.steps or ())), None)

    def holding(self, content_type: type) -> list[Item]:
        return [item for item in self.items if item.gives(content_type)]

    def subject_of(self, item: Item) -> Content:
        """What the item's method works on."""
        return self.content_of(item.source or item.id)

    def content_of(self, id: str) -> Content:
        if (item := self.get(id)) is None or item.content is None:
            raise Refusal(_("The data that this works on has been deleted from the project."))
        return item.content

    def free_name(self, wanted: str) -> str:
        return unique_names([*(item.name for item in self.items), wanted])[-1]

    def with_item(self, item: Item) -> "Project":
        """This project with `item` in place of the one that has its id, or else at the end."""
        if owner := self.owner_of(item.id):
            item = replace(owner, steps=tuple(item if step.id == item.id else step for step in owner.steps or ()))
        return Project(tuple(({known.id: known for known in self.items} | {item.id: item}).values()))

    def without(self, id: str) -> "Project":
        return Project(tuple(item for item in self.items if item.id != id))
