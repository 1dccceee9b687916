from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import workbench as wb
from workbench.models.discovery.groups.placing import Placing
from workbench.models.discovery.groups.similarity import Space, symmetry_distances

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(3, [1, 5, 20, 2], (25, 4))
FLAGS = RANDOM.random((25, 7)) < 0.5


def table_of(points):
    return wb.Table({f"c{at}": column for at, column in enumerate(points.T)})


def distances(table, measure, **settings):
    space = Placing.fit(table, table.names, measure, settings.pop("scale", True)).space(table, **settings)
    return space.among(space.points)


@pytest.mark.parametrize(
    "measure, peer, order",
    [(name, name, None) for name in ("euclidean", "chebyshev", "mahalanobis", "cosine")]
    + [("manhattan", "cityblock", None), ("pearson", "correlation", None)]
    + [("minkowski", "minkowski", order) for order in (0.5, 1, 2, 3, 7.5)],
)
def test_distances_of_numbers_are_scipys(measure, peer, order):
    more = {"p": order} if order else {"VI": np.linalg.inv(np.cov(POINTS.T))} if peer == "mahalanobis" else {}
    found = distances(table_of(POINTS), measure, scale=False, order=order or 2)
    np.testing.assert_allclose(found, cdist(POINTS, POINTS, peer, **more), atol=1e-9)


@pytest.mark.parametrize(("terms", "others", "layout"), [(1, 0, "C"), (4, 256, "F"), (7, 257, "C"), (13, 600, "F")])
def test_straight_distances_are_right_across_the_tiles(terms, others, layout):
    points = np.asarray(np.random.default_rng(0).normal(size=(600, terms)), order=layout)
    np.testing.assert_allclose(Space(points).between(points[:5], points[:others]), cdist(points[:5], points[:others]))


def test_a_high_order_nears_the_largest_difference():
    table = table_of(POINTS * 1e20)
    found = distances(table, "minkowski", scale=False, order=1000)
    np.testing.assert_allclose(found, distances(table, "chebyshev", scale=False), rtol=2e-3)


def test_a_copied_column_adds_nothing_to_mahalanobis():
    copied = table_of(np.c_[POINTS, 2 * POINTS[:, 0]])
    np.testing.assert_allclose(distances(copied, "mahalanobis"), distances(table_of(POINTS), "mahalanobis"))


@pytest.mark.parametrize(
    "measure, weight, peer",
    [
        ("matching", 1, "hamming"),
        ("matching", 2, "rogerstanimoto"),
        ("jaccard", 1, "jaccard"),
        ("jaccard", 2, "sokalsneath"),
        ("jaccard", 0.5, "dice"),
    ],
)
def test_yes_no_distances_are_scipys_however_they_are_spelt(measure, weight, peer):
    for cells in FLAGS, np.where(FLAGS, "Yes", "no"):
        np.testing.assert_allclose(distances(table_of(cells), measure, weight=weight), cdist(FLAGS, FLAGS, peer))


def test_yes_no_distances_skip_gaps_and_refuse_amounts():
    table = wb.Table({"a": [1, 1, 0, 0], "b": [None, 1, 0, 0], "c": [1, 0, 0, 0]})
    found = distances(table, "jaccard")
    assert (found[0, 1], found[0, 2], found[2, 3]) == (0.5, 1, 0)
    with pytest.raises(wb.Refusal, match="c0"):
        distances(table_of(POINTS), "jaccard")


def test_gower_by_hand():
    size = replace(wb.Column.of("size", ["S", "M", "L"]), ordered=True)
    table = wb.Table([wb.Column.of("age", [20, 30, 60]), wb.Column.of("town", ["a", "b", None]), size])
    found = distances(table, "automatic")
    assert [found[0, 1], found[0, 2], found[1, 2]] == pytest.approx([(0.25 + 1 + 0.5) / 3, 1, (0.75 + 0.5) / 2])


def test_a_row_of_zeros_has_no_direction():
    result = wb.similar_rows(wb.Table({"a": [0, 1, 3], "b": [0, 2, 1]}), measure="cosine")
    assert result.values["distance"] == pytest.approx(1) and "no direction" in result.warnings[0]
    assert "2 rows tie" in result.verdict


def test_point_symmetry_by_brute_force():
    centre, norm = POINTS.mean(axis=0), np.linalg.norm
    offsets = POINTS - centre
    wanted = [min(norm(a + b) / (norm(a) + norm(b)) for b in np.delete(offsets, at, 0)) for at, a in enumerate(offsets)]
    np.testing.assert_allclose(symmetry_distances(POINTS, centre, POINTS), wanted)


def test_the_rows_most_like_a_named_one():
    names = replace(wb.Column.of("shop", [f"S{at}" for at in range(25)]), kind="text", role="name")
    table, wanted = wb.Table([names, *table_of(POINTS).columns]), cdist(POINTS, POINTS)
    result = wb.similar_rows(table, like="s7", scale=False, count=3)
    assert result.tables["similar"]["row"].cells() == list(wanted[7].argsort()[:4] + 1)
    np.testing.assert_allclose(result.tables["distances"]["S2"].values, wanted[2])
    assert result.verdict == wb.similar_rows(table, like="8", scale=False).verdict
    for wrong in "26", "nowhere":
        with pytest.raises(wb.Refusal, match=wrong):
            wb.similar_rows(table, like=wrong)
