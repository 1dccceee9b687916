"""A method's settings, generated from its signature."""

from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLabel, QLayout, QWidget

from workbench.core.errors import Refusal
from workbench.core.ordering import label_order
from workbench.core.setting_forms import OF_MODELS, OF_NETWORKS, OF_TABLES
from workbench.core.settings import Parameter
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.bayes.network import Network
from workbench.models.calculation.sheet import Calculation
from workbench.models.registry import find_method
from workbench.project.items import Item
from workbench.project.naming import subject_for, to_argument, values_left
from workbench.project.standing import with_links
from workbench.ui.results import fields
from workbench.ui.results.fields import Choices, Field
from workbench.ui.results.grid_fields import ColumnValues, Figures, Renaming
from workbench.ui.results.list_fields import Arcs, Ticks
from workbench.ui.results.model_fields import InputSliders
from workbench.ui.results.scenario_grid import ScenarioGrid
from workbench.ui.session import Session
from workbench.ui.widgets import Fold, column, label, panel, say, tip

MOST_LABELS, LONGEST_SLIDER = 5000, 100
_FIELDS: dict[str, type[Field]] = {
    "flag": fields.Flag,
    **dict.fromkeys(("choice", "column", "input", "node", "outcome", "figure"), fields.Choice),
    **dict.fromkeys(("columns", "choices", "nodes", "figures"), Ticks),
    "edits": fields.Drags,
    "numbers": fields.Numbers,
    "formula": fields.Formula,
    "labels": Renaming,
    "weights": Figures,
    "arcs": Arcs,
    "values": ColumnValues,
    "scenarios": ScenarioGrid,
}


class Form(QWidget):
    """Holds the fields and keeps them true. Subclasses lay them out."""

    def __init__(self, session: Session, id: str) -> None:
        super().__init__()
        self._session, self.id = session, id
        self.method = find_method(session.document[id].method)
        self.fields = {
            parameter.name: self._field(parameter) for parameter in self.method.settings if not parameter.setting.shared
        }
        self._titles: dict[str, list[QLabel]] = {}
        # Kept through a rerun, so that the next name can be typed meanwhile.
        self._found: dict[str, Choices] = {}
        self.problems = {name: label(role="error") for name in self.fields}

    def refresh(self) -> None:
        """It is closed to input while the table whose columns it names is not there."""
        document = self._session.document
        item = document[self.id]
        self.setEnabled(self._content(item.source or item.id) is not None)
        subjects = {name: subject_for(field.parameter, item, self._content) for name, field in self.fields.items()}
        values = {name: self._value(field.parameter, item, subjects[name]) for name, field in self.fields.items()}
        for name, field in self.fields.items():
            if isinstance(subjects[name], Table):
                field.follow(subjects[name])
            field.show_value(values[name], self._choices(field.parameter, subjects[name], values))
            self.problems[name].hide()
            if when := field.parameter.setting.when:
                for part in (field, *self._titles.get(name, ())):
                    part.setVisible(values[when[0]] in when[1])

    def title_of(self, name: str, wrap: bool = True) -> QLabel:
        field = self.fields[name]
        title = label(field.parameter.setting.title, "muted", wrap)
        title.setToolTip(field.toolTip())
        self._titles[name] = [title]
        return title

    def titled(self, name: str) -> QLayout:
        titles = [self.title_of(name)] if self.fields[name].is_titled else []
        return column(*titles, self.fields[name], self.problems[name], spacing=3)

    def _field(self, parameter: Parameter) -> Field:
        field = field_for(parameter)
        field.setToolTip(tip(parameter.setting.help))
        field.edited.connect(partial(self._set, parameter.name))
        return field

    def _set(self, name: str, value: Any, gesture: object) -> None:
        if not self._session.document.project.get(self.id):
            return
        try:
            with self._session.editing(gesture) as document:
                document.set(self.id, **{name: value})
        except Refusal as refusal:
            say(self.problems[name], str(refusal))
            self.fields[name].keep_refused(value)

    def _content(self, id: str) -> Any:
        document = self._session.document
        try:
            content = document.content_of(id) if document.is_ready(id) else None
            # An input that is like(…) another item's has no value or range until its link is answered.
            if isinstance(content, Calculation) and all(document.is_ready(i.id) for i in document.job(id).inputs.items):
                return with_links(document, document[id])
            return content
        except Refusal:
            return None

    def _value(self, parameter: Parameter, item: Item, subject: Any) -> Any:
        if parameter.form not in (*OF_TABLES, *OF_NETWORKS, *OF_MODELS) or parameter.form == "labels":
            return item.settings.get(parameter.name, parameter.default)
        if subject is not None and parameter.form in ("columns", "nodes") and item.settings.get(parameter.name):
            # Those that are left stay ticked, beside the refusal that names the loss.
            known = (parameter.network_in(subject) if parameter.form == "nodes" else subject).by_id
            return [known[id].name for id in item.settings[parameter.name] if id in known]
        try:
            if subject is not None and parameter.form in ("values", "scenarios") and item.settings.get(parameter.name):
                return values_left(parameter, item.settings[parameter.name], subject)
            value = None if subject is None else to_argument(parameter, item, lambda _id: subject)
            return value or parameter.by_role(subject)
        except Refusal:
            return None

    def _choices(self, parameter: Parameter, subject: Any, values: dict[str, Any]) -> Choices:
        project, setting = self._session.document.project, parameter.setting
        if parameter.form == "input":
            owner = project.owner_of(self.id)
            return [(item.name, item.id) for item in project.holding(parameter.type) if item is not owner]
        if parameter.form == "flag":
            return [(_("Yes"), True), (_("No"), False)]
        if parameter.form in ("choice", "choices"):
            return [(setting.titles.get(choice, choice), choice) for choice in parameter.choices]
        if subject is None:
            return []
        if parameter.form in OF_NETWORKS:
            return _node_choices(parameter, parameter.network_in(subject), values)
        if parameter.form in OF_MODELS:
            with suppress(Refusal):
                named = parameter.figures_in(subject)
                return [
                    (name, each if parameter.form in ("values", "scenarios") else name) for name, each in named.items()
                ]
            return []
        if setting.labels_in:
            outcome = self._session.document.outcome(self.id)
            if outcome and outcome.result:
                titles, keys = outcome.result.tables[setting.labels_in].columns
                self._found[parameter.name] = list(zip(map(str, titles.cells()), keys.cells(), strict=True))
            return self._found.get(parameter.name, [])
        if parameter.form == "labels":
            found = subject[values[setting.labels_of]] if values[setting.labels_of] else Column.blank("", 0)
            return [(label, label) for label in (found.labels[at] for at in label_order(found)[:MOST_LABELS])]
        targets = [values[p.name] for p in self.method.settings if p.setting.role == "target" and not p.setting.when]
        taken = targets if parameter.form == "columns" else []
        return [(c.name, c.name) for c in subject.columns if c.kind in setting.columns and c.name not in taken]


def _node_choices(parameter: Parameter, network: Network, values: dict[str, Any]) -> Choices:
    if parameter.setting.states_of:
        nodes = [network.node(name) for name in values[parameter.setting.states_of] or ()]
    else:
        nodes = [node for node in network.nodes if node.kind in parameter.setting.nodes]
    if parameter.form in ("node", "nodes"):
        return [(node.label, node.name) for node in nodes]
    return [(f"{node.label} = {state}", (node.name, state)) for node in nodes for state in node.states]


def field_for(parameter: Parameter) -> Field:
    setting = parameter.setting
    is_short = setting.low is not None and setting.high is not None and setting.high - setting.low <= LONGEST_SLIDER
    if parameter.form == "number" and is_short and not parameter.optional:
        return fields.Slider(parameter)
    if parameter.form == "flag" and parameter.optional:
        return fields.Choice(parameter)
    if parameter.form == "values" and setting.figures:
        return InputSliders(parameter)
    return _FIELDS.get(parameter.form, fields.Painted if setting.painted else fields.Typed)(parameter)


class TallForm(Form):
    """One setting under another, with the advanced ones folded away."""

    def __init__(self, session: Session, id: str) -> None:
        super().__init__(session, id)
        usual, advanced = column(spacing=12), column(spacing=12)
        for name, field in self.fields.items():
            is_advanced = field.parameter.setting.advanced and field.parameter.form != "edits"
            (advanced if is_advanced else usual).addLayout(self.titled(name))
        if advanced.count():
            usual.addWidget(Fold(_("Advanced"), panel(advanced)))
        self.setLayout(usual)
