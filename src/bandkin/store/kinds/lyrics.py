"""The words of tracks, as they arrived."""

from bandkin.store import facts
from bandkin.store.kinds.contract import Kind, Records
from bandkin.store.sql import MAIN_ARTIST, NAMED, TRACK, Connection, query_arrays, value


def _read(connection: Connection) -> facts.Lyrics:
    fullest = "SELECT track, arg_max(text, (length(text), text)) AS text FROM track_lyrics"
    return facts.Lyrics(*query_arrays(connection, f"{fullest} GROUP BY track ORDER BY track"))


def _export(connection: Connection) -> str:
    # Only an artist's tracks of one title need an album to be told apart.
    repeated = f"""SELECT 1 FROM tracks JOIN title_keys USING (title) {MAIN_ARTIST}
        GROUP BY artist, title_key
        HAVING count(DISTINCT album) > 1 AND bool_or(track IN (SELECT track FROM track_lyrics))"""
    album = ", album" if value(connection, repeated) else ""
    return f"""
        SELECT name AS artist, title, text AS lyrics, id AS artist_id{album}
        FROM track_lyrics JOIN tracks USING (track) {MAIN_ARTIST} {NAMED} ORDER BY track, text"""


KIND = Kind(
    records=[
        Records(
            "lyrics", "track BIGINT, text TEXT", "text", useful="trim(text) <> ''", part="'lyrics'"
        )
    ],
    views={"track_lyrics": f"SELECT DISTINCT track, text FROM lyrics {TRACK}"},
    read=_read,
    export=_export,
)
