"""One run of an item's method, cut loose from the project so that it can go to a thread or a process."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from workbench.core.blocks import Text
from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Link
from workbench.core.identity import fingerprint
from workbench.core.model import Model
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.words import _, listed
from workbench.models.bayes.model import NetworkModel
from workbench.models.bayes.network import Network
from workbench.models.decision.payoffs import Payoffs
from workbench.models.decision.trees.branches import DecisionTree
from workbench.models.decision.trees.rollback import draft_of
from workbench.models.registry import find_method
from workbench.project.figure_links import names_in
from workbench.project.items import Content, Item, Linked, Project
from workbench.project.links import answer_link, canvas_of
from workbench.project.naming import arguments_of


class Outcome(Struct, frozen=True):
    """A result, or why there is none. `resolved` holds the value of each cell of a decision.

    `stepped` outlives the result's timeline, which is not kept in files, to say that a rerun would bring it back.
    A refusal `is_inherited` if it is that of an earlier step of preparation. In a talk, an answer `is_hidden`.
    """

    result: Result | None = None
    refusal: str = ""
    setting: str | None = None
    resolved: Payoffs | None = None
    stepped: bool = False
    is_inherited: bool = False
    is_hidden: bool = False
    # What a refused decision tree can show all the same, with its flaws.
    draft: Result | None = None

    @property
    def lacks_timeline(self) -> bool:
        return self.stepped and self.result is not None and self.result.timeline is None

    def without_timeline(self) -> "Outcome":
        return replace(self, result=self.result and replace(self.result, timeline=None))


@dataclasses.dataclass(frozen=True)
class Job:
    """`inputs` is the part of the project that the item depends on.

    `key` is the same for any two jobs that must give the same outcome. Names, notes and positions do not count.
    """

    item: Item
    inputs: Project
    key: str = ""
    fault: str = ""

    @classmethod
    def of(cls, project: Project, item: Item) -> "Job":
        used = [item, *(other for other in upstream(project, item) if other is not item)]
        parts = [
            (i.id, i.method, i.source, i.settings, getattr(i.content, "fingerprint", i.content), i.steps is None)
            for i in used
        ]
        # A calculation's result can say which prepared table or learned model is at fault.
        named = [i.name for i in used if i.content is None and item.kind == "calculation"]
        return cls(item, Project(tuple(used)), fingerprint(parts, [i.orders for i in used], named))

    def fed(self, content_of: Callable[[str], Content]) -> "Job":
        """Ready to run: with the prepared tables and learned models that it reads, and not their sources.

        For the sake of links, each of those has its source's names as `settings`, or why it is missing as `notes`.
        """
        used = upstream(self.inputs, self.item, lambda item: isinstance(item.content, Linked))
        direct = {self.item.source, *(value for value in self.item.settings.values() if isinstance(value, str))}
        made = [self.item]
        for item in (item for item in used if item.id != self.item.id):
            try:
                if not item.method or item.content is None:
                    item = Item(item.id, item.name, content_of(item.id), settings=names_in(self.inputs, item))
                made.append(item)
            except Refusal as refusal:
                if item.id in direct:
                    return dataclasses.replace(self, inputs=Project(), fault=str(refusal))
                made.append(Item(item.id, item.name, notes=str(refusal)))
        return dataclasses.replace(self, inputs=Project(tuple(made)))

    @property
    def isolated(self) -> bool:
        return find_method(self.item.method).isolated

    def arguments(self) -> dict[str, Any]:
        arguments, source = arguments_of(self.item, self.inputs.content_of), self.inputs.get(self.item.source)
        if source and source.kind == "network":
            shared = [
                parameter.name for parameter in find_method(self.item.method).settings if parameter.setting.shared
            ]
            arguments |= {n: value for n, value in arguments_of(source, self.inputs.content_of).items() if n in shared}
        return arguments

    def run(self) -> Outcome:
        if self.fault:
            return Outcome(refusal=self.fault, is_inherited=True)
        subject = None
        try:
            subject = self._subject()
            result = find_method(self.item.method)(subject, **self.arguments())
            result = self._with_findings(self._with_lasting_ids(result), subject)
            outcome = Outcome(result, stepped=result.timeline is not None)
        except Refusal as refusal:
            outcome = Outcome(None, str(refusal), refusal.setting)
            if isinstance(subject, DecisionTree) and not self.item.source:
                outcome = replace(outcome, draft=draft_of(subject))
        return replace(outcome, resolved=subject) if isinstance(subject, Payoffs) else outcome

    def _subject(self) -> Content:
        """What the method is given: with its links answered, and a network as a model if it asks for one."""
        subject, holder = self.inputs.subject_of(self.item), self.inputs[self.item.source or self.item.id]
        if isinstance(linked := holder.judged, Linked):
            return linked.resolved(partial(answer_link, self.inputs))
        if isinstance(subject, Network) and find_method(self.item.method).subject.type is Model:
            return NetworkModel(subject, known=canvas_of(holder))
        return subject

    def _with_findings(self, result: Result, subject: Content) -> Result:
        if not (isinstance(subject, Linked) and (findings := self._findings())):
            return result
        if isinstance(subject, Payoffs) or (isinstance(subject, DecisionTree) and not self.item.source):
            return replace(result, blocks=(self._effect_of(findings, result), *result.blocks))
        text = _("The linked networks answer given {findings}.").format(findings=listed(findings))
        return replace(result, blocks=(*result.blocks, Text("findings", _("Findings"), text)))

    def _with_lasting_ids(self, result: Result) -> Result:
        """A column that the user names goes by its step's id, so that what follows outlives a renaming."""
        for parameter in find_method(self.item.method).settings:
            if parameter.setting.names_column:
                table = result.table
                named = table[self.item.settings.get(parameter.name, parameter.default).strip()]
                columns = (dataclasses.replace(c, id=self.item.id) if c is named else c for c in table.columns)
                result = result.with_table(Table(columns, table.notes))
        return result

    def _findings(self) -> list[str]:
        findings = []
        for canvas in map(canvas_of, self.inputs.holding(Network)):
            findings += [f"{node} = {state}" for node, state in canvas.evidence.items()]
            findings += [_("an uncertain finding on {node}").format(node=node) for node in canvas.likelihoods]
            findings += [f"do({node} = {state})" for node, state in canvas.do.items()]
        return findings

    def _effect_of(self, findings: list[str], result: Result) -> Text:
        """Says what a decision was told by its networks, and what it would have chosen otherwise."""
        nothing: dict[str, Any] = {"evidence": {}, "do": {}, "likelihoods": {}}
        items = (replace(i, settings=i.settings | nothing) if i.kind == "network" else i for i in self.inputs.items)
        before = Job(self.item, Project(tuple(items))).run().result
        if before is None:
            text = _("Without that, the decision cannot be worked out.")
        elif before.values["winners"] == result.values["winners"]:
            text = _("Without that, the choice would be the same.")
        else:
            winners = listed(f"“{name}”" for name in before.values["winners"])
            text = _("Without that, the choice would be {winners}.").format(winners=winners)
        return Text("findings", _("Given {findings}").format(findings=listed(findings)), text)


def upstream(project: Project, item: Item, through: Callable[[Item], bool] = lambda _item: True) -> list[Item]:
    """Every item that this one reads, directly or `through` others. It is among them only if it reads itself."""
    found: dict[str, Item] = {}
    waiting = [item]
    while waiting:
        for id in sorted(dependencies(waiting.pop())):
            if id not in found and (used := project.get(id)):
                found[id] = used
                waiting += [used] if through(used) else []
    return list(found.values())


def dependencies(item: Item) -> set[str]:
    """The ids of the other items that this one reads."""
    if item.steps is not None:
        return {item.steps[-1].id if item.steps else item.source}
    if not item.method:
        return set()
    links = Formula(tuple(item.content.links())).operands if isinstance(item.content, Linked) else ()
    used = {link.item for link in links if isinstance(link, Link)}
    used |= {item.settings.get(p.name) or "" for p in find_method(item.method).settings if p.form == "input"}
    return (used | {item.source}) - {""}
