import numpy as np
import pytest
from scipy.optimize import brentq

import workbench as wb
from workbench.core.errors import Refusal
from workbench.core.finance import irr
from workbench.core.formula import Formula
from workbench.models.calculation.sheet import Calculation
from workbench.models.calculation.typing import calculation_of, starting_calculation, typed_calculation
from workbench.project.document import Document


def rows(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def figures(result):
    return {row["name"]: row.get("fault") or row["value"] for row in result.tables["figures"].records()}


def test_savings_grow_as_in_the_worked_example():
    balance = {"name": "Balance", "value": "=previous(Balance) * (1 + Rate) + Added", "start": 1000}
    result = wb.calculate(calculation_of([*rows(Rate="1%", Added=100), balance], periods=12))
    assert result.verdict == "Balance comes to 2,395.08 after 12 periods."
    assert result.tables["periods"]["Balance"].cells()[:2] == pytest.approx([1110, 1221.1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("npv(10%, -10000, 3000, 4200, 6800)", -10000 / 1.1 + 3000 / 1.21 + 4200 / 1.331 + 6800 / 1.4641),
        ("irr(-100, 0, 121)", 0.1),
        ("irr(-1000,300,400,300)", 0),
        ("irr(-100, 50)", -0.5),
        ("irr(-1, 100)", 99),
        ("irr(-100, 235, -136.5)", 0.05),
        ("payback(-100, 40, 40, 40)", 2.5),
        ("payback(-0.3, 0.1, 0.2)", 2),
        ("payback(-100, 150, -100, 100)", 2.5),
        ("payback(5, 1)", 0),
        ("payback(-100, 10) > 5", 1),
        ("fv(1%, 12, -100, -1000)", 1000 * 1.01**12 + 100 * (1.01**12 - 1) / 0.01),
        ("pmt(10%, 2, 210)", -121),
        ("pmt(0, 4, 100)", -25),
        ("pv(10%, 2, -121)", 210),
    ],
)
def test_financial_functions(text, expected):
    assert Formula.parse(text).evaluate(None) == pytest.approx(expected, abs=1e-9)


def test_rates_of_return_of_many_draws_match_a_root_finder():
    flows = np.random.default_rng(0).uniform(0, 80, (8, 300)) * np.geomspace(0.01, 30, 300)
    flows[0] = -100
    flows[0, 0] = 5
    rates = irr(*flows)
    wanted = [brentq(lambda v, own=own: np.polyval(own[::-1], v), 1e-6, 1e3, xtol=1e-14) for own in flows.T[1:]]
    assert np.isnan(rates[0]) and np.allclose(rates[1:], 1 / np.array(wanted) - 1)


def test_the_flows_of_all_periods_give_a_return_and_a_payback():
    typed = rows(
        Sales=50,
        Flow="=Sales + 10 * (period - 1)",
        Return="=irr(-140, history(Flow))",
        Worth="=npv(Return, history(Flow))",
        Years="=payback(-140, history(Flow))",
    )
    calculation, sales = calculation_of(typed, periods=4), np.linspace(50, 90, 20_000)
    worth, years = calculation.evaluate({"Sales": sales}, ["Worth", "Years"])
    assert np.allclose(worth, 140) and years[0] == pytest.approx(2 + 30 / 70)
    *_earlier, (stepped,) = calculation.course(lambda _period: {"Sales": sales}, ["Years"])
    assert np.array_equal(stepped, years)


def test_an_input_was_as_it_is_before_the_first_period():
    calculation = calculation_of(rows(Price=5, Rise="=Price - previous(Price)"), periods=3)
    assert [rise[0] for (rise,) in calculation.course(lambda at: {"Price": 5 + at**2}, ["Rise"])] == [0, 1, 3]


@pytest.mark.parametrize("text", ["=2 * history(a)", "=abs(history(a))", "=previous(a + 1)"])
def test_periods_are_used_only_as_they_can_be(text):
    with pytest.raises(Refusal, match=r"history\(…\)"):
        calculation_of(rows(a=1, b=text))


def test_a_grid_of_cases_keeps_its_shape():
    price, volume = np.linspace(20, 30, 150)[:, None], np.linspace(4000, 9000, 200)
    (profit,) = starting_calculation().evaluate({"Price": price, "Volume": volume}, ["Profit"])
    assert np.allclose(profit, (price - 15) * volume - 50_000)


def test_a_fault_stops_only_what_rests_on_it():
    calculation = typed_calculation(rows(a="=b", b="=a", c="=a+1", d="=nobody", e="=1/0", f="=min()", g=2, h="=g*3"))
    shown = figures(result := wb.calculate(calculation))
    assert "circle" in shown["a"] and "circle" in shown["b"] and shown["c"] == "It waits for “a”."
    assert "nobody" in shown["d"] and "finite" in shown["e"] and "too few" in shown["f"]
    assert shown["h"] == 6 == calculation.evaluate({}, ["h"])[0] and len(result.warnings) == 5
    with pytest.raises(Refusal, match="circle through"):
        calculation.evaluate({}, ["c"])


def test_edits_follow_through_and_can_be_undone():
    document = Document()
    document.add("Plan", Calculation())
    document.set_figure("Plan", "Profit", "=Sales - Cost")
    document.set_figure("Plan", "Sales", 9, low=5, high=12)
    document.set_figure("Plan", "Cost", "normal(4; 1)", correlations={"Sales": 0.5})
    document.set_figure("Plan", "sales", name="Net sales")
    written = document.run("Plan").tables["calculation"]
    assert (written["value"].cell(0), written["correlations"].cell(2)) == ("=Net sales - Cost", "Net sales: 0.5")
    document.remove_figures("Plan", ["Net sales"])
    assert "Net sales, which has been deleted" in figures(document.run("Plan"))["Profit"]
    document.set_figure("Plan", "Net sales", 20)
    document.move_figure("Plan", "Profit", 2)
    assert list(figures(document.run("Plan")).items())[-1] == ("Profit", 16)
    for _edit in range(3):
        document.undo()
    assert figures(document.run("Plan"))["Profit"] == 5
    with pytest.raises(Refusal, match="More than one"):
        document.set_figure("Plan", "Cost", name="profit")


@pytest.mark.parametrize(("count", "most"), [(1, 2000), (4, 1000), (100, 200)])
def test_looking_back_is_limited_by_its_cost(count, most):
    figures = rows(a=1, total=f"=sum({', '.join(['history(a)'] * count)})", other="=2 * a")
    assert calculation_of(figures, most).evaluate({}, ["total"])[0] == count * most
    too_long = typed_calculation(figures, most + 1)
    assert f"at most {most:,} periods" in too_long.faults["total"].cause and too_long.evaluate({}, ["other"])[0] == 2
    with pytest.raises(Refusal, match="at most"):
        wb.projection(calculation_of(figures, 2), output="total", periods=10_000)


def test_a_rate_of_return_is_the_same_in_every_block_of_cases():
    flows = np.linspace(5, 50, 3001)
    rates = irr(np.float64(-1000), *[flows] * 400)
    assert (flows * (1 - (1 + rates) ** -400) / rates).tolist() == pytest.approx([1000] * len(flows))


def test_an_input_can_be_like_that_of_another_calculation():
    project = Document()
    project.add("Plan", starting_calculation())
    project.add("Ours", Calculation())
    for name, value in {"Sold": "like(Plan!Volume)", "Twice": "=2 * Sold"}.items():
        project.set_figure("Ours", name, value)
    assert project.run(project.analyse("risk", "Ours").id).values["mean"] == pytest.approx(2 * 19_000 / 3, rel=1e-3)
    for value, cause in {"=2 * like(Plan!Volume)": "by itself", "=like(Plan!Profit)": "takes an input"}.items():
        project.set_figure("Ours", "Sold", value)
        assert cause in figures(project.run("Ours"))["Sold"]


def test_a_grid_of_cases_gives_what_the_same_cases_give_in_a_row():
    formula = "=if(a > 2, min(b, a^2.5), npv(0.1, a, b)) + irr(-a, b, b) + payback(-a, b, b, 9) + previous(c)"
    rows = [{"name": "a", "value": 1}, {"name": "b", "value": 1}, {"name": "c", "value": formula}]
    model, down, across = wb.calculation_of(rows, 2), np.linspace(1, 4, 60)[:, None], np.linspace(1, 9, 500)
    flat = {name: own.ravel() for name, own in zip("ab", np.broadcast_arrays(down, across), strict=True)}
    grid = model.evaluate({"a": down, "b": across}, ["c"])[0]
    np.testing.assert_allclose(grid, model.evaluate(flat, ["c"])[0].reshape(60, 500))
