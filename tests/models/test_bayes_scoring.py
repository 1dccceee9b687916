import itertools

import numpy as np
import pytest

import workbench as wb
from workbench.models.bayes.learning import case_tree
from workbench.models.bayes.model import NetworkModel


@pytest.fixture
def branch(small_bif):
    return wb.read_network(small_bif)


def random_network(seed, count=7):
    random, nodes = np.random.default_rng(seed), []
    for at in range(count):
        parents = [nodes[p] for p in random.permutation(at)[: random.integers(4)]]
        size = int(random.choice([1, 2, 2, 3, 3, 4]))
        table = random.dirichlet(np.ones(size), [len(parent.states) for parent in parents])
        table[(table < 0.1) & (table < table.max(axis=-1, keepdims=True))] = 0
        table /= table.sum(axis=-1, keepdims=True)
        nodes.append(wb.Node(f"n{at}", tuple("abcd"[:size]), [parent.name for parent in parents], table))
    return wb.Network([nodes[at] for at in random.permutation(count)])


def joint(network, do=()):
    parts = []
    for at, node in enumerate(network.nodes):
        if node.name in do:
            parts += [np.eye(len(node.states))[node.states.index(do[node.name])], [at]]
        else:
            parts += [node.table, [*map(network.names.index, node.parents), at]]
    return np.einsum(*parts, range(len(network.nodes)))


def given(network, cells, findings):
    for at, node in enumerate(network.nodes):
        if state := findings.get(node.name):
            shape = [-1 if axis == at else 1 for axis in range(cells.ndim)]
            cells = cells * (np.array(node.states) == state).reshape(shape)
    return cells


def risks(result):
    return result.table["P(Robbery = yes)"].cells()


@pytest.mark.parametrize("seed", range(25))
def test_scores_agree_with_brute_force(seed):
    network, random = random_network(seed), np.random.default_rng(seed)
    target, acted_on, _absent, *others = network.nodes
    do = {acted_on.name: acted_on.states[-1]} if seed % 2 else {}
    cells = {node.name: list(random.choice([*node.states, "", ""], 60)) for node in (target, *others)}
    table = wb.score_cases(network, cases=wb.Table(cells), target=target.name, do=do).table
    for row in table.records():
        wanted = given(network, joint(network, do), row | {target.name: None}).sum(axis=tuple(range(1, 7)))
        found = [row[f"P({target.name} = {state})"] for state in target.states]
        assert found == (pytest.approx(wanted / wanted.sum()) if wanted.any() else [None] * len(found))


def test_columns_and_labels_are_matched_forgivingly_and_the_rest_are_named(branch):
    area = branch.nodes[0].changed(title="Kind_of_area")
    cases = wb.Table({"kind of AREA": [" Rough", "calm", "rouhg", None], "biometrics": ["NO"] * 4, "Floor": [1] * 4})
    result = wb.score_cases(branch.changed(nodes=(area, *branch.nodes[1:])), cases=cases)
    assert risks(result) == pytest.approx([0.2, 0.02, 0.0186 / 0.66, 0.0186 / 0.66])
    assert result.table.names[:3] == cases.names and result.tables["highest"]["row"].cells() == [1, 3, 4, 2]
    assert len(result.warnings) == 2 and "“Floor”" in result.warnings[0] and "“rouhg”" in result.warnings[1]


def test_numbers_are_states_or_fall_between_cuts():
    age = wb.Node("Age", ("young", "middle", "old"), (), [0.3, 0.3, 0.4], cuts=(30, 60))
    cars = wb.Node("Cars", ("0", "1", "2_5"), (), [0.5, 0.25, 0.25])
    shares = np.arange(1, 10).reshape(3, 3) / 10
    network = wb.Network([age, cars, wb.Node("Y", ("y", "n"), ("Age", "Cars"), np.dstack([shares, 1 - shares]))])
    for ages, counts in ([29.9, 30, 60], [0, 1, 25]), (["young", "30", "OLD"], ["0.0", "1", "25"]):
        result = wb.score_cases(network, cases=wb.Table({"Age": ages, "Cars": counts}))
        assert result.table["P(Y = y)"].cells() == pytest.approx([0.1, 0.5, 0.775])
        assert len(result.warnings) == 1 and "“25”" in result.warnings[0]


def test_a_label_that_could_be_two_states_is_not_guessed():
    network = wb.Network([wb.Node("A", ("mW", "MW"), (), [0.5, 0.5]), wb.Node("B", ("y", "n"), ("A",), np.eye(2))])
    result = wb.score_cases(network, cases=wb.Table({"A": ["mW", "MW", "mw"]}))
    assert result.table["P(B = y)"].cells() == [1, 0, 0.5] and "“mw”" in result.warnings[0]


def test_the_answers_are_tested_and_never_used(branch):
    cases = wb.Table({"Area": ["rough", "calm", "calm", "calm"], "Biometrics": ["no"] * 4})
    answers = wb.Column.of("Robbery", ["yes", "no", "no", None])
    result = wb.score_cases(branch, cases=cases.with_column(answers))
    assert risks(result) == risks(wb.score_cases(branch, cases=cases))
    assert result.values["accuracy"] == result.values["baseline"] == pytest.approx(2 / 3)
    assert result.values["log_loss"] == pytest.approx(-np.log([0.2, 0.98, 0.98]).mean())
    assert result.values["baseline_log_loss"] == pytest.approx(-np.log([1 / 3, 2 / 3, 2 / 3]).mean())


def test_a_column_made_from_the_answers_is_not_used(branch):
    cases = wb.Table({"Robbery": ["yes", "no"], "Biometrics": ["no", "no"]})
    cases = wb.add_column(cases, name="Area", formula='if(Robbery = "yes", "rough", "calm")').table
    result = wb.score_cases(branch, cases=cases, target="Robbery")
    assert len(set(risks(result))) == 1 and "give them away" in result.warnings[0]


def test_findings_fill_gaps_and_interventions_overrule(branch):
    cases = wb.Table({"Area": ["calm", None], "Biometrics": ["no", "no"]})
    result = wb.score_cases(branch, cases=cases, evidence={"Area": "rough", "robbery": "no"})
    assert risks(result) == pytest.approx([0.02, 0.2]) and "Area = rough" in result.verdict
    assert "set aside" in result.warnings[0]
    result = wb.score_cases(branch, cases=cases, do={"Biometrics": "yes"})
    assert risks(result) == pytest.approx([0.01, 0.037]) and "“Biometrics”" in result.warnings[0]
    result = wb.score_cases(branch, cases=cases, likelihoods={"Area": {"calm": 0, "rough": 1}})
    assert risks(result) == pytest.approx([0.02, 0.2])


def test_impossible_rows_are_named():
    copy = [wb.Node(name, ("y", "n"), ("A",), np.eye(2)) for name in "BC"]
    network = wb.Network([wb.Node("A", ("y", "n"), (), [0.5, 0.5]), *copy])
    result = wb.score_cases(network, cases=wb.Table({"A": ["y", "y"], "B": ["y", "n"], "C": ["n", "n"]}), target="C")
    assert result.table["Likeliest C"].cells() == ["y", None] and result.values["log_loss"] is None
    assert "row 2 to be impossible" in result.warnings[0] and "row 1" in result.warnings[1]
    with pytest.raises(wb.Refusal, match="every row"):
        wb.score_cases(network, cases=wb.Table({"A": ["y"], "B": ["n"]}), target="C")


def test_very_many_findings_do_not_underflow():
    signs = [wb.Node(f"s{at}", ("y", "n"), ("A",), [[0.001, 0.999], [0.001002, 0.998998]]) for at in range(300)]
    network = wb.Network([wb.Node("A", ("y", "n"), (), [0.5, 0.5]), *signs])
    findings = {sign.name: "y" for sign in signs}
    result = wb.score_cases(network, cases=wb.Table({name: ["y"] for name in findings}), target="A")
    assert result.table["P(A = y)"].cells() == pytest.approx([1 / (1 + 1.002**300)])
    drawn = wb.simulate(network, count=4000, evidence=findings).table["A"].cells()
    assert drawn.count("y") / 4000 == pytest.approx(1 / (1 + 1.002**300), abs=0.03)


def test_a_row_may_take_a_decision_that_the_policy_would_not(branch):
    area, fitted, robbery = branch.nodes
    loss = wb.Node("Loss", (), ("Robbery",), [-100, 0], kind="utility")
    diagram = wb.Network([loss, area, fitted.changed(kind="decision", table=[]), robbery])
    result = wb.score_cases(diagram, cases=wb.Table({"Biometrics": ["no", "yes", None]}))
    assert risks(result) == pytest.approx([0.074, 0.037, 0.037])
    assert set(wb.simulate(diagram).table["Biometrics"].cells()) == {"yes"}
    assert [(each.name, each.controlled) for each in NetworkModel(diagram, "Robbery").inputs] == [
        ("Area", False),
        ("Biometrics", True),
    ]


def test_periods_are_columns_of_their_own():
    later = wb.Later(("Rain",), [[0.7, 0.3], [0.2, 0.8]])
    network = wb.Network([wb.Node("Rain", ("y", "n"), (), [0.5, 0.5], later=later)], periods=3)
    result = wb.score_cases(network, cases=wb.Table({"Rain@0": ["y", "n"]}))
    assert result.table["P(Rain@2 = y)"].cells() == pytest.approx([0.55, 0.3])
    assert wb.simulate(network).table.names[1:] == ("Rain@0", "Rain@1", "Rain@2")


def test_a_network_is_a_model(branch):
    answers = NetworkModel(branch, "Area").predict(wb.Table({"Biometrics": ["yes", "maybe"]}))
    assert answers.columns[0].cells() == ["rough", "calm"] and "“maybe”" in answers.notes[0]
    assert answers["P(Area = rough)"].cells() == pytest.approx([0.27 / 0.34, 0.3])
    assert [each.name for each in NetworkModel(branch, "Robbery").inputs] == ["Area", "Biometrics"]


@pytest.mark.parametrize(
    ("cells", "settings", "cause"),
    [({"Area": []}, {}, "rows"), ({"x": [1]}, {}, "“Area”"), ({"Area": ["calm"]}, {"state": "perhaps"}, "perhaps")],
)
def test_what_cannot_be_scored_is_refused(branch, cells, settings, cause):
    with pytest.raises(wb.Refusal, match=cause):
        wb.score_cases(branch, cases=wb.Table(cells), **settings)
    for run in (wb.simulate, lambda network: wb.score_cases(network, cases=wb.Table({"Area": ["calm"]}))):
        with pytest.raises(wb.Refusal, match="nodes yet"):
            run(wb.Network(()))


@pytest.mark.parametrize(("seed", "is_dense"), list(itertools.product(range(8), (False, True))))
def test_simulated_cases_follow_the_joint_distribution(seed, is_dense, monkeypatch):
    network, count = random_network(seed, 6), 40_000
    do = {"n2": network.node("n2").states[-1]} if seed % 2 else {}
    usual = wb.simulate(network, count=1, do=do).table.records()[0]
    evidence = {name: usual[name] for name in ("n5", "n3")[: seed % 3]}
    wanted = given(network, joint(network, do), evidence)
    wanted /= wanted.sum()
    if is_dense:
        monkeypatch.setattr(case_tree, "MOST_CELLS", 0)
    table, counts = wb.simulate(network, count=count, evidence=evidence, do=do).table, np.zeros(wanted.shape)
    np.add.at(counts, tuple(table[name].values for name in network.names), 1)
    assert not counts[wanted == 0].any()
    assert (np.abs(counts - count * wanted) <= 4.5 * np.sqrt(count * wanted) + 2).all()


def test_simulated_cases_are_seeded_labelled_and_may_have_gaps(branch):
    first, again, other = (wb.simulate(branch, missing=0.3, seed=seed).table for seed in (1, 1, 2))
    assert first.fingerprint == again.fingerprint != other.fingerprint
    assert first["Area"].missing.mean() == pytest.approx(0.3, abs=0.05)
    assert wb.score_cases(branch, cases=first).warnings == first.notes
    assert "simulated" in first.notes[0]
    unsure = wb.simulate(branch, count=20_000, likelihoods={"Area": {"calm": 0.3, "rough": 0.7}}).table
    assert len(unsure.names) == 4 and unsure["Area"].values.mean() == pytest.approx(0.5, abs=0.02)


def test_impossible_findings_are_not_simulated():
    with pytest.raises(wb.Refusal, match="impossible"):
        wb.simulate(wb.Network([wb.Node("A", ("y", "n"), (), [1, 0])]), evidence={"A": "n"})


def test_the_command_line_scores_what_it_simulated(branch, small_bif, command, tmp_path):
    command("run", "simulate", small_bif, "--count", 50, "--missing", 0.2, "--out", path := tmp_path / "cases.csv")
    found = command("run", "score-cases", small_bif, "--cases", path, "--target", "Area", "--json")
    wanted = wb.score_cases(branch, cases=wb.simulate(branch, count=50, missing=0.2).table, target="Area")
    assert found["values"] == wb.to_json(wanted)["values"]


def test_results_are_saved_and_follow_the_canvas(branch, tmp_path):
    project = wb.Document()
    project.add("Branch", branch, do={"Biometrics": "yes"})
    project.add("Cases", wb.Table({"Area": ["calm", "rough"]}))
    items = project.analyse("score-cases", "Branch", cases="Cases"), project.analyse("simulate", "Branch", count=5)
    results = [project.run(item.id) for item in items]
    assert risks(results[0]) == pytest.approx([0.01, 0.1])
    project.save(tmp_path / "p.dwb")
    reopened = wb.open_project(project.path)
    assert [wb.to_json(reopened.outcome(item.id).result) for item in items] == list(map(wb.to_json, results))


def test_a_rare_outcome_is_judged_by_its_ranking():
    harm = wb.Node("Harm", ("yes", "no"), (), [0.1, 0.9])
    claim = wb.Node("Claim", ("yes", "no"), ("Harm",), [[0.3, 0.7], [0.01, 0.99]])
    cases = wb.Table({"Harm": ["yes"] * 100 + ["no"] * 900, "Claim": ["yes"] * 40 + ["no"] * 950 + ["yes"] * 10})
    result = wb.score_cases(wb.Network((harm, claim)), cases=cases, target="Claim")
    assert result.values["accuracy"] == result.values["baseline"] == 0.95
    assert result.values["auc"] == pytest.approx((1 + 40 / 50 - 60 / 950) / 2)
    assert "the likeliest tenth of the rows holds 80%" in result.verdict
