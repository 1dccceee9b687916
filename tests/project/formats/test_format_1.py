"""A file of format 1, which every later version must open whole. docs/project-files.md says what to do on a failure."""

import json
import math
import subprocess
import sys
from pathlib import Path

import pytest

import workbench as wb
from workbench.project.file import Snapshot
from workbench.project.soundness import can_answer
from workbench.ui.window import Window

from .names import REQUIRED, setting_ranges, stored_names
from .statement import losses, statement_of, stored_in

FILE = Path(__file__).with_name("1.dwb")
STATED = json.loads(FILE.with_suffix(".json").read_text("utf-8"))
RANGES = STATED.pop("ranges")
NAMES = set(FILE.with_suffix(".txt").read_text("utf-8").splitlines())
# Lines of 1.txt that the reader turns into something else as it opens the file.
MIGRATED: set[str] = set()


@pytest.fixture
def project():
    return wb.open_project(FILE)


def test_it_holds_what_was_stated_and_its_models_predict_as_they_did(project):
    assert not list(losses(STATED, statement_of(project), slack=1e-6))
    assert [item.name for item in project.project.items] == list(STATED["items"]) and not project.modified


def test_saving_it_again_loses_nothing(project, tmp_path):
    project.save(tmp_path / "again.dwb")
    assert not list(losses(stored_in(FILE), stored_in(project.path)))


def test_each_result_is_current_in_a_program_that_has_imported_no_other_method(project, tmp_path):
    alone = wb.Document(Snapshot(wb.Document().project, outcomes=project.snapshot().outcomes))
    alone.copy_from(project, "compare-models")
    alone.save(tmp_path / "alone.dwb")
    program = "import sys, workbench as wb; assert wb.open_project(sys.argv[1]).outcome('compare-models').result.model"
    subprocess.run([sys.executable, "-c", program, alone.path], check=True)


def test_its_models_pass_the_trial_that_a_missing_checksum_brings(project):
    results = (outcome.result for outcome in project.snapshot().outcomes.values() if outcome.result)
    assert not [result for result in results if result.model and not can_answer(result.model)]


def test_every_analysis_reruns_and_those_without_chance_give_the_same_figures(project):
    methods, faults = {method.id: method for method in wb.all_methods()}, []
    for item in (item for item in project.project.items if item.method):
        then, now = STATED["items"][item.name]["result"], project.job(item.id).fed(project.content_of).run()
        assert bool(now.result) == isinstance(then, dict), (item.name, now.refusal)
        if now.result and "seed" not in methods[item.method].parameters:
            values = wb.to_json(now.result)["values"]
            figures = {name: float(v) for name, v in then["values"].items() if name in values and type(v) is float}
            faults += losses(figures, values, item.name, slack=1e-4)
    assert not faults


def test_every_item_shows_in_the_window(project, qtbot, tmp_path):
    qtbot.addWidget(window := Window(tmp_path))
    window.show()
    window.session.loading.result()
    window.session.replace(project)
    for item in project.project.items:
        window.session.show(item.id)
        qtbot.wait(1)
        qtbot.waitUntil(lambda: not window.session.background.activities, timeout=120_000)
        assert project.shown == (item.id,) and not window.grab().isNull()
    assert not project.modified
    window.session.replace(None)


def test_no_stored_name_is_removed_or_renamed_without_a_migration():
    assert not {name for name in NAMES - MIGRATED - stored_names() if not name.endswith(REQUIRED)}


def test_whatever_is_new_in_a_stored_type_or_a_method_has_a_default():
    owners = {name.partition(":")[0].rpartition(".")[0] for name in NAMES}
    required = (name for name in stored_names() - NAMES if name.endswith(REQUIRED))
    assert not {name for name in required if name.rpartition(".")[0] in owners} - MIGRATED


def test_no_setting_refuses_a_value_that_it_once_took():
    now = setting_ranges()
    for name, (low, high) in RANGES.items():
        least, most = now.get(name, (-math.inf, math.inf))
        assert least <= low and high <= most, name
