"""Logistic regression by Newton's method, for two classes or more, with a remedy for separation."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from workbench.core.errors import Refusal
from workbench.core.numbers import format_number
from workbench.core.progress import report_progress
from workbench.core.table import Table
from workbench.core.words import _
from workbench.models.columns import category_counts
from workbench.models.encoding import EncodedModel, Encoding
from workbench.models.evaluation import class_answers
from workbench.models.prediction.least_squares import independent_terms

MOST_WEIGHTS, MOST_STEPS, CELLS_A_BLOCK = 2000, 60, 200_000
# Under separation, each weight of a standardised term is taken to be normal round 0, with this standard deviation.
PRIOR_SPREAD = 2.5


class OddsModel(EncodedModel, Struct, frozen=True, tag="odds"):
    """`weights` has a row for each class, which gives its log odds from the intercept and the encoded terms."""

    target: str
    classes: tuple[str, ...]
    encoding: Encoding
    weights: np.ndarray

    def answer(self, table: Table) -> Table:
        scores = self.weights[:, :1] + self.weights[:, 1:] @ self.encoding.encode(table).T
        return class_answers(self.target, self.classes, np.exp(log_shares(scores)).T, self.encoding.notes(table))


class Climb(NamedTuple):
    """Where Newton's method ended. Arrays have a row for each class but the first, and `step` would come next."""

    weights: np.ndarray
    information: np.ndarray
    log_likelihood: float
    step: np.ndarray
    has_top: bool


class OddsFit(NamedTuple):
    """The model's first class is the reference. `separating` marks the terms whose weights would be infinite."""

    model: OddsModel
    kept: np.ndarray
    climb: Climb
    separating: np.ndarray


def log_shares(scores: np.ndarray) -> np.ndarray:
    """The logarithm of the softmax, for classes × rows."""
    shifted = scores - scores.max(axis=0)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=0)))


def fit_odds(table: Table, event: int | None = None) -> OddsFit:
    """Learns the last column from the others. The reference is the commonest class that is not the `event`."""
    target, encoding = table.columns[-1], Encoding.fit(table, table.names[:-1], reference=True)
    counts = category_counts(target)
    order = sorted(np.flatnonzero(counts).tolist(), key=lambda at: (at == event, -counts[at]))
    if (size := (len(order) - 1) * (len(encoding.terms) + 1)) > MOST_WEIGHTS:
        message = _("This would estimate {count} coefficients, and the limit is {most}. Use fewer columns or classes.")
        raise Refusal(message.format(count=format_number(size), most=format_number(MOST_WEIGHTS)), setting="columns")
    terms = encoding.encode(table)
    # With more terms than rows the later ones would all seem redundant. The prior copes with them instead.
    is_wide = terms.shape[1] >= len(table) - 1
    kept = np.ones(terms.shape[1] + 1, bool) if is_wide else independent_terms(terms)
    design = np.vstack([np.ones(len(table)), terms.T if kept.all() else terms.T[kept[1:]]])
    is_own = target.values == np.array(order)[:, None]
    climb, separating = _climb(design, is_own, PRIOR_SPREAD**-2 * is_wide), kept & is_wide
    if not climb.has_top:
        runaway = np.abs(climb.step).max(axis=0)
        separating[kept] = runaway >= 0.1 * runaway[1:].max()
        climb = _climb(design, is_own, PRIOR_SPREAD**-2)
    weights = np.zeros((len(order), len(kept)))
    weights[1:, kept] = climb.weights
    model = OddsModel(target.name, tuple(target.labels[at] for at in order), encoding, weights)
    return OddsFit(model, kept, climb, separating[1:])


def _climb(design: np.ndarray, is_own: np.ndarray, penalty: float) -> Climb:
    """`design` is terms × rows, and `is_own` classes × rows."""
    counts = is_own.sum(axis=1)
    weights = np.zeros((len(is_own) - 1, len(design)))
    weights[:, 0] = np.log(counts[1:] / counts[0])
    penalties = np.tile(np.r_[0, np.full(len(design) - 1, penalty)], (len(weights), 1))

    def measure(weights: np.ndarray) -> tuple[np.ndarray, float, float]:
        logs = log_shares(np.vstack([np.zeros(design.shape[1]), weights @ design]))
        likelihood = float(np.einsum("ij,ij", logs, is_own))
        return logs, likelihood, likelihood - float(np.sum(penalties * weights**2)) / 2

    logs, likelihood, height = measure(weights)
    for _step in range(MOST_STEPS):
        chances = np.exp(logs[1:])
        slope = (is_own[1:] - chances) @ design.T - penalties * weights
        information = _information(design, chances) + np.diag(penalties.ravel() + 1e-13)
        step = np.linalg.solve(information, slope.ravel()).reshape(slope.shape)
        if np.sum(step * slope) < 1e-9:
            break
        if not penalty and likelihood > -np.log(2):
            # Every row is on its own side, so doubling the weights would always do better.
            return Climb(weights, information, likelihood, weights, False)
        for share in 0.5 ** np.arange(30):
            if (tried := measure(weights + share * step))[2] >= height - 1e-12 * abs(height):
                break
        weights, (logs, likelihood, height) = weights + share * step, tried
    # Near a top the steps vanish. Under separation the gains vanish, but some rows' odds keep on growing.
    has_top = bool(penalty) or np.abs(step @ design).max(initial=0) < 0.1
    return Climb(weights + step, information, likelihood, step, has_top)


def _information(design: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The curvature of the log likelihood, gathered from blocks of rows that fit in the cache."""
    width, classes = len(design), len(chances)
    total, size = np.zeros((classes * width,) * 2), max(256, CELLS_A_BLOCK // max(classes * width, 1))
    for start in range(0, design.shape[1], size):
        report_progress()
        block, own = design[:, start : start + size], chances[:, start : start + size]
        if classes == 1:
            weighted = block * np.sqrt(own * (1 - own))
            total += weighted @ weighted.T
            continue
        weighted = (own[:, None] * block).reshape(-1, block.shape[1])
        total -= weighted @ weighted.T
        for at, square in enumerate((weighted @ block.T).reshape(classes, width, width)):
            total[at * width : (at + 1) * width, at * width : (at + 1) * width] += square
    return total
