"""Formula search against its peers: python tests/benchmarks/formulas.py [operon | gplearn]

Each program gets twice the generations until its formula reaches the target R² on held-out rows, and the processor
time of that last run is shown. All have the same functions, 500 rows and a column that plays no part.
"""

import math
import sys
import time
import warnings

import numpy as np
from numpy import cos, exp, log, sin, sqrt
from timing import timed

import workbench as wb
from workbench.models.evaluation.scores import r_squared
from workbench.models.evolution.formulas.search import Search

TARGET, ROWS, SEEDS, MOST_SECONDS = 0.999, 500, 3, 12
LAWS = {
    "Coulomb": lambda a, b, c, d: a * b / (4 * math.pi * c * d**2),
    "centre of mass": lambda a, b, c, d: (a * b + c * d) / (a + c),
    "Doppler": lambda a, b, c, d: a / (1 - b / (c + 5)),
    "barometer": lambda a, b, c, d: a * exp(-b * c / (3 * d)),
    "cosine rule": lambda a, b, c, d: sqrt(a**2 + b**2 - 2 * a * b * cos(c / 2)),
    "projectile": lambda a, b, c, d: a**2 * sin(b / 2) / c,
    "Michaelis-Menten": lambda a, b, c, d: a * b / (c + b),
    "order quantity": lambda a, b, c, d: sqrt(2 * a * b / c),
    "rocket": lambda a, b, c, d: a * log(1 + b / c),
    "annuity": lambda a, b, c, d: a * (1 - (1 + b / 20) ** (-4 * c)) / b,
}


def ours(x, y, generations, seed):
    def table(rows):
        return dict(zip("abcde", rows.T, strict=True))

    model = Search(wb.Table(table(x) | {"y": y}), None, generations, seed).model
    return lambda rows: model.predict(wb.Table(table(rows))).columns[0].values


def operon(x, y, generations, seed):
    from pyoperon.sklearn import SymbolicRegressor

    symbols = "add,sub,mul,div,constant,variable,square,sqrt,exp,log,sin,cos"
    peer = SymbolicRegressor(symbols, optimizer_iterations=5, generations=generations, random_state=seed)
    return peer.fit(np.asfortranarray(x), y).predict


def gplearn(x, y, generations, seed):
    from gplearn.functions import make_function
    from gplearn.genetic import SymbolicRegressor

    bounded = make_function(function=lambda value: exp(np.minimum(value, 50)), name="exp", arity=1, wrap=False)
    functions = ("add", "sub", "mul", "div", "sqrt", "log", "sin", "cos", bounded)
    return SymbolicRegressor(generations=generations, function_set=functions, random_state=seed).fit(x, y).predict


def time_to_target(search, law, seed):
    """The seconds of the last run, and whether it got there."""
    x = np.random.default_rng(seed).uniform(1, 5, (2 * ROWS, 5))
    y = law(*x.T[:4])
    for generations in 2 ** np.arange(10):
        seconds, predict = timed(search, x[:ROWS], y[:ROWS], int(generations), seed, clock=time.process_time)
        if is_reached := r_squared(y[ROWS:], predict(np.asfortranarray(x[ROWS:]))) >= TARGET:
            break
        if seconds > MOST_SECONDS / 2:
            break
    return seconds, is_reached


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for peer in (each for each in (operon, gplearn) if each.__name__ in (sys.argv[1:] or [each.__name__])):
        ratios, seeds = [], range(SEEDS if peer is operon else 1)
        for search in (ours, peer):
            search(np.random.default_rng(0).uniform(size=(50, 5)), np.arange(50.0), 1, 0)
        for name, law in LAWS.items():
            runs = np.array([[time_to_target(search, law, seed) for search in (ours, peer)] for seed in seeds])
            (own, other), reached = np.median(runs[..., 0], axis=0), runs[..., 1].sum(axis=0)
            ratios.append(other / own)
            print(f"{name:17} ours {own:6.3f} s ({reached[0]:.0f}), peer {other:6.3f} s ({reached[1]:.0f})", flush=True)
        print(f"{peer.__name__}: {exp(np.mean(log(ratios))):.1f}× by geometric mean; (n) of {len(seeds)} got there")
