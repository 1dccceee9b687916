"""The edits that can be made to a decision tree."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from workbench.core.words import _, find_name
from workbench.models.decision.editing import with_assumed, with_assumption
from workbench.models.decision.trees import editing
from workbench.models.decision.trees.branches import DecisionTree
from workbench.models.decision.trees.nodes import REST, Field, Kind, folded
from workbench.models.decision.trees.reversing import reversed_chances
from workbench.models.decision.trees.rows import means_rest
from workbench.project.editor import Typed, checked_text
from workbench.project.payoff_editor import PayoffEditor
from workbench.project.payoff_text import read_cell, read_probability, write_cell

KINDS: tuple[Kind, ...] = ("decision", "chance", "end")


class TreeEditor(PayoffEditor):
    """A `path` is the labels of the branches from the root, and () is the root itself."""

    def set_tree_node(self, tree: str, path: Sequence[str], kind: str, name: str = "") -> None:
        """Makes what the path leads to a decision, a chance node or an end."""
        old, known = self.content(tree, DecisionTree), KINDS[find_name(kind, KINDS, _("kind of node"))]
        self.set_content(
            tree, editing.with_kind(old, editing.position(old, path), known, checked_text(name).strip(), 0)
        )

    def set_branch(self, tree: str, path: Sequence[str], **typed: Typed) -> None:
        """Sets its `label`, `probability` or `payoff`, or its node's `name`. The last label of the path may be new."""
        new, fields = self.content(tree, DecisionTree), ("label", "probability", "payoff", "name")
        labels = [path] if isinstance(path, str) else list(path)
        at = editing.position(new, labels[:-1])
        for last in labels[-1:]:
            label = checked_text(last).strip()
            known = {folded(new.branches[child].label): child for child in new.outline.children[at]}
            if folded(label) not in known:
                known[folded(label)], new = new.outline.stops[at], editing.with_branch(new, at, label)
            at = known[folded(label)]
        for name, text in typed.items():
            new = self.typed_into_tree(new, at, fields[find_name(name, fields, _("part of a branch"))], text)
        self.set_content(tree, new)

    def copy_subtree(self, tree: str, origin: Sequence[str], to: Sequence[str]) -> None:
        old = self.content(tree, DecisionTree)
        self.set_content(tree, editing.with_copy(old, editing.position(old, to), old, editing.position(old, origin)))

    def swap_chances(self, tree: str, path: Sequence[str]) -> None:
        """Changes the order of a chance node and the one that follows on all its branches, by Bayes' theorem."""
        old = self.content(tree, DecisionTree)
        self.set_content(tree, reversed_chances(old, editing.position(old, path)))

    def remove_branch(self, tree: str, path: Sequence[str]) -> None:
        old = self.content(tree, DecisionTree)
        self.set_content(tree, editing.without(old, editing.position(old, path)))

    def set_assumption(self, decision: str, name: str, typed: Typed) -> None:
        if not isinstance(tree := self[decision].content, DecisionTree):
            return super().set_assumption(decision, name, typed)
        names = [folded(known) for known in (*tree.assumed.assumption_names.values(), checked_text(name))]
        if (at := names.index(names[-1])) == len(tree.assumptions):
            tree = replace(tree, assumptions=with_assumption(tree.assumed, at, name).assumptions)
        assumed = with_assumed(tree.assumed, at, read_cell(self.project, tree.assumed, typed))
        self.set_content(decision, replace(tree, assumptions=assumed.assumptions))

    def typed_into_tree(self, tree: DecisionTree, at: int, field: str, typed: Typed) -> DecisionTree:
        value: Any
        if field in ("label", "name"):
            value = checked_text(typed).strip()
        elif field == "probability" and isinstance(typed, str) and means_rest(typed):
            value = REST
        else:
            text = typed if typed is None or isinstance(typed, int | float) else checked_text(typed)
            value = (read_probability if field == "probability" else read_cell)(self.project, tree.assumed, text)
        return editing.changed(tree, at, **{field: float(value) if isinstance(value, int) else value})

    def text_in_tree(self, tree: DecisionTree, at: int, field: Field) -> str:
        """What an editor shows. Typing it back changes nothing."""
        value = getattr(tree.branches[at], field)
        return value if isinstance(value, str) else write_cell(self.project, tree.assumed, value)
