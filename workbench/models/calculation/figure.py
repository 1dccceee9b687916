"""One row of a calculation, and what can be wrong with it by itself."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from workbench.core.errors import Refusal
from workbench.core.formula import Formula, Link
from workbench.core.formula_syntax import LIKE, bracketable
from workbench.core.model import Distribution, Input
from workbench.core.numbers import format_exact, format_number, format_percent
from workbench.core.words import _, unique_names
from workbench.models.risk.distributions import usual_range

DIGITS = 6
# A link with this summary is answered with the distribution of the input that it names, if that has one.
DISTRIBUTION = "distribution"


class Unread(Struct, frozen=True, tag="unread"):
    """A value that cannot be read yet. It is kept as typed, since the name that it lacks may be the next row's."""

    text: str
    cause: str


class Fault(Struct, frozen=True):
    """`field` is the cell that has to be put right."""

    field: str
    cause: str


class Figure(Struct, frozen=True):
    """An input has a likely `cell`, perhaps a range, or else a `distribution`. The rest are formulas.

    `start` is what `previous(…)` gives for it in the first period. `correlations` are by the ids of other inputs.
    An input that was typed as a `percent` is written back as one. Tools follow a formula's `better`.
    """

    id: str
    name: str
    cell: float | Formula | Unread | None = None
    low: float | None = None
    high: float | None = None
    role: Literal["uncertain", "choice"] = "uncertain"
    distribution: Distribution | None = None
    whole: bool = False
    options: tuple[float, ...] = ()
    correlations: dict[str, float] = {}
    start: float | None = None
    unit: str = ""
    percent: bool = False
    better: Literal["", "more", "less"] = ""

    @property
    def borrowed(self) -> Link | None:
        """The link of like(…), which makes it an input with another item's distribution once that is answered."""
        parts = self.cell.parts if isinstance(self.cell, Formula) else ()
        return parts[0] if len(parts) == 1 and isinstance(parts[0], Link) and parts[0].summary == LIKE else None

    @property
    def is_input(self) -> bool:
        return not isinstance(self.cell, Formula | Unread) or bool(self.borrowed)

    @property
    def is_number(self) -> bool:
        """Whether it is an input that can have a range and a role."""
        return not (isinstance(self.cell, Formula | Unread) or self.distribution)

    @property
    def varies(self) -> bool:
        return self.is_input and bool(not self.is_number or self.options or self.low != self.high)

    @property
    def is_uncertain(self) -> bool:
        return self.varies and self.role == "uncertain"

    @property
    def is_share(self) -> bool:
        """Whether 0.2 is shown as 20%: it is for a rate of return, and for a formula in % that has no 100 in it."""
        if not isinstance(self.cell, Formula):
            return self.percent
        text = "".join(part if isinstance(part, str) else "_" for part in self.cell.parts).casefold()
        return bool(re.fullmatch(r"irr\s*\([^()]*\)", text)) or (self.unit == "%" and not re.search(r"\b100\b", text))

    def written(self, value: float, with_unit: bool = True) -> str:
        if self.is_share:
            return format_percent(value, 4)
        return format_number(value, self.unit if with_unit else "", DIGITS)

    def resolved(self, answer: Callable[[Link], Any]) -> "Figure":
        """With what it has `borrowed`. A link that has no answer stays, to say why when the figure is worked out."""
        with suppress(Refusal):
            if self.borrowed and not self.fault:
                found = answer(replace(self.borrowed, summary=DISTRIBUTION))
                is_uncertain = isinstance(found, Distribution)
                return replace(self, cell=None, distribution=found) if is_uncertain else replace(self, cell=found)
        return self

    def as_input(self, correlations: dict[str, float]) -> Input:
        low, base, high = usual_range(self.distribution) if self.distribution else (self.low, self.cell, self.high)
        # Until it is resolved, a link has no value, but its name is needed.
        base = base if isinstance(base, int | float) else 0.0
        if self.options:
            low, high = min(self.options), max(self.options)
        if low == high:
            low = high = None
        choice = self.role == "choice", self.id, self.whole, self.options
        unit = "" if self.percent else self.unit
        law = self.distribution, correlations
        return Input(self.name, "number", base, low, high, (), unit, *choice, *law, percent=self.percent)

    @property
    def fault(self) -> Fault | None:
        if isinstance(self.cell, Unread):
            return Fault("value", self.cell.cause)
        if isinstance(self.cell, Formula) and not self.borrowed and any(k.summary == LIKE for k in self.cell.links):
            return Fault("value", _("like(…) stands by itself. Give it a figure of its own, and use that here."))
        if isinstance(self.cell, Formula) or self.distribution:
            return self._needless_part()
        if self.cell is None:
            return Fault("value", _("It has no value."))
        if self.options and self.role != "choice":
            return Fault("role", _("Only a choice has options. Make it a choice, or give it a distribution."))
        if self.options and self.cell not in self.options:
            return Fault("value", _("Its value is not among its options."))
        if self.whole and self.role == "choice" and self.cell % 1:
            return Fault("value", _("Its value is not a whole number."))
        return self._range_fault(self.cell)

    def _needless_part(self) -> Fault | None:
        what = _("distribution") if self.distribution else _("formula")
        for field, is_given in (
            ("low", self.low is not None),
            ("high", self.high is not None),
            ("options", self.options),
        ):
            if is_given:
                return Fault(field, _("A {what} takes no low, high or options. Clear them.").format(what=what))
        if self.role == "choice":
            return Fault("role", _("A {what} cannot be a choice.").format(what=what))
        return None

    def _range_fault(self, likely: float) -> Fault | None:
        if self.low is None and self.high is None:
            return None
        if self.low is None or self.high is None:
            return Fault("low" if self.low is None else "high", _("A range needs both a low and a high."))
        ends = {"low": self.low, "high": self.high, "likely": likely}
        said = {name: format_exact(value, "%" * self.percent) for name, value in ends.items()}
        if self.low > self.high:
            return Fault("low", _("Its low, {low}, is above its high, {high}.").format(**said))
        if not self.low <= likely <= self.high:
            message = _("Its value, {likely}, is not between its low and high, {low} and {high}.")
            return Fault("low" if likely < self.low else "high", message.format(**said))
        if not all(self.low <= option <= self.high for option in self.options):
            return Fault("options", _("An option is not between its low and high, {low} and {high}.").format(**said))
        return None


def figure_names(names: Iterable[str]) -> list[str]:
    """Columns can differ only in case, as M and m do, but figures cannot."""
    plain = [" ".join(bracketable(name).split()) for name in names]
    numbered = unique_names(name.casefold() for name in plain)
    return [name + unique.removeprefix(name.casefold()) for name, unique in zip(plain, numbered, strict=True)]
