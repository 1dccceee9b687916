"""Times scoring and learning against pyAgrum, on simulated cases, and prints Markdown tables.

    python tests/benchmarks/bayes_learning.py FOLDER [NETWORK ...]

FOLDER holds the networks of the bnlearn repository as NETWORK.bif.gz. Both sides start with the cases in memory:
pyAgrum's reading of them is not timed, and our matching of labels to states is. "Whole" is our method with its
tests on held-back rows, comparisons and charts, which pyAgrum has no counterpart for.
"""

import argparse
import gzip
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pyagrum
from tabulate import tabulate
from timing import timed

import workbench as wb
from workbench.models.bayes.learning.fitting import TableLearner
from workbench.models.bayes.learning.matching import match_columns, read_cases
from workbench.models.bayes.learning.scoring import usual_target
from workbench.models.bayes.learning.structure import Recipe, find_structure

# Nearly no prior on either side, so that both seek the same tables.
WORTH = 1e-4
# pyAgrum scores a row at a time, so its time for this many is scaled up.
MOST_SCORED = 2000


class Contest:
    """Each piece of work gives our time, the peer's, that of our whole method, and a measure of quality."""

    def __init__(self, path: Path, rows: int, missing: float) -> None:
        self.network, self.peer = wb.read_network(path), pyagrum.loadBN(str(path))
        self.table = wb.Table(wb.simulate(self.network, count=rows, missing=missing).table.columns[1:])
        self.csv = path.with_suffix(".csv")
        self.table.to_pandas().to_csv(self.csv, index=False, na_rep="?")
        even = [node.changed(table=np.full_like(node.table, 1 / len(node.states))) for node in self.network.nodes]
        self.blank, self.has_gaps = wb.Network(even), missing > 0

    def peer_learner(self) -> pyagrum.BNLearner:
        """A new one each time, since it keeps its counts."""
        learner = pyagrum.BNLearner(str(self.csv), self.peer, ["?"])
        learner.setNumberOfThreads(pyagrum.getNumberOfThreads())
        return learner

    def scoring(self) -> tuple[float, float, float, str]:
        target, part = usual_target(self.network).name, self.table.take(slice(MOST_SCORED))
        ours, result = timed(lambda: wb.score_cases(self.network, cases=self.table, target=target))
        names = [name for name in part.names if name != target]
        ids, lines = [self.peer.idFromName(name) for name in names], np.array([part[n].values for n in names]).T
        rows = [{id: state for id, state in zip(ids, line, strict=True) if state >= 0} for line in lines.tolist()]
        engine = pyagrum.LazyPropagation(self.peer)
        engine.addTarget(target)

        def answer(findings: dict[int, int]) -> list[float]:
            engine.updateEvidence(findings) if not self.has_gaps else engine.setEvidence(findings)
            return engine.posterior(target).tolist()

        theirs, answers = timed(lambda: [answer(findings) for findings in rows])
        found = np.array([column.values[: len(rows)] for column in result.table.columns[-len(answers[0]) :]]).T
        return ours, theirs * len(self.table) / len(rows), ours, f"differ by {np.abs(found - answers).max():.0e}"

    def tables(self) -> tuple[float, float, float, str]:
        def fit() -> tuple[TableLearner, Any, np.ndarray]:
            learner = TableLearner(self.blank, WORTH)
            cases = read_cases(learner.nodes, match_columns(learner.nodes, self.table)[0], len(self.table))[0]
            learner.ex_post(fitted := learner.fit(cases))
            return learner, cases, fitted.tables

        peer = self.peer_learner()
        peer.useSmoothingPrior(WORTH / 2)
        if self.has_gaps:
            peer.useEM(1e-4)
        (ours, (learner, cases, tables)), (theirs, learned) = timed(fit), timed(peer.learnParameters, self.peer.dag())
        cells = [
            learned.cpt(node.name).reorganize([node.name, *node.parents[::-1]]).toarray().ravel()
            for node in self.network.nodes
        ]
        losses = [-logs.mean() for logs in learner.log_probabilities(cases, tables, np.concatenate(cells))]
        whole = timed(lambda: wb.learn_tables(self.blank, data=self.table, worth=WORTH))[0]
        return ours, theirs, whole, "log loss {:.4f} against {:.4f}".format(*losses)

    def file(self) -> tuple[float, float, float, str]:
        """The same from a CSV file, so that both sides have to match labels to states."""
        ours, theirs, whole, quality = self.tables()
        reading = timed(wb.read_table, self.csv)[0]
        return ours + reading, theirs + timed(self.peer_learner)[0], whole + reading, quality

    def structure(self) -> tuple[float, float, float, str]:
        peer = self.peer_learner()
        peer.useScoreBIC()
        peer.useNoPrior()
        peer.useGreedyHillClimbing()
        peer.setMaxIndegree(3)
        ours, found = timed(find_structure, self.table.columns, np.arange(len(self.table)), Recipe())
        theirs, dag = timed(peer.learnDAG)
        arrows = np.zeros_like(found.arrows)
        for ends in dag.arcs():
            parent, child = (self.table.names.index(peer.nameFromId(id)) for id in ends)
            arrows[child, parent] = True

        def gain(graph: np.ndarray) -> float:
            families = [(child, np.flatnonzero(marks).tolist()) for child, marks in enumerate(graph)]
            return sum(found.scorer.additions(c, own[:at])[p] for c, own in families for at, p in enumerate(own))

        whole = timed(wb.learn_structure, self.table)[0]
        return ours, theirs, whole, f"BIC gain {gain(found.arrows):.0f} against {gain(arrows):.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("networks", nargs="*", default=("alarm", "hepar2"))
    parser.add_argument("--work", nargs="+", default=["scoring", "tables", "file", "structure"])
    parser.add_argument("--rows", nargs="+", type=int, default=[1000, 200_000])
    parser.add_argument("--missing", type=float, default=0.0, help="pyAgrum learns no structure from cases with gaps")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1, help="for pyAgrum")
    options, lines = parser.parse_args(), []
    pyagrum.setNumberOfThreads(options.threads)
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.networks:
            path = Path(scratch, f"{name}.bif")
            path.write_bytes(gzip.decompress((options.folder / f"{name}.bif.gz").read_bytes()))
            wb.learn_structure(warming := Contest(path, 100, 0).table)
            wb.learn_tables(wb.read_network(path), data=warming)
            for rows in options.rows:
                contest = Contest(path, rows, options.missing)
                for work in (work for work in options.work if work != "structure" or not options.missing):
                    runs = [getattr(contest, work)() for _round in range(options.rounds)]
                    ours, theirs, whole = 1000 * np.min([run[:3] for run in runs], axis=0)
                    lines.append([work, name, rows, ours, theirs, theirs / ours, whole, runs[0][3]])
    headers = ["work", "network", "rows", "ours, ms", "pyAgrum, ms", "ratio", "whole, ms", "quality"]
    print(tabulate(sorted(lines), headers, "github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
