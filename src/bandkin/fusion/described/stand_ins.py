"""Rows in the views of tags and links for those who have a description and little else."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from bandkin.arrays import Array, Sparse, Texts
from bandkin.fusion.assembly import has_descriptions, parts_of, projection_of
from bandkin.fusion.described.placing import meanings, of_names, of_tags
from bandkin.fusion.described.reading import KINDS, Reading, read
from bandkin.fusion.folding import FoldedView, patched
from bandkin.fusion.models import fitted, is_placed
from bandkin.fusion.parameters import PARAMETERS, derived
from bandkin.fusion.parts import FoldedPart, Part, StandIn
from bandkin.fusion.products import on_grid
from bandkin.index.guest import GuestIndex
from bandkin.index.reference.backed import folded
from bandkin.index.snapshot import Index
from bandkin.signals.contract import Columns, Fitted, View, columns_of
from bandkin.signals.registry import SIGNALS
from bandkin.signals.rows import unit_rows, weighted
from bandkin.signals.text.counting import name_rows
from bandkin.signals.text.signal import SIGNAL, TextModel

T = TypeVar("T")

_NEEDS = ("descriptions", "tags", "links", "tracks")


def _lender(index: Index) -> Index | None:
    """The index that has read everyone's descriptions but this one's own."""
    if isinstance(index, GuestIndex):
        return index.host
    backed = folded(index)
    return backed.base if backed else None


def _host(index: Index) -> Index:
    return index.host if isinstance(index, GuestIndex) else index


def _is_read(view: View) -> bool:
    return view.name in KINDS or view.connects


def _hosting(index: Index) -> list[Part]:
    """The ordinary parts that a description can stand in for."""
    index = _host(index)
    parts = parts_of(index, list(SIGNALS))
    joint = [part for part in parts if part.is_joint][:1] if projection_of(index) else []
    return [part for part in parts if part.view.joint_weight and _is_read(part.view)] + joint


def _kept(index: Index, name: str, kind: type[T], build: Callable[[], T]) -> T:
    fits = [part.label for part in _hosting(index)], fitted(_host(index), SIGNAL.name).origin
    return derived(index, name, kind, build, needs=_NEEDS, settings=fits)


def _thin(index: Index) -> Array:
    """The described artists, of those whom this index has to read, with few tags and links."""
    described, parts = index.described, _hosting(index)
    # With nothing to stand in for, only a guest is read, to say what was understood.
    if not (parts or isinstance(index, GuestIndex)):
        return described[:0]
    for part in parts:
        if part.is_joint:
            rows, present = part.view.locate(described)
            return described[~present | (part.view.strength[rows] < PARAMETERS.thin_strength)]
    return described


def _named(index: Index, artists: Array) -> Sparse:
    """Whom some descriptions name. A model that was fitted to this index has found out already."""
    model: TextModel | None = None if _lender(index) else fitted(index, SIGNAL.name)
    if model and model.named is not None:
        return model.named.take(index.described.searchsorted(artists))
    return name_rows(index.facts, artists)


def reading_of(index: Index) -> Reading:
    def build() -> Reading:
        parts = [part for part in _hosting(index) if part.view.name in KINDS]
        artists = _thin(index)
        return read(index.facts, artists, parts, _named(index, artists))

    return _kept(index, "readings of descriptions", Reading, build)


def readings(index: Index) -> list[Reading]:
    """This index's own and its lenders', the latest first."""
    lender = _lender(index)
    own = [reading_of(index)] if len(index.described) else []
    return own + (readings(lender) if lender else [])


def _sparse_patch(view: View, artists: Array, rows: Sparse) -> View:
    counts, none = rows.lengths(), np.zeros(0, np.float32)
    kept, strength = np.flatnonzero(counts), np.sqrt(counts / (counts + 1), dtype=np.float32)
    strength *= PARAMETERS.read_trust if view.connects else PARAMETERS.read_tag_trust
    columns = Columns(Texts.of([]), none, none)
    return View(
        view.name, view.weight, artists[kept], strength[kept], rows.take(kept), columns=columns
    )


def _learnt(index: Index, joint: Part, artists: Array) -> Array | float:
    """Where the ridge regression puts some artists; 0 if it cannot tell."""
    host = _host(index)
    if (backed := folded(host)) and is_placed(host, SIGNAL.name):
        teacher = _hosting(backed.base)[-1]
    else:
        teacher = Part(host, joint.view, joint.label, joint.needs, joint.signals, True)
    of_terms = meanings(teacher).of_terms
    if of_terms is None:
        return 0.0
    words = fitted(index, SIGNAL.name).views[0]
    return words.entries(artists).times(of_terms)


def _joint_patch(index: Index, joint: Part, tags: list[tuple[View, Sparse]]) -> View:
    reading, known = reading_of(index), joint.view
    way = projection_of(_host(index))
    assert way is not None and known.dense is not None
    learnt = _learnt(index, joint, reading.artists)
    places = PARAMETERS.learnt_weight * learnt + of_tags(way, tags)
    places = places + PARAMETERS.named_weight * of_names(known, reading.named)
    lengths = np.linalg.norm(places, axis=1)
    kept = np.flatnonzero(lengths > PARAMETERS.least_kept_length)
    strength = PARAMETERS.read_trust * np.sqrt(lengths / (lengths + PARAMETERS.thin_place))
    # What little the artist's own tags and links say counts too.
    rows, present = known.locate(reading.artists[kept])
    own = known.dense[rows] * (known.strength[rows] * present)[:, None]
    dense = unit_rows(unit_rows(places[kept]) * strength[kept, None] + own).astype(np.float32)
    strength = strength[kept].astype(np.float32)
    return View(known.name, known.weight, reading.artists[kept], strength, dense=dense)


def _patches(index: Index) -> Fitted:
    reading, parts = reading_of(index), _hosting(index)
    if not len(reading.artists):
        return Fitted([])
    said = [
        (part.view, reading.named if part.view.connects else reading.tags[part.view.name])
        for part in parts
        if not part.is_joint
    ]
    said = [(view, weighted(rows, _factors(view, rows.width))) for view, rows in said]
    views = [_sparse_patch(view, reading.artists, rows) for view, rows in said]
    tags = [(view, rows) for view, rows in said if not view.connects]
    views += [_joint_patch(index, it, tags) for it in parts if it.is_joint]
    return Fitted([on_grid(view) for view in views if len(view.members)])


def _factors(view: View, width: int) -> Array:
    """Beyond a view's own columns lie only artists who have no links."""
    factors = columns_of(view).factors
    return np.pad(factors, (0, max(0, width - len(factors))), constant_values=factors.max())


def _with(index: Index, part: Part, patch: View, label: str) -> Part:
    """The part with some rows replaced, which are calibrated in the given index."""
    if patch.sparse is not None and part.view.sparse is not None:
        width = max(patch.sparse.width, part.view.sparse.width)
        patch = replace(patch, sparse=replace(patch.sparse, width=width))
    own = Part(index, patched(part.view, patch), label, _NEEDS, (SIGNAL.name,), part.is_joint)
    return FoldedPart(**vars(own), base=part)


def _stand_ins(index: Index) -> list[Part]:
    lender, patches, parts = _lender(index), [], []
    lent = {part.view.name: part for part in stand_ins(lender)} if lender else {}
    if len(index.described):
        patches = _kept(index, "described places", Fitted, lambda: _patches(index)).views
    for ordinary in _hosting(index):
        view, part = ordinary.view, lent.get(ordinary.view.name, ordinary)
        asking = np.zeros(len(index.facts.artists), bool)
        if part.stand_in:
            asking[: len(part.stand_in.asking)] = part.stand_in.asking
            if folded(index) and isinstance(view, FoldedView):
                asking[view.patch.members] = False
                part = _with(index, part, view.patch, f"beside the described {ordinary.label}")
        for patch in (it for it in patches if it.name == view.name):
            asking[patch.members] = True
            part = _with(index, part, patch, f"described {ordinary.label}")
        if asking.any():
            absent = asking.copy()
            absent[view.members] = False
            parts.append(replace(part, stand_in=StandIn(asking, absent)))
    return parts


def stand_ins(index: Index) -> list[Part]:
    """For each view that a description can stand in for, that view with the described in it."""
    if not has_descriptions(index):
        return []
    return index.held(f"stand-ins {PARAMETERS}", lambda: _stand_ins(index))
