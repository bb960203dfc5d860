"""The scene: tags and links in one low-rank embedding, smoothed over the links.

A truncated SVD of the joined rows (latent semantic analysis: Deerwester and others, 1990) brings
together artists whose tags and connections are related but not the same. Each artist then moves
towards its connections, as in one step of a simple graph convolution (Wu and others, 2019).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bandkin.arrays import Array
from bandkin.index.fusion.products import on_grid
from bandkin.signals.contract import Fitted, View
from bandkin.signals.rows import unit_rows

_WEIGHT = 0.19
_MOST_DIMENSIONS, _FEWEST_DIMENSIONS = 256, 64
# Larger catalogues get fewer dimensions, to stay near this many numbers.
_CELLS = 50_000_000
_ITERATIONS, _SPARE_DIMENSIONS = 3, 16
# A row that keeps less than this share of its length is outside the embedding: mostly noise.
_LEAST_KEPT = 0.05
_SMOOTHING = 0.3


def _by_artist(view: View, count: int) -> Any:
    """The view's rows as a SciPy matrix with a row for every artist."""
    from scipy.sparse import csr_array

    assert view.sparse is not None
    rows = view.sparse
    indptr = rows.indptr[view.members.searchsorted(np.arange(count + 1))]
    return csr_array((rows.data.copy(), rows.indices.copy(), indptr), (count, rows.width))


def _orthonormal(columns: Array) -> Array:
    """An orthonormal basis of the columns, the direction of their greatest length first."""
    precise = columns.astype(np.float64)
    squares, directions = np.linalg.eigh(precise.T @ precise)
    real = np.flatnonzero(squares > squares[-1] * 1e-10)[::-1]
    return columns @ (directions[:, real] / np.sqrt(squares[real])).astype(np.float32)


def _principal_axes(rows: Any, dimensions: int) -> Array:
    """The leading right singular vectors, by subspace iteration (Halko and others, 2011)."""
    shape = (rows.shape[1], dimensions + _SPARE_DIMENSIONS)
    axes = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_ITERATIONS):
        axes = _orthonormal(rows.T @ (rows @ axes))
    return np.ascontiguousarray(axes[:, :dimensions])


def embed(views: Sequence[View], count: int) -> Fitted:
    """One dense view from sparse ones over `count` artists; none if they share nothing."""
    from scipy.sparse import hstack

    blocks = [_by_artist(view, count) for view in views]
    joined = hstack([view.scene_weight * rows for view, rows in zip(views, blocks, strict=True)])
    joined = joined.tocsr().astype(np.float32)
    joined.eliminate_zeros()
    lengths = np.sqrt((joined * joined).sum(axis=1))
    joined = joined[:, np.bincount(joined.indices, minlength=joined.shape[1]) > 1]
    if not joined.nnz:
        return Fitted([])
    affordable = _CELLS // np.count_nonzero(lengths)
    dimensions = min(_MOST_DIMENSIONS, max(_FEWEST_DIMENSIONS, affordable))
    places = joined @ _principal_axes(joined, dimensions)
    places[np.sqrt(np.einsum("ij,ij->i", places, places)) < _LEAST_KEPT * lengths] = 0
    unit_rows(places)
    for view in views:
        if view.connects and view.sparse is not None:
            places[view.members] += _SMOOTHING * (view.sparse.scipy() @ places)
    members = np.flatnonzero(places.any(axis=1))
    if not len(members):
        return Fitted([])
    strength = np.zeros(count, np.float32)
    for view in views:
        strength[view.members] = np.maximum(strength[view.members], view.strength)
    places = unit_rows(places[members])
    return Fitted([on_grid(View("scene", _WEIGHT, members, strength[members], dense=places))])
