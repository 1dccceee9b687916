"""An ordered list of rules as a model: the first rule that fits a row answers for it."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec import Struct

from workbench.core.model import Input, Model
from workbench.core.numbers import format_percent
from workbench.core.table import Column, Table
from workbench.core.words import _, count_of
from workbench.models.columns import category_counts, gap_counts, quoted, tally_note
from workbench.models.encoding import Encoding, labelled
from workbench.models.evaluation import class_answers
from workbench.models.prediction.rules.rule import Coverage, IfThen


class RuleList(Model, Struct, frozen=True, tag="rule-list"):
    """`counts` has the classes of the training rows that each rule covers, and last of those that none does."""

    asked: tuple[Input, ...]
    target: str
    classes: tuple[str, ...]
    rules: tuple[IfThen, ...]
    counts: np.ndarray
    base_rates: np.ndarray

    @classmethod
    def fit(cls, rules: Sequence[IfThen], table: Table, tiers: Sequence[int] | None = None) -> "RuleList":
        """`table` holds the inputs and then the classes, as a Task's does.

        The rules are put in the order of their `tiers`, and within one the surest come first.
        """
        coverage, target, is_left = Coverage(table), table.columns[-1], np.ones(len(table), bool)
        counts = np.zeros((len(rules) + 1, len(target.labels)), int)
        for at, rule in enumerate(rules):
            counts[at] = category_counts(target.take(covered := coverage.of(rule.conditions)))
            is_left &= ~covered
        counts[-1] = category_counts(target.take(is_left))
        base_rates = category_counts(target) / len(table)
        outcomes = np.array([target.labels.index(rule.outcome) for rule in rules], int)
        sureness = _chances(counts, base_rates)[np.arange(len(rules)), outcomes]
        order = np.lexsort((-sureness, tiers or [0] * len(rules)))
        rules, counts = [rules[at] for at in order], counts[np.r_[order, -1]]
        used = {condition.column for rule in rules for condition in rule.conditions} or {table.names[0]}
        asked = Encoding.fit(table, [name for name in table.names if name in used]).inputs
        return cls(asked, target.name, target.labels, tuple(rules), counts, base_rates)

    @property
    def inputs(self) -> tuple[Input, ...]:
        return self.asked

    def answer(self, table: Table) -> Table:
        chances = _chances(self.counts, self.base_rates)[self.first_fitting(table)]
        return class_answers(self.target, self.classes, chances, self._notes(table))

    def reasons(self, table: Table) -> Column:
        words = []
        for rule, counts in zip(self.rules, self.counts, strict=False):
            share = format_percent(counts[self.classes.index(rule.outcome)] / max(counts.sum(), 1))
            message = _("{rule} ({share} of {rows})")
            words.append(message.format(rule=rule.words(self.target), share=share, rows=count_of("row", counts.sum())))
        fitting = self.first_fitting(table).astype(np.int32)
        return Column(_("Reason"), "text", fitting, (*words, _("No rule fits"))).pruned()

    def first_fitting(self, table: Table) -> np.ndarray:
        """Each row's rule, or the number of rules if none fits."""
        coverage, first = Coverage(table), np.full(len(table), len(self.rules))
        for at in reversed(range(len(self.rules))):
            first[coverage.of(self.rules[at].conditions)] = at
        return first

    def _notes(self, table: Table) -> Iterator[str]:
        yield from gap_notes(table[each.name] for each in self.asked)
        for each in self.asked:
            if each.categories and (unseen := set(labelled(table[each.name]).pruned().labels) - set(each.categories)):
                message = _("“{name}” holds {values}, never seen in training; no rule about it fits there.")
                yield message.format(name=each.name, values=quoted(sorted(unseen), 5))


def gap_notes(columns: Iterable[Column]) -> list[str]:
    message = _("There is no usable value in {cells}, so rules that need one do not fit there.")
    return tally_note(message, gap_counts(columns))


def _chances(counts: np.ndarray, base_rates: np.ndarray) -> np.ndarray:
    """With one more row of the usual mix, so that a rule from few rows is not taken as sure."""
    return np.asarray((counts + base_rates) / (counts.sum(axis=1, keepdims=True) + 1))
