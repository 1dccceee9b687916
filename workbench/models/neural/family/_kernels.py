"""The compiled loops of the rules that learn from one row at a time. Each changes `weights` in place."""

import math

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.neural.family.rules import DELTA, HEBBIAN, PENALTY_SHARE, PERCEPTRON, TIE

# Sums may be reordered, so that they run in vector registers. Each row is still worked in the same way on every call.
_VECTOR_SUMS = {"reassoc"}


@kernel("f8[::1](i8, f8[:, ::1], f8[:, ::1], f8[:, ::1], f8, f8, f8[:, ::1])", fastmath=_VECTOR_SUMS)
def correct(
    rule: int, inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray, rate: float, bound: float, dice: np.ndarray
) -> np.ndarray:
    """Trains a layer whose classes' targets are ±1. Returns what each neuron answered to the last row."""
    answers = np.zeros(len(weights))
    for row in range(len(inputs)):
        for neuron in range(len(weights)):
            total, target = 0.0, targets[row, neuron]
            for term in range(inputs.shape[1]):
                total += weights[neuron, term] * inputs[row, term]
            answer = total
            if rule == PERCEPTRON:
                answer = 1.0 if total >= -TIE else 0.0
                change = (target + 1) / 2 - answer
            elif rule == DELTA:
                change = target - total
            elif rule == HEBBIAN:
                change = target
            else:
                chance = 0.5 + 0.5 * math.tanh(total / 2)
                answer = 1.0 if dice[row, neuron] < chance else 0.0
                is_right = (answer == 1) == (target > 0)
                change = answer - chance if is_right else PENALTY_SHARE * (1 - answer - chance)
            if change:
                for term in range(inputs.shape[1]):
                    moved = weights[neuron, term] + rate * change * inputs[row, term]
                    weights[neuron, term] = min(max(moved, -bound), bound)
            answers[neuron] = answer
    return answers


@kernel("i8(f8[:, ::1], f8[:, ::1], f8)", fastmath=_VECTOR_SUMS)
def compete(points: np.ndarray, weights: np.ndarray, rate: float) -> int:
    """The nearest unit moves towards each row. Returns the last winner."""
    winner = 0
    for row in range(len(points)):
        least = np.inf
        for unit in range(len(weights)):
            distance = 0.0
            for term in range(points.shape[1]):
                distance += (points[row, term] - weights[unit, term]) ** 2
            if distance < least:
                least, winner = distance, unit
        for term in range(points.shape[1]):
            weights[winner, term] += rate * (points[row, term] - weights[winner, term])
    return winner


@kernel()
def _copy_across(weights: np.ndarray, category: int, by_term: np.ndarray, totals: np.ndarray) -> None:
    totals[category] = 0
    for term in range(len(by_term)):
        by_term[term, category] = weights[category, term]
        totals[category] += weights[category, term]


@kernel("i8(f8[:, ::1], f8[:, ::1], i8, f8, f8, f8, i8[::1])")
def resonate(
    inputs: np.ndarray,
    weights: np.ndarray,
    opened: int,
    vigilance: float,
    choice: float,
    rate: float,
    winners: np.ndarray,
) -> int:
    """Gives each row the category of highest choice that passes the vigilance test, which then learns.

    A row that none takes opens one while `weights` has room, and otherwise gets −1. Returns how many are open.
    """
    # Terms × categories, so that a row meets every category at once in vector registers.
    by_term, own, shared = np.zeros((inputs.shape[1], len(weights))), np.zeros(len(weights)), np.empty(len(weights))
    for category in range(opened):
        _copy_across(weights, category, by_term, own)
    for row in range(len(inputs)):
        size, winner, highest = 0.0, -1, -1.0
        shared[:opened] = 0
        for term in range(inputs.shape[1]):
            given = inputs[row, term]
            size += given
            if given > 0:
                for category in range(opened):
                    shared[category] += min(given, by_term[term, category])
        for category in range(opened):
            # A blank row shares nothing with anything, so only a blank category takes it.
            passes = shared[category] >= vigilance * size - TIE if size > 0 else own[category] == 0
            preference = shared[category] / (choice + own[category])
            if passes and preference > highest + TIE:
                winner, highest = category, preference
        is_new = winner < 0 and opened < len(weights)
        if is_new:
            winner, opened = opened, opened + 1
        # A category that the row covers has nothing to learn from it.
        if is_new or (winner >= 0 and rate > 0 and shared[winner] < own[winner]):
            for term in range(inputs.shape[1]):
                given, held = inputs[row, term], weights[winner, term]
                weights[winner, term] = given if is_new else held - rate * max(held - given, 0.0)
            _copy_across(weights, winner, by_term, own)
        winners[row] = winner
    return opened
