import math

import numpy as np
import pytest

import workbench as wb
from workbench.models.calculation.typing import starting_calculation


def seek(formula, goal, value=1, minimize=False, **range):
    model = wb.calculation_of([{"name": "x", "value": value, **range}, {"name": "y", "value": formula}])
    return wb.goal_seek(model, goal=goal, change="x", minimize=minimize)


def solutions(result):
    return result.tables["solutions"]["solution"].cells() if "solutions" in result.tables else []


def test_break_even_of_a_calculation_with_what_each_input_would_have_to_be():
    result = wb.goal_seek(starting_calculation(), change="Volume")
    assert result.values["solution"] == 5000 and "margin of 16.7%" in result.verdict
    needed = {row["input"]: row["needed"] for row in result.tables["switches"].records()}
    assert needed == pytest.approx({"Volume": 5000, "Price": 70 / 3, "Unit cost": 50 / 3, "Fixed cost": 60_000})
    assert "Keep Price at 23.34 or more" in wb.goal_seek(starting_calculation()).verdict


@pytest.mark.parametrize(
    ("formula", "goal", "expected"),
    [
        ("=x^2", 2, [-math.sqrt(2), math.sqrt(2)]),
        ("=(x-3.3)^2", 0, [3.3]),
        ("=(x-1.20011)*(x-1.20012)", 0, [1.20011, 1.20012]),
        ("=x^3", 0, [0]),
        ("=ln(x)", -10, [math.exp(-10)]),
        ("=sqrt(x-0.70013)", 0.001, [0.700131]),
        ("=x", 3e12, [3e12]),
        ("=1e-20*x", 5e-20, [5]),
        ("=1/(x-1.23456)", 0, []),
        ("=1/(x-1.23456)", 1e6, [1.234561]),
        ("=exp(-x)", 0, []),
        ("=x^2+1", 0, []),
        ("=min(x, 3)", 3, [3]),
        ("=abs(x-7.77)", 0, [7.77]),
    ],
)
def test_it_finds_every_solution_and_no_other(formula, goal, expected):
    assert solutions(seek(formula, goal)) == pytest.approx(expected, rel=1e-7, abs=0)


def test_it_agrees_with_the_roots_of_random_polynomials():
    random = np.random.default_rng(3)
    for _trial in range(25):
        roots = np.sort(random.uniform(-9, 9, random.integers(1, 6)).round(5))
        result = seek("=" + "*".join(f"(x-({root}))" for root in roots), 0, low=-10, high=10)
        assert solutions(result) == pytest.approx(roots, abs=1e-8)
        assert result.values["solution"] == pytest.approx(roots[np.abs(roots - 1).argmin()])


def test_a_solution_within_the_range_goes_before_a_nearer_one_outside():
    result = seek("=(x-4)*(x-9)", 0, value=5.5, low=5, high=10)
    assert result.values["solution"] == 9 and "also meets the goal at 4" in result.verdict and not result.warnings
    assert "outside its range" in seek("=x", 50, low=0, high=2).warnings[0]


@pytest.mark.parametrize("test", [">", ">="])
def test_a_jump_is_not_called_a_solution(test):
    result = seek(f"=if(x {test} 1000, 90, 10)", 50, value=900)
    assert "jumps from 10 to 90 as x passes 1,000" in result.verdict
    assert result.tables["solutions"]["kind"].cells() == ["jumps"] and result.values["reached"] == 90
    assert ("to 1,001" if test == ">" else "to 1,000") in result.verdict


def test_a_step_onto_the_goal_is_solved_on_the_step():
    assert seek("=int(x)", 0, value=10).values["reached"] == 0


def test_without_a_solution_it_says_how_near_it_comes():
    result = seek("=x*(10-x)", 30, low=0, high=10)
    assert result.values["solution"] is None and "nearest is 25, at 5" in result.verdict
    assert "does not change" in seek("=0*x+4", 30).verdict
    assert seek("=0*x+4", 4).values["solution"] == 1


@pytest.mark.parametrize(("minimize", "expected"), [(False, 34), (True, 33)])
def test_a_whole_number_is_rounded_to_meet_the_goal(minimize, expected):
    assert seek("=3*x", 100, minimize=minimize, low=0, high=99, whole=True).values["solution"] == expected


def test_of_a_few_options_it_takes_the_one_that_just_meets_the_goal():
    assert seek("=3*x", 16, role="choice", options=(1, 5, 8, 20)).values["solution"] == 8


def test_a_rate_is_no_probability():
    back = {"name": "Back", "value": 120, "low": 80, "high": 200}
    model = wb.calculation_of([back, {"name": "Return", "value": "=irr(-100, Back)"}])
    solutions = [wb.goal_seek(model, goal=goal).values["solution"] for goal in (1.5, -0.1, None)]
    assert solutions == pytest.approx([250, 90, 100])
    assert "Return falls below 0% if Back drops under 100" in wb.tornado(model).verdict
