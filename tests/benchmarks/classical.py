"""Times logistic regression, discriminant analysis and support vector machines against their peers.

A fit starts from a Table and includes encoding. The peers start from a ready array, and their machines get our cost.
"""

import numpy as np
import statsmodels.api as sm
from learning import line, table_of
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC
from timing import race

import workbench as wb
from workbench.models.prediction.margins.tuning import MOST_WITH_KERNEL, Recipe
from workbench.models.prediction.statistics.clouds import Clouds
from workbench.models.prediction.statistics.odds import fit_odds

ROWS, WIDTH = 200_000, 20
random = np.random.default_rng(0)
points = random.normal(size=(ROWS, WIDTH)) + random.normal(size=(ROWS, 1))
y = (points[:, 0] + points[:, 1] * points[:, 2] / 2 + random.logistic(size=ROWS) > 0).astype(int)
table, few = table_of(points, y=y.astype(str)), slice(MOST_WITH_KERNEL)
points /= points.std(axis=0)
RACES = {
    ("logistic", "statsmodels"): (
        lambda: fit_odds(table).model,
        lambda: sm.Logit(y, np.c_[points, np.ones(ROWS)]).fit(disp=False),
        lambda: wb.logistic(table, target="y"),
    ),
    ("logistic", "scikit-learn"): (
        lambda: fit_odds(table).model,
        lambda: LogisticRegression(C=np.inf).fit(points, y),
        lambda: wb.logistic(table, target="y"),
    ),
    ("discriminant", "scikit-learn"): (
        lambda: Clouds(table).linear_model(),
        lambda: LinearDiscriminantAnalysis(solver="lsqr").fit(points, y),
        lambda: wb.discriminant(table, target="y"),
    ),
    ("linear SVM", "scikit-learn"): (
        lambda: Recipe("linear", 1).fit(table),
        lambda: LinearSVC(dual=False).fit(points, y),
        lambda: wb.svm(table, target="y", kernel="linear"),
    ),
    (f"radial SVM, {MOST_WITH_KERNEL:,} rows", "scikit-learn"): (
        lambda: Recipe("radial", 1, 1).fit(table.take(few)),
        lambda: SVC().fit(points[few], y[few]),
        lambda: wb.svm(table, target="y"),
    ),
}

if __name__ == "__main__":
    print("| work | peer | our fit (ms) | peer's fit (ms) | speed-up | quality | whole method (ms) |")
    print("|---|---|---|---|---|---|---|")
    asked = slice(-2000, None)
    for (work, peer), runners in RACES.items():
        (ours, theirs, whole), (model, other, _result) = race(*runners)
        given = np.c_[points[asked], np.ones(2000)] if peer == "statsmodels" else points[asked]
        answers = np.array(model.predict(table.take(asked))["y"].cells(), int)
        same = np.mean(answers == other.predict(given).round())
        print(line(work, peer, ours, theirs, f"{same:.1%} same answers", whole), flush=True)
