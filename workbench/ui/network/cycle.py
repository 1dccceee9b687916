"""The forms of the methods that join a network to a table: the modelling cycle as a guided path, and scoring."""

from functools import partial

from workbench.core.words import _, count_of, listed
from workbench.models.bayes.editing.families import Family
from workbench.models.bayes.network import Network
from workbench.ui.network.matching import Matches
from workbench.ui.results.form import Form
from workbench.ui.session import Session
from workbench.ui.sidebar import edit_notes
from workbench.ui.widgets import Fold, Part, button, column, label, panel, say

_STAGES = (
    _("Set the boundary"),
    _("Draw the expert’s model"),
    _("Choose the observation period"),
    _("Update from it"),
    _("Compare"),
)
_OF_THE_PERIOD = ("data", "date", "start", "end")


class CycleForm(Form):
    def __init__(self, session: Session, id: str) -> None:
        super().__init__(session, id)
        self._source = session.document[id].source
        self.headings, self.remarks = (
            [label(role="strong") for _stage in _STAGES],
            [label(role="small") for _stage in _STAGES],
        )
        self.boundary = button(_("Write it down…"), partial(edit_notes, session, self._source), "link")
        self.matches = Matches(session, id, "data")
        advanced = [name for name, field in self.fields.items() if field.parameter.setting.advanced]
        period = [name for name in self.fields if name in _OF_THE_PERIOD and name not in advanced]
        update = [name for name in self.fields if name not in (*period, *advanced)]
        more = Fold(_("Advanced"), panel(column(*map(self.titled, advanced))))
        parts: list[list[Part]] = [
            [self.boundary],
            [],
            [self.titled("data"), self.matches, *map(self.titled, period[1:])],
            [*map(self.titled, update), more],
            [],
        ]
        stages = zip(self.headings, self.remarks, parts, strict=True)
        self.setLayout(
            column(*(column(heading, remark, *own, spacing=3) for heading, remark, own in stages), spacing=12)
        )

    def refresh(self) -> None:
        super().refresh()
        document = self._session.document
        if (source := document.project.get(self._source)) is None:
            return
        self.matches.refresh()
        network, outcome = document.content(source.id, Network), document.outcome(self.id)
        unfilled = [f"“{node.label}”" for node in network.nodes if Family.of(network.by_id, node).is_unfilled]
        drawn = _("{nodes}, as believed before the data (ex ante).").format(nodes=count_of("node", len(network.nodes)))
        if unfilled:
            drawn += " " + _("No figures yet for {nodes}.").format(nodes=listed(unfilled, most=4))
        has_data, is_learned = bool(document[self.id].settings.get("data")), bool(outcome and outcome.result)
        states = (
            (bool(source.notes), source.notes[:160] or _("What is inside the system, and what is left out?")),
            (bool(network.nodes) and not unfilled, drawn),
            (
                is_learned or (has_data and not (outcome and outcome.setting in _OF_THE_PERIOD)),
                "" if has_data else _("Open a table (Ctrl+O) with a column for each node that was observed."),
            ),
            (is_learned, ""),
            (
                False,
                _("The result shows where the data disagreed. Update the network with it (ex post), or redraw yours."),
            ),
        )
        for at, (is_done, text) in enumerate(states):
            self.headings[at].setText(f"{at + 1}. {_STAGES[at]}" + "  ✓" * is_done)
            say(self.remarks[at], text)


class ScoringForm(Form):
    def __init__(self, session: Session, id: str) -> None:
        super().__init__(session, id)
        self.matches = Matches(session, id, "cases")
        table, *others = map(self.titled, self.fields)
        self.setLayout(column(column(table, self.matches, spacing=3), *others, spacing=12))

    def refresh(self) -> None:
        super().refresh()
        self.matches.refresh()


FORMS: dict[str, type[Form]] = {"learn-tables": CycleForm, "score-cases": ScoringForm}
