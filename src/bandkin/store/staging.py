"""Deliveries as clean temporary tables, made before the catalogue is held.

A staged table is named after its kind of record, as `staged_tags`. `delivery` numbers the
deliveries, and the `ref` of artists and tracks is unique across all batches.
"""

import hashlib
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bandkin.names.identity import tidy
from bandkin.sources.records import COLUMNS, Batch, Delivery, table
from bandkin.store.database import Connection

_REFERENCES = {"artist": "artists", "source": "artists", "target": "artists", "track": "tracks"}
_WEIGHT = "coalesce(weight, 1) AS weight"
_POSITIVE = "isfinite(coalesce(weight, 1)) AND coalesce(weight, 1) > 0"
_TAG = (f"coalesce(nullif(kind, ''), 'genre') AS kind, {_WEIGHT}", f"tag <> '' AND {_POSITIVE}")

# Each kind's defaults, and the rows of it that say something.
_CLEANING = {
    "artists": ("coalesce(role, 'named') AS role", "name <> ''"),
    "aliases": ("", "alias <> ''"),
    "attributes": ("", "value <> ''"),
    "tags": _TAG,
    "metrics": ("", "isfinite(value)"),
    "links": (f"coalesce(nullif(kind, ''), 'link') AS kind, {_WEIGHT}", _POSITIVE),
    "artist_features": ("", "isfinite(value)"),
    "tracks": ("coalesce(title, '') AS title", "true"),
    "credits": ("", "true"),
    "track_tags": _TAG,
    "track_features": ("", "isfinite(value)"),
    "segments": ("", "features IS NOT NULL"),
    "lyrics": ("", "trim(text) <> ''"),
}
# Text that `tidy` leaves as it is: words of visible ASCII with one space between them.
_ALREADY_TIDY = r"^[!-~]+( [!-~]+)*$"


def _tidied(texts: pa.ChunkedArray) -> pa.Array:
    texts = texts.combine_chunks()
    untidy = pc.invert(pc.match_substring_regex(texts, _ALREADY_TIDY)).fill_null(False)
    distinct = texts.filter(untidy).dictionary_encode()
    tidied = pa.array(map(tidy, distinct.dictionary.to_pylist()), pa.string())
    return pc.replace_with_mask(texts, untidy, tidied.take(distinct.indices))


def _with_layout_keys(connection: Connection, segments: pa.Table) -> pa.Table:
    """A layout's text is longer than a segment's features, so segments hold only a key to it."""
    layouts = segments["layout"].combine_chunks().dictionary_encode()
    keys = []
    for names in layouts.dictionary.to_pylist():
        keys.append(int.from_bytes(hashlib.blake2b(names.encode(), digest_size=7).digest()))
        connection.execute("INSERT INTO staged_layouts VALUES (?, ?)", [keys[-1], names])
    column = pa.array(keys, pa.int64()).take(layouts.indices)
    return segments.set_column(segments.column_names.index("layout"), "layout", column)


def _select(kind: str, delivery: int, starts: dict[str, int]) -> str:
    defaults, condition = _CLEANING[kind]
    changes = [
        f'"{column}" + {starts[target]} AS "{column}"'
        for column, target in _REFERENCES.items()
        if column in COLUMNS[kind]
    ]
    replaced = ", ".join(filter(None, [*changes, defaults]))
    return f"SELECT {delivery} AS delivery, * REPLACE ({replaced}) FROM batch WHERE {condition}"


def stage(connection: Connection, deliveries: Iterable[Delivery]) -> list[Delivery]:
    """Read all batches into the connection; returns the deliveries, in their numbering."""
    starts = dict.fromkeys(COLUMNS, 0)

    def add(batch: Batch, delivery: int, statement: str) -> None:
        for kind, records in batch.items():
            for column in {"name", "alias", "tag", "title", "album"} & set(records.column_names):
                at = records.column_names.index(column)
                records = records.set_column(at, column, _tidied(records[column]))
            if kind == "segments":
                records = _with_layout_keys(connection, records)
            refs = np.arange(starts[kind], starts[kind] + len(records))
            connection.register("batch", records.append_column("ref", pa.array(refs)))
            connection.execute(f"{statement.format(kind)} {_select(kind, delivery, starts)}")
            connection.unregister("batch")
        for kind, records in batch.items():
            starts[kind] += len(records)

    connection.execute("CREATE TEMP TABLE staged_layouts (layout BIGINT, names TEXT)")
    add({kind: table(kind) for kind in COLUMNS}, 0, "CREATE TEMP TABLE staged_{} AS")
    staged: list[Delivery] = []
    for delivery in deliveries:
        for batch in delivery.batches:
            add(batch, len(staged), "INSERT INTO staged_{} BY NAME")
        delivery.batches = ()
        staged.append(delivery)
    return staged
