"""k-means (Lloyd, 1982) with greedy k-means++ starts (Arthur and Vassilvitskii, 2007).

Starts compete on a sample and only the winner is refined on all rows. Equal sparse rows are
clustered once, with their count as weight.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from bandkin.arrays import Array
from bandkin.numerics.kmeans_kernels import (
    Compressed,
    dense_pass,
    equal_rows,
    sparse_distances,
    sparse_pass,
)

# A dense NumPy array or a SciPy CSR array.
Matrix = Any

_MAX_PASSES = 300
# Stop when a pass lowers the inertia by less than this share.
_TOLERANCE = 1e-4
_SAMPLE_ROWS, _SAMPLE_ROWS_PER_CLUSTER = 12_000, 100
# Squared distances below this share of a row's squared length are rounding errors.
_ROUNDING = 1e-5


@dataclass(frozen=True, eq=False)
class Partition:
    # Each row's nearest centre, from 0, and its squared distance from it. No cluster is empty.
    labels: Array
    distances: Array
    # Clusters x columns.
    centres: Array
    inertia: float


def _compressed(matrix: Matrix) -> Compressed:
    """Always of the same types, so that kernels compile once. Unsigned indices are the quicker."""
    return matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data.copy()


class _Rows:
    """Weighted float32 rows, sparse or dense."""

    def __init__(self, matrix: Matrix, weights: Array) -> None:
        self.matrix, self.weights = matrix, weights.astype(np.float32)
        self.is_sparse = sparse.issparse(matrix)
        squares = matrix.power(2) if self.is_sparse else matrix**2
        self.norms = squares @ np.ones(matrix.shape[1], np.float32)

    def __len__(self) -> int:
        return len(self.norms)

    @cached_property
    def _arrays(self) -> tuple[Any, ...]:
        if self.is_sparse:
            return (_compressed(self.matrix),)
        return np.array(self.matrix, order="C"), np.array(self.matrix.T, order="C")

    @cached_property
    def _columns(self) -> Compressed:
        return _compressed(self.matrix.tocsc())

    def dense(self, rows: Array) -> Array:
        return self.matrix[rows].toarray() if self.is_sparse else self.matrix[rows]

    def distances_from(self, rows: Array) -> Array:
        """Squared distances, some rows x all."""
        if self.is_sparse:
            return sparse_distances(*self._arrays, self._columns, self.norms, rows)
        distances = -2 * self.matrix[rows] @ self._arrays[1]
        distances += self.norms[rows, None]
        distances += self.norms
        return distances

    def assign(self, centres: Array) -> tuple[Partition, Array, Array]:
        """The partition by nearest centre, and each cluster's sum of rows and of weights."""
        labels, distances = np.zeros(len(self), np.int32), np.empty(len(self), np.float32)
        sums, masses = np.zeros(centres.shape), np.zeros(len(centres))
        scaled, lengths = np.ascontiguousarray(-2 * centres.T), (centres**2).sum(axis=1)
        one_pass = sparse_pass if self.is_sparse else dense_pass
        inputs = (*self._arrays, self.norms, self.weights, scaled, lengths)
        one_pass(*inputs, labels, distances, sums, masses)
        inertia = float((distances * self.weights).sum(dtype=np.float64))
        return Partition(labels, distances, centres, inertia), sums, masses


def _draw(odds: Array, count: int, random: np.random.Generator) -> Array:
    totals = np.cumsum(odds, dtype=np.float64)
    return np.searchsorted(totals, random.random(count) * totals[-1], side="right")


def _seeds(rows: _Rows, k: int, random: np.random.Generator) -> Array:
    """Up to k rows, each the best of several drawn in proportion to their squared distance."""
    trials = 2 + 2 * int(np.log(k))
    chosen = [_draw(rows.weights, 1, random)[0]]
    least = rows.distances_from(np.array(chosen))[0]
    while len(chosen) < k:
        least[least <= _ROUNDING * rows.norms] = 0
        if not least.any():
            break
        candidates = _draw(least * rows.weights, trials, random)
        distances = rows.distances_from(candidates)
        np.minimum(distances, least, out=distances)
        best = np.argmin(distances @ rows.weights)
        chosen.append(candidates[best])
        least = distances[best]
    return rows.dense(np.array(chosen))


def _refine(rows: _Rows, centres: Array, k: int, spherical: bool) -> Partition:
    previous = np.inf
    for _ in range(_MAX_PASSES):
        partition, sums, masses = rows.assign(centres)
        filled = masses > 0
        missing = k - int(filled.sum())
        far = np.flatnonzero(missing and partition.distances > _ROUNDING * rows.norms)
        if not len(far) and previous - partition.inertia <= _TOLERANCE * partition.inertia:
            break
        previous = partition.inertia
        sizes = np.linalg.norm(sums, axis=1) if spherical else masses
        centres = (sums[filled] / np.maximum(sizes[filled, None], 1e-12)).astype(np.float32)
        if len(far):
            farthest = np.argsort(-partition.distances, kind="stable")[: min(missing, len(far))]
            centres = np.vstack([centres, rows.dense(farthest)])
    labels = (np.cumsum(filled, dtype=np.int32) - 1)[partition.labels]
    return replace(partition, labels=labels, centres=partition.centres[filled])


def _distinct(matrix: Matrix) -> tuple[Array, Array]:
    """One row from each set of equal rows, and the set of every row, by a 64-bit digest."""
    digests, firsts, sets = equal_rows(matrix.indptr, matrix.indices, matrix.data.view(np.uint32))
    # In the digests' order, the clusters do not depend on that of the rows.
    order = np.argsort(digests)
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return firsts[order], places[sets]


class KMeans:
    """Rows made ready for clustering, at any number of k."""

    def __init__(self, matrix: Matrix, *, spherical: bool = False) -> None:
        """`spherical` keeps the centres at unit length, so that unit rows cluster by cosine."""
        matrix = matrix.astype(np.float32, copy=False)
        self._spherical = spherical
        self._sets: Array | slice = slice(None)
        weights = np.ones(matrix.shape[0])
        if sparse.issparse(matrix):
            examples, self._sets = _distinct(matrix)
            matrix, weights = matrix[examples], np.bincount(self._sets)
        self._rows = _Rows(matrix, weights)

    def _sample(self, k: int, random: np.random.Generator) -> _Rows:
        rows, size = self._rows, max(_SAMPLE_ROWS, _SAMPLE_ROWS_PER_CLUSTER * k)
        if len(rows) <= size:
            return rows
        drawn, counts = np.unique(_draw(rows.weights, size, random), return_counts=True)
        return _Rows(rows.matrix[drawn], counts)

    def fit(self, k: int, *, starts: int = 1, seed: int = 0) -> Partition:
        """The best of `starts` tries at k clusters. There are fewer if fewer rows differ."""
        random = np.random.default_rng(seed)
        sample = self._sample(k, random)
        tries = (
            _refine(sample, _seeds(sample, k, random), k, self._spherical) for _ in range(starts)
        )
        best = min(tries, key=lambda partition: partition.inertia)
        if sample is not self._rows:
            best = _refine(self._rows, best.centres, k, self._spherical)
        return replace(best, labels=best.labels[self._sets], distances=best.distances[self._sets])


def largest_first(labels: Array) -> Array:
    """The labels numbered anew from 0, by falling size and then by their first row."""
    _, firsts, groups, sizes = np.unique(labels, True, True, True)
    return np.argsort(np.lexsort((firsts, -sizes))).astype(np.int32)[groups]
