"""Asks for a database, and for a table or a query in it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
)

from workbench.core.cells import parse_number
from workbench.core.errors import Refusal
from workbench.core.numbers import format_exact
from workbench.core.words import _
from workbench.formats.choices import Choices
from workbench.formats.connections import parse_address
from workbench.formats.database import table_names
from workbench.formats.sources import Database, NeedsPassword, Query
from workbench.ui.dialog import Dialog
from workbench.ui.importing.reader import Read, Reader
from workbench.ui.session import Session
from workbench.ui.widgets import button, label, row, styled, tabbed


class DatabaseDialog(Dialog):
    """It connects only when asked to. `then` gets the reader, and what it read with the `choices`."""

    def __init__(
        self, session: Session, start: Query, choices: Choices, then: Callable[[Reader, Read], object]
    ) -> None:
        super().__init__(session, _("Open a database"), _("Read"))
        self._choices, self._then = choices, then
        self.address = styled(
            QLineEdit(str(start.database), placeholderText=_("postgresql://user@host/database")), "box"
        )
        self.password = styled(QLineEdit(session.passwords.get(start.database, "")), "box")
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self.password.setPlaceholderText(_("Never saved"))
        self.connect_button = button(_("List its tables"), self.list_tables)
        self.tables = styled(QListWidget(), "steps")
        self.sql = QPlainTextEdit(start.sql, placeholderText="SELECT * FROM sales WHERE …", tabChangesFocus=True)
        self.tabs, pages = tabbed({_("A table"): self.tables, _("A query"): self.sql})
        self.tabs.setCurrentIndex(bool(start.sql))
        self.tables.addItems([start.table] if start.table else [])
        self.tables.setCurrentRow(0)
        self.tables.itemDoubleClicked.connect(self.accept)
        self.limit = styled(QLineEdit(format_exact(start.limit)), "box")
        self.limit.setFixedWidth(110)
        self.sample = QCheckBox(_("drawn at random, if there are more"))
        self.sample.setChecked(start.sample)
        form = QFormLayout()
        form.addRow(_("Address"), row(self.address, button(_("SQLite file…"), self._browse)))
        form.addRow(_("Password"), row(self.password, self.connect_button))
        limit = row(label(_("At most"), wrap=False), self.limit, label(_("rows,"), wrap=False), self.sample, None)
        promise = label(_("The database is only read, never changed."), "small", wrap=False)
        self.lay_out(form, self.tabs, pages, limit, beside_buttons=promise)
        self.resize(640, 480)
        self.address.textEdited.connect(self.tables.clear)
        self.address.textEdited.connect(self._forget_password)

    def list_tables(self) -> None:
        if found := self._database():
            self.work(_("Connecting"), partial(table_names, *found), self._show_tables)

    def accept(self) -> None:
        is_query, chosen = self.tabs.currentIndex() == 1, self.tables.currentItem()
        if not is_query and chosen is None:
            return self.list_tables()
        if (limit := parse_number(self.limit.text())) is None or limit % 1:
            return self.fail(Refusal(_("The most rows to read must be a whole number.")))
        if found := self._database():
            table, sql = ("", self.sql.toPlainText()) if is_query else (chosen.text(), "")
            query = Query(found[0], table, sql, int(limit), self.sample.isChecked())
            reader = Reader(query, self.session.in_worker, found[1])
            self.work(_("Reading"), partial(reader.read, self._choices), partial(self._finish, reader, *found))

    def fail(self, error: Exception) -> None:
        super().fail(error)
        if isinstance(error, NeedsPassword):
            self.password.setFocus()
            self.password.selectAll()

    def _database(self) -> tuple[Database, str] | None:
        """A password in the address moves to its own box, out of sight."""
        try:
            if not self.address.text().strip():
                raise Refusal(_("Give the address of a PostgreSQL database, or choose a SQLite file."))
            database, password = parse_address(self.address.text())
        except Refusal as refusal:
            self.fail(refusal)
            return None
        if password:
            self.password.setText(password)
            self.address.setText(str(database))
        return database, self.password.text()

    def _forget_password(self) -> None:
        """One that was remembered for a server must not go to another."""
        if not self.password.isModified():
            self.password.clear()

    def _browse(self) -> None:
        folder = str(self.session.preferences.folder)
        if chosen := QFileDialog.getOpenFileName(self, _("Open a SQLite file"), folder)[0]:
            self.address.setText(chosen)
            self.list_tables()

    def _show_tables(self, names: list[str]) -> None:
        self.tables.clear()
        self.tables.addItems(names)
        self.tables.setCurrentRow(0)
        self.tables.setFocus()
        if not names:
            self.fail(Refusal(_("The database has no table that you may read.")))

    def _finish(self, reader: Reader, database: Database, password: str, read: Read) -> None:
        self.session.passwords[database] = password
        super().accept()
        self._then(reader, read)
