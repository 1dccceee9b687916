import itertools

import numpy as np
import pytest

import workbench as wb
from workbench.core.errors import Cancelled
from workbench.core.progress import watched_by
from workbench.models.neural.som import matching
from workbench.models.neural.som.grid import Grid
from workbench.models.neural.som.matching import match
from workbench.models.neural.som.training import Kohonen, Schedule, pca_start, random_start

GRIDS = [Grid(5, 3), Grid(4, 4, False), Grid(2, 1), Grid(2, 5)]


def distances(points, weights):
    return np.linalg.norm(points[:, None] - weights, axis=2)


@pytest.fixture
def points():
    return np.random.default_rng(0).normal(size=(90, 3))


@pytest.fixture
def shoppers():
    random, kind = np.random.default_rng(2), np.repeat([0, 1, 2], [70, 50, 30])
    return {
        "visits": random.normal(np.array([5, 40, 6])[kind], 2),
        "basket": random.normal(np.array([20, 25, 150])[kind], 5),
        "kind": np.array(["casual", "regular", "big"])[kind].tolist(),
    }


def test_three_rows_of_five_hexagons_have_thirty_pairs_at_distance_one():
    grid = Grid(5, 3)
    assert len(grid.pairs) == 30 and grid.apart(*grid.pairs.T) == pytest.approx(1)
    assert len(Grid(5, 3, False).pairs) == 22


@pytest.mark.parametrize("grid", GRIDS)
def test_neighbours_and_the_u_matrix_agree_with_brute_force(grid, points):
    apart, weights = distances(grid.places, grid.places), points[: grid.cells]
    beside = np.isclose(apart, 1)
    assert grid.u_matrix(weights) == pytest.approx((distances(weights, weights) * beside).sum(1) / beside.sum(1))
    assert np.array_equal(grid.touch(*np.indices(apart.shape)), apart < (1.01 if grid.hexagonal else 1.42))


def test_a_pca_start_spans_the_two_longest_directions():
    half = np.array([[6, 8, 0], [0, 0, 2], [0.4, -0.3, 0]])
    table = wb.Table(dict(zip("abc", np.vstack([half, -half]).T, strict=True)))
    sheet = wb.som(table, width=5, height=3, scale=False).timeline.state(0).weights.reshape(3, 5, 3)
    across, down = sheet[0, 1] - sheet[0, 0], sheet[2, 0] - sheet[0, 0]
    assert across / np.linalg.norm(across) == pytest.approx([0.6, 0.8, 0])
    assert down / np.linalg.norm(down) == pytest.approx([0, 0, 1])


@pytest.mark.parametrize("size", [1, 1e-30, 1e30])
@pytest.mark.parametrize("offset", [0, 1e5], ids=["centred", "beyond single precision"])
def test_winners_agree_with_brute_force(size, offset, monkeypatch):
    monkeypatch.setattr(matching, "PRODUCTS_A_PIECE", 1)
    random = np.random.default_rng(1)
    points, weights = ((random.normal(size=(rows, 7)) + offset) * size for rows in (1000, 150))
    found, gaps = match(points, weights), distances(points, weights)
    assert np.array_equal(np.c_[found.winners, found.runners_up], gaps.argsort(axis=1)[:, :2])
    assert found.distances / size == pytest.approx(gaps.min(axis=1) / size)
    assert np.array_equal(found.totals[:, -1], np.bincount(found.winners, minlength=150))


@pytest.mark.parametrize("grid", GRIDS)
def test_batch_training_is_the_textbook_rule(grid, points):
    weights = random_start(points, grid, 0)
    run = Kohonen(points, grid, weights, Schedule(5, 2, 0.5))
    apart = distances(grid.places, grid.places)
    for radius in np.geomspace(2, 0.5, 5):
        pulls = np.exp(-(apart[:, distances(points, weights).argmin(axis=1)] ** 2) / (2 * radius**2))
        weights = pulls @ points / pulls.sum(axis=1, keepdims=True)
    end, gaps = run.advance(run.start()), distances(points, weights)
    first, second = gaps.argsort(axis=1)[:, :2].T
    assert end.weights == pytest.approx(weights)
    assert end.errors[-1] == pytest.approx((5, gaps.min(axis=1).mean(), np.mean(apart[first, second] > 1.42)))


@pytest.mark.parametrize("grid", GRIDS)
def test_online_training_is_the_textbook_rule(grid, points):
    weights = pca_start(points, grid)
    run = Kohonen(points, grid, weights, Schedule(2, 2, 0.5, online=True, shuffle=False, rows_in_detail=3))
    apart = distances(grid.places, grid.places)
    for row, radius, rate in zip(itertools.cycle(points), np.geomspace(2, 0.5, 180), np.geomspace(0.5, 0.01, 180)):
        pulls = np.exp(-(apart[np.linalg.norm(weights - row, axis=1).argmin()] ** 2) / (2 * radius**2))
        weights = weights + rate * pulls[:, None] * (row - weights)
    assert run.advance(run.start()).weights == pytest.approx(weights)


@pytest.mark.parametrize("training", ["batch", "online"])
@pytest.mark.parametrize("start", ["pca", "random"])
def test_stepped_and_plain_runs_end_on_the_same_weights(shoppers, training, start):
    settings = {"training": training, "start": start, "epochs": 6}
    plain = wb.som(wb.Table(shoppers), rows_in_detail=0, **settings).model.weights
    run = wb.som(wb.Table(shoppers), rows_in_detail=7, **settings).timeline.algorithm
    state = run.start()
    while not state.finished:
        state = run.advance(state, 1)
    assert np.array_equal(state.weights, plain)


def test_the_nine_input_map_takes_its_first_row_phase_by_phase():
    project = wb.open_example("nine-inputs")
    timeline = project.job("The nine-input map").fed(project.content_of).run().result.timeline
    frames = [timeline.frame(step) for step in range(6)]
    before, after = (
        np.column_stack([column.values for column in block.table.columns])
        for frame in (frames[0], frames[5])
        for block in frame.blocks
        if block.name == "weights"
    )
    row, grid = np.array([1, 0, 1, 0, 1, 0, 1, 0, 1]), timeline.algorithm.grid
    gaps = np.linalg.norm(before - row, axis=1)
    assert before.shape == (24, 9) and (grid.names[0], grid.names[-1]) == ("X0Y0", "X7Y2")
    assert "(1; 0; 1; 0; 1; 0; 1; 0; 1)" in frames[1].caption
    assert f"{grid.names[gaps.argmin()]} is the nearest, at {gaps.min():.3g}" in frames[3].caption
    assert after[gaps.argmin()] == pytest.approx((before[gaps.argmin()] + row) / 2)


def test_segments_find_the_kinds_and_say_what_they_are(shoppers):
    result = wb.som(wb.Table(shoppers), label="kind")
    summary = result.tables["summary"]
    assert result.values["agreement"] == 1 and summary["rows"].cells() == [70, 50, 30]
    assert summary["traits"].cell(1).startswith("high visits") and summary["traits"].cell(2).startswith("high basket")
    assert [sum(column.cells()) for column in result.tables["classes"].columns] == [70, 50, 30]
    assert "no natural" not in result.verdict and not result.warnings


def test_even_rows_are_said_to_have_no_segments():
    table = wb.Table(dict(zip("abcde", np.random.default_rng(0).random((5, 400)), strict=True)))
    assert "no natural segments" in wb.som(table).verdict


def test_the_customer_example_finds_its_five_kinds_and_places_new_customers():
    result = wb.open_example("segments").run("Customer segments")
    assert result.tables["summary"]["rows"].cells() == pytest.approx([380, 300, 260, 160, 100], abs=10)
    assert result.tables["predictions"]["group"].cells() == [1, 2, 2, 4, 5]


def test_new_rows_fall_where_the_same_old_rows_did_and_gaps_are_reported(shoppers):
    shoppers["visits"][:3], shoppers["kind"][4] = np.nan, None
    result = wb.som(table := wb.Table(shoppers), new_rows=table.take(slice(0, None, 10)))
    assert result.tables["predictions"].records() == [
        record | {"row": at + 1} for at, record in enumerate(result.tables["members"].records()[::10])
    ]
    assert len(result.tables["members"]) == 150 and "kind = casual" in result.tables["weights"].names
    assert any("“visits” (3) and “kind” (1)" in warning for warning in result.warnings)


def test_rare_and_missing_classes_share_a_slice(shoppers):
    classes = wb.som(wb.Table(shoppers | {"shop": np.r_[np.nan, np.arange(149) % 12]}), label="shop").tables["classes"]
    assert len(classes.names) == 8 and classes.names[-1] == "(other)"
    assert sum(sum(column.cells()) for column in classes.columns) == 150


def test_a_folded_map_is_reported(shoppers):
    result = wb.som(wb.Table(shoppers), start="random", radius=0.1, final_radius=0.1)
    assert any("folded" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"width": 2, "height": 1, "segments": 3}, "only 2 of the cells"),
        ({"radius": 0.2}, "at least the last"),
        ({"rate": 0.1}, "counts only if"),
        ({"width": 61}, "at most 60"),
    ],
)
def test_settings_that_cannot_work_are_refused(shoppers, settings, words):
    with pytest.raises(wb.Refusal, match=words):
        wb.som(wb.Table(shoppers), **settings)


def test_a_run_too_long_is_refused_and_any_run_can_be_cancelled():
    table = wb.Table(dict(zip("abcd", np.random.default_rng(0).random((4, 20_000)), strict=True)))
    with pytest.raises(wb.Refusal, match="many minutes"):
        wb.som(table, width=60, height=60, epochs=1000, training="online")

    def cancel_midway(share):
        if share and share > 0.1:
            raise Cancelled

    with watched_by(cancel_midway), pytest.raises(Cancelled):
        wb.som(table)
