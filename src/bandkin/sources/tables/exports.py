"""Exports whose columns are known by the program that wrote them, and not by their headers."""

import html
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.sources.tables.cells import map_distinct
from bandkin.sources.tables.grid import Grid, as_text, column_of, matches
from bandkin.sources.tables.headers import SCROBBLE_TIME, header_key

_SCROBBLE = ["Artist", "Album", "Title", "Played"]


def _scrobbles(grid: Grid, first: list[str]) -> Grid:
    """Last.fm to CSV writes no header, so the row that was taken for one is a scrobble too."""
    rows = [grid.above, first] if len(grid.above) == len(first) else [first]
    columns = [
        pa.concat_arrays([column_of(top), as_text(cells)])
        for *top, cells in zip(*rows, grid.columns, strict=True)
    ]
    first_row = grid.first_row - len(rows)
    return replace(grid, headers=_SCROBBLE, above=[], columns=columns, first_row=first_row)


def _rate_your_music(grid: Grid, keys: list[str]) -> Grid:
    """A name is in two columns, "David" and "Bowie", and all text is escaped as for a web page."""
    headers = list(grid.headers or [])
    columns = [map_distinct(as_text(cells), html.unescape) for cells in grid.columns]
    first, last = keys.index("firstname"), keys.index("lastname")
    parts = columns[first], columns[last]
    columns[last] = pc.binary_join_element_wise(*parts, " ", null_handling="replace")
    headers[first], headers[last] = "", "Artist"
    return replace(grid, headers=headers, columns=columns)


def _discogs(grid: Grid, keys: list[str]) -> Grid:
    """A star after a name only says that the sleeve spells it another way."""
    columns, at = list(grid.columns), keys.index("artist")
    columns[at] = pc.replace_substring_regex(as_text(columns[at]), r"([^\s*])\*($|[ ,])", r"\1\2")
    return replace(grid, columns=columns)


def _is_scrobbles(grid: Grid, first: list[str]) -> bool:
    if len(first) != len(_SCROBBLE) or any(header_key(cell) == "artist" for cell in first):
        return False
    times = as_text(grid.columns[-1][:200]).drop_null()
    # The track that is playing has no time yet.
    is_timed = SCROBBLE_TIME.match(first[-1].strip()) or (len(times) and not first[-1].strip())
    return bool(is_timed) and matches(times, SCROBBLE_TIME.pattern).false_count == 0


def with_plain_headers(grid: Grid) -> Grid:
    headers = grid.headers or []
    keys = list(map(header_key, headers))
    if {"rymalbum", "firstname", "lastname"} <= set(keys):
        return _rate_your_music(grid, keys)
    if {"catalog", "releaseid", "artist"} <= set(keys):
        return _discogs(grid, keys)
    return _scrobbles(grid, headers) if _is_scrobbles(grid, headers) else grid
