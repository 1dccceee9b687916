"""The words that people write in plans and in tables of goals, and what each means."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from workbench.core.words import _

Vocabulary = Mapping[str, str]
# Two payoffs, as in 3,1. With three digits after it, the comma is more likely to mark thousands.
COMMA_PAIR = re.compile(r"[-−+]?\d+,[-−+]?(?:\d\d?|\d{4,})")
# The reader's note on a table that may be a game. Once 3,1 is a number, nothing else shows how it was written.
COMMAS_AS_DECIMALS = _("Every figure has a comma, as in 3,1. They were read as decimals.")
_PARTING = re.compile(r"[-_/](?<=\w.)(?=\w)")


def may_be_pairs(cells: Sequence[str]) -> bool:
    """Whether all are like 3,1. If none is above 1 they are chances or correlations, and no payoff is written 05."""
    if not all(map(COMMA_PAIR.fullmatch, cells)) or any(re.search(r",0\d", cell) for cell in cells):
        return False
    return not all(re.match(r"-?0,\d|1,0+$", cell) for cell in cells)


@lru_cache(maxsize=4096)
def key_of(text: str) -> str:
    return " ".join(_PARTING.sub(" ", text.strip().casefold().rstrip(":?.")).split())


def meaning(text: str, vocabulary: Vocabulary) -> str:
    """Empty if the word is not known."""
    return vocabulary.get(key_of(text), "")


def _spellings(**meanings: str) -> Vocabulary:
    return {word: meant for meant, words in meanings.items() for word in words.split("|")}


_MOST, _LEAST = "max|maximise|maximize|maximum", "min|minimise|minimize|minimum"
HEADINGS = _spellings(
    relation="relation|sign|sense|operator|op|inequality",
    limit="limit|limits|rhs|right hand side|available|capacity|bound|requirement|required",
    remarks="remark|remarks|note|notes|comment|comments|description|unit|units",
)
SENSES = _spellings(max=_MOST, min=_LEAST)
RELATIONS = _spellings(
    at_most="<=|=<|< =|≤|≦|⩽|<|le|leq|at most|no more than|not more than|up to",
    at_least=">=|=>|> =|≥|≧|⩾|>|ge|geq|at least|no less than|not less than",
    exactly="=|==|eq|equal|equals|equal to|exactly",
)
BOUNDS = _spellings(
    lower="lower|lower bound|lower bounds|lower limit|lb|at least|min|minimum",
    upper="upper|upper bound|upper bounds|upper limit|ub|at most|max|maximum",
)
AMOUNTS = _spellings(
    whole="whole|whole number|whole numbers|integer|integers|int",
    binary="yes no|yes or no|binary|bin|0 1|boolean",
    free="free|unrestricted|any sign",
    plain="continuous|real|decimal|any",
)
AMOUNT_ROWS = _spellings(amounts="type|kind|variable type|domain")
TICKS = _spellings(yes="1|yes|y|x|true|✓|✔", no="|0|no|n|false|-|–")
ENDLESS = _spellings(endless="inf|+inf|-inf|−inf|infinity|-infinity|∞|+∞|-∞|−∞|none|free|no limit|unlimited")
GOAL_ROWS = _spellings(
    better="better|better is|best|direction|prefer|aim|goal|type|impact|sense",
    weight="weight|weights|weighting|importance",
)
SUMMARIES = _spellings(sum="total|totals|sum|grand total", mean="average|mean|avg")
DIRECTIONS = _spellings(
    more=f"more|more is better|higher|higher is better|high|larger|benefit|up|+|↑|1|+1|{_MOST}",
    less=f"less|less is better|lower|lower is better|low|smaller|fewer|cost|down|-|−|↓|-1|−1|{_LEAST}",
)


def words_for_row(label: str) -> Vocabulary:
    """The words that a row of this name may hold where the other rows hold figures."""
    of_plans = any(meaning(label, names) for names in (AMOUNTS, AMOUNT_ROWS, BOUNDS))
    words = {**(AMOUNTS if of_plans else {}), **(TICKS if of_plans else {}), **(ENDLESS if of_plans else {})}
    words |= DIRECTIONS if meaning(label, GOAL_ROWS) == "better" else {}
    return {word: meant for word, meant in words.items() if word.lstrip("+-−") not in ("0", "1") and word}
