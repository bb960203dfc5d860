"""From an export's own fields to plain columns, and from those to a table with its plays."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from bandkin import limits
from bandkin.errors import InputError
from bandkin.names.identity import names_nobody
from bandkin.sources.libraries.contract import Columns, Export, Rows
from bandkin.sources.libraries.plays import plays_in
from bandkin.sources.tables.cells import map_distinct
from bandkin.sources.tables.grid import Grid, as_text, column_of, matches, without
from bandkin.sources.tables.people import distinct_rows

# In these, 0 stands for "not known".
_MEASURES = ("Year", "Seconds", "Duration (ms)", "BPM")
_NAMELESS = "plays whose artist is in no other file of the download"


def plain_columns(export: Export, fields: Mapping[str, pa.Array]) -> Columns:
    """The plain columns that these fields give, with the reason for each row to be left out."""
    texts = {name: as_text(cells) for name, cells in fields.items()}
    columns = {}
    for header, names in export.columns.items():
        if found := [texts[name] for name in names.split("|") if name in texts]:
            if header in _MEASURES:
                found = [without(cells, matches(cells, r"^(-|[0.,]+$)")) for cells in found]
            columns[header] = pc.coalesce(*found)
    columns = export.mend(columns) if export.mend and columns else columns
    for reason, tests in export.left_out.items():
        if hits := [matches(texts[name], test) for name, test in tests.items() if name in texts]:
            reasons = pc.if_else(reduce(pc.or_, hits), reason, None)
            columns["unless"] = pc.coalesce(reasons, columns.get("unless", reasons))
    return columns


def _kept(rows: Rows) -> Rows:
    reasons = rows.columns.pop("unless", None)
    if reasons is not None and reasons.null_count < len(reasons):
        rows.skipped.update(reasons.drop_null().to_pylist())
        rows.columns = {h: cells.filter(reasons.is_null()) for h, cells in rows.columns.items()}
    return rows


def rows_of(export: Export, fields: Mapping[str, pa.Array]) -> Rows:
    return _kept(Rows(export, plain_columns(export, fields)))


class Records:
    """Gathers an export's fields from a file that gives a record at a time."""

    def __init__(self, export: Export, file: str, limit: int = 0) -> None:
        self._export, self._fields, self._file = export, export.fields, file
        self._limit = limit or limits.LIBRARY_TRACKS
        self._records: list[tuple[object, ...]] = []

    def add(self, record: Mapping[str, object]) -> None:
        self._records.append(tuple(map(record.get, self._fields)))
        if len(self._records) > self._limit:
            raise InputError(
                f"{self._file} lists more than {self._limit:,} tracks, which is the limit. "
                "Export it in parts."
            )

    def extend(self, records: Iterable[Mapping[str, object]]) -> "Records":
        for record in records:
            self.add(record)
        return self

    def rows(self) -> Rows:
        columns = map(column_of, zip(*self._records, strict=True))
        return rows_of(self._export, dict(zip(self._fields, columns, strict=False)))


def _add_playlists(tracks: Rows, members: Sequence[Rows]) -> None:
    playlists: dict[str, dict[str, None]] = defaultdict(dict)
    for rows in members:
        names, ids = (rows.columns[header].to_pylist() for header in ("Playlist", "id"))
        for name, id_ in zip(names, ids, strict=True):
            playlists[id_][name or "Untitled"] = None
    tracks.columns["Playlist"] = map_distinct(
        tracks.columns["id"],
        lambda id_: json.dumps([*playlists[id_]], ensure_ascii=False) if id_ in playlists else None,
    )


def _add_artists(plays: Rows, others: Sequence[Rows]) -> None:
    """Apple's log names no artists. A title, on its album if need be, may have one elsewhere."""
    blank = pa.nulls(len(plays), pa.string())

    def only_artist(*headers: str) -> pa.Array:
        def key(rows: Rows) -> pa.Array:
            parts = (rows.columns[header] for header in headers)
            return pc.utf8_lower(pc.binary_join_element_wise(*parts, "\x1f"))

        sources = [rows for rows in others if {"Artist", *headers} <= rows.columns.keys()]
        if not sources or not set(headers) <= plays.columns.keys():
            return blank
        pairs = (pa.table({"key": key(rows), "artist": rows.columns["Artist"]}) for rows in sources)
        found = pa.concat_tables(pairs).drop_null().group_by("key")
        found = found.aggregate([("artist", "count_distinct"), ("artist", "min")])
        found = found.filter(pc.field("artist_count_distinct") == 1)
        at = pc.index_in(key(plays), found["key"].combine_chunks())
        return found["artist_min"].combine_chunks().take(at)

    artists = pc.coalesce(
        plays.columns.get("Artist", blank),
        only_artist("Title", "Album"),
        plays.columns["likely artist"],
        only_artist("Title"),
    )
    plays.columns |= {"Artist": artists, "unless": pc.if_else(artists.is_null(), _NAMELESS, None)}
    _kept(plays)


def _grid(files: Sequence[Rows], file: str) -> Grid:
    """One export's files as one table, in which a track that was played often is one row."""
    export = files[0].export
    parts = (pa.table(rows.columns) for rows in files)
    whole = pa.concat_tables(parts, promote_options="default")
    columns = {header: whole[header].combine_chunks() for header in whole.column_names}
    plain = {"Artist": pa.nulls(len(whole), pa.string())}
    if "Title" in export.columns:
        plain["Title"] = plain["Artist"]
    plain |= {h: c for h, c in columns.items() if h[0].isupper() and c.null_count < len(c)}
    if "Title" not in plain:
        nobody = map_distinct(plain["Artist"], names_nobody, pa.bool_()).fill_null(False)
        plain["Artist"] = without(plain["Artist"], nobody)
    numbers, firsts = distinct_rows(*plain.values()) if len(plain) > 1 else (None, None)
    if firsts is not None:
        plain = {header: cells.take(firsts) for header, cells in plain.items()}
    plain |= {
        header: pa.repeat(text, len(plain["Artist"])) for header, text in export.fixed.items()
    }
    return Grid(
        file=file,
        part=export.name,
        headers=list(plain),
        columns=list(plain.values()),
        export=export.name,
        plays=plays_in(export, columns, numbers),
        skipped=sum((rows.skipped for rows in files), Counter[str]()),
    )


def grids_of(found: Sequence[Rows], file: str) -> list[Grid]:
    """A table for each export among some files, with what they add to one another."""
    members = [rows for rows in found if rows.export.columns.keys() == {"Playlist", "id"}]
    found = [rows for rows in found if rows.columns and rows not in members]
    by_export = defaultdict(list)
    for number, rows in enumerate(found):
        rows.columns["number of file"] = pa.repeat(number, len(rows))
        if "id" in rows.columns:
            _add_playlists(rows, list(filter(len, members)))
        if "likely artist" in rows.columns:
            _add_artists(rows, [other for other in found if other is not rows])
        if len(rows) or rows.skipped:
            by_export[rows.export.name, rows.export.log].append(rows)
    if not by_export:
        raise InputError(f"{file} lists no tracks. Import the whole download, or export it again.")
    return [_grid(files, file) for files in by_export.values()]
