"""The inner loops of k-means.

A pass of Lloyd's algorithm gives each row its nearest centre, and sums the rows of each. Both
passes take the centres as `scaled` (-2 × centres, columns × k) and `lengths` (their squared
lengths), fill `labels` and `distances` (squared), and add into `sums` (k × columns) and `masses`.
"""

import numpy as np
from numba import njit

from bandkin.arrays import Array

_BLOCK = 512

# A compressed sparse matrix's `indptr`, `indices` and `data`.
Compressed = tuple[Array, Array, Array]


@njit(cache=True, nogil=True)
def equal_rows(indptr: Array, indices: Array, bits: Array) -> tuple[Array, Array, Array]:
    """Sets of equal sparse rows: each set's 64-bit digest and first row, and each row's set."""
    count, found = len(indptr) - 1, 0
    digests, firsts = np.empty(count, np.uint64), np.empty(count, np.int32)
    sets = np.empty(count, np.int32)
    # A hash table of sets, numbered from 1, that is never more than two thirds full.
    table = np.zeros(1 << int(np.log2(3 * count + 1)), np.int32)
    last = len(table) - 1
    for row in range(count):
        digest = np.uint64(0)
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            # The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
            value = np.uint64(indices[entry]) << np.uint64(32) | np.uint64(bits[entry])
            value = (value ^ value >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
            value = (value ^ value >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
            digest += value ^ value >> np.uint64(31)
        digests[row] = digest
    # In a loop of their own, the look-ups wait for memory side by side.
    for row, digest in enumerate(digests):
        slot = np.int64(digest) & last
        while table[slot] and digests[table[slot] - 1] != digest:
            slot = (slot + 1) & last
        if not table[slot]:
            digests[found], firsts[found] = digest, row
            found += 1
            table[slot] = found
        sets[row] = table[slot] - 1
    return digests[:found], firsts[:found], sets


@njit(cache=True, nogil=True, fastmath=True)
def sparse_distances(rows: Compressed, columns: Compressed, norms: Array, some: Array) -> Array:
    """Squared distances, `some` rows x all. `columns` is the same matrix, column by column."""
    (indptr, indices, data), (starts, owners, values) = rows, columns
    distances = np.empty((len(some), len(norms)), np.float32)
    for at, row in enumerate(some):
        found, norm = distances[at], norms[row]
        for other in range(len(norms)):
            found[other] = norms[other] + norm
        for entry in range(indptr[row], indptr[row + 1]):
            column, factor = indices[entry], np.float32(2) * data[entry]
            for shared in range(starts[column], starts[column + 1]):
                found[owners[shared]] -= factor * values[shared]
    return distances


@njit(cache=True, nogil=True, fastmath=True)
def sparse_pass(
    rows: Compressed,
    norms: Array,
    weights: Array,
    scaled: Array,
    lengths: Array,
    labels: Array,
    distances: Array,
    sums: Array,
    masses: Array,
) -> None:
    (indptr, indices, data), k = rows, len(lengths)
    scores = np.empty(k, np.float32)
    # Distances order as their bits do, and only a minimum of integers compiles to vector code.
    bits = scores.view(np.int32)
    for row in range(len(norms)):
        norm = norms[row]
        for centre in range(k):
            scores[centre] = lengths[centre] + norm
        for entry in range(indptr[row], indptr[row + 1]):
            column, value = indices[entry], data[entry]
            for centre in range(k):
                scores[centre] += value * scaled[column, centre]
        least = np.int64(np.iinfo(np.int64).max)
        for centre in range(k):
            least = min(least, (np.int64(bits[centre]) << 32) | centre)
        nearest = least & 0xFFFFFFFF
        labels[row], distances[row] = nearest, max(scores[nearest], 0)
        masses[nearest] += weights[row]
        for entry in range(indptr[row], indptr[row + 1]):
            sums[nearest, indices[entry]] += weights[row] * data[entry]


@njit(cache=True, nogil=True, fastmath=True)
def dense_pass(
    rows: Array,
    columns: Array,
    norms: Array,
    weights: Array,
    scaled: Array,
    lengths: Array,
    labels: Array,
    distances: Array,
    sums: Array,
    masses: Array,
) -> None:
    """`columns` is `rows` transposed: with few centres, vector code has to run along the rows."""
    scores = np.empty(_BLOCK, np.float32)
    for start in range(0, len(norms), _BLOCK):
        end = min(start + _BLOCK, len(norms))
        nearest, least = labels[start:end], distances[start:end]
        for at in range(end - start):
            least[at] = np.float32(3e38)
        for centre in range(len(lengths)):
            for at in range(end - start):
                scores[at] = lengths[centre]
            for column in range(len(columns)):
                values, factor = columns[column][start:end], scaled[column, centre]
                for at in range(end - start):
                    scores[at] += factor * values[at]
            for at in range(end - start):
                nearest[at] = centre if scores[at] < least[at] else nearest[at]
                least[at] = min(scores[at], least[at])
        for row in range(np.uint64(start), np.uint64(end)):
            label, weight = np.uint32(labels[row]), weights[row]
            distances[row] = max(distances[row] + norms[row], 0)
            masses[label] += weight
            for column in range(len(columns)):
                sums[label, column] += weight * rows[row, column]
