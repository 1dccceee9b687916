"""Which order lines share a basket, and which are no purchase."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.table import Column, Table
from workbench.core.words import _, count_of
from workbench.models.discovery.vocabulary import named_like, ranked

ORDERS = "order|basket|transaction|trans|txn|tid|invoice|receipt|ticket|bill|cart|purchase|session|visit"
_QUANTITY = r"^(\w+ )?(quantity|qty|quantità|quantité|cantidad|menge|units|pieces|pcs)( sold| ordered| bought)?$"
_TILLS = "^(store|shop|branch|outlet|till|terminal|register)( ?(id|no|nr|number|code|name))?$"


def numbered(keys: Sequence[np.ndarray]) -> np.ndarray:
    """Rows that agree in every key get the same number, from 0 and without a break."""
    numbers = ranked(keys[0])[1]
    for key in keys[1:]:
        numbers = ranked(numbers * len(key) + ranked(key)[1])[1]
    return numbers


def basket_keys(table: Table, orders: Column) -> list[Column]:
    """A customer has a new basket each day, and receipt numbers may start afresh each day or at each till."""
    others = [column for column in table.columns if column.role != "ignored" and column is not orders]
    days = [replace(c, values=c.values.astype("M8[D]").astype(c.values.dtype)) for c in others if c.kind == "date"]
    is_order = named_like([orders], ORDERS) is not None
    keys = [orders]
    for column in filter(None, [*days[:1], named_like(others, _TILLS) if is_order else None]):
        known = ~np.any([key.missing for key in (*keys, column)], axis=0)
        before, after = (
            numbered([c.values[known] for c in own]).max(initial=-1) + 1 for own in (keys, [*keys, column])
        )
        # A few orders run past midnight, and a key that leaves each line alone belongs to the line.
        if (1.2 if is_order else 1) * before < after < (0.75 if is_order else 0.9) * known.sum():
            keys.append(column)
    return keys


def purchases(table: Table, keys: Sequence[np.ndarray], is_whole: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The whole lines that were bought and not taken back at once, and a warning. The `keys` tell purchases apart."""
    quantity = named_like([c for c in table.columns if c.kind == "number" and c.role != "ignored"], _QUANTITY)
    if quantity is None or not (quantity.values <= 0).any():
        return is_whole, []
    message = _("Left out {rows} where “{name}” is 0 or less, or is cancelled at once by a return.")
    amounts = quantity.values[is_whole]
    if (amounts < 0).sum() > (amounts > 0).sum():
        # A stock ledger writes sales with a minus.
        message, amounts = _("Left out {rows} with no sale, taking a negative “{name}” for goods sold."), -amounts
    amounts, owners = np.nan_to_num(amounts, nan=1), numbered([key[is_whole] for key in keys])
    is_bought = is_whole.copy()
    is_bought[is_whole] = (amounts > 0) & (np.bincount(owners, amounts)[owners] > 1e-9)
    left = int((is_whole & ~is_bought).sum())
    return is_bought, [message.format(rows=count_of("row", left), name=quantity.name)] * bool(left)
