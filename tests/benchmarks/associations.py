"""Itemsets and MIC against their peers: python tests/benchmarks/associations.py [itemsets | mic]

The dense baskets come with Debian's weka. minepy comes from conda-forge: MINEPY names the Python that has it.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import fim
import numpy as np
from learning import table_of
from timing import race

import workbench as wb
from workbench.models.discovery.baskets.itemsets import count_itemsets
from workbench.models.discovery.baskets.shapes import read_baskets

MINEPY = """
import sys, time, numpy, minepy
rows = numpy.load(sys.argv[1])
start = time.perf_counter()
mic = minepy.pstats(numpy.ascontiguousarray(rows.T), alpha=0.6, c=15)[0]
print(time.perf_counter() - start, *mic)
"""


def sparse_lines(count: int = 100_000) -> wb.Table:
    """Each basket has parts of a few of 2,000 bundles, made of 1,000 products."""
    random = np.random.default_rng(0)
    bundles, weights = random.integers(1000, size=(2000, 6)), random.exponential(size=2000)
    orders = np.repeat(np.arange(count), 1 + random.poisson(1.5, count))
    products = bundles[random.choice(2000, len(orders), p=weights / weights.sum())]
    is_bought = random.random(products.shape) < 0.7
    return wb.Table({"order": np.repeat(orders, is_bought.sum(axis=1)), "product": products[is_bought]})


def time_itemsets(name: str, table: wb.Table, least: int) -> None:
    """Each starts from its own form of the baskets. The fastest of pyfim's miners counts."""
    baskets = read_baskets(table, None, None, None, None).baskets
    lists = [own.tolist() for own in np.split(baskets.items, baskets.starts[1:-1])]
    (ours, *theirs, whole), (itemsets, peer, *_others) = race(
        lambda: count_itemsets(baskets, least, None, 1_000_000),
        lambda: fim.eclat(lists, supp=-least),
        lambda: fim.fpgrowth(lists, supp=-least),
        lambda: wb.associations(table, min_support=least / baskets.total),
    )
    assert sorted(itemsets.counts) == sorted(count for _items, count in peer)
    times = f"{ours * 1000:.1f} ms, pyfim {min(theirs) * 1000:.1f} ms, {min(theirs) / ours:.1f}×"
    print(f"{name}, {len(itemsets)} itemsets: {times}; from table to rules and charts {whole * 1000:.0f} ms")


def compare_itemsets() -> None:
    dense, sparse = wb.read_table("/usr/share/doc/weka/examples/supermarket.arff"), sparse_lines()
    for least in (463, 232):
        time_itemsets(f"Dense, at least {least} of {len(dense)}", dense, least)
    for least in (500, 100):
        time_itemsets(f"Sparse, at least {least} of 100000", sparse, least)


def compare_mic() -> None:
    random = np.random.default_rng(0)
    rows = np.sin(random.random((1000, 1)) * np.arange(20)) + random.normal(size=(1000, 20)) * np.linspace(2, 0.1, 20)
    rows[:, ::5] = rows[:, ::5].round(1)
    (ours,), (result,) = race(lambda: wb.dependence(table_of(rows)))
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "rows.npy"), rows)
        printed = subprocess.check_output([os.environ["MINEPY"], "-c", MINEPY, path], text=True)
    theirs, *mic = map(float, printed.split())
    gap = np.abs(np.sort(mic) - np.sort(result.tables["pairs"]["mic"].values)).max()
    print(f"MIC, 1,000 × 20: {ours:.2f} s, minepy {theirs:.1f} s, {theirs / ours:.0f}×; largest difference {gap:.0e}")


if __name__ == "__main__":
    for part, compare in {"itemsets": compare_itemsets, "mic": compare_mic}.items():
        if part in sys.argv or len(sys.argv) == 1:
            compare()
