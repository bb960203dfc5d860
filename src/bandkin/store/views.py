"""The stored facts under their resolved artists and tracks, as temporary views.

A fact that several sources give has a row for each; readers aggregate.
"""

from bandkin.store.database import Connection
from bandkin.store.schema import MEAN, TRACK_FIELDS

_ARTIST = "JOIN identities USING (name_id)"
_TRACK = "JOIN recordings USING (entry_id)"
_TURN = "JOIN names USING (name_id) JOIN sources USING (source_id)"

_VIEWS = {
    "artist_spellings": f"""
        SELECT artist, spelling FROM identities
        UNION ALL SELECT artist, alias FROM aliases {_ARTIST}
        UNION ALL SELECT artist, other_name FROM identities JOIN (
            SELECT name, other_name FROM rulings WHERE same
            UNION ALL SELECT other_name, name FROM rulings WHERE same
        ) ON spelling = name WHERE other_name NOT IN (SELECT spelling FROM identities)""",
    "artist_ids": f"""
        SELECT artist, scheme, id FROM (
            UNPIVOT (SELECT artist, mbid, spotify, wikipedia, wikidata FROM names {_ARTIST})
            ON mbid, spotify, wikipedia, wikidata INTO NAME scheme VALUE id)""",
    "artist_attributes": f"""
        SELECT artist, attribute, arg_max(value, (sources.kind = 'table', value)) AS value
        FROM attributes {_ARTIST} {_TURN} GROUP BY artist, attribute""",
    "artist_tags": f"SELECT artist, tag, kind, weight FROM tags {_ARTIST}",
    # Of two readings for one day, the later import's holds.
    "artist_metrics": f"""
        SELECT artist, metric, date, arg_max(value, (turn, value)) AS value
        FROM metrics {_ARTIST} {_TURN} GROUP BY artist, metric, date""",
    "artist_links": f"""
        SELECT identities.artist, target.artist AS target, kind, weight FROM links {_ARTIST}
        JOIN identities AS target ON target.name_id = target_id
        WHERE identities.artist <> target.artist""",
    "features_of_artists": f"""
        SELECT artist, feature, {MEAN} AS value FROM artist_features {_ARTIST} GROUP BY ALL""",
    "tracks": f"""
        SELECT track, {", ".join(f"arg_min({f}, preference) AS {f}" for f in TRACK_FIELDS)}
        FROM entries {_TRACK} GROUP BY track""",
    "track_artists": f"""
        SELECT track, artist,
            row_number() OVER (PARTITION BY track ORDER BY min((position, name_id, part))) AS credit
        FROM credits {_TRACK} {_ARTIST} WHERE preference = 1 GROUP BY track, artist""",
    "track_songs": """
        SELECT track,
            dense_rank() OVER (ORDER BY artist, song_key, if(artist IS NULL, track, 0)) - 1 AS song
        FROM tracks JOIN title_keys USING (title)
        LEFT JOIN (FROM track_artists WHERE credit = 1) USING (track)""",
    "tags_of_tracks": f"""
        SELECT track, tag, kind, weight FROM track_tags {_TRACK} WHERE kind <> 'playlist'""",
    "playlist_tracks": f"""
        SELECT parse_filename(source) AS playlist, false AS named, track, entry_id,
            source_id NOT IN (SELECT source_id FROM entries WHERE entry_id IN (
                SELECT entry_id FROM lyrics UNION SELECT entry_id FROM segments
                UNION SELECT entry_id FROM track_tags WHERE kind = 'playlist')) AS curated
        FROM entries {_TRACK} JOIN sources USING (source_id)
        UNION ALL
        SELECT tag, true, track, entry_id, true FROM track_tags {_TRACK} WHERE kind = 'playlist'""",
    "features_of_tracks": f"""
        SELECT track, feature, {MEAN} AS value FROM track_features {_TRACK} GROUP BY ALL""",
    "track_segments": f"""
        SELECT track, number, start, seconds, layout, features FROM segments {_TRACK}
        WHERE (entry_id, layout, coalesce(seconds, 0)) IN (
            SELECT (arg_min(entry_id, preference), layout, coalesce(seconds, 0))
            FROM segments {_TRACK} GROUP BY track, layout, seconds)""",
    "track_lyrics": f"SELECT DISTINCT track, text FROM lyrics {_TRACK}",
}


def define(connection: Connection) -> None:
    connection.execute(
        ";".join(f"CREATE OR REPLACE TEMP VIEW {name} AS {query}" for name, query in _VIEWS.items())
    )
