import importlib
import itertools

import numpy as np
import pytest

import workbench as wb
from workbench.core import compiling
from workbench.core.errors import Cancelled
from workbench.core.progress import watched_by
from workbench.models.bayes import _kernels, _planning_kernels
from workbench.models.bayes.junction import JunctionTree

SOURCE = """
from workbench.core.compiling import kernel

@kernel(inline="always")
def _square(x):
    return x * x

@kernel("f8(f8[::1])", interpretable=True)
def squares(values):
    total = 0.0
    for value in values:
        total += _square(value)
    return total
"""


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Gives a kernel that this process has not loaded, with a cache of its own."""
    (path := tmp_path / "fresh_kernels.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(path.parent)
    monkeypatch.setattr(compiling, "_seconds_to_interpret", 0)
    return lambda: importlib.reload(importlib.import_module(path.stem)).squares


def test_a_kernel_is_compiled_once_and_then_comes_from_the_cache(fresh):
    assert not compiling.only_from_cache(fresh().compiled)
    assert fresh()(np.array([3.0, 4.0])) == 25
    assert compiling.only_from_cache(fresh().compiled)


def test_compiling_can_be_cancelled_and_taken_up_again(fresh):
    squares, reports, seen = fresh(), itertools.count(), []

    def cancel_midway(_share):
        seen.append(compiling.is_compiling())
        if next(reports) == 20:
            raise Cancelled

    with watched_by(cancel_midway), pytest.raises(Cancelled):
        squares(np.ones(3))
    assert all(seen) and not compiling.is_compiling()
    assert squares(np.ones(3)) == 3


def test_only_small_work_is_interpreted_and_only_for_a_while(fresh):
    squares = fresh()
    compiling.interpret_small_work(60)
    assert compiling.only_from_cache(lambda: squares(np.ones(3)))
    assert not compiling.only_from_cache(lambda: squares(np.ones(compiling.SMALL_WORK + 1)))
    compiling.interpret_small_work(0)
    assert not compiling.only_from_cache(lambda: squares(np.ones(3)))


@pytest.mark.parametrize(("count", "rarity"), [(1, 1), (9, 1), (14, 1), (70, 1), (130, 1), (12, 1e-120)])
def test_inference_gives_the_same_bits_interpreted_as_compiled(count, rarity, monkeypatch):
    random, nodes, parents = np.random.default_rng(count), [], []
    for at in range(count):
        parents.append([int(p) for p in random.permutation(np.arange(max(0, at - 6), at))[: random.integers(4)]])
        size = int(random.integers(2, 5))
        table = random.dirichlet(np.ones(size), [len(nodes[p].states) for p in parents[-1]])
        table[..., 0] *= rarity
        table /= table.sum(axis=-1, keepdims=True)
        nodes.append(wb.Node(f"n{at}", tuple("abcd"[:size]), [nodes[p].name for p in parents[-1]], table))

    def answer():
        marginals, log_probability = JunctionTree(nodes, parents).solve(dict.fromkeys(range(2, count, 4), 0), {})
        return marginals.tolist(), log_probability

    monkeypatch.setattr(compiling, "_seconds_to_interpret", 0)
    compiled = answer()
    for module in (_kernels, _planning_kernels):
        for name, value in vars(module).items():
            if isinstance(value, compiling.Kernel) and value.signatures:
                monkeypatch.setattr(module, name, lambda *arguments, value=value: value._interpreted(arguments))
    assert answer() == compiled
