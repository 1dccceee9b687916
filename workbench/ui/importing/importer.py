"""The ways in which a table comes into the project, or comes again."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

from PySide6.QtWidgets import QFileDialog

from workbench.core.errors import Refusal
from workbench.core.table import Table
from workbench.core.words import _, count_of
from workbench.formats.choices import Choices
from workbench.formats.inputs import SQLITE_SUFFIXES, TABLE_SUFFIXES, title_of
from workbench.formats.sources import Database, File, Pasted, Query, Source
from workbench.project.items import Item
from workbench.ui.files import filter_for
from workbench.ui.grid.clipboard import pasted_text
from workbench.ui.importing.preview import Preview
from workbench.ui.importing.reader import Read, Reader
from workbench.ui.prompts import ask
from workbench.ui.session import Session
from workbench.ui.widgets import commit_typing

Then = Callable[[Item], object] | None


class Importer:
    def __init__(self, session: Session) -> None:
        self._session = session

    def open(self, path: Path, as_decision: bool | None, then: Then = None) -> None:
        if path.suffix.lower() in SQLITE_SUFFIXES:
            return self.open_database(path, then)
        self._read(File.at(path), Choices(), as_decision, partial(self._offer, then))

    def paste(self, into: str = "") -> None:
        """The cells make a new table, or take the place of the empty one `into`."""

        def fill(reader: Reader, read: Read) -> None:
            def take(read: Read) -> bool:
                with self._session.editing() as document:
                    document.set_content(into, read.imported.table, _("paste"))
                return True

            self._preview(reader, read, take, may_be_decision=False)

        self._read(
            Pasted(pasted_text()), Choices(), False if into else None, fill if into else partial(self._offer, None)
        )

    def open_database(self, path: Path | None = None, then: Then = None) -> None:
        start = Query(Database("sqlite", str(path.absolute()) if path else ""))
        self._ask_database(start, Choices(), partial(self._offer, then), connects=path is not None)

    def reload(self, table: str, source: File | None = None, previewed: bool = False) -> None:
        commit_typing(self._session.window)
        document = self._session.document
        origin = document.origin_of(table)
        choices, again = origin.choices_for(document.content(table, Table)), source or origin.source
        take = partial(self._reloaded, table, previewed)
        if isinstance(again, Query) and again.database not in self._session.passwords:
            # A project from someone else must not reach a server that its reader has not seen.
            return self._ask_database(again, choices, take)
        self._read(again, choices, False, take, retry_afresh=previewed)

    def reload_elsewhere(self, table: str) -> None:
        document = self._session.document
        origin = document.origin_of(table)
        if isinstance(origin.source, Query):
            choices, take = origin.choices_for(document.content(table, Table)), partial(self._reloaded, table, False)
            return self._ask_database(origin.source, choices, take)
        folder, caption = str(Path(origin.source.path).parent), _("Reload from another file")
        if chosen := QFileDialog.getOpenFileName(self._session.window, caption, folder, filter_for(TABLE_SUFFIXES))[0]:
            self.reload(table, File.at(chosen))

    def _ask_database(
        self, start: Query, choices: Choices, then: Callable[[Reader, Read], object], connects: bool = False
    ) -> None:
        """The dialog needs SQLAlchemy, which is too slow to import on the window's thread."""

        def show(module: ModuleType) -> None:
            dialog = module.DatabaseDialog(self._session, start, choices, then)
            dialog.open()
            if connects:
                dialog.list_tables()

        self._session.start(_("Opening a database"), partial(import_module, "workbench.ui.importing.database"), show)

    def _read(
        self,
        source: Source,
        choices: Choices,
        as_decision: bool | None,
        done: Callable[[Reader, Read], object],
        retry_afresh: bool = False,
    ) -> None:
        password = self._session.passwords.get(source.database, "") if isinstance(source, Query) else ""
        reader = Reader(source, self._session.in_worker, password)

        def read() -> Read:
            try:
                return reader.read(choices, as_decision)
            except Refusal:
                if not retry_afresh:
                    raise
                return reader.read(Choices())  # The preview is where choices that no longer fit are put right.

        self._session.start(_("Opening “{name}”").format(name=_name_of(source)), read, partial(done, reader))

    def _preview(self, reader: Reader, read: Read, take: Callable[[Read], bool], may_be_decision: bool) -> None:
        Preview(self._session, _name_of(reader.source), reader, read, take, may_be_decision).queue()

    def _offer(self, then: Then, reader: Reader, read: Read) -> None:
        self._preview(reader, read, partial(self._add, reader.source, then), may_be_decision=then is None)

    def _add(self, source: Source, then: Then, read: Read) -> bool:
        name = title_of(Path(source.path)).strip() if isinstance(source, File) else _name_of(source)
        if isinstance(source, File):
            self._session.preferences.remember(Path(source.path))
        with self._session.editing() as document:
            name = name or _("Untitled")
            item = (
                document.add(name, read.payoffs) if read.payoffs else document.add_imported(name, source, read.imported)
            )
            document.show(item.id)
            if then:
                then(item)
        self._session.revealed.emit()
        return True

    def _reloaded(self, table: str, previewed: bool, reader: Reader, read: Read) -> None:
        """A column that has come to read two ways is asked about, as on the first import."""
        take = partial(self._put, table, reader.source)
        known = read.given.columns
        is_in_doubt = any(
            one.guess and not (one.column.id in known and known[one.column.id].guessed)
            for one in read.imported.readings
        )
        if previewed or is_in_doubt:
            self._preview(reader, read, take, may_be_decision=False)
        else:
            take(read)

    def _put(self, table: str, source: Source, read: Read) -> bool:
        document, window = self._session.document, self._session.window
        commit_typing(window)
        if not document.project.get(table) or isinstance(source, Pasted):
            return True
        before = document.content(table, Table)
        if losses := document.origin_of(table).losses(before, read.imported.table):
            question = _("Reloading “{name}” would lose:\n\n{losses}\n\nUndo would bring them back.")
            lines = "\n".join(f"•  {loss}" for loss in losses)
            if ask(window, question.format(name=document[table].name, losses=lines), _("Reload")) is None:
                return False
        with self._session.editing():
            document.put_imported(table, source, read.imported)
        message = _("Reloaded “{name}”. It had {before}, and now has {after}.")
        rows = {"before": count_of("row", len(before)), "after": count_of("row", len(read.imported.table))}
        self._session.told.emit(message.format(name=document[table].name, **rows))
        return True


def _name_of(source: Source) -> str:
    if isinstance(source, Query):
        return source.table or _("Query")
    return Path(source.path).name if isinstance(source, File) else _("Pasted table")
