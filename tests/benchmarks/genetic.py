"""The genetic algorithm's reliability, and its speed beside DEAP: python tests/benchmarks/genetic.py [SEEDS]"""

import math
import random
import sys
import time

import numpy as np
from timing import timed

import workbench as wb

SIZE = 200


def calculation(count: int, low: float, high: float, formula: str, **more: object) -> wb.Calculation:
    start = {"value": high, "low": low, "high": high, "role": "choice", **more}
    return wb.calculation_of([*({"name": f"x{at}", **start} for at in range(count)), {"name": "f", "value": formula}])


def total(term: str, count: int, sign: str = "+") -> str:
    return sign.join(term.format(x=f"x{at}", next=f"x{at + 1}", n=at + 1) for at in range(count))


RASTRIGIN = calculation(10, -5.12, 4.3, "=100+" + total("{x}^2-10*cos(6.283185307179586*{x})", 10))
ACKLEY = f"=20+exp(1)-20*exp(-0.2*sqrt(({total('{x}^2', 10)})/10))-exp(({total('cos(6.283185307*{x})', 10)})/10)"
GRIEWANK = f"=1+({total('{x}^2', 5)})/4000-{total('cos({x}/sqrt({n}))', 5, '*')}"
EGGHOLDER = "=-(x1+47)*sin(sqrt(abs(x0/2+x1+47)))-x0*sin(sqrt(abs(x0-x1-47)))"
# Each has its constraints and its known least value.
FUNCTIONS = {
    "Rastrigin, 10": (RASTRIGIN, "", 0),
    "Ackley, 10": (calculation(10, -32, 27, ACKLEY), "", 0),
    "Schwefel, 10": (calculation(10, -500, 500, "=" + total("-{x}*sin(sqrt(abs({x})))", 10)), "", -4189.828873),
    "Rosenbrock, 10": (calculation(10, -5, 10, "=" + total("100*({next}-{x}^2)^2+(1-{x})^2", 9)), "", 0),
    "Griewank, 5": (calculation(5, -600, 500, GRIEWANK), "", 0),
    "Eggholder, 2": (calculation(2, -512, 512, EGGHOLDER), "", -959.640663),
    "A thin crescent (g06)": (
        calculation(2, 0, 100, "=(x0-10)^3+(x1-20)^3"),
        "x0 >= 13; (x0-5)^2+(x1-5)^2 >= 100; (x0-6)^2+(x1-5)^2 <= 82.81",
        -6961.813876,
    ),
    "On a sphere (g03)": (calculation(5, 0, 1, "=-sqrt(5)^5*" + total("{x}", 5, "*")), total("{x}^2", 5) + "=1", -1),
}


def knapsack(count: int, seed: int) -> tuple[wb.Calculation, str, float]:
    """Worth follows weight, which makes it hard. The best is exact: every reachable weight is tabulated."""
    draw = np.random.default_rng(seed)
    weights = draw.integers(10, 100, count)
    worths, room = weights + draw.integers(-9, 30, count), int(weights.sum() * 0.4)
    best = np.zeros(room + 1)
    for weight, worth in zip(weights, worths, strict=True):
        best[weight:] = np.maximum(best[weight:], best[:-weight] + worth)
    worth_sum, weight_sum = ("+".join(f"{n}*x{at}" for at, n in enumerate(own)) for own in (worths, weights))
    return calculation(count, 0, 1, f"=-({worth_sum})", whole=True), f"{weight_sum} <= {room}", -best[-1]


def reliability(seeds: int, polish: bool) -> None:
    problems = {name: [problem] * seeds for name, problem in FUNCTIONS.items()}
    problems |= {f"Knapsack, {count}": [knapsack(count, seed) for seed in range(seeds)] for count in (20, 50, 100)}
    for name, own in problems.items():
        start, gaps = time.perf_counter(), []
        for seed, (model, constraints, least) in enumerate(own):
            best = wb.genetic(model, minimize=True, constraints=constraints, polish=polish, seed=seed).values["best"]
            gaps.append(math.inf if best is None else (best - least) / max(1, abs(least)))
        found, each = sum(gap < 1e-5 for gap in gaps), (time.perf_counter() - start) / seeds
        print(f"{name}: the optimum in {found} of {seeds}, worst gap {max(gaps):.2g}, {each:.2f} s each", flush=True)


def with_deap(seed: int) -> float:
    from deap import algorithms, base, benchmarks, creator, tools

    if not hasattr(creator, "Member"):
        creator.create("Cost", base.Fitness, weights=(-1.0,))
        creator.create("Member", list, fitness=creator.Cost)
    random.seed(seed)
    box, fame = base.Toolbox(), tools.HallOfFame(1)
    box.register("evaluate", benchmarks.rastrigin)
    box.register("mate", tools.cxUniform, indpb=0.5)
    box.register("mutate", tools.mutGaussian, mu=0, sigma=0.5, indpb=0.1)
    box.register("select", tools.selTournament, tournsize=3)
    members = [creator.Member(random.uniform(-5.12, 4.3) for _gene in range(10)) for _member in range(SIZE)]
    algorithms.eaSimple(members, box, 0.9, 0.3, SIZE, halloffame=fame, verbose=False)
    return float(fame[0].fitness.values[0])


def speed() -> None:
    # DEAP judges 186 new members in an average generation, and so does this.
    same = {"minimize": True, "population": SIZE, "generations": SIZE, "stagnation": SIZE, "rivals": 3, "elite": 14}
    runs = {
        "DEAP": with_deap,
        "genetic": lambda seed: wb.genetic(RASTRIGIN, **same, polish=False, seed=seed).values["best"],
        "genetic, polished": lambda seed: wb.genetic(RASTRIGIN, **same, seed=seed).values["best"],
    }
    measured: dict[str, list[tuple[float, float]]] = {name: [] for name in runs}
    for seed in range(6):
        for name, run in runs.items():
            # Processor time, which other programs disturb least.
            measured[name].append(timed(run, seed, clock=time.thread_time))
    for name, own in measured.items():
        seconds, best = np.median(own[1:], axis=0)
        print(f"{name}: {seconds:.3f} s, least value {best:.2g}")


if __name__ == "__main__":
    speed()
    for polish in (True, False):
        print("Polished:" if polish else "Breeding alone:")
        reliability(int(sys.argv[1]) if sys.argv[1:] else 30, polish)
