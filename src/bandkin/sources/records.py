"""The plain records in which every source hands over what it has read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from bandkin.names.ids import ID_SCHEMES

_REF, _TEXT, _NUMBER = pa.int64(), pa.string(), pa.float64()

# `artist`, `source` and `target` are row numbers in the batch's "artists" table, and `track` in
# its "tracks" table. A column that is left out, or null, takes the default noted here.
COLUMNS: dict[str, dict[str, pa.DataType]] = {
    "artists": {
        "name": _TEXT,
        # Bare ids, as `bandkin.names.ids` writes them.
        **dict.fromkeys(ID_SCHEMES, _TEXT),
        # "listed": a row of an artist table. "credit": a track's credit, which may name several
        # artists and is split later, on all the evidence. "named" (default): exactly one artist.
        "role": _TEXT,
    },
    "aliases": {"artist": _REF, "alias": _TEXT},
    # Descriptions that are no metric, such as "country" and "start_year".
    "attributes": {"artist": _REF, "attribute": _TEXT, "value": _TEXT},
    # Defaults: kind "genre", weight 1.
    "tags": {"artist": _REF, "tag": _TEXT, "kind": _TEXT, "weight": _NUMBER},
    # Default: the delivery's date.
    "metrics": {"artist": _REF, "metric": _TEXT, "value": _NUMBER, "date": pa.date32()},
    # Defaults: kind "link", weight 1. Kind "similar" is somebody's judgement of likeness.
    "links": {"source": _REF, "target": _REF, "kind": _TEXT, "weight": _NUMBER},
    "artist_features": {"artist": _REF, "feature": _TEXT, "value": _NUMBER},
    # A track is known by `audio` (a digest of its sound), else by `uri` ("spotify:track:…"), else
    # by its first artist, title and album. Rows for one track are merged; their order is kept.
    "tracks": {
        "title": _TEXT,
        "album": _TEXT,
        "uri": _TEXT,
        "isrc": _TEXT,
        "audio": _TEXT,
        "path": _TEXT,
        "year": pa.int32(),
        "popularity": _NUMBER,
        "seconds": _NUMBER,
    },
    # A track's artists, main artist first.
    "credits": {"track": _REF, "artist": _REF},
    # Kind "playlist" names a playlist that holds the track.
    "track_tags": {"track": _REF, "tag": _TEXT, "kind": _TEXT, "weight": _NUMBER},
    # Spotify's names and scales: shares 0-1, loudness in dB, tempo in BPM, duration_ms.
    "track_features": {"track": _REF, "feature": _TEXT, "value": _NUMBER},
    # `layout` is the names of `features`, joined by commas; `start` and `seconds` may be null.
    "segments": {
        "track": _REF,
        "number": pa.int32(),
        "start": _NUMBER,
        "seconds": _NUMBER,
        "layout": _TEXT,
        "features": pa.list_(pa.float32()),
    },
    # The text as it arrived, uncleaned.
    "lyrics": {"track": _REF, "text": _TEXT},
}

Batch = Mapping[str, pa.Table]


def table(kind: str, /, **columns: Any) -> pa.Table:
    """One table of a batch, from columns given as lists, NumPy arrays or Arrow arrays."""
    types = COLUMNS[kind]
    if unknown := columns.keys() - types.keys():
        raise TypeError(f"{kind} records have no {sorted(unknown)}")
    length = len(next(iter(columns.values()), ()))

    def column(name: str) -> Any:
        values = columns.get(name)
        if values is None:
            return pa.nulls(length, types[name])
        if isinstance(values, pa.Array | pa.ChunkedArray):
            return values.cast(types[name])
        return pa.array(values, types[name])

    return pa.table({name: column(name) for name in types})


class BatchBuilder:
    """Collects a batch for a source that meets its records one at a time."""

    def __init__(self) -> None:
        self._rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._artists: dict[tuple[Any, ...], int] = {}

    def add(self, kind: str, /, **values: Any) -> int:
        """Add a record and return its row number."""
        self._rows[kind].append(values)
        return len(self._rows[kind]) - 1

    def artist(self, name: str, *, role: str = "named", **ids: str | None) -> int:
        """The row number of an artist, who is added if new."""
        key = (name, role, *map(ids.get, ID_SCHEMES))
        if key not in self._artists:
            self._artists[key] = self.add("artists", name=name, role=role, **ids)
        return self._artists[key]

    def track(self, artists: Iterable[int], **values: Any) -> int:
        """Add a track with its credits and return its row number."""
        track = self.add("tracks", **values)
        for artist in artists:
            self.add("credits", track=track, artist=artist)
        return track

    def build(self) -> Batch:
        batch = {}
        for kind, rows in self._rows.items():
            names = dict.fromkeys(name for row in rows for name in row)
            batch[kind] = table(kind, **{name: [row.get(name) for row in rows] for name in names})
        return batch


@dataclass
class Delivery:
    """All that one source says in one import.

    It replaces what the same `source` said before about the artists and tracks that it names.
    `batches` may be a generator, which may still add to `understood` and `skipped`; if it raises,
    nothing is stored.
    """

    # A file's or folder's absolute path, or a service's name.
    source: str
    # "table", "music", "lyrics", "dump", "service" or "starter".
    kind: str
    batches: Iterable[Batch]
    # ISO date of the metrics that have none; today if None.
    date: str | None = None
    # Who is to be credited, and on what terms.
    terms: str = ""
    # Of a file's content and the options, so that importing it again can be passed over.
    digest: str | None = None
    # Stands for what is read, but not how, so that other options can replace a misreading.
    content: str | None = None
    # Sentences for the summary: how the input was read, and what it lacks.
    understood: list[str] = field(default_factory=list)
    # Reason, and how many rows or files were left out for it.
    skipped: dict[str, int] = field(default_factory=dict)
