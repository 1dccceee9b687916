import contextlib
import datetime
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.core.errors import Cancelled, Refusal
from workbench.core.progress import watched_by
from workbench.formats.payoffs import read_payoffs
from workbench.formats.tables import read_table
from workbench.models.decision.games.game import game

HEADER = "shop,region,day,units\n"
BODY = "north,EU,2026-01-31,1200\nsouth,NA,2026-02-01,6.5\neast,EU,2026-02-15,-5\nwest,NA,2026-03-04,\n"
CLEAN = HEADER + BODY


def has_notes(table, *words):
    return len(table.notes) == len(words) and all(word in note for word, note in zip(words, table.notes, strict=True))


def test_a_clean_file_has_its_kinds_and_no_notes(saved):
    table = read_table(saved(CLEAN))
    assert [column.kind for column in table.columns] == ["text", "category", "date", "number"]
    assert table.records()[1] == {"shop": "south", "region": "NA", "day": datetime.date(2026, 2, 1), "units": 6.5}
    assert table.notes == ()


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        (CLEAN.replace(",", ";").replace("6.5", "6,5").replace("1200", "1.200"), []),
        (CLEAN.replace(",", " , ").replace("\n", ",\r\n,,\r\n"), []),
        (CLEAN.replace("1200", '"$1,200"').replace("-5", "($5)").replace("04,", "04,n/a"), []),
        ("Sales, by shop\n\n" + CLEAN, ["Sales"]),
        ("Exported:,2026-04-01\n# checked\n" + CLEAN, ["Exported"]),
        ("Where,,When,\n" + CLEAN, ["Where"]),
        (HEADER + ",,,kg\n" + BODY, ["units below"]),
        (CLEAN + "Total,,,1201.5\n\nSource: the tills\n", ["Source", "Total"]),
        (CLEAN + ",,,1201.5\n", ["totals"]),
        (CLEAN + "Average,,,400.5\n", ["Average"]),
        (CLEAN.replace("east", "Subtotal,,,1206.5\neast"), ["Subtotal"]),
        (CLEAN.replace("east", HEADER + "east"), ["repeat"]),
        (CLEAN.replace("east,EU", "east,eu"), ["“eu” as “EU”"]),
        (CLEAN.replace("04,", "04"), ["Row 4"]),
        (CLEAN.replace("04,", "04,#DIV/0!"), ["#DIV/0!"]),
        (CLEAN.replace("04,", "04,about 3"), ["“about 3” in row 4"]),
    ],
)
def test_a_messy_file_reads_as_the_clean_one(saved, text, notes):
    table = read_table(saved(text))
    assert table.records() == read_table(saved(CLEAN)).records()
    assert has_notes(table, *notes), table.notes


@pytest.mark.parametrize(
    ("cells", "expected", "notes"),
    [
        (["0,125", "2,750", "3,5"], [0.125, 2.75, 3.5], []),
        (["1.234", "2.500"], [1234, 2500], ["1.234"]),
        (["1.5", "2,5"], [1.5, 2.5], ["Both"]),
        (["5%", "12"], [0.05, 12], ["percentages"]),
        (["2,5 kg", "3 kg"], [2.5, 3], []),
        (["$1", "€2"], ["$1", "€2"], ["mixes"]),
        (["1,5", "2,5", "05"], [1.5, 2.5, 5], []),
        (["0012", "1300"], ["0012", "1300"], []),
        (['="007"', '="008"'], ["007", "008"], []),
        (["12345678901234567891", "1"], ["12345678901234567891", "1"], []),
        (["1", "2", "3", "4+", "4+"], ["1", "2", "3", "4+", "4+"], ["4+"]),
        (["2010-11", "2011-12", "2012-13"], ["2010-11", "2011-12", "2012-13"], ["2012-13"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"], []),
        (["AA", "Aa", "aa", "AA"], ["AA", "Aa", "aa", "AA"], []),
        (["mW", "MW", "mW", "MW"], ["mW", "MW", "mW", "MW"], ["apart"]),
        (["Caf\xe9", "Cafe\u0301", "None", "N/A"], ["Café", "Café", "None", None], ["N/A"]),
    ],
)
def test_cells_of_one_column(saved, cells, expected, notes):
    table = read_table(saved("item;x\n" + "".join(f"item{at};{cell}\n" for at, cell in enumerate(cells))))
    assert table["x"].cells() == expected
    assert has_notes(table, *notes), table.notes


@pytest.mark.parametrize(
    ("text", "first", "notes"),
    [
        ("day\n01/02/2026\n13/02/2026\n", "2026-02-01", []),
        ("day\n01/02/2026\n02/13/2026\n", "2026-01-02", []),
        ("day\n01.02.2026\n", "2026-02-01", []),
        ("day,paid\n01/02/2026,01/31/2026\n", "2026-01-02", []),
        ("day\n01/02/2026\n03/04/2026\n", "2026-02-01", ["two ways"]),
        ("day\n02/01/2026\n03/01/2026\n", "2026-02-01", ["two ways"]),
        ("day\n31.01.68\n", "1968-01-31", ["two digits"]),
        ("day\n46053\n", "2026-01-31", ["plain numbers"]),
        ("day\nMar 2026\n", "2026-03-01", []),
        ("day\n2026-01-31T09:00+01:00\n2026-01-31T09:00+09:00\n", "2026-01-31 09:00:00", ["time zone"]),
    ],
)
def test_dates(saved, text, first, notes):
    table = read_table(saved(text))
    assert str(table["day"].cell(0)) == first
    assert has_notes(table, *notes), table.notes


@pytest.mark.parametrize(
    ("text", "names", "rows", "notes"),
    [
        ("a,b\n", "a|b", 0, []),
        (",2025,2026\nnorth,1,2\n", "Column 1|2025|2026", 1, []),
        ("shop,2025,2026\nnorth,1,2\n", "shop|2025|2026", 1, []),
        ("a,b,b\nx,1,2\n", "a|b|b (2)", 1, ["b (2)"]),
        ("a,,c\nx,y,z\nu,v,w\n", "a|Column 2|c", 2, ["Column 2"]),
        ("a,b\nx,1\ny,2,late\n", "a|b|Column 3", 2, ["row 2"]),
        (",2025,,2026,\nshop,Q1,Q2,Q1,Q2\nn,1,2,3,4\ns,5,6,7,9\n", "shop|2025 Q1|2025 Q2|2026 Q1|2026 Q2", 2, []),
        ("5.1,setosa\n4.9,setosa\n", "Column 1|Column 2", 2, ["first row"]),
        ("sunny,hot\nsunny,cold\nrain,hot\n", "Column 1|Column 2", 3, ["first row"]),
        ("firm,sales\nShell,10\nBP,20\nTotal,15\n", "firm|sales", 3, ["kept"]),
        ("rating,n\nGood,3\nPoor,1\nAverage,2\n", "rating|n", 3, []),
        ("x\n1\n\n3\n", "x", 2, ["Empty lines"]),
    ],
)
def test_headers_and_rows(saved, text, names, rows, notes):
    table = read_table(saved(text))
    assert ("|".join(table.names), len(table)) == (names, rows)
    assert has_notes(table, *notes), table.notes


def test_one_column_settles_the_marks_and_markers_of_another(saved):
    table = read_table(saved("a\tb\tanswer\tregion\n1,234\t0,5\tNA\tNA\n2,500\tNA\tyes\tEU\n3\t1\tyes\tEU\n"))
    assert table.records()[0] == {"a": 1.234, "b": 0.5, "answer": None, "region": "NA"}
    assert has_notes(table, "answer", "region")


def test_a_long_file_is_exact_to_its_last_row(saved):
    amounts = np.random.default_rng(0).normal(0, 1e4, 20_000).tolist()
    lines = [
        f"{at};{amount!r};{amount:_.2f} €".replace(".", ",").replace("_", ".") for at, amount in enumerate(amounts)
    ]
    table = read_table(saved("\n".join(["Title", "row;exact;money", *lines, "20000;oops;1"])))
    assert table["exact"].cells() == [*amounts, None]
    assert table["money"].cells() == [*(round(amount, 2) for amount in amounts), 1]
    assert has_notes(table, "Title", "“oops” in row 20001")


def test_reading_can_be_cancelled(saved):
    def cancel_late(share):
        if share and share > 0.5:
            raise Cancelled

    with watched_by(cancel_late), pytest.raises(Cancelled):
        read_table(saved(CLEAN))


def test_reading_does_not_import_pandas(saved):
    code = "import sys, workbench.formats.tables as t; t.read_table(sys.argv[1]); assert 'pandas' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, saved(HEADER + (BODY + "\n") * 2000 + "Total,,,1\n")], check=True)


PIECES = [
    *',,,;;\t\n\n\n\r" \0-%=#:é２',
    *(
        "1",
        "0",
        "2.5",
        "1,500",
        "1e999",
        "2026",
        "31/01/2026",
        "01/02/26",
        "a",
        "NA",
        "Total",
        "mean",
        "chance",
        "5 kg",
    ),
]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_text_is_read_or_refused(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes("".join(pieces).encode())
    with contextlib.suppress(Refusal):
        assert read_table(path).columns
    with contextlib.suppress(Refusal):
        assert read_payoffs(path).options


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Price war\n\nwe;Rival low;Rival high\nlow;3,1;0,5\nhigh;5,0;1,1\n", "3,1"),
        ("we\tlow\thigh\nlow\t3,1\t0,5\nhigh\t5,0\t1,1\n", "3,1"),
        ("firm;before;after\nA;3,1;0,5\nB;5,0;1,1\n", 3.1),
        ("town;A;B\nA;0,0;3,5\nB;3,5;0,0\n", 0),
    ],
)
def test_pairs_of_payoffs_are_told_from_decimal_commas_by_the_headings(saved, text, first):
    assert read_table(saved(text)).columns[1].cell(0) == first


@pytest.mark.parametrize("text", ["option;x;y\na;3,1;0,5\nb;5,0;1,1\n", 'option,x,y\na,"3,1","0,5"\nb,"5,0","1,1"\n'])
def test_a_game_with_neutral_headings_is_not_guessed_at(saved, text):
    with pytest.raises(Refusal, match="two payoffs or one figure"):
        game(read_table(saved(text)))
    assert game(read_table(saved(text), decimal=",")).values["value"] == pytest.approx(1.1)
    assert game(read_table(saved(text.replace("5,0", "5")))).values["value"] == pytest.approx(1.1)
