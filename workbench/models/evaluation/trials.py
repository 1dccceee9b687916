"""Holds rows back from learning, so that a model can be tested on them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench.core.blocks import Text
from workbench.core.numbers import format_number, format_percent
from workbench.core.table import Column, Table
from workbench.core.words import _, ngettext
from workbench.models.evaluation.copies import copy_groups
from workbench.models.evaluation.owners import Owners
from workbench.models.evaluation.task import LEAST_ROWS

# Fewer rows than this are a truth table or a sum by hand, of which no row can be spared.
LEAST_TO_HOLD_OUT = 10
MOST_FOR_TEN_FOLDS = 5000
ENOUGH_TESTED = 500
# The rows to learn from, and those to test on.
Trial = tuple[np.ndarray, np.ndarray]


class Plan(NamedTuple):
    """`how` says which rows are tested, or why there are no trials."""

    trials: list[Trial]
    how: str
    warnings: tuple[str, ...] = ()

    @property
    def text(self) -> Text:
        return Text("testing", _("How it was tested"), self.how, "working")


def plan_trials(
    table: Table,
    is_test: np.ndarray | None,
    seed: int,
    is_costly: bool = False,
    target: Column | None = None,
    enough: int = ENOUGH_TESTED,
    owners: Owners | None = None,
) -> Plan:
    """The marked test rows, since the others may have shaped the table's preparation, or else cross-validation.

    A learner that `is_costly` gets five folds, and only as many of them as it takes to test `enough` rows.
    `target` is one of the table's columns. Rows with the same one of the `owners` stay in one fold.
    """
    originals, copies = copy_groups(table, target)
    if is_test is not None:
        plan = _marked_trial(originals, is_test)
        return plan._replace(warnings=(*plan.warnings, *_owners_met(owners, plan.trials)))
    together = []
    if owners and not np.array_equal(joined := owners.joined(originals), originals):
        message = _("Rows with the same “{name}” were tested together, so the score is for ones that are new.")
        originals, together = joined, [message.format(name=owners.name)]
    if np.count_nonzero(np.bincount(originals)) < LEAST_TO_HOLD_OUT:
        return Plan([], _("There are too few different rows to hold any back for a test."))
    count = 5 if is_costly or len(table) > MOST_FOR_TEN_FOLDS else 10
    folds, tested = _dealt(originals, target, seed) % count, 0
    trials: list[Trial] = []
    for fold in range(count):
        if not is_costly or tested < enough:
            trials.append((np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)))
            tested += len(trials[-1][1])
    if len(trials) == count:
        how = _("The rows were dealt into {count} folds, and each was tested by a model that learned from the others.")
    else:
        how = _("A random {tested} rows were tested, each by a model that learned from four fifths of the table.")
    warning = ngettext(
        "{count} row duplicates another. Duplicates were tested together, so that they cannot flatter the score.",
        "{count} rows duplicate others. Duplicates were tested together, so that they cannot flatter the score.",
        copies,
    ).format(count=format_number(copies))
    return Plan(trials, how.format(count=count, tested=format_number(tested)), (*[warning] * bool(copies), *together))


def _owners_met(owners: Owners | None, trials: list[Trial]) -> Iterator[str]:
    for learned, tested in trials:
        if owners and (count := int(np.isin(owners.codes[tested], owners.codes[learned]).sum())):
            message = _(
                "In {share} of the test rows, “{name}” is one that the training rows have too, so new ones may score "
                "worse. For a score on those, mark no rows as test, or all the rows of some."
            )
            yield message.format(share=format_percent(count / len(tested)), name=owners.name)


def _dealt(originals: np.ndarray, target: Column | None, seed: int) -> np.ndarray:
    """Each row's turn in the deal. Copies share one, and a class is dealt out before the next, to spread it evenly."""
    firsts = np.flatnonzero(originals == np.arange(len(originals)))
    # Dealt by position, so that models of one table with different inputs are tested on the same folds.
    order = np.random.default_rng(seed).permutation(len(originals))[firsts]
    if target and target.has_labels:
        order += target.values[firsts].astype(int) * len(originals)
    turns = np.empty(len(originals), int)
    turns[firsts[np.argsort(order)]] = np.arange(len(firsts))
    return np.asarray(turns[originals])


def _marked_trial(originals: np.ndarray, is_test: np.ndarray) -> Plan:
    is_new = is_test & ~np.isin(originals, originals[~is_test])
    count, copies = int(is_new.sum()), int((is_test & ~is_new).sum())
    warning = ngettext(
        "{count} test row repeats a training row, and was not scored.",
        "{count} test rows repeat training rows, and were not scored.",
        copies,
    )
    warnings = (warning.format(count=format_number(copies)),) * bool(copies)
    if count < LEAST_ROWS:
        how = _(
            "A fair score needs at least {least} rows marked as test. "
            "Change the share that the preparation holds back for testing."
        )
        return Plan([], how.format(least=LEAST_ROWS), warnings)
    how = _("The score is from the {count} rows marked as test, which were not learned from.")
    return Plan([(np.flatnonzero(~is_test), np.flatnonzero(is_new))], how.format(count=format_number(count)), warnings)
