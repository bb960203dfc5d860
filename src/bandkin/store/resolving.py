"""Working out, from all stored names, who is who and which entries are one track.

SQL settles the names that resemble no other. Only the contested ones go through `names.joining`.
"""

from collections import defaultdict
from functools import cache
from itertools import product

import pyarrow as pa

from bandkin.names.credits import may_be_several, split_credit
from bandkin.names.identity import exact_key, loose_key, names_nobody
from bandkin.names.ids import ID_SCHEMES, NO_ID, parse_id
from bandkin.names.joining import Joins, Mention, join_mentions
from bandkin.sources import starter
from bandkin.store import keys
from bandkin.store.database import Connection

_IDS = ", ".join(ID_SCHEMES)
_ANY_IDS = ", ".join(f"min({id_}) AS {id_}" for id_ in ID_SCHEMES)
_RULED = "SELECT name FROM rulings UNION SELECT other_name FROM rulings"
# An artist's first id, as `names.ids.write_id` writes it.
WRITTEN_ID = "coalesce(mbid, spotify, wikidata, 'wikipedia:' || wikipedia)"


def resolve(connection: Connection) -> Joins:
    """Rewrite `artists`, `identities` and `recordings`."""
    keys.key_names(
        connection,
        f"SELECT name FROM names UNION ALL SELECT alias FROM aliases UNION ALL ({_RULED})",
    )
    _split_credits(connection)
    joins = _join_contested(connection)
    _number_artists(connection)
    keys.key_titles(connection, "SELECT title FROM entries")
    _number_tracks(connection)
    return joins


def _split_credits(connection: Connection) -> None:
    """Make the view `mentions`: every name, with credits split into their artists."""
    credits = dict(
        connection.execute("""
            SELECT DISTINCT name, loose_key FROM names JOIN name_keys USING (name)
            WHERE role = 'credit'
        """).fetchall()
    )
    several = {credit for credit in credits if may_be_several(credit)}
    known = {key for credit, key in credits.items() if credit not in several}
    if several:
        certain = connection.sql(f"""
            SELECT loose_key FROM name_keys
            WHERE name IN (SELECT name FROM names WHERE role <> 'credit' UNION ALL ({_RULED}))
        """).to_arrow_table()
        known.update(certain.column(0).to_pylist(), map(loose_key, starter.artist_names()))
    is_known = cache(lambda name: loose_key(name) in known)
    parts = [
        {"name": credit, "part": part, "spelling": spelling}
        for credit in credits
        if not names_nobody(credit)
        for part, spelling in enumerate(
            split_credit(credit, is_known) if credit in several else [credit]
        )
    ]
    layout = pa.schema({"name": pa.string(), "part": pa.int32(), "spelling": pa.string()})
    connection.register("credit_parts", pa.Table.from_pylist(parts, layout))
    keys.key_names(connection, "SELECT spelling AS name FROM credit_parts")
    ids_if_alone = ", ".join(f"if(parts = 1, {id_}, NULL)" for id_ in ID_SCHEMES)
    connection.execute(f"""
        CREATE OR REPLACE TEMP VIEW mentions AS
        SELECT name_id, 0 AS part, source_id, name, role, {_IDS} FROM names WHERE role <> 'credit'
        UNION ALL
        SELECT name_id, part, source_id, spelling, role, {ids_if_alone} FROM names
        JOIN (SELECT *, count(*) OVER (PARTITION BY name) AS parts FROM credit_parts) USING (name)
        WHERE role = 'credit'
    """)


def _join_contested(connection: Connection) -> Joins:
    """Make `spellings`, a row per distinct name, and `verdicts` for the contested ones."""
    two_ids = " OR ".join(f"min({id_}) <> max({id_})" for id_ in ID_SCHEMES)
    shared_ids = " ".join(
        f"""UNION SELECT name FROM mentions WHERE {id_} IN (
            SELECT {id_} FROM mentions WHERE {id_} IS NOT NULL
            GROUP BY ALL HAVING min(name) <> max(name))"""
        for id_ in ID_SCHEMES
    )
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE spellings AS
        SELECT *, row_number() OVER () AS spelling_id
        FROM (SELECT name, {_ANY_IDS}, {two_ids} AS two_ids FROM mentions GROUP BY name)
        JOIN name_keys USING (name);

        CREATE OR REPLACE TEMP TABLE contested AS
        SELECT name FROM spellings WHERE two_ids OR loose_key IN (
            SELECT loose_key FROM spellings GROUP BY ALL HAVING count(*) > 1
            UNION SELECT loose_key FROM name_keys WHERE name IN ({_RULED}))
        {shared_ids}
    """)
    contested = connection.sql(f"""
        SELECT name, {_IDS},
            list(source_id) FILTER (role = 'listed') AS listed_in,
            -- The files of a folder were tagged by many hands, so they do not count as one file.
            list(source_id) FILTER (kind NOT IN ('music', 'lyrics')) AS used_in,
            min(if(role = 'listed', if(kind = 'table', 0, 1), 2)) AS standing,
            count(*) AS uses
        FROM mentions SEMI JOIN contested USING (name) JOIN sources USING (source_id) GROUP BY ALL
    """).to_arrow_table()
    mentions = [
        Mention(
            row["name"],
            frozenset((id_, row[id_]) for id_ in ID_SCHEMES if row[id_]),
            frozenset(row["listed_in"] or ()),
            frozenset(row["used_in"] or ()),
        )
        for row in contested.to_pylist()
    ]
    same, apart = _ruled_pairs(connection, mentions)
    joins = join_mentions(mentions, same=same, apart=apart)
    artists = pa.array(joins.artists[: len(contested)], pa.int64())
    connection.register("verdicts", contested.append_column("joined", artists))
    return joins


def _ruled_pairs(
    connection: Connection, mentions: list[Mention]
) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The pairs of mentions that the user has joined, and those that the user has parted.

    Adds a mention for each joined name that no source has, as it may link two that are there.
    """
    by_key = defaultdict(list)
    for at, mention in enumerate(mentions):
        by_key[exact_key(mention.name)].append(at)

    def picked(name: str, id_: str | None, same: bool) -> list[int]:
        alike = by_key[exact_key(name)]
        if same and not alike and id_ is None:
            alike.append(len(mentions))
            mentions.append(Mention(name))
        # A joined name may since have been written in another case.
        if not same or len({mentions[at].name for at in alike}) > 1:
            alike = [at for at in alike if mentions[at].name == name]
        return [at for at in alike if id_ is None or parse_id(id_) in (mentions[at].ids or {None})]

    pairs: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
    for same, name, id_, other_name, other_id in connection.execute("FROM rulings").fetchall():
        pairs[same] += product(picked(name, id_, same), picked(other_name, other_id, same))
    return pairs[True], pairs[False]


def _number_artists(connection: Connection) -> None:
    same_ids = " AND ".join(f"mentions.{id_} IS NOT DISTINCT FROM v.{id_}" for id_ in ID_SCHEMES)
    # The name to print: the one that the user last kept, or listed, or the most careful spelling.
    preference = """(
        -(SELECT coalesce(max(rowid), -1) FROM rulings WHERE same AND name = verdicts.name),
        name IN (SELECT other_name FROM rulings WHERE same),
        standing, name ILIKE '%, the', name = strip_accents(name), -uses,
        name IN (lower(name), upper(name)), strlen(name), name)"""
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE numbered AS
        SELECT *, row_number() OVER (ORDER BY name, {_IDS}) - 1 AS artist FROM (
            SELECT -spelling_id AS joined, name, {_IDS} FROM spellings
            ANTI JOIN contested USING (name)
            UNION ALL
            SELECT joined, arg_min(name, {preference}), {_ANY_IDS} FROM verdicts GROUP BY joined);

        DELETE FROM artists;
        INSERT INTO artists
        SELECT artist, name,
            if(name IN (SELECT name FROM numbered WHERE joined >= 0 GROUP BY 1 HAVING count(*) > 1),
               name || ' [' || coalesce({WRITTEN_ID}, '{NO_ID}') || ']', NULL),
            {_IDS}
        FROM numbered ORDER BY artist;

        DELETE FROM identities;
        INSERT INTO identities
        SELECT name_id, part, name, artist FROM mentions
        JOIN (SELECT name, artist FROM numbered WHERE joined < 0) USING (name)
        UNION ALL
        SELECT name_id, part, mentions.name, artist FROM mentions
        JOIN verdicts AS v ON mentions.name = v.name AND {same_ids} JOIN numbered USING (joined)
    """)


def _number_tracks(connection: Connection) -> None:
    """An entry with no id of its own belongs to a track of the same main artist and title."""
    connection.execute("""
        DELETE FROM recordings;
        INSERT INTO recordings
        WITH described AS (
            SELECT entries.*, turn, title_key, main_artist, credited,
                coalesce(audio, uri) AS own_id,
                coalesce(own_id, min(own_id) OVER (PARTITION BY main_artist, title_key), '') AS id
            FROM entries JOIN title_keys USING (title) JOIN sources USING (source_id)
            LEFT JOIN (
                SELECT entry_id, arg_min(artist, (position, name_id, part)) AS main_artist,
                    count(*) AS credited
                FROM credits JOIN identities USING (name_id) GROUP BY entry_id
            ) USING (entry_id)
        ), ranked AS (
            SELECT entry_id, id, row_number() OVER track AS preference,
                first_value(main_artist) OVER track AS track_artist,
                first_value(title_key) OVER track AS track_title
            FROM described
            -- A music file may have been moved or retagged, so its latest entry is believed.
            WINDOW track AS (
                PARTITION BY id, if(id = '', main_artist, 0), if(id = '', title_key, '')
                ORDER BY own_id IS NULL, if(audio IS NULL, 0, -turn), credited DESC, title,
                    main_artist, popularity DESC, album, year, seconds, isrc, entry_id)
        )
        SELECT entry_id, dense_rank() OVER (ORDER BY track_artist, track_title, id) - 1, preference
        FROM ranked
    """)
