"""How often the user has played artists and tracks: taste, and never a metric."""

import numpy as np

from bandkin.arrays import Array
from bandkin.store import facts
from bandkin.store.kinds.contract import Kind, Records, Step
from bandkin.store.sql import (
    ARTIST,
    MAIN_ARTIST,
    NAMED,
    TRACK,
    TRACK_COUNT,
    Connection,
    query_arrays,
    sizes,
)


def _read(connection: Connection) -> facts.Plays:
    def of(owner: str, count: int) -> Array:
        owners, plays = query_arrays(connection, f"FROM plays_of_{owner}s")
        return np.bincount(owners, plays, count)

    artists, tracks = sizes(connection)
    return facts.Plays(of("artist", artists), of("track", tracks))


def _merge(step: Step, records: Records) -> None:
    """A history adds to what its source gave before, which a newer one may not reach back to."""
    step.connection.execute(f"""
        DELETE FROM track_plays WHERE (player, log, minute) IN (
            SELECT (player, log, minute) FROM incoming WHERE minute NOT NULL)
        AND entry_id IN (SELECT entry_id FROM entries WHERE source_id = {step.source_id});

        INSERT INTO track_plays
        SELECT entry_id, sum(plays), player, log, minute, file FROM incoming GROUP BY ALL
    """)


def _fullest(rows: str, of: str, among: str) -> str:
    """Where several accounts tell of the same plays, the rows of the one that has most."""
    return f"""(SELECT * EXCLUDE (told)
        FROM (SELECT *, sum(plays) OVER (PARTITION BY {of}, {among}) AS told FROM {rows})
        QUALIFY rank() OVER (PARTITION BY {of} ORDER BY told DESC, {among}) = 1)"""


def _plays_of_tracks() -> str:
    """Exports name a track in different ways, so plays are compared by its artist and title."""
    rows = f"""(
        SELECT track, song, plays, player, log, minute, turn, file
        FROM track_plays {TRACK} JOIN entries USING (entry_id) JOIN sources USING (source_id)
        JOIN track_songs USING (track))"""
    # Two copies of a log may overlap, a player's logs all count its plays, and a scrobbler repeats
    # what the players played that day.
    rounds = [
        ("song, player, log, minute", "-turn, file"),
        ("song, player", "log"),
        ("song, minute // 1440", "player = 'scrobbler'"),
    ]
    for of, among in rounds:
        rows = _fullest(rows, of, among)
    return f"SELECT track, sum(plays) AS plays FROM {rows} GROUP BY track"


_USEFUL, _COUNTED = "coalesce(isfinite(plays) AND plays > 0, true)", "coalesce(plays, 1) AS plays"
_AMOUNT = f"coalesce(sum(coalesce(plays, 1)) FILTER ({_USEFUL}), 0)"

KIND = Kind(
    # A source gives each play once: for a track, or for an artist where it names no track.
    records=[
        Records(
            "artist_plays",
            "artist BIGINT, plays DOUBLE",
            "sum(plays) AS plays",
            defaults=_COUNTED,
            useful=_USEFUL,
            part="'plays'",
            amount=_AMOUNT,
        ),
        # In one of a player's logs, at a minute since 1970 or else as a running total. `file`
        # numbers a source's files.
        Records(
            "track_plays",
            "track BIGINT, plays DOUBLE, player TEXT, log TEXT, minute BIGINT, file BIGINT",
            _merge,
            defaults=f"""{_COUNTED}, coalesce(player, '') AS player, coalesce(log, '') AS log,
                coalesce(file, 0) AS file""",
            useful=_USEFUL,
            part="'plays'",
            lasting="minute NOT NULL",
            amount=_AMOUNT,
        ),
    ],
    views={
        "plays_of_artists": f"""
            SELECT artist, sum(plays) plays FROM artist_plays {ARTIST} GROUP BY 1""",
        "plays_of_tracks": _plays_of_tracks(),
    },
    read=_read,
    also_reads=[TRACK_COUNT],
    export=f"""
        SELECT name AS artist, title, album, plays AS my_plays, id AS artist_id FROM (
            FROM plays_of_artists UNION ALL BY NAME
            SELECT artist, track, title, album, plays
            FROM plays_of_tracks JOIN tracks USING (track) {MAIN_ARTIST}
        ) AS played {NAMED} ORDER BY played.artist, track NULLS FIRST""",
)
