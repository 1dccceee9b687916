from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import workbench as wb
from workbench.core.blocks import PLAIN
from workbench.core.errors import Cancelled
from workbench.core.progress import watched_by
from workbench.models.risk.advising import about
from workbench.models.risk.drawing import Uncertainties, hypercubes


def sheet(periods=1, **figures):
    rows = [{"name": name} | (cell if isinstance(cell, dict) else {"value": cell}) for name, cell in figures.items()]
    return wb.calculation_of(rows, periods)


def normal(**correlations):
    return {"value": "normal(0; 1)", "correlations": correlations}


def newsvendor():
    order = {"value": 100, "low": 0, "high": 200, "role": "choice"}
    return sheet(order=order, demand="uniform(0; 200)", profit="=10 * min(order, demand) - 4 * order")


def test_a_hypercube_has_one_draw_in_every_slice():
    chances = hypercubes(np.random.default_rng(0), 3, 250, 100)
    assert (np.sort(np.floor(chances[:, 100:200] * 100)) == np.arange(100)).all()
    assert chances.shape == (3, 250) and abs(np.corrcoef(chances)[0, 1]) < 0.2


def test_low_likely_and_high_make_a_triangle_and_choices_are_not_drawn():
    price = {"value": 25, "low": 1, "high": 99, "role": "choice"}
    volume = {"value": 6000, "low": 4000, "high": 9000}
    result = wb.risk(sheet(price=price, volume=volume, profit="=(price - 15) * volume - 50000"))
    exact = stats.triang(0.4, -10000, 50000)
    for name, share in (("p10", 0.1), ("p50", 0.5), ("p90", 0.9)):
        assert result.values[name] == pytest.approx(exact.ppf(share), abs=10)
    assert result.values["mean"] == pytest.approx(exact.mean(), abs=1)
    assert result.values["chance_of_loss"] == pytest.approx(0.1, abs=1e-3)
    assert result.values["expected_shortfall"] == pytest.approx(exact.expect(ub=exact.ppf(0.05)) / 0.05, abs=10)
    assert result.tables["drivers"]["input"].cells() == ["volume"] and "chance of loss is 10%" in result.verdict


def test_a_cost_is_risky_at_its_upper_end():
    model = sheet(work="normal(100; 10)", cost="=work")
    result = wb.risk(model, minimize=True, threshold=110)
    assert result.values["chance_of_loss"] == pytest.approx(0.1587, abs=1e-3) and "going over 110" in result.verdict
    assert result.values["expected_shortfall"] == pytest.approx(120.627, abs=0.02)
    assert wb.risk(model, minimize=True).values["chance_of_loss"] == pytest.approx(0.5, abs=1e-3)
    assert "Less is better" in wb.risk(model, draws=100).warnings[0]


def test_a_probability_has_no_chance_of_loss_until_a_threshold_is_set():
    tree = wb.open_example("maintenance").run("What drives failures").model
    for output in tree.outputs:
        result = wb.risk(tree, output=output.name, draws=2000)
        assert "chance_of_loss" not in result.values and "set a threshold" in result.verdict
        assert "loss" not in result.verdict + result.values["what_would_change_it"]
    result = wb.risk(tree, threshold=0.5, draws=2000)
    assert result.values["chance_of_loss"] > 0.2 and "falling below 50%" in result.verdict


@pytest.mark.parametrize(
    ("name", "formula", "chance"), [("units", "=x", None), ("profit", "=x", 0), ("c", "=x - 15", 0.5)]
)
def test_zero_is_the_threshold_only_where_a_loss_is_conceivable(name, formula, chance):
    result = wb.risk(sheet(x="uniform(10; 20)", **{name: formula}), draws=2000)
    assert result.values.get("chance_of_loss") == chance


def test_an_unnamed_case_reads_as_what_it_sets():
    cases = {"": {"order": 120}, "Small": {"order": 20}}
    assert wb.risk(newsvendor(), alternatives=cases, draws=2000).verdict.startswith("Choose “order = 120”")
    assert wb.scenarios(newsvendor(), scenarios=cases).values["best"] == "order = 120"
    assert "order = 120" in wb.payoff_table(newsvendor(), alternatives=cases).tables["payoffs"].columns[0].cells()


def test_the_sampling_error_covers_the_truth_about_nineteen_times_in_twenty():
    model, truths = sheet(a=normal(), b=normal(), c="=a * b + a"), {"mean": 0, "chance_of_loss": 0.5}
    results = [wb.risk(model, draws=1013, seed=seed).tables["errors"] for seed in range(150)]
    for name, truth in truths.items():
        estimates, errors = np.array([errors[name].values for errors in results]).T
        assert 0.9 <= np.mean(np.abs(estimates - truth) <= errors) < 1


@pytest.mark.parametrize("strength", [-1, -0.6, 0.3, 1])
def test_inputs_get_their_rank_correlation_and_keep_their_distributions(strength):
    model = sheet(a={"value": "exponential(5)", "correlations": {"b": strength}}, b="pert(0; 1; 8)", c="=a + b")
    drawn = Uncertainties(model, None, 0).draw(50_000, 2500, 0)
    assert stats.spearmanr(drawn["a"], drawn["b"]).statistic == pytest.approx(strength, abs=0.01)
    assert (drawn["a"].mean(), drawn["b"].mean()) == pytest.approx((5, 2), rel=0.01)


def test_impossible_correlations_are_named_and_the_innocent_are_not():
    with pytest.raises(wb.Refusal, match=r"“a” with “b” 0\.9, “a” with “c” 0\.9 and “b” with “c” 0") as raised:
        wb.risk(sheet(a=normal(b=0.9, c=0.9), b=normal(), c=normal(), d=normal(a=0.1), e="=a + b + c + d"))
    assert "“d”" not in str(raised.value)


def test_drivers_find_a_bend_as_well_as_a_slope():
    drivers = wb.risk(sheet(a=normal(), b="uniform(-3; 3)", idle=normal(), c="=a + b^2")).tables["drivers"]
    assert drivers["input"].cells() == ["b", "a", "idle"]
    assert drivers["share"].cells() == pytest.approx([7.2 / 8.2, 1 / 8.2, 0], abs=0.01)


def test_draws_without_an_answer_are_counted_in_the_verdict():
    result = wb.risk(sheet(a="uniform(-1; 3)", root="=sqrt(a)"), draws=10_000)
    assert result.values["draws_without_answer"] == 2500 and "25%" in result.verdict and "a at −" in result.warnings[0]
    assert result.values["mean"] == pytest.approx(2 / 3**0.5, abs=1e-3)
    with pytest.raises(wb.Refusal, match="finite answer"):
        wb.risk(sheet(a="uniform(1; 3)", b="=a / 0"))


def test_an_average_that_rests_on_a_few_draws_is_doubted():
    assert "extreme" in wb.risk(sheet(a=normal(), b="=1 / a")).warnings[0]


def test_alternatives_meet_the_same_draws():
    result = wb.risk(newsvendor(), alternatives={f"Order {size}": {"order": size} for size in (40, 120, 180)})
    table, advice = result.tables["alternatives"], result.values["what_would_change_it"]
    assert result.values["choice"] == "Order 120" and result.verdict.startswith("Choose “Order 120”")
    assert table["mean"].cells() == pytest.approx([360, 270, 200], abs=0.1)
    assert table["chance_of_being_best"].cells() == pytest.approx([0.36, 0.28, 0.36], abs=1e-3)
    assert "“Order 40” does better if demand is up to about 72." in advice and "about 144 or more" in advice
    assert "worth about 158." in advice and "choose “Order 40”" in advice


def test_results_can_be_the_alternatives_and_a_tie_is_called_one():
    model = sheet(a=normal(), b=normal(), buy="=10 + a", lease="=9 + a", rent="=10 + a", borrow="=10 + a * b")
    assert wb.risk(model, output="buy", against=["lease"], minimize=True).values["choice"] == "lease"
    assert "the same in every draw" in wb.risk(model, output="buy", against=["rent"]).verdict
    assert "too close to call" in wb.risk(model, output="buy", against=["borrow"]).verdict


def test_one_alternative_is_compared_with_the_model_as_it_stands():
    result = wb.risk(newsvendor(), alternatives={"More": {"order": 200}}, draws=1000)
    assert result.values["choice"] == "As it stands"


def test_it_refuses_a_model_with_nothing_to_draw(small_bif):
    with pytest.raises(wb.Refusal, match="Nothing here is uncertain"):
        wb.risk(sheet(a=1, b="=a"))
    with pytest.raises(wb.Refusal, match="no uncertain amounts"):
        wb.risk(wb.read_network(small_bif))


def test_a_learned_model_is_drawn_over_its_range_and_says_so():
    x = np.linspace(0.5, 10.5, 50)
    result = wb.risk(wb.regression(wb.Table({"x": x, "y": 2 * x + np.sin(9 * x)}), target="y").model, draws=2000)
    assert result.values["mean"] == pytest.approx(11, abs=0.3) and "leaves out" in result.warnings[0]


def test_it_can_be_cancelled():
    def cancel(share):
        if (share or 0) > 0.01:
            raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        wb.risk(newsvendor(), draws=10_000_000)


def running_total(**more):
    return sheet(25, step=normal(**more), other=normal(), total="=previous(total) + step")


def test_savings_grow_as_in_the_textbook():
    result = wb.projection(sheet(12, cash={"value": "=previous(cash) * 1.01 + 100", "start": 1000}), target=2000)
    assert result.values["mean"] == pytest.approx(2395.08, abs=0.005) and result.values["steady_state"] is None
    assert len(result.tables["periods"]) == 12 and "reaches 2,000 in period 9" in result.verdict


@pytest.mark.parametrize("method", [wb.projection, wb.risk])
@pytest.mark.parametrize(("afresh", "deviation"), [(None, 25), (["step"], 5)])
def test_an_input_is_drawn_once_unless_it_is_drawn_each_period(method, afresh, deviation):
    result = method(running_total(), afresh=afresh, draws=20_000)
    assert result.values["p90"] == pytest.approx(1.2816 * deviation, rel=0.03)


def test_correlated_inputs_are_drawn_at_the_same_times():
    with pytest.raises(wb.Refusal, match="both each period"):
        wb.projection(running_total(other=0.5), afresh=["step"])


@pytest.mark.parametrize(
    ("formula", "steady"),
    [
        ("0.9 * previous(x) + 50", 500),
        ("0.9995 * previous(x) + 1", 2000),
        ("-0.5 * previous(x) + 30", 20),
        ("0.5 * previous(x)", 0),
        ("previous(x) + 0.3 * previous(x) * (1 - previous(x) / 800)", 800),
        ("previous(x) + 1", None),
        ("5 - previous(x)", None),
        ("sqrt(previous(x)^2 + 1)", None),
        ("3 * previous(x)", None),
    ],
)
def test_the_steady_state_is_found_only_if_there_is_one(formula, steady):
    found = wb.projection(sheet(6, x={"value": f"={formula}", "start": 10})).values["steady_state"]
    assert found == pytest.approx(steady)


@pytest.mark.parametrize(("error", "said"), [(0.05, "9,063"), (0.9, "9,063"), (7, "9,060"), (700, "9,060")])
def test_a_headline_is_rounded_once(error, said):
    assert about(SimpleNamespace(style=PLAIN), 9063.46, error) == said
