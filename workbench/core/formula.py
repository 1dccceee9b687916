"""Formulas hold what they refer to by id, so that renaming breaks nothing and shows in their text."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from workbench.core.arithmetic import NUMBERS, SERIES, Language, UnknownName, calculate, compiled
from workbench.core.errors import Refusal
from workbench.core.formula_limits import check_extent
from workbench.core.formula_syntax import ADDRESS, operand_pattern, phrases_among, refuse_doubtful_commas
from workbench.core.formula_syntax import SUMMARIES as SUMMARIES
from workbench.core.formula_syntax import bracketable as bracketable
from workbench.core.formula_syntax import call_arguments as call_arguments
from workbench.core.formula_syntax import written_name as written_name
from workbench.core.words import _, find_name

NodeState = tuple[str, str]


class Reference(Struct, frozen=True, tag="reference"):
    """A named value in the same item. `text` is how it was typed, to show if the value is deleted."""

    id: str
    text: str


class Earlier(Struct, frozen=True, tag="earlier"):
    """previous(name): a named value in the period before."""

    id: str
    text: str


class History(Reference, frozen=True, tag="history"):
    """history(name): a named value in every period so far."""


class Link(Struct, frozen=True, tag="link"):
    """A figure from another `item`. `text` is how it was typed, to show if that is deleted.

    Of a network it is P(target | given, do(do)), as pairs of node and state ids, or with no target EU(…).
    Of a table it is a `summary` of the column `figure`. Of a model it is the output `figure`, with `arguments` for some
    inputs, by id. Those that are formulas are worked out before the link is answered.
    """

    item: str
    target: NodeState | None = None
    given: tuple[NodeState, ...] = ()
    do: tuple[NodeState, ...] = ()
    text: str = ""
    figure: str = ""
    summary: str = ""
    arguments: "tuple[tuple[str, float | Quoted | Formula], ...]" = ()

    @property
    def formulas(self) -> "list[Formula]":
        return [value for _id, value in self.arguments if isinstance(value, Formula)]

    @property
    def is_for_many(self) -> bool:
        """Whether its arguments have been worked out to arrays, so that it is no key for a cache."""
        return any(getattr(value, "ndim", 0) for _id, value in self.arguments)

    def with_formulas(self, change: "Callable[[Formula], Any]") -> "Link":
        changed = ((id, change(value) if isinstance(value, Formula) else value) for id, value in self.arguments)
        return replace(self, arguments=tuple(changed)) if self.arguments else self


class Quoted(Struct, frozen=True, tag="quoted"):
    text: str

    def __str__(self) -> str:
        return '"' + self.text.replace('"', '""') + '"'


Operand = Reference | Earlier | History | Link | Quoted


def no_links(text: str) -> Link:
    wanted = _("another item") if re.search(ADDRESS, text) else _("a network")
    raise Refusal(_("{link} needs {item}: put both in one project.").format(link=text, item=wanted))


def unlinked(link: Link) -> float:
    raise Refusal(_("{link} needs its project: run this there.").format(link=link.text))


def _with_periods(parts: list[str | Operand]) -> list[str | Operand]:
    for at in range(1, len(parts) - 1):
        before, part, after = parts[at - 1 : at + 2]
        if isinstance(before, str) and isinstance(part, Reference) and isinstance(after, str):
            opening, closing = re.search(r"(?i)\b(?:(previous)|history)\s*\(\s*$", before), re.match(r"\s*\)", after)
            if opening and closing:
                timed = (Earlier if opening[1] else History)(part.id, part.text)
                parts[at - 1 : at + 2] = before[: opening.start()], timed, after[closing.end() :]
    if any(isinstance(part, str) and re.search(r"(?i)\b(?:previous|history)\s*\(", part) for part in parts):
        raise Refusal(_("previous(…) and history(…) take the name of one figure, as in previous(Balance)."))
    return parts


class Formula(Struct, frozen=True, dict=True, tag="formula"):
    parts: tuple[str | Operand, ...]

    @classmethod
    def parse(
        cls,
        text: str,
        names: Mapping[str, str] | None = None,
        read_link: Callable[[str], Link] = no_links,
        language: Language = NUMBERS,
    ) -> "Formula":
        """`names` maps ids to the names that the formula may use, bare or in [brackets]."""
        check_extent(text)
        ids, known = list(names or {}), tuple((names or {}).values())
        text, end = text.strip().removeprefix("=").strip(), 0
        parts: list[str | Operand] = []
        while found := operand_pattern(known).search(text, end):
            parts.append(text[end : found.start()])
            piece, end = found[0], found.end()
            if found["address"] and text[end:].lstrip().startswith("("):
                end = call_arguments(text, text.index("(", end))[1]
            if found["link"] or found["address"]:
                link = read_link(text[found.start() : end])
                parts.append(link.with_formulas(lambda typed: cls.parse(typed.write({}), names, read_link, language)))
            elif found["quoted"]:
                if not language.has_text:
                    raise Refusal(_("This formula can hold only numbers, and {text} is text.").format(text=piece))
                parts.append(Quoted(piece[1:-1].replace('""', '"')))
            else:
                name = piece[1:-1] if piece.startswith("[") else piece
                parts.append(Reference(ids[find_name(name, known, language.names_are)], piece))
        parts.append(text[end:])
        formula = cls(tuple(filter(None, _with_periods(parts) if language.has_periods else parts)))
        arithmetic, operands = formula._arithmetic
        try:
            compiled(arithmetic, tuple(operands), language)
        except UnknownName as unknown:
            folded = {name.casefold(): name for name in known}
            close = get_close_matches(unknown.name.casefold(), folded, n=1)
            hints = [_("Did you mean “{name}”?").format(name=folded[name]) for name in close]
            raise Refusal(" ".join([str(unknown), *hints])) from None
        refuse_doubtful_commas(arithmetic)
        return formula

    @classmethod
    def mentioning(cls, text: str, names: Mapping[str, str]) -> "Formula":
        """Any text, unchecked, with references wherever it has one of the `names`."""
        ids, end = {name.casefold(): id for id, name in names.items()} | {name: id for id, name in names.items()}, 0
        parts: list[str | Operand] = []
        for found in operand_pattern(tuple(names.values())).finditer(text):
            name = found[0][1:-1] if found[0].startswith("[") else found[0]
            if id := ids.get(name) or ids.get(name.casefold()):
                parts += text[end : found.start()], Reference(id, found[0])
                end = found.end()
        return cls(tuple(filter(None, [*parts, text[end:]])))

    def write(self, names: Mapping[str, str], write_link: Callable[[Link], str] = lambda link: link.text) -> str:
        phrases = phrases_among(tuple(names.values()))

        def written(part: str | Operand) -> str:
            if isinstance(part, Earlier | History):
                function = "previous" if isinstance(part, Earlier) else "history"
                return f"{function}({written(Reference(part.id, part.text))})"
            if isinstance(part, Reference):
                name = names.get(part.id)
                if name is None:
                    return part.text
                # Beside a name such as "A and B", a bare A would be read back as the start of it.
                is_part = any(f" {name.casefold()} " in phrase and name != whole for whole, phrase in phrases.items())
                return f"[{name}]" if is_part else written_name(name)
            if isinstance(part, Link):
                return write_link(part.with_formulas(lambda own: Formula((own.write(names, write_link)[1:],))))
            return str(part)

        return "=" + "".join(map(written, self.parts))

    @property
    def operands(self) -> Iterator[Operand]:
        """With those in the arguments of its links."""
        for part in self.parts:
            if not isinstance(part, str):
                yield part
            if isinstance(part, Link):
                yield from (operand for formula in part.formulas for operand in formula.operands)

    @property
    def links(self) -> list[Link]:
        return [part for part in self.operands if isinstance(part, Link)]

    @property
    def references(self) -> list[Reference]:
        return [part for part in self.operands if isinstance(part, Reference)]

    @cached_property
    def histories(self) -> list[str]:
        """The id in each history(…)."""
        return [part.id for part in self.operands if isinstance(part, History)]

    def answer(self, value_of: Callable[[Any], Any], language: Language) -> Any:
        def argument(formula: Formula) -> Any:
            return value if getattr(value := formula.answer(value_of, language), "ndim", 0) else float(value)

        arithmetic, operands = self._arithmetic
        try:
            values = {
                name: value_of(part.with_formulas(argument) if isinstance(part, Link) else part)
                for name, part in operands.items()
            }
        except RecursionError:
            raise Refusal(_("The formula rests on too long a chain of other formulas.")) from None
        return calculate(arithmetic, values, language)

    def evaluate(self, value_of: Callable[[Reference | Link], float]) -> float:
        return finite(self.answer(value_of, NUMBERS))

    @cached_property
    def _arithmetic(self) -> tuple[str, dict[str, Operand]]:
        """An operand that recurs has one name, so that it is looked up once."""
        text, names = "", dict[Operand, str]()
        for part in self.parts:
            if isinstance(part, str):
                text += part
            else:
                text += (
                    " " + names.setdefault(part, f"{SERIES if isinstance(part, History) else '_'}{len(names)}") + " "
                )
        return text, {name: part for part, name in names.items()}


def finite(answer: Any) -> float:
    if not math.isfinite(value := float(answer)):
        raise Refusal(_("The formula has no finite answer. Does it divide by zero?"))
    return value
