"""A score must come from rows that neither the model nor a step that looked at the target has seen."""

import numpy as np
import pytest

import workbench as wb


def noise(seed, rows=60, width=400):
    random = np.random.default_rng(seed)
    return wb.Table({f"x{at}": random.normal(size=rows) for at in range(width)} | {"y": random.normal(size=rows)})


def scored_rows(result):
    return next(block for block in result.blocks if block.name == "accuracy").marks[1].rows.tolist()


def parts(table):
    return np.array(table["Part"].cells())


@pytest.fixture
def sales():
    random = np.random.default_rng(0)
    floor, region = random.normal(50, 9, 200), random.choice(list("abcd"), 200)
    return wb.Table({"floor": floor, "region": region, "sales": floor + random.normal(0, 20, 200)})


def test_the_best_of_many_noisy_columns_predict_nothing():
    chosen = [wb.rank_columns(noise(seed, 100, 200), target="y", keep=8).table for seed in range(4)]
    results = [wb.regression(table) for table in chosen]
    assert all("no better than guessing" in result.verdict for result in results)
    assert all(
        scored_rows(r) == np.flatnonzero(parts(t) == "test").tolist() for r, t in zip(results, chosen, strict=True)
    )


@pytest.mark.parametrize(
    "step",
    [
        lambda table: wb.scale(table).table,
        lambda table: wb.fill_missing(table, using="mean").table,
        lambda table: wb.discretize(table).table,
        lambda table: wb.discretize(table, how="entropy", target="band").table,
        lambda table: wb.merge_categories(table, column="band", rarer_than=75).table,
        lambda table: wb.remove_outliers(table, distance=0.5).tables["ranges"].take(slice(1)).columns[1:3],
        lambda table: wb.rank_columns(table, target="band").tables["ranking"],
    ],
)
def test_what_a_step_learns_does_not_depend_on_the_test_rows(step):
    random = np.random.default_rng(0)
    is_test, x = np.arange(200) >= 140, np.r_[np.nan, random.normal(size=199)]

    def learned(x):
        band, part = np.where(x > 0.2, "high", "low"), np.where(is_test, "test", "training")
        return wb.Table(step(wb.Table({"x": x, "band": band, "Part": part}))).take(slice(140)).records()

    assert learned(x) == learned(np.where(is_test, x * 9 + 20, x))


def test_the_marking_outlives_an_export_and_is_no_input(sales, tmp_path):
    wb.write_table(marked := wb.split(sales).table, tmp_path / "marked.csv")
    table = wb.encode(wb.read_table(tmp_path / "marked.csv")).table
    result = wb.regression(wb.select_columns(table, columns="Part", drop=True).table, target="sales")
    assert scored_rows(result) == np.flatnonzero(parts(marked) == "test").tolist()
    assert "Part" not in [each.name for each in (*result.model.inputs, *wb.kmeans(table, groups=2).model.inputs)]
    with pytest.raises(wb.Refusal, match="marks the test rows"):
        wb.encode(table, columns="Part")


def test_a_second_split_cannot_reshuffle_seen_rows(sales):
    ranked = wb.rank_columns(sales, target="sales").table
    result = wb.split(ranked, seed=9)
    assert (parts(result.table) == parts(ranked)).all() and "already split" in result.warnings[0]
    untested = wb.regression(wb.split(ranked, keep="training").table)
    assert "fair score" in untested.verdict and "r2" not in untested.values
    with pytest.raises(wb.Refusal, match="every row is marked as test"):
        wb.scale(wb.split(ranked, keep="test").table)


def test_rows_that_are_merged_are_for_testing_only_if_all_of_them_were():
    table = wb.Table({"k": list("aabbc"), "Part": ["test", "training", "test", "test", "training"]})
    made = wb.group(table, by="k"), wb.pivot(table, by="k", across="k"), wb.remove_duplicates(table)
    assert [result.table["Part"].cells() for result in made] == [["training", "test", "training"]] * 3


def test_the_marking_of_the_other_table_comes_along():
    plain = wb.Table({"k": list("abc"), "Part": ["bolt", "nut", "nut"]})
    marked = wb.Table({"k": list("abc"), "Part": ["test", "training", "test"]})
    again = wb.Table({"k": list("abc"), "Part": ["training", "test", "test"]})
    assert wb.join(plain, other=marked).table["Part (2)"].cells() == marked["Part"].cells()
    assert wb.join(marked, other=again).table["Part"].cells() == ["training", "training", "test"]
    assert wb.append(plain, other=marked).table["Part (2)"].cells() == ["training"] * 3 + marked["Part"].cells()


def test_a_column_that_is_tied_to_the_target_by_a_formula_is_left_out(sales):
    table = wb.add_column(sales, name="tax", formula="sales * 0.2").table
    table = wb.add_column(table, name="band", formula='if(tax > 10, "high", "low")').table
    table = wb.encode(wb.scale(table, columns="tax").table, columns="band").table
    result = wb.regression(table, target="sales")
    assert [each.name for each in result.model.inputs] == ["floor", "region"]
    assert "“tax (z)”, “band = high” and “band = low”" in result.warnings[0]
    assert wb.regression(table, target="tax (z)").values["r2"] == pytest.approx(result.values["r2"])
    assert wb.rank_columns(table, target="sales").tables["ranking"]["column"].cells() == ["floor", "region"]
    assert wb.regression(table, target="sales", columns="tax (z)").values["r2"] == pytest.approx(1)


def test_averages_of_the_target_that_are_joined_back_are_left_out(sales):
    averages = wb.group(sales, by="region", columns="sales", statistics="mean").table
    result = wb.regression(wb.join(sales, other=averages).table, target="sales")
    assert "Left out “Average of sales”" in result.warnings[0]


def test_test_rows_that_copy_training_rows_are_not_scored(sales):
    table = wb.split(wb.append(sales, other=sales).table).table
    is_test = parts(table) == "test"
    assert scored_rows(wb.regression(table, target="sales")) == np.flatnonzero(is_test & np.roll(is_test, 200)).tolist()


def test_a_code_that_repeats_only_in_the_test_rows_is_left_out():
    random = np.random.default_rng(0)
    customers, spending = [f"customer {at}" for at in range(45)], random.normal(size=45)
    cells = {"customer": customers * 2, "x": random.normal(size=90), "y": np.tile(spending, 2)}
    result = wb.tree(wb.Table(cells | {"Part": ["training"] * 45 + ["test"] * 45}), target="y", prune=False)
    assert result.values["r2"] < 0.1 and "Left out “customer”: in the training rows" in result.warnings[0]
