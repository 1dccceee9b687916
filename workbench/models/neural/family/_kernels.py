"""The compiled loops of the rules that learn from one row at a time. Each changes `weights` in place."""

import math

import numpy as np

from workbench.core.compiling import kernel
from workbench.models.neural.family.rules import DELTA, HEBBIAN, PENALTY_SHARE, PERCEPTRON, TIE


@kernel("f8[::1](i8, f8[:, ::1], f8[:, ::1], i8[::1], f8[:, ::1], f8, f8, f8[:, ::1])")
def correct(
    rule: int,
    inputs: np.ndarray,
    targets: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    rate: float,
    bound: float,
    dice: np.ndarray,
) -> np.ndarray:
    """Trains a layer whose classes' targets are ±1. Returns what each neuron answered to the last row."""
    answers = np.zeros(len(weights))
    for turn, row in enumerate(rows):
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
                answer = 1.0 if dice[turn, neuron] < chance else 0.0
                is_right = (answer == 1) == (target > 0)
                change = answer - chance if is_right else PENALTY_SHARE * (1 - answer - chance)
            for term in range(inputs.shape[1]):
                moved = weights[neuron, term] + rate * change * inputs[row, term]
                weights[neuron, term] = min(max(moved, -bound), bound)
            answers[neuron] = answer
    return answers


@kernel("i8(f8[:, ::1], i8[::1], f8[:, ::1], f8)")
def compete(points: np.ndarray, rows: np.ndarray, weights: np.ndarray, rate: float) -> int:
    """The nearest unit moves towards each row. Returns the last winner."""
    winner = 0
    for row in rows:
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


@kernel("i8(f8[:, ::1], i8[::1], f8[:, ::1], i8, f8, f8, f8, i8[::1])")
def resonate(
    inputs: np.ndarray,
    rows: np.ndarray,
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
    for turn, row in enumerate(rows):
        size, winner, highest = inputs[row].sum(), -1, -1.0
        for category in range(opened):
            shared, own = 0.0, 0.0
            for term in range(inputs.shape[1]):
                shared += min(inputs[row, term], weights[category, term])
                own += weights[category, term]
            # A blank row shares nothing with anything, so only a blank category takes it.
            passes = shared >= vigilance * size - TIE if size > 0 else own == 0
            if passes and shared / (choice + own) > highest + TIE:
                winner, highest = category, shared / (choice + own)
        is_new = winner < 0 and opened < len(weights)
        if is_new:
            winner, opened = opened, opened + 1
        if winner >= 0:
            for term in range(inputs.shape[1]):
                given, held = inputs[row, term], weights[winner, term]
                weights[winner, term] = given if is_new else held - rate * max(held - given, 0.0)
        winners[turn] = winner
    return opened
