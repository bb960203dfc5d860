"""Reading the topics of `Facts` about artists, and the settings that shape them."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bandkin.names.genres import genre_key
from bandkin.names.ids import ID_KEY_MARK, ID_SCHEMES
from bandkin.store import facts
from bandkin.store.columns import as_numbers, as_sparse, as_texts, distinct, query_table, sizes
from bandkin.store.database import Connection

# Derived from tracks, so that a playlist export alone can rank its artists.
TRACK_POPULARITY = "track_popularity"


def read_artists(connection: Connection) -> facts.Artists:
    artists = query_table(connection, "FROM artists ORDER BY artist")
    keys = query_table(
        connection,
        """SELECT loose_key, spelling, artist
        FROM artist_spellings JOIN name_keys ON name = spelling
        UNION SELECT ? || scheme || ':' || id, '', artist FROM artist_ids ORDER BY ALL""",
        ID_KEY_MARK,
    )
    return facts.Artists(
        names=as_texts(artists["name"]),
        handles=as_texts(artists["handle"]),
        ids={s: as_texts(artists[s]) for s in ID_SCHEMES if artists[s].null_count < len(artists)},
        keys=as_texts(keys["loose_key"]),
        key_spellings=as_texts(keys["spelling"]),
        key_artists=as_numbers(keys["artist"]),
    )


def read_attributes(connection: Connection) -> facts.Attributes:
    def each_artist(expression: str, attribute: str) -> pa.ChunkedArray:
        query = f"""SELECT {expression} FROM artists
            LEFT JOIN (FROM artist_attributes WHERE attribute = ?) USING (artist) ORDER BY artist"""
        return query_table(connection, query, attribute).column(0)

    names = distinct(connection, "attribute", "attributes")
    years = each_artist("try_cast(value[:4] AS FLOAT)", "start_year")
    return facts.Attributes(
        {name: as_texts(each_artist("value", name)) for name in names},
        as_numbers(years, np.float32),
    )


def read_settings(connection: Connection) -> facts.Settings:
    sections: dict[str, dict[str, str]] = defaultdict(dict)
    for section, key, setting in connection.execute("FROM settings ORDER BY ALL").fetchall():
        sections[section][key] = setting
    return facts.Settings(dict(sections))


def _genre_labels(spellings: list[str], aliases: dict[str, str]) -> list[str]:
    """Each spelling's genre, called by the first spelling of it that is no user's alias."""
    renamed = {genre_key(alias): genre for alias, genre in aliases.items()}
    own_keys = list(map(genre_key, spellings))
    labels = {genre_key(genre): genre for genre in renamed.values()}
    labels |= dict(zip(reversed(own_keys), reversed(spellings), strict=True))
    return [labels[genre_key(renamed[key]) if key in renamed else key] for key in own_keys]


def read_tags(connection: Connection) -> facts.Tags:
    artists, tracks = sizes(connection)
    both = "(SELECT tag, kind FROM tags UNION ALL SELECT tag, kind FROM tags_of_tracks)"
    kinds = {}
    for kind in distinct(connection, "kind", both):
        commonest_first = f"SELECT tag FROM {both} WHERE kind = ? GROUP BY 1 ORDER BY -count(*), 1"
        spellings = labels = query_table(connection, commonest_first, kind)["tag"]
        if kind == "genre":
            aliases = read_settings(connection).sections.get("genre_aliases", {})
            labels = pa.chunked_array([_genre_labels(spellings.to_pylist(), aliases)])
        in_order = labels.unique().sort()
        columns = pc.index_in(labels, in_order)
        connection.register("tag_columns", pa.table({"tag": spellings, "col": columns}))
        weights = """SELECT {}, col, max(weight) FROM {} JOIN tag_columns USING (tag)
            WHERE kind = ? GROUP BY 1, 2 ORDER BY 1, 2"""
        of_artists = query_table(connection, weights.format("artist", "artist_tags"), kind)
        of_tracks = query_table(connection, weights.format("track", "tags_of_tracks"), kind)
        kinds[kind] = facts.TagKind(
            as_texts(pa.chunked_array([in_order])),
            as_sparse(of_artists, (artists, len(in_order))),
            as_sparse(of_tracks, (tracks, len(in_order))),
        )
    return facts.Tags(kinds)


def read_links(connection: Connection) -> facts.Links:
    artists, _ = sizes(connection)
    connection.execute("""
        CREATE OR REPLACE TEMP TABLE all_links AS
        FROM artist_links UNION ALL
        SELECT one.artist, other.artist, 'credit', count(DISTINCT song)
        FROM track_artists AS one JOIN track_artists AS other USING (track)
        JOIN track_songs USING (track) WHERE one.artist <> other.artist GROUP BY 1, 2
    """)
    weights = "SELECT artist, target, max(weight) FROM all_links WHERE kind = ? GROUP BY ALL"
    return facts.Links(
        {
            kind: as_sparse(
                query_table(connection, f"{weights} ORDER BY 1, 2", kind), (artists, artists)
            )
            for kind in distinct(connection, "kind", "all_links")
        }
    )


def read_metrics(connection: Connection) -> facts.Metrics:
    count, _ = sizes(connection)
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE all_metrics AS
        FROM artist_metrics UNION ALL
        SELECT artist, '{TRACK_POPULARITY}', (SELECT min(imported) FROM sources), max(popularity)
        FROM tracks JOIN track_artists USING (track)
        WHERE popularity IS NOT NULL
          AND artist NOT IN (SELECT artist FROM metrics JOIN identities USING (name_id)
                             WHERE metric = '{TRACK_POPULARITY}')
        GROUP BY artist
    """)
    by_name = {}
    for name in distinct(connection, "metric", "all_metrics"):
        readings = query_table(
            connection,
            """SELECT artist, date - DATE '1970-01-01' AS day, value FROM all_metrics
            WHERE metric = ? ORDER BY artist, date""",
            name,
        )
        artists, values = as_numbers(readings["artist"]), as_numbers(readings["value"], np.float64)
        last = np.append(artists[1:] != artists[:-1], True)
        latest = np.full(count, np.nan)
        latest[artists[last]] = values[last]
        by_name[name] = facts.Metric(latest, artists, as_numbers(readings["day"]), values)
    return facts.Metrics(by_name)
