"""Times the multilayer perceptron against scikit-learn, and its view's frames. Prints Markdown tables.

Our fit starts from a Table and includes scaling; scikit-learn starts from a ready array. Both run the same epochs of
Adam with no early stopping, and are scored on rows that neither saw.
"""

import os
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from event_loop import settle
from learning import table_of
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from sklearn.datasets import make_classification, make_moons
from sklearn.neural_network import MLPClassifier
from timing import race, seconds

import workbench as wb
from workbench.models.neural.mlp.recipe import Recipe
from workbench.ui.window import Window


def labelled(points: np.ndarray, classes: np.ndarray) -> wb.Table:
    return wb.Table([*table_of(points).columns, wb.Column("y", "category", classes.astype(np.int32), ("0", "1"))])


def time_fit(rows: int, hidden: tuple[int, ...], activation: str, batch: int, epochs: int) -> str:
    if hidden == (8, 8):
        points, classes = make_moons(2 * rows, noise=0.2, random_state=0)
    else:
        points, classes = make_classification(2 * rows, 30, n_informative=15, random_state=0)
    points = ((points - points.mean(axis=0)) / points.std(axis=0)).astype(np.float32 if rows > 1000 else np.float64)
    table = labelled(points[:rows], classes[:rows])
    recipe = Recipe(hidden, activation, rate=0.003, batch=batch, epochs=epochs, validation=0, decay=1e-4 / batch)
    peer = MLPClassifier(
        hidden, activation, batch_size=batch, learning_rate_init=0.003, max_iter=epochs, n_iter_no_change=epochs
    ).set_params(random_state=0)
    (ours, theirs), (model, _peer) = race(lambda: recipe.fit(table), lambda: peer.fit(points[:rows], classes[:rows]))
    right = np.mean(model.predict(table_of(points[rows:])).columns[0].values == classes[rows:])
    whole = seconds(
        wb.mlp, table, target="y", hidden=hidden, activation=activation, batch=batch, epochs=epochs, validation=0
    )
    shape = "-".join(map(str, model.layers.sizes))
    work = f"{shape} {activation}, {rows:,} rows, batch {batch}, {epochs} epochs"
    times = f"{ours * 1000:.1f} | {theirs * 1000:.0f} | {theirs / ours:.1f}×"
    return f"| {work} | {times} | {right:.3f}, {peer.score(points[rows:], classes[rows:]):.3f} | {whole * 1000:.0f} |"


def time_frames(window: Window, title: str, project: wb.Document, surface: bool = False) -> str:
    window.session.replace(project)
    settle(window)
    (view,) = (pane.view for pane in window.workspace.panes.values())
    view.side.tabs.setCurrentIndex(surface)
    settle(window)
    scenes, painting = [], []
    for step in range(min(view.player.timeline.last_step, 60)):
        start = time.perf_counter()
        view.player.frame = view.player.timeline.frame(step)
        scenes.append((made := time.perf_counter()) - start)
        view.player.moved.emit()
        view.stage.repaint()
        painting.append(time.perf_counter() - made)
    ticks, clock = [], QTimer(interval=1)
    clock.timeout.connect(lambda: ticks.append(time.perf_counter()))
    view.player.buttons["play"].click()
    clock.start()
    QTimer.singleShot(2000, lambda: QApplication.exit(0))
    QApplication.exec()
    view.player.pause()
    settle(window)
    figures = np.median(painting), max(painting), np.median(scenes), np.diff(ticks).max()
    return f"| {title} | " + " | ".join(f"{figure * 1000:.1f}" for figure in figures) + " |"


def wide_network() -> wb.Document:
    project = wb.Document()
    project.add("Rows", labelled(*make_classification(5000, 30, n_informative=15, random_state=0)))
    project.show(project.analyse("mlp", "Rows", target="y", hidden=[64, 32], epochs=60, validation=0).id)
    return project


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("| Fit | ms | scikit-learn, ms | Ratio | Accuracy: ours, theirs | With evaluation, ms |\n" + "|---" * 6 + "|")
    for activation in ("relu", "tanh"):
        print(time_fit(1000, (8, 8), activation, 32, 100))
        print(time_fit(1000, (8, 8), activation, 1, 4))
        print(time_fit(50_000, (64, 32), activation, 200, 5))
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication()
    print("\n| View | Frame, ms | Slowest | Scene, behind the window | Longest gap in play |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Path(folder))
        window.resize(1280, 720)
        window.show()
        settle(window)
        print(time_frames(window, "2-8-8-1 on spirals", wb.open_example("spirals")))
        print(time_frames(window, "The same, with the error surface", wb.open_example("spirals"), True))
        print(time_frames(window, "30-64-32-1 on 5,000 rows", wide_network()))
        window.session.replace(None)
        window.close()
