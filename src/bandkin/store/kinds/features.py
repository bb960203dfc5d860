"""Audio features, in Spotify's names and scales: shares 0-1, dB, BPM, duration_ms."""

import numpy as np

from bandkin.arrays import Array
from bandkin.store import facts
from bandkin.store.kinds.contract import Kind, Records
from bandkin.store.sql import (
    ARTIST,
    MEAN,
    TRACK,
    TRACK_COUNT,
    Connection,
    distinct,
    query_arrays,
    sizes,
)


def _read(connection: Connection) -> facts.Features:
    both = "(SELECT feature FROM artist_features UNION ALL SELECT feature FROM track_features)"
    names = distinct(connection, "feature", both)

    def grid(owner: str, rows: Array) -> Array:
        query = f"SELECT {owner}, list_position(?::TEXT[], feature) - 1, value"
        owners, columns, cells = query_arrays(
            connection, f"{query} FROM features_of_{owner}s", names
        )
        values = np.full((len(rows), len(names)), np.nan, np.float32)
        values[np.searchsorted(rows, owners), columns] = cells
        return values

    artists = np.array(distinct(connection, "artist", "features_of_artists"), np.int32)
    tracks = np.arange(sizes(connection)[1])
    return facts.Features(names, grid("track", tracks), artists, grid("artist", artists))


KIND = Kind(
    records=[
        Records(
            f"{owner}_features",
            f"{owner} BIGINT, feature TEXT, value DOUBLE",
            f"feature, {MEAN} AS value",
            useful="isfinite(value)",
            part="feature",
        )
        for owner in ("artist", "track")
    ],
    views={
        "features_of_artists": f"""
            SELECT artist, feature, {MEAN} AS value FROM artist_features {ARTIST} GROUP BY ALL""",
        "features_of_tracks": f"""
            SELECT track, feature, {MEAN} AS value FROM track_features {TRACK} GROUP BY ALL""",
    },
    read=_read,
    also_reads=[TRACK_COUNT],
)
