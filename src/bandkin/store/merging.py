"""Putting one source's staged records in place of what it said before about the same things."""

from bandkin.names.ids import ID_SCHEMES
from bandkin.names.metrics import lower_is_better
from bandkin.store import keys
from bandkin.store.database import Connection, value
from bandkin.store.entries import delete_outdated, merge_tracks
from bandkin.store.schema import ARTIST_FACTS, MEAN

_IDS = ", ".join(ID_SCHEMES)


def merge(connection: Connection, delivery: int, source_id: int, date: str) -> None:
    """Store a delivery. Names and tracks that it does not mention keep what they had."""
    _gather_names(connection, delivery, next_name(connection))
    if value(connection, f"SELECT count(*) FROM names WHERE source_id = {source_id}"):
        _supersede_names(connection, delivery, source_id, date)
    connection.execute(
        f"INSERT INTO names SELECT name_id, {source_id}, name, role, {_IDS} FROM new_names"
    )
    _add_artist_facts(connection, delivery, date)
    merge_tracks(connection, delivery, source_id)


def retract(connection: Connection, delivery: int, source_id: int, date: str) -> None:
    """Before a `merge`, delete what the source said of artists, bar figures of another `--date`."""
    own = f"name_id IN (SELECT name_id FROM names WHERE source_id = {source_id})"
    for table in ARTIST_FACTS:
        if table != "metrics":
            connection.execute(f"DELETE FROM {table} WHERE {own}")
    restated = f"date = ?::DATE OR EXISTS ({_dated_metrics(delivery)})"
    connection.execute(f"DELETE FROM metrics WHERE {own} AND ({restated})", [date])
    connection.execute(f"UPDATE names SET role = 'named' WHERE {own} AND role = 'listed'")


def delete_older(connection: Connection, source_id: int, first_name: int, first_entry: int) -> None:
    """After `retract` and `merge`, delete the rest of what the source did not give again."""
    connection.execute(f"""
        DELETE FROM metrics WHERE name_id IN (
            SELECT name_id FROM names WHERE source_id = {source_id} AND name_id < {first_name});
        CREATE OR REPLACE TEMP TABLE outdated AS
        SELECT entry_id FROM entries WHERE source_id = {source_id} AND entry_id < {first_entry}
    """)
    delete_outdated(connection)


def next_name(connection: Connection) -> int:
    """A number above that of every stored name."""
    return value(connection, "SELECT coalesce(max(name_id) + 1, 0) FROM names")


def _dated_metrics(delivery: int) -> str:
    return f"FROM staged_metrics WHERE delivery = {delivery} AND staged_metrics.date IS NOT NULL"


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


def _supersede_names(connection: Connection, delivery: int, source_id: int, date: str) -> None:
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

        UPDATE new_names SET role = 'listed' WHERE role = 'named' AND name_id IN (
            SELECT new_id FROM successors JOIN names ON name_id = old_id WHERE role = 'listed');
        DELETE FROM names WHERE name_id IN (SELECT old_id FROM successors)
    """)
    for table in ARTIST_FACTS:
        if table != "metrics":
            connection.execute(f"DELETE FROM {table} WHERE name_id IN (FROM restated)")
    # A table's undated figures are all of one day, so a cell that is now empty takes one back.
    connection.execute(
        f"""DELETE FROM metrics WHERE name_id IN (FROM restated) AND date = ?::DATE
        AND (SELECT kind FROM sources WHERE source_id = {source_id}) = 'table'
        AND NOT EXISTS ({_dated_metrics(delivery)})""",
        [date],
    )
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


def delete_unused_names(connection: Connection) -> None:
    """Delete names that were only ever part of facts which are now gone."""
    used = " UNION ALL ".join(
        f"SELECT name_id FROM {table}" for table in (*ARTIST_FACTS, "credits")
    )
    connection.execute(f"""
        DELETE FROM names
        WHERE role <> 'listed' AND name_id NOT IN ({used} UNION ALL SELECT target_id FROM links)
    """)
