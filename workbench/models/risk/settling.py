"""Where a figure that builds on earlier periods ends up, if anywhere."""

import numpy as np
from msgspec.structs import replace

from workbench.core.progress import report_progress
from workbench.models.calculation.sheet import Calculation
from workbench.models.risk.drawing import LARGEST_ANSWER

# The search looks this far ahead, and less far in a large calculation.
FARTHEST, NEAREST, MOST_WORK = 2000, 200, 6000
SETTLED, AGREED = 1e-9, 1e-5


def steady_state(calculation: Calculation, output: str) -> float | None:
    """With every input at its likely value. None if it keeps growing, swings, or is too slow to tell."""
    horizon = max(calculation.periods, min(FARTHEST, max(NEAREST, MOST_WORK // len(calculation.outputs))))
    if calculation.history_count:
        horizon = max(calculation.periods, min(NEAREST, calculation.most_periods))
    course = np.empty(horizon)
    for period, (values,) in enumerate(replace(calculation, periods=horizon).course(lambda _period: {}, [output])):
        report_progress(period / horizon)
        course[period] = values[0]
    return limit_of(course)


def limit_of(course: np.ndarray) -> float | None:
    if not (np.abs(course) < LARGEST_ANSWER).all():
        return None
    size, stride = np.abs(course).max(), len(course) // 16 * 2
    if np.ptp(course[-2 * stride :]) <= SETTLED * size:
        return float(course[-1]) if abs(course[-1]) > SETTLED * size else 0.0
    # Steps that shrink by a fixed ratio have a sum (Aitken's rule). Neighbouring periods must agree on it, or the
    # figure swings, and so must earlier ones, or the ratio is not fixed.
    ends = len(course) - 1 - np.array([0, 1, 2, stride])
    earlier, later = (course[ends - back] - course[ends - back - stride] for back in (stride, 0))
    if not (np.abs(later) < (1 - 1e-4) * np.abs(earlier)).all():
        return None
    limits = course[ends] + later**2 / (earlier - later)
    if np.ptp(limits) > AGREED * size:
        return None
    return float(limits[0]) if abs(limits[0]) > AGREED * size else 0.0
