"""Gives a table its meaning as a list of links."""

from typing import NamedTuple

import numpy as np

from workbench.core.errors import Refusal
from workbench.core.progress import report_progress
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of
from workbench.models.columns import numbers_in, quoted
from workbench.models.discovery.vocabulary import named_like, vocabulary_of

_ORIGIN = "from|source|src|origin|sender|payer|caller|citing|referrer|follower|start|tail"
_DESTINATION = "to|target|dst|dest|destination|recipient|receiver|payee|callee|cited|followed|followee|end|head"
_WEIGHT = "weight|count|click|visit|amount|value|strength|volume|traffic|frequency|flow|times|n"


class Web(NamedTuple):
    """`ends` has the two nodes of each row of the table, or −1. `links` has those of each link, beside `weights`."""

    names: tuple[str, ...]
    ends: np.ndarray
    links: np.ndarray
    weights: np.ndarray
    columns: list[Column]
    warnings: list[str]

    def reading(self) -> str:
        message = _("Each row is a link from “{origin}” to “{destination}”.")
        if len(self.columns) > 2:
            message = _("Each row is a link from “{origin}” to “{destination}”, weighted by “{weight}”.")
        names = [column.name for column in self.columns]
        return message.format(origin=names[0], destination=names[1], weight=names[-1])


def read_web(
    table: Table, origin: str | None, destination: str | None, weight: str | None, weighted: bool, self_links: bool
) -> Web:
    """Unless `weighted`, two nodes have one link each way at most."""
    columns = _end_columns(table, origin, destination, weight)
    ends, names, warnings = vocabulary_of(columns)
    spare = [c for c in table.columns if c.kind == "number" and c not in columns and c.role != "ignored"]
    measure = (table[weight] if weight else named_like(spare, _WEIGHT)) if weighted else None
    weights = _weights(measure) if measure else np.ones(len(table))
    if weighted and spare and not measure:
        warnings.append(
            _("No weights were used. If {names} holds them, choose it.").format(names=quoted([spare[0].name]))
        )
    elif weighted and not measure and (worded := named_like([c for c in table.columns if c not in columns], _WEIGHT)):
        warnings.append(_("No weights were used: “{name}” is not an input of numbers.").format(name=worded.name))
    links, headers = ends, [column.name for column in columns]
    if set(headers) & set(names) and not measure and not named_like(columns, _ORIGIN, _DESTINATION):
        names += tuple(name for name in headers if name not in names)
        links, weights = np.c_[ends, [names.index(name) for name in headers]], np.r_[weights, 1]
        warnings.append(_("The header, {names}, was counted as a link too.").format(names=quoted(headers)))
    is_whole, is_loop = (links >= 0).all(axis=0), (links[0] == links[1]) & (not self_links)
    for message, is_left in (
        (_("In {rows} one end is missing, so there is no link. The other end is still ranked."), ~is_whole),
        (_("Left out {rows} with no weight."), is_whole & np.isnan(weights)),
        (_("Left out {rows} with a link from a node to itself."), is_whole & is_loop),
    ):
        if is_left.any():
            warnings.append(message.format(rows=count_of("row", int(is_left.sum()))))
    if not (is_kept := is_whole & ~is_loop & (weights > 0)).any():
        raise Refusal(" ".join([_("No row holds a link between {names}.").format(names=quoted(headers)), *warnings]))
    report_progress()
    keys, link_of = np.unique(links[0, is_kept].astype(np.int64) * len(names) + links[1, is_kept], return_inverse=True)
    totals = np.bincount(link_of, weights[is_kept]) if weighted else np.ones(len(keys))
    if repeats := len(link_of) - len(keys):
        message = _("Repeats of a link ({rows}) add to its weight.") if weighted else _("Repeats ({rows}) count once.")
        warnings.append(message.format(rows=count_of("row", repeats)))
    return Web(
        names, ends, np.array(np.divmod(keys, len(names))), totals, [*columns, *filter(None, [measure])], warnings
    )


def _end_columns(table: Table, origin: str | None, destination: str | None, weight: str | None) -> list[Column]:
    if origin and origin == destination:
        raise Refusal(_("The two ends of a link must be in different columns."), setting="destination")
    free = [c for c in table.columns if c.name not in (origin, destination, weight) and c.kind != "date"]
    free = sorted((c for c in free if c.role != "ignored"), key=lambda column: not column.has_labels)
    first = table[origin] if origin else named_like(free, _ORIGIN)
    second = table[destination] if destination else named_like([c for c in free if c is not first], _DESTINATION)
    rest = [column for column in free if column not in (first, second)]
    if sum(column.has_labels for column in rest) < 2:
        rest.sort(key=table.columns.index)
    others = iter(rest)
    first, second = first or next(others, None), second or next(others, None)
    if first is None or second is None:
        raise Refusal(_("A list of links needs two columns: where each comes from, and where it goes."))
    return [first, second]


def _weights(column: Column) -> np.ndarray:
    if (is_wrong := ~column.missing & ~(numbers_in(column) >= 0)).any():
        message = _("A weight cannot be negative or infinite, as that of row {row} in “{name}” is.")
        raise Refusal(message.format(row=is_wrong.argmax() + 1, name=column.name), setting="weight")
    return column.values
