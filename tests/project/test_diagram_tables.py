import pytest

import workbench as wb


@pytest.fixture
def project():
    project = wb.Document()
    nodes = [
        wb.Node("Oil", ["dry", "wet"], [], [0.6, 0.4]),
        wb.Node("Drill", ["yes", "no"], [], [], kind="decision"),
        wb.Node("Sales", [], ["Drill", "Oil"], [[-70, 200], [0, 0]], kind="utility"),
    ]
    project.add("Well", wb.Network(nodes))
    project.rename(project.decide("Well").id, "Table")
    return project


def test_a_payoff_table_gains_the_states_and_options_of_its_diagram(project):
    project.set_states("Well", "Oil", ["soaking", "dry", "wet"])
    assert project.run("Table").values["score"] == pytest.approx(38)
    project.set_table("Well", "Oil", [0.2, 0.5, 0.3])
    project.set_states("Well", "Drill", ["yes", "no", "sell"])
    project.set_table("Well", "Sales", [[200, -70, 50], [0, 0, 0], [25, 25, 25]])
    table = project["Table"].content
    assert (table.options, table.scenarios) == (("yes", "no", "sell"), ("Oil: soaking", "Oil: dry", "Oil: wet"))
    values = project.run("Table").values
    assert (values["winners"], values["score"], values["evpi"]) == (("sell",), pytest.approx(25), pytest.approx(42.5))


def test_what_was_typed_over_stays_and_one_undo_restores_both(project):
    project.set_payoff("Table", "yes", "Oil: wet", 300)
    before = project["Table"].content
    project.set_states("Well", "Oil", ["gusher", "dry", "wet"])
    project.set_table("Well", "Oil", [0.1, 0.5, 0.4])
    assert project["Table"].content.cells[0][2] == 300
    project.undo()
    assert project["Table"].content == before
    project.undo()
    project.set_states("Well", "Oil", ["wet"])
    project.rename_node("Well", "Oil", "Ground")
    assert project["Table"].content.scenarios == ("Ground: wet",)
    assert project.run("Table").values["score"] == 300
