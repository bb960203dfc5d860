"""Tags of artists and of tracks: genres, categories and whatever else a source has."""

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.names.genres import genre_key
from bandkin.store import facts
from bandkin.store.kinds.contract import Kind, Records
from bandkin.store.sql import (
    ARTIST,
    TRACK,
    TRACK_COUNT,
    Connection,
    as_texts,
    distinct,
    query_sparse,
    query_table,
    sizes,
)

_GENRE_ALIASES = "(SELECT key, value FROM settings WHERE section = 'genre_aliases' ORDER BY key)"


def _genre_labels(spellings: list[str], aliases: dict[str, str]) -> list[str]:
    """Each spelling's genre, called by the first spelling of it that is no user's alias."""
    renamed = {genre_key(alias): genre for alias, genre in aliases.items()}
    own_keys = list(map(genre_key, spellings))
    labels = {genre_key(genre): genre for genre in renamed.values()}
    labels |= dict(zip(reversed(own_keys), reversed(spellings), strict=True))
    return [labels[genre_key(renamed[key]) if key in renamed else key] for key in own_keys]


def _read(connection: Connection) -> facts.Tags:
    artists, tracks = sizes(connection)
    both = "(SELECT tag, kind FROM tags UNION ALL SELECT tag, kind FROM tags_of_tracks)"
    kinds = {}
    for kind in distinct(connection, "kind", both):
        commonest_first = f"SELECT tag FROM {both} WHERE kind = ? GROUP BY 1 ORDER BY -count(*), 1"
        spellings = labels = query_table(connection, commonest_first, kind)["tag"]
        if kind == "genre":
            aliases = dict(connection.execute(_GENRE_ALIASES).fetchall())
            labels = pa.chunked_array([_genre_labels(spellings.to_pylist(), aliases)])
        in_order = labels.unique().sort()
        columns = pc.index_in(labels, in_order)
        connection.register("tag_columns", pa.table({"tag": spellings, "col": columns}))
        weights = """SELECT {}, col, max(weight) FROM {} JOIN tag_columns USING (tag)
            WHERE kind = ? GROUP BY 1, 2 ORDER BY 1, 2"""
        of_artists = weights.format("artist", "artist_tags")
        of_tracks = weights.format("track", "tags_of_tracks")
        kinds[kind] = facts.TagKind(
            as_texts(pa.chunked_array([in_order])),
            query_sparse(connection, (artists, len(in_order)), of_artists, kind),
            query_sparse(connection, (tracks, len(in_order)), of_tracks, kind),
        )
    return facts.Tags(kinds)


def _records(name: str, owner: str) -> Records:
    return Records(
        name,
        f"{owner} BIGINT, tag TEXT, kind TEXT, weight DOUBLE",
        "tag, kind, max(weight) AS weight",
        defaults="coalesce(nullif(kind, ''), 'genre') AS kind, coalesce(weight, 1) AS weight",
        useful="tag <> '' AND coalesce(isfinite(weight) AND weight > 0, true)",
        part="kind",
    )


KIND = Kind(
    # A track's tag of the kind "playlist" names a playlist that holds it. One of the kind
    # "playlist genre" is that playlist's label, and says little of the track's artists.
    records=[_records("tags", "artist"), _records("track_tags", "track")],
    views={
        "artist_tags": f"SELECT artist, tag, kind, weight FROM tags {ARTIST}",
        "tags_of_tracks": f"""
            SELECT track, tag, kind, weight FROM track_tags {TRACK} WHERE kind <> 'playlist'""",
    },
    read=_read,
    also_reads=[_GENRE_ALIASES, TRACK_COUNT],
    export="""
        SELECT name AS artist, tag, kind, weight, id AS artist_id
        FROM (SELECT artist, tag, kind, max(weight) AS weight FROM artist_tags GROUP BY ALL)
        JOIN named USING (artist) ORDER BY named.artist, kind, tag""",
)
