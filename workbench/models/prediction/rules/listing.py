"""Rules as a table, in which a click opens the rows that a rule covers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.blocks import PERCENT, PLAIN, Listing, RowSets, Style
from workbench.core.words import _
from workbench.models.columns import category_counts
from workbench.models.evaluation import Task
from workbench.models.prediction.rules.rule import Coverage, IfThen, conditions_words
from workbench.models.showing import headed_listing

# Past this many row numbers in all, further rules no longer open their rows.
MOST_MEMBERS = 5_000_000


class Extra(NamedTuple):
    """One more column, with a cell for each rule."""

    name: str
    heading: str
    cells: Sequence[object] | np.ndarray
    style: Style = PLAIN


def rules_listing(rules: Sequence[IfThen], task: Task, note: str = "", extras: Sequence[Extra] = ()) -> Listing:
    """Each rule is measured by itself, on the training rows."""
    coverage, target = Coverage(task.training), task.training.columns[-1]
    members, sizes, hits = list[np.ndarray](), list[int](), list[int]()
    for rule in rules:
        covered = np.flatnonzero(coverage.of(rule.conditions))
        sizes.append(len(covered))
        hits.append(category_counts(target.take(covered))[target.labels.index(rule.outcome)])
        if sum(sizes) <= MOST_MEMBERS:
            members.append(task.training_rows[covered])
    columns = (
        Extra("if", _("If"), [conditions_words(rule.conditions) for rule in rules]),
        Extra("then", _("Then {target}").format(target=target.name), [rule.outcome for rule in rules]),
        Extra("rows", _("Rows"), sizes),
        Extra("confidence", _("Right"), np.divide(hits, np.maximum(sizes, 1)), PERCENT),
        *extras,
    )
    cells, styles = {c.name: (c.heading, c.cells) for c in columns}, {c.name: c.style for c in columns}
    return headed_listing("rules", _("Rules"), cells, styles, note=note, members=RowSets.of(members))
