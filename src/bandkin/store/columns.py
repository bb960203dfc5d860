"""Results of queries as the arrays that `Facts` is made of."""

from typing import Any

import numpy as np
import pyarrow as pa

from bandkin.arrays import Array, Sparse, Texts
from bandkin.store.database import Connection, value


def query_table(connection: Connection, query: str, *parameters: object) -> pa.Table:
    return connection.sql(query, params=parameters).to_arrow_table()


def distinct(connection: Connection, column: str, relation: str) -> list[Any]:
    rows = connection.execute(f"SELECT DISTINCT {column} FROM {relation} ORDER BY 1").fetchall()
    return [item for (item,) in rows]


def as_numbers(column: pa.ChunkedArray, dtype: type = np.int32) -> Array:
    """Nulls become NaN."""
    return column.to_numpy().astype(dtype, copy=False)


def as_texts(column: pa.ChunkedArray) -> Texts:
    strings = column.fill_null("").cast(pa.large_string()).combine_chunks()
    if not len(strings):
        return Texts.of([])
    _, offsets, utf8 = strings.buffers()
    starts = np.frombuffer(offsets, np.int64, len(strings) + 1)
    return Texts(starts, np.frombuffer(utf8, np.uint8, starts[-1]))


def as_sparse(entries: pa.Table, shape: tuple[int, int]) -> Sparse:
    rows, columns, values = (column.to_numpy() for column in entries.columns)
    return Sparse.from_sorted(rows.astype(np.int64), columns, values, shape)


def sizes(connection: Connection) -> tuple[int, int]:
    """The numbers of artists and of tracks."""
    tracks = value(connection, "SELECT coalesce(max(track) + 1, 0) FROM recordings")
    return value(connection, "SELECT count(*) FROM artists"), tracks
