import pytest

import workbench as wb

# Either defence pays, but not both.
SHOP = wb.Network(
    [
        wb.Node("Lock", ("yes", "no"), (), [], kind="decision"),
        wb.Node("Guard", ("yes", "no"), (), [], kind="decision"),
        wb.Node("Theft", ("yes", "no"), ("Lock", "Guard"), [[[0.05, 0.95], [0.2, 0.8]], [[0.1, 0.9], [0.6, 0.4]]]),
        wb.Node("Lock cost", (), ("Lock",), [-10, 0], kind="utility"),
        wb.Node("Guard cost", (), ("Guard",), [-25, 0], kind="utility"),
        wb.Node("Loss", (), ("Theft",), [-100, 0], kind="utility"),
    ]
)


@pytest.mark.parametrize("costs", [{}, {"Lock": {"yes": 10}, "Guard": {"yes": 25}}])
@pytest.mark.parametrize(("budget", "chance", "cost"), [(5, 0.4, 0), (10, 0.8, 10), (30, 0.9, 25), (35, 0.95, 35)])
def test_a_budget_pays_for_every_defence_that_is_used(costs, budget, chance, cost):
    values = wb.reach_goal(SHOP, goal=("Theft", "no"), costs=costs, budget=budget).values
    assert (values["probability"], values["cost"]) == pytest.approx((chance, cost))


def test_an_options_risk_names_the_other_choice_that_goes_with_it():
    options = [row["option"] for row in wb.risk_profile(SHOP).tables["options"].records()]
    assert options == ["Lock = yes, Guard = no", "Lock = no, Guard = yes"]
