"""The store's facts as tables that `import` reads back to the same catalogue."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.names.ids import ID_SCHEMES
from bandkin.results import FORMULA_START, Tabular
from bandkin.store import database, location, views
from bandkin.store.database import Connection, literal, quoted, value
from bandkin.store.resolving import WRITTEN_ID
from bandkin.store.schema import TRACK_FIELDS

if TYPE_CHECKING:
    import pandas as pd

_BATCH_ROWS = 65_536
# From here on, a float need not be the whole number that it looks like.
_LARGEST_WHOLE = 1e15
_MAIN_ARTIST = "LEFT JOIN (FROM track_artists WHERE credit = 1) USING (track)"
_NAMED = "LEFT JOIN (SELECT artist, name, id FROM named) USING (artist)"


class Export(Tabular):
    """Exported facts; `arrow` holds them as a PyArrow table."""

    def __init__(self, arrow: pa.Table) -> None:
        self.arrow = arrow

    @property
    def columns(self) -> list[str]:
        return self.arrow.column_names

    def cells(self) -> Iterator[tuple[Any, ...]]:
        for batch in self.arrow.to_batches(_BATCH_ROWS):
            yield from zip(*map(_plain, batch.columns), strict=True)

    def __len__(self) -> int:
        return len(self.arrow)

    def write_csv(self, stream: TextIO) -> None:
        """As for any result, but a column at a time: exports run to millions of rows."""
        Tabular.write_csv(Export(self.arrow.slice(0, 0)), stream)
        for batch in self.arrow.to_batches(_BATCH_ROWS):
            cells = map(_csv_cells, batch.columns)
            lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace")
            stream.write("\n".join([*lines.to_pylist(), ""]))

    def to_pandas(self) -> "pd.DataFrame":
        return self.arrow.to_pandas()


def _plain(column: pa.Array) -> list[Any]:
    """Python values, with whole numbers as integers, as they were imported."""
    if pa.types.is_float32(column.type):
        # Through text, so that 0.1 is not widened to 0.10000000149.
        column = column.cast(pa.string()).cast(pa.float64())
    cells = column.to_pylist()
    if pa.types.is_floating(column.type):
        return [
            int(cell) if whole else cell
            for cell, whole in zip(cells, _is_whole(column).to_pylist(), strict=True)
        ]
    return cells


def _is_whole(column: pa.Array) -> pa.Array:
    return pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), _LARGEST_WHOLE))


def _csv_cells(column: pa.Array) -> pa.Array:
    text = column.cast(pa.string())
    if pa.types.is_floating(column.type):
        return pc.if_else(
            _is_whole(column), column.cast(pa.int64(), safe=False).cast(pa.string()), text
        )
    if pa.types.is_integer(column.type):
        return text
    text = pc.replace_substring_regex(text, f"^({FORMULA_START})", r"'\1", max_replacements=1)
    in_quotes = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(text, '[",\r\n]'), in_quotes, text)


def _spread(connection: Connection, view: str, owner: str, name: str, taken: set[str]) -> str:
    """A view with a column for each value of its column `name`, as a subquery.

    A header that is `taken` gets `name` as a suffix, as in "popularity_feature".
    """
    columns = ""
    for (item,) in connection.execute(f"SELECT DISTINCT {name} FROM {view} ORDER BY 1").fetchall():
        header = item
        while header.lower() in taken:
            header += f"_{name}"
        taken.add(header.lower())
        columns += f", any_value(value) FILTER ({name} = {literal(item)}) AS {quoted(header)}"
    return f"(SELECT {owner} {columns} FROM {view} GROUP BY {owner})"


def _artists(connection: Connection) -> str:
    taken = {"artist", "name", "handle", "spotify_id", "aliases", "padding", *ID_SCHEMES}
    attributes = _spread(connection, "artist_attributes", "artist", "attribute", taken)
    features = _spread(connection, "features_of_artists", "artist", "feature", taken)
    return f"""
        SELECT name AS artist, mbid, spotify AS spotify_id, wikipedia, wikidata, aliases,
            COLUMNS(rest.* EXCLUDE (artist))
        FROM artists LEFT JOIN (
            SELECT artist, to_json(list(DISTINCT spelling ORDER BY spelling))::TEXT AS aliases
            FROM artist_spellings JOIN artists USING (artist) WHERE spelling <> name GROUP BY artist
        ) USING (artist)
        LEFT JOIN (SELECT NULL AS padding, * FROM {attributes} FULL JOIN {features} USING (artist))
            AS rest USING (artist)
        ORDER BY artists.artist"""


def _tags(connection: Connection) -> str:
    return """
        SELECT name AS artist, tag, kind, weight, id AS artist_id
        FROM (SELECT artist, tag, kind, max(weight) AS weight FROM artist_tags GROUP BY ALL)
        JOIN named USING (artist) ORDER BY named.artist, kind, tag"""


def _links(connection: Connection) -> str:
    return """
        SELECT one.name AS source, other.name AS target, weight, kind,
            one.id AS source_id, other.id AS target_id
        FROM (SELECT artist, target, kind, max(weight) AS weight FROM artist_links GROUP BY ALL)
            AS link
        JOIN named AS one USING (artist) JOIN named AS other ON other.artist = link.target
        ORDER BY link.artist, link.target, kind"""


def _metrics(connection: Connection) -> str:
    return """
        SELECT name AS artist, metric, value, date::TEXT AS date, id AS artist_id
        FROM artist_metrics JOIN named USING (artist) ORDER BY named.artist, metric, date"""


def _tracks(connection: Connection) -> str:
    def listed(column: str, rows: str) -> str:
        return f"""(SELECT track, to_json(list(DISTINCT {column} ORDER BY {column}))::TEXT AS list
            FROM {rows} GROUP BY track)"""

    taken = {"track", "artist", "name", "id", "artist_id", "credit", "genres", "playlists"}
    taken |= {"padding", *TRACK_FIELDS}
    features = _spread(connection, "features_of_tracks", "track", "feature", taken)
    return f"""
        SELECT name AS artist, title, coalesce(credit, 1) AS credit, album, uri, isrc, audio, path,
            year, popularity, seconds, genres.list AS genres, playlists.list AS playlists,
            id AS artist_id, COLUMNS(rest.* EXCLUDE (track))
        FROM tracks LEFT JOIN track_artists USING (track) {_NAMED}
        LEFT JOIN {listed("tag", "tags_of_tracks WHERE kind = 'genre'")} AS genres USING (track)
        LEFT JOIN {listed("playlist", "playlist_tracks WHERE named")} AS playlists USING (track)
        LEFT JOIN (SELECT NULL AS padding, * FROM {features}) AS rest USING (track)
        ORDER BY track, credit"""


def _segments(connection: Connection) -> str:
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
        FROM track_segments JOIN tracks USING (track) {_MAIN_ARTIST} {_NAMED}
        ORDER BY track, layout, track_segments.seconds, number"""


def _lyrics(connection: Connection) -> str:
    # Only an artist's tracks of one title need an album to be told apart.
    repeated = f"""SELECT 1 FROM tracks JOIN title_keys USING (title) {_MAIN_ARTIST}
        GROUP BY artist, title_key
        HAVING count(DISTINCT album) > 1 AND bool_or(track IN (SELECT track FROM track_lyrics))"""
    album = ", album" if value(connection, repeated) else ""
    return f"""
        SELECT name AS artist, title, text AS lyrics, id AS artist_id{album}
        FROM track_lyrics JOIN tracks USING (track) {_MAIN_ARTIST} {_NAMED} ORDER BY track, text"""


QUERIES: dict[str, Callable[[Connection], str]] = {
    "artists": _artists,
    "tags": _tags,
    "links": _links,
    "metrics": _metrics,
    "tracks": _tracks,
    "segments": _segments,
    "lyrics": _lyrics,
}


def export(folder: Path, what: str) -> Export:
    with location.holding(folder, "export"), database.opened(folder) as connection:
        views.define(connection)
        # Only namesakes need an id to be told apart.
        connection.execute(f"""
            CREATE TEMP VIEW named AS
            SELECT artist, name, if(handle IS NULL, NULL, {WRITTEN_ID}) AS id FROM artists
        """)
        arrow = connection.sql(QUERIES[what](connection)).to_arrow_table()
        # DuckDB refuses a `COLUMNS` that is empty, which "padding" prevents.
        unused = {"padding"}
        if not value(connection, "SELECT count(handle) FROM artists"):
            unused |= {"artist_id", "source_id", "target_id"}
    return Export(arrow.select([name for name in arrow.column_names if name not in unused]))
