"""Tables whose rows are about artists. One may hold tags, metrics, features and more at once."""

from dataclasses import replace

import pyarrow.compute as pc

from bandkin.errors import InputError
from bandkin.names.identity import NOBODY
from bandkin.names.ids import ID_SCHEMES
from bandkin.sources.records import Batch, stacked, table
from bandkin.sources.tables.attributes import read_attributes, read_descriptions
from bandkin.sources.tables.cells import (
    is_list,
    plain_text,
    repeated,
    split_lists,
)
from bandkin.sources.tables.features import long_table, read_features
from bandkin.sources.tables.grid import as_text, first, matches, shortened
from bandkin.sources.tables.links import listed_likenesses
from bandkin.sources.tables.metrics import read_metrics
from bandkin.sources.tables.people import distinct_rows
from bandkin.sources.tables.reading import Reading
from bandkin.sources.tables.roles import UnplacedError
from bandkin.sources.tables.tags import listed_genres, row_tags
from bandkin.sources.tables.totals import drop_totals
from bandkin.sources.tables.trimming import ARTIST_THEN_TITLE

_NO_NAME = (
    r"(?i)^(#EXT|file://|[a-z]:\\|(~|\.\.?)?/[^/ ][^/]*/|(File|Title|Length)\d+=)"
    r"|https?://|\.(mp3|flac|m4a|wav|ogg|opus|aiff?|wma)$"
)
_TAG = r"^</?\w.*>"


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
    tagged = matches(names, _TAG)
    # A name may stand in angle brackets. Markup also closes a tag somewhere.
    is_markup = 2 * tagged.true_count > len(names) and matches(names, r"</\w|/>").true_count
    are_paths = 2 * matches(names.filter(pc.invert(tagged)), _NO_NAME).true_count > len(names)
    if is_markup or are_paths:
        raise UnplacedError(
            f"{reading.grid.origin} has paths, links or markup where names should be. Name the "
            "right column with --column artist=HEADER, or save a list of music files as .m3u."
        )
    dashed = matches(names, ARTIST_THEN_TITLE).true_count
    if dashed > max(1, 0.8 * len(names)):
        raise UnplacedError(
            f'{reading.grid.origin} has lines such as "{shortened(names[0].as_py())}". Import it '
            'with --as tracks if they are "Artist - Title", or with --as artists if each is a name.'
        )
    unlikely = matches(names, r"^(\S+ ){8}|^[-+0-9.,;: ]{5,}$|^[<{]|\t")
    if not reading.grid.headers and 3 * unlikely.true_count > len(names):
        raise UnplacedError(
            f"{reading.grid.origin} has no header, and does not look like a list of names. "
            'Add a header such as "artist", or import it with --as artists.'
        )


def _check_is_no_matrix(reading: Reading) -> None:
    """Artists across as well as down would become metrics, and may be likenesses or distances."""
    headers = [header.strip() for header in reading.grid.headers]
    across = set(headers).intersection(reading.text("artist")[: len(headers)].to_pylist())
    if len(across) > max(2, len(headers) / 2):
        raise UnplacedError(
            f"{reading.grid.origin} has artists for its columns too. Save a row for each pair, "
            "under the headers source, target and weight, where more weight means closer."
        )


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
    nobody = matches(reading.text("artist"), f"(?i)^(?:{NOBODY.pattern})$")
    reading.keep(pc.invert(nobody), 'rows of "Various Artists" and the like')
    if reading.options.kind is None:
        _check_is_list_of_names(reading)
        _check_is_no_matrix(reading)
    if reading.kind not in ("tags", "attributes"):
        drop_totals(reading)

    ids = reading.ids(*ID_SCHEMES, "artist_id", "id", "uri", "link")
    if ids:
        reading.understood.append(f"Ids: {', '.join(ids)}.")
    elif _has_rows_by_country(reading):
        reading.roles["territory"] = reading.roles.pop("country")
    is_long = reading.kind in ("tags", "attributes") or reading.has("metric", "value")
    artists = reading.people.add(reading.text("artist"), "named" if is_long else "listed", ids)
    exported = reading.has("mbid", "spotify", "wikipedia", "wikidata", "aliases")
    if exported:
        # MusicBrainz's attributes, which in another table would be prose and private.
        headers = enumerate(reading.grid.headers)
        own = [at for at, header in headers if header in ("description", "birth_year")]
        reading.roles.pop("description", None)
        reading.roles["attribute"] = reading.columns("attribute") + own

    batch = {"tags": listed_genres(reading, "artist", artists)}
    if reading.kind == "tags":
        batch["tags"] = stacked([row_tags(reading, artists), batch["tags"]])
    if reading.has("aliases"):
        rows, aliases = reading.items(reading.column("aliases"), names=True)
        batch["aliases"] = table(artist=artists.take(rows), alias=aliases)
    if reading.has("similar_list"):
        batch["links"] = listed_likenesses(reading, artists)
    batch["descriptions"] = read_descriptions(reading, artists)
    batch["attributes"] = read_attributes(reading, artists)
    features = read_features(reading, exported=exported)
    batch["artist_features"] = long_table("feature", features, artist=artists)
    batch["metrics"] = read_metrics(reading, artists)
    is_undated = len(batch["metrics"]) and batch["metrics"]["date"].null_count
    if is_undated and not (ids or is_long or reading.is_added_up):
        _note_repeats(reading)
    wanted = {"features": "artist_features", "metrics": "metrics"}.get(reading.options.kind or "")
    if wanted and len(reading) and not len(batch[wanted]):
        role = reading.kind.removesuffix("s")
        raise InputError(
            f"{reading.grid.origin} has no {reading.kind}. Name them with --column {role}=HEADER."
        )
    return batch
