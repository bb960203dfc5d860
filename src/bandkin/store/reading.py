"""Reading each topic of `Facts` from the store."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bandkin.arrays import Array, Sparse, Texts
from bandkin.names.genres import genre_key
from bandkin.names.ids import ID_KEY_MARK, ID_SCHEMES
from bandkin.store import facts, views
from bandkin.store.database import Connection, value

# Derived from tracks, so that a playlist export alone can rank its artists.
TRACK_POPULARITY = "track_popularity"


def _query(connection: Connection, query: str, *parameters: object) -> pa.Table:
    return connection.sql(query, params=parameters).to_arrow_table()


def _distinct(connection: Connection, column: str, relation: str) -> list[Any]:
    rows = connection.execute(f"SELECT DISTINCT {column} FROM {relation} ORDER BY 1").fetchall()
    return [item for (item,) in rows]


def _numbers(column: pa.ChunkedArray, dtype: type = np.int32) -> Array:
    """Nulls become NaN."""
    return column.to_numpy().astype(dtype, copy=False)


def _texts(column: pa.ChunkedArray) -> Texts:
    strings = column.fill_null("").cast(pa.large_string()).combine_chunks()
    if not len(strings):
        return Texts.of([])
    _, offsets, utf8 = strings.buffers()
    starts = np.frombuffer(offsets, np.int64, len(strings) + 1)
    return Texts(starts, np.frombuffer(utf8, np.uint8, starts[-1]))


def _sparse(entries: pa.Table, shape: tuple[int, int]) -> Sparse:
    rows, columns, values = (column.to_numpy() for column in entries.columns)
    return Sparse.from_sorted(rows.astype(np.int64), columns, values, shape)


def _sizes(connection: Connection) -> tuple[int, int]:
    """The numbers of artists and of tracks."""
    tracks = value(connection, "SELECT coalesce(max(track) + 1, 0) FROM recordings")
    return value(connection, "SELECT count(*) FROM artists"), tracks


def _artists(connection: Connection) -> facts.Artists:
    artists = _query(connection, "FROM artists ORDER BY artist")
    keys = _query(
        connection,
        """SELECT loose_key, spelling, artist
        FROM artist_spellings JOIN name_keys ON name = spelling
        UNION SELECT ? || scheme || ':' || id, '', artist FROM artist_ids ORDER BY ALL""",
        ID_KEY_MARK,
    )
    return facts.Artists(
        names=_texts(artists["name"]),
        handles=_texts(artists["handle"]),
        ids={s: _texts(artists[s]) for s in ID_SCHEMES if artists[s].null_count < len(artists)},
        keys=_texts(keys["loose_key"]),
        key_spellings=_texts(keys["spelling"]),
        key_artists=_numbers(keys["artist"]),
    )


def _attributes(connection: Connection) -> facts.Attributes:
    def each_artist(expression: str, attribute: str) -> pa.ChunkedArray:
        query = f"""SELECT {expression} FROM artists
            LEFT JOIN (FROM artist_attributes WHERE attribute = ?) USING (artist) ORDER BY artist"""
        return _query(connection, query, attribute).column(0)

    names = _distinct(connection, "attribute", "attributes")
    years = each_artist("try_cast(value[:4] AS FLOAT)", "start_year")
    return facts.Attributes(
        {name: _texts(each_artist("value", name)) for name in names}, _numbers(years, np.float32)
    )


def _settings(connection: Connection) -> facts.Settings:
    sections: dict[str, dict[str, str]] = defaultdict(dict)
    for section, key, setting in connection.execute("FROM settings ORDER BY ALL").fetchall():
        sections[section][key] = setting
    return facts.Settings(dict(sections))


def _genre_labels(spellings: list[str], aliases: dict[str, str]) -> list[str]:
    """Each spelling's genre, called by the first spelling of it that is no user's alias."""
    renamed = {genre_key(alias): genre for alias, genre in aliases.items()}
    own_keys = list(map(genre_key, spellings))
    labels = {genre_key(genre): genre for genre in renamed.values()}
    labels |= dict(zip(reversed(own_keys), reversed(spellings), strict=True))
    return [labels[genre_key(renamed[key]) if key in renamed else key] for key in own_keys]


def _tags(connection: Connection) -> facts.Tags:
    artists, tracks = _sizes(connection)
    both = "(SELECT tag, kind FROM tags UNION ALL SELECT tag, kind FROM tags_of_tracks)"
    kinds = {}
    for kind in _distinct(connection, "kind", both):
        commonest_first = f"SELECT tag FROM {both} WHERE kind = ? GROUP BY 1 ORDER BY -count(*), 1"
        spellings = labels = _query(connection, commonest_first, kind)["tag"]
        if kind == "genre":
            aliases = _settings(connection).sections.get("genre_aliases", {})
            labels = pa.chunked_array([_genre_labels(spellings.to_pylist(), aliases)])
        distinct = labels.unique().sort()
        columns = pc.index_in(labels, distinct)
        connection.register("tag_columns", pa.table({"tag": spellings, "col": columns}))
        weights = """SELECT {}, col, max(weight) FROM {} JOIN tag_columns USING (tag)
            WHERE kind = ? GROUP BY 1, 2 ORDER BY 1, 2"""
        of_artists = _query(connection, weights.format("artist", "artist_tags"), kind)
        of_tracks = _query(connection, weights.format("track", "tags_of_tracks"), kind)
        kinds[kind] = facts.TagKind(
            _texts(pa.chunked_array([distinct])),
            _sparse(of_artists, (artists, len(distinct))),
            _sparse(of_tracks, (tracks, len(distinct))),
        )
    return facts.Tags(kinds)


def _links(connection: Connection) -> facts.Links:
    artists, _ = _sizes(connection)
    connection.execute("""
        CREATE OR REPLACE TEMP TABLE all_links AS
        FROM artist_links UNION ALL
        SELECT one.artist, other.artist, 'credit', count(DISTINCT song)
        FROM track_artists AS one JOIN track_artists AS other USING (track)
        JOIN track_songs USING (track) WHERE one.artist <> other.artist GROUP BY 1, 2
    """)
    weights = "SELECT artist, target, max(weight) FROM all_links WHERE kind = ? GROUP BY ALL"
    return facts.Links(
        {
            kind: _sparse(_query(connection, f"{weights} ORDER BY 1, 2", kind), (artists, artists))
            for kind in _distinct(connection, "kind", "all_links")
        }
    )


def _metrics(connection: Connection) -> facts.Metrics:
    count, _ = _sizes(connection)
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE all_metrics AS
        FROM artist_metrics UNION ALL
        SELECT artist, '{TRACK_POPULARITY}', (SELECT min(imported) FROM sources), max(popularity)
        FROM tracks JOIN track_artists USING (track)
        WHERE popularity IS NOT NULL
          AND artist NOT IN (SELECT artist FROM metrics JOIN identities USING (name_id)
                             WHERE metric = '{TRACK_POPULARITY}')
        GROUP BY artist
    """)
    by_name = {}
    for name in _distinct(connection, "metric", "all_metrics"):
        readings = _query(
            connection,
            """SELECT artist, date - DATE '1970-01-01' AS day, value FROM all_metrics
            WHERE metric = ? ORDER BY artist, date""",
            name,
        )
        artists, values = _numbers(readings["artist"]), _numbers(readings["value"], np.float64)
        last = np.append(artists[1:] != artists[:-1], True)
        latest = np.full(count, np.nan)
        latest[artists[last]] = values[last]
        by_name[name] = facts.Metric(latest, artists, _numbers(readings["day"]), values)
    return facts.Metrics(by_name)


def _tracks(connection: Connection) -> facts.Tracks:
    artists, count = _sizes(connection)
    tracks = _query(connection, "FROM tracks JOIN track_songs USING (track) ORDER BY track")
    credits = _query(connection, "SELECT track, artist, 1 FROM track_artists ORDER BY 1, credit")
    playlists = _distinct(connection, "playlist", "playlist_tracks")
    members = _query(
        connection,
        """SELECT dense_rank() OVER (ORDER BY playlist) - 1, track, 1 FROM playlist_tracks
        GROUP BY playlist, track ORDER BY playlist, min(entry_id)""",
    )
    return facts.Tracks(
        titles=_texts(tracks["title"]),
        albums=_texts(tracks["album"]),
        uris=_texts(tracks["uri"]),
        paths=_texts(tracks["path"]),
        years=_numbers(tracks["year"], np.float32),
        popularity=_numbers(tracks["popularity"], np.float32),
        seconds=_numbers(tracks["seconds"], np.float32),
        credits=_sparse(credits, (count, artists)),
        songs=_numbers(tracks["song"]),
        playlist_names=Texts.of(playlists),
        playlists=_sparse(members, (len(playlists), count)),
    )


def _features(connection: Connection) -> facts.Features:
    both = "(SELECT feature FROM artist_features UNION ALL SELECT feature FROM track_features)"
    names = _distinct(connection, "feature", both)

    def grid(owner: str, rows: Array) -> Array:
        query = f"SELECT {owner}, list_position(?::TEXT[], feature) - 1, value"
        cells = _query(connection, f"{query} FROM features_of_{owner}s", names).columns
        values = np.full((len(rows), len(names)), np.nan, np.float32)
        values[np.searchsorted(rows, _numbers(cells[0])), _numbers(cells[1])] = cells[2].to_numpy()
        return values

    artists = np.array(_distinct(connection, "artist", "features_of_artists"), np.int32)
    tracks = np.arange(_sizes(connection)[1])
    return facts.Features(names, grid("track", tracks), artists, grid("artist", artists))


def _segments(connection: Connection) -> facts.Segments:
    kinds = connection.execute("""
        SELECT layout, names, seconds FROM (
            SELECT layout, seconds, count(DISTINCT track) AS tracks
            FROM segments JOIN recordings USING (entry_id) GROUP BY ALL
        ) JOIN layouts USING (layout) ORDER BY -tracks, names, seconds
    """).fetchall()
    sets = []
    for layout, names, seconds in kinds:
        query = "FROM track_segments WHERE layout = ? AND seconds IS NOT DISTINCT FROM ?::DOUBLE"
        segments = _query(connection, query, layout, seconds)
        tracks, numbers = _numbers(segments["track"]), _numbers(segments["number"])
        # Sorting here takes a fraction of the memory that it takes in SQL.
        order = np.lexsort((numbers, tracks))
        values = _numbers(pc.list_flatten(segments["features"]), np.float32)
        sets.append(
            facts.SegmentSet(
                names=names.split(","),
                seconds=seconds,
                tracks=tracks[order],
                numbers=numbers[order],
                starts=_numbers(segments["start"], np.float32)[order],
                values=values.reshape(len(segments), -1)[order],
            )
        )
    return facts.Segments(sets)


def _lyrics(connection: Connection) -> facts.Lyrics:
    fullest = "SELECT track, arg_max(text, (length(text), text)) AS text FROM track_lyrics"
    lyrics = _query(connection, f"{fullest} GROUP BY track ORDER BY track")
    return facts.Lyrics(_numbers(lyrics["track"]), _texts(lyrics["text"]))


def _sources(connection: Connection) -> facts.Sources:
    rows = connection.execute("SELECT source, kind, imported::TEXT, terms FROM sources ORDER BY 1")
    return facts.Sources([facts.Source(*row) for row in rows.fetchall()])


_TRACK_COUNT = "(SELECT max(track) FROM recordings)"
# Each topic's reader, and the relations whose rows it is made from.
_TOPICS: dict[str, tuple[Callable[[Connection], object], tuple[str, ...]]] = {
    "artists": (_artists, ("artists", "(SELECT DISTINCT * FROM artist_spellings)", "artist_ids")),
    "attributes": (_attributes, ("artist_attributes",)),
    "tags": (
        _tags,
        (
            "artist_tags",
            "tags_of_tracks",
            "(FROM settings WHERE section = 'genre_aliases')",
            _TRACK_COUNT,
        ),
    ),
    "links": (_links, ("artist_links", "track_artists", "track_songs")),
    "metrics": (_metrics, ("artist_metrics", "tracks", "track_artists")),
    "tracks": (_tracks, ("tracks", "track_artists", "track_songs", "playlist_tracks")),
    "features": (_features, ("features_of_artists", "features_of_tracks", _TRACK_COUNT)),
    "segments": (_segments, ("track_segments",)),
    "lyrics": (_lyrics, ("track_lyrics",)),
    "sources": (_sources, ("sources",)),
    "settings": (_settings, ("settings",)),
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
