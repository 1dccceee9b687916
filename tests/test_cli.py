import subprocess
import sys

import pytest

import workbench as wb


@pytest.fixture
def project_file(linked, tmp_path):
    linked.save(tmp_path / "bank #1.dwb")
    return linked.path


def test_methods_lists_the_registry(command):
    listed = command("methods", "--json")["tables"]["methods"]
    assert sorted(row["id"] for row in listed) == sorted(method.id for method in wb.all_methods())
    purposes = [row["purpose"] for row in listed]
    assert purposes == sorted(purposes, key=purposes.index)
    assert "Which groups are there?" in command("methods")


def test_show_gives_the_columns_and_the_first_hundred_rows(command, tmp_path):
    (path := tmp_path / "t.csv").write_text("day,n\n2026-01-31,\n" + "2026-02-01,1.5\n" * 149)
    shown = command("show", path, "--json")
    assert (shown["values"]["rows"], len(shown["tables"]["rows"])) == (150, 100)
    assert shown["tables"]["rows"][:2] == [{"day": "2026-01-31", "n": None}, {"day": "2026-02-01", "n": 1.5}]
    assert command("show", path, "--all").count("2026-02-01") == 149


def test_show_describes_networks_and_projects(command, small_bif, project_file):
    assert "3 nodes and 3 arrows" in command("show", small_bif)
    assert [row["kind"] for row in command("show", project_file, "--json")["tables"]["items"]] == [
        "network",
        "decision",
    ]
    assert "Choose “biometrics”" in command("show", f"{project_file}#defence")


def test_a_finding_reaches_a_linked_decision_and_not_the_file(command, project_file):
    before = project_file.read_bytes()
    assert command("run", "criteria", project_file, "--json")["values"]["score"] == pytest.approx(6700)
    calm = command("run", "criteria", f"{project_file}#Defence", "--evidence", "Area=calm", "--json")
    assert calm["values"]["winners"] == ["none"]
    assert project_file.read_bytes() == before


def test_the_main_example_changes_its_mind(command):
    findings = ([], ["--evidence", "Area=rough"], ["--evidence", "area = calm"])
    winners = [command("run", "criteria", "example:robbery", *f, "--json")["values"]["winners"] for f in findings]
    assert winners == [["Biometric entry"], ["Both"], ["No defence"]]


def test_the_working_is_printed_when_asked_for(command):
    working = "0.25×560,000 + 0.5×390,000 + 0.25×(−20,000)"
    assert working not in command("run", "criteria", "example:warehouse")
    assert working in command("run", "criteria", "example:warehouse", "--all")


def test_a_cell_cannot_steer_the_terminal(command, tmp_path):
    project = wb.Document()
    project.add("t", wb.Table({"a": ["\x1b[2Jgone"]}))
    project.save(tmp_path / "p.dwb")
    assert "\x1b" not in command("show", f"{project.path}#t")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run kmean example:customers", "Did you mean “kmeans”"),
        ("run kmeans example:customers --groups many", "--groups needs a number"),
        ("run kmeans example:customers --groups 1", "at least 2. (--groups)"),
        ("run kmeans example:customers --edits 1,2", "STEP,INDEX,X,Y"),
        ("run regression example:customers", "--target"),
        ("run infer example:robbery --evidence Area", "NODE=STATE"),
        ("run infer example:robbery --evidence Area=calm --evidence Area=rough", "twice"),
        ("run infer example:robbery --evidence Area=calm --evidence area=rough", "twice"),
        ("run infer example:robbery --evidence Area=calm --do Area=rough", "both observed and set"),
        ("run infer example:robbery#Defences", "must be a Network"),
        ("run criteria example:warehouse --evidence a=b", "not linked"),
        ("show missing.csv", "missing.csv"),
        ("show missing.dwb", "missing.dwb"),
    ],
)
def test_refusals_exit_with_two_and_name_the_cause(command, arguments, words):
    assert words in command(*arguments.split(), status=2)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import workbench.ui.app", {"numpy", "pyqtgraph", "qtawesome", "msgspec"}),
        (
            "from workbench.cli import main; main(['run', 'criteria', 'example:warehouse'])",
            {"PySide6", "pandas", "numba", "workbench.models.discovery.groups.kmeans"},
        ),
        ("from workbench.cli import main; main(['run', 'infer', 'example:robbery'])", {"PySide6", "pandas", "numba"}),
    ],
)
def test_starting_imports_only_what_it_needs(code, unwanted):
    ran = subprocess.run(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], capture_output=True, text=True
    )
    assert "workbench" in ran.stdout.split() and not unwanted & set(ran.stdout.split())


def test_a_mistyped_command_is_not_taken_for_a_file(command, capsys):
    with pytest.raises(SystemExit, match="2"):
        command("shwo", "t.csv")
    assert "invalid choice" in capsys.readouterr().err


def test_a_wide_table_is_printed_in_parts(command, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    (path := tmp_path / "t.csv").write_text(",".join(f"column {at}" for at in range(30)) + "\n" + "1," * 29 + "777\n")
    printed = command("show", path)
    assert "777" in printed and max(map(len, printed.splitlines())) <= 80


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet"])
def test_convert_reads_as_told_and_writes_what_it_read(command, tmp_path, suffix):
    (path := tmp_path / "in.txt").write_text("Export\nid\tday\tn\n1\t01/02/2026\t1,500\n2\t-\t9\n", "cp1252")
    options = (
        "--separator tab --header-row 2 --encoding cp1252 --decimal , --dates month-first --missing - --kind id=text"
    )
    written = command("convert", path, out := tmp_path / f"out{suffix}", *options.split(), "--json")
    assert (written["values"], written["warnings"]) == ({"rows": 2, "columns": 3}, [])
    rows = command("show", out, "--json")["tables"]["rows"]
    assert rows == [{"id": "1", "day": "2026-01-02", "n": 1.5}, {"id": "2", "day": None, "n": 9}]


def test_convert_writes_a_table_of_a_project_with_decimal_commas(command, tmp_path):
    command("convert", "example:shops#Shops", out := tmp_path / "shops.csv", "--decimal-comma")
    assert wb.read_table(out).records() == wb.open_example("shops")["Shops"].content.records()
    assert ";" in out.read_text("utf-8").splitlines()[0]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("t.csv ./t.csv", "overwrite the input"),
        ("t.csv t.pdf", "must end in"),
        ("t.csv o.csv --limit 1", "for a database"),
        ("t.csv o.csv --kind a", "COLUMN=KIND"),
        ("t.csv o.csv --kind c=text", "no column called “c”"),
        ("example:shops#Shops o.csv --sheet a", "read already"),
    ],
)
def test_a_refused_conversion_writes_nothing(command, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "t.csv").write_text("a,b\n1,2\n")
    assert words in command("convert", *arguments.split(), status=2)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "a,b\n1,2\n"
