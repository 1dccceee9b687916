"""The edits that can be made to a calculation."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from workbench.core.errors import Refusal
from workbench.core.formula import Link
from workbench.core.identity import new_id
from workbench.core.words import _, listed, unique_names
from workbench.models.calculation.sheet import Calculation
from workbench.models.calculation.typing import FIELDS, Typist
from workbench.models.columns import quoted
from workbench.project.editor import Editor, checked_text
from workbench.project.items import Content, Item, Project
from workbench.project.jobs import dependencies, upstream
from workbench.project.links import read_link, write_link

_CIRCLE = _("That link would make a circle through {names}.")


def typist_of(project: Project) -> Typist:
    return Typist(partial(read_link, project), partial(write_link, project))


class CalculationEditor(Editor):
    """A formula that cannot be read is kept, as a fault of its figure, until the names that it uses are there."""

    def apply(self, label: str, project: Project) -> None:
        """A new item, or a new name for one, may be what a link lacked."""
        if {item.name for item in project.items} - set(self):
            for item in project.items:
                if isinstance(item.content, Calculation) and item.content.faults:
                    content = _typist_in(project, item).typed_over(item.content, {})
                    project = project if content == item.content else project.with_item(replace(item, content=content))
        super().apply(label, project)

    def set_figure(self, calculation: str, name: str, /, value: Any = ..., **cells: Any) -> None:
        """Types into a figure's row, and adds it if the name is new. `name=` renames it.

        The other cells are low, high, role, unit, whole, options, start, correlations and better.
        """
        known = [own.casefold() for own in self.content(calculation, Calculation).names.values()]
        at = [*known, wanted := checked_text(name).strip().casefold()].index(wanted)
        typed = ({} if wanted in known else {"name": name}) | ({} if value is ... else {"value": value}) | cells
        self.set_figures(calculation, at, [typed])

    def set_figures(self, calculation: str, top: int, rows: Sequence[Mapping[str, Any]]) -> None:
        """Types into the rows from the position `top` down, and adds those that lie past the end."""
        content = self.content(calculation, Calculation)
        ids = [*list(content.names)[top:], *(new_id() for _row in rows)]
        typed = {id: dict(row) for id, row in zip(ids, rows, strict=False) if id in content.names or any(row.values())}
        unnamed = [row for id, row in typed.items() if id not in content.names and not row.get("name")]
        free = unique_names([*content.names.values(), *[_("Figure")] * len(unnamed)])[len(content.figures) :]
        for row, name in zip(unnamed, free, strict=True):
            row["name"] = name.replace("(", "").replace(")", "")
        content = _typist_in(self.project, self[calculation]).typed_over(content, typed)
        for fault in (content.by_id[id].fault for id, row in typed.items() if "value" in row):
            if fault and fault.cause.startswith(_CIRCLE.partition("{")[0]):
                raise Refusal(fault.cause)
        self.set_content(calculation, content)

    def paste_figures(self, calculation: str, top: int, fields: Sequence[str], block: Sequence[Sequence[str]]) -> None:
        """The block's columns are `fields`, unless it has a header, when it is read as a file would be."""
        from workbench.formats.calculations import calculation_from_pasted

        if (pasted := calculation_from_pasted(block)) is None:
            if any(cell for line in block for cell in line[len(fields) :]):
                raise Refusal(_("The pasted block is too wide. Copy it with its header, or paste it further left."))
            return self.set_figures(calculation, top, [dict(zip(fields, line, strict=False)) for line in block])
        rows = [{field: Typist().text(pasted, figure, field) for field in FIELDS} for figure in pasted.figures]
        with self.as_one(_("paste")):
            self.set_figures(calculation, top, rows)
            content = self.content(calculation, Calculation)
            self.set_content(
                calculation, replace(content, periods=max(content.periods, pasted.periods), notes=pasted.notes)
            )

    def remove_figures(self, calculation: str, names: Iterable[str]) -> None:
        content = self.content(calculation, Calculation)
        doomed = {content.figure(name).id: name for name in ([names] if isinstance(names, str) else names)}
        # Formulas keep the name that a figure last had, to say what they lack.
        typist = _typist_in(self.project, self[calculation])
        users = [f for f in content.figures if any(part.id in doomed for part in content.uses[f.id])]
        content = typist.typed_over(content, {f.id: {"value": typist.text(content, f, "value")} for f in users})
        left = replace(content, figures=tuple(figure for figure in content.figures if figure.id not in doomed))
        self.set_content(calculation, left, _("delete {names}").format(names=listed(doomed.values(), most=3)))

    def move_figure(self, calculation: str, name: str, position: int) -> None:
        """The last formula is the one that tools look at first."""
        content = self.content(calculation, Calculation)
        figures = [figure for figure in content.figures if figure is not content.figure(name)]
        figures.insert(max(position, 0), content.figure(name))
        self.set_content(calculation, replace(content, figures=tuple(figures)), _("move “{name}”").format(name=name))

    def set_horizon(self, calculation: str, periods: int) -> None:
        content = replace(self.content(calculation, Calculation), periods=periods)
        self.set_content(calculation, content, _("change the periods"))

    def set_content(self, item: str, content: Content, label: str = "") -> None:
        """Only calculations can both link and be linked to, so only they can close a circle."""
        if isinstance(content, Calculation):
            for read in sorted(dependencies(replace(self[item], content=content))):
                _require_no_circle(self.project, self[item], read)
        super().set_content(item, content, label)


def _typist_in(project: Project, item: Item) -> Typist:
    """A link that waited for its item stays unread if it would close a circle, and so holds up no other edit."""

    def read(text: str) -> Link:
        _require_no_circle(project, item, (link := read_link(project, text)).item)
        return link

    return Typist(read, partial(write_link, project))


def _require_no_circle(project: Project, item: Item, read: str) -> None:
    behind = [first, *upstream(project, first)] if (first := project.get(read)) else []
    if any(used.id == item.id for used in behind):
        circle = (one for one in behind if item.id in (used.id for used in (one, *upstream(project, one))))
        raise Refusal(_CIRCLE.format(names=quoted([one.name for one in circle])))
