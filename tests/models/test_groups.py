from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import workbench as wb
from workbench.core.chart import Points, Rule
from workbench.models.discovery.groups._kernels import ward_joins
from workbench.models.discovery.groups.medoids import best_medoids

each_method = pytest.mark.parametrize(
    "method", [wb.kmeans, wb.kmedoids, wb.hierarchical, wb.density_peaks], ids=lambda method: method.id
)
CORNERS = [[0, 0], [12, 0], [5, 11]]
POINTS, KINDS = make_blobs(240, centers=CORNERS, random_state=0)
NOISE = np.random.default_rng(0).normal(size=(600, 3))


def table_of(points, **more):
    return wb.Table({f"c{at}": column for at, column in enumerate(points.T)} | more)


def groups_of(result):
    return result.tables["members"]["group"].values


def block(result, name):
    return next(each for each in result.blocks if each.name == name)


@each_method
def test_it_finds_the_groups_with_their_silhouettes_and_rows(method):
    result = method(table_of(POINTS, kind=KINDS), label="kind", scale=False)
    assert (result.values["groups"], result.values["agreement"]) == (3, 1) and "clearly separate" in result.verdict
    groups, summary = groups_of(result), block(result, "summary")
    scores = silhouette_samples(POINTS, groups)
    for at in range(3):
        np.testing.assert_array_equal(summary.members[at], np.flatnonzero(groups == at + 1))
        assert summary.table["silhouette"].cell(at) == pytest.approx(scores[groups == at + 1].mean())


@each_method
def test_noise_a_long_tail_and_a_chance_category_are_no_groups(method):
    chance = np.random.default_rng(1).choice(["a", "b", "c"], len(NOISE))
    for table in table_of(NOISE), table_of(np.exp(NOISE[:, :1])), table_of(NOISE, kind=chance):
        assert "No real groups" in method(table).verdict


@pytest.mark.parametrize("method", ["kmeans", "kmedoids", "hierarchical", "density-peaks", "som"])
def test_the_groups_become_a_column(method):
    project = wb.Document()
    project.add("rows", table_of(POINTS))
    added = project.take_offer(project.analyse(method, "rows").id, "columns").content.columns[2]
    assert adjusted_rand_score(added.values, KINDS) == 1 and added.made_from and added.role == "ignored"


@each_method
def test_a_large_table_is_sampled_and_says_so(method, monkeypatch):
    monkeypatch.setattr("workbench.models.discovery.groups.findings.MOST_EFFORT", 1)
    points, kinds = make_blobs(51_000, centers=CORNERS, cluster_std=0.8, random_state=0)
    result = method(table_of(points, kind=kinds), label="kind", groups=3)
    assert result.values["agreement"] == 1 and "a random" in result.warnings[0]


@each_method
def test_copies_of_two_rows_are_two_groups_and_no_more(method):
    table = table_of(np.array([[2.0, 3], [5, 9]] * 6))
    assert method(table).tables["summary"]["rows"].cells() == [6, 6]
    with pytest.raises(wb.Refusal, match="only 2 rows differ"):
        method(table, groups=3)


@each_method
def test_more_than_ten_clear_groups_are_found(method):
    grid = [[10 * x, 10 * y] for x in range(4) for y in range(4)]
    assert method(table_of(make_blobs(480, centers=grid, cluster_std=0.5, random_state=0)[0])).values["groups"] == 16


@pytest.mark.parametrize("method", [wb.kmeans, wb.kmedoids, wb.hierarchical])
def test_a_chance_category_does_not_multiply_the_groups(method):
    region = np.random.default_rng(1).choice(list("NESW"), len(POINTS))
    assert adjusted_rand_score(groups_of(method(table_of(POINTS, region=region))), KINDS) == 1


@pytest.mark.parametrize("start", range(0, 80, 16))
def test_medoids_are_the_best_by_brute_force(start):
    points = NOISE[start : start + 16]
    distances = cdist(points, points, "cityblock")
    best = min(distances[list(rows)].min(axis=0).sum() for rows in combinations(range(16), 3))
    result = wb.kmedoids(table_of(points), groups=3, measure="manhattan", scale=False)
    assert result.values["total_distance"] == pytest.approx(best)


@pytest.mark.parametrize("groups", [8, 9])
def test_no_swap_betters_the_medoids(groups):
    distances = cdist(NOISE[:60], NOISE[:60])
    medoids = best_medoids(distances, groups, 1, 0)
    swaps = (distances[[*np.delete(medoids, at), row]].min(axis=0).sum() for at in range(groups) for row in range(60))
    assert min(swaps) == pytest.approx(distances[medoids].min(axis=0).sum())


@pytest.mark.parametrize("kind", ["ward", "average", "complete", "single"])
def test_the_tree_is_cut_as_scipy_cuts_it(kind):
    tree, table = linkage(NOISE[:90], kind), table_of(NOISE[:90])
    counted = wb.hierarchical(table, linkage=kind, groups=6, scale=False)
    assert adjusted_rand_score(groups_of(counted), fcluster(tree, 6, "maxclust")) == 1
    rule = next(mark for mark in block(counted, "dendrogram").marks if isinstance(mark, Rule))
    dragged = wb.hierarchical(table, linkage=kind, groups=6, scale=False, **{rule.setting: rule.x * 0.6})
    assert adjusted_rand_score(groups_of(dragged), fcluster(tree, rule.x * 0.6, "distance")) == 1
    assert "The cut decides" in dragged.warnings[0]


def test_wards_joins_are_scipys_even_with_copied_rows():
    points = np.r_[NOISE[:200], NOISE[:30]]
    np.testing.assert_allclose(np.sort(ward_joins(points.copy())[:, 2]), linkage(points, "ward")[:, 2], atol=1e-12)


def test_cuts_at_either_end_and_a_measure_that_ward_cannot_use():
    assert "one group" in wb.hierarchical(table_of(POINTS), cut=1e9).verdict
    assert wb.hierarchical(table_of(POINTS), cut=0).values["groups"] == 100
    with pytest.raises(wb.Refusal, match="Ward"):
        wb.hierarchical(table_of(POINTS), linkage="ward", measure="manhattan")


def test_density_peaks_and_halo_by_brute_force():
    result = wb.density_peaks(table_of(NOISE), groups=3, scale=False, radius=0.5)
    distances = cdist(NOISE, NOISE)
    density = np.exp(-((distances / 0.5) ** 2)).sum(axis=1) - 1
    to_denser = np.where(density > density[:, None], distances, np.inf)
    peaks, groups = result.tables["peaks"]["row"].values.astype(int) - 1, groups_of(result)
    assert set(peaks) == set(np.argsort(-np.sqrt(density) * to_denser.min(axis=1))[:3])
    assert set(np.flatnonzero(groups != groups[to_denser.argmin(axis=1)])) <= set(peaks)
    touching = np.where((distances < 0.5) & (groups != groups[:, None]), (density + density[:, None]) / 2, 0)
    halo = density < [touching[groups == group].max() for group in groups]
    np.testing.assert_array_equal(result.tables["columns"]["halo"].values, halo)
    assert 0 < result.values["halo"] == halo.sum()


def test_bent_groups_are_found_and_a_click_adds_a_peak():
    points, kinds = make_moons(600, noise=0.06, random_state=0)
    result = wb.density_peaks(table_of(points, kind=kinds), label="kind")
    assert result.values["agreement"] == 1 and "No real" not in result.verdict
    mark = next(mark for mark in block(result, "decision").marks if isinstance(mark, Points))
    assert wb.density_peaks(table_of(points), **{mark.setting: [*mark.picked, mark.rows[0] + 1]}).values["groups"] == 3
    assert "always a peak" in wb.density_peaks(table_of(points), peaks=mark.picked[1:]).warnings[0]
    with pytest.raises(wb.Refusal, match="from 1 to 600"):
        wb.density_peaks(table_of(points), peaks=[601])


def test_point_symmetry_keeps_a_ring_whole():
    turns = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    points = np.r_[3 * np.c_[np.cos(turns), np.sin(turns)], NOISE[:120, :2] * 0.3 + [6, 0]]
    table, settings = table_of(points, kind=np.repeat([0, 1], 120)), {"groups": 2, "label": "kind", "scale": False}
    plain, refined = (wb.kmeans(table, symmetry=at, **settings).values["agreement"] for at in (None, 0.3))
    assert plain < 0.9 and refined == 1


@pytest.mark.parametrize("method", [wb.kmedoids, wb.hierarchical, wb.density_peaks], ids=lambda method: method.id)
@pytest.mark.parametrize("measure", ["euclidean", "minkowski", "mahalanobis", "cosine", "pearson", "gower", "jaccard"])
def test_a_few_rows_applied_alone_get_their_own_groups(method, measure):
    table = table_of(POINTS[:, : 2 * (measure != "jaccard")], kind=np.array(list("abc"))[KINDS], odd=KINDS % 2)
    result, rows = method(table, measure=measure, groups=3), np.flatnonzero(KINDS == 1)[:9]
    few = wb.Table({column.name: column.take(rows).cells() for column in table.columns})
    assert (
        wb.apply(result.model, rows=few).table["group"].cells() == result.tables["members"]["group"].take(rows).cells()
    )


@pytest.mark.parametrize("measure", ["gower", "chebyshev", "mahalanobis"])
def test_groups_are_applied_in_a_saved_project(tmp_path, measure):
    project = wb.Document()
    project.add("Old", table_of(POINTS, kind=np.array(list("abc"))[KINDS]))
    project.analyse("hierarchical", "Old", "Tree", measure=measure)
    project.run("Tree")
    project.save(tmp_path / "p.dwb")
    result = wb.open_project(tmp_path / "p.dwb").run("Tree")
    assert not result.model.known.flags.writeable, "it should come from the file, and not be worked out again"
    new = wb.Table({"c0": [POINTS[0, 0], None, 0], "c1": [POINTS[0, 1], None, 0], "kind": ["abc"[KINDS[0]], None, "z"]})
    applied = wb.apply(result.model, rows=new)
    assert applied.table["group"].cells()[:2] == [result.tables["members"]["group"].cell(0), 0]
    assert any("never seen" in warning for warning in applied.warnings)
