import errno
import json
import os
import shutil
import zipfile

import numpy as np
import pytest

import workbench as wb
from workbench.core.model import Model
from workbench.project import file
from workbench.project.archive import checksum
from workbench.project.examples import all_examples


@pytest.fixture
def saved(linked, tmp_path):
    cells = {
        "名前": ["a", None, "<b>"],
        "n": [1.5, None, -np.inf],
        "day": np.array(["2026-01-31", "NaT", "1900"], "M8[D]"),
    }
    linked.add("Data", wb.Table(cells, ["A note."]))
    linked.observe("Branch", "Area", "rough")
    linked.run("Defence")
    linked.save(tmp_path / "saved.dwb")
    return linked


def rewrite(path, change, is_as_saved=False):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(members["project.json"])
    change(index)
    kept = members.pop("checksum")
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(index)}).items():
            archive.writestr(name, content)
        archive.writestr("checksum", checksum(archive) if is_as_saved else kept)


def test_a_moved_file_reopens_as_it_was(saved, tmp_path):
    reopened = wb.open_project(shutil.move(saved.path, tmp_path / "élsewhere.dwb"))
    assert not reopened.modified and reopened.shown == saved.shown
    assert [reopened[name] for name in ("Branch", "Defence")] == [saved[name] for name in ("Branch", "Defence")]
    assert reopened["Data"].content.fingerprint == saved["Data"].content.fingerprint
    assert wb.to_json(reopened.outcome("Defence").result) == wb.to_json(saved.run("Defence"))


def test_a_stale_result_is_not_saved(saved):
    saved.observe("Branch", "Area", "calm")
    saved.save()
    assert wb.open_project(saved.path).outcome("Defence") is None


@pytest.mark.parametrize("failing", [(zipfile.ZipFile, "writestr"), (os, "fsync"), (os, "replace")])
def test_a_save_that_fails_leaves_the_old_file_and_the_edits(saved, monkeypatch, failing):
    def fail(*arguments, **named):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.path.read_bytes(), sorted(saved.path.parent.iterdir())
    saved.set("Defence", unit="£")
    monkeypatch.setattr(*failing, fail)
    with pytest.raises(wb.Refusal, match="No space left"):
        saved.save()
    assert (saved.path.read_bytes(), sorted(saved.path.parent.iterdir())) == before
    assert saved.modified and saved["Defence"].settings["unit"] == "£"


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions and links")
def test_saving_keeps_permissions_and_links(saved, tmp_path):
    real = saved.path
    real.chmod(0o600)
    (link := tmp_path / "link.dwb").symlink_to(real)
    saved.rename("Data", "Renamed")
    saved.save(link)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert wb.open_project(real)["Renamed"].kind == "table"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda index: index.update(version=file.VERSION + 1, items="changed beyond recognition"), "newer version"),
        (lambda index: index.update(format="other"), "not a Decision Workbench project"),
        (lambda index: index.pop("items"), "damaged.*items"),
        (lambda index: index["items"][0].update(method="os.system"), "damaged"),
        (lambda index: index["items"][0]["settings"].update(evidence=3), "damaged"),
        (lambda index: index["items"][0]["content"]["nodes"][0].update(parents=["Robbery"]), "damaged.*cycle"),
        (lambda index: index["items"][2]["content"]["columns"][0].update(labels=[]), "damaged.*名前"),
        (lambda index: index["items"][2]["content"]["columns"][1]["values"].update(dtype="O"), "damaged"),
        (lambda index: index["items"][2]["content"]["columns"][1]["values"].update(member="gone"), "damaged"),
    ],
)
def test_an_unsound_file_is_refused_by_cause(saved, change, words):
    rewrite(saved.path, change)
    with pytest.raises(wb.Refusal, match=words):
        wb.open_project(saved.path)


@pytest.mark.parametrize(
    "place",
    [
        lambda index: index,
        lambda index: index["items"][0],
        lambda index: index["items"][0]["settings"],
        lambda index: index["items"][0]["content"]["nodes"][1],
        lambda index: index["items"][1]["content"]["cells"][0][0]["parts"][-1],
        lambda index: index["items"][2]["content"]["columns"][0],
    ],
)
def test_what_a_newer_version_added_is_refused_rather_than_lost_at_the_next_save(saved, place):
    rewrite(saved.path, lambda index: place(index).update(novelty=1), is_as_saved=True)
    with pytest.raises(wb.Refusal, match=r"newer version.*novelty"):
        wb.open_project(saved.path)


def test_a_result_that_holds_something_unknown_is_worked_out_again(saved):
    rewrite(saved.path, lambda index: index["items"][1]["outcome"]["result"].update(novelty=1), is_as_saved=True)
    assert wb.open_project(saved.path).outcome("Defence") is None


def test_settings_that_are_newer_than_the_file_take_their_defaults(saved):
    saved.clear_findings("Branch")
    saved.analyse("joint", "Branch", "Joint")
    saved.analyse("kmeans", "Data", "Groups")
    verdict = saved.run("Joint").verdict
    saved.save()
    rewrite(saved.path, lambda index: [index["items"][at]["settings"].clear() for at in (0, 3, 4)], is_as_saved=True)
    reopened = wb.open_project(saved.path)
    assert all(reopened[name].settings == saved[name].settings for name in ("Branch", "Joint", "Groups"))
    assert reopened.outcome("Joint").result.verdict == verdict


def test_a_model_class_that_is_never_stored_costs_no_result(tmp_path):
    class Passing(Model):
        pass

    project = wb.open_example("shops")
    project.save(tmp_path / "p.dwb")
    assert wb.open_project(project.path).snapshot().outcomes.keys() == project.snapshot().outcomes.keys() != set()
    assert Passing in Model.__subclasses__()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [(lambda data: b"", "empty"), (lambda data: data[:-300], "cut short"), (lambda data: b"a,b\n", "not a Decision")],
)
def test_a_broken_file_is_refused_by_cause(saved, spoil, words):
    saved.path.write_bytes(spoil(saved.path.read_bytes()))
    with pytest.raises(wb.Refusal, match=words):
        wb.open_project(saved.path)


def test_a_flipped_byte_is_refused_or_harmless(saved):
    sound, expected = saved.path.read_bytes(), wb.to_json(saved.run("Defence"))
    for at in np.random.default_rng(0).integers(len(sound), size=150):
        saved.path.write_bytes(sound[:at] + bytes([sound[at] ^ 0x55]) + sound[at + 1 :])
        try:
            reopened = wb.open_project(saved.path)
        except wb.Refusal as refusal:
            assert "saved.dwb" in str(refusal)
        else:
            assert wb.to_json(reopened.run("Defence")) == expected


def test_a_file_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(file, "MOST_BYTES", 100)
    with pytest.raises(wb.Refusal, match="too large"):
        wb.open_project(saved.path)


@pytest.mark.parametrize("example", all_examples(), ids=lambda example: example.id)
def test_examples_open_as_copies_whose_stored_results_are_true(example):
    project = wb.open_example(example.id)
    assert project.path is None and example.picture(dark=True).exists()
    unsolved = wb.Document(file.Snapshot(project.project))
    for item in (item for item in project.project.items if item.method):
        stored, fresh = project.outcome(item.id).result, unsolved.run(item.id)
        assert stored.verdict == fresh.verdict
        assert all(value == pytest.approx(fresh.values[name]) for name, value in stored.values.items())


def test_steps_are_saved_without_their_output_which_is_worked_out_again(tmp_path):
    project = wb.Document()
    project.add("Data", wb.Table({"n": [3, 1, 1]}))
    project.prepare("Data", "Distinct")
    project.add_step("Distinct", "remove-duplicates")
    assert project.run("Distinct").table["n"].cells() == [3, 1]
    project.save(tmp_path / "p.dwb")
    with zipfile.ZipFile(project.path) as archive:
        assert archive.namelist() == ["project.json", "arrays/0", "checksum"]
    assert wb.open_project(project.path).run("Distinct").table["n"].cells() == [3, 1]
