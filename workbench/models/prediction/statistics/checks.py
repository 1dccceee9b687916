"""Tests of what a regression takes for granted, each with its finding in words, and the plots of its residuals."""

import math
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from workbench.core.blocks import Block, Chart, Listing, Text, Value
from workbench.core.chart import Axis, Line, Points
from workbench.core.numbers import format_number
from workbench.core.words import _
from workbench.models.prediction.statistics.coefficients import COLLINEAR_ABOVE
from workbench.models.prediction.statistics.residuals import Errors, Residuals
from workbench.models.showing import MOST_POINTS, headed_listing, padded_limits, sample_note, sample_rows

# Several tests run at once, so each is strict. In a large table a trifle is significant, so it must also have a size.
DOUBTFUL_BELOW, LEAST_SHARE = 0.01, 0.01
LEAST_FREEDOM = 3


class Check(NamedTuple):
    """`advice` is empty if all is well. With `remedies` it is also a warning, unless the errors are among them."""

    question: str
    test: str
    statistic: float
    p_value: float
    advice: str
    remedies: tuple[Errors, ...] | None = None

    @property
    def finding(self) -> str:
        return _("Yes") if self.advice else _("Too little to matter") if self.p_value < DOUBTFUL_BELOW else _("No sign")


def check_fit(residuals: Residuals, rows: np.ndarray) -> list[Check]:
    """Empty if the residuals are too few or too small to tell anything, and else the last is that of influence.

    `rows` are positions in the user's table.
    """
    if residuals.are_rounding or residuals.fit.degrees_of_freedom < LEAST_FREEDOM or residuals.basis.shape[1] < 2:
        return []
    checks = (_collinearity, _unequal_variance, _autocorrelation, _curvature, _normality)
    return [*(check(residuals) for check in checks), _influence(residuals, rows)]


def check_warnings(checks: list[Check], errors: Errors) -> list[str]:
    return [
        check.advice for check in checks if check.advice and check.remedies is not None and errors not in check.remedies
    ]


def check_blocks(checks: list[Check], residuals: Residuals, rows: np.ndarray, seed: int) -> tuple[Block, ...]:
    if not checks:
        return (Text("advice", _("Checks"), _("The errors are too few or too small to be checked."), "working"),)
    values = residuals.values
    durbin_watson = float(np.sum(np.diff(values) ** 2) / (values @ values))
    advice = " ".join(check.advice for check in checks if check.advice)
    return (
        _listing(checks),
        Text("advice", _("What the checks mean"), advice or _("None of the checks finds a reason for doubt.")),
        *_charts(residuals, rows, seed),
        Value("durbin_watson", _("Durbin–Watson (2 is no autocorrelation)"), durbin_watson, prominence="working"),
    )


def _listing(checks: list[Check]) -> Listing:
    columns = {
        "question": (_("Question"), [check.question for check in checks]),
        "finding": (_("Finding"), [check.finding for check in checks]),
        "test": (_("Test"), [check.test for check in checks]),
        "statistic": (_("Statistic"), [check.statistic for check in checks]),
        "p_value": (_("p"), [check.p_value for check in checks]),
    }
    return headed_listing("checks", _("Checks of the fit"), columns)


def _chi_square(statistic: float, freedom: int, is_large: bool, advice: str) -> tuple[float, float, str]:
    from scipy.special import chdtrc

    p_value = float(chdtrc(freedom, statistic))
    return statistic, p_value, advice * bool(p_value < DOUBTFUL_BELOW and is_large)


def _collinearity(residuals: Residuals) -> Check:
    largest = float(residuals.fit.inflation[1:].max())
    advice = _(
        "Some columns move together so closely that a standard error is {times} times what it would otherwise be. "
        "Leave one of them out to see the effect of the rest."
    ).format(times=format_number(math.sqrt(largest), digits=2))
    question = _("Are columns collinear?")
    return Check(question, _("Largest VIF"), largest, math.nan, advice * (largest > COLLINEAR_ABOVE))


def _unequal_variance(residuals: Residuals) -> Check:
    squares = residuals.values**2 / np.mean(residuals.values**2) - 1
    share = float(np.sum((squares @ residuals.basis) ** 2) / max(squares @ squares, 1e-12))
    advice = _(
        "The errors are larger for some kinds of row than for others (unequal variance), so classical p-values and "
        "intervals mislead. Robust standard errors allow for that."
    )
    found = _chi_square(len(squares) * share, residuals.basis.shape[1] - 1, share >= LEAST_SHARE, advice)
    return Check(_("Is the variance unequal?"), "Breusch–Pagan", *found, ("robust", "serial"))


def _autocorrelation(residuals: Residuals) -> Check:
    share = _share_explained(residuals, np.r_[0, residuals.values[:-1]][:, None])
    advice = _(
        "Each row’s error is linked to the one before (autocorrelation). If the rows are in order of time, classical "
        "p-values mislead, and the score on random rows flatters. Newey–West standard errors allow for the link."
    )
    found = _chi_square(residuals.fit.rows * share, 1, share >= LEAST_SHARE, advice)
    return Check(_("Are errors autocorrelated?"), "Breusch–Godfrey", *found, ("serial",))


def _curvature(residuals: Residuals) -> Check:
    fitted = (residuals.fitted - residuals.fitted.mean()) / (residuals.fitted.std() or 1)
    share = _share_explained(residuals, np.c_[fitted**2, fitted**2 * fitted])
    advice = _("The link is curved, and a straight line misses that. Try a logarithm, or compare other models.")
    found = _chi_square(residuals.fit.rows * share, 2, share >= LEAST_SHARE, advice)
    return Check(_("Is the link curved?"), "RESET", *found)


def _normality(residuals: Residuals) -> Check:
    scaled = residuals.values / residuals.values.std()
    squares = scaled**2
    departure = float(np.mean(squares * scaled) ** 2 / 6 + (np.mean(squares**2) - 3) ** 2 / 24)
    advice = _("The errors do not follow a bell curve, so the interval round a single prediction is only rough.")
    found = _chi_square(len(scaled) * departure, 2, departure >= 4 * LEAST_SHARE, advice)
    return Check(_("Are errors far from normal?"), "Jarque–Bera", *found)


def _influence(residuals: Residuals, rows: np.ndarray) -> Check:
    largest = float((distances := residuals.influence).max())
    advice = _("Row {row} sways the estimates by itself. Check that it is right.")
    advice = advice.format(row=rows[distances.argmax()] + 1) * (largest > 1)
    return Check(_("Does one row sway it?"), _("Cook’s distance"), largest, math.nan, advice, ())


def _share_explained(residuals: Residuals, added: np.ndarray) -> float:
    """The share of the residuals' squares that the `added` columns explain, beside the terms."""
    beyond = np.column_stack([residuals.beyond_fit(column) for column in added.T])
    directions, lengths, _turn = np.linalg.svd(beyond, full_matrices=False)
    explained = residuals.values @ directions[:, lengths > 1e-7 * np.linalg.norm(added)]
    return float(explained @ explained / (residuals.values @ residuals.values))


def _charts(residuals: Residuals, rows: np.ndarray, seed: int) -> tuple[Chart, ...]:
    from scipy.special import ndtri

    drawn = sample_rows(len(rows), MOST_POINTS, seed)
    values, rows, sampled = residuals.values[drawn], rows[drawn], sample_note(len(drawn), len(rows))
    normal = ndtri((values.argsort().argsort() + 0.5) / len(values)) * values.std()

    def chart(name: str, title: str, axis: str, x: np.ndarray, note: str, slope: int = 0) -> Chart:
        ends = np.array(padded_limits(x))
        marks = (Line(ends, slope * ends, "muted", dashed=True), Points(x, values, rows=rows))
        return Chart(name, title, Axis(axis), Axis(_("Residual")), marks, f"{note} {sampled}".strip())

    band = _("Actual less fitted. It should be an even band, with no funnel or bend.")
    runs = _("Long runs on one side are autocorrelation.")
    line = _("Normal errors follow the line.")
    return (
        chart("residuals", _("Residuals"), _("Fitted value"), residuals.fitted[drawn], band),
        replace(chart("normal", _("Against a bell curve"), _("Expected"), normal, line, 1), beside=True),
        replace(chart("order", _("Residuals, row by row"), _("Row"), rows + 1.0, runs), prominence="working"),
    )
