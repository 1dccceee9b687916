import numpy as np
import pytest

import workbench as wb
from workbench.models.risk.chains import fans_of_many, long_run
from workbench.models.risk.fans import P10, P90

# Kemeny and Snell's weather in the Land of Oz.
OZ = [[0.5, 0.25, 0.25], [0.5, 0, 0.5], [0.25, 0.25, 0.5]]


def chain(moves, **more):
    names = "abcdefgh"[: len(moves)]
    return wb.Table({"from": list(names), **dict(zip(names, np.array(moves, float).T, strict=True)), **more})


def steady(result):
    return result.tables["states"]["steady"].cells()


def test_the_course_and_the_steady_state():
    result = wb.markov(chain(OZ, Value=[10, 0, -5]), start="A", periods=2)
    assert steady(result) == pytest.approx([0.4, 0.2, 0.4])
    assert result.tables["states"]["last"].cells() == pytest.approx([0.4375, 0.1875, 0.375])
    assert (result.values["steady_value"], result.values["total_value"]) == pytest.approx((2, 3.75 + 2.5))


def test_the_drunkards_walk_ends_at_home_or_in_the_bar():
    moves = np.eye(5, k=1) / 2 + np.eye(5, k=-1) / 2
    moves[[0, 4]] = np.eye(5)[[0, 4]]
    result = wb.markov(chain(moves), start="b")
    assert steady(result) == pytest.approx([0.75, 0, 0, 0, 0.25]) and result.values[
        "periods_to_absorption"
    ] == pytest.approx(3)
    assert result.tables["endings"]["periods"].cells() == pytest.approx([3, 4, 3])
    assert "depends on the start" in result.values["what_would_change_it"]


def test_a_periodic_chain_never_settles_unless_it_starts_in_balance():
    ring = chain(np.roll(np.eye(3), 1, axis=1))
    result = wb.markov(ring, start="a")
    assert (
        result.values["cycle"] == 3
        and "never settle" in result.verdict
        and steady(result) == pytest.approx([1 / 3] * 3)
    )
    assert wb.markov(ring).values["cycle"] == 1 and "equal shares" in wb.markov(ring).warnings[0]


@pytest.mark.parametrize("seed", range(30))
def test_any_long_run_is_the_average_of_late_periods(seed):
    random = np.random.default_rng(seed)
    moves = (random.random((7, 7)) < 0.08) + np.eye(7)[random.integers(7, size=7)]
    moves, start = moves / moves.sum(axis=1, keepdims=True), random.dirichlet(np.ones(7))
    late = np.array([start @ np.linalg.matrix_power(moves, 5000 + period) for period in range(420)])
    found = long_run(moves, start)
    assert found.shares == pytest.approx(late.mean(axis=0), abs=1e-9)
    assert found.cycle == 1 + (np.abs(late[1:] - late[0]).max(axis=1) < 1e-9).argmax()


def test_very_rare_moves_keep_their_precision():
    assert steady(wb.markov(chain([[1, 1e-17], [3e-17, 1]]))) == pytest.approx([0.75, 0.25])


def test_the_fan_is_that_of_simulated_groups():
    random, values, start = np.random.default_rng(0), np.array([10.0, 0, -5]), np.array([300, 0, 100])
    counts = np.tile(start, (20_000, 1))
    for _period in range(2):
        counts = random.multinomial(counts, OZ).sum(axis=1)
    fan = fans_of_many(np.array(OZ), start, values[:, None], 2)[0]
    assert fan[[P10, P90], 2] == pytest.approx(np.quantile(counts @ values, [0.1, 0.9]), abs=6)


@pytest.mark.parametrize(
    "text",
    [
        "from,a,b,c\na,0.6,0.3,0.1\nb,0.5,0.5,0\nc,0,0.25,0.75\nstart,1,0,0\n",
        "State; C ;A;B;Starting share\na;10%;60%;30%;100%\n\nb;;50%;50%;\nc;75%;-;25%;\n",
        ";a;b;c;Total;start\na;0,6;0,3;0,1;1;1\nb;1/2;1/2;0;1;0\nc;0;0,25;0,75;1;0\n",
        "from,1,2,3,initial\n1,60,30,10,1\n2,50,50,0,0\n3,0,25,75,0\n",
        "c,b,a,from\n0.1,0.3,0.6,a\n0,0.5,0.5,b\n0.75,0.25,0,c\n",
        "a,b,c\n0.6,0.3,0.1\n0.5,0.5,0\n0,0.25,0.75\n",
    ],
)
def test_it_reads_a_table_as_people_type_it(text, tmp_path):
    (path := tmp_path / "chain.csv").write_text(text)
    assert steady(wb.markov(wb.read_table(path))) == pytest.approx([5 / 11, 4 / 11, 2 / 11])


def test_rounded_chances_are_scaled_with_a_warning_and_counts_on_request():
    assert "scaled" in wb.markov(chain([[0.33] * 3] * 3)).warnings[-2]
    assert steady(wb.markov(chain([[30, 10], [5, 5]]), counts=True)) == pytest.approx([2 / 3, 1 / 3])


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (chain([[0.5, 0.4], [0.5, 0.5]]), "“a” add up to 0.9"),
        (chain([[0.9, 0.3], [0.1, 0.7]]), "columns do add up"),
        (chain([[30, 10], [5, 5]]), "counts"),
        (chain([[1.2, -0.2], [0, 1]]), "below 0"),
        (chain([[0.5, 0.5], [0, 0]]), "“b” is empty"),
        (chain(OZ, d=[0, 0, 0]), "“d” has a column, but no row"),
        (chain(OZ, start=[0, 0, 0]), "start needs"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(table, cause):
    with pytest.raises(wb.Refusal, match=cause):
        wb.markov(table)


@pytest.mark.parametrize(("heading", "sign"), [("Value", 1), ("Cost", -1)])
@pytest.mark.parametrize("seed", range(4))
def test_the_advice_is_the_best_of_all_changes_by_one_point(heading, sign, seed):
    random = np.random.default_rng(seed)
    moves, values = random.dirichlet([3] * 3, 3), random.integers(100, 900, 3)

    def total(moves):
        return sum(np.linalg.matrix_power(moves, period)[0] @ values for period in range(1, 13))

    one, shifts = np.eye(3), list(np.ndindex(3, 3, 3))
    gains = [sign * (total(moves + np.outer(one[a], one[b] - one[c]) / 100) - total(moves)) for a, b, c in shifts]
    table = wb.Table({"From": list("abc"), **dict(zip("abc", moves.T, strict=True)), heading: values})
    advice = wb.markov(table, start="a").verdict.partition(" by period 12.")[0]
    assert f"of “{'abc'[shifts[np.argmax(gains)][0]]}”" in advice and ("saves" in advice) == (sign < 0)
    assert float(advice.split()[-1]) == pytest.approx(max(gains), rel=1e-3)
