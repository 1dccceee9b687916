import pytest

import workbench as wb
from workbench.cli.commands import run_command


def test_a_log_is_matched_and_learned_from(tmp_path, capsys):
    project, path, log = wb.Document(), str(tmp_path / "shop.dwb"), tmp_path / "log.csv"
    project.add("Shop", wb.Network([wb.Node("Area", ("calm", "rough"), (), [0.5, 0.5])]))
    project.save(path)
    log.write_text("Day,Crime\n1,12\n2,71\n3,80\n4,\n")
    assert run_command(["match", path, str(log), "--means", "Area=calm"]) == 2
    assert "NODE=STATE:LABEL" in capsys.readouterr().err
    meanings = ["--means", "Area=calm:under 50", "--means", "Area=rough:50+", "--empty", "Area=rough"]
    assert run_command(["match", path, str(log), "--column", "Area=crime", *meanings]) == 0
    assert run_command(["update", path, str(log), "--worth", "4"]) == 0
    assert wb.open_project(path)["Shop"].content.node("Area").table == pytest.approx([3 / 8, 5 / 8])
