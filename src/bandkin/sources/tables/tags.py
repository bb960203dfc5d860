"""Tags: columns that list genres, or a row for each tag with its kind and weight."""

import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.sources.records import stacked, table
from bandkin.sources.tables.cells import map_distinct
from bandkin.sources.tables.reading import Reading
from bandkin.sources.tables.ticks import ticked_genres


def row_weights(reading: Reading) -> tuple[pa.Array, pa.Array]:
    """Each row's weight, and whether its tag or link counts: one of 0 or less does not."""
    # d3 calls an edge's weight its value.
    is_value = reading.kind == "links" and not reading.has("weight")
    weights = reading.number("value" if is_value else "weight")
    counts = pc.greater(weights, 0.0).fill_null(True)
    reading.skip("rows whose weight is 0 or less", counts.false_count)
    return weights, counts


def row_kinds(reading: Reading) -> pa.Array:
    """What each row's tag or link is said to be, in lower case."""
    kinds = reading.text("kind" if reading.has("kind") else "type")
    if kinds.null_count == len(kinds):
        return kinds
    return map_distinct(kinds, lambda kind: unicodedata.normalize("NFKC", kind).lower().rstrip("."))


def listed_genres(reading: Reading, owner: str, owners: pa.Array) -> pa.Table:
    """The tags in every column of genres, as records about each row's `owner`."""
    parts = []
    columns = reading.columns("genres") + reading.columns("tag") * (owner == "track")
    for column in columns:
        if not reading.is_numeric(column):
            rows, tags = reading.items(column, commas=True)
            parts.append(table(**{owner: owners.take(rows)}, tag=tags))
    labels = reading.columns("playlist_genre")
    for column in labels:
        rows, tags = reading.items(column, commas=True)
        kinds = pa.repeat("playlist genre", len(rows))
        parts.append(table(**{owner: owners.take(rows)}, tag=tags, kind=kinds))
    if labels:
        reading.understood.append(f"Playlists' labels from {reading.named(labels)}.")
    ticked = ticked_genres(reading)
    for genre, rows in ticked.values():
        parts.append(table(**{owner: owners.take(rows)}, tag=pa.repeat(genre, len(rows))))
    if used := [column for column in [*columns, *ticked] if column in reading.used]:
        reading.understood.append(f"Genres from {reading.named(used)}.")
    return stacked(parts)


def row_tags(reading: Reading, artists: pa.Array) -> pa.Table:
    """A row's tag is taken whole, as a category may hold a comma, unless nothing else is said."""
    weights, counts = row_weights(reading)
    reading.skip("rows with no tag", reading.text("tag").null_count)
    if reading.has("kind"):
        rows, tags, kinds = pa.arange(0, len(reading)), reading.text("tag"), row_kinds(reading)
    else:
        joints = "" if reading.has("weight") else ";|\n"
        is_list = not reading.has("weight") and reading.key("tag") != "tag"
        rows, tags = reading.items(reading.column("tag"), joints=joints, commas=is_list, names=True)
        kinds = pa.nulls(len(rows), pa.string())
    records = table(artist=artists.take(rows), tag=tags, kind=kinds, weight=weights.take(rows))
    return records.filter(pc.and_(counts.take(rows), tags.is_valid()))
