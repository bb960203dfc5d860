"""Tables whose rows are about artists. One may hold tags, metrics, features and more at once."""

import re
import unicodedata
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.errors import InputError
from bandkin.names.ids import ID_SCHEMES
from bandkin.sources.records import Batch, table
from bandkin.sources.tables.cells import (
    is_list,
    map_distinct,
    plain_text,
    repeated,
    split_lists,
    tidied,
)
from bandkin.sources.tables.features import long_table, read_features
from bandkin.sources.tables.grid import as_text, first, matches, shortened
from bandkin.sources.tables.headers import snake_case
from bandkin.sources.tables.links import listed_likenesses
from bandkin.sources.tables.metrics import read_metrics
from bandkin.sources.tables.people import People, distinct_rows, row_ids
from bandkin.sources.tables.reading import Reading
from bandkin.sources.tables.roles import UnplacedError
from bandkin.sources.tables.tags import listed_genres, row_tags
from bandkin.sources.tables.totals import drop_totals
from bandkin.sources.tables.trimming import ARTIST_THEN_TITLE

_TEXT_ATTRIBUTES = ("area", "gender", "type", "disambiguation")
_COUNTRY_CODE = re.compile(r"([A-Za-z])\.?([A-Za-z])\.?")


def _unlist_names(reading: Reading) -> None:
    """Where the names are written as lists of one, like "['Low']", take them out."""
    grid, column = reading.grid, reading.column("artist")
    top = as_text(grid.columns[column][:20])
    if 2 * is_list(top).true_count <= len(top):
        return
    lists = split_lists(reading.plain("artist"))
    if (several := pc.greater(pc.list_value_length(lists), 1)).true_count:
        raise grid.error(
            first(several),
            column,
            "several artists share the row, as only a track's can. "
            "Name the column of titles with --column title=HEADER.",
        )
    columns = list(grid.columns)
    columns[column] = pc.list_element(lists, 0)
    reading.grid = replace(grid, columns=columns)


def _check_is_list_of_names(reading: Reading) -> None:
    names = reading.text("artist")[:1_000]
    dashed = matches(names, ARTIST_THEN_TITLE).true_count
    if reading.options.kind is None and dashed > max(1, 0.8 * len(names)):
        raise UnplacedError(
            f'{reading.grid.origin} has lines such as "{shortened(names[0].as_py())}". Import it '
            'with --as tracks if they are "Artist - Title", or with --as artists if each is a name.'
        )
    unlikely = matches(names, r"^(\S+ ){8}|^[-+0-9.,;: ]{5,}$|^[<{]|\t")
    if reading.options.kind is None and 3 * unlikely.true_count > len(names):
        raise UnplacedError(
            f"{reading.grid.origin} has no header, and does not look like a list of names. "
            'Add a header such as "artist", or import it with --as artists.'
        )


def _check_is_no_matrix(reading: Reading) -> None:
    """Artists across as well as down would become metrics, and may be likenesses or distances."""
    headers = [header.strip() for header in reading.grid.headers or []]
    across = set(headers).intersection(reading.text("artist")[: len(headers)].to_pylist())
    if reading.options.kind is None and len(across) > max(2, len(headers) / 2):
        raise UnplacedError(
            f"{reading.grid.origin} has artists for its columns too. Save a row for each pair, "
            "under the headers source, target and weight, where more weight means closer."
        )


def _country(text: str) -> str:
    code = _COUNTRY_CODE.fullmatch(unicodedata.normalize("NFKC", text))
    return (code[1] + code[2]).upper() if code else text


def _attributes(reading: Reading, exported: bool) -> dict[str, pa.Array]:
    found = {role: reading.text(role) for role in _TEXT_ATTRIBUTES if reading.has(role)}
    if reading.has("country"):
        found["country"] = map_distinct(reading.text("country"), _country)
    found |= {role: reading.years(role) for role in ("start_year", "end_year") if reading.has(role)}
    if exported:
        placed = {column for columns in reading.roles.values() for column in columns}
        for column, header in enumerate(reading.grid.headers or []):
            if column not in placed and snake_case(header) and not reading.is_numeric(column):
                reading.used.add(column)
                found[snake_case(header)] = tidied(plain_text(reading.grid, column))
    return found


def _has_rows_by_country(reading: Reading) -> bool:
    """Whether "country" says where the listeners are: many days have a row for each of several."""
    if not reading.has("country", "date"):
        return False
    days = reading.text("artist"), plain_text(reading.grid, reading.column("date"))
    places = distinct_rows(*days, reading.text("country"))[1]
    return len(places) > 1.2 * len(distinct_rows(*days)[1])


def _note_repeats(reading: Reading) -> None:
    twice = repeated(reading.text("artist"))
    if len(twice) and not (reading.has("platform") or reading.has("metric")):
        reading.understood.append(
            f'Some names have several rows, such as "{twice[0]}" ({len(twice):,} in all). '
            "Each is one artist, with the best value of each metric. An id column parts "
            "namesakes, and a date column keeps a history."
        )


def read_artists(reading: Reading) -> Batch:
    _unlist_names(reading)
    reading.require("artist")
    if reading.grid.headers is None:
        _check_is_list_of_names(reading)
    _check_is_no_matrix(reading)
    of_tags = reading.kind == "tags"
    if not of_tags:
        drop_totals(reading)

    people = People()
    ids = row_ids(reading, *ID_SCHEMES, "artist_id", "id", "uri", "link")
    if ids:
        reading.understood.append(f"Ids: {', '.join(ids)}.")
    elif _has_rows_by_country(reading):
        reading.roles["territory"] = reading.roles.pop("country")
    is_long = of_tags or reading.has("metric", "value")
    artists = people.add(reading.text("artist"), "named" if is_long else "listed", ids)
    exported = reading.has(*ID_SCHEMES, "aliases")

    batch = {"tags": listed_genres(reading, "tags", "artist", artists)}
    if of_tags:
        batch["tags"] = pa.concat_tables([row_tags(reading, artists), batch["tags"]])
    if reading.has("aliases"):
        rows, aliases = reading.items(reading.column("aliases"), names=True)
        batch["aliases"] = table("aliases", artist=artists.take(rows), alias=aliases)
    if reading.has("similar_list"):
        batch["links"] = listed_likenesses(reading, people, artists)
    attributes = _attributes(reading, exported)
    batch["attributes"] = long_table("attributes", "attribute", attributes, artist=artists)
    features = read_features(reading, exported=exported)
    batch["artist_features"] = long_table("artist_features", "feature", features, artist=artists)
    batch["metrics"] = read_metrics(reading, artists)
    if not (ids or is_long) and batch["metrics"]["date"].null_count:
        _note_repeats(reading)
    wanted = {"features": "artist_features", "metrics": "metrics"}.get(reading.options.kind or "")
    if wanted and len(reading) and not len(batch[wanted]):
        role = reading.kind.removesuffix("s")
        raise InputError(
            f"{reading.grid.origin} has no {reading.kind}. Name them with --column {role}=HEADER."
        )
    return batch | {"artists": people.table()}
