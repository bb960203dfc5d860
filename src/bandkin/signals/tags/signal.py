"""The tags signal: artists are alike when they share tags that few others have."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bandkin.arrays import Array, Sparse, Texts, csr_array
from bandkin.names.genres import genre_words, is_genre
from bandkin.signals.contract import (
    Columns,
    Contrast,
    Descriptors,
    Fitted,
    Signal,
    View,
    columns_of,
    descriptors_of,
    labels_of,
)
from bandkin.signals.rows import (
    dampened,
    listed,
    of_everyone,
    rarity,
    row_numbers,
    shared_entries,
    telling_labels,
    unit_rows,
)
from bandkin.signals.tags.known_genres import closest_genres, kinship, with_known_genres
from bandkin.signals.tags.membership import PLAYLIST_GENRE, artist_genres, artist_tags
from bandkin.signals.tags.naming import worth_naming
from bandkin.store.facts import Facts


@dataclass(frozen=True)
class _Kind:
    weight: float
    joint_weight: float
    # The power of the inverse document frequency. A broad genre still tells; a broad category not.
    rarity_power: float
    # How a reason names shared tags of this kind, and how many.
    phrase: str
    named: int
    # A reason that already names this many other tags leaves this kind out.
    unless: int = 2


# A kind that is derived from the genres, not imported.
GENRE_WORDS = "genre word"
# An adjective for mood, voice or instrumentation.
TRAIT = "trait"
_KINDS = {
    "genre": _Kind(0.2, 0.9, 0.5, "shared genre{s} {tags}", 3),
    GENRE_WORDS: _Kind(0.06, 0.3, 1.0, "", 0),
    TRAIT: _Kind(0.07, 0.55, 0.5, "both {tags}", 2),
    "category": _Kind(0.05, 1.2, 1.0, "both in {tags}", 1),
    "mention": _Kind(0.06, 2.0, 1.0, "both pages mention {tags}", 2, unless=1),
    "playlist": _Kind(0.06, 1.5, 1.0, "both on {tags}", 1),
    PLAYLIST_GENRE: _Kind(0.03, 0.5, 1.0, "both on playlists of {tags}", 1, unless=1),
}
_OWN_KIND = _Kind(0.08, 1.0, 1.0, "both tagged {tags}", 2)

# A tag that one artist has cannot match, and is often a slip: it hardly dilutes the rest.
_UNSHARED = 0.2
# With fewer playlists than this, being on the same one says nothing.
_FEWEST_PLAYLISTS = 5
_COMPARED = 4


@dataclass(frozen=True, eq=False)
class TagModel(Fitted):
    """A view per kind of tag, named as the kind."""

    # Genres x genres, if there are genres: how related they are.
    kin: Sparse | None


def _playlist_tags(facts: Facts) -> Any:
    """Artists x playlists, without those that hold most of the artists, as a whole file does."""
    credits, playlists = facts.tracks.credits.scipy(), facts.tracks.playlists.scipy()
    playlists.data[:] = facts.tracks.curated[row_numbers(playlists)]
    tags = (playlists @ credits).T.tocsr()
    sizes = np.bincount(tags.indices, minlength=tags.shape[1])
    selective = (sizes > 1) & (sizes <= np.count_nonzero(np.diff(tags.indptr)) / 2)
    tags.data *= selective[tags.indices] * (selective.sum() >= _FEWEST_PLAYLISTS)
    return dampened(tags)


def _genre_words(genres: Any, labels: Texts) -> tuple[Any, Texts]:
    """Artists x the words that several genres have in their names, such as "rock"."""
    genres_with = defaultdict(list)
    for genre, label in enumerate(labels):
        for word in dict.fromkeys(genre_words(label) if is_genre(label) else ()):
            genres_with[word].append(genre)
    shared = {word: found for word, found in genres_with.items() if len(found) > 1}
    rows = np.array([genre for found in shared.values() for genre in found], np.int64)
    columns = np.repeat(np.arange(len(shared)), np.array([*map(len, shared.values())], np.int64))
    words = csr_array((np.ones(len(rows)), (rows, columns)), (len(labels), len(shared)))
    return dampened(genres @ words), Texts.of(shared)


def _all_tags(facts: Facts) -> dict[str, tuple[Any, Texts]]:
    """Each kind that some artist has, the most informative first: artists x labels, and the labels.

    Genres and their words have further rows after the catalogue's artists: the known examples.
    """
    kinds = facts.tags.kinds.items()
    found = {name: (artist_tags(facts, it), it.labels) for name, it in kinds if name != "genre"}
    if facts.tracks.curated.sum() >= _FEWEST_PLAYLISTS:
        found.setdefault("playlist", (_playlist_tags(facts), facts.tracks.playlist_names))
    genres, labels = artist_genres(facts)
    if genres.nnz:
        found["genre"] = with_known_genres(genres, labels)
        found.setdefault(GENRE_WORDS, _genre_words(*found["genre"]))
    order = sorted(found, key=lambda kind: (kind != "genre", kind == "mention", kind))
    # Only the entries of the catalogue's own rows count, not those of the examples.
    return {kind: found[kind] for kind in order if found[kind][0].indptr[len(facts.artists)]}


def _view(kind: str, tags: Any, labels: Texts, count: int, genres: Any | None) -> View:
    settings = _KINDS.get(kind, _OWN_KIND)
    rows = tags.copy()
    shared = np.bincount(rows.indices, minlength=rows.shape[1]) > 1
    factors = rarity(rows) ** settings.rarity_power * np.where(shared, 1, _UNSHARED)
    rows.data *= factors[rows.indices]
    unit_rows(rows)
    counts = np.diff(rows.indptr)[:count]
    members = np.flatnonzero(counts)
    return View(
        kind,
        settings.weight,
        members,
        np.sqrt(counts / (counts + 1))[members].astype(np.float32),
        sparse=Sparse.of(rows[members]),
        columns=Columns(
            labels, factors.astype(np.float32), worth_naming(kind, labels, tags, genres)
        ),
        joint_weight=settings.joint_weight,
        examples=Sparse.of(rows[count:]) if rows.shape[0] > count else None,
    )


def _fit(facts: Facts) -> TagModel:
    count, kinds = len(facts.artists), _all_tags(facts)
    views: list[View] = []
    genres = kin = None
    for kind, (tags, labels) in kinds.items():
        views.append(view := _view(kind, tags, labels, count, genres))
        if kind == "genre":
            genres, kin = of_everyone(view, count), kinship(tags.multiply(columns_of(view).worth))
    return TagModel(views, kin)


def _shared_tags(view: View, firsts: Array, seconds: Array, most: int) -> list[list[str]]:
    """For each pair of artists, the most informative tags of a kind that both have."""
    return telling_labels(view, shared_entries(view.entries(firsts), view.entries(seconds)), most)


def _fresh(tags: list[str], named: list[str]) -> list[str]:
    """Without what says the same twice: "metal" beside "thrash metal", "Dub groups" after "dub"."""
    words = {word for tag in tags if " " in tag for word in tag.casefold().split()}
    said = [f" {tag.casefold()} " for tag in named]
    return [
        tag
        for tag in tags
        if tag.casefold() not in words and not any(old in f" {tag.casefold()} " for old in said)
    ]


def _related_genres(model: TagModel, pair: Array, words: list[str]) -> str:
    """Two genres of theirs that often go together, or else that have one of these words."""
    view = model.views[0]
    rows, present = view.locate(pair)
    if view.name != "genre" or view.sparse is None or not present.all():
        return ""
    labels, genres = labels_of(view), [view.sparse.row(row)[0] for row in rows]
    found: Sequence[int] = (model.kin and closest_genres(model.kin, *genres)) or []
    if words and not found:
        found = [
            at
            for own in genres
            for at in [at for at in own if words[0] in genre_words(labels[at])][:1]
        ]
    return "related genres " + listed([labels[at] for at in found]) if len(found) == 2 else ""


def _with_traits(said: str, traits: list[str]) -> str:
    """Traits add to a reason, and never stand in for related genres."""
    # "lo-fi" and "orchestral" are genres too.
    kind, traits = _KINDS[TRAIT], [trait for trait in traits if trait not in said]
    both = kind.phrase.format(tags=listed(traits[: kind.named])) if traits else ""
    return ", ".join(filter(None, [said, both]))


def _explain(model: TagModel, facts: Facts, firsts: Array, seconds: Array) -> list[str]:
    most = _KINDS["genre"].named + 1
    shared = {view.name: _shared_tags(view, firsts, seconds, most) for view in model.views}
    words = shared.pop(GENRE_WORDS, [[]] * len(firsts))
    traits = shared.pop(TRAIT, [[]] * len(firsts))
    kinds = [_KINDS.get(kind, _OWN_KIND) for kind in shared]

    def phrase(*of_kinds: list[str]) -> str:
        phrases: list[str] = []
        named: list[str] = []
        for kind, tags in zip(kinds, of_kinds, strict=True):
            if tags and len(named) < kind.unless and (tags := _fresh(tags, named)[: kind.named]):
                phrases.append(kind.phrase.format(tags=listed(tags), s="s" * (len(tags) > 1)))
                named += tags
        return ", ".join(phrases)

    pairs = np.stack([firsts, seconds], axis=1)
    direct = map(phrase, *shared.values()) if shared else [""] * len(pairs)
    return [
        _with_traits(said or _related_genres(model, pair, both), alike)
        for said, pair, both, alike in zip(direct, pairs, words, traits, strict=True)
    ]


def _contrasts(model: TagModel, facts: Facts, pair: Array) -> Iterator[Contrast]:
    for view in model.views:
        if view.name != GENRE_WORDS:
            own = [", ".join(tags) for tags in telling_labels(view, view.entries(pair), _COMPARED)]
            [shared] = _shared_tags(view, pair[:1], pair[1:], _COMPARED)
            yield Contrast(f"{view.name} tags", own, [view], ", ".join(shared))


def _descriptors(model: TagModel, facts: Facts, artists: Array) -> Descriptors | None:
    for view in model.views[:1]:
        worth = columns_of(view).worth
        return descriptors_of(view, artists, labels_of(view).__getitem__, worth > 0)
    return None


SIGNAL = Signal(
    name="tags",
    colour="#6c5ce7",
    needs=("tags", "tracks"),
    model_type=TagModel,
    fit=_fit,
    explain=_explain,
    remedy="a table of artists or tracks with genres, or of artists' tags",
    folds=True,
    indirect="alike only by way of related tags",
    contrasts=_contrasts,
    descriptors=_descriptors,
)
