"""Carrying the joint embedding over an edit, as fitting it again takes most of a rebuild.

Whoever's row is as it was keeps their place, and the rest are folded in. Rows are always compared
with those that were fitted, so errors do not pile up, and when many have changed it is fitted anew.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from bandkin.arrays import Array, Texts
from bandkin.fusion.calibration import Scale, calibrate
from bandkin.fusion.candidates import Cells, cells_of, nearest_centres
from bandkin.fusion.embedding import Embedding, embed, fold_in, sketched, widths_of
from bandkin.fusion.folding import patched
from bandkin.fusion.parameters import PARAMETERS, derived, one_thread
from bandkin.index.lasting import lasting
from bandkin.index.reference.patched import PatchedDense
from bandkin.index.snapshot import Index
from bandkin.names.genres import genre_key
from bandkin.signals.contract import View, labels_of
from bandkin.signals.marks import artist_marks, found


@dataclass(frozen=True, eq=False)
class _Marks:
    """What was fitted, in terms that outlast the numbering of artists and tags, and name nobody."""

    artists: Array
    columns: Array
    # Each artist's row in a few random dimensions.
    sketches: Array


@dataclass(frozen=True, eq=False)
class Joint(Embedding):
    """The embedding, with all else that takes a pass over its rows."""

    scale: Scale | None = None
    cells: Cells | None = None
    # None if it is quick to fit again.
    marks: _Marks | None = None


@dataclass(frozen=True, eq=False)
class _Carried:
    # It holds only the places that are new, and no axes. None if too much has changed.
    joint: Joint | None = None
    # Where its places lie among the fitted ones followed by the new, and its axes among the fitted.
    places: Array | None = None
    axes: Array | None = None


def _marks(index: Index, views: Sequence[View]) -> _Marks:
    artists = artist_marks(index.facts)

    def of_columns(view: View) -> Array:
        if view.connects:
            return artists
        # A genre is called by its commonest spelling, which an edit may change.
        labels = labels_of(view)
        keys = Texts.of(map(genre_key, labels)) if view.name == "genre" else labels
        return keys.hashes(view.name)

    columns = np.concatenate([of_columns(view) for view in views])
    directions = columns.view(np.int8).reshape(-1, 8).astype(np.float32)
    return _Marks(artists, columns, sketched(views, len(artists), directions))


@one_thread()
def _fit(index: Index, views: Sequence[View]) -> Joint:
    model = embed(views, len(index.facts.artists))
    if not model.views:
        return Joint([], model.projection)
    [view], entries = model.views, sum(len(it.sparse.data) for it in views if it.sparse)
    marks = _marks(index, views) if entries >= PARAMETERS.carried_entries else None
    return Joint([view], model.projection, calibrate(view, sharpen=True), cells_of(view), marks)


def _unknown_entries(views: Sequence[View], is_known: Array) -> int:
    """How many entries lie in new columns that several artists share."""
    rows = (view.sparse for view in views if view.sparse)
    counts = np.concatenate([np.bincount(it.indices, minlength=it.width) for it in rows])
    return int(counts[~is_known & (counts > 1)].sum())


def _stand_in(base: Array, patch: Array, order: Array) -> Array:
    return cast(Array, PatchedDense(base, patch, order))


def _carry(index: Index, views: Sequence[View], fit: Joint) -> _Carried:
    [view], way, then, now = fit.views, fit.projection, fit.marks, _marks(index, views)
    assert way and then and fit.scale and fit.cells and view.dense is not None
    before, stayed = found(now.artists, then.artists)
    moves = np.square(now.sketches - then.sketches[before]).sum(axis=1)
    same = stayed & (moves <= PARAMETERS.least_move**2)
    changed = np.flatnonzero(~same & now.sketches.any(axis=1))
    rows, placed = view.locate(before)
    kept = np.flatnonzero(same & placed)
    columns, is_known = found(now.columns, then.columns)
    if (
        max(len(changed), len(view.members) - len(kept))
        > PARAMETERS.most_changed * len(view.members)
        or _unknown_entries(views, is_known) > PARAMETERS.most_unknown_entries
    ):
        return _Carried()

    axes, has_axis = found(columns, way.shared)
    shared, rows, none = np.flatnonzero(is_known & has_axis), rows[kept], view.dense[:0]
    divisors = np.where(is_known, way.divisors[columns], 1)
    way = replace(way, widths=widths_of(views), divisors=divisors, shared=shared)
    base = replace(
        view, members=kept, strength=view.strength[rows], dense=_stand_in(view.dense, none, rows)
    )
    onto = Embedding([base], replace(way, axes=_stand_in(way.axes, none, axes[shared])))
    nobody = replace(view, members=kept[:0], strength=view.strength[:0], dense=none)
    [patch] = fold_in(views, changed, onto, len(now.artists)).views or [nobody]
    assert patch.dense is not None
    whole = patched(base, patch)
    order = np.append(rows, len(view.members) + np.arange(len(patch.members)))[whole.order]
    new = whole.locate(patch.members)[0]
    scale = fit.scale.patched(
        calibrate(whole, sharpen=True, rows=new, floor=fit.scale.floor), order
    )
    cells = np.append(fit.cells.of_rows, nearest_centres(patch.dense, fit.cells.centres))[order]
    view = replace(patch, members=whole.members, strength=whole.strength)
    joint = Joint([view], replace(way, axes=none), scale, replace(fit.cells, of_rows=cells))
    return _Carried(joint, order, axes[shared])


def joint_of(
    index: Index, views: Sequence[View], signals: Sequence[str], needs: Sequence[str]
) -> Joint:
    """The embedding of some signals' views, fitted to these facts or carried over to them."""

    def carried(fit: Joint, origin: str) -> Joint | None:
        if not fit.marks:
            return None
        build = lambda: _carry(index, views, fit)  # noqa: E731
        new = derived(index, "changed places", _Carried, build, needs=needs, settings=origin)
        if not new.joint:
            return None
        [old], old_way = fit.views, fit.projection
        [view], way = new.joint.views, new.joint.projection
        assert old_way and way and new.places is not None and new.axes is not None
        assert old.dense is not None and view.dense is not None
        view = replace(view, dense=_stand_in(old.dense, view.dense, new.places))
        way = replace(way, axes=_stand_in(old_way.axes, way.axes, new.axes))
        return replace(new.joint, views=[view], projection=way)

    name, fit = f"embedding of {' and '.join(signals)}", lambda: _fit(index, views)
    joint, origin = lasting(index, name, Joint, fit, carried, needs=needs, settings=PARAMETERS)
    return replace(joint, origin=origin)
