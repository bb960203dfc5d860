"""Reading the topics of `Facts` about tracks."""

import numpy as np
import pyarrow.compute as pc

from bandkin.arrays import Array
from bandkin.store import facts
from bandkin.store.columns import as_numbers, as_sparse, as_texts, distinct, query_table, sizes
from bandkin.store.database import Connection


def read_tracks(connection: Connection) -> facts.Tracks:
    artists, count = sizes(connection)
    tracks = query_table(connection, "FROM tracks JOIN track_songs USING (track) ORDER BY track")
    credits = query_table(
        connection, "SELECT track, artist, 1 FROM track_artists ORDER BY 1, credit"
    )
    playlists = query_table(
        connection,
        "SELECT playlist, max(curated::INT) curated FROM playlist_tracks GROUP BY 1 ORDER BY 1",
    )
    members = query_table(
        connection,
        """SELECT dense_rank() OVER (ORDER BY playlist) - 1, track, 1 FROM playlist_tracks
        GROUP BY playlist, track ORDER BY playlist, min(entry_id)""",
    )
    return facts.Tracks(
        titles=as_texts(tracks["title"]),
        albums=as_texts(tracks["album"]),
        uris=as_texts(tracks["uri"]),
        paths=as_texts(tracks["path"]),
        years=as_numbers(tracks["year"], np.float32),
        popularity=as_numbers(tracks["popularity"], np.float32),
        seconds=as_numbers(tracks["seconds"], np.float32),
        credits=as_sparse(credits, (count, artists)),
        songs=as_numbers(tracks["song"]),
        playlist_names=as_texts(playlists["playlist"]),
        playlists=as_sparse(members, (len(playlists), count)),
        curated=as_numbers(playlists["curated"]) > 0,
    )


def read_features(connection: Connection) -> facts.Features:
    both = "(SELECT feature FROM artist_features UNION ALL SELECT feature FROM track_features)"
    names = distinct(connection, "feature", both)

    def grid(owner: str, rows: Array) -> Array:
        query = f"SELECT {owner}, list_position(?::TEXT[], feature) - 1, value"
        cells = query_table(connection, f"{query} FROM features_of_{owner}s", names).columns
        values = np.full((len(rows), len(names)), np.nan, np.float32)
        values[np.searchsorted(rows, as_numbers(cells[0])), as_numbers(cells[1])] = cells[
            2
        ].to_numpy()
        return values

    artists = np.array(distinct(connection, "artist", "features_of_artists"), np.int32)
    tracks = np.arange(sizes(connection)[1])
    return facts.Features(names, grid("track", tracks), artists, grid("artist", artists))


def read_segments(connection: Connection) -> facts.Segments:
    kinds = connection.execute("""
        SELECT layout, names, seconds FROM (
            SELECT layout, seconds, count(DISTINCT track) AS tracks
            FROM segments JOIN recordings USING (entry_id) GROUP BY ALL
        ) JOIN layouts USING (layout) ORDER BY -tracks, names, seconds
    """).fetchall()
    sets = []
    for layout, names, seconds in kinds:
        query = "FROM track_segments WHERE layout = ? AND seconds IS NOT DISTINCT FROM ?::DOUBLE"
        segments = query_table(connection, query, layout, seconds)
        tracks, numbers = as_numbers(segments["track"]), as_numbers(segments["number"])
        # Sorting here takes a fraction of the memory that it takes in SQL.
        order = np.lexsort((numbers, tracks))
        values = as_numbers(pc.list_flatten(segments["features"]), np.float32)
        sets.append(
            facts.SegmentSet(
                names=names.split(","),
                seconds=seconds,
                tracks=tracks[order],
                numbers=numbers[order],
                starts=as_numbers(segments["start"], np.float32)[order],
                values=values.reshape(len(segments), -1)[order],
            )
        )
    return facts.Segments(sets)


def read_lyrics(connection: Connection) -> facts.Lyrics:
    fullest = "SELECT track, arg_max(text, (length(text), text)) AS text FROM track_lyrics"
    lyrics = query_table(connection, f"{fullest} GROUP BY track ORDER BY track")
    return facts.Lyrics(as_numbers(lyrics["track"]), as_texts(lyrics["text"]))
