"""Compares the sampler with exact inference, and prints a Markdown table.

    python tests/benchmarks/sampling.py FOLDER [NETWORK ...]

FOLDER holds the networks of the bnlearn repository as NETWORK.bif.gz. The findings are on childless nodes, up to 60 of
them, and each takes any of its possible states with equal chance, so that together they are very unlikely.
"""

import argparse
import math
from pathlib import Path

import numpy as np
from tabulate import tabulate
from timing import timed

import workbench as wb
from workbench.models.bayes.beliefs import tree_of
from workbench.models.bayes.infer import SAMPLES
from workbench.models.bayes.junction import JunctionTree
from workbench.models.bayes.sampling.importance import estimate

NETWORKS = ("alarm", "hepar2", "win95pts", "andes", "pathfinder", "pigs")
MOST_FINDINGS = 60


def unlikely_findings(tree: JunctionTree, random: np.random.Generator) -> dict[int, int]:
    leaves = sorted(set(range(len(tree.nodes))) - {parent for own in tree.parents for parent in own})
    seen: dict[int, int] = {}
    for node in random.permutation(leaves)[:MOST_FINDINGS].tolist():
        chances = tree.solve(seen, {}, [node])[0][tree.starts[node] : tree.starts[node + 1]]
        seen[node] = int(random.choice(np.flatnonzero(chances)))
    return seen


def compared(tree: JunctionTree, rounds: int) -> list[float]:
    runs = []
    for seed in range(rounds):
        seen = unlikely_findings(tree, np.random.default_rng(seed))
        exact, log_probability = tree.solve(seen, {})
        try:
            seconds, found = timed(estimate, tree, seen, {}, SAMPLES, seed)
        except wb.Refusal:
            continue
        misses, free = np.abs(found.probabilities - exact), found.errors > 0
        ratio = (misses[free] / found.errors[free]).max()
        runs.append([log_probability / math.log(10), found.effective, seconds, misses.max(), ratio])
    figures = np.array(runs or [[math.nan] * 5])
    return [rounds - len(runs), *np.median(figures[:, :3], axis=0), *figures[:, 3:].max(axis=0)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("networks", nargs="*", default=NETWORKS)
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()
    trees = {name: tree_of(wb.read_network(options.folder / f"{name}.bif.gz")) for name in options.networks}
    rows = [[name, *compared(tree, options.rounds)] for name, tree in trees.items()]
    headers = ["network", "refused", "log10 P(findings)", "effective", "seconds", "worst miss", "worst miss / error"]
    print(tabulate(rows, headers, "github", floatfmt=("", ".0f", ".0f", ".0f", ".2f", ".3f", ".1f")))


if __name__ == "__main__":
    main()
