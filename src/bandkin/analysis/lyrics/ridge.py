"""Ridge regression from n-grams to artists, solved in the dual.

The dual gives each training song's leave-one-out scores in closed form (Rifkin and Lippert, 2007),
and calibration is built on those. It is cubic in songs, so a large catalogue is dealt into shards
whose solutions are averaged (Zhang, Duchi and Wainwright, 2013).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bandkin import progress
from bandkin.analysis.lyrics.ngrams import Family, families_of
from bandkin.arrays import Array, Sparse, offsets_of
from bandkin.signals.rows import row_numbers

SHARD_SONGS = 6_000

# In the order of `Family`: its share of a song's squared length, and its power of IDF.
_SHARES = np.array([0.2, 0.3, 0.35, 0.07, 0.05, 0.03])
_IDF_POWERS = np.array([1, 0.75, 1, 1, 1, 1], np.float32)
_PENALTY = 0.2
# N-grams in more than this share of a shard's songs are quicker to multiply as a dense matrix.
_DENSE_SHARE = 0.03
_BATCH_SONGS = 256

# A song's columns and values.
Vector = tuple[Array, Array]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    # Ascending n-gram keys, and the number of songs that have each.
    keys: Array
    spread: Array
    songs: int

    def find(self, keys: Array) -> tuple[Array, Array]:
        """Each key's column, and the number of songs that have it; where 0, the column is void."""
        columns = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return columns.astype(np.int32), self.spread[columns] * (self.keys[columns] == keys)

    def idf(self, spread: Array) -> Array:
        return np.log((1 + self.songs) / (1 + spread), dtype=np.float32) + 1

    def vector(self, keys: Array, *, trained_on: bool = False) -> Vector:
        """IDF weights, scaled so that the n-grams which other songs have are of unit length."""
        columns, spread = self.find(keys)
        families = families_of(keys).astype(np.intp)
        values = self.idf(spread) ** _IDF_POWERS[families]
        squares = np.bincount(families, values * values * (spread > trained_on), len(Family))
        scales = np.sqrt(np.divide(_SHARES, squares, np.zeros(len(Family)), where=squares > 0))
        known = spread > 0
        return columns[known], (values * scales.astype(np.float32)[families])[known]


@dataclass(frozen=True, eq=False)
class Ridge:
    """A linear model. A common n-gram has a row of weights; a rare one lists its few songs."""

    vocabulary: Vocabulary
    # Each n-gram's row in `weights` (a column per artist), or -1 if it is in `rare`.
    rows: Array
    weights: Array
    # N-grams x songs, and songs x artists.
    rare: Sparse
    duals: Array
    bias: Array
    shards: int
    # Per song: its artist, the multiple of its duals by which it would miss them if left out of
    # its shard, and its cosine to the song most like it there.
    artists: Array
    pivots: Array
    nearest: Array

    def scores(self, songs: Sequence[Array], *, trained_on: bool = False) -> Array:
        """Songs x artists, for songs given as their n-gram keys."""
        scores = np.empty((len(songs), len(self.bias)), np.float32)
        for start in range(0, len(songs), _BATCH_SONGS):
            batch = songs[start : start + _BATCH_SONGS]
            overlaps = np.empty((len(batch), len(self.duals)), np.float32)
            for at, keys in enumerate(batch):
                columns, values = self.vocabulary.vector(keys, trained_on=trained_on)
                rows = self.rows[columns]
                common = rows >= 0
                scores[start + at] = values[common] @ self.weights.take(rows[common], axis=0)
                shared = self.rare.take(columns[~common])
                products = shared.data * np.repeat(values[~common], shared.lengths())
                overlaps[at] = np.bincount(shared.indices, products, len(self.duals))
            scores[start : start + len(batch)] += overlaps @ self.duals + self.bias
        return scores

    def held_out_scores(self, songs: Sequence[Array], numbers: Array) -> Array:
        """What the numbered training songs would score if each had been left out."""
        duals, pivots = self.duals[numbers], self.pivots[numbers, None]
        if self.shards == 1:
            return (self.artists[numbers, None] == np.arange(len(self.bias))) - pivots * duals
        # Other shards never saw the song, so only its own part in its own shard is taken off.
        chosen = [songs[number] for number in numbers]
        vectors = (self.vocabulary.vector(keys, trained_on=True) for keys in chosen)
        squares = np.array([[values @ values] for _, values in vectors])
        return self.scores(chosen, trained_on=True) - (squares - 1 - _PENALTY + pivots) * duals

    def contributions(self, keys: Array, artists: Array) -> tuple[Array, Array]:
        """A song's known words and pairs, and what each adds to some artists' scores."""
        columns, values = self.vocabulary.vector(keys[families_of(keys) <= Family.PAIR])
        shared, rows = self.rare.take(columns), self.rows[columns]
        weights = np.zeros((len(columns), len(artists)), np.float32)
        products = shared.data[:, None] * self.duals[shared.indices[:, None], artists]
        np.add.at(weights, row_numbers(shared), products)
        weights[rows >= 0] = self.weights[rows[rows >= 0, None], artists]
        return self.vocabulary.keys[columns], values[:, None] * weights


def _matrix(vectors: Sequence[Vector], width: int) -> Any:
    from scipy.sparse import csr_array

    columns, values = map(np.concatenate, zip(*vectors, strict=True))
    offsets = offsets_of([len(vector[0]) for vector in vectors]).astype(np.int32)
    return csr_array((values, columns, offsets), shape=(len(vectors), width))


def _solve(by_ngram: Any, targets: Array) -> tuple[Array, Array, Array]:
    """One shard's duals, pivots and nearest cosines, from n-grams x songs."""
    from scipy.linalg import inv

    spread = np.diff(by_ngram.indptr)
    dense = spread > max(_DENSE_SHARE * len(targets), 1)
    common, rare = by_ngram[dense].toarray(), by_ngram[~dense & (spread > 1)]
    kernel = common.T @ common
    kernel += (rare.T.tocsr() @ rare).toarray()
    np.fill_diagonal(kernel, 0)
    nearest = kernel.max(axis=1)
    # What no other song has would only swell the diagonal, and is left out of it.
    np.fill_diagonal(kernel, 1 + _PENALTY)
    # The added constant fits a bias.
    kernel += 1
    inverse = inv(kernel.T, overwrite_a=True, check_finite=False, assume_a="pos")
    return inverse @ targets, 1 / inverse.diagonal(), nearest


def fit_ridge(songs: Sequence[Array], artists: Array, *, shard_songs: int = SHARD_SONGS) -> Ridge:
    """Fit songs, given as their n-gram keys, to artists numbered from 0."""
    from scipy.sparse import vstack

    keys, spread = np.unique(np.concatenate(songs), return_counts=True)
    vocabulary = Vocabulary(keys, spread.astype(np.int32), len(songs))
    one_hot = np.eye(artists.max() + 1, dtype=np.float32)
    # From about here a row of weights is smaller and quicker than a list of songs.
    is_common = spread > max(len(one_hot) // 4, 4)
    weights = np.zeros((is_common.sum(), len(one_hot)), np.float32)
    duals = np.empty((len(songs), len(one_hot)), np.float32)
    pivots, nearest = np.empty((2, len(songs)), np.float32)
    by_artist, count = np.argsort(artists, kind="stable"), -(-len(songs) // shard_songs)
    shards, rare = [by_artist[first::count] for first in range(count)], []
    with progress.task("Learning from lyrics", count) as advance:
        for shard in shards:
            vectors = [vocabulary.vector(songs[song], trained_on=True) for song in shard]
            matrix = _matrix(vectors, len(keys))
            by_ngram = matrix.T.tocsr()
            solved, pivots[shard], nearest[shard] = _solve(by_ngram, one_hot[artists[shard]])
            duals[shard] = solved / count
            weights += by_ngram[is_common] @ duals[shard]
            matrix.data[is_common[matrix.indices]] = 0
            matrix.eliminate_zeros()
            rare.append(matrix.copy())
            advance(1)
    postings = Sparse.of(vstack(rare, "csr")[np.argsort(np.concatenate(shards))].T)
    rows = np.where(is_common, np.cumsum(is_common) - 1, -1).astype(np.int32)
    bias = duals.sum(axis=0)
    return Ridge(vocabulary, rows, weights, postings, duals, bias, count, artists, pivots, nearest)
