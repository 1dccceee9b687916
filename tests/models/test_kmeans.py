import datetime
import threading

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_score

from workbench.core.chart import Handle, Points
from workbench.core.errors import Cancelled, Refusal
from workbench.core.progress import watched_by
from workbench.core.stepping import Edit
from workbench.core.table import Column, Table
from workbench.models.discovery.groups.kmeans import kmeans
from workbench.models.discovery.groups.lloyd import Lloyd

IRIS = load_iris()


def table_of(points, **more):
    return Table({f"c{at}": column for at, column in enumerate(points.T)} | more)


def blobs(rows=300, width=2):
    centres = np.array([[0, 0, 0], [10, 20, 5], [25, 5, 30]])[:, :width]
    return table_of(make_blobs(rows, centers=centres, random_state=0)[0])


def marks(result, step, kind):
    (chart,) = result.timeline.frame(step).blocks
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def members(result):
    return result.tables["members"]["group"].values


def test_iris_reaches_the_known_optimum_and_scores_as_scikit_learn_does():
    result = kmeans(table_of(IRIS.data, species=IRIS.target), label="species", groups=3, scale=False)
    assert result.values == pytest.approx(
        {
            "groups": 3,
            "inertia": 78.851441,
            "agreement": adjusted_rand_score(IRIS.target, members(result)),
            "silhouette": silhouette_score(IRIS.data, members(result)),
        }
    )
    first = result.tables["profile"].records()[0]
    assert list(first.values())[1:] == pytest.approx(IRIS.data[members(result) == 1].mean(axis=0))


def test_from_the_same_start_it_ends_where_scikit_learn_does():
    points = np.random.default_rng(0).normal(size=(1500, 4))
    lloyd = Lloyd(points, points[:7])
    end = lloyd.advance(lloyd.start())
    peer = KMeans(7, init=points[:7], tol=0).fit(points)
    np.testing.assert_array_equal(end.labels, peer.labels_)
    np.testing.assert_allclose(end.centres, peer.cluster_centers_)


@pytest.mark.parametrize("width", [1, 2, 3])
def test_the_number_of_groups_is_found(width):
    result = kmeans(blobs(width=width))
    assert result.values["groups"] == 3 and "clearly separate" in result.verdict
    assert result.values == kmeans(blobs(width=width), groups=3).values


@pytest.mark.parametrize("width", [1, 2, 6])
def test_evenly_spread_rows_are_not_called_groups(width):
    assert "convenient split" in kmeans(table_of(np.random.default_rng(0).random((600, width)))).verdict


def test_single_steps_equal_the_plain_run_and_never_raise_the_inertia():
    result = kmeans(table_of(np.random.default_rng(0).integers(9, size=(800, 3))), groups=6)
    run, inertias = result.timeline.algorithm, []
    state = run.start()
    while not state.finished:
        state = run.advance(state, 1)
        inertias.append(run.inertia(state))
    np.testing.assert_array_equal(state.centres, result.model.centres)
    assert inertias == sorted(inertias, reverse=True) and inertias[-1] == result.values["inertia"]
    charts = [result.timeline.frame(step).blocks[0] for step in range(state.step + 1)]
    main = next(block for block in result.blocks if block.name == charts[0].name)
    assert {(chart.x, chart.y) for chart in charts} == {(main.x, main.y)}


def test_two_columns_are_drawn_in_their_own_units_and_more_by_principal_components():
    (points,) = marks(kmeans(blobs(), groups=3), 0, Points)
    np.testing.assert_allclose([points.x, points.y], [column.values for column in blobs().columns])
    for data in IRIS.data, IRIS.data[::50]:
        (points,) = marks(kmeans(table_of(data), groups=2, scale=False), 0, Points)
        np.testing.assert_allclose(np.c_[points.x, points.y], PCA(2).fit_transform(data), atol=1e-9)


@pytest.mark.parametrize("width", [1, 2, 3])
@pytest.mark.parametrize("step", [0, 1, 2, 3])
def test_a_dragged_centre_lands_where_it_was_dropped_and_the_run_goes_on(width, step):
    result = kmeans(blobs(width=width), groups=3, edits=[Edit(step, 1, 0.5, 1.5)])
    handle = marks(result, step, Handle)[1]
    assert (handle.setting, handle.index, handle.x) == ("edits", 1, pytest.approx(0.5))
    assert width == 1 or handle.y == pytest.approx(1.5)
    assert "You moved centre 2" in result.timeline.frame(step).caption
    end = result.timeline.end
    assert end.step > step and not result.warnings
    np.testing.assert_allclose(end.centres, end.sums / end.sizes[:, None])


def test_dragging_at_the_last_step_can_change_the_result():
    corners = Table({"a": [0, 0, 10, 10], "b": [0, 1, 0, 1]})
    best = kmeans(corners, groups=2, scale=False)
    last = best.timeline.last_step
    worse = kmeans(corners, groups=2, scale=False, edits=[Edit(last, 0, 5, 0), Edit(last, 1, 5, 1)])
    assert (best.values["inertia"], worse.values["inertia"]) == pytest.approx((1, 100))


def test_an_emptied_group_starts_again():
    result = kmeans(blobs(), groups=3, edits=[Edit(1, 0, 1e6, 1e6)])
    assert "empty group 1" in result.timeline.frame(2).caption
    assert result.timeline.end.sizes.all()


def test_moves_that_no_longer_apply_are_reported():
    result = kmeans(blobs(), groups=3, edits=[Edit(0, 3, 0, 0), Edit(99, 0, 0, 0)])
    assert "2 of your moves were ignored" in result.warnings[0]


def test_a_large_table_is_drawn_as_a_sample_and_placed_by_the_model():
    table = blobs(20_000, 3)
    result = kmeans(table, groups=3, new_rows=table)
    drawn = marks(result, result.timeline.last_step, Points)
    assert sum(len(points.x) for points in drawn) == 5000
    assert all(np.all(members(result)[points.rows] == points.colour + 1) for points in drawn)
    assert "5,000 of the 20,000" in result.timeline.frame(0).blocks[0].note
    assert result.tables["predictions"].records() == result.tables["members"].records()


def test_a_cancel_reaches_the_restarts_on_other_threads():
    def cancel_elsewhere(_share):
        if threading.current_thread() is not threading.main_thread():
            raise Cancelled

    with watched_by(cancel_elsewhere), pytest.raises(Cancelled):
        kmeans(blobs(20_000, 3), groups=3)


def test_groups_are_described_in_categories_and_dates():
    days = [datetime.date(year, 1, day) for year in (2020, 2024) for day in (1, 2, 3)]
    result = kmeans(Table({"group": ["旧"] * 3 + ["新"] * 3, "joined": days}), groups=2)
    old = int(members(result)[0]) - 1
    assert result.tables["profile"].records()[old] == {"group": old + 1, "group (2)": "旧", "joined": days[1]}
    assert result.tables["summary"]["traits"].cell(old) == "group mostly 旧 and early joined"


def test_refusals_name_their_setting():
    for settings, cause in ({"groups": 3}, "only 2 rows differ"), ({"label": "same"}, "two different values"):
        with pytest.raises(Refusal, match=cause) as refusal:
            kmeans(Table([Column.of("a", [1, 1, 5, 5]), Column.of("same", ["s"] * 4)]), **settings)
        assert refusal.value.setting in settings


def test_rows_assigned_in_parts_with_bounds_end_as_plain_lloyd_does(monkeypatch):
    monkeypatch.setattr("workbench.models.discovery.groups.lloyd.CELLS_A_PART", 1000)
    points = np.random.default_rng(0).normal(size=(1500, 4))
    run, centres = Lloyd(points, points[:6].copy()), points[:6]
    end = run.advance(run.start())
    for _step in range(end.step // 2 + 1):
        labels = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
        centres = np.array([points[labels == group].mean(axis=0) for group in range(6)])
    assert end.settled and np.array_equal(end.labels, labels) and np.allclose(end.centres, centres)
