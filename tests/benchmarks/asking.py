"""Times the questions to a network that pyAgrum can answer too, and prints Markdown tables.

    python tests/benchmarks/asking.py FOLDER [NETWORK ...]

FOLDER holds the networks of the bnlearn repository as NETWORK.bif.gz. Each question is put with three findings.
The most probable explanation has no peer: pyAgrum 3.3.1 stops with "Empty tensor" on each of the six networks.
"""

import argparse
import gzip
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyagrum
from inference import NETWORKS, Findings, alternatives, print_table
from timing import best_times

import workbench as wb


class Question:
    """One network with findings. The target is its busiest unobserved node, and two more are drawn at random."""

    def __init__(self, path: Path, seed: int) -> None:
        random = np.random.default_rng(seed)
        self.network, self.peer = wb.read_network(path), pyagrum.loadBN(str(path))
        self.findings: Findings = alternatives(self.network, 3, random)[0]
        self.unknown = [name for name in self.network.names if name not in self.findings]
        self.target = max(self.unknown, key=lambda name: len(self.peer.children(name)) + len(self.peer.parents(name)))
        self.unknown.remove(self.target)
        self.nodes = [self.target, *random.choice(self.unknown, 2, replace=False).tolist()]

    def engine(self) -> pyagrum.LazyPropagation:
        engine = pyagrum.LazyPropagation(self.peer)
        engine.setEvidence(self.findings)
        return engine

    def joint(self) -> tuple[Callable[[], object], Callable[[], object]]:
        def theirs() -> np.ndarray:
            engine = self.engine()
            engine.addJointTarget(set(self.nodes))
            return engine.jointPosterior(set(self.nodes)).reorganize(self.nodes[::-1]).toarray().ravel()

        ours = partial(wb.joint, self.network, nodes=self.nodes, evidence=self.findings)
        return lambda: ours().table["probability"].values, theirs

    def next_finding(self) -> tuple[Callable[[], object], Callable[[], object]]:
        """pyAgrum is driven by the same method: one inference for each state of the target."""

        def theirs() -> float:
            engine = self.engine()
            chances, given = engine.posterior(self.target).toarray(), []
            engine.addEvidence(self.target, int(chances.argmax()))
            for state in np.flatnonzero(chances).tolist():
                engine.chgEvidence(self.target, state)
                given.append([engine.posterior(name).toarray() for name in self.unknown])
            weights = chances[chances > 0]
            return max(
                entropy(weights @ rows) - weights @ entropy(rows) for rows in map(np.array, zip(*given, strict=True))
            )

        ours = partial(wb.next_finding, self.network, target=self.target, evidence=self.findings)
        return lambda: ours().table["information"].values[0], theirs


def entropy(chances: np.ndarray) -> np.ndarray:
    return -(chances * np.log2(np.where(chances > 0, chances, 1))).sum(axis=-1)


def compared(questions: list[Question], name: str) -> Iterator[list[float]]:
    for question in questions:
        ours, theirs = getattr(question, name)()
        np.testing.assert_allclose(ours(), theirs(), rtol=1e-4, atol=1e-5)
        yield best_times(ours, theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("networks", nargs="*", default=NETWORKS)
    parser.add_argument("--rounds", type=int, default=5)
    options, questions = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.networks:
            path = Path(scratch, f"{name}.bif")
            path.write_bytes(gzip.decompress((options.folder / f"{name}.bif.gz").read_bytes()))
            questions[name] = [Question(path, seed) for seed in range(options.rounds)]
    titles = {"joint": "Joint of three nodes", "next_finding": "Next finding"}
    for id, title in titles.items():
        print_table(title, {name: compared(own, id) for name, own in questions.items()})


if __name__ == "__main__":
    main()
