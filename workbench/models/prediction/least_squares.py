"""Ordinary least squares, by QR wherever the quicker normal equations would lose digits."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np
from msgspec import Struct

from workbench.core.progress import report_progress
from workbench.core.table import Table
from workbench.models.encoding import EncodedModel, Encoding

ROWS_A_BLOCK = 2048
# The normal equations lose as many digits as the condition number of their matrix has.
WELL_CONDITIONED = 1e4
# A term is redundant if less than this share of its length lies outside the terms before it.
REDUNDANT_BELOW = 1e-7


class LinearModel(EncodedModel, Struct, frozen=True, tag="linear"):
    """`weights` apply to the encoded terms, after the intercept."""

    target: str
    encoding: Encoding
    weights: np.ndarray

    def answer(self, table: Table) -> Table:
        answers = np.full(len(table), self.weights[0])
        for rows, terms in self.encoding.blocks(table):
            answers[rows] += terms @ self.weights[1:]
        return Table({self.target: answers}, self.encoding.notes(table))


class LinearFit(Struct, frozen=True):
    """A model with what inference needs. Arrays run over the intercept and the terms.

    `triangle` is R of the design matrix X = QR. `root` times its own transpose is the inverse of XᵀX over the
    `kept` terms. A redundant term is not kept, and has a weight and a row of `root` that are zero.
    """

    model: LinearModel
    kept: np.ndarray
    triangle: np.ndarray
    root: np.ndarray
    rows: int
    residual_squares: float
    total_squares: float

    @property
    def r2(self) -> float:
        return max(0.0, 1 - self.residual_squares / self.total_squares)

    @property
    def degrees_of_freedom(self) -> int:
        return self.rows - int(self.kept.sum())

    @property
    def residual_variance(self) -> float:
        return self.residual_squares / self.degrees_of_freedom

    @property
    def inflation(self) -> np.ndarray:
        """Each term's variance inflation factor. Below its first row, `triangle` describes the centred terms."""
        factors: np.ndarray = (self.root**2).sum(axis=1) * (self.triangle[1:] ** 2).sum(axis=0)
        return factors


def fit_least_squares(table: Table, names: Sequence[str], target: str) -> LinearFit:
    encoding = Encoding.fit(table, names, reference=True)
    actual = table[target].values
    mean = actual.mean()
    whole = _triangle(lambda: (_beside_ones(terms, actual[rows] - mean) for rows, terms in encoding.blocks(table)))
    triangle = whole[:, :-1]
    kept = _independent(triangle)
    reduced = _r_of(whole[:, np.append(kept, True)])
    rank = int(kept.sum())
    root = np.zeros((len(kept), rank))
    root[kept] = np.linalg.inv(reduced[:rank, :rank])
    weights = root @ reduced[:rank, -1]
    weights[0] += mean
    residual, total = np.sum(reduced[rank:, -1] ** 2), np.sum(reduced[1:, -1] ** 2)
    model = LinearModel(target, encoding, weights)
    return LinearFit(model, kept, triangle, root, len(table), float(residual), float(total))


def independent_terms(terms: np.ndarray) -> np.ndarray:
    """Which of the intercept and the terms add something to those before them."""
    starts = range(0, len(terms), ROWS_A_BLOCK)
    return _independent(_triangle(lambda: (_beside_ones(terms[at : at + ROWS_A_BLOCK]) for at in starts)))


def _beside_ones(terms: np.ndarray, *more: np.ndarray) -> np.ndarray:
    report_progress()
    return np.vstack([np.ones(len(terms)), terms.T, *more]).T


def _triangle(blocks: Callable[[], Iterator[np.ndarray]]) -> np.ndarray:
    """R of the matrix whose rows come in these blocks. Its first column is ones."""
    first = next(rest := blocks())
    # Roughly centred, or a term that is nearly always 1 would be nearly the first column over again.
    shift = np.r_[0, first[:, 1:].mean(axis=0)]
    centred = (np.subtract(block, shift, out=block) for block in chain([first], rest))
    products: np.ndarray = np.asarray(sum(block.T @ block for block in centred))
    if (lengths := np.sqrt(np.diag(products))).all():
        eigenvalues = np.linalg.eigvalsh(products / lengths / lengths[:, None])
        if eigenvalues[0] * WELL_CONDITIONED > eigenvalues[-1]:
            triangle: np.ndarray = np.linalg.cholesky(products).T
            triangle[0] += shift * triangle[0, 0]
            return triangle
    triangle, size = np.empty((0, len(products))), max(ROWS_A_BLOCK, 8 * len(products))
    for block in blocks():
        for start in range(0, len(block), size):
            triangle = _r_of(np.hstack([triangle.T, block[start : start + size].T]).T)
    return triangle


def _r_of(matrix: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _independent(triangle: np.ndarray) -> np.ndarray:
    """Which columns add something to those before them, by modified Gram–Schmidt."""
    least = REDUNDANT_BELOW * np.linalg.norm(triangle, axis=0)
    rest = triangle.T.copy()
    kept = np.zeros(len(rest), bool)
    for at, column in enumerate(rest):
        if (length := np.linalg.norm(column)) > least[at]:
            kept[at] = True
            rest[at + 1 :] -= np.outer(rest[at + 1 :] @ column / length, column / length)
    return kept
