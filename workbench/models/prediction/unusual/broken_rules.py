"""Rows that break a rule which nearly all others keep."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.table import Column, Table
from workbench.core.words import _
from workbench.models.columns import category_counts
from workbench.models.prediction.rules.levels import FEW_VALUES
from workbench.models.prediction.rules.rule import Between, Coverage, Equals, IfThen, amounts_in
from workbench.models.prediction.rules.search import find_rules
from workbench.models.prediction.unusual.finding import Finding, cell_words
from workbench.models.prediction.unusual.survey import Survey
from workbench.models.showing import rows_by_group

LEAST_COVERED, MOST_BROKEN, LEAST_CONTRAST, LEAST_RATIO = 15, 0.02, 12, 8
LENGTH, MOST_SEARCHED, MOST_OUTCOMES = 2, 5000, 12
# The shares of a rule's rows, next to a cut, that show whether it is sharp, and that get the benefit of the doubt.
EDGE, VERY_EDGE = 0.15, 0.03
# Just beyond a sharp cut, no more than this share of the rows still have the outcome.
MOST_BEYOND = 0.15


class Claim(NamedTuple):
    """A rule, the rows that it covers, and the position of its outcome among the labels."""

    rule: IfThen
    covered: np.ndarray
    outcome: int


def broken_rules(survey: Survey) -> Iterator[Finding]:
    coverage = Coverage(survey.table)
    for column in (column for column in survey.table.columns if column.has_labels):
        others = [other for other in survey.table.columns if other is not column]
        claims = [claim for other in others if other.has_labels for claim in _lookups(other, column, survey.caution)]
        if others and (len(column.labels) <= MOST_OUTCOMES or column.name == survey.target):
            known = Table([*others, column]).take(np.flatnonzero(~column.missing))
            for rule in find_rules(known, LENGTH, survey.seed, MOST_SEARCHED):
                covered = np.flatnonzero(coverage.of(rule.conditions) & ~column.missing)
                claims.append(Claim(rule, covered, column.labels.index(rule.outcome)))
        counts = category_counts(column)
        for claim in {claim.rule: claim for claim in claims}.values():
            report_progress()
            yield from _breaches(claim, column, counts, coverage, survey.caution)


def _is_seldom(broken: Any, covered: Any, caution: float) -> Any:
    is_few = (broken > 0) & (broken <= 1 + covered * MOST_BROKEN / caution**2)
    return is_few & (covered >= LEAST_COVERED * caution)


def _lookups(key: Column, column: Column, caution: float) -> Iterator[Claim]:
    """Rules such as “a city has one country”, for every category however many there are."""
    report_progress()
    known, width = ~(key.missing | column.missing), len(column.labels)
    pairs, counts = np.unique(key.values[known].astype(np.int64) * width + column.values[known], return_counts=True)
    keys, outcomes = np.divmod(pairs, width)
    covered = np.bincount(keys, counts)[keys]
    if len(nearly_kept := np.flatnonzero(_is_seldom(covered - counts, covered, caution))):
        rows = rows_by_group(key.values[known], np.flatnonzero(known), len(key.labels))
        for at in nearly_kept.tolist():
            rule = IfThen((Equals(key.name, key.labels[keys[at]]),), column.labels[outcomes[at]])
            yield Claim(rule, rows[keys[at]], outcomes[at])


def _breaches(
    claim: Claim, column: Column, counts: np.ndarray, coverage: Coverage, caution: float
) -> Iterator[Finding]:
    rule, covered, outcome = claim
    is_broken = column.values[covered] != outcome
    broken, is_doubtful = int(is_broken.sum()), np.zeros(len(covered), bool)
    # A rule says nothing if its outcome is as usual everywhere else.
    lacking = counts.sum() - counts[outcome] - broken
    by_chance = len(covered) * lacking / max(counts.sum() - len(covered), 1)
    if not broken or min(lacking, by_chance) < max(LEAST_CONTRAST, caution * LEAST_RATIO * broken):
        return
    for inside, outside in _sides_of_cuts(rule, coverage, covered, column):
        edge, doubt = max(int(EDGE * len(covered)), 8), max(int(VERY_EDGE * len(covered)), 3)
        is_doubtful[inside[:doubt]] = True
        # Where the outcome changes by degrees, breaches are to be expected.
        is_crowded = is_broken[inside[doubt:edge]].sum() > max(1, 2 * EDGE * is_broken[inside[doubt:]].sum() + 1)
        beyond = column.values[outside[: min(edge, max(len(outside) // 4, 8))]] == outcome
        if is_crowded or beyond.sum() > MOST_BEYOND * caution**-2 * len(beyond) + 1:
            return
    breaches = covered[is_broken & ~is_doubtful]
    if not _is_seldom(len(breaches), len(covered), caution):
        return
    surprise = max(1.0, math.log(len(covered) / len(breaches)) / math.log(LEAST_COVERED))
    message, kept = _("{name} is {value}. {rule} in {kept} of {rows} rows."), len(covered) - broken
    words = {"rule": rule.words(column.name), "kept": format_number(kept), "rows": format_number(len(covered))}
    for row in breaches.tolist():
        reason = message.format(name=column.name, value=cell_words(column, row), **words)
        yield Finding(row, "rule", column.name, rule.outcome, reason, surprise, rule.conditions[0].column, blame=2)


def _sides_of_cuts(
    rule: IfThen, coverage: Coverage, covered: np.ndarray, column: Column
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each cut, places among the `covered` rows, and the rows that only it keeps out. The nearest come first."""
    for condition in rule.conditions:
        if (
            isinstance(condition, Between)
            and len(np.unique(coverage.table[condition.column].values[:999])) > FEW_VALUES
        ):
            amounts = amounts_in(coverage.table[condition.column])
            meets_rest = coverage.of(other for other in rule.conditions if other != condition) & ~column.missing
            for sign, end in ((1, condition.low), (-1, condition.high)):
                if end is not None:
                    outside = np.flatnonzero(meets_rest & (amounts < end if sign > 0 else amounts >= end))
                    yield np.argsort(sign * amounts[covered]), outside[np.argsort(-sign * amounts[outside])]
