import itertools

import nashpy
import numpy as np
import pytest
from pytest import approx

import workbench as wb
from workbench.core import numbers
from workbench.models.decision.games.dominance import reduced
from workbench.models.decision.games.equilibria import equilibria_of
from workbench.models.decision.games.matrix import read_game
from workbench.models.decision.vocabulary import COMMAS_AS_DECIMALS


def table_of(ours, theirs=None):
    ours = np.array(ours)
    written = ours if theirs is None else np.strings.add(np.strings.add(ours.astype(str), "; "), np.array(theirs, str))
    columns = {f"c{at}": cells.tolist() for at, cells in enumerate(written.T)}
    return wb.Table({"we": [f"r{at}" for at in range(len(ours))]} | columns)


def mixes(ours, theirs):
    game = read_game(table_of(ours, theirs), losses=False)
    return [(one.ours, one.theirs) for one in equilibria_of(game, reduced(game)).found]


def rounded(pairs):
    return sorted(tuple(np.r_[x, y].round(6) + 0.0) for x, y in pairs)


def test_a_zero_sum_game_without_a_saddle_point():
    result = wb.game(table_of([[3, -1], [-2, 4]]))
    assert result.values["value"] == approx(1) and "“r0” 60% and “r1” 40%" in result.verdict
    assert result.tables["strategies"]["probability"].cells() == approx([0.6, 0.4, 0.5, 0.5])
    assert "“c0” is above 50%, play “r0”" in result.values["changes"]


def test_a_saddle_point_is_found_by_iterated_dominance():
    result = wb.game(table_of([[1, 2, 4], [1, 0, 5], [0, 1, -1]]))
    assert result.values["value"] == 1 and "saddle point" in result.verdict
    removed = [(row["round"], row["strategy"], row["by"]) for row in result.tables["dominated"].records()]
    assert removed[:2] == [(1, "r2", "r0"), (2, "c2", "c0")]


def test_the_prisoners_dilemma_in_years_of_prison():
    result = wb.game(table_of([[1, 3], [0, 2]], [[1, 0], [3, 2]]), losses=True, unit="years")
    assert result.verdict.startswith("Play “r1”. Nothing does better") and result.values["value"] == 2
    assert "Both would do better with “r0” and “c0” (1 years" in result.values["changes"]


def test_the_battle_of_the_sexes_has_three_equilibria():
    result = wb.game(table_of([[3, 0], [0, 2]], [[2, 0], [0, 3]]))
    assert result.tables["equilibria"]["value"].cells() == approx([3, 2, 1.2])
    assert "rival prefers another" in result.verdict and result.values["guaranteed"] == approx(1.2)


def test_von_stengels_degenerate_game():
    found = mixes([[3, 3], [2, 5], [0, 6]], [[3, 3], [2, 6], [3, 1]])
    expected = [((1, 0, 0), (1, 0)), ((1, 0, 0), (2 / 3, 1 / 3)), ((0, 1 / 3, 2 / 3), (1 / 3, 2 / 3))]
    assert rounded(found) == rounded(expected)


@pytest.mark.parametrize("seed", range(8))
def test_games_without_ties_agree_with_nashpy(seed):
    ours, theirs = np.random.default_rng(seed).normal(size=(2, 4, 3)).round(5)
    assert rounded(mixes(ours, theirs)) == rounded(nashpy.Game(ours, theirs).vertex_enumeration())


def corners(payoffs):
    """Every corner of {y ≥ 0, payoffs · y ≤ 1} but the origin, by trying each set of sides."""
    count = payoffs.shape[1]
    sides, levels = np.r_[payoffs, -np.eye(count)], np.r_[np.ones(len(payoffs)), np.zeros(count)]
    chosen = [list(rows) for rows in itertools.combinations(range(len(sides)), count)]
    points = [np.linalg.solve(sides[rows], levels[rows]) for rows in chosen if abs(np.linalg.det(sides[rows])) > 1e-9]
    return {tuple((y / y.sum()).round(9)) for y in points if (sides @ y <= levels + 1e-9).all() and y.sum() > 1e-9}


@pytest.mark.parametrize("seed", range(25))
def test_games_full_of_ties_agree_with_brute_force(seed):
    ours, theirs = np.random.default_rng(seed).integers(1, 4, (2, 3 + seed % 2, 4))
    expected = [
        (x, y)
        for x, y in itertools.product(corners(theirs.T), corners(ours))
        if x @ ours @ y > (ours @ y).max() - 1e-7 and x @ theirs @ y > (x @ theirs).max() - 1e-7
    ]
    assert rounded(mixes(ours, theirs)) == rounded(expected)


def test_a_large_zero_sum_game_guarantees_its_value_to_both():
    ours = np.random.default_rng(0).integers(-99, 99, (40, 60))
    result = wb.game(table_of(ours))
    x, y = np.split(result.tables["strategies"]["probability"].values, [40])
    assert (x @ ours).min() == approx(result.values["value"]) == (ours @ y).max()


def test_a_large_game_says_what_was_not_searched():
    result = wb.game(table_of(np.eye(13, dtype=int), np.roll(np.eye(13, dtype=int), 1, axis=0)))
    assert "no pure one" in result.warnings[0] and result.values["value"] == approx(1 / 13)


@pytest.mark.parametrize("ours", [[[0]], [[2, 2], [2, 2]], [[1, 5]], [[1], [1]]])
def test_tiny_and_level_games(ours):
    assert wb.game(table_of(ours)).values["value"] == ours[0][0]


@pytest.mark.parametrize("pair", ["{}; {}", "{};{}", '"({}, {})"', '"{}, {}"', "{}|{}", "{}/{}", '"€{}; €{}"'])
@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_pairs_arrive_whole_from_files(tmp_path, pair, ending):
    cells = [pair.format(*payoffs) for payoffs in ((3, 3), (-1, 5), (5, -1), (1, 1))]
    (path := tmp_path / "game.csv").write_text("we,hold,cut\nhold,{},{}\ncut,{},{}\n".format(*cells), "utf-8")
    if ending == "xlsx":
        path = wb.write_table(wb.read_table(path), tmp_path / "game.xlsx")[0]
    values = wb.game(wb.read_table(path)).values
    assert (values["value"], values["rival_value"]) == (1, 1)


@pytest.mark.parametrize("cell, message", [("4", "“4” is not a pair"), (None, "empty"), ("1; x", "not a pair")])
def test_a_bad_cell_is_named(cell, message):
    with pytest.raises(wb.Refusal, match=f"“b”, under “left”.*{message}"):
        wb.game(wb.Table({"we": ["a", "b"], "left": ["1; 2", cell]}))


def test_commas_that_may_part_payoffs_or_mark_decimals_are_refused(monkeypatch):
    figures = {"option": ["a", "b"], "x": [3.1, 5.0], "y": [0.5, 1.1]}
    assert read_game(wb.Table(figures), losses=False).ours[0, 0] == 3.1
    with pytest.raises(wb.Refusal, match="two payoffs or one figure"):
        wb.game(wb.Table(figures, [COMMAS_AS_DECIMALS]))
    monkeypatch.setattr(numbers, "_marks", numbers.marks()._replace(decimal=","))
    with pytest.raises(wb.Refusal, match="two payoffs or one figure"):
        wb.game(wb.Table({"option": ["a", "b"], "x": ["3,1", "5,0"], "y": ["0,5", "1,1"]}))
