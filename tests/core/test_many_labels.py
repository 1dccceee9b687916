"""The ways that columns of many labels or dates take give the answers of the plain ways."""

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.core import label_lookup
from workbench.core.finding import Search
from workbench.core.labels import relabelled

LABELS = tuple(f"{'Äx ' if at % 3 else 'ä.*'}{at}" for at in range(60_000))
NAMES = wb.Column("Name", "text", np.r_[: len(LABELS), -1].astype(np.int32), LABELS)


@pytest.mark.parametrize("hashed", [hash, len, lambda label: int(label[3:])])
def test_labels_are_found_even_if_their_hashes_collide(monkeypatch, hashed):
    monkeypatch.setattr(label_lookup, "hash", hashed, raising=False)
    assert label_lookup.positions_among(LABELS, ["new7", *LABELS[::-1]]).tolist() == [-1, *range(len(LABELS))[::-1]]


@pytest.mark.parametrize(("last", "code"), [("new", 60_000), ("", -1), (LABELS[5], 5)])
def test_repeats_and_empty_labels_are_seen_among_many(last, code):
    assert relabelled(np.array([60_000, -1]), [*LABELS, last])[0].tolist() == [code, -1]


@pytest.mark.parametrize(("formula", "part"), [("left(Name, 3)", slice(3)), ("right(Name, 5)", slice(-5, None))])
def test_letters_are_cut_as_python_cuts_them(formula, part):
    cut = wb.add_column(wb.Table([NAMES]), formula=formula).table.columns[-1]
    assert cut.cells() == [*(label[part].strip() for label in LABELS), None]


@pytest.mark.parametrize(
    ("search", "count"), [(Search("ä"), 60_000), (Search("ä", match_case=True), 20_000), (Search(".*"), 20_000)]
)
def test_text_is_found_as_it_is_typed(search, count):
    assert search.matches(NAMES).sum() == count


@pytest.mark.parametrize("part", ["year", "quarter", "month", "week", "day", "weekday"])
def test_parts_of_crowded_dates_agree_with_pandas(part):
    days = pd.Series([pd.NaT, *pd.date_range("1968-12-20", "1971-01-10", freq="7h")])
    expected = (
        days.dt.isocalendar().week
        if part == "week"
        else getattr(days.dt, part.replace("weekday", "day_of_week")) + (part == "weekday")
    )
    found = wb.add_column(wb.Table({"When": days.to_numpy()}), formula=f"{part}(When)").table.columns[-1]
    np.testing.assert_array_equal(found.values, expected.astype(float))
