"""Models of similarity made from hop counts: distance rows, and three ways to compress them.

Each gives one view of dense unit rows. Distances to a random sample of landmark artists stand in
for the distances to everyone (de Silva and Tenenbaum, "Sparse multidimensional scaling using
landmark points", 2004), so that nothing is quadratic in artists.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from bandkin.arrays import Array, Sparse, pieces
from bandkin.numerics import autoencoder
from bandkin.signals.contract import Fitted, View
from bandkin.signals.links.signal import link_graph
from bandkin.signals.rows import unit_rows
from bandkin.store.facts import Facts

DIMENSIONS = 64

# As many landmarks as keep the table of artists x landmarks to this many cells, within bounds.
_CELLS = 100_000_000
_FEWEST_LANDMARKS, _MOST_LANDMARKS = 128, 2_048
_ROWS_AT_ONCE = 8_192

_EPOCHS = 30
_RATE = 0.15
# Pairs for each artist in each epoch. Of every so many, one is a link and the rest have a landmark.
_PAIRS, _LINK_EVERY = 64, 4


@dataclass(frozen=True)
class _Distances:
    # The artists that some landmark reaches, ascending. All else is numbered by position in it.
    members: Array
    graph: Sparse
    landmarks: Array
    # uint8 members x landmarks. A pair with no route counts as `beyond` hops apart.
    hops: Array
    # One more than the longest route.
    beyond: int


def _measure(graph: Sparse, random: np.random.Generator) -> _Distances:
    from bandkin.numerics.hops import SOURCES_AT_ONCE, UNREACHABLE, hops_between

    linked = np.flatnonzero(graph.lengths())
    count = min(len(linked), max(_FEWEST_LANDMARKS, min(_MOST_LANDMARKS, _CELLS // len(linked))))
    landmarks = np.sort(random.choice(linked, count, replace=False))
    groups = pieces(landmarks, SOURCES_AT_ONCE)
    hops = np.concatenate([hops_between(group, graph, linked)[0] for group in groups])
    reached = hops.min(axis=0) < UNREACHABLE
    hops = np.ascontiguousarray(hops.T[reached])
    beyond = int(hops.max(where=hops < UNREACHABLE, initial=0)) + 1
    np.minimum(hops, beyond, out=hops)
    members = linked[reached]
    among_members = Sparse.of(graph.scipy()[members][:, members])
    return _Distances(members, among_members, members.searchsorted(landmarks), hops, beyond)


def _rows(distances: _Distances, random: np.random.Generator) -> Array:
    """How much nearer each artist is to each landmark than the two are to everyone.

    Raw rows are all nearly parallel, and mostly tell how well connected an artist is.
    """
    nearness = np.subtract(distances.beyond, distances.hops, dtype=np.float32)
    totals = nearness.sum(axis=0, dtype=np.float64)
    shares = (totals / totals.sum()).astype(np.float32)
    for block in pieces(nearness, _ROWS_AT_ONCE):
        block -= block.sum(axis=1, keepdims=True) * shares
    return unit_rows(nearness)


def _principal_components(distances: _Distances, random: np.random.Generator) -> Array:
    from scipy.linalg import eigh

    rows = _rows(distances, random)
    width = rows.shape[1]
    _, axes = eigh(rows.T @ rows, subset_by_index=(max(0, width - DIMENSIONS), width - 1))
    return rows @ axes[:, ::-1]


def _autoencoded(distances: _Distances, random: np.random.Generator) -> Array:
    return autoencoder.encode(_rows(distances, random), DIMENSIONS, random)


def _embedded(distances: _Distances, random: np.random.Generator) -> Array:
    from bandkin.numerics.distance_fit import descend

    graph, hops = distances.graph, distances.hops
    count = len(hops)
    vectors = random.standard_normal((count, DIMENSIONS), np.float32) / 50
    remoteness = hops.mean(axis=1, dtype=np.float32) - np.float32(hops.mean() / 2)
    degrees = graph.lengths()
    for epoch in range(_EPOCHS):
        # Going over one block many times keeps its vectors in the cache.
        for block in pieces(np.arange(count), _ROWS_AT_ONCE):
            size = len(block) * _PAIRS
            artists = random.choice(block, size)
            columns = random.integers(hops.shape[1], size=size)
            others, apart = distances.landmarks[columns], hops[artists, columns]
            linked = artists[::_LINK_EVERY]
            links = graph.indptr[linked] + random.integers(degrees[linked])
            others[::_LINK_EVERY], apart[::_LINK_EVERY] = graph.indices[links], 1
            descend(vectors, remoteness, artists, others, apart, _RATE * (1 - epoch / _EPOCHS))
    return vectors - vectors.mean(axis=0)


def _fit(
    name: str, model: Callable[[_Distances, np.random.Generator], Array], facts: Facts
) -> Fitted:
    graph = Sparse.of(link_graph(facts))
    if not len(graph.indices):
        return Fitted([])
    random = np.random.default_rng(0)
    distances = _measure(graph, random)
    members, rows = distances.members, unit_rows(model(distances, random))
    if not (placed := rows.any(axis=1)).all():
        members, rows = members[placed], rows[placed]
    return Fitted([View(name, 1.0, members, np.ones(len(members), np.float32), dense=rows)])


METHODS: dict[str, Callable[[Facts], Fitted]] = {
    name: partial(_fit, name, model)
    for name, model in {
        "distances": _rows,
        "pca": _principal_components,
        "autoencoder": _autoencoded,
        "embedding": _embedded,
    }.items()
}
