"""How names, texts and links are spelt in a formula."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from workbench.core.arithmetic import KEYWORDS
from workbench.core.errors import Refusal
from workbench.core.numbers import marks
from workbench.core.words import _

SUMMARIES = ("sum", "average", "median", "min", "max", "stdev", "count")
# like(Forecast!outcome) stands for another item's input, with its uncertainty.
LIKE = "like"
_QUOTED = r'"(?:[^"]|"")*+"'
_SHORT_NAME = r"(?:\[[^\]]*\]|(?<!\w)[^\W\d]\w*+)"
ADDRESS = rf"({_SHORT_NAME})!({_SHORT_NAME})"
_ADDRESS = rf"{_SHORT_NAME}!{_SHORT_NAME}"
_SUMMARY = rf"(?<!\w)(?i:{'|'.join(SUMMARIES)}|{LIKE})\s*\(\s*{_ADDRESS}\s*\)"
_BRACKETING = re.compile(rf"{_QUOTED}|“[^”]*”|\[[^\]]*\]|[(),;]")
_LINK = rf'(?<!\w)(?:[Pp]|[Ee][Uu])\s*(?:\[[^\]]*\])?\((?:{_QUOTED}|[^()"]|\((?:{_QUOTED}|[^()"])*+\))*+\)'
_WORDS = re.compile(r"[^\W\d]\w*(?: \w+)*")


def written_name(name: str) -> str:
    """A name as a formula has it: bare if it is only words, and else in brackets."""
    # Many scripts write vowels as marks, which are no letters to `re`.
    letters = "".join(letter for letter in name if not unicodedata.category(letter).startswith("M"))
    return name if _WORDS.fullmatch(letters) and name.casefold() not in KEYWORDS else f"[{name}]"


def bracketable(name: str) -> str:
    """The name of something in another item, as it can stand between square brackets."""
    return name.replace("[", "(").replace("]", ")")


def call_arguments(text: str, start: int) -> tuple[list[str], int]:
    """What stands between the commas of the brackets that open at `start`, and where those end."""
    depth, cuts = 0, [start]
    for mark in _BRACKETING.finditer(text, start):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth == 0 or (depth == 1 and mark[0] in ",;"):
            cuts.append(mark.start())
        if depth == 0:
            return [text[left + 1 : right].strip() for left, right in pairwise(cuts)], mark.end()
    raise Refusal(_("The formula cannot be read. Check its brackets, operators and names."))


@lru_cache(maxsize=16)
def operand_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(names, key=len, reverse=True)
    bare = "|".join(re.escape(name) for name in longest_first if written_name(name) == name) or "(?!)"
    nested = "".join(f"{re.escape(name)}|" for name in longest_first if "]" in name)
    return re.compile(
        rf"(?P<link>{_LINK}|{_SUMMARY})|(?P<address>{_ADDRESS})|(?P<quoted>{_QUOTED}|“[^”]*”)"
        rf"|\[(?i:{nested}[^\]]*)\]|(?<![\w.])(?i:{bare})(?!\w|\s*\()"
    )


@lru_cache(maxsize=16)
def phrases_among(names: tuple[str, ...]) -> dict[str, str]:
    """The names that hold a keyword, each with its letters folded and a space to either side."""
    padded = {name: f" {name.casefold()} " for name in names}
    return {name: text for name, text in padded.items() if any(f" {word} " in text for word in KEYWORDS)}


def refuse_doubtful_commas(arithmetic: str) -> None:
    is_decimal = marks().decimal == "," or re.search(r";[^()]*\d,\d|\d,\d[^()]*;", arithmetic)
    for run in re.findall(r"\d[\d.]*(?:,\d[\d.]*)+", arithmetic):
        # Whoever writes 1000,300,400 uses no thousands marks.
        is_ungrouped = not is_decimal and re.search(r"(?<![\d.])\d{4}", run) and ",0" not in run
        if not is_ungrouped and (doubtful := re.search(r"\d+,\d+" if is_decimal else r"\d+,\d{3}(?!\d)", run)):
            message = _(
                "“{text}” reads two ways. Write one number as 1234.5, and put a space after a comma between two."
            )
            raise Refusal(message.format(text=doubtful[0]))
