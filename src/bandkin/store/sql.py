"""Pieces of SQL that the store shares, and results as the arrays that `Facts` is made of."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bandkin.arrays import Array, Sparse, Texts
from bandkin.scratch import Connection as Connection

# Joins from stored facts to their resolved artist or track, and to an artist's source.
ARTIST = "JOIN identities USING (name_id)"
TRACK = "JOIN recordings USING (entry_id)"
SOURCE = "JOIN names USING (name_id) JOIN sources USING (source_id)"
# Joins for exports: from a track to its first artist, and from an artist to the name and id.
MAIN_ARTIST = "LEFT JOIN (FROM track_artists WHERE credit = 1) USING (track)"
NAMED = "LEFT JOIN (SELECT artist, name, id FROM named) USING (artist)"
TRACK_COUNT = "(SELECT coalesce(max(track) + 1, 0) FROM recordings)"
# The mean of a group's `value`. Twelve digits hide the order in which it was added up.
MEAN = "if(min(value) = max(value), min(value), printf('%.12g', avg(value))::DOUBLE)"


def value(connection: Connection, query: str, *parameters: object) -> Any:
    """The first cell of a query's result, or None if it has no rows."""
    rows = connection.execute(query, parameters).fetchall()
    return rows[0][0] if rows else None


def next_id(connection: Connection, table: str, column: str) -> int:
    """A number above that of every stored row."""
    return value(connection, f"SELECT coalesce(max({column}) + 1, 0) FROM {table}")


def quoted(identifier: str) -> str:
    """Any text as the name of a column or table."""
    return '"' + identifier.replace('"', '""') + '"'


def literal(text: str) -> str:
    """Any text as an SQL string, for the places that take no parameter."""
    return "'" + text.replace("'", "''") + "'"


def spread(connection: Connection, view: str, owner: str, name: str, taken: set[str]) -> str:
    """A view with a column for each value of its column `name`, as a subquery.

    A header that is `taken` gets `name` as a suffix, as in "popularity_feature".
    """
    columns = ""
    for item in distinct(connection, name, view):
        header = item
        while header.lower() in taken:
            header += f"_{name}"
        taken.add(header.lower())
        columns += f", any_value(value) FILTER ({name} = {literal(item)}) AS {quoted(header)}"
    return f"(SELECT {owner} {columns} FROM {view} GROUP BY {owner})"


def query_table(connection: Connection, query: str, *parameters: object) -> pa.Table:
    return connection.sql(query, params=parameters).to_arrow_table()


def distinct(connection: Connection, column: str, relation: str) -> list[Any]:
    rows = connection.execute(f"SELECT DISTINCT {column} FROM {relation} ORDER BY 1").fetchall()
    return [item for (item,) in rows]


def query_arrays(connection: Connection, query: str, *parameters: object) -> list[Any]:
    """Each column of a query's result, in the form that `Facts` has for its type."""
    return list(map(_as_array, query_table(connection, query, *parameters).columns))


def query_sparse(
    connection: Connection, shape: tuple[int, int], query: str, *parameters: object
) -> Sparse:
    """From a query that gives a row, a column and a value, in the order of rows."""
    rows, columns, values = query_arrays(connection, query, *parameters)
    return Sparse.from_sorted(rows, columns, values, shape)


def _as_array(column: pa.ChunkedArray) -> Array | Texts:
    """Lists of one length become a matrix, whole numbers int32, and missing numbers NaN."""
    if pa.types.is_string(column.type):
        return as_texts(column)
    if pa.types.is_list(column.type):
        return pc.list_flatten(column).to_numpy().reshape(max(len(column), 1), -1)
    numbers = column.to_numpy()
    return numbers.astype(np.int32, copy=False) if numbers.dtype.kind == "i" else numbers


def as_texts(column: pa.ChunkedArray) -> Texts:
    strings = column.fill_null("").cast(pa.large_string()).combine_chunks()
    if not len(strings):
        return Texts.of([])
    _, offsets, utf8 = strings.buffers()
    starts = np.frombuffer(offsets, np.int64, len(strings) + 1)
    return Texts(starts, np.frombuffer(utf8, np.uint8, starts[-1]))


def sizes(connection: Connection) -> tuple[int, int]:
    """The numbers of artists and of tracks."""
    return value(connection, "SELECT count(*) FROM artists"), value(connection, TRACK_COUNT)
