"""Finds which of the four shapes a table has, and reads it as baskets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of, ngettext
from workbench.models.columns import choose_inputs, fault_of, inputs_of, known_numbers, quoted
from workbench.models.discovery.baskets.cell_items import as_items, baskets_of_rows, is_flag, ticks
from workbench.models.discovery.baskets.contents import Baskets
from workbench.models.discovery.baskets.lists import are_spread_lists, is_list, read_lists
from workbench.models.discovery.baskets.orders import ORDERS, basket_keys, numbered, purchases
from workbench.models.discovery.vocabulary import named_like, vocabulary_of

Shape = Literal["lines", "lists", "flags", "table"]
CUSTOMERS, _CODES = "customer|client|member|user|shopper|account|cust", "id|no|nr|number"
_ITEMS = "product|item|article|goods|sku|description|stock|page|event"
# Longer runs of one value are more likely a sorted category than an order.
_LONG_BASKET = 30


class Reading(NamedTuple):
    """`words` say how the `columns` were taken."""

    baskets: Baskets
    shape: Shape
    words: str
    columns: Sequence[Column]
    warnings: list[str]


def read_baskets(
    table: Table, shape: Shape | None, basket: Sequence[str] | None, item: str | None, chosen: Sequence[str] | None
) -> Reading:
    basket = basket or ()
    if item in basket:
        raise Refusal(_("The baskets and the items must be in different columns."), setting="item")
    columns = [table[name] for name in chosen] if chosen else _usable(table)
    if shape == "lines" or not shape:
        orders, products = _line_columns(table, basket, item, is_sure=bool(shape or basket))
        if orders and products and not shape and is_list(products) and not _repeats(orders):
            item = products.name
        elif orders and products and (shape or basket or item or products.name not in (chosen or ())):
            keys = [table[name] for name in basket] or basket_keys(table, orders)
            return _read_lines(table, keys, products, chosen)
        elif shape or basket:
            message = _("Order lines need a column that names each basket, and one that names each item. Choose them.")
            raise Refusal(message, setting="item" if orders else "basket")
    if shape == "lists" or not shape:
        if lists := _list_columns([table[item]] if item else columns, is_sure=bool(shape or item)):
            baskets, warnings = read_lists(lists)
            words = _("Each row is a basket, with its items listed in {names}.")
            return Reading(baskets, "lists", words.format(names=quoted([c.name for c in lists], 3)), lists, warnings)
        if shape or item:
            raise Refusal(_("No column holds lists of items. For order lines, choose the basket."), setting="basket")
    if shape == "flags" or not shape:
        flags = _flag_columns(columns, is_sure=bool(shape))
        if len(flags) >= (1 if shape else max(2, 0.6 * len(columns))):
            return _read_flags(columns, flags)
        if shape:
            raise Refusal(_("No column holds yes and no, 1 and 0, or quantities."), setting="shape")
    return _read_table(columns, chosen)


def item_column(columns: Sequence[Column]) -> Column | None:
    """Words are preferred to codes, and a plain name to one such as “Product group”."""
    worded = [column for column in columns if column.has_labels]
    return named_like(worded, f"({_ITEMS})s?( name)?$", _ITEMS) or named_like(
        columns, f"({_ITEMS})( ?({_CODES}|code))?$"
    )


def _usable(table: Table) -> list[Column]:
    inputs = inputs_of(table)
    return [column for column in table.columns if column in inputs or column.role == "target"]


def _line_columns(table: Table, basket: Sequence[str], item: str | None, is_sure: bool) -> tuple[Column | None, ...]:
    used = [column for column in table.columns if column.role != "ignored"]
    free = [column for column in used if column.name not in (*basket, item) and column.kind != "date"]
    products = table[item] if item else item_column(free)
    free = [column for column in free if column is not products]
    patterns = [f"({names})s?( ?({_CODES}|code|ref|key))?$" for names in (ORDERS, CUSTOMERS)]
    orders = table[basket[0]] if basket else named_like(free, *patterns, "^id$")
    if orders is None and free and (is_sure or len(used) == 2 or item) and _is_in_runs(free[0]):
        orders = free[0]
    others = [column for column in free if column is not orders]
    if products is None and len(worded := [column for column in others if column.has_labels] or others) == 1:
        products = worded[0] if is_sure or (len(used) <= 3 and not is_flag(worded[0])) else None
    if not is_sure and orders and products and not (_repeats(orders) and not _is_list_of_its_own(orders, products)):
        return None, None
    return orders, products


def _repeats(column: Column) -> bool:
    """A few repeats may be mere copies of rows, unless the name speaks of orders."""
    known = column.values[~column.missing]
    return bool(numbered([known]).max(initial=-1) + 1 < (1 if named_like([column], ORDERS) else 0.95) * len(known))


def _is_list_of_its_own(orders: Column, products: Column) -> bool:
    """A customer may have many rows that are each a whole basket."""
    return (is_list(products) and named_like([orders], ORDERS) is None) or are_spread_lists([orders, products])


def _is_in_runs(column: Column) -> bool:
    distinct = len(np.unique(column.values))
    return (
        distinct > max(2, len(column) / _LONG_BASKET)
        and int((column.values[1:] != column.values[:-1]).sum()) < 1.1 * distinct
    )


def _list_columns(columns: Sequence[Column], is_sure: bool) -> list[Column]:
    worded = [column for column in columns if column.has_labels and not is_flag(column)]
    for spread in (worded, worded[1:], list(columns)):
        if are_spread_lists(spread):
            return spread
    lists = [column for column in worded if is_list(column, alone=len(worded) == 1 and len(columns) <= 2)]
    if lists and (is_sure or len(columns) <= 4 or item_column(lists) or named_like(lists, ORDERS)):
        return [item_column(lists) or lists[0]]
    return worded or list(columns) if is_sure and (len(columns) > 1 or not worded) else []


def _read_lines(table: Table, keys: Sequence[Column], products: Column, chosen: Sequence[str] | None) -> Reading:
    (items,), names, warnings = vocabulary_of([products])
    is_whole, owners = ~np.any([items < 0, *(key.missing for key in keys)], axis=0), np.full(len(table), -1)
    naming = {"basket": quoted([key.name for key in keys]), "item": products.name}
    if not is_whole.all():
        message = _("Left out {rows} with a gap in {basket} or in “{item}”.")
        warnings.append(message.format(rows=count_of("row", int((~is_whole).sum())), **naming))
    is_bought, returns = purchases(table, [items, *(key.values for key in keys)], is_whole)
    owners[is_bought] = numbered([key.values[is_bought] for key in keys])
    words = ngettext(
        "Each row is a line of an order: {basket} names the basket, and “{item}” the item.",
        "Each row is a line of an order: {basket} together name the basket, and “{item}” the item.",
        len(keys),
    ).format(**naming)
    more = [table[name] for name in chosen or () if name not in (keys[0].name, products.name)]
    codes, conditions = as_items(more, len(names))
    baskets = Baskets(np.tile(owners, len(more) + 1), np.concatenate([items, *codes]), [*names, *conditions], owners)
    return Reading(baskets, "lines", words + _also(more), [*keys, products, *more], warnings + returns)


def _is_identifier(column: Column) -> bool:
    return named_like([column], f"^({ORDERS}|{CUSTOMERS}|{_CODES})( ?({_CODES}))?$") is not None


def _flag_columns(columns: Sequence[Column], is_sure: bool) -> list[Column]:
    """Unless it `is_sure`, numbers are taken for quantities only if many of them are 0 or missing."""
    plain = {column for column in columns if is_flag(column)}
    amounts = [c for c in columns if c.kind == "number" and c not in plain and not _is_identifier(c)]
    # A few negative quantities are returns.
    filled = {c: np.mean(c.values > 0) for c in amounts if (c.values < 0).sum() <= 0.1 * (c.values > 0).sum()}
    filled = {column: share for column, share in filled.items() if is_sure or share < 0.9}
    if is_sure or sum(filled.values()) < 0.65 * len(filled):
        plain |= set(filled)
    return [column for column in columns if column in plain]


def _read_flags(columns: Sequence[Column], flags: Sequence[Column]) -> Reading:
    words = _("Each row is a basket, and each column an item that is in it or not. An empty cell means not.")
    more = [c for c in columns if c not in flags and c.kind == "category" and not (fault_of(c) or _is_identifier(c))]
    rest = [column.name for column in columns if column not in (*flags, *more)]
    warnings = [_("Left out {names}: the values are not yes and no.").format(names=quoted(rest))] if rest else []
    codes, conditions = as_items(more, len(flags))
    codes += [np.where(ticks(column), at, -1) for at, column in enumerate(flags)]
    baskets = baskets_of_rows(codes, [*(column.name for column in flags), *conditions])
    return Reading(baskets, "flags", words + _also(more), [*flags, *more], warnings)


def _read_table(columns: Sequence[Column], chosen: Sequence[str] | None) -> Reading:
    table = Table(replace(column, role="input") for column in columns)
    names, warnings = choose_inputs(table, chosen, None)
    used, words = [table[name] for name in names], _("Each row is a case, and each value of each column an item.")
    if huge := [c.name for c in used if c.kind == "number" and len(known_numbers(c)) < (~c.missing).sum()]:
        warnings.append(_("Infinite or huge numbers in {names} count as missing.").format(names=quoted(huge)))
    if dates := [column.name for column in used if column.kind == "date"]:
        words += " " + _("In {names}, that is the day of the week.").format(names=quoted(dates))
    return Reading(baskets_of_rows(*as_items(used)), "table", words, used, warnings)


def _also(columns: Sequence[Column]) -> str:
    names = quoted([column.name for column in columns])
    return " " + _("The values of {names} are items too.").format(names=names) if columns else ""
