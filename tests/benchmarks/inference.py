"""Times `infer` against pyAgrum, and prints Markdown tables.

    python tests/benchmarks/inference.py FOLDER [NETWORK ...]

FOLDER holds the networks of the bnlearn repository as NETWORK.bif.gz.
"""

import argparse
import gzip
import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyagrum
from msgspec.structs import replace
from tabulate import tabulate
from timing import seconds

from workbench.core.identity import new_id
from workbench.formats.networks.reading import read_network
from workbench.models.bayes.beliefs import posteriors, tree_of
from workbench.models.bayes.infer import infer
from workbench.models.bayes.network import Network

NETWORKS = ("alarm", "hepar2", "win95pts", "andes", "pathfinder", "pigs")
ENGINES = {"shafer-shenoy": pyagrum.ShaferShenoyInference, "lazy": pyagrum.LazyPropagation}
# Each side takes a turn of several changes, of which the first only warms the processor's caches.
CHANGES_IN_A_TURN = 5

Findings = dict[str, str]


def possible_states(network: Network, findings: Findings, node: int) -> list[str]:
    start = tree_of(network).starts[node]
    probabilities = posteriors(network, findings).probabilities[start:]
    return [state for state, share in zip(network.nodes[node].states, probabilities, strict=False) if share > 0]


def alternatives(network: Network, count: int, random: np.random.Generator) -> tuple[Findings, Findings]:
    """Two possible sets of `count` findings, which differ in the last."""
    findings: Findings = {}
    for node in random.permutation(len(network.nodes)):
        states, name = random.permutation(possible_states(network, findings, node)).tolist(), network.names[node]
        if len(findings) < count - 1:
            findings[name] = states[0]
        elif len(states) > 1:
            return findings | {name: states[0]}, findings | {name: states[1]}
    raise ValueError("no finding can be changed")


def our_answer(network: Network, findings: Findings) -> np.ndarray:
    return infer(network, evidence=findings).tables["posteriors"]["probability"].values


def peer_answer(engine: pyagrum.LazyPropagation, nodes: range, findings: Findings) -> list[pyagrum.Tensor]:
    """Only the last finding is entered again, so that the engine can reuse what it has."""
    engine.chgEvidence(*next(reversed(findings.items())))
    engine.makeInference()
    return [engine.posterior(node) for node in nodes]


def change_times(path: Path, count: int, engines: list[type], rounds: int) -> Iterator[list[float]]:
    """For each of several sets of findings, the time of a change for us, then for each engine."""
    network, peer, random = read_network(path), pyagrum.loadBN(str(path)), np.random.default_rng(count)
    for _round in range(rounds):
        pair = alternatives(network, count, random)
        sides = [partial(our_answer, network)]
        for kind in engines:
            engine = kind(peer)
            engine.setEvidence(pair[0])
            sides.append(partial(peer_answer, engine, range(peer.size())))
            theirs = np.concatenate([tensor.toarray() for tensor in sides[-1](pair[1])])
            np.testing.assert_allclose(sides[0](pair[1]), theirs, atol=1e-5)
        yield [min(seconds(partial(side, pair[turn % 2])) for turn in range(CHANGES_IN_A_TURN)) for side in sides]


def first_answer_times(path: Path, engines: list[type], rounds: int) -> Iterator[list[float]]:
    def ours() -> None:
        # A new note gives a new fingerprint, so that no tree is found in the cache. It costs a second validation.
        our_answer(replace(read_network(path), notes=(new_id(),)), {})

    def theirs(kind: type) -> None:
        peer = pyagrum.loadBN(str(path))
        engine = kind(peer)
        engine.makeInference()
        for node in range(peer.size()):
            engine.posterior(node)

    for _round in range(rounds):
        yield [seconds(ours), *(seconds(partial(theirs, kind)) for kind in engines)]


def print_table(title: str, times: dict[str, Iterator[list[float]]]) -> None:
    rows = []
    for name, rounds in times.items():
        ours, *theirs = np.median(list(rounds), axis=0) * 1000
        rows.append([name, ours, min(theirs), min(theirs) / ours])
    rows.append(["geometric mean", None, None, statistics.geometric_mean(row[-1] for row in rows)])
    headers = ["network", "ours, ms", "pyAgrum, ms", "ratio"]
    print(f"\n### {title}\n\n" + tabulate(rows, headers, "github", floatfmt=("", ".3f", ".3f", ".1f")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("networks", nargs="*", default=NETWORKS)
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--findings", nargs="+", type=int, default=[1, 3, 10])
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    engines = [ENGINES[name] for name in options.engines]
    with tempfile.TemporaryDirectory() as scratch:
        paths = {name: Path(scratch, f"{name}.bif") for name in options.networks}
        for name, path in paths.items():
            path.write_bytes(gzip.decompress((options.folder / f"{name}.bif.gz").read_bytes()))
        for count in options.findings:
            times = {name: change_times(path, count, engines, options.rounds) for name, path in paths.items()}
            print_table(f"Change one finding of {count}, and read all posteriors", times)
        times = {name: first_answer_times(path, engines, options.rounds) for name, path in paths.items()}
        print_table("Open a BIF file, and read all posteriors", times)


if __name__ == "__main__":
    main()
