import pytest

import workbench as wb

MIX = "Product,Price,Unit cost,Volume,Fixed cost\nA,20,12,3000,\nB,50,30,1000,\nRent,,,,33000\n"


@pytest.fixture
def run(tmp_path):
    def run(text, **settings):
        (tmp_path / "p.csv").write_text(text, "utf-8")
        return wb.break_even(wb.read_table(tmp_path / "p.csv"), **settings)

    return run


def test_one_product(run):
    result = run("price,unit_cost,volume,fixed_cost\n25,15,6000,50000\n", target_profit=20_000, unit="€")
    expected = {"break_even_units": 5000, "break_even_revenue": 125_000, "margin_of_safety": 1 / 6, "profit": 10_000}
    expected |= {"target_units": 7000, "contribution_ratio": 0.4, "operating_leverage": 6}
    assert {name: result.values[name] for name in expected} == pytest.approx(expected)
    assert "€125,000" in result.verdict and not result.warnings
    assert result.tables["switches"]["needed"].cells() == pytest.approx([5000, 70 / 3, 50 / 3, 60_000])


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        (MIX, {}),
        (
            "ITEM; Selling Price (€) ;Variable cost per unit;Units sold\n"
            "A;20,00 €;12,00 €;3000\n\nB;50,00 €;30,00 €;1000\n",
            {"fixed_cost": 33_000},
        ),
        ("Name,Sales mix,UnitPrice,VariableCost,Overheads\nA,75%,20,12,13000\nB,25%,50,30,20000\n", {}),
        ("Figure,A,B\nPrice,20,50\nUnit cost,12,30\nQuantity,3,1\nFixed costs,33000,\n", {}),
        (MIX + "Total,,,4000,33000\n", {}),
    ],
)
def test_a_mix_however_it_is_typed(run, text, settings):
    assert run(text, **settings).tables["products"]["break_even_units"].cells() == pytest.approx([2250, 750])


@pytest.mark.parametrize("own", [None, 3000, 33_000])
def test_a_typed_row_of_totals_is_no_product_but_may_hold_the_fixed_costs(own):
    figures = {"Price": [20, 50, None], "Cost": [12, 30, None], "Units": [3, 1, 4], "Fixed": [own, None, 33_000]}
    result = wb.break_even(wb.Table({"Product": ["A", "B", "Total"], **figures}))
    assert result.values["break_even_units"] == pytest.approx(3000) and "totals" in result.warnings[0]


def test_the_table_of_a_calculation_is_read_as_one_product(run):
    rows = "price,25,,\nunit_cost,15,,\nfixed_cost,50000,,\nvolume,6000,4000,9000\nprofit,=price*volume,,\n"
    assert run("name,value,low,high\n" + rows).values["break_even_units"] == 5000


def test_a_loss_and_a_weak_product_get_advice(run):
    result = run("Product,Price,Cost,Volume,Colour\nA,20,10,900,1\nB,5,6,100,2\n", fixed_cost=17_800)
    assert "sell 100% more" in result.verdict and "drop “B”" in result.values["mix"]
    assert result.values["margin_of_safety"] == pytest.approx(-1) and "Colour" in result.warnings[0]


def test_units_are_rounded_up_but_not_for_rounding_error(run):
    assert "at least 34 units" in run("Price,Cost\n4,1\n", fixed_cost=100).verdict
    assert "at least 1,000 units" in run("Price,Cost\n0.3,0.2\n", fixed_cost=100).verdict


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Price,Cost,Fixed\n10,10,5\n", "No volume breaks even"),
        ("Price,Cost\n10,4\n", "fixed costs"),
        ("Product,Fee,Cost,Fixed\nA,10,4,5\n", "“Price”"),
        ("Product,Price,Cost,Fixed\nA,10,4,5\nB,9,4,\n", "mix"),
        ("Product,Price,Cost,Volume,Fixed\nA,10,,5,5\nB,9,4,5,\n", "“A”.*empty"),
        ("Product,Price,Cost,Fixed\nA,10,-4,5\n", "below zero"),
        ("Product,Price,Cost,Fixed\nA,ten,4,5\n", "not a number"),
        ("Product,Price,List price,Cost,Fixed\nA,9,10,4,5\n", "Keep one"),
    ],
)
def test_what_cannot_be_used_is_named(run, text, cause):
    with pytest.raises(wb.Refusal, match=cause):
        run(text)


def test_it_goes_on_as_a_calculation():
    project = wb.Document()
    project.add("Products", wb.break_even.starter())
    analysis = project.analyse("break-even", "Products", unit="€")
    calculation = project.take_offer(analysis.id, "calculation").content
    assert wb.what_if(calculation).values["result"] == project.run(analysis.id).values["profit"] == 30_000


def test_products_that_differ_only_in_case_make_a_calculation():
    project, cells = wb.Document(), {"Product": ["M", "m"], "Price": [5, 9], "Unit cost": [2, 4], "Volume": [10, 20]}
    analysis = project.analyse("break-even", project.add("Products", wb.Table(cells)).id, fixed_cost=30).id
    assert project.run(project.take_offer(analysis, "calculation").id).values["result"] == 100
