"""ARFF, Parquet and JSON records."""

import datetime as dt
import decimal
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy.io import arff

import workbench as wb
from workbench.core.progress import watched_by
from workbench.formats import json_blocks, records
from workbench.formats.grid import SPLIT_SHARE

WEKA = Path("/usr/share/doc/weka/examples")
DAY = dt.date(2026, 2, 1)
HEAD = "@relation r\n@attribute n numeric\n@attribute c {a,b}\n@data\n"


def cells(table):
    return {column.name: column.cells() for column in table.columns}


def test_arff_gives_the_kinds_that_it_declares(saved):
    text = """% A comment
@RELATION 'shop visits'
@ATTRIBUTE 'floor area' REAL % in m²
@attribute visits\tinteger
@attribute code {1, 2, '0 3'}
@attribute remark string
@attribute day date "dd/MM/yyyy"
@attribute seen date
@attribute class{yes,no}

@DATA
1.5, 2.5, 1, 'it\\'s, 5 % fine', 01/02/2026, 2026-02-01T10:30:00, no % It's the first
% Another
?, 3, '0 3', ?, ?, ?, yes
"""
    table = wb.read_table(saved(text.replace("\n", "\r\n"), "visits.arff"))
    assert cells(table) == {
        "floor area": [1.5, None],
        "visits": [2.5, 3],
        "code": ["1", "0 3"],
        "remark": ["it's, 5 % fine", None],
        "day": [DAY, None],
        "seen": [dt.datetime(2026, 2, 1, 10, 30), None],
        "class": ["no", "yes"],
    }
    assert table["class"].role == "target" and table["class"].labels == ("yes", "no") and not table.notes


@pytest.mark.parametrize(
    ("pattern", "cell"),
    [
        *[("MM/dd/yyyy", "02/01/2026"), ("yyyyMMdd", "20260201"), ("yy-MM-dd", "26-02-01"), ("yyMMdd", "260201")],
        *[("yyyy-dd-MM", "2026-01-02"), ("ddMMyyyy", "01022026"), ("MMddyy", "020126"), ("yy-MMM-dd", "26-Feb-01")],
    ],
)
def test_an_arff_date_follows_its_pattern(saved, pattern, cell):
    path = saved(f'@relation r\n@attribute d date\t"{pattern}"\n@data\n{cell}\n', "t.arff")
    assert wb.read_table(path)["d"].cells() == [DAY]


def test_plain_and_other_arff_rows_join_up_with_progress_on_the_way(saved):
    path, shares = saved(HEAD + "1.2500000,'b'\n?,?\n" * 50_000 + '2, "a" % last\n', "t.arff"), []
    with watched_by(shares.append):
        table = wb.read_table(path)
    assert cells(table) == {"n": [1.25, None] * 50_000 + [2], "c": ["b", None] * 50_000 + ["a"]}
    assert any(0 < share < SPLIT_SHARE for share in filter(None, shares))


def test_sparse_arff_rows_leave_out_zeros_and_first_labels(saved):
    table = wb.read_table(saved(HEAD + "{0 5}\n{1 b}\n{}\n", "t.arff"))
    assert cells(table) == {"n": [5, 0, 0], "c": ["a", "b", "a"]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEAD + "1,a\n2,z\n", "z.*line 6"),
        (HEAD + "1,a,50%\n", "line 5"),
        (HEAD + "1,5%d\n", "line 5"),
        (HEAD + "x,a\n", "line 5"),
        ("@relation r\n@attribute bag relational\n@end bag\n@data\n", "line 2"),
        ("a,b\n1,2\n", "as ARFF"),
        ("\n\n" + HEAD + "1,z\n", "line 7"),
        pytest.param(HEAD + "1.0000000,a\n" * 100_000 + "1,z\n", "line 100005", id="long"),
    ],
)
def test_faulty_arff_is_refused_by_line(saved, text, words):
    with pytest.raises(wb.Refusal, match=words):
        wb.read_table(saved(text, "t.arff"))


@pytest.mark.skipif(not WEKA.is_dir(), reason="Debian's weka package is not installed")
def test_every_example_of_weka_opens():
    tables = {path.stem: wb.read_table(path) for path in WEKA.glob("*.arff")}
    assert len(tables) >= 20
    for name, table in tables.items():
        lines = [line.strip().lower() for line in (WEKA / f"{name}.arff").read_text("latin-1").splitlines()]
        rows = [line for line in lines if line and line[0] not in "%@"]
        assert (len(table), len(table.columns)) == (len(rows), sum(line.startswith("@attribute") for line in lines))
        assert not table.notes
    for name in ("iris", "labor", "diabetes"):
        expected, _meta = arff.loadarff(WEKA / f"{name}.arff")
        for column, field in zip(tables[name].columns, expected.dtype.names, strict=True):
            read = [(cell or "?").encode() for cell in column.cells()] if column.has_labels else column.values
            np.testing.assert_array_equal(read, expected[field])


def test_parquet_gives_the_kinds_that_it_declares(tmp_path):
    columns = {
        "whole": (pa.array([1, None]), [1, None]),
        "account": (pa.array([2**60 + 1, None]), [str(2**60 + 1), None]),
        "key": (pa.array([decimal.Decimal(10**20 + 1), None]), [str(10**20 + 1), None]),
        "price": (pa.array([decimal.Decimal("1.25"), None]), [1.25, None]),
        "code": (pa.array(["007", "NA"]), ["007", "NA"]),
        "no words": (pa.array([None, None], pa.string()), [None, None]),
        "nothing": (pa.nulls(2), [None, None]),
        "flag": (pa.array([True, None]), ["True", None]),
        "day": (pa.array([DAY, dt.date(9999, 12, 31)]), [DAY, dt.date(9999, 12, 31)]),
        "local": (pa.array([0, None], pa.timestamp("ns", "Asia/Tokyo")), [dt.datetime(1970, 1, 1, 9), None]),
        "at": (pa.array([dt.time(9, 30), None]), ["09:30:00", None]),
        "took": (pa.array([dt.timedelta(hours=26), None]), ["26:00:00", None]),
        "tags": (pa.array([["a", "b"], None]), ['["a", "b"]', None]),
        "raw": (pa.array([b"\xff\x00", None]), ["\\xff00", None]),
        "place": (pa.array([{"city": "Oslo"}, None]), None),
    }
    pq.write_table(pa.table({name: array for name, (array, _) in columns.items()}), path := tmp_path / "t.parquet")
    expected = {name: known for name, (_, known) in columns.items() if known} | {"place.city": ["Oslo", None]}
    assert cells(wb.read_table(path)) == expected


def test_parquet_from_pandas_keeps_its_index_and_its_order_of_categories(tmp_path):
    size = pd.Categorical(["L", "S", "L"], ["S", "M", "L"], ordered=True)
    frame = pd.DataFrame({"size": size, "n": [1.5, 2, 3]}, pd.Index(["a", "b", "c"], name="shop"))
    frame.to_parquet(path := tmp_path / "t.parquet", row_group_size=2)
    table = wb.read_table(path)
    assert table.names == ("shop", "size", "n") and table["size"].cells() == ["L", "S", "L"]
    assert table["size"].ordered and table["size"].labels == ("S", "M", "L")
    frame.reset_index(drop=True).iloc[[2, 0, 1]].to_parquet(path)
    assert wb.read_table(path).names == ("size", "n")


def test_parquet_from_pandas_keeps_months_and_a_counted_index(tmp_path):
    frame = pd.DataFrame({"month": pd.period_range("2026-02", periods=1, freq="M")}, pd.RangeIndex(7, 8, name="n"))
    frame.to_parquet(path := tmp_path / "t.parquet")
    read = f"import workbench; print(workbench.read_table({str(path)!r}).records())"
    # A new process, because pandas teaches Arrow its own types only as it writes them.
    assert subprocess.check_output([sys.executable, "-c", read], text=True).strip() == str([{"n": 7.0, "month": DAY}])


def test_a_file_that_is_not_parquet_is_refused(saved):
    with pytest.raises(wb.Refusal, match="cannot be read as Parquet"):
        wb.read_table(saved("a,b\n1,2\n", "t.parquet"))


RECORDS = [
    {"id": 2**60 + 1, "code": "007", "n": 1.234, "day": "2026-02-01", "at": {"city": "Köln"}, "tags": ["é"]},
    {"id": 2, "code": "012", "n": None, "at": None, "open": True},
]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.json", json.dumps(RECORDS, indent=2)),
        ("t.json", "\ufeff" + json.dumps({"count": 2, "data": {"rows": RECORDS}}, ensure_ascii=False)),
        ("t.jsonl", "".join(json.dumps(record) + "\r\n" for record in RECORDS)),
    ],
)
def test_json_records_in_each_wrapping(saved, name, text):
    table = wb.read_table(saved(text, name))
    assert not table.notes and cells(table) == {
        "id": [str(2**60 + 1), "2"],
        "code": ["007", "012"],
        "n": [1.234, None],
        "day": [DAY, None],
        "at.city": ["Köln", None],
        "tags": ['["é"]', None],
        "open": [None, "true"],
    }


@pytest.mark.parametrize("suffix", ["json", "jsonl"])
@pytest.mark.parametrize(
    ("last", "is_regular"),
    [
        ('{"n": 1e-7, "at": {"city": " Köln"}, "seen": "2026-02-01T10:00:00+02:00"}', True),
        *((f'{{"n": {cell}}}', False) for cell in (2**60 + 1, "NaN", '"1,5"', "[1]", '1, "n": 2', '1, "new": 2')),
        *((last, False) for last in ("null", '{"n": 1} {"n": 2}', '{"n": 1}]}{"":[{"n": 2}', '{"n": 01}')),
    ],
)
def test_large_json_reads_the_same_through_arrow(saved, monkeypatch, suffix, last, is_regular):
    def outcome():
        try:
            return cells(table := wb.read_table(path)), table.notes
        except wb.Refusal as refusal:
            return str(refusal)

    usual = [{"n": 1.5, "at": {"city": "Oslo"}, "seen": "2026-02-01", "open": True}, {"n": None, "at": None}]
    lines = [*map(json.dumps, usual * 20), last]
    path = saved("\r\n".join(lines) if suffix == "jsonl" else f"[{', '.join(lines)}]", f"t.{suffix}")
    monkeypatch.setattr(json_blocks, "_FIRST_BLOCK", 500)
    assert bool(json_blocks.regular_columns(path.read_bytes())) == is_regular
    through_arrow = outcome()
    monkeypatch.setattr(records, "regular_columns", lambda _data: None)
    assert through_arrow == outcome()


def test_a_single_line_of_json_lines_is_one_record(saved):
    table = wb.read_table(saved('{"order": 1, "items": [{"n": 2}]}\n', "t.jsonl"))
    assert table.records() == [{"order": 1, "items": '[{"n": 2}]'}]


def test_the_longest_list_is_read_and_another_can_be_chosen(saved):
    path = saved(json.dumps({"shops": [{"a": 1}], "orders": [{"b": 2}, {"b": 3}]}), "t.json")
    assert wb.read_table(path).names == ("b",) and "“shops”" in wb.read_table(path).notes[0]
    assert wb.read_table(path, sheet="shops").records() == [{"a": 1}]


@pytest.mark.parametrize(
    ("text", "words"),
    [('[{"a": 1},\n{"a": }]', "line 2"), ("[1, 2]", "no list of records"), ("[]", "no list"), ("[" * 10**5, "nested")],
    ids=["syntax", "numbers", "empty", "deep"],
)
def test_faulty_json_is_refused_by_cause(saved, text, words):
    with pytest.raises(wb.Refusal, match=words):
        wb.read_table(saved(text, "t.json"))
