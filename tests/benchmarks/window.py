"""Times everyday actions in the real window: python tests/benchmarks/window.py NETWORK.bif...

For each it prints the time until the result is painted, and the longest gap in the event loop meanwhile.
"""

import itertools
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from event_loop import Watch, settle
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import workbench as wb
from workbench.ui.importing.preview import Preview
from workbench.ui.interpreter import tune_interpreter
from workbench.ui.window import Window


def measure(name, action, repeats=1):
    watches = [Watch(window, action) for _repeat in range(repeats)]
    report(name, watches)


def report(name, watches):
    times, gaps = [watch.seconds for watch in watches], [watch.gap_seconds for watch in watches]
    print(f"| {name} | {1000 * statistics.median(times):.0f} | {1000 * statistics.median(gaps):.0f} |", flush=True)
    settle(window)


def load():
    """The window starts this by itself, once it has painted."""
    watch = Watch(window, lambda: None, lambda: "workspace" not in vars(window))
    report("paint, and load the rest of the product", [watch])


def views():
    return [pane.view for pane in window.workspace.panes.values()]


def click_through(name):
    canvas = views()[0].canvas
    nodes = itertools.cycle(list(canvas.boxes)[:7])
    measure(f"{name}: click a state", lambda: canvas.picked.emit(next(nodes), 1, False), 7)


def draw_in(name):
    view, numbers = views()[0], itertools.count()
    canvas, (first, *_rest) = view.canvas, view.network.by_id
    viewport, left = canvas.viewport(), Qt.MouseButton.LeftButton
    for zoom, scale in (("all in view", canvas.zoom_level), ("close up", 1)):
        canvas.look_from(
            scale, canvas.boxes[first].pos() if scale == 1 else canvas.mapToScene(viewport.rect().center())
        )
        QTest.mousePress(viewport, left, pos=(start := canvas.point_of(first)))
        places = (start + QPoint(15 + step, 15) for step in range(15))
        measure(f"{name}: drag a node, {zoom}", lambda places=places: QTest.mouseMove(viewport, next(places)), 15)
        QTest.mouseRelease(viewport, left, pos=start)
    measure(f"{name}: add a node and an arrow", lambda: view.sketching.add_node(None, first), 5)
    sheet = view.inspector.table.sheet
    measure(f"{name}: type a probability", lambda: sheet.enter(0, sheet.heads, f"0.{next(numbers)}"), 7)


def examples():
    measure("open the robbery example", lambda: window.session.replace(wb.open_example("robbery")))
    click_through("robbery, with its decision")
    slider, places = views()[1].form.fields["optimism"].slider, itertools.count(1, 3)
    measure("robbery: move the optimism slider", lambda: slider.setValue(next(places)), 15)


def large_table(folder):
    random, rows = np.random.default_rng(0), 1_000_000
    frame = pd.DataFrame(random.normal(size=(rows, 17)).round(3)).add_prefix("c")
    frame["region"] = random.choice(["north", "south", "east", "west"], rows)
    frame["day"] = np.datetime64("2020-01-01") + random.integers(2000, size=rows)
    frame["customer"] = np.char.add("K", random.integers(200_000, size=rows).astype(str))
    frame.to_csv(folder / "large.csv", index=False)
    del frame

    def timed(name, action, repeats=1):
        measure(f"1M × 20: {name}", action, repeats)

    def filter_by(text):
        table.filter.setText(text)
        table.filter.returnPressed.emit()

    timed("open the CSV, to its preview", lambda: window.files.open([folder / "large.csv"]))
    timed("import it", window.findChild(Preview).accept)
    (table,), places = views(), itertools.count(1, 50_000)
    timed("scroll", lambda: table.grid.verticalScrollBar().setValue(next(places)), 15)
    timed("select all", table.grid.selectAll)
    timed("sort by a number", lambda: table.grid.header.sort_wanted.emit(3))
    timed("sort by 200,000 names", lambda: table.grid.header.sort_wanted.emit(19))
    timed("filter", lambda: filter_by('c1 > 0 and region = "north"'))
    timed("edit a cell", lambda: table.cells.enter(5, 2, str(next(places))), 3)
    table.grid.go_to(5, 2)
    timed("delete a row", table.edits.delete)
    timed("undo", window.undo)
    timed("filter by a word", lambda: filter_by("K123"))
    window.session.document.path = folder / "large.dwb"
    timed("save", window.files.save)
    timed("reopen", lambda: window.files.open([folder / "large.dwb"]))


if __name__ == "__main__":
    app = QApplication()
    tune_interpreter(app)
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Path(folder))
        window.show()
        print("| action | ms | longest gap, ms |\n|---|---|---|")
        load()
        examples()
        for path in map(Path, sys.argv[1:]):
            measure(f"{path.name}: open", lambda path=path: window.files.open([path]))
            click_through(path.name)
            draw_in(path.name)
        large_table(Path(folder))
        window.session.replace(None)
        window.close()
