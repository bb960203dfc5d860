"""Shortlists for many queries at once. Queries that lie close together share one."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from bandkin.arrays import Array, Sparse, offsets_of, pieces
from bandkin.fusion.candidates import Finder, closeness
from bandkin.fusion.parameters import PARAMETERS
from bandkin.fusion.parts import Blend, Part
from bandkin.fusion.products import dense_products
from bandkin.signals.contract import View
from bandkin.signals.rows import largest_first, row_numbers

_ROWS_AT_ONCE = 4_096

# From some rows of a view and a number, to about that many artists for each.
Proposer = Callable[[Array, int], Array]


def _heads(view: View, finder: Finder, allowed: Array, most: int) -> Sparse:
    """The first allowed entries of each list of an inverted file."""
    lists = finder.lists
    kept = allowed[view.members[lists.indices]]
    before, owners = offsets_of(kept), row_numbers(lists)
    kept &= before[:-1] - before[lists.indptr[owners]] < most
    shape = len(lists), lists.width
    return Sparse.from_sorted(owners[kept], lists.indices[kept], lists.data[kept], shape)


def _best(merits: Array, count: int) -> Array:
    """The columns that are among the `count` best of some row."""
    if merits.shape[1] <= count:
        return np.arange(merits.shape[1])
    return np.unique(np.argpartition(merits, -count, axis=1)[:, -count:])


def _by_columns(asking: View, view: View, finder: Finder, allowed: Array) -> Proposer:
    heads = _heads(view, finder, allowed, PARAMETERS.batch_list_length).scipy()

    def propose(rows: Array, count: int) -> Array:
        assert asking.sparse is not None
        queries = asking.sparse.take(rows).scipy()
        queries.resize((len(rows), heads.shape[0]))
        merits: Any = queries @ heads
        owners = row_numbers(merits)
        order = largest_first(owners, merits.data)
        kept = order[np.arange(len(order)) - merits.indptr[owners] < count]
        return view.members[merits.indices[kept]]

    return propose


def _by_cells(asking: View, view: View, finder: Finder, allowed: Array) -> Proposer:
    heads = _heads(view, finder, allowed, PARAMETERS.dense_visits)
    filled = np.flatnonzero(heads.lengths())
    # Cells that the filters have thinned out are made up for by more of them.
    probes = PARAMETERS.batch_probes * len(view.members) // max(len(heads.indices), 1)

    def propose(rows: Array, count: int) -> Array:
        assert asking.dense is not None and view.dense is not None and finder.centres is not None
        queries = asking.dense[rows]
        near = heads.take(filled[_best(closeness(queries, finder.centres[filled]), probes)])
        # A piece at a time, keeping only the best so far, so that memory stays flat.
        best, merits = near.indices[:0], np.zeros((len(rows), 0), np.float32)
        for start in range(0, len(near.indices), _ROWS_AT_ONCE):
            some = slice(start, start + _ROWS_AT_ONCE)
            more = dense_products(queries, view.dense[near.indices[some]], gaussian=view.gaussian)
            more *= np.abs(more) * near.data[some]
            best, merits = np.append(best, near.indices[some]), np.hstack([merits, more])
            kept = _best(merits, count)
            best, merits = best[kept], merits[:, kept]
        return view.members[best]

    return propose


def _cells(part: Part, queries: Array) -> Array:
    """The nearest centre of each query in a dense view."""
    centres, dense = part.finders[0][1].centres, part.view.dense
    assert centres is not None and dense is not None
    blocks = pieces(part.view.locate(queries)[0], _ROWS_AT_ONCE)
    return np.concatenate([closeness(dense[rows], centres).argmax(axis=1) for rows in blocks])


def _groups(blend: Blend, queries: Array) -> Iterator[tuple[Array, list[Part]]]:
    """Positions in `queries`, in the order of the first dense view that has them, and that view.

    Their other dense views would each point somewhere else, so those propose nobody.
    """
    left = np.arange(len(queries))
    dense = [part for part in blend.parts if part.view.sparse is None]
    for part in sorted(dense, key=lambda part: (not part.is_joint, -blend.weight(part))):
        has = part.speaks_for(queries[left])
        if has.any():
            yield left[has][np.argsort(_cells(part, queries[left[has]]), kind="stable")], [part]
            left = left[~has]
    yield left, []


def shortlists(
    blend: Blend, queries: Array, allowed: Array, n: int
) -> Iterator[tuple[Array, Array]]:
    """Blocks of positions in `queries`, each with the candidates for all of them."""
    sparse = [part for part in blend.parts if part.view.sparse is not None]
    proposers = {
        part: {
            finder: (_by_columns if part in sparse else _by_cells)(part.view, view, finder, allowed)
            for view, finder in part.finders
        }
        for part in blend.parts
    }
    count = max(PARAMETERS.batch_proposed, 2 * n)
    for positions, leading in _groups(blend, queries):
        for block in pieces(positions, PARAMETERS.batch_size):
            found = [queries[:0]]
            used: set[Finder] = set()
            for part in leading + sparse:
                rows, present = part.view.locate(queries[block])
                # A stand-in has its view's finders, which need asking again only with other rows.
                anew = part.speaks_for(queries[block])
                for finder, propose in proposers[part].items():
                    if len(asking := rows[present & anew if finder in used else present]):
                        found.append(propose(asking, count))
                used.update(proposers[part])
            yield block, np.unique(np.concatenate(found))
