"""Dated readings of an artist's figures, such as followers."""

import numpy as np

from bandkin.names.metrics import metric_key
from bandkin.store import facts
from bandkin.store.history import merge_readings
from bandkin.store.kinds.contract import Kind, Records
from bandkin.store.sql import ARTIST, Connection, distinct, literal, query_arrays, sizes

# Derived from tracks, so that a playlist export alone can rank its artists.
TRACK_POPULARITY = "track_popularity"

# Of two readings for one day, the later import's holds.
_LATEST_FIRST = "place DESC, value DESC"
_ALIASES = "(SELECT key, value FROM settings WHERE section = 'metric_aliases' ORDER BY key)"
# Spotify's own figures, where most of their rows have a Spotify id and so show whose they are;
# unless a source has both, and so shows that they differ.
_FROM_SPOTIFY = """(
    WITH counts AS MATERIALIZED (
        SELECT source_id, metric, count(spotify) AS with_id, count(*) AS n
        FROM metrics JOIN names USING (name_id) GROUP BY ALL)
    SELECT metric FROM counts WHERE metric IN ('followers', 'popularity', 'monthly_listeners')
    GROUP BY metric HAVING 2 * sum(with_id) > sum(n)
    EXCEPT SELECT replace(metric, 'spotify_', '') AS bare FROM counts
    GROUP BY source_id, bare HAVING count(*) > 1)"""


def _joined(connection: Connection, names: list[str]) -> dict[str, str]:
    """The metrics that are part of another, by the user's word or by the files' evidence."""
    joined = {}
    if any(name.startswith("spotify_") for name in names):
        shown = distinct(connection, "metric", _FROM_SPOTIFY)
        joined = {name: f"spotify_{name}" for name in shown if f"spotify_{name}" in names}
    aliases = dict(connection.execute(f"FROM {_ALIASES}").fetchall())
    spelled = {metric_key(name): name for name in [*aliases.values(), *names]}
    told = {metric_key(alias): spelled[metric_key(name)] for alias, name in aliases.items()}
    for name in names:
        automatic = joined.get(name, name)
        joined[name] = told.get(metric_key(name)) or told.get(metric_key(automatic), automatic)
    return {was: now for was, now in joined.items() if was != now}


def _read(connection: Connection) -> facts.Metrics:
    count, _ = sizes(connection)
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE track_readings AS
        SELECT artist, '{TRACK_POPULARITY}', (SELECT min(imported) FROM sources), max(popularity), 0
        FROM tracks JOIN track_artists USING (track)
        WHERE popularity IS NOT NULL
          AND artist NOT IN (SELECT artist FROM metrics JOIN identities USING (name_id)
                             WHERE metric = '{TRACK_POPULARITY}')
        GROUP BY artist;
        CREATE OR REPLACE TEMP VIEW all_metrics AS FROM artist_metrics UNION ALL FROM track_readings
    """)
    by_name, names = {}, distinct(connection, "metric", "all_metrics")
    joined = _joined(connection, names)
    for name in sorted({joined.get(name, name) for name in names}):
        parts = [part for part in names if joined.get(part, part) == name]
        # Of two metrics' readings for one day, that of the one whose name is kept holds.
        by_metric = f"metric <> {literal(name)}, metric," if len(parts) > 1 else ""
        artists, days, values = query_arrays(
            connection,
            f"""SELECT artist, date - DATE '1970-01-01', value FROM all_metrics
            WHERE metric IN ({", ".join(map(literal, parts))})
            ORDER BY artist, date, {by_metric} {_LATEST_FIRST}""",
        )
        first = np.append(True, (artists[1:] != artists[:-1]) | (days[1:] != days[:-1]))
        artists, days, values = artists[first], days[first], values[first]
        last = np.append(artists[1:] != artists[:-1], True)
        latest = np.full(count, np.nan)
        latest[artists[last]] = values[last]
        by_name[name] = facts.Metric(latest, artists, days, values)
    return facts.Metrics(by_name, joined)


KIND = Kind(
    records=[
        # A reading with no date takes the delivery's.
        Records(
            "metrics",
            "artist BIGINT, metric TEXT, value DOUBLE, date DATE",
            merge_readings,
            useful="isfinite(value)",
            part="metric",
        )
    ],
    views={
        "artist_metrics": f"""
            SELECT artist, metric, date, value, place FROM metrics {ARTIST} JOIN (
                SELECT turn, row_number() OVER (ORDER BY turn) AS place FROM metrics GROUP BY turn
            ) USING (turn)""",
    },
    read=_read,
    also_reads=["tracks", "track_artists", _ALIASES, _FROM_SPOTIFY],
    export=f"""
        SELECT name AS artist, metric, value, date::TEXT AS date, id AS artist_id FROM (
            SELECT DISTINCT ON (artist, metric, date) * FROM artist_metrics
            ORDER BY {_LATEST_FIRST}
        ) JOIN named USING (artist) ORDER BY named.artist, metric, date""",
)
