"""JSON and JSON Lines, in the shapes that programs give a table."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

from bandkin import limits
from bandkin.errors import InputError
from bandkin.sources.options import ReadOptions
from bandkin.sources.tables.grid import Grid, cell_text, check_size, column_of
from bandkin.sources.tables.headers import (
    HEAD_ROWS,
    find_header,
    header_key,
    header_score,
    vocabulary,
)


def _too_deep(file: str) -> InputError:
    return InputError(
        f"{file} is nested more than {limits.NESTING_DEPTH} levels deep, which is the limit. "
        "Save it as a list of flat objects."
    )


def _parse(text: str, file: str) -> Any:
    """One JSON value, or a list of those that follow one another."""
    decode = json.JSONDecoder(strict=False).raw_decode
    values, at = [], 0
    try:
        while at < len(text):
            if text[at].isspace():
                at += 1
            else:
                value, at = decode(text, at)
                values.append(value)
    except RecursionError:
        raise _too_deep(file) from None
    except ValueError as error:
        raise InputError(f"{file} is not valid JSON ({error}). Mend it or save it again.") from None
    return values[0] if len(values) == 1 else values


def _check_depth(document: Any, file: str) -> None:
    level = [document] if isinstance(document, list | dict) else []
    for _ in range(limits.NESTING_DEPTH):
        inside = chain.from_iterable(v.values() if type(v) is dict else v for v in level)
        level = [value for value in inside if type(value) in (list, dict)]
    if level:
        raise _too_deep(file)


def grid_of_rows(rows: Sequence[Sequence[Any]], options: ReadOptions, *, file: str) -> Grid:
    """A grid from rows of Python values, among the first of which the header is found."""
    width = max(map(len, rows), default=0)
    check_size(file, len(rows), width, limits.TABLE_CELLS)
    head = [list(map(cell_text, row)) for row in rows[:HEAD_ROWS]]
    at = find_header(head, options)
    skip = 0 if at is None else at + 1
    # The first row only makes every column exist.
    columns = zip_longest([None] * width, *rows[skip:])
    return Grid(
        file=file,
        headers=None if at is None else (head[at] + [""] * width)[:width],
        above=head[at - 1] if at else [],
        columns=[column_of(column[1:]) for column in columns],
        first_row=skip + 1,
    )


def _counts_genres(header: str, objects: list[Any]) -> bool:
    """Whether the objects are like {"rock": 100, "indie": 40}, with genres for keys."""
    return vocabulary().get(header_key(header)) == "genres" and all(
        type(count) in (int, float) for counts in objects if counts for count in counts.values()
    )


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _flat_columns(records: list[Any], file: str, path: str = "") -> Iterator[tuple[str, list[Any]]]:
    """A column for each key. An inner object gives columns such as "album name"."""
    keys = dict.fromkeys(chain.from_iterable(records))
    check_size(file, len(records), len(keys), limits.TABLE_CELLS)
    for key in keys:
        values = [record.get(key) for record in records]
        # Spotify writes a count as {"total": 12}, and Last.fm a name as {"#text": "Low"}.
        header = path if path and key in ("total", "#text") else f"{path} {key}".strip()
        if set(map(type, values)) - {type(None)} == {dict} and not _counts_genres(header, values):
            yield from _flat_columns([value or {} for value in values], file, header)
        else:
            yield header, values


def _playlist_items(playlists: list[Any]) -> Iterator[dict[str, Any]]:
    """The tracks in the file of playlists that Spotify hands over with an account's data."""
    for playlist in playlists:
        items = playlist.get("items") if isinstance(playlist, dict) else None
        for item in items if isinstance(items, list) else []:
            if isinstance(item, dict) and isinstance(item.get("track"), dict):
                yield {"playlist": playlist.get("name"), **item["track"]}


def _records(document: dict[str, Any], options: ReadOptions) -> list[Any]:
    """The rows of a document that is an object."""
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]
    if isinstance(document.get("playlists"), list):
        return list(_playlist_items(document["playlists"]))
    has_headers = header_score(list(document), options) > 0
    if has_headers and all(isinstance(value, dict) for value in values):
        rows = dict.fromkeys(chain.from_iterable(values))
        if all(row.isdigit() for row in rows):
            return [{key: column.get(row) for key, column in document.items()} for row in rows]
    if tables := list(filter(_is_table, values)):
        return max(tables, key=len)
    if has_headers and all(isinstance(value, list) for value in values):
        return [list(document), *map(list, zip_longest(*values))]
    if len(values) == 1 and isinstance(inner := values[0], dict):
        tables = [key for key, value in inner.items() if _is_table(value)]
        # One artist's object may hold a list of tags.
        if "items" in inner or any(vocabulary().get(header_key(key)) != "genres" for key in tables):
            return _records(inner, options)
    if has_headers:
        return [document]
    if all(isinstance(value, dict) for value in values):
        # The keys are the artists' names, unless the objects have those.
        return [
            value if header_score(list(value), options) else {"artist": key, **value}
            for key, value in document.items()
        ]
    return [document]


def read_json(text: str, options: ReadOptions, *, file: str) -> Grid:
    document = _parse(text, file)
    _check_depth(document, file)
    rows = _records(document, options) if isinstance(document, dict) else document
    if not isinstance(rows, list):
        raise InputError(f"{file} holds a single value. A table is a list of objects.")
    types = set(map(type, rows)) - {type(None)}
    if dict not in types:
        rows = [row if isinstance(row, list) else [row] for row in rows]
        return grid_of_rows(rows, options, file=file)
    if types != {dict}:
        raise InputError(f"{file} mixes objects with other values. A table is a list of objects.")
    flat = _flat_columns([row or {} for row in rows], file)
    columns = {header: column_of(values) for header, values in flat}
    return Grid(file=file, headers=list(columns), columns=list(columns.values()))
