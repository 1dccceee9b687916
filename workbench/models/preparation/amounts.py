"""Which columns of numbers it makes sense to summarise, when the user has not chosen any."""

import re

from workbench.core.table import Column
from workbench.models.columns import fault_of, is_informative

_LABEL = re.compile(r"(\b(id|no|nr|num|number|ref|key|sku|zip|phone)|code|#)$|^id\b")
_AMOUNT = re.compile(r"\b(total|sum|amount|qty|quantity|units|count|sales|revenue|cost|profit|spend)\b")
_TOTAL = re.compile(r"\b(total|sum|amount|extended)\b")
_RATE = re.compile(r"%|\b(per|each|percent|percentage|pct|average|avg|mean|median|unit (cost|value))\b")
_LEVEL = re.compile(r"\b(prices?|rate|ratio|rating|score|age|temperature|latitude|longitude)\b|^(year|month|week|day)$")


def is_identifier(column: Column) -> bool:
    """Such as an order's number, of which no figure means anything."""
    words = _words(column)
    if _AMOUNT.search(words) and not _LABEL.search(words):
        return False
    is_named = bool(_LABEL.search(words)) and words not in ("number", "num")
    return is_named or not (fault_of(column) or is_informative(column))


def is_level(column: Column) -> bool:
    """Such as a price or a rate, which has an average but no total."""
    words = _words(column)
    return column.unit == "%" or bool(_RATE.search(words) or (_LEVEL.search(words) and not _TOTAL.search(words)))


def _words(column: Column) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", column.name).casefold().strip(" .")
