"""Trees against their peers: python tests/benchmarks/trees.py [accuracy | speed]

Accuracy needs Debian's weka. Both programs learn from the same ten folds of its example files, with their defaults.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from learning import table_of
from sklearn.datasets import make_classification
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier
from timing import race

import workbench as wb
from workbench.models.prediction.trees.growing import Recipe
from workbench.models.prediction.trees.model import learn_tree

EXAMPLES, JAR = Path("/usr/share/doc/weka/examples"), "/usr/share/java/weka.jar"
SETS = "breast-cancer contact-lenses credit-g diabetes glass ionosphere iris labor segment-challenge soybean"
SETS += " unbalanced vote"


def j48_hits(header: list[str], lines: np.ndarray, learned: np.ndarray, tested: np.ndarray) -> int:
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in (("learned.arff", learned), ("tested.arff", tested)):
            Path(folder, name).write_text("\n".join([*header, *lines[rows]]))
        java = ["java", "-XX:TieredStopAtLevel=1", "-cp", JAR, "weka.classifiers.trees.J48"]
        command = [*java, "-t", "learned.arff", "-T", "tested.arff", "-o", "-v"]
        report = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return int(report.partition("Correctly Classified Instances")[2].split()[0])


def accuracies(path: Path) -> tuple[float, float]:
    text = [line for line in path.read_text().splitlines() if line.strip() and not line.startswith("%")]
    start = next(at for at, line in enumerate(text) if line.lower().startswith("@data")) + 1
    table, hits = wb.read_table(path), np.zeros(2)
    *names, target = table.names
    for learned, tested in StratifiedKFold(10, shuffle=True, random_state=0).split(text[start:], table[target].values):
        answers = learn_tree(table.take(learned), names, target, Recipe())[0].predict(table.take(tested))
        ours = np.count_nonzero(answers[target].values == table[target].values[tested])
        hits += ours, j48_hits(text[:start], np.array(text[start:]), learned, tested)
    return tuple(hits / len(table))


def compare_accuracy() -> None:
    print("| Data | Ours | J48 |\n|---|---|---|")
    found = []
    for name in SETS.split():
        found.append(accuracies(EXAMPLES / f"{name}.arff"))
        print("| {} | {:.1%} | {:.1%} |".format(name, *found[-1]), flush=True)
    print("| Mean | {:.1%} | {:.1%} |".format(*np.mean(found, axis=0)))


def compare_speed(count: int = 200_000) -> None:
    """Both grow an entropy tree until its leaves are pure. Ours starts from a Table."""
    points, classes = make_classification(count + 20_000, 20, n_informative=10, random_state=0)
    whole = table_of(points, y=np.array(["no", "yes"])[classes].tolist())
    table, unseen, names = whole.take(slice(count)), whole.take(slice(count, None)), whole.names[:-1]
    (ours, theirs, method), (model, peer, result) = race(
        lambda: learn_tree(table, names, "y", Recipe("gain", prune=False))[0],
        lambda: DecisionTreeClassifier(criterion="entropy").fit(points[:count], classes[:count]),
        lambda: wb.tree(table, target="y"),
    )
    right = [np.mean(each.predict(unseen)["y"].values == unseen["y"].values) for each in (model, result.model)]
    score = peer.score(points[count:], classes[count:])
    print(f"Ours: {ours:.2f} s, {len(model.nodes.leaves)} leaves, {right[0]:.2%} right")
    print(f"scikit-learn: {theirs:.2f} s, {peer.get_n_leaves()} leaves, {score:.2%} right; {theirs / ours:.1f}×")
    print(
        f"The whole method, pruned and tested: {method:.2f} s, {result.values['leaves']} leaves, {right[1]:.2%} right"
    )


if __name__ == "__main__":
    for part, compare in {"accuracy": compare_accuracy, "speed": compare_speed}.items():
        if part in sys.argv or len(sys.argv) == 1:
            compare()
