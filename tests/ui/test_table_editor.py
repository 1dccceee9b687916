import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

import workbench as wb
from workbench.ui.formula_line import completions
from workbench.ui.table import header, rows_view

SHIFT = Qt.KeyboardModifier.ShiftModifier
SHOPS = {"shop": ["b", "=A1", "C", "d"], "unit sales": [2.0, None, -1.0, 5.0], "size": ["low", "high", "mid", "low"]}


@pytest.fixture(params=["short", "long"])
def table(user, request, monkeypatch):
    """A long table is arranged and sketched behind the window."""
    if request.param == "long":
        for module in (header, rows_view):
            monkeypatch.setattr(module, "QUICK_ROWS", 0)
    project = wb.Document()
    project.add("Shops", wb.Table(SHOPS))
    return user.take(project)[0]


def shown(view, column=0):
    return [view.cells.source(row, column) for row in range(view.cells.count)]


def click_heading(user, view, column, part):
    user.click(view.grid.header.viewport(), view.grid.header.parts_of(column)[["sort", "menu"].index(part)].center())


def filter_by(user, text):
    user.control("L")
    user.control("A")
    user.type(text)


def test_text_in_a_column_of_numbers_is_refused_beside_the_table(user, table):
    user.click_cell(table.grid, 0, 1)
    user.type("lots")
    assert "“lots”" in table.problem.text() and table.table["unit sales"].cell(0) == 2


def test_edits_of_a_sorted_and_filtered_view_reach_the_right_rows(user, table):
    click_heading(user, table, 1, "sort")
    assert shown(table) == ["C", "b", "d", "=A1"]
    filter_by(user, "unit sales > 0")
    assert shown(table) == ["b", "d"] and "For 1 other" in table.filter.showing.text()
    user.click_cell(table.grid, 0, 1)
    user.type("7")
    assert table.table["unit sales"].cells() == [7, None, -1, 5] and shown(table) == ["b", "d"]
    user.control("D")
    assert table.table["unit sales"].cells() == [7, None, -1, 7]
    user.control("Plus")
    assert table.table["shop"].cells() == ["b", "=A1", "C", None, "d"] and shown(table) == ["b", "", "d"]
    user.click_cell(table.grid, 0, 0)
    user.control("Minus")
    assert table.table["shop"].cells() == ["=A1", "C", None, "d"] and shown(table) == ["", "d"]
    for _edit in range(4):
        user.control("Z")
    assert table.table.records() == wb.Table(SHOPS).records() and shown(table) == ["b", "d"]


def test_a_filter_follows_a_renaming_and_says_when_its_column_has_gone(user, table):
    filter_by(user, 'size = "low"')
    with user.window.session.editing() as document:
        document.rename_column("Shops", "size", "Größe")
    user.wait()
    assert table.filter.text() == 'Größe = "low"'
    with user.window.session.editing() as document:
        document.delete_columns("Shops", "Größe")
    user.wait()
    assert "no longer" in table.filter.fault.text() and len(shown(table)) == 4


def test_labels_and_dates_need_no_quotes_and_a_faulty_filter_hides_nothing(user):
    project = wb.Document()
    days = np.array(["2026-01-11", "2026-12-11", "2026-12-12"], "datetime64[D]")
    project.add("T", wb.Table({"Day": days, "Code": ["007", "007", "New York"], "n": [1, 2, 3]}))
    (view,) = user.take(project)
    for typed, rows in (("Day >= 2026-12-11 and code = 007", [1]), ("(Code = New York) or n < 2", [0, 2])):
        filter_by(user, typed)
        assert view.cells.order.tolist() == rows
    filter_by(user, "n > (")
    assert view.filter.fault.isVisible() and view.cells.order is None


def test_typing_goes_on_from_cell_to_cell_and_the_selection_is_summed(user, table):
    user.click_cell(table.grid, 2, 1)
    for text in ("16", "20", "24"):
        user.type(text)
    assert table.table["unit sales"].cells() == [2, None, 16, 20, 24]
    table.grid.selectColumn(1)
    user.wait()
    assert "total 62, average 15.5, count 4" in user.window.status.summary.text()


def test_undo_shows_the_table_that_it_changes(user, table):
    user.click_cell(table.grid, 0, 1)
    user.type("9")
    user.control("T")
    user.type("Ann")
    assert user.views[0].table.columns[0].cells() == ["Ann"]
    user.window.session.show(user.document["Shops"].id)
    user.control("Z")
    assert user.views[0].item.name == "New table"


def test_a_word_or_a_cell_filters_too(user, table):
    filter_by(user, "HIG")
    assert shown(table) == ["=A1"]
    user.click(table.filter.show_all)
    user.click_cell(table.grid, 0, 2)
    table.grid.offer_menu(QPoint())
    user.choose("Show only")
    assert shown(table) == ["b", "d"]


def test_copied_text_stays_text_in_a_spreadsheet_and_pastes_back_whole(user, table):
    user.click_cell(table.grid, 0, 0)
    user.control("A")
    user.control("C")
    assert QGuiApplication.clipboard().text() == "b\t2\tlow\n'=A1\t\thigh\nC\t-1\tmid\nd\t5\tlow\n"
    user.press("Delete")
    assert table.table["shop"].cells() == [None] * 4
    user.control("V")
    assert table.table.records() == wb.Table(SHOPS).records()


def test_a_paste_grows_the_table_and_the_last_row_adds_one(user, table):
    QGuiApplication.clipboard().setText("top\t1,200.5\r\nend\t3\r\n")
    user.click_cell(table.grid, 3, 2)
    user.control("V")
    user.click_cell(table.grid, 5, 0)
    user.type("new")
    assert table.table.columns[3].cells() == [None, None, None, 1200.5, 3, None]
    assert table.table["shop"].cell(5) == "new" and table.grid.currentIndex().row() == 6


def test_replace_keeps_to_the_rows_on_show(user, table):
    filter_by(user, "unit sales > 2")
    user.control("F")
    user.type("LOW")
    assert (table.grid.currentIndex().column(), table.finder.status.text()) == (2, "1 of 1")
    table.finder.new.setText("small")
    user.click(table.finder.all)
    assert table.table["size"].cells() == ["low", "high", "mid", "small"]


def test_a_formula_is_completed_and_follows_edits(user, table):
    user.control("F", shift=True)
    dialog = user.dialog
    dialog.formula.setFocus()
    user.qtbot.keyClicks(dialog.formula, "2 * uni")
    user.qtbot.keyClick(dialog.formula.popup, Qt.Key.Key_Tab)
    user.wait()
    assert dialog.formula.text() == "2 * unit sales" and dialog.preview.text().startswith("4 · – · -2")
    user.click(dialog.go)
    user.click_cell(table.grid, 0, 1)
    user.type("10")
    assert table.table["Formula"].cells() == [20, None, -2, 10]


@pytest.mark.parametrize(
    ("typed", "replaced", "offered"),
    [
        ("1 + 売", 1, ["売上"]),
        ("x > 1 and unit p", 6, ["unit price"]),
        ("[cost (", 7, ["[cost (€)]"]),
        ("rou", 3, ["round("]),
        ('kind = "N', 2, ['"north"']),
        ('kind = "north" or', 2, []),
        ('contains(kind, "uni', 0, []),
    ],
)
def test_completions(typed, replaced, offered):
    table = wb.Table({"売上": [1], "unit price": [1], "cost (€)": [1], "kind": ["north"]})
    assert completions(table, typed) == (replaced, offered)


def test_the_heading_sets_roles_kinds_and_order(user, table):
    click_heading(user, table, 1, "menu")
    user.choose("Role", "Target")
    click_heading(user, table, 2, "menu")
    user.choose("Order")
    user.click(user.dialog.down)
    user.click(user.dialog.down)
    user.click(user.dialog.go)
    click_heading(user, table, 2, "sort")
    assert shown(table, 2) == ["low", "low", "mid", "high"] and table.cells.caption(1) == "number · target"
    click_heading(user, table, 2, "menu")
    user.choose("Keep the rows")
    assert table.table["shop"].cells() == ["b", "d", "C", "=A1"] and table.cells.order is None
    click_heading(user, table, 0, "menu")
    user.choose("Kind", "Number")
    assert "would be lost" in table.problem.text()


def test_a_heading_is_dragged_to_another_place(user, table):
    headings = table.grid.header
    user.drag(
        headings.viewport(), QPoint(30, 55), QPoint(headings.sectionPosition(2) + headings.sectionSize(2) - 9, 55)
    )
    assert table.table.names == ("unit sales", "size", "shop") and headings.visualIndex(0) == 0


def test_a_new_table_takes_a_pasted_sheet_with_its_headings(user):
    user.control("T")
    QGuiApplication.clipboard().setText("Day\tSold\n31.01.2026\t1,5\n01.02.2026\t2,25\n")
    user.click_cell(user.views[0].grid, 0, 0)
    user.control("V")
    user.click(user.dialog.go)
    made = user.views[0].table
    assert (made["Sold"].cells(), made["Day"].kind) == ([1.5, 2.25], "date")


def test_numbers_are_aligned_but_never_shown_as_others(user):
    project = wb.Document()
    project.add(
        "T", wb.Table({"money": np.r_[1.5, 0.125, np.full(998, 2.25)], "thirds": np.r_[1 / 3, 1e-9, np.ones(998)]})
    )
    cells = user.take(project)[0].cells
    assert [cells.text(row, at) for at in (0, 1) for row in (0, 1)] == ["1.50", "0.125", "0.3333", "1e-09"]


def test_export_asks_which_rows_and_leaks_no_others(user, table, tmp_path):
    filter_by(user, 'size = "low"')
    user.will_choose(tmp_path / "out.parquet")
    user.will_answer("The 2 on show")
    user.control("E", shift=True)
    exported = wb.read_table(tmp_path / "out.parquet")
    assert exported["shop"].labels == ("b", "d") and "2 rows" in user.window.status.news.text()
    user.will_choose(tmp_path / "all")
    user.will_answer("All 4")
    user.control("E", shift=True)
    assert wb.read_table(tmp_path / "all.xlsx").records() == wb.Table(SHOPS).records()


def test_a_number_typed_among_percentages_is_one_too(user):
    project = wb.Document()
    project.add("T", wb.Table({"Margin": [0.125, 0.07], "Sales": [1200.5, -15]}))
    project.set_unit("T", "Margin", "%")
    project.set_unit("T", "Sales", "$")
    view = user.take(project)[0]
    user.click_cell(view.grid, 0, 0)
    user.type("15.5")
    assert view.table["Margin"].cells() == [0.155, 0.07]
    assert [view.cells.text(row, at) for at in (0, 1) for row in (0, 1)] == ["15.5%", "7.0%", "$1,200.50", "-$15.00"]


def test_an_edit_in_the_window_reaches_the_settings_of_analyses(user):
    project = wb.Document()
    project.add("T", wb.Table({"First": [1.5, 2.5], "Second": [7.5, 3.5]}))
    chart = project.analyse("histogram", "T")
    project.show("T")
    user.take(project)[0].columns.move(1, 0)
    assert "“First”" in user.window.session.document.run(chart.id).verdict
