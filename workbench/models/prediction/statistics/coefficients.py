"""What a fit says about its terms: coefficients, their uncertainty, and which columns matter."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from workbench.core.blocks import Chart
from workbench.core.chart import Axis, Bars
from workbench.core.words import _, unique_names
from workbench.models.columns import quoted
from workbench.models.encoding import CategoryCode, Encoding, NumberCode
from workbench.models.showing import MOST_BARS, strongest_note

SIGNIFICANT_BELOW = 0.05
COLLINEAR_ABOVE = 10


class Estimates(NamedTuple):
    """`weights` of the intercept and the encoded terms. `spread` times its own transpose is their covariance.

    With infinite `freedom` (degrees of it), the tests are those of a large sample.
    """

    encoding: Encoding
    kept: np.ndarray
    weights: np.ndarray
    spread: np.ndarray
    freedom: float = math.inf

    def columns(self, statistic: str) -> dict[str, tuple[str, Any]]:
        from scipy.special import stdtr, stdtrit

        to_own_units = _to_own_units(self.encoding)
        estimates = np.where(self.kept, to_own_units @ self.weights, np.nan)
        errors = np.where(self.kept, np.linalg.norm(to_own_units @ self.spread, axis=1), np.nan)
        ratios = estimates / np.where(errors > 0, errors, np.nan)
        margin = errors * stdtrit(self.freedom, 0.975)
        return {
            "term": (_("Term"), term_names(self.encoding)),
            "estimate": (_("Estimate"), estimates),
            "std_error": (_("Std. error"), errors),
            statistic: (statistic, ratios),
            "p_value": (_("p"), 2 * stdtr(self.freedom, -np.abs(ratios))),
            "low": (_("95% from"), estimates - margin),
            "high": (_("95% to"), estimates + margin),
        }


class Driver(NamedTuple):
    """`effect` is the standard deviation of a column's part in the predictions, signed unless it holds categories."""

    name: str
    effect: float
    is_category: bool
    is_clear: bool


def find_drivers(estimates: Estimates, scatter: np.ndarray, noise: float = 0.0) -> list[Driver]:
    """The input columns, strongest first. One is clear if a Wald test of all its terms rules out chance.

    `scatter` is the covariance of the terms. An effect below `noise` is rounding error, however significant.
    """
    from scipy.special import fdtri

    encoding, drivers = estimates.encoding, []
    for code, span in zip(encoding.codes, encoding.spans, strict=True):
        if not len(terms := span.start + np.flatnonzero(estimates.kept[1:][span])):
            continue
        weights = estimates.weights[1 + terms]
        effect = math.sqrt(max(weights @ scatter[np.ix_(terms, terms)] @ weights, 0))
        spread = estimates.spread[1 + terms]
        explained = np.sum(np.linalg.lstsq(spread, weights)[0] ** 2) / len(terms) if spread.any() else math.inf
        critical = fdtri(len(terms), min(estimates.freedom, 1e7), 1 - SIGNIFICANT_BELOW)
        is_category = isinstance(code, CategoryCode)
        signed = effect if is_category else math.copysign(effect, weights[0])
        drivers.append(Driver(code.name, signed, is_category, bool(explained > critical and effect > noise)))
    return sorted(drivers, key=lambda driver: -abs(driver.effect))


def drivers_chart(drivers: list[Driver], outcome: str, axis: str, predicts: bool) -> Chart:
    shown = drivers[:MOST_BARS]
    effects = np.array([driver.effect for driver in shown])
    clear = np.array([driver.is_clear and predicts for driver in shown], bool)
    by_category = np.array([driver.is_category for driver in shown], bool)

    def bars(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return effects[chosen], np.flatnonzero(chosen).astype(float)

    marks = (
        Bars(*bars(clear & ~by_category & (effects > 0)), 0, _("Goes with more")),
        Bars(*bars(clear & ~by_category & (effects <= 0)), 1, _("Goes with less")),
        Bars(*bars(clear & by_category), 2, _("Depends on the category")),
        Bars(*bars(~clear), "muted", _("Could be chance")),
    )
    note = _("The change that goes with a typical rise (one standard deviation) in a column. It does not prove cause.")
    note = f"{note} {strongest_note(len(shown), len(drivers))}".strip()
    y = Axis("", categories=tuple(driver.name for driver in shown))
    title = _("What drives {target}").format(target=outcome)
    return Chart("drivers", title, Axis(axis), y, tuple(mark for mark in marks if len(mark.x)), note)


def tangled_columns(encoding: Encoding, inflation: np.ndarray) -> list[str]:
    """`inflation` has each term's variance inflation factor."""
    pairs = zip(encoding.codes, encoding.spans, strict=True)
    return [code.name for code, span in pairs if inflation[span].max(initial=0) > COLLINEAR_ABOVE]


def collinearity_warnings(encoding: Encoding, kept: np.ndarray, tangled: list[str]) -> Iterator[str]:
    if redundant := [term for term, is_kept in zip(term_names(encoding), kept, strict=True) if not is_kept]:
        message = _("Left out {names}: exactly collinear with earlier columns, which say the same thing.")
        yield message.format(names=quoted(redundant))
    if tangled:
        yield _(
            "Some columns are collinear, or nearly a mix of the others: {names}. "
            "The predictions hold, but the effect of each on its own is uncertain."
        ).format(names=quoted(tangled))


def term_names(encoding: Encoding) -> list[str]:
    return unique_names(["intercept", *encoding.terms])


def reading_notes(encoding: Encoding) -> Iterator[str]:
    for code in encoding.codes:
        if isinstance(code, CategoryCode) and code.categories:
            yield _("“{name}” is compared with {category}.").format(name=code.name, category=code.categories[0])
        elif code.input.kind == "date":
            yield _("“{name}” is counted in years.").format(name=code.name)


def _to_own_units(encoding: Encoding) -> np.ndarray:
    """The matrix that takes weights of centred, scaled terms to coefficients of the columns as they stand."""
    matrix = np.eye(len(encoding.terms) + 1)
    for code, span in zip(encoding.codes, encoding.spans, strict=True):
        if isinstance(code, NumberCode):
            at = span.start + 1
            matrix[0, at], matrix[at, at] = -code.mean / code.scale, 1 / code.scale
    return matrix
