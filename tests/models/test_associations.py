"""Association rules and sequences, against brute force and on every shape of table."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import workbench as wb
from workbench.models.discovery.vocabulary import ranked

TEXTBOOK = [
    ["bread", "milk"],
    ["bread", "diapers", "beer", "eggs"],
    ["milk", "diapers", "beer", "cola"],
    ["bread", "milk", "diapers", "beer"],
    ["bread", "milk", "diapers", "cola"],
]


def lines(baskets):
    pairs = [(number, item) for number, basket in enumerate(baskets) for item in basket]
    return wb.Table({"order": [number for number, _item in pairs], "product": [item for _number, item in pairs]})


def rows_of(result, name="rules"):
    return wb.to_json(result)["tables"][name]


def block(result, name):
    return next(block for block in reversed(result.blocks) if block.name == name)


def random_baskets(seed, count, kinds):
    random = np.random.default_rng(seed)
    held = random.random((count, kinds)) < random.uniform(0.1, 0.8, kinds)
    return [[f"item {at}" for at in np.flatnonzero(row)] for row in held if row.any()]


def subsets(items):
    return (frozenset(some) for size in range(1, len(items) + 1) for some in combinations(items, size))


@pytest.mark.parametrize("seed", range(20))
def test_itemsets_rules_and_candidates_agree_with_brute_force(seed):
    baskets = random_baskets(seed, [10, 70, 200][seed % 3], 7)
    total, support, confidence = len(baskets), ["0.1", "0.05", "0.2", "0"][seed % 4], ["0.5", "0.6", "0"][seed % 3]
    counts = Counter(subset for basket in baskets for subset in subsets(basket))
    frequent = {items: count for items, count in counts.items() if count >= Fraction(support) * total}
    result = wb.associations(lines(baskets), min_support=float(support), min_confidence=float(confidence))
    assert {frozenset(row["items"]): row["count"] for row in rows_of(result, "itemsets")} == frequent
    rules = {(ifs, items - ifs) for items in frequent for ifs in subsets(items) if ifs != items}
    rules = {(ifs, then) for ifs, then in rules if counts[ifs | then] >= Fraction(confidence) * counts[ifs]}
    found = {(frozenset(row["if"]), frozenset(row["then"])): row for row in rows_of(result)}
    assert found.keys() == rules and result.values["rules"] == len(rules)
    lifts = [counts[ifs | then] * total / counts[ifs] / counts[then] for ifs, then in found]
    assert [row["lift"] for row in found.values()] == pytest.approx(lifts)
    every = list(subsets(sorted({item for basket in baskets for item in basket})))
    sizes = Counter(len(items) for items in every if len(items) == 1 or all(items - {i} in frequent for i in items))
    assert all(row["candidates"] == sizes[row["size"]] for row in rows_of(result, "levels"))


def test_the_five_measures():
    result = wb.associations(lines(TEXTBOOK), min_support=0.6, min_confidence=0.75)
    rule = next(row for row in rows_of(result) if row["if"] == ["diapers"] and row["then"] == ["beer"])
    assert list(rule.values())[2:] == pytest.approx([0.6, 0.75, 1.25, 0.12, 1.6])
    assert "chance" in result.warnings[0]


@pytest.mark.parametrize(("support", "itemsets"), [(0.07, 4), (0.0700001, 1)])
def test_the_threshold_is_exact(support, itemsets):
    table = lines([["tea", "jam"]] * 7 + [["rye"]] * 93)
    assert wb.associations(table, min_support=support).values["itemsets"] == itemsets


ITEMS = sorted({item for basket in TEXTBOOK for item in basket})
FILES = {
    "lines": ["Invoice No,Qty,Description", *(f"A{n},1,{item}" for n, own in enumerate(TEXTBOOK) for item in own)],
    "lines unnamed": ["Bon,Ware", *(f"{n},{item}" for n, own in enumerate(TEXTBOOK) for item in own)],
    "lists in a cell": ["id,bought", *(f'{n},"{", ".join(own)}"' for n, own in enumerate(TEXTBOOK))],
    "lists with spaces": [" ".join(own) for own in TEXTBOOK],
    "lists across": ["id,a,b,c,d", *(",".join([f"T{n}", *own]) for n, own in enumerate(TEXTBOOK))],
    "lists with no header": [",".join(own) for own in TEXTBOOK],
    "lists with the longest first": [",".join(own) for own in TEXTBOOK[::-1]],
    "flags": [",".join(ITEMS), *(",".join("Yes" if i in own else "no" for i in ITEMS) for own in TEXTBOOK)],
    "flags of quantities": [
        ",".join(["id", *ITEMS]),
        *(",".join([str(n), *(str(n + 1) if i in own else "0" for i in ITEMS)]) for n, own in enumerate(TEXTBOOK)),
    ],
}


@pytest.mark.parametrize("name", FILES)
def test_every_shape_is_found_and_gives_the_same_itemsets(name, tmp_path):
    (path := tmp_path / "baskets.csv").write_text("\n".join(FILES[name]))
    results = [wb.associations(table, min_support=0.2) for table in (wb.read_table(path), lines(TEXTBOOK))]
    assert results[0].values["shape"] == name.split()[0]
    found, expected = (sorted((row["items"], row["support"]) for row in rows_of(r, "itemsets")) for r in results)
    assert found == expected


def test_any_table_gives_the_planted_rule_and_none_that_only_repeats_it():
    random = np.random.default_rng(0)
    day, product = random.choice(["Monday", "Friday", "Sunday"], 3000), random.choice(["Diapers", "Tea", "Jam"], 3000)
    beer = random.random(3000) < np.where((day == "Friday") & (product == "Diapers"), 0.9, 0.1)
    cells = {"Day": day, "Product": product, "Drink": np.where(beer, "Beer", "None"), "Age": random.random(3000)}
    result = wb.associations(wb.Table(cells), about="drink = beer")
    rules = rows_of(result)
    at = [rule["if"] for rule in rules].index(["Day = Friday", "Product = Diapers"])
    assert result.values["shape"] == "table" and not any("Age" in str(rule) for rule in rules)
    applies = (day == "Friday") & (product == "Diapers")
    assert block(result, "rules").members[at].tolist() == np.flatnonzero(applies & beer).tolist()
    assert result.tables["rule_columns"].columns[at].cells().count("opportunity") == (applies & ~beer).sum()


def test_unrelated_items_give_no_rule_that_claims_to_beat_chance():
    result = wb.associations(lines(random_baskets(1, 3000, 14)))
    assert result.verdict.startswith(("No item", "Nothing"))


def test_a_flood_is_refused_with_a_support_that_works():
    table = lines(random_baskets(2, 300, 45))
    with pytest.raises(wb.Refusal, match="Try") as caught:
        wb.associations(table, min_support=0.004)
    better = float(str(caught.value).split("Try ")[1].split()[0])
    assert wb.associations(table, min_support=better).values["itemsets"] > 1000


def test_items_that_always_come_together_ask_for_shorter_rules():
    with pytest.raises(wb.Refusal, match="at most 2"):
        wb.associations(lines([[f"item {at}" for at in range(40)]] * 3), min_support=1)


def runs_of(events, gap):
    runs = [[event] for event in events]
    for run in runs:
        runs += [[*run, event] for event in events if len(run) < 3 and 0 < event[0] - run[-1][0] <= gap]
    return {tuple(item for _day, item in run) for run in runs}


@pytest.mark.parametrize("gap", [None, 0, 1, 3, 6])
def test_sequences_agree_with_brute_force(gap):
    random = np.random.default_rng(3)
    who, days, items = random.integers(25, size=220), random.integers(14, size=220), random.choice(list("abcde"), 220)
    table = wb.Table({"Customer": who, "Date": np.datetime64("2026-01-01") + days, "Product": items})
    histories = (list(zip(days[who == one], items[who == one], strict=True)) for one in set(who))
    counts = Counter(run for events in histories for run in runs_of(events, 99 if gap is None else gap))
    rows = rows_of(wb.sequences(table, max_gap=gap, min_support=0.12, keep="all"), "sequences")
    found = {(*row["if"], *row["then"]): row["customers"] for row in rows}
    assert found == {run: count for run, count in counts.items() if count >= 3 and len(run) > 1}
    assert all(row["confidence"] == row["customers"] / counts[tuple(row["if"])] for row in rows)


def test_the_example_finds_what_was_planted():
    table = wb.open_project(Path(wb.__file__).parent / "resources/examples/baskets.dwb")["Order lines"].content
    rules = rows_of(wb.associations(table, columns=["Day"]))
    assert {"if": ["Day = Friday", "Diapers"], "then": ["Beer"]} in [dict(list(r.items())[:2]) for r in rules]
    assert not any("Milk" in rule["if"] + rule["then"] for rule in rules)
    following = rows_of(wb.sequences(table, max_gap=30), "sequences")
    assert [row["if"] + row["then"] for row in following] == [["Coffee machine", "Capsules"], ["Capsules", "Descaler"]]


def test_a_named_basket_may_hold_a_list_and_added_columns_change_nothing():
    listed = wb.Table({"Bon": range(5), "Ware": ["; ".join(basket) for basket in TEXTBOOK]})
    assert wb.associations(listed, basket="Bon", item="Ware").values["items"] == 6
    project = wb.Document()
    project.add(
        "Lines", wb.Table(dict(zip(("Bon", "Ware"), (c.cells() for c in lines(TEXTBOOK).columns), strict=True)))
    )
    rules = project.analyse("associations", "Lines").id
    before = project.run(rules).values
    assert len(project.take_offer(rules, "rule_columns").content.columns) > 2
    assert project.run(rules).values == before


def test_returns_and_voided_lines_are_no_purchases():
    sold = [
        (1, "tea", 2),
        (1, "tea", -1),
        (1, "jam", None),
        (2, "tea", 1),
        (2, "tea", 1),
        (2, "rye", 1),
        (2, "rye", -1),
    ]
    orders, products, amounts = zip(*sold, (3, "rye", -1), (3, "egg", -2), (4, "jam", 1), (4, "egg", 0), strict=True)
    for sign in (1, -1):
        quantities = [amount and sign * amount for amount in amounts]
        table = wb.Table({"order": orders, "product": products, "Qty sold": quantities})
        result = wb.associations(table, min_support=0.01, min_confidence=0)
        counts = {tuple(row["items"]): row["count"] for row in rows_of(result, "itemsets")}
        assert counts == {("tea",): 2, ("jam",): 2, ("jam", "tea"): 1}
        assert result.values["baskets"] == 3 and "6 rows" in result.warnings[0]


def test_a_return_does_not_follow_its_purchase():
    cells = {"customer": [1, 1, 1, 2, 2, 2], "day": [1, 2, 3] * 2, "item": ["tea", "tea", "jam"] * 2}
    result = wb.sequences(wb.Table(cells | {"quantity": [1, -1, 1] * 2}), keep="all")
    assert [(row["if"], row["then"]) for row in rows_of(result, "sequences")] == [(["tea"], ["jam"])]


@pytest.mark.parametrize(
    ("name", "days", "baskets"),
    [("customer", np.arange(60) // 12, 20), ("receipt", np.arange(60) // 12, 20), ("order", np.arange(60), 4)],
)
def test_a_customer_or_a_reused_number_has_a_new_basket_each_day(name, days, baskets):
    scanned = np.datetime64("2026-03-01T09:00", "ms") + days.astype("m8[D]") + np.arange(60).astype("m8[m]")
    table = wb.Table({name: np.arange(60) // 3 % 4, "date": scanned, "item": ["tea", "jam", "rye"] * 20})
    assert wb.associations(table).values["baskets"] == baskets
    assert wb.associations(table, basket=name).values["baskets"] == 4


def test_several_columns_name_a_basket():
    cells = {"store": ["N"] * 6 + ["S"] * 6, "receipt": [1, 1, 2, 2, 3, 3] * 2, "item": ["tea", "jam"] * 6}
    assert wb.associations(wb.Table(cells)).values["baskets"] == 6
    assert wb.associations(wb.Table(cells), basket=["store", "receipt"]).values["baskets"] == 6


@pytest.mark.parametrize(
    "cells", [[7, 3, 3, 9], [1.5, 0.5, 2.5], [0.1, 1, 1], [2, np.nan, 2], [np.inf] * 2, [1e300, 0], []]
)
def test_values_are_ranked_as_sorting_would(cells):
    for own, expected in zip(ranked(np.array(cells)), np.unique(cells, return_inverse=True), strict=True):
        np.testing.assert_array_equal(own, expected)
