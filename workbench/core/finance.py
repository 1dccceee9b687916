"""The financial functions of formulas, with a spreadsheet's signs and timing. They work on whole arrays at once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.core.progress import report_progress

# Where a rate of return is looked for, as ln(1 + rate): outwards from 10% on both sides, from −99.9% to 100,000%.
_FIRST_GUESS = np.log(1.1)
_STRIDES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1.2, 1.6, 2.4, 3.5, 5, 7)
_MOST_STEPS, _CLOSE_ENOUGH = 80, 1e-12
# For fewer cases than this, a loop over the periods would cost more than all the powers at once.
_FEW_CASES, _LARGEST_EXPONENT = 100, 600
_CELLS_AT_ONCE = 500_000


def npv(rate: Any, first: Any, *rest: Any) -> Any:
    """The first flow comes one period from now."""
    value, discount = 0.0, np.divide(1, 1 + rate)
    for flow in reversed((first, *rest)):
        value = (value + flow) * discount
    return value


def irr(first: Any, *rest: Any) -> Any:
    """The rate at which the flows are worth nothing: of several the one nearest 10%, and NaN if there is none."""
    if not (shape := np.broadcast_shapes(*{getattr(flow, "shape", ()) for flow in (first, *rest)})):
        return _rates(np.array([first, *rest], float)[:, None]).reshape(shape)
    flows = [np.broadcast_to(flow, shape).reshape(-1) for flow in (first, *rest)]
    rates, size = np.empty(len(flows[0])), max(_FEW_CASES, _CELLS_AT_ONCE // len(flows))
    for start in range(0, len(rates), size):
        report_progress()
        rates[start : start + size] = _rates(np.array([flow[start : start + size] for flow in flows], float))
    return rates.reshape(shape)


def payback(first: Any, *rest: Any) -> Any:
    """The periods from the first flow until their sum is no longer negative for good. Infinite if it still is."""
    total, time = first, np.zeros(())
    size = np.abs(first)
    for period, flow in enumerate(rest):
        time = np.where(total < -1e-12 * size, period + np.minimum(np.divide(-total, flow), 1), time)
        total, size = total + flow, size + np.abs(flow)
    return np.where(total < -1e-12 * size, np.inf, time + 0 * total)


def _annuity(rate: Any, periods: Any) -> Any:
    """What 1 at the end of each period is worth now."""
    return np.where(rate == 0, periods, -np.expm1(-periods * np.log1p(rate)) / rate)


def _pv(rate: Any, periods: Any, payment: Any, future: Any = 0) -> Any:
    return -payment * _annuity(rate, periods) - future / np.power(1 + rate, periods)


def _fv(rate: Any, periods: Any, payment: Any, present: Any = 0) -> Any:
    return (_pv(rate, periods, payment) - present) * np.power(1 + rate, periods)


def _pmt(rate: Any, periods: Any, present: Any, future: Any = 0) -> Any:
    return (_pv(rate, periods, 0, future) - present) / _annuity(rate, periods)


def _rates(flows: np.ndarray) -> np.ndarray:
    """`flows` has a row for each period and a column for each case."""
    near, far = _brackets(flows)
    found = np.flatnonzero(~np.isnan(near))
    near[found] = _root(flows[:, found], near[found], far[found])
    return np.asarray(np.expm1(near))


def _worth(flows: np.ndarray, growth: Any) -> tuple[np.ndarray, np.ndarray]:
    """The present value at ln(1 + rate), and its slope."""
    if flows.shape[1] < _FEW_CASES:
        times = np.arange(len(flows))[:, None]
        terms = flows * np.exp(np.minimum(-times * growth, _LARGEST_EXPONENT))
        return terms.sum(axis=0), -(terms * times).sum(axis=0)
    discount, value, slope = np.exp(-growth), flows[-1].copy(), np.zeros(flows.shape[1])
    for flow in flows[-2::-1]:
        slope *= discount
        slope += value
        value *= discount
        value += flow
    return value, -slope * discount


def _brackets(flows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first two neighbouring guesses between which the present value changes its sign."""
    near, far = np.full((2, flows.shape[1]), np.nan)
    waiting = np.flatnonzero((flows.min(axis=0) < 0) & (flows.max(axis=0) > 0))
    sign = np.sign(_worth(flows, _FIRST_GUESS)[0])
    for inner, outer in zip((0, *_STRIDES), _STRIDES, strict=False):
        for side in (1, -1):
            if len(waiting):
                crossed = np.sign(_worth(flows[:, waiting], _FIRST_GUESS + side * outer)[0]) * sign[waiting] <= 0
                near[waiting[crossed]], far[waiting[crossed]] = _FIRST_GUESS + side * inner, _FIRST_GUESS + side * outer
                waiting = waiting[~crossed]
    return near, far


def _root(flows: np.ndarray, near: np.ndarray, far: np.ndarray) -> np.ndarray:
    """Newton's steps, or a halving of the bracket where a step would leave it."""
    sign, guess = np.sign(_worth(flows, near)[0]), (near + far) / 2
    for _step in range(_MOST_STEPS):
        value, slope = _worth(flows, guess)
        is_near = value * sign > 0
        near, far = np.where(is_near, guess, near), np.where(is_near, far, guess)
        stepped, last = guess - value / slope, guess
        guess = np.where((stepped - near) * (stepped - far) <= 0, stepped, (near + far) / 2)
        if not (np.abs(guess - last) > _CLOSE_ENOUGH).any():
            break
    return np.asarray(guess)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "npv": npv,
    "irr": irr,
    "payback": payback,
    "pv": _pv,
    "fv": _fv,
    "pmt": _pmt,
}
