"""Vectors for artists or tracks that were made elsewhere, each set under a name."""

from bandkin.arrays import Array
from bandkin.errors import InputError
from bandkin.store import facts
from bandkin.store.kinds.contract import Kind, Records
from bandkin.store.sql import (
    ARTIST,
    MAIN_ARTIST,
    NAMED,
    SOURCE,
    TRACK,
    Connection,
    query_arrays,
    value,
)

_ALL = """(SELECT space, len(vector) AS length FROM artist_vectors
    UNION ALL SELECT space, len(vector) FROM track_vectors)"""


def _check_lengths(connection: Connection) -> None:
    uneven = f"SELECT space, min(length), max(length) FROM {_ALL} GROUP BY 1 ORDER BY 1"
    for space, shortest, longest in connection.execute(uneven).fetchall():
        if shortest != longest:
            raise InputError(
                f'The vectors "{space}" would have both {shortest} and {longest} numbers. '
                "Give these another name, or remove the others first."
            )


def _read(connection: Connection) -> facts.Vectors:
    def of(owner: str, space: str, length: int) -> tuple[Array, Array]:
        query = f"SELECT {owner}, vector FROM vectors_of_{owner}s WHERE space = ? ORDER BY 1"
        owners, vectors = query_arrays(connection, query, space)
        return owners, vectors.reshape(-1, length)

    spaces = connection.execute(f"SELECT DISTINCT * FROM {_ALL} ORDER BY 1").fetchall()
    return facts.Vectors(
        {
            space: facts.VectorSet(*of("artist", space, length), *of("track", space, length))
            for space, length in spaces
        }
    )


def _export(connection: Connection) -> str:
    longest = value(connection, f"SELECT coalesce(max(length), 0) FROM {_ALL}")
    numbers = "".join(f", vector[{at}] AS v{at}" for at in range(1, longest + 1))
    return f"""
        SELECT name AS artist, title, space, id AS artist_id {numbers} FROM (
            FROM vectors_of_artists UNION ALL BY NAME
            SELECT artist, track, title, space, vector
            FROM vectors_of_tracks JOIN tracks USING (track) {MAIN_ARTIST}
        ) AS vectors {NAMED} ORDER BY space, vectors.artist, track NULLS FIRST"""


KIND = Kind(
    records=[
        Records(
            f"{owner}_vectors",
            f"{owner} BIGINT, space TEXT, vector FLOAT[]",
            "space, max(vector) AS vector",
            useful="len(vector) = list_count(vector) AND isfinite(list_sum(vector))",
            part="space",
        )
        for owner in ("artist", "track")
    ],
    check=_check_lengths,
    views={
        # Of two sources' vectors, the later import's holds.
        "vectors_of_artists": f"""
            SELECT artist, space, arg_max(vector, (turn, vector)) AS vector
            FROM artist_vectors {ARTIST} {SOURCE} GROUP BY ALL""",
        "vectors_of_tracks": f"""
            SELECT track, space, arg_max(vector, (turn, vector)) AS vector FROM track_vectors
            {TRACK} JOIN entries USING (entry_id) JOIN sources USING (source_id) GROUP BY ALL""",
    },
    read=_read,
    export=_export,
)
