import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans as Reference
from sklearn.metrics import silhouette_score

from bandkin.numerics import choosing_k
from bandkin.numerics.kmeans import KMeans, largest_first

small_rows = arrays(
    np.float32,
    st.tuples(st.integers(1, 25), st.integers(1, 4)),
    elements=st.integers(0, 3),
    fill=st.nothing(),
)


@settings(max_examples=60)
@given(small_rows, st.integers(1, 8), st.sampled_from([np.asarray, csr_array]))
def test_every_row_has_its_nearest_centre_and_no_cluster_is_empty(rows, k, form):
    found = KMeans(form(rows)).fit(k, starts=2)
    squares = cdist(rows, found.centres, "sqeuclidean")
    assert set(found.labels) == set(range(min(k, len(np.unique(rows, axis=0)))))
    assert squares[np.arange(len(rows)), found.labels] == pytest.approx(squares.min(1), abs=1e-4)
    assert found.inertia == pytest.approx(squares.min(axis=1).sum(), abs=1e-3)


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("scale", [0.01, 1, 100])
def test_rows_of_any_length_have_their_nearest_centre(form, scale):
    rows = np.random.default_rng(0).normal(size=(200, 6)) * scale
    found = KMeans(form(rows)).fit(5)
    assert found.labels.tolist() == cdist(rows, found.centres).argmin(axis=1).tolist()


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_inertia_is_as_low_as_scikit_learns_on_more_rows_than_the_sample(form):
    random = np.random.default_rng(0)
    rows = random.random((30_000, 8)) * (random.random((30_000, 8)) < np.linspace(0.1, 0.6, 8))
    reference = Reference(6, n_init=3, random_state=0).fit(rows).inertia_
    assert KMeans(form(rows)).fit(6, starts=10).inertia < 1.01 * reference


def test_a_rare_row_that_the_sample_misses_still_gets_a_cluster():
    rows = np.zeros((200_000, 1))
    rows[:3, 0] = 1, 2, 3
    assert KMeans(rows).fit(4).inertia == 0


def test_repeated_sparse_rows_pull_the_centre():
    found = KMeans(csr_array([[1.0, 0], [1, 0], [1, 0], [0, 1]])).fit(1)
    assert found.centres.tolist() == [[0.75, 0.25]]


def test_sparse_rows_get_the_same_clusters_in_any_order():
    random = np.random.default_rng(0)
    rows, order = csr_array(random.random((5_000, 12)) < 0.2), random.permutation(5_000)
    assert (KMeans(rows[order]).fit(9).labels == KMeans(rows).fit(9).labels[order]).all()


def test_spherical_centres_have_unit_length():
    found = KMeans(csr_array([[1.0, 0], [0, 1]]), spherical=True).fit(1)
    assert found.centres[0] == pytest.approx([0.5**0.5] * 2)


def test_clusters_are_numbered_by_size_and_then_by_first_row():
    assert largest_first(np.array([7, 3, 5, 5])).tolist() == [1, 2, 0, 0]


def test_silhouette_matches_scikit_learn():
    random = np.random.default_rng(0)
    rows, labels = random.random((60, 3)), np.append(random.integers(3, size=59), 9)
    expected = silhouette_score(rows, labels)
    assert choosing_k.silhouette(cdist(rows, rows), labels) == pytest.approx(expected)


@pytest.mark.parametrize("k", [2, 3, 5, 8, 11])
def test_planted_clusters_of_unequal_size_give_their_number(k):
    random = np.random.default_rng(k)
    centres = random.uniform(-2, 2, (k, 9)).repeat(random.integers(15, 90, k), axis=0)
    trials = choosing_k.sweep(random.normal(centres, 0.4), 14).trials
    assert choosing_k.best_k(trials) == k
