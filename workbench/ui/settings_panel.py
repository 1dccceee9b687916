"""The panel on the right: the settings of an analysis, or a prepared table's steps and those of the chosen one."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from workbench.core.words import _
from workbench.ui.network import cycle
from workbench.ui.results.form import Form, TallForm
from workbench.ui.session import Session
from workbench.ui.table.steps import StepList
from workbench.ui.widgets import column, commit_typing, discard, label, panel, say, scrolling


class SettingsPanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.form: Form | None = None
        self.steps = StepList(session)
        self.steps.leaving.connect(partial(commit_typing, self))
        self._title, self._question, self._place = label(role="strong"), label(role="small"), column()
        heading = column(self._title, self._question, spacing=2)
        body = column(self.steps, heading, self._place, None, spacing=12, margins=(12, 10))
        content = panel(body)
        content.setMinimumWidth(1)  # Its controls give way, rather than scroll sideways.
        self.setLayout(column(scrolling(content)))
        self.setMinimumWidth(200)

    def follow(self, id: str | None) -> None:
        is_prepared = id is not None and self._session.document[id].kind == "prepared"
        self.steps.follow(id if is_prepared else None)
        step = self._session.chosen_step(id) if id and is_prepared else None
        old, id = self.form, step.id if step else None if is_prepared else id
        if id != (old and old.id):
            self.form = form = self._form_for(id) if id else None
            say(self._title, "" if form is None else form.method.title if is_prepared else _("Settings"))
            say(
                self._question, "" if form is None else form.method.description if is_prepared else form.method.question
            )
            if form:
                self._place.addWidget(form)
                QWidget.setTabOrder(self.steps, form)
            # Last, because losing the focus can make an edit, which comes back here.
            if old:
                discard(old)
        if self.form:
            self.form.refresh()
        self.setVisible(is_prepared or bool(self.form and self.form.fields))

    def _form_for(self, id: str) -> Form:
        return cycle.FORMS.get(self._session.document[id].method, TallForm)(self._session, id)
