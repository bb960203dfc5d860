"""Putting one source's staged tracks in place of its earlier entries for the same tracks."""

from bandkin.store import keys
from bandkin.store.database import Connection, value
from bandkin.store.recordings import ALBUM_KEY, with_takes
from bandkin.store.schema import MEAN, TRACK_FACTS, TRACK_FIELDS

_ALBUM_UNLESS_ID = f"if(coalesce(audio, uri) IS NULL, {ALBUM_KEY}, NULL)"
# Different lyrics under one title come with a digest of their words, which a correction changes.
_UNMARKED_KEY = r"if(regexp_matches(title, ' \[[0-9a-f]{6}\]$'), left(key, -6), key)"


def next_entry(connection: Connection) -> int:
    """A number above that of every stored entry."""
    return value(connection, "SELECT coalesce(max(entry_id) + 1, 0) FROM entries")


def delete_outdated(connection: Connection) -> int:
    """Delete the entries in `outdated`, with their facts. Returns how many went."""
    for table in TRACK_FACTS:
        connection.execute(f"DELETE FROM {table} WHERE entry_id IN (FROM outdated)")
    return value(connection, "DELETE FROM entries WHERE entry_id IN (FROM outdated)")


def _delete_restated_entries(connection: Connection) -> None:
    """Delete those of a source's `earlier` entries that `entry_of` gives again.

    Tracks of one artist and title are all given again if the source has as many as it had, so that
    an album or a length can be corrected. If it has fewer, only those that match are.
    """

    def given_again(alike: str) -> str:
        counted = f"SELECT ({alike}) AS alike, count(DISTINCT entry_id) AS tracks FROM"
        return f"""SELECT entry_id FROM earlier WHERE ({alike}) IN (
            SELECT alike FROM ({counted} earlier GROUP BY ALL) AS old
            JOIN ({counted} entry_of GROUP BY ALL) AS new USING (alike)
            WHERE new.tracks >= old.tracks)"""

    album = "key, coalesce(album_key, '')"
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE outdated AS
        {given_again(_UNMARKED_KEY)} UNION {given_again(album)}
        UNION {given_again(f"{album}, coalesce(seconds, 0)")}
        UNION SELECT entry_id FROM earlier WHERE path IN (SELECT path FROM entry_of)
            -- With neither album nor length, a row stands for all of its title.
            OR key IN (SELECT key FROM entry_of WHERE album_key IS NULL AND seconds IS NULL)
    """)
    delete_outdated(connection)


def merge_tracks(connection: Connection, delivery: int, source_id: int) -> None:
    """Store a delivery's tracks, once `name_of` has its names."""
    if not value(connection, f"SELECT count(*) FROM staged_tracks WHERE delivery = {delivery}"):
        return
    keys.key_titles(connection, "SELECT title FROM staged_tracks")
    keys.key_names(connection, "SELECT name FROM new_names")
    first_entry = next_entry(connection)
    keys.key_names(connection, "SELECT first_credit AS name FROM entries WHERE name IS NOT NULL")
    key = "coalesce(audio, uri, concat_ws(chr(31), loose_key, title_key))"
    keyed = "JOIN title_keys USING (title) LEFT JOIN name_keys ON name_keys.name = first_credit"
    # Where a track's rows disagree, their order must not decide.
    fields = ", ".join(
        f"{'max' if field == 'popularity' else 'min'}({field})"
        for field in (*TRACK_FIELDS, "first_credit")
    )

    def staged(table: str) -> str:
        return f"staged_{table} AS fact JOIN entry_of ON entry_of.ref = fact.track"

    repeated = """(
        SELECT ref, song, album_key, seconds FROM track_rows WHERE song IN (
            SELECT song FROM track_rows WHERE coalesce(audio, uri) IS NULL
            GROUP BY song HAVING min(seconds) < max(seconds)))"""
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE entry_of AS
        WITH track_rows AS MATERIALIZED (
            SELECT *, {key} AS key, {_ALBUM_UNLESS_ID} AS album_key,
                coalesce(audio, uri, first_name || title_key, title_key) AS song
            FROM staged_tracks LEFT JOIN (
                SELECT track, arg_min(name, credit.ref) AS first_credit,
                    arg_min(name_id, credit.ref) || ':' AS first_name
                FROM staged_credits AS credit JOIN name_of ON name_of.ref = credit.artist
                GROUP BY track
            ) ON track = ref {keyed}
            WHERE delivery = {delivery})
        SELECT *, {first_entry} + min(ref) OVER (PARTITION BY song, album_key, take) AS entry_id
        FROM track_rows
        LEFT JOIN (SELECT ref, take FROM {with_takes(repeated, "song, album_key")}) USING (ref);

        CREATE OR REPLACE TEMP TABLE earlier AS
        SELECT entry_id, title, path, seconds, {key} AS key, {_ALBUM_UNLESS_ID} AS album_key
        FROM entries {keyed} WHERE source_id = {source_id}
    """)
    if value(connection, "SELECT count(*) FROM earlier"):
        _delete_restated_entries(connection)
    connection.execute(f"""
        INSERT INTO entries SELECT entry_id, {source_id}, {fields} FROM entry_of GROUP BY entry_id;
        INSERT INTO credits
        SELECT entry_id, name_id, min(fact.ref) FROM {staged("credits")}
        JOIN name_of ON name_of.ref = fact.artist GROUP BY ALL;
        INSERT INTO track_tags
        SELECT entry_id, tag, kind, max(weight) FROM {staged("track_tags")} GROUP BY ALL;
        INSERT INTO track_features
        SELECT entry_id, feature, {MEAN} FROM {staged("track_features")} GROUP BY ALL;
        INSERT INTO segments
        SELECT entry_id, number, start, fact.seconds, layout, features FROM {staged("segments")}
        WHERE fact.ref IN (
            SELECT min(fact.ref) FROM {staged("segments")}
            GROUP BY entry_id, layout, fact.seconds, number);
        INSERT INTO layouts FROM staged_layouts EXCEPT FROM layouts;
        INSERT INTO lyrics SELECT DISTINCT entry_id, text FROM {staged("lyrics")}
    """)


def delete_corrected_entries(connection: Connection, first_new: int) -> int:
    """Delete a table's old entries for tracks that it has now given with other ids or guests.

    Only resolving shows that those are the same tracks. Returns how many went.
    """
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE outdated AS
        SELECT entry_id FROM entries JOIN recordings USING (entry_id) JOIN sources USING (source_id)
        WHERE kind = 'table'
        QUALIFY entry_id < {first_new}
            AND max(entry_id) OVER (PARTITION BY source_id, track) >= {first_new}
    """)
    return delete_outdated(connection)
