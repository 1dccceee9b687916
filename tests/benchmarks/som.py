"""Times the Kohonen map and its drawing: python tests/benchmarks/som.py [PYTHON_WITH_ORANGE]

Our fit starts from a Table and includes encoding, the PCA start and both errors after every epoch. The peers start from
a ready array. Each runs in a process of its own, by turns, and is timed from inside.
"""

import importlib.util
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from timing import timed

import workbench as wb
from workbench.models.encoding import Encoding
from workbench.models.neural.som.grid import Grid
from workbench.models.neural.som.matching import match
from workbench.models.neural.som.training import Kohonen, Schedule, pca_start
from workbench.ui.interpreter import tune_interpreter
from workbench.ui.neural.som.view import TABS
from workbench.ui.window import Window

ROWS, COLUMNS, SIDE, EPOCHS, ROUNDS = 100_000, 20, 20, 10, 3
# About where the peers' own neighbourhoods end.
FINAL_RADIUS = 0.35
PEER = """
import json, time, numpy as np
{setup}
x = np.load({path!r})
start = time.perf_counter()
{fit}
print(json.dumps([time.perf_counter() - start, {weights}.reshape(-1, x.shape[1]).tolist()]))
"""
PEERS = {
    "Orange": {
        "setup": "from Orange.projection.som import SOM",
        "fit": f"som = SOM({SIDE}, {SIDE}, hexagonal=True, random_seed=0); som.fit(x, {EPOCHS})",
        "weights": "som.weights",
    },
    "MiniSom": {
        "setup": "from minisom import MiniSom",
        "fit": f"som = MiniSom({SIDE}, {SIDE}, x.shape[1], topology='hexagonal', random_seed=0); "
        f"som.pca_weights_init(x); som.train(x, {EPOCHS}, use_epochs=True)",
        "weights": "som.get_weights()",
    },
}


def blobs(rows, columns):
    """Eight overlapping groups, with each column from 0 to 1 as Orange expects."""
    random = np.random.default_rng(0)
    kinds = random.integers(8, size=rows)
    points = random.normal(0, 2, (8, columns))[kinds] + random.normal(size=(rows, columns))
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    return points, wb.Table({f"x{at}": column for at, column in enumerate(points.T)} | {"kind": kinds})


def fit(table):
    points = np.ascontiguousarray(Encoding.fit(table, table.names[:-1], scale=False).encode(table))
    grid = Grid(SIDE, SIDE)
    run = Kohonen(points, grid, pca_start(points, grid), Schedule(EPOCHS, SIDE / 3, FINAL_RADIUS))
    return run.advance(run.start()).errors[-1]


def topographic_error(found):
    """Peers differ in which rows or columns of hexagons are offset, so each gets the reading that suits it best."""
    cells = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
    readings = (reading.ravel() for each in (cells, cells[::-1]) for reading in (each, each.T))
    return min(1 - Grid(SIDE, SIDE).touch(at[found.winners], at[found.runners_up]).mean() for at in readings)


def time_training(pythons):
    points, table = blobs(ROWS, COLUMNS)
    settings = {"width": SIDE, "height": SIDE, "epochs": EPOCHS, "final_radius": FINAL_RADIUS, "scale": False}
    _epochs, error, topographic = fit(table)
    ours, whole, theirs, errors = [], [], {name: [] for name in pythons}, {}
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := str(Path(folder) / "points.npy"), points)
        for round in range(ROUNDS):
            ours += [timed(lambda: fit(table))[0] for _repeat in range(3)]
            whole.append(timed(lambda: wb.som(table, label="kind", **settings))[0])
            # MiniSom takes too long to repeat.
            for name in (name for name in pythons if name == "Orange" or round == 0):
                script = PEER.format(path=path, **PEERS[name])
                seconds, weights = json.loads(subprocess.check_output([pythons[name], "-c", script]))
                found = match(points, np.array(weights))
                theirs[name].append(seconds)
                errors[name] = found.distances.mean(), topographic_error(found)
    print(f"Our fit: {min(ours):.3f} s, quantization error {error:.4f}, topographic error {topographic:.3f}.")
    print(f"The whole method, with segments, profiles and charts: {min(whole):.3f} s.\n")
    print("| peer | its fit (s) | speed-up | our quantization error ÷ its | its topographic error |")
    print("|---|---|---|---|---|")
    for name, times in theirs.items():
        quality = f"{error / errors[name][0]:.3f} | {errors[name][1]:.3f}"
        print(f"| {name} | {min(times):.2f} | {min(times) / min(ours):.0f}× | {quality} |")


def summarised(seconds):
    return f"{1000 * statistics.median(seconds):.1f} ({1000 * max(seconds):.0f})"


def time_frames():
    """A step is all that the window's thread does with a new frame, painting included. Each is a median (and worst)."""
    app = QApplication()
    tune_interpreter(app)
    project = wb.Document()
    data = project.add("Rows", blobs(20_000, 8)[1])
    project.show(project.analyse("som", data.id, label="kind", width=40, height=40, start="random").id)
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Path(folder))
        window.show()
        QTest.qWait(500)
        window.session.replace(project)
        while QTest.qWait(100) or window.session.background.activities:
            pass
        (view,) = (pane.view for pane in window.workspace.panes.values())
        frames = {step: view.player.timeline.frame(step) for step in range(view.player.timeline.last_step)}

        def show(step):
            view.player.step, view.player.frame = step, frames[step]
            view.player.moved.emit()
            app.processEvents()

        print("\n| 40 × 40 hexagons | the map alone (ms) | a step with the profiles | with the net | with the errors |")
        print("|---|---|---|---|---|")
        for at, (title, _help) in enumerate(TABS.values()):
            view.tabs.setCurrentIndex(at)
            times = [[timed(view.canvas.repaint)[0] for _step in frames]]
            for side in range(view.side.tabs.count()):
                view.side.tabs.setCurrentIndex(side)
                times.append([timed(lambda s=step: show(s))[0] for step in frames])
            print(f"| {title} |", " | ".join(map(summarised, times)), "|")
        window.session.replace(None)
        window.close()


if __name__ == "__main__":
    pythons = {"Orange": sys.argv[1]} if sys.argv[1:] else {}
    time_training(pythons | ({"MiniSom": sys.executable} if importlib.util.find_spec("minisom") else {}))
    time_frames()
