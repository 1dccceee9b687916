"""Errors are squared, so one mistyped answer could hide a law. Such rows are found, and the rest are learned from."""

from collections.abc import Callable
from typing import Protocol, TypeVar

import numpy as np

from workbench.core.numbers import format_number
from workbench.core.table import Table
from workbench.core.words import listed, ngettext
from workbench.models.evaluation import Task
from workbench.models.evolution.formulas.model import FormulaModel

LEAST_ROWS, ROWS_A_WILD_ONE, ROUNDS = 20, 40, 2
# A wild row misses by this many times as much as any that is kept. A mere long tail has no such gap.
GAP = 4.0
# Without a formula that explains this share of the other rows, nothing says what a row should have been.
LEAST_EXPLAINED, NEARLY_EXACT = 0.5, 0.9999
# Where a rough formula is highest or lowest, the law may be steeper, so a miss must be this many times as large.
EDGE, STEEPER = 0.1, 20


class Fit(Protocol):
    @property
    def model(self) -> FormulaModel: ...


F = TypeVar("F", bound=Fit)


def tamed_fit(table: Table, fit: Callable[[Table], F]) -> tuple[F, np.ndarray]:
    """The fit without the wild rows, and their positions. The last column is the target."""
    found, rest, kept = fit(table), table, np.arange(len(table))
    # The wildest can hide a lesser one, which the next round finds.
    for _round in range(ROUNDS if len(table) >= LEAST_ROWS else 0):
        actual = rest.columns[-1].values
        # A formula can bend to a wild row, so the values themselves are looked at too.
        suspects = np.union1d(_apart(actual - _answers(found, rest)), _apart(actual - np.median(actual)))
        if not len(suspects) or not np.ptp(others := np.delete(actual, suspects)):
            break
        tamed = fit(table.take(np.delete(kept, suspects)))
        if not len(wild := np.intersect1d(suspects, _wild(actual, _answers(tamed, rest), others))):
            break
        rest = table.take(kept := np.delete(kept, wild))
        found = tamed if len(wild) == len(suspects) else fit(rest)
    return found, np.delete(np.arange(len(table)), kept)


def tamed_task(task: Task, fit: Callable[[Table], F]) -> tuple[F, Task, str]:
    """Also the task that is left, and a sentence that says so. Rows that are marked as test always stay."""
    found, wild = tamed_fit(task.training, fit)
    if not len(wild):
        return found, task, ""
    rows = task.training_rows[wild]
    kept = np.flatnonzero(~np.isin(task.rows, rows))
    message = ngettext(
        "This leaves out row {rows}, where {target} is far from the formula: check it.",
        "This leaves out rows {rows}, where {target} is far from the formula: check them.",
        len(rows),
    )
    sentence = message.format(
        rows=listed((format_number(row + 1) for row in rows.tolist()), 5), target=task.target.name
    )
    return found, task.take(kept), sentence


def _answers(fit: Fit, table: Table) -> np.ndarray:
    return fit.model.answer(table).columns[0].values


def _apart(misses: np.ndarray) -> np.ndarray:
    """The few that a gap parts from all the others."""
    sizes = np.abs(misses)
    order = np.argsort(-sizes)[: 2 + len(sizes) // ROWS_A_WILD_ONE]
    gaps = np.flatnonzero(sizes[order[:-1]] > GAP * sizes[order[1:]])
    return order[: gaps.max(initial=-1) + 1]


def _wild(actual: np.ndarray, expected: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """A huge value that the formula roughly foresees obeys the law, and so does a slight miss of an exact one."""
    misses = np.abs(actual - expected)
    apart = _apart(misses)
    if (explained := 1 - np.mean(np.delete(misses, apart) ** 2) / rest.var()) < LEAST_EXPLAINED:
        return apart[:0]
    reach = np.minimum(np.abs(expected[apart] - np.median(rest)), np.abs(actual[apart] - np.median(rest)))
    low, high = np.quantile(expected, [EDGE, 1 - EDGE])
    is_at_edge = np.where(actual > expected, expected >= high, expected <= low)[apart]
    reach *= np.where(is_at_edge & (explained < NEARLY_EXACT), STEEPER, 1)
    return np.asarray(apart[misses[apart] > np.maximum(reach, rest.std() / 2)])
