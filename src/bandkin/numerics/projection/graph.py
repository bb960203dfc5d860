"""Each point's nearest others, which is all that t-SNE and UMAP look at."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from bandkin import progress
from bandkin.arrays import Array, pieces
from bandkin.workers import Crash, run_tasks

# Up to this many rows, every pair is compared.
_EXACT_ROWS = 10_000
_CELL_ROWS = 250
_CELLS_SEARCHED = 12
_BLOCK_ROWS = 500
_BISECTIONS = 24


@dataclass(frozen=True, eq=False)
class Nearest:
    # Points x k, the nearest first. Where a point has fewer, -1 and infinity.
    others: Array
    distances: Array

    def matrix(self, weights: Array) -> csr_array:
        """The graph with these weights on its first edges, as many as `weights` has columns."""
        others = self.others[:, : weights.shape[1]]
        points, places = np.nonzero(others >= 0)
        entries = weights[points, places].astype(np.float32), (points, others[points, places])
        return csr_array(entries, shape=(len(others), len(others)))


# Given some points, their candidates and k: each point's k nearest among those, itself apart.
Search = Callable[[Array, Array, int], Nearest]


def _squared_distances(rows: Array, others: Array) -> Array:
    squares: Array = rows @ (-2 * others.T)
    squares += np.square(others).sum(axis=1)
    squares += np.square(rows).sum(axis=1)[:, None]
    return squares


def _cells(rows: Array) -> list[tuple[Array, Array]]:
    """Groups of rows, each with the rows among which its neighbours are sought."""
    everyone = np.arange(len(rows))
    if len(rows) <= _EXACT_ROWS:
        return [(everyone, everyone)]
    from bandkin.numerics.kmeans import KMeans

    partition = KMeans(rows).fit(len(rows) // _CELL_ROWS)
    # Many equal rows fall into one cell: cut it, so that the work stays linear.
    members = [
        inside
        for cell in np.unique(partition.labels)
        for inside in pieces(np.flatnonzero(partition.labels == cell), 2 * _CELL_ROWS)
    ]
    centres = np.stack([rows[inside].mean(axis=0) for inside in members])
    gaps = _squared_distances(centres, centres)
    np.fill_diagonal(gaps, -np.inf)
    cells = []
    for inside, order in zip(members, np.argsort(gaps, axis=1, kind="stable"), strict=True):
        reach = np.cumsum([len(members[cell]) for cell in order])
        searched = order[: np.searchsorted(reach, _CELLS_SEARCHED * _CELL_ROWS) + 1]
        cells.append((inside, np.concatenate([members[cell] for cell in searched])))
    return cells


def _euclidean(rows: Array, points: Array, candidates: Array, k: int) -> Nearest:
    squares = _squared_distances(rows[points], rows[candidates])
    squares[points[:, None] == candidates] = np.inf
    best = np.argpartition(squares, k - 1, axis=1)[:, :k]
    found = np.take_along_axis(squares, best, axis=1)
    order = np.argsort(found, axis=1, kind="stable")
    return Nearest(
        candidates[np.take_along_axis(best, order, axis=1)],
        np.sqrt(np.maximum(np.take_along_axis(found, order, axis=1), 0)),
    )


def nearest_rows(rows: Array, k: int, search: Search | None = None) -> Nearest:
    """By Euclidean distance or `search`; among many rows, within the nearest k-means cells."""
    from threadpoolctl import threadpool_limits

    find: Search = search or partial(_euclidean, rows)
    others, distances = np.empty((len(rows), k), np.int64), np.empty((len(rows), k), np.float32)
    # Each core takes a block, which leaves none for the matrix library's own threads.
    with progress.task("Finding neighbours", len(rows)) as advance, threadpool_limits(1):
        blocks = (
            (some, candidates)
            for inside, candidates in _cells(rows)
            for some in pieces(inside, _BLOCK_ROWS)
        )
        for (points, _), found in run_tasks(
            lambda block: find(block[0], block[1], k), blocks, threads=True
        ):
            assert not isinstance(found, Crash)
            others[points], distances[points] = found.others, found.distances
            advance(len(points))
    return Nearest(others, distances)


def calibrated(distances: Array, reach: Callable[[Array], Array], target: float) -> Array:
    """exp(-(distance - nearest distance) / width), each row's width making its `reach` `target`."""
    known = np.isfinite(distances)
    gaps = np.where(known, distances, 0)
    gaps = np.where(known, gaps - gaps[:, :1], 0).astype(np.float32)
    gaps /= np.maximum(gaps.max(axis=1, keepdims=True), 1e-20)
    low, high = np.full(len(gaps), -10, np.float32), np.full(len(gaps), 4, np.float32)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        weights: Array = known * np.exp(np.maximum(gaps * -np.exp(-middle)[:, None], -30))
        wide = reach(weights) > target
        low, high = np.where(wide, low, middle), np.where(wide, middle, high)
    return weights
