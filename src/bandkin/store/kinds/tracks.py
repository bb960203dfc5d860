"""Tracks, their artists, and the playlists that hold them."""

import numpy as np

from bandkin.store import facts
from bandkin.store.kinds.contract import Kind, Records
from bandkin.store.schema import TRACK_FIELDS
from bandkin.store.sql import (
    ARTIST,
    NAMED,
    TRACK,
    Connection,
    query_arrays,
    query_sparse,
    sizes,
    spread,
    value,
)


def _read(connection: Connection) -> facts.Tracks:
    artists, count = sizes(connection)
    titles, albums, uris, paths, years, popularity, seconds, songs = query_arrays(
        connection,
        """SELECT title, album, uri, path, year, popularity, seconds, song
        FROM tracks JOIN track_songs USING (track) ORDER BY track""",
    )
    credits = "SELECT track, artist, 1 FROM track_artists ORDER BY 1, credit"
    playlists = "SELECT playlist, bool_or(curated) FROM playlist_tracks GROUP BY 1 ORDER BY 1"
    playlist_names, curated = query_arrays(connection, playlists)
    members = """SELECT dense_rank() OVER (ORDER BY playlist) - 1, track, 1 FROM playlist_tracks
        GROUP BY playlist, track ORDER BY playlist, min(entry_id)"""
    return facts.Tracks(
        titles=titles,
        albums=albums,
        uris=uris,
        paths=paths,
        years=years.astype(np.float32),
        popularity=popularity.astype(np.float32),
        seconds=seconds.astype(np.float32),
        credits=query_sparse(connection, (count, artists), credits),
        songs=songs,
        playlist_names=playlist_names,
        playlists=query_sparse(connection, (len(playlist_names), count), members),
        curated=curated,
    )


def _export(connection: Connection) -> str:
    def listed(column: str, rows: str) -> str:
        return f"""(SELECT track, to_json(list(DISTINCT {column} ORDER BY {column}))::TEXT AS list
            FROM {rows} GROUP BY track)"""

    taken = {"track", "artist", "name", "id", "artist_id", "credit", "genres", "playlists"}
    taken |= {"padding", "playlist_genre", *TRACK_FIELDS}
    features = spread(connection, "features_of_tracks", "track", "feature", taken)
    labels = "tags_of_tracks WHERE kind = 'playlist genre'"
    has_labels = value(connection, f"SELECT count(*) FROM {labels}")
    return f"""
        SELECT name AS artist, title, coalesce(credit, 1) AS credit, album, uri, isrc, audio, path,
            year, popularity, seconds, genres.list AS genres, playlists.list AS playlists,
            {"labels.list AS playlist_genre," if has_labels else ""}
            id AS artist_id, COLUMNS(rest.* EXCLUDE (track))
        FROM tracks LEFT JOIN track_artists USING (track) {NAMED}
        LEFT JOIN {listed("tag", "tags_of_tracks WHERE kind = 'genre'")} AS genres USING (track)
        LEFT JOIN {listed("playlist", "playlist_tracks WHERE named")} AS playlists USING (track)
        LEFT JOIN {listed("tag", labels)} AS labels USING (track)
        LEFT JOIN (SELECT NULL AS padding, * FROM {features}) AS rest USING (track)
        ORDER BY track, credit"""


KIND = Kind(
    records=[
        # A track is known by `audio` (a digest of its sound), else by `uri` ("spotify:track:…"),
        # else by its first artist, title and album. The order of rows is kept.
        Records(
            "tracks",
            """title TEXT, album TEXT, uri TEXT, isrc TEXT, audio TEXT, path TEXT, year INTEGER,
            popularity DOUBLE, seconds DOUBLE""",
            defaults="coalesce(title, '') AS title",
        ),
        # A track's artists, main artist first.
        Records("credits", "track BIGINT, artist BIGINT", "name_id, min(ref) AS position"),
    ],
    views={
        "tracks": f"""
            SELECT track, {", ".join(f"arg_min({f}, preference) AS {f}" for f in TRACK_FIELDS)}
            FROM entries {TRACK} GROUP BY track""",
        "track_artists": f"""
            SELECT track, artist,
                row_number() OVER (PARTITION BY track ORDER BY min((position, name_id, part)))
                    AS credit
            FROM credits {TRACK} {ARTIST} WHERE preference = 1 GROUP BY track, artist""",
        "track_songs": """
            SELECT track,
                dense_rank() OVER (ORDER BY artist, song_key, if(artist IS NULL, track, 0)) - 1
                    AS song
            FROM tracks JOIN title_keys USING (title)
            LEFT JOIN (FROM track_artists WHERE credit = 1) USING (track)""",
        "playlist_tracks": f"""
            SELECT parse_filename(source) AS playlist, false AS named, track, entry_id,
                source_id NOT IN (SELECT source_id FROM entries WHERE entry_id IN (
                    SELECT entry_id FROM lyrics UNION SELECT entry_id FROM segments
                    UNION SELECT entry_id FROM track_tags WHERE kind = 'playlist')) AS curated
            FROM entries {TRACK} JOIN sources USING (source_id)
            UNION ALL
            SELECT tag, true, track, entry_id, true
            FROM track_tags {TRACK} WHERE kind = 'playlist'""",
    },
    read=_read,
    export=_export,
)
