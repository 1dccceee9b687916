"""The benchmark command has a case for every method, reader and writer. Nothing is timed here."""

from importlib import import_module
from pathlib import Path

import pytest

import workbench as wb
from workbench.formats import inputs
from workbench.ui.reports.writing import WRITERS

# Other endings for a format that is timed. No library here can write the binary .xlsb, which the reader of .xlsx reads.
SAME_READER = {
    ".xlsx": (".xlsm", ".xlsb"),
    ".jsonl": (".ndjson",),
    ".sqlite": (".sqlite3", ".db"),
    ".dne": (".dnet",),
    ".xmlbif": (".bifxml", ".xml", ".xml03"),
}


@pytest.fixture
def cases(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent / "benchmarks")
    return import_module("everything.cases").all_cases()


def with_other_endings(suffixes):
    return {each for suffix in suffixes for each in (suffix, *SAME_READER.get(suffix, ()))}


def test_every_method_has_a_case_with_its_required_settings(cases):
    runs = [case for case in cases if case.action == "run"]
    assert {case.method for case in runs} == set(wb.all_methods())
    for case in runs:
        given = {name for name, value in case.settings.items() if value is not None}
        assert {each.name for each in case.method.settings if each.required} <= given <= {*case.method.defaults}, (
            case.id
        )


def test_every_reader_has_a_case(cases):
    read = [case.input for case in cases if case.action == "read"]
    unpacked = (suffix for suffix in inputs.NETWORK_SUFFIXES if not suffix.endswith(".gz"))
    wanted = {*inputs.TABLE_SUFFIXES, *inputs.SQLITE_SUFFIXES, *unpacked, ".bif.gz", inputs.PROJECT_SUFFIX}
    assert with_other_endings(input.suffix for input in read) == wanted
    readers = {name.removeprefix("read_").replace("_", "") for name in dir(wb) if name.startswith("read_")}
    assert {input.kind.lower() for input in read} == readers - {"database"} | {"project"}


def test_every_writer_has_a_case(cases):
    def written(kind):
        return {case.suffix for case in cases if case.action == "write" and case.input.kind == kind}

    assert {name for name in dir(wb) if name.startswith("write_")} == {"write_network", "write_report", "write_table"}
    assert written("Table") == {*inputs.EXPORT_SUFFIXES}
    assert with_other_endings(written("Network")) >= {*inputs.NETWORK_EXPORT_SUFFIXES}
    assert written("Project") == {*WRITERS, inputs.PROJECT_SUFFIX}


def test_settings_and_peers_belong_to_cases(cases):
    named = {*import_module("everything.cases").SETTINGS, *import_module("everything.peers").PEERS}
    assert named <= {case.id for case in cases}
