"""Putting one source's staged records in place of what it said before about the same things."""

from bandkin.names.ids import ID_SCHEMES
from bandkin.names.metrics import lower_is_better
from bandkin.store import keys
from bandkin.store.database import Connection, value
from bandkin.store.recordings import ALBUM_KEY, with_takes
from bandkin.store.schema import ARTIST_FACTS, MEAN, TRACK_FACTS, TRACK_FIELDS

_IDS = ", ".join(ID_SCHEMES)
_ALBUM_UNLESS_ID = f"if(coalesce(audio, uri) IS NULL, {ALBUM_KEY}, NULL)"
# Different lyrics under one title come with a digest of their words, which a correction changes.
_UNMARKED_KEY = r"if(regexp_matches(title, ' \[[0-9a-f]{6}\]$'), left(key, -6), key)"


def merge(connection: Connection, delivery: int, source_id: int, date: str) -> None:
    """Store a delivery. Names and tracks that it does not mention keep what they had."""
    first_name = value(connection, "SELECT coalesce(max(name_id) + 1, 0) FROM names")
    _gather_names(connection, delivery, first_name)
    if value(connection, f"SELECT count(*) FROM names WHERE source_id = {source_id}"):
        _supersede_names(connection, delivery, source_id)
    connection.execute(
        f"INSERT INTO names SELECT name_id, {source_id}, name, role, {_IDS} FROM new_names"
    )
    _add_artist_facts(connection, delivery, date)
    _merge_tracks(connection, delivery, source_id)


def _gather_names(connection: Connection, delivery: int, first_name: int) -> None:
    """Make `new_names`, and `name_of` to take each staged `ref` to one of them."""
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE name_of AS
        SELECT *, {first_name} + min(ref) OVER (PARTITION BY name, role = 'credit', {_IDS})
                  AS name_id
        FROM staged_artists WHERE delivery = {delivery};

        CREATE OR REPLACE TEMP TABLE new_names AS
        -- 'listed' sorts before 'named'.
        SELECT name_id, name, {_IDS}, min(role) AS role FROM name_of GROUP BY ALL ORDER BY name_id
    """)


def _supersede_names(connection: Connection, delivery: int, source_id: int) -> None:
    """Hand the source's old names over to the new ones that mean the same artists."""
    keys.key_names(connection, "SELECT name FROM new_names")
    identical = " AND ".join(f"old.{id_} IS NOT DISTINCT FROM new.{id_}" for id_ in ID_SCHEMES)
    no_clash = " AND ".join(f"coalesce(old.{id_} = new.{id_}, true)" for id_ in ID_SCHEMES)
    pair = (
        "SELECT old.name_id AS old_id, new.name_id AS new_id, {} AS doubt FROM old JOIN new ON {}"
    )
    candidates = " UNION ALL ".join(
        [
            pair.format(0, f"old.name = new.name AND old.credit = new.credit AND {identical}"),
            *(pair.format(1, f"old.{id_} = new.{id_}") for id_ in ID_SCHEMES),
            pair.format(2, f"old.name = new.name AND new.namesakes = 1 AND {no_clash}"),
            # In a table, the only row of that name has had its spelling or id corrected.
            pair.format(3, "old.loose_key = new.loose_key AND old.namesakes * new.namesakes = 1")
            + f" WHERE (SELECT kind FROM sources WHERE source_id = {source_id}) = 'table'",
        ]
    )
    described = """SELECT *, role = 'credit' AS credit,
        count(*) OVER (PARTITION BY loose_key) AS namesakes FROM {} JOIN name_keys USING (name)"""
    subjects = " UNION ALL ".join(
        f"SELECT {'source' if table == 'links' else 'artist'} FROM staged_{table}"
        f" WHERE delivery = {delivery}"
        for table in ARTIST_FACTS
    )
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE successors AS
        WITH old AS ({described.format(f"(FROM names WHERE source_id = {source_id})")}),
             new AS ({described.format("new_names")})
        SELECT old_id, arg_min(new_id, (doubt, new_id)) AS new_id FROM ({candidates}) GROUP BY ALL;

        -- A name that is only a link's target or a track's credit is not what the file is about.
        CREATE OR REPLACE TEMP TABLE restated AS
        SELECT old_id FROM successors WHERE new_id IN (
            SELECT name_id FROM name_of WHERE role = 'listed' OR ref IN ({subjects}));

        UPDATE new_names SET role = 'listed' WHERE name_id IN (
            SELECT new_id FROM successors JOIN names ON name_id = old_id WHERE role = 'listed');
        DELETE FROM names WHERE name_id IN (SELECT old_id FROM successors)
    """)
    for table in ARTIST_FACTS:
        if table != "metrics":
            connection.execute(f"DELETE FROM {table} WHERE name_id IN (FROM restated)")
    for table, column in [
        *((table, "name_id") for table in (*ARTIST_FACTS, "credits")),
        ("links", "target_id"),
    ]:
        connection.execute(
            f"UPDATE {table} SET {column} = new_id FROM successors WHERE {column} = old_id"
        )


def _add_artist_facts(connection: Connection, delivery: int, date: str) -> None:
    def staged(table: str, column: str = "artist") -> str:
        return f"""staged_{table} AS fact JOIN name_of
            ON name_of.ref = fact.{column} AND fact.delivery = {delivery}"""

    # A source that gives a fact twice means it once. Of two values, the larger is kept (of two
    # ranks, the better), as the order of rows must not matter.
    connection.execute(f"""
        INSERT INTO aliases SELECT DISTINCT name_id, alias FROM {staged("aliases")};
        INSERT INTO attributes
        SELECT name_id, attribute, max(value) FROM {staged("attributes")} GROUP BY ALL;
        INSERT INTO tags SELECT name_id, tag, kind, max(weight) FROM {staged("tags")} GROUP BY ALL;
        INSERT INTO artist_features
        SELECT name_id, feature, {MEAN} FROM {staged("artist_features")} GROUP BY ALL;
        INSERT INTO links
        SELECT name_of.name_id, target.name_id, kind, max(weight) FROM {staged("links", "source")}
        JOIN name_of AS target ON target.ref = fact.target GROUP BY ALL
    """)
    metrics = connection.execute("SELECT DISTINCT metric FROM staged_metrics").fetchall()
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE readings AS
        SELECT name_id, metric, coalesce(date, ?::DATE) AS date,
            if(list_contains(?::TEXT[], metric), min(value), max(value)) AS value
        FROM {staged("metrics")} GROUP BY name_id, metric, 3""",
        [date, [metric for (metric,) in metrics if lower_is_better(metric)]],
    )
    connection.execute("""
        DELETE FROM metrics USING (SELECT DISTINCT name_id, date FROM readings) AS restated
        WHERE metrics.name_id = restated.name_id AND metrics.date = restated.date;
        INSERT INTO metrics FROM readings
    """)


def next_entry(connection: Connection) -> int:
    """A number above that of every stored entry."""
    return value(connection, "SELECT coalesce(max(entry_id) + 1, 0) FROM entries")


def _delete_outdated(connection: Connection) -> int:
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
    _delete_outdated(connection)


def _merge_tracks(connection: Connection, delivery: int, source_id: int) -> None:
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

    rows = f"""(
        SELECT *, {key} AS key, {_ALBUM_UNLESS_ID} AS album_key,
            coalesce(audio, uri, first_name || title_key, title_key) AS song
        FROM staged_tracks LEFT JOIN (
            SELECT track, arg_min(name, credit.ref) AS first_credit,
                arg_min(name_id, credit.ref) || ':' AS first_name
            FROM staged_credits AS credit JOIN name_of ON name_of.ref = credit.artist GROUP BY track
        ) ON track = ref {keyed}
        WHERE delivery = {delivery})"""
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE entry_of AS
        SELECT *, {first_entry} + min(ref) OVER (
            PARTITION BY song, album_key, if(coalesce(audio, uri) IS NULL, take, 0)) AS entry_id
        FROM {with_takes(rows, "song, album_key")};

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
    return _delete_outdated(connection)


def delete_unused_names(connection: Connection) -> None:
    """Delete names that were only ever part of facts which are now gone."""
    used = " UNION ALL ".join(
        f"SELECT name_id FROM {table}" for table in (*ARTIST_FACTS, "credits")
    )
    connection.execute(f"""
        DELETE FROM names
        WHERE role <> 'listed' AND name_id NOT IN ({used} UNION ALL SELECT target_id FROM links)
    """)
