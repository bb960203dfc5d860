"""The topics of `Facts`: how each is read from the store, and whether it has changed."""

from collections.abc import Callable

from bandkin.store import facts, views
from bandkin.store.artist_topics import (
    read_artists,
    read_attributes,
    read_links,
    read_metrics,
    read_settings,
    read_tags,
)
from bandkin.store.database import Connection, value
from bandkin.store.track_topics import read_features, read_lyrics, read_segments, read_tracks


def _read_sources(connection: Connection) -> facts.Sources:
    rows = connection.execute("SELECT source, kind, imported::TEXT, terms FROM sources ORDER BY 1")
    return facts.Sources([facts.Source(*row) for row in rows.fetchall()])


_TRACK_COUNT = "(SELECT max(track) FROM recordings)"
# Each topic's reader, and the relations whose rows it is made from.
_TOPICS: dict[str, tuple[Callable[[Connection], object], tuple[str, ...]]] = {
    "artists": (
        read_artists,
        ("artists", "(SELECT DISTINCT * FROM artist_spellings)", "artist_ids"),
    ),
    "attributes": (read_attributes, ("artist_attributes",)),
    "tags": (
        read_tags,
        (
            "artist_tags",
            "tags_of_tracks",
            "(FROM settings WHERE section = 'genre_aliases')",
            _TRACK_COUNT,
        ),
    ),
    "links": (read_links, ("artist_links", "track_artists", "track_songs")),
    "metrics": (read_metrics, ("artist_metrics", "tracks", "track_artists")),
    "tracks": (read_tracks, ("tracks", "track_artists", "track_songs", "playlist_tracks")),
    "features": (read_features, ("features_of_artists", "features_of_tracks", _TRACK_COUNT)),
    "segments": (read_segments, ("track_segments",)),
    "lyrics": (read_lyrics, ("track_lyrics",)),
    "sources": (_read_sources, ("sources",)),
    "settings": (read_settings, ("settings",)),
}


def fingerprints(connection: Connection) -> dict[str, str]:
    """For each topic, text that changes when its facts do, whatever the order of their rows."""
    views.define(connection)
    relations = {relation for _, made_from in _TOPICS.values() for relation in made_from}
    sums = {
        relation: str(value(connection, f"SELECT sum(hash(hash(fact))) FROM {relation} fact"))
        for relation in relations
    }
    return {
        topic: "-".join(sums[relation] for relation in made_from)
        for topic, (_, made_from) in _TOPICS.items()
    }


def read_topic(connection: Connection, topic: str) -> object:
    """One field of `Facts`. Call `fingerprints` on the connection first."""
    return _TOPICS[topic][0](connection)
