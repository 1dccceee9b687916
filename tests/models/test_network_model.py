"""A network under the tools for any model."""

import numpy as np
import pytest

import workbench as wb
from workbench.models.bayes.model import NetworkModel
from workbench.models.bayes.situation import Known
from workbench.models.exploring.probing import answers_in


@pytest.fixture
def lawn():
    return wb.Network(
        [
            wb.Node("Rain", ("no", "yes"), (), [0.8, 0.2]),
            wb.Node("Hose", ("no", "yes"), ("Rain",), [[0.6, 0.4], [1, 0]]),
            wb.Node("Wet", ("no", "yes"), ("Rain", "Hose"), [[[1, 0], [0.1, 0.9]], [[0.2, 0.8], [0, 1]]]),
        ]
    )


def test_inputs_are_unobserved_until_set(lawn):
    result = wb.what_if(lawn, values={"Rain": "no"})
    assert "P(Wet = yes)" in result.verdict
    assert (result.values["before"], result.values["result"]) == pytest.approx((0.448, 0.36))
    assert wb.tornado(lawn).tables["swings"]["input"].cells() == ["Hose", "Rain"]


def test_it_reasons_backwards_and_sets_what_the_canvas_sets(lawn):
    seen, done = (NetworkModel(lawn, known=Known(**{how: {"Hose": "no"}})) for how in ("evidence", "do"))
    rain = [model.evaluate({"Hose": "yes"}, ["P(Rain = yes)"])[0][0] for model in (seen, done)]
    assert rain == pytest.approx([0, 0.2])


@pytest.mark.parametrize("output", ["P(4 = b)", "P(1 = a)", "P(2 = b)", "P(2 = c)"])
def test_many_cases_at_once_equal_each_by_itself(output):
    random, nodes = np.random.default_rng(2), []
    for at in range(9):
        parents = [str(own) for own in random.choice(at, min(at, 2), replace=False)] if at else []
        table = random.dirichlet(np.ones(3), (3,) * len(parents)) * [1, 1, at != 6]
        nodes.append(wb.Node(str(at), ("a", "b", "c"), parents, table / table.sum(-1, keepdims=True)))
    model = NetworkModel(wb.Network(nodes), known=Known({"1": "a"}, {"2": "b"}, {"8": {"a": 1, "b": 0.2, "c": 0.5}}))
    cases = [{"7": "c", each.name: state} for each in model.inputs for state in each.categories]
    alone = [answers_in(model, [case], [output])[0, 0] for case in cases]
    assert answers_in(model, cases, [output])[0] == pytest.approx(alone, nan_ok=True) and np.isnan(alone).sum() == 1


def test_an_impossible_case_is_refused_alone_and_blank_among_others(lawn):
    with pytest.raises(wb.Refusal, match="impossible together"):
        wb.what_if(lawn, values={"Rain": "yes", "Hose": "yes"})
    result = wb.scenarios(lawn, scenarios={"Both": {"Rain": "yes", "Hose": "yes"}, "Usual": {}})
    assert result.tables["scenarios"]["P(Wet = yes)"].cells() == [None, pytest.approx(0.448)]
    assert "“Both”" in result.warnings[-1]


def test_the_findings_on_the_canvas_count_and_renaming_breaks_nothing(lawn):
    project = wb.Document()
    project.add("Lawn", lawn)
    tried = project.analyse("what-if", "Lawn", output="P(Rain = yes)", values={"Hose": "no"}).id
    project.observe("Lawn", "Wet", "yes")
    project.rename_node("Lawn", "Hose", "Sprinkler")
    figures = [project.run(tried).values[name] for name in ("before", "result", "change")]
    assert figures == pytest.approx([0.16 / 0.448, 1, 0.288 / 0.448])


def test_decisions_are_set_and_the_rest_made_at_their_best():
    well = wb.open_example("wildcatter")["Oil well"].content
    values = {
        "Test": np.array(["(at its best)", "no", "yes", "yes"]),
        "Drill": np.array(["(at its best)"] * 3 + ["yes"]),
    }
    assert well.as_model().evaluate(values, ["Expected utility"])[0] == pytest.approx([22.5, 20, 22.5, 10])
    assert "Choose Test = yes" in wb.what_if(well).verdict
    assert "“Drill = no” takes over if Oil is dry" in wb.two_way(well, choice="Drill").verdict


def test_its_payoff_table_says_that_it_is_a_copy():
    project = wb.open_example("wildcatter")
    table = project.analyse(
        "payoff-table", "Oil well", alternatives={n: {"Test": "no", "Drill": n} for n in ("yes", "no")}
    )
    decision = project.take_offer(table.id, "payoffs")
    assert decision.content.cells[0] == pytest.approx((-70, 50, 200))
    assert any("do not follow" in warning for warning in project.run(decision.id).warnings)


def test_what_a_choice_changes_is_not_taken_as_its_scenario():
    ward = wb.Network(
        [
            wb.Node("Alarms", ("on", "off"), (), [], kind="decision"),
            wb.Node("Frail", ("yes", "no"), (), [0.5, 0.5]),
            wb.Node("Fall", ("yes", "no"), ("Alarms", "Frail"), [[[0.1, 0.9], [0.1, 0.9]], [[0.5, 0.5], [0.3, 0.7]]]),
            wb.Node("Loss", (), ("Alarms", "Fall"), [[-110, -10], [-100, 0]], kind="utility"),
        ]
    )
    assert wb.payoff_table(ward).values["winners"] == ("Alarms = on",)
    typed = wb.payoff_table(ward, scenarios={"fell": {"Fall": "yes"}, "did not": {"Fall": "no"}})
    assert "change the chances of “Fall”" in " ".join(typed.warnings)
