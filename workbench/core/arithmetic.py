"""Evaluates the arithmetic of a formula, on numbers or whole arrays, and nothing else."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import itemgetter
from typing import Any

import numpy as np

from workbench.core import finance
from workbench.core.errors import Refusal
from workbench.core.words import _, find_name, listed

LONGEST_FORMULA = 2000
KEYWORDS = ("and", "or", "not")
# A name that starts like this stands for several values, and only these functions take it.
SERIES = "_series_"
_TAKE_SERIES = ("average", "irr", "max", "min", "npv", "payback", "sum")


def _round(value: Any, places: Any = 0) -> Any:
    """Halves go away from zero, as in a spreadsheet."""
    scale = 10.0**places
    return np.sign(value) * np.floor(np.round(np.abs(value) * scale, 9) + 0.5) / scale


def _unless_missing(answer: Any, *sources: Any) -> Any:
    """Gaps are rare, and to look for one is much quicker than to choose cell by cell."""
    for source in sources:
        if (gaps := np.isnan(source)).any():
            answer = np.where(gaps, np.nan, answer)
    return np.asarray(answer, float)


def _not(test: Any) -> Any:
    return _unless_missing(test == 0, test)


def _or(first: Any, *rest: Any) -> Any:
    """One test that holds settles it, even if another is missing."""
    holds = reduce(np.logical_or, (np.abs(test) > 0 for test in rest), np.abs(first) > 0)
    return np.where(holds, 1.0, total) if np.isnan(total := sum(rest, first)).any() else np.asarray(holds, float)


def _and(first: Any, *rest: Any) -> Any:
    return _not(_or(_not(first), *map(_not, rest)))


# Lambdas, because a bare numpy function would take a second argument as the place to write its answer.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": lambda value: np.abs(value),
    "and": _and,
    "average": lambda first, *rest: sum(rest, first) / (1 + len(rest)),
    "cos": lambda value: np.cos(value),
    "exp": lambda value: np.exp(value),
    "if": lambda test, then, otherwise: _unless_missing(np.where(test != 0, then, otherwise), test),
    "int": lambda value: np.floor(value),
    "ln": lambda value: np.log(value),
    "log10": lambda value: np.log10(value),
    "max": lambda first, *rest: reduce(np.maximum, rest, first),
    "min": lambda first, *rest: reduce(np.minimum, rest, first),
    "mod": lambda value, divisor: np.mod(value, divisor),
    "not": _not,
    "or": _or,
    "round": _round,
    "sin": lambda value: np.sin(value),
    "sqrt": lambda value: np.sqrt(value),
    "sum": lambda first, *rest: sum(rest, first),
    **finance.FUNCTIONS,
}


def _comparison(compare: np.ufunc) -> Callable[[Any, Any], Any]:
    return lambda left, right: _unless_missing(compare(left, right), left, right)


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Not: _not,
    ast.And: _and,
    ast.Or: _or,
    ast.Lt: _comparison(np.less),
    ast.LtE: _comparison(np.less_equal),
    ast.Gt: _comparison(np.greater),
    ast.GtE: _comparison(np.greater_equal),
    ast.Eq: _comparison(np.equal),
    ast.NotEq: _comparison(np.not_equal),
}


@dataclass(frozen=True, eq=False)
class Language:
    """What a formula can use. `names_are` completes "There is no …"."""

    operators: Mapping[type, Callable[..., Any]]
    functions: Mapping[str, Callable[..., Any]]
    names_are: str
    has_text: bool = False
    has_periods: bool = False


NUMBERS = Language(_OPERATORS, FUNCTIONS, _("named value"))
FIGURES = Language(_OPERATORS, FUNCTIONS, _("figure"), has_periods=True)
_Compiled = Callable[[Mapping[str, Any]], Any]
_STRUCTURE = (ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.Call, ast.Name, ast.Load, ast.Constant)
_SPELLINGS = str.maketrans(
    {"^": "**", "×": "*", "÷": "/", "−": "-", "≤": "<=", "≥": ">=", "≠": "<>", ";": ",", "\n": " ", "\xa0": " "}
)
# A function's name is marked, so that `if` is no keyword and a value may be called `max`.
_CALL = re.compile(r"(?<=[\w)])\s*\b(?:and|or)\b|\b([^\W\d]\w*)\s*\(")
_MARK = "_call_"
_SPACED_NAME = re.compile(r"\b(?!(?i:and|or|not)\b)[^\W\d_]\w*(?: (?!(?i:and|or|not)\b)[^\W_]\w*)+")


def calculate(text: str, names: Mapping[str, Any], language: Language = NUMBERS) -> Any:
    """The value of `text`. What has no answer, such as 1/0, comes out infinite or NaN."""
    work_out = compiled(text, tuple(names), language)
    try:
        with np.errstate(all="ignore"):
            return work_out(names)
    except TypeError as error:
        raise Refusal(_("A function in the formula has too many or too few values.")) from error
    except (OverflowError, RecursionError) as error:
        raise Refusal(_("The formula is too large to work out.")) from error


@lru_cache(maxsize=4096)
def compiled(text: str, names: tuple[str, ...], language: Language) -> _Compiled:
    """Parses `text`, and refuses all but numbers, `names`, and the language's operators and functions."""
    if len(text) > LONGEST_FORMULA:
        raise Refusal(_("A formula can be at most {limit} characters long.").format(limit=LONGEST_FORMULA))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_in_python(text), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if words := _SPACED_NAME.search(text):
            raise UnknownName(words[0]) from error
        raise Refusal(_("The formula cannot be read. Check its brackets, operators and names.")) from error
    for node in ast.walk(tree):
        _check(node, names, language)
    try:
        return _compiled(tree, language)
    except (OverflowError, RecursionError) as error:
        raise Refusal(_("The formula is too large to work out.")) from error


def _compiled(node: ast.expr, language: Language, may_be_series: bool = False) -> _Compiled:
    match node:
        case ast.Constant(value=int() | float() as number):
            # Floats cannot grow without bound, as Python's whole numbers do.
            constant = np.float64(number)
            return lambda _names: constant
        case ast.Name(id=name) if name.startswith(_MARK):
            raise UnknownName(name)
        case ast.Name(id=name) if may_be_series or not name.startswith(SERIES):
            return itemgetter(name)
        case ast.Call(func=ast.Name(id=marked), args=operands):
            call = language.functions[name := marked.removeprefix(_MARK)]
            parts = [_compiled(operand, language, name in _TAKE_SERIES) for operand in operands]
            if len(parts) == 1 and name not in _TAKE_SERIES:
                return lambda names: call(parts[0](names))
            return lambda names: call(*_spread(part(names) for part in parts))
        case ast.BinOp(one, operator, other) | ast.Compare(one, [operator], [other]):
            operate, left, right = (
                language.operators[type(operator)],
                _compiled(one, language),
                _compiled(other, language),
            )
            return lambda names: operate(left(names), right(names))
        case ast.UnaryOp() | ast.BoolOp():
            operate = language.operators[type(node.op)]
            parts = [
                _compiled(each, language) for each in (node.values if isinstance(node, ast.BoolOp) else [node.operand])
            ]
            return lambda names: operate(*(part(names) for part in parts))
    raise Refusal(_("history(…) stands by itself among the values of {names}.").format(names=listed(_TAKE_SERIES)))


def _spread(values: Iterable[Any]) -> list[Any]:
    return [each for value in values for each in (value if type(value) is list else [value])]


def _in_python(text: str) -> str:
    # Python would take the rest of the formula for a comment.
    if "#" in text:
        raise SyntaxError(text)
    text = text.translate(_SPELLINGS).replace("<>", "!=").strip()
    text = re.sub(r"(?<![<>=!])=(?!=)", "==", text)
    text = re.sub(r"(?<![\w.])(\d+\.?\d*|\.\d+)\s*%", r"(\1/100)", text)
    text = re.sub(r"(?i)\b(?:and|or|not)\b", lambda word: word[0].lower(), text)
    return _CALL.sub(lambda call: f"{_MARK}{call[1].lower()}(" if call[1] else call[0], text)


def _check(node: ast.AST, names: tuple[str, ...], language: Language) -> None:
    match node:
        case ast.Tuple():
            raise Refusal(_("In a formula, write numbers with a decimal point and no thousands marks: 1234.5."))
        case ast.Attribute(attr=word) | ast.Call(func=ast.Attribute(attr=word)):
            raise Refusal(_("A formula cannot use “.{word}”.").format(word=word.removeprefix(_MARK)))
        case ast.Name(id=name) if name.startswith(_MARK):
            find_name(name.removeprefix(_MARK), sorted(language.functions), _("function"))
        case ast.Name(id=name) if name not in names:
            raise UnknownName(name)
        case ast.Compare(ops=[_first, _second, *_more]):
            raise Refusal(_("A formula compares two things at a time. For a < x < b, write a < x and x < b."))
        case ast.Constant(value=str()) if language.has_text:
            raise Refusal(_('In a formula, put text in double quotes: "north".'))
        case _ if not _is_allowed(node, language):
            raise Refusal(_("A formula can hold only numbers, names, + − * / ^, comparisons and functions."))


class UnknownName(Refusal):
    def __init__(self, name: str) -> None:
        super().__init__(_("The formula uses “{name}”, and nothing has that name.").format(name=name))
        self.name = name


def _is_allowed(node: ast.AST, language: Language) -> bool:
    if isinstance(node, ast.Constant):
        return type(node.value) in (int, float)
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name) and node.func.id.startswith(_MARK)
    return isinstance(node, _STRUCTURE) or type(node) in language.operators
