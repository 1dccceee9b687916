import datetime

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from workbench.core.errors import Refusal
from workbench.core.table import Column, Table
from workbench.models.columns import choose_inputs
from workbench.models.encoding import MOST_CATEGORIES, Encoding

ROWS = 20
NOISE = np.random.default_rng(0).normal(size=ROWS)
UNUSABLE = [
    (Column.of("flat", [7] * ROWS), "the same"),
    (Column.of("one kind", ["a", None] * (ROWS // 2)), "the same"),
    (Column.of("blank", [None] * ROWS), "missing"),
    (Column.of("endless", [np.inf, -np.inf] * (ROWS // 2)), "infinite"),
    (Column.of("huge", NOISE * 1e300), "too large"),
    (Column.of("tiny", NOISE * 1e-300), "differ too little"),
    (Column.of("コード", [f"c{row}" for row in range(ROWS)]), "identifier"),
    (Column("remark", "text", np.arange(ROWS, dtype=np.int32) % 2, ("fine", "late")), "text"),
]


def with_noise(column):
    return Table([Column.of("noise", NOISE), column])


@pytest.mark.parametrize(("column", "cause"), UNUSABLE)
def test_an_unusable_column_is_left_out_by_default_and_refused_when_chosen(column, cause):
    names, (warning,) = choose_inputs(with_noise(column), None, None)
    assert names == ["noise"]
    assert column.name in warning and cause in warning
    with pytest.raises(Refusal, match=f"{column.name}.*{cause}"):
        choose_inputs(with_noise(column), [column.name], None)


@pytest.mark.parametrize(
    ("name", "values", "used"),
    [
        ("n", range(1, ROWS + 1), False),
        ("customer", [*range(1001, 1011), *range(1013, 1023)], False),
        ("OrderID", range(0, 7 * ROWS, 7), False),
        ("paid", range(0, 7 * ROWS, 7), True),
        ("anno", range(1990, 1990 + ROWS), True),
        ("week", range(ROWS), True),
        ("shop id", [1, 2] * (ROWS // 2), True),
    ],
)
def test_identifiers_are_told_from_measures_and_can_still_be_chosen(name, values, used):
    table = with_noise(Column.of(name, list(values)))
    assert (name in choose_inputs(table, None, None)[0]) == used
    assert choose_inputs(table, [name], None) == ([name], [])


@pytest.mark.parametrize("name", ["customer id", "n"])
@pytest.mark.parametrize("copied", [5, 100])
def test_an_identifier_is_still_one_when_rows_were_copied(name, copied):
    random = np.random.default_rng(0)
    table = Table({name: np.arange(100), "score": random.integers(100, size=100)}).take(np.r_[:100, :copied])
    assert choose_inputs(table, None, None)[0] == ["score"]


def test_the_answer_is_never_an_input():
    table = Table({"noise": NOISE, "flat": [1] * ROWS})
    with pytest.raises(Refusal, match="answers"):
        choose_inputs(table, ["noise"], "noise")
    with pytest.raises(Refusal, match=r"no column.*flat"):
        choose_inputs(table, None, "noise")


def test_scaling_matches_scikit_learn():
    table = Table({"a": NOISE * 5 + 100, "b": NOISE**2})
    expected = StandardScaler().fit_transform(table.to_pandas())
    np.testing.assert_allclose(Encoding.fit(table, table.names).encode(table), expected)


def test_missing_and_infinite_numbers_stand_at_the_mean_and_are_reported():
    table = Table({"a": [1, 3, None, np.inf, 1e300]})
    encoding = Encoding.fit(table, ["a"], scale=False)
    assert encoding.encode(table).ravel().tolist() == [-1, 1, 0, 0, 0]
    missing, infinite = encoding.notes(table)
    assert "missing in 1 cell of “a”" in missing and "infinite" in infinite and "2 cells" in infinite


def test_categories_are_matched_by_name_and_unseen_ones_are_reported():
    encoding = Encoding.fit(Table({"area": ["S", "N", "N", "N"]}), ["area"])
    new = Table({"area": ["東", "N", "S"]})
    assert encoding.terms == ["area = N", "area = S"]
    assert encoding.encode(new).tolist() == [[0.75, 0.25], [1, 0], [0, 1]]
    assert "“東”, never seen" in encoding.notes(new)[0]


def test_categories_that_were_read_as_numbers_still_match():
    encoding = Encoding.fit(Table({"line": ["1", "1", "2", "2b"]}), ["line"], reference=True)
    assert encoding.encode(Table({"line": [2, 1]})).tolist() == [[1, 0], [0, 0]]


def test_rare_categories_share_a_term():
    table = Table({"shop": [f"s{row % 3000}" for row in range(9000)]})
    encoding = Encoding.fit(table, ["shop"])
    matrix = encoding.encode(table)
    assert matrix.shape[1] == MOST_CATEGORIES + 1 and np.all(matrix.sum(axis=1) == 1)
    assert "many categories in “shop” (3,000)" in encoding.notes(table)[0]


def test_dates_count_in_years():
    table = Table({"day": [datetime.date(2020, 1, 1), None, datetime.date(2024, 1, 1)]})
    encoding = Encoding.fit(table, ["day"], scale=False)
    assert encoding.encode(table).ravel() == pytest.approx([-2, 0, 2], abs=0.01)
    with pytest.raises(Refusal, match="must hold dates"):
        encoding.encode(Table({"day": [3]}))


def test_one_note_tells_of_the_gaps_in_every_column():
    table = Table({"a": [1, None, None, 4], "b": [1, 2, 3, 4], "c": ["x", "y", None, "x"]})
    (note,) = Encoding.fit(table, table.names).notes(table)
    assert "3 cells of “a” (2) and “c” (1)" in note


def test_blocks_of_rows_and_a_table_with_other_labels_encode_alike(monkeypatch):
    monkeypatch.setattr("workbench.models.encoding.CELLS_A_BLOCK", 1)
    random = np.random.default_rng(0)
    table = Table({"x": random.normal(size=9000), "kind": random.choice(["a", "b", "c", ""], 9000)})
    encoding = Encoding.fit(table, table.names, reference=True)
    backwards = Table({column.name: column.cells()[::-1] for column in table.columns})
    np.testing.assert_array_equal(encoding.points(backwards)[::-1], encoding.encode(table))
