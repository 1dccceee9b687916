"""For each case that has one, a few lines of another library that do the same work. `by_peer.Forms` feeds them.

They are not matched for quality. The scripts beside this folder do that, for the work that has a target.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from importlib import import_module
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
import pyagrum as gum
import statsmodels.api as sm
from nashpy import Game
from scipy import optimize, stats
from scipy.cluster.hierarchy import linkage
from sklearn import cluster, decomposition, discriminant_analysis, linear_model, neural_network, svm, tree
from sklearn.feature_selection import mutual_info_classif
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import train_test_split

from everything.simulated_models import FINDINGS
from everything.simulated_tables import NUMBERS

EVALUATES, DRAWS = "Ours also evaluates and draws.", "Ours also describes and draws."
TYPES = "Ours also works out the kinds and spellings."


class Peer(NamedTuple):
    """`more` is what our whole method does besides, and `unlike` is how the work itself differs."""

    name: str
    work: Callable
    more: str = ""
    unlike: str = ""

    def difference(self, is_bare):
        return self.unlike if is_bare else f"{self.more} {self.unlike}".strip()


def _each(name, more, works):
    return {id: Peer(name, work, more) for id, work in works.items()}


def _engine(net):
    engine = gum.LazyPropagation(net)
    engine.setEvidence(FINDINGS)
    return engine


def _posteriors(net):
    return list(map(_engine(net).posterior, net.nodes()))


def _joint(net):
    (engine := _engine(net)).addJointTarget(nodes := {"N20", "N22", "N30"})
    return engine.jointPosterior(nodes)


def _without_outliers(frame, numbers):
    low, high = numbers.quantile([0.25, 0.75]).to_numpy()
    return frame[~((numbers < low - 3 * (high - low)) | (numbers > high + 3 * (high - low))).any(axis=1)]


def _game(frame):
    pairs = np.array([[cell.split(";") for cell in row] for row in frame.to_numpy()[:, 1:]], float)
    return list(Game(pairs[..., 0], pairs[..., 1]).support_enumeration())


def _pagerank(frame):
    return nx.pagerank(nx.from_pandas_edgelist(frame, "from", "to", "weight", nx.MultiDiGraph))


def _smoothing(frame):
    for _shop, rows in frame.groupby("shop"):
        sm.tsa.ExponentialSmoothing(rows["sales"].to_numpy(), "add", seasonal="add", seasonal_periods=12).fit()


def _map(points):
    import_module("minisom").MiniSom(12, 12, points.shape[1], topology="hexagonal").train(points, len(points) // 4)


def _sqlite(path):
    with closing(sqlite3.connect(path)) as link:
        return pd.read_sql("SELECT * FROM sales", link, parse_dates=["joined"])


def _text(**told):
    return lambda path: pd.read_csv(path, engine="pyarrow", parse_dates=["joined"], **told)


_STEPS = {
    "add-column": lambda frame: frame.assign(made=frame.spend / frame.visits + 1),
    "append": lambda frame, other: pd.concat([frame, other]),
    "discretize": lambda numbers: [pd.qcut(cells, 4) for _name, cells in numbers.items()],
    "drop-missing": lambda frame: frame.dropna(),
    "encode": lambda frame: pd.get_dummies(frame, columns=["region", "shop"], dtype=float),
    "fill-missing": lambda frame: frame.fillna({"rating": frame.rating.median(), "region": frame.region.mode()[0]}),
    "group": lambda frame: frame.groupby("shop")[[*NUMBERS, "spend"]].sum(),
    "join": lambda frame, other: frame.merge(other, how="left"),
    "pivot": lambda frame: frame.pivot_table("spend", "shop", "region", "sum"),
    "remove-duplicates": lambda frame: frame.drop_duplicates(),
    "remove-outliers": _without_outliers,
    "sample": lambda frame: frame.sample(frac=0.1).sort_index(),
    "scale": lambda numbers: (numbers - numbers.mean()) / numbers.std(),
    "select-columns": lambda frame: frame[NUMBERS],
    "select-rows": lambda frame: frame[frame.age > 50],
    "sort-rows": lambda frame: frame.sort_values("spend", kind="stable"),
    "write-csv": lambda frame, target: frame.to_csv(target, index=False),
    "write-tsv": lambda frame, target: frame.to_csv(target, index=False, sep="\t"),
    "write-parquet": lambda frame, target: frame.to_parquet(target),
    "write-xlsx": lambda frame, target: frame.to_excel(target, index=False, engine="xlsxwriter"),
}
_LOOKS = {
    "bar": lambda frame: frame.groupby("region").spend.sum(),
    "box": lambda frame: frame.groupby("region").spend.quantile([0, 0.25, 0.5, 0.75, 1]),
    "correlation": lambda numbers: numbers.corr(),
    "histogram": lambda frame: (np.histogram(frame.spend, 40), frame.spend.describe()),
    "line": lambda frame: frame.groupby("joined").spend.mean(),
    "summary": lambda frame: frame.describe(include="all"),
}
_READERS = {
    "read-csv": _text(),
    "read-tsv": _text(sep="\t"),
    "read-txt": _text(sep=";", decimal=",", date_format="%d.%m.%Y"),
    "read-parquet": lambda path: pd.read_parquet(path),
    "read-json": lambda path: pd.read_json(path, convert_dates=["joined"]),
    "read-jsonl": lambda path: pd.read_json(path, lines=True, engine="pyarrow"),
    "read-sqlite": _sqlite,
    **dict.fromkeys(("read-xlsx", "read-xls", "read-ods"), lambda path: pd.read_excel(path, engine="calamine")),
}
_LEARNERS = {
    "delta-rule": lambda x, y: linear_model.SGDRegressor(penalty=None, max_iter=50).fit(x, y),
    "discriminant": lambda x, y: discriminant_analysis.LinearDiscriminantAnalysis("lsqr").fit(x, y),
    "logistic": lambda x, y: linear_model.LogisticRegression(C=np.inf).fit(x, y),
    "mlp": lambda x, y: neural_network.MLPClassifier((8, 8), "tanh", early_stopping=True, random_state=0).fit(x, y),
    "perceptron": lambda x, y: linear_model.Perceptron(max_iter=50).fit(x, y),
    "regression": lambda x, y: linear_model.LinearRegression().fit(x, y),
    "tree": lambda x, y: tree.DecisionTreeClassifier(criterion="entropy").fit(x, y),
}
_FINDERS = {
    "kmeans": lambda points: cluster.KMeans(4, n_init=10, random_state=0).fit(points),
    "pca": lambda points: decomposition.PCA().fit_transform(points),
    "similar-rows": lambda points: pairwise_distances(points[:1], points)[0].argpartition(10),
}
_NETWORK_FILES = {
    **dict.fromkeys(("read-bif", "read-xdsl", "read-net"), lambda path: gum.loadBN(str(path))),
    "read-xmlbif": lambda path: gum.BayesNet().loadBIFXML(str(path)),
    "write-bif": lambda net, target: net.saveBIF(str(target)),
    "write-xdsl": lambda net, target: net.saveXDSL(str(target)),
    "write-xmlbif": lambda net, target: net.saveBIFXML(str(target)),
}
PEERS = {
    **_each("pandas", "", _STEPS),
    **_each("pandas", DRAWS, _LOOKS),
    **_each("pandas", TYPES, _READERS),
    **_each("scikit-learn", EVALUATES, _LEARNERS),
    **_each("scikit-learn", DRAWS, _FINDERS),
    **_each("pyAgrum", "", _NETWORK_FILES),
    "associations": Peer(
        "pyfim",
        lambda baskets: import_module("fim").eclat(baskets, supp=0.5),
        "Ours also makes baskets, rules and charts.",
    ),
    "fit-distribution": Peer(
        "scipy",
        lambda frame: [own.fit(frame.income, floc=0) for own in (stats.lognorm, stats.gamma, stats.weibull_min)],
        DRAWS,
        "The peer fits three families.",
    ),
    **dict.fromkeys(
        ("forecast", "forecast/shops"), Peer("statsmodels", _smoothing, EVALUATES, "The peer fits one model once.")
    ),
    "game": Peer("nashpy", _game, DRAWS),
    "game/zero-sum": Peer("nashpy", lambda cells: Game(cells).linear_program(), DRAWS),
    "hierarchical": Peer("scipy", lambda points: linkage(points[:5000], "ward"), DRAWS, "Both merge a sample of rows."),
    "infer": Peer("pyAgrum", _posteriors, unlike="Ours keeps its junction tree between runs."),
    "joint": Peer("pyAgrum", _joint, DRAWS, "Ours keeps its junction tree between runs."),
    "pagerank": Peer("networkx", _pagerank, DRAWS),
    "plan": Peer("scipy", lambda cells: optimize.linprog(-cells[0, :-1], cells[1:, :-1], cells[1:, -1]), DRAWS),
    "rank-columns": Peer(
        "scikit-learn", lambda points, y: mutual_info_classif(points.round(), y, discrete_features=True)
    ),
    "simulate": Peer("pyAgrum", lambda net: gum.BNDatabaseGenerator(net).drawSamples(10_000), "Ours has findings."),
    "som": Peer("MiniSom", _map, DRAWS, "The peer trains for a quarter of an epoch, and ours for 30."),
    "split": Peer("scikit-learn", lambda frame: train_test_split(frame, test_size=0.3)),
    "svm": Peer(
        "scikit-learn", lambda x, y: svm.SVC().fit(x[:8000], y[:8000]), EVALUATES, "Both fit a sample. Ours tunes."
    ),
}
