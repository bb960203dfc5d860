"""Shortlists for large catalogues: each view proposes its nearest without visiting everyone."""

from dataclasses import dataclass

import numpy as np

from bandkin.arrays import Array, Sparse, offsets_of
from bandkin.signals.contract import View

PROPOSED = 400
# About how many entries a view reads for one query.
_SPARSE_VISITS, _DENSE_VISITS = 60_000, 4_000
_ROWS_AT_ONCE = 4_096


@dataclass(frozen=True, eq=False)
class Finder:
    """An inverted file: a view's rows by column or, if dense, by their nearest centre."""

    # Lists x the view's rows, each list with its most promising rows first.
    lists: Sparse
    centres: Array | None


def _closeness(rows: Array, centres: Array) -> Array:
    """Orders centres as their Euclidean distance from each row does, nearest highest."""
    closeness: Array = rows @ centres.T
    closeness -= np.einsum("ij,ij->i", centres, centres) / 2
    return closeness


def build_finder(view: View) -> Finder:
    count = len(view.members)
    if view.sparse is not None:
        columns = view.sparse.scipy().T.tocsr()
        lists = np.repeat(np.arange(view.sparse.width), np.diff(columns.indptr))
        order = np.lexsort((-columns.data, lists))
        return Finder(
            Sparse(columns.indptr, columns.indices[order], columns.data[order], count), None
        )
    assert view.dense is not None
    chosen = np.random.default_rng(0).choice(count, int(np.sqrt(count)), replace=False)
    centres = np.unique(view.dense[chosen], axis=0)
    blocks = np.split(view.dense, range(_ROWS_AT_ONCE, count, _ROWS_AT_ONCE))
    cells = np.concatenate([_closeness(block, centres).argmax(axis=1) for block in blocks])
    order = np.argsort(cells, kind="stable").astype(np.int32)
    indptr = offsets_of(np.bincount(cells, minlength=len(centres)))
    return Finder(Sparse(indptr, order, np.ones(count, np.float32), count), centres)


def _by_columns(
    view: View, finder: Finder, row: int, allowed: Array, visits: int
) -> tuple[Array, Array]:
    assert view.sparse is not None
    columns, values = view.sparse.row(row)
    lengths = finder.lists.indptr[columns + 1] - finder.lists.indptr[columns]
    found, products = [], []
    # Short lists are read whole, and what they leave is shared among the long ones.
    for done, at in enumerate(np.argsort(lengths, kind="stable")):
        rows, weights = finder.lists.row(columns[at])
        share = max(1, visits // (len(columns) - done))
        kept = np.flatnonzero(allowed[view.members[rows]])[:share]
        visits -= len(kept)
        found.append(rows[kept])
        products.append(weights[kept] * values[at])
    rows, places = np.unique(np.concatenate(found), return_inverse=True)
    return rows, np.bincount(places, np.concatenate(products), len(rows))


def _by_cells(
    view: View, finder: Finder, row: int, allowed: Array, visits: int
) -> tuple[Array, Array]:
    assert view.dense is not None and finder.centres is not None
    query, found = view.dense[row : row + 1], []
    for cell in np.argsort(-_closeness(query, finder.centres)[0], kind="stable"):
        rows = finder.lists.row(cell)[0]
        found.append(rows[allowed[view.members[rows]]][: 4 * _DENSE_VISITS])
        visits -= len(found[-1])
        if visits <= 0:
            break
    rows = np.concatenate(found)
    return rows, _closeness(query, view.dense[rows])[0]


def propose(view: View, finder: Finder, row: int, allowed: Array, count: int) -> Array:
    """About the `count` nearest to one of the view's rows, among the allowed artists."""
    if view.sparse is not None:
        rows, closeness = _by_columns(view, finder, row, allowed, max(_SPARSE_VISITS, 4 * count))
    else:
        rows, closeness = _by_cells(view, finder, row, allowed, max(_DENSE_VISITS, 4 * count))
    if len(rows) > count:
        rows = rows[np.argpartition(-closeness, count)[:count]]
    return view.members[rows]
