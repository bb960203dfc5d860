"""Putting one source's staged tracks in place of its earlier entries for the same tracks."""

from bandkin.store import keys
from bandkin.store.kinds.contract import Step
from bandkin.store.kinds.registry import OF_TRACKS
from bandkin.store.recordings import ALBUM_KEY, with_takes
from bandkin.store.schema import TRACK_FIELDS
from bandkin.store.sql import Connection, next_id, value

_ALBUM_UNLESS_ID = f"if(coalesce(audio, uri) IS NULL, {ALBUM_KEY}, NULL)"
# Different lyrics under one title come with a digest of their words, which a correction changes.
_UNMARKED_KEY = r"if(regexp_matches(title, ' \[[0-9a-f]{6}\]$'), left(key, -6), key)"


def delete_entries(connection: Connection, query: str) -> None:
    """Delete the entries that a query gives, with their facts."""
    for table in [*(records.name for records in OF_TRACKS), "entries"]:
        connection.execute(f"DELETE FROM {table} WHERE entry_id IN ({query})")


def _supersede(step: Step) -> None:
    """Delete the entries in `outdated`. Each `heir` keeps what its table has no more column for."""
    heirs = "(SELECT heir, min(entry_id) AS old_id FROM outdated WHERE heir NOT NULL GROUP BY 1)"
    for records in OF_TRACKS:
        if records.lasting:
            step.connection.execute(f"""UPDATE {records.name} SET entry_id = heir
                FROM (SELECT entry_id AS old_id, heir FROM outdated WHERE heir NOT NULL)
                WHERE entry_id = old_id AND {records.lasting}""")
        if step.delivery.columns is not None:
            step.connection.execute(f"""UPDATE {records.name} SET entry_id = heir FROM {heirs}
                WHERE entry_id = old_id AND NOT {step.speaks_of(records)}""")
    for field in filter(step.has_dropped, TRACK_FIELDS):
        step.connection.execute(f"""UPDATE entries SET {field} = kept FROM (
            SELECT heir, {field} AS kept FROM {heirs} JOIN entries ON entry_id = old_id
        ) WHERE entry_id = heir AND {field} IS NULL""")
    delete_entries(step.connection, "SELECT entry_id FROM outdated")


def _find_outdated(connection: Connection) -> None:
    """Make `outdated`: those of a source's `earlier` entries that `entry_of` gives again.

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
        CREATE OR REPLACE TEMP TABLE replaced AS
        {given_again(_UNMARKED_KEY)} UNION {given_again(album)}
        UNION {given_again(f"{album}, coalesce(seconds, 0)")}
        UNION SELECT entry_id FROM earlier WHERE path IN (SELECT path FROM entry_of)
            -- With neither album nor length, a row stands for all of its title.
            OR key IN (SELECT key FROM entry_of WHERE album_key IS NULL AND seconds IS NULL)
            -- A shared track whose first artist was removed is known by its title alone.
            OR key IN (SELECT title_key FROM entry_of)
                AND entry_id IN (SELECT entry_id FROM credits);

        CREATE OR REPLACE TEMP TABLE outdated AS
        SELECT old.entry_id, arg_min(new.entry_id, (old.album_key IS DISTINCT FROM new.album_key,
            abs(old.seconds - new.seconds), new.entry_id)) AS heir
        FROM earlier AS old SEMI JOIN replaced USING (entry_id)
        LEFT JOIN entry_of AS new USING (key) GROUP BY ALL
    """)


def merge_tracks(step: Step) -> None:
    """Store a delivery's tracks and make `entry_of`, once `name_of` has its names."""
    connection, delivery, source_id = step.connection, step.number, step.source_id
    keys.key_titles(connection, "SELECT title FROM staged_tracks")
    keys.key_names(connection, "SELECT name FROM new_names")
    first_entry = next_id(connection, "entries", "entry_id")
    keys.key_names(connection, "SELECT first_credit AS name FROM entries WHERE name IS NOT NULL")
    key = "coalesce(audio, uri, concat_ws(chr(31), loose_key, title_key))"
    keyed = "JOIN title_keys USING (title) LEFT JOIN name_keys ON name_keys.name = first_credit"
    # Where a track's rows disagree, their order must not decide.
    fields = ", ".join(
        f"{'max' if field == 'popularity' else 'min'}({field})"
        for field in (*TRACK_FIELDS, "first_credit")
    )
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
        FROM entries {keyed} WHERE source_id = {source_id};

        INSERT INTO entries SELECT entry_id, {source_id}, {fields} FROM entry_of GROUP BY entry_id
    """)
    if value(connection, "SELECT count(*) FROM earlier"):
        _find_outdated(connection)
        _supersede(step)


def delete_corrected_entries(step: Step, first_new: int) -> int:
    """Delete a table's old entries for tracks that it has now given with other ids or guests.

    Only resolving shows that those are the same tracks. Returns how many went.
    """
    step.connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE outdated AS
        SELECT entry_id, max(entry_id) OVER (PARTITION BY track) AS heir
        FROM entries JOIN recordings USING (entry_id) WHERE source_id = {step.source_id}
        QUALIFY entry_id < {first_new} AND heir >= {first_new}
    """)
    if count := value(step.connection, "SELECT count(*) FROM outdated"):
        _supersede(step)
    return count
