"""Where rows repeat a customer, a score is for customers that the model has not met, or says that it is not."""

import numpy as np
import pytest

import workbench as wb
from workbench.models.evaluation import learning_task
from workbench.models.evaluation.scores import standard_error
from workbench.models.evaluation.testing import plan_for

WHO = np.repeat(np.arange(80), 8)
CODES = [f"K{at}" for at in WHO]


def visits(**more):
    """Whether a customer leaves is pure chance, but age and income tell who it is."""
    random = np.random.default_rng(0)
    age, income, leaves = random.normal(45, 12, 80), random.normal(30, 6, 80), random.choice(["yes", "no"], 80)
    cells = {"age": age[WHO], "income": income[WHO], "basket": random.normal(size=len(WHO))}
    return wb.Table(cells | more | {"leaves": leaves[WHO].tolist()})


def warns(result, words):
    return any(words in warning for warning in result.warnings)


def test_without_an_identifier_a_tree_recites():
    assert wb.tree(visits(), target="leaves").values["accuracy"] > 0.9


@pytest.mark.parametrize("method", [wb.tree, wb.svm, wb.rough_sets, wb.rule_search, wb.learn_structure])
@pytest.mark.parametrize("named", [{"Customer": CODES}, {"card no": 7 * WHO + 5000}])
def test_chance_scores_as_chance(method, named):
    result = method(visits(**named), target="leaves")
    assert result.values["accuracy"] < 0.65
    assert "not clearly better than guessing" in result.verdict
    assert warns(result, f"same “{next(iter(named))}” were tested together")


def test_a_comparison_keeps_customers_together():
    result = wb.compare_models(visits(customer=CODES), target="leaves", methods=["tree", "logistic"])
    assert result.values["accuracy"] < 0.75
    assert warns(result, "same “customer” were tested together")


def test_customers_come_before_their_orders_and_a_gap_is_no_customer():
    table = visits(**{"order id": np.arange(len(WHO)) // 2, "client": [*CODES[:-80], *[None] * 80]})
    trials = plan_for(learning_task(table, "leaves", None), 0, is_costly=False).trials
    assert all(set(WHO[learned]) & set(WHO[tested]) <= set(range(70, 80)) for learned, tested in trials)
    assert all(np.any(WHO[tested] >= 70) for _learned, tested in trials)


@pytest.mark.parametrize(("name", "columns"), [("customer", ["customer", "age"]), ("Kunde", None)])
def test_an_identifier_that_is_an_input_is_warned_of(name, columns):
    result = wb.tree(visits(**{name: CODES}), target="leaves", columns=columns)
    assert warns(result, f"“{name}” is an input whose values recur")


def test_marked_rows_that_share_customers_are_warned_of():
    mixed, apart = (np.where(is_test, "test", "training").tolist() for is_test in (np.arange(640) % 4 == 0, WHO < 20))
    assert warns(wb.tree(visits(customer=CODES, Part=mixed), target="leaves"), "In 100% of the test rows, “customer”")
    assert not warns(wb.tree(visits(customer=CODES, Part=apart), target="leaves"), "of the test rows")


def test_an_ordinary_category_is_no_identifier():
    task = learning_task(visits(shop=[f"Shop {at % 20}" for at in WHO]), "leaves", None)
    assert (task.owners, task.warnings) == (None, ())


def test_repeating_a_row_adds_no_evidence():
    values = np.random.default_rng(0).normal(size=80)
    assert standard_error(values[WHO], WHO) == pytest.approx(values.std(ddof=1) / 80**0.5)
