"""Influence diagrams against published answers, and against trying every policy on the whole joint distribution."""

import itertools
import math

import numpy as np
import pytest

import workbench as wb
from workbench.core.errors import Refusal
from workbench.models.bayes.beliefs import beliefs
from workbench.models.bayes.deciding import advice, solving
from workbench.models.bayes.deciding.policy_words import clauses
from workbench.models.bayes.infer import infer
from workbench.models.bayes.network import Network
from workbench.models.bayes.nodes import Later, Node
from workbench.models.bayes.situation import Known, best_strategy, situation
from workbench.project.payoff_text import write_cell


def decision(name, parents=(), states=("yes", "no"), **fields):
    return Node(name, states, parents, [], kind="decision", **fields)


def utility(name, parents, values):
    return Node(name, (), parents, values, kind="utility")


def coin(name):
    return Node(name, ("yes", "no"), (), [0.5, 0.5])


OIL = Node("Oil", ("dry", "wet", "soaking"), (), [0.5, 0.3, 0.2])
READINGS = [[0.1, 0.3, 0.6], [0.3, 0.4, 0.3], [0.5, 0.4, 0.1]]
SALES = utility("Sales", ("Drill", "Oil"), [[-70, 50, 200], [0, 0, 0]])
WILDCATTER = Network(
    (
        utility("Cost", ("Test",), [-10, 0]),
        OIL,
        decision("Test"),
        Node(
            "Result",
            ("closed", "open", "diffuse", "none"),
            ("Test", "Oil"),
            [[[*row, 0] for row in READINGS], [[0, 0, 0, 1]] * 3],
        ),
        decision("Drill", ("Result",)),
        SALES,
    )
)


def random_diagram(random):
    kinds = random.permutation(["chance"] * 4 + ["decision"] * random.integers(1, 4))
    nodes = []
    for at, kind in enumerate(kinds):
        parents = [nodes[p] for p in random.permutation(at)[: random.integers(2 if kind == "decision" else 4)]]
        names, shape = [parent.name for parent in parents], [len(parent.states) for parent in parents]
        states = tuple("abc"[: random.choice([1, 2, 3], p=[0.04, 0.84, 0.12])])
        table = random.random((*shape, len(states)))
        table[(random.random(table.shape) < 0.15) & (table < table.max(axis=-1, keepdims=True))] = 0
        table /= table.sum(axis=-1, keepdims=True)
        nodes.append(decision(f"n{at}", names, states) if kind == "decision" else Node(f"n{at}", states, names, table))
    for at in range(3):
        parents = [nodes[p] for p in random.permutation(len(kinds))[: random.integers(1, 4)]]
        values = random.normal(0, 10, [len(parent.states) for parent in parents])
        nodes.append(utility(f"u{at}", [parent.name for parent in parents], values))
    return Network((*nodes, Node("total", (), ("u0", "u1"), [2, -0.5], kind="total")))


def brute_force(network, evidence=(), do=(), remembers=True, told=None, weights=()):
    """The best expected utility of a random diagram, whose nodes are listed in the order of time. None if too slow."""
    nodes, evidence, do = [node for node in network.nodes if node.states], dict(evidence), dict(do)
    names = [node.name for node in nodes]
    worlds = dict(zip(names, np.indices([len(node.states) for node in nodes]).reshape(len(nodes), -1), strict=True))
    chance, known, choices = np.ones(len(worlds[names[0]])), [], []
    for node in nodes:
        if state := (evidence | do).get(node.name):
            chance *= worlds[node.name] == node.states.index(state)
        if node.name in weights:
            chance *= np.array(list(weights[node.name].values()))[worlds[node.name]]
        if node.kind == "chance" and node.name not in do:
            chance *= node.table[tuple(worlds[name] for name in (*node.parents, node.name))]
        if node.kind == "decision":
            known = [*(known if remembers else ()), *node.parents, *(told[:1] if told and told[1] == node.name else ())]
            if node.name not in do:
                cases = np.unique([0 * chance, *(worlds[name] for name in known)], axis=1, return_inverse=True)[1]
                choices.append((node, cases.ravel()))
            known.append(node.name)
    worth = sum(
        weight * network.node(name).table[tuple(worlds[parent] for parent in network.node(name).parents)]
        for name, weight in (("u0", 2), ("u1", -0.5), ("u2", 1))
    )
    if not chance.any() or math.prod(len(node.states) ** int(cases.max() + 1) for node, cases in choices) > 20_000:
        return None
    followed = chance[None]
    for node, cases in choices:
        policies = np.array(list(itertools.product(range(len(node.states)), repeat=cases.max() + 1)))
        followed = (followed[:, None] * (policies[:, cases] == worlds[node.name])).reshape(-1, len(chance))
    return (followed @ worth / followed.sum(axis=1)).max()


def random_conditions(random, network):
    """A choice made, an intervention, a finding and an uncertain finding, each now and then."""
    evidence, do, weights, unsettled = {}, {}, {}, set()
    for node in (node for node in network.nodes if node.states):
        draw = random.random()
        if draw < 0.1:
            do[node.name] = str(random.choice(node.states))
        elif node.kind == "decision" or unsettled & set(node.parents):
            unsettled.add(node.name)
        elif draw < 0.25:
            evidence[node.name] = str(random.choice(node.states))
        elif draw < 0.4:
            weights[node.name] = {state: random.random() for state in node.states}
    return evidence, do, weights


def rows(result, name):
    return [tuple(row.values()) for row in result.tables[name].records()]


def test_the_oil_wildcatter():
    result = infer(WILDCATTER)
    assert result.verdict == (
        "Choose Test = yes, for an expected utility of 22.5. Then choose Drill = no if Result = diffuse, "
        "and otherwise yes."
    )
    assert result.values["expected_utility"] == pytest.approx(22.5)
    assert result.tables["options"]["expected_utility"].values == pytest.approx([22.5, 20, 20, 0])
    assert rows(result, "utilities") == [("Cost", pytest.approx(-10)), ("Sales", pytest.approx(32.5))]
    assert rows(result, "policy") == [
        ("Test", "always", "yes", 1),
        ("Drill", "Result = closed or open", "yes", pytest.approx(0.59)),
        ("Drill", "Result = diffuse", "no", pytest.approx(0.41)),
    ]
    expected = [0.5, 0.3, 0.2, 1, 0, 0.24, 0.35, 0.41, 0, 0.59, 0.41]
    assert result.tables["posteriors"]["probability"].values == pytest.approx(expected)
    assert not result.warnings


def test_a_choice_made_and_its_outcome():
    result = infer(WILDCATTER, evidence={"Test": "yes", "Result": "closed"})
    assert (
        result.verdict == "Given Test = yes and Result = closed, choose Drill = yes, for an expected utility of 77.5."
    )
    assert result.tables["options"]["expected_utility"].cells() == pytest.approx([77.5, None, 77.5, -10])
    assert result.values["evidence_probability"] == pytest.approx(0.24)
    assert result.tables["posteriors"]["prior"].values[-2:] == pytest.approx([0.59, 0.41])


def test_a_choice_says_nothing_about_what_it_could_have_seen():
    result = infer(WILDCATTER, evidence={"Drill": "yes"})
    assert result.tables["posteriors"]["probability"].values[:5] == pytest.approx([0.5, 0.3, 0.2, 0, 1])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"evidence": {"Result": "open"}}, "“Result” cannot be known before “Test” is decided"),
        ({"likelihoods": {"Result": {"closed": 1, "open": 1, "diffuse": 0, "none": 0}}}, "Result.*before “Test”"),
        ({"likelihoods": {"Test": {"yes": 1, "no": 0.5}}}, "Only a chance node"),
        ({"evidence": {"Sales": "high"}}, "has no states"),
        ({"evidence": {"Test": "no", "Result": "open"}}, "Result = open is impossible.*Test = no"),
    ],
)
def test_findings_without_a_meaning_are_refused(settings, words):
    with pytest.raises(Refusal, match=words):
        infer(WILDCATTER, **settings)


@pytest.mark.parametrize("remembers", [True, False])
def test_random_diagrams_agree_with_trying_every_policy(remembers):
    checked = searched = 0
    for seed in range(120):
        random = np.random.default_rng(seed)
        network = random_diagram(random)
        evidence, do, weights = random_conditions(random, network)
        if (expected := brute_force(network, evidence, do, remembers, weights=weights)) is None:
            continue
        settings = {"evidence": evidence, "do": do, "likelihoods": weights, "remembers": remembers}
        result, strategy = infer(network, **settings), best_strategy(network, Known(**settings))
        assert result.values["expected_utility"] == pytest.approx(expected, abs=1e-10)
        for node, state, value in rows(result, "options"):
            if node not in do:
                chosen = brute_force(network, evidence, do | {node: state}, remembers, weights=weights)
                assert value == pytest.approx(chosen, abs=1e-10)
        checked, searched = checked + 1, searched + (strategy.settled < len(strategy.policies))
    assert checked > 90
    assert searched == 0 if remembers else searched > 10


def test_the_words_of_a_policy_give_its_choice_in_every_possible_case():
    for seed in range(150):
        strategy = best_strategy(random_diagram(np.random.default_rng(seed)), Known())
        for node, (parents, table) in strategy.policies.items():
            rules, chances = clauses(strategy, node), strategy.cases(node)
            assert sum(rule.probability for rule in rules) == pytest.approx(1)
            for case in np.argwhere(chances > 0) if parents else ():
                fitting = [r for r in rules if all(case[parents.index(at)] in states for at, states in r.conditions)]
                assert [rule.choice for rule in fitting] == [table[*case].argmax()]


def test_a_situation_has_decisions_that_follow_their_policy():
    found = situation(WILDCATTER, {"Test": "yes"}, likelihoods={"Oil": {"dry": 1, "wet": 1, "soaking": 1}})
    assert [node.name for node in found.nodes] == ["Oil", "Test", "Result", "Drill"]
    assert (found.seen, found.done, found.network.is_diagram) == ({4: 0}, {1: 0}, False)
    assert beliefs(found.tree, found.seen, found.done).probabilities[9] == pytest.approx(0.59)


def test_decisions_that_no_path_orders_are_taken_as_listed_with_a_warning():
    nodes = coin("Coin"), decision("Look", ("Coin",)), decision("Call"), utility("Prize", ("Coin", "Call"), np.eye(2))
    result = infer(Network(nodes))
    assert result.values["expected_utility"] == pytest.approx(1)
    assert "which of “Look” and “Call” comes first" in result.warnings[0]
    assert infer(Network(nodes[::-1])).values["expected_utility"] == pytest.approx(0.5)
    assert not infer(Network(nodes), remembers=False).warnings


def test_a_forgetful_diagram_too_large_to_search_says_so(monkeypatch):
    monkeypatch.setattr(solving, "SEARCH_EFFORT", 0)
    network = Network((decision("Left"), decision("Right"), utility("Match", ("Left", "Right"), [[4, 3], [0, 5]])))
    result = infer(network, remembers=False)
    assert result.values["expected_utility"] in (4, 5)
    assert "may not be the best" in result.verdict
    with pytest.raises(Refusal, match="too many policies"):
        situation(network, remembers=False)


def machine(periods, watched="State"):
    wear = [[[0.9, 0.1], [0.9, 0.1]], [[0.7, 0.3], [0, 1]]]
    return Network(
        (
            Node("State", ("good", "worn"), (), [0.8, 0.2], later=Later(("Repair", "State"), wear)),
            Node("Noise", ("low", "high"), ("State",), [[0.8, 0.2], [0.3, 0.7]]),
            decision("Repair", (watched,)),
            utility("Profit", ("Repair", "State"), [[4, -2], [10, 1]]),
        ),
        periods=periods,
    )


def test_a_long_horizon_agrees_with_backward_induction(monkeypatch):
    monkeypatch.setattr(advice, "OPTIONS_EFFORT", 1000)
    network, values = machine(40), np.zeros(2)
    for _period in range(40):
        values = (network.node("Profit").table + network.node("State").later.table @ values).max(axis=0)
    result = infer(network)
    assert result.values["expected_utility"] == pytest.approx(values @ [0.8, 0.2])
    assert "too much work" in result.warnings[0]


def test_a_policy_too_large_is_refused_before_it_is_made():
    with pytest.raises(Refusal, match="“Repair@39” depends on 79 nodes"):
        infer(machine(40, "Noise"))


@pytest.mark.parametrize(
    ("nodes", "verdict"),
    [
        ([decision("Go")], "There is no utility yet"),
        ([coin("Coin"), utility("Prize", ("Coin",), [3, -3])], "The expected utility is 0."),
        ([decision("Go"), utility("Gift", (), 7)], "No choice changes the expected utility, which is 7."),
        ([decision("Go"), utility("Prize", ("Go",), [2, 2])], "Choose Go = yes (tied with no), for an"),
        ([decision("Go", states=("on",)), utility("Prize", ("Go",), [2])], "The expected utility is 2."),
    ],
)
def test_unfinished_diagrams_get_an_answer(nodes, verdict):
    assert infer(Network(tuple(nodes))).verdict.startswith(verdict)


def test_a_diagram_of_utilities_alone_is_refused():
    with pytest.raises(Refusal, match="only utilities"):
        infer(Network((utility("Gift", (), 7),)))


def worths(result):
    return {row["node"]: row["value"] for row in result.table.records()}


def test_the_wildcatters_test_and_perfect_information():
    untested = Network(
        (OIL, Node("Result", ("closed", "open", "diffuse"), ("Oil",), READINGS), decision("Drill"), SALES)
    )
    result = wb.value_of_information(untested)
    assert worths(result) == pytest.approx({"Oil": 35, "Result": 12.5})
    assert result.verdict == (
        "Knowing “Oil” before deciding “Drill” is worth most: 35. It raises the expected utility from 20 to 55."
    )
    assert worths(wb.value_of_information(WILDCATTER)) == pytest.approx({"Oil": 32.5})
    assert worths(wb.value_of_information(WILDCATTER, do={"Test": "no"})) == pytest.approx({"Oil": 35})
    assert "Nothing more" in wb.value_of_information(WILDCATTER, evidence={"Oil": "wet"}).verdict


@pytest.mark.parametrize(
    ("network", "settings", "words"),
    [
        (WILDCATTER, {"nodes": ["Result"]}, "“Result” can be known only after “Test”"),
        (WILDCATTER, {"decision": "Oil"}, "needs a decision node"),
        (WILDCATTER, {"decision": "Test", "do": {"Test": "no"}}, "has been decided"),
        (WILDCATTER, {"do": {"Test": "no", "Drill": "no"}}, "Every decision has been made"),
        (Network((OIL,)), {}, "a decision and a utility"),
        (Network(()), {}, "a decision and a utility"),
    ],
)
def test_information_without_a_value_is_refused(network, settings, words):
    with pytest.raises(Refusal, match=words):
        wb.value_of_information(network, **settings)


@pytest.mark.parametrize("remembers", [True, False])
def test_the_value_of_information_agrees_with_trying_every_policy(remembers):
    positive = 0
    for seed in range(100):
        random = np.random.default_rng(seed)
        network = random_diagram(random)
        evidence, do, weights = random_conditions(random, network)
        undecided = [n.name for n in network.nodes if n.kind == "decision" and n.name not in do and n.states[1:]]
        if not undecided or (base := brute_force(network, evidence, do, remembers, weights=weights)) is None:
            continue
        told = str(random.choice(undecided))
        settings = {"evidence": evidence, "do": do, "likelihoods": weights, "remembers": remembers}
        result = wb.value_of_information(network, decision=told, **settings)
        for node, worth in worths(result).items() if result.tables else ():
            if (informed := brute_force(network, evidence, do, remembers, (node, told), weights)) is not None:
                assert worth == pytest.approx(informed - base, abs=1e-10)
                positive += worth > 0
    assert positive > 20


@pytest.fixture
def document():
    document = wb.Document()
    document.add("Well", WILDCATTER)
    return document


def resolved(document, item):
    document.run(item.id)
    payoffs = document.outcome(item.id).resolved
    return np.array(payoffs.cells), np.array(payoffs.probabilities)


def typed(document, formula):
    item = document.add("Typed", wb.Payoffs(["only"], ["all"], [[0]]))
    document.set_payoff(item.id, "only", "all", formula)
    return resolved(document, item)[0].item()


def written(document, item):
    payoffs = document[item.id].content
    return write_cell(document.project, payoffs, payoffs.cells[0][0])


def test_a_decision_opens_as_a_payoff_table_that_follows_the_diagram(document, tmp_path):
    item = document.decide("Well")
    assert (item.name, item.content.options, document.scenarios("Well")) == ("Test: Well", ("yes", "no"), ["Oil"])
    assert written(document, item) == "=EU(Oil = dry, do(Test = yes))"
    # After the test the driller still does not know the ground, and drills a dry well 4 times in 10.
    assert resolved(document, item)[0] == pytest.approx(np.array([[-38, 25, 170], [-70, 50, 200]]))
    document.weigh("Well", "Oil", {"dry": 0.1, "wet": 1, "soaking": 1})
    assert document.run(item.id).blocks[0].title == "Given an uncertain finding on Oil"
    assert document.run(item.id).values["findings"] == "Without that, the choice would be “yes”."
    document.save(tmp_path / "well.dwb")
    assert wb.open_project(tmp_path / "well.dwb")[item.id].content == item.content


def test_a_later_decision_opens_once_the_first_is_made(document):
    document.observe("Well", "Test", "yes")
    document.observe("Well", "Result", "closed")
    cells, chances = resolved(document, document.decide("Well"))
    assert cells @ chances == pytest.approx([77.5, -10])
    with pytest.raises(Refusal, match="finding on “Result” came after “Test”"):
        document.decide("Well", "Test")


def test_a_scenario_that_the_findings_rule_out_keeps_its_payoffs():
    document, seep = wb.Document(), Node("Seep", ("yes", "no"), ("Oil",), [[0, 1], [0.5, 0.5], [0.5, 0.5]])
    document.add("Well", Network((OIL, seep, decision("Drill"), SALES)))
    item = document.decide("Well")
    document.observe("Well", "Seep", "yes")
    cells, chances = resolved(document, item)
    assert (cells, chances) == (pytest.approx(SALES.table), pytest.approx([0, 0.6, 0.4]))


def test_expected_values_in_the_payoff_table_are_those_of_the_options():
    columns = set()
    for seed in range(60):
        random, document = np.random.default_rng(seed), wb.Document()
        network = random_diagram(random)
        evidence, do, weights = random_conditions(random, network)
        chosen = str(random.choice([node.name for node in network.nodes if node.kind == "decision"]))
        if chosen in do or brute_force(network, evidence, do, weights=weights) is None:
            continue
        document.add("Diagram", network)
        item = document.decide("Diagram", chosen)
        document.set("Diagram", evidence=evidence, do=do, likelihoods=weights, remembers=bool(seed % 2))
        expected = [value for node, _state, value in rows(document.run("Diagram"), "options") if node == chosen]
        cells, chances = resolved(document, item)
        assert cells @ chances == pytest.approx(expected, abs=1e-10)
        columns.add(len(chances))
    assert columns == {1, 2, 3}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(("Oil",), "not a decision"), (("Drill", "Result"), "no decision affects.*choices are Oil"), (("Dril",), "Drill")],
)
def test_a_table_that_cannot_be_made_is_refused(document, arguments, words):
    with pytest.raises(Refusal, match=words):
        document.decide("Well", *arguments)
    assert list(document) == ["Well"]


@pytest.mark.parametrize(
    ("findings", "formula", "expected"),
    [
        ({}, "EU()", 22.5),
        ({}, "eu[Well]( ) + 1", 23.5),
        ({}, "EU(do(Drill = yes))", 20),
        ({}, "EU(Test = no)", 20),
        ({}, "EU(Result = closed)", 77.5),
        ({"Oil": "wet"}, "EU(Oil = dry)", 0),
        ({}, "P(Drill = yes)", 0.59),
        ({}, "P(Drill = yes | Oil = dry)", 0.4),
        ({}, "P(Test = yes | do(Drill = yes))", 0),
        ({"Test": "no"}, "P(Result = closed | Test = yes)", 0.24),
        ({"Test": "yes", "Result": "closed"}, "P(Oil = dry | do(Test = no))", 0.05 / 0.24),
        ({"Test": "yes", "Result": "closed"}, "P(Result = closed | do(Test = yes))", 1),
    ],
)
def test_links_to_a_diagram(document, findings, formula, expected):
    document.set("Well", evidence=findings)
    assert typed(document, formula) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("EU(Oil)", "Write an expected utility as"),
        ("P(Sales = high)", "has no states"),
        ("EU(Result = none, do(Test = yes))", "impossible"),
        ("EU(Coin = yes)", "has no utility"),
    ],
)
def test_links_without_an_answer_are_refused(document, formula, words):
    document.add("Toss", Network((coin("Coin"),)))
    with pytest.raises(Refusal, match=words):
        typed(document, formula)


def test_links_to_periods_and_beside_uncertain_findings(document):
    document.add("Machine", machine(3))
    assert typed(document, "P(State@1 = good | do(Repair@0 = no))") == pytest.approx(0.56)
    assert written(document, document["Typed"]) == "=P(State@1 = good | do(Repair@0 = no))"
    with pytest.raises(Refusal, match=r"Say which you mean, as in EU\[Well\]"):
        typed(document, "EU()")
    document.add("Toss", Network((coin("Coin"), Node("Call", ("yes", "no"), ("Coin",), np.eye(2)))))
    document.weigh("Toss", "Call", {"yes": 3, "no": 1})
    assert typed(document, "P(Coin = yes | do(Call = no))") == pytest.approx(0.75)
    document.weigh("Toss", "Call", {"yes": 1, "no": 0})
    assert typed(document, "P(Coin = yes | Call = no)") == 0


@pytest.mark.parametrize(
    ("method", "settings", "flags"),
    [
        ("infer", None, []),
        ("value-of-information", {"decision": "Drill"}, ["--decision", "Drill"]),
        ("reach-goal", {"goal": ("Result", "open")}, ["--goal", "Result=open"]),
    ],
)
def test_the_command_line_and_a_reopened_project_agree(document, command, tmp_path, method, settings, flags):
    item = document["Well"] if settings is None else document.analyse(method, "Well", **settings)
    result = document.run(item.id)
    document.save(path := tmp_path / "well.dwb")
    assert wb.to_json(wb.open_project(path).outcome(item.id).result) == wb.to_json(result)
    assert command("run", method, f"{path}#Well", *flags, "--json")["verdict"] == result.verdict


def test_findings_that_cancel_out_do_not_underflow_in_a_policy():
    cause = wb.Node("Cause", ("a", "b"), (), [0.2, 0.8])
    signs = [wb.Node(f"Sign {at}", ("a", "b"), ("Cause",), [[1 - 1e-9, 1e-9], [1e-9, 1 - 1e-9]]) for at in range(200)]
    guess = wb.Node("Guess", ("a", "b"), (), (), kind="decision")
    prize = wb.Node("Prize", (), ("Guess", "Cause"), [[1, 0], [0, 1]], kind="utility")
    evidence = {sign.name: "ab"[at >= 100] for at, sign in enumerate(signs)}
    result = wb.infer(wb.Network((cause, *signs, guess, prize)), evidence=evidence)
    assert result.values["expected_utility"] == pytest.approx(0.8)
