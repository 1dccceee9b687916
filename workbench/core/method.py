"""The method contract: one typed function with a permanent id, a title and the question that it answers."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, Generic, Literal, ParamSpec, TypedDict, Unpack

from msgspec.structs import replace

from workbench.core.blocks import Listing
from workbench.core.errors import Refusal
from workbench.core.result import Result
from workbench.core.settings import Parameter
from workbench.core.table import Table
from workbench.core.words import _, listed

P = ParamSpec("P")
# A question is on the start page, an analysis in the menus by its family, and a lesson among the methods for teaching.
# A look shows the data as it is, and a step of preparation makes another table.
Purpose = Literal["question", "analysis", "lesson", "look", "step"]
# Figures, such as a forecast's, make a calculation that links can read.
Fit = Literal["predictor", "groups", "figures", "nothing"]
# The families whose methods recommend a choice, rather than describe data.
DECIDING = ("decision", "calculation", "risk", "exploring")
# Paragraphs of a method's docstring that begin with these words and a colon are its help.
GUIDE = {"When": _("When to use it"), "Reading": _("How to read the result"), "Source": _("Source")}
_PLAIN_FORMS = frozenset({"flag", "integer", "findings", "weights"})


class Method(Generic[P]):
    """Calling it checks the arguments, runs the function, and adds its inputs' notes to the warnings."""

    def __init__(
        self,
        function: Callable[P, Result],
        id: str,
        title: str,
        question: str,
        *,
        isolated: bool = False,
        purpose: Purpose = "question",
        starter: Callable[[], Any] | None = None,
        fits: Fit | None = None,
        advises: bool = False,
        not_for: str = "",
    ) -> None:
        functools.update_wrapper(self, function)
        self._function: Callable[..., Result] = function
        self.id = id
        self.title = title
        self.question = question
        self.isolated = isolated
        self.purpose = purpose
        self.starter = starter
        self.not_for = not_for
        self.family = str(function.__module__).removeprefix("workbench.models.").partition(".")[0]
        self.advises = advises or self.family in DECIDING
        paragraphs = [" ".join(text.split()) for text in (inspect.getdoc(function) or "").split("\n\n")]
        parted = (paragraph.partition(": ") for paragraph in paragraphs)
        self.guide = {GUIDE[word]: text[:1].upper() + text[1:] for word, _colon, text in parted if word in GUIDE}
        self.description = "\n\n".join(text for text in paragraphs if text.partition(": ")[0] not in GUIDE)
        signature = inspect.signature(function, eval_str=True)
        self.parameters = {name: Parameter.of(parameter) for name, parameter in signature.parameters.items()}
        self.subject, *self.settings = self.parameters.values()
        self.defaults = {parameter.name: parameter.default for parameter in self.settings}
        has_target = purpose != "step" and self.subject.type is Table and "target" in self.parameters
        self.fits: Fit = fits or ("predictor" if has_target else "nothing")

    @property
    def learns(self) -> bool:
        return self.fits == "predictor"

    @property
    def needs_figure(self) -> bool:
        """Whether it explores a figure of a model, which one that only groups rows does not have."""
        return any(parameter.setting.figures for parameter in self.settings)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Result:
        given: dict[str, Any] = self.defaults | kwargs
        subject = args[0] if args else given.pop(self.subject.name, None)
        if len(args) > 1 or given.keys() != self.defaults.keys():
            message = _("{method} takes one {subject}, then these settings by name: {names}.")
            names = listed(self.defaults) or _("none")
            raise Refusal(message.format(method=self.id, subject=self.subject.name, names=names))
        subject = self.subject.checked(subject, None)
        settings: dict[str, Any] = {}
        for parameter in self.settings:
            # Checking defaults would noticeably slow the answers of small networks.
            if parameter.form in _PLAIN_FORMS and given[parameter.name] is parameter.default is not None:
                settings[parameter.name] = parameter.default
                continue
            named_in = settings.get(parameter.setting.of) if parameter.setting.of else subject
            settings[parameter.name] = parameter.checked(given[parameter.name], named_in)
        for parameter in self.settings:
            if parameter.setting.when and given[parameter.name] is not None:
                parameter.require_effect(settings)
        result = self._function(subject, **settings)
        if titles := getattr(subject, "titles", None):
            blocks = (replace(block, titles=titles) if isinstance(block, Listing) else block for block in result.blocks)
            result = replace(result, blocks=tuple(blocks))
        notes = [note for value in (subject, *settings.values()) for note in getattr(value, "notes", ())]
        result = replace(result, warnings=tuple(dict.fromkeys([*result.warnings, *notes]))) if notes else result
        return result.with_table(Table(result.table.columns, result.warnings)) if self.purpose == "step" else result

    def __repr__(self) -> str:
        return f"<method {self.id}: {self.question}>"


class Traits(TypedDict, total=False):
    # It runs in a worker process, which cancel can kill: for Python loops, and library calls that cannot be stopped.
    isolated: bool
    purpose: Purpose
    # Makes a small input to type over, for a method whose input is typed rather than collected.
    starter: Callable[[], Any]
    # The model in its result. Unless stated, a predictor if it has a `target`, and otherwise nothing.
    fits: Fit
    # It recommends a choice, although its family does not.
    advises: bool
    # The kind of item for which the window does not offer it.
    not_for: str


def method(id: str, title: str, question: str, **traits: Unpack[Traits]) -> Callable[[Callable[P, Result]], Method[P]]:
    """Declares a method. Its first parameter is what it works on, and the rest are keyword-only settings."""
    return lambda function: Method(function, id, title, question, **traits)
