"""The neuron, the learning rules and the radial-basis network, against sums by hand and scikit-learn."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import LinearRegression, Perceptron, Ridge, SGDRegressor

import workbench as wb
from workbench.core.chart import Line, Regions
from workbench.models.neural.family.radial import RIDGE

A, B = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
GATES = {"or": A | B, "and": A & B, "xor": A ^ B}
CLASSIFIERS = (wb.perceptron, wb.delta_rule, wb.hebbian_rule, wb.reinforcement_rule, wb.rbf)


def gate(name):
    return wb.Table({"A": A, "B": B, "out": GATES[name]})


def clouds(count=150, classes=("a", "b", "c"), spread=0.5):
    random = np.random.default_rng(0)
    kind = random.integers(len(classes), size=count)
    x, y = (np.array([[0, 0], [4, 0], [2, 4]])[kind] + random.normal(0, spread, (count, 2))).T
    return wb.Table({"x": x, "y": 100 * y, "kind": [classes[at] for at in kind]})


@pytest.mark.parametrize(("name", "bias", "outputs"), [("or", -0.5, A | B), ("and", -1.5, A & B), ("not", 0.5, 1 - A)])
def test_a_neuron_is_a_gate(name, bias, outputs):
    answers = wb.neuron(wb.Table({"A": A, "B": B}), gate=name).tables["outputs"]
    assert answers["output"].cells() == outputs.tolist() and answers["sum"].cell(0) == bias


def test_a_neuron_is_worked_through_in_four_steps():
    timeline = wb.neuron(wb.Table({"x": [1], "y": [2]}), gate="own", weights=[1, 2], threshold=4).timeline
    captions = [timeline.frame(step).caption for step in range(timeline.last_step + 1)]
    assert len(captions) == 4 and "2 × 2 = 4" in captions[1] and "1 + 4 = 5" in captions[2] and "fires" in captions[3]


def test_a_sum_that_is_the_threshold_by_hand_fires():
    assert wb.neuron(wb.Table({"x": [1], "y": [1]}), gate="own", weights=[0.1, 0.7], threshold=0.8).values["fired"] == 1


@pytest.mark.parametrize("method", CLASSIFIERS, ids=lambda method: method.id)
@pytest.mark.parametrize("name", GATES)
def test_every_rule_learns_or_and_and_but_only_a_hidden_layer_learns_xor(method, name):
    for seed in range(5):
        values = method(gate(name), target="out", seed=seed).values
        assert "accuracy" not in values
        assert (values["fit_accuracy"] == 1) == (name != "xor" or method is wb.rbf)


def test_the_perceptron_says_why_it_fails_on_xor():
    assert wb.perceptron(gate("xor"), target="out").verdict.startswith("No straight line")
    assert wb.perceptron(gate("and"), target="out", rate=1e-4).verdict.startswith("The classes were not separated")


def test_the_perceptron_and_the_delta_rule_match_scikit_learn():
    random = np.random.default_rng(1)
    x, is_on, starts = random.uniform(-1, 1, (20, 3)), random.integers(2, size=20), [0.1, -0.2, 0.3, 0.05]
    table = wb.Table({"a": x[:, 0], "b": x[:, 1], "c": x[:, 2], "on": is_on})
    common = {"eta0": 0.1, "max_iter": 7, "tol": None, "shuffle": False, "penalty": None}
    peers = {wb.perceptron: Perceptron(**common), wb.delta_rule: SGDRegressor(learning_rate="constant", **common)}
    for method, peer in peers.items():
        peer.fit(x, 2 * is_on - 1, np.array(starts[:3]), np.array(starts[3:]))
        weights = method(table, target="on", rate=0.1, passes=7, weights=starts).model.weights[0]
        assert weights == pytest.approx(np.append(peer.coef_, peer.intercept_))


def test_the_delta_rule_nears_least_squares_and_refuses_to_diverge():
    random = np.random.default_rng(2)
    x = random.normal(50, 10, (400, 2))
    y = x @ [3, -2] + 1000 + random.normal(0, 5, 400)
    table = wb.Table({"a": x[:, 0], "b": x[:, 1], "y": y})
    answers = wb.delta_rule(table, target="y").model.predict(table)["y"].values
    assert answers == pytest.approx(LinearRegression().fit(x, y).predict(x), abs=2)
    with pytest.raises(wb.Refusal, match="Lower the learning rate"):
        wb.delta_rule(table, target="y", rate=5)


def test_hebb_sums_the_products_of_bipolar_inputs_and_outputs():
    assert wb.hebbian_rule(gate("and"), target="out").tables["weights"]["weight"].cells() == [2, 2, -2]


def test_reinforcement_rewards_penalises_and_keeps_to_its_bound():
    timeline = wb.reinforcement_rule(gate("and"), target="out", bound=2, passes=40).timeline
    outcomes = set()
    for state in map(timeline.state, range(1, timeline.last_step + 1)):
        inputs, answer = np.array([A[state.row], B[state.row], 1]), state.answers[0]
        chance, is_right = 1 / (1 + np.exp(-state.before[0] @ inputs)), answer == GATES["and"][state.row]
        change = answer - chance if is_right else 0.1 * (1 - answer - chance)
        assert state.weights[0] == pytest.approx(np.clip(state.before[0] + change * inputs, -2, 2))
        outcomes.add((is_right, np.abs(state.weights).max() == 2))
    assert len(outcomes) == 4


@pytest.mark.parametrize("method", CLASSIFIERS, ids=lambda method: method.id)
def test_three_classes_are_scored_on_unseen_rows_and_noise_scores_as_noise(method):
    table = clouds()
    result = method(table, target="kind", new_rows=wb.Table({"x": [4], "y": [0]}))
    assert result.values["accuracy"] > 0.95 and result.tables["predictions"]["prediction"].cells() == ["b"]
    assert method(clouds(400, ("a", "b"), spread=1e4), target="kind").values["accuracy"] < 0.6


def test_the_line_is_drawn_where_the_answer_changes():
    result = wb.perceptron(clouds(classes=("yes", "no")), target="kind")
    marks = result.blocks[0].marks
    (line,) = (mark for mark in marks if isinstance(mark, Line))
    x, y = line.x.mean(), line.y.mean()
    assert result.model.predict(wb.Table({"x": [x - 0.01, x + 0.01], "y": [y, y]}))["kind"].cells() == ["yes", "no"]
    assert isinstance(marks[0], Regions) and marks[0].colours[32, 0] != marks[0].colours[32, -1]


def test_a_quantity_is_halved_for_a_rule_of_classes_and_that_is_said():
    x = np.random.default_rng(0).normal(size=51)
    result = wb.perceptron(wb.Table({"x": x, "y": np.argsort(np.argsort(x))}), target="y")
    assert "median, 25" in result.warnings[0] and result.model.neurons.names == ["over 25"]


def test_a_cut_below_the_median_is_not_called_the_median():
    table = wb.Table({"x": np.arange(60.0) % 13, "y": np.minimum(np.arange(60.0), 15)})
    assert any("is at its highest, over 14" in warning for warning in wb.perceptron(table, target="y").warnings)


def test_the_radial_weights_are_those_of_least_squares():
    x = np.random.default_rng(3).uniform(0, 10, 200)
    table = wb.Table({"x": x, "y": np.sin(x)})
    result = wb.rbf(table, target="y")
    model = result.model
    hidden = np.exp(-cdist(model.encoding.encode(table), model.centres, "sqeuclidean") / (2 * model.widths**2))
    fitted = Ridge(RIDGE * len(x)).fit(hidden, np.sin(x)).predict(hidden)
    assert model.predict(table)["y"].values == pytest.approx(fitted, abs=1e-6)
    assert result.timeline.end.errors[-1] == pytest.approx(np.mean((fitted - np.sin(x)) ** 2), abs=1e-9)
    assert result.values["r2"] > 0.99


@pytest.mark.parametrize("method", [*CLASSIFIERS[:4], wb.competitive, wb.fuzzy_art])
def test_stepping_through_a_long_table_ends_on_the_same_bits(method):
    frame = clouds(6000, spread=2).to_pandas()
    frame[[f"z{at}" for at in range(37)]] = np.random.default_rng(1).normal(size=(len(frame), 37))
    settings = {"target": "kind"} if method in CLASSIFIERS else {"vigilance": 0.4} if method is wb.fuzzy_art else {}
    timeline = method(frame, **settings, **{} if method is wb.hebbian_rule else {"passes": 3}).timeline
    state = timeline.algorithm.start()
    while not state.finished:
        state = timeline.algorithm.advance(state, 1)
    assert np.array_equal(state.weights, timeline.end.weights) and state.history == timeline.end.history


def test_a_shuffled_row_is_captioned_with_its_own_target():
    table = wb.Table({"x": np.arange(40.0) % 7, "y": 1000 + 10 * np.arange(40.0)})
    timeline = wb.delta_rule(table, target="y").timeline
    for step in (1, 2, 45):
        row = timeline.algorithm.territory.rows[timeline.state(step).row]
        assert f"row {row + 1}: " in (caption := timeline.frame(step).caption)
        assert f"misses {1000 + 10 * row:,} " in caption


def test_the_wrong_number_of_weights_is_refused():
    with pytest.raises(wb.Refusal, match="Give 3 weights, not 2"):
        wb.perceptron(gate("or"), target="out", weights=[1, 1])


def test_every_lesson_of_the_example_runs_and_every_step_is_captioned():
    project = wb.open_example("logic-gates")
    lessons = [item for item in project.project.items if item.method]
    assert len({item.method for item in lessons}) == 10
    for item in lessons:
        result = project.job(item.id).fed(project.content_of).run().result
        assert item.notes and not result.warnings
        assert all(result.timeline.frame(step).caption for step in range(result.timeline.last_step + 1))
