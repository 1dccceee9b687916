"""Value reduction: each row becomes a rule, without the conditions that it does not need."""

from collections.abc import Iterator
from functools import cache, reduce
from itertools import islice, zip_longest
from typing import Literal, NamedTuple

import numpy as np

from workbench.core.progress import report_progress
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.prediction.rough.decision_table import DecisionTable
from workbench.models.prediction.rough.reducts import NO_ATTRIBUTES, Reduct, also_meeting, masks_of, members
from workbench.models.prediction.rules.levels import packed
from workbench.models.prediction.rules.rule import IfThen
from workbench.models.prediction.rules.rule_list import RuleList

MOST_CLASSES_FOR_ALL, MOST_ATTRIBUTES_FOR_ALL, MOST_RULES = 30, 8, 600
# An indiscernibility class, and the attributes whose values in it make a rule.
Reduced = tuple[int, Reduct]
Kind = Literal["certain", "likely", "possible"]
KINDS: dict[Kind, str] = {"certain": _("certain"), "likely": _("likely"), "possible": _("possible")}


class MinimalRules(NamedTuple):
    """Certain rules stay within a lower approximation, and possible ones within an upper one.

    Where an upper approximation is nearly everything, its rules say nothing about a new row. So there are also likely
    ones, which stay within the classes where their outcome is the commonest.
    """

    kinds: dict[IfThen, Kind]
    are_all: bool
    are_cut_short: bool

    def model(self, table: Table) -> RuleList:
        return RuleList.fit(list(self.kinds), table, [list(KINDS).index(kind) for kind in self.kinds.values()])


def minimal_rules(table: DecisionTable) -> MinimalRules:
    """All of them for a classroom table. For a larger one, enough to cover the rows."""
    are_all = len(table.counts) <= MOST_CLASSES_FOR_ALL and len(table.attributes) <= MOST_ATTRIBUTES_FOR_ALL
    reduced = (_All if are_all else _Covering)(table).rules

    def rules_for(decision: int, kind: Kind) -> Iterator[IfThen]:
        allowed = {"certain": table.lower, "likely": table.mostly, "possible": table.upper}[kind](decision)
        for seed, attributes in reduced(decision, allowed & (table.is_certain == (kind == "certain")), allowed):
            levels = zip(attributes, table.values[list(attributes), seed].tolist(), strict=True)
            conditions = tuple(table.attributes[at].condition(level, level) for at, level in levels)
            yield IfThen(conditions, table.target.labels[decision])

    kinds, are_cut_short = dict[IfThen, Kind](), False
    for kind in KINDS:
        # In turns, so that every decision has its rules if there must be a stop.
        turns = zip_longest(*(rules_for(decision, kind) for decision in range(len(table.target.labels))))
        found = (rule for turn in turns for rule in turn if rule)
        kinds |= {rule: kinds.get(rule, kind) for rule in islice(found, None if are_all else MOST_RULES)}
        are_cut_short |= next(found, None) is not None
    return MinimalRules(kinds, are_all, are_cut_short)


class _All(NamedTuple):
    table: DecisionTable

    def rules(self, _decision: int, seeds: np.ndarray, allowed: np.ndarray) -> Iterator[Reduced]:
        values = self.table.values
        for seed in np.flatnonzero(seeds).tolist():
            clauses = np.unique(masks_of(values[:, ~allowed] != values[:, [seed]]))
            # A clause that holds another adds nothing.
            clauses = clauses[((clauses & ~clauses[:, None]) == 0).sum(axis=1) == 1]
            yield from ((seed, members(mask)) for mask in reduce(also_meeting, clauses, NO_ATTRIBUTES))


class _Covering:
    """Sets of indiscernibility classes are bits."""

    def __init__(self, table: DecisionTable) -> None:
        self.table = table
        self.sharing = cache(lambda attribute, level: packed(table.values[attribute] == level))

    def rules(self, decision: int, seeds: np.ndarray, allowed: np.ndarray) -> Iterator[Reduced]:
        from workbench.models.prediction.rough._kernels import least_conditions

        wanted, barred = packed(seeds), packed(~allowed)
        order = np.argsort(-self.table.counts[:, decision], kind="stable")
        for seed in order[seeds[order]].tolist():
            if wanted.item(seed // 64) >> seed % 64 & 1:
                report_progress()
                sets = np.array([self.sharing(*each) for each in enumerate(self.table.values[:, seed].tolist())])
                chosen = np.flatnonzero(least_conditions(sets, wanted, barred))
                wanted &= ~np.bitwise_and.reduce(sets[chosen])
                yield seed, tuple(chosen.tolist())
