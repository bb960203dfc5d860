"""Sparse rows of evidence: weighting them, and finding what two of them share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from bandkin.arrays import Array, Sparse, offsets_of
from bandkin.signals.contract import View, columns_of, labels_of


def row_numbers(rows: Any) -> Array:
    """The row of each entry of a `Sparse` or a SciPy CSR matrix."""
    return np.repeat(np.arange(len(rows.indptr) - 1), np.diff(rows.indptr))


def unit_rows(matrix: Any) -> Any:
    """Scale the rows of a SciPy CSR matrix or a dense array to unit length, in place."""
    if isinstance(matrix, np.ndarray):
        matrix /= np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), 1e-12)[:, None]
    else:
        rows = row_numbers(matrix)
        matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2))[rows]
    return matrix


def rows_from(weights: Sequence[Mapping[int, float]], width: int) -> Sparse:
    """From each row's columns and their values."""
    entries = [entry for row in weights for entry in sorted(row.items())]
    columns, values = np.array(entries, np.float64).reshape(-1, 2).T
    indptr = offsets_of([len(row) for row in weights]).astype(np.int32)
    return Sparse(indptr, columns.astype(np.int32), values.astype(np.float32), width)


def weighted(rows: Sparse, factors: Array) -> Sparse:
    """Unit rows, after each column is multiplied by its factor."""
    data, numbers = rows.data * factors[rows.indices], row_numbers(rows)
    data /= np.sqrt(np.bincount(numbers, data**2)).clip(1e-12)[numbers]
    return Sparse(rows.indptr, rows.indices, data.astype(np.float32), rows.width)


def dampened(matrix: Any) -> Any:
    """A CSR matrix's positive weights on a log scale on which the usual weight is 1."""
    matrix = matrix.astype(np.float64)
    matrix.data[~(np.isfinite(matrix.data) & (matrix.data > 0))] = 0
    matrix.eliminate_zeros()
    if matrix.nnz:
        matrix.data = np.log1p(matrix.data / np.median(matrix.data)) / np.log(2)
    return matrix


def rarity(matrix: Any) -> Array:
    """Each column's inverse document frequency, among the rows that have entries."""
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return np.log1p(np.count_nonzero(np.diff(matrix.indptr)) / np.maximum(counts, 1))


def of_everyone(view: View, count: int) -> Any:
    """A sparse view's rows as a SciPy matrix with a row for every artist."""
    from scipy.sparse import csr_array

    assert view.sparse is not None
    rows = view.sparse
    indptr = rows.indptr[view.members.searchsorted(np.arange(count + 1))]
    return csr_array((rows.data.copy(), rows.indices.copy(), indptr), (count, rows.width))


def shared_entries(ours: Sparse, theirs: Sparse) -> Sparse:
    """A row per pair of rows: the columns that both have, and the products of their values."""
    pairs = row_numbers(ours)
    our_keys = pairs * ours.width + ours.indices
    # The last key matches nothing, and gives every search a place to land.
    their_keys = np.append(row_numbers(theirs) * ours.width + theirs.indices, 2**62)
    places = their_keys.searchsorted(our_keys)
    both = their_keys[places] == our_keys
    indptr = offsets_of(np.bincount(pairs[both], minlength=len(ours)))
    return Sparse(
        indptr, ours.indices[both], ours.data[both] * theirs.data[places[both]], ours.width
    )


def largest_first(groups: Array, values: Array) -> Array:
    """The stable order by group, and then by falling float32 value.

    Sorting keys that end in their positions is many times quicker than `np.lexsort`.
    """

    def order_of(keys: Array) -> Array:
        return np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))) & 0xFFFFFFFF

    bits = (0 - values.astype(np.float32)).view(np.int32)
    order = order_of(bits ^ (bits >> 31 & 0x7FFFFFFF))
    return order[order_of(groups[order])]


def heaviest_columns(rows: Sparse, most: int) -> list[list[int]]:
    """Up to `most` columns of each row, the largest value first, without values of 0 or less."""
    numbers = row_numbers(rows)
    order = largest_first(numbers, rows.data)
    kept = (np.arange(len(order)) - rows.indptr[numbers] < most) & (rows.data[order] > 0)
    columns = rows.indices[order[kept]].tolist()
    ends = offsets_of(np.bincount(numbers[kept], minlength=len(rows))).tolist()
    return [columns[start:end] for start, end in pairwise(ends)]


def telling_labels(view: View, rows: Sparse, most: int) -> list[list[str]]:
    """Up to `most` labels for each of some rows in a view's columns, the best to name first."""
    rows = replace(rows, data=rows.data * columns_of(view).worth[rows.indices])
    label = cache(labels_of(view).__getitem__)
    return [list(map(label, columns)) for columns in heaviest_columns(rows, most)]


def listed(words: Sequence[str]) -> str:
    """Words as a sentence would list them, with "and" before the last."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
