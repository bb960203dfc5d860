"""Directed links between artists."""

from bandkin.store import facts
from bandkin.store.kinds.contract import Kind, Records
from bandkin.store.sql import ARTIST, Connection, distinct, query_sparse, sizes


def _read(connection: Connection) -> facts.Links:
    artists, _ = sizes(connection)
    connection.execute("""
        CREATE OR REPLACE TEMP TABLE all_links AS
        FROM artist_links UNION ALL
        SELECT one.artist, other.artist, 'credit', count(DISTINCT song)
        FROM track_artists AS one JOIN track_artists AS other USING (track)
        JOIN track_songs USING (track) WHERE one.artist <> other.artist GROUP BY 1, 2
    """)
    weights = "SELECT artist, target, max(weight) FROM all_links WHERE kind = ? GROUP BY ALL"
    kinds = {}
    for kind in distinct(connection, "kind", "all_links"):
        kinds[kind] = query_sparse(connection, (artists, artists), f"{weights} ORDER BY 1, 2", kind)
    return facts.Links(kinds)


KIND = Kind(
    records=[
        # The kind "similar" is somebody's judgement of likeness.
        Records(
            "links",
            "source BIGINT, target BIGINT, kind TEXT, weight DOUBLE",
            "target_id, kind, max(weight) AS weight",
            defaults="coalesce(nullif(kind, ''), 'link') AS kind, coalesce(weight, 1) AS weight",
            useful="coalesce(isfinite(weight) AND weight > 0, true)",
            part="kind",
        )
    ],
    views={
        "artist_links": f"""
            SELECT identities.artist, target.artist AS target, kind, weight FROM links {ARTIST}
            JOIN identities AS target ON target.name_id = target_id
            WHERE identities.artist <> target.artist""",
    },
    read=_read,
    also_reads=["track_artists", "track_songs"],
    export="""
        SELECT one.name AS source, other.name AS target, weight, kind,
            one.id AS source_id, other.id AS target_id
        FROM (SELECT artist, target, kind, max(weight) AS weight FROM artist_links GROUP BY ALL)
            AS link
        JOIN named AS one USING (artist) JOIN named AS other ON other.artist = link.target
        ORDER BY link.artist, link.target, kind""",
)
