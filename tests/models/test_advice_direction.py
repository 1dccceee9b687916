"""Advice runs the right way for costs, and Decide knows what each tool recommends."""

import pytest

import workbench as wb
from workbench.formats.calculations import read_calculation
from workbench.models.calculation.direction import named_direction
from workbench.models.registry import find_method
from workbench.project.standing import suggested_choice, with_links


def fleet(name, formula="=Vans * Lease + max(0, Km - Vans * 28000) * Overtime", **cells):
    rows = [
        {"name": "Vans", "value": 6, "low": 5, "high": 12, "role": "choice", "whole": "yes"},
        {"name": "Km", "value": 250_000, "low": 240_000, "high": 260_000},
        {"name": "Lease", "value": 6000, "low": 5500, "high": 6500},
        {"name": "Overtime", "value": 0.5},
    ]
    return wb.calculation_of([*rows, {"name": name, "value": formula, **cells}])


@pytest.mark.parametrize(
    ("sign", "names"),
    [
        (-1, "total_cost; TotalCost; Cost of sales; NPV of costs; Lead time; Lost sales; Income tax; Value at risk"),
        (-1, "P(Default = yes); P(Risk = high); Cost per sale; Loan balance"),
        (1, "Cost savings; Profit after costs; Profit or loss; Risk-adjusted return; NPV; P(Default = no)"),
        (0, "Total; Costume; Net after tax; Net of costs; P(Rain = yes); Rent"),
    ],
)
def test_names_show_a_direction(sign, names):
    assert {name: named_direction(name) for name in names.split("; ")} == dict.fromkeys(names.split("; "), sign)


@pytest.mark.parametrize("name", ["Running cost", "Total"])
def test_every_tool_lowers_a_cost(name):
    model = fleet(name)
    assert wb.what_if(model).values["choice"] == "Vans at 9"
    assert wb.payoff_table(model).values["winners"] == ("Vans = 12",)
    assert wb.two_way(model).values["choice"] == "Vans = 12"
    assert wb.scenarios(model).tables["scenarios"][name].cell(0) == 6 * 6500 + 46_000
    assert wb.risk(model, alternatives={"Few": {"Vans": 5}, "Nine": {"Vans": 9}}).values["choice"] == "Nine"


def test_what_is_said_goes_before_what_is_worked_out():
    assert wb.what_if(fleet("Total"), minimize=False).values["choice"] == "Vans at 5"
    said = wb.what_if(fleet("Total", better="more"))
    assert (said.values["choice"], said.warnings) == ("Vans at 5", ())
    assert wb.what_if(fleet("Total", better="more"), minimize=True).values["choice"] == "Vans at 9"


def test_costs_written_as_negative_amounts_are_raised():
    model = fleet("Cost", "=-Vans * Lease - max(0, Km - Vans * 28000) * Overtime")
    assert wb.what_if(model).values["choice"] == "Vans at 9"


def test_the_best_move_finds_a_peak_between_the_swept_values():
    price = {"name": "Price", "value": 20, "low": 0, "high": 100, "role": "choice"}
    model = wb.calculation_of([price, {"name": "Profit", "value": "=(Price - 10) * (64.6 - Price)"}])
    assert wb.what_if(model).values["choice"] == "Price at 37.3"


def test_saved_totals_follow_their_parts(tmp_path):
    rows = "Staff,4\nRent,100\nPower,50\nSubtotal,150\nAds,30\nFairs,20\nSales total,50\nTotal,200\nTotal floors,3"
    (path := tmp_path / "budget.csv").write_text("name,value\n" + rows)
    model = read_calculation(path)
    assert [each.name for each in model.outputs] == ["Subtotal", "Sales total", "Total"]
    assert model.evaluate({"Rent": 110, "Ads": 31, "Staff": 9}, ["Total"])[0][0] == 211


def test_an_average_is_no_option():
    sites = {"Site": ["Better", "A", "B", "Average"], "Rent": ["less", "4", "2", "3"], "Size": ["more", "9", "5", "7"]}
    assert len(wb.goals(wb.Table(sites)).tables["ranking"]) == 2


def test_cells_typed_with_commas_are_pairs():
    result = wb.game(wb.Table({"We": ["hold", "cut"], "hold": ["10,10", "12,0"], "cut": ["0,12", "1,2"]}))
    assert [result.values[name] for name in ("choice", "value", "rival_value")] == ["cut", 1, 2]


@pytest.mark.parametrize(
    ("id", "choice"),
    [
        ("plan", "20 Chairs and 15 Tables"),
        ("break-even", "Sell at least 6,000 units"),
        ("goal-seek", "Price at 23.33"),
        ("what-if", "Price at 30"),
        ("calculate", "Price at 25"),
        ("goals", "South"),
        ("decision-tree", "Launch"),
        ("two-way", ""),
    ],
)
def test_decide_suggests_the_recommendation(id, choice):
    method = find_method(id)
    assert suggested_choice(method(method.starter())) == choice


def test_a_tree_has_exact_risks():
    result = wb.risk(find_method("decision-tree").starter())
    assert (result.values["choice"], result.values["chance_of_loss"]) == ("Launch", pytest.approx(0.6))
    assert "“Sell the idea”: it is 30 at worst" in result.verdict


def test_a_record_follows_links_through_a_calculation_into_a_tree():
    project = wb.Document()
    project.add("Orders", wb.Table({"Amount": [100, 200]}))
    project.add("Plan", wb.Calculation())
    project.set_figure("Plan", "Sales", "=sum(Orders!Amount)")
    project.add("Tree", find_method("decision-tree").starter())
    project.set_branch("Tree", ["Launch", "High"], payoff="=Plan!Sales")
    record = project.record_decision("Tree")
    project.set_cells("Orders", {(0, "Amount"): "0"})
    result = project.run(record.id)
    moves = [(row["figure"], row["then"], row["now"]) for row in result.tables["moves"].records()]
    assert moves == [
        ("Payoff of Demand: High", "300", "200"),
        ("Launch", "50", "10"),
        ("Value of the tree", "50", "30"),
        ("Sales", "300", "200"),
        ("Row 1: Amount", "100", "0"),
    ]
    assert with_links(project, project["Tree"]).evaluate({}, ["Launch"])[0][0] == 10
    assert result.verdict.endswith("Look again: the advice is now Sell the idea.")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('we,hold,cut\nhold,"10,10","0,12"\ncut,"12,0","1,2"\n', 1),
        ("we;a;b\nx;3,3;-1,5\ny;5,-1;1,1\n", 1),
        ("we;a;b\nx;3,5;0\ny;5,5;1,5\n", 1.5),
    ],
)
def test_a_file_of_pairs_is_told_from_one_of_decimals(tmp_path, text, value):
    (path := tmp_path / "game.csv").write_text(text)
    assert wb.game(wb.read_table(path)).values["value"] == value
