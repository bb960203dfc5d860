"""Artists' names, ids and other names."""

from bandkin.names.doubts import IN_REFERENCE
from bandkin.names.ids import ID_KEY_MARK, ID_SCHEMES
from bandkin.store import facts
from bandkin.store.kinds.contract import Kind, Records
from bandkin.store.sql import ARTIST, Connection, query_arrays, spread, value

_IDS = ", ".join(ID_SCHEMES)
_JOINED = f"rulings WHERE same AND other_id IS DISTINCT FROM '{IN_REFERENCE}'"


def _read(connection: Connection) -> facts.Artists:
    names, handles, *ids = query_arrays(
        connection, f"SELECT name, handle, {_IDS} FROM artists ORDER BY artist"
    )
    keys, spellings, key_artists = query_arrays(
        connection,
        """SELECT loose_key, spelling, artist
        FROM artist_spellings JOIN name_keys ON name = spelling
        UNION SELECT ? || scheme || ':' || id, '', artist FROM artist_ids ORDER BY ALL""",
        ID_KEY_MARK,
    )
    by_scheme = {scheme: it for scheme, it in zip(ID_SCHEMES, ids, strict=True) if len(it.utf8)}
    return facts.Artists(names, handles, by_scheme, keys, spellings, key_artists)


def _export(connection: Connection) -> str:
    taken = {"artist", "name", "handle", "spotify_id", "aliases", "padding", *ID_SCHEMES}
    attributes = spread(connection, "usual_attributes", "artist", "attribute", taken)
    features = spread(connection, "features_of_artists", "artist", "feature", taken)
    discogs = "discogs," if value(connection, "SELECT count(discogs) FROM artists") else ""
    return f"""
        SELECT name AS artist, mbid, spotify AS spotify_id, wikipedia, wikidata, {discogs} aliases,
            COLUMNS(rest.* EXCLUDE (artist))
        FROM artists LEFT JOIN (
            SELECT artist, to_json(list(DISTINCT spelling ORDER BY spelling))::TEXT AS aliases
            FROM artist_spellings JOIN artists USING (artist) WHERE spelling <> name GROUP BY artist
        ) USING (artist)
        LEFT JOIN (SELECT NULL AS padding, * FROM {attributes} FULL JOIN {features} USING (artist))
            AS rest USING (artist)
        ORDER BY artists.artist"""


KIND = Kind(
    records=[
        # Ids are bare, as `names.ids` gives them. The role "listed" is a row of an artist table.
        # A "credit" may name several artists, and is split on all the evidence; "named" is one.
        Records(
            "artists",
            f"name TEXT, role TEXT, {', '.join(f'{id_} TEXT' for id_ in ID_SCHEMES)}",
            defaults="coalesce(role, 'named') AS role",
            useful="name <> ''",
        ),
        Records(
            "aliases", "artist BIGINT, alias TEXT", "alias", useful="alias <> ''", part="'aliases'"
        ),
    ],
    views={
        "artist_spellings": f"""
            SELECT artist, spelling FROM identities
            UNION SELECT artist, alias FROM aliases {ARTIST}
            UNION SELECT artist, other_name FROM identities JOIN (
                SELECT name, other_name FROM {_JOINED}
                UNION ALL SELECT other_name, name FROM {_JOINED}
            ) ON spelling = name WHERE other_name NOT IN (SELECT spelling FROM identities)""",
        "artist_ids": f"""
            UNPIVOT (SELECT artist, {_IDS} FROM names {ARTIST} WHERE coalesce({_IDS}) NOT NULL)
            ON {_IDS} INTO NAME scheme VALUE id""",
    },
    read=_read,
    also_reads=["artists"],
    export=_export,
)
