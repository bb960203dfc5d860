"""Who has a tag. Counts, filters, reasons and clusters all go by this."""

from typing import Any

import numpy as np

from bandkin.arrays import Array, Texts, csr_array
from bandkin.names.genres import tag_columns
from bandkin.signals.rows import dampened, row_numbers
from bandkin.store.facts import Facts, TagKind

# What the playlists that hold a track are called as genres.
PLAYLIST_GENRE = "playlist genre"
# Such a label stands in for a genre if it is on this share of the artist's labelled tracks.
_LEAST_LABELLED = 0.5


def _lacking(tags: Any) -> Array:
    return (tags.sum(axis=1) == 0)[:, None]


def artist_tags(facts: Facts, kind: TagKind) -> Any:
    """Artists x labels as a SciPy matrix: an artist's own tags, and those of its tracks."""
    tags = dampened(kind.of_artists.scipy())
    if len(kind.of_tracks.indices):
        tags += dampened(_from_tracks(facts, dampened(kind.of_tracks.scipy()), tags))
    return tags


def _from_tracks(facts: Facts, of_tracks: Any, of_artists: Any) -> Any:
    """Artists x labels: each track's tags, given to those of its artists that they belong to.

    Playlist exports pool the genres of all a track's artists, which would make a rapper of every
    singer who has had one as a guest. So a shared track only confirms what an artist has alone.
    An artist with nothing alone gets the tags that no partner accounts for, or else all of them.
    """
    credits = facts.tracks.credits.scipy()
    solo = (facts.tracks.credits.lengths() == 1)[:, None]
    alone = (of_artists + credits.T @ of_tracks.multiply(solo)).tocsr() > 0
    unexplained = of_tracks - of_tracks.multiply(credits @ alone > 0)
    every = (credits.T @ of_tracks).tocsr()
    tags = every.multiply(alone) + (credits.T @ unexplained).multiply(_lacking(alone))
    tags = (tags + every.multiply(_lacking(tags))).tocsr()
    tags.eliminate_zeros()
    return tags


def _usual_labels(facts: Facts, kind: TagKind) -> Any:
    """Artists x labels: those that most of an artist's labelled tracks have."""
    by_artist = facts.tracks.credits.scipy().T.tocsr()
    counts = by_artist @ kind.of_tracks.scipy().sign()
    labelled = by_artist @ (kind.of_tracks.lengths() > 0)
    counts.data = 1.0 * (counts.data >= _LEAST_LABELLED * labelled[row_numbers(counts)])
    return counts


def artist_genres(facts: Facts) -> tuple[Any, Texts]:
    """Artists x genres, and the genres. A playlist's label counts only for one who has no other."""
    count, kinds = len(facts.artists), facts.tags.kinds
    genres, labels = csr_array((count, 0)), Texts.of([])
    if stated := kinds.get("genre"):
        genres, labels = artist_tags(facts, stated), stated.labels
    if weak := kinds.get(PLAYLIST_GENRE):
        columns, added = tag_columns("genre", labels, weak.labels)
        labels = Texts.stacked(labels, Texts.of(added))
        usual = _usual_labels(facts, weak).multiply(_lacking(genres)).tocoo()
        genres.resize((count, len(labels)))
        genres += csr_array((usual.data, (usual.row, np.take(columns, usual.col))), genres.shape)
        genres.eliminate_zeros()
    return genres, labels
