import itertools

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import workbench as wb
from workbench.models.prediction.trees import outlines
from workbench.models.prediction.trees.pruning import feared_errors
from workbench.models.prediction.trees.questionnaire import walk

ID3 = {"split": "gain", "prune": False}


def table_of(header, *rows):
    cells = zip(*(row.split() for row in rows), strict=True)
    return wb.Table(
        {name: [None if c == "?" else c for c in own] for name, own in zip(header.split(), cells, strict=True)}
    )


def block(result, name):
    return next(each for each in result.blocks if each.name == name)


def rules(result):
    return {rule["if"]: rule["then"] for rule in result.tables["rules"].records()}


@pytest.fixture(scope="module")
def people():
    return wb.open_example("eight-people")["Eight people"].content


def test_id3_on_the_eight_people(people):
    result = wb.tree(people, target="aspetto", **ID3)
    assert result.values["entropy"] == pytest.approx(0.954, abs=5e-4) and result.values["root"] == "capelli"
    left = {row["attribute"]: round(row["remainder"], 3) for row in result.tables["gains"].records()}
    assert left == {"statura": 0.951, "occhi": 0.607, "capelli": 0.5}
    assert rules(result) == {
        "capelli = rossi": "bello",
        "capelli = scuri": "brutto",
        "capelli = biondi and occhi = blu": "bello",
        "capelli = biondi and occhi = scuri": "brutto",
    }
    assert result.values["procedure"].startswith("if capelli = biondi:\n    if occhi = blu: aspetto = bello\n")
    assert [twig.text for twig in block(result, "tree").twigs[:2]] == ["capelli?", "occhi?"]
    assert block(result, "rules").members[0].tolist() == [3, 4, 6]


def test_gain_ratio_prefers_fewer_branches(people):
    winner = wb.tree(people, target="aspetto", prune=False).tables["gains"].records()[0]
    assert winner["attribute"] == "occhi" and winner["gain_ratio"] == pytest.approx(0.364184, abs=1e-6)


def test_each_step_shows_its_node_and_entropy_table(people):
    timeline = wb.tree(people, target="aspetto", **ID3).timeline
    assert [len(timeline.frame(step).blocks[0].twigs) for step in range(timeline.last_step + 1)] == [1, 4, 6, 6]
    drawing, table = timeline.frame(2).blocks
    assert [twig.text for twig in drawing.twigs if twig.lit] == ["capelli?", "occhi?"]
    assert [(row["attribute"], row["gain"]) for row in table.table.records()] == [("occhi", 1), ("statura", 0)]


def test_ill_if_fever_or_sneezing():
    assert rules(wb.open_example("fever").run("Who is ill")) == {
        "Fever = yes": "ill",
        "Fever = no and Sneezing = yes": "ill",
        "Fever = no and Sneezing = no": "well",
    }


def test_a_branch_with_no_rows_answers_with_its_parents_majority():
    rows = ["small N no"] * 2 + ["small S no"] * 2 + ["small W no"] + ["big N yes"] * 3 + ["big S no"]
    result = wb.tree(table_of("size wind go", *rows), target="go", new_rows=table_of("size wind", "big W"), **ID3)
    (found,) = result.tables["predictions"].records()
    assert (found["prediction"], found["probability"]) == ("yes", 0.75) and "3 of 4" in found["reason"]


def test_a_row_with_a_gap_is_shared_among_the_branches():
    """Quinlan's weather, with the outlook of one overcast day unknown."""
    rows = ["sun yes"] * 2 + ["sun no"] * 3 + ["cloud yes"] * 3 + ["rain yes"] * 3 + ["rain no"] * 2 + ["? yes"]
    result = wb.tree(table_of("outlook play", *rows), target="play", prune=False)
    (found,) = result.tables["gains"].records()
    assert (found["gain"], found["split_information"]) == pytest.approx((0.199, 1.809), abs=1e-3)
    assert result.tables["rules"]["rows"].cells() == pytest.approx([5 + 5 / 13, 5 + 5 / 13, 3 + 3 / 13])
    answers = result.model.predict(table_of("outlook", "?", "fog"))
    assert answers["P(play = yes)"].cells() == pytest.approx([9 / 14] * 2) and "“fog”" in answers.notes[0]


@pytest.mark.parametrize("is_number", [False, True])
def test_thresholds_match_scikit_learn(is_number):
    random = np.random.default_rng(0)
    points = random.normal(size=(6000, 20)).round(2)
    y = points[:, 0] * points[:, 1] + points[:, 2] + random.normal(size=6000)
    y = y + 1e9 if is_number else np.array(list("abc"))[np.digitize(y, [-1, 1])]
    table = wb.Table({f"x{at}": cells for at, cells in enumerate(points.T)} | {"y": y})
    ours = wb.tree(table, target="y", depth=4, least_rows=30, **ID3).model.predict(table)["y"].cells()
    limits = {"max_depth": 4, "min_samples_leaf": 30}
    if is_number:
        assert np.array(ours) - 1e9 == pytest.approx(
            DecisionTreeRegressor(**limits).fit(points, y - 1e9).predict(points), abs=1e-5
        )
    else:
        assert ours == DecisionTreeClassifier(criterion="entropy", **limits).fit(points, y).predict(points).tolist()


def test_feared_errors_are_c45s():
    feared = feared_errors(np.array([6.0, 9, 1, 0]), np.zeros(4), 0.25)
    assert feared == pytest.approx([6 * 0.206, 9 * 0.143, 0.75, 0], abs=5e-3)


@pytest.mark.parametrize("is_number", [False, True])
def test_pruning_keeps_the_pattern_and_drops_the_noise(is_number):
    random = np.random.default_rng(1)
    columns = dict(zip("abc", random.uniform(size=(3, 500)), strict=True))
    high = columns["a"] > 0.5
    y = 5 * high + random.normal(size=500) if is_number else np.where(high ^ (random.random(500) < 0.1), "up", "down")
    table = wb.Table(columns | {"y": y})
    assert wb.tree(table, target="y").values["leaves"] == 2 and wb.tree(table, target="y", **ID3).values["leaves"] > 40


def test_inputs_that_tell_only_together_are_found():
    rows = [f"{a} {b} {'same' if a == b else 'not'}" for a, b in itertools.product("pq", repeat=2)] * 5
    assert wb.tree(table_of("a b y", *rows), target="y").values["leaves"] == 4


def test_many_gaps_lose_no_weight():
    random = np.random.default_rng(2)
    points = np.where(random.random((4, 3000)) < 0.4, np.nan, random.normal(size=(4, 3000)))
    kinds = [None if at > 29 else f"k{at}" for at in random.integers(45, size=3000)]
    y = np.where(np.nansum(points, axis=0) > 0, "up", "down")
    result = wb.tree(
        wb.Table(dict(zip("abcd", points, strict=True)) | {"k": kinds, "y": y}), target="y", depth=5, **ID3
    )
    nodes = result.model.nodes
    assert nodes.weights[nodes.leaves].sum() == pytest.approx(3000) and result.values["accuracy"] > 0.7


@pytest.mark.parametrize(
    ("cells", "rule"),
    [
        ([0.1, 0.2, 0.3, 0.4], "x ≤ 0.25"),
        ([-900, -700, -100, 5], "x ≤ −400"),
        (np.datetime64("2025-03-01") + np.arange(4), "x ≤ 2025-03-02"),
    ],
)
def test_a_threshold_is_round_and_exact(cells, rule):
    result = wb.tree(wb.Table({"x": cells, "y": list("aabb")}), target="y", **ID3)
    assert rules(result)[rule] == "a" and result.values["fit_accuracy"] == 1


def test_a_large_tree_shows_its_top_and_keeps_every_row(monkeypatch):
    monkeypatch.setattr(outlines, "MOST_TWIGS", 20)
    random = np.random.default_rng(3)
    table = wb.Table({"x": random.normal(size=300), "y": random.choice(["a", "b"], 300)})
    result = wb.tree(table, target="y", **ID3)
    drawing = block(result, "tree")
    assert len(drawing.twigs) <= 20 and "goes on" in drawing.note and sorted(drawing.members.rows) == list(range(300))
    assert "Do not rely" in result.verdict and "guessing" in wb.tree(table, target="y").verdict


def test_the_questionnaire_asks_only_what_it_needs(people):
    model = wb.tree(people, target="aspetto", **ID3).model
    assert [walk(model, told).asks.name for told in ({}, {"Capelli": "BIONDI"}, {"capelli": "?"})] == [
        "capelli",
        "occhi",
        "occhi",
    ]
    assert walk(model, {"capelli": "rossi"})[:3] == (None, "", "bello")
    assert "62.5%" in walk(model, {"capelli": "?", "occhi": "blu"}).sentence
    with pytest.raises(wb.Refusal, match="rossi"):
        walk(model, {"capelli": "verdi"})


def test_a_case_from_the_command_line(command):
    def asked(*answers):
        return command("run", "tree", "example:maintenance", *(f"--case={each}" for each in answers), "--json")[
            "values"
        ]

    assert asked("Vibration (mm/s)=7")["next_question"] == "Bearing (°C)"
    done = asked("Vibration (mm/s)=7", "Bearing (°C)=80")
    assert (done["answer"], done["next_question"]) == ("failure", None)


def test_what_drives_a_rare_class_is_found_though_it_never_wins():
    random = np.random.default_rng(4)
    calls, age = random.integers(10, size=(2, 3000))
    y = np.where(random.random(3000) < 0.02 + 0.25 * (calls > 7), "leaves", "stays")
    result = wb.tree(wb.Table({"age": age, "calls": calls, "y": y}), target="y")
    assert result.verdict.startswith("If calls > 7.5, y is leaves in 2") and "rank rows" in result.verdict
    assert result.values["leaves"] == 2


@pytest.mark.parametrize(("strength", "words"), [(1.1, "trust its first questions"), (0, "guessing")])
def test_a_noisy_tree_still_names_a_real_driver(strength, words):
    random = np.random.default_rng(1)
    cells = {name: random.integers(0, 4, 800) for name in "abcdefgh"}
    leaves = random.logistic(size=800) < strength * (cells["a"] - 1.5) * 0.7 - 1.2
    verdict = wb.tree(wb.Table(cells | {"leaves": np.where(leaves, "yes", "no")}), target="leaves").verdict
    assert words in verdict and verdict.startswith("If ") == bool(strength)


@pytest.mark.parametrize("least", [1, 7, 25])
def test_the_cuts_passed_over_for_pieces_of_rows_never_win(least):
    from workbench.models.prediction.trees.measuring_kernels import measure
    from workbench.models.prediction.trees.nodes import SHIFT

    random, size = np.random.default_rng(least), 60
    table = np.arange(size + 2) * np.log2(np.arange(size + 2).clip(1))
    for _trial in range(200):
        keys = np.cumsum(random.random(size) < 0.7) << SHIFT | np.arange(size)
        rows = np.column_stack([np.cumsum(random.random(size) < 0.15) % 3, np.ones(size)])
        counts, found = (np.bincount(rows[:, 0].astype(int), minlength=3)[None], [size], [least]), np.zeros((2, 4, 1))
        for out, (small, large) in zip(found, ((np.int8, np.int64), (float, float)), strict=True):
            given = (np.array(each, large) for each in counts)
            measure(keys, np.array([0, size]), rows.astype(small), *given, False, table, out)
        assert found[1] == pytest.approx(found[0])
