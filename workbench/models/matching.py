"""Finds a model's inputs among the columns of a table that it has never seen, or prepares them from those."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from workbench.core.cells import parse_number
from workbench.core.errors import Refusal
from workbench.core.making import Source
from workbench.core.model import Model
from workbench.core.numbers import format_number
from workbench.core.table import Column, Table
from workbench.core.words import _, listed
from workbench.models.columns import quoted
from workbench.models.repeating import is_repeatable, labels_read, repeated


def matched_inputs(model: Model, rows: Table, setting: str) -> Table:
    """The columns that the model reads, spelt and prepared as it learned them. The notes say what that took."""
    inputs, needs, columns = model.inputs, set(model.needs), []
    sources = [Source(each.name, each.kind, each.making) for each in inputs]
    finder = _Finder(rows, [name for source in sources for name in _names_in(source)], setting)
    if needed := [name for source in sources if source.name in needs for name in finder.lacking(source)]:
        message = _("The new rows have no column {names}, which the model needs. They have {known}.")
        names = quoted([*dict.fromkeys(needed)])
        raise Refusal(message.format(names=names, known=listed(rows.names) or _("none")), setting=setting)
    for each, source in zip(inputs, sources, strict=True):
        if not finder.lacking(source):
            column = _respelt(finder.column(source), each.categories)
            columns.append(replace(column, name=each.name, id=each.name, role="input"))
    if not columns:
        message = _("The new rows have none of the model’s inputs, which are {names}.")
        raise Refusal(message.format(names=quoted([each.name for each in inputs])), setting=setting)
    return Table(columns, dict.fromkeys(finder.notes))


class _Finder:
    def __init__(self, rows: Table, wanted: Sequence[str], setting: str) -> None:
        names = [*dict.fromkeys(wanted)]
        places = zip(names, _places(names, rows.names), strict=True)
        self.found = {name: rows.columns[place] for name, place in places if place is not None}
        self.count, self.setting, self.notes = len(rows), setting, list[str]()

    def lacking(self, source: Source) -> list[str]:
        """The names of the columns that would have to be added."""
        if source.name in self.found:
            return []
        if source.making and is_repeatable(source.making):
            return [name for part in source.making.sources for name in self.lacking(part)]
        return [source.name]

    def column(self, source: Source) -> Column:
        making, own = source.making, self.found.get(source.name)
        if making and not is_repeatable(making):
            message = _(
                "“{name}” rests on a figure of a whole column, such as its average, and is taken as it stands. "
                "It must rest on the figure of the rows learned from."
            )
            self.notes.append(message.format(name=source.name))
        elif making and not self._is_ready(source):
            if any(map(self.lacking, making.sources)):
                message = _(
                    "In the new rows, “{name}” was prepared in another way than the model learned it, so the answers "
                    "would be wrong. Give the rows as they were before: the model repeats its own steps."
                )
                raise Refusal(message.format(name=source.name), setting=self.setting)
            parts = [self._read(part, labels_read(making)) for part in making.sources]
            return repeated(making, parts or [Column.blank("", self.count)], self.notes)
        assert own is not None
        if own.name.strip().casefold() != source.name.strip().casefold():
            self.notes.append(_("“{found}” was taken for “{name}”.").format(found=own.name, name=source.name))
        if source.kind == "number" and own.kind != "number":
            if not own.missing.all():
                message = _("In the new rows, “{name}” must hold numbers.")
                raise Refusal(message.format(name=own.name), setting=self.setting)
            return Column.blank(own.name, len(own))
        return own

    def _is_ready(self, source: Source) -> bool:
        """Whether the same steps made the column, or it came from elsewhere under a name that only the result has."""
        if (own := self.found.get(source.name)) is None:
            return False
        return own.making == source.making or (own.making is None and source.name not in [*_names_in(source)][1:])

    def _read(self, source: Source, labels: Sequence[str]) -> Column:
        column = self.column(source)
        if source.kind == "date" and column.kind != "date":
            if not column.missing.all():
                message = _("In the new rows, “{name}” must hold dates.")
                raise Refusal(message.format(name=column.name), setting=self.setting)
            return Column.blank(source.name, len(column), "date")
        return replace(_respelt(column, source.levels or labels), name=source.name)


def _names_in(source: Source) -> Iterator[str]:
    yield source.name
    for part in source.making.sources if source.making else ():
        yield from _names_in(part)


def _places(wanted: Sequence[str], found: Sequence[str]) -> list[int | None]:
    """Letter case, spaces and underscores count only where they tell names apart."""
    exact, taken = {name: at for at, name in enumerate(found)}, set(wanted)
    loose: dict[str, int | None] = {}
    for at, name in enumerate(found):
        if name not in taken:
            loose[_folded(name)] = None if _folded(name) in loose else at
    return [exact[name] if name in exact else loose.pop(_folded(name), None) for name in wanted]


def _folded(name: str) -> str:
    return re.sub(r"[\s_]+", "", name).casefold()


def _spelt(label: str) -> str:
    """The range "< 12.5%" is "< 0.125" in rows that give their shares as decimals."""
    if "%" in label:
        label = re.sub(r"\d[\d.,]*%", lambda share: format_number(parse_number(share[0]) or 0, digits=15), label)
    return _folded(label)


def _respelt(column: Column, categories: Sequence[str]) -> Column:
    if not (column.has_labels and categories):
        return column
    known = {_spelt(name): name for name in categories}
    is_clear = len(known) == len(set(categories))
    labels = Column.of("", [known.get(_spelt(label), label) if is_clear else label for label in column.labels])
    return replace(column, values=np.append(labels.values, -1).astype(np.int32)[column.values], labels=labels.labels)
