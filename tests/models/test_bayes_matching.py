import numpy as np
import pytest

import workbench as wb
from workbench.models.bayes.learning.matching import states_in
from workbench.models.bayes.learning.suggesting import suggested_readings


def node(name, *states, **more):
    return wb.Node(name, states, (), np.full(len(states), 1 / len(states)), **more)


def read(own, cells):
    return states_in(own, wb.Table({"x": cells})["x"]).tolist()


@pytest.mark.parametrize(
    ("states", "cells", "expected"),
    [
        (("under 80", "80 to 90", "over 90"), [79.9, 80, 90, 90.1, None], [0, 1, 1, 2, -1]),
        (("≥ 5", "0 – 5", "< 0"), [-1, 0, 5], [2, 1, 0]),
        (("up to 5", "5-10", "10+"), [5, 6, 10], [0, 1, 2]),
        (("0", "1 to 2", "3 or more"), [0, 2, 2.5, 7], [0, 1, -1, 2]),
        (("-10 to -5", "-5 to 0"), [-7, -5, 1], [0, 1, -1]),
        (("under 80", "80 to 90"), ["80-90", "<80", "85", "full"], [1, 0, 1, -1]),
        (("over 1", "over 5"), [3, 7], [-1, -1]),
        (("under 50%", "over 50%"), [0.5, 70], [-1, -1]),
        (("under 12.5%", "12.5% to 50%", "over 50%"), [0.1, 0.3, 0.7, None], [0, 1, 2, -1]),
    ],
)
def test_states_named_after_ranges_take_numbers(states, cells, expected):
    assert read(node("Load", *states), cells) == expected


def test_what_the_user_has_said_goes_first():
    ranges = node("Load", "high", "low", reading=wb.Reading("x", {"over 9": "high", "up to 9": "low", "-1": ""}))
    assert read(ranges, [9, 10, -1]) == [1, 0, -1]
    codes = node("Fall", "yes", "no", reading=wb.Reading("x", {"1": "no", "2": "yes", "none": "", "z": "gone"}, "no"))
    assert read(codes, [1, 2, None]) == [1, 0, 1]
    assert read(codes, ["Y", "none", "z", None]) == [0, -1, -1, 1]


def test_guesses_pair_the_most_alike_and_mind_a_denial():
    nodes = [node("Staffing", "short", "normal"), node("Fall", "yes", "no"), node("Frail patient", "frail", "fit")]
    cells = {"staff_level": ["Short-staffed", "Normal"], "Patient fall": [0, 1], "Frail": ["not frail", "Frail"]}
    assert suggested_readings(nodes, wb.Table({name: own * 2 for name, own in cells.items()})) == {
        "Staffing": wb.Reading("staff_level", {"Short-staffed": "short"}),
        "Fall": wb.Reading("Patient fall"),
        "Frail patient": wb.Reading("Frail"),
    }


def test_one_matching_serves_learning_and_scoring_and_outlives_renaming_and_saving(tmp_path):
    project = wb.Document()
    ward = [
        wb.Node("Alarms", ("on", "off"), (), [], kind="decision"),
        wb.Node("Fall", ("yes", "no"), ("Alarms",), [[0.05, 0.95], [0.1, 0.9]]),
        wb.Node("Loss", (), ("Alarms", "Fall"), [[-110, -10], [-100, 0]], kind="utility"),
    ]
    project.add("Ward", wb.Network(ward))
    project.add("Log", wb.Table({"Event": ["slip"] * 4 + [None] * 6}))
    readings = {"Alarms": wb.Reading(otherwise="off"), "Fall": wb.Reading("Event", {"slip": "yes"}, "no")}
    project.set_readings("Ward", readings)
    project.rename_node("Ward", "Fall", "Accident")
    project.set_states("Ward", "Accident", ["fell", "no"])
    project.save(tmp_path / "ward.dwb")
    project = wb.open_project(tmp_path / "ward.dwb")
    result = project.run(project.analyse("learn-tables", "Ward", data="Log").id)
    learned = result.model.network
    assert learned.node("Accident").table[:, 0] == pytest.approx([0.05, (1 + 4) / 20])
    assert "Every row is taken to have Alarms = off." in result.warnings
    assert "Not every option of “Alarms” was tried" in " ".join(result.warnings)
    assert result.verdict.endswith("The best policy changes: the old one is now worth −25, and the new one −15.")
    scored = wb.score_cases(learned, cases=project["Log"].content, target="Accident", state="fell")
    assert (scored.values["mean_probability"], scored.values["accuracy"]) == pytest.approx((0.25, 0.6))
