"""The keys of names and titles, worked out once for each spelling and kept in the store."""

from collections.abc import Callable

import pyarrow as pa

from bandkin.names.identity import loose_key
from bandkin.names.songs import song_key, title_key
from bandkin.store.sql import Connection, query_table


def _remember(connection: Connection, what: str, query: str, *keys: Callable[[str], str]) -> None:
    unseen = f"SELECT DISTINCT {what} FROM ({query}) ANTI JOIN {what}_keys USING ({what})"
    texts = query_table(connection, unseen).column(0)
    strings = texts.to_pylist()
    columns = [texts, *(pa.array(map(key, strings), pa.string()) for key in keys)]
    connection.register("new_keys", pa.table(columns, [f"c{at}" for at in range(len(columns))]))
    connection.execute(f"INSERT INTO {what}_keys FROM new_keys")
    connection.unregister("new_keys")


def key_names(connection: Connection, names: str) -> None:
    """Make sure that `name_keys` has every `name` that a query gives."""
    _remember(connection, "name", names, loose_key)


def rekey_names(connection: Connection) -> None:
    """Replace the keys that an earlier release gave to names."""
    connection.execute("CREATE TEMP TABLE keyed AS FROM name_keys; DELETE FROM name_keys")
    key_names(connection, "FROM keyed")
    connection.execute("DROP TABLE keyed")


def key_titles(connection: Connection, titles: str) -> None:
    """Make sure that `title_keys` has every `title` that a query gives."""
    _remember(connection, "title", titles, title_key, song_key)


def forget_unused(connection: Connection) -> None:
    """Keep no trace of removed names and titles. Keys that are still needed come back on use."""
    connection.execute("""
        DELETE FROM name_keys
        WHERE name NOT IN (SELECT name FROM names UNION ALL SELECT alias FROM aliases);
        DELETE FROM title_keys WHERE title NOT IN (SELECT title FROM entries)
    """)
