"""The tags signal: artists are alike when they share tags that few others have."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bandkin.arrays import Array, Sparse, Texts
from bandkin.signals.contract import Fitted, Signal, View
from bandkin.signals.rows import (
    dampened,
    heaviest_columns,
    listed,
    of_everyone,
    rarity,
    row_numbers,
    shared_entries,
    unit_rows,
)
from bandkin.signals.telling import worth_naming
from bandkin.store.facts import Facts, TagKind


@dataclass(frozen=True)
class _Kind:
    weight: float
    scene_weight: float
    # The power of the inverse document frequency. A broad genre still tells; a broad category not.
    rarity_power: float
    # How a reason names shared tags of this kind, and how many.
    phrase: str
    named: int
    # A reason that already names this many other tags leaves this kind out.
    unless: int = 2


_KINDS = {
    "genre": _Kind(0.2, 0.5, 0.5, "shared genre{s} {tags}", 3),
    "category": _Kind(0.05, 0.7, 1.0, "both in {tags}", 1),
    "mention": _Kind(0.06, 1.4, 1.0, "both pages mention {tags}", 2, unless=1),
    "playlist": _Kind(0.06, 1.0, 1.0, "both on {tags}", 1),
}
_OWN_KIND = _Kind(0.08, 0.5, 1.0, "both tagged {tags}", 2)

# A tag that one artist has cannot match, and is often a slip: it hardly dilutes the rest.
_UNSHARED = 0.2
# With fewer playlists than this, being on the same one says nothing.
_FEWEST_PLAYLISTS = 5


@dataclass(frozen=True, eq=False)
class TagModel(Fitted):
    """A view per kind of tag, named as the kind."""

    # Per view, how worth naming each tag is; 0 for trivia.
    telling: list[Array]


def artist_tags(facts: Facts, kind: TagKind) -> Any:
    """Artists x labels as a SciPy matrix: an artist's own tags, and those of its tracks."""
    tags = dampened(kind.of_artists.scipy())
    if len(kind.of_tracks.indices):
        credits = facts.tracks.credits.scipy()
        credits.data[:] = 1
        tags += dampened((credits.T @ dampened(kind.of_tracks.scipy())).tocsr())
    return tags


def _playlist_tags(facts: Facts) -> Any:
    """Artists x playlists, without those that hold most of the artists, as a whole file does."""
    credits, playlists = facts.tracks.credits.scipy(), facts.tracks.playlists.scipy()
    credits.data[:] = playlists.data[:] = 1
    tags = (playlists @ credits).T.tocsr()
    sizes = np.bincount(tags.indices, minlength=tags.shape[1])
    selective = (sizes > 1) & (sizes <= np.count_nonzero(np.diff(tags.indptr)) / 2)
    tags.data *= selective[tags.indices] * (selective.sum() >= _FEWEST_PLAYLISTS)
    return dampened(tags)


def labels_of(facts: Facts, kind: str) -> Texts:
    stored = facts.tags.kinds.get(kind)
    return facts.tracks.playlist_names if stored is None else stored.labels


def _view(kind: str, tags: Any) -> View:
    settings = _KINDS.get(kind, _OWN_KIND)
    members = np.flatnonzero(np.diff(tags.indptr))
    rows = tags[members]
    shared = np.bincount(rows.indices, minlength=rows.shape[1]) > 1
    rows.data *= (rarity(rows) ** settings.rarity_power * np.where(shared, 1, _UNSHARED))[
        rows.indices
    ]
    counts = np.diff(rows.indptr)
    return View(
        kind,
        settings.weight,
        members,
        np.sqrt(counts / (counts + 1)).astype(np.float32),
        sparse=Sparse.of(unit_rows(rows)),
        scene_weight=settings.scene_weight,
    )


def _fit(facts: Facts) -> TagModel:
    kinds = facts.tags.kinds
    order = sorted(kinds, key=lambda kind: (kind != "genre", kind == "mention", kind))
    matrices = {kind: artist_tags(facts, kinds[kind]) for kind in order}
    if len(facts.tracks.playlist_names) >= _FEWEST_PLAYLISTS and "playlist" not in kinds:
        matrices["playlist"] = _playlist_tags(facts)
    views = [_view(kind, tags) for kind, tags in matrices.items() if tags.nnz]
    has_genres = len(views) > 1 and views[0].name == "genre"
    genres = of_everyone(views[0], len(facts.artists)) if has_genres else None
    telling = [
        worth_naming(view.name, labels_of(facts, view.name), matrices[view.name], genres)
        for view in views
    ]
    return TagModel(views, telling)


def shared_tags(
    model: TagModel, facts: Facts, firsts: Array, seconds: Array, most: int
) -> dict[str, list[list[str]]]:
    """For each kind and each pair of artists, the most telling tags that both have."""
    found = {}
    for view, telling in zip(model.views, model.telling, strict=True):
        assert view.sparse is not None
        (ours, have), (theirs, also) = view.locate(firsts), view.locate(seconds)
        shared = shared_entries(view.sparse, ours, theirs)
        shared.data[:] *= telling[shared.indices] * (have & also)[row_numbers(shared)]
        columns = heaviest_columns(shared, most)
        labels = labels_of(facts, view.name)
        names = {column: labels[column] for column in {at for row in columns for at in row}}
        found[view.name] = [[names[column] for column in row] for row in columns]
    return found


def _distinct(tags: list[str]) -> list[str]:
    """Without the tags that are a word of another: "thrash metal" says "metal" already."""
    words = {word for tag in tags if " " in tag for word in tag.casefold().split()}
    return [tag for tag in tags if tag.casefold() not in words]


def _explain(model: TagModel, facts: Facts, firsts: Array, seconds: Array) -> list[str]:
    shared = shared_tags(model, facts, firsts, seconds, _KINDS["genre"].named + 1)
    kinds = [_KINDS.get(kind, _OWN_KIND) for kind in shared]

    def phrase(*of_kinds: list[str]) -> str:
        phrases, named = [], 0
        for kind, tags in zip(kinds, of_kinds, strict=True):
            if tags and named < kind.unless:
                tags = _distinct(tags)[: kind.named]
                phrases.append(kind.phrase.format(tags=listed(tags), s="s" * (len(tags) > 1)))
                named += len(tags)
        return ", ".join(phrases)

    return list(map(phrase, *shared.values()))


SIGNAL = Signal(
    name="tags",
    needs=("tags", "tracks"),
    model_type=TagModel,
    fit=_fit,
    explain=_explain,
    remedy="a table of artists or tracks with genres, or of artists' tags",
)
