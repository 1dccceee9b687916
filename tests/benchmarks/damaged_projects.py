"""Damages one value or array of a project at a time. The file must be refused, or open and be usable in the window.

    python tests/benchmarks/damaged_projects.py [CASES [SEED]]

The cases are spread evenly over the kinds of place in a file. The checksum is left out, so that damaged results and
models are believed. They run in a process of their own, with a cap on memory and time.
"""

import faulthandler
import json
import multiprocessing
import os
import random
import resource
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import numpy as np
from PySide6.QtWidgets import QApplication

import workbench as wb
from workbench.project.archive import CHECKSUM
from workbench.project.examples import all_examples
from workbench.ui.window import Window

EVERYTHING = Path(__file__).parents[1] / "project" / "formats" / "1.dwb"
MOST_BYTES, MOST_SECONDS, SECONDS_A_RUN = 6 * 2**30, 60, 3
ODD = {int: [-1, 0, 1, -7, 99, 10**9, 10**30], float: [0.0, -1.0, 1e308, -1e308, 1e-320], str: ["", "x", "{9}", "=("]}


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def is_array(value):
    return isinstance(value, dict) and "dtype" in value


def places(value, path=(), kind=""):
    yield kind, path
    if isinstance(value, list):
        for at, inner in enumerate(value[: 3 if len(path) > 1 else None]):
            yield from places(inner, (*path, at), kind)
    elif isinstance(value, dict) and not is_array(value):
        for key, inner in value.items():
            owner = value.get("method") if key == "settings" else value.get("type", kind.rpartition(".")[2])
            yield from places(inner, (*path, key), f"{'outcome:' * ('outcome' in path)}{owner}.{key}")


def all_places():
    """By kind. Keys that only one example has are users' names, unless they belong to a method or a tagged type."""
    found = defaultdict(list)
    for example in [*all_examples(), SimpleNamespace(id="everything", path=EVERYTHING)]:
        for kind, path in places(json.loads(members_of(example.path)["project.json"])):
            is_named = any(key in path[:-1] for key in ("headings", "styles", "titles", "positions", "findings"))
            if len(path) > 2:
                found["named" if is_named else kind].append((example, path))
    return list(found.values())


def damaged_array(stored, members, chance):
    array = np.frombuffer(members[stored["member"]], stored["dtype"]).reshape(stored["shape"]).copy()
    filled = np.full(array.shape, chance.choice([-5, 0, 10**9, np.nan, np.inf]))
    with np.errstate(all="ignore"):
        changes = [array[:-1], array[:0], array[..., :-1], array[::-1], array.T, array[None], array.astype("f4")]
        array = chance.choice([*changes, *[filled.astype(array.dtype)] * 4])
    members["arrays/damaged"] = array.tobytes()
    return {"member": "arrays/damaged", "dtype": array.dtype.str, "shape": array.shape}


def damaged(value, members, chance):
    if is_array(value):
        return damaged_array(value, members, chance)
    if isinstance(value, list):
        return chance.choice([[], value[1:], value[:-1], value + value[:1], value[::-1]])
    if isinstance(value, dict):
        return dict(chance.sample(list(value.items()), max(0, len(value) - 1)))
    return not value if isinstance(value, bool) else chance.choice([None, *ODD.get(type(value), [1, "x", []])])


def write_case(target, seed, kinds):
    """Returns the position of the damaged item, and what was done to it."""
    chance = random.Random(seed)
    example, path = chance.choice(chance.choice(kinds))
    members = members_of(example.path)
    members.pop(CHECKSUM, None)
    holder = index = json.loads(members["project.json"])
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = damaged(holder[path[-1]], members, chance)
    if "outcome" not in path:
        index["items"][path[1]]["outcome"] = None
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(index)}).items():
            archive.writestr(name, content)
    return path[1], f"{seed} {example.id} {'/'.join(map(str, path))} = {str(holder[path[-1]])[:70]}"


def use(window, path, at):
    project = wb.open_project(path)
    item = project.project.items[at]
    project.show(item.id, *[user.id for user in project.users_of(item.id)][:1])
    window.session.replace(project)
    deadline = time.monotonic() + SECONDS_A_RUN
    while (running := window.session.background.shown()) and time.monotonic() < deadline:
        running[0].task.wait(0.01)
        QApplication.processEvents()
    QApplication.processEvents()
    window.grab()
    project.save()
    with suppress(wb.Refusal):
        if not (outcome := item.method and project.outcome(item.id)) or not (result := outcome.result):
            return
        wb.to_json(result)
        if result.model and project.project.get(item.source) and project[item.source].gives(wb.Table):
            result.model.predict(project.content_of(item.source))


def work(seeds, kinds, folder, log):
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    _app, window, errors = QApplication(), Window(folder), []
    sys.excepthook = lambda _kind, error, _trace: errors.append(error)
    window.show()
    window.session.loading.result()
    for seed in seeds:
        at, case = write_case(folder / "damaged.dwb", seed, kinds)
        log.send(case)
        faulthandler.dump_traceback_later(MOST_SECONDS, exit=True)
        try:
            use(window, folder / "damaged.dwb", at)
            ending = "usable"
        except wb.Refusal:
            ending = "refused"
        except Exception as error:
            errors.append(error)
        if errors:
            place = traceback.extract_tb(errors[0].__traceback__)
            last = [frame for frame in place if "workbench" in frame.filename][-1]
            ending = f"raised {errors[0]!r:.90} at {Path(last.filename).name}:{last.lineno}"
            errors.clear()
        log.send(ending)
    window.session.close()


def main(cases=2000, seed=0):
    endings, kinds, seeds = Counter(), all_places(), list(range(seed, seed + cases))
    while seeds:
        (log, theirs), left = multiprocessing.Pipe(duplex=False), len(seeds)
        with tempfile.TemporaryDirectory() as folder, suppress(EOFError):
            batch = multiprocessing.Process(target=work, args=(seeds, kinds, Path(folder), theirs))
            batch.start()
            theirs.close()
            while seeds and not batch.exitcode:
                case, ending = log.recv(), "crashed"
                with suppress(EOFError):
                    ending = log.recv() if log.poll(MOST_SECONDS + 5) else ending
                endings[ending.split()[0]] += 1
                seeds.pop(0)
                if ending not in ("usable", "refused"):
                    print(case, "→", ending, flush=True)
                if ending == "crashed":
                    break
            batch.join()
        assert len(seeds) < left, "No case ran."
    print(f"{cases} cases over {len(kinds)} kinds of place:", dict(endings))
    return bool(endings.keys() - {"usable", "refused"})


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
