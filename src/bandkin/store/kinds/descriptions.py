"""Prose about an artist, such as a biography."""

from bandkin.store import facts
from bandkin.store.kinds.contract import Kind, Records
from bandkin.store.sql import ARTIST, SOURCE, Connection, query_arrays


def _read(connection: Connection) -> facts.Descriptions:
    return facts.Descriptions(*query_arrays(connection, "FROM artist_descriptions ORDER BY artist"))


KIND = Kind(
    records=[
        Records(
            "descriptions",
            "artist BIGINT, text TEXT",
            "text",
            useful="trim(text) <> ''",
            part="'description'",
        )
    ],
    views={
        # The user's own words come first, and then the fullest.
        "artist_descriptions": f"""
            SELECT artist, arg_max(text, (kind = 'table', length(text), text)) AS text
            FROM descriptions {ARTIST} {SOURCE} GROUP BY artist"""
    },
    read=_read,
    export="""SELECT name AS artist, text AS description, id AS artist_id
        FROM artist_descriptions JOIN named USING (artist) ORDER BY named.artist""",
)
