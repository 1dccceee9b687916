import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import workbench as wb
from workbench.models.calculation.typing import starting_calculation
from workbench.models.exploring.subject import written
from workbench.project.document import Document
from workbench.ui.decision.link_dialog import LinkDialog
from workbench.ui.results.model_fields import value_in


@pytest.fixture
def view(user):
    document, prices = Document(), np.linspace(20, 30, 60)
    waits = np.random.default_rng(0).normal(50, 5, 60)
    document.add("Sales", wb.Table({"Price": prices, "Sold": 9000 - 200 * prices, "Wait": waits}))
    document.analyse("regression", "Sales", "Demand", target="Sold", columns=["Price"])
    document.show(document.add("Plan", starting_calculation()).id)
    return user.take(document)[0]


def test_a_formula_is_typed_before_its_input_and_follows_a_renaming(user, view):
    user.click_cell(view.grid, 5, 0)
    user.type("Net", "Tab")
    user.type("=Prof", None)
    assert view.grid.entry.editor.offers.stringList() == ["Profit"]
    user.qtbot.keyClick(view.grid.entry.editor.popup, Qt.Key.Key_Tab)
    user.type("-Rent")
    assert "“Rent”" in view.sheet.fault(5) and view.sheet.text(4, 1) == "10,000"
    user.type("Rent", "Tab")
    user.type("2500")
    assert view.sheet.text(5, 1) == "7,500"
    user.click_cell(view.grid, 6, 0)
    user.type("Lease")
    assert view.sheet.source(5, 1) == "=Profit-Lease"
    user.control("Z")
    assert view.sheet.source(5, 1) == "=Profit-Rent"


def test_a_percentage_stays_one_in_its_range_and_in_the_tools(user, view):
    for column, text in enumerate(["Margin", "40%", "30", "45"]):
        user.click_cell(view.grid, 5, column)
        user.type(text)
    plan = user.document["Plan"].content
    margin = next(each for each in plan.inputs if each.name == "Margin")
    assert (margin.low, margin.base, margin.high) == (0.3, 0.4, 0.45)
    assert written(margin, margin.low) == "30%"
    assert value_in("35", margin) == value_in("35%", margin) == 0.35


def test_the_bar_edits_the_cell_and_a_bad_range_shows_there(user, view):
    user.click_cell(view.grid, 0, 1)
    user.click(view.bar)
    view.bar.selectAll()
    user.type("40")
    assert "not between" in view.help.text() and "waits for “Price”" in view.sheet.fault(4)
    user.click_cell(view.grid, 0, 3)
    user.type("lots")
    assert "“lots” is not a number" in view.problem.text()
    user.type("45")
    assert view.sheet.text(4, 1) == "100,000"


@pytest.mark.parametrize(
    "text", ["Tax\t20%\t10%\t30%\nDue\t=Tax*Profit\n", "Max\tItem\tBase\tMin\n30%\tTax\t20%\t10%\n\tDue\t=Tax*Profit\n"]
)
def test_rows_are_pasted_with_or_without_a_header_and_deleted(user, view, text):
    QApplication.clipboard().setText(text)
    user.click_cell(view.grid, 5, 0)
    user.control("V")
    assert [view.sheet.text(*at) for at in ((5, 3), (6, 1))] == ["30%", "2,000"]
    user.click_cell(view.grid, 5, 0)
    user.press("Delete")
    assert "Tax, which has been deleted" in view.sheet.fault(5)


def test_a_distribution_is_fitted_and_correlated(user, view):
    user.click_cell(view.grid, 2, 1)
    user.click(view.distribution)
    user.click(user.dialog.fit)
    user.choose("Sales", "Wait")
    user.click(user.dialog.go)
    assert view.calculation.figure("Unit cost").as_input({}).base == pytest.approx(50, abs=1)
    user.click(view.more)
    user.choose("Correlate with", "Volume")
    user.type("-0.4")
    assert view.calculation.inputs[1].correlations == {"Unit cost": -0.4}


def test_a_forecast_is_linked_by_choosing(user):
    document = Document()
    document.add("Sales", wb.Table({"Sold": [100.0, 104, 98, 103, 101, 97, 102, 99, 105, 100, 96, 103]}))
    forecast = document.analyse("forecast", "Sales", "Ahead", target="Sold", methods=["naive"])
    high = document.run(forecast.id).model.figure("high").cell
    document.show(document.add("Plan", starting_calculation()).id)
    view = user.take(document)[0]
    user.click_cell(view.grid, 1, 1)
    user.click(view.link)
    dialog = view.findChild(LinkDialog)
    dialog.source.setCurrentText("Ahead")
    user.wait()
    assert (dialog.text, dialog.picker.inputs) == ("Ahead!likely", {})
    dialog.picker.figure.setCurrentText("high")
    dialog.accept()
    user.wait()
    assert (view.sheet.source(1, 1), float(view.sheet.text(1, 1))) == ("=Ahead!high", high)


def test_a_model_that_is_not_yet_learned_is_linked_by_choosing(user, view):
    user.click_cell(view.grid, 1, 1)
    user.click(view.link)
    dialog = view.findChild(LinkDialog)
    assert dialog.text == "sum(Sales!Price)"
    dialog.source.setCurrentText("Demand")
    user.wait()
    dialog.accept()
    user.wait()
    assert (view.sheet.source(1, 1), view.sheet.text(1, 1)) == ("=Demand!prediction(Price = Price)", "4,000")
