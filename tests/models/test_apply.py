import numpy as np
import pytest

import workbench as wb
from workbench.core.numbers import format_number
from workbench.models import reasons

LEARNERS = [
    pytest.param(method, kind, id=f"{method.id}-{kind}")
    for method in wb.all_methods()
    if method.learns
    for kind in method.parameters["target"].setting.columns[:1]
]


def shops(kind="number"):
    random = np.random.default_rng(0)
    floor, staff, site = random.uniform(50, 150, 90), random.normal(size=90), random.choice(["mall", "high street"], 90)
    sales = 2 * floor + 40 * (site == "mall")
    target = sales if kind == "number" else np.where(sales > 220, "good", "poor")
    return wb.Table({"floor area": floor, "staff": staff, "site": site, "sales": target})


@pytest.fixture(scope="module")
def line():
    return wb.regression(shops(), target="sales").model


@pytest.mark.parametrize(("method", "kind"), LEARNERS)
def test_every_learned_model_is_applied_with_reasons(method, kind):
    table = shops(kind)
    model, rows = method(table, target="sales").model, wb.Table(table.columns[2::-1])
    scored = wb.apply(model, rows=rows).table
    assert scored.names[:4] == (*rows.names, "prediction") and scored["prediction"].role == "ignored"
    assert scored["prediction"].cells() == model.predict(rows).columns[0].cells()
    assert all(scored["reason"].cells()) and "floor area" in " ".join(scored["reason"].cells())


def test_the_general_reason_gives_what_each_input_adds(line):
    average = shops()["floor area"].values.mean()
    rows = wb.Table({"floor area": [average + 30, average], "staff": [3, 3], "site": ["high street", "mall"]})
    first, second = wb.apply(line, rows=rows).table["reason"].cells()
    assert first.endswith("(+60); site = high street (−20)") and second == "site = mall (+20)"


def test_too_many_reasons_are_left_out_aloud(line, monkeypatch):
    monkeypatch.setattr(reasons, "MOST_CELLS", 90)
    result = wb.apply(line, rows=shops())
    assert result.table["reason"].missing.sum() == 80 and "first 10 rows" in result.blocks[0].note


def test_names_and_categories_match_however_they_are_typed(line):
    result = wb.apply(line, rows=wb.Table({"SITE": [" Mall"], "Floor_Area": [100], "staff": [0], "prediction": [1]}))
    assert result.table["prediction (2)"].cell(0) == pytest.approx(240)
    assert result.warnings == ("In the new rows: “Floor_Area” was taken for “floor area”.",)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"site": ["mall"], "staff": [0]}, "no column “floor area”"),
        ({"site": ["mall"], "staff": [0], "floor area": ["big"]}, "must hold numbers"),
        ({"site": [], "staff": [], "floor area": []}, "no rows"),
    ],
)
def test_rows_that_do_not_fit_are_refused(line, columns, cause):
    with pytest.raises(wb.Refusal, match=cause):
        wb.apply(line, rows=wb.Table(columns))


def test_a_tree_needs_only_the_columns_that_it_asks_about():
    model = wb.tree(shops("category"), target="sales", depth=1).model
    assert (
        wb.apply(model, rows=wb.Table({"floor area": [149, None]}))
        .table["reason"]
        .cell(1)
        .startswith("floor area is unknown")
    )
    assert (
        wb.apply(model, rows=wb.Table({"floor area": [149]})).verdict
        == "Of 1 row, sales is predicted to be “good” in 1."
    )


def test_a_saved_project_scores_a_file(command, tmp_path):
    project = wb.Document()
    project.analyse("tree", project.add("Shops", shops("category")).id, "Tree", target="sales")
    project.save(tmp_path / "shops.dwb")
    (tmp_path / "new.csv").write_text("Staff;Site;Floor area\n0,5;mall;140,5\n1;high street;60\n")
    command("run", "apply", f"{project.path}#Tree", "--rows", tmp_path / "new.csv", "--out", tmp_path / "scored.csv")
    scored = wb.read_table(tmp_path / "scored.csv")
    assert scored["prediction"].cells() == ["good", "poor"] and "floor area >" in scored["reason"].cell(0)


def test_a_reason_rounds_each_cell_as_it_is_rounded_elsewhere():
    cells = [1.0005, 2.0015, 0.12345, 9.99951, 12345.5, 12346.5, -7.77749, 3e-7, 2e15]
    model = wb.calculation_of([{"name": "x", "value": 5}, {"name": "y", "value": "=x"}])
    for cell in cells:
        reason = wb.apply(model, rows=wb.Table({"x": [cell]})).table["reason"].cell(0)
        assert reason.startswith(f"x = {format_number(cell)} (")
