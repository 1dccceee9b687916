"""A shop's order lines, forecast, totalled and described with the default settings."""

from dataclasses import replace

import numpy as np
import pytest

import workbench as wb
from workbench.core.formula import written_name
from workbench.models.discovery.groups.profiles import profile_of, traits_of

MONTHS = np.datetime64("2024-01") + np.arange(36)
SETTINGS = {"target": "Qty", "group": "Product", "horizon": 3, "methods": ["naive", "smoothing", "theta"]}
# One month is a net return, and the last whole month has no order.
GRINDERS = [2, 1, 3, 1, 0, 2, 1, -1, 4, 1, 0, 0, 2, 5, 1, 1, 3, 0, 1, 2, 1, 4, 1, 0, 1]


@pytest.fixture(scope="module")
def orders():
    random, days = np.random.default_rng(0), np.arange("2024-01-01", "2026-01-25", dtype="M8[D]")
    dates = {name: days.repeat(random.poisson(rate, len(days))) for name, rate in (("Coffee", 5), ("Cocoa", 0.5))}
    sold = np.flatnonzero(GRINDERS)
    dates["Grinder"] = MONTHS[sold].astype("M8[D]") + 4
    day = np.concatenate(list(dates.values()))
    return wb.Table(
        {
            "Order no": 1000 + np.arange(len(day)) // 2,
            "Date": day,
            "Month": day.astype("M8[M]"),
            "Customer": [None if at < 7 else f"C{at % 9}" for at in range(len(day))],
            "Product": [name for name, own in dates.items() for _day in own],
            "Qty": np.r_[np.ones(len(day) - len(sold)), np.array(GRINDERS)[sold]],
            "Unit price": random.uniform(2, 9, len(day)),
        }
    )


@pytest.mark.parametrize("time", [{"time": "Date", "by": "month"}, {"time": "Month"}])
def test_a_slow_seller_sold_nothing_in_months_without_orders(orders, time):
    result = wb.forecast(orders, show="Grinder", **SETTINGS, **time)
    assert result.tables["parts"]["value"].cells() == GRINDERS[:-1]
    notes = " ".join(result.warnings)
    assert "drop: 2026-01." in notes
    assert not any(words in notes for words in ("filled with", "may be low", "check their totals", "end early"))
    assert min(result.tables["series"]["low"].cells() + result.tables["forecast"]["low"].cells()) >= 0


def test_readings_of_shops_that_opened_at_different_times_are_no_events():
    months = np.r_[np.delete(MONTHS, 20), MONTHS[12:], MONTHS[24:]]
    table = wb.Table({"Month": months, "Product": ["a"] * 35 + ["b"] * 24 + ["c"] * 12, "Qty": 50 + np.arange(71) % 5})
    assert "filled with estimates (1)" in " ".join(wb.forecast(table, **SETTINGS).warnings)


@pytest.mark.parametrize(("short", "over", "best"), [(1, 1, "likely"), (9, 1, "high"), (1, 9, "low")])
def test_the_plan_to_choose_follows_the_costs(orders, short, over, best):
    project = wb.Document()
    data = project.add("Orders", orders).id
    analysis = project.analyse("forecast", data, time="Month", short_cost=short, over_cost=over, **SETTINGS).id
    decision = project.take_offer(analysis, "plans").id
    assert project.run(decision).values["winners"] == (f"Plan for {best}",)
    payoffs, totals = project.outcome(decision).resolved, project.run(analysis).tables["scenarios"].records()[0]
    assert project.run(decision).values["assumed"].startswith(f"Low is {totals['low']:.0f}, Likely is")
    width = totals["high"] - totals["low"]
    assert payoffs.probabilities == (0.3, 0.4, 0.3) and np.diag(payoffs.cells).tolist() == [0, 0, 0]
    assert [payoffs.cells[0][2] / short, payoffs.cells[2][0] / over] == pytest.approx([-width, -width], abs=1)


def test_what_is_made_of_a_forecast_follows_the_sales(orders, tmp_path):
    project = wb.Document()
    data = project.add("Orders", orders).id
    analysis = project.analyse("forecast", data, "Sales", time="Month", **SETTINGS).id
    decision, inputs = (project.take_offer(analysis, name).id for name in ("plans", "input"))
    name = project[inputs].content.figures[0].name
    project.set_figure(inputs, "Revenue", f"=2 * {name}")
    risk = project.analyse("risk", inputs, draws=1000).id
    tried = project.analyse("what-if", inputs, values={name: 7}).id

    def figures():
        return np.array([project.run(decision).values["score"], *map(project.run(risk).values.get, ("p10", "p90"))])

    before, record = figures(), project.record_decision(decision).id
    first = project.run(analysis).tables["series"].records()[0]
    assert before[2] == pytest.approx(2 * first["high"], rel=0.05) and project.run(tried).values["result"] == 14
    project.set_content(
        data, wb.Table(replace(c, values=10 * c.values) if c.name == "Qty" else c for c in orders.columns)
    )
    assert project.outcome(decision) is None and figures() == pytest.approx(10 * before, rel=0.02)
    assert "moved since" in project.run(record).verdict and project.run(record).values["moved"]
    project.save(tmp_path / "shop.dwb")
    project = wb.open_project(tmp_path / "shop.dwb")
    project.set(risk, seed=1)
    assert figures() == pytest.approx(10 * before, rel=0.03)
    project.remove(analysis)
    for item in (decision, risk):
        with pytest.raises(wb.Refusal, match=r"has no value|deleted"):
            project.run(item)


@pytest.mark.parametrize(("target", "first"), [("Qty (kg)", "Qty kg A"), ("2024 sales", "Forecast 2024 sales A")])
def test_the_inputs_need_no_brackets(target, first):
    products = np.repeat(["A+", "A-", "Salt & pepper, 1.5 kg", "चाय"], 12).tolist()
    table = wb.Table({"Month": np.tile(MONTHS[:12], 4), "Product": products, target: 9 + np.arange(48) % 5})
    project = wb.Document()
    analysis = project.analyse("forecast", project.add("Sales", table).id, **SETTINGS | {"target": target}).id
    names = [figure.name for figure in project.take_offer(analysis, "input").content.inputs]
    assert names[:2] == [first, f"{first} 2"] and len(names) == 4 and names == [*map(written_name, names)]


def test_only_amounts_are_totalled_and_blank_keys_are_reported(orders):
    result = wb.group(orders, by="Customer")
    assert result.table.names == ("Customer", "Rows", "Total of Qty")
    assert all(words in " ".join(result.warnings) for words in ("blank in 7 rows", "“Order no”", "“Unit price”"))
    both = wb.group(orders, by="Product", statistics=["sum", "mean"]).table
    assert both.names[2:] == ("Total of Qty", "Average of Qty", "Average of Unit price")
    assert wb.group(orders, by="Product", columns="Unit price").table.names[2] == "Total of Unit price"
    assert "blank in 7 rows" in wb.pivot(orders, by="Product", across="Customer").warnings[0]


def test_names_tell_amounts_from_codes_and_levels():
    amounts = ["Total price", "No. of items", "Units", "Cost", "Paid", "Hours"]
    others = ["InvoiceNo", "customer_id", "Postcode", "Discount %", "Cost per unit", "Sales price", "Year", "Age"]
    table = wb.Table({"Shop": list("aabb")} | dict.fromkeys(amounts + others, (3, 3, 8, 20)))
    assert wb.group(table, by="Shop").table.names[2:] == tuple(f"Total of {name}" for name in amounts)


@pytest.mark.parametrize("shift", [0, -748])
def test_a_few_large_spenders_do_not_make_the_rest_average(shift):
    spend = wb.Table({"spend": np.r_[np.full(240, 416), np.full(38, 2100), 14_000, 16_000] + shift})["spend"]
    assert traits_of([profile_of(spend, np.repeat([0, 1, 2], [240, 38, 2]), 3)], 0) == "low spend"
    assert traits_of([profile_of(spend, np.arange(280) % 2, 2)], 0) == "no clear difference from the average"
