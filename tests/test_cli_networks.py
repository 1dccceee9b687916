from pathlib import Path

import pytest

import workbench as wb

SAMPLES = Path(__file__).parent / "formats" / "networks" / "samples"


def robbery(result):
    return next(row["probability"] for row in result["tables"]["posteriors"] if row["node"] == "Robbery")


@pytest.fixture
def bank(linked, tmp_path):
    """The area is known to be rough."""
    linked.observe("Branch", "Area", "rough")
    linked.save(tmp_path / "bank.dwb")
    return tmp_path / "bank.dwb"


@pytest.mark.parametrize("suffix", ["bif", "xmlbif", "xdsl"])
def test_convert_writes_networks_from_files_and_projects(command, small_bif, bank, tmp_path, suffix):
    out = tmp_path / f"out.{suffix}"
    for source in (small_bif, bank, f"{bank}#Branch"):
        result = command("convert", source, out, "--json")
        assert wb.read_network(out).nodes == wb.read_network(small_bif).nodes and result["values"]["arcs"] == 3
        assert ("findings" in " ".join(result["warnings"])) == (source != small_bif)


def test_convert_refuses_what_does_not_fit(command, small_bif, bank, tmp_path):
    for source, out, words in (
        (small_bif, "out.csv", ".xdsl"),
        (small_bif, "out.dne", ".xdsl"),
        (small_bif, small_bif.name, "overwrite"),
        (f"{bank}#Defence", "out.bif", "not a network"),
        (f"{bank}#Branch", "out.csv", "not a table"),
        (SAMPLES / "wildcatter.dne", "out.bif", "Drill"),
    ):
        assert words in command("convert", source, tmp_path / out, status=2)
    assert not list(tmp_path.glob("out.*"))


def test_show_describes_diagrams_and_periods(command):
    diagram = command("show", SAMPLES / "wildcatter.xdsl", "--json")
    assert "influence diagram of 7 nodes" in diagram["verdict"]
    assert [row["kind"] for row in diagram["tables"]["nodes"]][-4:] == ["decision", "utility", "utility", "total"]
    dynamic = command("show", SAMPLES / "machine.xdsl", "--json")
    assert "Fault@0 to Fault@2" in dynamic["verdict"] and dynamic["tables"]["nodes"][1]["earlier"] == "Fault"
    assert "In thousands" in command("show", SAMPLES / "wildcatter.dne", "--all")
    assert "encoding" in command("show", SAMPLES / "wildcatter.dne", "--sheet", "a", status=2)


def test_methods_are_listed_by_what_they_work_on(command):
    tables = command("methods", "--json")["tables"]
    assert "infer" in [row["id"] for row in tables["network"]]
    assert sum(len(rows) for name, rows in tables.items() if name != "methods") == len(tables["methods"])


def test_a_title_names_a_node(command):
    result = command("run", "infer", SAMPLES / "wildcatter.net", "--evidence", "Oil in the ground=wet", "--json")
    assert result["values"]["expected_utility"] == pytest.approx(50)


def test_typed_findings_go_on_top_of_the_saved_ones(command, bank):
    def asked(*options):
        return robbery(command("run", "infer", bank, *options, "--json"))

    assert asked() == pytest.approx(0.11)
    assert asked("--do", "Biometrics=no") == pytest.approx(0.2)
    assert asked("--evidence", "Area=") == pytest.approx(0.7 * 0.019 + 0.3 * 0.11)
    assert asked("--evidence", "Area=", "--do", "Area=calm") == pytest.approx(0.019)
    assert asked("--likelihoods", "Biometrics=yes:1,no:9") == pytest.approx(0.15)
    assert "both" in command("run", "infer", bank, "--evidence", "Area=calm", "--do", "Area=calm", status=2)


def test_other_methods_follow_the_networks_findings(command, bank, small_bif):
    saved = wb.open_project(bank)
    saved.analyse("explain", "Branch", "Why")
    saved.save()
    options = ("--likelihoods", "Biometrics=yes:1,no:90", "--no-remembers", "--json")
    wanted = command("run", "explain", small_bif, "--evidence", "Area=rough", *options)
    assert wanted != command("run", "explain", small_bif, *options)
    for name in ("Branch", "Why"):
        assert command("run", "explain", f"{bank}#{name}", *options) == wanted


def test_out_writes_the_rows_that_any_method_makes(command, bank, small_bif, tmp_path):
    out = tmp_path / "cases.csv"
    command("run", "simulate", bank, "--out", out)
    assert set(wb.read_table(out)["Area"].cells()) == {"rough"}
    assert "makes a table" in command("run", "simulate", bank, "--out", tmp_path / "n.bif", status=2)
    assert "no table or network" in command("run", "infer", small_bif, "--out", out, status=2)


def test_out_and_convert_write_a_learned_network(command, small_bif, tmp_path):
    cases, out = tmp_path / "cases.csv", tmp_path / "learned.xdsl"
    command("run", "simulate", small_bif, "--out", cases)
    project = wb.Document()
    project.add("Cases", wb.read_table(cases))
    wanted = project.run(project.analyse("learn-structure", "Cases", "Learned").id).model.network
    project.save(tmp_path / "p.dwb")
    for arguments in (("run", "learn-structure", cases, "--out"), ("convert", f"{tmp_path}/p.dwb#Learned")):
        out.unlink(missing_ok=True)
        assert "Wrote a network" in command(*arguments, out, "--json")["verdict"]
        assert [n.table.tolist() for n in wb.read_network(out).nodes] == [n.table.tolist() for n in wanted.nodes]
