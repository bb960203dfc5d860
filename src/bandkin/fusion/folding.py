"""Placing the user's artists in a reference's views, at a cost that follows the user's data."""

from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from bandkin.arrays import Array, Sparse, Texts, csr_array
from bandkin.fusion.products import on_grid
from bandkin.index.reference.backed import BackedIndex
from bandkin.index.reference.patched import PatchedDense, PatchedSparse, appended
from bandkin.names.genres import tag_columns
from bandkin.signals.contract import Columns, Fitted, View, columns_of, labels_of
from bandkin.signals.rows import row_numbers, unit_rows


@dataclass(frozen=True, eq=False, kw_only=True)
class FoldedView(View):
    """A reference's view, in which a patch replaces some members and adds others."""

    patch: View
    # For each member, its row among the reference's rows followed by the patch's.
    order: Array


def patched(base: View, patch: View) -> FoldedView:
    """`patch` lists only the columns that it adds."""
    # A search for each member would be slow where the patch holds a world's descriptions.
    rows = np.full(max([-1, *base.members[-1:], *patch.members[-1:]]) + 1, -1, np.int32)
    rows[base.members] = np.arange(len(base.members), dtype=np.int32)
    rows[patch.members] = len(base.members) + np.arange(len(patch.members), dtype=np.int32)
    members = np.flatnonzero(rows >= 0)
    order = rows[members].astype(np.intp)
    changed: dict[str, Any] = {
        "members": members.astype(base.members.dtype, copy=False),
        "strength": np.append(base.strength, patch.strength)[order],
    }
    if base.sparse is None or patch.sparse is None:
        assert base.dense is not None and patch.dense is not None
        changed["dense"] = cast(Array, PatchedDense(base.dense, patch.dense, order))
    else:
        old, new = columns_of(base), columns_of(patch)
        changed["sparse"] = PatchedSparse(base.sparse, patch.sparse, order)
        changed["columns"] = Columns(
            None if base.connects else appended(labels_of(base), labels_of(patch)),
            np.append(old.factors, new.factors),
            np.append(old.worth, new.worth),
        )
    changed |= {"patch": patch, "order": order}
    return FoldedView(**vars(base) | changed)


def rows_of(view: View, artists: Array, width: int) -> Any:
    """A SciPy row for each artist, empty for one who is no member, cut or padded to a width."""
    rows = view.entries(artists).scipy()
    rows.resize((len(artists), width))
    return rows


def _aligned(view: View, base: View | None, index: BackedIndex) -> tuple[Array, Columns]:
    """Where a view's columns lie among the reference's, and the columns that this adds."""
    own, known = columns_of(view), np.zeros(0) if base is None else columns_of(base).factors
    if view.connects:
        columns, labels, count = np.flatnonzero(index.mine), None, len(index.mine) - len(known)
    else:
        known_labels = Texts.of([]) if base is None else labels_of(base)
        places, added = tag_columns(view.name, known_labels, labels_of(view))
        columns, labels, count = np.array(places), Texts.of(added), len(added)
    new = columns >= len(known)
    factors, worth = np.zeros((2, count), np.float32)
    # What the reference lacks is rarer there than among the user's artists.
    rarer = max(1.0, known.max(initial=0) / own.factors.max())
    factors[columns[new] - len(known)] = own.factors[new] * rarer
    worth[columns[new] - len(known)] = own.worth[new]
    return columns, Columns(labels, factors, worth)


def _patch(view: View, base: View | None, stated: Array, index: BackedIndex) -> View:
    assert view.sparse is not None
    members = np.flatnonzero(index.mine)[view.members]
    kept = np.flatnonzero(stated[members]) if base else np.arange(len(members))
    members, strength, taken = members[kept], view.strength[kept], view.sparse.take(kept)
    columns, added = _aligned(view, base, index)
    factors = np.append(columns_of(base).factors if base else [], added.factors)
    places = columns[taken.indices]
    weights = taken.data / columns_of(view).factors[taken.indices] * factors[places]
    rows = csr_array((weights, (row_numbers(taken), places)), (len(kept), len(factors)))
    if base:
        lent = rows_of(base, members, len(factors))
        # What both rows hold shows how their scales compare.
        ours, theirs = (rows * lent.sign()).sum(axis=1), (lent * rows.sign()).sum(axis=1)
        rows.data *= np.where(ours > 0, theirs / ours.clip(1e-12), 1)[row_numbers(rows)]
        rows = rows.maximum(lent)
        at, known = base.locate(members)
        strength = np.maximum(strength, base.strength[at] * known)
    rows = Sparse.of(unit_rows(rows))
    changed = replace(view, members=members, strength=strength, sparse=rows, columns=added)
    return on_grid(replace(changed, examples=None))


def patches(index: BackedIndex, own: Fitted, subjects: Fitted, base: Fitted) -> Fitted:
    """The rows, in the reference's terms, of the artists whom the user's facts speak of.

    `own` is the model of the user's facts alone, and `subjects` that with the lent ones.
    """
    stated = np.zeros(len(index.mine), bool)
    for view in own.views:
        stated[index.merge.places[view.members]] = True
    names, by_name = {view.name for view in own.views}, {view.name: view for view in base.views}
    views = [view for view in subjects.views if view.name in names]
    return Fitted([_patch(view, by_name.get(view.name), stated, index) for view in views])


def with_patches(base: Fitted, changes: Fitted) -> Fitted:
    by_name = {view.name: view for view in changes.views if len(view.members)}
    views = [patched(it, by_name.pop(it.name)) if it.name in by_name else it for it in base.views]
    return replace(base, views=[*views, *by_name.values()])
