"""The steps that put artists into genre clusters, after Chartmetric's method."""

from typing import Any

import numpy as np
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components

from bandkin.arrays import Array
from bandkin.numerics.kmeans import KMeans
from bandkin.numerics.svd import projected
from bandkin.queries.clusters.artist_recipe import Recipe, Step
from bandkin.queries.clusters.genre_neighbours import companion_genres, with_neighbours
from bandkin.queries.clusters.genre_rows import (
    clustered_genres,
    has_entries,
    largest_entries,
    term_matrix,
    weighted,
)
from bandkin.signals.contract import View, view_rows
from bandkin.signals.rows import row_numbers, unit_rows
from bandkin.signals.tags.known_genres import with_known_genres
from bandkin.store.facts import Facts

_MOST_CLUSTERS = 200
STARTS = 3
# An artist does not belong if its cosine with the rest of its cluster is below the first of these,
# or below the second if that cluster is a catch-all.
_LEAST_FIT, _SURE_FIT = 0.12, 0.5
# A cluster is a catch-all if its members' mean cosine with each other is below this, or below a
# multiple of it if the cluster is as many times the median size.
_LEAST_COHERENCE, _MOST_STRICTNESS = 0.04, 4
_LEAST_WORD_FIT = 0.2
# In a unit row, a lighter word is only a distant companion's.
_OWN_WORD = 0.3
# "Finnish death metal" is metal before it is Finnish.
_LAST_WORD_WEIGHT = 2.0
# Weights are raised to this power, or all who have one broad genre would make one huge cluster.
_FLATTENING = 0.7
_WORDS_PER_GENRE = 8
_SMALL_SCENE, _FEW_SCENES = 12, 5
_VIEW_DIMENSIONS = 48
_CHUNK_ROWS = 10_000


def default_k(artists: int) -> int:
    """As many clusters as each has members, up to a number that can still be read through."""
    return min(round(artists**0.5), _MOST_CLUSTERS)


def cluster_sums(rows: Any, labels: Array) -> Any:
    """Clusters x columns, as a CSR matrix. Rows labelled -1 are in no cluster."""
    placed = np.flatnonzero(labels >= 0)
    shape = (labels.max(initial=-1) + 1, len(labels))
    return csr_array((np.ones(len(placed)), (labels[placed], placed)), shape=shape) @ rows


def _fit(rows: Any, k: int, recipe: Recipe, *, spherical: bool = True) -> Array:
    """Unless it is spherical, k-means gathers whoever fits nowhere into a catch-all."""
    return KMeans(rows, spherical=spherical).fit(k, starts=STARTS, seed=recipe.seed).labels


def catch_all(rows: Any, labels: Array) -> Array:
    """Which unit rows have next to nothing in common with the rest of their cluster."""
    sums, sizes, numbers = cluster_sums(rows, labels), np.bincount(labels), row_numbers(rows)
    squares = sums.power(2).sum(axis=1)
    sums.sort_indices()
    products = np.bincount(numbers, rows.data * sums[labels[numbers], rows.indices], len(labels))
    fits = (products - 1) / np.sqrt(np.maximum(squares[labels] - 2 * products + 1, 1e-3))
    coherence = (squares - sizes) / np.maximum(sizes * (sizes - 1.0), 1)
    strictness = (sizes / np.median(sizes)).clip(1, _MOST_STRICTNESS)
    return fits < np.where(coherence < _LEAST_COHERENCE * strictness, _SURE_FIT, _LEAST_FIT)[labels]


def _nearest(rows: Any, centres: Any) -> tuple[Array, Array]:
    """Each unit row's nearest centre by cosine, and that cosine."""
    if not centres.shape[0]:
        return np.zeros(rows.shape[0], int), np.zeros(rows.shape[0])
    columns, nearest, cosines = unit_rows(centres).T.tocsr(), [], []
    for start in range(0, rows.shape[0], _CHUNK_ROWS):
        scores = (rows[start : start + _CHUNK_ROWS] @ columns).toarray()
        nearest.append(scores.argmax(axis=1))
        cosines.append(scores.max(axis=1))
    return np.concatenate(nearest), np.concatenate(cosines)


def _total_fit(rows: Any, labels: Array) -> float:
    """The sum of all unit rows' cosines with their clusters."""
    return float(np.sqrt(cluster_sums(rows, labels).power(2).sum(axis=1)).sum())


def _unrelated_groups(rows: Any) -> int:
    """The number of groups of rows that share no weighty column with each other."""
    rows = rows > _OWN_WORD
    groups = connected_components(block_array([[None, rows], [rows.T, None]]))[1]
    return len(np.unique(groups[: rows.shape[0]]))


def _by_genres(rows: Any, words: Any, k: int, recipe: Recipe) -> tuple[Array, Array]:
    """Cluster the rows, and then the catch-all by its `words`. Gives labels and the catch-all."""
    labels = _fit(rows, k, recipe, spherical=not recipe.plain)
    odd = catch_all(rows, labels)
    if not odd.any():
        return labels, odd
    labels[odd] = -1
    labels[~odd] = np.unique(labels[~odd], return_inverse=True)[1]
    odd_words, free = words[odd], k - (labels.max() + 1)

    # Those whose words fit a cluster join it; the rest share out clusters of their own.
    nearest, fits = _nearest(odd_words, cluster_sums(words, labels))
    apart = (fits < _LEAST_WORD_FIT) | recipe.plain
    if recipe.k is not None:
        apart[np.argsort(fits, kind="stable")[:free]] = True
    slots = max(round(k * apart.sum() / len(labels)), int(apart.any()))
    if recipe.k is None:
        # They tend to be many small scenes with nothing in common, which must not be lumped.
        scenes = max(apart.sum() // _SMALL_SCENE, _unrelated_groups(odd_words[apart]))
        slots = max(slots, min(scenes, max(k // 2, _FEW_SCENES)))
    elif (slots := max(free, min(slots, k - 1))) > free:
        fewer = _fit(rows[~odd], k - slots, recipe)
        cost = _total_fit(rows, labels) - _total_fit(rows[~odd], fewer)
        gain = np.linalg.norm(odd_words[apart].sum(axis=0)) - fits[apart].sum()
        # A handful of odd artists is not worth merging two good clusters for.
        if slots == 1 and gain < cost:
            slots = 0
        else:
            labels[~odd] = fewer
            nearest, _ = _nearest(odd_words, cluster_sums(words, labels))
    if slots and apart.any():
        nearest[apart] = labels.max() + 1 + _fit(odd_words[apart], slots, recipe)
    labels[odd] = nearest
    if recipe.plain:
        # A few clusters of words cannot hold every odd scene, so each artist takes its best of all.
        settled = _nearest(odd_words, cluster_sums(words, labels))[0]
        labels[odd] = np.where(np.isin(nearest, settled), settled, nearest)
    return labels, odd


def _by_signals(views: list[View], artists: Array, k: int, recipe: Recipe) -> Array:
    """Cluster artists whom no genre reaches, on a few dimensions of each of their views."""
    blocks = [np.zeros((len(artists), 1), np.float32)]
    for view in views:
        places, present = view.locate(artists)
        if not present.any():
            continue
        if view.sparse is None:
            assert view.dense is not None
            points = view.dense[places[present]] * np.float32(0.5 if view.gaussian else 1)
        else:
            points = unit_rows(projected(view_rows(view, places[present])[0], _VIEW_DIMENSIONS))
        blocks.append(np.zeros((len(artists), points.shape[1]), np.float32))
        blocks[-1][present] = points
    return _fit(np.hstack(blocks), k, recipe, spherical=False)


def _profiles(genres: Any, views: list[View], recipe: Recipe) -> Any:
    """Artists x genres, as k-means is to see them."""
    if recipe.plain:
        return genres
    rows = genres.copy()
    # A tag that hardly anybody shares is often a slip, and should not drown the others.
    counts = np.bincount(rows.indices, minlength=rows.shape[1])
    rows.data *= (counts / (counts + np.sqrt(has_entries(rows).sum()) / 8 + 1e-9))[rows.indices]
    return with_neighbours(weighted(rows, tfidf=recipe.tfidf), views).power(_FLATTENING)


def _word_matrix(names: list[str], genres: Any, recipe: Recipe) -> Any:
    """Genres x words. Beyond the plain method, a genre also has those of the genres around it."""
    if recipe.plain:
        return term_matrix(names, "words")[0]
    genres, labels = with_known_genres(genres, names)
    own = term_matrix(labels, "words", last_word_weight=_LAST_WORD_WEIGHT)[0]
    return largest_entries((own + companion_genres(genres) @ own)[: len(names)], _WORDS_PER_GENRE)


def place(facts: Facts, views: list[View], recipe: Recipe) -> tuple[Array, Array, Any, list[str]]:
    """Each artist's cluster (-1 for none) and `Step`; the artists x genres, and the genres."""
    genres, names, lifted = clustered_genres(facts)
    profiles = _profiles(genres, views, recipe)
    profiled, evident = has_entries(profiles), np.zeros(len(lifted), bool)
    for view in views:
        evident[view.members] = True
    known, strangers = np.flatnonzero(profiled), np.flatnonzero(evident & ~profiled)
    steps = np.select(
        [lifted, has_entries(genres), profiled, evident],
        [Step.tracks, Step.tags, Step.neighbours, Step.signals],
    ).astype(np.uint8)

    labels, total = np.full(len(steps), -1, np.int32), len(known) + len(strangers)
    k = recipe.k or default_k(total)
    if len(known):
        profiles = profiles[known]
        rows = profiles @ term_matrix(names, recipe.vectorizer)[0]
        rows = weighted(rows, tfidf=recipe.tfidf and recipe.plain)
        words = weighted(profiles @ _word_matrix(names, genres, recipe), tfidf=recipe.tfidf)
        reserved = max(round(k * len(strangers) / total), int(len(strangers) and bool(recipe.k)))
        labels[known], odd = _by_genres(rows, words, max(k - reserved, 1), recipe)
        steps[known[odd & (steps[known] == Step.tags)]] = Step.words
    if len(strangers):
        used = labels.max() + 1
        slots = k - used if recipe.k else max(round(k * len(strangers) / total), 1)
        labels[strangers] = used + _by_signals(views, strangers, slots, recipe) if slots else 0
    return labels, steps, genres, names
