"""Edits of rows, columns, cells and formulas."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

import workbench as wb


@pytest.fixture
def project():
    project = wb.Document()
    days = [date(2026, 1, at) for at in (1, 2, 3, 4)]
    cities = ["Oslo", "Rome", "Oslo", None]
    project.add("T", wb.Table({"City": cities, "Units": [3, 1, None, 2], "Price": [10, 20, 30, 40], "Day": days}))
    project.insert_column("T", "Total", formula="Units * Price")
    project.insert_column("T", "Share", formula="Total / sum(Total)")
    return project


def cells(project, column):
    return project["T"].content[column].cells()


EDITS = [
    (lambda p: p.insert_rows("T", 1, 2), "Price", [10, None, None, 20, 30, 40]),
    (lambda p: p.delete_rows("T", [0, 2, 2]), "City", ["Rome", None]),
    (lambda p: p.delete_rows("T", range(4)), "Share", []),
    (lambda p: p.move_rows("T", [3, 0, 3], 1), "Price", [20, 40, 10, 30]),
    (lambda p: p.sort_rows("T", "Total", descending=True), "Price", [40, 10, 20, 30]),
    (lambda p: p.insert_column("T", at=0, kind="date"), "Column 7", [None] * 4),
    (lambda p: p.delete_columns("T", "city"), "Total", [30, 20, None, 80]),
    (lambda p: p.move_column("T", "Share", 0), "Total", [30, 20, None, 80]),
    (lambda p: p.rename_column("T", "Price", " Preis  (€) "), "Preis (€)", [10, 20, 30, 40]),
    (lambda p: p.set_kind("T", "Day", "text"), "Day", [f"2026-01-0{at}" for at in (1, 2, 3, 4)]),
    (lambda p: p.set_order("T", "City", ["Rome", "Bern", "Oslo"]), "City", ["Oslo", "Rome", "Oslo", None]),
    (lambda p: p.set_role("T", "Total", "target"), "Total", [30, 20, None, 80]),
    (lambda p: p.set_formula("T", "Total", "Price + 1"), "Total", [11, 21, 31, 41]),
    (lambda p: p.set_cells("T", {(2, "units"): "1,000", (0, "Units"): pd.NA}), "Total", [None, 20, 30_000, 80]),
    (lambda p: p.set_cells("T", {(4, "City"): "Bern"}), "City", ["Oslo", "Rome", "Oslo", None, "Bern"]),
    (lambda p: p.set_cells("T", {(0, "Price"): np.float32(1.125)}), "Price", [1.125, 20, 30, 40]),
    (lambda p: p.paste("T", 3, "Units", "5\t6\n7\t8\n"), "Total", [30, 20, None, 30, 56]),
    (lambda p: p.paste("T", np.array([3, 1]), "Price", [[1], [2]]), "Price", [10, 2, 30, 1]),
    (lambda p: p.fill("T", [1, 2], "Units", 0), "Total", [30, 0, 0, 80]),
    (lambda p: p.fill("T", range(2), ["City", "Day"], None), "City", [None, None, "Oslo", None]),
    (lambda p: p.fill_down("T", [1, 3, 0], ["City", "Price"]), "City", ["Rome", "Rome", "Oslo", "Rome"]),
    (lambda p: p.replace("T", "o", "0", rows=[0, 1]), "City", ["0sl0", "R0me", "Oslo", None]),
    (lambda p: p.replace("T", "O", r"\1", match_case=True), "City", [r"\1slo", "Rome", r"\1slo", None]),
    (lambda p: p.replace("T", "rome", "Oslo", whole=True), "City", ["Oslo", "Oslo", "Oslo", None]),
    (lambda p: p.replace("T", "20", "25"), "Total", [30, 25, None, 80]),
    (lambda p: p.replace("T", "", "9", columns="Units"), "Units", [3, 1, 9, 2]),
]


@pytest.mark.parametrize(("edit", "column", "wanted"), EDITS)
def test_an_edit_is_one_step_leaves_nothing_stale_and_is_saved(project, edit, column, wanted, tmp_path):
    before, records = project.project, project["T"].content.records()
    edit(project)
    assert cells(project, column) == wanted
    after, totals = project.project, project["T"].content["Total"].values
    np.testing.assert_allclose(project["T"].content["Share"].values, totals / np.nansum(totals))
    project.save(tmp_path / "p.dwb")
    assert wb.open_project(project.path)["T"].content.fingerprint == after["T"].content.fingerprint
    project.undo()
    assert project.project is before and project["T"].content.records() == records
    project.redo()
    assert project.project is after


SLIPS = [
    lambda p: p.insert_rows("T", 9),
    lambda p: p.insert_rows("T", count=0),
    lambda p: p.delete_rows("T", [4]),
    lambda p: p.delete_rows("T", [-1]),
    lambda p: p.delete_rows("T", "0"),
    lambda p: p.delete_rows("T", [[0], [1, 2]]),
    lambda p: p.delete_rows("T", [True, False, True, False]),
    lambda p: p.move_rows("T", [0], 4),
    lambda p: p.sort_rows("T", ["City"]),
    lambda p: p.insert_column("T", "City"),
    lambda p: p.insert_column("T", kind="money"),
    lambda p: p.insert_column("T", formula="City * 2"),
    lambda p: p.insert_column("T", formula=5),
    lambda p: p.delete_columns("T", p["T"].content.names),
    lambda p: p.delete_columns("T", 0),
    lambda p: p.move_column("T", "City", "first"),
    lambda p: p.rename_column("T", "City", "Units"),
    lambda p: p.rename_column("T", "City", " "),
    lambda p: p.set_kind("T", "City", "number"),
    lambda p: p.set_kind("T", "Total", "text"),
    lambda p: p.set_order("T", "City", ["Oslo"]),
    lambda p: p.set_order("T", "Units", [1, 2, 3]),
    lambda p: p.set_order("T", "City", 5),
    lambda p: p.set_role("T", "City", None),
    lambda p: p.set_formula("T", "Total", "Total + 1"),
    lambda p: p.set_formula("T", "Price", "Share * 2"),
    lambda p: p.set_cells("T", {(0, "City"): "Bern", (1, "Units"): "many"}),
    lambda p: p.set_cells("T", {(0, "Total"): 1}),
    lambda p: p.set_cells("T", {(5, "Units"): 1}),
    lambda p: p.set_cells("T", {("Units", 0): 1}),
    lambda p: p.set_cells("T", {(0, "City"): ["Bern"]}),
    lambda p: p.set_cells("T", {(0, "Day"): "1/2/2026"}),
    lambda p: p.set_cells("T", [(0, "City")]),
    lambda p: p.paste("T", 3, "Units", [[1], ["many"]]),
    lambda p: p.paste("T", 0, "Day", [["2026-01-01", 5]]),
    lambda p: p.paste("T", [0], "Units", [[1], [2]]),
    lambda p: p.paste("T", [0, 0], "Units", [[1], [2]]),
    lambda p: p.paste("T", [[0]], "Units", [[1]]),
    lambda p: p.paste("T", 0, "City", ["Bern", "Graz"]),
    lambda p: p.paste("T", "0", "City", "Bern"),
    lambda p: p.fill("T", [0], ["City", "Units"], "many"),
    lambda p: p.fill_down("T", [0, 1], ["Total"]),
    lambda p: p.replace("T", "10", "ten"),
    lambda p: p.replace("T", 10, "11"),
    lambda p: p.insert_rows("No such table"),
]


@pytest.mark.parametrize("slip", SLIPS)
def test_a_refused_edit_changes_nothing(project, slip):
    before, label = project.project, project.history.undo_label
    with pytest.raises(wb.Refusal):
        slip(project)
    assert project.project is before and project.history.undo_label == label


def test_an_edit_that_changes_nothing_is_not_recorded(project):
    before = project.project
    project.set_kind("T", "Units", "number")
    project.set_role("T", "Units", "input")
    project.rename_column("T", "City", "City")
    project.move_column("T", "City", 0)
    project.sort_rows("T", "Price")
    project.delete_rows("T", [])
    project.clear_notes("T")
    assert project.replace("T", "Bern", "Graz") == 0 and project.project is before


def test_a_cell_edit_shares_every_column_that_does_not_depend_on_it(project):
    for column, changed in (("City", ["City"]), ("Units", ["Units", "Total", "Share"])):
        before = project["T"].content
        project.set_cells("T", {(0, column): "7"})
        assert [c.name for c in project["T"].content.columns if c is not before[c.name]] == changed


def test_a_paste_grows_the_table_and_new_columns_take_the_kind_of_their_cells():
    project = wb.Document()
    project.add("T", wb.Table({"a": [1]}))
    project.paste("T", 0, "a", '5\t007\t2026-01-31\t1.5\tx\n6\t008\t\tn/a\t"two\nlines"\n7\n')
    assert [column.cells() for column in project["T"].content.columns] == [
        [5, 6, 7],
        ["007", "008", None],
        [date(2026, 1, 31), None, None],
        [1.5, None, None],
        ["x", "two\nlines", None],
    ]


def test_emptying_a_cell_of_an_empty_column_keeps_its_kind(project):
    project.insert_column("T", "New")
    project.set_cells("T", {(0, "New"): ""})
    project.set_cells("T", {(1, "New"): "5"})
    assert cells(project, "New") == [None, 5, None, None]


def test_deleted_text_does_not_live_on(project):
    project.delete_rows("T", [1])
    project.set_cells("T", {(0, "City"): "Bern", (1, "City"): ""})
    assert project["T"].content["City"].labels == ("Bern",)


def test_an_order_refuses_unknown_levels(project):
    project.set_order("T", "City", ["Rome", "Oslo"])
    for edit in (lambda: project.set_cells("T", {(0, "City"): "Bern"}), lambda: project.replace("T", "slo", "x")):
        with pytest.raises(wb.Refusal, match="not a level"):
            edit()
    project.sort_rows("T", "City")
    assert cells(project, "City") == ["Rome", "Oslo", "Oslo", None]


def test_a_table_has_one_target(project):
    project.set_role("T", "Units", "target")
    project.set_role("T", "Price", "target")
    assert [column.name for column in project["T"].content.columns if column.role != "input"] == ["Price"]


def test_a_formula_follows_its_column_and_not_the_name(project):
    project.rename_column("T", "Price", "Old price")
    project.insert_column("T", "Price", formula="1")
    assert cells(project, "Total") == [30, 20, None, 80]
    project.delete_columns("T", "Old price")
    table = project["T"].content
    assert cells(project, "Total") == cells(project, "Share") == [None] * 4
    assert "no longer in the table" in table["Total"].fault and "“Total”" in table["Share"].fault
    assert "“Total” is empty" in wb.sort_rows(table, by="City").warnings[0]
    project.set_formula("T", "Total", "Units * Price")
    assert cells(project, "Share") == pytest.approx([3 / 6, 1 / 6, None, 2 / 6])


def test_a_change_of_kind_shows_as_a_fault_and_values_can_be_kept(project):
    project.set_kind("T", "Units", "category")
    assert "calculates with text" in project["T"].content["Total"].fault
    project.set_kind("T", "Units", "number")
    project.set_formula("T", "Total", None)
    project.set_cells("T", {(0, "Price"): 0, (2, "Total"): 70})
    assert cells(project, "Share") == [0.15, 0.1, 0.35, 0.4]


def test_totals_are_worked_out_again_in_a_table_that_was_cut(project):
    project.set_content("T", project["T"].content.take(slice(2)))
    assert cells(project, "Share") == [0.6, 0.4]


def test_an_automatic_chart_keeps_its_subject_when_columns_move(project):
    chart = project.analyse("scatter", "T")
    before = project.run(chart.id).verdict
    project.move_column("T", "Day", 0)
    assert project[chart.id].settings["x"] is None
    project.move_column("T", "Total", 0)
    assert project.run(chart.id).verdict == before
    project.undo()
    assert project[chart.id].settings["x"] is None
