"""Putting one source's staged records in place of what it said before about the same things."""

from bandkin.names.ids import ID_SCHEMES
from bandkin.store import entries, keys
from bandkin.store.kinds.contract import REFERENCES, Records, Step
from bandkin.store.kinds.registry import OF_ARTISTS, OF_TRACKS
from bandkin.store.sql import Connection, next_id, value

_IDS = ", ".join(ID_SCHEMES)
# Each table and column that points at a name.
NAME_COLUMNS = [
    (records.name, REFERENCES[column][1])
    for records in OF_ARTISTS + OF_TRACKS
    for column in records.references
    if column != "track"
]


def merge(step: Step) -> None:
    """Store a delivery. Names and tracks that it does not mention keep what they had."""
    connection = step.connection
    _gather_names(connection, step.number, next_id(connection, "names", "name_id"))
    if step.last_turn:
        _supersede_names(step)
    connection.execute(
        f"INSERT INTO names SELECT name_id, {step.source_id}, name, role, {_IDS} FROM new_names"
    )
    for records in OF_ARTISTS:
        if step.last_turn and isinstance(records.merged, str):
            connection.execute(f"""DELETE FROM {records.name}
                WHERE name_id IN (FROM restated) AND {step.speaks_of(records)}""")
        _add(step, records)
    if value(connection, f"SELECT count(*) FROM staged_tracks WHERE delivery = {step.number}"):
        entries.merge_tracks(step)
        for records in OF_TRACKS:
            _add(step, records)


def _add(step: Step, records: Records) -> None:
    rows = f"(FROM staged_{records.name} WHERE delivery = {step.number})"
    for column in records.references:
        numbers = "entry_id FROM entry_of" if column == "track" else "name_id FROM name_of"
        stored = REFERENCES[column][1]
        rows += f" JOIN (SELECT ref, {numbers}) AS {stored}s({column}, {stored}) USING ({column})"
    incoming = f"CREATE OR REPLACE TEMP VIEW incoming AS FROM {rows}"
    if callable(records.merged):
        step.connection.execute(incoming)
        records.merged(step, records)
    elif value(step.connection, f"SELECT count(*) FROM staged_{records.name}"):
        owner = REFERENCES[records.references[0]][1]
        step.connection.execute(f"""{incoming}; INSERT INTO {records.name} BY NAME
            SELECT {owner}, {records.merged} FROM incoming GROUP BY ALL""")


def retract(step: Step) -> None:
    """Before a `merge`, delete what the source said of artists, bar figures of another `--date`."""
    own = f"name_id IN (SELECT name_id FROM names WHERE source_id = {step.source_id})"
    misdated = f"""date = '{step.delivery.date}' OR EXISTS (
        FROM staged_metrics AS new WHERE delivery = {step.number} AND new.date IS NOT NULL)"""
    for records in OF_ARTISTS:
        which = misdated if records.name == "metrics" else "true"
        step.connection.execute(f"DELETE FROM {records.name} WHERE {own} AND ({which})")
    step.connection.execute(f"UPDATE names SET role = 'named' WHERE {own} AND role = 'listed'")


def delete_older(connection: Connection, source_id: int, first_name: int, first_entry: int) -> None:
    """After `retract` and `merge`, delete the rest of what the source did not give again."""
    connection.execute(f"""
        DELETE FROM metrics WHERE name_id IN (
            SELECT name_id FROM names WHERE source_id = {source_id} AND name_id < {first_name})
    """)
    older = (
        f"SELECT entry_id FROM entries WHERE source_id = {source_id} AND entry_id < {first_entry}"
    )
    entries.delete_entries(connection, older)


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


def _supersede_names(step: Step) -> None:
    """Hand the source's old names over to the new ones that mean the same artists."""
    connection, source_id = step.connection, step.source_id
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
        f"SELECT {records.references[0]} FROM staged_{records.name} WHERE delivery = {step.number}"
        for records in OF_ARTISTS
    )
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE successors AS
        WITH old AS ({described.format(f"(FROM names WHERE source_id = {source_id})")}),
             new AS ({described.format("new_names")})
        SELECT old_id, arg_min(new_id, (doubt, new_id)) AS new_id FROM ({candidates}) GROUP BY ALL;

        -- A name that is only a link's target or a track's credit is not what the file is about.
        CREATE OR REPLACE TEMP TABLE restated AS
        SELECT new_id FROM successors WHERE new_id IN (
            SELECT name_id FROM name_of WHERE role = 'listed' OR ref IN ({subjects}));

        UPDATE new_names SET role = 'listed' WHERE role = 'named' AND name_id IN (
            SELECT new_id FROM successors JOIN names ON name_id = old_id WHERE role = 'listed')
    """)
    for id_ in filter(step.has_dropped, ID_SCHEMES):
        connection.execute(f"""
            UPDATE new_names SET {id_} = kept FROM (
                SELECT new_id, min({id_}) AS kept FROM successors JOIN names ON name_id = old_id
                GROUP BY new_id HAVING count(DISTINCT {id_}) = 1
            ) WHERE name_id = new_id AND {id_} IS NULL""")
    connection.execute("DELETE FROM names WHERE name_id IN (SELECT old_id FROM successors)")
    for table, column in NAME_COLUMNS:
        connection.execute(
            f"UPDATE {table} SET {column} = new_id FROM successors WHERE {column} = old_id"
        )


def delete_unused_names(connection: Connection) -> None:
    """Delete names that were only ever part of facts which are now gone."""
    used = " UNION ALL ".join(f"SELECT {column} FROM {table}" for table, column in NAME_COLUMNS)
    connection.execute(f"""DELETE FROM names WHERE name_id IN (
        SELECT name_id FROM (FROM names WHERE role <> 'listed') ANTI JOIN ({used}) USING (name_id))
    """)
