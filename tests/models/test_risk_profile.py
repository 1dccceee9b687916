import pytest

import workbench as wb

READINGS = [[0.1, 0.3, 0.6, 0], [0.3, 0.4, 0.3, 0], [0.5, 0.4, 0.1, 0]]
WELL = wb.Network(
    [
        wb.Node("Oil", ["dry", "wet", "soaking"], [], [0.5, 0.3, 0.2]),
        wb.Node("Test", ["yes", "no"], [], [], kind="decision"),
        wb.Node("Result", ["closed", "open", "diffuse", "none"], ["Test", "Oil"], [READINGS, [[0, 0, 0, 1]] * 3]),
        wb.Node("Drill", ["yes", "no"], ["Result"], [], kind="decision"),
        wb.Node("Cost", [], ["Test"], [-10, 0], kind="utility"),
        wb.Node("Sales", [], ["Drill", "Oil"], [[-70, 50, 200], [0, 0, 0]], kind="utility"),
    ]
)


def outcomes(result, option):
    rows = result.tables["profiles"].records()
    return {row["outcome"]: row["probability"] for row in rows if row["option"] == option}


def test_the_wildcatter_drills_unless_the_test_is_diffuse():
    result = wb.risk_profile(WELL)
    assert outcomes(result, "Test = yes") == pytest.approx({-80: 0.2, -10: 0.41, 40: 0.21, 190: 0.18})
    assert outcomes(result, "Test = no") == pytest.approx({-70: 0.5, 50: 0.3, 200: 0.2})
    assert result.verdict == (
        "Test = yes is best on average, at 22.5, with a 61% chance of ending below 0. "
        "Test = no lowers that to 50%, and gives up 2.5 on average."
    )
    assert wb.risk_profile(WELL, below=-10).tables["options"]["risk"].cells() == pytest.approx([0.2, 0.5])


def test_a_policy_that_looks_first_stands_beside_the_options():
    table = wb.risk_profile(WELL, decision="Drill").tables["options"]
    assert table["option"].cells() == ["Drill = yes", "Drill = no", "The best policy"]
    assert table["expected"].cells() == pytest.approx([20, 0, 22.5])


def test_findings_and_choices_count():
    result = wb.risk_profile(WELL, evidence={"Test": "yes", "Result": "closed"})
    assert outcomes(result, "Drill = yes") == pytest.approx({-80: 5 / 24, 40: 9 / 24, 190: 10 / 24})
    assert outcomes(result, "Drill = no") == {-10: 1}
    assert wb.risk_profile(WELL, do={"Test": "no", "Drill": "yes"}).values["risk"] == pytest.approx(0.5)
    with pytest.raises(wb.Refusal, match="has been observed"):
        wb.risk_profile(WELL, decision="Test", evidence={"Test": "yes", "Result": "closed"})
