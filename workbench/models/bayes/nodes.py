"""A node of a network or an influence diagram, and the ways in which its table can be given."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, Protocol, get_args

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, force_setattr

from workbench.core.errors import Refusal
from workbench.core.formula import Formula
from workbench.core.identity import fingerprint
from workbench.core.words import _, find_name, listed

NodeKind = Literal["chance", "decision", "utility", "total"]
# In a network of several periods: a copy in each, one for all of them, or one that follows the last.
Timing = Literal["each", "once", "end"]
NODE_KINDS: dict[NodeKind, str] = {
    "chance": _("chance"),
    "decision": _("decision"),
    "utility": _("utility"),
    "total": _("total"),
}
# Marks the id of a parent in the period before.
BEFORE = "@before"


class HasStates(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def states(self) -> tuple[str, ...]: ...


class Noisy(Struct, frozen=True, tag="noisy"):
    """Noisy-MAX, which for two states is noisy-OR. The child's states run from the strongest to absent.

    `effects[p][s]` is what parent p in its state s would make of the child by itself, and `leak` what all other
    causes would. The strongest of these outcomes prevails.
    """

    effects: tuple[np.ndarray, ...]
    leak: np.ndarray

    def __post_init__(self) -> None:
        force_setattr(self, "effects", tuple(_frozen(effect, "Noisy") for effect in self.effects))
        force_setattr(self, "leak", _frozen(self.leak, "Noisy"))


Rule = Noisy | Formula


class Later(Struct, frozen=True):
    """A node in every period but the first. `table` has axes for its parents, then for those `earlier` by a period."""

    earlier: tuple[str, ...]
    table: np.ndarray
    rule: Rule | None = None

    def __post_init__(self) -> None:
        force_setattr(self, "earlier", tuple(self.earlier))
        force_setattr(self, "table", _frozen(self.table, listed(self.earlier)))


class Reading(Struct, frozen=True):
    """How tables of cases record a node, where they do not use its own names.

    `meanings` has a state's id for a label, or for a range such as "80 to 90". `otherwise` is the id of the state
    that an empty cell stands for, or the option that was in force if a decision has no column.
    """

    column: str = ""
    meanings: dict[str, str] = {}
    otherwise: str = ""


class Node(Struct, frozen=True, dict=True):
    """`table[a, b]` is the distribution over `states` when the `parents` (node ids) are in their states a and b.

    A decision's parents are known when it is made, and its table is empty. A utility has no states, and one value in
    `table[a, b]`. A total weighs its parents, which are utilities or totals, by `table`. A `rule` records how the
    table was made. With `cuts`, a number stands for the state whose range holds it; one on a cut belongs above it.
    Ids start as the names, and outlive a renaming. A `title` is shown in place of the name. `experience` is a
    learned table with each row multiplied by the cases behind it, so a row that was edited since no longer agrees.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: np.ndarray
    id: str = ""
    state_ids: tuple[str, ...] = ()
    kind: NodeKind = "chance"
    title: str = ""
    note: str = ""
    rule: Rule | None = None
    cuts: tuple[float, ...] = ()
    timing: Timing = "each"
    later: Later | None = None
    reading: Reading | None = None
    experience: np.ndarray | None = None

    def __post_init__(self) -> None:
        if isinstance(self.states, str) or isinstance(self.parents, str):
            raise Refusal(_("Give the states and the parents of “{node}” as lists of names.").format(node=self.name))
        force_setattr(self, "states", tuple(self.states))
        force_setattr(self, "parents", tuple(self.parents))
        force_setattr(self, "table", _frozen(self.table, self.name))
        force_setattr(self, "id", self.id or self.name)
        force_setattr(self, "state_ids", tuple(self.state_ids) or self.states)
        force_setattr(self, "cuts", tuple(map(float, self.cuts)))
        if self.experience is not None:
            force_setattr(self, "experience", _frozen(self.experience, self.name))
        _check(self)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Node) and self.fingerprint == other.fingerprint)

    @cached_property
    def fingerprint(self) -> str:
        plain = self.name, self.states, self.parents, self.id, self.state_ids, self.kind, self.title, self.note
        later = (self.later.earlier, self.later.table, *_parts(self.later.rule)) if self.later else ()
        reading = [self.reading] if self.reading else []
        tables = [self.table] if self.experience is None else [self.table, self.experience]
        return fingerprint((*plain, self.cuts, self.timing, *reading), *tables, *_parts(self.rule), *later)

    @property
    def label(self) -> str:
        return self.title or self.name

    @property
    def is_value(self) -> bool:
        return self.kind in ("utility", "total")

    def changed(self, **fields: Any) -> "Node":
        return Node(**asdict(self) | fields)

    def find_state(self, name: str, setting: str | None = None) -> int:
        if name in self.states:
            return self.states.index(name)
        if self.is_value:
            raise Refusal(_("“{node}” is a utility, and has no states.").format(node=self.label), setting=setting)
        return find_name(str(name), self.states, _("state of {node}").format(node=self.label), setting)


def row_name(node: str, parents: Sequence[HasStates], states: Sequence[int]) -> str:
    """Names one row of a table, as in: “Robbery” when Area = calm."""
    if not parents:
        return _("“{node}”").format(node=node)
    given = listed(state_name(parent, state) for parent, state in zip(parents, states, strict=True))
    return _("“{node}” when {given}").format(node=node, given=given)


def state_name(node: HasStates, state: int) -> str:
    return f"{getattr(node, 'label', node.name)} = {node.states[state]}"


def refuse_repeats(names: Sequence[str], template: str, node: str = "") -> None:
    if len(set(names)) < len(names):
        raise Refusal(template.format(name=Counter(names).most_common(1)[0][0], node=node))


def _parts(rule: Rule | None) -> tuple[object, ...]:
    return (*rule.effects, rule.leak) if isinstance(rule, Noisy) else () if rule is None else (rule,)


def _frozen(given: object, name: str) -> np.ndarray:
    try:
        table = np.array(given, np.float64, order="C")
    except (TypeError, ValueError) as error:
        message = _("The table of “{node}” must hold only numbers, in rows of equal length.")
        raise Refusal(message.format(node=name)) from error
    table.flags.writeable = False
    return table


def _check(node: Node) -> None:
    if not isinstance(node.name, str) or not node.name.strip():
        raise Refusal(_("Every node needs a name."))
    if node.kind not in NODE_KINDS or node.timing not in get_args(Timing):
        message = _("The kind of “{node}” must be one of {kinds}, and its timing one of {timings}.")
        raise Refusal(message.format(node=node.name, kinds=listed(NODE_KINDS), timings=listed(get_args(Timing))))
    if node.is_value and node.states:
        raise Refusal(_("“{node}” is a utility, and has no states.").format(node=node.name))
    if not (node.is_value or (node.states and all(isinstance(state, str) and state.strip() for state in node.states))):
        raise Refusal(_("“{node}” needs at least one state, and a name for each.").format(node=node.name))
    refuse_repeats(node.states, _("“{node}” already has a state called “{name}”."), node.name)
    for parents in (node.parents, node.later.earlier if node.later else ()):
        refuse_repeats(parents, _("“{node}” has the parent “{name}” twice."), node.name)
    if not len(set(node.state_ids)) == len(node.state_ids) == len(node.states):
        raise Refusal(_("Each state of “{node}” needs an id of its own.").format(node=node.name))
    if node.cuts and not (
        len(node.cuts) == len(node.states) - 1 and (np.diff([-np.inf, *node.cuts, np.inf]) > 0).all()
    ):
        raise Refusal(_("“{node}” needs one cut between each two states, in rising order.").format(node=node.name))
