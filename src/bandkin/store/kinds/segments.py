"""The sound of stretches of tracks, as vectors of named features."""

import hashlib
from collections import defaultdict

import numpy as np
import pyarrow as pa

from bandkin.store import facts
from bandkin.store.kinds.contract import Kind, Records, Step
from bandkin.store.sql import MAIN_ARTIST, NAMED, TRACK, Connection, query_arrays, quoted, value


def _with_layout_keys(connection: Connection, segments: pa.Table) -> pa.Table:
    """A layout's text is longer than a segment's features, so segments hold only a key to it."""
    connection.execute("CREATE TEMP TABLE IF NOT EXISTS staged_layouts (layout BIGINT, names TEXT)")
    layouts = segments["layout"].combine_chunks().dictionary_encode()
    keys = []
    for names in layouts.dictionary.to_pylist():
        keys.append(int.from_bytes(hashlib.blake2b(names.encode(), digest_size=7).digest()))
        connection.execute("INSERT INTO staged_layouts VALUES (?, ?)", [keys[-1], names])
    column = pa.array(keys, pa.int64()).take(layouts.indices)
    return segments.set_column(segments.column_names.index("layout"), "layout", column)


def _merge(step: Step, records: Records) -> None:
    if value(step.connection, "SELECT count(*) FROM staged_segments"):
        step.connection.execute("""
            INSERT INTO segments
            SELECT entry_id, number, start, seconds, layout, features FROM incoming
            WHERE ref IN (SELECT min(ref) FROM incoming GROUP BY entry_id, layout, seconds, number);
            INSERT INTO layouts FROM staged_layouts EXCEPT FROM layouts
        """)


def _read(connection: Connection) -> facts.Segments:
    kinds = connection.execute("""
        SELECT layout, names, seconds FROM (
            SELECT layout, seconds, count(DISTINCT track) AS tracks
            FROM segments JOIN recordings USING (entry_id) GROUP BY ALL
        ) JOIN layouts USING (layout) ORDER BY -tracks, names, seconds
    """).fetchall()
    sets = []
    for layout, names, seconds in kinds:
        query = """SELECT track, number, start, features FROM track_segments
            WHERE layout = ? AND seconds IS NOT DISTINCT FROM ?::DOUBLE"""
        tracks, numbers, starts, values = query_arrays(connection, query, layout, seconds)
        # Sorting here takes a fraction of the memory that it takes in SQL.
        order = np.lexsort((numbers, tracks))
        columns = (it[order] for it in (tracks, numbers, starts.astype(np.float32), values))
        sets.append(facts.SegmentSet(names.split(","), seconds, *columns))
    return facts.Segments(sets)


def _export(connection: Connection) -> str:
    in_use = "FROM layouts SEMI JOIN segments USING (layout) ORDER BY names"
    places: dict[str, str] = defaultdict(str)
    for layout, names in connection.execute(in_use).fetchall():
        for place, name in enumerate(names.split(","), 1):
            places[name] += f" WHEN {layout} THEN features[{place}]"
    features = "".join(
        f", CASE layout{when} END AS {quoted(name)}" for name, when in places.items()
    )
    return f"""
        SELECT name AS artist, title, audio, number AS segment, start, track_segments.seconds,
            id AS artist_id {features}
        FROM track_segments JOIN tracks USING (track) {MAIN_ARTIST} {NAMED}
        ORDER BY track, layout, track_segments.seconds, number"""


KIND = Kind(
    records=[
        # A batch's `layout` is the names of `features`, joined by commas.
        Records(
            "segments",
            """track BIGINT, number INTEGER, start DOUBLE, seconds DOUBLE, layout BIGINT,
            features FLOAT[]""",
            _merge,
            useful="features IS NOT NULL",
            part="'segments'",
            prepared=_with_layout_keys,
        )
    ],
    views={
        # Of several scans of a track, the fullest holds.
        "track_segments": f"""
            SELECT track, number, start, seconds, layout, features FROM segments {TRACK}
            WHERE (entry_id, layout, coalesce(seconds, 0)) IN (
                SELECT (arg_min(entry_id, (-size, preference)), layout, coalesce(seconds, 0))
                FROM (SELECT entry_id, layout, seconds, count(*) AS size FROM segments GROUP BY ALL)
                {TRACK} GROUP BY track, layout, seconds)""",
    },
    read=_read,
    export=_export,
)
