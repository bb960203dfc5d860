"""A reference's facts and the user's as one. Where the two disagree, the user's hold.

The reference's artists and tracks keep their numbers, so that its models stay true; the user's
others follow. Each topic is merged when it is first asked for.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property, singledispatch
from typing import Any, TypeVar

import numpy as np

from bandkin.arrays import Array, Sparse, Texts, mask_of
from bandkin.index.reference.patched import PatchedSparse, PatchedTexts, appended
from bandkin.names.genres import tag_columns
from bandkin.signals.rows import row_numbers
from bandkin.store import facts
from bandkin.store.facts import Facts

T = TypeVar("T")

# The usual weight of a reference's tags is judged from this many.
_WEIGHTS_SAMPLED = 10_000


@dataclass(frozen=True, eq=False)
class Merge:
    base: Facts
    own: Facts
    # Each of the user's artists' number among everyone. Two may have the same.
    places: Array

    @cached_property
    def count(self) -> int:
        return max(len(self.base.artists), int(self.places.max(initial=-1)) + 1)

    @cached_property
    def mine(self) -> Array:
        return mask_of(self.places, self.count)

    def spread(self, values: Array, missing: float) -> Array:
        """A value for each of the reference's artists, as one for everyone."""
        return np.pad(values, (0, self.count - len(values)), constant_values=missing)

    def numbers(self, base: Array, own: Array) -> Array:
        merged, known = self.spread(base, np.nan), ~np.isnan(own)
        merged[self.places[known]] = own[known]
        return merged

    def texts(self, base: Texts | None, own: Texts | None) -> Texts:
        base, own = base or Texts.of([]), own or Texts.of([])
        # After both comes an empty text, for whoever has none.
        order = np.full(self.count, len(base) + len(own), np.int32)
        order[: len(base)] = np.arange(len(base), dtype=np.int32)
        stated = np.flatnonzero(np.diff(own.offsets))[::-1]
        order[self.places[stated]] = len(base) + stated
        return PatchedTexts(base, appended(own, Texts.of([""])), order)

    def columns(self, base: Mapping[str, Texts], own: Mapping[str, Texts]) -> dict[str, Texts]:
        return {name: self.texts(base.get(name), own.get(name)) for name in sorted({*base, *own})}

    def rows(self, base: Sparse | None, own: Sparse | None, width: int) -> Sparse:
        """A row per artist, with the larger weight where both have an entry."""
        base = base or Sparse.empty(len(self.base.artists), width)
        mine = np.flatnonzero(self.mine)
        own = own or Sparse.empty(0, width)
        lent = base.take(mine[mine < len(base)])
        rows = np.append(row_numbers(lent), mine.searchsorted(self.places)[row_numbers(own)])
        columns, weights = np.append(lent.indices, own.indices), np.append(lent.data, own.data)
        order = np.arange(self.count, dtype=np.int32)
        order[mine] = len(base) + np.arange(len(mine))
        return PatchedSparse(
            base, Sparse.largest(rows, columns, weights, (len(mine), width)), order
        )

    def owned(self, base: Array, own: Array) -> tuple[Array, Array]:
        """For rows that each belong to an artist: the owners in order, and whose rows to take."""
        places = self.places[own]
        firsts = own[np.unique(places, return_index=True)[1]]
        kept = ~np.isin(base, places, kind="table"), np.isin(own, firsts, kind="table")
        owners, rows = np.append(base, places), np.flatnonzero(np.concatenate(kept))
        rows = rows[np.argsort(owners[rows], kind="stable")]
        return owners[rows], rows

    def topic(self, name: str) -> Any:
        """A field of `Facts`. The artists themselves are merged in `artists.py`."""
        return _merged(getattr(self.base, name), getattr(self.own, name), self)


@singledispatch
def _merged(base: Any, own: Any, merge: Merge) -> Any:
    """A topic of any other shape than those below has its own rule."""
    return own.merged(base, merge)


@_merged.register
def _of_artists(base: facts.OfArtists, own: facts.OfArtists, merge: Merge) -> Any:
    artists, rows = merge.owned(base.artists, own.artists)
    _, *pairs = zip(vars(base).values(), vars(own).values(), strict=True)
    columns: Any = (
        PatchedTexts(a, b, rows) if isinstance(a, Texts) else np.concatenate([a, b])[rows]
        for a, b in pairs
    )
    return type(base)(artists, *columns)


@_merged.register
def _of_tracks(base: facts.OfTracks, own: facts.OfTracks, merge: Merge) -> Any:
    return _stacked(base, own, tracks=own.tracks + len(merge.base.tracks))


def _each(base: Mapping[str, T], own: Mapping[str, T]) -> list[tuple[str, T | None, T | None]]:
    return [(name, base.get(name), own.get(name)) for name in sorted({*base, *own})]


def _renumbered(rows: Sparse, columns: Array, width: int) -> Sparse:
    return Sparse(rows.indptr, columns[rows.indices].astype(np.int32), rows.data, width)


@_merged.register
def _attributes(base: facts.Attributes, own: facts.Attributes, merge: Merge) -> facts.Attributes:
    countries = np.append(base.countries, np.zeros(merge.count - len(base.countries), "S2"))
    stated = own.countries != b""
    countries[merge.places[stated]] = own.countries[stated]
    return facts.Attributes(
        merge.columns(base.values, own.values),
        merge.numbers(base.start_years, own.start_years),
        merge.columns(base.others, own.others),
        countries,
        merge.numbers(base.reach, own.reach),
    )


@_merged.register
def _tags(theirs: facts.Tags, mine: facts.Tags, merge: Merge) -> facts.Tags:
    def nothing(of: Facts) -> facts.TagKind:
        empty = (Sparse.empty(len(rows), 0) for rows in (of.artists, of.tracks))
        return facts.TagKind(Texts.of([]), *empty)

    kinds = {}
    for name, base, own in _each(theirs.kinds, mine.kinds):
        base, own = base or nothing(merge.base), own or nothing(merge.own)
        places, added = tag_columns(name, base.labels, own.labels)
        columns = np.array(places, np.int32)
        width = len(base.labels) + len(added)
        ours, of_tracks = (
            _renumbered(it, columns, width) for it in (own.of_artists, own.of_tracks)
        )
        if len(ours.data) and len(usual := base.of_artists.data[:_WEIGHTS_SAMPLED]):
            ours = replace(ours, data=ours.data * np.median(usual) / (np.median(ours.data) or 1))
        kinds[name] = facts.TagKind(
            appended(base.labels, Texts.of(added)),
            merge.rows(base.of_artists, ours, width),
            Sparse.stacked(base.of_tracks, of_tracks),
        )
    return facts.Tags(kinds)


@_merged.register
def _links(theirs: facts.Links, mine: facts.Links, merge: Merge) -> facts.Links:
    kinds = {}
    for name, base, own in _each(theirs.kinds, mine.kinds):
        if own:
            rows, targets = row_numbers(own), merge.places[own.indices]
            others = targets != merge.places[rows]
            shape = len(own), merge.count
            own = Sparse.from_sorted(rows[others], targets[others], own.data[others], shape)
        kinds[name] = merge.rows(base, own, merge.count)
    return facts.Links(kinds)


def _metric(merge: Merge, base: facts.Metric | None, own: facts.Metric | None) -> facts.Metric:
    """An artist whom the user has figures for keeps only those: two histories do not mix."""
    if own is None:
        assert base is not None
        return replace(base, latest=merge.spread(base.latest, np.nan))
    base = base or facts.Metric(np.zeros(0), own.artists[:0], own.dates[:0], own.values[:0])
    artists = merge.places[own.artists]
    kept = ~np.isin(base.artists, artists, kind="table")
    order = np.lexsort((own.dates, artists))
    at = base.artists[kept].searchsorted(artists[order])
    pairs = (base.artists, artists), (base.dates, own.dates), (base.values, own.values)
    readings = (np.insert(theirs[kept], at, ours[order]) for theirs, ours in pairs)
    return facts.Metric(merge.numbers(base.latest, own.latest), *readings)


@_merged.register
def _metrics(base: facts.Metrics, own: facts.Metrics, merge: Merge) -> facts.Metrics:
    by_name = {name: _metric(merge, *both) for name, *both in _each(base.by_name, own.by_name)}
    return facts.Metrics(by_name, base.joined | own.joined)


def _stacked(base: Any, own: Any, **changed: Any) -> Any:
    """Two dataclasses of rows, one after the other. `changed` replaces fields of the second."""

    def both(first: Any, second: Any) -> Any:
        if isinstance(first, np.ndarray):
            return np.concatenate([first, second])
        return first.stacked(first, second) if hasattr(first, "stacked") else first

    own = replace(own, **changed)
    names = [field.name for field in fields(base)]
    return type(base)(*(both(getattr(base, name), getattr(own, name)) for name in names))


@_merged.register
def _tracks(base: facts.Tracks, own: facts.Tracks, merge: Merge) -> facts.Tracks:
    return _stacked(
        base,
        own,
        credits=_renumbered(own.credits, merge.places, merge.count),
        songs=own.songs + len(base),
        playlists=_renumbered(own.playlists, len(base) + np.arange(len(own)), len(base) + len(own)),
    )


@_merged.register
def _features(base: facts.Features, own: facts.Features, merge: Merge) -> facts.Features:
    names = sorted({*base.names, *own.names})

    def both(rows: list[Array]) -> Array:
        wide = [np.full((len(it), len(names)), np.nan, np.float32) for it in rows]
        for side, narrow, filled in zip((base, own), rows, wide, strict=True):
            filled[:, [names.index(name) for name in side.names]] = narrow
        return np.concatenate(wide)

    artists, rows = merge.owned(base.artists, own.artists)
    of_artists = both([base.of_artists, own.of_artists])[rows]
    return facts.Features(names, both([base.of_tracks, own.of_tracks]), artists, of_artists)


@_merged.register
def _segments(base: facts.Segments, mine: facts.Segments, merge: Merge) -> facts.Segments:
    sets = {(*it.names, it.seconds): it for it in base.sets}
    for own in mine.sets:
        key = (*own.names, own.seconds)
        own = replace(own, tracks=own.tracks + len(merge.base.tracks))
        sets[key] = _stacked(sets[key], own) if key in sets else own
    return facts.Segments(sorted(sets.values(), key=lambda it: -len(np.unique(it.tracks))))


@_merged.register
def _vectors(theirs: facts.Vectors, mine: facts.Vectors, merge: Merge) -> facts.Vectors:
    by_name = dict(theirs.by_name)
    for name, own in mine.by_name.items():
        base = by_name.get(name)
        # Vectors of another length are of another model, whatever they are called.
        if base is None or base.of_artists.shape[1] != own.of_artists.shape[1]:
            base = facts.VectorSet(*(rows[:0] for rows in vars(own).values()))
        artists, rows = merge.owned(base.artists, own.artists)
        both = _stacked(base, own, tracks=own.tracks + len(merge.base.tracks))
        by_name[name] = replace(both, artists=artists, of_artists=both.of_artists[rows])
    return facts.Vectors(by_name)


@_merged.register
def _plays(base: facts.Plays, own: facts.Plays, merge: Merge) -> facts.Plays:
    """The user's alone: whose taste a reference holds is nobody's business."""
    of_tracks = np.pad(own.of_tracks, (len(merge.base.tracks), 0))
    return facts.Plays(np.bincount(merge.places, own.of_artists, merge.count), of_tracks)
