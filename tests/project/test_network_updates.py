import pytest

import workbench as wb
from workbench.models.bayes.learning.suggesting import suggested_readings


@pytest.fixture
def project():
    nodes = [
        wb.Node("Lock", ("do it", "don’t"), (), [], kind="decision"),
        wb.Node("Theft", ("yes", "no"), ("Lock",), [[0.1, 0.9], [0.2, 0.8]]),
        wb.Node("Cost", (), ("Lock",), [-15, 0], kind="utility"),
        wb.Node("Loss", (), ("Theft",), [-100, 0], kind="utility"),
    ]
    project = wb.Document()
    project.add("Shop", wb.Network(nodes))
    return project


def update(project, thefts, rows, **settings):
    log = wb.Table({"Lock": ["don’t"] * rows, "Theft": ["yes"] * thefts + ["no"] * (rows - thefts)})
    analysis = project.analyse("learn-tables", "Shop", data=project.add("Log", log).id, **settings)
    result = project.run(analysis.id)
    project.update_network(analysis.id, result.model.network)
    return analysis, result


def unlocked(project):
    return project["Shop"].content.node("Theft").table[1, 0]


def test_an_update_reaches_the_record_and_is_not_learned_twice(project):
    record = project.record_decision("Shop")
    analysis, result = update(project, 48, 90)
    review = project.run(record.id)
    assert "the advice is now Lock = do it" in review.verdict
    moves = [(row["figure"], row["then"], row["now"]) for row in review.tables["moves"].records()]
    assert moves == [("Expected utility", "−20", "−25"), ("Theft = yes when Lock = don’t", "20%", "50%")]
    assert project.run(analysis.id).verdict == result.verdict
    project.undo()
    assert unlocked(project) == 0.2 and project[analysis.id].source == project["Shop"].id
    assert "Before the update: Shop" not in project


@pytest.mark.parametrize(("memory", "expected"), [(1, 51 / 110), (0.5, 28.5 / 65), (0, 6 / 20)])
def test_a_second_update_counts_the_cases_of_the_first(project, tmp_path, memory, expected):
    update(project, 48, 90)
    project.save(tmp_path / "shop.dwb")
    project = wb.open_project(tmp_path / "shop.dwb")
    result = update(project, 1, 10, memory=memory)[1]
    assert unlocked(project) == pytest.approx(expected)
    assert ("learned before" in result.verdict) == bool(memory)


def test_a_row_that_is_typed_over_is_the_experts_again(project):
    update(project, 48, 90)
    project.set_row("Shop", "Theft", [0.3, 0.7], {"Lock": "don’t"})
    update(project, 1, 10)
    assert unlocked(project) == pytest.approx(4 / 20)


def test_matches_and_notes_move_no_figure_of_a_record(project):
    record = project.record_decision("Shop")
    project.set_readings("Shop", {"Theft": wb.Reading("Stolen")})
    project.annotate_node("Shop", "Theft", "From the insurer")
    review = project.run(record.id)
    assert "Nothing has moved" in review.verdict
    assert not any("findings" in row["figure"] for row in review.tables["facts"].records())


def test_on_and_off_are_guessed_for_a_new_decisions_options(project):
    guesses = suggested_readings(project["Shop"].content.nodes[:1], wb.Table({"Lock": ["off", "on"]}))
    assert guesses["Lock"].meanings == {"on": "do it", "off": "don’t"}
