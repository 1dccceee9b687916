"""Exceptions: planted ones are found and explained, and clean tables raise no alarm."""

import numpy as np
import pytest

import workbench as wb

ROWS, ROW = 600, 17


def clean_tables():
    random = np.random.default_rng(0)
    (a, b, c), size, group = random.normal(size=(3, ROWS)), random.uniform(1, 100, ROWS), random.integers(4, size=ROWS)
    units, price, city = random.integers(1, 20, ROWS), np.exp(3 + 0.7 * a).round(2), np.array(list("abcd"))[group]
    return {
        "linear": {"x": a, "z": c, "y": a + 0.2 * b},
        "skewed": {"x": np.exp(a), "z": random.exponential(size=ROWS), "y": np.exp(a + 0.3 * b)},
        "fanning": {"x": size, "y": size * (1 + 0.1 * a)},
        "curve": {"x": size, "y": np.sin(size / 8) + 0.05 * a},
        "product": {"units": units, "price": price, "y": (units * price).round(2)},
        "groups": {"x": b, "y": a + 18 * (group % 2)},
        "counts": {"x": random.poisson(0.5, ROWS), "y": random.integers(1, 6, ROWS)},
        "lookup": {"city": city, "y": np.where(group < 2, "north", "south")},
        "menus": {"city": city, "y": np.array(list("pqrs"))[(group + units % 3) % 4]},
        "threshold": {"x": size, "z": a, "y": np.where(size < 50, "north", "south")},
        "gradual": {"x": a, "z": b, "y": np.where(2 * a + random.logistic(size=ROWS) > 0, "north", "south")},
        "slanted": {"x": a, "z": b, "w": c, "y": np.where(a + b + c > 0, "north", "south")},
    }


def found(columns, **settings):
    return wb.exceptions(wb.Table(columns), **settings).tables["exceptions"].records()


def planted(name, value, row=ROW):
    columns = clean_tables()[name]
    columns["y"][row] = value(columns["y"][row])
    return columns


def other_side(side):
    return "south" if side == "north" else "north"


@pytest.mark.parametrize("target", [None, "y"])
@pytest.mark.parametrize("name", clean_tables())
def test_a_clean_table_has_none(name, target):
    assert found(clean_tables()[name], target=target) == []


@pytest.mark.parametrize(
    ("name", "value", "kind"),
    [
        ("linear", lambda y: y - 2 * np.sign(y), "odd combination"),
        ("linear", lambda y: 1e6, "extreme value"),
        ("linear", lambda y: np.inf, "extreme value"),
        ("fanning", lambda y: y / 100, "odd combination"),
        ("curve", lambda y: y - np.sign(y), "odd combination"),
        ("product", lambda y: y + 10, "odd combination"),
        ("groups", lambda y: 9, "odd combination"),
        ("lookup", other_side, "breaks a rule"),
        ("threshold", other_side, "breaks a rule"),
    ],
)
def test_a_planted_cell_is_the_only_one_found(name, value, kind):
    (only,) = found(planted(name, value))
    assert (only["row"], only["column"], only["kind"]) == (ROW + 1, "y", kind)


def test_the_expected_value_is_the_true_one():
    (only,) = found(planted("product", lambda y: y + 10), target="y")
    assert float(only["expected"].replace(",", "")) == pytest.approx(clean_tables()["product"]["y"][ROW], abs=0.011)
    assert only["kind"] == "badly predicted" and only["expected"] in only["reason"] and "units = " in only["reason"]


def test_two_common_categories_that_never_meet():
    columns = clean_tables()["menus"]
    row = int((columns["city"] == "a").argmax())
    (only,) = found(planted("menus", lambda _y: "s", row))
    assert (only["row"], only["kind"]) == (row + 1, "odd combination") and "only 1 of" in only["reason"]


def test_related_grades_thin_out_without_alarm():
    a, b = np.random.default_rng(5).normal(size=(2, 20_000))
    x, y = np.array(list("abcde"))[np.digitize([a, a + 0.6 * b], (-0.9, -0.3, 0.3, 0.9))]
    assert found({"x": x, "y": y}) == []


def test_a_class_that_a_model_rules_out():
    columns = clean_tables()["slanted"]
    row = int((columns["x"] + columns["z"] + columns["w"]).argmax())
    (only,) = found(planted("slanted", other_side, row), target="y")
    assert (only["row"], only["kind"], only["expected"]) == (row + 1, "badly predicted", "north")


def test_a_model_that_is_too_sure_raises_no_alarm():
    random = np.random.default_rng(1)
    a, b, c = random.normal(size=(3, 20_000))
    is_yes = random.random(len(a)) < np.where((a > 0.5) | ((b > 1) & (c > 0)), 0.95, 0.05)
    assert found({"a": a, "b": b, "c": c, "y": np.where(is_yes, "yes", "no")}, target="y") == []


def test_a_gap_or_a_wrong_year_is_told_apart():
    columns = clean_tables()["linear"] | {"day": np.datetime64("2026-01-01") + np.arange(ROWS) * 7 % 300}
    columns["x"][::9], columns["day"][ROW] = np.nan, np.datetime64("2062-03-01")
    result = wb.exceptions(wb.Table(columns))
    (only,) = result.tables["exceptions"].records()
    assert only["value"] == "2062-03-01" and only["expected"].startswith("2026") and "“x”" in result.warnings[0]


def test_claims_can_be_opened_accepted_and_left_out():
    project, name = wb.open_example("fraud"), "Claims to look at"
    result = project.run(name)
    rows = result.tables["exceptions"]["row"].values
    assert set(result.tables["exceptions"]["column"].cells()) == {"Amount (€)", "Budget"} and len(rows) == 5
    assert (next(block for block in result.blocks if block.name == "worst").members.rows == rows - 1).all()
    project.set(name, accept=[rows[0], 1])
    assert "no exceptions: 1." in project.run(name).warnings[0]
    kept = project.take_offer(name, "kept").content
    assert len(kept) == 1500 - 4 and kept.names == project["Expense claims"].content.names
    assert len(wb.exceptions(kept).tables["exceptions"]) == 1


def test_an_accepted_row_is_followed_through_deleting_sorting_and_undoing():
    sizes = np.random.default_rng(0).normal(10, 1, 80)
    sizes[[20, 21]] = 90, 70
    project = wb.Document()
    project.add("Parts", wb.Table({"size": sizes}))
    project.analyse("exceptions", "Parts", "Odd", accept=[22])
    for edit, row in (
        (lambda: project.delete_rows("Parts", [0]), 21),
        (lambda: project.sort_rows("Parts", "size"), 78),
    ):
        edit()
        assert project["Odd"].settings["accept"] == [row]
        assert project.run("Odd").tables["exceptions"]["value"].cells() == ["90"]
    project.undo()
    project.delete_rows("Parts", [20])
    assert project["Odd"].settings["accept"] == []


def test_each_of_many_customers_with_a_stray_region_is_found():
    customers = np.repeat(np.arange(400), 30)
    regions = np.where(np.arange(len(customers)) % 300 == 7, customers + 1, customers) % 20
    table = wb.Table({"customer": [f"c{at}" for at in customers], "region": [f"r{at}" for at in regions]})
    found = wb.exceptions(table).tables["exceptions"]
    assert sorted(found["row"].cells()) == list(range(8, len(customers), 300))
