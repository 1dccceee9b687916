"""Small runs of the fuzzers in tests/benchmarks/, and the faults that they found."""

import importlib
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import workbench as wb
from workbench.core.formula import Formula
from workbench.project import file

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
posix = pytest.mark.skipif(os.name == "nt", reason="forks, and limits on a process")


@pytest.fixture
def learned(tmp_path):
    project = wb.Document()
    project.add("Data", wb.Table({"x": np.arange(40.0), "y": np.arange(40.0) % 7, "kind": ["a"] * 20 + ["b"] * 20}))
    project.analyse("kmeans", "Data", "Groups", groups=2)
    project.run("Groups")
    project.save(tmp_path / "p.dwb")
    return project.path


def repack(path, change, is_forged=False):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist() if not (is_forged and name == "checksum")}
    change((index := json.loads(members["project.json"]))["items"][1])
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(index)}).items():
            archive.writestr(name, content)


@posix
@pytest.mark.parametrize(("script", "cases"), [("damaged_inputs", 40), ("damaged_projects", 10)])
def test_a_few_random_cases_do_no_harm(script, cases):
    run = subprocess.run([sys.executable, BENCHMARKS / f"{script}.py", str(cases)], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_a_workbook_whose_sheet_is_cut_short_is_refused(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    sound = zipfile.ZipFile(io.BytesIO(importlib.import_module("sample_workbooks").xlsb()))
    with zipfile.ZipFile(tmp_path / "short.xlsb", "w") as archive:
        for name in sound.namelist():
            archive.writestr(name, sound.read(name)[: 60 if "sheet1" in name else None])
    with pytest.raises(wb.Refusal, match="cannot be read as a workbook"):
        wb.read_table(tmp_path / "short.xlsb")


def test_results_are_not_believed_once_another_program_has_changed_the_file(learned):
    assert wb.open_project(learned).outcome("Groups")
    repack(learned, lambda item: item["settings"].update(groups=3))
    project = wb.open_project(learned)
    assert project.outcome("Groups") is None and len(project.run("Groups").model.centres) == 3


def first_mark(result):
    return next(block for block in result["blocks"] if block["type"] == "chart")["marks"][0]


@pytest.mark.parametrize(
    "change",
    [
        lambda result: result["model"]["centres"].update(shape=[4, -1]),
        lambda result: result["model"].update(type="unknown"),
        lambda result: first_mark(result)["x"].update(shape=[1, 1, -1]),
    ],
)
def test_an_unsound_result_is_worked_out_again(learned, change):
    verdict = wb.open_project(learned).run("Groups").verdict
    repack(learned, lambda item: change(item["outcome"]["result"]), is_forged=True)
    project = wb.open_project(learned)
    assert project.outcome("Groups") is None and project.run("Groups").verdict == verdict


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda item: item["settings"].update(groups=10**30), "damaged"),
        (lambda item: item.update(id=item["source"]), "no id of its own"),
        (lambda item: item.update(source=item["id"]), "made from itself"),
    ],
)
def test_an_unsound_item_is_refused(learned, change, words):
    repack(learned, change)
    with pytest.raises(wb.Refusal, match=words):
        wb.open_project(learned)


@pytest.mark.parametrize(
    "change",
    [
        lambda model: model["encoding"]["codes"].pop(),
        lambda model: model["encoding"]["codes"][1].update(name="x"),
        lambda model: model["weights"].update(shape=[1, 1, -1]),
    ],
)
def test_a_model_that_cannot_answer_is_learned_again(tmp_path, change):
    project = wb.Document()
    x, z = np.sin(np.arange(40)), np.arange(40) % 7
    rows = project.add("Data", wb.Table({"x": x, "z": z, "y": 2 * x + z})).content
    project.analyse("regression", "Data", "Line", target="y")
    project.run("Line")
    project.save(tmp_path / "p.dwb")
    repack(project.path, lambda item: None, is_forged=True)
    assert wb.open_project(project.path).outcome("Line")
    repack(project.path, lambda item: change(item["outcome"]["result"]["model"]), is_forged=True)
    assert wb.open_project(project.path).run("Line").model.predict(rows).columns[0].values == pytest.approx(2 * x + z)


def test_a_project_too_large_to_open_is_never_written(learned, monkeypatch):
    project, before = wb.open_project(learned), learned.read_bytes()
    monkeypatch.setattr(file, "MOST_INDEX_BYTES", 100)
    with pytest.raises(wb.Refusal, match="too large"):
        project.save()
    assert learned.read_bytes() == before


@pytest.mark.parametrize(
    "text",
    ["_ｃall_abs", "abs(1).real", "(lambda: 1)()", "abs(x=1)", "abs(*(1,))", "(x := 1)", "f'{1}'", "1 @ 2", "1j"],
)
def test_a_formula_reaches_nothing_but_arithmetic(text):
    with pytest.raises(wb.Refusal):
        Formula.parse(text).evaluate(float)


PAST_THE_LIMITS = """
import resource, sys, zipfile
from pathlib import Path
import workbench as wb
from workbench.core.formula import Formula

def written(name, text):
    (path := Path(sys.argv[1], name)).write_text(text)
    return path

def packed(text, size=None, packing=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path := written("p.dwb", ""), "w", packing) as archive:
        archive.writestr("project.json", text)
        archive.filelist[0].file_size = size or len(text)
    return path

attributes = "".join(f"@attribute a{at} numeric\\n" for at in range(15_000))
chain = "".join(f"f{at + 1},assumption,,=f{at} + 1\\n" for at in range(400))
tree = f"node,type,branch,payoff\\nA,decision,x,=f400\\nA,decision,y,1\\nf0,assumption,,1\\n{chain}"
trials = [
    ("too large", wb.open_project, packed, "{}", 2**40),
    ("altered", wb.open_project, packed, " " * 10**7, 10),
    ("unknown way", wb.open_project, packed, "{}", None, zipfile.ZIP_BZIP2),
    ("damaged", wb.open_project, packed, '{"x":' + "[" * 10**6),
    ("20000 columns", wb.read_table, written, "t.csv", "a," * 10**6 + "\\n"),
    ("million cells", wb.read_table, written, "t.arff", f"@relation r\\n{attributes}@data\\n" + "{0 1}\\n" * 10**5),
    ("too deeply", wb.read_table, written, "t.json", "[" * 10**5),
    ("chain", lambda path: wb.decision_tree(wb.read_decision_tree(path)), written, "t.csv", tree),
    ("characters", Formula.parse, str, "[" * 10**6),
    ("brackets", Formula.parse, str, "abs(" * 101 + "1" + ")" * 101),
]
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for words, read, make, *parts in trials:
    try:
        sys.exit(f"{words}: {read(make(*parts))}")
    except wb.Refusal as refusal:
        assert words in str(refusal), refusal
"""


@posix
def test_past_a_limit_the_refusal_needs_little_memory_and_time(tmp_path):
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", PAST_THE_LIMITS, tmp_path], check=True, env=one_thread)
